/* The Gantt lane of a processor, and of several in one row. */
#include "ui/timeline/paint.h"

#include <string.h>

/* A lane is dense if the brush saves bytes and it has more than FEW_SLICES. A dense lane splits no
 * cells, takes a mostly full cell as full, and names only long slices. */
enum {
	FEW_SLICES = 16,
	DENSE_NAME_CELLS = 10,
	MERGED_SLICES = 5,
	BRIEF_CELLS = 4
};

static size_t colour_of(const struct sv_brush *brush, uint32_t task)
{
	return brush->doc->lanes.colours.items[task];
}

static void paint_idle(const struct sv_brush *brush, int column, const struct sv_stored_cpu *cpu,
		       struct sv_range cell)
{
	const struct sv_run *run = brush->doc->run;
	const struct sv_style style = sv_role(brush->grid, SV_ROLE_RULE);

	if (cell.from_ns > run->registry.info.end_ns)
		return;
	if (run->registry.info.hides_running)
		sv_brush_put(brush, column, brush->glyphs->unknown, style);
	else if (2 * sv_gauge_area(&cpu->asleep, cell) < (double)sv_range_length(cell))
		sv_brush_put(brush, column, brush->glyphs->idle, style);
}

/* Returns whether the cell is solid, and so may carry a name. */
static bool paint_share(const struct sv_brush *brush, int column, uint32_t task, double share,
			bool dense)
{
	const struct sv_palette *palette = brush->grid->palette;
	/* Without colour, a slice's end would otherwise be a bar that reads as another slice. */
	const bool solid = share > (palette->edges && !dense ? 15.0 / 16 : 0.5);

	if (!solid)
		sv_brush_bar(brush, column, share, SV_EIGHTHS - 1, sv_brush_ink(brush, task));
	else if (palette->coloured)
		sv_brush_put(brush, column, ' ', sv_task_fill(palette, colour_of(brush, task)));
	else
		sv_brush_put(brush, column, brush->glyphs->slice_fill, SV_PLAIN);
	return solid;
}

static bool is_wide(const struct sv_lane_slice *slice, struct sv_range cell)
{
	return !slice || slice->stop_ns - slice->start_ns >= sv_range_length(cell);
}

/* Paints a cell that holds one edge of wide slices, or returns false if it holds more. */
static bool paint_edge(const struct sv_brush *brush, int column, const struct sv_stretch *held,
		       int64_t busy_ns, bool dense, uint32_t *solid)
{
	const struct sv_palette *palette = brush->grid->palette;
	const struct sv_range cell = held->range;
	const struct sv_lane_slice *left = sv_stretch_left(held), *right = sv_stretch_right(held);
	const int64_t left_ns = left ? left->stop_ns - cell.from_ns : 0,
		      right_ns = right ? cell.to_ns - right->start_ns : 0;
	const int64_t length_ns = sv_range_length(cell);

	if (left == right || left_ns + right_ns != busy_ns || !is_wide(left, cell) ||
	    !is_wide(right, cell) ||
	    (left && right && (busy_ns < length_ns || left->who == right->who)))
		return false;

	const double left_share =
		(double)(left ? left_ns : length_ns - right_ns) / (double)length_ns;
	const int eighths = palette->edges && !dense ? (int)(left_share * SV_EIGHTHS + 0.5)
			    : left_share >= 0.5      ? SV_EIGHTHS
						     : 0;
	const struct sv_lane_slice *whole = eighths == 0 ? right : left;

	if (eighths == 0 || eighths == SV_EIGHTHS) {
		if (whole && paint_share(brush, column, whole->who, 1, dense))
			*solid = whole->who;
		return true;
	}

	struct sv_style style = sv_brush_ink(brush, (left ? left : right)->who);

	/* There are no right-hand blocks, and the terminal's background is no colour to ask for. */
	if (!left)
		style.attributes = SV_REVERSE;
	else if (right)
		style.bg = sv_task_fill(palette, colour_of(brush, right->who)).bg;
	sv_brush_put(brush, column, brush->glyphs->left[eighths], style);
	return true;
}

