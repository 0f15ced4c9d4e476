/* The timeline view: lanes as rows. */
#include "ui/timeline/timeline.h"
#include "analysis/causes/words.h"
#include "base/unicode.h"
#include "output/prose.h"
#include "ui/document/diff.h"

#include "ui/timeline/paint.h"
#include "ui/timeline/panes.h"
#include "ui/timeline/rulers.h"

#include <inttypes.h>

enum {
	LARGE_SCREEN_CELLS = 6000,
	PRINTED_PANE_ROWS = 60, /* of which the blank ones are not printed */
};

static void build(struct sv_view *view)
{
	struct sv_document *doc = view->doc;

	view->wanted_lines = 0;

	const int rows = sv_view_layout(view).list.rows / sv_lines_per_lane(doc);

	if (doc->lanes.refocused)
		view->top = 0;
	sv_arrange_lanes(doc, &view->matches, view->display, rows);
	view->count = doc->lanes.rows.count;
	for (size_t row = 0; row < view->count; row++)
		view->wanted_lines += (size_t)view->type->lines_of(view, row);
	/* The other document's lanes only give its tasks their colours. */
	if (doc->other && doc->other->lanes.stale)
		sv_arrange_lanes(doc->other, &(struct sv_scope){ 0 }, view->display, rows);
	if (doc->comparison)
		sv_share_colours(doc);
}

static void select_row(struct sv_view *view, size_t row)
{
	struct sv_document *doc = view->doc;

	doc->at.lane = sv_lane_key_of(doc, &doc->lanes.rows.items[row]);
	doc->at.job.number = SV_NO_JOB;
}

/* The first lane under a heading, if there is one. */
static size_t first_lane(const struct sv_document *doc)
{
	const struct sv_lane_row *rows = doc->lanes.rows.items;

	for (size_t row = 1; row < doc->lanes.rows.count; row++)
		if (sv_is_heading(rows[row - 1].kind) && !sv_is_heading(rows[row].kind))
			return row;
	return 0;
}

static void sync_row(struct sv_view *view)
{
	struct sv_document *doc = view->doc;
	const struct sv_lane_row *rows = doc->lanes.rows.items;

	for (size_t i = 0; i < view->count; i++) {
		const size_t row = (view->selected + i) % view->count;

		if (rows[row].kind == doc->at.lane.kind &&
		    sv_lane_key_of(doc, &rows[row]).id == doc->at.lane.id) {
			view->selected = row;
			return;
		}
	}
	/* The lane is hidden or gone. It stays in the position while another view is shown. */
	if (doc->at.lane.kind == SV_LANE_NONE)
		view->selected = first_lane(doc);
	if (view->visible && !doc->growing)
		select_row(view, view->selected);
}

/* Pinned lanes keep to the top unless they would leave the rest too little room. */
static size_t fixed_rows(const struct sv_document *doc, int shown)
{
	shown /= sv_lines_per_lane(doc);
	return doc->lanes.pinned_rows + 2 <= (size_t)shown ? doc->lanes.pinned_rows : 0;
}

static void add_heading_note(struct sv_text *text, const struct sv_document *doc,
			     const struct sv_lane_row *row)
{
	const struct sv_stored_cluster *cluster =
		row->kind == SV_LANE_CLUSTER && row->index != SV_NONE
			? &doc->run->store->clusters.items[row->index]
			: NULL;
	const struct sv_lanes *lanes = &doc->lanes;

	if (cluster && cluster->levels.count == 1 && !doc->other)
		sv_text_format(text, "%s MHz", sv_mhz(cluster->levels.values[0]).text);
	else if (row->kind == SV_LANE_BACKGROUND && doc->run->registry.info.hides_running)
		sv_add_counted(text, "", (int64_t)lanes->background, "task with nothing to draw",
			       "tasks with nothing to draw");
	else if (row->kind == SV_LANE_BACKGROUND)
		sv_add_counted(text, "", (int64_t)lanes->background,
			       "kernel thread that hardly ran", "kernel threads that hardly ran");
	else if (row->kind == SV_LANE_UNUSED)
		sv_add_counted(text, "", row->members, "processor that ran nothing",
			       "processors that ran nothing");
	else if (row->kind == SV_LANE_PROCESS &&
		 doc->run->registry.tasks.items[row->index].id ==
			 doc->run->registry.tasks.items[row->index].process)
		sv_text_add(text, doc->run->registry.tasks.items[row->index].name);
	else if (row->kind == SV_LANE_CAUSE && lanes->cause.cause == SV_ROOT_UNKNOWN)
		sv_text_add(text, "not recorded");
	else if (row->kind == SV_LANE_CAUSE)
		sv_text_format(text, "%s%s", sv_root_cause_phrase(lanes->cause.cause),
			       lanes->cause.certain ? "" : ", probably");
	else if (row->kind == SV_LANE_USABLE)
		sv_add_counted(text, "", row->members, "processor", "processors");
	else if (row->kind == SV_LANE_HOLDERS)
		sv_add_counted(text, "", (int64_t)lanes->holders, "task while it waited",
			       "tasks while it waited, longest first");
}

