/* What the viewer does between keys: loading, reloading, and the work that follows a load. */
#include "analysis/explain/causes.h"
#include "ui/control/actions.h"
#include "ui/control/search.h"
#include "ui/position.h"
#include "ui/twin.h"

static bool show_opening(struct sv_viewer *viewer, struct sv_error *error)
{
	const struct sv_selection selection = { .window = viewer->opening,
						.absolute = viewer->options->selection.absolute };
	struct sv_scope scope = { 0 };

	if (!sv_scope_resolve(&scope, &selection, &viewer->run->registry, &viewer->run->track_store,
			      true, error))
		return false;
	if (sv_is_windowed(scope.window))
		sv_set_window(viewer, sv_clip_to_trace(scope.window, &viewer->run->registry.info));
	else if (viewer->untouched &&
		 sv_main_extent(viewer).from_ns > sv_trace_extent(viewer).from_ns)
		sv_set_window(viewer, sv_main_extent(viewer));
	return true;
}

void sv_viewer_begin_use(struct sv_viewer *viewer)
{
	if ((sv_loading(viewer) && !sv_live_has_caught_up(viewer)) || !sv_viewer_refresh(viewer))
		return;
	viewer->done |= (!viewer->started && !show_opening(viewer, &viewer->failure)) ||
			!sv_run_start_commands(viewer, &viewer->failure);
	viewer->started = true;
}

static void finish_first_load(struct sv_viewer *viewer, enum sv_step step,
			      const struct sv_error *error)
{
	viewer->loading = NULL;
	if (step == SV_STEP_FAILED && sv_trace_depends_on_params(viewer->trace)) {
		sv_viewer_fail_or_retract(viewer, error);
	} else if (step == SV_STEP_FAILED) {
		viewer->failure = *error;
		viewer->done = true;
	} else if (sv_viewer_refresh(viewer) && !viewer->loading) {
		if (viewer->started && !viewer->retracted)
			sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Judged again: %s missed.",
				      sv_count(viewer->run->metrics->totals.deadline_misses).text);
		if (!viewer->retracted)
			sv_viewer_tell_warning(viewer);
		viewer->retracted = false;
		sv_viewer_begin_use(viewer);
	}
}

/* The old trace stays on screen until the new one is known to be sound. */
static void finish_reload(struct sv_viewer *viewer, enum sv_step step, struct sv_error *error)
{
	struct sv_trace *loaded = viewer->loading;

	viewer->loading = NULL;
	if (step == SV_STEP_FAILED || !sv_trace_refresh(loaded, error)) {
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "Not reloaded: %s", error->text);
		sv_trace_free(loaded);
		return;
	}
	sv_trace_free(viewer->trace);
	sv_tracks_free(&viewer->lanes.tracks);
	viewer->trace = loaded;
	viewer->provisional = true;
	viewer->search.rows_left = 0;
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Reloaded.");
	if (sv_viewer_refresh(viewer))
		sv_viewer_tell_warning(viewer);
}

static enum sv_step load_on(struct sv_viewer *viewer)
{
	struct sv_error error;
	const bool first = viewer->loading == viewer->trace;
	const int64_t records = viewer->loading->run.registry.info.records;
	const unsigned restarts = viewer->loading->restarts;
	const uint64_t shortages = sv_shortages();
	enum sv_step step = sv_trace_advance(viewer->loading, &error);

	if (step != SV_STEP_FAILED && sv_shortages() != shortages) {
		sv_fail_memory(&error);
		step = SV_STEP_FAILED;
	}

	const bool moved = step != SV_STEP_WAIT ||
			   viewer->loading->run.registry.info.records != records ||
			   viewer->loading->restarts != restarts;

	viewer->provisional |= first;
	if (step == SV_STEP_END || step == SV_STEP_FAILED) {
		if (first)
			finish_first_load(viewer, step, &error);
		else
			finish_reload(viewer, step, &error);
	}
	return moved ? SV_STEP_MORE : SV_STEP_WAIT;
}

static enum sv_step work_on_twin(struct sv_viewer *viewer)
{
	struct sv_viewer *twin = &viewer->pairing->twin;
	const enum sv_step step = twin->done ? SV_STEP_END : load_on(twin);

