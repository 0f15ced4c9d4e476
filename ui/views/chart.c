#include "ui/views/chart.h"

#include <math.h>
#include <stdlib.h>

enum {
	/* The title, the axis and its labels. */
	FRAME_ROWS = 3,
	FEWEST_COLUMNS = 8,
	TICK_GAP = 10,
	USUAL_LABEL = 6,
	/* A limit this many times the largest y is left out, since it would flatten the rest. */
	FAR_LIMIT = 4,
};

/* One bar. */
struct bin {
	double height;
	bool filled, marked;
};

struct chart {
	struct sv_grid *grid;
	const struct sv_chart_series *series;
	struct sv_area plot;
	int margin; /* the columns to the left of the plot */

	/* Bin n is from `from` plus n widths to the next. Each is a column. */
	struct bin *bins;
	double from, width;
	int limit_bin; /* the first that is past the limit; 0 if it is not on the x axis */
	double top;    /* the height of a bar that fills the plot */
};

void sv_chart_add(struct sv_chart_series *series, double x, double y, bool marked)
{
	struct sv_chart_points *points = marked ? &series->marked : &series->plain;

	SV_PUSH(points->list, (struct sv_chart_point){ x, y });
	if (isnan(y))
		return;
	if (!series->count || y < series->least_y)
		series->least_y = y;
	if (!series->count++ || y > series->most_y)
		series->most_y = y;
}

void sv_chart_series_free(struct sv_chart_series *series)
{
	free(series->plain.list.items);
	free(series->marked.list.items);
	*series = (struct sv_chart_series){ 0 };
}

static bool shows_limit(const struct sv_chart_series *series)
{
	return series->limit > 0 && series->limit <= FAR_LIMIT * series->most_y;
}

