#include "analysis/deadlines.h"

#include "analysis/selection.h"
#include "base/units.h"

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

/* The scenario's tasks that have no id. False when memory runs out. */
static bool apply_by_name(const struct sv_scenario *scenario, const struct sv_roster *roster,
			  struct sv_terms *terms, bool *found)
{
	struct sv_terms *by_name = calloc(scenario->tasks.count + 1, sizeof(*by_name));
	struct sv_names names = { 0 };
	bool sound = by_name != NULL;

	for (size_t i = 0; i < scenario->tasks.count && sound; i++) {
		const struct sv_planned_task *planned = &scenario->tasks.items[i];

		if (planned->id != SV_UNKNOWN)
			continue;

		const uint32_t index = sv_names_add(&names, planned->name, strlen(planned->name));

		sound = index != SV_NONE;
		if (sound)
			by_name[index] = planned->terms;
	}
	for (size_t task = 0; task < roster->tasks.count && sound; task++) {
		const char *name = roster->tasks.items[task].name;
		const uint32_t index = sv_names_find(&names, name, strlen(name));

		if (index != SV_NONE) {
			terms[task] = by_name[index];
			*found = true;
		}
	}
	sv_names_free(&names);
	free(by_name);
	return sound;
}

/* An id overrides a name, which several tasks may share. */
static bool apply_scenario(const struct sv_scenario *scenario, const struct sv_roster *roster,
			   bool must_match, struct sv_terms *terms, struct sv_error *error)
{
	bool found = false;

	if (!scenario->path)
		return true;
	if (!apply_by_name(scenario, roster, terms, &found))
		return sv_fail_memory(error);
	for (size_t i = 0; i < scenario->tasks.count; i++) {
		const uint32_t task = sv_idmap_find(&roster->task_ids, scenario->tasks.items[i].id);

		if (task != SV_NONE) {
			terms[task] = scenario->tasks.items[i].terms;
			found = true;
		}
	}
	return found || !must_match ||
	       sv_fail(error, SV_ERROR_ARGUMENT, "no task of %s is in the trace, by id or by name",
		       scenario->path);
}

static bool apply_rules(const struct sv_timing *timing, const struct sv_roster *roster, bool whole,
			struct sv_terms *terms, struct sv_error *error)
{
	bool *chosen = sv_allocate(roster->tasks.count + 1, error);
	bool sound = chosen != NULL;

	for (size_t i = 0; i < timing->rules.count && sound; i++) {
		const struct sv_timing_rule *rule = &timing->rules.items[i];

		sound = sv_choose_tasks(roster, rule->selector, chosen, error) || !whole;
		if (!sound && roster->facts.has_spans && !roster->processors.count)
			sv_error_set(
				error, SV_ERROR_ARGUMENT,
				"no span or chain named '%s' was found, and only those take deadlines; -s lists them",
				rule->selector);
		for (size_t task = 0; task < roster->tasks.count; task++) {
			if (chosen[task])
				*(rule->is_period ? &terms[task].period_ns
						  : &terms[task].deadline_ns) = rule->time_ns;
			chosen[task] = false;
		}
	}
	free(chosen);
	return sound;
}

static int64_t first_known(int64_t preferred, int64_t otherwise)
{
	return preferred != SV_UNKNOWN ? preferred : otherwise;
}

static int64_t as_deadline(int64_t period_ns)
{
	return period_ns > 0 ? period_ns : SV_UNKNOWN;
}

bool sv_timing_resolve(const struct sv_timing *timing, const struct sv_roster *roster, bool whole,
		       struct sv_terms *terms, struct sv_error *error)
{
	const bool must_match = whole && roster->tasks.count > 0;
	bool any_period = false;

	for (size_t i = 0; i < roster->tasks.count; i++)
		terms[i] = SV_NO_TERMS;
	if (!apply_scenario(&timing->scenario, roster, must_match, terms, error) ||
	    !apply_rules(timing, roster, whole, terms, error))
		return false;
	for (size_t i = 0; i < roster->tasks.count; i++) {
		const struct sv_task *task = &roster->tasks.items[i];

		terms[i].deadline_ns =
			first_known(terms[i].deadline_ns, as_deadline(terms[i].period_ns));
		terms[i].period_ns = first_known(terms[i].period_ns, task->period_ns);
		terms[i].wcet_ns = first_known(terms[i].wcet_ns, task->wcet_ns);
		if (timing->implicit)
			terms[i].deadline_ns =
				first_known(terms[i].deadline_ns, as_deadline(terms[i].period_ns));
		any_period |= terms[i].period_ns != SV_UNKNOWN;
	}
	return !timing->implicit || any_period ||
	       !(must_match || (whole && roster->facts.has_spans)) ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "the trace records no periods to take as deadlines: give --deadline, --period or --scenario");
}

void sv_timing_free(struct sv_timing *timing)
{
	while (timing->rules.count)
		sv_timing_remove_last(timing);
	free(timing->rules.items);
	sv_scenario_free(&timing->scenario);
	*timing = (struct sv_timing){ 0 };
}
