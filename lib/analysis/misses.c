#include "analysis/misses.h"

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

static bool judge_task(struct sv_misses *misses, const struct sv_run *run, uint32_t index,
		       struct sv_range window)
{
	const struct sv_stored_task *task = sv_run_task(run, index);
	struct sv_times *deadlines = &misses->tasks.items[index].deadlines;

	for (size_t i = 0; i < task->jobs.count; i++) {
		const struct sv_job *job = &task->jobs.items[i];
		const struct sv_verdict verdict = sv_run_judge(run, job);

		if (verdict.deadline_ns != SV_UNKNOWN &&
		    !SV_APPEND(deadlines->list, verdict.deadline_ns))
			return false;
		if (verdict.missed && sv_range_holds(window, job->release_ns) &&
		    !add_miss(misses, run, index, job, verdict.miss_ns))
			return false;
	}
	for (size_t i = 0; task->has_lone_misses && i < task->marks.list.count; i++) {
		const struct sv_stored_mark *mark = &task->marks.list.items[i];

		if (mark->kind == SV_MARK_LONE_MISS && sv_range_holds(window, mark->time_ns) &&
		    !add_miss(misses, run, index, NULL, mark->time_ns))
			return false;
	}
	return sv_times_sort(deadlines);
}

static int64_t number_of(const struct sv_miss *miss)
{
	return miss->job ? miss->job->number : SV_NO_JOB;
}

static int compare_by_time(const void *left, const void *right)
{
	const struct sv_miss *a = left, *b = right;

	if (a->time_ns != b->time_ns)
		return sv_compare(a->time_ns, b->time_ns);
	return a->task != b->task ? sv_compare(a->task, b->task)
				  : sv_compare(number_of(a), number_of(b));
}

/* Misses come in time order, so late stretches only ever grow at the end. */
static bool extend_late(struct sv_series *late, int64_t start_ns, int64_t stop_ns)
{
	struct sv_point *last =
		late->points.count ? &late->points.items[late->points.count - 1] : NULL;

	if (last && last->time_ns >= start_ns) {
		last->time_ns = sv_max(last->time_ns, stop_ns);
		return true;
	}
	return stop_ns <= start_ns ||
	       (sv_series_set(late, start_ns, 1) && sv_series_set(late, stop_ns, 0));
}

static bool build(struct sv_misses *misses, const struct sv_run *run, struct sv_range window)
{
	if (!SV_EXTEND(misses->tasks, run->roster.tasks.count) ||
	    !SV_EXTEND(misses->cpus, run->roster.processors.count))
		return false;
	for (uint32_t task = 0; task < run->roster.tasks.count; task++)
		if (sv_chosen(&run->scope.tasks, task) && !judge_task(misses, run, task, window))
			return false;
	SV_SORT(misses->list, compare_by_time);
	for (size_t i = 0; i < misses->list.count; i++) {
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

struct sv_misses *sv_find_misses(const struct sv_run *run, struct sv_range window)
{
	struct sv_misses *misses = calloc(1, sizeof(*misses));

	if (misses && build(misses, run, window))
		return misses;
	sv_misses_free(misses);
	return NULL;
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
	free(misses->list.items);
	free(misses->tasks.items);
	free(misses->cpus.items);
	free(misses);
}

size_t sv_misses_seek(const struct sv_misses *misses, int64_t time_ns)
{
	return time_ns == INT64_MIN ? 0 : SV_COUNT_UP_TO(misses->list, time_ns, time_ns - 1);
}

int64_t sv_miss_overrun_ns(const struct sv_miss *miss)
{
	return miss->job ? miss->job->end_ns - miss->time_ns : SV_UNKNOWN;
}

int sv_compare_worst_miss_first(const void *left, const void *right)
{
	const struct sv_miss *a = left, *b = right;
	const bool a_dropped = a->job && a->job->status == SV_JOB_ABORTED,
		   b_dropped = b->job && b->job->status == SV_JOB_ABORTED;

	if (a_dropped != b_dropped)
		return b_dropped - a_dropped;
	if (sv_miss_overrun_ns(a) != sv_miss_overrun_ns(b))
		return sv_compare(sv_miss_overrun_ns(b), sv_miss_overrun_ns(a));
	return compare_by_time(a, b);
}
