#include "analysis/selection.h"

#include "base/text.h"
#include "base/units.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
	EXAMPLES = 8
};

static bool take_id(const char **text, int64_t *id)
{
	const char *digits = *text;

	*text += strspn(digits, "0123456789");
	return sv_decimal_to_integer(digits, (size_t)(*text - digits), id);
}

bool sv_selection_add_cpus(struct sv_selection *selection, const char *list, struct sv_error *error)
{
	for (const char *at = list;; at++) {
		struct sv_id_span span = { 0, 0 };
		bool ok = take_id(&at, &span.first);

		span.last = span.first;
		if (*at == '-') {
			at++;
			ok = ok && take_id(&at, &span.last) && span.last >= span.first;
		}
		if (!ok || (*at && *at != ','))
			return sv_fail(
				error, SV_ERROR_ARGUMENT,
				"'%s' is not a list of processors: give ids and ranges, such as 0,2-3",
				list);
		if (!SV_APPEND(selection->cpus, span))
			return sv_fail_memory(error);
		if (!*at)
			return true;
	}
}

static bool span_holds(struct sv_id_span span, int64_t id)
{
	return id >= span.first && id <= span.last;
}

bool sv_selection_has_cpu(const struct sv_selection *selection, int64_t id)
{
	for (size_t i = 0; i < selection->cpus.count; i++)
		if (span_holds(selection->cpus.items[i], id))
			return true;
	return selection->cpus.count == 0;
}

struct sv_range sv_selection_window(const struct sv_selection *selection,
				    const struct sv_trace_info *info)
{
	struct sv_range window = selection->window;

	if (selection->absolute && window.from_ns != INT64_MIN)
		window.from_ns -= info->origin_ns;
	if (selection->absolute && window.to_ns != INT64_MAX)
		window.to_ns -= info->origin_ns;
	return window;
}

void sv_selection_free(struct sv_selection *selection)
{
	sv_strings_free(&selection->tasks);
	sv_strings_free(&selection->events);
	free(selection->cpus.items);
	*selection = SV_SELECT_ALL;
}

/* Ends a list of examples, which `text` holds, and fails with it. */
static bool fail_unmatched(const char *complaint, struct sv_text *examples, size_t count,
			   struct sv_error *error)
{
	if (count > EXAMPLES)
		sv_text_format(examples, " and %zu more", count - EXAMPLES);
	sv_error_set(error, SV_ERROR_ARGUMENT, "%s; the trace has %s", complaint,
		     count ? sv_text_string(examples) : "none");
	sv_text_free(examples);
	return false;
}

static enum sv_fit fit_task(const char *selector, const struct sv_task *task)
{
	return sv_fit_task(selector, task->name, task->id);
}

/* A thread's track that belongs to a task is selected with that task. */
static enum sv_fit fit_track(const char *selector, const struct sv_track *track)
{
	if (track->owner != SV_NONE)
		return SV_FIT_NONE;
	if (strcmp(selector, track->heading.id) == 0)
		return SV_FIT_ID;
	return sv_fit_name(selector, sv_heading_label(&track->heading));
}

static enum sv_fit better(enum sv_fit a, enum sv_fit b)
{
	return a > b ? a : b;
}

enum sv_fit sv_best_fit(const struct sv_registry *registry, const char *selector)
{
	enum sv_fit best = SV_FIT_NONE;

	for (size_t i = 0; i < registry->tasks.count; i++)
		best = better(best, fit_task(selector, &registry->tasks.items[i]));
	return best;
}

static enum sv_fit best_fit_of_names(const struct sv_names *names, const char *selector)
{
	enum sv_fit best = SV_FIT_NONE;

	for (uint32_t i = 0; i < names->list.count; i++)
		best = better(best, sv_fit_name(selector, sv_names_text(names, i)));
	return best;
}

static void choose_tasks(const struct sv_registry *registry, const char *selector, enum sv_fit fit,
			 bool *chosen)
{
	for (size_t i = 0; fit != SV_FIT_NONE && i < registry->tasks.count; i++)
		chosen[i] |= fit_task(selector, &registry->tasks.items[i]) == fit;
}

static void choose_names(const struct sv_names *names, const char *selector, enum sv_fit fit,
			 bool *chosen)
{
	for (uint32_t i = 0; fit != SV_FIT_NONE && i < names->list.count; i++)
		chosen[i] |= sv_fit_name(selector, sv_names_text(names, i)) == fit;
}

