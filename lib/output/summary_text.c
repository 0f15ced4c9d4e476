/* The summary for people: the verdict, the worst tasks, then the totals, on one screen. */
#include "output/summary.h"

#include "base/unicode.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	SCREEN_WIDTH = 80,
	SCREEN_LINES = 23, /* the last is the prompt's */
	WORST_TASKS = 8,
	LABEL_WIDTH = 13,
	CPUS_A_LINE = 4,
	CPU_LINES = 2,
};

struct page {
	const struct sv_metrics *metrics;
	struct sv_task_row *worst; /* all tasks, worst first */
	size_t shown;              /* how many of them to list */
	int label_room;            /* the columns that their names may take */
	struct sv_text text, line;
	FILE *out;
};

static void add_counted(struct sv_text *text, const char *before, int64_t count, const char *one,
			const char *many)
{
	sv_text_format(text, "%s%s %s", before, sv_count(count).text, sv_plural(count, one, many));
}

void sv_add_verdict(struct sv_text *text, const struct sv_metrics *metrics)
{
	const struct sv_totals *totals = &metrics->totals;
	const int64_t misses = totals->deadline_misses, jobs = metrics->admitted_jobs;

	if (misses == SV_UNKNOWN) {
		sv_text_add(text, "deadline misses are unknown, since no deadlines are known");
	} else if (misses == 0) {
		add_counted(text, "no deadline was missed in ", jobs, "job", "jobs");
	} else if (misses > jobs) {
		add_counted(text, "", misses, "deadline was missed", "deadlines were missed");
	} else {
		sv_text_format(text, "%s of %s %s missed %s deadline (%s)", sv_count(misses).text,
			       sv_count(jobs).text, sv_plural(jobs, "job", "jobs"),
			       sv_plural(misses, "its", "their"),
			       sv_percent(totals->miss_rate).text);
	}
	if (!totals->complete)
		sv_text_add(text, ", in the part that could be read");
}

static void end_line(struct page *page, const char *label)
{
	const int indent = label ? LABEL_WIDTH : 0;

	sv_text_add_padded(&page->text, label ? label : "", -indent);
	sv_text_add_wrapped(&page->text, sv_text_string(&page->line), indent);
	page->text.failed |= page->line.failed;
	sv_text_clear(&page->line);
}

static void add_heading(struct page *page, const char *name)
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
	add_counted(line, ", ", (int64_t)metrics->processors.count, "processor", "processors");
	if (metrics->clusters > 1)
		add_counted(line, " in ", metrics->clusters, "cluster", "clusters");
	add_counted(line, ", ", (int64_t)metrics->tasks.count, "task", "tasks");
	add_counted(line, ", ", metrics->totals.records, "record", "records");
	if (metrics->totals.skipped_records)
		sv_text_format(line, " (%s skipped)",
			       sv_count(metrics->totals.skipped_records).text);
	if (metrics->totals.lost_events)
		add_counted(line, ", ", metrics->totals.lost_events, "event lost", "events lost");
	end_line(page, NULL);
}

static struct sv_value stat(const struct sv_task_metrics *task, int64_t value_ns)
{
	return task->jobs ? SV_INTEGER(DURATION, value_ns) : SV_NOTHING;
}

/* A name that is cut ends with the id, which tells it from others that begin alike. */
static void add_task_label(struct sv_text *text, const struct sv_task_row *row, int room)
{
	const struct sv_figure id = sv_in_unit(row->figures.id, SV_UNIT_NS, 0);
	const char *rest = row->label;
	char printable[SV_PRINTABLE_MAX];

	if (sv_printable_width(rest) <= room) {
		sv_text_add(text, rest);
		return;
	}
	room -= (int)(strlen(".../") + strlen(id.text));
	while (*rest && sv_next_printable(&rest, printable) &&
	       (room -= sv_printable_width(printable)) >= 0)
		sv_text_add(text, printable);
	sv_text_format(text, ".../%s", id.text);
}