/* Whether a heading's row shows the lanes that it has folded away. */
static bool is_summary(const struct sv_document *doc, const struct sv_lane_row *row)
{
	return sv_heading_folds(row->kind) && row->kind != SV_LANE_BACKGROUND &&
	       row->kind != SV_LANE_UNUSED && row->kind != SV_LANE_PROCESS &&
	       sv_lane_is_folded(doc, row);
}

static int lines_of(const struct sv_view *view, size_t index)
{
	const struct sv_lane_row *row = &view->doc->lanes.rows.items[index];

	return sv_is_heading(row->kind) && !is_summary(view->doc, row)
		       ? 1
		       : sv_lines_per_lane(view->doc);
}

/* The index of the nth row on the screen, where the first `fixed` do not scroll. */
static size_t row_shown(const struct sv_view *view, size_t fixed, size_t nth)
{
	return nth + (nth < fixed ? 0 : view->top);
}

static size_t row_at(const struct sv_view *view, int x, int line)
{
	const size_t fixed = fixed_rows(view->doc, sv_view_layout(view).list.rows);

	(void)x;
	for (size_t nth = 0;; nth++) {
		const size_t row = row_shown(view, fixed, nth);

		if (row >= view->doc->lanes.rows.count || (line -= lines_of(view, row)) < 0)
			return row;
	}
}

static void paint_summary(const struct sv_brush *brush, const struct sv_lane_row *row)
{
	if (row->kind == SV_LANE_TASKS)
		sv_paint_all_misses(brush);
	(row->kind == SV_LANE_GROUP ? sv_paint_tracks : sv_paint_processors)(brush, row);
}

static void paint_heading(const struct sv_brush *brush, const struct sv_lane_row *row,
			  struct sv_pen *pen)
{
	SV_LOCAL_TEXT(note);

	add_heading_note(&note, brush->doc, row);
	pen->end = brush->grid->columns;
	if (note.bytes.count)
		sv_pen_format(pen, SV_ROLE_QUIET, " %s", sv_string(&note));
	pen->x++;
	sv_pen_rule(*pen);
}

static void paint_lane(const struct sv_brush *brush, const struct sv_lane_row *row)
{
	static void (*const painters[SV_LANE_CLUSTER])(const struct sv_brush *, uint32_t) = {
		[SV_LANE_TASK] = sv_paint_task,           [SV_LANE_PRIORITY] = sv_paint_priority,
		[SV_LANE_COUNTER] = sv_paint_counter,     [SV_LANE_SERVER] = sv_paint_server,
		[SV_LANE_BUDGET] = sv_paint_budget,       [SV_LANE_CPU] = sv_paint_processor,
		[SV_LANE_FREQUENCY] = sv_paint_frequency, [SV_LANE_CORES] = sv_paint_cores,
	};

	if (sv_is_heading(row->kind))
		paint_summary(brush, row);
	else if (row->kind == SV_LANE_CPU_GROUP)
		sv_paint_processors(brush, row);
	else if (row->kind == SV_LANE_SPANS)
		sv_paint_spans(brush, row);
	else if (row->kind == SV_LANE_INSTANTS)
		sv_paint_instants(brush, row);
	else
		painters[row->kind](brush, row->index);
}

/* A long name loses its middle, since names that differ mostly do so at the end. */
static void draw_label(struct sv_pen *pen, enum sv_role role, const char *label)
{
	const int room = pen->end - pen->x;
	const char *tail = label;

	if (sv_grid_width(pen->grid, label) <= room) {
		sv_pen_text(pen, role, label);
		return;
	}
	while (*tail && sv_grid_width(pen->grid, tail) > room / 2)
		sv_utf8_next(&tail);
	sv_pen_field(pen, role, label, sv_grid_width(pen->grid, tail) - room);
	sv_pen_text(pen, role, tail);
}

