/* The summary for people, on one screen: the verdict, the findings, the worst tasks, the totals. */
#include "output/page.h"

#include "output/findings.h"
#include "output/prose.h"

#include <stdlib.h>
#include <string.h>

enum {
	SCREEN_LINES = 23, /* the last is the prompt's */
	FINDING_LINES = 7,
	OTHER_LINES = 8, /* of the heading, and of a table with its fewest rows */
};

static int64_t lines_on_screen(const struct sv_text *text)
{
	int64_t lines = 0;

	for (const char *line = sv_text_string(text), *end; (end = strchr(line, '\n'));
	     line = end + 1)
		lines += 1 + sv_max(0, end - line - 1) / SV_SCREEN_WIDTH;
	return lines;
}

/* The first is given whatever the room. */
static void add_findings(struct sv_page *page, int64_t room)
{
	const struct sv_findings *findings = page->findings;
	size_t shown = 0;

	for (int64_t lines = 0; shown < findings->list.count; shown++) {
		sv_add_finding(&page->line, &findings->list.items[shown]);
		lines += lines_on_screen(&page->line);
		if (shown && lines > room - (shown + 1 < findings->list.count))
			break;
		sv_text_add(&page->text, sv_text_string(&page->line));
		page->text.failed |= page->line.failed;
		sv_text_clear(&page->line);
	}
	sv_text_clear(&page->line);
	if (shown < findings->list.count)
		sv_text_format(&page->text, "  and %s%s more (--explain lists them)\n",
			       findings->symptoms_left_out ? "at least " : "",
			       sv_count((int64_t)(findings->list.count +
						  findings->symptoms_left_out - shown))
				       .text);
}

static void add_heading(struct sv_page *page, const char *name, int64_t room)
{
	const struct sv_metrics *metrics = page->metrics;
	struct sv_text *line = &page->line;

	/* Unwrapped, so that a search of a log finds the name and the verdict together. */
	sv_text_add_printable(&page->text, name);
	sv_text_add(&page->text, ": ");
	sv_add_headline(&page->text, metrics, page->findings);
	sv_text_add(&page->text, "\n");
	add_findings(page, sv_min(room, FINDING_LINES));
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

static bool write_page(struct sv_page *page, const char *name, struct sv_sections sections,
		       struct sv_error *error)
{
	/* The totals come last, but the tables get only the lines that they leave. */
	sv_text_add(&page->text, "\n");
	sv_page_add_totals(page);

	struct sv_text totals = page->text;

	page->text = (struct sv_text){ 0 };
	add_heading(page, name, SCREEN_LINES - OTHER_LINES - lines_on_screen(&totals));

	const bool ok = sv_page_write_leaders(
		page, SCREEN_LINES - lines_on_screen(&page->text) - lines_on_screen(&totals),
		sections, error);

	sv_text_add(&page->text, totals.bytes.count > 1 ? sv_text_string(&totals) : "");
	page->text.failed |= totals.failed;
	sv_text_free(&totals);
	return ok && sv_page_write_sections(page, sections, error) &&
	       sv_flush_text(&page->text, page->out, error);
}

bool sv_write_summary_text(const struct sv_metrics *metrics, const struct sv_findings *findings,
			   const char *name, struct sv_sections sections, FILE *out,
			   struct sv_error *error)
{
	struct sv_page page = { .metrics = metrics,
				.findings = findings,
				.worst = calloc(metrics->tasks.count + 1, sizeof(*page.worst)),
				.out = out };

	if (!page.worst)
		return sv_fail_memory(error);
	page.lists_jobs = sv_has_job_figures(metrics);
	for (size_t i = 0; i < metrics->tasks.count; i++)
		page.lists_jobs |= !metrics->tasks.items[i].has_slices;
	/* Where some tasks are judged, or are a timer's recorded jobs, the rest are beside the
	 * point. */
	for (size_t i = 0; i < metrics->tasks.count; i++) {
		const struct sv_task_row *row = &metrics->tasks.items[i];

		if (metrics->totals.deadline_misses != SV_UNKNOWN
			    ? row->figures.deadline_misses != SV_UNKNOWN
			    : !page.lists_jobs || !row->has_slices || row->figures.jobs > 0)
			page.worst[page.worst_count++] = *row;
	}
	sv_sort(page.worst, page.worst_count, sizeof(*page.worst), sv_compare_worst_first);

	const bool ok = write_page(&page, name, sections, error);

	sv_text_free(&page.text);
	sv_text_free(&page.line);
	free(page.worst);
	return ok;
}
