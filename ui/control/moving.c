/* Actions that change where the user is. */
#include "ui/control/handlers.h"
#include "ui/position.h"
#include "ui/twin.h"

#include <string.h>

static bool on_timeline(const struct sv_viewer *viewer)
{
	return viewer->at.view == SV_VIEW_TIMELINE;
}

static void jump_in_timeline(struct sv_viewer *viewer)
{
	sv_remember_position(viewer);
	sv_show_view(viewer, SV_VIEW_TIMELINE);
}

/* A time as the user types it: on the clock of the axis, and in its unit if it has none. */
static bool parse_instant(const struct sv_viewer *viewer, const char *text, int64_t *time_ns,
			  struct sv_error *error)
{
	const struct sv_clock clock = sv_run_clock(viewer->run, 0);

	if (!sv_parse_time(text, clock.unit, time_ns, error))
		return false;
	*time_ns -= clock.origin_ns;
	return true;
}

bool sv_parse_range(const struct sv_viewer *viewer, const char *text, struct sv_range *range,
		    struct sv_error *error)
{
	const size_t length = strcspn(text, " ");
	const struct sv_range extent = sv_trace_extent(viewer);
	struct sv_figure first = { "" };

	if (!text[length] || length >= sizeof(first.text))
		return sv_fail(error, SV_ERROR_ARGUMENT, "give two times, such as 10ms 25ms");
	memcpy(first.text, text, length);
	if (!parse_instant(viewer, first.text, &range->from_ns, error) ||
	    !parse_instant(viewer, text + length + strspn(text + length, " "), &range->to_ns,
			   error))
		return false;
	*range = (struct sv_range){ sv_max(range->from_ns, extent.from_ns),
				    sv_min(range->to_ns, extent.to_ns) };
	return range->from_ns < range->to_ns ||
	       sv_fail(error, SV_ERROR_ARGUMENT, "that holds none of the trace, which ends at %s",
		       sv_instant(extent.to_ns - 1, sv_run_clock(viewer->run, 0)).text);
}

void sv_go_to_job(struct sv_viewer *viewer, const struct sv_job *job)
{
	const struct sv_miss subject = sv_miss_of_job(viewer, job);

	sv_remember_position(viewer);
	sv_frame_miss(viewer, &subject);
}

/* The index of the miss that a step leads to; it may be one beyond either end. */
static int64_t neighbouring_miss(const struct sv_viewer *viewer, int direction)
{
	const struct sv_misses *misses = viewer->misses;
	const uint32_t selected = sv_selected_miss(viewer);
	const struct sv_miss *here = selected == SV_NONE ? NULL : &misses->list.items[selected];
	int64_t index = selected;

	/* Being somewhere in a late job is not yet having been shown its miss. */
	if (!here || here->time_ns != viewer->at.cursor_ns ||
	    (here->job && viewer->at.job.number == SV_NO_JOB))
		return (int64_t)sv_misses_seek(misses, viewer->at.cursor_ns) - (direction < 0);
	do
		index += direction;
	while (index >= 0 && index < (int64_t)misses->list.count && !here->job &&
	       !misses->list.items[index].job &&
	       misses->list.items[index].time_ns == here->time_ns &&
	       misses->list.items[index].task == here->task);
	return index;
}

bool sv_do_miss(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	const int64_t count = (int64_t)viewer->misses->list.count,
		      index = neighbouring_miss(viewer, call->variant);

	if (sv_comparison_of(viewer) && !viewer->wakeups.count) {
		sv_step_to_changed_job(viewer, call->variant);
		return true;
	}
	if (viewer->wakeups.count) {
		const int64_t ranks = (int64_t)viewer->wakeups.count;
		const struct sv_job_key last = viewer->at.focus;
		const int64_t rank =
			last.is_wakeup && last.number
				? ((int64_t)last.number - 1 + call->variant + ranks) % ranks
				: 0;

		sv_go_to_job(viewer, &viewer->wakeups.worst[rank]);
		return true;
	}
	if (!count) {
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s",
			      viewer->run->store->forgets &&
					      viewer->run->metrics->totals.deadline_misses > 0
				      ? "The misses are all older than what is kept."
			      : viewer->loading ? "No miss so far."
			      : viewer->run->metrics->totals.deadline_misses == 0
				      ? "No deadline was missed."
				      : "No deadlines are known; :deadline sets one.");
		return true;
	}
	if (index < 0 || index >= count)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s",
			      count == 1  ? "This is the only miss."
			      : index < 0 ? "Round to the last miss."
					  : "Round to the first miss.");
	sv_remember_position(viewer);
	sv_frame_miss(viewer, &viewer->misses->list.items[(index + count) % count]);
	return true;
}

