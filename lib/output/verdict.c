#include "output/verdict.h"

#include "output/prose.h"

/* With no deadline to judge by, the trace's own headline. */
static void add_unjudged_verdict(struct sv_text *text, const struct sv_metrics *metrics)
{
	const struct sv_task_row *worst = NULL;

	for (const struct sv_task_row *row = metrics->tasks.items;
	     row && row < metrics->tasks.items + metrics->tasks.count; row++)
		if (!row->is_kernel_worker &&
		    row->figures.max_wakeup_latency_ns >
			    (worst ? worst->figures.max_wakeup_latency_ns : SV_UNKNOWN))
			worst = row;
	if (worst) {
		sv_text_format(text, "the worst wake-up latency is %s, of ",
			       sv_duration(worst->figures.max_wakeup_latency_ns).text);
		sv_text_add_printable(text, worst->label);
	} else if (metrics->schedules) {
		sv_text_add(text, "deadline misses are unknown, since no deadlines are known");
	} else if (metrics->spans.threads) {
		sv_add_counted(text, "", metrics->spans.count, "span", "spans");
		sv_add_counted(text, " on ", metrics->spans.threads, "thread", "threads");
	} else {
		int64_t events = 0;

		for (size_t i = 0; i < metrics->event_counts.count; i++)
			events += metrics->event_counts.items[i].count;
		sv_add_counted(text, "", events, "event", "events");
		if (metrics->totals.duration_ns)
			sv_text_format(
				text, ", %s a second",
				sv_count(sv_rate_of(events, metrics->totals.duration_ns)).text);
	}
}

void sv_add_verdict(struct sv_text *text, const struct sv_metrics *metrics)
{
	const struct sv_totals *totals = &metrics->totals;
	const int64_t misses = totals->deadline_misses, jobs = metrics->admitted_jobs;

	if (misses == SV_UNKNOWN) {
		add_unjudged_verdict(text, metrics);
	} else if (misses == 0) {
		sv_add_counted(text,
			       sv_metrics_prove_no_miss(metrics) || !totals->complete
				       ? "no deadline was missed in "
				       : "no miss was found, which proves little, in ",
			       jobs, "job", "jobs");
	} else if (misses > jobs) {
		sv_add_counted(text, "", misses, "deadline was missed", "deadlines were missed");
	} else {
		sv_text_format(text, "%s of %s %s missed %s deadline (%s)", sv_count(misses).text,
			       sv_count(jobs).text, sv_plural(jobs, "job", "jobs"),
			       sv_plural(misses, "its", "their"),
			       sv_percent(totals->miss_rate).text);
	}
	if (!totals->complete)
		sv_text_add(text, ", in the part that could be read");
}