/* The least of 1, 2, 5, 10, 20... times a power of ten that is at least that much. */
static double round_step(double at_least)
{
	const double power = pow(10, floor(log10(at_least))), digits = at_least / power;

	return power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

static struct sv_pen pen_at(const struct chart *chart, int column, int row)
{
	return (struct sv_pen){ chart->grid, chart->plot.x + column, chart->plot.y + row,
				chart->plot.x + chart->plot.columns };
}

/* Makes the bins and draws the title. False if there is no room. */
static bool begin(struct chart *chart, struct sv_area area, int label_width, const char *title)
{
	chart->margin = label_width + 1;
	chart->plot = (struct sv_area){ area.x + chart->margin, area.y + 1,
					area.columns - chart->margin, area.rows - FRAME_ROWS };
	if (chart->plot.rows < 1 || chart->plot.columns < FEWEST_COLUMNS)
		return false;
	chart->bins = calloc((size_t)chart->plot.columns, sizeof(*chart->bins));
	sv_must(chart->bins);

	struct sv_pen pen = pen_at(chart, 0, -1);

	sv_pen_text(&pen, SV_ROLE_QUIET, title);
	return true;
}

/* Rows count down from the top of the plot. */
static void label_row(const struct chart *chart, int row, enum sv_role role, const char *text)
{
	struct sv_pen pen = pen_at(chart, -chart->margin, row);

	sv_pen_field(&pen, role, text, chart->margin - 1);
}

static void draw_bars(const struct chart *chart)
{
	struct sv_grid *grid = chart->grid;
	const struct sv_area plot = chart->plot;
	const struct sv_style ink = sv_task_ink(grid->palette, chart->series->colour);

	sv_pen_rule(pen_at(chart, 0, plot.rows));
	for (int column = 0; column < plot.columns; column++) {
		const struct bin *bin = &chart->bins[column];
		int64_t eighths = bin->filled ? sv_max(1, (int64_t)(bin->height / chart->top *
								    plot.rows * SV_EIGHTHS))
					      : 0;

		for (int y = plot.y + plot.rows - 1; eighths > 0 && y >= plot.y;
		     y--, eighths -= SV_EIGHTHS)
			sv_grid_put(grid, plot.x + column, y,
				    grid->glyphs->lower[sv_min(SV_EIGHTHS, eighths)],
				    bin->marked ? sv_role(grid, SV_ROLE_LATE) : ink);
		if (bin->marked)
			sv_grid_put(grid, plot.x + column, plot.y + plot.rows, grid->glyphs->miss,
				    sv_role(grid, SV_ROLE_MISS));
	}
}

/* Writes below the axis from that column on, if that leaves a gap to the other labels. */
static void label_column(const struct chart *chart, int column, enum sv_role role, const char *text)
{
	struct sv_pen pen = pen_at(chart, column, chart->plot.rows + 1);

	for (int x = pen.x - 2; x < pen.x + sv_grid_width(chart->grid, text) + 2; x++) {
		const struct sv_cell *cell = sv_grid_cell(chart->grid, x, pen.y);

		if (x >= chart->plot.x && x < pen.end && cell && cell->code != ' ')
			return;
	}
	sv_pen_if_fits(&pen, role, text);
}

static double first_tick_column(const struct chart *chart, double step)
{
	return ((floor(chart->from / step) + 1) * step - chart->from) / chart->width;
}

static void draw_ticks(const struct chart *chart, struct sv_figure (*label)(double))
{
	const int columns = chart->plot.columns;
	double step = fmax(
		1, round_step(chart->width * (columns < 4 * TICK_GAP ? USUAL_LABEL : TICK_GAP)));

	/* A narrow axis still has a label besides that of its start. */
	if (step > 1 && first_tick_column(chart, step) > columns - USUAL_LABEL)
		step = round_step(step / 3);
	for (int tick = 0; tick < columns; tick++) {
		const double value = (ceil(chart->from / step) + tick) * step,
			     column = (value - chart->from) / chart->width + 1e-6;

		if (column >= 0 && column < columns)
			label_column(chart, (int)column, SV_ROLE_QUIET, label(value).text);
	}
}

static struct bin *bin_at(const struct chart *chart, double position, int first, int last)
{
	return &chart->bins[position <= first ? first : position >= last ? last : (int)position];
}

static void add_peaks(const struct chart *chart, const struct sv_chart_points *points, bool marked)
{
	const double scale = 1 / chart->width;

	for (size_t i = 0; i < points->list.count; i++) {
		const struct sv_chart_point point = points->list.items[i];
		struct bin *bin =
			bin_at(chart, (point.x - chart->from) * scale, 0, chart->plot.columns - 1);

		bin->marked |= marked;
		if (point.y >= bin->height) {
			bin->height = point.y;
			bin->filled = true;
		}
	}
}

/* Raises the top so that the limit is in the middle of a row, and returns that row. */
static int place_limit(struct chart *chart)
{
	const int rows = chart->plot.rows;
	const double limit = chart->series->limit;
	const int below = (int)fmin(rows - 1, floor(limit / chart->top * rows - 0.5));

	if (below < 0)
		return rows - 1;
	chart->top = limit * rows / (below + 0.5);
	return rows - 1 - below;
}

void sv_draw_peaks(struct sv_grid *grid, struct sv_area area, const char *title,
		   const struct sv_chart_series *series)
{
	const bool limited = shows_limit(series);
	const struct sv_figure most = series->y_label(series->most_y),
			       limit = series->y_label(limited ? series->limit : 0);
	struct chart chart = { .grid = grid,
			       .series = series,
			       .from = series->from_x,
			       .top = series->most_y > 0 ? series->most_y : 1 };

	if ((!series->count && !series->marked.list.count) ||
	    !begin(&chart, area,
		   (int)sv_max(sv_grid_width(grid, most.text), sv_grid_width(grid, limit.text)),
		   title))
		return;

	const int rows = chart.plot.rows, limit_row = limited ? place_limit(&chart) : -1;

	chart.width = fmax(1, series->to_x - series->from_x) / chart.plot.columns;
	add_peaks(&chart, &series->plain, false);
	add_peaks(&chart, &series->marked, true);
	if (series->count)
		label_row(&chart,
			  rows - (int)sv_clamp((int64_t)ceil(series->most_y / chart.top * rows), 1,
					       rows),
			  SV_ROLE_QUIET, most.text);
	if (limited) {
		label_row(&chart, limit_row, SV_ROLE_STRONG, limit.text);
		sv_pen_fill(pen_at(&chart, 0, limit_row), SV_ROLE_STRONG, grid->glyphs->rule);
	}
	draw_bars(&chart);
	draw_ticks(&chart, series->x_label);
	free(chart.bins);
}

/* The axis starts at 0, unless that would leave most of it empty. The limit goes on an edge, and
 * the bins widen if they must to keep the largest y in. */
static void choose_bins(struct chart *chart)
{
	const struct sv_chart_series *series = chart->series;
	const bool limited = shows_limit(series);
	const double least = limited ? fmin(series->least_y, series->limit) : series->least_y,
		     most = limited ? fmax(series->most_y, series->limit) : series->most_y;

	if (least > most / 2 && least < most) {
		const double step = round_step((most - least) / 4);

		chart->from = (ceil(least / step) - 1) * step;
	}
	chart->width = (most > 0 ? most - chart->from : 1) / (chart->plot.columns - 1);
	if (!limited)
		return;

	const double below = series->limit - chart->from;

	chart->limit_bin = (int)fmax(1, floor(below / chart->width));
	chart->width = fmax(chart->width, below / chart->limit_bin);
}

/* A y that is exactly the limit is counted before it. */
static void count_points(const struct chart *chart, const struct sv_chart_points *points,
			 bool marked)
{
	const int edge = chart->limit_bin, last = chart->plot.columns - 1;
	const double scale = 1 / chart->width;

	for (size_t i = 0; i < points->list.count; i++) {
		const double y = points->list.items[i].y;

		if (isnan(y))
			continue;

		const bool within = edge && y <= chart->series->limit;
		struct bin *bin = bin_at(chart, (y - chart->from) * scale, within ? 0 : edge,
					 within ? edge - 1 : last);

		bin->height++;
		bin->filled = true;
		bin->marked |= marked;
	}
}

static bool begin_distribution(struct chart *chart, struct sv_area area, const char *widest_label,
			       const char *title)
{
	if (!chart->series->count ||
	    !begin(chart, area, sv_grid_width(chart->grid, widest_label), title))
		return false;
	choose_bins(chart);
	count_points(chart, &chart->series->plain, false);
	count_points(chart, &chart->series->marked, true);
	return true;
}

static void draw_limit_label(const struct chart *chart)
{
	const struct sv_figure label = chart->series->y_label(chart->series->limit);
	const int width = sv_grid_width(chart->grid, label.text);
	const bool fits_after = chart->limit_bin + 1 + width <= chart->plot.columns;
	struct sv_pen pen = pen_at(chart, chart->limit_bin, chart->plot.rows + 1);

	if (fits_after || chart->limit_bin >= width)
		label_column(chart, chart->limit_bin + (fits_after ? 1 : -width), SV_ROLE_STRONG,
			     label.text);
	sv_pen_code(&pen, SV_ROLE_STRONG, chart->grid->glyphs->deadline);
}

static void end_distribution(struct chart *chart, const char *top_label)
{
	label_row(chart, 0, SV_ROLE_QUIET, top_label);
	if (chart->limit_bin) {
		for (int row = 0; row < chart->plot.rows; row++)
			sv_grid_put(chart->grid, chart->plot.x + chart->limit_bin,
				    chart->plot.y + row, chart->grid->glyphs->finish,
				    sv_role(chart->grid, SV_ROLE_STRONG));
		draw_limit_label(chart);
	}
	draw_bars(chart);
	draw_ticks(chart, chart->series->y_label);
	free(chart->bins);
}

void sv_draw_histogram(struct sv_grid *grid, struct sv_area area, const char *title,
		       const struct sv_chart_series *series)
{
	struct chart chart = { .grid = grid, .series = series };

	if (!begin_distribution(&chart, area, sv_count((int64_t)series->count).text, title))
		return;
	for (int column = 0; column < chart.plot.columns; column++)
		chart.top = fmax(chart.top, chart.bins[column].height);
	end_distribution(&chart, sv_count((int64_t)chart.top).text);
}

void sv_draw_cdf(struct sv_grid *grid, struct sv_area area, const char *title,
		 const struct sv_chart_series *series)
{
	struct chart chart = { .grid = grid, .series = series, .top = (double)series->count };
	double sum = 0;

	if (!begin_distribution(&chart, area, "100%", title))
		return;
	for (int column = 0; column < chart.plot.columns; column++) {
		sum += chart.bins[column].height;
		chart.bins[column] = (struct bin){ .height = sum, .filled = sum > 0 };
	}
	if (chart.plot.rows >= 3)
		label_row(&chart, chart.plot.rows / 2, SV_ROLE_QUIET, "50%");
	end_distribution(&chart, "100%");
}