static bool fail_no_task(const struct sv_registry *registry, const char *selector,
			 struct sv_error *error)
{
	struct sv_text examples = { 0 };

	for (size_t i = 0; i < registry->tasks.count && i < EXAMPLES; i++)
		sv_text_format(&examples, "%s%.40s", i ? ", " : "", registry->tasks.items[i].name);
	sv_error_set(error, SV_ERROR_ARGUMENT, "no task matches '%s': give an id, a name or a glob",
		     selector);
	return fail_unmatched(error->text, &examples, registry->tasks.count, error);
}

bool sv_choose_tasks(const struct sv_registry *registry, const char *selector, bool *chosen,
		     struct sv_error *error)
{
	const enum sv_fit fit = sv_best_fit(registry, selector);

	choose_tasks(registry, selector, fit, chosen);
	return fit != SV_FIT_NONE || fail_no_task(registry, selector, error);
}

bool sv_choose_names(const struct sv_names *names, const char *selector, bool *chosen)
{
	const enum sv_fit fit = best_fit_of_names(names, selector);

	choose_names(names, selector, fit, chosen);
	return fit != SV_FIT_NONE;
}

/* Takes threads, span names and the tasks made of spans together. If the selector is exact for one
 * of them, it is no glob for any. Returns whether it fits something. */
static bool choose_spans(const struct sv_registry *registry,
			 const struct sv_track_store *track_store, const char *selector,
			 struct sv_scope *scope)
{
	const struct sv_track *tracks = track_store->tracks.items;
	const enum sv_fit of_tasks = sv_best_fit(registry, selector),
			  of_names = best_fit_of_names(&track_store->names, selector);
	enum sv_fit best = better(of_tasks, of_names);

	for (size_t i = 0; i < track_store->tracks.count; i++)
		best = better(best, fit_track(selector, &tracks[i]));

	const enum sv_fit least = best > SV_FIT_GLOB ? SV_FIT_LABEL : SV_FIT_GLOB;

	if (of_tasks >= least)
		choose_tasks(registry, selector, of_tasks, scope->tasks.chosen.items);
	if (of_names >= least)
		choose_names(&track_store->names, selector, of_names,
			     scope->span_names.chosen.items);
	for (size_t i = 0; i < track_store->tracks.count; i++)
		scope->tracks.chosen.items[i] |= fit_track(selector, &tracks[i]) >= least;
	return best != SV_FIT_NONE;
}

/* A scheduler's tasks come first. Failing those, a selector takes threads and span names. */
static bool choose_subjects(const struct sv_registry *registry,
			    const struct sv_track_store *track_store, const char *selector,
			    struct sv_scope *scope, struct sv_error *error)
{
	const bool has_scheduler =
		registry->tasks.count && !registry->tasks.items[0].jobs_are_spans;

	if ((has_scheduler &&
	     sv_choose_tasks(registry, selector, scope->tasks.chosen.items, error)) ||
	    choose_spans(registry, track_store, selector, scope))
		return true;
	if (!track_store->names.list.count)
		return fail_no_task(registry, selector, error);
	return sv_fail(error, SV_ERROR_ARGUMENT,
		       "no task, thread or span matches '%s': give an id, a name or a glob",
		       selector);
}

static void choose_owned_tracks(const struct sv_track_store *track_store, struct sv_scope *scope)
{
	for (size_t i = 0; scope->tracks.narrowed && i < track_store->tracks.count; i++) {
		const struct sv_track *track = &track_store->tracks.items[i];

		if (track->owner != SV_NONE)
			scope->tracks.chosen.items[i] = track->kind == SV_TRACK_INTERRUPTS ||
							sv_chosen(&scope->tasks, track->owner);
	}
}

static bool choose_types(const struct sv_registry *registry, const char *glob, bool *chosen,
			 struct sv_error *error)
{
	const struct sv_names *types = &registry->types;
	struct sv_text examples = { 0 };

	if (sv_choose_names(types, glob, chosen))
		return true;
	for (uint32_t i = 0; i < types->list.count && i < EXAMPLES; i++)
		sv_text_format(&examples, "%s%.40s", i ? ", " : "", sv_names_text(types, i));
	sv_error_set(error, SV_ERROR_ARGUMENT, "no event matches '%s': give a type or a glob",
		     glob);
	return fail_unmatched(error->text, &examples, types->list.count, error);
}

