#include "sql/units.h"

#include "sql/schema.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define SPACE " \t\r\n"

enum {
	DEEPEST = 8
};

static size_t length_of_name(const char *text)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]) || text[length] == '_')
		length++;
	return length;
}

static bool is_among(const char *name, size_t length, const char *const *words)
{
	for (; *words; words++)
		if (strlen(*words) == length && strncasecmp(name, *words, length) == 0)
			return true;
	return false;
}

/* NOLINTBEGIN(misc-no-recursion): it goes no deeper than DEEPEST. */

static enum sv_value_kind unit_of_sum(const char **text, int depth);

/* A column, with or without its table, or a call of a function that keeps the unit. */
static enum sv_value_kind unit_of_term(const char **text, int depth)
{
	static const char *const keepers[] = { "min",   "max",    "avg",        "sum",
					       "total", "median", "percentile", "abs",
					       "round", "lag",    "lead",       NULL };
	static const char *const spreads[] = { "stddev", "ci95", NULL };
	const char *name = *text + strspn(*text, SPACE);
	size_t length = length_of_name(name);

	if (name[length] == '.') {
		name += length + 1;
		length = length_of_name(name);
	}
	*text = name + length + strspn(name + length, SPACE);
	if (**text != '(')
		return sv_sql_kind_named(name, length);
	++*text;

	const enum sv_value_kind unit =
		depth < DEEPEST ? unit_of_sum(text, depth + 1) : SV_VALUE_NOTHING;

	if (**text == ',')
		*text += strspn(*text, ",.0123456789" SPACE);
	if (**text != ')')
		return SV_VALUE_NOTHING;
	*text += 1 + strspn(*text + 1, SPACE);
	if (is_among(name, length, spreads))
		return unit == SV_VALUE_INSTANT ? SV_VALUE_DURATION : unit;
	return !length || is_among(name, length, keepers) ? unit : SV_VALUE_NOTHING;
}

static enum sv_value_kind unit_of_sum(const char **text, int depth)
{
	enum sv_value_kind unit = unit_of_term(text, depth);

	while (unit != SV_VALUE_NOTHING && (**text == '+' || **text == '-')) {
		const bool subtracts = *(*text)++ == '-';
		const enum sv_value_kind other = unit_of_term(text, depth);

		if (unit == SV_VALUE_INSTANT && other == unit)
			unit = subtracts ? SV_VALUE_DURATION : SV_VALUE_NOTHING;
		else if (other != unit && (unit != SV_VALUE_INSTANT || other != SV_VALUE_DURATION))
			unit = SV_VALUE_NOTHING;
	}
	return unit;
}

/* NOLINTEND(misc-no-recursion) */

enum sv_value_kind sv_unit_of_expression(const char *text)
{
	const enum sv_value_kind unit = unit_of_sum(&text, 0);

	return unit < SV_VALUE_STRING && !*text ? unit : SV_VALUE_NOTHING;
}
