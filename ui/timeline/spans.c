/* The lanes of a track store: rows of spans, and rows of instants. */
#include "ui/timeline/paint.h"

#include <math.h>
#include <string.h>

enum {
	CELLS_PER_HANDLER = 4
};

static uint32_t colour_of(const struct sv_brush *brush, uint32_t name)
{
	const char *text =
		brush->colouring ? sv_names_text(&brush->doc->run->track_store.names, name) : NULL;
	const uint32_t shared =
		text ? sv_names_find(brush->colouring, text, strlen(text)) : SV_NONE;

	return shared == SV_NONE ? name : shared;
}

/* Returns the column after it. */
static int paint_wide_span(const struct sv_brush *brush, int first,
			   const struct sv_lane_slice *slice, const struct sv_times *misses)
{
	const int64_t half_ns = sv_range_length(sv_scale_cell(brush->scale, first)) / 2;
	const int last =
		(int)sv_max(first + 1, sv_scale_column(brush->scale, slice->stop_ns + half_ns));

	sv_paint_block(brush, sv_names_text(&brush->doc->run->track_store.names, slice->who),
		       sv_task_ink(brush->grid->palette, colour_of(brush, slice->who)), first, last,
		       misses);
	return last;
}

/* The span in the cell's middle, if it is as long as the cell. It then holds one of the ends too.
 */
static const struct sv_lane_slice *wide_span_in(const struct sv_lane_range *cell,
						struct sv_lane_slice *copy)
{
	const int64_t length_ns = sv_range_length(cell->range),
		      middle_ns = cell->range.from_ns + length_ns / 2;
	const struct sv_lane_slice *left = sv_lane_range_left(cell, copy),
				   *span = left && left->stop_ns > middle_ns
						   ? left
						   : sv_lane_range_right(cell, copy);

	return span && span->start_ns <= middle_ns && span->stop_ns - span->start_ns >= length_ns
		       ? span
		       : NULL;
}

static void paint_span_row(const struct sv_brush *brush, const struct sv_lane *row,
			   const struct sv_times *misses)
{
	struct sv_lane_range held = sv_lane_range_of(row, brush->scale.range);

	for (int column = 0; column < brush->scale.columns;) {
		const struct sv_range cell = sv_scale_cell(brush->scale, column);
		const int64_t length_ns = sv_range_length(cell);

		sv_lane_range_move(&held, cell);
		if (held.first == row->slices.count)
			return;

		const struct sv_lane_slice first = sv_lane_slice(row, held.first);

		if (first.start_ns >= cell.to_ns) {
			column++;
			continue;
		}

		const struct sv_lane_slice *wide = wide_span_in(&held, SV_LOCAL(sv_lane_slice));

		if (wide) {
			column = paint_wide_span(brush, column, wide, misses);
			continue;
		}

		const int64_t busy_ns = sv_lane_range_busy_ns(&held);

		/* What a wide span leaves in the cells beside it has been rounded away. */
		if (first.stop_ns - first.start_ns < length_ns ||
		    sv_range_overlap(cell, first.start_ns, first.stop_ns) < busy_ns) {
			sv_brush_bar(brush, column, (double)busy_ns / (double)length_ns,
				     SV_EIGHTHS - 1, sv_role(brush->grid, SV_ROLE_LOAD));
			sv_brush_explain(brush, SV_SYMBOL_LOAD);
		}
		column++;
	}
}

/* Names the brief handlers that have room after them, if the window holds few. */
static void name_handlers(const struct sv_brush *brush, const struct sv_lane *lane)
{
	const struct sv_range shown = brush->scale.range;
	const size_t first = sv_lane_seek(lane, shown.from_ns), count = sv_lane_count(lane, shown);

	for (size_t i = first;
	     count <= (size_t)brush->scale.columns / CELLS_PER_HANDLER && i < first + count; i++) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, i);
		const int after = sv_scale_column(brush->scale, slice.stop_ns) + 1;
		struct sv_pen pen = sv_brush_pen(
			brush, after,
			i + 1 < lane->slices.count
				? sv_scale_column(brush->scale,
						  sv_lane_slice(lane, i + 1).start_ns) -
					  1
				: brush->scale.columns);
		const char *name = sv_names_text(&brush->doc->run->track_store.names, slice.who);

		if (after - sv_scale_column(brush->scale, slice.start_ns) <=
		    sv_grid_width(brush->grid, name))
			sv_pen_if_fits(&pen, SV_ROLE_QUIET, name);
	}
}

/* Inversions are brief, so a cell shows any of them, by their share of it. */
static void paint_inversions(const struct sv_brush *brush, const struct sv_lane *lane)
{
	struct sv_lane_range cell = sv_lane_range_of(lane, brush->scale.range);

	for (int column = 0; column < brush->scale.columns; column++) {
		sv_lane_range_move(&cell, sv_scale_cell(brush->scale, column));
		sv_brush_bar(brush, column,
			     (double)sv_lane_range_busy_ns(&cell) /
				     (double)sv_range_length(cell.range),
			     SV_EIGHTHS / 2, sv_role(brush->grid, SV_ROLE_FREQUENCY));
	}
}

