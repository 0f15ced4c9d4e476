#include "ui/views/histogram.h"

#include "base/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	COUNT_WIDTH = 7,
	LEAST_TICK_GAP = 10
};

struct bin {
	int64_t jobs, missed;
};

/* Bin n holds the responses above n widths and up to n + 1, so that with a deadline on an edge,
 * a job that finished exactly on it is among those in time. */
struct histogram {
	struct sv_grid *grid;
	const struct sv_distribution *times;
	struct sv_area plot;
	int cells_per_bin, bin_count, deadline_bin;
	double width_ns;
	struct bin *bins;
	int64_t tallest;
};

size_t sv_distribution_count(const struct sv_distribution *times)
{
	return times->sorted ? times->sorted->list.count
			     : times->in_time.count + times->missed.count;
}

static int64_t time_at(const struct sv_distribution *times, size_t index)
{
	if (times->sorted)
		return times->sorted->list.items[index];
	return index < times->in_time.count ? times->in_time.items[index]
					    : times->missed.items[index - times->in_time.count];
}

static void choose_bins(struct histogram *histogram, size_t count)
{
	const int64_t deadline_ns = histogram->times->deadline_ns;
	int64_t longest_ns = sv_max(1, deadline_ns);

	for (size_t i = histogram->times->sorted ? count - 1 : 0; i < count; i++)
		longest_ns = sv_max(longest_ns, time_at(histogram->times, i));
	histogram->cells_per_bin = count < (size_t)histogram->plot.columns * 4 ? 2 : 1;
	histogram->bin_count = histogram->plot.columns / histogram->cells_per_bin;
	histogram->width_ns = (double)longest_ns / (double)sv_max(1, histogram->bin_count - 2);
	histogram->deadline_bin =
		deadline_ns > 0 ? (int)ceil((double)deadline_ns / histogram->width_ns) : 0;
	/* The deadline goes on an edge, and the bins widen if they must to keep the longest in. */
	if (histogram->deadline_bin > 1) {
		histogram->deadline_bin--;
		histogram->width_ns = (double)deadline_ns / histogram->deadline_bin;
	}
}

static struct bin *bin_of(const struct histogram *histogram, size_t index)
{
	const int64_t time_ns = time_at(histogram->times, index);
	const int edge = histogram->deadline_bin;
	int64_t bin = (int64_t)(((double)time_ns - 0.5) / histogram->width_ns);

	if (edge > 0)
		bin = time_ns > histogram->times->deadline_ns ? sv_max(bin, edge)
							      : sv_min(bin, edge - 1);
	return &histogram->bins[sv_clamp(bin, 0, histogram->bin_count - 1)];
}

static void fill_bins(struct histogram *histogram, size_t count)
{
	const struct sv_distribution *times = histogram->times;

	for (size_t i = 0, run; i < count; i += run) {
		struct bin *bin = bin_of(histogram, i);

		/* Between two sorted times of one bin, all are of it. */
		for (run = 1; times->sorted && i + 2 * run <= count &&
			      bin_of(histogram, i + 2 * run - 1) == bin;)
			run *= 2;
		bin->missed += !times->sorted && i >= times->in_time.count;
		bin->jobs += (int64_t)run;
		histogram->tallest = sv_max(histogram->tallest, bin->jobs);
	}
}

static void draw_bars(const struct histogram *histogram, struct sv_style ink)
{
	const struct sv_glyphs *glyphs = histogram->grid->glyphs;
	const struct sv_area plot = histogram->plot;

	for (int index = 0; index < histogram->bin_count; index++) {
		const struct bin *bin = &histogram->bins[index];
		const int x = plot.x + index * histogram->cells_per_bin;
		const int64_t eighths = bin->jobs ? sv_max(1, bin->jobs * plot.rows * SV_EIGHTHS /
								      sv_max(1, histogram->tallest))
						  : 0;

		for (int row = 0; (int64_t)row * SV_EIGHTHS < eighths; row++)
			sv_grid_fill(histogram->grid, x, plot.y + plot.rows - 1 - row,
				     histogram->cells_per_bin,
				     glyphs->lower[sv_min(SV_EIGHTHS,
							  eighths - (int64_t)row * SV_EIGHTHS)],
				     bin->missed ? sv_role(histogram->grid, SV_ROLE_LATE) : ink);
		if (bin->missed)
			sv_grid_put(histogram->grid, x, plot.y + plot.rows, glyphs->miss,
				    sv_role(histogram->grid, SV_ROLE_MISS));
	}
}

