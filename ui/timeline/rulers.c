#include "ui/timeline/rulers.h"

#include "ui/timeline/paint.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
	LEAST_TICK_GAP = 9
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
	const struct sv_brush brush = { doc, grid, grid->glyphs, sv_overview_scale(doc),
					.y = area.y };
	const int first = sv_scale_column(brush.scale, doc->at.window.from_ns),
		  last = sv_scale_column(brush.scale, doc->at.window.to_ns - 1);
	const bool on_timeline = view->id == SV_VIEW_TIMELINE,
		   shows_window = on_timeline && !doc->at.whole;
	const struct sv_style window = sv_role(grid, SV_ROLE_WINDOW);
	struct sv_pen pen =
		sv_pen_in(grid, (struct sv_area){ 2, area.y, brush.scale.x - 3, area.rows }, 0);

	if (!area.rows)
		return;
	measure_loads(doc, brush.scale);
	sv_pen_if_fits(&pen, SV_ROLE_QUIET, "trace");
	for (int column = 0; column < brush.scale.columns; column++)
		sv_brush_bar(&brush, column, doc->lanes.overview.items[column], SV_EIGHTHS - 2,
			     shows_window && column >= first && column <= last
				     ? window
				     : sv_role(grid, SV_ROLE_LOAD));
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
			sv_brush_mark(&brush, column, brush.glyphs->unknown, SV_ROLE_NOTICE);
	sv_paint_all_misses(&brush);
}

void sv_draw_cursor(const struct sv_view *view, struct sv_grid *grid, int y, uint32_t glyph)
{
	const struct sv_scale scale = sv_window_scale(view->doc);
	const int x = scale.x + sv_scale_column(scale, view->doc->at.cursor_ns);
	struct sv_cell *cell = sv_grid_cell(grid, x, y);

	if (!cell || view->display->printing)
		return;
	/* Without colour, only a glyph can show where the cursor is among names. */
	const bool in_text = cell->code < 0x80 && cell->code &&
			     (glyph == grid->glyphs->pointer
				      ? strchr("0123456789.-", (int)cell->code) != NULL
				      : grid->palette->coloured && isalnum((int)cell->code));

	if (cell->code == grid->glyphs->miss)
		cell->style.attributes |= SV_UNDERLINE;
	else if (in_text)
		cell->style = sv_role(grid, SV_ROLE_CURSOR);
	else
		sv_grid_put(grid, x, y, glyph,
			    sv_role(grid, glyph == grid->glyphs->pointer ? SV_ROLE_STRONG
									 : SV_ROLE_CURSOR));
}

/* The shortest round step whose labels have room between the ticks. */
static int64_t choose_step(struct sv_scale scale, int64_t origin_ns, enum sv_unit unit)
{
	const double cell_ns = (double)sv_range_length(scale.range) / scale.columns;
	int64_t step_ns = sv_round_step((int64_t)cell_ns);

	for (; step_ns < sv_range_length(scale.range); step_ns = sv_round_step(step_ns + 1)) {
		const int decimals = sv_decimals_for(step_ns, unit);
		const size_t first =
			strlen(sv_in_unit(origin_ns + scale.range.from_ns, unit, decimals).text);
		const size_t last =
			strlen(sv_in_unit(origin_ns + scale.range.to_ns, unit, decimals).text);

		if ((double)step_ns >=
			    cell_ns * (double)sv_max(LEAST_TICK_GAP,
						     sv_max((int64_t)first, (int64_t)last) + 3) ||
		    step_ns > INT64_MAX / 3)
			break;
	}
	return step_ns;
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
	const struct sv_clock clock = sv_run_clock(doc->run, 0);
	const int64_t step_ns = choose_step(scale, clock.origin_ns, clock.unit),
		      from_ns = clock.origin_ns + scale.range.from_ns;
	struct sv_pen pen =
		sv_pen_in(grid, (struct sv_area){ 2, area.y, scale.x - 3, area.rows }, 0);

	if (!area.rows)
		return;
	sv_pen_if_fits(&pen, SV_ROLE_QUIET, sv_unit_name(clock.unit));
	for (int64_t tick = from_ns / step_ns + (from_ns % step_ns > 0);
	     tick <= (clock.origin_ns + scale.range.to_ns - 1) / step_ns; tick++) {
		pen = sv_pen_in(grid, area, 0);
		pen.x = scale.x + sv_scale_column(scale, tick * step_ns - clock.origin_ns);
		sv_pen_code(&pen, SV_ROLE_QUIET, grid->glyphs->tick);
		sv_pen_if_fits(
			&pen, SV_ROLE_QUIET,
			sv_in_unit(tick * step_ns, clock.unit, sv_decimals_for(step_ns, clock.unit))
				.text);
	}
	if (doc->range.active)
		draw_range(doc, grid, scale, area.y);
	sv_draw_cursor(view, grid, area.y, grid->glyphs->pointer);
}
