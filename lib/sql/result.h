/* All the rows of a query, as a table. A result owns what it holds, so it outlives its runs. */
#ifndef SV_SQL_RESULT_H
#define SV_SQL_RESULT_H

#include "sql/query.h"

enum {
	SV_MOST_RESULT_BYTES = 1 << 30
};

struct sv_result {
	/* Read it with sv_cursor_on(&result->table, run). Each column has one kind: STRING if any
	 * value is text; or else its unit, such as DURATION, INSTANT or POWER; or else REAL or ID.
	 * A time is rounded to the nanosecond, and an instant is from the origin of that run. For a
	 * batch, whose instants stay as they are, start from (struct sv_cursor){ &result->table }.
	 */
	struct sv_table table;
	size_t column_count, row_count;

	struct sv_column columns[SV_MOST_COLUMNS];
	SV_ARRAY(struct sv_value) cells;
	struct sv_names strings;
};

struct sv_result *sv_query_all(const struct sv_question *question, struct sv_error *error);
void sv_result_free(struct sv_result *result);

/* A row's values as sv_query_next() gave them. */
static inline const struct sv_value *sv_result_row(const struct sv_result *result, size_t row)
{
	return &result->cells.items[row * result->column_count];
}

#endif
