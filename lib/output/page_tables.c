/* The tables of the text summary. */
#include "base/unicode.h"
#include "output/page.h"
#include "output/prose.h"
#include "output/rows.h"
#include "tables/metrics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
	WORST_TASKS = 8
};

static struct sv_value stat(const struct sv_task_metrics *task, int64_t value_ns)
{
	return task->jobs > 0 ? SV_INTEGER(DURATION, value_ns) : SV_NOTHING;
}

/* A name that is cut ends with the id, which tells it from others that begin alike. */
static void add_task_label(struct sv_text *text, const struct sv_task_row *row, int room)
{
	const struct sv_figure id = sv_plain_integer(row->figures.id);
	const char *rest = row->label;
	char printable[SV_PRINTABLE_MAX];

	if (sv_printable_width(rest) <= room) {
		sv_text_add(text, rest);
		return;
	}
	/* The id of a task that stands for spans is made up. */
	room -= (int)(strlen(".../") + (row->has_slices ? strlen(id.text) : 0));
	while (*rest && sv_next_printable(&rest, printable) &&
	       (room -= sv_printable_width(printable)) >= 0)
		sv_text_add(text, printable);
	sv_text_format(text, row->has_slices ? ".../%s" : "...", id.text);
}

/* Writes out the page so far, and a title, and returns the writer of a table to go below. */
static struct sv_row_writer begin_table(struct sv_page *page, const char *title,
					const char *const *names)
{
	struct sv_error ignored; /* The text stays failed, for the page's last flush to report. */

	sv_text_format(&page->text, "\n%s%s", title, *title ? "\n" : "");
	sv_flush_text(&page->text, page->out, &ignored);
	return (struct sv_row_writer){ names, SV_FORM_TEXT, .out = page->out };
}

/* The row's first value is the page's line, which is then emptied. */
static void put_labelled(struct sv_page *page, struct sv_row_writer *writer,
			 struct sv_value *values)
{
	values[0] = SV_STRING(sv_text_string(&page->line));
	sv_put_row(writer, values);
	page->text.failed |= page->line.failed;
	sv_text_clear(&page->line);
}

static void put_worst_task(struct sv_page *page, struct sv_row_writer *writer,
			   const struct sv_task_row *row)
{
	const struct sv_task_metrics *task = &row->figures;
	struct sv_value values[] = {
		[1] = SV_INTEGER(COUNT, task->jobs),
		SV_INTEGER(COUNT, task->deadline_misses),
		stat(task, task->min_slack_ns),
		stat(task, task->response.median_ns),
		stat(task, task->response.max_ns),
		row->has_slices || task->waiting.count ? stat(task, task->waiting.max_ns)
						       : SV_NOTHING,
	};

	add_task_label(&page->line, row, page->label_room - 2 * row->estimated);
	sv_text_add(&page->line, row->estimated ? " ~" : "");
	put_labelled(page, writer, values);
}

/* Sets the room for names, and returns whether it takes the short headings to give them that. */
static bool make_room_for_labels(struct sv_page *page)
{
	/* What the gaps and the four times take. */
	enum {
		BESIDE_LONG_HEADINGS = 63,
		BESIDE_SHORT_HEADINGS = 46
	};
	int64_t labels = 0, jobs = (int64_t)strlen("jobs"), misses = (int64_t)strlen("missed");

	for (size_t i = 0; i < page->shown; i++) {
		const struct sv_task_row *row = &page->worst[i];

		labels = sv_max(labels, sv_printable_width(row->label) + 2 * row->estimated);
		jobs = sv_max(jobs, sv_printable_width(sv_count(row->figures.jobs).text));
		misses = sv_max(misses,
				sv_printable_width(sv_count(row->figures.deadline_misses).text));
	}
	page->label_room = (int)(SV_SCREEN_WIDTH - BESIDE_SHORT_HEADINGS - jobs - misses);
	return labels > SV_SCREEN_WIDTH - BESIDE_LONG_HEADINGS - jobs - misses;
}

/* A line that says "1 more" would be no shorter than that row. */
static size_t rows_within(size_t count, int64_t lines)
{
	const size_t most = (size_t)sv_max(lines - 1, 2);

	return count > most + 1 ? most : count;
}

static bool write_worst_tasks(struct sv_page *page, int64_t lines, bool all_with_misses,
			      struct sv_error *error)
{
	const size_t count = page->worst_count;
	int64_t hidden_misses = 0;