static bool choose_cpus(const struct sv_registry *registry, struct sv_id_span span,
			struct sv_scope *scope, struct sv_error *error)
{
	struct sv_text examples = { 0 };
	bool found = false;

	if (registry->info.guest_cpus) {
		scope->cpus.narrowed = scope->clusters.narrowed = false;
		return span.first < registry->info.guest_cpus ||
		       sv_fail(error, SV_ERROR_ARGUMENT,
			       "there is no vCPU %" PRId64
			       "; the last that the log names is %" PRIu32,
			       span.first, registry->info.guest_cpus - 1);
	}
	for (uint32_t cpu = 0; cpu < registry->processors.count; cpu++) {
		if (!span_holds(span, registry->processors.items[cpu].id))
			continue;
		found = scope->cpus.chosen.items[cpu] = true;
		if (sv_registry_cluster_of(registry, cpu) != SV_NONE)
			scope->clusters.chosen.items[sv_registry_cluster_of(registry, cpu)] = true;
	}
	if (found)
		return true;

	struct sv_registry_order order = { 0 };

	for (size_t i = 0;
	     sv_registry_sort(registry, &order) && i < order.processors.count && i < EXAMPLES; i++)
		sv_text_format(&examples, "%s%" PRId64, i ? ", " : "",
			       registry->processors.items[order.processors.items[i]].id);
	sv_registry_order_free(&order);
	if (span.first == span.last)
		sv_error_set(error, SV_ERROR_ARGUMENT, "there is no processor %" PRId64,
			     span.first);
	else
		sv_error_set(error, SV_ERROR_ARGUMENT,
			     "there is no processor in %" PRId64 "-%" PRId64, span.first,
			     span.last);
	return fail_unmatched(error->text, &examples, registry->processors.count, error);
}

static bool reset(struct sv_choice *choice, size_t selectors, size_t count)
{
	choice->narrowed = selectors > 0;
	choice->chosen.count = 0;
	return !choice->narrowed || SV_EXTEND(choice->chosen, count);
}

static bool check_window(struct sv_range window, const struct sv_trace_info *info,
			 struct sv_error *error)
{
	const struct sv_range clipped = sv_clip_to_trace(window, info);

	/* A gate must not pass because its window holds nothing. */
	return !sv_is_windowed(window) || clipped.to_ns > clipped.from_ns ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "the window holds none of the trace, which runs from 0 to %s (a time without a unit is in seconds)",
		       sv_time_argument(info->end_ns).text);
}

bool sv_scope_resolve(struct sv_scope *scope, const struct sv_selection *selection,
		      const struct sv_registry *registry, const struct sv_track_store *track_store,
		      bool whole, struct sv_error *error)
{
	if (!reset(&scope->tasks, selection->tasks.list.count, registry->tasks.count) ||
	    !reset(&scope->tracks, selection->tasks.list.count, track_store->tracks.count) ||
	    !reset(&scope->span_names, selection->tasks.list.count,
		   track_store->names.list.count) ||
	    !reset(&scope->cpus, selection->cpus.count, registry->processors.count) ||
	    !reset(&scope->clusters, selection->cpus.count, registry->clusters.count) ||
	    !reset(&scope->types, selection->events.list.count, registry->types.list.count))
		return sv_fail_memory(error);
	scope->window = sv_selection_window(selection, &registry->info);
	for (size_t i = 0; i < selection->tasks.list.count; i++)
		if (!choose_subjects(registry, track_store, selection->tasks.list.items[i], scope,
				     error) &&
		    whole)
			return false;
	choose_owned_tracks(track_store, scope);
	for (size_t i = 0; i < selection->events.list.count; i++)
		if (!choose_types(registry, selection->events.list.items[i],
				  scope->types.chosen.items, error) &&
		    whole)
			return false;
	for (size_t i = 0; i < selection->cpus.count; i++)
		if (!choose_cpus(registry, selection->cpus.items[i], scope, error) && whole)
			return false;
	return !whole || check_window(scope->window, &registry->info, error);
}

void sv_scope_free(struct sv_scope *scope)
{
	free(scope->tasks.chosen.items);
	free(scope->cpus.chosen.items);
	free(scope->clusters.chosen.items);
	free(scope->types.chosen.items);
	free(scope->tracks.chosen.items);
	free(scope->span_names.chosen.items);
	*scope = (struct sv_scope){ 0 };
}
