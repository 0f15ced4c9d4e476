/* A comparison as a report. */
#ifndef SV_OUTPUT_COMPARISON_H
#define SV_OUTPUT_COMPARISON_H

#include "analysis/compare/comparison.h"
#include "output/summary.h"

/* One figure of both runs. */
struct sv_change {
	const char *prefix, *key; /* together, its name in CSV and JSON */
	const char *label;
	const char *subject; /* the task or span name, or NULL for a total */
	struct sv_value values[SV_SIDES];
	struct sv_value change; /* B less A; unknown unless both are known and mean the same */
	bool has_rate;          /* it is a count of things that happen */
};

typedef bool sv_change_visitor(const struct sv_change *change, void *context);

struct sv_change sv_change_between(struct sv_value a, struct sv_value b);
bool sv_is_changed(const struct sv_change *change);
/* With its sign: "+1.2 ms"; and for a share in percentage points, "+1.2 pp". */
struct sv_figure sv_readable_change(struct sv_value change);
/* The change over the size of A: "+12.5%". It is "-" if the change is unknown, or A is 0. */
struct sv_figure sv_percent_change(const struct sv_change *change);
/* Whether the total, or the count of spans, with that key means the same in both runs. */
bool sv_total_is_comparable(const struct sv_comparison *comparison, const char *key);

/* These stop when the visitor returns false, and return that. */
bool sv_walk_total_changes(const struct sv_comparison *comparison, sv_change_visitor *visit,
			   void *context);
bool sv_walk_task_changes(const struct sv_task_pair *pair, sv_change_visitor *visit, void *context);
bool sv_walk_name_changes(const struct sv_name_pair *pair, sv_change_visitor *visit, void *context);

/* Whether counts need their rates beside them. */
bool sv_lengths_differ(const struct sv_comparison *comparison);
/* A count as so many a second of its run. */
struct sv_value sv_rate_in(const struct sv_comparison *comparison, enum sv_side side,
			   struct sv_value count);

/* "2 tasks miss more in B; in all, 7 misses against 4 in A" */
void sv_add_comparison_verdict(struct sv_text *text, const struct sv_comparison *comparison);
/* With `in_full`, every task, name and job that changed is listed. */
bool sv_write_comparison_text(const struct sv_comparison *comparison, bool in_full, FILE *out,
			      struct sv_error *error);
bool sv_write_comparison_data(const struct sv_comparison *comparison, enum sv_form form, FILE *out,
			      struct sv_error *error);

#endif
