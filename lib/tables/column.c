#include "tables/column.h"

#include <string.h>

struct sv_value sv_column_value(const struct sv_column *column, const void *row)
{
	const void *member = (const char *)row + column->offset;
	struct sv_value value = { .kind = column->kind };

	if (column->kind >= SV_VALUE_STRING)
		value.text = *(const char *const *)member;
	else if (column->kind >= SV_VALUE_REAL)
		value.real = *(const double *)member;
	else if (column->kind == SV_VALUE_TRUTH)
		value.integer = *(const bool *)member;
	else
		value.integer = *(const int64_t *)member;
	return column->amend ? column->amend(value, row) : value;
}

const struct sv_column *sv_column_named(const struct sv_column *columns, const char *name)
{
	for (; columns->name; columns++)
		if (strcmp(columns->name, name) == 0)
			return columns;
	return NULL;
}

void sv_column_names(const struct sv_column *columns, const char **names)
{
	for (; columns->name && !columns->hidden; columns++)
		*names++ = columns->name;
	*names = NULL;
}

void sv_column_values(const struct sv_column *columns, const void *row, struct sv_value *values)
{
	for (; columns->name && !columns->hidden; columns++)
		*values++ = sv_column_value(columns, row);
}

struct sv_value sv_optional(struct sv_value value, const void *row)
{
	(void)row;
	return sv_value_is_known(value) ? value : SV_NOTHING;
}
