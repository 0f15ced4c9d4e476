/* Where two runs first differ: in who runs where; failing that, in a job's release or end, or in a
 * cluster's frequency; and where neither has a schedule, in their spans. */
#ifndef SV_ANALYSIS_COMPARE_DIVERGENCE_H
#define SV_ANALYSIS_COMPARE_DIVERGENCE_H

#include "analysis/compare/comparison.h"

/* The comparison has its tasks paired. False when memory runs out. */
bool sv_find_divergence(const struct sv_comparison *comparison, struct sv_divergence *divergence);
/* "The schedules part at 12.3 ms: T1 runs on cpu 2 in A, and does not run in B." */
void sv_describe_divergence(struct sv_text *text, const struct sv_comparison *comparison);

#endif