static bool worst_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	struct page *page = context;

	for (size_t i = 0; i < page->shown; i++) {
		const struct sv_task_metrics *task = &page->worst[i].figures;

		add_task_label(&page->line, &page->worst[i], page->label_room);
		if (page->line.failed)
			return sv_fail_memory(error);

		const struct sv_value values[] = {
			SV_STRING(sv_text_string(&page->line)),   SV_INTEGER(COUNT, task->jobs),
			SV_INTEGER(COUNT, task->deadline_misses), stat(task, task->min_slack_ns),
			stat(task, task->response.median_ns),     stat(task, task->response.max_ns),
			stat(task, task->waiting.max_ns),
		};

		sv_table_row(table, values);
		sv_text_clear(&page->line);
	}
	return true;
}

static bool write_table(struct page *page, const char *title, const char *const *columns,
			sv_row_source *rows, struct sv_error *error)
{
	const struct sv_table_spec spec = { columns, rows, page, .rounded = true };

	sv_text_format(&page->text, "\n%s%s", title, *title ? "\n" : "");
	return sv_flush_text(&page->text, page->out, error) &&
	       sv_table_write(&spec, SV_FORM_TEXT, page->out, error);
}

/* Sets the room for names, and returns whether it takes the short headings to give them that. */
static bool make_room_for_labels(struct page *page)
{
	/* What the gaps and the four times take. */
	enum {
		BESIDE_LONG_HEADINGS = 56,
		BESIDE_SHORT_HEADINGS = 45
	};
	int64_t labels = 0, jobs = (int64_t)strlen("jobs"), misses = (int64_t)strlen("missed");

	for (size_t i = 0; i < page->shown; i++) {
		const struct sv_task_row *row = &page->worst[i];

		labels = sv_max(labels, sv_printable_width(row->label));
		jobs = sv_max(jobs, sv_printable_width(sv_count(row->figures.jobs).text));
		misses = sv_max(misses,
				sv_printable_width(sv_count(row->figures.deadline_misses).text));
	}
	page->label_room = (int)(SCREEN_WIDTH - BESIDE_SHORT_HEADINGS - jobs - misses);
	return labels > SCREEN_WIDTH - BESIDE_LONG_HEADINGS - jobs - misses;
}

static bool write_worst_tasks(struct page *page, int64_t lines, bool all_with_misses,
			      struct sv_error *error)
{
	const size_t count = page->metrics->tasks.count,
		     most = (size_t)sv_clamp(lines - 1, 3, WORST_TASKS);
	int64_t hidden_misses = 0;

	/* A line that says "1 more" would be no shorter than that task's row. */
	page->shown = count > most + 1 ? most : count;
	while (all_with_misses && page->shown < count &&
	       page->worst[page->shown].figures.deadline_misses > 0)
		page->shown++;

	const bool narrow = make_room_for_labels(page);
	const char *const columns[] = {
		"task",
		"jobs",
		"missed",
		"min slack",
		narrow ? "med resp" : "median response",
		narrow ? "max resp" : "max response",
		"max wait",
		NULL,
	};

	if (count && !write_table(page, "", columns, worst_rows, error))
		return false;
	for (size_t i = page->shown; i < count; i++)
		hidden_misses += sv_max(0, page->worst[i].figures.deadline_misses);
	if (page->shown < count) {
		add_counted(&page->text, "and ", (int64_t)(count - page->shown), "more task",
			    "more tasks");
		if (hidden_misses)
			add_counted(&page->text, ", with ", hidden_misses, "miss", "misses");
		sv_text_format(&page->text, " (%s lists them)\n",
			       hidden_misses ? "--deadline-misses" : "--response-times");
	}
	return true;
}

static void add_job_totals(struct page *page)
{
	const struct sv_totals *totals = &page->metrics->totals;
	struct sv_text *line = &page->line;

	sv_text_format(line, "%s arrived, %s finished", sv_count(totals->total_jobs).text,
		       sv_count(totals->completed_jobs).text);
	if (totals->aborted_jobs)
		sv_text_format(line, ", %s dropped", sv_count(totals->aborted_jobs).text);
	if (page->metrics->pending_jobs)
		sv_text_format(line, ", %s pending", sv_count(page->metrics->pending_jobs).text);
	if (totals->estimated_jobs)
		sv_text_format(line, ", %s estimated (~)", sv_count(totals->estimated_jobs).text);
	if (totals->rejected_arrivals) {
		add_counted(line, "; ", totals->rejected_arrivals, "arrival rejected",
			    "arrivals rejected");
		sv_text_format(line, " (%s accepted)", sv_percent(totals->acceptance_rate).text);
	}
	end_line(page, "Jobs");
	if (totals->unfinished_misses <= 0 && totals->estimated_misses <= 0)
		return;
	sv_text_format(line, "%s finished late, %s never finished",
		       sv_count(totals->deadline_misses - totals->unfinished_misses -
				page->metrics->lone_misses)
			       .text,
		       sv_count(totals->unfinished_misses).text);
	if (totals->estimated_misses)
		sv_text_format(line, "; %s of them estimated",
			       sv_count(totals->estimated_misses).text);
	end_line(page, "Misses");
}

