/* Actions that move the cursor, the window and the selection. */
#include "ui/control/handlers.h"
#include "ui/timeline/timeline.h"

#include <string.h>

static void jump_in_timeline(struct sv_viewer *viewer)
{
	sv_push_history(viewer);
	sv_show_view(viewer, SV_VIEW_TIMELINE);
}

/* Parses a time on the clock of the axis. A bare number is in its unit. */
static bool parse_instant(const struct sv_document *doc, const char *text, int64_t *time_ns,
			  struct sv_error *error)
{
	const struct sv_clock clock = sv_run_clock(doc->run, 0);

	if (!sv_parse_time(text, clock.unit, time_ns, error))
		return false;
	*time_ns -= clock.origin_ns;
	return true;
}

bool sv_parse_range(const struct sv_document *doc, const char *text, struct sv_range *range,
		    struct sv_error *error)
{
	const size_t length = strcspn(text, " ");
	const struct sv_range extent = sv_trace_extent(doc);
	struct sv_figure first = { "" };

	if (!text[length] || length >= sizeof(first.text))
		return sv_fail(error, SV_ERROR_ARGUMENT, "give two times, such as 10ms 25ms");
	memcpy(first.text, text, length);
	if (!parse_instant(doc, first.text, &range->from_ns, error) ||
	    !parse_instant(doc, text + length + strspn(text + length, " "), &range->to_ns, error))
		return false;
	*range = (struct sv_range){ sv_max(range->from_ns, extent.from_ns),
				    sv_min(range->to_ns, extent.to_ns) };
	return range->from_ns < range->to_ns ||
	       sv_fail(error, SV_ERROR_ARGUMENT, "that holds none of the trace, which ends at %s",
		       sv_instant(extent.to_ns - 1, sv_run_clock(doc->run, 0)).text);
}

void sv_go_to_job(struct sv_viewer *viewer, const struct sv_job *job)
{
	sv_push_history(viewer);
	sv_focus_job(viewer->doc, job);
	sv_show_selection(viewer);
}

/* The index of the miss that a step leads to; it may be one beyond either end. */
static int64_t neighbouring_miss(const struct sv_document *doc, int direction)
{
	const struct sv_misses *misses = doc->misses;
	const uint32_t selected = sv_selected_miss(doc);
	const struct sv_miss *here = selected == SV_NONE ? NULL : &misses->list.items[selected];
	int64_t index = selected;

	/* If the cursor is merely inside a late job, the next miss is still that job's own. */
	if (!here || here->time_ns != doc->at.cursor_ns ||
	    (sv_miss_has_job(here) && doc->at.job.number == SV_NO_JOB))
		return (int64_t)sv_misses_seek(misses, doc->at.cursor_ns) - (direction < 0);
	do
		index += direction;
	while (index >= 0 && index < (int64_t)misses->list.count && !sv_miss_has_job(here) &&
	       !sv_miss_has_job(&misses->list.items[index]) &&
	       misses->list.items[index].time_ns == here->time_ns &&
	       misses->list.items[index].task == here->task);
	return index;
}

static void go_to_finding(struct sv_viewer *viewer, const struct sv_finding *finding)
{
	sv_push_history(viewer);
	sv_focus_finding(viewer->doc, finding);
	sv_show_selection(viewer);
}

static void step_to_finding(struct sv_viewer *viewer, int direction)
{
	const struct sv_findings *findings = viewer->doc->findings;
	const struct sv_job_key last = viewer->doc->at.focus;
	const int64_t count = (int64_t)findings->list.count;
	int64_t index = last.kind == SV_KEY_OF_FINDING && last.number ? last.number - INT64_C(1)
			: direction > 0                               ? -1
								      : 0;

	do
		index = (index + direction + count) % count;
	while (!findings->list.items[index].info.diagnosis);
	go_to_finding(viewer, &findings->list.items[index]);
}

bool sv_do_finding(const struct sv_call *call)
{
	const struct sv_findings *findings = call->doc->findings;
	const size_t count = findings ? findings->list.count : 0;
	int64_t rank;

	if (!sv_decimal_to_integer(call->argument, strlen(call->argument), &rank) || rank < 1 ||
	    rank > (int64_t)count)
		return sv_refuse(call, "give a finding's rank; there %s %zu",
				 sv_plural((int64_t)count, "is", "are"), count);
	if (findings->list.items[rank - 1].info.diagnosis)
		go_to_finding(call->viewer, &findings->list.items[rank - 1]);
	else
		sv_viewer_say(call->viewer, SV_MESSAGE_NOTE, "%s",
			      findings->list.items[rank - 1].info.summary);
	return true;
}

