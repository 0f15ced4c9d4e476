#include "sql/module.h"

#include "sql/scan.h"
#include "sql/schema.h"
#include "tables/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct virtual_table {
	sqlite3_vtab base;
	struct sv_module *module;
	struct sv_sql_table sql;
	/* SQLite opens a subquery's cursor anew for each outer row. The closed ones wait here, so
	 * that the next with the same plan can go on with their run and their sorted rows. */
	struct virtual_cursor *closed;
};

struct virtual_cursor {
	sqlite3_vtab_cursor base;
	struct virtual_cursor *next_closed;
	struct sv_scan scan;
	bool has_searched;
	bool is_read; /* the scan's cursor holds the row that it is at */

	/* The search's plan, and a copy of a value for each of its conditions. */
	const char *plan;
	sqlite3_value *values[SV_MOST_CONDITIONS];

	/* The runs whose names meet the conditions lie from the first up to the end. */
	size_t first_run, end_run, next_run, taken;
	struct sv_run *run; /* the one that is taken, or NULL */
	int64_t origin_ns;
	struct sv_text scratch;
};

static struct virtual_table *table_of(const struct virtual_cursor *cursor)
{
	return (struct virtual_table *)cursor->base.pVtab;
}

static int code_of_failure(const struct sv_module *module)
{
	return module->failure.code == SV_ERROR_MEMORY ? SQLITE_NOMEM : SQLITE_ERROR;
}

/* The one argument is the table's number. SQLite tells rows apart by their key when it joins the
 * results of two searches, as for OR. */
static int connect_table(sqlite3 *database, void *module, int count, const char *const *arguments,
			 sqlite3_vtab **made, char **message)
{
	struct virtual_table *table = calloc(1, sizeof(*table));
	struct sv_text text = { 0 };

	(void)message;
	if (!table)
		return SQLITE_NOMEM;
	table->module = module;
	sv_sql_table_at(strtoul(arguments[count - 1], NULL, 10), table->module->question->runs,
			&table->sql);
	sv_text_add(&text, "CREATE TABLE x(");
	sv_add_sql_columns(&text, &table->sql);
	sv_text_add(&text, ", row_key HIDDEN PRIMARY KEY) WITHOUT ROWID");

	const int code =
		text.failed ? SQLITE_NOMEM : sqlite3_declare_vtab(database, sv_text_string(&text));

	sv_text_free(&text);
	if (code == SQLITE_OK)
		*made = &table->base;
	else
		free(table);
	return code;
}

/* With the same function for both, SQLite would offer the module itself as a table. */
static int create_table(sqlite3 *database, void *module, int count, const char *const *arguments,
			sqlite3_vtab **made, char **message)
{
	return connect_table(database, module, count, arguments, made, message);
}

/* The relation that a search can use in place of the constraint, or 0. */
static int relation_of(const struct sv_sql_table *table, sqlite3_index_info *info, int index)
{
	const struct sqlite3_index_constraint *constraint = &info->aConstraint[index];

	if (!constraint->usable || constraint->iColumn < 0 ||
	    (size_t)constraint->iColumn >= table->count)
		return 0;

	const struct sv_sql_column *column = &table->columns[constraint->iColumn];
	const enum sv_value_kind kind = column->column ? column->column->kind : SV_VALUE_STRING;

	if (kind >= SV_VALUE_REAL && kind < SV_VALUE_STRING)
		return 0;
#if SQLITE_VERSION_NUMBER >= 3038000
	/* SQLite turns an OR of equalities into an IN, and forgets their collations. */
	if (kind >= SV_VALUE_STRING && sqlite3_vtab_in(info, index, -1))
		return 0;
#endif
	switch (constraint->op) {
	case SQLITE_INDEX_CONSTRAINT_EQ:
		return sqlite3_stricmp(sqlite3_vtab_collation(info, index), "BINARY") == 0
			       ? SV_EQUALS
			       : 0;
	case SQLITE_INDEX_CONSTRAINT_GT:
	case SQLITE_INDEX_CONSTRAINT_GE:
		return kind < SV_VALUE_REAL ? SV_AT_LEAST : 0;
	case SQLITE_INDEX_CONSTRAINT_LT:
	case SQLITE_INDEX_CONSTRAINT_LE:
		return kind < SV_VALUE_REAL ? SV_AT_MOST : 0;
	default:
		return 0;
	}
}