	if (twin->loading && !twin->done)
		return step;
	if (twin->message.bytes.count && twin->message_kind == SV_MESSAGE_PROBLEM)
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "%c: %s",
			      sv_side_letter(sv_other_side(viewer->pairing->side)),
			      sv_text_string(&twin->message));
	sv_text_clear(&twin->message);
	if (sv_viewer_refresh(viewer))
		sv_viewer_begin_use(viewer);
	return SV_STEP_MORE;
}

/* What is left once a large trace has been read. */
static enum sv_step work_ahead(struct sv_viewer *viewer)
{
	viewer->worked_unseen = true;
	if (viewer->range.awaits_metrics) {
		sv_range_metrics(viewer);
		viewer->worked_unseen = viewer->range.awaits_metrics;
		viewer->views[SV_VIEW_METRICS].stale = true;
		return SV_STEP_MORE;
	}
	if (viewer->prepared || viewer->provisional || !sv_is_large(viewer->run))
		return SV_STEP_END;
	sv_viewer_check_memory(viewer, sv_prepare_causes(viewer->run, &viewer->prepared));
	return SV_STEP_MORE;
}

enum sv_step sv_viewer_work(struct sv_viewer *viewer)
{
	if (viewer->search.rows_left && sv_viewer_refresh(viewer)) {
		sv_search_on(viewer);
		return SV_STEP_MORE;
	}
	if (viewer->live.follower && !viewer->done)
		return sv_live_work(viewer);
	if (viewer->done)
		return SV_STEP_END;
	if (!sv_loading(viewer))
		return work_ahead(viewer);
	return viewer->loading ? load_on(viewer) : work_on_twin(viewer);
}

static void stop_loading(struct sv_viewer *viewer)
{
	if (viewer->loading == viewer->trace) {
		viewer->provisional = true;
		viewer->done |= !sv_trace_stop(viewer->trace, &viewer->failure);
		sv_viewer_say(
			viewer, SV_MESSAGE_PROBLEM,
			"Loading stopped: this is only the start of the trace. Ctrl-C again quits.");
	} else {
		sv_trace_free(viewer->loading);
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Reloading stopped.");
	}
	viewer->loading = NULL;
}

void sv_viewer_interrupt(struct sv_viewer *viewer)
{
	const bool follows = viewer->live.follower && viewer->loading;
	/* Half a run compares with nothing. */
	const bool can_stop = sv_loading(viewer) && (!viewer->pairing || viewer->started);

	if (viewer->search.rows_left) {
		viewer->search.rows_left = 0;
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Search stopped.");
	} else if (viewer->prompt.kind != SV_PROMPT_NONE && (follows || !sv_loading(viewer))) {
		viewer->prompt.kind = SV_PROMPT_NONE;
	} else if (follows) {
		sv_live_stop(viewer);
	} else if (can_stop) {
		if (viewer->loading)
			stop_loading(viewer);
		if (sv_loading(viewer))
			stop_loading(&viewer->pairing->twin);
	} else {
		viewer->done = true;
	}
}

/* A rerun may have come with a new scenario or platform. */
static bool reread_companions(struct sv_viewer *viewer, struct sv_error *error)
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

static void begin_reload(struct sv_viewer *viewer)
{
	struct sv_error error;

	viewer->loading =
		sv_trace_begin(sv_reader_reopen(viewer->trace->reader, viewer->options, &error),
			       viewer->options, SV_KEEP_RECORDS, &error);
	if (!viewer->loading)
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "Not reloaded: %s", error.text);
}

void sv_viewer_reload(struct sv_viewer *viewer)
{
	struct sv_error error;

	if (viewer->live.follower) {
		if (!reread_companions(viewer, &error) || !sv_live_start(viewer, &error))
			sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "Not reloaded: %s", error.text);
	} else if (sv_loading(viewer)) {
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Still loading.");
	} else if (!reread_companions(viewer, &error)) {
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "Not reloaded: %s", error.text);
	} else {
		begin_reload(viewer);
		if (viewer->pairing)
			begin_reload(&viewer->pairing->twin);
	}
}
