#include "ui/live.h"

#include "base/clock.h"

static void take_new_trace(struct sv_viewer *viewer, struct sv_trace *trace)
{
	sv_document_set_trace(viewer->doc, trace);
	viewer->search.rows_left = 0;
}

/* A pipe cannot be opened again, and an input that has yet to be read need not be. */
static bool keeps_reader(const struct sv_document *doc)
{
	const struct sv_input *input = &doc->trace->reader->input;

	return !doc->live.follower && doc->growing && !doc->trace->ended &&
	       (!input->sniffed || input->source.kind == SV_SOURCE_PIPE);
}

bool sv_live_start(struct sv_viewer *viewer, struct sv_error *error)
{
	struct sv_document *doc = viewer->doc;
	const struct sv_follow_plan plan = { viewer->options, SV_KEEP_RECORDS,
					     viewer->settings->keep_bytes, NULL };
	const bool hands_over = keeps_reader(doc);
	struct sv_reader *reader =
		hands_over ? doc->trace->reader
			   : sv_reader_reopen(doc->trace->reader, viewer->options, error);

	if (!reader)
		return false;
	if (hands_over) {
		sv_reader_rewind(reader);
		doc->trace->reader = NULL;
	}

	struct sv_follower *follower = sv_follow_begin(reader, &plan, sv_now_ms(), error);

	if (!follower && hands_over)
		sv_viewer_fail(viewer, error);
	if (!follower)
		return false;
	sv_document_free_traces(doc);
	take_new_trace(viewer, follower->trace);
	doc->growing = true;
	doc->live =
		(struct sv_live){ follower, doc->live.auto_scroll,
				  .was_shown = viewer->startup.done, .seen_misses = SV_UNKNOWN };
	return true;
}

bool sv_live_follow(struct sv_viewer *viewer, struct sv_error *error)
{
	struct sv_document *doc = viewer->doc;
	struct sv_live *live = &doc->live;

	if (viewer->display.printing)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "a printed timeline cannot follow its trace");
	if (doc->other)
		return sv_fail(error, SV_ERROR_ARGUMENT, "two runs cannot be followed at once");
	if ((!live->follower || !sv_follow_takes_input(live->follower)) &&
	    !sv_live_start(viewer, error))
		return false;
	live->auto_scroll = true;
	sv_clear_focus(doc);
	doc->at.on_focus = false;
	doc->stale = true;
	return true;
}

static int64_t miss_count(const struct sv_document *doc)
{
	return sv_max(0, doc->run->metrics->totals.deadline_misses);
}

bool sv_live_has_caught_up(const struct sv_document *doc)
{
	return doc->live.follower && doc->live.seen_misses != SV_UNKNOWN;
}

int64_t sv_live_new_misses(const struct sv_document *doc)
{
	return sv_live_has_caught_up(doc) ? sv_max(0, miss_count(doc) - doc->live.seen_misses) : 0;
}

void sv_live_after_command(struct sv_document *doc, int64_t cursor_ns)
{
	struct sv_live *live = &doc->live;

	if (!live->follower || doc->stale)
		return;
	if (live->seen_misses != SV_UNKNOWN)
		live->seen_misses = miss_count(doc);
	if (live->auto_scroll && doc->at.cursor_ns != cursor_ns) {
		live->auto_scroll = false;
		/* What the user is looking at must not shrink as the trace grows. */
		doc->at.whole &= !doc->growing;
	}
}

/* The start-up waits until the data that was there already has been read. */
static void on_caught_up(struct sv_viewer *viewer)
{
	struct sv_live *live = &viewer->doc->live;

	if (!sv_viewer_refresh(viewer))
		return;
	live->seen_misses = miss_count(viewer->doc);
	live->was_shown = true;
	live->auto_scroll &= viewer->startup.done || !sv_is_windowed(viewer->startup.window);
	viewer->startup.due = true;
}

static void say_changes(struct sv_viewer *viewer)
{
	struct sv_live *live = &viewer->doc->live;
	const struct sv_follower *follower = live->follower;

	if (live->reruns != follower->reruns && follower->progress == SV_FOLLOW_CAUGHT_UP) {
		live->reruns = follower->reruns;
		live->seen_misses = 0;
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Written anew, and loaded again.");
	}
	if (live->cuts != follower->retention.cuts) {
		viewer->view->needs_sync = true;
		if (!live->cuts)
			sv_viewer_say(
				viewer, SV_MESSAGE_NOTE,
				"Past --keep, the oldest detail goes. Counts stay exact; percentiles are unknown.");
		live->cuts = follower->retention.cuts;
	}
}

/* No more input is coming, or none until the file is written anew. */
static void on_input_end(struct sv_viewer *viewer)
{
	struct sv_document *doc = viewer->doc;

	doc->stale = true;
	if (!doc->trace->ended && !sv_trace_stop(doc->trace, &viewer->failure))
		viewer->done = true;
	if (doc->live.follower->input_state == SV_INPUT_AT_LIMIT)
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM,
			      "Following stopped: " SV_FOLLOW_AT_LIMIT ".");
	else if (sv_trace_is_final(doc->trace) && sv_viewer_refresh(viewer))
		sv_viewer_say_warning(viewer, doc);
}

enum sv_step sv_live_step(struct sv_viewer *viewer)
{
	struct sv_document *doc = viewer->doc;
	struct sv_live *live = &doc->live;
	struct sv_follower *follower = live->follower;
	const bool was_loading = doc->growing;
	struct sv_error error;
	const enum sv_step step = sv_follow_advance(follower, sv_now_ms(), &error);
	const bool ended = step != SV_STEP_FAILED && sv_follow_is_done(follower);

	if (live->traces != follower->traces)
		take_new_trace(viewer, follower->trace);
	live->traces = follower->traces;
	viewer->unchanged = !follower->changed && step != SV_STEP_FAILED && ended != was_loading;
	doc->stale |= follower->changed;
	follower->changed = false;
	doc->growing = !ended;
	say_changes(viewer);
	if (step == SV_STEP_FAILED && live->was_shown && error.code != SV_ERROR_MEMORY)
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "%s", error.text);
	else if (step == SV_STEP_FAILED)
		sv_viewer_fail(viewer, &error);
	if (ended && was_loading)
		on_input_end(viewer);
	if (follower->progress == SV_FOLLOW_CAUGHT_UP && live->seen_misses == SV_UNKNOWN)
		on_caught_up(viewer);
	return step == SV_STEP_FAILED || ended == was_loading ? SV_STEP_MORE : step;
}

void sv_live_stop(struct sv_viewer *viewer)
{
	struct sv_document *doc = viewer->doc;

	/* A second Ctrl-C quits, and so does the first if nothing has been read. */
	viewer->done |=
		!sv_follow_takes_input(doc->live.follower) || !doc->run->registry.info.records;
	sv_follow_stop(doc->live.follower, sv_now_ms());
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Following stopped. Ctrl-C again quits.");
}
