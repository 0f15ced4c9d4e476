/* The figures of a run's spans. A span belongs to a window, whole, by its start. */
#ifndef SV_ANALYSIS_SPANS_METRICS_H
#define SV_ANALYSIS_SPANS_METRICS_H

#include "analysis/run.h"

/* Spans of one name are counted apart in each of these. */
enum sv_span_family {
	SV_FAMILY_SPANS,
	SV_FAMILY_ASYNC,
	SV_FAMILY_CHAINS,
	SV_FAMILY_COUNT,
	SV_FAMILY_NONE = SV_FAMILY_COUNT,
};

struct sv_span_row {
	const char *name;
	uint32_t name_index;
	enum sv_span_family family;
	int64_t total_ns, self_ns;   /* unknown if the sum is past the range of times */
	struct sv_stats durations;   /* of the closed ones */
	int64_t far_out, far_out_ns; /* how many stand far out from the rest, by being that long */
	bool has_longest;            /* the track store still has a closed one */
	struct sv_span_ref longest;
};

struct sv_span_metrics {
	bool present; /* the format has spans, or this trace has some */
	int64_t count, unclosed, async, chains, threads, instants, counter_samples, flows;
	SV_ARRAY(struct sv_span_row) rows; /* by total, longest first, then by name */
};

struct sv_span_count {
	const char *key, *one, *many;
	int64_t count;
};

enum {
	SV_SPAN_COUNTS = 8
};

struct sv_span_count sv_span_count_at(const struct sv_span_metrics *metrics, size_t index);

static inline enum sv_span_family sv_family_of(const struct sv_track *track)
{
	if (track->uncounted || track->kind > SV_TRACK_CHAINS)
		return SV_FAMILY_NONE;
	return track->kind <= SV_TRACK_REQUESTS ? SV_FAMILY_SPANS
	       : track->kind == SV_TRACK_ASYNC  ? SV_FAMILY_ASYNC
						: SV_FAMILY_CHAINS;
}

static inline bool sv_counts_points(const struct sv_track *track)
{
	return !track->uncounted && track->kind < SV_TRACK_DENSITY;
}

bool sv_run_is_long_enough(const struct sv_run *run, const struct sv_span *span);
/* Whether the selection takes the span, but for its window. */
bool sv_run_selects_span(const struct sv_run *run, uint32_t track, const struct sv_span *span);
bool sv_run_selects_instant(const struct sv_run *run, uint32_t track,
			    const struct sv_instant *instant);
/* Whether it takes either end. */
bool sv_run_selects_flow(const struct sv_run *run, const struct sv_flow *flow);
bool sv_run_counts_link(const struct sv_run *run, struct sv_range window,
			const struct sv_span_link *link);

void sv_span_sum_add(struct sv_span_sum *sum, int64_t total_ns, int64_t self_ns);

/* What has been folded counts only in the window of the scope. Names are kept in `strings`.
 * False when memory runs out. */
bool sv_measure_spans(const struct sv_run *run, struct sv_range window, struct sv_names *strings,
		      struct sv_span_metrics *metrics);
void sv_span_metrics_free(struct sv_span_metrics *metrics);

#endif
