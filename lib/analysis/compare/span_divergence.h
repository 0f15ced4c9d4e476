/* Where two runs first differ in their spans, instants and counters. */
#ifndef SV_ANALYSIS_COMPARE_SPAN_DIVERGENCE_H
#define SV_ANALYSIS_COMPARE_SPAN_DIVERGENCE_H

#include "analysis/compare/comparison.h"

/* Leaves the divergence as it is if neither has any. False when memory runs out. */
bool sv_find_span_divergence(const struct sv_run *const runs[SV_SIDES],
			     struct sv_divergence *divergence);

#endif
