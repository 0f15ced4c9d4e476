#include "analysis/metrics/misses.h"

#include "base/time_sort.h"

#include <stdlib.h>

static uint32_t cpu_of_miss(const struct sv_stored_task *task, const struct sv_job *job,
			    int64_t time_ns)
{
	/* A job that is dropped at its deadline was running up to that instant, not in it. */
	for (int64_t back_ns = 0; back_ns <= 1; back_ns++) {
		const struct sv_lane_slice *slice = sv_lane_at(&task->lane, time_ns - back_ns);

		if (slice && slice->job == (job ? job->number : SV_NO_JOB))
			return slice->who;
	}
	return SV_NONE;
}

static bool add_miss(struct sv_misses *misses, const struct sv_run *run, uint32_t task,
		     const struct sv_job *job, int64_t time_ns)
{
	const struct sv_miss miss = { time_ns, job, task,
				      cpu_of_miss(sv_run_task(run, task), job, time_ns) };

	return SV_APPEND(misses->list, miss);
}

static bool is_nearer(const struct sv_run *run, const struct sv_job *job, int64_t lateness_ns,
		      const struct sv_job *other)
{
	const int64_t other_ns = sv_run_judge(run, other).lateness_ns;

	return lateness_ns != other_ns ? lateness_ns > other_ns
				       : run->registry.tasks.items[job->task].id <
						 run->registry.tasks.items[other->task].id;
}

void sv_offer_near_miss(struct sv_near_misses *nearest, const struct sv_run *run,
			const struct sv_job *job)
{
	const struct sv_verdict verdict = sv_run_judge(run, job);
	size_t at = nearest->count;

	if (verdict.missed || verdict.lateness_ns == SV_UNKNOWN)
		return;
	for (; at > 0 && is_nearer(run, job, verdict.lateness_ns, nearest->list[at - 1].job); at--)
		nearest->list[at] = nearest->list[at - 1];
	nearest->list[at] = (struct sv_miss){ job->release_ns, job, job->task, SV_NONE };
	nearest->count += nearest->count < SV_NEAREST_MISSES;
}

static bool judge_task(struct sv_misses *misses, const struct sv_run *run, uint32_t index,
		       struct sv_range window)
{
	const struct sv_stored_task *task = sv_run_task(run, index);
	struct sv_task_misses *found = &misses->tasks.items[index];
	struct sv_times *deadlines = &found->deadlines;
	bool in_order = true;

	for (; found->jobs < task->jobs.count; found->jobs++) {
		const struct sv_job *job = &task->jobs.items[found->jobs];
		const struct sv_verdict verdict = sv_run_judge(run, job);

		if (verdict.deadline_ns != SV_UNKNOWN) {
			in_order &= !deadlines->list.count ||
				    deadlines->list.items[deadlines->list.count - 1] <=
					    verdict.deadline_ns;
			if (!SV_APPEND(deadlines->list, verdict.deadline_ns))
				return false;
		}
		if (!sv_range_holds(window, job->release_ns))
			continue;
		if (verdict.missed && !add_miss(misses, run, index, job, verdict.miss_ns))
			return false;
		sv_offer_near_miss(&misses->nearest, run, job);
	}
	for (size_t i = 0, lone = 0; task->has_lone_misses && i < task->points.list.count; i++) {
		const struct sv_stored_point_event *point = &task->points.list.items[i];

		if (point->kind != SV_POINT_LONE_MISS || lone++ < found->lone_misses)
			continue;
		found->lone_misses++;
		if (sv_range_holds(window, point->time_ns) &&
		    !add_miss(misses, run, index, NULL, point->time_ns))
			return false;
	}
	found->jobs_address = (uintptr_t)task->jobs.items;
	found->deadline_ns = run->params.items[index].deadline_ns;
	return in_order || sv_times_sort(deadlines);
}

static int64_t number_of(const struct sv_miss *miss)
{
	return miss->job ? miss->job->number : SV_NO_JOB;
}

static int compare_simultaneous(const void *left, const void *right)
{
	const struct sv_miss *a = left, *b = right;

	return a->task != b->task ? sv_compare(a->task, b->task)
				  : sv_compare(number_of(a), number_of(b));
}

/* Misses come in time order, so late stretches only ever grow at the end. */
static bool extend_late(struct sv_series *late, int64_t start_ns, int64_t stop_ns)
{
	const int64_t last_ns = late->points.count
					? sv_series_point(late, late->points.count - 1).time_ns
					: INT64_MIN;

	return stop_ns <= sv_max(start_ns, last_ns) ||
	       (sv_series_set(late, start_ns, 1) && sv_series_set(late, stop_ns, 0));
}

