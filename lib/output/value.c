#include "output/value.h"

#include "base/unicode.h"

#include <math.h>
#include <string.h>

enum {
	PAGE_WIDTH = 79
};

#define TOTAL(key, label, kind)                                                                    \
	{                                                                                          \
#key, label, SV_VALUE_##kind, offsetof(struct sv_totals, key)                      \
	}

static const struct sv_total totals_table[] = {
	TOTAL(format, "format", STRING),
	TOTAL(records, "records", COUNT),
	TOTAL(complete, "complete", TRUTH),
	TOTAL(skipped_records, "skipped records", COUNT),
	TOTAL(lost_events, "lost events", COUNT),
	TOTAL(origin_ns, "origin (ns)", ID),
	{ "duration", "duration", SV_VALUE_DURATION, offsetof(struct sv_totals, duration_ns) },
	TOTAL(total_jobs, "jobs", COUNT),
	TOTAL(completed_jobs, "completed jobs", COUNT),
	TOTAL(aborted_jobs, "aborted jobs", COUNT),
	TOTAL(estimated_jobs, "estimated jobs", COUNT),
	TOTAL(rejected_arrivals, "rejected arrivals", COUNT),
	TOTAL(acceptance_rate, "acceptance rate", SHARE),
	TOTAL(deadline_misses, "deadline misses", COUNT),
	TOTAL(unfinished_misses, "unfinished misses", COUNT),
	TOTAL(estimated_misses, "estimated misses", COUNT),
	TOTAL(miss_rate, "miss rate", SHARE),
	TOTAL(preemptions, "preemptions recorded", COUNT),
	TOTAL(effective_preemptions, "effective preemptions", COUNT),
	TOTAL(context_switches, "context switches", COUNT),
	TOTAL(migrations, "migrations", COUNT),
	TOTAL(cluster_migrations, "cluster migrations", COUNT),
	TOTAL(transitions, "frequency transitions", COUNT),
	TOTAL(frequency_requests, "frequency requests", COUNT),
	TOTAL(core_state_requests, "core state changes", COUNT),
	TOTAL(total_energy_mj, "energy", ENERGY),
	TOTAL(average_power_mw, "average power", POWER),
	TOTAL(average_utilization, "average utilization", SHARE),
};

const struct sv_total *sv_total_at(size_t index)
{
	return index < SV_COUNT(totals_table) ? &totals_table[index] : NULL;
}

const struct sv_total *sv_total_named(const char *key)
{
	for (size_t i = 0; i < SV_COUNT(totals_table); i++)
		if (strcmp(totals_table[i].key, key) == 0)
			return &totals_table[i];
	return NULL;
}

struct sv_value sv_total_value(const struct sv_total *total, const struct sv_totals *totals)
{
	const void *member = (const char *)totals + total->offset;

	if (total->kind == SV_VALUE_TRUTH)
		return SV_INTEGER(TRUTH, *(const bool *)member);
	if (total->kind >= SV_VALUE_STRING)
		return SV_STRING(*(const char *const *)member);
	if (total->kind >= SV_VALUE_REAL)
		return (struct sv_value){ total->kind, .real = *(const double *)member };
	return (struct sv_value){ total->kind, .integer = *(const int64_t *)member };
}

const char *sv_status_name(enum sv_job_status status)
{
	static const char *const statuses[] = { [SV_JOB_FINISHED] = "finished",
						[SV_JOB_ABORTED] = "aborted",
						[SV_JOB_PENDING] = "pending" };

	return statuses[status];
}

const char *sv_stat_name(size_t index)
{
	static const char *const names[SV_STAT_COUNT] = { "min",    "max", "mean", "median",
							  "stddev", "p95", "p99" };

	return names[index];
}

int64_t sv_stat_value(const struct sv_stats *stats, size_t index)
{
	const int64_t values[SV_STAT_COUNT] = { stats->min_ns,    stats->max_ns,    stats->mean_ns,
						stats->median_ns, stats->stddev_ns, stats->p95_ns,
						stats->p99_ns };

	return values[index];
}

bool sv_value_is_known(struct sv_value value)
{
	if (value.kind >= SV_VALUE_STRING)
		return value.text != NULL;
	return value.kind >= SV_VALUE_REAL ? isfinite(value.real) : value.integer != SV_UNKNOWN;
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
	while (*string) {
		char printable[SV_PRINTABLE_MAX];

		sv_next_printable(&string, printable);
		sv_text_add(text, *printable == '"' ? "\"\"" : printable);
	}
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

bool sv_flush_text(struct sv_text *text, FILE *out, struct sv_error *error)
{
	if (text->failed)
		return sv_fail_memory(error);
	fwrite(sv_text_string(text), 1, text->bytes.count, out);
	sv_text_clear(text);
	return true;
}

void sv_text_add_padded(struct sv_text *text, const char *string, int width)
{
	const int used = sv_printable_width(string);

	for (int column = used; column < width; column++)
		sv_text_add(text, " ");
	sv_text_add_printable(text, string);
	for (int column = used; column < -width; column++)
		sv_text_add(text, " ");
}

void sv_text_add_wrapped(struct sv_text *text, const char *words, int indent)
{
	while (*words) {
		const char *const end = words + sv_line_length(words, PAGE_WIDTH - indent);

		while (words < end) {
			char printable[SV_PRINTABLE_MAX];

			sv_text_add_bytes(text, printable, sv_next_printable(&words, printable));
		}
		words += strspn(words, " ");
		if (*words)
			sv_text_format(text, "\n%*s", indent, "");
	}
	sv_text_add(text, "\n");
}
