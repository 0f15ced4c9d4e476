#include "output/table.h"

#include "base/unicode.h"
#include "output/prose.h"

/* One long name must not push every other row's figures off the screen. */
enum {
	WIDEST_ALIGNED = 60
};

struct column {
	int width;
	int whole_width; /* of an exact time, before its decimals */
	bool left;
};

struct sv_table {
	const struct sv_table_spec *spec;
	enum sv_form form;
	FILE *out;
	bool measuring, has_times;
	size_t column_count, row_count;
	struct column columns[SV_MOST_COLUMNS];
	int decimals;
	struct sv_text line;
};

static bool is_exact_time(const struct sv_table *table, struct sv_value value)
{
	return !table->spec->rounded &&
	       (value.kind == SV_VALUE_DURATION || value.kind == SV_VALUE_INSTANT) &&
	       sv_value_is_known(value);
}

static bool is_string(struct sv_value value)
{
	return value.kind >= SV_VALUE_STRING && sv_value_is_known(value);
}

static void measure(struct sv_table *table, struct column *column, struct sv_value value)
{
	if (is_exact_time(table, value)) {
		const int64_t unit_ns = sv_unit_ns(table->spec->unit);
		const struct sv_figure whole = sv_plain_integer(value.integer / unit_ns);

		table->has_times = true;
		table->decimals = (int)sv_max(table->decimals,
					      sv_decimals_for(value.integer, table->spec->unit));
		column->whole_width =
			(int)sv_max(column->whole_width,
				    sv_printable_width(whole.text) +
					    (value.integer < 0 && value.integer > -unit_ns));
		return;
	}

	const int width =
		sv_printable_width(is_string(value) ? value.text : sv_value_readable(value).text);

	column->left |= value.kind >= SV_VALUE_STRING && value.kind != SV_VALUE_FIGURE;
	column->width = (int)sv_max(column->width, sv_min(width, WIDEST_ALIGNED));
}

static void add_aligned(struct sv_table *table, size_t index, const char *cell)
{
	const struct column *column = &table->columns[index];
	const bool last = index + 1 == table->column_count;

	sv_text_add(&table->line, index ? "  " : "");
	sv_text_add_padded(&table->line, cell,
			   !column->left ? column->width
			   : last        ? 0
					 : -column->width);
}

static void add_cell(struct sv_table *table, size_t index, struct sv_value value)
{
	if (table->form == SV_FORM_TEXT) {
		const struct sv_figure figure =
			is_exact_time(table, value)
				? sv_in_unit(value.integer, table->spec->unit, table->decimals)
				: sv_value_readable(value);

		add_aligned(table, index, is_string(value) ? value.text : figure.text);
		return;
	}
	if (table->form == SV_FORM_JSON) {
		sv_text_add(&table->line, index              ? ", \""
					  : table->row_count ? ",\n  {\""
							     : "\n  {\"");
		sv_text_add(&table->line, table->spec->columns[index]);
		sv_text_add(&table->line, "\": ");
	} else if (index) {
		sv_text_add(&table->line, ",");
	}
	sv_value_add(&table->line, value, table->form);
}

bool sv_table_row(struct sv_table *table, const struct sv_value *values)
{
	struct sv_error ignored;

	for (size_t i = 0; i < table->column_count; i++) {
		struct sv_value value = values[i];

		if (value.kind == SV_VALUE_INSTANT && sv_value_is_known(value))
			value.integer += table->spec->origin_ns;
		if (table->measuring)
			measure(table, &table->columns[i], value);
		else
			add_cell(table, i, value);
	}
	if (table->measuring)
		return true;
	table->row_count++;
	sv_text_add(&table->line, table->form == SV_FORM_JSON ? "}" : "\n");
	return sv_flush_text(&table->line, table->out, &ignored) && !ferror(table->out);
}

static void add_header(struct sv_table *table)
{
	if (table->form == SV_FORM_JSON) {
		sv_text_add(&table->line, "[");
		return;
	}
	if (table->has_times)
		sv_text_format(&table->line, "Times are in %s.\n", sv_unit_name(table->spec->unit));
	for (size_t i = 0; i < table->column_count; i++) {
		struct column *column = &table->columns[i];
		const int time_width = column->whole_width ? column->whole_width + table->decimals +
								     (table->decimals > 0)
							   : 0;

		column->width = (int)sv_max(sv_max(column->width, time_width),
					    sv_printable_width(table->spec->columns[i]));
		add_cell(table, i, SV_STRING(table->spec->columns[i]));
	}
	sv_text_add(&table->line, "\n");
}

bool sv_table_write(const struct sv_table_spec *spec, enum sv_form form, FILE *out,
		    struct sv_error *error)
{
	struct sv_table table = { .spec = spec, .form = form, .out = out, .measuring = true };

	while (spec->columns[table.column_count])
		table.column_count++;

	bool ok = form != SV_FORM_TEXT || spec->rows(&table, spec->context, error);

	table.measuring = false;
	add_header(&table);
	ok = ok && spec->rows(&table, spec->context, error);
	if (form == SV_FORM_JSON)
		sv_text_format(&table.line, "%s]%s", table.row_count ? "\n" : "",
			       spec->nested ? "" : "\n");
	ok = ok && sv_flush_text(&table.line, out, error);
	sv_text_free(&table.line);
	return ok;
}
