#include "ui/viewer.h"

#include "analysis/causes.h"
#include "analysis/range_study.h"
#include "ui/control/actions.h"
#include "ui/control/configuration.h"
#include "ui/control/search.h"
#include "ui/place.h"
#include "ui/twin.h"

#include <stdlib.h>
#include <string.h>

void sv_viewer_say(struct sv_viewer *viewer, enum sv_message_kind kind, const char *format, ...)
{
	va_list arguments;

	sv_text_clear(&viewer->message);
	va_start(arguments, format);
	sv_text_vformat(&viewer->message, format, arguments);
	va_end(arguments);
	viewer->message_kind = kind;
	sv_viewer_check_memory(viewer, !viewer->message.failed);
}

bool sv_viewer_check_memory(struct sv_viewer *viewer, bool sound)
{
	if (!sound && !viewer->done) {
		sv_fail_memory(&viewer->failure);
		viewer->done = true;
	}
	return sound;
}

void sv_viewer_mark_stale(struct sv_viewer *viewer)
{
	for (size_t view = 0; view < SV_VIEW_COUNT; view++)
		viewer->views[view].stale = true;
	viewer->lanes.widest_label = 0;
	viewer->lanes.overview.count = 0;
	viewer->prepared = false;
}

bool sv_viewer_start(struct sv_viewer *viewer, struct sv_trace *trace, struct sv_options *options,
		     const struct sv_ui_settings *settings, struct sv_error *error)
{
	*viewer = (struct sv_viewer){
		.options = options,
		.settings = settings,
		.opening = SV_ALL_TIME,
		.given_rules = options->timing.rules.count,
		.trace = trace,
		.loading = trace->ended ? NULL : trace,
		.unsettled = true,
		.untouched = true,
		.run = &trace->run,
		.theme = sv_default_theme,
		.columns = 80,
		.rows = 24,
		.at = { .side = SV_B, .whole = true, .lane.kind = SV_LANE_NONE },
	};
	for (enum sv_view_id view = 0; view < SV_VIEW_COUNT; view++)
		viewer->views[view].sort_column = sv_view_of(view)->first_sort_column;
	sv_viewer_accept_timing(viewer);

	const uint64_t shortages = sv_shortages();
	const bool sound =
		(sv_keymap_reset(&viewer->keymap) || sv_fail_memory(error)) &&
		sv_read_configuration(&viewer->keymap, settings->theme ? NULL : &viewer->theme,
				      error) &&
		(!settings->theme || sv_theme_load(settings->theme, &viewer->theme, error));

	sv_viewer_set_abilities(viewer, (struct sv_abilities){ 256, 65536, &sv_unicode_glyphs });
	return sv_shortages() == shortages ? sound : sv_fail_memory(error);
}

void sv_viewer_free(struct sv_viewer *viewer)
{
	sv_live_free(viewer);
	if (viewer->loading != viewer->trace)
		sv_trace_free(viewer->loading);
	sv_trace_free(viewer->trace);
	sv_run_pair_free(viewer->pairing);
	for (enum sv_view_id view = 0; view < SV_VIEW_COUNT; view++)
		sv_view_free(viewer, view);
	sv_misses_free(viewer->misses);
	sv_lanes_free(&viewer->lanes);
	sv_keymap_free(&viewer->keymap);
	sv_prompt_free(&viewer->prompt);
	free(viewer->history.items);
	sv_text_free(&viewer->search.pattern);
	sv_text_free(&viewer->message);
	sv_text_free(&viewer->clipboard);
}

void sv_viewer_set_abilities(struct sv_viewer *viewer, struct sv_abilities abilities)
{
	viewer->look = sv_look_for(&viewer->theme, abilities);
	viewer->views[SV_VIEW_TIMELINE].stale = true;
}

void sv_viewer_resize(struct sv_viewer *viewer, int columns, int rows)
{
	viewer->columns = columns;
	viewer->rows = rows;
	viewer->views[SV_VIEW_TIMELINE].stale = viewer->views[SV_VIEW_METRICS].stale = true;
}

