#include "analysis/metrics/misses.h"

#include "base/time_sort.h"

#include <stdlib.h>

struct deadline {
	int64_t time_ns;
};

static const struct sv_packing deadline_packing =
	SV_PACKING(deadline, SV_PACKED_COLUMN(deadline, time_ns, SV_AS_IS));

size_t sv_deadlines_before(const struct sv_task_misses *task, int64_t time_ns)
{
	return sv_packed_count_below(&task->deadlines, &deadline_packing, time_ns);
}

int64_t sv_deadline_at(const struct sv_task_misses *task, size_t index)
{
	return SV_PACKED_ROW(deadline, &task->deadlines, &deadline_packing, index).time_ns;
}

static bool sort_deadlines(struct sv_packed *deadlines)
{
	void *rows = sv_packed_unseal(deadlines, &deadline_packing, 0);

	if (rows)
		sv_time_sort(rows, deadlines->count, sizeof(struct deadline), NULL);
	return rows && sv_packed_seal(deadlines, &deadline_packing, deadlines->count);
}

static uint32_t cpu_of_miss(const struct sv_stored_task *task, uint32_t job, int64_t time_ns)
{
	/* A job that is dropped at its deadline was running up to that instant, not in it. */
	for (int64_t back_ns = 0; back_ns <= 1; back_ns++) {
		const struct sv_lane_slice *slice =
			sv_lane_at(&task->lane, time_ns - back_ns, SV_LOCAL(sv_lane_slice));

		if (slice && slice->job == job)
			return slice->who;
	}
	return SV_NONE;
}

static bool add_miss(struct sv_misses *misses, const struct sv_run *run, uint32_t task,
		     uint32_t job_index, int64_t time_ns)
{
	const struct sv_stored_task *stored = sv_run_task(run, task);
	const uint32_t number =
		job_index == SV_NONE ? SV_NO_JOB : sv_stored_job(stored, job_index).number;

	return SV_APPEND(misses->list, (struct sv_miss){ time_ns, NULL, task, job_index,
							 cpu_of_miss(stored, number, time_ns) });
}

struct sv_miss sv_miss_at(const struct sv_run *run, const struct sv_job *job, int64_t time_ns)
{
	return sv_is_stretch(job) ? (struct sv_miss){ time_ns, job, job->task, SV_NONE, SV_NONE }
				  : (struct sv_miss){ time_ns, NULL, job->task,
						      sv_run_job_index(run, job), SV_NONE };
}

static bool is_nearer(const struct sv_run *run, uint32_t task, int64_t lateness_ns,
		      const struct sv_near_misses *nearest, size_t at)
{
	const struct sv_task *tasks = run->registry.tasks.items;

	return lateness_ns != nearest->lateness_ns[at]
		       ? lateness_ns > nearest->lateness_ns[at]
		       : tasks[task].id < tasks[nearest->list[at].task].id;
}

void sv_offer_near_miss(struct sv_near_misses *nearest, const struct sv_run *run,
			const struct sv_job *job)
{
	const struct sv_verdict verdict = sv_run_judge(run, job);
	size_t at = nearest->count;

	if (verdict.missed || verdict.lateness_ns == SV_UNKNOWN)
		return;
	for (; at > 0 && is_nearer(run, job->task, verdict.lateness_ns, nearest, at - 1); at--) {
		nearest->list[at] = nearest->list[at - 1];
		nearest->lateness_ns[at] = nearest->lateness_ns[at - 1];
	}
	if (at == SV_NEAREST_MISSES)
		return;
	nearest->list[at] = sv_miss_at(run, job, job->release_ns);
	nearest->lateness_ns[at] = verdict.lateness_ns;
	nearest->count += nearest->count < SV_NEAREST_MISSES;
}

static bool judge_task(struct sv_misses *misses, const struct sv_run *run, uint32_t index,
		       struct sv_range window)
{
	const struct sv_stored_task *task = sv_run_task(run, index);
	struct sv_task_misses *found = &misses->tasks.items[index];
	struct sv_packed *deadlines = &found->deadlines;
	const size_t most = sv_run_jobs_to_judge(run, index);
	bool in_order = true;

