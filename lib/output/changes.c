/* The figures of a comparison, one by one. */
#include "output/comparison.h"

#include "tables/metrics.h"
#include "tables/tables.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Sums of the same numbers in another order differ by about this share. */
static const double rounding = 1e-12;

struct sv_change sv_change_between(struct sv_value a, struct sv_value b)
{
	struct sv_change change = { .prefix = "", .values = { a, b }, .change.kind = a.kind };
	const bool known = sv_value_is_known(a) && sv_value_is_known(b);

	if (a.kind == SV_VALUE_NOTHING || b.kind == SV_VALUE_NOTHING)
		change.change = SV_NOTHING;
	else if (a.kind < SV_VALUE_REAL)
		change.change.integer = known ? b.integer - a.integer : SV_UNKNOWN;
	else if (known && fabs(b.real - a.real) <= rounding * fabs(a.real))
		change.change.real = 0;
	else
		change.change.real = b.real - a.real;
	return change;
}

bool sv_is_changed(const struct sv_change *change)
{
	return sv_value_is_known(change->change) &&
	       (change->change.kind < SV_VALUE_REAL ? change->change.integer != 0
						    : change->change.real != 0);
}

struct sv_figure sv_readable_change(struct sv_value change)
{
	const bool whole = change.kind < SV_VALUE_REAL;
	const double amount = whole ? (double)change.integer : change.real;
	struct sv_figure figure;

	if (!sv_value_is_known(change))
		return sv_value_readable(change);
	if (amount == 0)
		return (struct sv_figure){ "0" };
	if (whole)
		change.integer = change.integer < 0 ? -change.integer : change.integer;
	else
		change.real = fabs(change.real);

	const struct sv_figure size = sv_value_readable(change);

	snprintf(figure.text, sizeof(figure.text), "%c%.*s%s", amount < 0 ? '-' : '+',
		 (int)sv_min(32, (int64_t)strcspn(size.text, "%")), size.text,
		 change.kind == SV_VALUE_SHARE ? " pp" : "");
	return figure;
}

static double amount_of(struct sv_value value)
{
	return value.kind < SV_VALUE_REAL ? (double)value.integer : value.real;
}

struct sv_figure sv_percent_change(const struct sv_change *change)
{
	struct sv_figure figure = { "-" };

	if (!sv_value_is_known(change->change) || amount_of(change->values[SV_A]) == 0)
		return figure;
	if (!sv_is_changed(change))
		return (struct sv_figure){ "0%" };

	const double percent =
		100 * amount_of(change->change) / fabs(amount_of(change->values[SV_A]));
	const char sign = percent < 0 ? '-' : '+';

	if (fabs(percent) >= 100000)
		snprintf(figure.text, sizeof(figure.text), "%c>99,999%%", sign);
	else
		snprintf(figure.text, sizeof(figure.text), "%c%.30s%s", sign,
			 fabs(percent) > 100 ? sv_count(llround(fabs(percent))).text
					     : sv_percent(fabs(percent) / 100).text,
			 fabs(percent) > 100 ? "%" : "");
	return figure;
}

static bool is_among(const char *key, const char *const *keys)
{
	while (*keys && strcmp(*keys, key) != 0)
		keys++;
	return *keys;
}

bool sv_total_is_comparable(const struct sv_comparison *comparison, const char *key)
{
	/* Each format records these in its own way. */
	static const char *const as_recorded[] = { "preemptions", "context_switches",
						   "migrations",  "frequency_requests",
						   "instants",    "threads",
						   NULL };

	return comparison->same_kind && (comparison->same_format || !is_among(key, as_recorded));
}