static bool is_large_and_loading(const struct sv_viewer *viewer)
{
	return viewer->loading == viewer->trace && !viewer->live.follower &&
	       sv_is_large(viewer->run);
}

static bool settle(struct sv_viewer *viewer, struct sv_error *error)
{
	struct sv_run *run = viewer->run = &viewer->trace->run;
	/* A restart clears the run, and this with it. */
	const bool only_grown = run->hurried && is_large_and_loading(viewer);

	sv_end_range_study(run);
	run->hurried = is_large_and_loading(viewer);
	if (!only_grown) {
		sv_misses_free(viewer->misses);
		viewer->misses = NULL;
		viewer->wakeups.count = viewer->wakeups.amounts_seen = 0;
	}
	viewer->settlings++;
	sv_viewer_mark_stale(viewer);
	if ((viewer->live.follower && !sv_trace_preview(viewer->trace, error)) ||
	    !sv_trace_settle(viewer->trace, error))
		return false;
	sv_live_settled(viewer);
	viewer->misses = sv_extend_misses(viewer->misses, viewer->run);
	sv_find_wakeups(viewer->run, &viewer->wakeups);
	viewer->unsettled = !viewer->misses ||
			    !sv_update_tracks(&viewer->lanes.tracks, viewer->run, viewer->misses);
	if (viewer->trace->ended)
		sv_viewer_accept_timing(viewer);
	return !viewer->unsettled || sv_fail_memory(error);
}

static bool start_rejudging(struct sv_viewer *viewer, struct sv_error *error)
{
	viewer->unsettled = true;
	if (viewer->trace->tally.folded)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"the oldest jobs are no longer kept, so they cannot be judged again: give the deadlines on the command line");
	if (!sv_trace_depends_on_terms(viewer->trace))
		return true;
	if (viewer->live.follower)
		return sv_live_read_again(viewer, error);
	if (viewer->loading != viewer->trace)
		sv_trace_free(viewer->loading);
	sv_trace_read_again(viewer->trace);
	viewer->loading = viewer->trace;
	return true;
}

static bool finish_rereading(struct sv_viewer *viewer, struct sv_error *error)
{
	enum sv_step step;

	if (!viewer->loading)
		return true;
	viewer->loading = NULL;
	sv_tracks_free(&viewer->lanes.tracks);
	while ((step = sv_trace_advance(viewer->trace, error)) == SV_STEP_MORE)
		;
	if (step == SV_STEP_WAIT)
		sv_error_set(error, SV_ERROR_ARGUMENT,
			     "a pipe that was stopped cannot be judged again");
	return step == SV_STEP_END;
}

static bool rejudge(struct sv_viewer *viewer, bool at_once, struct sv_error *error)
{
	return start_rejudging(viewer, error) && (!at_once || finish_rereading(viewer, error)) &&
	       settle(viewer, error);
}

/* Two runs are never left under different deadlines, so their keys wait. */
bool sv_viewer_rejudge(struct sv_viewer *viewer, struct sv_error *error)
{
	const bool paired = viewer->pairing;

	if (paired && sv_loading(viewer))
		return sv_fail(error, SV_ERROR_ARGUMENT, "the runs are still loading");
	if (rejudge(viewer, paired, error) &&
	    (!paired || rejudge(&viewer->pairing->twin, true, error)))
		return true;
	sv_viewer_check_memory(viewer, error->code != SV_ERROR_MEMORY);
	return false;
}

void sv_viewer_accept_timing(struct sv_viewer *viewer)
{
	viewer->accepted_rules = viewer->options->timing.rules.count;
	viewer->accepted_implicit = viewer->options->timing.implicit;
}

/* A deadline that is given during a load can prove wrong only at its end. That takes the deadline
 * back; any other failure ends the viewer. */
