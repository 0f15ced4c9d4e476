#include "ui/views/histogram.h"

#include "ui/timeline/paint.h"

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
	struct sv_viewer *viewer;
	struct sv_grid *grid;
	struct sv_area plot;
	int cells_a_bin, bin_count, deadline_bin;
	double width_ns;
	struct bin *bins;
	int64_t tallest;
};

static void choose_bins(struct histogram *histogram, const struct sv_task_metrics *task)
{
	const double longest_ns =
		(double)sv_max(1, sv_max(task->response.max_ns, task->deadline_ns));

	histogram->cells_a_bin =
		task->response.count < (int64_t)histogram->plot.columns * 4 ? 2 : 1;
	histogram->bin_count = histogram->plot.columns / histogram->cells_a_bin;
	histogram->width_ns = longest_ns / (double)sv_max(1, histogram->bin_count - 2);
	histogram->deadline_bin =
		task->deadline_ns > 0 ? (int)((double)task->deadline_ns / histogram->width_ns) : 0;
	if (histogram->deadline_bin > 0)
		histogram->width_ns = (double)task->deadline_ns / histogram->deadline_bin;
}

static void count_jobs(struct histogram *histogram, const struct sv_task_row *row)
{
	const struct sv_run *run = histogram->viewer->run;
	const struct sv_stored_task *task = sv_run_task(run, row->index);
	const int edge = histogram->deadline_bin;

	for (size_t i = 0; i < task->jobs.count; i++) {
		const struct sv_job *job = &task->jobs.items[i];
		const int64_t response_ns = job->end_ns - job->release_ns;
		int64_t index = (int64_t)(((double)response_ns - 0.5) / histogram->width_ns);

		if (job->status != SV_JOB_FINISHED)
			continue;
		if (edge > 0)
			index = response_ns > row->figures.deadline_ns ? sv_max(index, edge)
								       : sv_min(index, edge - 1);

		struct bin *bin = &histogram->bins[sv_clamp(index, 0, histogram->bin_count - 1)];

		bin->missed += sv_run_judge(run, job).missed;
		histogram->tallest = sv_max(histogram->tallest, ++bin->jobs);
	}
}

static void draw_bars(const struct histogram *histogram, struct sv_style ink)
{
	const struct sv_glyphs *glyphs = histogram->viewer->look.glyphs;
	const struct sv_area plot = histogram->plot;

	for (int index = 0; index < histogram->bin_count; index++) {
		const struct bin *bin = &histogram->bins[index];
		const int x = plot.x + index * histogram->cells_a_bin;
		const int64_t eighths =
			bin->jobs
				? sv_max(1, bin->jobs * plot.rows * SV_EIGHTHS / histogram->tallest)
				: 0;

		for (int row = 0; (int64_t)row * SV_EIGHTHS < eighths; row++)
			sv_grid_fill(histogram->grid, x, plot.y + plot.rows - 1 - row,
				     histogram->cells_a_bin,
				     glyphs->lower[sv_min(SV_EIGHTHS,
							  eighths - (int64_t)row * SV_EIGHTHS)],
				     bin->missed ? sv_role(histogram->viewer, SV_ROLE_LATE) : ink);
		if (bin->missed)
			sv_grid_put(histogram->grid, x, plot.y + plot.rows, glyphs->miss,
				    sv_role(histogram->viewer, SV_ROLE_MISS));
	}
}

static void draw_deadline(const struct histogram *histogram, int64_t deadline_ns)
{
	const struct sv_style style = sv_role(histogram->viewer, SV_ROLE_STRONG);
	const struct sv_area plot = histogram->plot;
	const int x = plot.x + histogram->deadline_bin * histogram->cells_a_bin;
	struct sv_pen pen = { histogram->grid, x, plot.y - 1, plot.x + plot.columns };
	char label[64];

	snprintf(label, sizeof(label), " deadline %s ", sv_duration(deadline_ns).text);
	for (int y = plot.y; y < plot.y + plot.rows; y++)
		sv_grid_put(histogram->grid, x, y, histogram->viewer->look.glyphs->finish, style);
	sv_pen_code(&pen, style, histogram->viewer->look.glyphs->deadline);
	if (!sv_pen_if_fits(&pen, style, label))
		sv_pen_right(&(struct sv_pen){ histogram->grid, plot.x, plot.y - 1, x }, style,
			     label, 0);
}

static void draw_scales(const struct histogram *histogram)
{
	const struct sv_style style = sv_role(histogram->viewer, SV_ROLE_QUIET);
	const struct sv_area plot = histogram->plot;
	const double cell_ns = histogram->width_ns / histogram->cells_a_bin;
	const int64_t step_ns = sv_round_step((int64_t)(cell_ns * LEAST_TICK_GAP / 4) * 4 + 1);
	struct sv_pen pen = { histogram->grid, plot.x - COUNT_WIDTH - 1, plot.y, plot.x - 1 };

	sv_pen_field(&pen, style, sv_count(histogram->tallest).text, COUNT_WIDTH);
	pen = (struct sv_pen){ histogram->grid, plot.x - COUNT_WIDTH - 1, plot.y - 1, plot.x - 1 };
	sv_pen_field(&pen, style, "jobs", COUNT_WIDTH);
	sv_grid_fill(histogram->grid, plot.x, plot.y + plot.rows, plot.columns,
		     histogram->viewer->look.glyphs->rule,
		     sv_role(histogram->viewer, SV_ROLE_RULE));
	for (int64_t tick = 0;
	     tick < INT64_MAX / step_ns && (double)(tick * step_ns) / cell_ns < plot.columns;
	     tick++) {
		pen = (struct sv_pen){ histogram->grid,
				       plot.x + (int)((double)(tick * step_ns) / cell_ns + 1e-6),
				       plot.y + plot.rows + 1, plot.x + plot.columns };
		sv_pen_if_fits(&pen, style, sv_duration(tick * step_ns).text);
	}
}

void sv_draw_histogram(struct sv_viewer *viewer, struct sv_grid *grid, struct sv_area area,
		       const struct sv_task_row *task)
{
	struct histogram histogram = { .viewer = viewer,
				       .grid = grid,
				       .plot = { area.x + COUNT_WIDTH, area.y + 1,
						 area.columns - COUNT_WIDTH, area.rows - 3 } };

	if (!task->figures.response.count) {
		sv_grid_paragraph(grid, area, 0, sv_role(viewer, SV_ROLE_QUIET),
				  "No job of this task finished.");
		return;
	}
	if (histogram.plot.rows < 1 || histogram.plot.columns < 8)
		return;
	choose_bins(&histogram, &task->figures);
	histogram.bins = calloc((size_t)histogram.bin_count, sizeof(*histogram.bins));
	if (!sv_viewer_check_memory(viewer, histogram.bins != NULL) || !histogram.bins)
		return;
	count_jobs(&histogram, task);
	draw_scales(&histogram);
	if (task->figures.deadline_ns > 0)
		draw_deadline(&histogram, task->figures.deadline_ns);
	else if (task->lacks_deadlines)
		sv_pen_right(
			&(struct sv_pen){ grid, histogram.plot.x, area.y, area.x + area.columns },
			sv_role(viewer, SV_ROLE_QUIET),
			"no deadline is known; :deadline TIME sets one", 0);
	draw_bars(&histogram, sv_task_ink(&viewer->look, viewer->lanes.colours.items[task->index]));
	free(histogram.bins);
}