static void add_scheduling_totals(struct page *page)
{
	const struct sv_totals *totals = &page->metrics->totals;
	struct sv_text *line = &page->line;

	if (totals->context_switches == SV_UNKNOWN) {
		sv_text_add(line, "unknown: the trace records no dispatches");
	} else {
		add_counted(line, "", totals->effective_preemptions, "preemption", "preemptions");
		sv_text_format(line, " (%s recorded)", sv_count(totals->preemptions).text);
		add_counted(line, ", ", totals->context_switches, "dispatch", "dispatches");
		add_counted(line, ", ", totals->migrations, "migration", "migrations");
	}
	if (totals->cluster_migrations)
		add_counted(line, ", ", totals->cluster_migrations, "move between clusters",
			    "moves between clusters");
	end_line(page, "Scheduling");
	add_counted(line, "", totals->transitions, "frequency change", "frequency changes");
	if (totals->frequency_requests != totals->transitions)
		add_counted(line, " of ", totals->frequency_requests, "request", "requests");
	add_counted(line, ", ", totals->core_state_requests, "core sleep or wake",
		    "core sleeps and wakes");
	end_line(page, "Power");
	sv_text_add(line, sv_from_milli(totals->total_energy_mj, "J").text);
	if (!isnan(totals->average_power_mw))
		sv_text_format(line, ", %s on average",
			       sv_from_milli(totals->average_power_mw, "W").text);
	end_line(page, "Energy");
}

static void add_utilization(struct page *page)
{
	const struct sv_metrics *metrics = page->metrics;
	const struct sv_processor_metrics *cpu, *least = sv_metrics_processor(metrics, 0),
						*most = least;
	const bool known = !isnan(metrics->totals.average_utilization),
		   listed = metrics->processors.count <= (size_t)CPUS_A_LINE * CPU_LINES;

	for (size_t i = 0; (cpu = sv_metrics_processor(metrics, i)); i++) {
		least = cpu->utilization < least->utilization ? cpu : least;
		most = cpu->utilization > most->utilization ? cpu : most;
	}
	sv_text_add(&page->line, sv_percent(metrics->totals.average_utilization).text);
	if (known && metrics->processors.count > 1)
		sv_text_add(&page->line, " on average");
	if (known && !listed)
		sv_text_format(&page->line,
			       ", from %s (cpu %" PRId64 ") to %s (cpu %" PRId64
			       "); --energy lists each",
			       sv_percent(least->utilization).text, least->id,
			       sv_percent(most->utilization).text, most->id);
	end_line(page, "Utilization");
	for (size_t i = 0; known && listed && metrics->processors.count > 1 &&
			   (cpu = sv_metrics_processor(metrics, i));
	     i++) {
		const bool last =
			i % CPUS_A_LINE == CPUS_A_LINE - 1 || i + 1 == metrics->processors.count;

		sv_text_format(&page->text, "%*scpu %" PRId64 " %6s%s",
			       i % CPUS_A_LINE ? 4 : LABEL_WIDTH, "", cpu->id,
			       sv_percent(cpu->utilization).text, last ? "\n" : "");
	}
}

static bool processor_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	const struct sv_processor_metrics *cpu;

	(void)error;
	for (size_t i = 0; (cpu = sv_metrics_processor(((const struct page *)context)->metrics, i));
	     i++) {
		const struct sv_value values[] = {
			SV_INTEGER(ID, cpu->id),
			SV_INTEGER(ID, cpu->cluster),
			SV_INTEGER(DURATION, cpu->busy_ns),
			SV_REAL(SHARE, cpu->utilization),
			SV_REAL(ENERGY, cpu->energy_mj),
		};

		sv_table_row(table, values);
	}
	return true;
}

