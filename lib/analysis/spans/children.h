/* The direct children of a late span and of a typical one, summed by name. */
#ifndef SV_ANALYSIS_SPANS_CHILDREN_H
#define SV_ANALYSIS_SPANS_CHILDREN_H

#include "analysis/run.h"

enum sv_span_side {
	SV_LATE_SPAN,
	SV_TYPICAL_SPAN,
};

struct sv_child {
	uint32_t name;                /* SV_NONE for the spans' own time */
	int64_t time_ns[2], calls[2]; /* by side */
};

struct sv_children {
	SV_ARRAY(struct sv_child) list; /* in the order in which they first came */
	struct sv_idmap by_name;
	struct sv_names stems;
};

/* The children of a span that has stages are those. False when memory runs out. */
bool sv_add_children(const struct sv_run *run, struct sv_span_ref ref, enum sv_span_side side,
		     struct sv_children *children);
/* In place of those, the self times within a stage, which may be NULL, of all its thread's spans.
 * Names that differ only by a last word of digits are one. False when memory runs out. */
bool sv_add_self_times(const struct sv_run *run, const struct sv_span *stage,
		       enum sv_span_side side, struct sv_children *children);
/* The most first. No more can be added then. */
void sv_sort_by_growth(struct sv_children *children);
void sv_children_free(struct sv_children *children);

static inline int64_t sv_growth_ns(const struct sv_child *child)
{
	return child->time_ns[SV_LATE_SPAN] - child->time_ns[SV_TYPICAL_SPAN];
}

#endif
