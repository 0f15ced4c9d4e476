/* The timeline view: lanes as rows. */
#include "base/unicode.h"
#include "ui/timeline/detail.h"
#include "ui/timeline/legend.h"
#include "ui/timeline/paint.h"
#include "ui/timeline/rulers.h"
#include "ui/twin.h"

#include <inttypes.h>

static bool build(struct sv_viewer *viewer, struct sv_view_state *state)
{
	const bool ok = sv_build_lanes(viewer);

	state->count = viewer->lanes.rows.count;
	if (ok)
		sv_share_colours(viewer);
	return ok;
}

static void publish(struct sv_viewer *viewer, size_t row)
{
	viewer->at.lane = sv_lane_key_of(viewer, &viewer->lanes.rows.items[row]);
	viewer->at.job.number = SV_NO_JOB;
}

/* The first lane under a heading, if there is one. */
static size_t first_lane(const struct sv_viewer *viewer)
{
	const struct sv_lane_row *rows = viewer->lanes.rows.items;

	for (size_t row = 1; row < viewer->lanes.rows.count; row++)
		if (sv_is_heading(rows[row - 1].kind) && !sv_is_heading(rows[row].kind))
			return row;
	return 0;
}

static void find(struct sv_viewer *viewer, struct sv_view_state *state)
{
	const struct sv_lane_row *rows = viewer->lanes.rows.items;

	for (size_t row = 0; row < state->count; row++) {
		if (rows[row].kind == viewer->at.lane.kind &&
		    sv_lane_key_of(viewer, &rows[row]).id == viewer->at.lane.id) {
			state->selected = row;
			return;
		}
	}
	/* The lane is hidden or gone. Another view may still mean it. */
	if (viewer->at.lane.kind == SV_LANE_NONE)
		state->selected = first_lane(viewer);
	if (viewer->at.view == SV_VIEW_TIMELINE && viewer->loading != viewer->trace)
		publish(viewer, state->selected);
}

/* Pinned lanes keep to the top unless they would leave the rest too little room. */
static size_t fixed_rows(const struct sv_viewer *viewer, int shown)
{
	shown /= sv_lines_a_lane(viewer);
	return viewer->lanes.pinned_rows + 2 <= (size_t)shown ? viewer->lanes.pinned_rows : 0;
}

static void add_heading_note(struct sv_text *text, const struct sv_viewer *viewer,
			     const struct sv_lane_row *row)
{
	const struct sv_stored_cluster *cluster =
		row->kind == SV_LANE_CLUSTER && row->index != SV_NONE
			? &viewer->run->store->clusters.items[row->index]
			: NULL;
	const int64_t count = (int64_t)(row->kind == SV_LANE_USABLE ? viewer->lanes.usable
								    : viewer->lanes.holders);

	if (row->kind == SV_LANE_BACKGROUND)
		sv_text_format(text, "%zu kernel %s that hardly ran", viewer->lanes.dormant,
			       sv_plural((int64_t)viewer->lanes.dormant, "thread", "threads"));
	else if (cluster && viewer->run->registry.info.hides_sleep)
		sv_text_add(text, cluster->frequency.series.points.count
					  ? ""
					  : "frequency and sleep unknown");
	else if (cluster && !cluster->frequency.series.points.count)
		sv_text_add(text, cluster->sleeping.highest > 0
					  ? "frequency unknown"
					  : "frequency unknown, no core sleeps");
	else if (row->kind == SV_LANE_USABLE)
		sv_text_format(text, "%s %s", sv_count(count).text,
			       sv_plural(count, "processor", "processors"));
	else if (row->kind == SV_LANE_HOLDERS && viewer->lanes.blamed)
		sv_text_add(text, "the task that woke it, and those that held that one up");
	else if (row->kind == SV_LANE_HOLDERS)
		sv_text_format(text, "%s %s while it waited%s", sv_count(count).text,
			       sv_plural(count, "task", "tasks"),
			       count > 1 ? ", longest first" : "");
}

/* Whether a heading's row shows the lanes that it has folded away. */
static bool sums_up(const struct sv_viewer *viewer, const struct sv_lane_row *row)
{
	return sv_heading_folds(row->kind) && row->kind != SV_LANE_BACKGROUND &&
	       sv_lane_is_folded(viewer, row);
}

static int lines_of(const struct sv_viewer *viewer, size_t index)
{
	const struct sv_lane_row *row = &viewer->lanes.rows.items[index];

	return sv_is_heading(row->kind) && !sums_up(viewer, row) ? 1 : sv_lines_a_lane(viewer);
}

/* The row that is that many from the top of the screen. */
static size_t row_shown(const struct sv_viewer *viewer, size_t fixed, size_t place)
{
	return place + (place < fixed ? 0 : viewer->views[SV_VIEW_TIMELINE].top);
}

