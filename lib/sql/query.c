#include "sql/query.h"

#include "sql/aggregates.h"
#include "sql/errors.h"
#include "sql/module.h"
#include "sql/scan.h"
#include "sql/units.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ONLY_READS "a query can only read, so give a SELECT"
#define SPACE " \t\r\n"

enum {
	STEPS_BETWEEN_CHECKS = 1000
};

struct sv_query {
	struct sv_module module;
	sqlite3 *database;
	sqlite3_stmt *statement;
	struct sv_names distinct_names;
	const char *names[SV_MOST_COLUMNS];
	struct sv_value row[SV_MOST_COLUMNS];
};

/* A pragma may act while it is prepared, and SQLite counts ATTACH as reading. Statements that
 * write are refused once they are prepared. */
static int authorize(void *context, int action, const char *first, const char *second,
		     const char *database, const char *trigger)
{
	(void)context;
	(void)database;
	(void)trigger;
	switch (action) {
	case SQLITE_SELECT:
	case SQLITE_READ:
	case SQLITE_RECURSIVE:
	case SQLITE_UPDATE: /* SQLite asks this when json_each() declares its columns */
		return SQLITE_OK;
	case SQLITE_FUNCTION:
		return strcasecmp(second, "load_extension") == 0 ||
				       strcasecmp(second, "fts3_tokenizer") == 0
			       ? SQLITE_DENY
			       : SQLITE_OK;
	case SQLITE_PRAGMA:
		return strcasecmp(first, "table_info") == 0 ? SQLITE_OK : SQLITE_DENY;
	default:
		return SQLITE_DENY;
	}
}

static int is_stopped(void *context)
{
	struct sv_module *module = context;

	return !sv_question_goes_on(module->question, &module->failure);
}

static bool open_database(struct sv_query *query, struct sv_error *error)
{
	int code = sqlite3_open_v2(":memory:", &query->database,
				   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);

	if (code == SQLITE_OK)
		code = sv_add_virtual_tables(query->database, &query->module);
	if (code == SQLITE_OK)
		code = sv_add_aggregates(query->database);
	if (code != SQLITE_OK)
		return sv_fail_sqlite(query->database, code, error);
	/* Within a shell's single quotes, a string is easiest to write in double ones. */
	sqlite3_db_config(query->database, SQLITE_DBCONFIG_DQS_DML, 1, NULL);
	sqlite3_set_authorizer(query->database, authorize, NULL);
	sqlite3_progress_handler(query->database, STEPS_BETWEEN_CHECKS, is_stopped, &query->module);
	return true;
}

static bool holds_statement(sqlite3 *database, const char *sql)
{
	sqlite3_stmt *statement = NULL;
	const bool holds = sqlite3_prepare_v2(database, sql, -1, &statement, NULL) || statement;

	sqlite3_finalize(statement);
	return holds;
}

static bool prepare(struct sv_query *query, struct sv_error *error)
{
	const char *sql = query->module.question->sql, *start = sql + strspn(sql, SPACE), *rest;
	const int code = sqlite3_prepare_v2(query->database, sql, -1, &query->statement, &rest);

	if (code == SQLITE_NOMEM)
		return sv_fail_memory(error);
	if (code == SQLITE_AUTH ||
	    (code == SQLITE_ERROR && strstr(sqlite3_errmsg(query->database), "not be modified")) ||
	    (query->statement && !sqlite3_stmt_readonly(query->statement)))
		return sv_fail_at(sql, start, ONLY_READS, error);
	if (code != SQLITE_OK)
		return sv_fail_statement(query->database, query->module.question, error);
	if (!query->statement || !sqlite3_column_count(query->statement))
		return sv_fail_at(sql, start, "give a SELECT, such as 'select * from jobs'", error);
	rest += strspn(rest, SPACE);
	if (*rest && holds_statement(query->database, rest))
		return sv_fail_at(sql, rest, "give one statement only", error);
	if (sqlite3_bind_parameter_count(query->statement))
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "the query has a parameter, which nothing gives a value");
	return sqlite3_column_count(query->statement) < SV_MOST_COLUMNS ||
	       sv_fail(error, SV_ERROR_ARGUMENT, "the query has %d columns, and the most is %d",
		       sqlite3_column_count(query->statement), SV_MOST_COLUMNS - 1);
}

