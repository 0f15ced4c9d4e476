/* What the Metrics view lists of one run: sections of figures, each after its heading. */
#ifndef SV_UI_METRIC_LIST_H
#define SV_UI_METRIC_LIST_H

#include "tables/value.h"
#include "ui/screen/theme.h"
#include "ui/views/metric_links.h"

enum {
	SV_METRIC_CELLS = 4
};

enum sv_metric_entry_kind {
	SV_ENTRY_HEADING,
	SV_ENTRY_TOTAL,
	SV_ENTRY_BAR,
	SV_ENTRY_CELLS, /* a row of a table, under the titles of its heading */
};

struct sv_metric_entry {
	enum sv_metric_entry_kind kind;
	char label[64];
	const char *subject; /* the task that has the figure, or NULL */
	struct sv_value value;
	double share;      /* of a bar; may be NAN */
	enum sv_role role; /* of the value, the bar, or the last cell */
	bool is_minor;     /* it is zero or unknown, and then of little interest */
	/* A row's cells, or its heading's titles. The rest are empty. */
	struct sv_figure cells[SV_METRIC_CELLS];
	struct sv_metric_link link;

	int line, slot, slots; /* where the view has put it */
};

struct sv_metric_list {
	SV_ARRAY(struct sv_metric_entry) list;
};

/* Adds the entries of some metrics of the document's run. They borrow from both. */
void sv_list_metrics(const struct sv_document *doc, const struct sv_metrics *metrics,
		     struct sv_metric_list *entries);
/* Moves the minor entries to a last section, and drops the headings that are left with none. */
void sv_set_minor_metrics_aside(struct sv_metric_list *entries);
/* The index after the last entry of the section that has that heading. */
size_t sv_metric_section_end(const struct sv_metric_list *entries, size_t heading);

#endif
