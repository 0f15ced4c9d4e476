/* The runs that a report is of: one, or those of a batch, which are loaded as they are asked for.
 */
#ifndef SV_TABLES_RUNS_H
#define SV_TABLES_RUNS_H

#include "tables/cursor.h"

struct sv_runs {
	size_t count;
	const char *const *names; /* for the column `run` */
	/* Returns a run that the table can be read from, until it is given back; without a table,
	 * one that any can. NULL is a trace that has no rows, since it could not be read; the batch
	 * reports that itself. */
	struct sv_run *(*take)(void *self, size_t index, const struct sv_table *table);
	void (*give_back)(void *self, size_t index);
	void *self;
};

struct sv_runs sv_one_run(struct sv_run *run);

#endif
