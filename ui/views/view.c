#include "ui/views/view.h"

#include <stdlib.h>

enum {
	/* From this width the tabs share the header's row. */
	WIDE = 120,
	FEWEST_LIST_ROWS = 3,
};

void *sv_view_rows(struct sv_view *view)
{
	if (!view->rows)
		view->rows = calloc(1, view->type->rows_size + 1);
	sv_must(view->rows);
	return view->rows;
}

static void find_selected_row(struct sv_view *view)
{
	if (view->selects_first || view->selected >= view->count)
		view->selected = view->count && !view->selects_first ? view->count - 1 : 0;
	if (view->selects_first)
		sv_view_select(view, 0);
	else if (view->count && view->type->sync_row)
		view->type->sync_row(view);
	view->selects_first = view->needs_sync = false;
}

void sv_view_build_more(struct sv_view *view)
{
	const struct sv_host *host = view->display->host;
	const int64_t until_ms = host->now_ms() + SV_STEP_MS;

	do
		view->share_built = view->type->build_more(view);
	while (view->share_built < 1 && host->now_ms() < until_ms);
	view->unfinished = view->share_built < 1;
	if (!view->unfinished)
		find_selected_row(view);
}

void sv_view_refresh(struct sv_view *view)
{
	const bool stale = view->stale;
	struct sv_error error;

	sv_view_rows(view);
	if (stale) {
		sv_must(sv_filter_resolve(view->doc->run, view->type->filter,
					  sv_string(&view->filter), false, &view->matches, &error));
		view->type->build(view);
		view->stale = false;
	}
	if (stale && view->type->build_more) {
		view->count = 0;
		sv_view_build_more(view);
	} else if ((stale || view->needs_sync) && !view->unfinished) {
		find_selected_row(view);
	}
}

void sv_view_free(struct sv_view *view)
{
	if (view->rows && view->type->free_rows)
		view->type->free_rows(view->rows);
	free(view->rows);
	sv_text_free(&view->filter);
	sv_scope_free(&view->matches);
}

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

struct sv_layout sv_view_layout(const struct sv_view *view)
{
	const struct sv_display *display = view->display;
	const bool interactive = !display->printing;
	struct sv_area rest = { 0, 0, display->columns, display->rows };
	struct sv_layout layout;

	layout.header = take_top(&rest, 1);
	layout.status = take_bottom(&rest, interactive && display->rows > 2);
	layout.tabs = interactive && display->columns >= WIDE
			      ? layout.header
			      : take_top(&rest, interactive && display->rows >= 14);
	layout.titles = take_top(&rest, view->type->has_titles && rest.rows > 2);

	const int overview = view->type->has_overview,
		  legend = view->type->has_legend && (!interactive || display->rows >= 20);
	const int shared = rest.rows - overview - legend;
	int64_t pane = view->type->pane_rows ? view->type->pane_rows(view) : 1;

	if (interactive && view->type->pane_rows && display->large_pane)
		pane = shared;
	else if (interactive && view->wanted_lines)
		pane = sv_max(pane, shared - (int64_t)view->wanted_lines);
	if (interactive)
		layout.overview = take_bottom(&rest, overview);
	layout.pane = take_bottom(&rest,
				  (int)sv_min(pane, shared - (interactive ? FEWEST_LIST_ROWS : 0)));
	if (!interactive)
		layout.overview = take_bottom(&rest, overview);
	layout.legend = take_bottom(&rest, legend);
	layout.list = rest;
	return layout;
}

void sv_view_select(struct sv_view *view, size_t row)
{
	if (row >= view->count)
		return;
	view->selected = row;
	if (view->type->select_row)
		view->type->select_row(view, row);
}

void sv_view_move(struct sv_view *view, int64_t lines)
{
	if (view->count)
		sv_view_select(view, view->type->row_below
					     ? view->type->row_below(view, lines)
					     : (size_t)sv_clamp((int64_t)view->selected + lines, 0,
								(int64_t)view->count - 1));
}

void sv_view_sort(struct sv_view *view, size_t column, bool reversed)
{
	view->sort_column = column;
	view->reversed = reversed;
	view->stale = view->selects_first = true;
	sv_view_refresh(view);
}

void sv_view_set_filter(struct sv_view *view, const char *filter)
{
	sv_set_text(&view->filter, filter);
	view->stale = true;
}

void sv_view_reveal_lane(struct sv_view *timeline)
{
	const struct sv_lane_row row = sv_lane_of_key(timeline->doc, timeline->doc->at.lane);

	if (sv_is_heading(row.kind) || row.index == SV_NONE)
		return;
	if (!sv_scope_has_lane(&timeline->matches, &row))
		sv_view_set_filter(timeline, "");
	sv_unfold_above(timeline->doc, row);
}

size_t sv_view_scroll(struct sv_view *view, size_t line, size_t lines, int shown)
{
	const int64_t within =
		sv_clamp((int64_t)view->top, (int64_t)line + 1 - shown, (int64_t)line);

	view->lines = lines;
	view->shown = (size_t)shown;
	view->top = (size_t)sv_clamp(within, 0, (int64_t)lines - shown);
	return view->top;
}

struct sv_pane sv_begin_pane(const struct sv_view *view, struct sv_grid *grid,
			     const struct sv_layout *layout)
{
	const int64_t hidden[] = { (int64_t)(view->lines - view->top) - (int64_t)view->shown,
				   (int64_t)view->top };
	const uint32_t arrows[] = { grid->glyphs->down, grid->glyphs->up };
	const struct sv_area area = layout->pane;
	struct sv_pen pen = sv_pen_in(grid, area, 0);

	sv_pen_rule(pen);
	pen.x++;
	pen.end--;
	for (size_t i = 0; i < SV_COUNT(hidden); i++)
		if (hidden[i] > 0 &&
		    sv_pen_right(&pen, SV_ROLE_QUIET, 0, "   %s %s ", sv_count(hidden[i]).text,
				 view->id == SV_VIEW_TIMELINE
					 ? sv_plural(hidden[i], "lane", "lanes")
					 : "more"))
			sv_grid_put(grid, pen.end + 1, pen.y, arrows[i],
				    sv_role(grid, SV_ROLE_QUIET));
	return (struct sv_pane){ pen,
				 { area.x + 2, area.y + 1, area.columns - 3, area.rows - 1 },
				 view->display->large_pane || view->display->printing
					 ? 0
					 : sv_keymap_key_of(&view->display->keymap, "pane") };
}

struct sv_pen sv_pane_line(struct sv_pane *pane)
{
	return sv_pen_in(pane->title.grid, take_top(&pane->body, 1), 0);
}

void sv_pane_write(struct sv_pane *pane, enum sv_role role, const char *text)
{
	take_top(&pane->body, sv_grid_paragraph(pane->title.grid, pane->body, 0, role, text));
}

void sv_pane_offer_more(struct sv_pane *pane)
{
	if (pane->more_key)
		sv_pen_right(&pane->title, SV_ROLE_QUIET, 0, " %s: all text ",
			     sv_key_name(pane->more_key).text);
}
