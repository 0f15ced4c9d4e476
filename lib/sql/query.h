/* One read-only SQLite statement over the tables of some runs.
 *
 *	const struct sv_runs runs = sv_one_run(run);
 *	struct sv_result *result = sv_query_all(&(struct sv_question){ sql, &runs }, error);
 *
 * A statement that is wrong, or would write, is an SV_ERROR_ARGUMENT. */
#ifndef SV_SQL_QUERY_H
#define SV_SQL_QUERY_H

#include "tables/runs.h"

struct sv_question {
	const char *sql;
	const struct sv_runs *runs;
	/* If not NULL, it is called every few microseconds of work, so it should be quick. When it
	 * returns true, the query fails with the text "the query was stopped". */
	bool (*stops)(void *context);
	void *context;
};

/* Checks the statement, and finds how much of each trace it reads. It takes no run. */
bool sv_query_needs(const struct sv_question *question, enum sv_keep *needs,
		    struct sv_error *error);

/* The question must outlive the query. */
struct sv_query *sv_query_new(const struct sv_question *question, struct sv_error *error);
/* The names of the columns, which are distinct, and then NULL. */
const char *const *sv_query_names(const struct sv_query *query);
/* The unit of a column, as far as its name tells: SV_VALUE_DURATION for `x_ns` or
 * `avg(x_ns)`, say. Otherwise SV_VALUE_NOTHING. */
enum sv_value_kind sv_query_unit(const struct sv_query *query, size_t column);
/* The next row, valid until the next call. Each value is as SQL has it: an SV_VALUE_ID, _REAL or
 * _STRING, and NULL is an unknown _ID. NULL with SV_OK in the error is the end. */
const struct sv_value *sv_query_next(struct sv_query *query, struct sv_error *error);
void sv_query_free(struct sv_query *query);

#endif
