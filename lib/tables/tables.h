/* Every table. A new one is a struct sv_table in a file beside this one, and a row in tables.c. */
#ifndef SV_TABLES_TABLES_H
#define SV_TABLES_TABLES_H

#include "tables/cursor.h"

extern const struct sv_table sv_jobs_table, sv_misses_table, sv_tasks_table, sv_slices_table,
	sv_frequency_table, sv_cores_table, sv_config_table, sv_events_table, sv_spans_table,
	sv_counters_table, sv_flows_table, sv_chains_table, sv_inversions_table, sv_findings_table,
	sv_interrupts_table, sv_processors_table, sv_power_table;
/* `--table` does not offer these. */
extern const struct sv_table sv_explanations_table, sv_runs_table, sv_span_names_table;

/* The tables of `--table`; NULL past the last. */
const struct sv_table *sv_table_at(size_t index);
/* Those, and then the others that SQL has. */
const struct sv_table *sv_any_table_at(size_t index);
/* Fails with the list of names. */
const struct sv_table *sv_table_named(const char *name, struct sv_error *error);
/* With `gap` between them, and `last_gap` before the last. */
void sv_add_table_names(struct sv_text *text, const char *gap, const char *last_gap);

#endif
