/* A place is in the column that holds its x, and in the row whose top is nearest to its y. A label
 * is then level with the points of its value, and with the top cell of a bar of that value. */
#include "ui/views/chart.h"

#include "plot/draw.h"

#include <stdlib.h>
#include <string.h>

enum {
	UPRIGHT = SV_TOP_SIDE | SV_BOTTOM_SIDE,
	LEVEL = SV_LEFT_SIDE | SV_RIGHT_SIDE,
};

/* Forgives the rounding of a place that should be whole. */
#define SLACK 1e-6

struct cells {
	struct sv_surface surface;
	struct sv_grid *grid;
	struct sv_area area;
	size_t colour;
	bool patterned;  /* bars must differ without colour, and so fill whole cells */
	int last_column; /* within the axes */
};

static int column_of(const struct cells *cells, double x)
{
	return (int)fmin(cells->last_column, floor(x + SLACK));
}

static int row_of(double y)
{
	return (int)ceil(y - 0.5 - SLACK);
}

static void put(const struct cells *cells, int x, int y, uint32_t code, struct sv_style style)
{
	const struct sv_area area = cells->area;

	if (sv_area_holds(area, area.x + x, area.y + y))
		sv_grid_put(cells->grid, area.x + x, area.y + y, code, style);
}

static struct sv_style ink_of(const struct cells *cells, size_t series)
{
	return series == SV_MISS_SERIES ? sv_role(cells->grid, SV_ROLE_LATE)
					: sv_task_ink(cells->grid->palette, cells->colour + series);
}

static double width_of(const struct sv_surface *surface, const char *text)
{
	return sv_grid_width(((const struct cells *)surface)->grid, text);
}

static void draw_label(struct sv_surface *surface, struct sv_label label)
{
	const struct cells *cells = (struct cells *)surface;
	const double width = fmin(floor(label.room), width_of(surface, label.text));
	const int x = (int)fmax(0, floor(label.at.x - width * (int)label.anchor / 2 + SLACK));
	struct sv_pen pen = sv_pen_in(cells->grid, cells->area, row_of(label.at.y));

	pen.x += x;
	pen.end = (int)sv_min(pen.end, pen.x + (int)width);
	sv_pen_text(&pen,
		    label.role == SV_LABEL_TICK    ? SV_ROLE_QUIET
		    : label.role == SV_LABEL_LIMIT ? SV_ROLE_STRONG
						   : SV_ROLE_TEXT,
		    label.text);
}

/* It keeps off what is drawn, so that the end of a bar still shows. */
static void draw_error(const struct cells *cells, struct sv_box box, size_t series)
{
	const int left = column_of(cells, box.x),
		  right = column_of(cells, box.x + box.width - SLACK * 2 * (box.width > 0)),
		  top = row_of(box.y), bottom = row_of(box.y + box.height);

	for (int y = top; y <= bottom && (left < right || top < bottom); y++) {
		for (int x = left; x <= right; x++) {
			const struct sv_cell *cell =
				sv_grid_cell(cells->grid, cells->area.x + x, cells->area.y + y);
			const int sides =
				(y > top ? SV_TOP_SIDE : 0) | (y < bottom ? SV_BOTTOM_SIDE : 0) |
				(x > left ? SV_LEFT_SIDE : 0) | (x < right ? SV_RIGHT_SIDE : 0);
			const bool inner = sides == UPRIGHT || sides == LEVEL;

			if (cell && cell->code == ' ')
				put(cells, x, y,
				    cells->grid->glyphs
					    ->joints[inner ? sides
							   : sides | (top < bottom ? LEVEL
										   : UPRIGHT)],
				    ink_of(cells, series));
		}
	}
}

static void draw_straight(const struct cells *cells, struct sv_box box, uint32_t code,
			  enum sv_role role)
{
	for (int y = 0; y < fmax(1, round(box.height)); y++)
		for (int x = 0; x < fmax(1, round(box.width)); x++)
			put(cells, column_of(cells, box.x) + x, row_of(box.y) + y, code,
			    sv_role(cells->grid, role));
}

