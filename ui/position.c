#include "ui/position.h"

#include "analysis/metrics/range.h"
#include "analysis/spans/jobs.h"
#include "ui/twin.h"

#include <string.h>

enum {
	LONGEST_PRELUDE_SHARE = 20
};

struct sv_range sv_trace_extent(const struct sv_viewer *viewer)
{
	const struct sv_record_log *log = &viewer->run->store->log;
	const int64_t from_ns = viewer->run->store->forgets ? viewer->run->store->kept_from_ns
				: log->sampled_times.count  ? sv_min(0, log->sampled_times.items[0])
							    : 0;
	const int64_t other_end_ns =
		viewer->pairing ? viewer->pairing->twin.run->registry.info.end_ns : from_ns;

	return (struct sv_range){ from_ns, sv_max(sv_max(from_ns, other_end_ns),
						  viewer->run->registry.info.end_ns) +
						   1 };
}

struct sv_range sv_main_extent(const struct sv_viewer *viewer)
{
	const struct sv_range whole = sv_trace_extent(viewer);

	return whole.to_ns > 1 && whole.from_ns < -whole.to_ns / LONGEST_PRELUDE_SHARE
		       ? (struct sv_range){ 0, whole.to_ns }
		       : whole;
}

void sv_refresh_position(struct sv_viewer *viewer)
{
	const struct sv_scale whole = sv_trace_scale(viewer);
	struct sv_view_position *at = &viewer->at;
	const int64_t length_ns =
		sv_clamp(sv_range_length(at->window), whole.columns, sv_range_length(whole.range));

	/* While a trace loads, a window may wait for a part that has yet to be read. */
	if (at->whole) {
		at->window = whole.range;
	} else if (viewer->loading != viewer->trace) {
		at->window.from_ns = sv_clamp(at->window.from_ns, whole.range.from_ns,
					      whole.range.to_ns - length_ns);
		at->window.to_ns = at->window.from_ns + length_ns;
		at->whole = length_ns == sv_range_length(whole.range);
	} else if (viewer->run->store->forgets && at->window.from_ns < whole.range.from_ns) {
		at->window =
			(struct sv_range){ whole.range.from_ns, whole.range.from_ns + length_ns };
	}

	/* So may the cursor, for a rerun to get as far. */
	const bool waits = viewer->live.follower && viewer->loading;

	at->cursor_ns = sv_clamp(waits ? at->cursor_ns
				       : sv_min(at->cursor_ns, sv_trace_extent(viewer).to_ns - 1),
				 at->window.from_ns, at->window.to_ns - 1);
	if (viewer->range.follows_cursor)
		viewer->range.other_ns = at->cursor_ns;
}

void sv_remember_position(struct sv_viewer *viewer)
{
	if (viewer->history.count == SV_HISTORY_LIMIT)
		memmove(viewer->history.items, viewer->history.items + 1,
			--viewer->history.count * sizeof(viewer->at));
	sv_viewer_check_memory(viewer, SV_APPEND(viewer->history, viewer->at));
}

void sv_go_to_position(struct sv_viewer *viewer, const struct sv_view_position *place)
{
	const struct sv_view_position wanted = *place;

	if (sv_comparison_of(viewer) && wanted.side != viewer->pairing->side)
		sv_swap_runs(viewer);
	viewer->at = wanted;
	viewer->views[SV_VIEW_TIMELINE].stale = true;
	sv_show_view(viewer, wanted.view);
}

void sv_show_view(struct sv_viewer *viewer, enum sv_view_id view)
{
	if (view == SV_VIEW_HELP && viewer->at.view != SV_VIEW_HELP)
		viewer->view_under_help = viewer->at.view;
	viewer->at.view = view;
	viewer->views[view].needs_finding = true;
	viewer->views[SV_VIEW_METRICS].stale = true;
}

void sv_set_window(struct sv_viewer *viewer, struct sv_range window)
{
	viewer->at.window = window;
	viewer->at.whole = false;
	sv_refresh_position(viewer);
}

