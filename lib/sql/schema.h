/* The tables as SQL sees them: the column `run` comes first, and the name of a time ends in _ns. */
#ifndef SV_SQL_SCHEMA_H
#define SV_SQL_SCHEMA_H

#include "tables/runs.h"

struct sv_sql_column {
	char name[40];
	const struct sv_column *column; /* NULL if it comes from the run's name */
	int folder;                     /* which folder of that name, from 1; 0 for all of it */
};

struct sv_sql_table {
	const struct sv_table *table;
	size_t count;
	struct sv_sql_column columns[SV_MOST_COLUMNS];
};

/* Describes the table with that number, or returns false past the last. `runs` gives the number of
 * the columns dir1, dir2 and so on; it may be NULL. */
bool sv_sql_table_at(size_t index, const struct sv_runs *runs, struct sv_sql_table *table);
/* Adds `"name" TYPE` for each column, with commas between. */
void sv_add_sql_columns(struct sv_text *text, const struct sv_sql_table *table);
/* A column's value in a row of the run with that name. The row may be NULL for a column that
 * comes from the name. Text lasts until `scratch` or the row changes. */
struct sv_value sv_sql_value(const struct sv_sql_column *column, const char *name, const void *row,
			     int64_t origin_ns, struct sv_text *scratch);
/* The kind of the first column that has the name, or else the one that its ending gives, or else
 * SV_VALUE_NOTHING. */
enum sv_value_kind sv_sql_kind_named(const char *name, size_t length);

/* For completion: adds the name of each table, column and added aggregate, once. False when memory
 * runs out. */
bool sv_add_sql_words(struct sv_names *words);

#endif
