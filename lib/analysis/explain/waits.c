#include "analysis/explain/waits.h"

#include "base/time_sort.h"

#include <math.h>
#include <stdlib.h>

enum {
	WALKS_BEFORE_INDEXING = 2
};

struct analysis {
	const struct sv_run *run;
	const struct sv_job *job;
	struct sv_waits *waits;
	bool with_interferers;
};

static int64_t server_deadline_at(const struct sv_run *run, uint32_t task, int64_t time_ns)
{
	const double deadline = sv_series_at(
		&sv_run_task(run, task)->counters[SV_COUNTER_SERVER_DEADLINE], time_ns);

	return isnan(deadline) ? SV_UNKNOWN : (int64_t)deadline;
}

static bool add_range(struct sv_ranges *ranges, int64_t from_ns, int64_t to_ns)
{
	return to_ns <= from_ns || SV_APPEND(ranges->list, (struct sv_range){ from_ns, to_ns });
}

/* Adds the ranges' union to a lane; they are then dropped. */
static bool keep_union(struct sv_ranges *ranges, struct sv_lane *lane)
{
	bool ok = true;

	SV_TIME_SORT(ranges->list, sv_compare_positions);
	for (size_t i = 0; ok && i < ranges->list.count;) {
		struct sv_range joined = ranges->list.items[i];

		for (; i < ranges->list.count && ranges->list.items[i].from_ns <= joined.to_ns; i++)
			joined.to_ns = sv_max(joined.to_ns, ranges->list.items[i].to_ns);
		ok = sv_lane_append(lane, joined.from_ns, joined.to_ns, 0, SV_NO_JOB);
	}
	free(ranges->list.items);
	*ranges = (struct sv_ranges){ 0 };
	return ok;
}

/* The length of the ranges' union; they are then dropped. */
static int64_t take_union(struct sv_ranges *ranges)
{
	int64_t total_ns = 0, reached_ns = INT64_MIN;

	SV_TIME_SORT(ranges->list, sv_compare_positions);
	for (size_t i = 0; i < ranges->list.count; i++) {
		total_ns += sv_range_overlap(ranges->list.items[i], reached_ns, INT64_MAX);
		reached_ns = sv_max(reached_ns, ranges->list.items[i].to_ns);
	}
	ranges->list.count = 0;
	return total_ns;
}

static bool after_exhaustion(const struct sv_waits *waits, int64_t time_ns)
{
	return waits->exhaustions && time_ns >= waits->first_exhaustion_ns;
}

static bool note_free(struct analysis *analysis, uint32_t cpu, int64_t from_ns, int64_t to_ns)
{
	const struct sv_stored_cpu *stored = sv_run_cpu(analysis->run, cpu);
	struct sv_waits *waits = analysis->waits;

	while (from_ns < to_ns) {
		const int64_t until_ns = sv_min(
			to_ns, sv_min(sv_series_next_change(&stored->asleep.series, from_ns),
				      sv_min(sv_series_next_change(&stored->lost, from_ns),
					     sv_series_next_change(&stored->stalled, from_ns))));
		const bool known = !(sv_series_at(&stored->lost, from_ns) > 0) &&
				   !(sv_series_at(&stored->stalled, from_ns) > 0);
		const bool idle = known && !(sv_series_at(&stored->asleep.series, from_ns) > 0);

		/* Where no server stands for the budget, it is spent until the next dispatch, and a
		 * processor with nothing else to run goes to sleep. */
		const bool throttled =
			after_exhaustion(waits, from_ns) &&
			(waits->first_server_deadline_ns == SV_UNKNOWN &&
					 analysis->run->registry.info.scheduler.throttles
				 ? known
				 : idle);

		if ((known && !add_range(&waits->free, from_ns, until_ns)) ||
		    (idle && !add_range(&waits->idle, from_ns, until_ns)) ||
		    ((idle || throttled) && !add_range(&waits->awake, from_ns, until_ns)) ||
		    (throttled && !add_range(&waits->throttled, from_ns, until_ns)))
			return false;
		from_ns = until_ns;
	}
	return true;
}

