#include "output/query.h"

#include "output/rows.h"
#include "sql/result.h"

static bool write_aligned(const struct sv_question *question, FILE *out, struct sv_error *error)
{
	struct sv_result *result = sv_query_all(question, error);
	const char *names[SV_MOST_COLUMNS];
	struct sv_row_writer writer = { names, SV_FORM_TEXT, .out = out };

	if (!result)
		return false;
	sv_column_names(result->columns, names);
	while (sv_next_pass(&writer))
		for (size_t i = 0; i < result->row_count; i++)
			if (!sv_put_row(&writer, sv_result_row(result, i)))
				break;
	sv_result_free(result);
	return sv_end_rows(&writer, true, error);
}

bool sv_write_query(const struct sv_question *question, enum sv_form form, FILE *out,
		    struct sv_error *error)
{
	if (form == SV_FORM_TEXT)
		return write_aligned(question, out, error);

	struct sv_query *query = sv_query_new(question, error);

	if (!query)
		return false;

	struct sv_row_writer writer = { sv_query_names(query), form, .out = out };
	const struct sv_value *row;

	sv_next_pass(&writer);
	do
		row = sv_query_next(query, error);
	while (row && sv_put_row(&writer, row));

	const bool ok = sv_end_rows(&writer, row || error->code == SV_OK, error);

	if (ok && form == SV_FORM_JSON)
		fputc('\n', out);
	sv_query_free(query);
	return ok;
}
