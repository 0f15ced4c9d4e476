#include "analysis/explain/wait_pieces.h"

static void find_exhaustions(const struct sv_point_events *points, struct sv_range own,
			     struct sv_wait_pieces *pieces)
{
	pieces->exhaustions = 0;
	pieces->first_exhaustion_ns = SV_UNKNOWN;
	for (size_t i = sv_point_events_seek(points, own.from_ns); i < points->list.count; i++) {
		const struct sv_stored_point_event point = sv_stored_point(points, i);

		if (point.time_ns >= own.to_ns)
			break;
		if (point.kind == SV_POINT_THROTTLED && pieces->exhaustions++ == 0)
			pieces->first_exhaustion_ns = point.time_ns;
	}
}

/* The task was on no processor between those times. */
static bool add_pieces(const struct sv_run *run, uint32_t task, int64_t from_ns, int64_t to_ns,
		       struct sv_wait_pieces *pieces)
{
	static const enum sv_counter_kind changes[] = { SV_COUNTER_BLOCKED,
							SV_COUNTER_PINNED_CLUSTER,
							SV_COUNTER_PINNED_CPU };
	const struct sv_series *counters = sv_run_task(run, task)->counters;

	while (from_ns < to_ns) {
		struct sv_range range = { from_ns, to_ns };

		for (size_t i = 0; i < SV_COUNT(changes); i++)
			range.to_ns = sv_min(range.to_ns,
					     sv_series_next_change(&counters[changes[i]], from_ns));
		if (pieces->exhaustions && from_ns < pieces->first_exhaustion_ns)
			range.to_ns = sv_min(range.to_ns, pieces->first_exhaustion_ns);
		if (!(sv_series_at(&counters[SV_COUNTER_BLOCKED], from_ns) > 0) &&
		    !SV_APPEND(pieces->list, (struct sv_wait_piece){
						     range, sv_run_affinity(run, task, from_ns) }))
			return false;
		from_ns = range.to_ns;
	}
	return true;
}

bool sv_find_wait_pieces(const struct sv_run *run, const struct sv_job *job,
			 struct sv_wait_pieces *pieces)
{
	const struct sv_stored_task *task = sv_run_task(run, job->task);
	struct sv_range left = { job->release_ns + job->backlog_ns, job->end_ns };

	pieces->list.count = 0;
	find_exhaustions(&task->points, left, pieces);
	for (size_t i = sv_lane_seek(&task->lane, left.from_ns);
	     i < task->lane.slices.count && left.from_ns < left.to_ns; i++) {
		const struct sv_lane_slice slice = sv_lane_slice(&task->lane, i);

		if (slice.start_ns >= left.to_ns)
			break;
		if (!sv_is_stretch(job) && slice.job != job->number)
			continue;
		if (!add_pieces(run, job->task, left.from_ns, slice.start_ns, pieces))
			return false;
		left.from_ns = slice.stop_ns;
	}
	return add_pieces(run, job->task, left.from_ns, left.to_ns, pieces);
}