	for (; found->jobs < task->jobs.count && found->jobs < most; found->jobs++) {
		const struct sv_job job = sv_stored_job(task, found->jobs);
		const struct sv_verdict verdict = sv_run_judge(run, &job);

		if (verdict.deadline_ns != SV_UNKNOWN) {
			in_order &=
				!deadlines->count ||
				sv_deadline_at(found, deadlines->count - 1) <= verdict.deadline_ns;
			if (!sv_packed_append(deadlines, &deadline_packing,
					      &(struct deadline){ verdict.deadline_ns }))
				return false;
		}
		if (!sv_range_holds(window, job.release_ns))
			continue;
		if (verdict.missed &&
		    !add_miss(misses, run, index, (uint32_t)found->jobs, verdict.miss_ns))
			return false;
		/* This spares most jobs the decoding of their other members. */
		if (misses->nearest.count < SV_NEAREST_MISSES ||
		    verdict.lateness_ns >= misses->nearest.lateness_ns[SV_NEAREST_MISSES - 1])
			sv_offer_near_miss(&misses->nearest, run,
					   SV_COPIED(sv_stored_job(task, found->jobs)));
	}
	for (size_t i = 0, lone = 0; task->has_lone_misses && i < task->points.list.count; i++) {
		const struct sv_stored_point_event point = sv_stored_point(&task->points, i);

		if (point.kind != SV_POINT_LONE_MISS || lone++ < found->lone_misses)
			continue;
		found->lone_misses++;
		if (sv_range_holds(window, point.time_ns) &&
		    !add_miss(misses, run, index, SV_NONE, point.time_ns))
			return false;
	}
	found->deadline_ns = run->params.items[index].deadline_ns;
	return in_order || sort_deadlines(deadlines);
}

/* A miss with no job comes first. */
static int compare_simultaneous(const void *left, const void *right)
{
	const struct sv_miss *a = left, *b = right;

	return a->task != b->task ? sv_compare(a->task, b->task)
				  : sv_compare((int32_t)a->job_index, (int32_t)b->job_index);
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
static bool file_misses(struct sv_misses *misses, const struct sv_run *run, size_t first)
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
	if (first < misses->placed)
		misses->placed = first;
	if (first < misses->list.count)
		sv_time_sort(misses->list.items + first, misses->list.count - first,
			     sizeof(struct sv_miss), compare_simultaneous);
	for (size_t i = first; i < misses->list.count; i++) {
		const struct sv_miss *miss = &misses->list.items[i];
		struct sv_task_misses *task = &misses->tasks.items[miss->task];

		if (!SV_APPEND(task->misses.list, miss->time_ns) ||
		    (miss->job_index != SV_NONE &&
		     !extend_late(&task->late, miss->time_ns,
				  sv_stored_job(sv_run_task(run, miss->task), miss->job_index)
					  .end_ns)) ||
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
	if (ok && file_misses(misses, run, known)) {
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

struct sv_misses *sv_extend_misses(struct sv_misses *misses, const struct sv_run *run)
{
	bool holds = misses != NULL;

	for (uint32_t task = 0; holds && task < misses->tasks.count; task++) {
		const struct sv_task_misses *found = &misses->tasks.items[task];

		if (!found->jobs)
			continue;
		holds = sv_chosen(&run->scope.tasks, task) &&
			found->jobs <= sv_run_task(run, task)->jobs.count &&
			found->deadline_ns == run->params.items[task].deadline_ns;
	}
	if (!holds) {
		sv_misses_free(misses);
		return sv_find_misses(run, SV_ALL_TIME);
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
		sv_packed_free(&misses->tasks.items[i].deadlines);
		sv_series_free(&misses->tasks.items[i].late);
	}
	for (size_t i = 0; i < misses->cpus.count; i++)
		sv_times_free(&misses->cpus.items[i]);
	for (size_t i = 0; i < misses->tracks.count; i++) {
		struct sv_track_misses *track = &misses->tracks.items[i];

		sv_times_free(&track->all);
		for (size_t row = 0; row < track->rows.count; row++)
			sv_times_free(&track->rows.items[row]);
		free(track->rows.items);
	}
	free(misses->tracks.items);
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

int64_t sv_time_past_miss_ns(const struct sv_run *run, const struct sv_miss *miss)
{
	const struct sv_job *job = sv_job_of_miss(run, miss, SV_LOCAL(sv_job));

	return job ? job->end_ns - miss->time_ns : SV_UNKNOWN;
}

struct rank {
	int64_t key, index;
};

bool sv_rank_misses(const struct sv_run *run, const struct sv_miss *misses, size_t count,
		    struct sv_miss *ranked)
{
	struct rank *ranks = calloc(count + 1, sizeof(*ranks));
	size_t dropped = 0;

	if (!ranks)
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct sv_job *job = sv_job_of_miss(run, &misses[i], SV_LOCAL(sv_job));

		ranks[i] = (struct rank){ ~sv_time_past_miss_ns(run, &misses[i]), (int64_t)i };
		if (job && job->status == SV_JOB_ABORTED) {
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
