/* The lane of a task, and the marks of misses on any lane. */
#include "analysis/causes/work.h"
#include "analysis/servers.h"
#include "ui/timeline/paint.h"

enum {
	/* Releases that are closer than this many cells would bury the bars between them. */
	CELLS_PER_JOB = 6,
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
	/* The stretch of this task that has the focus, which is drawn as a job is; or empty. */
	struct sv_range stretch;
};

static bool is_full(const struct sv_lane *lane, int64_t from_ns, int64_t length_ns)
{
	return sv_lane_busy_ns(lane, (struct sv_range){ from_ns, from_ns + length_ns }) ==
	       length_ns;
}

/* Whether a partly busy cell holds only the end, or the start, of a bar that is as long as it. */
static bool holds_edge(const struct sv_lane_range *cell, int64_t busy_ns)
{
	const int64_t length_ns = sv_range_length(cell->range);
	const int64_t stop_ns = cell->range.from_ns + busy_ns,
		      start_ns = cell->range.to_ns - busy_ns;

	return (cell->last && sv_lane_slice(cell->lane, cell->last - 1).stop_ns == stop_ns &&
		is_full(cell->lane, stop_ns - length_ns, length_ns)) ||
	       (sv_lane_slice(cell->lane, cell->first).start_ns == start_ns &&
		is_full(cell->lane, start_ns, length_ns));
}

/* How much of the cell to show as running. The edge of a wide bar takes all of it or none. */
static double running_share(const struct sv_lane_range *cell)
{
	const int64_t busy_ns = sv_lane_range_busy_ns(cell),
		      length_ns = sv_range_length(cell->range);
	const double share = (double)busy_ns / (double)length_ns;

	return busy_ns && busy_ns < length_ns && holds_edge(cell, busy_ns) ? share >= 0.5 : share;
}

static enum sv_symbol point_in(const struct task_brush *painter, struct sv_range cell)
{
	const bool release = sv_stored_job_seek(painter->task, cell.from_ns) <
				     sv_stored_job_seek(painter->task, cell.to_ns) ||
			     (sv_range_length(painter->stretch) &&
			      sv_range_holds(cell, painter->stretch.from_ns));
	const bool deadline = sv_deadlines_before(painter->misses, cell.from_ns) <
			      sv_deadlines_before(painter->misses, cell.to_ns);

	return release    ? (deadline ? SV_SYMBOL_RELEASE_AND_DEADLINE : SV_SYMBOL_RELEASE)
	       : deadline ? SV_SYMBOL_DEADLINE
			  : SV_SYMBOL_NONE;
}