void sv_frame_range(struct sv_viewer *viewer, struct sv_range range)
{
	const struct sv_range extent = sv_trace_extent(viewer);
	const int64_t length_ns = sv_range_overlap(extent, range.from_ns, range.to_ns);
	/* An instant has no length to take a margin from. */
	const int64_t margin_ns = 1 + (length_ns ? length_ns / 8 : sv_range_length(extent) / 50);

	range.from_ns =
		sv_clamp(range.from_ns, extent.from_ns + margin_ns, extent.to_ns) - margin_ns;
	range.to_ns = sv_clamp(range.to_ns, range.from_ns, extent.to_ns - margin_ns) + margin_ns;
	sv_set_window(viewer, range);
}

void sv_zoom(struct sv_viewer *viewer, int64_t about_ns, bool in)
{
	const struct sv_scale scale = sv_window_scale(viewer);
	const struct sv_range window = scale.range, extent = sv_trace_extent(viewer);
	const int64_t before_ns = about_ns - window.from_ns, length_ns = sv_range_length(window);

	if (in && length_ns / 2 >= scale.columns)
		sv_set_window(viewer, (struct sv_range){ about_ns - before_ns / 2,
							 about_ns - before_ns / 2 +
								 (length_ns - length_ns / 2) });
	else if (!in && length_ns < sv_range_length(extent) / 2)
		sv_set_window(viewer,
			      (struct sv_range){ window.from_ns - before_ns,
						 window.from_ns - before_ns + 2 * length_ns });
	else if (!in)
		viewer->at.whole = true;
}

void sv_set_cursor(struct sv_viewer *viewer, int64_t time_ns)
{
	const struct sv_range extent = sv_trace_extent(viewer);
	struct sv_view_position *at = &viewer->at;
	const int64_t length_ns = sv_range_length(at->window);

	at->cursor_ns = sv_clamp(time_ns, extent.from_ns, extent.to_ns - 1);
	at->job.number = SV_NO_JOB;
	/* Half a screen at a time, since every pan repaints all lanes. */
	if (!at->whole && !sv_range_holds(at->window, at->cursor_ns)) {
		const int64_t from_ns = sv_clamp(at->cursor_ns - length_ns / 2, extent.from_ns,
						 extent.to_ns - length_ns);

		sv_set_window(viewer, (struct sv_range){ from_ns, from_ns + length_ns });
	}
}

static struct sv_job_key key_of(const struct sv_viewer *viewer, const struct sv_miss *miss)
{
	const int64_t task = viewer->run->registry.tasks.items[miss->task].id;

	if (sv_is_wakeup(miss->job))
		return (struct sv_job_key){ task, (uint32_t)(miss->job - viewer->wakeups.worst) + 1,
					    true };
	return (struct sv_job_key){ task, miss->job ? miss->job->number : SV_NO_JOB, false };
}

static uint32_t owner_of(const struct sv_viewer *viewer, const struct sv_miss *miss,
			 enum sv_lane_kind kind)
{
	const struct sv_span_ref *ref = miss->job ? sv_span_of_job(viewer->run, miss->job) : NULL;

	return kind == SV_LANE_CPU    ? miss->cpu
	       : kind == SV_LANE_TASK ? miss->task
	       : ref                  ? ref->track
				      : SV_NONE;
}

/* The first miss in the range that the lane shows. */
static const struct sv_miss *miss_on_lane(const struct sv_viewer *viewer,
					  const struct sv_lane_row *lane, struct sv_range range)
{
	const struct sv_misses *misses = viewer->misses;
	const struct sv_times *times = sv_misses_of_lane(viewer, lane);
	const size_t first = sv_times_before(times, range.from_ns);

	if (first == sv_times_before(times, range.to_ns))
		return NULL;

	const struct sv_miss *miss =
		&misses->list.items[sv_misses_seek(misses, times->list.items[first])];

	while (owner_of(viewer, miss, lane->kind) != lane->index)
		miss++;
	return miss;
}