bool sv_do_sideways(const struct sv_call *call)
{
	const struct sv_view *view = sv_view_of(call->viewer->at.view);

	if (view->sideways)
		view->sideways(call->viewer, call->variant);
	return true;
}

bool sv_do_vertical(const struct sv_call *call)
{
	sv_view_move(call->viewer, call->variant);
	return true;
}

bool sv_do_pan(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	const struct sv_range window = viewer->at.window, extent = sv_trace_extent(viewer);
	const int64_t step_ns = call->variant * (sv_range_length(window) / 2),
		      cursor_ns = viewer->at.cursor_ns;
	const int64_t shift_ns = sv_clamp(step_ns, sv_min(0, extent.from_ns - window.from_ns),
					  sv_max(0, extent.to_ns - window.to_ns));

	if (!on_timeline(viewer))
		return true;
	if (shift_ns)
		sv_set_window(viewer, (struct sv_range){ window.from_ns + shift_ns,
							 window.to_ns + shift_ns });
	sv_set_cursor(viewer, cursor_ns + (shift_ns ? shift_ns : step_ns / 2));
	return true;
}

bool sv_do_page(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	struct sv_view_state *state = &viewer->views[viewer->at.view];
	const int64_t lines =
		call->variant *
		sv_max(1, sv_layout_of(viewer, viewer->at.view).list.rows /
					  (on_timeline(viewer) ? sv_lines_a_lane(viewer) : 1) -
				  1);

	if (viewer->at.view != SV_VIEW_HELP)
		state->top = (size_t)sv_max(0, (int64_t)state->top + lines);
	sv_view_move(viewer, lines);
	return true;
}

bool sv_do_row_end(const struct sv_call *call)
{
	sv_remember_position(call->viewer);
	sv_view_move(call->viewer,
		     call->variant * (int64_t)call->viewer->views[call->viewer->at.view].count);
	return true;
}

bool sv_do_time_end(const struct sv_call *call)
{
	if (!on_timeline(call->viewer))
		return sv_do_row_end(call);
	sv_remember_position(call->viewer);
	sv_set_cursor(call->viewer, call->variant < 0 ? INT64_MIN : INT64_MAX);
	return true;
}

/* Of so many items, `up_to` start at or before the cursor and `before` start before it. */
static size_t neighbour(int direction, size_t before, size_t up_to, size_t count)
{
	return direction > 0 ? up_to : before ? before - 1 : count;
}

static bool step_to_job(struct sv_viewer *viewer, uint32_t index, int direction)
{
	const struct sv_stored_task *task = sv_run_task(viewer->run, index);
	const struct sv_job *keyed = sv_job_of_key(viewer, viewer->at.job),
			    *chosen = keyed && keyed->task == index && !sv_is_wakeup(keyed) ? keyed
											    : NULL;
	const size_t before = chosen ? (size_t)(chosen - task->jobs.items)
				     : sv_stored_job_seek(task, viewer->at.cursor_ns);
	const size_t next =
		neighbour(direction, before,
			  chosen ? before + 1 : sv_stored_job_seek(task, viewer->at.cursor_ns + 1),
			  task->jobs.count);

	if (next == task->jobs.count)
		return false;
	sv_set_cursor(viewer, task->jobs.items[next].release_ns);
	viewer->at.job =
		(struct sv_job_key){ viewer->at.lane.id, task->jobs.items[next].number, false };
	return true;
}

/* Over an array in order of the time at `key_offset`. */
static bool step_along(struct sv_viewer *viewer, const void *items, size_t count, size_t item_size,
		       size_t key_offset, int direction)
{
	const int64_t now_ns = viewer->at.cursor_ns;
	const size_t next = neighbour(
		direction, sv_count_up_to(items, count, item_size, key_offset, now_ns - 1),
		sv_count_up_to(items, count, item_size, key_offset, now_ns), count);

	if (next < count)
		sv_set_cursor(viewer, *(const int64_t *)((const char *)items + next * item_size +
							 key_offset));
	return next < count;
}

#define STEP_ALONG(viewer, array, member, direction)                                               \
	step_along(viewer, (array).items, (array).count, sizeof(*(array).items),                   \
		   offsetof(typeof(*(array).items), member), direction)

static bool step_along_series(struct sv_viewer *viewer, const struct sv_series *series,
			      int direction)
{
	const int64_t now_ns = viewer->at.cursor_ns;
	const size_t next = neighbour(direction, sv_series_count_up_to(series, now_ns - 1),
				      sv_series_count_up_to(series, now_ns), series->points.count);

	if (next < series->points.count)
		sv_set_cursor(viewer, sv_series_point(series, next).time_ns);
	return next < series->points.count;
}

