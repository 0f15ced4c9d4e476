/* What the Metrics view lists, and where in the timeline each figure leads. */
#ifndef SV_UI_METRIC_LIST_H
#define SV_UI_METRIC_LIST_H

#include "ui/views/view.h"

enum sv_metric_entry_kind {
	SV_ENTRY_HEADING,
	SV_ENTRY_TOTAL,
	SV_ENTRY_BAR,
};

struct sv_metric_entry {
	enum sv_metric_entry_kind kind;
	char label[64];
	struct sv_figure value;
	double share; /* of a bar; may be NAN */
	enum sv_role role;
	int line, slot;

	const char *key;  /* of a total */
	const char *type; /* of the records that it counts */
	struct sv_lane_row lane;
	int64_t time_ns; /* or SV_UNKNOWN */
};

struct sv_metric_list {
	SV_ARRAY(struct sv_metric_entry) list;
};

/* Lists the metrics of the chosen range, or else of the whole trace. With `wait`, it waits for
 * those of a range. */
void sv_list_metrics(struct sv_document *doc, bool wait, struct sv_metric_list *entries);
void sv_go_to_metric(struct sv_document *doc, const struct sv_metric_entry *entry);

#endif