static void draw_rule(struct sv_surface *surface, struct sv_box box, enum sv_rule rule,
		      size_t series)
{
	struct cells *cells = (struct cells *)surface;
	const struct sv_glyphs *glyphs = cells->grid->glyphs;
	const struct sv_style style = sv_role(cells->grid, SV_ROLE_RULE);
	const int left = (int)box.x - 1, bottom = row_of(box.y + box.height);

	switch (rule) {
	case SV_RULE_AXES:
		cells->last_column = (int)lround(box.x + box.width) - 1;
		draw_straight(cells, (struct sv_box){ left, box.y, 0, box.height },
			      glyphs->joints[UPRIGHT], SV_ROLE_RULE);
		draw_straight(cells, (struct sv_box){ box.x, bottom, box.width, 0 }, glyphs->rule,
			      SV_ROLE_RULE);
		put(cells, left, bottom, glyphs->corner, style);
		break;
	case SV_RULE_FROM_LEFT: {
		const struct sv_cell *cell =
			sv_grid_cell(cells->grid, cells->area.x + left, cells->area.y + bottom);

		if (cell && cell->code != glyphs->corner)
			put(cells, left, bottom, glyphs->joints[UPRIGHT | SV_LEFT_SIDE], style);
		break;
	}
	case SV_RULE_FROM_BOTTOM:
		put(cells, column_of(cells, box.x), bottom, glyphs->joints[LEVEL | SV_BOTTOM_SIDE],
		    style);
		break;
	case SV_RULE_ZERO:
		/* Bars stand on the top of a row, and so does this. */
		box.y -= box.width > 0;
		draw_straight(cells, box, box.width > 0 ? glyphs->lower[1] : glyphs->finish,
			      SV_ROLE_RULE);
		break;
	case SV_RULE_LIMIT:
		draw_straight(cells, box, box.width > 0 ? glyphs->rule : glyphs->finish,
			      SV_ROLE_STRONG);
		if (box.height > 0)
			put(cells, column_of(cells, box.x), bottom, glyphs->deadline,
			    sv_role(cells->grid, SV_ROLE_STRONG));
		break;
	case SV_RULE_ERROR:
		draw_error(cells, box, series);
		break;
	}
}

/* The cell that many eighths of which are part of a bar. */
static uint32_t glyph_of_bar(const struct cells *cells, enum sv_growth growth, int64_t eighths,
			     size_t series)
{
	const struct sv_glyphs *glyphs = cells->grid->glyphs;

	if (cells->patterned)
		return glyphs->fills[series];
	if (eighths >= SV_EIGHTHS || growth == SV_GROWS_LEFT)
		return glyphs->bar;
	return growth == SV_GROWS_UP      ? glyphs->lower[eighths]
	       : growth == SV_GROWS_RIGHT ? glyphs->left[eighths]
					  : glyphs->upper_half;
}

/* Any bar that has a length shows, and none is drawn longer than it is by a whole step. */
static void draw_bar(struct sv_surface *surface, struct sv_box box, enum sv_growth growth,
		     size_t series)
{
	const struct cells *cells = (struct cells *)surface;
	const bool is_horizontal = growth >= SV_GROWS_RIGHT,
		   forwards = growth == SV_GROWS_DOWN || growth == SV_GROWS_RIGHT;
	const double length = is_horizontal ? box.width : box.height,
		     side = is_horizontal ? box.y : box.x,
		     foot = (is_horizontal ? box.x : box.y) + (forwards ? 0 : length);
	const int step = cells->patterned || growth == SV_GROWS_LEFT ? SV_EIGHTHS
			 : growth == SV_GROWS_DOWN                   ? SV_EIGHTHS / 2
								     : 1;
	const int first = (int)floor(side + SLACK),
		  end = (int)fmax(first + 1,
				  floor(side + (is_horizontal ? box.height : box.width) + SLACK));
	int64_t eighths = step * sv_max(length > 0, (int64_t)(length * SV_EIGHTHS / step +
							      (step > 1 ? 0.5 : SLACK)));

	for (int along = (is_horizontal ? (int)floor(foot + SLACK) : row_of(foot)) - !forwards;
	     eighths > 0; along += forwards ? 1 : -1, eighths -= SV_EIGHTHS)
		for (int across = first; across < end; across++)
			put(cells, is_horizontal ? along : across, is_horizontal ? across : along,
			    glyph_of_bar(cells, growth, eighths, series), ink_of(cells, series));
}

/* Notes the sides by which a segment enters and leaves each cell. It only moves across and down. */
static void trace_segment(const struct cells *cells, uint8_t *sides, struct sv_spot from,
			  struct sv_spot to)
{
	const int columns = cells->area.columns, last_row = cells->area.rows - 1;
	const int first = column_of(cells, from.x),
		  last = (int)sv_max(first, column_of(cells, to.x));
	int y = (int)sv_clamp(row_of(from.y), 0, last_row);

