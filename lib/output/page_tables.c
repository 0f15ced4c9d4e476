#include "base/unicode.h"
#include "output/page.h"
#include "output/prose.h"
#include "output/totals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
	WORST_TASKS = 8
};

static struct sv_value stat(const struct sv_task_metrics *task, int64_t value_ns)
{
	return task->jobs ? SV_INTEGER(DURATION, value_ns) : SV_NOTHING;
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
	room -= (int)(strlen(".../") + strlen(id.text));
	while (*rest && sv_next_printable(&rest, printable) &&
	       (room -= sv_printable_width(printable)) >= 0)
		sv_text_add(text, printable);
	sv_text_format(text, ".../%s", id.text);
}

static bool worst_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	struct sv_page *page = context;

	for (size_t i = 0; i < page->shown; i++) {
		const struct sv_task_metrics *task = &page->worst[i].figures;

		add_task_label(&page->line, &page->worst[i],
			       page->label_room - 2 * page->worst[i].estimated);
		sv_text_add(&page->line, page->worst[i].estimated ? " ~" : "");
		if (page->line.failed)
			return sv_fail_memory(error);

		const struct sv_value values[] = {
			SV_STRING(sv_text_string(&page->line)),
			SV_INTEGER(COUNT, task->jobs),
			SV_INTEGER(COUNT, task->deadline_misses),
			stat(task, task->min_slack_ns),
			stat(task, task->response.median_ns),
			stat(task, task->response.max_ns),
			page->worst[i].has_slices ? stat(task, task->waiting.max_ns) : SV_NOTHING,
		};

		sv_table_row(table, values);
		sv_text_clear(&page->line);
	}
	return true;
}

static bool write_table(struct sv_page *page, const char *title, const char *const *columns,
			sv_row_source *rows, struct sv_error *error)
{
	const struct sv_table_spec spec = { columns, rows, page, .rounded = true };

	sv_text_format(&page->text, "\n%s%s", title, *title ? "\n" : "");
	return sv_flush_text(&page->text, page->out, error) &&
	       sv_table_write(&spec, SV_FORM_TEXT, page->out, error);
}

/* Sets the room for names, and returns whether it takes the short headings to give them that. */
static bool make_room_for_labels(struct sv_page *page)
{
	/* What the gaps and the four times take. */
	enum {
		BESIDE_LONG_HEADINGS = 56,
		BESIDE_SHORT_HEADINGS = 45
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

static bool write_worst_tasks(struct sv_page *page, int64_t lines, bool all_with_misses,
			      struct sv_error *error)
{
	const size_t count = page->worst_count, most = (size_t)sv_clamp(lines - 1, 3, WORST_TASKS);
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
		sv_add_counted(&page->text, "and ", (int64_t)(count - page->shown), "more task",
			       "more tasks");
		if (hidden_misses)
			sv_add_counted(&page->text, ", with ", hidden_misses, "miss", "misses");
		sv_text_format(&page->text, " (%s lists them)\n",
			       hidden_misses ? "--deadline-misses" : "--response-times");
	}
	return true;
}

static bool processor_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	const struct sv_processor_metrics *cpu;

	(void)error;
	for (size_t i = 0;
	     (cpu = sv_metrics_processor(((const struct sv_page *)context)->metrics, i)); i++) {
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

		if (row->figures.deadline_misses == SV_UNKNOWN)
			continue;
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
	return stat_rows(table, ((const struct sv_page *)context)->metrics, false);
}

static bool waiting_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	(void)error;
	return stat_rows(table, ((const struct sv_page *)context)->metrics, true);
}

bool sv_page_write_sections(struct sv_page *page, struct sv_sections sections,
			    struct sv_error *error)
{
	static const char *const cpu_columns[] = { "cpu",         "cluster", "busy",
						   "utilization", "energy",  NULL };
	const char *stat_columns[SV_STAT_COUNT + 2] = { "task" };

	for (size_t i = 0; i < SV_STAT_COUNT; i++)
		stat_columns[1 + i] = sv_stat_name(i);
	if (sections.energy && !write_table(page, "Processors", cpu_columns, processor_rows, error))
		return false;
	return !sections.response_times || page->metrics->totals.deadline_misses == SV_UNKNOWN ||
	       (write_table(page, "Response times (release to finish)", stat_columns, response_rows,
			    error) &&
		write_table(page, "Waiting times (release to first dispatch)", stat_columns,
			    waiting_rows, error));
}

/* A line that says "1 more" would be no shorter than that row. */
static size_t rows_within(size_t count, int64_t lines)
{
	const size_t most = (size_t)sv_max(lines - 1, 2);

	return count > most + 1 ? most : count;
}

static void add_rest(struct sv_page *page, size_t count, const char *what, const char *option)
{
	if (page->shown < count)
		sv_text_format(&page->text, "and %s more %s (%s lists them)\n",
			       sv_count((int64_t)(count - page->shown)).text, what, option);
}

static bool thread_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	struct sv_page *page = context;

	for (size_t i = 0; i < page->shown; i++) {
		const struct sv_task_metrics *task = &page->worst[i].figures;

		add_task_label(&page->line, &page->worst[i], page->label_room);
		if (page->line.failed)
			return sv_fail_memory(error);
		sv_table_row(table, (struct sv_value[]){
					    SV_STRING(sv_text_string(&page->line)),
					    SV_INTEGER(ID, task->id),
					    SV_INTEGER(DURATION, task->max_wakeup_latency_ns),
					    SV_INTEGER(DURATION, task->run_time_ns),
					    task->period_ns == SV_UNKNOWN
						    ? SV_NOTHING
						    : SV_INTEGER(DURATION, task->period_ns),
				    });
		sv_text_clear(&page->line);
	}
	return true;
}

