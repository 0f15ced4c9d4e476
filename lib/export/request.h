/* What an export is asked to write. */
#ifndef SV_EXPORT_REQUEST_H
#define SV_EXPORT_REQUEST_H

#include "analysis/compare/comparison.h"
#include "export/appearance.h"
#include "load/trace.h"
#include "tables/runs.h"

struct sv_export_request {
	struct sv_trace *trace;

	/* The rest is for a kind that draws. The others keep to the trace's own selection. */
	struct sv_range window;
	struct sv_appearance appearance;
	/* To draw two runs: `before` is A, and `trace` is B. Otherwise both are NULL. */
	struct sv_trace *before;
	const struct sv_comparison *comparison;

	const struct sv_runs *runs; /* of a batch, which has no `trace`; otherwise NULL */
};

#endif