	for (int x = first; x <= last; x++) {
		const int goal = (int)sv_clamp(
			row_of(x == last ? to.y
					 : from.y + (to.y - from.y) * (x - first + 0.5) /
							    (last - first)),
			0, last_row);

		while (y != goal) {
			const bool down = y < goal;

			sides[y * columns + x] |= down ? SV_BOTTOM_SIDE : SV_TOP_SIDE;
			y += down ? 1 : -1;
			sides[y * columns + x] |= down ? SV_TOP_SIDE : SV_BOTTOM_SIDE;
		}
		if (x < last) {
			sides[y * columns + x] |= SV_RIGHT_SIDE;
			sides[y * columns + x + 1] |= SV_LEFT_SIDE;
		}
	}
}

static void draw_curve(struct sv_surface *surface, const struct sv_spot *spots, size_t count,
		       size_t series)
{
	const struct cells *cells = (struct cells *)surface;
	const int columns = cells->area.columns, all = columns * cells->area.rows;
	const char32_t *joints = cells->grid->glyphs->joints;
	uint8_t *sides = calloc((size_t)all, sizeof(*sides));

	sv_must(sides);
	put(cells, column_of(cells, spots->x), row_of(spots->y), joints[0], ink_of(cells, series));
	for (size_t i = 1; i < count; i++)
		trace_segment(cells, sides, spots[i - 1], spots[i]);
	/* A dense curve would be a mesh if it showed where it joins each upright stroke. */
	for (int i = 0; i < all; i++)
		if (sides[i])
			put(cells, i % columns, i / columns,
			    joints[(sides[i] & UPRIGHT) == UPRIGHT ? UPRIGHT : sides[i]],
			    ink_of(cells, series));
	free(sides);
}

static void draw_marker(struct sv_surface *surface, struct sv_spot spot, size_t series, bool small)
{
	const struct cells *cells = (struct cells *)surface;
	const struct sv_glyphs *glyphs = cells->grid->glyphs;

	(void)small;
	if (series == SV_MISS_SERIES)
		put(cells, column_of(cells, spot.x), row_of(spot.y), glyphs->miss,
		    sv_role(cells->grid, SV_ROLE_MISS));
	else
		put(cells, column_of(cells, spot.x), row_of(spot.y), glyphs->markers[series],
		    ink_of(cells, series));
}

static struct cells cells_of(struct sv_grid *grid, struct sv_area area, struct sv_chart chart,
			     size_t colour)
{
	const struct sv_surface surface = {
		.width = area.columns,
		.height = area.rows,
		.line = 1,
		.space = 1,
		.grain = 1,
		.marker_size = 1,
		.cells = true,
		.plus_minus = grid->glyphs->plus_minus,
		.width_of = width_of,
		.label = draw_label,
		.rule = draw_rule,
		.bar = draw_bar,
		.curve = draw_curve,
		.marker = draw_marker,
	};

	return (struct cells){ surface,
			       grid,
			       area,
			       colour,
			       chart.plot->series_count >
				       (size_t)sv_max(1, (int64_t)grid->palette->theme.task_count),
			       area.columns - 1 };
}

bool sv_draw_chart(struct sv_grid *grid, struct sv_area area, struct sv_chart chart, size_t colour)
{
	struct cells cells = cells_of(grid, area, chart, colour);
	struct sv_error error;

	return sv_may_fail(sv_draw_plot(chart, &cells.surface, &error), &error);
}

bool sv_draw_kept_chart(struct sv_grid *grid, struct sv_area area, struct sv_chart chart,
			size_t colour, struct sv_kept_chart *kept)
{
	const bool suits = kept->drawn && memcmp(&kept->area, &area, sizeof(area)) == 0 &&
			   memcmp(kept->palette, (const unsigned char *)grid->palette,
				  sizeof(kept->palette)) == 0;
	size_t next = 0;

	if (!suits) {
		kept->cells.count = 0;
		kept->drawn = true;
		kept->fits = sv_draw_chart(grid, area, chart, colour);
		kept->area = area;
		memcpy(kept->palette, grid->palette, sizeof(kept->palette));
	}
	for (int y = area.y; y < area.y + area.rows; y++) {
		for (int x = area.x; x < area.x + area.columns; x++) {
			struct sv_cell *cell = sv_grid_cell(grid, x, y);

			if (cell && !suits)
				SV_PUSH(kept->cells, *cell);
			else if (cell && next < kept->cells.count)
				*cell = kept->cells.items[next++];
		}
	}
	return kept->fits;
}

void sv_forget_chart(struct sv_kept_chart *kept)
{
	free(kept->cells.items);
	*kept = (struct sv_kept_chart){ 0 };
}

int sv_chart_rows(struct sv_grid *grid, struct sv_chart chart)
{
	struct cells cells = cells_of(grid, (struct sv_area){ 0, 0, grid->columns, 0 }, chart, 0);

	return (int)sv_chart_height(chart, &cells.surface);
}
