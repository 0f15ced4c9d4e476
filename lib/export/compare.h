/* A schedule that was exported may read back as spans, instants and counters. So it is compared
 * with another schedule by exporting that one too, and reading it back. */
#ifndef SV_EXPORT_COMPARE_H
#define SV_EXPORT_COMPARE_H

#include "analysis/compare/comparison.h"
#include "load/trace.h"

/* sv_compare_runs(), for any two settled traces. Free the comparison even on failure. */
bool sv_compare_traces(struct sv_comparison *comparison, const struct sv_trace *a,
		       const struct sv_trace *b, struct sv_error *error);

#endif