/* Sorts the new misses, from `first` on, in among the others, and indexes them. */
static bool file_misses(struct sv_misses *misses, size_t first)
{
	int64_t from_ns = INT64_MAX;

	for (size_t i = first; i < misses->list.count; i++)
		from_ns = sv_min(from_ns, misses->list.items[i].time_ns);
	for (; first > 0 && misses->list.items[first - 1].time_ns >= from_ns; first--) {
		const struct sv_miss *miss = &misses->list.items[first - 1];

		misses->tasks.items[miss->task].misses.list.count--;
		if (miss->cpu != SV_NONE)
			misses->cpus.items[miss->cpu].list.count--;
	}
	if (first < misses->list.count)
		sv_time_sort(misses->list.items + first, misses->list.count - first,
			     sizeof(struct sv_miss), compare_simultaneous);
	for (size_t i = first; i < misses->list.count; i++) {
		const struct sv_miss *miss = &misses->list.items[i];
		struct sv_task_misses *task = &misses->tasks.items[miss->task];

		if (!SV_APPEND(task->misses.list, miss->time_ns) ||
		    (miss->job && !extend_late(&task->late, miss->time_ns, miss->job->end_ns)) ||
		    (miss->cpu != SV_NONE &&
		     !SV_APPEND(misses->cpus.items[miss->cpu].list, miss->time_ns)))
			return false;
	}
	return true;
}

static struct sv_misses *add_new(struct sv_misses *misses, const struct sv_run *run,
				 struct sv_range window)
{
	const size_t known = misses ? misses->list.count : 0;
	bool ok = misses && SV_EXTEND(misses->tasks, run->registry.tasks.count) &&
		  SV_EXTEND(misses->cpus, run->registry.processors.count);

	for (uint32_t task = 0; ok && task < run->registry.tasks.count; task++)
		ok = !sv_chosen(&run->scope.tasks, task) || judge_task(misses, run, task, window);
	if (ok && file_misses(misses, known)) {
		misses->causes.count = 0;
		return misses;
	}
	sv_misses_free(misses);
	return NULL;
}

struct sv_misses *sv_find_misses(const struct sv_run *run, struct sv_range window)
{
	return add_new(calloc(1, sizeof(struct sv_misses)), run, window);
}

static void follow_moved_jobs(const struct sv_misses *misses, const struct sv_run *run,
			      struct sv_miss *list, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (list[i].job)
			list[i].job = sv_run_task(run, list[i].task)->jobs.items +
				      ((uintptr_t)list[i].job -
				       misses->tasks.items[list[i].task].jobs_address) /
					      sizeof(struct sv_job);
}

struct sv_misses *sv_extend_misses(struct sv_misses *misses, const struct sv_run *run)
{
	bool holds = misses != NULL, moved = false;

	for (uint32_t task = 0; holds && task < misses->tasks.count; task++) {
		const struct sv_task_misses *found = &misses->tasks.items[task];

		if (!found->jobs)
			continue;
		holds = sv_chosen(&run->scope.tasks, task) &&
			found->jobs <= sv_run_task(run, task)->jobs.count &&
			found->deadline_ns == run->params.items[task].deadline_ns;
		moved |= found->jobs_address != (uintptr_t)sv_run_task(run, task)->jobs.items;
	}
	if (!holds) {
		sv_misses_free(misses);
		return sv_find_misses(run, SV_ALL_TIME);
	}
	if (moved) {
		follow_moved_jobs(misses, run, misses->list.items, misses->list.count);
		follow_moved_jobs(misses, run, misses->nearest.list, misses->nearest.count);
	}
	return add_new(misses, run, SV_ALL_TIME);
}

const struct sv_misses *sv_run_misses(struct sv_run *run)
{
	if (!run->misses)
		run->misses = sv_find_misses(run, run->scope.window);
	return run->misses;
}

void sv_misses_free(struct sv_misses *misses)
{
	if (!misses)
		return;
	for (size_t i = 0; i < misses->tasks.count; i++) {
		sv_times_free(&misses->tasks.items[i].misses);
		sv_times_free(&misses->tasks.items[i].deadlines);
		sv_series_free(&misses->tasks.items[i].late);
	}
	for (size_t i = 0; i < misses->cpus.count; i++)
		sv_times_free(&misses->cpus.items[i]);
	free(misses->causes.items);
	free(misses->list.items);
	free(misses->tasks.items);
	free(misses->cpus.items);
	free(misses);
}

size_t sv_misses_seek(const struct sv_misses *misses, int64_t time_ns)
{
	return SV_COUNT_BELOW(misses->list, time_ns, time_ns);
}

int64_t sv_miss_overrun_ns(const struct sv_miss *miss)
{
	return miss->job ? miss->job->end_ns - miss->time_ns : SV_UNKNOWN;
}

struct rank {
	int64_t key, index;
};

bool sv_rank_misses(const struct sv_miss *misses, size_t count, struct sv_miss *ranked)
{
	struct rank *ranks = calloc(count + 1, sizeof(*ranks));
	size_t dropped = 0;

	if (!ranks)
		return false;
	for (size_t i = 0; i < count; i++) {
		ranks[i] = (struct rank){ ~sv_miss_overrun_ns(&misses[i]), (int64_t)i };
		if (misses[i].job && misses[i].job->status == SV_JOB_ABORTED) {
			const struct rank rank = ranks[i];

			ranks[i] = ranks[dropped];
			ranks[dropped++] = rank;
		}
	}
	sv_time_sort(ranks, dropped, sizeof(*ranks), sv_compare_positions);
	sv_time_sort(ranks + dropped, count - dropped, sizeof(*ranks), sv_compare_positions);
	for (size_t i = 0; i < count; i++)
		ranked[i] = misses[ranks[i].index];
	free(ranks);
	return true;
}
