/* Puts SQLite's failures into words that say what to do next. Each returns false. */
#ifndef SV_SQL_ERRORS_H
#define SV_SQL_ERRORS_H

#include "sql/query.h"

#include <sqlite3.h>

/* For a result code that says that memory or disk has run out, or a statement has failed. */
bool sv_fail_sqlite(sqlite3 *database, int code, struct sv_error *error);
/* For a statement that was just refused: gives the place in it, and the names that exist. */
bool sv_fail_statement(sqlite3 *database, const struct sv_question *question,
		       struct sv_error *error);
/* For a fault of the statement that starts at `place`. */
bool sv_fail_at(const char *sql, const char *place, const char *fault, struct sv_error *error);

#endif
