/* The Gantt lane of a processor, and of several in one row. */
#include "ui/timeline/paint.h"

#include <string.h>

/* The processors' lanes are crowded if one has fewer than CELLS_PER_SLICE for each slice. They then
 * give a task's colour only to a long run of cells, since short ones would be a scatter of colours.
 */
enum {
	CELLS_PER_SLICE = 3,
	MOST_SAMPLED_PROCESSORS = 256,
	SHORTEST_CROWDED_RUN = 4,
	SHORTEST_RUN_SAVING_BYTES = 8,
	SHORTEST_CUT_NAME = 8,
};

/* Paints what the processor did when it ran no task. A sleep is left blank. */
static void paint_idle(const struct sv_brush *brush, int column, const struct sv_stored_cpu *cpu,
		       struct sv_range cell)
{
	const struct sv_run *run = brush->doc->run;

	if (cell.from_ns > run->registry.info.end_ns)
		return;
	if (run->registry.info.hides_running)
		sv_brush_symbol(brush, column, SV_SYMBOL_UNKNOWN);
	else if (sv_series_at(&cpu->stalled, cell.from_ns + sv_range_length(cell) / 2) > 0)
		sv_brush_symbol(brush, column, SV_SYMBOL_STALLED);
	else if (2 * sv_gauge_area(&cpu->asleep, cell) < (double)sv_range_length(cell))
		sv_brush_symbol(brush, column, SV_SYMBOL_IDLE);
}

static void paint_load(const struct sv_brush *brush, int column, double share)
{
	sv_brush_bar(brush, column, share, SV_EIGHTHS - 1, sv_role(brush->grid, SV_ROLE_LOAD));
	sv_brush_explain(brush, SV_SYMBOL_LOAD);
}

/* How much of the cell the slice holds, if it is as long as the cell; otherwise 0. */
static int64_t edge_ns(const struct sv_lane_slice *slice, struct sv_range cell)
{
	return slice && slice->stop_ns - slice->start_ns >= sv_range_length(cell)
		       ? sv_range_overlap(cell, slice->start_ns, slice->stop_ns)
		       : 0;
}

/* Whether all that ran in the cell is the ends of slices that are longer than it. */
static bool holds_only_edges(const struct sv_lane_range *held, int64_t busy_ns)
{
	return busy_ns - edge_ns(sv_lane_range_left(held, SV_LOCAL(sv_lane_slice)), held->range) ==
	       edge_ns(sv_lane_range_right(held, SV_LOCAL(sv_lane_slice)), held->range);
}

/* Paints the cell's load, and returns the task that held most of it, or SV_NONE. Unless the lane is
 * crowded, the edge of a long slice is rounded to a whole cell. */
static uint32_t paint_cell(const struct sv_brush *brush, int column,
			   const struct sv_stored_cpu *cpu, struct sv_lane_range *held)
{
	const struct sv_range cell = sv_scale_cell(brush->scale, column);

	sv_lane_range_move(held, cell);
	if (sv_series_any(&cpu->lost, cell)) {
		sv_brush_symbol(brush, column, SV_SYMBOL_LOST);
		return SV_NONE;
	}

	const int64_t busy_ns = sv_lane_range_busy_ns(held), length_ns = sv_range_length(cell);
	const bool rounded = !brush->crowded && holds_only_edges(held, busy_ns);
	const uint32_t task = busy_ns <= length_ns / 2 ? SV_NONE
			      : rounded                ? sv_lane_range_leader(held)
						       : sv_lane_range_majority(held);

	if (task == SV_NONE && (rounded || !busy_ns))
		paint_idle(brush, column, cpu, cell);
	else if (task == SV_NONE || brush->crowded)
		paint_load(brush, column, (double)busy_ns / (double)length_ns);
	return task;
}

void sv_paint_block(const struct sv_brush *brush, const char *name, struct sv_style ink, int first,
		    int last, const struct sv_times *misses)
{
	const bool recedes =
		brush->recedes && sv_same_style(ink, sv_role(brush->grid, SV_ROLE_LOAD));
	struct sv_style style;
	struct sv_pen pen =
		sv_pen_block(sv_brush_pen(brush, first, last), ink,
			     recedes ? brush->glyphs->lower[2] : brush->glyphs->running, &style);
	const int shortest = (int)sv_min(sv_grid_width(brush->grid, name), SHORTEST_CUT_NAME);

	/* The last cell stays clear, so that two names never meet. */
	for (first = pen.x - brush->scale.x, last--; last - first >= shortest;
	     first = pen.end - brush->scale.x + 1) {
		const size_t next =
			sv_times_before(misses, sv_scale_cell(brush->scale, first).from_ns);

		pen = sv_brush_pen(
			brush, first,
			next < misses->list.count
				? (int)sv_min(last, sv_scale_column(brush->scale,
								    misses->list.items[next]))
				: last);
		if (pen.end - pen.x >= shortest) {
			sv_pen_styled(&pen, style, name);
			return;
		}
	}
}

