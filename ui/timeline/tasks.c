/* The lane of a task, and the marks of misses on any lane. */
#include "ui/timeline/paint.h"

enum {
	/* Releases that are closer than this many cells would bury the bars between them. */
	CELLS_PER_JOB = 4,
	BAR_EIGHTHS = 6,
	FEW_JOBS = 1,
	SAMPLES_PER_CELL = 23
};

struct task_brush {
	const struct sv_brush *brush;
	const struct sv_stored_task *task;
	const struct sv_task_misses *misses;
	struct sv_style ink;
	bool points, points_in_ink;
	uint32_t index;
	const struct sv_lane *inversions; /* or NULL */
};

static bool is_full(const struct sv_lane *lane, int64_t from_ns, int64_t length_ns)
{
	return sv_lane_busy_ns(lane, (struct sv_range){ from_ns, from_ns + length_ns }) ==
	       length_ns;
}

/* Whether a partly busy cell holds only the end, or the start, of a bar that is as long as it. */
static bool holds_edge(const struct sv_stretch *cell, int64_t busy_ns)
{
	const struct sv_lane_slice *slices = cell->lane->slices.items;
	const int64_t length_ns = sv_range_length(cell->range);
	const int64_t stop_ns = cell->range.from_ns + busy_ns,
		      start_ns = cell->range.to_ns - busy_ns;

	return (cell->last && slices[cell->last - 1].stop_ns == stop_ns &&
		is_full(cell->lane, stop_ns - length_ns, length_ns)) ||
	       (slices[cell->first].start_ns == start_ns &&
		is_full(cell->lane, start_ns, length_ns));
}

/* How much of the cell to show as running. The edge of a wide bar takes all of it or none. */
static double running_share(const struct sv_stretch *cell)
{
	const int64_t busy_ns = sv_stretch_busy_ns(cell), length_ns = sv_range_length(cell->range);
	const double share = (double)busy_ns / (double)length_ns;

	return busy_ns && busy_ns < length_ns && holds_edge(cell, busy_ns) ? share >= 0.5 : share;
}

static uint32_t point_in(const struct task_brush *painter, struct sv_range cell)
{
	const struct sv_glyphs *glyphs = painter->brush->glyphs;
	const bool release = sv_stored_job_seek(painter->task, cell.from_ns) <
			     sv_stored_job_seek(painter->task, cell.to_ns);
	const bool deadline = sv_times_before(&painter->misses->deadlines, cell.from_ns) <
			      sv_times_before(&painter->misses->deadlines, cell.to_ns);

	return release    ? (deadline ? glyphs->release_and_deadline : glyphs->release)
	       : deadline ? glyphs->deadline
			  : 0;
}

/* Whether a job finished nearer to the cell's left edge than to any other edge. */
static bool follows_finish(const struct task_brush *painter, struct sv_range cell)
{
	const struct sv_series *current = &painter->task->counters[SV_COUNTER_CURRENT_JOB];
	const int64_t half_ns = sv_range_length(cell) / 2, before_ns = cell.from_ns - half_ns - 1;
	const uint32_t index = sv_stored_job_index(
		painter->task, (int64_t)sv_series_at_or(current, before_ns, SV_NO_JOB));
	const struct sv_job *job = index == SV_NONE ? NULL : &painter->task->jobs.items[index];

	return job && job->status == SV_JOB_FINISHED && job->end_ns < cell.to_ns - half_ns;
}

/* The share of the cell in which the task had a job. It is sampled, and never 0. */
static double share_with_job(const struct sv_stored_task *task, struct sv_range cell)
{
	int held = 1;

	for (int i = 0; i < SAMPLES_PER_CELL; i++)
		held += sv_series_at(&task->counters[SV_COUNTER_CURRENT_JOB],
				     cell.from_ns + sv_range_length(cell) / SAMPLES_PER_CELL * i) >
			0;
	return (double)held / (SAMPLES_PER_CELL + 1);
}

static uint32_t state_glyph(const struct task_brush *painter, struct sv_range cell, double share,
			    bool late)
{
	const struct sv_glyphs *glyphs = painter->brush->glyphs;
	const struct sv_series *counters = painter->task->counters;
	const int64_t middle_ns = cell.from_ns + sv_range_length(cell) / 2;
	const bool by_shape = late && !painter->brush->grid->palette->coloured;

	if (share > 0.9 && (sv_series_at(&counters[SV_COUNTER_BOOSTED], middle_ns) > 0 ||
			    sv_series_at(&counters[SV_COUNTER_NON_PREEMPTIVE], middle_ns) > 0))
		return glyphs->privileged;
	if (share > 0)
		return by_shape      ? glyphs->late_running
		       : share > 0.9 ? glyphs->running
				     : sv_bar_glyph(glyphs, share, BAR_EIGHTHS);
	if (sv_run_hides_running(painter->brush->doc->run, painter->index))
		return !sv_series_any(&counters[SV_COUNTER_CURRENT_JOB], cell) ? 0
		       : by_shape        ? glyphs->late_waiting
		       : painter->points ? glyphs->pending
					 : sv_bar_glyph(glyphs, share_with_job(painter->task, cell),
							BAR_EIGHTHS);
	/* A thread that has no jobs waits whenever it is known to be awake. */
	if (!painter->task->jobs.count &&
	    sv_series_at(&counters[SV_COUNTER_BLOCKED], middle_ns) == 0 &&
	    !sv_lane_at(&painter->task->lane, middle_ns) &&
	    sv_lane_seek(&painter->task->lane, middle_ns) < painter->task->lane.slices.count)
		return glyphs->waiting;
	if (!(sv_series_at(&counters[SV_COUNTER_CURRENT_JOB], middle_ns) > 0) ||
	    cell.from_ns > painter->brush->doc->run->registry.info.end_ns)
		return 0;
	if (sv_series_at(&counters[SV_COUNTER_BLOCKED], middle_ns) > 0)
		return glyphs->blocked;
	return by_shape ? glyphs->late_waiting : glyphs->waiting;
}

