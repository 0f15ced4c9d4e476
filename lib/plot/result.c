#include "plot/result.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
	/* Bars with more values of x than this stand on a scale. */
	MOST_NUMERALS = 50,
};

/* A greater value counts as infinite, so that no length on a scale overflows. */
#define LARGEST 1e200

/* The distinct values of a column, which become categories or series. */
struct groups {
	size_t count, last_found;
	struct sv_value values[SV_MOST_CATEGORIES];
};

/* Each column is SIZE_MAX if there is none. */
struct reading {
	const struct sv_result *result;
	enum sv_plot_kind kind;
	size_t x, y, series, error;
	struct groups categories, names;
};

static struct sv_value cell_at(const struct reading *reading, size_t row, size_t column)
{
	return sv_result_row(reading->result, row)[column];
}

/* NAN for NULL and for text. */
static double number_in(struct sv_value cell)
{
	const double number = cell.kind == SV_VALUE_REAL ? cell.real
			      : cell.kind == SV_VALUE_ID && cell.integer != SV_UNKNOWN
				      ? (double)cell.integer
				      : NAN;

	return fabs(number) <= LARGEST ? number : NAN;
}

int sv_compare_cells(const void *left, const void *right)
{
	const struct sv_value *a = left, *b = right;
	const int a_class = !sv_value_is_known(*a) ? 2 : a->kind == SV_VALUE_STRING,
		  b_class = !sv_value_is_known(*b) ? 2 : b->kind == SV_VALUE_STRING;

	if (a_class != b_class || a_class == 2)
		return a_class - b_class;
	if (a_class == 1)
		return a->text == b->text ? 0 : strverscmp(a->text, b->text);
	if (a->kind == SV_VALUE_ID && b->kind == SV_VALUE_ID)
		return sv_compare(a->integer, b->integer);
	return (number_in(*a) > number_in(*b)) - (number_in(*a) < number_in(*b));
}

/* The value's place among the groups, or their count. A result has one copy of each string. */
static size_t find_group(struct groups *groups, struct sv_value value)
{
	for (size_t i = 0; i < groups->count; i++) {
		const size_t at = (groups->last_found + i) % groups->count;
		const struct sv_value *other = &groups->values[at];

		if (value.kind == SV_VALUE_STRING
			    ? other->kind == value.kind && other->text == value.text
			    : sv_compare_cells(other, &value) == 0)
			return groups->last_found = at;
	}
	return groups->count;
}

/* In the order of the rows. False if there are more than `most`. */
static bool find_groups(const struct reading *reading, size_t column, size_t most,
			struct groups *groups)
{
	for (size_t row = 0; row < reading->result->row_count; row++) {
		if (find_group(groups, cell_at(reading, row, column)) < groups->count)
			continue;
		if (groups->count == most)
			return false;
		groups->values[groups->count++] = cell_at(reading, row, column);
	}
	return true;
}

static void add_group_name(struct sv_text *name, const struct sv_column *column,
			   struct sv_value value)
{
	sv_text_add(name, !sv_value_is_known(value)       ? "unknown"
			  : value.kind == SV_VALUE_STRING ? value.text
			  : sv_is_time(column->kind)
				  ? sv_exact_duration(llround(number_in(value))).text
				  : sv_value_readable(value).text);
}

static const struct unit {
	const char *ending, *symbol;
} units[] = { { "_ns", NULL },   { "_mw", "mW" }, { "_mj", "mJ" },
	      { "_mhz", "MHz" }, { "_us", "us" }, { "_ms", "ms" } };

/* The unit that a name of that length ends in, or NULL. */
static const struct unit *unit_ending(const char *name, size_t length)
{
	for (size_t i = 0; i < SV_COUNT(units); i++) {
		const size_t ending = strlen(units[i].ending);

		if (length > ending &&
		    strncasecmp(name + length - ending, units[i].ending, ending) == 0)
			return &units[i];
	}
	return NULL;
}

/* Words a column or an aggregate of one: avg(response_ns) is "mean response". Any other expression
 * stays as it is. Returns the unit that was taken off the name, or NULL. */
