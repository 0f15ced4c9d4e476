/* The summary for people, on one screen: the verdict, the worst of the trace, then the totals. */
#include "output/page.h"

#include "output/prose.h"

#include <stdlib.h>
#include <string.h>

/* The last is the prompt's. */
enum {
	SCREEN_LINES = 23
};

/* With no deadline to judge by, the trace's own headline. */
static void add_headline(struct sv_text *text, const struct sv_metrics *metrics)
{
	const struct sv_task_row *worst = NULL;

	for (const struct sv_task_row *row = metrics->tasks.items;
	     row && row < metrics->tasks.items + metrics->tasks.count; row++)
		if (row->figures.max_wakeup_latency_ns >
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
		add_headline(text, metrics);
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

static void add_heading(struct sv_page *page, const char *name)
{
	const struct sv_metrics *metrics = page->metrics;
	struct sv_text *line = &page->line;

	/* Unwrapped, so that a search of a log finds the name and the verdict together. */
	sv_text_add_printable(&page->text, name);
	sv_text_add(&page->text, ": ");
	sv_add_verdict(&page->text, metrics);
	sv_text_add(&page->text, "\n");
	sv_text_format(line, "%s, %s", metrics->totals.format,
		       sv_duration(metrics->totals.duration_ns).text);
	if (metrics->windowed)
		sv_text_format(line, " from %s",
			       sv_exact_duration(metrics->origin_ns + metrics->range.from_ns).text);
	if (metrics->schedules)
		sv_add_counted(line, ", ", (int64_t)metrics->processors.count, "processor",
			       "processors");
	if (metrics->clusters > 1)
		sv_add_counted(line, " in ", metrics->clusters, "cluster", "clusters");
	if (metrics->schedules)
		sv_add_counted(line, ", ", (int64_t)metrics->tasks.count, "task", "tasks");
	sv_add_counted(line, ", ", metrics->totals.records, "record", "records");
	if (metrics->totals.skipped_records)
		sv_text_format(line, " (%s skipped)",
			       sv_count(metrics->totals.skipped_records).text);
	if (metrics->totals.lost_events)
		sv_add_counted(line, ", ", metrics->totals.lost_events, "event lost",
			       "events lost");
	sv_page_end_line(page, NULL);
}

static int64_t lines_on_screen(const struct sv_text *text)
{
	int64_t lines = 0;

	for (const char *line = sv_text_string(text), *end; (end = strchr(line, '\n'));
	     line = end + 1)
		lines += 1 + sv_max(0, end - line - 1) / SV_SCREEN_WIDTH;
	return lines;
}

static bool write_page(struct sv_page *page, const char *name, struct sv_sections sections,
		       struct sv_error *error)
{
	/* The totals come last, but the tables get only the lines that they leave. */
	sv_text_add(&page->text, "\n");
	sv_page_add_totals(page);

	struct sv_text totals = page->text;

	page->text = (struct sv_text){ 0 };
	add_heading(page, name);

	const bool ok = sv_page_write_leaders(
		page, SCREEN_LINES - lines_on_screen(&page->text) - lines_on_screen(&totals),
		sections, error);

	sv_text_add(&page->text, totals.bytes.count > 1 ? sv_text_string(&totals) : "");
	page->text.failed |= totals.failed;
	sv_text_free(&totals);
	return ok && sv_page_write_sections(page, sections, error) &&
	       sv_flush_text(&page->text, page->out, error);
}

bool sv_write_summary_text(const struct sv_metrics *metrics, const char *name,
			   struct sv_sections sections, FILE *out, struct sv_error *error)
{
	struct sv_page page = { .metrics = metrics,
				.worst = calloc(metrics->tasks.count + 1, sizeof(*page.worst)),
				.out = out };

	if (!page.worst)
		return sv_fail_memory(error);
	/* Where some tasks are judged, those that were given no deadline are beside the point. */
	for (size_t i = 0; i < metrics->tasks.count; i++)
		if (metrics->tasks.items[i].figures.deadline_misses != SV_UNKNOWN ||
		    metrics->totals.deadline_misses == SV_UNKNOWN)
			page.worst[page.worst_count++] = metrics->tasks.items[i];
	sv_sort(page.worst, page.worst_count, sizeof(*page.worst), sv_compare_worst_first);

	const bool ok = write_page(&page, name, sections, error);

	sv_text_free(&page.text);
	sv_text_free(&page.line);
	free(page.worst);
	return ok;
}
