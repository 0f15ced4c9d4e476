/* Actions that follow a relation: a flow, a wake-up, the blame for a wait, or an inversion. */
#include "analysis/explain/interferers.h"
#include "analysis/spans/metrics.h"
#include "ui/control/handlers.h"

#include <stdlib.h>
#include <string.h>

/* Follows the span's flow: the first from the cursor on, if it has several, or else that of a span
 * within it. */
static bool follow_flow(struct sv_viewer *viewer, struct sv_span_ref ref, bool onwards)
{
	struct sv_document *doc = viewer->doc;
	const struct sv_track_store *track_store = &doc->run->track_store;
	const struct sv_span span = sv_track_store_span(track_store, ref);
	const struct sv_range extent = { span.start_ns,
					 sv_span_end(&span, doc->run->registry.info.end_ns) + 1 };
	const struct sv_flow *best = NULL;
	int best_rank = 0;

	for (const struct sv_flow *flow = track_store->flows.items;
	     flow && flow < track_store->flows.items + track_store->flows.count; flow++) {
		const struct sv_span_ref end = onwards ? flow->from : flow->to;
		const int64_t time_ns = onwards ? flow->from_ns : flow->to_ns;
		const int rank = 1 + 2 * (end.span == ref.span) + (time_ns >= doc->at.cursor_ns);

		if (end.track != ref.track || end.span < ref.span ||
		    !sv_range_holds(extent, sv_track_store_span(track_store, end).start_ns))
			continue;
		if (!best || rank > best_rank ||
		    (rank == best_rank && time_ns < (onwards ? best->from_ns : best->to_ns))) {
			best = flow;
			best_rank = rank;
		}
	}
	if (!best)
		return false;
	sv_push_history(viewer);
	sv_select_span(doc, onwards ? best->to : best->from, onwards ? best->to_ns : best->from_ns);
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s %s, %s apart.", onwards ? "Along" : "Back along",
		      sv_names_text(&track_store->names, best->name),
		      sv_duration(llabs(best->to_ns - best->from_ns)).text);
	sv_show_selection(viewer);
	return true;
}

static void go_to_task(struct sv_viewer *viewer, uint32_t task, int64_t time_ns)
{
	sv_push_history(viewer);
	sv_select_lane(viewer->doc, SV_LANE_TASK, task);
	sv_set_cursor(viewer->doc, time_ns);
	sv_show_selection(viewer);
}

static bool follow_to_woken(struct sv_viewer *viewer, uint32_t waker)
{
	struct sv_document *doc = viewer->doc;
	const struct sv_store *store = doc->run->store;
	int64_t first_ns = INT64_MAX;
	uint32_t woken = SV_NONE;

	for (uint32_t task = 0; task < store->tasks.count; task++) {
		const struct sv_point_events *points = &store->tasks.items[task].points;

		for (size_t i = sv_point_events_seek(points, doc->at.cursor_ns);
		     i < points->list.count && sv_stored_point(points, i).time_ns < first_ns; i++) {
			if (sv_stored_point(points, i).kind == SV_POINT_WOKEN &&
			    sv_stored_point(points, i).where == waker) {
				first_ns = sv_stored_point(points, i).time_ns;
				woken = task;
			}
		}
	}
	if (woken != SV_NONE) {
		go_to_task(viewer, woken, first_ns);
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s woke %s here.",
			      sv_run_label(doc->run, waker), sv_run_label(doc->run, woken));
	}
	return woken != SV_NONE;
}

/* Follows the wake-up that ends the sleep under the cursor, or else the last one before it. */
static bool follow_to_waker(struct sv_viewer *viewer, uint32_t index)
{
	struct sv_document *doc = viewer->doc;
	const struct sv_stored_task *task = sv_run_task(doc->run, index);
	const struct sv_series *blocked = &task->counters[SV_COUNTER_BLOCKED];
	const int64_t now_ns = doc->at.cursor_ns,
		      by_ns = sv_series_at(blocked, now_ns) > 0
				      ? sv_min(sv_series_next_change(blocked, now_ns),
					       INT64_MAX - 1)
				      : now_ns;

	for (size_t i = sv_point_events_seek(&task->points, by_ns + 1); i-- > 0;) {
		const struct sv_stored_point_event point = sv_stored_point(&task->points, i);

		if (point.kind != SV_POINT_WOKEN)
			continue;
		go_to_task(viewer, point.where == SV_NONE ? index : point.where, point.time_ns);
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s woke %s here.",
			      point.where == SV_NONE
				      ? "No task, but a timer, an interrupt or the kernel,"
				      : sv_run_label(doc->run, point.where),
			      sv_run_label(doc->run, index));
		return true;
	}
	return false;
}

/* Goes to the job that this one queued behind, or to the task that it waited longest behind, if
 * either delay outweighs its sleep. */
