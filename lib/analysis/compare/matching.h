/* Says which task of one run is which of the other. Tasks go by their names. Those that share a
 * name go by their period, priority and processor, since a thread's id changes from run to run. */
#ifndef SV_ANALYSIS_COMPARE_MATCHING_H
#define SV_ANALYSIS_COMPARE_MATCHING_H

#include "analysis/compare/comparison.h"

/* Fills in the comparison's `partners`. False when memory runs out. */
bool sv_match_tasks(struct sv_comparison *comparison);

#endif
