#include "ui/timeline/rulers.h"

#include "ui/timeline/paint.h"
#include "ui/timeline/panes.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
	LEAST_TICK_GAP = 9,
	MOST_TICK_DIGITS = 7,
};

/* The share of processors that were busy, or of tasks that had a job if that is unknown. */
static double load_in(const struct sv_document *doc, struct sv_range cell)
{
	const struct sv_run *run = doc->run;
	const struct sv_store *store = run->store;
	const bool hidden = run->registry.info.hides_running;
	double sum = 0;

	for (size_t i = 0; !hidden && i < store->cpus.count; i++)
		sum += (double)sv_lane_busy_ns(&store->cpus.items[i].lane, cell) /
		       (double)sv_range_length(cell) / (double)store->cpus.count;
	for (size_t i = 0; hidden && i < store->tasks.count; i++)
		sum += (sv_series_at(&store->tasks.items[i].counters[SV_COUNTER_CURRENT_JOB],
				     cell.from_ns) > 0) /
		       (double)store->tasks.count;
	return sum;
}

static bool has_losses(const struct sv_document *doc, struct sv_range cell)
{
	const struct sv_run *run = doc->run;

	for (size_t i = 0; i < run->store->cpus.count; i++)
		if (sv_series_any(&run->store->cpus.items[i].lost, cell))
			return true;
	for (size_t i = 0; i < doc->tracks.list.count; i++)
		if (run->track_store.tracks.items[i].kind == SV_TRACK_LOSSES &&
		    sv_instants_in(&run->track_store.tracks.items[i], cell))
			return true;
	return false;
}

/* A schedule's load is a share; any other is measured against its own peak. */
static void measure_loads(struct sv_document *doc, struct sv_scale scale)
{
	typeof(doc->lanes.overview) *loads = &doc->lanes.overview;
	const bool schedules = sv_run_schedules(doc->run);
	double most = schedules;

	if (loads->count == (size_t)scale.columns &&
	    sv_same_range(doc->lanes.overview_range, scale.range))
		return;
	doc->lanes.overview_range = scale.range;
	loads->count = 0;
	sv_must(SV_EXTEND(*loads, (size_t)scale.columns));
	if (!schedules)
		sv_find_track_loads(doc, scale, loads->items);
	for (int column = 0; column < scale.columns; column++) {
		if (schedules)
			loads->items[column] = load_in(doc, sv_scale_cell(scale, column));
		most = fmax(most, loads->items[column]);
	}
	for (size_t column = 0; column < loads->count && most > 0; column++)
		loads->items[column] /= most;
}

void sv_draw_overview(struct sv_view *view, struct sv_grid *grid, struct sv_area area)
{
	struct sv_document *doc = view->doc;
	const struct sv_brush brush = { .doc = doc,
					.grid = grid,
					.glyphs = grid->glyphs,
					.scale = sv_overview_scale(doc),
					.y = area.y };
	const int first = sv_scale_column(brush.scale, doc->at.window.from_ns),
		  last = sv_scale_column(brush.scale, doc->at.window.to_ns - 1);
	const bool on_timeline = view->id == SV_VIEW_TIMELINE,
		   shows_window = on_timeline && (first > 0 || last < brush.scale.columns - 1);
	const struct sv_style window = sv_role(grid, SV_ROLE_WINDOW);
	struct sv_pen pen =
		sv_pen_in(grid, (struct sv_area){ 2, area.y, brush.scale.x - 3, area.rows }, 0);

	if (!area.rows)
		return;
	measure_loads(doc, brush.scale);
	sv_pen_if_fits(&pen, SV_ROLE_QUIET, "trace");
	for (int column = 0; column < brush.scale.columns; column++)
		sv_brush_bar(&brush, column, doc->lanes.overview.items[column], SV_EIGHTHS - 2,
			     sv_role(grid, SV_ROLE_LOAD));
	if (!doc->misses->list.count && doc->findings && doc->findings->list.count)
		sv_paint_outliers(&brush, doc->findings->list.items[0].worst.job.task);
	for (int column = (int)sv_max(0, first);
	     shows_window && column <= last && column < brush.scale.columns; column++)
		if (sv_grid_cell(grid, brush.scale.x + column, area.y))
			sv_grid_cell(grid, brush.scale.x + column, area.y)->style = window;
	if (shows_window && window.bg == SV_DEFAULT_COLOUR) {
		sv_brush_put(&brush, first - 1, '[', window);
		sv_brush_put(&brush, (int)sv_min(last + 1, brush.scale.columns - 1), ']', window);
	}
	if (!on_timeline)
		sv_brush_mark(&brush, sv_scale_column(brush.scale, doc->at.cursor_ns),
			      brush.glyphs->pointer, SV_ROLE_STRONG);
	for (int column = 0; doc->run->registry.info.lost_events && column < brush.scale.columns;
	     column++)
		if (has_losses(doc, sv_scale_cell(brush.scale, column)))
			sv_brush_symbol(&brush, column, SV_SYMBOL_LOST);

	sv_paint_all_misses(&brush);
}

static bool is_in_label(const struct sv_cell *cell)
{
	return cell->code && cell->code < 0x80 &&
	       (isalnum((int)cell->code) || strchr(".+-", (int)cell->code));
}

