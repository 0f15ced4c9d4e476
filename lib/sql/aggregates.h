/* The aggregates that SQLite lacks: median, percentile, stddev and ci95. */
#ifndef SV_SQL_AGGREGATES_H
#define SV_SQL_AGGREGATES_H

#include <stddef.h>

struct sqlite3;

/* Returns SQLite's result code. */
int sv_add_aggregates(struct sqlite3 *database);
/* NULL past the last. */
const char *sv_aggregate_name(size_t index);

#endif
