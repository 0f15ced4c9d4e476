/* Compares two traces, of which one may be an exported schedule. That reads back as spans, instants
 * and counters, so the other schedule is exported and read back too. */
#ifndef SV_EXPORT_COMPARE_H
#define SV_EXPORT_COMPARE_H

#include "analysis/compare/comparison.h"
#include "load/trace.h"

/* sv_compare_runs(), for any two refreshed traces. Free the comparison even on failure. */
bool sv_compare_traces(struct sv_comparison *comparison, const struct sv_trace *a,
		       const struct sv_trace *b, struct sv_error *error);

#endif
