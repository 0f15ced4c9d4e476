#include "ui/viewer.h"

#include "analysis/metrics/range.h"
#include "ui/control/configuration.h"
#include "ui/position.h"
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

bool sv_viewer_check_memory(struct sv_viewer *viewer, bool ok)
{
	if (!ok && !viewer->done) {
		sv_fail_memory(&viewer->failure);
		viewer->done = true;
	}
	return ok;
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
		.provisional = true,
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
	const bool ok = (sv_keymap_reset(&viewer->keymap) || sv_fail_memory(error)) &&
			sv_read_configuration(&viewer->keymap,
					      settings->theme ? NULL : &viewer->theme, error) &&
			(!settings->theme || sv_theme_load(settings->theme, &viewer->theme, error));

	sv_viewer_set_abilities(viewer, (struct sv_abilities){ 256, 65536, &sv_unicode_glyphs });
	return sv_shortages() == shortages ? ok : sv_fail_memory(error);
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

	sv_end_range_worker(run);
	run->hurried = is_large_and_loading(viewer);
	if (!only_grown) {
		sv_misses_free(viewer->misses);
		viewer->misses = NULL;
		viewer->wakeups.count = viewer->wakeups.samples_seen = 0;
	}
	viewer->refreshes++;
	sv_viewer_mark_stale(viewer);
	if ((viewer->live.follower && !sv_trace_preview(viewer->trace, error)) ||
	    !sv_trace_refresh(viewer->trace, error))
		return false;
	sv_live_refreshed(viewer);
	viewer->misses = sv_extend_misses(viewer->misses, viewer->run);
	sv_find_wakeups(viewer->run, &viewer->wakeups);
	viewer->provisional = !viewer->misses ||
			      !sv_update_tracks(&viewer->lanes.tracks, viewer->run, viewer->misses);
	if (viewer->trace->ended)
		sv_viewer_accept_timing(viewer);
	return !viewer->provisional || sv_fail_memory(error);
}

static bool start_rejudging(struct sv_viewer *viewer, struct sv_error *error)
{
	viewer->provisional = true;
	if (viewer->trace->accumulator.folded)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"the oldest jobs are no longer kept, so they cannot be judged again: give the deadlines on the command line");
	if (!sv_trace_depends_on_params(viewer->trace))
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

void sv_viewer_fail_or_retract(struct sv_viewer *viewer, const struct sv_error *error)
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

	if (!viewer->done && viewer->provisional && !settle(viewer, &error))
		sv_viewer_fail_or_retract(viewer, &error);
	if (viewer->done || (viewer->pairing && !sv_refresh_twin(viewer)) ||
	    !sv_viewer_check_memory(viewer, sv_view_refresh(viewer, SV_VIEW_TIMELINE)))
		return false;
	sv_refresh_position(viewer);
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