static void paint_cell(const struct task_brush *painter, int column, const struct sv_stretch *ran)
{
	const struct sv_brush *brush = painter->brush;
	const struct sv_range cell = ran->range;
	const double share = running_share(ran);
	const bool late = sv_series_any(&painter->misses->late, cell);
	const struct sv_style ink = late ? sv_role(brush->grid, SV_ROLE_LATE) : painter->ink;
	const uint32_t point = painter->points ? point_in(painter, cell) : 0,
		       state = state_glyph(painter, cell, share, late);

	if (point && painter->points_in_ink)
		sv_brush_put(brush, column, point, ink);
	else if (point && share > 0 && brush->grid->palette->coloured)
		sv_brush_put(brush, column, point, sv_text_on(brush->grid->palette, ink.fg));
	else if (point)
		sv_brush_mark(brush, column, point,
			      point == brush->glyphs->deadline ? SV_ROLE_QUIET : SV_ROLE_TEXT);
	else if (share == 0 && painter->inversions &&
		 2 * sv_lane_busy_ns(painter->inversions, cell) >= sv_range_length(cell))
		sv_brush_mark(brush, column, brush->glyphs->inversion, SV_ROLE_FREQUENCY);
	else if (state)
		sv_brush_put(brush, column, state, ink);
	else if (painter->points && follows_finish(painter, cell))
		sv_brush_put(brush, column, brush->glyphs->finish,
			     painter->points_in_ink ? ink : sv_role(brush->grid, SV_ROLE_TEXT));
}

/* Paints LITMUS^RT's action records, if the window has few enough point events to tell them apart.
 */
static void paint_actions(const struct task_brush *painter)
{
	const struct sv_brush *brush = painter->brush;
	const struct sv_point_events *points = &painter->task->points;
	const size_t first = sv_point_events_seek(points, brush->scale.range.from_ns),
		     last = sv_point_events_seek(points, brush->scale.range.to_ns);

	for (size_t i = first; last - first <= (size_t)brush->scale.columns && i < last; i++)
		if (points->list.items[i].kind == SV_POINT_ACTION)
			sv_brush_mark(brush,
				      sv_scale_column(brush->scale, points->list.items[i].time_ns),
				      brush->glyphs->instant, SV_ROLE_TEXT);
}

static const struct sv_lane *inversions_of(const struct sv_document *doc, uint32_t task)
{
	const struct sv_drawn_tracks *tracks = &doc->tracks;

	/* A task that is bound to one processor is plainly not under global EDF. */
	if (sv_run_task(doc->run, task)->counters[SV_COUNTER_HOME_CPU].points.count)
		return NULL;
	for (uint32_t index = sv_idmap_find(&tracks->first_of_task, task); index != SV_NONE;
	     index = tracks->next_of_owner.items[index])
		if (sv_track_at(doc, index)->kind == SV_TRACK_INVERSIONS &&
		    tracks->list.items[index].rows.count)
			return &tracks->list.items[index].rows.items[0].lane;
	return NULL;
}

void sv_paint_task(const struct sv_brush *brush, uint32_t index)
{
	const struct sv_document *doc = brush->doc;
	const struct sv_stored_task *task = sv_run_task(doc->run, index);
	const size_t releases = sv_stored_job_seek(task, brush->scale.range.to_ns) -
				sv_stored_job_seek(task, brush->scale.range.from_ns);
	const struct task_brush painter = {
		brush,
		task,
		&doc->misses->tasks.items[index],
		sv_brush_ink(brush, index),
		releases * CELLS_PER_JOB <= (size_t)brush->scale.columns,
		releases > FEW_JOBS && brush->saves_bytes,
		index,
		inversions_of(doc, index),
	};
	struct sv_stretch ran = sv_lane_stretch(&task->lane, brush->scale.range);

	for (int column = 0; column < brush->scale.columns; column++) {
		sv_stretch_move(&ran, sv_scale_cell(brush->scale, column));
		paint_cell(&painter, column, &ran);
	}
	paint_actions(&painter);
	sv_paint_misses(brush, &painter.misses->misses);
}

/* Returns the time at which the next column starts, or INT64_MAX past the last. */
static int64_t paint_miss(const struct sv_brush *brush, int64_t time_ns)
{
	const int column = sv_scale_column(brush->scale, time_ns);

	if (column == brush->scale.columns)
		return INT64_MAX;
	sv_brush_mark(brush, column, brush->glyphs->miss, SV_ROLE_MISS);
	return sv_scale_cell(brush->scale, column).to_ns;
}

void sv_paint_misses(const struct sv_brush *brush, const struct sv_times *misses)
{
	for (size_t i = sv_times_before(misses, brush->scale.range.from_ns);
	     i < misses->list.count;)
		i = sv_times_before(misses, paint_miss(brush, misses->list.items[i]));
}

void sv_paint_all_misses(const struct sv_brush *brush)
{
	const struct sv_misses *misses = brush->doc->misses;

	for (size_t i = sv_misses_seek(misses, brush->scale.range.from_ns); i < misses->list.count;)
		i = sv_misses_seek(misses, paint_miss(brush, misses->list.items[i].time_ns));
}