static bool follow_blame(struct sv_viewer *viewer, const struct sv_job *job)
{
	struct sv_document *doc = viewer->doc;
	const int64_t waiting_ns = sv_job_waiting_ns(job);
	const uint32_t index = sv_run_job_index(doc->run, job);
	struct sv_interferers holders = { 0 };

	if (sv_max(job->backlog_ns, waiting_ns) <= job->blocked_ns)
		return false;
	if (job->backlog_ns > waiting_ns && index > 0) {
		sv_go_to_job(viewer,
			     sv_run_job_at(doc->run, job->task, index - 1, SV_LOCAL(sv_job)));
		return true;
	}
	sv_must(sv_find_interferers(doc->run, job, SV_NAMED_INTERFERERS, &holders));

	const bool found = holders.list.count;

	if (found) {
		const struct sv_interferer interferer = holders.list.items[0];
		const struct sv_lane *lane = &sv_run_task(doc->run, interferer.task)->lane;

		go_to_task(viewer, interferer.task,
			   sv_max(job->release_ns + job->backlog_ns,
				  sv_lane_slice(lane, sv_lane_seek(lane, job->release_ns +
										 job->backlog_ns))
					  .start_ns));
		sv_viewer_say(
			viewer, SV_MESSAGE_NOTE, "%s held a processor for %s while %s waited.",
			sv_run_label(doc->run, interferer.task),
			sv_duration(interferer.held_ns).text, sv_run_label(doc->run, job->task));
	}
	sv_interferers_free(&holders);
	return found;
}

bool sv_do_follow(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_viewer *viewer = call->viewer;
	const bool onwards = call->variant > 0;
	const uint32_t task = sv_selected_task(doc);
	const struct sv_job *job = sv_selected_job(doc, SV_LOCAL(sv_job));
	struct sv_span_ref ref;

	if (sv_selected_span(doc, &ref))
		return follow_flow(viewer, ref, onwards) ||
		       sv_refuse(call, "no flow %s this span", onwards ? "leaves" : "enters");
	if (task == SV_NONE)
		return sv_refuse(call, "select a span or a task to follow");
	if (onwards)
		return follow_to_woken(viewer, task) ||
		       sv_refuse(call, "%s wakes no task from here on",
				 sv_run_label(doc->run, task));
	return (job && !sv_is_stretch(job) && follow_blame(viewer, job)) ||
	       follow_to_waker(viewer, task) ||
	       sv_refuse(call, "no other task woke %s or held it up here",
			 sv_run_label(doc->run, task));
}

static bool comes_before(const struct sv_track_store *track_store, struct sv_span_ref a,
			 int64_t time_ns, uint32_t track)
{
	return sv_track_store_span(track_store, a).start_ns != time_ns
		       ? sv_track_store_span(track_store, a).start_ns < time_ns
		       : a.track < track;
}

/* The track's nearest inversion beyond that time and track, or a span of SV_NONE. */
static struct sv_span_ref inversion_beyond(const struct sv_run *run, uint32_t index,
					   int64_t time_ns, uint32_t from_track, int direction)
{
	const struct sv_track *track = &run->track_store.tracks.items[index];
	const bool same_time_counts = from_track == SV_NONE ? direction > 0
				      : direction > 0       ? index > from_track
							    : index < from_track;
	int64_t at = (int64_t)sv_span_seek(track, time_ns + ((direction > 0) != same_time_counts)) -
		     (direction < 0);

	while (at >= 0 && at < (int64_t)track->spans.count &&
	       !sv_run_selects_span(run, index, SV_COPIED(sv_track_span(track, (size_t)at))))
		at += direction;
	return (struct sv_span_ref){ index, at >= 0 && at < (int64_t)track->spans.count
						    ? (uint32_t)at
						    : SV_NONE };
}

bool sv_do_inversion(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_viewer *viewer = call->viewer;
	const struct sv_track_store *track_store = &doc->run->track_store;
	struct sv_span_ref here = { SV_NONE, SV_NONE }, best = here;

	if (!doc->run->registry.info.checked_inversions || !track_store->arranged)
		return sv_refuse(call,
				 "the G-EDF check needs a LITMUS^RT recording with switch records");

	const int64_t from_ns = sv_selected_span(doc, &here)
					? sv_track_store_span(track_store, here).start_ns
					: doc->at.cursor_ns;

	for (uint32_t index = 0; index < track_store->tracks.count; index++) {
		const struct sv_span_ref found =
			track_store->tracks.items[index].kind == SV_TRACK_INVERSIONS
				? inversion_beyond(doc->run, index, from_ns, here.track,
						   call->variant)
				: best;

		if (found.span != SV_NONE &&
		    (best.span == SV_NONE ||
		     comes_before(track_store, found,
				  sv_track_store_span(track_store, best).start_ns,
				  best.track) == (call->variant > 0)))
			best = found;
	}
	if (best.span == SV_NONE)
		return sv_refuse(call, "there is no %s inversion",
				 call->variant > 0 ? "later" : "earlier");

	const struct sv_span span = sv_track_store_span(track_store, best);

	sv_push_history(viewer);
	sv_zoom_to_range(doc, (struct sv_range){ span.start_ns - span.self_ns,
						 span.stop_ns + span.self_ns });
	sv_select_span(doc, best, span.start_ns);
	sv_show_selection(viewer);
	return true;
}

bool sv_do_wakeup(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	int64_t rank;

	if (!sv_decimal_to_integer(call->argument, strlen(call->argument), &rank) || rank < 1 ||
	    rank > (int64_t)call->doc->wakeups.count)
		return sv_refuse(
			call, "%zu wake-ups are ranked; they are only where no deadline is known",
			call->doc->wakeups.count);

	sv_go_to_job(viewer, &call->doc->wakeups.worst[rank - 1]);
	return true;
}