/* Paints the lane of A above that of B, whichever the cursor is in. */
static void paint_both(struct sv_view *view, struct sv_brush brush, const struct sv_lane_row *row,
		       bool selected)
{
	struct sv_document *doc = view->doc;
	struct sv_lane_row partner = *row;
	const bool paired = doc->comparison && sv_partner_lane(doc, row, &partner);

	for (enum sv_side side = SV_A; side < SV_SIDES; side++, brush.y++) {
		const bool own = side == doc->side;
		struct sv_pen pen = sv_brush_pen(&brush, -2, brush.scale.columns);

		brush.doc = sv_document_on(doc, side);
		brush.colouring =
			side == SV_A ? &sv_document_on(doc, SV_B)->run->track_store.names : NULL;
		sv_pen_code(&pen, own && selected ? SV_ROLE_SELECTED : SV_ROLE_QUIET,
			    (uint32_t)sv_side_letter(side));
		brush.peer = paired ? sv_document_on(doc, sv_other_side(side)) : NULL;
		brush.peer_index = own ? partner.index : row->index;
		if (own || paired)
			paint_lane(&brush, own ? row : &partner);
		else if (!row->depth && doc->comparison)
			sv_pen_text(&pen, SV_ROLE_QUIET, " has no such lane");
		if (selected)
			sv_draw_cursor(view, brush.grid, brush.y, brush.glyphs->cursor);
	}
}

static void draw_row(struct sv_view *view, const struct sv_brush *brush,
		     const struct sv_lane_row *row, bool selected)
{
	SV_LOCAL_TEXT(label);
	struct sv_document *doc = view->doc;
	const int label_end = brush->scale.x - (doc->other ? 2 : 0);
	const bool heading = sv_is_heading(row->kind), folded = is_summary(doc, row);
	const bool deep = row->kind == SV_LANE_SPANS && !row->depth &&
			  sv_drawn_at(doc, row->index)->rows.count > 1;
	const bool named =
		row->kind == SV_LANE_TASK ||
		(sv_is_track_lane(row->kind) && sv_track_at(doc, row->index)->owner == SV_NONE);
	const struct sv_task_lane *task =
		row->kind == SV_LANE_TASK ? &doc->lanes.tasks.items[row->index] : NULL;
	const bool strong = task && (brush->recedes ? task->stands_out : task->in_trouble);
	const enum sv_role role = selected                   ? SV_ROLE_SELECTED
				  : heading || strong        ? SV_ROLE_STRONG
				  : named && !brush->recedes ? SV_ROLE_TEXT
							     : SV_ROLE_QUIET;
	struct sv_pen pen = { brush->grid, 0, brush->y,
			      heading && !folded ? brush->grid->columns : label_end - !folded };

	if (selected)
		sv_grid_fill(brush->grid, 0, brush->y, label_end - 1, ' ',
			     sv_role(brush->grid, role));
	if (sv_heading_folds(row->kind))
		sv_pen_code(&pen, role,
			    sv_lane_is_folded(doc, row) ? brush->glyphs->folded
							: brush->glyphs->unfolded);
	else
		sv_pen_code(&pen, role, selected && !brush->grid->palette->coloured ? '>' : ' ');
	sv_pen_code(&pen, role,
		    !deep                         ? ' '
		    : sv_lane_is_folded(doc, row) ? brush->glyphs->folded
						  : brush->glyphs->unfolded);
	sv_add_lane_label(&label, doc, row);
	if (selected && row->depth)
		sv_text_format(&label, " row %" PRIu32, row->depth + 1);
	draw_label(&pen, role, sv_string(&label));
	if (heading && !folded) {
		paint_heading(brush, row, &pen);
	} else if (doc->other) {
		paint_both(view, *brush, row, selected);
	} else {
		paint_lane(brush, row);
		if (selected)
			sv_draw_cursor(view, brush->grid, brush->y, brush->glyphs->cursor);
	}
}

