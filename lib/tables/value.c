#include "tables/value.h"

#include "base/unicode.h"

#include <math.h>
#include <string.h>

bool sv_value_is_known(struct sv_value value)
{
	if (value.kind >= SV_VALUE_STRING)
		return value.text != NULL;
	return value.kind >= SV_VALUE_REAL ? isfinite(value.real) : value.integer != SV_UNKNOWN;
}

/* Doubles each quote in the text from that byte on. */
static void double_quotes(struct sv_text *text, size_t first)
{
	size_t from = text->bytes.count;
	int quotes = 0;

	for (size_t i = first; i < from; i++)
		quotes += text->bytes.items[i] == '"';
	sv_text_add_spaces(text, quotes);

	char *const bytes = text->bytes.items;

	for (size_t to = text->bytes.count; to > from;)
		if ((bytes[--to] = bytes[--from]) == '"')
			bytes[--to] = '"';
}

static void add_csv_string(struct sv_text *text, const char *string)
{
	const bool quoted = strpbrk(string, ",\"") != NULL;
	const char *first = string + strspn(string, " ");

	if (quoted)
		sv_text_add(text, "\"");
	/* A spreadsheet would run a cell that starts like a formula. */
	if (*first && strchr("=+-@", *first))
		sv_text_add(text, "'");

	const size_t start = text->bytes.count;

	sv_text_add_printable(text, string);
	if (quoted && strchr(string, '"'))
		double_quotes(text, start);
	if (quoted)
		sv_text_add(text, "\"");
}

void sv_value_add(struct sv_text *text, struct sv_value value, enum sv_form form)
{
	if (!sv_value_is_known(value))
		sv_text_add(text, form == SV_FORM_JSON ? "null" : "");
	else if (value.kind >= SV_VALUE_STRING && form != SV_FORM_JSON)
		add_csv_string(text, value.text);
	else if (value.kind >= SV_VALUE_STRING)
		(value.kind == SV_VALUE_JSON ? sv_text_add : sv_text_add_json)(text, value.text);
	else if (value.kind >= SV_VALUE_REAL)
		sv_text_add(text, (value.kind == SV_VALUE_EXACT_REAL ? sv_shortest_real(value.real)
								     : sv_real(value.real, 15))
					  .text);
	else if (value.kind == SV_VALUE_TRUTH)
		sv_text_add(text, value.integer ? "true" : "false");
	else
		sv_text_add(text,
			    sv_in_unit(value.integer,
				       value.kind >= SV_VALUE_DURATION ? SV_UNIT_S : SV_UNIT_NS, 9)
				    .text);
}

struct sv_figure sv_value_readable(struct sv_value value)
{
	struct sv_figure figure = { "unknown" };

	if (!sv_value_is_known(value) && value.kind != SV_VALUE_NOTHING)
		return figure;
	switch (value.kind) {
	case SV_VALUE_NOTHING:
		return (struct sv_figure){ "-" };
	case SV_VALUE_ID:
	case SV_VALUE_FLAG:
		return sv_plain_integer(value.integer);
	case SV_VALUE_COUNT:
		return sv_count(value.integer);
	case SV_VALUE_TRUTH:
		return value.integer ? (struct sv_figure){ "yes" } : (struct sv_figure){ "no" };
	case SV_VALUE_DURATION:
	case SV_VALUE_INSTANT:
		return sv_duration(value.integer);
	case SV_VALUE_REAL:
		return sv_real(value.real, 10);
	case SV_VALUE_EXACT_REAL:
		return sv_shortest_real(value.real);
	case SV_VALUE_SHARE:
		return sv_percent(value.real);
	case SV_VALUE_ENERGY:
	case SV_VALUE_POWER:
		return sv_from_milli(value.real, value.kind == SV_VALUE_ENERGY ? "J" : "W");
	case SV_VALUE_STRING:
	case SV_VALUE_JSON:
	case SV_VALUE_FIGURE:
		sv_copy_printable(figure.text, sizeof(figure.text), value.text);
	}
	return figure;
}