/* Notes what the columns in use need, and returns whether a quick cursor has them all. */
static bool note_needs(const struct virtual_table *table, uint64_t used)
{
	enum sv_keep needs = table->sql.table->needs;
	bool quick = true;

	for (size_t i = 0; i < table->sql.count; i++) {
		const struct sv_column *column = table->sql.columns[i].column;

		if (!column || !(used >> (i < 63 ? i : 63) & 1))
			continue;
		quick &= !column->slow;
		if (column->needs_store && needs < SV_KEEP_SCHEDULE)
			needs = SV_KEEP_SCHEDULE;
	}
	if (needs > table->module->needs)
		table->module->needs = needs;
	return quick;
}

/* A plan is a column's number and a relation for each condition, such as "1=5>". The costs steer
 * a join to search each inner table within one run, since another would have to be loaded. */
static int plan_search(sqlite3_vtab *base, sqlite3_index_info *info)
{
	const struct virtual_table *table = (const struct virtual_table *)base;
	const bool is_runs = table->sql.table == &sv_runs_table;
	double runs = (double)table->module->question->runs->count;
	double rows = is_runs ? 1 : table->sql.table->needs < SV_KEEP_SCHEDULE ? 1e4 : 1e6;
	sqlite3_str *plan = sqlite3_str_new(NULL);
	int count = 0;

	for (int i = 0; i < info->nConstraint && count < SV_MOST_CONDITIONS; i++) {
		const int relation = relation_of(&table->sql, info, i),
			  number = info->aConstraint[i].iColumn;

		if (!relation)
			continue;
		info->aConstraintUsage[i].argvIndex = ++count;
		sqlite3_str_appendf(plan, "%d%c", number, relation);
		if (table->sql.columns[number].column)
			rows /= relation == SV_EQUALS ? 30 : 4;
		else
			runs = table->sql.columns[number].folder ? sqrt(runs) : 1;
	}
	rows = fmax(1, rows * runs);
	info->estimatedRows = (sqlite3_int64)rows;
	info->estimatedCost = rows + (is_runs || runs <= 1 ? 0 : 1e7 * runs);
	info->idxNum = note_needs(table, info->colUsed);
	info->needToFreeIdxStr = true;

	const int code = sqlite3_str_errcode(plan);

	info->idxStr = sqlite3_str_finish(plan);
	return code;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **made)
{
	const struct virtual_table *table = (const struct virtual_table *)base;
	struct virtual_cursor *cursor = calloc(1, sizeof(*cursor));

	if (!cursor)
		return SQLITE_NOMEM;
	cursor->scan.question = table->module->question;
	cursor->scan.table = table->sql.table;
	*made = &cursor->base;
	return SQLITE_OK;
}

static void give_back(struct virtual_cursor *cursor)
{
	const struct sv_runs *runs = cursor->scan.question->runs;

	sv_scan_close(&cursor->scan);
	if (cursor->run)
		runs->give_back(runs->self, cursor->taken);
	cursor->run = NULL;
}

static void free_cursor(struct virtual_cursor *cursor)
{
	give_back(cursor);
	for (size_t i = 0; i < SV_MOST_CONDITIONS; i++)
		sqlite3_value_free(cursor->values[i]);
	sv_text_free(&cursor->scratch);
	free(cursor);
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
	struct virtual_cursor *cursor = (struct virtual_cursor *)base;

	if (cursor->plan) {
		cursor->next_closed = table_of(cursor)->closed;
		table_of(cursor)->closed = cursor;
	} else {
		free_cursor(cursor);
	}
	return SQLITE_OK;
}

/* For a cursor that has not searched yet, and so holds nothing. */
static void take_over_closed(struct virtual_cursor *cursor, const char *plan)
{
	struct virtual_cursor **link = &table_of(cursor)->closed;

	while (*link && (*link)->plan != plan)
		link = &(*link)->next_closed;
	if (!*link)
		return;

	struct virtual_cursor *closed = *link;

	*link = closed->next_closed;
	*cursor = *closed;
	cursor->scan.cursor.filter = &cursor->scan.filter;
	free(closed);
}

static int disconnect_table(sqlite3_vtab *base)
{
	struct virtual_table *table = (struct virtual_table *)base;

	for (struct virtual_cursor *cursor = table->closed, *next; cursor; cursor = next) {
		next = cursor->next_closed;
		free_cursor(cursor);
	}
	free(table);
	return SQLITE_OK;
}