/* What painting a lane carries from one cell to the next. */
struct sweep {
	const struct sv_stored_cpu *cpu;
	bool dense;
	struct sv_stretch cell, pair;
	uint32_t pair_leader; /* the task that ran most in the pair; SV_NONE if it has few slices */
};

/* Where a pair of cells holds many slices, each cell gets its own bar, but both get the colour of
 * the task that ran most. */
static bool paint_merged(const struct sv_brush *brush, int column, struct sweep *sweep,
			 double share)
{
	const struct sv_range both = { sv_scale_cell(brush->scale, column & ~1).from_ns,
				       sv_scale_cell(brush->scale, column | 1).to_ns };
	struct sv_stretch *pair = &sweep->pair;

	if (pair->range.to_ns != both.to_ns) {
		sv_stretch_move(pair, both);
		sweep->pair_leader = pair->last - pair->first < MERGED_SLICES
					     ? SV_NONE
					     : sv_stretch_leader(pair);
	}
	if (sweep->pair_leader == SV_NONE)
		return false;
	sv_brush_bar(brush, column, share, SV_EIGHTHS, sv_brush_ink(brush, sweep->pair_leader));
	return true;
}

/* While a job has the focus, other tasks' brief slices are grey, so that its own stand out. */
static bool paint_greyed(const struct sv_brush *brush, int column, const struct sv_stretch *held,
			 int64_t busy_ns)
{
	const struct sv_job *focus =
		brush->doc->lanes.focused ? sv_job_of_key(brush->doc, brush->doc->at.focus) : NULL;
	const int64_t length_ns = sv_range_length(held->range);
	const struct sv_style grey = sv_role(brush->grid, SV_ROLE_LOAD);

	if (!focus || grey.fg == SV_DEFAULT_COLOUR || 2 * busy_ns <= length_ns ||
	    sv_stretch_leader(held) == focus->task)
		return false;

	const struct sv_lane_slice *slice =
		sv_lane_at(held->lane, held->range.from_ns + length_ns / 2);

	if (slice && (slice->stop_ns - slice->start_ns) / BRIEF_CELLS >= length_ns)
		return false;
	sv_brush_put(brush, column, ' ', (struct sv_style){ SV_DEFAULT_COLOUR, grey.fg, 0 });
	return true;
}

/* Returns the task whose colour fills the cell, or SV_NONE. */
static uint32_t paint_cell(const struct sv_brush *brush, int column, struct sweep *sweep)
{
	const struct sv_stored_cpu *cpu = sweep->cpu;
	const bool dense = sweep->dense;
	const struct sv_range cell = sv_scale_cell(brush->scale, column);

	sv_stretch_move(&sweep->cell, cell);

	const int64_t busy_ns = sv_stretch_busy_ns(&sweep->cell);
	uint32_t solid = SV_NONE;

	if (sv_series_any(&cpu->lost, cell)) {
		sv_brush_mark(brush, column, brush->glyphs->unknown, SV_ROLE_NOTICE);
		return SV_NONE;
	}
	if (busy_ns < sv_range_length(cell))
		paint_idle(brush, column, cpu, cell);
	if (!busy_ns || (dense && paint_greyed(brush, column, &sweep->cell, busy_ns)) ||
	    paint_edge(brush, column, &sweep->cell, busy_ns, dense, &solid))
		return solid;

	const double share = (double)busy_ns / (double)sv_range_length(cell);

	if (dense && paint_merged(brush, column, sweep, share))
		return SV_NONE;

	const uint32_t leader = sv_stretch_leader(&sweep->cell);

	return paint_share(brush, column, leader, share, dense) ? leader : SV_NONE;
}