static const struct unit *add_title(struct sv_text *title, const char *expression)
{
	static const char *const calls[][2] = {
		{ "avg(", "mean " },
		{ "median(", "median " },
		{ "min(", "least " },
		{ "max(", "greatest " },
		{ "sum(", "total " },
		{ "total(", "total " },
		{ "stddev(", "standard deviation of " },
		{ "round(", "" },
		{ "percentile(", "percentile" },
	};
	size_t call = 0, length = 0;

	while (call < SV_COUNT(calls) &&
	       strncasecmp(expression, calls[call][0], strlen(calls[call][0])) != 0)
		call++;

	const bool called = call < SV_COUNT(calls), ranks = called && calls[call][0][0] == 'p';
	const char *name = expression + (called ? strlen(calls[call][0]) : 0);

	while (isalnum((unsigned char)name[length]) || name[length] == '_')
		length++;

	const char *argument = name + length + strspn(name + length, ", ");
	const size_t digits =
		called && (ranks || !*calls[call][1]) ? strspn(argument, "0123456789.") : 0;
	const struct unit *unit = unit_ending(name, length);

	if (!length || strcmp(argument + digits, called ? ")" : "") != 0) {
		sv_text_add(title, strcasecmp(expression, "count(*)") == 0 ? "count" : expression);
		return NULL;
	}
	if (ranks)
		sv_text_format(title, "p%.*s ", (int)digits, argument);
	else if (called)
		sv_text_add(title, calls[call][1]);
	for (size_t i = 0; i < length - (unit ? strlen(unit->ending) : 0); i++)
		sv_text_add_bytes(title, name[i] == '_' ? " " : &name[i], 1);
	return unit;
}

static void describe_axis(struct sv_plot_axis *axis, const struct sv_column *column)
{
	const struct unit *unit = add_title(&axis->title, column->name);

	axis->quantity = column->kind == SV_VALUE_STRING ? SV_QUANTITY_NAME
			 : sv_is_time(column->kind)      ? SV_QUANTITY_TIME
							 : SV_QUANTITY_NUMBER;
	axis->unit = column->kind == SV_VALUE_POWER    ? "mW"
		     : column->kind == SV_VALUE_ENERGY ? "mJ"
		     : unit                            ? (unit->symbol ? unit->symbol : "ns")
						       : NULL;
}

static bool choose_columns(struct reading *reading, struct sv_error *error)
{
	const struct sv_column *columns = reading->result->columns;
	const bool distribution = sv_is_distribution(reading->kind);
	const char *kind = sv_plot_kind_name(reading->kind);
	size_t *const roles[] = { &reading->x, &reading->y, &reading->series };
	size_t next = distribution;

	reading->x = reading->y = reading->series = reading->error = SIZE_MAX;
	for (size_t i = 0; i < reading->result->column_count; i++) {
		if (!distribution && next >= 2 && reading->error == SIZE_MAX &&
		    strncasecmp(columns[i].name, "ci95", 4) == 0)
			reading->error = i;
		else if (next++ < SV_COUNT(roles))
			*roles[next - 1] = i;
	}
	if (next < 2 || next > SV_COUNT(roles))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"a %s plot takes %s, but the query gives %zu column%s", kind,
			distribution
				? "the values and then, if you like, a series"
				: "x, y and then, if you like, a series and a column named ci95",
			reading->result->column_count,
			sv_plural((int64_t)reading->result->column_count, "", "s"));
	if (columns[reading->y].kind == SV_VALUE_STRING)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "a %s plot needs numbers in its %s column, but '%s' has text", kind,
			       distribution ? "first" : "second", columns[reading->y].name);
	return true;
}

/* Names keep the order of their rows, so that ORDER BY arranges them. Numerals are sorted. */
static bool choose_categories(struct reading *reading, struct sv_plot_axis *x,
			      struct sv_error *error)
{
	const struct sv_column *column = &reading->result->columns[reading->x];
	struct groups *groups = &reading->categories;
	struct sv_text name = { 0 };
	bool ok = true;

	if (x->quantity == SV_QUANTITY_NAME &&
	    !find_groups(reading, reading->x, SV_MOST_CATEGORIES, groups))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"'%s' has over %d names, which is more than a plot can show: add ORDER BY and LIMIT",
			column->name, SV_MOST_CATEGORIES);
	if (x->quantity == SV_QUANTITY_NUMBER && reading->kind == SV_PLOT_BARS &&
	    find_groups(reading, reading->x, MOST_NUMERALS, groups)) {
		x->quantity = SV_QUANTITY_NUMERAL;
		sv_sort(groups->values, groups->count, sizeof(*groups->values), sv_compare_cells);
	}
	for (size_t i = 0; ok && sv_has_categories(x) && i < groups->count; i++) {
		sv_text_clear(&name);
		add_group_name(&name, column, groups->values[i]);
		ok = (!name.failed || sv_fail_memory(error)) &&
		     sv_strings_add(&x->categories, sv_text_string(&name), error);
	}
	sv_text_free(&name);
	return ok;
}