static void draw(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout)
{
	struct sv_document *doc = view->doc;
	const size_t fixed = fixed_rows(doc, layout->list.rows);
	const int shown =
		layout->list.rows / (view->display->printing ? 1 : sv_lines_per_lane(doc));
	uint32_t symbols = 0;
	struct sv_brush brush = {
		.doc = doc,
		.grid = grid,
		.glyphs = grid->glyphs,
		.scale = sv_window_scale(doc),
		.y = layout->list.y,
		.recedes = doc->lanes.focused && !doc->other &&
			   sv_range_overlap(doc->at.window, doc->lanes.focus_extent.from_ns,
					    doc->lanes.focus_extent.to_ns) > 0,
		.crowded = sv_processors_are_crowded(doc->run, sv_window_scale(doc)),
		.symbols = &symbols,
		.saves_bytes = grid->palette->coloured && !view->display->printing &&
			       grid->cells.count > LARGE_SCREEN_CELLS
	};

	/* A span that was jumped to should show what is under it too. */
	if (view->selected >= fixed && doc->at.lane.kind == SV_LANE_SPANS &&
	    (view->selected - fixed < view->top || view->selected > view->top + (size_t)shown))
		view->top = (size_t)sv_max(
			0, (int64_t)(view->selected - fixed) -
				   (view->selected - fixed + 1 == view->top ? 0 : shown / 4));
	sv_view_scroll(view, view->selected >= fixed ? view->selected - fixed : view->top,
		       view->count - fixed, shown - (int)fixed);
	view->lines += fixed;
	view->shown = 0;
	sv_draw_axis(view, grid, layout->titles);
	for (size_t nth = 0, row;
	     (row = row_shown(view, fixed, nth)) < view->count &&
	     brush.y + lines_of(view, row) <= layout->list.y + layout->list.rows;
	     nth++) {
		draw_row(view, &brush, &doc->lanes.rows.items[row],
			 row == view->selected && !view->display->printing);
		brush.y += lines_of(view, row);
		view->shown = nth + 1;
	}
	if (!view->count)
		sv_grid_paragraph(
			grid, layout->list, 0, SV_ROLE_QUIET,
			doc->growing
				? "Nothing to draw yet."
				: "The trace has nothing to draw; the Events view lists its records.");
	struct sv_pen legend = sv_pen_in(grid, layout->legend, 0);

	legend.x = 2;
	if (doc->lanes.hidden)
		sv_pen_right(&legend, SV_ROLE_QUIET, 2, "%zu hidden ", doc->lanes.hidden);
	sv_draw_legend(legend, symbols);
	sv_draw_detail(view, grid, layout);
}

/* The least that the pane gets. An explanation needs more than the rest. */
static int pane_rows(const struct sv_view *view)
{
	const struct sv_document *doc = view->doc;
	const bool explains = doc->at.focus.number != SV_NO_JOB;

	if (view->display->printing)
		return PRINTED_PANE_ROWS;
	return view->display->rows >= 36   ? (explains ? 15 : 9)
	       : view->display->rows >= 24 ? (explains ? 7 : 5)
	       : view->display->rows >= 20 ? 5
	       : view->display->rows >= 12 ? 3
					   : 1;
}

static void add_row_text(struct sv_view *view, size_t row, struct sv_text *text)
{
	sv_add_lane_label(text, view->doc, &view->doc->lanes.rows.items[row]);
}

static void open_row(struct sv_view *view, size_t row)
{
	struct sv_document *doc = view->doc;
	const struct sv_job *job = sv_selected_job(doc, SV_LOCAL(sv_job));
	struct sv_span_ref ref;

	(void)row;
	if (job)
		sv_focus_job(doc, job);
	else if (sv_selected_span(doc, &ref))
		sv_zoom_to_range(doc, sv_span_extent(doc->run, ref));
}

static void sideways(struct sv_view *view, int direction)
{
	struct sv_document *doc = view->doc;
	const struct sv_scale scale = sv_window_scale(doc);
	const int column = sv_scale_column(scale, doc->at.cursor_ns) + direction;

	if (column >= 0 && column < scale.columns)
		sv_set_cursor_column(doc, sv_selected_lane(view), column);
	else
		sv_set_cursor(doc, direction < 0
					   ? scale.range.from_ns -
						     sv_range_length(scale.range) / scale.columns
					   : scale.range.to_ns);
}

static const struct sv_hint hints[] = {
	{ { "next-miss", "previous-miss" }, "miss" },
	{ { "first-difference" }, "first difference" },
	{ { "other-run" }, "other run" },
	{ { "follow", "follow-back" }, "follow" },
	{ { "next-inversion", "previous-inversion" }, "G-EDF check" },
	{ { "zoom-in", "zoom-out" }, "zoom" },
	{ { "whole" }, "all" },
	{ { "next", "previous" }, "step" },
	{ { "range" }, "range" },
	{ { "search" }, "search" },
	{ { "command" }, "command" },
	{ { "filter" }, "filter" },
	{ { "fold" }, "fold" },
	{ { "pin" }, "pin" },
	{ { "hide" }, "hide" },
	{ { "move-down", "move-up" }, "move" },
	{ { "back" }, "back" },
	{ { "copy" }, "copy view" },
	{ { NULL }, NULL },
};

const struct sv_view_type sv_timeline_view = {
	.title = "Timeline",
	.has_overview = true,
	.has_titles = true,
	.has_legend = true,
	.filter = SV_FILTER_TASKS,
	.depends_on = SV_DEPENDS_ON_DISPLAY,
	.hints = hints,
	.build = build,
	.draw = draw,
	.pane_rows = pane_rows,
	.add_row_text = add_row_text,
	.search = sv_search_timeline,
	.sync_row = sync_row,
	.select_row = select_row,
	.open_row = open_row,
	.sideways = sideways,
	.row_at = row_at,
	.lines_of = lines_of,
};
