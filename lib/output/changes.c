/* The figures of a comparison, one by one. */
#include "output/comparison.h"

#include "output/totals.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Sums of the same numbers in another order differ by about this share. */
static const double rounding = 1e-12;

struct sv_change sv_change_between(struct sv_value a, struct sv_value b)
{
	struct sv_change change = { .values = { a, b }, .change.kind = a.kind };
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
	snprintf(figure.text, sizeof(figure.text), "%c%.*s", amount < 0 ? '-' : '+',
		 (int)sizeof(figure.text) - 2, sv_value_readable(change).text);
	return figure;
}

static bool is_among(const char *key, const char *const *keys)
{
	while (*keys && strcmp(*keys, key) != 0)
		keys++;
	return *keys;
}

bool sv_walk_total_changes(const struct sv_comparison *comparison, sv_change_visitor *visit,
			   void *context)
{
	/* These tell of the file, and not of the run. */
	static const char *const left_out[] = { "format",          "records",          "complete",
						"skipped_records", "lost_events",      "origin_ns",
						"estimated_jobs",  "estimated_misses", NULL };
	/* Each format records these in its own way. */
	static const char *const as_recorded[] = { "preemptions", "context_switches",
						   "migrations",  "frequency_requests",
						   "instants",    "threads",
						   NULL };
	const struct sv_metrics *a = comparison->runs[SV_A]->metrics,
				*b = comparison->runs[SV_B]->metrics;
	const struct sv_total *total;

	for (size_t i = 0; (total = sv_total_at(i)); i++) {
		if (is_among(total->key, left_out))
			continue;

		struct sv_change change = sv_change_between(sv_total_value(total, &a->totals),
							    sv_total_value(total, &b->totals));

		change.key = total->key;
		change.label = total->label;
		change.has_rate = total->kind == SV_VALUE_COUNT;
		if (!comparison->same_kind ||
		    (!comparison->same_format && is_among(total->key, as_recorded)))
			change.change = SV_INTEGER(COUNT, SV_UNKNOWN);
		if (!visit(&change, context))
			return false;
	}
	for (size_t i = 0; a->spans.present && b->spans.present && i < SV_SPAN_COUNTS; i++) {
		const struct sv_span_count count = sv_span_count_at(&a->spans, i);
		struct sv_change change =
			sv_change_between(SV_INTEGER(COUNT, count.count),
					  SV_INTEGER(COUNT, sv_span_count_at(&b->spans, i).count));
		char key[64];

		snprintf(key, sizeof(key), "spans_%s", count.key);
		change.key = key;
		change.label = count.many;
		change.has_rate = strcmp(count.key, "threads") != 0;
		if (!comparison->same_kind ||
		    (!comparison->same_format && is_among(count.key, as_recorded)))
			change.change.integer = SV_UNKNOWN;
		if (!visit(&change, context))
			return false;
	}
	return true;
}

struct member {
	const char *key;
	enum sv_value_kind kind;
	size_t offset;
};

static bool walk_members(const struct member *members, const void *a, const void *b,
			 const char *subject, sv_change_visitor *visit, void *context)
{
	for (const struct member *member = members; member->key; member++) {
		const char *const rows[SV_SIDES] = { a, b };
		struct sv_value values[SV_SIDES] = { SV_NOTHING, SV_NOTHING };

		for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
			if (!rows[side])
				continue;
			values[side].kind = member->kind;
			memcpy(&values[side].integer, rows[side] + member->offset, sizeof(int64_t));
		}

		struct sv_change change = sv_change_between(values[SV_A], values[SV_B]);

		change.key = change.label = member->key;
		change.subject = subject;
		change.has_rate = member->kind == SV_VALUE_COUNT;
		if (!visit(&change, context))
			return false;
	}
	return true;
}

#define OF_TASK(key, kind, member)                                                                 \
	{                                                                                          \
		key, SV_VALUE_##kind, offsetof(struct sv_task_row, figures.member)                 \
	}
#define OF_NAME(key, kind, member)                                                                 \
	{                                                                                          \
		key, SV_VALUE_##kind, offsetof(struct sv_span_row, member)                         \
	}

bool sv_walk_task_changes(const struct sv_task_pair *pair, sv_change_visitor *visit, void *context)
{
	static const struct member members[] = {
		OF_TASK("deadline_misses", COUNT, deadline_misses),
		OF_TASK("jobs", COUNT, jobs),
		OF_TASK("min_slack", DURATION, min_slack_ns),
		OF_TASK("response_max", DURATION, response.max_ns),
		OF_TASK("response_p99", DURATION, response.p99_ns),
		OF_TASK("response_median", DURATION, response.median_ns),
		OF_TASK("response_mean", DURATION, response.mean_ns),
		OF_TASK("waiting_max", DURATION, waiting.max_ns),
		OF_TASK("max_wakeup_latency", DURATION, max_wakeup_latency_ns),
		OF_TASK("run_time", DURATION, run_time_ns),
		{ NULL, SV_VALUE_NOTHING, 0 },
	};

	return walk_members(members, pair->rows[SV_A], pair->rows[SV_B],
			    sv_either_task(pair)->label, visit, context);
}

bool sv_walk_name_changes(const struct sv_name_pair *pair, sv_change_visitor *visit, void *context)
{
	static const struct member members[] = {
		OF_NAME("span_count", COUNT, durations.count),
		OF_NAME("span_total", DURATION, total_ns),
		OF_NAME("span_self", DURATION, self_ns),
		OF_NAME("span_max", DURATION, durations.max_ns),
		OF_NAME("span_median", DURATION, durations.median_ns),
		{ NULL, SV_VALUE_NOTHING, 0 },
	};
	static const struct sv_span_row none = { .durations = { .max_ns = SV_UNKNOWN,
								.median_ns = SV_UNKNOWN } };
	const char *name = sv_either_name(pair)->name;

	return walk_members(members, pair->rows[SV_A] ? pair->rows[SV_A] : &none,
			    pair->rows[SV_B] ? pair->rows[SV_B] : &none, name, visit, context);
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
