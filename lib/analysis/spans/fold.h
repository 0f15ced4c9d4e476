/* What is left of the spans and points that a track store no longer holds. It is kept by track and
 * name, because a selector may match a thread whose name has yet to come. */
#ifndef SV_ANALYSIS_SPANS_FOLD_H
#define SV_ANALYSIS_SPANS_FOLD_H

#include "analysis/metrics/stats.h"
#include "base/idmap.h"

struct sv_run;

struct sv_span_sum {
	int64_t total_ns, self_ns; /* unknown once past the range of times */
	int64_t unclosed;
	/* Each closed span is in one of these. */
	struct sv_digest digest;
	struct sv_times durations;
};

struct sv_folded_name {
	uint32_t track, name; /* a counter's samples have no name */
	int64_t points;
	struct sv_span_sum spans;
};

/* A zeroed one is of nothing. */
struct sv_folded_spans {
	SV_ARRAY(struct sv_folded_name) list;
	struct sv_idmap by_key;
	int64_t flows;
};

/* These need an arranged track store, and return false when memory runs out. This one keeps each
 * duration, and the latest spans of each track. Its cost is spread over the spans that come. */
bool sv_thin_spans(struct sv_run *run);
/* Keeps only sums of what is past by then. It needs the scope, and leaves the track store arranged.
 */
bool sv_forget_spans(struct sv_run *run, int64_t time_ns);
void sv_folded_spans_free(struct sv_folded_spans *folded);

#endif
