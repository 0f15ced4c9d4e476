/* The report of `--table`. */
#ifndef SV_OUTPUT_TABLES_H
#define SV_OUTPUT_TABLES_H

#include "tables/cursor.h"

/* Checks the table, and opens and closes the cursor. */
bool sv_write_table(struct sv_cursor cursor, enum sv_form form, FILE *out, struct sv_error *error);
/* Only the rows, of a cursor that is open. A JSON list gets no newline after it. */
bool sv_write_rows(struct sv_cursor *cursor, enum sv_form form, FILE *out, struct sv_error *error);

#endif