void sv_set_cursor_column(struct sv_viewer *viewer, int column)
{
	const struct sv_range cell = sv_scale_cell(sv_window_scale(viewer), column);
	const struct sv_lane_row *row = sv_selected_lane(viewer);
	const struct sv_lane *lane = sv_slices_of_lane(viewer, row);
	const struct sv_miss *miss = lane ? miss_on_lane(viewer, row, cell) : NULL;
	const size_t slice = lane ? sv_lane_seek(lane, cell.from_ns) : 0;

	if (miss) {
		sv_set_cursor(viewer, miss->time_ns);
		viewer->at.job = key_of(viewer, miss);
	} else if (lane && slice < lane->slices.count &&
		   sv_range_holds(cell, lane->slices.items[slice].start_ns)) {
		sv_set_cursor(viewer, lane->slices.items[slice].start_ns);
	} else if (row && row->kind == SV_LANE_INSTANTS) {
		const struct sv_track *track = &viewer->run->track_store.tracks.items[row->index];
		const size_t next = SV_COUNT_UP_TO(track->instants, time_ns, cell.from_ns - 1);

		sv_set_cursor(viewer,
			      next < track->instants.count &&
					      track->instants.items[next].time_ns < cell.to_ns
				      ? track->instants.items[next].time_ns
				      : cell.from_ns);
	} else {
		sv_set_cursor(viewer, cell.from_ns);
	}
}

void sv_select_lane(struct sv_viewer *viewer, enum sv_lane_kind kind, uint32_t index)
{
	viewer->at.lane =
		sv_lane_key_of(viewer, &(struct sv_lane_row){ .kind = kind, .index = index });
	viewer->at.job.number = SV_NO_JOB;
	viewer->views[SV_VIEW_TIMELINE].needs_finding = true;
}

void sv_select_span(struct sv_viewer *viewer, struct sv_span_ref ref, int64_t time_ns)
{
	const struct sv_span *span = sv_track_store_span(&viewer->run->track_store, ref);

	sv_select_lane(viewer, SV_LANE_SPANS, ref.track);
	viewer->at.lane.id += sv_row_of_span(&viewer->lanes.tracks, ref);
	sv_set_cursor(viewer, sv_clamp(time_ns, span->start_ns,
				       sv_span_end(span, viewer->run->registry.info.end_ns) - 1));
}

void sv_select_miss(struct sv_viewer *viewer, const struct sv_miss *miss)
{
	const struct sv_span_ref *ref = miss->job && !sv_is_wakeup(miss->job)
						? sv_span_of_job(viewer->run, miss->job)
						: NULL;

	if (ref && viewer->lanes.tracks.list.items[ref->track].rows.count)
		sv_select_span(viewer, *ref, miss->time_ns);
	else
		sv_select_lane(viewer, SV_LANE_TASK, miss->task);
	sv_set_cursor(viewer, miss->time_ns);
	viewer->at.job = key_of(viewer, miss);
}

struct sv_range sv_job_extent(const struct sv_viewer *viewer, const struct sv_job *job)
{
	if (sv_is_wakeup(job))
		return (struct sv_range){ job->release_ns - (job->end_ns - job->release_ns) / 4,
					  job->end_ns + (job->end_ns - job->release_ns) / 4 };
	return (struct sv_range){ job->release_ns,
				  sv_max(job->end_ns,
					 sv_min(sv_run_judge(viewer->run, job).deadline_ns,
						viewer->run->registry.info.end_ns)) };
}

void sv_frame_miss(struct sv_viewer *viewer, const struct sv_miss *miss)
{
	sv_frame_range(viewer, miss->job ? sv_job_extent(viewer, miss->job)
					 : (struct sv_range){ miss->time_ns, miss->time_ns });
	sv_select_miss(viewer, miss);
	viewer->at.focus = viewer->at.job;
	viewer->at.studying = true;
	viewer->views[SV_VIEW_TIMELINE].stale = true;
	viewer->views[SV_VIEW_TIMELINE].top = 0;
	sv_reveal_lane(viewer);
	sv_show_view(viewer, SV_VIEW_TIMELINE);
}

struct sv_miss sv_miss_of_job(const struct sv_viewer *viewer, const struct sv_job *job)
{
	const struct sv_verdict verdict = sv_run_judge(viewer->run, job);

	return (struct sv_miss){ verdict.missed ? verdict.miss_ns : job->release_ns, job, job->task,
				 SV_NONE };
}

const struct sv_job *sv_job_of_key(const struct sv_viewer *viewer, struct sv_job_key key)
{
	const uint32_t task = sv_idmap_find(&viewer->run->registry.task_ids, key.task);

	if (key.is_wakeup)
		return key.number && key.number <= viewer->wakeups.count
			       ? &viewer->wakeups.worst[key.number - 1]
			       : NULL;
	return task == SV_NONE ? NULL : sv_run_job(viewer->run, task, key.number);
}