/* Reads the next condition of a plan. */
static const struct sv_sql_column *next_in_plan(const struct virtual_cursor *cursor,
						const char **plan, enum sv_relation *relation)
{
	size_t number = 0;

	if (!*plan || !**plan)
		return NULL;
	for (; **plan >= '0' && **plan <= '9'; ++*plan)
		number = 10 * number + (size_t)(**plan - '0');
	*relation = (enum sv_relation)(*plan)[0];
	++*plan;
	return &table_of(cursor)->sql.columns[number];
}

/* Whether the run may have rows, as far as its name tells. */
static bool suits_run(struct virtual_cursor *cursor, const char *name)
{
	const char *plan = cursor->plan;
	const struct sv_sql_column *column;
	enum sv_relation relation;

	for (size_t i = 0; (column = next_in_plan(cursor, &plan, &relation)); i++) {
		if (column->column || sqlite3_value_type(cursor->values[i]) != SQLITE_TEXT)
			continue;

		const struct sv_value part = sv_sql_value(column, name, NULL, 0, &cursor->scratch);
		const char *wanted = (const char *)sqlite3_value_text(cursor->values[i]);

		if (!sv_value_is_known(part) ||
		    (wanted && !cursor->scratch.failed && strcmp(part.text, wanted) != 0))
			return false;
	}
	return true;
}

/* The value in the column's own terms. It is unknown where SQLite would first convert its type. */
static struct sv_value value_for(const struct sv_column *column, sqlite3_value *value,
				 int64_t origin_ns)
{
	const int type = sqlite3_value_type(value);
	int64_t integer;

	if (type == SQLITE_TEXT && column->kind >= SV_VALUE_STRING)
		return SV_STRING((const char *)sqlite3_value_text(value));
	if ((type != SQLITE_INTEGER && type != SQLITE_FLOAT) ||
	    (column->kind >= SV_VALUE_STRING && !column->mixed))
		return SV_NOTHING;
	/* A real is cut towards 0, which loses no integer that meets a bound. */
	return __builtin_sub_overflow(sqlite3_value_int64(value),
				      column->kind == SV_VALUE_INSTANT ? origin_ns : 0, &integer)
		       ? SV_NOTHING
		       : SV_INTEGER(ID, integer);
}

static bool search_run(struct virtual_cursor *cursor, struct sv_error *error)
{
	struct sv_conditions conditions;
	const char *plan = cursor->plan;
	const struct sv_sql_column *column;
	enum sv_relation relation;

	conditions.count = 0;
	for (size_t i = 0; (column = next_in_plan(cursor, &plan, &relation)); i++) {
		const struct sv_value value =
			column->column
				? value_for(column->column, cursor->values[i], cursor->origin_ns)
				: SV_NOTHING;

		if (sv_value_is_known(value))
			conditions.items[conditions.count++] =
				(struct sv_condition){ column->column, relation, value };
	}
	return sv_scan_search(&cursor->scan, cursor->run, &conditions, error);
}

/* Goes on to the next run that has rows, if this one has no more. The last run stays taken, since
 * a join is likely to search it again. */
static int find_rows(struct virtual_cursor *cursor)
{
	struct sv_module *module = table_of(cursor)->module;
	const struct sv_runs *runs = module->question->runs;

	cursor->is_read = false;
	while (cursor->scan.at >= cursor->scan.end && cursor->next_run < cursor->end_run) {
		const size_t index = cursor->next_run++;

		if (!suits_run(cursor, runs->names[index]))
			continue;
		if (!cursor->run || cursor->taken != index) {
			give_back(cursor);
			cursor->taken = index;
			cursor->run = runs->take(runs->self, index, cursor->scan.table);
			cursor->origin_ns = cursor->run ? sv_run_origin(cursor->run) : 0;
		}
		if (!sv_question_goes_on(module->question, &module->failure) ||
		    (cursor->run && !search_run(cursor, &module->failure)))
			return code_of_failure(module);
	}
	return SQLITE_OK;
}

static void find_runs(struct virtual_cursor *cursor)
{
	const struct sv_runs *runs = cursor->scan.question->runs;

	cursor->first_run = 0;
	cursor->end_run = runs->count;
	while (cursor->first_run < cursor->end_run &&
	       !suits_run(cursor, runs->names[cursor->first_run]))
		cursor->first_run++;
	while (cursor->first_run < cursor->end_run &&
	       !suits_run(cursor, runs->names[cursor->end_run - 1]))
		cursor->end_run--;
}

