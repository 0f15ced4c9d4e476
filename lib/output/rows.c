#include "output/rows.h"

#include "base/unicode.h"
#include "output/prose.h"

/* One long name must not push every other row's figures off the screen. */
enum {
	WIDEST_ALIGNED = 60
};

static bool is_exact_time(const struct sv_row_writer *writer, struct sv_value value)
{
	return writer->exact && sv_is_time(value.kind) && sv_value_is_known(value);
}

static bool is_string(struct sv_value value)
{
	return value.kind >= SV_VALUE_STRING && sv_value_is_known(value);
}

static void measure(struct sv_row_writer *writer, struct sv_column_width *column,
		    struct sv_value value)
{
	if (is_exact_time(writer, value)) {
		const int64_t unit_ns = sv_unit_ns(writer->unit);
		const struct sv_figure whole = sv_plain_integer(value.integer / unit_ns);

		writer->has_times = true;
		writer->decimals =
			(int)sv_max(writer->decimals, sv_decimals_for(value.integer, writer->unit));
		column->whole_width =
			(int)sv_max(column->whole_width,
				    sv_printable_width(whole.text) +
					    (value.integer < 0 && value.integer > -unit_ns));
		return;
	}

	const int width =
		sv_printable_width(is_string(value) ? value.text : sv_value_readable(value).text);

	column->left |= is_string(value) && value.kind != SV_VALUE_FIGURE;
	column->width = (int)sv_max(column->width, sv_min(width, WIDEST_ALIGNED));
}

static void add_aligned(struct sv_text *text, const struct sv_row_writer *writer, size_t index,
			const char *cell)
{
	const struct sv_column_width *column = &writer->columns[index];
	const bool last = index + 1 == writer->column_count;

	sv_text_add(text, index ? "  " : "");
	sv_text_add_padded(text, cell, !column->left ? column->width : last ? 0 : -column->width);
}

static void add_cell(struct sv_text *text, const struct sv_row_writer *writer, size_t index,
		     struct sv_value value)
{
	if (writer->form == SV_FORM_TEXT) {
		const struct sv_figure figure =
			is_exact_time(writer, value)
				? sv_in_unit(value.integer, writer->unit, writer->decimals)
				: sv_value_readable(value);

		add_aligned(text, writer, index, is_string(value) ? value.text : figure.text);
		return;
	}
	if (writer->form == SV_FORM_JSON)
		sv_text_add_bytes(text, sv_text_string(&writer->keys) + writer->key_offsets[index],
				  writer->key_offsets[index + 1] - writer->key_offsets[index]);
	else if (index)
		sv_text_add(text, ",");
	sv_value_add(text, value, writer->form);
}

void sv_add_row(struct sv_text *text, const struct sv_row_writer *writer, size_t number,
		const struct sv_value *values)
{
	if (writer->form == SV_FORM_JSON)
		sv_text_add(text, number ? ",\n  {" : "\n  {");
	for (size_t i = 0; i < writer->column_count; i++)
		add_cell(text, writer, i, sv_from_origin(values[i], writer->origin_ns));
	sv_text_add(text, writer->form == SV_FORM_JSON ? "}" : "\n");
}

bool sv_put_row(struct sv_row_writer *writer, const struct sv_value *values)
{
	struct sv_error ignored;

	if (writer->pass == SV_ROWS_MEASURING) {
		for (size_t i = 0; i < writer->column_count; i++)
			measure(writer, &writer->columns[i],
				sv_from_origin(values[i], writer->origin_ns));
		return true;
	}
	sv_add_row(&writer->line, writer, writer->row_count++, values);
	return sv_flush_text(&writer->line, writer->out, &ignored) && !ferror(writer->out);
}

static void make_keys(struct sv_row_writer *writer)
{
	for (size_t i = 0; i < writer->column_count; i++) {
		sv_text_add(&writer->keys, i ? ", " : "");
		sv_text_add_json(&writer->keys, writer->names[i]);
		sv_text_add(&writer->keys, ": ");
		writer->key_offsets[i + 1] = writer->keys.bytes.count;
	}
	writer->line.failed |= writer->keys.failed;
}

static void add_header(struct sv_row_writer *writer)
{
	if (writer->form == SV_FORM_JSON) {
		make_keys(writer);
		sv_text_add(&writer->line, "[");
		return;
	}
	if (writer->has_times)
		sv_text_format(&writer->line, "Times are in %s.\n", sv_unit_name(writer->unit));
	for (size_t i = 0; i < writer->column_count; i++) {
		struct sv_column_width *column = &writer->columns[i];
		const int time_width =
			column->whole_width
				? column->whole_width + writer->decimals + (writer->decimals > 0)
				: 0;

		column->width = (int)sv_max(sv_max(column->width, time_width),
					    sv_printable_width(writer->names[i]));
		add_cell(&writer->line, writer, i, SV_STRING(writer->names[i]));
	}
	sv_text_add(&writer->line, "\n");
}

bool sv_next_pass(struct sv_row_writer *writer)
{
	if (writer->pass == SV_ROWS_WRITING)
		return false;
	while (writer->names[writer->column_count])
		writer->column_count++;
	if (writer->pass == SV_ROWS_UNSTARTED && writer->form == SV_FORM_TEXT) {
		writer->pass = SV_ROWS_MEASURING;
	} else {
		writer->pass = SV_ROWS_WRITING;
		add_header(writer);
	}
	return true;
}

bool sv_end_rows(struct sv_row_writer *writer, bool ok, struct sv_error *error)
{
	if (writer->form == SV_FORM_JSON)
		sv_text_add(&writer->line, writer->row_count ? "\n]" : "]");
	ok = ok && sv_flush_text(&writer->line, writer->out, error);
	sv_text_free(&writer->keys);
	sv_text_free(&writer->line);
	return ok;
}
