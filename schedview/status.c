#include "schedview/status.h"

#include <stdio.h>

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