static void fail_or_retract(struct sv_viewer *viewer, const struct sv_error *error)
{
	struct sv_timing *timing = &viewer->options->timing;

	if (error->code == SV_ERROR_MEMORY || (timing->rules.count == viewer->accepted_rules &&
					       timing->implicit == viewer->accepted_implicit)) {
		viewer->failure = *error;
		viewer->done = true;
		return;
	}
	while (timing->rules.count > viewer->accepted_rules)
		sv_timing_remove_last(timing);
	timing->implicit = viewer->accepted_implicit;
	viewer->done = !sv_viewer_rejudge(viewer, &viewer->failure);
	viewer->retracted = true;
	sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "Taken back: %s", error->text);
}

bool sv_viewer_refresh(struct sv_viewer *viewer)
{
	const uint64_t shortages = sv_shortages();
	struct sv_error error;

	if (!viewer->done && viewer->unsettled && !settle(viewer, &error))
		fail_or_retract(viewer, &error);
	if (viewer->done || (viewer->pairing && !sv_refresh_twin(viewer)) ||
	    !sv_viewer_check_memory(viewer, sv_view_refresh(viewer, SV_VIEW_TIMELINE)))
		return false;
	sv_settle_place(viewer);
	return sv_viewer_check_memory(viewer, sv_view_refresh(viewer, viewer->at.view) &&
						      sv_shortages() == shortages);
}

void sv_viewer_tell_warning(struct sv_viewer *viewer)
{
	const struct sv_error *warning = sv_metrics_warning(viewer->run->metrics, 0);
	const size_t named = strlen(viewer->run->name);

	/* The header names the file. */
	if (warning)
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "%s",
			      warning->text +
				      (strncmp(warning->text, viewer->run->name, named) == 0 &&
						       warning->text[named] == ':'
					       ? named + 1
					       : 0));
}

static bool show_opening(struct sv_viewer *viewer, struct sv_error *error)
{
	const struct sv_selection selection = { .window = viewer->opening,
						.absolute = viewer->options->selection.absolute };
	struct sv_scope scope = { 0 };

	if (!sv_scope_resolve(&scope, &selection, &viewer->run->roster, &viewer->run->book, true,
			      error))
		return false;
	if (sv_is_windowed(scope.window))
		sv_set_window(viewer, sv_clip_to_trace(scope.window, &viewer->run->roster.facts));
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
	if (step == SV_STEP_FAILED && sv_trace_depends_on_terms(viewer->trace)) {
		fail_or_retract(viewer, error);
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
	if (step == SV_STEP_FAILED || !sv_trace_settle(loaded, error)) {
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "Not reloaded: %s", error->text);
		sv_trace_free(loaded);
		return;
	}
	sv_trace_free(viewer->trace);
	sv_tracks_free(&viewer->lanes.tracks);
	viewer->trace = loaded;
	viewer->unsettled = true;
	viewer->search.rows_left = 0;
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Reloaded.");
	if (sv_viewer_refresh(viewer))
		sv_viewer_tell_warning(viewer);
}

static enum sv_step load_on(struct sv_viewer *viewer)
{
	struct sv_error error;
	const bool first = viewer->loading == viewer->trace;
	const int64_t records = viewer->loading->run.roster.facts.records;
	const unsigned restarts = viewer->loading->restarts;
	const uint64_t shortages = sv_shortages();
	enum sv_step step = sv_trace_advance(viewer->loading, &error);

	if (step != SV_STEP_FAILED && sv_shortages() != shortages) {
		sv_fail_memory(&error);
		step = SV_STEP_FAILED;
	}

	const bool moved = step != SV_STEP_WAIT ||
			   viewer->loading->run.roster.facts.records != records ||
			   viewer->loading->restarts != restarts;

	viewer->unsettled |= first;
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
	viewer->live.worked_unseen = true;
	if (viewer->range.awaits_metrics) {
		sv_range_metrics(viewer);
		viewer->live.worked_unseen = viewer->range.awaits_metrics;
		viewer->views[SV_VIEW_METRICS].stale = true;
		return SV_STEP_MORE;
	}
	if (viewer->prepared || viewer->unsettled || !sv_is_large(viewer->run))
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
		viewer->unsettled = true;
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
