/* Deadlines that were given, but cannot have done what the user meant. */
#ifndef SV_ANALYSIS_DOUBTS_H
#define SV_ANALYSIS_DOUBTS_H

#include "analysis/metrics.h"

/* Adds warnings to the metrics of a run that has been read whole. False when memory runs out. */
bool sv_doubt_timing(struct sv_run *run, const struct sv_timing *timing);

#endif