static bool is_same_text(sqlite3_value *a, sqlite3_value *b)
{
	if (!a || sqlite3_value_type(a) != SQLITE_TEXT || sqlite3_value_type(b) != SQLITE_TEXT)
		return false;

	const unsigned char *left = sqlite3_value_text(a), *right = sqlite3_value_text(b);

	return left && right && strcmp((const char *)left, (const char *)right) == 0;
}

/* A join mostly asks for the run that it asked for last, which need not be looked for again. */
static int start_search(sqlite3_vtab_cursor *base, int quick, const char *plan, int count,
			sqlite3_value **values)
{
	struct virtual_cursor *cursor = (struct virtual_cursor *)base;
	enum sv_relation relation;

	if (!cursor->has_searched)
		take_over_closed(cursor, plan);
	cursor->has_searched = true;

	bool same_runs = plan && plan == cursor->plan, has_null = false;

	cursor->plan = plan;
	for (int i = 0; i < count; i++) {
		const bool is_of_name = !next_in_plan(cursor, &plan, &relation)->column;

		has_null |= sqlite3_value_type(values[i]) == SQLITE_NULL;
		if (is_same_text(cursor->values[i], values[i]))
			continue;
		same_runs &= !is_of_name;
		sqlite3_value_free(cursor->values[i]);
		cursor->values[i] = sqlite3_value_dup(values[i]);
		if (!cursor->values[i])
			return SQLITE_NOMEM;
	}
	if (!same_runs)
		find_runs(cursor);
	cursor->scan.quick = quick;
	cursor->scan.at = cursor->scan.end = 0;
	cursor->next_run = has_null ? cursor->end_run : cursor->first_run;
	return find_rows(cursor);
}

static int next_row(sqlite3_vtab_cursor *base)
{
	struct virtual_cursor *cursor = (struct virtual_cursor *)base;

	cursor->scan.at++;
	return find_rows(cursor);
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
	const struct sv_scan *scan = &((struct virtual_cursor *)base)->scan;

	return scan->at >= scan->end;
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int number)
{
	struct virtual_cursor *cursor = (struct virtual_cursor *)base;
	struct virtual_table *table = table_of(cursor);
	const struct sv_sql_column *column = &table->sql.columns[number];
	struct sv_cursor *rows = &cursor->scan.cursor;

	if ((size_t)number == table->sql.count) {
		const uint64_t key[] = { cursor->taken,
					 sv_cursor_row_id(rows, sv_scan_row(&cursor->scan)) };

		sqlite3_result_blob(context, key, sizeof(key), SQLITE_TRANSIENT);
		return SQLITE_OK;
	}
	if (column->column && !cursor->is_read) {
		if (!sv_question_goes_on(table->module->question, &table->module->failure) ||
		    !sv_cursor_read(rows, sv_scan_row(&cursor->scan), &table->module->failure))
			return code_of_failure(table->module);
		cursor->is_read = true;
	}

	const struct sv_value value =
		sv_sql_value(column, table->module->question->runs->names[cursor->taken], rows->row,
			     cursor->origin_ns, &cursor->scratch);

	if (!sv_value_is_known(value))
		sqlite3_result_null(context);
	else if (value.kind >= SV_VALUE_STRING)
		sqlite3_result_text(context, value.text, -1, SQLITE_TRANSIENT);
	else if (value.kind >= SV_VALUE_REAL)
		sqlite3_result_double(context, value.real);
	else
		sqlite3_result_int64(context, value.integer);
	return cursor->scratch.failed ? SQLITE_NOMEM : SQLITE_OK;
}

int sv_add_virtual_tables(sqlite3 *database, struct sv_module *module)
{
	static const sqlite3_module methods = {
		.xCreate = create_table,
		.xConnect = connect_table,
		.xBestIndex = plan_search,
		.xDisconnect = disconnect_table,
		.xDestroy = disconnect_table,
		.xOpen = open_cursor,
		.xClose = close_cursor,
		.xFilter = start_search,
		.xNext = next_row,
		.xEof = is_at_end,
		.xColumn = give_column,
	};
	int code = sqlite3_create_module(database, "schedview", &methods, module);

	for (size_t i = 0; code == SQLITE_OK && sv_any_table_at(i); i++) {
		char statement[128];

		snprintf(statement, sizeof(statement),
			 "CREATE VIRTUAL TABLE \"%s\" USING schedview(%zu)",
			 sv_any_table_at(i)->name, i);
		code = sqlite3_exec(database, statement, NULL, NULL, NULL);
	}
	return code;
}
