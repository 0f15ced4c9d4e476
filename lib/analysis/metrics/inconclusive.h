/* Warns of deadlines that cannot have done what the user meant, so that finding no miss proves
 * nothing. */
#ifndef SV_ANALYSIS_METRICS_INCONCLUSIVE_H
#define SV_ANALYSIS_METRICS_INCONCLUSIVE_H

#include "analysis/metrics/metrics.h"

/* These add warnings to the run's metrics, and return false when memory runs out. */

/* Of a mistake of units, and of a scenario's absent tasks. The run has been read whole. */
bool sv_warn_of_timing(struct sv_run *run, const struct sv_timing *timing);
/* Warns when the trace's own deadline overrides one that the user gave. */
bool sv_warn_of_overruled(struct sv_run *run, const struct sv_timing *timing);

#endif
