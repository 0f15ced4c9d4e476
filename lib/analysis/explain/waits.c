#include "analysis/explain/waits.h"

#include "analysis/causes/throttling.h"
#include "base/time_sort.h"

#include <stdlib.h>

enum {
	/* Walking this many slices is about as quick as asking an index. */
	SHORT_WALK = 32
};

/* Of one piece of a wait. */
struct analysis {
	const struct sv_run *run;
	struct sv_wait_analysis *waits;
	struct sv_wait_piece piece;
	bool exhausted; /* the job's budget has run out by then */
	int64_t slices_walked;
};

static bool add_range(struct sv_ranges *ranges, int64_t from_ns, int64_t to_ns)
{
	if (ranges->list.count) {
		struct sv_range *const last = &ranges->list.items[ranges->list.count - 1];

		if (from_ns >= last->from_ns && from_ns <= last->to_ns) {
			last->to_ns = sv_max(last->to_ns, to_ns);
			return true;
		}
	}
	return SV_APPEND(ranges->list, (struct sv_range){ from_ns, to_ns });
}

/* Leaves the ranges in order, and apart from each other. */
static void join_ranges(struct sv_ranges *ranges)
{
	const size_t count = ranges->list.count;

	if (count < 2)
		return;
	SV_TIME_SORT(ranges->list, sv_compare_positions);
	ranges->list.count = 0;
	for (size_t i = 0; i < count; i++) /* There is room. */
		add_range(ranges, ranges->list.items[i].from_ns, ranges->list.items[i].to_ns);
}

/* Adds the ranges' union to a lane; they are then dropped. */
static bool keep_union(struct sv_ranges *ranges, struct sv_lane *lane)
{
	bool ok = true;

	join_ranges(ranges);
	for (size_t i = 0; ok && i < ranges->list.count; i++)
		ok = sv_lane_append(lane, ranges->list.items[i].from_ns,
				    ranges->list.items[i].to_ns, 0, SV_NO_JOB);
	free(ranges->list.items);
	*ranges = (struct sv_ranges){ 0 };
	return ok;
}

/* The length of the ranges' union; they are then dropped. */
static int64_t take_union(struct sv_ranges *ranges)
{
	int64_t total_ns = 0;

	join_ranges(ranges);
	for (size_t i = 0; i < ranges->list.count; i++)
		total_ns += sv_range_length(ranges->list.items[i]);
	ranges->list.count = 0;
	return total_ns;
}

static bool note_free(struct analysis *analysis, uint32_t cpu, int64_t from_ns, int64_t to_ns)
{
	const struct sv_stored_cpu *stored = sv_run_cpu(analysis->run, cpu);
	struct sv_wait_analysis *waits = analysis->waits;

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
			analysis->exhausted &&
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

static bool note_overtaken(struct analysis *analysis, uint32_t holder, int64_t from_ns,
			   int64_t to_ns)
{
	const struct sv_series *deadlines =
		&sv_run_task(analysis->run, holder)->counters[SV_COUNTER_SERVER_DEADLINE];
	struct sv_wait_analysis *waits = analysis->waits;

	while (from_ns < to_ns) {
		const int64_t until_ns = sv_min(to_ns, sv_series_next_change(deadlines, from_ns));
		const int64_t theirs_ns = sv_server_deadline_at(analysis->run, holder, from_ns);

		if ((theirs_ns == SV_UNKNOWN || theirs_ns > waits->first_server_deadline_ns) &&
		    !add_range(&waits->throttled, from_ns, until_ns))
			return false;
		from_ns = until_ns;
	}
	return true;
}

static bool analyse_processor(struct analysis *analysis, uint32_t cpu)
{
	const struct sv_lane *lane = &sv_run_cpu(analysis->run, cpu)->lane;
	const struct sv_range wait = analysis->piece.range;
	const size_t first = sv_lane_seek(lane, wait.from_ns);
	int64_t reached_ns = wait.from_ns;

	analysis->slices_walked++;
	for (size_t i = first; i < lane->slices.count && reached_ns < wait.to_ns; i++) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, i);
		const int64_t start_ns = sv_max(slice.start_ns, wait.from_ns),
			      stop_ns = sv_min(slice.stop_ns, wait.to_ns);

		if (start_ns >= wait.to_ns)
			break;
		/* A processor that was never free has nothing more to show. */
		if (i == first + SHORT_WALK && !analysis->exhausted &&
		    sv_lane_busy_ns(lane, wait) == sv_range_length(wait))
			return add_range(&analysis->waits->awake, wait.from_ns, wait.to_ns);
		if (!note_free(analysis, cpu, reached_ns, start_ns) ||
		    !add_range(&analysis->waits->awake, start_ns, stop_ns) ||
		    (analysis->exhausted &&
		     !note_overtaken(analysis, slice.who, start_ns, stop_ns)))
			return false;
		reached_ns = stop_ns;
		analysis->slices_walked++;
	}
	return note_free(analysis, cpu, reached_ns, wait.to_ns);
}

