#include "analysis/deadlines.h"

#include "analysis/selection.h"
#include "base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool sv_timing_add(struct sv_timing *timing, const char *text, bool is_period,
		   struct sv_error *error)
{
	const char *equals = strrchr(text, '=');
	struct sv_timing_rule rule = { NULL, 0, is_period, equals && strchr(equals, 's') };

	if (!equals || equals == text)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"'%s' is not SEL=TIME: give a task's id, name or glob and a time, such as 3=8ms or '*=8ms'",
			text);
	if (!sv_parse_time(equals + 1, SV_UNIT_S, &rule.time_ns, error))
		return false;
	/* A period of 0 says that there is none: every wake-up is a release. */
	if (rule.time_ns < 0 || (rule.time_ns == 0 && !is_period))
		return sv_fail(error, SV_ERROR_ARGUMENT, "'%s': a %s must be above 0", text,
			       is_period ? "period" : "deadline");
	rule.selector = strndup(text, (size_t)(equals - text));
	if (rule.selector && SV_APPEND(timing->rules, rule))
		return true;
	free(rule.selector);
	return sv_fail_memory(error);
}

void sv_timing_remove_last(struct sv_timing *timing)
{
	free(timing->rules.items[--timing->rules.count].selector);
}

/* Gives each task its entry in the scenario, if any. An id overrides a name, which several tasks
 * may share. False when memory runs out. */
static bool match_entries(const struct sv_scenario *scenario, const struct sv_registry *registry,
			  uint32_t *entries)
{
	uint32_t *by_name = calloc(scenario->tasks.count + 1, sizeof(*by_name));
	struct sv_names names = { 0 };
	bool ok = by_name != NULL;

	for (uint32_t i = 0; i < scenario->tasks.count && ok; i++) {
		const struct sv_planned_task *planned = &scenario->tasks.items[i];

		if (planned->id != SV_UNKNOWN)
			continue;

		const uint32_t index = sv_names_add(&names, planned->name, strlen(planned->name));

		ok = index != SV_NONE;
		if (ok)
			by_name[index] = i;
	}
	for (size_t task = 0; task < registry->tasks.count && ok; task++) {
		const char *name = registry->tasks.items[task].name;
		const uint32_t index = sv_names_find(&names, name, strlen(name));

		entries[task] = index == SV_NONE ? SV_NONE : by_name[index];
	}
	for (uint32_t i = 0; i < scenario->tasks.count; i++) {
		const uint32_t task =
			sv_idmap_find(&registry->task_ids, scenario->tasks.items[i].id);

		if (task != SV_NONE)
			entries[task] = i;
	}
	sv_names_free(&names);
	free(by_name);
	return ok;
}

static bool apply_scenario(const struct sv_scenario *scenario, const struct sv_registry *registry,
			   bool must_match, struct sv_task_params *params, struct sv_error *error)
{
	if (!scenario->path)
		return true;

	uint32_t *entries = calloc(registry->tasks.count + 1, sizeof(*entries));
	bool ok = (entries && match_entries(scenario, registry, entries)) || sv_fail_memory(error);
	bool found = false;

	for (uint32_t task = 0; ok && task < registry->tasks.count; task++) {
		if (entries[task] == SV_NONE)
			continue;

		const struct sv_planned_task *planned = &scenario->tasks.items[entries[task]];

		params[task] = planned->params;
		found = true;
		ok = sv_scenario_check_task(scenario, planned, registry, task, error);
	}
	free(entries);
	return ok && (found || !must_match ||
		      sv_fail(error, SV_ERROR_ARGUMENT,
			      "no task of %s is in the trace, by id or by name", scenario->path));
}

