#include "output/tables.h"

#include "output/prose.h"
#include "output/rows.h"

/* With a `name`, that comes first in each row. The writer is done if its file has failed. */
static bool put_rows(struct sv_row_writer *writer, struct sv_cursor *cursor, const char *name,
		     struct sv_error *error)
{
	struct sv_value values[SV_MOST_COLUMNS] = { SV_STRING(name) };

	writer->origin_ns = sv_run_origin(cursor->run);
	for (size_t i = 0; i < cursor->count; i++) {
		if (!sv_cursor_read(cursor, i, error))
			return false;
		sv_column_values(cursor->table->columns, cursor->row, values + (name != NULL));
		if (!sv_put_row(writer, values))
			break;
	}
	return true;
}

bool sv_write_rows(struct sv_cursor *cursor, enum sv_form form, FILE *out, struct sv_error *error)
{
	const char *names[SV_MOST_COLUMNS];
	struct sv_row_writer writer = { names, form, out, .exact = true,
					.unit = sv_run_clock(cursor->run, 0).unit };
	bool ok = true;

	sv_column_names(cursor->table->columns, names);
	while (ok && sv_next_pass(&writer))
		ok = put_rows(&writer, cursor, NULL, error);
	return sv_end_rows(&writer, ok, error);
}

bool sv_write_rows_of_runs(const struct sv_table *table, bool file_order,
			   const struct sv_runs *runs, enum sv_form form, FILE *out,
			   struct sv_error *error)
{
	const char *names[SV_MOST_COLUMNS] = { "run" };
	struct sv_row_writer writer = { names, form, out, .exact = true };
	bool ok = true, has_unit = false;

	sv_column_names(table->columns, names + 1);
	while (ok && sv_next_pass(&writer)) {
		for (size_t i = 0; ok && i < runs->count && !ferror(out); i++) {
			struct sv_run *run = runs->take(runs->self, i, table);

			if (!run)
				continue;

			struct sv_cursor cursor = sv_cursor_on(table, run);

			writer.unit = has_unit ? writer.unit : sv_run_clock(run, 0).unit;
			has_unit = true;
			cursor.file_order = file_order;
			ok = (!table->check || table->check(run, error)) &&
			     sv_cursor_open(&cursor, error) &&
			     put_rows(&writer, &cursor, runs->names[i], error);
			sv_cursor_close(&cursor);
			runs->give_back(runs->self, i);
		}
	}
	return sv_end_rows(&writer, ok, error);
}

bool sv_write_table_of_runs(const struct sv_table *table, bool file_order,
			    const struct sv_runs *runs, enum sv_form form, FILE *out,
			    struct sv_error *error)
{
	if (!sv_write_rows_of_runs(table, file_order, runs, form, out, error))
		return false;
	if (form == SV_FORM_JSON)
		fputc('\n', out);
	return true;
}

static bool write_preface(const struct sv_cursor *cursor, FILE *out, struct sv_error *error)
{
	struct sv_text text = { 0 };
	const bool ok = (cursor->table->add_preface(cursor, &text) || sv_fail_memory(error)) &&
			sv_flush_text(&text, out, error);

	sv_text_free(&text);
	return ok;
}

bool sv_write_table(struct sv_cursor cursor, enum sv_form form, FILE *out, struct sv_error *error)
{
	const struct sv_table *table = cursor.table;
	const bool ok = (!table->check || table->check(cursor.run, error)) &&
			sv_cursor_open(&cursor, error) &&
			(form != SV_FORM_TEXT || !table->add_preface ||
			 write_preface(&cursor, out, error)) &&
			sv_write_rows(&cursor, form, out, error);

	if (ok && form == SV_FORM_JSON)
		fputc('\n', out);
	sv_cursor_close(&cursor);
	return ok;
}