/* If a label ends in an id and does not fit, the id alone is used. */
static const char *label_within(const struct sv_brush *brush, uint32_t task, int cells)
{
	const char *label = sv_run_label(brush->doc->run, task);

	return brush->doc->run->shared_labels.items[task] &&
			       sv_grid_width(brush->grid, label) > cells
		       ? strrchr(label, '/') + 1
		       : label;
}

bool sv_processors_are_crowded(const struct sv_run *run, struct sv_scale scale)
{
	for (uint32_t cpu = 0; cpu < run->store->cpus.count && cpu < MOST_SAMPLED_PROCESSORS; cpu++)
		if (sv_lane_count(&sv_run_cpu(run, cpu)->lane, scale.range) * CELLS_PER_SLICE >
		    (size_t)scale.columns)
			return true;
	return false;
}

void sv_paint_processor(const struct sv_brush *brush, uint32_t cpu)
{
	const struct sv_times *misses = &brush->doc->misses->cpus.items[cpu];
	const struct sv_stored_cpu *stored = sv_run_cpu(brush->doc->run, cpu);
	const int shortest = !brush->crowded      ? 1
			     : brush->saves_bytes ? SHORTEST_RUN_SAVING_BYTES
						  : SHORTEST_CROWDED_RUN;
	struct sv_lane_range held = sv_lane_range_of(&stored->lane, sv_scale_cell(brush->scale, 0));
	uint32_t open = SV_NONE;

	for (int column = 0, first = 0; column <= brush->scale.columns; column++) {
		const uint32_t task = column < brush->scale.columns
					      ? paint_cell(brush, column, stored, &held)
					      : SV_NONE;

		if (task == open)
			continue;
		if (open != SV_NONE && (column - first >= shortest ||
					(brush->recedes && !sv_task_recedes(brush, open))))
			sv_paint_block(brush, label_within(brush, open, column - first - 2),
				       sv_brush_ink(brush, open), first, column, misses);
		open = task;
		first = column;
	}
	sv_paint_misses(brush, misses);
}

/* Paints how busy the processors were, or the colour of the task in focus where it ran on one. */
static void paint_group_cell(const struct sv_brush *brush, int column, const uint32_t *cpus,
			     size_t count, const struct sv_job *focus)
{
	const struct sv_range cell = sv_scale_cell(brush->scale, column);
	const uint32_t focus_cpu =
		focus ? sv_lane_leader(&sv_run_task(brush->doc->run, focus->task)->lane, cell)
		      : SV_NONE;
	double busy_ns = 0;
	bool holds_focus = false;

	for (size_t i = 0; i < count; i++) {
		const struct sv_stored_cpu *cpu = sv_run_cpu(brush->doc->run, cpus[i]);
		const int64_t own_ns = sv_lane_busy_ns(&cpu->lane, cell);

		if (!own_ns && busy_ns == 0)
			paint_idle(brush, column, cpu, cell);
		busy_ns += (double)own_ns;
		holds_focus |= cpus[i] == focus_cpu;
	}
	if (focus && holds_focus)
		sv_brush_put(brush, column, brush->glyphs->bar, sv_brush_ink(brush, focus->task));
	else if (busy_ns > 0)
		paint_load(brush, column, busy_ns / (double)count / (double)sv_range_length(cell));
}

void sv_paint_processors(const struct sv_brush *brush, const struct sv_lane_row *row)
{
	const struct sv_document *doc = brush->doc;
	const struct sv_job *focus = row->kind == SV_LANE_CPU_GROUP
					     ? sv_job_of_key(doc, doc->at.focus, SV_LOCAL(sv_job))
					     : NULL;

	if (!row->members)
		return;

	const uint32_t *cpus = &doc->lanes.members.items[row->first_member];

	for (int column = 0; column < brush->scale.columns; column++)
		paint_group_cell(brush, column, cpus, row->members, focus);
	for (size_t i = 0; i < row->members; i++)
		sv_paint_misses(brush, &doc->misses->cpus.items[cpus[i]]);
}
