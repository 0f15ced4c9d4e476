#include "ui/live.h"

#include "ui/position.h"

void sv_live_free(struct sv_viewer *viewer)
{
	sv_follower_free(viewer->live.follower, viewer->trace);
	viewer->live = (struct sv_live){ 0 };
}

static void take_new_trace(struct sv_viewer *viewer)
{
	viewer->run = &viewer->trace->run;
	viewer->provisional = true;
	viewer->search.rows_left = 0;
	sv_tracks_free(&viewer->lanes.tracks);
}

/* Its reader may be the only way to it. */
static bool reads_first_input(const struct sv_viewer *viewer)
{
	return !viewer->live.follower && viewer->loading == viewer->trace &&
	       (!viewer->trace->reader->input.sniffed ||
		viewer->trace->reader->input.source.kind == SV_SOURCE_PIPE);
}

bool sv_live_start(struct sv_viewer *viewer, struct sv_error *error)
{
	const struct sv_follow_plan plan = { viewer->options, SV_KEEP_RECORDS,
					     viewer->settings->keep_bytes, false };
	const bool hands_over = reads_first_input(viewer), kept_newest = viewer->live.keeps_newest;
	struct sv_reader *reader =
		hands_over ? viewer->trace->reader
			   : sv_reader_reopen(viewer->trace->reader, viewer->options, error);
	struct sv_trace *trace = NULL;

	if (!reader)
		return false;
	if (hands_over) {
		sv_reader_rewind(reader);
		viewer->trace->reader = NULL;
	}

	struct sv_follower *follower = sv_follow_begin(reader, &plan, &trace, error);

	if (!follower && hands_over) {
		viewer->failure = *error;
		viewer->done = true;
	}
	if (!follower)
		return false;
	sv_live_free(viewer);
	if (viewer->loading != viewer->trace)
		sv_trace_free(viewer->loading);
	sv_trace_free(viewer->trace);
	viewer->trace = trace;
	take_new_trace(viewer);
	viewer->loading = trace;
	viewer->live = (struct sv_live){ follower, kept_newest, .has_shown = viewer->started,
					 .seen_misses = SV_UNKNOWN };
	return true;
}

/* A window that has been zoomed keeps its length. */
static void go_to_newest(struct sv_viewer *viewer)
{
	const struct sv_range extent = sv_trace_extent(viewer);
	struct sv_view_position *at = &viewer->at;
	const int64_t length_ns = sv_range_length(at->window);

	at->window.from_ns = sv_max(extent.from_ns, extent.to_ns - length_ns);
	at->window.to_ns = at->window.from_ns + length_ns;
	at->cursor_ns = extent.to_ns - 1;
	at->job.number = SV_NO_JOB;
	viewer->views[SV_VIEW_EVENTS].needs_finding = true;
}

bool sv_live_follow(struct sv_viewer *viewer, struct sv_error *error)
{
	struct sv_live *live = &viewer->live;

	if (viewer->printing)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "a printed timeline cannot follow its trace");
	if (viewer->pairing)
		return sv_fail(error, SV_ERROR_ARGUMENT, "two runs cannot be followed at once");
	if ((!live->follower || live->follower->input_over) && !sv_live_start(viewer, error))
		return false;
	live->keeps_newest = true;
	viewer->at.focus.number = SV_NO_JOB;
	viewer->at.studying = false;
	viewer->provisional = true;
	return true;
}

void sv_live_refreshed(struct sv_viewer *viewer)
{
	const struct sv_store *store = viewer->run->store;

	/* Its figures would be of only a part of it. */
	if (store->forgets && sv_chosen_range(viewer).from_ns < store->kept_from_ns)
		viewer->range.active = viewer->range.follows_cursor = false;
	if (viewer->live.keeps_newest)
		go_to_newest(viewer);
}

static int64_t misses_of(const struct sv_viewer *viewer)
{
	return sv_max(0, viewer->run->metrics->totals.deadline_misses);
}

bool sv_live_has_caught_up(const struct sv_viewer *viewer)
{
	return viewer->live.follower && viewer->live.seen_misses != SV_UNKNOWN;
}

int64_t sv_live_new_misses(const struct sv_viewer *viewer)
{
	return sv_live_has_caught_up(viewer)
		       ? sv_max(0, misses_of(viewer) - viewer->live.seen_misses)
		       : 0;
}

