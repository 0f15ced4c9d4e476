#include "sql/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A row as the result's columns describe it. */
struct typed_row {
	struct sv_value values[SV_MOST_COLUMNS];
	struct sv_figure numbers[SV_MOST_COLUMNS]; /* those in a column of text */
};

static bool open_result(struct sv_cursor *cursor, struct sv_error *error)
{
	(void)error;
	cursor->count = ((const struct sv_result *)cursor->table)->row_count;
	return true;
}

static struct sv_value as_kind(struct sv_value cell, enum sv_value_kind kind,
			       struct sv_figure *number)
{
	const bool known = sv_value_is_known(cell), is_real = cell.kind == SV_VALUE_REAL;

	if (kind == SV_VALUE_STRING && cell.kind != kind) {
		*number = sv_value_readable(cell);
		return SV_STRING(known ? number->text : NULL);
	}
	if (kind == SV_VALUE_STRING)
		return cell;
	if (kind >= SV_VALUE_REAL)
		return (struct sv_value){ kind, .real = !known    ? NAN
							: is_real ? cell.real
								  : (double)cell.integer };
	return (struct sv_value){ kind, .integer = !known    ? SV_UNKNOWN
						   : is_real ? llround(cell.real)
							     : cell.integer };
}

static const void *read_result(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	const struct sv_result *result = (const struct sv_result *)cursor->table;
	struct typed_row *row = cursor->state;

	(void)error;
	for (size_t i = 0; i < result->column_count; i++)
		row->values[i] = sv_from_origin(as_kind(sv_result_row(result, number)[i],
							result->columns[i].kind, &row->numbers[i]),
						cursor->run ? -sv_run_origin(cursor->run) : 0);
	return row;
}

/* A unit is dropped if its kind cannot hold every value. */
static enum sv_value_kind kind_of(const struct sv_result *result, size_t column,
				  enum sv_value_kind unit)
{
	const bool is_time = sv_is_time(unit);
	bool has_reals = false, fits_time = true;

	for (size_t row = 0; row < result->row_count; row++) {
		const struct sv_value cell = sv_result_row(result, row)[column];

		if (cell.kind == SV_VALUE_STRING)
			return SV_VALUE_STRING;
		has_reals |= cell.kind == SV_VALUE_REAL;
		if (sv_value_is_known(cell))
			fits_time &= fabs(as_kind(cell, SV_VALUE_REAL, NULL).real) < 0x1p62;
	}
	if (is_time ? fits_time : unit >= SV_VALUE_REAL)
		return unit;
	return has_reals ? SV_VALUE_REAL : unit == SV_VALUE_COUNT ? unit : SV_VALUE_ID;
}

/* Replaces the string with the result's own copy, and counts the memory that this takes. */
static bool keep(struct sv_result *result, const char **string, size_t *bytes)
{
	const size_t length = strlen(*string), before = result->strings.list.count;
	const uint32_t index = sv_names_add(&result->strings, *string, length);

	if (index == SV_NONE)
		return false;
	*bytes += index == before ? length + 2 * sizeof(struct sv_name) : 0;
	*string = sv_names_text(&result->strings, index);
	return true;
}

static bool gather(struct sv_result *result, struct sv_query *query, struct sv_error *error)
{
	const char *const *names = sv_query_names(query);
	size_t bytes = 0;

	while (names[result->column_count])
		result->column_count++;
	for (const struct sv_value *row; (row = sv_query_next(query, error)); result->row_count++) {
		for (size_t i = 0; i < result->column_count; i++) {
			struct sv_value cell = row[i];

			if ((cell.kind == SV_VALUE_STRING && !keep(result, &cell.text, &bytes)) ||
			    !SV_APPEND(result->cells, cell))
				return sv_fail_memory(error);
		}
		if (bytes + SV_BYTES(result->cells) > SV_MOST_RESULT_BYTES)
			return sv_fail(
				error, SV_ERROR_MEMORY,
				"the result takes over 1 GiB of memory after %s rows: add a LIMIT, or write it with --format csv or json",
				sv_count((int64_t)result->row_count).text);
	}
	if (error->code != SV_OK)
		return false;
	for (size_t i = 0; i < result->column_count; i++) {
		result->columns[i] = (struct sv_column){
			.name = names[i],
			.kind = kind_of(result, i, sv_query_unit(query, i)),
			.offset = i * sizeof(struct sv_value) + offsetof(struct sv_value, integer),
		};
		if (!keep(result, &result->columns[i].name, &bytes))
			return sv_fail_memory(error);
	}
	return true;
}

struct sv_result *sv_query_all(const struct sv_question *question, struct sv_error *error)
{
	struct sv_query *query = sv_query_new(question, error);
	struct sv_result *result = query ? sv_allocate(sizeof(*result), error) : NULL;
	const bool ok = result && gather(result, query, error);

	sv_query_free(query);
	if (!ok) {
		sv_result_free(result);
		return NULL;
	}
	result->table = (struct sv_table){ .name = "result",
					   .columns = result->columns,
					   .state_size = sizeof(struct typed_row),
					   .open = open_result,
					   .read = read_result };
	return result;
}

void sv_result_free(struct sv_result *result)
{
	if (!result)
		return;
	free(result->cells.items);
	sv_names_free(&result->strings);
	free(result);
}
