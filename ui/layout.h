/* Where each part of the screen is, and how its columns map to time. */
#ifndef SV_UI_LAYOUT_H
#define SV_UI_LAYOUT_H

#include "model/sink.h"
#include "ui/screen/grid.h"

struct sv_viewer;

/* An area that there is no room for has no rows. */
struct sv_layout {
	struct sv_area header, tabs, overview;
	struct sv_area head; /* the axis, or a table's titles */
	struct sv_area list, pane, foot;
	int gutter; /* the columns that lane labels take */
};

/* `view` is an enum sv_view_id. */
struct sv_layout sv_layout_of(const struct sv_viewer *viewer, unsigned view);

/* A range cut into columns. It is at least a nanosecond for each. */
struct sv_scale {
	struct sv_range range;
	int x, columns;
};

/* Of the lanes, and of the overview. */
struct sv_scale sv_window_scale(const struct sv_viewer *viewer);
struct sv_scale sv_trace_scale(const struct sv_viewer *viewer);
struct sv_scale sv_overview_scale(const struct sv_viewer *viewer);

struct sv_range sv_scale_cell(struct sv_scale scale, int column);
/* -1 before the range, and `columns` after it. */
int sv_scale_column(struct sv_scale scale, int64_t time_ns);

static inline int64_t sv_range_length(struct sv_range range)
{
	return range.to_ns - range.from_ns;
}

#endif
