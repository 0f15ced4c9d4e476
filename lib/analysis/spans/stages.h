/* Which thread's time a span is. A chain of threads has a stage for each. */
#ifndef SV_ANALYSIS_SPANS_STAGES_H
#define SV_ANALYSIS_SPANS_STAGES_H

#include "analysis/run.h"

struct sv_thread_stretch {
	uint32_t task;
	struct sv_range range;
};

/* The stage of a chain of threads that follows `after`, or the first with NULL; NULL past the last,
 * and for any other span. A stage's number is its task. */
const struct sv_span *sv_next_stage(const struct sv_run *run, struct sv_span_ref chain,
				    const struct sv_span *after);

/* Sets `grown` to the span's time on its thread, or to the chain's stage that grew the most against
 * the typical one, which may be NULL. `usual` is the same of that one, or has no task. False if the
 * trace does not show when the thread ran. */
bool sv_find_grown_stretch(const struct sv_run *run, struct sv_span_ref span,
			   const struct sv_span_ref *typical, struct sv_thread_stretch *grown,
			   struct sv_thread_stretch *usual);

#endif
