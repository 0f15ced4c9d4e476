#include "load/given_params.h"

#include <stdlib.h>
#include <string.h>

/* Adds the rule to `timing`, unless a task outside this registry fits it better. */
static bool consider(struct sv_given_params *given, const struct sv_timing_rule *rule,
		     const struct sv_registry *registry, struct sv_timing *timing)
{
	const enum sv_fit fit = sv_best_fit(registry, rule->selector);

	if (fit == SV_FIT_NONE)
		return true;

	const uint32_t index =
		sv_names_add(&given->selectors, rule->selector, strlen(rule->selector));

	if (index == SV_NONE || !SV_EXTEND(given->uses, given->selectors.list.count))
		return false;

	struct sv_selector_use *use = &given->uses.items[index];

	if (!use->is_final && fit > use->needed)
		use->needed = fit;
	*(fit < use->needed ? &use->withheld : &use->applied) |= 1U << fit;
	return fit < use->needed || SV_APPEND(timing->rules, *rule);
}

bool sv_find_given_params(const void *context, struct sv_registry *registry,
			  struct sv_task_params *params, struct sv_error *error)
{
	struct sv_given_params *given = (struct sv_given_params *)context;
	const struct sv_timing *all = given->timing;
	struct sv_timing timing = { .scenario = all->scenario, .implicit = all->implicit };
	bool ok = sv_scenario_name_tasks(&all->scenario, registry, error);

	for (size_t i = 0; ok && i < all->rules.count; i++)
		ok = consider(given, &all->rules.items[i], registry, &timing) ||
		     sv_fail_memory(error);
	ok = ok && sv_timing_resolve(&timing, registry, false, params, error);
	free(timing.rules.items);
	return ok;
}

/* A thread may have had a name only for a while, so the final fit may be the worse one. */
void sv_given_params_finish(struct sv_given_params *given, const struct sv_registry *registry)
{
	for (uint32_t i = 0; i < given->uses.count; i++) {
		struct sv_selector_use *use = &given->uses.items[i];

		if (!use->is_final)
			use->needed = sv_best_fit(registry, sv_names_text(&given->selectors, i));
		use->is_final = true;
	}
}

bool sv_given_params_retract(struct sv_given_params *given)
{
	bool wrong = false;

	for (size_t i = 0; i < given->uses.count; i++) {
		const struct sv_selector_use *use = &given->uses.items[i];
		const unsigned too_poor = (1U << use->needed) - 1;

		wrong |= (use->applied & too_poor) || (use->withheld & ~too_poor);
	}
	for (size_t i = 0; wrong && i < given->uses.count; i++)
		given->uses.items[i].applied = given->uses.items[i].withheld = 0;
	return wrong;
}

void sv_given_params_free(struct sv_given_params *given)
{
	sv_names_free(&given->selectors);
	free(given->uses.items);
}
