/* The records of a run as table rows. */
#ifndef SV_OUTPUT_EVENTS_H
#define SV_OUTPUT_EVENTS_H

#include "analysis/run.h"
#include "output/table.h"

bool sv_event_rows(struct sv_table *table, const struct sv_run *run, bool file_order,
		   struct sv_error *error);
/* Fails where --task would leave no records, or be ignored. */
bool sv_check_event_selection(const struct sv_run *run, struct sv_error *error);

#endif