bool sv_do_miss(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_viewer *viewer = call->viewer;
	const int64_t count = (int64_t)doc->misses->list.count,
		      index = neighbouring_miss(doc, call->variant);

	if (sv_steps_through_findings(doc)) {
		step_to_finding(viewer, call->variant);
		return true;
	}
	if (doc->comparison && !doc->wakeups.count) {
		sv_step_to_changed_job(viewer, call->variant);
		return true;
	}
	if (doc->wakeups.count) {
		const int64_t ranks = (int64_t)doc->wakeups.count;
		const struct sv_job_key last = doc->at.focus;
		const int64_t rank =
			last.kind == SV_KEY_OF_WAKEUP && last.number
				? ((int64_t)last.number - 1 + call->variant + ranks) % ranks
				: 0;

		sv_go_to_job(viewer, &doc->wakeups.worst[rank]);
		return true;
	}
	if (!count) {
		sv_viewer_say(
			viewer, SV_MESSAGE_NOTE, "%s",
			doc->run->store->forgets && doc->run->metrics->totals.deadline_misses > 0
				? "The misses are all older than what is kept."
			: doc->growing                                ? "No miss so far."
			: sv_metrics_prove_no_miss(doc->run->metrics) ? "No deadline was missed."
			: doc->run->metrics->totals.deadline_misses == 0
				? "No miss was seen, but the trace may hide one."
				: "No deadlines are known; :deadline sets one.");
		return true;
	}
	if (index < 0 || index >= count)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s",
			      count == 1  ? "This is the only miss."
			      : index < 0 ? "Round to the last miss."
					  : "Round to the first miss.");
	sv_push_history(viewer);
	sv_focus_miss(doc, &doc->misses->list.items[(index + count) % count]);
	sv_show_selection(viewer);
	return true;
}

bool sv_do_sideways(const struct sv_call *call)
{
	if (call->view->type->sideways)
		call->view->type->sideways(call->view, call->variant);
	return true;
}

bool sv_do_vertical(const struct sv_call *call)
{
	sv_view_move(call->view, call->variant);
	return true;
}

bool sv_do_pan(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	const struct sv_range window = doc->at.window, extent = sv_trace_extent(doc);
	const int64_t step_ns = call->variant * (sv_range_length(window) / 2),
		      cursor_ns = doc->at.cursor_ns;
	const int64_t shift_ns = sv_clamp(step_ns, sv_min(0, extent.from_ns - window.from_ns),
					  sv_max(0, extent.to_ns - window.to_ns));

	if (!sv_on_timeline(call->viewer))
		return true;
	if (shift_ns)
		sv_set_window(doc, (struct sv_range){ window.from_ns + shift_ns,
						      window.to_ns + shift_ns });
	sv_set_cursor(doc, cursor_ns + (shift_ns ? shift_ns : step_ns / 2));
	return true;
}

bool sv_do_page(const struct sv_call *call)
{
	const int per_row = sv_on_timeline(call->viewer) ? sv_lines_per_lane(call->doc) : 1;
	const int64_t lines =
		call->variant * sv_max(1, sv_view_layout(call->view).list.rows / per_row - 1);

	if (call->view->id != SV_VIEW_HELP)
		call->view->top = (size_t)sv_max(0, (int64_t)call->view->top + lines);
	sv_view_move(call->view, lines);
	return true;
}

bool sv_do_row_end(const struct sv_call *call)
{
	sv_push_history(call->viewer);
	sv_view_move(call->view, call->variant * (int64_t)call->view->count);
	return true;
}

bool sv_do_time_end(const struct sv_call *call)
{
	if (!sv_on_timeline(call->viewer))
		return sv_do_row_end(call);
	sv_push_history(call->viewer);
	sv_set_cursor(call->doc, call->variant < 0 ? INT64_MIN : INT64_MAX);
	return true;
}

/* The index of the next or previous item, or `count`. `before` items start before the cursor, and
 * `up_to` start at or before it. */
static size_t neighbour(int direction, size_t before, size_t up_to, size_t count)
{
	return direction > 0 ? up_to : before ? before - 1 : count;
}

static bool step_to_job(struct sv_document *doc, uint32_t index, int direction)
{
	const struct sv_stored_task *task = sv_run_task(doc->run, index);
	const struct sv_job *keyed = sv_job_of_key(doc, doc->at.job, SV_LOCAL(sv_job)),
			    *chosen = keyed && keyed->task == index && !sv_is_stretch(keyed) ? keyed
											     : NULL;
	const size_t before = chosen ? sv_run_job_index(doc->run, chosen)
				     : sv_stored_job_seek(task, doc->at.cursor_ns);
	const size_t next =
		neighbour(direction, before,
			  chosen ? before + 1 : sv_stored_job_seek(task, doc->at.cursor_ns + 1),
			  task->jobs.count);

	if (next == task->jobs.count)
		return false;
	sv_set_cursor(doc, sv_stored_job(task, next).release_ns);
	doc->at.job = sv_key_of_job(doc, SV_COPIED(sv_stored_job(task, next)));
	return true;
}

static bool step_along_slices(struct sv_document *doc, const struct sv_lane *lane, int direction)
{
	const int64_t now_ns = doc->at.cursor_ns;
	const size_t next = neighbour(direction, sv_lane_started_before(lane, now_ns),
				      sv_lane_started_before(lane, now_ns + 1), lane->slices.count);

	if (next < lane->slices.count)
		sv_set_cursor(doc, sv_lane_slice(lane, next).start_ns);
	return next < lane->slices.count;
}

