#include "output/query.h"

#include "output/rows.h"
#include "sql/result.h"

#include <float.h>
#include <string.h>

enum {
	AS_THEY_COME = -1
};

/* How many decimals line up the points of a column's reals, and lose none of their digits. */
static int decimals_of(const struct sv_result *result, size_t column)
{
	size_t decimals = 0, whole = 0;

	for (size_t row = 0; row < result->row_count; row++) {
		const struct sv_value value = sv_result_row(result, row)[column];

		if (value.kind != SV_VALUE_REAL || !sv_value_is_known(value))
			continue;

		const struct sv_figure figure = sv_value_readable(value);
		const char *point = strchr(figure.text, '.');

		if (strchr(figure.text, 'e'))
			return AS_THEY_COME;
		if (point && strlen(point + 1) > decimals)
			decimals = strlen(point + 1);
		if (strcspn(figure.text, ".") > whole)
			whole = strcspn(figure.text, ".");
	}
	/* More digits than a double has would be made up. */
	return whole + decimals > DBL_DIG ? AS_THEY_COME : (int)decimals;
}

static bool put_aligned(struct sv_row_writer *writer, const struct sv_value *row,
			const int *decimals)
{
	struct sv_value values[SV_MOST_COLUMNS];
	struct sv_figure figures[SV_MOST_COLUMNS];

	for (size_t i = 0; i < writer->column_count; i++) {
		values[i] = row[i];
		if (row[i].kind != SV_VALUE_REAL || !sv_value_is_known(row[i]) ||
		    decimals[i] == AS_THEY_COME)
			continue;
		snprintf(figures[i].text, sizeof(figures[i].text), "%.*f", decimals[i],
			 row[i].real);
		values[i] = SV_FIGURE(figures[i].text);
	}
	return sv_put_row(writer, values);
}

static bool write_aligned(const struct sv_question *question, FILE *out, struct sv_error *error)
{
	struct sv_result *result = sv_query_all(question, error);
	const char *names[SV_MOST_COLUMNS];
	int decimals[SV_MOST_COLUMNS] = { 0 };
	struct sv_row_writer writer = { names, SV_FORM_TEXT, .out = out };

	if (!result)
		return false;
	sv_column_names(result->columns, names);
	for (size_t i = 0; i < result->column_count; i++)
		decimals[i] = decimals_of(result, i);
	while (sv_next_pass(&writer))
		for (size_t i = 0; i < result->row_count; i++)
			if (!put_aligned(&writer, sv_result_row(result, i), decimals))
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
