#include "ui/views/miss_filter.h"

#include "analysis/causes/words.h"
#include "ui/memory.h"

#include <stdlib.h>
#include <string.h>

const char *const sv_miss_column_names[SV_MISS_COLUMNS] = { "task",     "job",   "released",
							    "response", "slack", "root cause" };

static const char cause_prefix[] = "cause:";

/* The column that the term compares, or SV_MISS_COLUMNS. */
static enum sv_miss_column compared_column(const char *term)
{
	const size_t length = strcspn(term, "<=>");

	for (enum sv_miss_column column = SV_MISS_JOB; term[length] && column < SV_MISS_CAUSE;
	     column++)
		if (strlen(sv_miss_column_names[column]) == length &&
		    strncmp(term, sv_miss_column_names[column], length) == 0)
			return column;
	return SV_MISS_COLUMNS;
}

bool sv_is_miss_term(const char *term)
{
	return strncmp(term, cause_prefix, strlen(cause_prefix)) == 0 ||
	       compared_column(term) != SV_MISS_COLUMNS;
}

/* A cause's whole name or phrase means it alone: "interrupt" is not also "interrupts off". */
static uint32_t causes_matching(const char *text)
{
	uint32_t causes = 0;

	for (enum sv_root_cause cause = SV_ROOT_UNKNOWN; (int)cause < SV_ROOT_CAUSES; cause++) {
		const char *name = sv_root_cause_name(cause), *phrase = sv_root_cause_phrase(cause);

		if (strcasecmp(name, text) == 0 || strcasecmp(phrase, text) == 0)
			return UINT32_C(1) << cause;
		if (strcasestr(name, text) || strcasestr(phrase, text))
			causes |= UINT32_C(1) << cause;
	}
	return causes;
}

static bool add_cause(struct sv_miss_filter *filter, const char *text, struct sv_error *error)
{
	const uint32_t causes = causes_matching(text);

	filter->causes |= causes;
	return causes ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "no root cause has '%s' in it; give a word of one, as in cause:overrun",
		       text);
}

static bool parse_value(enum sv_miss_column column, const char *text, int64_t *value,
			struct sv_error *error)
{
	if (column == SV_MISS_JOB)
		return (sv_decimal_to_integer(text, strlen(text), value) && *value >= 0 &&
			*value <= UINT32_MAX) ||
		       sv_fail(error, SV_ERROR_ARGUMENT, "'%s' is not the number of a job", text);
	return sv_parse_time(text, SV_UNIT_MS, value, error);
}

static bool add_comparison(struct sv_miss_filter *filter, enum sv_miss_column column,
			   const char *term, struct sv_error *error)
{
	const char *sign = term + strcspn(term, "<=>");
	const bool inclusive = sign[0] == '=' || sign[1] == '=';
	struct sv_miss_bounds *bounds = &filter->bounds[column];
	int64_t value;

	if (!parse_value(column, sign + 1 + (sign[1] == '='), &value, error))
		return false;
	if (!bounds->given)
		*bounds = (struct sv_miss_bounds){ true, SV_UNKNOWN + 1, INT64_MAX };
	if (*sign != '<')
		bounds->least = sv_max(bounds->least, value + !inclusive);
	if (*sign != '>')
		bounds->most = sv_min(bounds->most, value - !inclusive);
	return true;
}

bool sv_parse_miss_filter(const char *terms, struct sv_miss_filter *filter, struct sv_error *error)
{
	char *copy = strdup(terms), *rest = NULL;
	bool ok = true;

	sv_must(copy);
	for (const char *term = strtok_r(copy, " ", &rest); term && ok;
	     term = strtok_r(NULL, " ", &rest)) {
		const enum sv_miss_column column = compared_column(term);

		if (column < SV_MISS_COLUMNS)
			ok = add_comparison(filter, column, term, error);
		else if (sv_is_miss_term(term))
			ok = add_cause(filter, term + strlen(cause_prefix), error);
	}
	free(copy);
	return ok;
}