static void note_rank(const struct sv_run *run, struct sv_interferer *interferer,
		      uint32_t job_number, struct sv_range held)
{
	const struct sv_series *counters = sv_run_task(run, interferer->task)->counters;
	const struct sv_job *job = sv_run_job(run, interferer->task, job_number, SV_LOCAL(sv_job));

	interferer->longest_ns = held.to_ns - held.from_ns;
	interferer->job_deadline_ns = job && !run->registry.info.scheduler.lacks_job_deadlines
					      ? job->deadline_ns
					      : SV_UNKNOWN;
	interferer->priority = sv_series_at(&counters[SV_COUNTER_PRIORITY], held.from_ns);
	interferer->boosted = sv_series_at(&counters[SV_COUNTER_BOOSTED], held.from_ns) > 0;
	interferer->non_preemptive =
		sv_series_at(&counters[SV_COUNTER_NON_PREEMPTIVE], held.from_ns) > 0;
}

static bool note_interferer(struct analysis *analysis, const struct sv_lane_slice *slice,
			    int64_t from_ns, int64_t to_ns)
{
	const uint32_t holder = slice->who;
	const int64_t deadline_ns = server_deadline_at(analysis->run, holder, from_ns);
	struct sv_waits *waits = analysis->waits;
	uint32_t *interferer = &waits->interferer_of_task.items[holder];

	if (!*interferer) {
		if (!SV_APPEND(waits->interferers,
			       (struct sv_interferer){ .task = holder,
						       .server_deadline_ns = deadline_ns }))
			return false;
		*interferer = (uint32_t)waits->interferers.count;
	}

	struct sv_interferer *known = &waits->interferers.items[*interferer - 1];

	known->held_ns += to_ns - from_ns;
	if (to_ns - from_ns > known->longest_ns)
		note_rank(analysis->run, known, slice->job, (struct sv_range){ from_ns, to_ns });
	known->deadline_moved |=
		server_deadline_at(analysis->run, holder, to_ns - 1) != known->server_deadline_ns;
	known->server_deadline_ns = sv_min(known->server_deadline_ns, deadline_ns);
	return true;
}

static bool note_overtaken(struct analysis *analysis, uint32_t holder, int64_t from_ns,
			   int64_t to_ns)
{
	const struct sv_series *deadlines =
		&sv_run_task(analysis->run, holder)->counters[SV_COUNTER_SERVER_DEADLINE];
	struct sv_waits *waits = analysis->waits;

	while (after_exhaustion(waits, from_ns) && from_ns < to_ns) {
		const int64_t until_ns = sv_min(to_ns, sv_series_next_change(deadlines, from_ns));
		const int64_t theirs_ns = server_deadline_at(analysis->run, holder, from_ns);

		if ((theirs_ns == SV_UNKNOWN || theirs_ns > waits->first_server_deadline_ns) &&
		    !add_range(&waits->throttled, from_ns, until_ns))
			return false;
		from_ns = until_ns;
	}
	return true;
}

static bool analyse_processor(struct analysis *analysis, uint32_t cpu, struct sv_range wait)
{
	const struct sv_lane *lane = &sv_run_cpu(analysis->run, cpu)->lane;
	const int64_t busy_ns = sv_lane_busy_ns(lane, wait);
	int64_t reached_ns = wait.from_ns;

	/* Telling a job's cause must not cost a walk over every slice that it waited behind. */
	if (!analysis->with_interferers && !after_exhaustion(analysis->waits, wait.from_ns) &&
	    busy_ns == wait.to_ns - wait.from_ns)
		return add_range(&analysis->waits->awake, wait.from_ns, wait.to_ns);
	for (size_t i = sv_lane_seek(lane, wait.from_ns);
	     i < lane->slices.count && sv_lane_slice(lane, i).start_ns < wait.to_ns; i++) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, i);
		const int64_t start_ns = sv_max(slice.start_ns, wait.from_ns),
			      stop_ns = sv_min(slice.stop_ns, wait.to_ns);

		if (!note_free(analysis, cpu, reached_ns, start_ns) ||
		    !add_range(&analysis->waits->awake, start_ns, stop_ns) ||
		    (analysis->with_interferers &&
		     !note_interferer(analysis, &slice, start_ns, stop_ns)) ||
		    !note_overtaken(analysis, slice.who, start_ns, stop_ns))
			return false;
		reached_ns = stop_ns;
		analysis->waits->slices_walked += !analysis->with_interferers;
	}
	return note_free(analysis, cpu, reached_ns, wait.to_ns);
}

/* Those that the job could use at `home_ns`. */
static bool analyse_processors(struct analysis *analysis, struct sv_range wait, int64_t home_ns)
{
	for (uint32_t cpu = 0; cpu < analysis->run->registry.processors.count; cpu++)
		if (sv_run_may_use(analysis->run, analysis->job->task, cpu, home_ns) &&
		    !analyse_processor(analysis, cpu, wait))
			return false;
	return true;
}