static size_t row_at(const struct sv_viewer *viewer, int x, int line)
{
	const size_t fixed = fixed_rows(viewer, sv_layout_of(viewer, SV_VIEW_TIMELINE).list.rows);

	(void)x;
	for (size_t place = 0;; place++) {
		const size_t row = row_shown(viewer, fixed, place);

		if (row >= viewer->lanes.rows.count || (line -= lines_of(viewer, row)) < 0)
			return row;
	}
}

static void paint_sum(const struct sv_brush *brush, const struct sv_lane_row *row)
{
	if (row->kind == SV_LANE_TASKS)
		sv_paint_all_misses(brush);
	(row->kind == SV_LANE_GROUP ? sv_paint_tracks : sv_paint_processors)(brush, row);
}

static void paint_heading(const struct sv_brush *brush, const struct sv_lane_row *row,
			  struct sv_pen *pen)
{
	const struct sv_viewer *viewer = brush->viewer;
	struct sv_text note = { 0 };

	add_heading_note(&note, viewer, row);
	pen->end = brush->grid->columns;
	if (note.bytes.count)
		sv_pen_format(pen, sv_role(viewer, SV_ROLE_QUIET), " %s", sv_text_string(&note));
	sv_grid_fill(brush->grid, pen->x + 1, brush->y, pen->end - pen->x - 1, brush->glyphs->rule,
		     sv_role(viewer, SV_ROLE_RULE));
	sv_text_free(&note);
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
		paint_sum(brush, row);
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
static void draw_label(struct sv_pen *pen, struct sv_style style, const char *label)
{
	const int room = pen->end - pen->x;
	const char *tail = label;

	if (sv_grid_width(pen->grid, label) <= room) {
		sv_pen_text(pen, style, label);
		return;
	}
	while (*tail && sv_grid_width(pen->grid, tail) > room / 2)
		sv_utf8_next(&tail);
	sv_pen_field(pen, style, label, sv_grid_width(pen->grid, tail) - room);
	sv_pen_text(pen, style, tail);
}

/* A above B, whichever the viewer is on. */
static void paint_pair(struct sv_viewer *viewer, struct sv_brush brush,
		       const struct sv_lane_row *row, bool selected)
{
	for (enum sv_side side = SV_A; side < SV_SIDES; side++, brush.y++) {
		const bool own = side == viewer->pairing->side;
		struct sv_pen pen = sv_brush_pen(&brush, -2, brush.scale.columns);
		struct sv_lane_row twin;

		brush.viewer = sv_viewer_on(viewer, side);
		brush.colouring =
			side == SV_A ? &sv_viewer_on(viewer, SV_B)->run->track_store.names : NULL;
		sv_pen_code(&pen,
			    sv_role(viewer, own && selected ? SV_ROLE_SELECTED : SV_ROLE_QUIET),
			    (uint32_t)sv_side_letter(side));
		if (own || sv_twin_lane(viewer, row, &twin))
			paint_lane(&brush, own ? row : &twin);
		else if (!row->depth && sv_comparison_of(viewer))
			sv_pen_text(&pen, sv_role(viewer, SV_ROLE_QUIET), " has no such lane");
		if (selected)
			sv_draw_cursor(viewer, brush.grid, brush.y, brush.glyphs->cursor);
	}
}

static void draw_row(struct sv_viewer *viewer, const struct sv_brush *brush,
		     const struct sv_lane_row *row, bool selected, struct sv_text *label)
{
	const int label_end = brush->scale.x - (viewer->pairing ? 2 : 0);
	const bool heading = sv_is_heading(row->kind), folded = sums_up(viewer, row);
	const bool deep = row->kind == SV_LANE_SPANS && !row->depth &&
			  viewer->lanes.tracks.list.items[row->index].rows.count > 1;
	const bool named = row->kind == SV_LANE_TASK ||
			   (sv_is_track_lane(row->kind) &&
			    viewer->run->track_store.tracks.items[row->index].owner == SV_NONE);
	const bool missed = row->kind == SV_LANE_TASK &&
			    viewer->misses->tasks.items[row->index].misses.list.count;
	const struct sv_style style = sv_role(viewer, selected            ? SV_ROLE_SELECTED
						      : heading || missed ? SV_ROLE_STRONG
						      : named             ? SV_ROLE_TEXT
									  : SV_ROLE_QUIET);
	struct sv_pen pen = { brush->grid, 0, brush->y,
			      heading && !folded ? brush->grid->columns : label_end - !folded };

	if (selected)
		sv_grid_fill(brush->grid, 0, brush->y, label_end - 1, ' ', style);
	if (sv_heading_folds(row->kind))
		sv_pen_code(&pen, style,
			    sv_lane_is_folded(viewer, row) ? brush->glyphs->folded
							   : brush->glyphs->unfolded);
	else
		sv_pen_code(&pen, style, selected && !viewer->look.coloured ? '>' : ' ');
	sv_pen_code(&pen, style,
		    !deep                            ? ' '
		    : sv_lane_is_folded(viewer, row) ? brush->glyphs->folded
						     : brush->glyphs->unfolded);
	sv_text_clear(label);
	sv_add_lane_label(label, viewer, row);
	if (selected && row->depth)
		sv_text_format(label, " row %" PRIu32, row->depth + 1);
	draw_label(&pen, style, sv_text_string(label));
	if (heading && !folded) {
		paint_heading(brush, row, &pen);
	} else if (viewer->pairing) {
		paint_pair(viewer, *brush, row, selected);
	} else {
		paint_lane(brush, row);
		if (selected)
			sv_draw_cursor(viewer, brush->grid, brush->y, brush->glyphs->cursor);
	}
}

static void draw(struct sv_viewer *viewer, struct sv_grid *grid, const struct sv_layout *layout)
{
	struct sv_view_state *state = &viewer->views[SV_VIEW_TIMELINE];
	const size_t fixed = fixed_rows(viewer, layout->list.rows);
	const int shown = layout->list.rows / (viewer->printing ? 1 : sv_lines_a_lane(viewer));
	struct sv_brush brush = { viewer, viewer->look.glyphs, grid, sv_window_scale(viewer),
				  .y = layout->list.y };
	struct sv_text label = { 0 };

	/* A span that was jumped to should show what is under it too. */
	if (state->selected >= fixed && viewer->at.lane.kind == SV_LANE_SPANS &&
	    (state->selected - fixed < state->top || state->selected > state->top + (size_t)shown))
		state->top = (size_t)sv_max(
			0, (int64_t)(state->selected - fixed) -
				   (state->selected - fixed + 1 == state->top ? 0 : shown / 4));
	sv_view_scroll(state, state->selected >= fixed ? state->selected - fixed : state->top,
		       state->count - fixed, shown - (int)fixed);
	state->lines += fixed;
	state->shown = 0;
	sv_draw_axis(viewer, grid, layout->head);
	for (size_t place = 0, row;
	     (row = row_shown(viewer, fixed, place)) < state->count &&
	     brush.y + lines_of(viewer, row) <= layout->list.y + layout->list.rows;
	     place++) {
		draw_row(viewer, &brush, &viewer->lanes.rows.items[row],
			 row == state->selected && !viewer->printing, &label);
		brush.y += lines_of(viewer, row);
		state->shown = place + 1;
	}
	if (!state->count)
		sv_grid_paragraph(
			grid, layout->list, 0, sv_role(viewer, SV_ROLE_QUIET),
			viewer->loading
				? "Nothing to draw yet."
				: "The trace has nothing to draw; the Events view lists its records.");
	sv_draw_detail(viewer, grid, layout);
	sv_text_free(&label);
}

static int pane_rows(const struct sv_viewer *viewer)
{
	if (viewer->printing)
		return viewer->range.active || sv_job_of_key(viewer, viewer->at.job)
			       ? 14
			       : 1 + SV_LEGEND_LINES;
	return viewer->rows >= 36   ? (viewer->pairing ? 8 : 7)
	       : viewer->rows >= 20 ? 6
	       : viewer->rows >= 12 ? 3
				    : 1;
}

static void add_row_text(struct sv_viewer *viewer, size_t row, struct sv_text *text)
{
	sv_add_lane_label(text, viewer, &viewer->lanes.rows.items[row]);
}

static void open_row(struct sv_viewer *viewer, size_t row)
{
	const struct sv_job *job = sv_selected_job(viewer);
	struct sv_span_ref ref;

	(void)row;
	if (!job && sv_selected_span(viewer, &ref)) {
		const struct sv_span *span = sv_track_store_span(&viewer->run->track_store, ref);

		sv_frame_range(
			viewer,
			(struct sv_range){ span->start_ns,
					   sv_span_end(span, viewer->run->registry.info.end_ns) });
	} else if (job) {
		const struct sv_miss subject = sv_miss_of_job(viewer, job);

		sv_frame_miss(viewer, &subject);
	}
}

static void sideways(struct sv_viewer *viewer, int direction)
{
	const struct sv_scale scale = sv_window_scale(viewer);
	const int column = sv_scale_column(scale, viewer->at.cursor_ns) + direction;

	if (column >= 0 && column < scale.columns)
		sv_set_cursor_column(viewer, column);
	else
		sv_set_cursor(viewer, direction < 0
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
	{ { "back" }, "back" },
	{ { "copy" }, "copy view" },
	{ { NULL }, NULL },
};

const struct sv_view sv_timeline_view = {
	.title = "Timeline",
	.name = "timeline",
	.has_overview = true,
	.has_head = true,
	.takes_filter = true,
	.hints = hints,
	.build = build,
	.draw = draw,
	.pane_rows = pane_rows,
	.add_row_text = add_row_text,
	.find = find,
	.publish = publish,
	.open = open_row,
	.sideways = sideways,
	.row_at = row_at,
	.lines_of = lines_of,
};
