/* A task's bandwidth server at any instant, where the trace records only some of its changes. */
#ifndef SV_ANALYSIS_SERVERS_H
#define SV_ANALYSIS_SERVERS_H

#include "analysis/run.h"

/* A server runs only while its task does; when that is preempted, it is ready. */
enum sv_server_state sv_server_state_at(const struct sv_run *run, uint32_t task, int64_t time_ns);
/* The budget that it was last given, less what the task has run since; or SV_UNKNOWN. */
int64_t sv_budget_left_ns(const struct sv_run *run, uint32_t task, int64_t time_ns);
/* Whether a task that is waiting then was stopped by its budget, or by a quota. */
bool sv_is_throttled(const struct sv_run *run, uint32_t task, int64_t time_ns);

#endif