double sv_open_spans(const struct sv_document *doc, uint32_t track, struct sv_range cell)
{
	const struct sv_drawn_track *drawn = sv_drawn_at(doc, track);
	double busy_ns = 0;

	for (size_t row = 0; row < drawn->rows.count; row++)
		busy_ns += (double)sv_lane_busy_ns(&drawn->rows.items[row], cell);
	return busy_ns / (double)sv_range_length(cell);
}

/* Spans that overlap, folded into one row: the more are open, the higher the bar. The one in
 * focus is drawn over them. */
static void paint_queue(const struct sv_brush *brush, uint32_t track, const struct sv_times *misses)
{
	const struct sv_finding *focus = sv_slow_span_in_focus(brush->doc);
	const struct sv_drawn_track *drawn = sv_drawn_at(brush->doc, track);
	const struct sv_style ink =
		sv_task_ink(brush->grid->palette,
			    colour_of(brush, sv_lane_slice(&drawn->rows.items[0], 0).who));

	for (int column = 0; column < brush->scale.columns; column++)
		sv_brush_bar(brush, column,
			     sv_open_spans(brush->doc, track, sv_scale_cell(brush->scale, column)) /
				     (double)drawn->rows.count,
			     SV_EIGHTHS - 1, focus ? sv_role(brush->grid, SV_ROLE_LOAD) : ink);
	if (!focus || focus->worst.span.track != track)
		return;

	const struct sv_range span = sv_span_extent(brush->doc->run, focus->worst.span);

	sv_paint_block(brush, focus->info.name, sv_role(brush->grid, SV_ROLE_LATE),
		       (int)sv_max(0, sv_scale_column(brush->scale, span.from_ns)),
		       sv_scale_column(brush->scale, span.to_ns), misses);
}

void sv_paint_spans(const struct sv_brush *brush, const struct sv_lane_row *row)
{
	const struct sv_document *doc = brush->doc;
	const enum sv_track_kind kind = sv_track_at(doc, row->index)->kind;
	const struct sv_lane *spans = &sv_drawn_at(doc, row->index)->rows.items[row->depth];
	const struct sv_times *misses = sv_misses_of_lane(doc, row);

	if (kind == SV_TRACK_INVERSIONS)
		paint_inversions(brush, spans);
	else if (sv_lane_is_queue(doc, row))
		paint_queue(brush, row->index, misses);
	else
		paint_span_row(brush, spans, misses);
	if (kind == SV_TRACK_INTERRUPTS && !sv_lane_is_queue(doc, row))
		name_handlers(brush, spans);
	sv_paint_misses(brush, misses);
}

size_t sv_instants_in(const struct sv_track *track, struct sv_range range)
{
	return sv_instant_seek(track, range.to_ns) - sv_instant_seek(track, range.from_ns);
}

static void paint_density(const struct sv_brush *brush, const struct sv_track *track,
			  struct sv_style ink)
{
	size_t most = 1;

	for (int pass = 0; pass < 2; pass++) {
		for (int column = 0; column < brush->scale.columns; column++) {
			const size_t count =
				sv_instants_in(track, sv_scale_cell(brush->scale, column));

			most = count > most ? count : most;
			if (pass)
				sv_brush_bar(brush, column, (double)count / (double)most,
					     SV_EIGHTHS - 1, ink);
		}
	}
}

/* Paints from the right, so that the room for each name is known. */
void sv_paint_instants(const struct sv_brush *brush, const struct sv_lane_row *row)
{
	const struct sv_track *track = sv_track_at(brush->doc, row->index);
	const bool losses = track->kind == SV_TRACK_LOSSES;
	const struct sv_style ink = sv_task_ink(brush->grid->palette, row->index);

	if (track->kind == SV_TRACK_DENSITY &&
	    sv_instants_in(track, brush->scale.range) * 4 > (size_t)brush->scale.columns) {
		paint_density(brush, track, ink);
		return;
	}
	for (int column = brush->scale.columns - 1, next = brush->scale.columns + 1; column >= 0;
	     column--) {
		const struct sv_range cell = sv_scale_cell(brush->scale, column);
		const size_t count = sv_instants_in(track, cell);
		struct sv_pen pen = sv_brush_pen(brush, column + 1, next - 1);

		if (!count)
			continue;
		sv_brush_styled(brush, column, losses ? SV_SYMBOL_LOST : SV_SYMBOL_INSTANT,
				losses ? sv_role(brush->grid, SV_ROLE_NOTICE) : ink);
		if (count == 1)
			sv_pen_if_fits(
				&pen, SV_ROLE_QUIET,
				sv_names_text(&brush->doc->run->track_store.names,
					      sv_track_instant(track,
							       sv_instant_seek(track, cell.from_ns))
						      .name));
		next = column;
	}
}

