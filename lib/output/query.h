/* The report of `--query`. */
#ifndef SV_OUTPUT_QUERY_H
#define SV_OUTPUT_QUERY_H

#include "sql/query.h"

/* CSV and JSON are written as the rows come. Text is held until its widths are known. */
bool sv_write_query(const struct sv_question *question, enum sv_form form, FILE *out,
		    struct sv_error *error);

#endif
