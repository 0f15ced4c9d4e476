/* Actions that change the deadlines. The jobs are judged again at once. */
#include "ui/control/handlers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void tell_outcome(struct sv_viewer *viewer, int64_t before)
{
	const struct sv_metrics *metrics = viewer->doc->run->metrics;
	const int64_t now = metrics->totals.deadline_misses;

	if (viewer->doc->loading)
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

	sv_viewer_apply_deadlines(viewer, &repeated);
	return false;
}

/* SEL=TIME, from the argument. As everywhere on the ':' line, a bare number is in the axis's unit.
 */
static bool make_rule(const struct sv_call *call, struct sv_text *rule)
{
	struct sv_document *doc = call->doc;
	struct sv_view *view = call->view;
	const char *equals = strrchr(call->argument, '=');
	struct sv_span_ref ref;
	int64_t time_ns;

	if (!sv_parse_time(equals ? equals + 1 : call->argument, sv_run_clock(doc->run, 0).unit,
			   &time_ns, call->error))
		return false;
	if (!equals && !sv_on_timeline(call->viewer))
		sv_view_select(view, view->selected);

	const uint32_t index = sv_selected_task(doc);
	const struct sv_task *task =
		index == SV_NONE ? NULL : &doc->run->registry.tasks.items[index];

	if (equals)
		sv_text_add_bytes(rule, call->argument, (size_t)(equals - call->argument));
	else if (task && task->has_recorded_id)
		sv_text_format(rule, "%" PRId64, task->id);
	else if (task)
		sv_text_add(rule, task->name);
	else if (view->type->row_selector && view->count)
		sv_text_add(rule, view->type->row_selector(view, view->selected));
	else if (sv_selected_span(doc, &ref))
		sv_text_add(rule,
			    sv_names_text(&doc->run->track_store.names,
					  sv_track_store_span(&doc->run->track_store, ref)->name));
	else
		return sv_fail(
			call->error, SV_ERROR_ARGUMENT,
			"select a task or span first, or name some: deadline T2=%s, or deadline *=%s",
			call->argument, call->argument);
	sv_text_format(rule, "=%s", sv_time_argument(time_ns).text);
	return true;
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
	struct sv_document *doc = call->doc;
	struct sv_viewer *viewer = call->viewer;
	struct sv_timing *timing = &viewer->options->timing;
	const int64_t before = doc->run->metrics->totals.deadline_misses;
	SV_LOCAL_TEXT(rule);
	bool *chosen = sv_allocate(doc->run->registry.tasks.count +
					   doc->run->track_store.names.list.count + 1,
				   call->error);
	bool ok = chosen && make_rule(call, &rule) &&
		  sv_timing_add(timing, sv_string(&rule), call->variant, call->error);

	/* Checked here, since a trace that is still loading takes any selector. */
	if (ok &&
	    !selects_something(doc->run, timing->rules.items[timing->rules.count - 1].selector,
			       chosen, call->error)) {
		sv_timing_remove_last(timing);
		ok = false;
	}
	free(chosen);
	if (!ok)
		return false;
	if (!sv_viewer_apply_deadlines(viewer, call->error)) {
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
	const int64_t before = call->doc->run->metrics->totals.deadline_misses;

	*implicit = !*implicit;
	if (!sv_viewer_apply_deadlines(viewer, call->error)) {
		*implicit = !*implicit;
		return judge_as_before(viewer);
	}
	tell_outcome(viewer, before);
	return true;
}
