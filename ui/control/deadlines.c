/* Actions that set deadlines and periods.  */
#include "ui/control/handlers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Applies the change that has just been made to the timing options, or else undoes it. */
static bool apply(const struct sv_call *call, void (*undo)(struct sv_timing *))
{
	struct sv_viewer *viewer = call->viewer;
	/* The figures of a trace that is still growing are nothing to compare with. */
	const bool was_growing = sv_viewer_is_growing(viewer);
	struct sv_error repeated;

	if (!was_growing)
		viewer->deadlines.misses_before = call->doc->run->metrics->totals.deadline_misses;
	if (!sv_viewer_apply_deadlines(viewer, call->error)) {
		undo(&viewer->options->timing);
		sv_viewer_apply_deadlines(viewer, &repeated);
		return false;
	}
	if (!was_growing)
		sv_viewer_say_outcome(viewer);
	return true;
}

/* Makes SEL=TIME from the argument and the selection. A bare number is in the axis's unit. */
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
					  sv_track_store_span(&doc->run->track_store, ref).name));
	else
		return sv_refuse(
			call,
			"select a task or span first, or name some: deadline T2=%s, or deadline *=%s",
			call->argument, call->argument);
	sv_text_format(rule, "=%s", sv_time_argument(time_ns).text);
	return true;
}

static bool selects_something(const struct sv_run *run, const char *selector,
			      struct sv_error *error)
{
	const struct sv_names *names = &run->track_store.names;
	bool *chosen = calloc(run->registry.tasks.count + names->list.count + 1, sizeof(*chosen));

	sv_must(chosen);

	bool found = sv_choose_tasks(&run->registry, selector, chosen, error);

	memset(chosen, 0, names->list.count);
	sv_choose_names(names, selector, chosen);
	for (size_t i = 0; i < run->metrics->spans.rows.count; i++)
		found |= chosen[run->metrics->spans.rows.items[i].name_index];
	/* A large trace has no rows of spans until it has been read. */
	for (size_t name = 0; run->maxima_only && name < names->list.count; name++)
		found |= chosen[name];
	free(chosen);
	if (found || run->metrics->schedules)
		return found;
	return sv_fail(error, SV_ERROR_ARGUMENT,
		       "no span is named '%s'; the Tasks view lists the names", selector);
}

bool sv_do_deadline(const struct sv_call *call)
{
	struct sv_timing *timing = &call->viewer->options->timing;
	SV_LOCAL_TEXT(rule);

	if (!make_rule(call, &rule) ||
	    !sv_timing_add(timing, sv_string(&rule), call->variant, call->error))
		return false;
	/* The selector is checked here, since a trace that is still loading accepts any. */
	if (selects_something(call->doc->run, timing->rules.items[timing->rules.count - 1].selector,
			      call->error))
		return apply(call, sv_timing_remove_last);
	sv_timing_remove_last(timing);
	return false;
}

static void toggle_implicit(struct sv_timing *timing)
{
	timing->implicit = !timing->implicit;
}

bool sv_do_implicit_deadlines(const struct sv_call *call)
{
	toggle_implicit(&call->viewer->options->timing);
	return apply(call, toggle_implicit);
}
