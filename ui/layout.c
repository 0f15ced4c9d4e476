#include "ui/layout.h"

#include "ui/position.h"

enum {
	/* From this width the tabs share the header's row. */
	WIDE = 120,
	FEWEST_LIST_ROWS = 3,
};

static struct sv_area take_top(struct sv_area *rest, int rows)
{
	const struct sv_area taken = { rest->x, rest->y, rest->columns,
				       (int)sv_clamp(rows, 0, rest->rows) };

	rest->y += taken.rows;
	rest->rows -= taken.rows;
	return taken;
}

static struct sv_area take_bottom(struct sv_area *rest, int rows)
{
	rows = (int)sv_clamp(rows, 0, rest->rows);
	rest->rows -= rows;
	return (struct sv_area){ rest->x, rest->y + rest->rows, rest->columns, rows };
}

struct sv_layout sv_layout_of(const struct sv_viewer *viewer, unsigned view)
{
	const struct sv_view *shown = sv_view_of((enum sv_view_id)view);
	struct sv_area rest = { 0, 0, viewer->columns, viewer->rows };
	struct sv_layout layout = { .gutter = (int)sv_min(viewer->lanes.label_width +
								  (viewer->pairing ? 5 : 3),
							  viewer->columns / 3) };

	layout.header = take_top(&rest, 1);
	layout.foot = take_bottom(&rest, !viewer->printing && viewer->rows > 2);
	layout.tabs = viewer->columns >= WIDE
			      ? layout.header
			      : take_top(&rest, !viewer->printing && viewer->rows >= 14);
	layout.tabs.rows *= !viewer->printing;
	layout.overview = take_top(&rest, shown->has_overview);
	layout.head = take_top(&rest, shown->has_head && rest.rows > 1);
	layout.pane = take_bottom(
		&rest, (int)sv_min(shown->pane_rows(viewer),
				   rest.rows - (viewer->printing ? 0 : FEWEST_LIST_ROWS)));
	layout.list = rest;
	return layout;
}

static struct sv_scale scale_of(const struct sv_viewer *viewer, struct sv_range range)
{
	const int gutter = sv_layout_of(viewer, SV_VIEW_TIMELINE).gutter,
		  columns = (int)sv_max(1, viewer->columns - gutter);

	range.to_ns = sv_max(range.to_ns, range.from_ns + columns);
	return (struct sv_scale){ range, gutter, columns };
}

struct sv_scale sv_window_scale(const struct sv_viewer *viewer)
{
	return scale_of(viewer, viewer->at.window);
}

struct sv_scale sv_trace_scale(const struct sv_viewer *viewer)
{
	return scale_of(viewer, sv_trace_extent(viewer));
}

struct sv_scale sv_overview_scale(const struct sv_viewer *viewer)
{
	const struct sv_range main = sv_main_extent(viewer), window = viewer->at.window;

	/* A framed job's margin may reach a little before the origin. */
	return scale_of(viewer, window.from_ns + sv_range_length(window) / 4 < main.from_ns
					? sv_trace_extent(viewer)
					: main);
}

static int64_t edge(struct sv_scale scale, int column)
{
	const int64_t length_ns = sv_range_length(scale.range);

	return scale.range.from_ns + length_ns / scale.columns * column +
	       length_ns % scale.columns * column / scale.columns;
}

struct sv_range sv_scale_cell(struct sv_scale scale, int column)
{
	return (struct sv_range){ edge(scale, column), edge(scale, column + 1) };
}

int sv_scale_column(struct sv_scale scale, int64_t time_ns)
{
	int lo = 0, hi = scale.columns + 1;

	while (lo < hi) {
		const int mid = (lo + hi) / 2;

		if (edge(scale, mid) <= time_ns)
			lo = mid + 1;
		else
			hi = mid;
	}
	return lo - 1;
}