static bool analyse_processors(struct analysis *analysis)
{
	const int64_t affinity = analysis->piece.affinity;

	for (uint32_t cpu = sv_next_allowed_cpu(analysis->run, affinity, 0); cpu != SV_NONE;
	     cpu = sv_next_allowed_cpu(analysis->run, affinity, cpu + 1))
		if (!analyse_processor(analysis, cpu))
			return false;
	analysis->waits->slices_walked += sv_max(0, analysis->slices_walked - SHORT_WALK);
	return true;
}

static bool add_cpu_set(const struct sv_run *run, int64_t affinity, struct sv_wait_analysis *waits)
{
	const struct sv_range all = { -SV_TIME_LIMIT_NS + 1, run->registry.info.end_ns };

	if (!SV_EXTEND(waits->cpu_sets, waits->cpu_sets.count + 1))
		return false;

	struct sv_cpu_set *set = &waits->cpu_sets.items[waits->cpu_sets.count - 1];

	return analyse_processors(&(struct analysis){ run, waits, .piece = { all, affinity } }) &&
	       keep_union(&waits->idle, &set->idle) && keep_union(&waits->free, &set->free) &&
	       keep_union(&waits->awake, &set->awake) &&
	       sv_idmap_put(&waits->cpu_set_of_affinity, affinity,
			    (uint32_t)waits->cpu_sets.count - 1);
}

static int64_t count_slices(const struct sv_run *run)
{
	size_t count = 0;

	for (uint32_t cpu = 0; cpu < run->registry.processors.count; cpu++)
		count += sv_run_cpu(run, cpu)->lane.slices.count;
	return (int64_t)count;
}

/* Sets *set to that of the piece's processors, or to NULL. */
static bool find_cpu_set(const struct analysis *analysis, const struct sv_cpu_set **set)
{
	struct sv_wait_analysis *waits = analysis->waits;
	const int64_t affinity = analysis->piece.affinity;

	*set = NULL;
	if (!waits->slices_in_all)
		waits->slices_in_all = count_slices(analysis->run);
	if (analysis->exhausted || waits->slices_walked <= waits->slices_in_all)
		return true;
	if (sv_idmap_find(&waits->cpu_set_of_affinity, affinity) == SV_NONE &&
	    !add_cpu_set(analysis->run, affinity, waits))
		return false;
	*set = &waits->cpu_sets.items[sv_idmap_find(&waits->cpu_set_of_affinity, affinity)];
	return true;
}

static int64_t length_of(struct sv_ranges *ranges, const struct sv_lane *indexed,
			 struct sv_range wait)
{
	return indexed ? sv_lane_busy_ns(indexed, wait) : take_union(ranges);
}

static bool analyse_piece(const struct sv_run *run, struct sv_wait_piece piece,
			  struct sv_wait_analysis *waits)
{
	const struct sv_range wait = piece.range;
	struct analysis analysis = { run, waits, piece,
				     .exhausted =
					     waits->pieces.exhaustions &&
					     wait.from_ns >= waits->pieces.first_exhaustion_ns };
	const struct sv_cpu_set *set;

	if (!find_cpu_set(&analysis, &set) || (!set && !analyse_processors(&analysis)))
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

bool sv_analyse_waits(const struct sv_run *run, const struct sv_job *job,
		      struct sv_wait_analysis *waits)
{
	const int64_t eligible_ns = job->release_ns + job->backlog_ns;
	const struct sv_wait_pieces *pieces = &waits->pieces;
	bool ok = sv_find_wait_pieces(run, job, &waits->pieces);

	waits->idle.list.count = waits->free.list.count = waits->awake.list.count =
		waits->throttled.list.count = 0;
	waits->idle_ns = waits->asleep_ns = waits->throttled_ns = waits->behind_ns = 0;
	waits->first_server_deadline_ns = sv_server_deadline_at(
		run, job->task,
		pieces->exhaustions ? pieces->first_exhaustion_ns - 1 : eligible_ns);
	waits->last_server_deadline_ns =
		sv_server_deadline_at(run, job->task, sv_max(eligible_ns, job->end_ns - 1));
	for (size_t i = 0; ok && i < pieces->list.count; i++)
		ok = analyse_piece(run, pieces->list.items[i], waits);
	return ok;
}

void sv_wait_analysis_free(struct sv_wait_analysis *waits)
{
	for (size_t i = 0; i < waits->cpu_sets.count; i++) {
		sv_lane_free(&waits->cpu_sets.items[i].idle);
		sv_lane_free(&waits->cpu_sets.items[i].free);
		sv_lane_free(&waits->cpu_sets.items[i].awake);
	}
	free(waits->cpu_sets.items);
	sv_idmap_free(&waits->cpu_set_of_affinity);
	free(waits->pieces.list.items);
	free(waits->idle.list.items);
	free(waits->free.list.items);
	free(waits->awake.list.items);
	free(waits->throttled.list.items);
	*waits = (struct sv_wait_analysis){ 0 };
}
