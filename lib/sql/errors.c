#include "sql/errors.h"

#include "sql/aggregates.h"
#include "sql/schema.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
	QUOTED_BYTES = 24,
	LONGEST_NAME = 40,
};

bool sv_fail_sqlite(sqlite3 *database, int code, struct sv_error *error)
{
	switch (code) {
	case SQLITE_NOMEM:
		return sv_fail_memory(error);
	case SQLITE_FULL:
	case SQLITE_IOERR:
	case SQLITE_CANTOPEN:
		return sv_fail(
			error, SV_ERROR_SYSTEM,
			"cannot write a temporary file: %s; set TMPDIR to a folder with more room",
			code == SQLITE_FULL              ? "the disk is full"
			: sqlite3_system_errno(database) ? strerror(sqlite3_system_errno(database))
							 : sqlite3_errstr(code));
	default:
		return sv_fail(error, SV_ERROR_ARGUMENT, "the query failed: %s",
			       sqlite3_errmsg(database));
	}
}

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

bool sv_fail_at(const char *sql, const char *place, const char *fault, struct sv_error *error)
{
	size_t line = 1, column = 1, length = strcspn(place, "\r\n");

	for (const char *at = sql; at < place; at++) {
		line += *at == '\n';
		column = *at == '\n' ? 1 : column + !continues_character(*at);
	}
	if (length > QUOTED_BYTES)
		for (length = QUOTED_BYTES; length && continues_character(place[length]);)
			length--;
	if (!*place)
		return sv_fail(error, SV_ERROR_ARGUMENT, "the query, at its end: %s", fault);
	return sv_fail(error, SV_ERROR_ARGUMENT, "the query, line %zu, column %zu, at '%.*s%s': %s",
		       line, column, (int)length, place, place[length] ? "..." : "", fault);
}

static bool is_in_name(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_';
}

static const char *find_word(const char *sql, const char *word)
{
	for (const char *at = sql; *word && (at = strcasestr(at, word)); at++)
		if ((at == sql || !is_in_name(at[-1])) && !is_in_name(at[strlen(word)]))
			return at;
	return NULL;
}

/* How many letters must change to make the one name the other. A missing _ns counts as none. */
static size_t distance(const char *given, const char *name)
{
	const size_t length = strlen(name), given_length = strlen(given);
	size_t row[LONGEST_NAME + 1];

	if (strncasecmp(given, name, given_length) == 0 && strcmp(name + given_length, "_ns") == 0)
		return 0;
	for (size_t i = 0; i <= length; i++)
		row[i] = i;
	for (; *given; given++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= length; i++) {
			const size_t changed = diagonal +
					       (tolower((unsigned char)*given) != name[i - 1]),
				     moved = 1 + (row[i] < row[i - 1] ? row[i] : row[i - 1]);

			diagonal = row[i];
			row[i] = changed < moved ? changed : moved;
		}
	}
	return row[length];
}

/* A list of names, and the one among them that is most like a name that was given. */
struct choices {
	const char *given;
	struct sv_text list;
	char nearest[LONGEST_NAME];
	size_t distance;
};

static void offer(struct choices *choices, const char *before, const char *name)
{
	const size_t found = distance(choices->given, name);

	sv_text_format(&choices->list, "%s%s", before, name);
	if (found < choices->distance) {
		choices->distance = found;
		snprintf(choices->nearest, sizeof(choices->nearest), "%s", name);
	}
}

static void offer_tables(struct choices *choices)
{
	struct sv_sql_table table;

	for (size_t i = 0; sv_sql_table_at(i, NULL, &table); i++)
		offer(choices, i ? ", " : "; the tables are ", table.table->name);
}

static void offer_columns(struct choices *choices, const struct sv_question *question)
{
	const char *from = find_word(question->sql, "from");
	struct sv_sql_table table;

	for (size_t i = 0; from && sv_sql_table_at(i, question->runs, &table); i++) {
		if (!find_word(from, table.table->name))
			continue;
		sv_text_format(&choices->list, "; %s has", table.table->name);
		for (size_t column = 0; column < table.count; column++)
			offer(choices, column ? ", " : " ", table.columns[column].name);
	}
	if (!choices->list.bytes.count)
		offer_tables(choices);
}

static void offer_aggregates(struct choices *choices)
{
	for (size_t i = 0; sv_aggregate_name(i); i++)
		offer(choices, i ? ", " : "; there are SQLite's own, and ", sv_aggregate_name(i));
}

/* What follows the start of a message, or NULL if it starts otherwise. */
static const char *after(const char *message, const char *start)
{
	return strncmp(message, start, strlen(start)) == 0 ? message + strlen(start) : NULL;
}

static const char *place_of_error(sqlite3 *database, const char *sql, const char *name)
{
#if SQLITE_VERSION_NUMBER >= 3038000
	if (sqlite3_error_offset(database) >= 0)
		return sql + sqlite3_error_offset(database);
#endif
	return after(sqlite3_errmsg(database), "incomplete") ? sql + strlen(sql)
							     : find_word(sql, name);
}

bool sv_fail_statement(sqlite3 *database, const struct sv_question *question,
		       struct sv_error *error)
{
	const char *message = sqlite3_errmsg(database), *colon = strstr(message, ": ");
	const char *name = colon ? colon + 2 : "", *dot = strrchr(name, '.');
	const char *place = place_of_error(database, question->sql, name);
	struct choices choices = { dot ? dot + 1 : name, .distance = 1 + strlen(name) / 3 };
	struct sv_text fault = { 0 };

	if (after(message, "no such table"))
		offer_tables(&choices);
	else if (after(message, "no such column") || after(message, "cannot join using"))
		offer_columns(&choices, question);
	else if (after(message, "no such function"))
		offer_aggregates(&choices);
	sv_text_add(&fault, message);
	if (*choices.nearest && strcasecmp(choices.nearest, choices.given) != 0)
		sv_text_format(&fault, " (did you mean %s?)", choices.nearest);
	if (place && find_word(place, "index") == place)
		sv_text_add(&fault, "; INDEX is a keyword, so write the column as [index]");
	if (after(message, "unrecognized token") && place && isdigit((unsigned char)*place))
		sv_text_add(&fault, "; times are in nanoseconds, so write 5 ms as 5e6");
	sv_text_add(&fault, sv_text_string(&choices.list));
	if (fault.failed)
		sv_fail_memory(error);
	else if (place)
		sv_fail_at(question->sql, place, sv_text_string(&fault), error);
	else
		sv_error_set(error, SV_ERROR_ARGUMENT, "the query: %s", sv_text_string(&fault));
	sv_text_free(&choices.list);
	sv_text_free(&fault);
	return false;
}
