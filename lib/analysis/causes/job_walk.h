/* Shares out a job's time by walking it: running, waiting and sleeping. A sleep is followed into
 * the time of the task that ended it. */
#ifndef SV_ANALYSIS_CAUSES_JOB_WALK_H
#define SV_ANALYSIS_CAUSES_JOB_WALK_H

#include "analysis/causes/attribution.h"

/* All of the job's own time, but for its work. */
void sv_attribute_delays(const struct sv_attribution *attribution);
/* How long the job stayed, after its release, in the sleep that it was released from. */
int64_t sv_release_delay_ns(const struct sv_run *run, const struct sv_job *job);

#endif
