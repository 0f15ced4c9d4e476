#include "export/sqlite/export.h"

#include "input/spool.h"
#include "sql/errors.h"
#include "sql/schema.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
	/* The database's user_version. It rises if a table or column goes, or changes its meaning.
	 */
	FORMAT_VERSION = 1,
	APPLICATION_ID = 0x53434856,
	APPLICATION_ID_AT = 68,
};

#define APPLICATION_LETTERS "SCHV"

struct writer {
	sqlite3 *database;
	struct sv_text sql, scratch;
	struct sv_error *error;
};

static bool succeeded(struct writer *writer, int code)
{
	return code == SQLITE_OK || code == SQLITE_DONE ||
	       sv_fail_sqlite(writer->database, code, writer->error);
}

/* Runs the writer's text, or with `statement` only prepares it. */
static bool use_sql(struct writer *writer, sqlite3_stmt **statement)
{
	const char *sql = sv_text_string(&writer->sql);
	const int code = writer->sql.failed ? SQLITE_NOMEM
			 : statement
				 ? sqlite3_prepare_v2(writer->database, sql, -1, statement, NULL)
				 : sqlite3_exec(writer->database, sql, NULL, NULL, NULL);

	sv_text_clear(&writer->sql);
	return succeeded(writer, code);
}

static bool insert_row(struct writer *writer, sqlite3_stmt *insert,
		       const struct sv_sql_table *table, const char *name,
		       const struct sv_cursor *cursor)
{
	int code = sqlite3_reset(insert);

	for (int i = 0; code == SQLITE_OK && (size_t)i < table->count; i++) {
		const struct sv_value value =
			sv_sql_value(&table->columns[i], name, cursor->row,
				     sv_run_origin(cursor->run), &writer->scratch);

		if (writer->scratch.failed)
			code = SQLITE_NOMEM;
		else if (!sv_value_is_known(value))
			code = sqlite3_bind_null(insert, i + 1);
		else if (value.kind >= SV_VALUE_STRING)
			code = sqlite3_bind_text(insert, i + 1, value.text, -1, SQLITE_TRANSIENT);
		else if (value.kind >= SV_VALUE_REAL)
			code = sqlite3_bind_double(insert, i + 1, value.real);
		else
			code = sqlite3_bind_int64(insert, i + 1, value.integer);
	}
	return succeeded(writer, code == SQLITE_OK ? sqlite3_step(insert) : code);
}

static bool add_table(struct writer *writer, const struct sv_sql_table *table, const char *name,
		      struct sv_run *run)
{
	struct sv_cursor cursor = sv_cursor_on(table->table, run);
	sqlite3_stmt *insert = NULL;

	sv_text_format(&writer->sql, "CREATE TABLE IF NOT EXISTS \"%s\" (", table->table->name);
	sv_add_sql_columns(&writer->sql, table);
	sv_text_add(&writer->sql, ")");
	if (!use_sql(writer, NULL))
		return false;
	sv_text_format(&writer->sql, "INSERT INTO \"%s\" VALUES (", table->table->name);
	for (size_t i = 0; i < table->count; i++)
		sv_text_add(&writer->sql, i + 1 < table->count ? "?, " : "?)");

	bool ok = use_sql(writer, &insert) && sv_cursor_open(&cursor, writer->error);

	for (size_t i = 0; ok && i < cursor.count; i++)
		ok = sv_cursor_read(&cursor, i, writer->error) &&
		     insert_row(writer, insert, table, name, &cursor);
	sv_cursor_close(&cursor);
	sqlite3_finalize(insert);
	return ok;
}

/* A table that a query would refuse, since it would mislead, is left out. */
static bool add_run(struct writer *writer, const struct sv_runs *runs, size_t index)
{
	struct sv_run *run = runs->take(runs->self, index, NULL);
	struct sv_sql_table table;
	struct sv_error ignored;
	bool ok = true;

	if (!run)
		return true;
	for (size_t i = 0; ok && sv_sql_table_at(i, runs, &table); i++)
		if (!table.table->check || table.table->check(run, &ignored))
			ok = add_table(writer, &table, runs->names[index], run);
	runs->give_back(runs->self, index);
	return ok;
}

/* With no journal SQLite needs no name for the file, which is unlinked as soon as it is open. */
static bool build(const char *path, const struct sv_runs *runs, struct sv_error *error)
{
	struct writer writer = { .error = error };
	const int code = sqlite3_open_v2(path, &writer.database,
					 SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);

	unlink(path);
	sv_text_format(&writer.sql,
		       "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
		       "PRAGMA application_id = %d; PRAGMA user_version = %d",
		       APPLICATION_ID, FORMAT_VERSION);

	bool ok = succeeded(&writer, code) && use_sql(&writer, NULL);

	for (size_t i = 0; ok && i < runs->count; i++)
		ok = add_run(&writer, runs, i);
	sv_text_add(&writer.sql, "COMMIT");
	ok = ok && use_sql(&writer, NULL);
	sqlite3_close(writer.database);
	sv_text_free(&writer.sql);
	sv_text_free(&writer.scratch);
	return ok;
}

static bool copy(int fd, FILE *out, struct sv_error *error)
{
	char bytes[64 << 10];
	ssize_t count = 0;

	while (!ferror(out) && (count = read(fd, bytes, sizeof(bytes))) > 0)
		fwrite(bytes, 1, (size_t)count, out);
	return count >= 0 || sv_fail_system(error, "cannot read a temporary file", errno);
}

bool sv_write_sqlite(const struct sv_export_request *request, FILE *out, struct sv_error *error)
{
	const struct sv_runs runs =
		request->runs ? *request->runs : sv_one_run(&request->trace->run);
	char path[PATH_MAX];

	if (isatty(fileno(out)))
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "a database is not for a terminal: give -o FILE");

	const int fd = sv_make_temporary_file(path);

	if (fd < 0)
		return sv_fail_system(error, "cannot make a temporary file; set TMPDIR", errno);

	const bool ok = build(path, &runs, error) && copy(fd, out, error);

	close(fd);
	return ok;
}

bool sv_is_sqlite_export(const char *head, size_t length)
{
	static const char magic[] = "SQLite format 3";

	return length >= APPLICATION_ID_AT + 4 && memcmp(head, magic, sizeof(magic)) == 0 &&
	       memcmp(head + APPLICATION_ID_AT, APPLICATION_LETTERS, 4) == 0;
}
