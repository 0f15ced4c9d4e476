#include "sql/schema.h"

#include "sql/aggregates.h"
#include "tables/tables.h"

#include <string.h>
#include <strings.h>

enum {
	FEWEST_FOLDERS = 3,
	MOST_FOLDERS = 32,
};

/* Finds a folder of the path, from 1, and its length. "." and "/" are no folders. */
static const char *folder_of(const char *path, int number, size_t *length)
{
	for (; path[ *length = strcspn(path, "/")]; path += *length + 1)
		if (*length > (*path == '.' ? 1U : 0U) && --number == 0)
			return path;
	return NULL;
}

static int count_folders(const struct sv_runs *runs)
{
	int count = FEWEST_FOLDERS;
	size_t length;

	for (size_t i = 0; runs && i < runs->count; i++)
		while (count < MOST_FOLDERS && folder_of(runs->names[i], count + 1, &length))
			count++;
	return count;
}

static void add_column(struct sv_sql_table *table, struct sv_sql_column column, const char *name,
		       const char *ending)
{
	snprintf(column.name, sizeof(column.name), "%.32s%.4s", name, ending);
	table->columns[table->count++] = column;
}

bool sv_sql_table_at(size_t index, const struct sv_runs *runs, struct sv_sql_table *table)
{
	table->table = sv_any_table_at(index);
	table->count = 0;
	if (!table->table)
		return false;
	add_column(table, (struct sv_sql_column){ 0 }, "run", "");
	if (table->table == &sv_runs_table) {
		add_column(table, (struct sv_sql_column){ 0 }, "filename", "");
		for (int folder = 1, count = count_folders(runs); folder <= count; folder++)
			add_column(table, (struct sv_sql_column){ .folder = folder }, "dir",
				   sv_plain_integer(folder).text);
	}
	for (const struct sv_column *column = table->table->columns; column->name; column++)
		add_column(table, (struct sv_sql_column){ .column = column }, column->name,
			   sv_is_time(column->kind) ? "_ns" : "");
	return true;
}

static const char *type_of(const struct sv_column *column)
{
	if (column && column->mixed)
		return "";
	return !column || column->kind >= SV_VALUE_STRING ? " TEXT"
	       : column->kind >= SV_VALUE_REAL            ? " REAL"
							  : " INTEGER";
}

void sv_add_sql_columns(struct sv_text *text, const struct sv_sql_table *table)
{
	for (size_t i = 0; i < table->count; i++)
		sv_text_format(text, "%s\"%s\"%s", i ? ", " : "", table->columns[i].name,
			       type_of(table->columns[i].column));
}

struct sv_value sv_sql_value(const struct sv_sql_column *column, const char *name, const void *row,
			     int64_t origin_ns, struct sv_text *scratch)
{
	size_t length;

	if (column->column)
		return sv_from_origin(sv_column_value(column->column, row), origin_ns);
	if (!column->folder)
		return SV_STRING(name);

	const char *folder = folder_of(name, column->folder, &length);

	if (!folder)
		return SV_NOTHING;
	sv_text_clear(scratch);
	sv_text_add_bytes(scratch, folder, length);
	return SV_STRING(sv_text_string(scratch));
}

enum sv_value_kind sv_sql_kind_named(const char *name, size_t length)
{
	static const struct {
		char ending[4];
		enum sv_value_kind kind;
	} units[] = { { "_ns", SV_VALUE_DURATION },
		      { "_mj", SV_VALUE_ENERGY },
		      { "_mw", SV_VALUE_POWER } };
	const struct sv_table *table;

	for (size_t i = 0; (table = sv_any_table_at(i)); i++) {
		for (const struct sv_column *column = table->columns; column->name; column++) {
			const char *ending = sv_is_time(column->kind) ? "_ns" : "";
			const size_t stem = strlen(column->name);

			if (length == stem + strlen(ending) &&
			    strncasecmp(name, column->name, stem) == 0 &&
			    strncasecmp(name + stem, ending, length - stem) == 0)
				return column->kind;
		}
	}
	for (size_t i = 0; length > 3 && i < SV_COUNT(units); i++)
		if (strncasecmp(name + length - 3, units[i].ending, 3) == 0)
			return units[i].kind;
	return SV_VALUE_NOTHING;
}

static bool add_word(struct sv_names *words, const char *word)
{
	return sv_names_add(words, word, strlen(word)) != SV_NONE;
}

bool sv_add_sql_words(struct sv_names *words)
{
	struct sv_sql_table table;
	bool ok = true;

	for (size_t i = 0; sv_sql_table_at(i, NULL, &table); i++) {
		ok = ok && add_word(words, table.table->name);
		for (size_t column = 0; column < table.count; column++)
			ok = ok && add_word(words, table.columns[column].name);
	}
	for (size_t i = 0; sv_aggregate_name(i); i++)
		ok = ok && add_word(words, sv_aggregate_name(i));
	return ok;
}
