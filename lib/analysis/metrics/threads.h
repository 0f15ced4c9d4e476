/* What a stored thread's counters and slices say of it. docs/guide/metrics.md has the definitions.
 */
#ifndef SV_ANALYSIS_METRICS_THREADS_H
#define SV_ANALYSIS_METRICS_THREADS_H

#include "analysis/run.h"

/* A thread's time in each state. Each may be SV_UNKNOWN. */
struct sv_state_times {
	int64_t running_ns, runnable_ns;
	int64_t sleeping_ns, uninterruptible_ns; /* states S and D */
};

#define SV_NO_STATE_TIMES                                                                          \
	((struct sv_state_times){ SV_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN })

/* The priority that it ran longest at without inheriting one, or SV_UNKNOWN. */
int64_t sv_working_priority(const struct sv_stored_task *task);
/* All are unknown unless the task is a thread of a kernel with run queues. */
struct sv_state_times sv_time_in_states(const struct sv_run *run, uint32_t index,
					struct sv_range range);

#endif