/* A name that comes again gets ":2" and so on, since JSON would keep only one of the two. */
static bool name_columns(struct sv_query *query, struct sv_error *error)
{
	struct sv_text name = { 0 };
	bool ok = true;

	for (int i = 0; ok && i < sqlite3_column_count(query->statement); i++) {
		const char *given = sqlite3_column_name(query->statement, i);
		uint32_t index = SV_NONE;

		for (int copy = 1; given && index != (uint32_t)i && ok; copy++) {
			sv_text_clear(&name);
			sv_text_add(&name, given);
			if (copy > 1)
				sv_text_format(&name, ":%d", copy);
			index = sv_names_add(&query->distinct_names, sv_text_string(&name),
					     strlen(sv_text_string(&name)));
			ok = !name.failed && index != SV_NONE;
		}
		ok = ok && given;
		if (ok)
			query->names[i] = sv_names_text(&query->distinct_names, index);
	}
	sv_text_free(&name);
	return ok || sv_fail_memory(error);
}

struct sv_query *sv_query_new(const struct sv_question *question, struct sv_error *error)
{
	struct sv_query *query = sv_allocate(sizeof(*query), error);

	if (!query)
		return NULL;
	query->module.question = question;
	if (open_database(query, error) && prepare(query, error) && name_columns(query, error))
		return query;
	if (query->module.failure.code != SV_OK)
		*error = query->module.failure;
	sv_query_free(query);
	return NULL;
}

bool sv_query_needs(const struct sv_question *question, enum sv_keep *needs, struct sv_error *error)
{
	struct sv_query *query = sv_query_new(question, error);

	if (!query)
		return false;
	*needs = query->module.needs;
	sv_query_free(query);
	return true;
}

const char *const *sv_query_names(const struct sv_query *query)
{
	return query->names;
}

enum sv_value_kind sv_query_unit(const struct sv_query *query, size_t column)
{
	const char *name = sqlite3_column_name(query->statement, (int)column);
	const enum sv_value_kind unit = name ? sv_unit_of_expression(name) : SV_VALUE_NOTHING;

	/* An alias such as miss_rate may be of a percentage, and not of a share. */
	return unit == SV_VALUE_SHARE && !strchr(name, '(') &&
			       !sqlite3_column_decltype(query->statement, (int)column)
		       ? SV_VALUE_NOTHING
		       : unit;
}

static struct sv_value value_at(sqlite3_stmt *statement, int column)
{
	switch (sqlite3_column_type(statement, column)) {
	case SQLITE_NULL:
		return SV_INTEGER(ID, SV_UNKNOWN);
	case SQLITE_INTEGER:
		if (sqlite3_column_int64(statement, column) != SV_UNKNOWN)
			return SV_INTEGER(ID, sqlite3_column_int64(statement, column));
		return SV_REAL(REAL, sqlite3_column_double(statement, column));
	case SQLITE_FLOAT:
		return SV_REAL(REAL, sqlite3_column_double(statement, column));
	default:
		return SV_STRING((const char *)sqlite3_column_text(statement, column));
	}
}

const struct sv_value *sv_query_next(struct sv_query *query, struct sv_error *error)
{
	int code = sqlite3_step(query->statement);

	for (int i = 0; code == SQLITE_ROW && query->names[i]; i++) {
		query->row[i] = value_at(query->statement, i);
		if (query->row[i].kind == SV_VALUE_STRING && !query->row[i].text)
			code = SQLITE_NOMEM;
	}
	if (code == SQLITE_ROW)
		return query->row;
	*error = query->module.failure;
	if (code != SQLITE_DONE && error->code == SV_OK)
		sv_fail_sqlite(query->database, code, error);
	return NULL;
}

void sv_query_free(struct sv_query *query)
{
	if (!query)
		return;
	sqlite3_finalize(query->statement);
	sqlite3_close(query->database);
	sv_names_free(&query->distinct_names);
	free(query);
}
