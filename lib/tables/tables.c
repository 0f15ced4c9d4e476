#include "tables/tables.h"

#include <string.h>

static const struct sv_table *const tables[] = {
	&sv_jobs_table,       &sv_misses_table,   &sv_tasks_table,      &sv_slices_table,
	&sv_frequency_table,  &sv_cores_table,    &sv_config_table,     &sv_events_table,
	&sv_spans_table,      &sv_counters_table, &sv_flows_table,      &sv_chains_table,
	&sv_inversions_table, &sv_findings_table, &sv_interrupts_table, &sv_processors_table,
	&sv_power_table,
};

const struct sv_table *sv_table_at(size_t index)
{
	return index < SV_COUNT(tables) ? tables[index] : NULL;
}

const struct sv_table *sv_any_table_at(size_t index)
{
	static const struct sv_table *const others[] = { &sv_explanations_table, &sv_runs_table };

	if (index < SV_COUNT(tables))
		return tables[index];
	return index - SV_COUNT(tables) < SV_COUNT(others) ? others[index - SV_COUNT(tables)]
							   : NULL;
}

const struct sv_table *sv_table_named(const char *name, struct sv_error *error)
{
	struct sv_text names = { 0 };

	for (size_t i = 0; i < SV_COUNT(tables); i++)
		if (strcmp(tables[i]->name, name) == 0)
			return tables[i];
	sv_add_table_names(&names, ", ", " or ");
	sv_error_set(error, SV_ERROR_ARGUMENT, "there is no table '%s': give %s", name,
		     sv_text_string(&names));
	sv_text_free(&names);
	return NULL;
}

void sv_add_table_names(struct sv_text *text, const char *gap, const char *last_gap)
{
	for (size_t i = 0; i < SV_COUNT(tables); i++) {
		sv_text_add(text, sv_list_gap(i, i + 1 == SV_COUNT(tables), gap, last_gap));
		sv_text_add(text, tables[i]->name);
	}
}