	page->shown = rows_within(count, sv_clamp(lines, 4, WORST_TASKS + 1));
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
		narrow ? "max start" : "max start delay",
		NULL,
	};

	struct sv_row_writer writer = begin_table(page, "", columns);

	while (sv_next_pass(&writer))
		for (size_t i = 0; i < page->shown; i++)
			put_worst_task(page, &writer, &page->worst[i]);
	for (size_t i = page->shown; i < count; i++)
		hidden_misses += sv_max(0, page->worst[i].figures.deadline_misses);
	if (page->shown < count) {
		sv_add_counted(&page->text, "and ", (int64_t)(count - page->shown), "more task",
			       "more tasks");
		if (hidden_misses)
			sv_add_counted(&page->text, ", with ", hidden_misses, "miss", "misses");
		sv_text_format(&page->text, " (%s lists them)\n",
			       hidden_misses ? "--deadline-misses" : "--response-times");
	}
	return sv_end_rows(&writer, true, error);
}

static bool write_processors(struct sv_page *page, struct sv_error *error)
{
	static const char *const columns[] = { "cpu",         "cluster", "busy",
					       "utilization", "energy",  NULL };
	struct sv_row_writer writer = begin_table(page, "Processors", columns);
	struct sv_value values[SV_MOST_COLUMNS];

	while (sv_next_pass(&writer)) {
		for (size_t i = 0; i < page->metrics->processors.count; i++) {
			sv_column_values(sv_processor_columns,
					 sv_metrics_processor(page->metrics, i), values);
			sv_put_row(&writer, values);
		}
	}
	return sv_end_rows(&writer, true, error);
}

static bool write_stats(struct sv_page *page, const char *title, bool waiting,
			struct sv_error *error)
{
	const char *columns[SV_MOST_COLUMNS] = { "task" };
	struct sv_row_writer writer = begin_table(page, title, columns);

	sv_column_names(sv_stat_columns, columns + 1);
	while (sv_next_pass(&writer)) {
		for (size_t i = 0; i < page->metrics->tasks.count; i++) {
			const struct sv_task_row *row = &page->metrics->tasks.items[i];
			const struct sv_stats *stats =
				waiting ? &row->figures.waiting : &row->figures.response;
			struct sv_value values[SV_MOST_COLUMNS] = { SV_STRING(row->label) };

			/* Without jobs, the values stay SV_VALUE_NOTHING. */
			if (row->figures.jobs > 0)
				sv_column_values(sv_stat_columns, stats, values + 1);
			if (row->figures.deadline_misses != SV_UNKNOWN || row->figures.jobs > 0)
				sv_put_row(&writer, values);
		}
	}
	return sv_end_rows(&writer, true, error);
}

bool sv_page_write_sections(struct sv_page *page, struct sv_sections sections,
			    struct sv_error *error)
{
	if (sections.energy && !write_processors(page, error))
		return false;
	return !sections.response_times || !sv_has_job_figures(page->metrics) ||
	       (write_stats(page, "Response times (release to finish)", false, error) &&
		write_stats(page, "Waiting times (release to first dispatch)", true, error));
}

static void add_rest(struct sv_page *page, size_t count, const char *what, const char *option)
{
	if (page->shown < count)
		sv_text_format(&page->text, "and %s more %s (%s lists them)\n",
			       sv_count((int64_t)(count - page->shown)).text, what, option);
}

static bool write_threads(struct sv_page *page, int64_t lines, struct sv_error *error)
{
	static const char *const columns[] = { "task",     "id",     "max wake-up latency",
					       "run time", "period", NULL };
	struct sv_row_writer writer = begin_table(page, "", columns);

	page->shown = rows_within(page->worst_count, lines);
	while (sv_next_pass(&writer)) {
		for (size_t i = 0; i < page->shown; i++) {
			const struct sv_task_metrics *task = &page->worst[i].figures;
			struct sv_value values[] = {
				[1] = SV_INTEGER(ID, task->id),
				SV_INTEGER(DURATION, task->max_wakeup_latency_ns),
				SV_INTEGER(DURATION, task->run_time_ns),
				sv_optional(SV_INTEGER(DURATION, task->period_ns), task),
			};

			add_task_label(&page->line, &page->worst[i], 24);
			put_labelled(page, &writer, values);
		}
	}
	add_rest(page, page->worst_count, "tasks", "--response-times");
	return sv_end_rows(&writer, true, error);
}

static void put_span_name(struct sv_page *page, struct sv_row_writer *writer,
			  const struct sv_span_row *row)
{
	static const char *const families[SV_FAMILY_COUNT] = { "", " (async)", " (chain)" };
	const bool nested = page->metrics->spans.threads;
	struct sv_value values[] = {
		[1] = SV_INTEGER(COUNT, row->durations.count),
		SV_INTEGER(DURATION, row->total_ns),
		SV_INTEGER(DURATION, nested ? row->self_ns : row->durations.median_ns),
		SV_INTEGER(DURATION, nested ? row->durations.median_ns : row->durations.p99_ns),
		SV_INTEGER(DURATION, row->durations.max_ns),
	};

	sv_add_shortened(&page->line, row->name,
			 page->label_room - (int)strlen(families[row->family]));
	sv_text_add(&page->line, families[row->family]);
	put_labelled(page, writer, values);
}

