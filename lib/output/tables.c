#include "output/tables.h"

#include "output/prose.h"
#include "output/rows.h"

bool sv_write_rows(struct sv_cursor *cursor, enum sv_form form, FILE *out, struct sv_error *error)
{
	const struct sv_column *columns = cursor->table->columns;
	const struct sv_clock clock = sv_run_clock(cursor->run, 0);
	const char *names[SV_MOST_COLUMNS];
	struct sv_row_writer writer = { names,           form,          out,
					clock.origin_ns, .exact = true, .unit = clock.unit };
	bool ok = true;

	sv_column_names(columns, names);
	while (ok && sv_next_pass(&writer)) {
		for (size_t i = 0; i < cursor->count && (ok = sv_cursor_read(cursor, i, error));
		     i++) {
			struct sv_value values[SV_MOST_COLUMNS];

			sv_column_values(columns, cursor->row, values);
			if (!sv_put_row(&writer, values))
				break;
		}
	}
	return sv_end_rows(&writer, ok, error);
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