bool sv_walk_total_changes(const struct sv_comparison *comparison, sv_change_visitor *visit,
			   void *context)
{
	/* These tell of the file, and not of the run. */
	static const char *const left_out[] = { "format",          "records",          "complete",
						"skipped_records", "lost_events",      "origin_ns",
						"estimated_jobs",  "estimated_misses", NULL };
	const struct sv_metrics *a = comparison->runs[SV_A]->metrics,
				*b = comparison->runs[SV_B]->metrics;

	for (const struct sv_column *total = sv_total_columns; total->name; total++) {
		if (is_among(total->name, left_out))
			continue;

		struct sv_change change = sv_change_between(sv_column_value(total, &a->totals),
							    sv_column_value(total, &b->totals));

		change.key = total->name;
		change.label = total->label;
		change.has_rate = total->kind == SV_VALUE_COUNT;
		if (!sv_total_is_comparable(comparison, total->name))
			change.change = SV_INTEGER(COUNT, SV_UNKNOWN);
		if (!visit(&change, context))
			return false;
	}
	for (size_t i = 0; a->spans.present && b->spans.present && i < SV_SPAN_COUNTS; i++) {
		const struct sv_span_count count = sv_span_count_at(&a->spans, i);
		struct sv_change change =
			sv_change_between(SV_INTEGER(COUNT, count.count),
					  SV_INTEGER(COUNT, sv_span_count_at(&b->spans, i).count));

		change.prefix = "spans_";
		change.key = count.key;
		change.label = count.many;
		change.has_rate = strcmp(count.key, "threads") != 0;
		if (!sv_total_is_comparable(comparison, count.key))
			change.change.integer = SV_UNKNOWN;
		if (!visit(&change, context))
			return false;
	}
	return true;
}

/* Compares the named columns of two rows of a table. A row may be NULL. */
static bool walk_columns(const struct sv_table *table, const char *const *names, const char *prefix,
			 const void *a, const void *b, const char *subject,
			 sv_change_visitor *visit, void *context)
{
	for (; *names; names++) {
		const struct sv_column *column = sv_column_named(table->columns, *names);
		struct sv_change change =
			sv_change_between(a ? sv_column_value(column, a) : SV_NOTHING,
					  b ? sv_column_value(column, b) : SV_NOTHING);

		change.prefix = prefix;
		change.key = change.label = column->name;
		change.subject = subject;
		change.has_rate = column->kind == SV_VALUE_COUNT;
		if (!visit(&change, context))
			return false;
	}
	return true;
}

bool sv_walk_task_changes(const struct sv_task_pair *pair, sv_change_visitor *visit, void *context)
{
	static const char *const names[] = {
		"deadline_misses", "jobs",         "min_slack",
		"response_max",    "response_p99", "response_median",
		"response_mean",   "waiting_max",  "max_wakeup_latency",
		"run_time",        NULL,
	};

	return walk_columns(&sv_tasks_table, names, "", pair->rows[SV_A], pair->rows[SV_B],
			    sv_either_task(pair)->label, visit, context);
}

bool sv_walk_name_changes(const struct sv_name_pair *pair, sv_change_visitor *visit, void *context)
{
	static const char *const names[] = { "count", "total", "self", "max", "median", NULL };
	static const struct sv_span_row none = { .durations = { .max_ns = SV_UNKNOWN,
								.median_ns = SV_UNKNOWN } };

	return walk_columns(&sv_span_names_table, names, "span_",
			    pair->rows[SV_A] ? pair->rows[SV_A] : &none,
			    pair->rows[SV_B] ? pair->rows[SV_B] : &none, sv_either_name(pair)->name,
			    visit, context);
}

bool sv_lengths_differ(const struct sv_comparison *comparison)
{
	return comparison->runs[SV_A]->metrics->totals.duration_ns !=
	       comparison->runs[SV_B]->metrics->totals.duration_ns;
}

struct sv_value sv_rate_in(const struct sv_comparison *comparison, enum sv_side side,
			   struct sv_value count)
{
	const int64_t duration_ns = comparison->runs[side]->metrics->totals.duration_ns;

	return SV_REAL(REAL, sv_value_is_known(count) && duration_ns > 0
				     ? (double)count.integer * 1e9 / (double)duration_ns
				     : NAN);
}