static void draw_deadline(const struct histogram *histogram, int64_t deadline_ns)
{
	const enum sv_role role = SV_ROLE_STRONG;
	const struct sv_area plot = histogram->plot;
	const int x = plot.x + histogram->deadline_bin * histogram->cells_per_bin;
	struct sv_pen pen = { histogram->grid, x, plot.y - 1, plot.x + plot.columns };
	char label[64];

	snprintf(label, sizeof(label), " deadline %s ", sv_duration(deadline_ns).text);
	for (int y = plot.y; y < plot.y + plot.rows; y++)
		sv_grid_put(histogram->grid, x, y, histogram->grid->glyphs->finish,
			    sv_role(histogram->grid, role));
	sv_pen_code(&pen, role, histogram->grid->glyphs->deadline);
	if (!sv_pen_if_fits(&pen, role, label))
		sv_pen_right(&(struct sv_pen){ histogram->grid, plot.x, plot.y - 1, x }, role, 0,
			     "%s", label);
}

static void draw_scales(const struct histogram *histogram)
{
	const enum sv_role role = SV_ROLE_QUIET;
	const struct sv_area plot = histogram->plot;
	const double cell_ns = histogram->width_ns / histogram->cells_per_bin;
	const int64_t step_ns =
		sv_round_step((int64_t)fmin(cell_ns * LEAST_TICK_GAP / 4, 0x1p60) * 4 + 1);
	struct sv_pen pen = { histogram->grid, plot.x - COUNT_WIDTH - 1, plot.y, plot.x - 1 };

	sv_pen_field(&pen, role, sv_count(histogram->tallest).text, COUNT_WIDTH);
	pen = (struct sv_pen){ histogram->grid, plot.x - COUNT_WIDTH - 1, plot.y - 1, plot.x - 1 };
	sv_pen_field(&pen, role, histogram->times->noun, COUNT_WIDTH);
	sv_grid_fill(histogram->grid, plot.x, plot.y + plot.rows, plot.columns,
		     histogram->grid->glyphs->rule, sv_role(histogram->grid, SV_ROLE_RULE));
	for (int64_t tick = 0;
	     tick < INT64_MAX / step_ns && (double)(tick * step_ns) / cell_ns < plot.columns;
	     tick++) {
		pen = (struct sv_pen){ histogram->grid,
				       plot.x + (int)((double)(tick * step_ns) / cell_ns + 1e-6),
				       plot.y + plot.rows + 1, plot.x + plot.columns };
		sv_pen_if_fits(&pen, role, sv_duration(tick * step_ns).text);
	}
}

void sv_draw_histogram(struct sv_grid *grid, struct sv_area area,
		       const struct sv_distribution *times)
{
	const size_t count = sv_distribution_count(times);
	struct histogram histogram = { .grid = grid,
				       .times = times,
				       .plot = { area.x + COUNT_WIDTH, area.y + 1,
						 area.columns - COUNT_WIDTH, area.rows - 3 } };

	if (!count || histogram.plot.rows < 1 || histogram.plot.columns < 8)
		return;
	choose_bins(&histogram, count);
	histogram.bins = calloc((size_t)histogram.bin_count, sizeof(*histogram.bins));
	sv_must(histogram.bins);
	fill_bins(&histogram, count);
	draw_scales(&histogram);
	if (times->deadline_ns > 0)
		draw_deadline(&histogram, times->deadline_ns);
	else if (times->note)
		sv_pen_right(
			&(struct sv_pen){ grid, histogram.plot.x, area.y, area.x + area.columns },
			SV_ROLE_QUIET, 0, "%s", times->note);
	draw_bars(&histogram, sv_task_ink(grid->palette, times->colour));
	free(histogram.bins);
}
