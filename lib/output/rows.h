/* Writes rows as aligned text, CSV or a JSON list, without keeping them. Text has to be measured
 * first, so the caller gives the rows once for each pass:
 *
 *	struct sv_row_writer writer = { .names = names, .form = form, .out = out };
 *
 *	while (sv_next_pass(&writer))
 *		for (size_t i = 0; i < count; i++)
 *			sv_put_row(&writer, values[i]);
 *	return sv_end_rows(&writer, true, error);
 */
#ifndef SV_OUTPUT_ROWS_H
#define SV_OUTPUT_ROWS_H

#include "tables/column.h"

struct sv_row_writer {
	const char *const *names; /* of the columns; ends with NULL */
	enum sv_form form;
	FILE *out;
	int64_t origin_ns; /* added to instants */
	/* For text. With `exact`, times have every digit and are all in `unit`. */
	bool exact;
	enum sv_unit unit;

	/* The rest is the writer's own. */
	enum {
		SV_ROWS_UNSTARTED,
		SV_ROWS_MEASURING,
		SV_ROWS_WRITING
	} pass;
	size_t column_count, row_count;
	struct sv_column_width {
		int width;
		int whole_width; /* of an exact time, before its decimals */
		bool left;
	} columns[SV_MOST_COLUMNS];
	bool has_times;
	int decimals;
	struct sv_text keys; /* JSON: what comes before each value of a row */
	size_t key_offsets[SV_MOST_COLUMNS + 1];
	struct sv_text line;
};

bool sv_next_pass(struct sv_row_writer *writer);
/* One value for each column. False once there is no point in going on. */
bool sv_put_row(struct sv_row_writer *writer, const struct sv_value *values);
/* For rows that are made on other threads, once the writer is writing. Adds the row with that
 * number to a text, which the caller then writes; it also sets the writer's `row_count` at the end.
 */
void sv_add_row(struct sv_text *text, const struct sv_row_writer *writer, size_t number,
		const struct sv_value *values);
/* Frees the writer and, if `ok`, writes what is left. A JSON list gets no newline after it. */
bool sv_end_rows(struct sv_row_writer *writer, bool ok, struct sv_error *error);

#endif
