#include "schedview/status.h"

#include <stdio.h>

enum status worse_status(enum status a, enum status b)
{
	const enum status worst_first[] = { STATUS_MISSED, STATUS_FAILED, STATUS_USAGE,
					    STATUS_PARTIAL };

	for (size_t i = 0; i < SV_COUNT(worst_first); i++)
		if (a == worst_first[i] || b == worst_first[i])
			return worst_first[i];
	return STATUS_DONE;
}

enum status status_of_error(const struct sv_error *error)
{
	fprintf(stderr, "schedview: %s\n", error->text);
	return error->code == SV_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILED;
}

enum status status_of_metrics(const struct sv_metrics *metrics, bool fail_on_miss)
{
	if (fail_on_miss && metrics->totals.deadline_misses > 0)
		return STATUS_MISSED;
	return (fail_on_miss ? sv_metrics_prove_no_miss(metrics) : metrics->totals.complete)
		       ? STATUS_DONE
		       : STATUS_PARTIAL;
}

void add_warnings(struct sv_text *text, const struct sv_metrics *metrics)
{
	const struct sv_error *warning;

	for (size_t i = 0; (warning = sv_metrics_warning(metrics, i)); i++)
		sv_text_format(text, "schedview: warning: %s\n", warning->text);
}

void print_warnings(const struct sv_metrics *metrics)
{
	struct sv_text text = { 0 };

	add_warnings(&text, metrics);
	fputs(sv_text_string(&text), stderr);
	sv_text_free(&text);
}

static void begin_reason(struct sv_text *text, const char *name)
{
	sv_text_add(text, "schedview: ");
	sv_text_add_printable(text, name);
	sv_text_add(text, ": --fail-on-miss cannot pass: ");
}

static void add_reasons(struct sv_text *text, const struct sv_metrics *metrics, const char *name)
{
	const struct sv_totals *totals = &metrics->totals;

	if (!metrics->admitted_jobs && (metrics->windowed || totals->deadline_misses == 0)) {
		begin_reason(text, name);
		sv_text_format(text, "%s no job to judge\n",
			       metrics->windowed ? "the window has" : "there is");
	} else if (totals->deadline_misses == SV_UNKNOWN) {
		begin_reason(text, name);
		sv_text_add(text, NO_DEADLINE_ADVICE "\n");
	}
	if (totals->skipped_records && totals->complete) {
		begin_reason(text, name);
		sv_text_format(text, "%s unusable %s skipped, and a miss may be among them\n",
			       sv_count(totals->skipped_records).text,
			       sv_plural(totals->skipped_records, "record was", "records were"));
	}
	if (totals->lost_events) {
		begin_reason(text, name);
		sv_text_format(text,
			       "%s %s lost, and a miss may be among them; "
			       "record again with a larger buffer or fewer events\n",
			       totals->lost_events > 0 ? sv_count(totals->lost_events).text
						       : "some",
			       sv_plural(totals->lost_events, "event was", "events were"));
	}
}

void add_why_inconclusive(struct sv_text *text, const struct sv_metrics *metrics, const char *name)
{
	if (metrics->totals.deadline_misses <= 0)
		add_reasons(text, metrics, name);
}

void print_why_count_is_inconclusive(const struct sv_metrics *metrics, const char *name)
{
	struct sv_text text = { 0 };

	add_reasons(&text, metrics, name);
	fputs(sv_text_string(&text), stderr);
	sv_text_free(&text);
}

void print_why_inconclusive(const struct sv_metrics *metrics, const char *name)
{
	if (metrics->totals.deadline_misses <= 0)
		print_why_count_is_inconclusive(metrics, name);
}
