/* What the Metrics view lists, and where in the timeline each figure leads. */
#ifndef SV_UI_FIGURES_H
#define SV_UI_FIGURES_H

#include "ui/viewer.h"

enum sv_entry_kind {
	SV_ENTRY_HEADING,
	SV_ENTRY_TOTAL,
	SV_ENTRY_BAR,
};

struct sv_entry {
	enum sv_entry_kind kind;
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

struct sv_entries {
	SV_ARRAY(struct sv_entry) list;
};

/* Of the chosen range, if there is one. False when memory runs out. */
bool sv_list_figures(struct sv_viewer *viewer, struct sv_entries *entries);
void sv_go_to_figure(struct sv_viewer *viewer, const struct sv_entry *entry);

#endif