bool sv_do_step(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	const struct sv_lane_row *row = sv_selected_lane(viewer);
	bool moved;

	if (!on_timeline(viewer))
		return sv_do_vertical(call);
	if (!row || sv_is_heading(row->kind) || row->kind == SV_LANE_CPU_GROUP)
		return sv_fail(call->error, SV_ERROR_ARGUMENT,
			       "select one lane, rather than a group, to step along");
	if (row->kind == SV_LANE_TASK && sv_run_task(viewer->run, row->index)->jobs.count)
		moved = step_to_job(viewer, row->index, call->variant);
	else if (sv_slices_of_lane(viewer, row))
		moved = STEP_ALONG(viewer, sv_slices_of_lane(viewer, row)->slices, start_ns,
				   call->variant);
	else if (row->kind == SV_LANE_INSTANTS)
		moved = STEP_ALONG(viewer,
				   viewer->run->track_store.tracks.items[row->index].instants,
				   time_ns, call->variant);
	else
		moved = step_along_series(viewer, sv_series_of_lane(viewer, row), call->variant);
	if (!moved)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Nothing %s on this lane.",
			      call->variant > 0 ? "later" : "earlier");
	return true;
}

bool sv_do_zoom(const struct sv_call *call)
{
	if (on_timeline(call->viewer))
		sv_zoom(call->viewer, call->viewer->at.cursor_ns, call->variant > 0);
	return true;
}

bool sv_do_fit(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	const struct sv_lane_row *row = sv_selected_lane(viewer);
	const struct sv_lane *lane = sv_slices_of_lane(viewer, row);
	const struct sv_lane_slice *slice = lane ? sv_lane_at(lane, viewer->at.cursor_ns) : NULL;
	const struct sv_job *job = sv_selected_job(viewer);
	struct sv_range range = sv_chosen_range(viewer);

	if (!viewer->range.active || range.from_ns == range.to_ns) {
		if (!slice && !job)
			return sv_fail(call->error, SV_ERROR_ARGUMENT,
				       "there is no range, job or slice under the cursor to fit");
		range = slice && (!job || row->kind == SV_LANE_CPU)
				? (struct sv_range){ slice->start_ns, slice->stop_ns }
				: sv_job_extent(viewer, job);
	}
	jump_in_timeline(viewer);
	sv_frame_range(viewer, range);
	return true;
}

bool sv_do_whole(const struct sv_call *call)
{
	jump_in_timeline(call->viewer);
	call->viewer->at.whole = true;
	call->viewer->at.focus.number = SV_NO_JOB;
	call->viewer->views[SV_VIEW_TIMELINE].stale = true;
	return true;
}

bool sv_do_window(const struct sv_call *call)
{
	struct sv_range window;

	if (!sv_parse_range(call->viewer, call->argument, &window, call->error))
		return false;
	jump_in_timeline(call->viewer);
	sv_set_window(call->viewer, window);
	return true;
}

bool sv_do_goto(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	int64_t time_ns;

	if (strchr(call->argument, ':')) {
		const struct sv_job *job =
			sv_run_job_named(viewer->run, call->argument, call->error);

		if (!job)
			return false;
		sv_go_to_job(viewer, job);
		return true;
	}
	if (!parse_instant(viewer, call->argument, &time_ns, call->error))
		return false;
	if (!sv_range_holds(sv_trace_extent(viewer), time_ns))
		return sv_fail(
			call->error, SV_ERROR_ARGUMENT, "%s is outside the trace, which ends at %s",
			call->argument,
			sv_instant(viewer->run->registry.info.end_ns, sv_run_clock(viewer->run, 0))
				.text);
	sv_remember_position(viewer);
	sv_set_cursor(viewer, time_ns);
	sv_show_view(viewer, viewer->at.view == SV_VIEW_EVENTS ? SV_VIEW_EVENTS : SV_VIEW_TIMELINE);
	return true;
}

bool sv_do_lane(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	struct sv_lane_key key;

	if (!sv_lane_named(viewer, call->argument, &key, call->error))
		return false;
	jump_in_timeline(viewer);
	viewer->at.lane = key;
	viewer->at.job.number = SV_NO_JOB;
	sv_reveal_lane(viewer);
	return true;
}

bool sv_do_open(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	const struct sv_view *view = sv_view_of(viewer->at.view);
	const struct sv_view_state *state = &viewer->views[viewer->at.view];

	if (!view->open || !state->count)
		return true;
	if (on_timeline(viewer) && sv_is_heading(viewer->at.lane.kind))
		return sv_do_fold(call);
	sv_remember_position(viewer);
	view->open(viewer, state->selected);
	sv_reveal_lane(viewer);
	sv_show_view(viewer, SV_VIEW_TIMELINE);
	return true;
}