static bool write_threads(struct sv_page *page, int64_t lines, struct sv_error *error)
{
	static const char *const columns[] = { "task",     "id",     "max wake-up latency",
					       "run time", "period", NULL };

	page->shown = rows_within(page->worst_count, lines);
	page->label_room = 24;
	if (!write_table(page, "", columns, thread_rows, error))
		return false;
	add_rest(page, page->worst_count, "tasks", "--response-times");
	return true;
}

void sv_add_shortened(struct sv_text *text, const char *name, int room)
{
	int width = sv_printable_width(name);
	const bool cut = width > room;

	for (int used = 0; *name;) {
		char printable[SV_PRINTABLE_MAX];

		sv_next_printable(&name, printable);

		const int own = sv_printable_width(printable), head = (room - 3) * 2 / 3;

		if (!cut || used + own <= head || width <= room - 3 - head)
			sv_text_add(text, printable);
		else if (used <= head)
			sv_text_add(text, "...");
		used += own;
		width -= own;
	}
}

static bool span_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	static const char *const families[SV_FAMILY_COUNT] = { "", " (async)", " (chain)" };
	struct sv_page *page = context;

	for (size_t i = 0; i < page->shown; i++) {
		const struct sv_span_row *row = &page->metrics->spans.rows.items[i];

		sv_add_shortened(&page->line, row->name,
				 page->label_room - (int)strlen(families[row->family]));
		sv_text_add(&page->line, families[row->family]);
		if (page->line.failed)
			return sv_fail_memory(error);
		sv_table_row(table,
			     (struct sv_value[]){
				     SV_STRING(sv_text_string(&page->line)),
				     SV_INTEGER(COUNT, row->durations.count),
				     SV_INTEGER(DURATION, row->total_ns),
				     page->metrics->spans.threads
					     ? SV_INTEGER(DURATION, row->self_ns)
					     : SV_INTEGER(DURATION, row->durations.median_ns),
				     SV_INTEGER(DURATION, page->metrics->spans.threads
								  ? row->durations.median_ns
								  : row->durations.p99_ns),
				     SV_INTEGER(DURATION, row->durations.max_ns),
			     });
		sv_text_clear(&page->line);
	}
	return true;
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

	page->shown = in_full ? spans->rows.count : rows_within(spans->rows.count, lines);
	page->label_room =
		in_full ? 58
			: SV_SCREEN_WIDTH - 43 -
				  (int)sv_max(5,
					      sv_printable_width(
						      sv_count(spans->count + spans->async).text));
	if (!write_table(page, "", columns, span_rows, error))
		return false;
	add_rest(page, spans->rows.count, "names", "--response-times");
	return true;
}

static int compare_most_first(const void *left, const void *right)
{
	const struct sv_event_count *a = left, *b = right;

	return a->count != b->count ? sv_compare(b->count, a->count) : strcmp(a->type, b->type);
}

static bool type_rows(struct sv_table *table, void *context, struct sv_error *error)
{
	struct sv_page *page = context;
	const struct sv_metrics *metrics = page->metrics;
	struct sv_event_count *types =
		sv_allocate((metrics->event_counts.count + 1) * sizeof(*types), error);

	if (!types)
		return false;
	memcpy(types, metrics->event_counts.items, metrics->event_counts.count * sizeof(*types));
	sv_sort(types, metrics->event_counts.count, sizeof(*types), compare_most_first);
	for (size_t i = 0; i < page->shown; i++) {
		sv_add_shortened(&page->line, types[i].type, 50);
		sv_table_row(table,
			     (struct sv_value[]){
				     SV_STRING(sv_text_string(&page->line)),
				     SV_INTEGER(COUNT, types[i].count),
				     SV_INTEGER(COUNT, sv_rate_of(types[i].count,
								  metrics->totals.duration_ns)) });
		page->text.failed |= page->line.failed;
		sv_text_clear(&page->line);
	}
	free(types);
	return true;
}

static bool write_types(struct sv_page *page, int64_t lines, struct sv_error *error)
{
	static const char *const columns[] = { "event", "count", "a second", NULL };

	page->shown = rows_within(page->metrics->event_counts.count, lines);
	if (!write_table(page, "", columns, type_rows, error))
		return false;
	add_rest(page, page->metrics->event_counts.count, "types", "--format json");
	return true;
}

bool sv_page_write_leaders(struct sv_page *page, int64_t lines, struct sv_sections sections,
			   struct sv_error *error)
{
	enum {
		ABOVE_ROWS = 2,
		FEWEST_ROWS = 3
	};
	const struct sv_metrics *metrics = page->metrics;
	const bool judged = metrics->totals.deadline_misses != SV_UNKNOWN;
	const size_t counts[] = {
		page->worst_count,
		metrics->spans.rows.count,
		metrics->schedules || metrics->spans.threads || judged
			? 0
			: metrics->event_counts.count,
	};

	for (size_t table = 0; table < SV_COUNT(counts); table++) {
		const bool in_full =
			table < 2 && sections.response_times && (table == 1 || !judged);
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
		      : judged     ? write_worst_tasks(page, rows, sections.deadline_misses, error)
				   : write_threads(page, rows, error)))
			return false;
		lines -= ABOVE_ROWS + (int64_t)page->shown + (page->shown < counts[table]);
	}
	return true;
}