/* Series are sorted, so that one looks the same in each figure that has the same set of them. */
static bool choose_series(struct reading *reading, struct sv_plot *plot, struct sv_error *error)
{
	struct groups *groups = &reading->names;

	plot->series_count = 1;
	if (reading->series == SIZE_MAX)
		return true;

	const struct sv_column *column = &reading->result->columns[reading->series];

	if (!find_groups(reading, reading->series, SV_MOST_SERIES, groups))
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"'%s' gives over %d series, which is more than can be told apart: choose some with WHERE",
			column->name, SV_MOST_SERIES);
	sv_sort(groups->values, groups->count, sizeof(*groups->values), sv_compare_cells);
	plot->series_count = groups->count;
	plot->has_legend = true;
	/* A bare number does not say what it is. */
	if (column->kind != SV_VALUE_STRING) {
		const struct unit *unit = add_title(&plot->legend_title, column->name);

		sv_text_format(&plot->legend_title, unit && unit->symbol ? " (%s):" : ":",
			       unit ? unit->symbol : NULL);
	}
	for (size_t i = 0; i < groups->count; i++) {
		add_group_name(&plot->series[i].name, column, groups->values[i]);
		if (plot->series[i].name.failed)
			return sv_fail_memory(error);
	}
	return true;
}

static bool add_points(struct reading *reading, struct sv_plot *plot, struct sv_text *caveat)
{
	const size_t rows = reading->result->row_count;
	uint32_t has_bar[SV_MOST_CATEGORIES] = { 0 }; /* a bit for each series */
	int64_t unknown = 0, hidden = 0;

	for (size_t row = 0; row < rows; row++) {
		const size_t series = reading->series == SIZE_MAX
					      ? 0
					      : find_group(&reading->names,
							   cell_at(reading, row, reading->series));
		const double error =
			reading->error == SIZE_MAX
				? 0
				: fabs(number_in(cell_at(reading, row, reading->error)));
		const struct sv_point point = {
			reading->x == SIZE_MAX ? 0
			: sv_has_categories(&plot->x)
				? (double)find_group(&reading->categories,
						     cell_at(reading, row, reading->x))
				: number_in(cell_at(reading, row, reading->x)),
			number_in(cell_at(reading, row, reading->y)),
			.error = error < FLT_MAX ? (float)error : 0
		};

		unknown += isnan(point.x) || isnan(point.y);
		if (!isnan(point.x) && !sv_plot_add(plot, series, point))
			return false;
		if (reading->kind == SV_PLOT_BARS && sv_has_categories(&plot->x) &&
		    !isnan(point.y)) {
			hidden += has_bar[(size_t)point.x] >> series & 1;
			has_bar[(size_t)point.x] |= UINT32_C(1) << series;
		}
	}
	if (unknown)
		sv_text_format(caveat,
			       "%s of %s rows %s left out for a value that is NULL or infinite.",
			       sv_count(unknown).text, sv_count((int64_t)rows).text,
			       sv_plural(unknown, "is", "are"));
	if (hidden)
		sv_text_format(
			caveat,
			"%s%s row%s a bar with another, and only the longest shows: add GROUP BY.",
			unknown ? " " : "", sv_count(hidden).text,
			sv_plural(hidden, " shares", "s share"));
	return !caveat->failed;
}

bool sv_plot_result(struct sv_plot *plot, enum sv_plot_kind kind, const struct sv_result *result,
		    struct sv_text *caveat, struct sv_error *error)
{
	struct reading reading = { .result = result, .kind = kind };

	*plot = sv_empty_plot();
	if (!choose_columns(&reading, error))
		return false;
	describe_axis(&plot->y, &result->columns[reading.y]);
	if (reading.x != SIZE_MAX) {
		describe_axis(&plot->x, &result->columns[reading.x]);
		if (!choose_categories(&reading, &plot->x, error))
			return false;
	}
	return choose_series(&reading, plot, error) &&
	       ((add_points(&reading, plot, caveat) && !plot->x.title.failed &&
		 !plot->y.title.failed && !plot->legend_title.failed) ||
		sv_fail_memory(error));
}