/* Spans that do not nest have no self time to speak of; their tail is what matters. */
static bool write_spans(struct sv_page *page, int64_t lines, bool in_full, struct sv_error *error)
{
	const struct sv_span_metrics *spans = &page->metrics->spans;
	const char *const columns[] = { "span",
					"count",
					"total",
					spans->threads ? "self" : "median",
					spans->threads ? "median" : "p99",
					"max",
					NULL };
	struct sv_row_writer writer = begin_table(page, "", columns);

	page->shown = in_full ? spans->rows.count : rows_within(spans->rows.count, lines);
	page->label_room =
		in_full ? 58
			: SV_SCREEN_WIDTH - 43 -
				  (int)sv_max(5,
					      sv_printable_width(
						      sv_count(spans->count + spans->async).text));
	while (sv_next_pass(&writer))
		for (size_t i = 0; i < page->shown; i++)
			put_span_name(page, &writer, &spans->rows.items[i]);
	add_rest(page, spans->rows.count, "names", "--response-times");
	return sv_end_rows(&writer, true, error);
}

static int compare_most_first(const void *left, const void *right)
{
	const struct sv_event_count *a = left, *b = right;

	return a->count != b->count ? sv_compare(b->count, a->count) : strcmp(a->type, b->type);
}

static bool write_types(struct sv_page *page, int64_t lines, struct sv_error *error)
{
	static const char *const columns[] = { "event", "count", "a second", NULL };
	const struct sv_metrics *metrics = page->metrics;
	SV_ARRAY(struct sv_event_count) types = { 0 };

	if (!SV_COPY(types, metrics->event_counts))
		return sv_fail_memory(error);

	struct sv_row_writer writer = begin_table(page, "", columns);

	SV_SORT(types, compare_most_first);
	page->shown = rows_within(types.count, lines);
	while (sv_next_pass(&writer)) {
		for (size_t i = 0; i < page->shown; i++) {
			const int64_t count = types.items[i].count;
			struct sv_value values[] = {
				[1] = SV_INTEGER(COUNT, count),
				SV_INTEGER(COUNT, sv_rate_of(count, metrics->totals.duration_ns)),
			};

			sv_add_shortened(&page->line, types.items[i].type, 50);
			put_labelled(page, &writer, values);
		}
	}
	add_rest(page, types.count, "types", "--format json");
	free(types.items);
	return sv_end_rows(&writer, true, error);
}

bool sv_page_write_leaders(struct sv_page *page, int64_t lines, struct sv_sections sections,
			   struct sv_error *error)
{
	enum {
		ABOVE_ROWS = 2,
		FEWEST_ROWS = 3
	};
	const struct sv_metrics *metrics = page->metrics;
	const size_t counts[] = {
		page->worst_count,
		metrics->spans.rows.count,
		metrics->schedules || metrics->spans.threads || page->lists_jobs
			? 0
			: metrics->event_counts.count,
	};

	for (size_t table = 0; table < SV_COUNT(counts); table++) {
		const bool in_full = table < 2 && sections.response_times &&
				     (table == 1 || metrics->totals.deadline_misses == SV_UNKNOWN);
		int64_t later = 0;

		for (size_t other = table + 1; other < SV_COUNT(counts); other++)
			later += counts[other] ? ABOVE_ROWS + sv_min((int64_t)counts[other],
								     sv_max(FEWEST_ROWS, lines / 4))
					       : 0;

		/* A schedule's own tasks come before the spans beside them. */
		const int64_t rows =
			in_full ? INT32_MAX
				: sv_min((int64_t)counts[table],
					 lines - ABOVE_ROWS -
						 (metrics->schedules && lines < 14 ? 0 : later));

		if (!counts[table] || (table && rows < sv_min((int64_t)counts[table], FEWEST_ROWS)))
			continue;
		if (!(table == 2   ? write_types(page, rows, error)
		      : table == 1 ? write_spans(page, rows, in_full, error)
		      : page->lists_jobs
			      ? write_worst_tasks(page, rows, sections.deadline_misses, error)
			      : write_threads(page, rows, error)))
			return false;
		lines -= ABOVE_ROWS + (int64_t)page->shown + (page->shown < counts[table]);
	}
	return true;
}
