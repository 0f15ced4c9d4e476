/* Recognises the waits that come from a limit on processor time, and not from another task: a spent
 * budget, real-time throttling and a cgroup's quota. */
#ifndef SV_ANALYSIS_CAUSES_THROTTLING_H
#define SV_ANALYSIS_CAUSES_THROTTLING_H

#include "analysis/causes/attribution.h"

enum sv_likelihood {
	SV_UNLIKELY,
	SV_LIKELY,
	SV_CERTAIN,
};

static inline bool sv_has_server(const struct sv_run *run, uint32_t task)
{
	return sv_run_task(run, task)->counters[SV_COUNTER_SERVER_DEADLINE].points.count > 0;
}

/* SV_UNKNOWN where the task has none. */
int64_t sv_server_deadline_at(const struct sv_run *run, uint32_t task, int64_t time_ns);
/* Whether the job's server had a later deadline then than the job's release gives it. */
bool sv_was_postponed(const struct sv_run *run, const struct sv_job *job, int64_t time_ns);

/* These two look at a share's stretch of a wait, in which the share's processor ran that slice, or
 * none with NULL. They return whether they gave the share its cause. */
bool sv_blame_budget(const struct sv_attribution *attribution, const struct sv_task_stretch *wait,
		     const struct sv_lane_slice *slice, struct sv_share *share);
bool sv_blame_rt_throttling(const struct sv_run *run, uint32_t task,
			    const struct sv_lane_slice *slice, struct sv_share *share);

/* Whether a whole wait was for a quota. The task came from and went to those processors. */
enum sv_likelihood sv_is_quota_wait(const struct sv_run *run, uint32_t task, struct sv_range wait,
				    uint32_t from_cpu, uint32_t to_cpu);

#endif
