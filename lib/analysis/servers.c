#include "analysis/servers.h"

#include "analysis/causes/throttling.h"

#include <math.h>

enum sv_server_state sv_server_state_at(const struct sv_run *run, uint32_t task, int64_t time_ns)
{
	const struct sv_stored_task *stored = sv_run_task(run, task);
	const enum sv_server_state state = (enum sv_server_state)sv_series_at_or(
		&stored->counters[SV_COUNTER_SERVER_STATE], time_ns, SV_SERVER_INACTIVE);

	return state == SV_SERVER_RUNNING && !sv_run_hides_running(run, task) &&
			       !sv_lane_holds(&stored->lane, time_ns)
		       ? SV_SERVER_READY
		       : state;
}

static int64_t last_change_ns(const struct sv_series *series, int64_t time_ns)
{
	const size_t count = sv_series_count_up_to(series, time_ns);

	return count ? sv_series_point(series, count - 1).time_ns : INT64_MIN;
}

int64_t sv_budget_left_ns(const struct sv_run *run, uint32_t task, int64_t time_ns)
{
	const struct sv_stored_task *stored = sv_run_task(run, task);
	const double given_ns = sv_series_at(&stored->counters[SV_COUNTER_BUDGET], time_ns);
	/* A series has no point for the same budget again, but that comes with a new deadline. */
	const struct sv_range since = {
		sv_max(last_change_ns(&stored->counters[SV_COUNTER_BUDGET], time_ns),
		       last_change_ns(&stored->counters[SV_COUNTER_SERVER_DEADLINE], time_ns)),
		time_ns
	};

	return isnan(given_ns) || sv_run_hides_running(run, task)
		       ? SV_UNKNOWN
		       : sv_max(0, (int64_t)given_ns - sv_lane_busy_ns(&stored->lane, since));
}

bool sv_is_throttled(const struct sv_run *run, uint32_t task, int64_t time_ns)
{
	const struct sv_stored_task *stored = sv_run_task(run, task);
	const size_t next = sv_lane_seek(&stored->lane, time_ns);

	if (!next)
		return false;

	const int64_t stop_ns = sv_lane_slice(&stored->lane, next - 1).stop_ns;

	if (sv_series_at(&stored->counters[SV_COUNTER_BLOCKED], stop_ns) > 0)
		return false;
	return sv_count_points(stored, SV_POINT_THROTTLED,
			       (struct sv_range){ stop_ns, stop_ns + 1 }) ||
	       (next < stored->lane.slices.count &&
		sv_is_quota_wait(
			run, task,
			(struct sv_range){ stop_ns, sv_lane_slice(&stored->lane, next).start_ns },
			sv_lane_slice(&stored->lane, next - 1).who,
			sv_lane_slice(&stored->lane, next).who));
}