static bool step_along_instants(struct sv_document *doc, const struct sv_track *track,
				int direction)
{
	const int64_t now_ns = doc->at.cursor_ns;
	const size_t next = neighbour(direction, sv_instant_seek(track, now_ns),
				      sv_instant_seek(track, now_ns + 1), track->instants.count);

	if (next < track->instants.count)
		sv_set_cursor(doc, sv_track_instant(track, next).time_ns);
	return next < track->instants.count;
}

static bool step_along_series(struct sv_document *doc, const struct sv_series *series,
			      int direction)
{
	const int64_t now_ns = doc->at.cursor_ns;
	const size_t next = neighbour(direction, sv_series_count_up_to(series, now_ns - 1),
				      sv_series_count_up_to(series, now_ns), series->points.count);

	if (next < series->points.count)
		sv_set_cursor(doc, sv_series_point(series, next).time_ns);
	return next < series->points.count;
}

bool sv_do_step(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_viewer *viewer = call->viewer;
	const struct sv_lane_row *row = sv_selected_lane(&viewer->views[SV_VIEW_TIMELINE]);
	bool moved;

	if (!sv_on_timeline(call->viewer))
		return sv_do_vertical(call);
	if (!row || sv_is_heading(row->kind) || row->kind == SV_LANE_CPU_GROUP)
		return sv_refuse(call, "select one lane, rather than a group, to step along");
	if (row->kind == SV_LANE_TASK && sv_run_task(doc->run, row->index)->jobs.count)
		moved = step_to_job(doc, row->index, call->variant);
	else if (sv_slices_of_lane(doc, row))
		moved = step_along_slices(doc, sv_slices_of_lane(doc, row), call->variant);
	else if (row->kind == SV_LANE_INSTANTS)
		moved = step_along_instants(doc, sv_track_at(doc, row->index), call->variant);
	else
		moved = step_along_series(doc, sv_series_of_lane(doc, row), call->variant);
	if (!moved)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Nothing %s on this lane.",
			      call->variant > 0 ? "later" : "earlier");
	return true;
}

bool sv_do_zoom(const struct sv_call *call)
{
	if (sv_on_timeline(call->viewer))
		sv_zoom(call->doc, call->doc->at.cursor_ns, call->variant > 0);
	return true;
}

bool sv_do_fit(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_viewer *viewer = call->viewer;
	const struct sv_lane_row *row = sv_selected_lane(&viewer->views[SV_VIEW_TIMELINE]);
	const struct sv_lane *lane = sv_slices_of_lane(doc, row);
	const struct sv_lane_slice *slice =
		lane ? sv_lane_at(lane, doc->at.cursor_ns, SV_LOCAL(sv_lane_slice)) : NULL;
	const struct sv_job *job = sv_selected_job(doc, SV_LOCAL(sv_job));
	struct sv_range range = sv_chosen_range(doc);

	if (!doc->range.active || range.from_ns == range.to_ns) {
		if (!slice && !job)
			return sv_refuse(call,
					 "there is no range, job or slice under the cursor to fit");
		range = slice && (!job || row->kind == SV_LANE_CPU)
				? (struct sv_range){ slice->start_ns, slice->stop_ns }
				: sv_job_extent(doc, job);
	}
	jump_in_timeline(viewer);
	sv_zoom_to_range(doc, range);
	return true;
}

bool sv_do_whole(const struct sv_call *call)
{
	jump_in_timeline(call->viewer);
	call->doc->at.whole = true;
	sv_clear_focus(call->doc);
	return true;
}

bool sv_do_window(const struct sv_call *call)
{
	struct sv_range window;

	if (!sv_parse_range(call->doc, call->argument, &window, call->error))
		return false;
	jump_in_timeline(call->viewer);
	sv_set_window(call->doc, window);
	return true;
}

bool sv_do_goto(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_viewer *viewer = call->viewer;
	int64_t time_ns;

	if (strchr(call->argument, ':')) {
		const struct sv_job *job =
			sv_run_job_named(doc->run, call->argument, call->error, SV_LOCAL(sv_job));

		if (!job)
			return false;
		sv_go_to_job(viewer, job);
		return true;
	}
	if (!parse_instant(doc, call->argument, &time_ns, call->error))
		return false;
	if (!sv_range_holds(sv_trace_extent(doc), time_ns))
		return sv_refuse(
			call, "%s is outside the trace, which ends at %s", call->argument,
			sv_instant(doc->run->registry.info.end_ns, sv_run_clock(doc->run, 0)).text);
	sv_push_history(viewer);
	sv_set_cursor(doc, time_ns);
	sv_show_view(viewer, call->view->type->has_overview ? call->view->id : SV_VIEW_TIMELINE);
	return true;
}

bool sv_do_lane(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	struct sv_lane_key key;

	if (!sv_lane_named(call->doc, call->argument, &key, call->error))
		return false;
	jump_in_timeline(viewer);
	call->doc->at.lane = key;
	call->doc->at.job.number = SV_NO_JOB;
	sv_show_selection(viewer);
	return true;
}
