/* Where two runs first differ in their spans, instants and counters. */
#ifndef SV_ANALYSIS_SPAN_PARTING_H
#define SV_ANALYSIS_SPAN_PARTING_H

#include "analysis/comparison.h"

/* Leaves the parting as it is if neither has any. False when memory runs out. */
bool sv_part_by_spans(const struct sv_run *const runs[SV_SIDES], struct sv_parting *parting);

#endif