void sv_draw_cursor(const struct sv_view *view, struct sv_grid *grid, int y, uint32_t glyph)
{
	const struct sv_scale scale = sv_window_scale(view->doc);
	const int x = scale.x + sv_scale_column(scale, view->doc->at.cursor_ns);
	struct sv_cell *cell = sv_grid_cell(grid, x, y);

	if (!cell || !sv_shows_cursor(view))
		return;
	/* Without colour, only a glyph can show where the cursor is among names. */
	const struct sv_cell *next = sv_grid_cell(grid, x + 1, y);
	const bool in_text =
		glyph == grid->glyphs->pointer
			? is_in_label(cell) || (next && next->code >= 'a' && next->code <= 'z')
			: grid->palette->coloured && cell->code < 0x80 && isalnum((int)cell->code);

	if (cell->code == grid->glyphs->miss)
		cell->style.attributes |= SV_UNDERLINE;
	else if (in_text || cell->code == grid->glyphs->release)
		cell->style = sv_role(grid, SV_ROLE_CURSOR);
	else
		sv_grid_put(grid, x, y, glyph,
			    sv_role(grid, glyph == grid->glyphs->pointer ? SV_ROLE_STRONG
									 : SV_ROLE_CURSOR));
}

/* Ticks are in the window's unit. Where that takes too many digits, the first has its time in full,
 * and the others count from it. */
struct axis {
	int64_t step_ns;
	int64_t first, last; /* ticks, in steps from 0 on the recorded clock */
	enum sv_unit unit;
	bool relative;
};

static struct axis choose_axis(struct sv_scale scale, int64_t origin_ns)
{
	const int64_t from_ns = origin_ns + scale.range.from_ns,
		      last_ns = origin_ns + scale.range.to_ns - 1;
	const int64_t cell_ns = sv_range_length(scale.range) / scale.columns,
		      step_ns =
			      sv_round_step(sv_min(cell_ns, SV_TIME_LIMIT_NS / 4 / LEAST_TICK_GAP) *
					    LEAST_TICK_GAP);
	const enum sv_unit unit = sv_unit_for(sv_range_length(scale.range) / 2);
	const int decimals = sv_decimals_for(step_ns, unit);

	return (struct axis){ step_ns, from_ns / step_ns + (from_ns % step_ns > 0),
			      last_ns / step_ns - (last_ns % step_ns < 0), unit,
			      strlen(sv_in_unit(from_ns, unit, decimals).text) > MOST_TICK_DIGITS ||
				      strlen(sv_in_unit(last_ns, unit, decimals).text) >
					      MOST_TICK_DIGITS };
}

static void add_tick_label(struct sv_text *text, struct axis axis, int64_t tick)
{
	const int64_t time_ns = tick * axis.step_ns;
	const enum sv_unit unit =
		axis.relative && tick == axis.first ? sv_unit_for(time_ns) : axis.unit;
	const int decimals = sv_decimals_for(axis.step_ns, unit);

	if (!axis.relative)
		sv_text_add(text, sv_in_unit(time_ns, unit, decimals).text);
	else if (tick == axis.first)
		sv_text_format(text, "%s %s", sv_in_unit(time_ns, unit, decimals).text,
			       sv_unit_name(unit));
	else
		sv_text_format(text, "+%s",
			       sv_in_unit((tick - axis.first) * axis.step_ns, unit, decimals).text);
}

static void draw_range(const struct sv_document *doc, struct sv_grid *grid, struct sv_scale scale,
		       int y)
{
	const struct sv_range range = sv_chosen_range(doc);
	const int last = (int)sv_min(scale.columns - 1, sv_scale_column(scale, range.to_ns));

	for (int column = (int)sv_max(0, sv_scale_column(scale, range.from_ns)); column <= last;
	     column++) {
		struct sv_cell *cell = sv_grid_cell(grid, scale.x + column, y);

		if (cell)
			cell->style = sv_role(grid, SV_ROLE_RANGE);
	}
}

void sv_draw_axis(const struct sv_view *view, struct sv_grid *grid, struct sv_area area)
{
	const struct sv_document *doc = view->doc;
	const struct sv_scale scale = sv_window_scale(doc);
	const int64_t origin_ns = sv_run_origin(doc->run);
	const struct axis axis = choose_axis(scale, origin_ns);
	struct sv_pen pen =
		sv_pen_in(grid, (struct sv_area){ 2, area.y, scale.x - 3, area.rows }, 0);
	SV_LOCAL_TEXT(label);

	if (!area.rows)
		return;
	sv_pen_if_fits(&pen, SV_ROLE_QUIET, sv_unit_name(axis.unit));
	pen.end = area.columns;
	for (int64_t tick = axis.first; tick <= axis.last; tick++) {
		const int x = scale.x + sv_scale_column(scale, tick * axis.step_ns - origin_ns);

		if (x <= pen.x && tick > axis.first)
			continue;
		pen.x = x;
		sv_text_clear(&label);
		add_tick_label(&label, axis, tick);
		sv_pen_code(&pen, SV_ROLE_QUIET, grid->glyphs->tick);
		sv_pen_if_fits(&pen, SV_ROLE_QUIET, sv_string(&label));
	}
	if (doc->range.active)
		draw_range(doc, grid, scale, area.y);
	sv_draw_cursor(view, grid, area.y, grid->glyphs->pointer);
}
