/* The occurrences of a symptom that a stored run still has, each with its root cause. */
#ifndef SV_ANALYSIS_FINDINGS_OCCURRENCES_H
#define SV_ANALYSIS_FINDINGS_OCCURRENCES_H

#include "analysis/causes/root.h"
#include "analysis/findings/symptoms.h"

struct sv_occurrence {
	struct sv_job job; /* it has no number unless it is a miss, and no task if it is a span */
	struct sv_span_ref span;
	int64_t cost_ns;
};

struct sv_occurrences {
	SV_ARRAY(struct sv_occurrence) list;
	int64_t usual_ns;           /* the length of a usual response or span, or SV_UNKNOWN */
	struct sv_span_ref typical; /* a span of that length */
};

/* The waits or the spans that are long enough for a symptom. */
struct sv_candidates {
	SV_ARRAY(size_t) samples; /* in the store */
	SV_ARRAY(struct sv_span_ref) spans;
	struct sv_span_ref typical;
	int64_t typical_off_ns; /* from the median */
};

/* Finds those of the first symptoms in one pass over the store, since a trace may have a symptom
 * for each thread or name. NULL when memory runs out. */
struct sv_candidates *sv_find_candidates(const struct sv_run *run,
					 const struct sv_symptom *symptoms, size_t count);
void sv_candidates_free(struct sv_candidates *candidates, size_t count);

/* Into zeroed occurrences, whose list is to be freed even when memory runs out. The run may be
 * another reading of the symptom's trace. With `worst_only` there is one at most. */
bool sv_find_occurrences(struct sv_run *run, const struct sv_symptom *symptom,
			 const struct sv_candidates *candidates, bool worst_only,
			 struct sv_occurrences *found);
bool sv_find_root_of_occurrence(struct sv_run *run, const struct sv_occurrences *all,
				const struct sv_occurrence *occurrence, struct sv_root *root);

#endif
