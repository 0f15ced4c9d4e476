#include "analysis/metrics/inconclusive.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
	NAMED_ENTRIES = 3,
	/* A deadline of several jobs that is this many times the trace's length is a mistake. */
	FAR_LONGER = 10,
};

static bool warn(struct sv_run *run, struct sv_error *warning)
{
	sv_error_locate(warning, run->name);
	return SV_APPEND(run->metrics->warnings, *warning);
}

/* A simulator names every task that had a job, so an id that it lacks had none to miss. */
static bool is_absent(const struct sv_run *run, const struct sv_names *present,
		      const struct sv_planned_task *planned)
{
	if (planned->id == SV_UNKNOWN)
		return sv_names_find(present, planned->name, strlen(planned->name)) == SV_NONE;
	return !run->registry.info.reports_misses &&
	       sv_idmap_find(&run->registry.task_ids, planned->id) == SV_NONE;
}

static bool warn_of_scenario(struct sv_run *run, const struct sv_scenario *scenario)
{
	struct sv_names present = { 0 };
	struct sv_text absent = { 0 };
	struct sv_error warning;
	int64_t count = 0;
	bool ok = true;

	for (size_t i = 0; ok && i < run->registry.tasks.count; i++) {
		const char *name = run->registry.tasks.items[i].name;

		ok = sv_names_add(&present, name, strlen(name)) != SV_NONE;
	}
	for (size_t i = 0; ok && i < scenario->tasks.count; i++) {
		const struct sv_planned_task *planned = &scenario->tasks.items[i];

		if (!is_absent(run, &present, planned) || count++ >= NAMED_ENTRIES)
			continue;
		sv_text_add(&absent, count > 1 ? ", " : "");
		if (planned->id == SV_UNKNOWN)
			sv_text_format(&absent, "%.40s", planned->name);
		else
			sv_text_format(&absent, "task %" PRId64, planned->id);
	}
	if (count > NAMED_ENTRIES)
		sv_text_format(&absent, " and %s more", sv_count(count - NAMED_ENTRIES).text);
	sv_error_set(
		&warning, SV_ERROR_DOUBT,
		"misses may go unseen: the trace lacks %s of %s; correct the scenario, or choose tasks with --task",
		sv_text_string(&absent), scenario->path);
	ok = ok && !absent.failed && (!count || warn(run, &warning));
	sv_names_free(&present);
	sv_text_free(&absent);
	return ok;
}

static bool warn_of_bare_number(struct sv_run *run, const struct sv_timing_rule *rule)
{
	struct sv_error warning;

	if (rule->has_unit || rule->time_ns <= run->registry.info.end_ns)
		return true;
	sv_error_set(
		&warning, SV_ERROR_DOUBT,
		"misses may go unseen: a bare number is seconds, and the %s of %s for %.40s is longer than the trace; give its unit",
		rule->is_period ? "period" : "deadline", sv_duration(rule->time_ns).text,
		rule->selector);
	return warn(run, &warning);
}

/* The deadline that the task's jobs share, or else the one that it was given. */
static int64_t deadline_of(const struct sv_run *run, const struct sv_task_row *row)
{
	return row->figures.deadline_ns != SV_UNKNOWN ? row->figures.deadline_ns
						      : run->params.items[row->index].deadline_ns;
}

/* A simulator's own period shows that so long a deadline was meant. A kernel's may be the given
 * one. */
static bool scenario_outlasts_trace(const struct sv_run *run, const struct sv_task_row *row,
				    const struct sv_task_params *planned)
{
	const int64_t deadline_ns = planned[row->index].deadline_ns;

	return deadline_ns == deadline_of(run, row) && deadline_ns > run->registry.info.end_ns &&
	       (!run->registry.info.reports_misses ||
		deadline_ns > run->registry.tasks.items[row->index].period_ns);
}

/* Of the first task whose deadline seems to be in the wrong unit. */
static bool warn_of_long_deadline(struct sv_run *run, const struct sv_scenario *scenario,
				  const struct sv_task_params *planned)
{
	const int64_t length_ns = run->registry.info.end_ns;
	struct sv_error warning;

	for (size_t i = 0; i < run->metrics->tasks.count; i++) {
		const struct sv_task_row *row = &run->metrics->tasks.items[i];
		const int64_t deadline_ns = deadline_of(run, row);

		if (scenario_outlasts_trace(run, row, planned))
			sv_error_set(
				&warning, SV_ERROR_DOUBT,
				"misses may go unseen: the times in %s are seconds, and the deadline of %s for %.40s is longer than the trace; check their unit",
				scenario->path, sv_duration(deadline_ns).text, row->label);
		else if (row->figures.jobs > 1 && deadline_ns > 0 &&
			 (deadline_ns - 1) / FAR_LONGER >= length_ns)
			sv_error_set(
				&warning, SV_ERROR_DOUBT,
				"misses may go unseen: the deadline of %s for %.40s is over ten times the trace's %s; check its unit, or give the trace's with --time-unit",
				sv_duration(deadline_ns).text, row->label,
				sv_duration(length_ns).text);
		else
			continue;
		return warn(run, &warning);
	}
	return true;
}

static bool warn_of_units(struct sv_run *run, const struct sv_timing *timing)
{
	const size_t earlier = run->metrics->warnings.count;

	for (size_t i = 0; i < timing->rules.count; i++)
		if (!warn_of_bare_number(run, &timing->rules.items[i]))
			return false;
	if (run->metrics->warnings.count > earlier)
		return true;

	struct sv_task_params *planned = calloc(run->registry.tasks.count + 1, sizeof(*planned));
	struct sv_error error;
	const bool ok = planned &&
			sv_timing_resolve(&(struct sv_timing){ .scenario = timing->scenario },
					  &run->registry, false, planned, &error) &&
			warn_of_long_deadline(run, &timing->scenario, planned);

	free(planned);
	return ok;
}

bool sv_warn_of_timing(struct sv_run *run, const struct sv_timing *timing)
{
	if (!warn_of_units(run, timing))
		return false;
	return !timing->scenario.path || run->scope.tasks.narrowed ||
	       warn_of_scenario(run, &timing->scenario);
}

/* A task that a --deadline names, but whose jobs have deadlines of their own; or NULL. */
static const struct sv_task_row *find_overruled(const struct sv_run *run,
						const struct sv_timing *timing, bool *chosen)
{
	const struct sv_metrics *metrics = run->metrics;
	struct sv_error unmatched;

	for (size_t i = 0; i < timing->rules.count; i++)
		sv_choose_tasks(&run->registry, timing->rules.items[i].selector, chosen,
				&unmatched);
	for (size_t i = 0; i < metrics->tasks.count; i++) {
		const struct sv_task_row *row = &metrics->tasks.items[i];

		if (chosen[row->index] && row->has_own_deadlines &&
		    row->figures.deadline_ns != run->params.items[row->index].deadline_ns)
			return row;
	}
	return NULL;
}

bool sv_warn_of_overruled(struct sv_run *run, const struct sv_timing *timing)
{
	bool *chosen = calloc(run->registry.tasks.count + 1, sizeof(*chosen));
	struct sv_error warning;

	if (!chosen)
		return false;

	const struct sv_task_row *overruled = find_overruled(run, timing, chosen);

	free(chosen);
	if (!overruled)
		return true;
	sv_error_set(&warning, SV_ERROR_ARGUMENT,
		     "the trace gives %s its own deadlines, so the one that was given for it is %s",
		     overruled->label,
		     overruled->has_slices ? "not used" : "used only for a job that has none");
	return warn(run, &warning);
}