static bool stat_rows(struct sv_table *table, const struct sv_metrics *metrics, bool waiting)
{
	for (size_t i = 0; i < metrics->tasks.count; i++) {
		const struct sv_task_row *row = &metrics->tasks.items[i];
		struct sv_value values[1 + SV_STAT_COUNT] = { SV_STRING(row->label) };

		for (size_t k = 0; k < SV_STAT_COUNT; k++)
			values[1 + k] =
				stat(&row->figures, sv_stat_value(waiting ? &row->figures.waiting
									  : &row->figures.response,
								  k));
		sv_table_row(table, values);
	}
	return true;
}

static bool response_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	(void)error;
	return stat_rows(table, ((const struct page *)context)->metrics, false);
}

static bool waiting_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	(void)error;
	return stat_rows(table, ((const struct page *)context)->metrics, true);
}

static bool write_sections(struct page *page, struct sv_sections sections, struct sv_error *error)
{
	static const char *const cpu_columns[] = { "cpu",         "cluster", "busy",
						   "utilization", "energy",  NULL };
	const char *stat_columns[SV_STAT_COUNT + 2] = { "task" };

	for (size_t i = 0; i < SV_STAT_COUNT; i++)
		stat_columns[1 + i] = sv_stat_name(i);
	if (sections.energy && !write_table(page, "Processors", cpu_columns, processor_rows, error))
		return false;
	return !sections.response_times ||
	       (write_table(page, "Response times (release to finish)", stat_columns, response_rows,
			    error) &&
		write_table(page, "Waiting times (release to first dispatch)", stat_columns,
			    waiting_rows, error));
}

static void add_hint(struct page *page)
{
	bool lacks_deadlines = false;

	for (size_t i = 0; i < page->metrics->tasks.count; i++)
		lacks_deadlines |= page->metrics->tasks.items[i].lacks_deadlines;
	if (lacks_deadlines)
		sv_text_add(
			&page->line,
			"Without deadlines, slack is unknown and only recorded misses count: give --scenario, --deadline or --implicit-deadlines.");
	else if (page->metrics->totals.deadline_misses > 0)
		sv_text_add(&page->line, "--explain says why each job was late.");
	if (page->line.bytes.count)
		end_line(page, NULL);
}

static int64_t lines_on_screen(const struct sv_text *text)
{
	int64_t lines = 0;

	for (const char *line = sv_text_string(text), *end; (end = strchr(line, '\n'));
	     line = end + 1)
		lines += 1 + sv_max(0, end - line - 1) / SCREEN_WIDTH;
	return lines;
}

static bool write_page(struct page *page, const char *name, struct sv_sections sections,
		       struct sv_error *error)
{
	enum {
		ABOVE_TASKS = 2 /* a blank line and the headings */
	};

	/* The totals come last, but the tasks get only the lines that they leave. */
	sv_text_add(&page->text, "\n");
	add_job_totals(page);
	add_scheduling_totals(page);
	add_utilization(page);
	add_hint(page);

	struct sv_text totals = page->text;

	page->text = (struct sv_text){ 0 };
	add_heading(page, name);

	const int64_t lines = SCREEN_LINES - ABOVE_TASKS - lines_on_screen(&page->text) -
			      lines_on_screen(&totals);
	const bool sound = write_worst_tasks(page, lines, sections.deadline_misses, error) &&
			   sv_flush_text(&page->text, page->out, error) &&
			   sv_flush_text(&totals, page->out, error);

	sv_text_free(&totals);
	return sound && write_sections(page, sections, error) &&
	       sv_flush_text(&page->text, page->out, error);
}

bool sv_write_summary_text(const struct sv_metrics *metrics, const char *name,
			   struct sv_sections sections, FILE *out, struct sv_error *error)
{
	struct page page = { .metrics = metrics,
			     .worst = calloc(metrics->tasks.count + 1, sizeof(*page.worst)),
			     .out = out };

	if (!page.worst)
		return sv_fail_memory(error);
	for (size_t i = 0; i < metrics->tasks.count; i++)
		page.worst[i] = metrics->tasks.items[i];
	sv_sort(page.worst, metrics->tasks.count, sizeof(*page.worst), sv_compare_worst_first);

	const bool sound = write_page(&page, name, sections, error);

	sv_text_free(&page.text);
	sv_text_free(&page.line);
	free(page.worst);
	return sound;
}