static bool apply_rules(const struct sv_timing *timing, const struct sv_registry *registry,
			bool whole, struct sv_task_params *params, struct sv_error *error)
{
	bool *chosen = sv_allocate(registry->tasks.count + 1, error);
	bool ok = chosen != NULL;

	for (size_t i = 0; i < timing->rules.count && ok; i++) {
		const struct sv_timing_rule *rule = &timing->rules.items[i];

		ok = sv_choose_tasks(registry, rule->selector, chosen, error) || !whole;
		if (!ok && registry->info.has_spans && !registry->processors.count)
			sv_error_set(
				error, SV_ERROR_ARGUMENT,
				"no span or chain named '%s' was found, and only those take deadlines; -s lists them",
				rule->selector);
		for (size_t task = 0; task < registry->tasks.count; task++) {
			if (chosen[task])
				*(rule->is_period ? &params[task].period_ns
						  : &params[task].deadline_ns) = rule->time_ns;
			chosen[task] = false;
		}
	}
	free(chosen);
	return ok;
}

static int64_t first_known(int64_t preferred, int64_t otherwise)
{
	return preferred != SV_UNKNOWN ? preferred : otherwise;
}

static int64_t as_deadline(int64_t period_ns)
{
	return period_ns > 0 ? period_ns : SV_UNKNOWN;
}

bool sv_timing_resolve(const struct sv_timing *timing, const struct sv_registry *registry,
		       bool whole, struct sv_task_params *params, struct sv_error *error)
{
	const bool must_match = whole && registry->tasks.count > 0;
	bool any_period = false;

	for (size_t i = 0; i < registry->tasks.count; i++)
		params[i] = SV_NO_TASK_PARAMS;
	if (!apply_scenario(&timing->scenario, registry, must_match, params, error) ||
	    !apply_rules(timing, registry, whole, params, error))
		return false;
	for (size_t i = 0; i < registry->tasks.count; i++) {
		const struct sv_task *task = &registry->tasks.items[i];

		params[i].deadline_ns =
			first_known(params[i].deadline_ns, as_deadline(params[i].period_ns));
		params[i].period_ns = first_known(params[i].period_ns, task->period_ns);
		params[i].wcet_ns = first_known(params[i].wcet_ns, task->wcet_ns);
		if (timing->implicit && !task->has_incidental_period)
			params[i].deadline_ns = first_known(params[i].deadline_ns,
							    as_deadline(params[i].period_ns));
		any_period |= params[i].period_ns != SV_UNKNOWN;
	}
	return !timing->implicit || any_period ||
	       !(must_match || (whole && registry->info.has_spans)) ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "the trace records no periods to take as deadlines: give --deadline, --period or --scenario");
}

static void add_to_taskset(struct sv_taskset *taskset, const struct sv_task_params *params)
{
	const double share = params->wcet_ns != SV_UNKNOWN && params->period_ns > 0
				     ? (double)params->wcet_ns / (double)params->period_ns
				     : NAN;

	taskset->utilization += share;
	taskset->max_task_utilization = fmax(taskset->max_task_utilization, share);
}

bool sv_measure_taskset(const struct sv_scenario *scenario, const struct sv_registry *registry,
			const struct sv_task_params *params, const bool *chosen,
			struct sv_taskset *taskset)
{
	uint32_t *entries = calloc(registry->tasks.count + 1, sizeof(*entries));
	bool *in_trace = calloc(scenario->tasks.count + 1, sizeof(*in_trace));
	const bool ok = entries && in_trace && match_entries(scenario, registry, entries);

	*taskset = (struct sv_taskset){ 0, NAN };
	for (size_t task = 0; ok && task < registry->tasks.count; task++) {
		if (!chosen || chosen[task])
			add_to_taskset(taskset, &params[task]);
		if (entries[task] != SV_NONE)
			in_trace[entries[task]] = true;
	}
	for (size_t i = 0; ok && !chosen && i < scenario->tasks.count; i++)
		if (!in_trace[i])
			add_to_taskset(taskset, &scenario->tasks.items[i].params);
	if (isnan(taskset->utilization) || isnan(taskset->max_task_utilization))
		*taskset = (struct sv_taskset){ NAN, NAN };
	free(entries);
	free(in_trace);
	return ok;
}

void sv_timing_free(struct sv_timing *timing)
{
	while (timing->rules.count)
		sv_timing_remove_last(timing);
	free(timing->rules.items);
	sv_scenario_free(&timing->scenario);
	*timing = (struct sv_timing){ 0 };
}
