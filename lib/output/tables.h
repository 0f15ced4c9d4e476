/* The report of `--table`. */
#ifndef SV_OUTPUT_TABLES_H
#define SV_OUTPUT_TABLES_H

#include "tables/runs.h"

/* Checks the table, and opens and closes the cursor. */
bool sv_write_table(struct sv_cursor cursor, enum sv_form form, FILE *out, struct sv_error *error);
/* Only the rows, of a cursor that is open. A JSON list gets no newline after it. */
bool sv_write_rows(struct sv_cursor *cursor, enum sv_form form, FILE *out, struct sv_error *error);

/* The same two for a batch, with the column `run` first. Text takes each run twice, and has its
 * times in the unit of the first. */
bool sv_write_table_of_runs(const struct sv_table *table, bool file_order,
			    const struct sv_runs *runs, enum sv_form form, FILE *out,
			    struct sv_error *error);
bool sv_write_rows_of_runs(const struct sv_table *table, bool file_order,
			   const struct sv_runs *runs, enum sv_form form, FILE *out,
			   struct sv_error *error);

#endif