void sv_paint_name(const struct sv_brush *brush, const char *name, struct sv_style style, int first,
		   int last, const struct sv_times *misses)
{
	const int shortest = (int)sv_clamp(sv_grid_width(brush->grid, name), 1, 5);

	while (last - first >= shortest) {
		const size_t next =
			sv_times_before(misses, sv_scale_cell(brush->scale, first).from_ns);
		const int clear =
			next < misses->list.count
				? (int)sv_min(last, sv_scale_column(brush->scale,
								    misses->list.items[next]))
				: last;
		struct sv_pen pen = sv_brush_pen(brush, first, clear);

		if (clear - first >= shortest) {
			sv_pen_styled(&pen, style, name);
			return;
		}
		first = clear + 1;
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

/* Names a run of solid cells. */
static void name_slices(const struct sv_brush *brush, uint32_t task, int first, int last,
			const struct sv_times *misses, uint32_t task_before)
{
	const struct sv_palette *palette = brush->grid->palette;
	const char *name = label_within(brush, task, last - first);
	const struct sv_style style =
		sv_text_on(palette, sv_task_fill(palette, colour_of(brush, task)).bg);
	const int width = sv_grid_width(brush->grid, name);

	if (!palette->coloured && last - first == 1)
		sv_brush_put(brush, first, brush->glyphs->bar, SV_PLAIN);
	else if (!palette->coloured && last - first != width)
		sv_brush_put(brush, first++, brush->glyphs->slice_start, SV_PLAIN);
	else if (palette->coloured && task_before != SV_NONE &&
		 colour_of(brush, task_before) == colour_of(brush, task) && last - first > 1)
		sv_brush_put(brush, first++, brush->glyphs->finish, style);
	sv_paint_name(brush, name, style, first, last, misses);
}

void sv_paint_processor(const struct sv_brush *brush, uint32_t cpu)
{
	const struct sv_times *misses = &brush->doc->misses->cpus.items[cpu];
	const struct sv_stored_cpu *stored = &brush->doc->run->store->cpus.items[cpu];
	const struct sv_range shown = brush->scale.range;
	const struct sv_stretch start =
		sv_lane_stretch(&stored->lane, (struct sv_range){ shown.from_ns, shown.from_ns });
	const bool dense = brush->saves_bytes && sv_lane_count(&stored->lane, shown) > FEW_SLICES;
	struct sweep sweep = { stored, dense, start, start, SV_NONE };
	uint32_t open = SV_NONE, before = SV_NONE;

	for (int column = 0, first = 0; column <= brush->scale.columns; column++) {
		const uint32_t task =
			column < brush->scale.columns ? paint_cell(brush, column, &sweep) : SV_NONE;

		if (task == open)
			continue;
		if (open != SV_NONE && (!dense || column - first >= DENSE_NAME_CELLS))
			name_slices(brush, open, first, column, misses, before);
		before = open;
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
		const struct sv_stored_cpu *cpu = &brush->doc->run->store->cpus.items[cpus[i]];
		const int64_t own_ns = sv_lane_busy_ns(&cpu->lane, cell);

		if (!own_ns && busy_ns == 0)
			paint_idle(brush, column, cpu, cell);
		busy_ns += (double)own_ns;
		holds_focus |= cpus[i] == focus_cpu;
	}
	if (focus && holds_focus)
		paint_share(brush, column, focus->task, 1, false);
	else if (busy_ns > 0)
		sv_brush_bar(brush, column, busy_ns / (double)count / (double)sv_range_length(cell),
			     SV_EIGHTHS - 1, sv_role(brush->grid, SV_ROLE_LOAD));
}

void sv_paint_processors(const struct sv_brush *brush, const struct sv_lane_row *row)
{
	const struct sv_document *doc = brush->doc;
	const struct sv_job *focus =
		row->kind == SV_LANE_CPU_GROUP ? sv_job_of_key(doc, doc->at.focus) : NULL;

	if (!row->members)
		return;

	const uint32_t *cpus = &doc->lanes.members.items[row->first_member];

	for (int column = 0; column < brush->scale.columns; column++)
		paint_group_cell(brush, column, cpus, row->members, focus);
	for (size_t i = 0; i < row->members; i++)
		sv_paint_misses(brush, &doc->misses->cpus.items[cpus[i]]);
}
