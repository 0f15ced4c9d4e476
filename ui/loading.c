#include "ui/loading.h"

#include "ui/live.h"

enum {
	/* A key first brings the figures up to date, at a cost that grows with what has been read
	 * since they last were. So that is done this often anyway, unless there are so many tasks
	 * and tracks that they make most of the cost. */
	REFRESH_MS = 8,
	FEW_LANES = 4096,
};

#define NOT_RELOADED "Not reloaded: "

static void finish_load(struct sv_viewer *viewer, struct sv_document *doc, enum sv_step step,
			const struct sv_error *error)
{
	doc->loading = NULL;
	if (step == SV_STEP_FAILED && sv_trace_depends_on_params(doc->trace)) {
		sv_viewer_undo_or_fail(viewer, error);
	} else if (step == SV_STEP_FAILED) {
		sv_viewer_fail(viewer, error);
	} else if (sv_viewer_refresh(viewer) && !doc->loading) {
		if (viewer->startup.done && !viewer->deadlines.undone)
			sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Judged again: %s missed.",
				      sv_count(doc->run->metrics->totals.deadline_misses).text);
		if (!viewer->deadlines.undone)
			sv_viewer_say_warning(viewer, doc);
		viewer->deadlines.undone = false;
		viewer->startup.due = true;
	}
}

/* The old trace stays on screen unless the new one was read without an error. */
static void finish_reload(struct sv_viewer *viewer, struct sv_document *doc, enum sv_step step,
			  struct sv_error *error)
{
	if (step == SV_STEP_FAILED || !sv_trace_refresh(doc->loading, error)) {
		sv_viewer_complain(viewer, doc, NOT_RELOADED, error->text);
		sv_document_cancel_reload(doc);
		return;
	}
	sv_trace_free(doc->trace);
	sv_document_set_trace(doc, doc->loading);
	doc->loading = NULL;
	viewer->search.rows_left = 0;
	if (doc == viewer->doc)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Reloaded.");
	if (sv_viewer_refresh(viewer))
		sv_viewer_say_warning(viewer, doc);
}

/* For a large trace that has been read to its end. */
static void go_on_finishing(struct sv_viewer *viewer, struct sv_document *doc)
{
	doc->stale |= sv_trace_judge_more(doc->trace);
	/* The refresh may fail, or take a deadline back and have the trace read again. */
	if (doc->stale) {
		sv_viewer_refresh(viewer);
	} else if (!doc->finishing) {
		doc->finishing = sv_finishing_begin(doc->trace, &doc->tracks);
	} else if (sv_finishing_try_join(doc->finishing)) {
		doc->stale = true;
		finish_load(viewer, doc, SV_STEP_END, NULL);
	} else {
		viewer->unchanged = true;
	}
}

static void refresh_if_due(struct sv_viewer *viewer, const struct sv_run *run)
{
	const struct sv_host *host = viewer->display.host;

	if (!sv_is_large(run) || host->now_ms() < viewer->refreshed_ms + REFRESH_MS ||
	    run->registry.tasks.count + run->track_store.tracks.count > FEW_LANES)
		return;
	sv_viewer_refresh_documents(viewer);
	viewer->refreshed_ms = host->now_ms();
}

enum sv_step sv_load_step(struct sv_viewer *viewer, struct sv_document *doc)
{
	if (sv_is_growing(doc) && doc->trace->ended) {
		go_on_finishing(viewer, doc);
		return SV_STEP_MORE;
	}

	struct sv_trace *trace = doc->loading;
	const int64_t records = trace->run.registry.info.records;
	const unsigned restarts = trace->restarts;
	struct sv_error error;
	const enum sv_step step = sv_trace_advance(trace, &error);
	const bool moved = step != SV_STEP_WAIT || trace->run.registry.info.records != records ||
			   trace->restarts != restarts;

	doc->stale |= sv_is_growing(doc);
	if (step != SV_STEP_END && step != SV_STEP_FAILED)
		refresh_if_due(viewer, &trace->run);
	else if (!sv_is_growing(doc))
		finish_reload(viewer, doc, step, &error);
	else if (step == SV_STEP_FAILED || !sv_is_large(doc->run))
		finish_load(viewer, doc, step, &error);
	else
		sv_trace_judge_in_steps(trace);
	return moved ? SV_STEP_MORE : SV_STEP_WAIT;
}

void sv_stop_loading(struct sv_viewer *viewer)
{
	for (struct sv_document *doc; (doc = sv_loading_document(viewer)); doc->loading = NULL) {
		doc->stale |= sv_is_growing(doc);
		/* What has all been read is finished by the next refresh. */
		if (sv_is_growing(doc) && doc->trace->ended) {
			sv_trace_judge_rest(doc->trace);
			continue;
		}
		if (sv_is_growing(doc)) {
			viewer->done |= !sv_trace_stop(doc->trace, &viewer->failure);
			sv_viewer_say(
				viewer, SV_MESSAGE_PROBLEM,
				"Loading stopped: this is only the start of the trace. Ctrl-C again quits.");
		} else {
			sv_document_cancel_reload(doc);
			sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Reloading stopped.");
		}
	}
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

	doc->loading = sv_trace_begin(sv_reader_reopen(doc->trace->reader, viewer->options, &error),
				      viewer->options, SV_KEEP_RECORDS, &error);
	if (!doc->loading)
		sv_viewer_complain(viewer, doc, NOT_RELOADED, error.text);
}

void sv_start_reload(struct sv_viewer *viewer)
{
	struct sv_document *doc = viewer->doc;
	const bool follows = doc->live.follower;
	struct sv_error error;

	if (!follows && sv_loading_document(viewer)) {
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