static const struct sv_lane_slice *slice_under_cursor(const struct sv_viewer *viewer,
						      const struct sv_lane_row *row)
{
	const struct sv_lane *lane = sv_slices_of_lane(viewer, row);

	return lane ? sv_lane_at(lane, viewer->at.cursor_ns) : NULL;
}

bool sv_selected_span(const struct sv_viewer *viewer, struct sv_span_ref *ref)
{
	const struct sv_lane_row row = sv_lane_of_key(viewer, viewer->at.lane);
	const struct sv_lane_slice *slice =
		row.kind == SV_LANE_SPANS ? slice_under_cursor(viewer, &row) : NULL;

	if (slice)
		*ref = (struct sv_span_ref){ row.index, slice->job };
	return slice != NULL;
}

/* The job that was chosen outright, or that the span under the cursor stands for. */
static const struct sv_job *chosen_job(const struct sv_viewer *viewer)
{
	const struct sv_job *chosen = sv_job_of_key(viewer, viewer->at.job);
	struct sv_span_ref ref;

	return !chosen && sv_selected_span(viewer, &ref) ? sv_job_of_span(viewer->run, ref)
							 : chosen;
}

uint32_t sv_selected_task(const struct sv_viewer *viewer)
{
	const struct sv_job *chosen = chosen_job(viewer);
	const struct sv_lane_row row = sv_lane_of_key(viewer, viewer->at.lane);
	const struct sv_lane_slice *slice =
		row.kind == SV_LANE_CPU ? slice_under_cursor(viewer, &row) : NULL;

	if (chosen)
		return chosen->task;
	return sv_is_task_lane(row.kind) ? row.index : slice ? slice->who : SV_NONE;
}

const struct sv_job *sv_selected_job(const struct sv_viewer *viewer)
{
	const struct sv_job *chosen = chosen_job(viewer);
	const uint32_t task = sv_selected_task(viewer);

	if (chosen || task == SV_NONE)
		return chosen;

	const struct sv_stored_task *stored = sv_run_task(viewer->run, task);
	const struct sv_lane_slice *slice = sv_lane_at(&stored->lane, viewer->at.cursor_ns);

	return sv_run_job(
		viewer->run, task,
		slice ? slice->job
		      : (int64_t)sv_series_at_or(&stored->counters[SV_COUNTER_CURRENT_JOB],
						 viewer->at.cursor_ns, SV_NO_JOB));
}

uint32_t sv_selected_miss(const struct sv_viewer *viewer)
{
	const struct sv_misses *misses = viewer->misses;
	const struct sv_job *job = sv_selected_job(viewer);
	const uint32_t task = sv_selected_task(viewer);
	const int64_t time_ns = job ? sv_miss_of_job(viewer, job).time_ns : viewer->at.cursor_ns;

	for (size_t i = sv_misses_seek(misses, time_ns);
	     i < misses->list.count && misses->list.items[i].time_ns == time_ns; i++)
		if (misses->list.items[i].task == task && misses->list.items[i].job == job)
			return (uint32_t)i;
	return SV_NONE;
}

struct sv_range sv_chosen_range(const struct sv_viewer *viewer)
{
	const struct sv_range_choice *range = &viewer->range;

	return (struct sv_range){ sv_min(range->anchor_ns, range->other_ns),
				  sv_max(range->anchor_ns, range->other_ns) };
}

const struct sv_metrics *sv_range_metrics(struct sv_viewer *viewer)
{
	struct sv_range_choice *choice = &viewer->range;
	const struct sv_range range = sv_chosen_range(viewer);
	const struct sv_metrics *metrics = NULL;
	const bool at_once = viewer->printing || viewer->loading || !sv_is_large(viewer->run);
	const enum sv_range_outcome outcome =
		choice->active && range.from_ns != range.to_ns
			? sv_ask_range_metrics(viewer->run, range, at_once, &metrics)
			: SV_RANGE_DONE;

	choice->awaits_metrics = outcome == SV_RANGE_UNDER_WAY;
	sv_viewer_check_memory(viewer, outcome != SV_RANGE_NO_MEMORY);
	return metrics;
}
