/* Actions that change the deadlines. The jobs are judged again at once. */
#include "ui/control/handlers.h"
#include "ui/position.h"
#include "ui/views/subjects.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void tell_outcome(struct sv_viewer *viewer, int64_t before)
{
	const struct sv_metrics *metrics = viewer->run->metrics;
	const int64_t now = metrics->totals.deadline_misses;

	if (viewer->loading)
		return;
	for (size_t i = 0; i < metrics->warnings.count; i++) {
		if (metrics->warnings.items[i].code == SV_ERROR_ARGUMENT) {
			sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "%s",
				      metrics->warnings.items[i].text);
			return;
		}
	}
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Judged again: %s missed, and %s before.",
		      sv_count(now).text, sv_count(before).text);
}

/* After a change has been taken back. Returns false, for the action that failed. */
static bool judge_as_before(struct sv_viewer *viewer)
{
	struct sv_error repeated;

	sv_viewer_rejudge(viewer, &repeated);
	return false;
}

/* SEL=TIME, from the argument. As everywhere on the ':' line, a bare number is in the axis's unit.
 */
static bool make_rule(const struct sv_call *call, struct sv_text *rule)
{
	struct sv_viewer *viewer = call->viewer;
	const char *equals = strrchr(call->argument, '=');
	struct sv_span_ref ref;
	int64_t time_ns;

	if (!sv_parse_time(equals ? equals + 1 : call->argument, sv_run_clock(viewer->run, 0).unit,
			   &time_ns, call->error))
		return false;
	if (!equals && viewer->at.view != SV_VIEW_TIMELINE)
		sv_view_select(viewer, viewer->views[viewer->at.view].selected);
	if (equals)
		sv_text_add_bytes(rule, call->argument, (size_t)(equals - call->argument));
	else if (sv_selected_task(viewer) != SV_NONE &&
		 !viewer->run->registry.tasks.items[sv_selected_task(viewer)].has_recorded_id)
		sv_text_add(rule, viewer->run->registry.tasks.items[sv_selected_task(viewer)].name);
	else if (sv_selected_task(viewer) != SV_NONE)
		sv_text_format(rule, "%" PRId64,
			       viewer->run->registry.tasks.items[sv_selected_task(viewer)].id);
	else if (viewer->at.view == SV_VIEW_TASKS && sv_selected_subject(viewer))
		sv_text_add(rule, sv_selected_subject(viewer));
	else if (sv_selected_span(viewer, &ref))
		sv_text_add(
			rule,
			sv_names_text(&viewer->run->track_store.names,
				      sv_track_store_span(&viewer->run->track_store, ref)->name));
	else
		return sv_fail(
			call->error, SV_ERROR_ARGUMENT,
			"select a task or span first, or name some: deadline T2=%s, or deadline *=%s",
			call->argument, call->argument);
	sv_text_format(rule, "=%s", sv_time_argument(time_ns).text);
	return !rule->failed || sv_fail_memory(call->error);
}

static bool selects_something(const struct sv_run *run, const char *selector, bool *chosen,
			      struct sv_error *error)
{
	if (sv_choose_tasks(&run->registry, selector, chosen, error))
		return true;
	memset(chosen, 0, run->track_store.names.list.count);
	sv_choose_names(&run->track_store.names, selector, chosen);
	for (size_t i = 0; i < run->metrics->spans.rows.count; i++)
		if (chosen[run->metrics->spans.rows.items[i].name_index])
			return true;
	return run->metrics->schedules
		       ? false
		       : sv_fail(error, SV_ERROR_ARGUMENT,
				 "no span is named '%s'; the Tasks view lists the names", selector);
}

bool sv_do_deadline(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	struct sv_timing *timing = &viewer->options->timing;
	const int64_t before = viewer->run->metrics->totals.deadline_misses;
	struct sv_text rule = { 0 };
	bool *chosen = sv_allocate(viewer->run->registry.tasks.count +
					   viewer->run->track_store.names.list.count + 1,
				   call->error);
	bool ok = chosen && make_rule(call, &rule) &&
		  sv_timing_add(timing, sv_text_string(&rule), call->variant, call->error);

	/* Checked here, since a trace that is still loading takes any selector. */
	if (ok &&
	    !selects_something(viewer->run, timing->rules.items[timing->rules.count - 1].selector,
			       chosen, call->error)) {
		sv_timing_remove_last(timing);
		ok = false;
	}
	sv_text_free(&rule);
	free(chosen);
	if (!ok)
		return false;
	if (!sv_viewer_rejudge(viewer, call->error)) {
		sv_timing_remove_last(timing);
		return judge_as_before(viewer);
	}
	tell_outcome(viewer, before);
	return true;
}

bool sv_do_implicit_deadlines(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	bool *implicit = &viewer->options->timing.implicit;
	const int64_t before = viewer->run->metrics->totals.deadline_misses;

	*implicit = !*implicit;
	if (!sv_viewer_rejudge(viewer, call->error)) {
		*implicit = !*implicit;
		return judge_as_before(viewer);
	}
	tell_outcome(viewer, before);
	return true;
}