static bool add_cpu_set(struct analysis *analysis, int64_t home, int64_t home_ns)
{
	const struct sv_range all = { -SV_TIME_LIMIT_NS + 1, analysis->run->registry.info.end_ns };
	struct sv_waits *waits = analysis->waits;
	const int64_t exhaustions = waits->exhaustions;

	if (!SV_EXTEND(waits->cpu_sets, waits->cpu_sets.count + 1))
		return false;

	struct sv_cpu_set *set = &waits->cpu_sets.items[waits->cpu_sets.count - 1];

	waits->exhaustions = 0;

	const bool ok = analyse_processors(analysis, all, home_ns) &&
			keep_union(&waits->idle, &set->idle) &&
			keep_union(&waits->free, &set->free) &&
			keep_union(&waits->awake, &set->awake);

	waits->exhaustions = exhaustions;
	return ok &&
	       sv_idmap_put(&waits->cpu_set_of_home, home, (uint32_t)waits->cpu_sets.count - 1);
}

/* Sets *set to that of the processors that the job could use then, or to NULL. */
static bool find_cpu_set(struct analysis *analysis, int64_t time_ns, const struct sv_cpu_set **set)
{
	struct sv_waits *waits = analysis->waits;
	const int64_t home = sv_run_home(analysis->run, analysis->job->task, time_ns);

	*set = NULL;
	if (analysis->with_interferers || after_exhaustion(waits, time_ns))
		return true;
	if (sv_idmap_find(&waits->cpu_set_of_home, home) == SV_NONE) {
		if (waits->slices_walked <=
		    WALKS_BEFORE_INDEXING * sv_slices_within(analysis->run, SV_ALL_TIME))
			return true;
		if (!add_cpu_set(analysis, home, time_ns))
			return false;
	}
	*set = &waits->cpu_sets.items[sv_idmap_find(&waits->cpu_set_of_home, home)];
	return true;
}

static int64_t length_of(struct sv_ranges *ranges, const struct sv_lane *indexed,
			 struct sv_range wait)
{
	return indexed ? sv_lane_busy_ns(indexed, wait) : take_union(ranges);
}

static bool analyse_wait(struct analysis *analysis, struct sv_range wait)
{
	struct sv_waits *waits = analysis->waits;
	const struct sv_cpu_set *set;

	if (!find_cpu_set(analysis, wait.from_ns, &set) ||
	    (!set && !analyse_processors(analysis, wait, wait.from_ns)))
		return false;

	const int64_t idle_ns = length_of(&waits->idle, set ? &set->idle : NULL, wait),
		      throttled_ns = take_union(&waits->throttled);

	waits->idle_ns += idle_ns;
	waits->asleep_ns += length_of(&waits->free, set ? &set->free : NULL, wait) - idle_ns;
	waits->throttled_ns += throttled_ns;
	/* After an exhaustion the throttled time includes the idle; before one it is 0. */
	waits->behind_ns += length_of(&waits->awake, set ? &set->awake : NULL, wait) -
			    sv_max(idle_ns, throttled_ns);
	return true;
}

/* Takes a stretch off the processors in pieces, within which nothing about the job changes. */
static bool analyse_stretch(struct analysis *analysis, int64_t from_ns, int64_t to_ns)
{
	static const enum sv_counter_kind changes[] = { SV_COUNTER_BLOCKED, SV_COUNTER_HOME_CLUSTER,
							SV_COUNTER_HOME_CPU };
	const struct sv_series *counters =
		sv_run_task(analysis->run, analysis->job->task)->counters;
	struct sv_waits *waits = analysis->waits;

	while (from_ns < to_ns) {
		struct sv_range wait = { from_ns, to_ns };
		const bool blocked = sv_series_at(&counters[SV_COUNTER_BLOCKED], from_ns) > 0;

		for (size_t i = 0; i < SV_COUNT(changes); i++)
			wait.to_ns = sv_min(wait.to_ns,
					    sv_series_next_change(&counters[changes[i]], from_ns));
		if (waits->exhaustions && from_ns < waits->first_exhaustion_ns)
			wait.to_ns = sv_min(wait.to_ns, waits->first_exhaustion_ns);
		if (!blocked && !analyse_wait(analysis, wait))
			return false;
		from_ns = wait.to_ns;
	}
	return true;
}