static double share_of(const struct sv_lane *lane, struct sv_range cell)
{
	return (double)sv_lane_busy_ns(lane, cell) / (double)sv_max(1, sv_range_length(cell));
}

enum {
	SUMMED_AT_ONCE = 256
};

/* Sums the loads of many tracks over some columns, a track at a time. That is faster than asking
 * each track about each column. */
struct sums {
	int columns;
	int64_t edges[SUMMED_AT_ONCE + 1];
	double loads[SUMMED_AT_ONCE];
};

static void start_sums(struct sums *sums, struct sv_scale scale, int first)
{
	*sums = (struct sums){ .columns = (int)sv_min(SUMMED_AT_ONCE, scale.columns - first) };
	for (int column = 0; column <= sums->columns; column++)
		sums->edges[column] = sv_scale_cell(scale, first + column).from_ns;
}

static struct sv_range cell_of(const struct sums *sums, int column)
{
	return (struct sv_range){ sums->edges[column], sums->edges[column + 1] };
}

/* The column, from that one on, that holds the time; or the number of columns. */
static int column_of(const struct sums *sums, int column, int64_t time_ns)
{
	for (int stride = 16; stride; stride /= 4)
		while (column + stride <= sums->columns && sums->edges[column + stride] <= time_ns)
			column += stride;
	return column;
}

static void add_lane(struct sums *sums, const struct sv_lane *lane)
{
	size_t next = sv_lane_seek(lane, sums->edges[0]);

	if (sv_lane_seek(lane, sums->edges[sums->columns]) - next > 8 * (size_t)sums->columns) {
		for (int column = 0; column < sums->columns; column++)
			sums->loads[column] += share_of(lane, cell_of(sums, column));
		return;
	}
	for (int column = 0; next < lane->slices.count;) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, next);

		column = column_of(sums, column, sv_max(slice.start_ns, sums->edges[column]));
		if (column == sums->columns)
			return;

		const struct sv_range cell = cell_of(sums, column);

		sums->loads[column] +=
			(double)sv_range_overlap(cell, slice.start_ns, slice.stop_ns) /
			(double)sv_range_length(cell);
		if (slice.stop_ns > cell.to_ns)
			column++;
		else
			next++;
	}
}

/* Adds the track's outermost spans. With `least`, a cell that holds an instant is at least that
 * full. Without it, each instant of a density track counts as 1. */
static void add_track(struct sums *sums, const struct sv_document *doc, uint32_t index,
		      double least)
{
	const struct sv_drawn_track *drawn = sv_drawn_at(doc, index);
	const struct sv_track *track = sv_track_at(doc, index);
	const struct sv_lane *lane = drawn->rows.count ? &drawn->rows.items[0] : NULL;

	if (lane)
		add_lane(sums, lane);
	if (!track->instants.count || (least == 0 && track->kind != SV_TRACK_DENSITY))
		return;
	for (int column = 0; column < sums->columns; column++) {
		const size_t next = sv_instant_seek(track, sums->edges[column]);

		column = next == track->instants.count
				 ? sums->columns
				 : column_of(sums, column, sv_track_instant(track, next).time_ns);
		if (column == sums->columns)
			return;

		const struct sv_range cell = cell_of(sums, column);

		sums->loads[column] += least == 0
					       ? (double)sv_instants_in(track, cell)
					       : fmax(0, least - (lane ? share_of(lane, cell) : 0));
	}
}

void sv_find_track_loads(const struct sv_document *doc, struct sv_scale scale, double *loads)
{
	struct sums sums;

	for (int first = 0; first < scale.columns; first += SUMMED_AT_ONCE) {
		start_sums(&sums, scale, first);
		for (uint32_t i = 0; i < doc->tracks.list.count; i++)
			add_track(&sums, doc, i, 0);
		memcpy(loads + first, sums.loads, (size_t)sums.columns * sizeof(*loads));
	}
}

void sv_paint_tracks(const struct sv_brush *brush, const struct sv_lane_row *row)
{
	const uint32_t *tracks = &brush->doc->lanes.members.items[row->first_member];
	struct sums sums;

	for (int first = 0; first < brush->scale.columns; first += SUMMED_AT_ONCE) {
		start_sums(&sums, brush->scale, first);
		for (size_t i = 0; i < row->members; i++)
			add_track(&sums, brush->doc, tracks[i], 0.5);
		for (int column = 0; column < sums.columns; column++)
			sv_brush_bar(brush, first + column, sums.loads[column] / row->members,
				     SV_EIGHTHS - 1, sv_role(brush->grid, SV_ROLE_LOAD));
	}
	for (size_t i = 0; i < row->members; i++)
		sv_paint_misses(brush, sv_misses_of_track(brush->doc->misses, tracks[i]));
}
