#include "ui/loading.h"

#include "ui/document/load.h"
#include "ui/live.h"

enum {
	/* A key first brings the figures up to date, at a cost that grows with what has been read
	 * since they last were. So that is done this often anyway, unless there are so many tasks
	 * and tracks that they make most of the cost. */
	REFRESH_MS = 8,
	FEW_LANES = 4096,
};

#define NOT_RELOADED "Not reloaded: "

static void finish_load(struct sv_viewer *viewer, struct sv_document *doc)
{
	if (!sv_viewer_refresh(viewer) || doc->growing)
		return;
	if (viewer->load.ending == SV_SAY_WARNING)
		sv_viewer_say_warning(viewer, doc);
	else if (viewer->load.ending == SV_SAY_OUTCOME)
		sv_viewer_say_outcome(viewer);
	if (!sv_viewer_is_growing(viewer))
		viewer->load = (struct sv_load_state){ 0 };
	viewer->startup.due = true;
}

static bool is_refresh_due(const struct sv_viewer *viewer, const struct sv_document *doc)
{
	const struct sv_run *run = doc->run;

	return sv_load_awaits_refresh(doc) ||
	       (doc->stale && sv_is_large(run) &&
		viewer->display.host->now_ms() >= viewer->load.refreshed_ms + REFRESH_MS &&
		run->registry.tasks.count + run->track_store.tracks.count <= FEW_LANES);
}

static enum sv_step load_step(struct sv_viewer *viewer, struct sv_document *doc)
{
	struct sv_error error;
	const enum sv_step step = sv_document_advance(doc, &error);

	viewer->unchanged = doc->finishing && doc->growing;
	if (step == SV_STEP_END) {
		finish_load(viewer, doc);
	} else if (step == SV_STEP_FAILED && sv_trace_depends_on_params(doc->trace)) {
		sv_viewer_undo_or_fail(viewer, &error);
	} else if (step == SV_STEP_FAILED) {
		sv_viewer_fail(viewer, &error);
	} else if (is_refresh_due(viewer, doc)) {
		sv_viewer_refresh_documents(viewer);
		viewer->load.refreshed_ms = viewer->display.host->now_ms();
	}
	return step;
}

static void finish_reload(struct sv_viewer *viewer, struct sv_document *doc)
{
	viewer->search.rows_left = 0;
	if (doc == viewer->doc)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Reloaded.");
	if (sv_viewer_refresh(viewer))
		sv_viewer_say_warning(viewer, doc);
}

/* The old trace stays on screen unless the new one is read without an error. */
static enum sv_step reload_step(struct sv_viewer *viewer, struct sv_document *doc)
{
	struct sv_document *replacement = doc->replacement;
	struct sv_error error;
	enum sv_step step = sv_document_advance(replacement, &error);

	if (replacement->growing && is_refresh_due(viewer, replacement)) {
		step = sv_step_of(sv_document_refresh(replacement, &error));
		viewer->load.refreshed_ms = viewer->display.host->now_ms();
	}
	if (step == SV_STEP_END && sv_document_end_reload(doc, &error)) {
		finish_reload(viewer, doc);
	} else if (step == SV_STEP_END || step == SV_STEP_FAILED) {
		sv_viewer_complain(viewer, doc, NOT_RELOADED, error.text);
		sv_document_cancel_reload(doc);
		/* The other document may have been reloaded, and is yet to be compared. */
		sv_viewer_refresh(viewer);
	}
	return step;
}

enum sv_step sv_load_step(struct sv_viewer *viewer, struct sv_document *doc)
{
	const enum sv_step step = doc->growing ? load_step(viewer, doc) : reload_step(viewer, doc);

	return step == SV_STEP_WAIT ? step : SV_STEP_MORE;
}

void sv_stop_loading(struct sv_viewer *viewer)
{
	struct sv_document *doc = viewer->doc;

	if (doc->replacement || (doc->other && doc->other->replacement)) {
		for (enum sv_side side = SV_A; side < SV_SIDES; side++)
			sv_document_cancel_reload(&viewer->documents[side]);
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Reloading stopped.");
		sv_viewer_refresh(viewer);
		return;
	}
	if (doc->trace->ended) {
		sv_viewer_say(viewer, SV_MESSAGE_NOTE,
			      "There is nothing left to read. Ctrl-C again quits.");
	} else {
		viewer->done |= !sv_document_stop_reading(doc, &viewer->failure);
		viewer->load.ending = doc->growing ? SV_SAY_NOTHING : SV_SAY_WARNING;
		/* The first window and commands were meant for the whole trace. */
		viewer->startup.commands_run = viewer->settings->commands.count;
		viewer->startup.done = true;
		sv_viewer_say(
			viewer, SV_MESSAGE_PROBLEM,
			"Loading stopped: this is only the start of the trace. Ctrl-C again quits.");
	}
	viewer->load.interrupted = doc->growing;
}

/* A rerun may have come with a new scenario or platform file. */
static bool reread_option_files(struct sv_viewer *viewer, struct sv_error *error)
{
	for (size_t i = 0; i < viewer->settings->given.count; i++) {
		const struct sv_given_option *given = &viewer->settings->given.items[i];
		struct stat status;

		if ((given->option == SV_OPTION_SCENARIO || given->option == SV_OPTION_PLATFORM) &&
		    stat(given->argument, &status) == 0 && S_ISREG(status.st_mode) &&
		    !sv_options_set(viewer->options, given->option, given->argument, error))
			return false;
	}
	return true;
}

static void reopen(struct sv_viewer *viewer, struct sv_document *doc)
{
	struct sv_error error;

	if (!sv_document_begin_reload(doc, &error))
		sv_viewer_complain(viewer, doc, NOT_RELOADED, error.text);
}

void sv_start_reload(struct sv_viewer *viewer)
{
	struct sv_document *doc = viewer->doc;
	const bool follows = doc->live.follower;
	struct sv_error error;

	if (!follows && (sv_loading_document(viewer) || sv_diff_is_under_way(&viewer->diff))) {
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Still loading.");
	} else if (!reread_option_files(viewer, &error) ||
		   (follows && !sv_live_start(viewer, &error))) {
		sv_viewer_complain(viewer, doc, NOT_RELOADED, error.text);
	} else if (!follows) {
		if (doc->other)
			reopen(viewer, doc->other);
		reopen(viewer, doc);
	}
}