static void find_exhaustions(const struct sv_run *run, const struct sv_job *job,
			     struct sv_waits *waits)
{
	const struct sv_point_events *points = &sv_run_task(run, job->task)->points;
	const int64_t eligible_ns = job->release_ns + job->backlog_ns;

	for (size_t i = sv_point_events_seek(points, eligible_ns);
	     i < points->list.count && sv_stored_point(points, i).time_ns < job->end_ns; i++)
		if (sv_stored_point(points, i).kind == SV_POINT_THROTTLED &&
		    waits->exhaustions++ == 0)
			waits->first_exhaustion_ns = sv_stored_point(points, i).time_ns;
	waits->first_server_deadline_ns = server_deadline_at(
		run, job->task, waits->exhaustions ? waits->first_exhaustion_ns - 1 : eligible_ns);
	waits->last_server_deadline_ns =
		server_deadline_at(run, job->task, sv_max(eligible_ns, job->end_ns - 1));
}

static int compare_longest_first(const void *left, const void *right)
{
	const struct sv_interferer *a = left, *b = right;

	return a->held_ns != b->held_ns ? sv_compare(b->held_ns, a->held_ns)
					: sv_compare(a->task, b->task);
}

static bool analyse_all(struct analysis analysis)
{
	const struct sv_run *run = analysis.run;
	const struct sv_job *job = analysis.job;
	struct sv_waits *waits = analysis.waits;
	const struct sv_lane *lane = &sv_run_task(run, job->task)->lane;
	int64_t reached_ns = job->release_ns + job->backlog_ns;
	bool ok = SV_EXTEND(waits->interferer_of_task, run->registry.tasks.count);

	waits->interferers.count = waits->idle.list.count = waits->free.list.count =
		waits->awake.list.count = waits->throttled.list.count = 0;
	waits->idle_ns = waits->asleep_ns = waits->throttled_ns = waits->behind_ns = 0;
	waits->exhaustions = 0;
	waits->first_exhaustion_ns = SV_UNKNOWN;
	find_exhaustions(run, job, waits);
	for (size_t i = sv_lane_seek(lane, reached_ns);
	     ok && i < lane->slices.count && sv_lane_slice(lane, i).start_ns < job->end_ns; i++) {
		if (job->number == SV_NO_JOB || sv_lane_slice(lane, i).job == job->number) {
			ok = analyse_stretch(&analysis, reached_ns,
					     sv_lane_slice(lane, i).start_ns);
			reached_ns = sv_lane_slice(lane, i).stop_ns;
		}
	}
	ok = ok && analyse_stretch(&analysis, reached_ns, job->end_ns);
	for (size_t i = 0; i < waits->interferers.count; i++)
		waits->interferer_of_task.items[waits->interferers.items[i].task] = 0;
	SV_SORT(waits->interferers, compare_longest_first);
	return ok;
}

bool sv_analyse_waits(const struct sv_run *run, const struct sv_job *job, bool with_interferers,
		      struct sv_waits *waits)
{
	return analyse_all((struct analysis){ run, job, waits, with_interferers });
}

bool sv_analyse_task_waits(const struct sv_run *run, uint32_t task, struct sv_range range,
			   struct sv_waits *waits)
{
	const struct sv_job whole = { .task = task,
				      .release_ns = range.from_ns,
				      .end_ns = range.to_ns };

	return analyse_all((struct analysis){ run, &whole, waits, true });
}

int64_t sv_slices_within(const struct sv_run *run, struct sv_range range)
{
	size_t count = 0;

	for (uint32_t cpu = 0; cpu < run->registry.processors.count; cpu++) {
		const struct sv_lane *lane = &sv_run_cpu(run, cpu)->lane;

		count += sv_is_windowed(range) ? sv_lane_count(lane, range) : lane->slices.count;
	}
	return (int64_t)count;
}

void sv_waits_free(struct sv_waits *waits)
{
	for (size_t i = 0; i < waits->cpu_sets.count; i++) {
		sv_lane_free(&waits->cpu_sets.items[i].idle);
		sv_lane_free(&waits->cpu_sets.items[i].free);
		sv_lane_free(&waits->cpu_sets.items[i].awake);
	}
	free(waits->cpu_sets.items);
	sv_idmap_free(&waits->cpu_set_of_home);
	free(waits->interferers.items);
	free(waits->idle.list.items);
	free(waits->free.list.items);
	free(waits->awake.list.items);
	free(waits->throttled.list.items);
	free(waits->interferer_of_task.items);
	*waits = (struct sv_waits){ 0 };
}