/* Whether a job finished nearer to the cell's left edge than to any other edge. */
static bool follows_finish(const struct task_brush *painter, struct sv_range cell)
{
	const struct sv_series *current = &painter->task->counters[SV_COUNTER_CURRENT_JOB];
	const int64_t half_ns = sv_range_length(cell) / 2, before_ns = cell.from_ns - half_ns - 1;
	const uint32_t index = sv_stored_job_index(
		painter->task, (int64_t)sv_series_at_or(current, before_ns, SV_NO_JOB));
	const struct sv_job *job =
		index == SV_NONE ? NULL : SV_COPIED(sv_stored_job(painter->task, index));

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

/* The root cause of the job in focus, if it was holding this task up then; or SV_ROOT_UNKNOWN. */
static enum sv_root_cause cause_at(const struct task_brush *painter, int64_t time_ns)
{
	const struct sv_lanes *lanes = &painter->brush->doc->lanes;

	return lanes->focused && lanes->victim == painter->index &&
			       sv_range_holds(lanes->cause.longest, time_ns)
		       ? lanes->cause.cause
		       : SV_ROOT_UNKNOWN;
}

/* A limit on a group of tasks leaves no record, so only a root cause can show it. */
static bool is_throttled(const struct task_brush *painter, int64_t time_ns)
{
	const enum sv_root_cause cause = cause_at(painter, time_ns);

	return cause == SV_ROOT_RT_THROTTLING || cause == SV_ROOT_CPU_QUOTA ||
	       cause == SV_ROOT_BUDGET ||
	       sv_is_throttled(painter->brush->doc->run, painter->index, time_ns);
}

/* The state of a task that did not run in the cell. A sleep between two jobs has no symbol. */
static enum sv_symbol state_at(const struct task_brush *painter, int64_t time_ns, bool late)
{
	const struct sv_stored_task *task = painter->task;
	const double blocked = sv_series_at(&task->counters[SV_COUNTER_BLOCKED], time_ns);
	const bool has_job = sv_series_at(&task->counters[SV_COUNTER_CURRENT_JOB], time_ns) > 0 ||
			     sv_range_holds(painter->stretch, time_ns);

	if (time_ns > painter->brush->doc->run->registry.info.end_ns ||
	    sv_lane_holds(&task->lane, time_ns))
		return SV_SYMBOL_NONE;
	if (blocked == SV_BLOCKED_UNINTERRUPTIBLY)
		return SV_SYMBOL_UNINTERRUPTIBLE;
	if (blocked > 0)
		return has_job ? SV_SYMBOL_ASLEEP : SV_SYMBOL_NONE;
	/* A thread that has no jobs waits whenever it is known to be awake. */
	if (!has_job && (task->jobs.count || blocked != 0 ||
			 sv_lane_seek(&task->lane, time_ns) == task->lane.slices.count))
		return SV_SYMBOL_NONE;
	return is_throttled(painter, time_ns) ? SV_SYMBOL_THROTTLED
	       : late                         ? SV_SYMBOL_LATE_WAITING
					      : SV_SYMBOL_WAITING;
}

static void paint_running(const struct task_brush *painter, int column, int64_t middle_ns,
			  double share, bool late)
{
	const struct sv_brush *brush = painter->brush;
	const struct sv_series *counters = painter->task->counters;
	const struct sv_style ink = late ? sv_role(brush->grid, SV_ROLE_LATE) : painter->ink;

	if (share > 0.9 && (sv_series_at(&counters[SV_COUNTER_BOOSTED], middle_ns) > 0 ||
			    sv_series_at(&counters[SV_COUNTER_NON_PREEMPTIVE], middle_ns) > 0)) {
		sv_brush_styled(brush, column, SV_SYMBOL_PRIVILEGED, ink);
		return;
	}
	sv_brush_styled(brush, column, late ? SV_SYMBOL_LATE : SV_SYMBOL_RUNNING, ink);
	if (share <= 0.9 && (!late || brush->grid->palette->coloured))
		sv_brush_bar(brush, column, share, BAR_EIGHTHS, ink);
}

/* For a trace that does not show when the task ran. Returns whether it had a job. */
static bool paint_pending(const struct task_brush *painter, int column, struct sv_range cell,
			  bool late)
{
	const struct sv_brush *brush = painter->brush;
	const struct sv_style ink = late ? sv_role(brush->grid, SV_ROLE_LATE) : painter->ink;

	if (!sv_series_any(&painter->task->counters[SV_COUNTER_CURRENT_JOB], cell))
		return false;
	if (late && !brush->grid->palette->coloured)
		sv_brush_styled(brush, column, SV_SYMBOL_LATE, ink);
	else if (painter->points)
		sv_brush_styled(brush, column, SV_SYMBOL_HAS_JOB, ink);
	else
		sv_brush_bar(brush, column, share_with_job(painter->task, cell), BAR_EIGHTHS, ink);
	return true;
}

/* Returns whether the task was in any state that has a symbol. */
static bool paint_state(const struct task_brush *painter, int column, struct sv_range cell,
			double share, bool late)
{
	const struct sv_brush *brush = painter->brush;
	const int64_t middle_ns = cell.from_ns + sv_range_length(cell) / 2;

	if (share > 0 && cause_at(painter, middle_ns) == SV_ROOT_INTERRUPT) {
		sv_brush_symbol(brush, column, SV_SYMBOL_INTERRUPTED);
		return true;
	}
	if (share > 0) {
		paint_running(painter, column, middle_ns, share, late);
		return true;
	}
	if (sv_run_hides_running(brush->doc->run, painter->index))
		return paint_pending(painter, column, cell, late);
	if (painter->inversions &&
	    2 * sv_lane_busy_ns(painter->inversions, cell) >= sv_range_length(cell)) {
		sv_brush_symbol(brush, column, SV_SYMBOL_INVERSION);
		return true;
	}

	const enum sv_symbol state = state_at(painter, middle_ns, late);

	if (state != SV_SYMBOL_NONE)
		sv_brush_styled(brush, column, state,
				late || sv_range_holds(painter->stretch, middle_ns)
					? sv_role(brush->grid, SV_ROLE_LATE)
					: painter->ink);
	return state != SV_SYMBOL_NONE;
}

static void paint_cell(const struct task_brush *painter, int column,
		       const struct sv_lane_range *ran)
{
	const struct sv_brush *brush = painter->brush;
	const struct sv_palette *palette = brush->grid->palette;
	const struct sv_range cell = ran->range;
	const double share = running_share(ran);
	const bool late = sv_series_any(&painter->misses->late, cell);
	const struct sv_style ink = late ? sv_role(brush->grid, SV_ROLE_LATE) : painter->ink;
	enum sv_symbol point = painter->points ? point_in(painter, cell) : SV_SYMBOL_NONE;

	if (point == SV_SYMBOL_NONE && paint_state(painter, column, cell, share, late))
		return;
	if (point == SV_SYMBOL_NONE && painter->points && follows_finish(painter, cell))
		point = SV_SYMBOL_FINISH;
	if (point != SV_SYMBOL_NONE)
		sv_brush_styled(brush, column, point,
				painter->points_in_ink ? ink
				: share > 0 && palette->coloured
					? sv_text_on(palette, ink.fg)
					: sv_symbol_style(palette, point, ink));
}

static void paint_rejections(const struct task_brush *painter)
{
	const struct sv_brush *brush = painter->brush;

	for (int column = 0; brush->doc->run->metrics->totals.rejected_arrivals > 0 &&
			     column < brush->scale.columns;
	     column++)
		if (sv_count_points(painter->task, SV_POINT_REJECTION,
				    sv_scale_cell(brush->scale, column)))
			sv_brush_symbol(brush, column, SV_SYMBOL_REJECTION);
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
		if (sv_stored_point(points, i).kind == SV_POINT_ACTION)
			sv_brush_symbol(
				brush,
				sv_scale_column(brush->scale, sv_stored_point(points, i).time_ns),
				SV_SYMBOL_INSTANT);
}

static const struct sv_lane *inversions_of(const struct sv_document *doc, uint32_t task)
{
	const struct sv_drawn_tracks *tracks = &doc->tracks;

	/* A task that is bound to one processor is plainly not under global EDF. */
	if (sv_run_task(doc->run, task)->counters[SV_COUNTER_PINNED_CPU].points.count)
		return NULL;
	for (uint32_t index = sv_idmap_find(&tracks->first_of_task, task); index != SV_NONE;
	     index = tracks->next_of_owner.items[index])
		if (sv_track_at(doc, index)->kind == SV_TRACK_INVERSIONS &&
		    tracks->list.items[index].rows.count)
			return &tracks->list.items[index].rows.items[0];
	return NULL;
}

void sv_paint_task(const struct sv_brush *brush, uint32_t index)
{
	const struct sv_document *doc = brush->doc;
	const struct sv_stored_task *task = sv_run_task(doc->run, index);
	const size_t releases = sv_stored_job_seek(task, brush->scale.range.to_ns) -
				sv_stored_job_seek(task, brush->scale.range.from_ns);
	const struct sv_job *focus = sv_job_of_key(doc, doc->at.focus, SV_LOCAL(sv_job));
	const struct task_brush painter = {
		brush,
		task,
		&doc->misses->tasks.items[index],
		sv_brush_ink(brush, index),
		releases * CELLS_PER_JOB <= (size_t)brush->scale.columns,
		(releases > FEW_JOBS && brush->saves_bytes) || sv_task_recedes(brush, index),
		index,
		inversions_of(doc, index),
		sv_is_stretch(focus) && focus->task == index
			? (struct sv_range){ focus->release_ns, focus->end_ns }
			: (struct sv_range){ 0 },
	};
	struct sv_lane_range ran = sv_lane_range_of(&task->lane, brush->scale.range);

	for (int column = 0; column < brush->scale.columns; column++) {
		sv_lane_range_move(&ran, sv_scale_cell(brush->scale, column));
		paint_cell(&painter, column, &ran);
	}
	paint_actions(&painter);
	paint_rejections(&painter);
	if (doc->lanes.tasks.items[index].in_trouble && !sv_range_length(painter.stretch))
		sv_paint_outliers(brush, index);
	sv_paint_misses(brush, &painter.misses->misses);
}

/* Returns the time at which the next column starts, or INT64_MAX past the last. */
static int64_t paint_miss(const struct sv_brush *brush, int64_t time_ns)
{
	const int column = sv_scale_column(brush->scale, time_ns);

	if (column == brush->scale.columns)
		return INT64_MAX;
	sv_brush_symbol(brush, column, SV_SYMBOL_MISS);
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

void sv_paint_outliers(const struct sv_brush *brush, uint32_t task)
{
	const struct sv_findings *findings = brush->doc->findings;
	const struct sv_range shown = brush->scale.range;

	for (size_t i = findings ? SV_COUNT_BELOW(findings->marks, time_ns, shown.from_ns) : 0;
	     findings && i < findings->marks.count &&
	     findings->marks.items[i].time_ns < shown.to_ns;
	     i++)
		if (findings->marks.items[i].task == task)
			sv_brush_symbol(
				brush,
				sv_scale_column(brush->scale, findings->marks.items[i].time_ns),
				SV_SYMBOL_OUTLIER);
}
