#include "analysis/deadlines.h"

#include "analysis/selection.h"
#include "base/units.h"

#include <stdlib.h>
#include <string.h>

bool sv_timing_add(struct sv_timing *timing, const char *text, bool is_period,
		   struct sv_error *error)
{
	const char *equals = strrchr(text, '=');
	struct sv_timing_rule rule = { NULL, 0, is_period };

	if (!equals || equals == text)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"'%s' is not SEL=TIME: give a task's id, name or glob and a time, such as 3=8ms or '*=8ms'",
			text);
	if (!sv_parse_time(equals + 1, SV_UNIT_S, &rule.time_ns, error))
		return false;
	if (rule.time_ns <= 0)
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

/* Returns whether any task was found. */
static bool apply_scenario(const struct sv_scenario *scenario, const struct sv_roster *roster,
			   struct sv_terms *terms)
{
	bool found = false;

	for (size_t i = 0; i < scenario->tasks.count; i++) {
		const struct sv_planned_task *planned = &scenario->tasks.items[i];
		const uint32_t by_id = sv_idmap_find(&roster->task_ids, planned->id);

		if (by_id != SV_NONE) {
			terms[by_id] = planned->terms;
			found = true;
		}
		for (size_t task = 0; planned->id == SV_UNKNOWN && task < roster->tasks.count;
		     task++) {
			if (strcmp(roster->tasks.items[task].name, planned->name) == 0) {
				terms[task] = planned->terms;
				found = true;
			}
		}
	}
	return found;
}

static bool apply_rules(const struct sv_timing *timing, const struct sv_roster *roster, bool whole,
			struct sv_terms *terms, struct sv_error *error)
{
	bool *chosen = sv_allocate(roster->tasks.count + 1, error);
	bool sound = chosen != NULL;

	for (size_t i = 0; i < timing->rules.count && sound; i++) {
		const struct sv_timing_rule *rule = &timing->rules.items[i];

		sound = sv_choose_tasks(roster, rule->selector, chosen, error) || !whole;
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

bool sv_timing_resolve(const struct sv_timing *timing, const struct sv_roster *roster, bool whole,
		       struct sv_terms *terms, struct sv_error *error)
{
	const bool must_match = whole && roster->tasks.count > 0;
	bool any_period = false;

	for (size_t i = 0; i < roster->tasks.count; i++)
		terms[i] = SV_NO_TERMS;
	if (!apply_scenario(&timing->scenario, roster, terms) && timing->scenario.path &&
	    must_match)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "no task of %s is in the trace, by id or by name",
			       timing->scenario.path);
	if (!apply_rules(timing, roster, whole, terms, error))
		return false;
	for (size_t i = 0; i < roster->tasks.count; i++) {
		const struct sv_task *task = &roster->tasks.items[i];

		terms[i].deadline_ns = first_known(terms[i].deadline_ns, terms[i].period_ns);
		terms[i].period_ns = first_known(terms[i].period_ns, task->period_ns);
		terms[i].wcet_ns = first_known(terms[i].wcet_ns, task->wcet_ns);
		if (timing->implicit)
			terms[i].deadline_ns =
				first_known(terms[i].deadline_ns, terms[i].period_ns);
		any_period |= terms[i].period_ns != SV_UNKNOWN;
	}
	return !timing->implicit || any_period || !must_match ||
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