void sv_live_note_use(struct sv_viewer *viewer, int64_t cursor_ns)
{
	struct sv_live *live = &viewer->live;

	if (!live->follower || viewer->provisional)
		return;
	if (live->seen_misses != SV_UNKNOWN)
		live->seen_misses = misses_of(viewer);
	if (live->keeps_newest && viewer->at.cursor_ns != cursor_ns) {
		live->keeps_newest = false;
		/* What is being looked at must not shrink as the trace grows. */
		viewer->at.whole &= !viewer->loading;
	}
}

/* The opening window and the commands of the settings wait for the data that is there already. */
static void begin_use(struct sv_viewer *viewer)
{
	struct sv_live *live = &viewer->live;

	if (!sv_viewer_refresh(viewer))
		return;

	const int64_t cursor_ns = viewer->at.cursor_ns;

	live->seen_misses = misses_of(viewer);
	live->has_shown = true;
	live->keeps_newest &= viewer->started || !sv_is_windowed(viewer->opening);
	sv_viewer_begin_use(viewer);
	sv_live_note_use(viewer, cursor_ns);
}

static void tell_changes(struct sv_viewer *viewer)
{
	struct sv_live *live = &viewer->live;
	const struct sv_follower *follower = live->follower;

	if (live->reruns != follower->reruns && follower->caught_up) {
		live->reruns = follower->reruns;
		live->seen_misses = 0;
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Written anew, and loaded again.");
	}
	if (live->cuts != follower->retention.cuts) {
		viewer->views[viewer->at.view].needs_finding = true;
		if (!live->cuts)
			sv_viewer_say(
				viewer, SV_MESSAGE_NOTE,
				"Past --keep, the oldest detail goes. Counts stay exact; percentiles are unknown.");
		live->cuts = follower->retention.cuts;
	}
}

static void take_failure(struct sv_viewer *viewer, const struct sv_error *error)
{
	if (viewer->live.has_shown && error->code != SV_ERROR_MEMORY) {
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "%s", error->text);
		return;
	}
	viewer->failure = *error;
	viewer->done = true;
}

/* No more is coming, or none until a rerun. */
static void come_to_rest(struct sv_viewer *viewer)
{
	const struct sv_follower *follower = viewer->live.follower;

	viewer->loading = NULL;
	viewer->provisional = true;
	if (!viewer->trace->ended && !sv_trace_stop(viewer->trace, &viewer->failure))
		viewer->done = true;
	if (follower->at_limit)
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM,
			      "Following stopped: " SV_FOLLOW_AT_LIMIT ".");
	else if (sv_trace_is_final(viewer->trace) && sv_viewer_refresh(viewer))
		sv_viewer_tell_warning(viewer);
}

enum sv_step sv_live_work(struct sv_viewer *viewer)
{
	struct sv_live *live = &viewer->live;
	struct sv_follower *follower = live->follower;
	const bool was_loading = viewer->loading != NULL;
	struct sv_error error;
	const enum sv_step step = sv_follow_advance(follower, &viewer->trace, &error);
	const bool rests = step == SV_STEP_END || (sv_trace_is_final(viewer->trace) &&
						   !follower->reading && !follower->owes_pass);

	if (live->traces != follower->traces)
		take_new_trace(viewer);
	live->traces = follower->traces;
	viewer->worked_unseen =
		!follower->changed && step != SV_STEP_FAILED && rests != was_loading;
	viewer->provisional |= follower->changed;
	follower->changed = false;
	viewer->loading = rests ? NULL : viewer->trace;
	tell_changes(viewer);
	if (step == SV_STEP_FAILED)
		take_failure(viewer, &error);
	if (rests && was_loading)
		come_to_rest(viewer);
	if (follower->caught_up && live->seen_misses == SV_UNKNOWN)
		begin_use(viewer);
	return step == SV_STEP_FAILED || rests == was_loading ? SV_STEP_MORE : step;
}

bool sv_live_read_again(struct sv_viewer *viewer, struct sv_error *error)
{
	if (!sv_follow_again(viewer->live.follower, viewer->trace, error))
		return false;
	viewer->loading = viewer->trace;
	viewer->live.seen_misses = SV_UNKNOWN;
	return true;
}

void sv_live_stop(struct sv_viewer *viewer)
{
	/* With nothing read, there is nothing to stay for. */
	viewer->done |= viewer->live.follower->input_over || !viewer->run->registry.info.records;
	sv_follow_stop(viewer->live.follower, viewer->trace);
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Following stopped. Ctrl-C again quits.");
}
