/* The Tasks view: a sortable table of figures, with the columns that suit the trace. */
#include "ui/views/columns.h"
#include "ui/views/task_list.h"
#include "ui/views/view.h"

#include <stdlib.h>
#include <string.h>

/* In every set of columns, the table starts sorted by the third. */
enum {
	FIRST_SORTED = 2
};

/* Each list ends with a column that has no title. */
static const struct sv_list_column for_jobs[] = {
	{ "name", 0, 0, .source = "name", .least_is_worst = true },
	{ "jobs", 7, 1, .source = "jobs" },
	{ "missed", 7, 0, .source = "deadline_misses" },
	{ "min slack", 9, 2, .source = "min_slack", .least_is_worst = true },
	{ "median", 8, 3, .source = "response_median" },
	{ "mean", 8, 9, .source = "response_mean" },
	{ "p99", 8, 4, .source = "response_p99" },
	{ "max", 8, 1, .source = "response_max" },
	{ "max wait", 8, 5, .source = "waiting_max" },
	{ "run time", 8, 8, .source = "run_time" },
	{ "period", 8, 7, .source = "period", .least_is_worst = true },
	{ "deadline", 8, 6, .source = "deadline", .least_is_worst = true },
	{ 0 },
};
static const struct sv_list_column for_threads[] = {
	{ "name", 0, 0, .source = "name", .least_is_worst = true },
	{ "id", 7, 3, .source = "task", .least_is_worst = true },
	{ "max wake-up", 11, 0, .source = "max_wakeup_latency" },
	{ "run time", 8, 1, .source = "run_time" },
	{ "priority", 9, 2, .source = "priority", .least_is_worst = true },
	{ "period", 8, 4, .source = "period", .least_is_worst = true },
	{ 0 },
};
static const struct sv_list_column for_spans[] = {
	{ "name", 0, 0, .source = "name", .least_is_worst = true },
	{ "count", 7, 1, .source = "count" },
	{ "total", 8, 0, .source = "total" },
	{ "self", 8, 0, .source = "self" },
	{ "median", 8, 3, .source = "median" },
	{ "mean", 8, 5, .source = "mean" },
	{ "p99", 8, 4, .source = "p99" },
	{ "max", 8, 2, .source = "max" },
	{ 0 },
};
static const struct sv_list_column for_judged_spans[] = {
	{ "name", 0, 0, .source = "name", .least_is_worst = true },
	{ "count", 7, 1, .source = "count" },
	{ "missed", 7, 0, .source = "deadline_misses" },
	{ "total", 8, 0, .source = "total" },
	{ "self", 8, 2, .source = "self" },
	{ "median", 8, 4, .source = "median" },
	{ "p99", 8, 5, .source = "p99" },
	{ "max", 8, 1, .source = "max" },
	{ "deadline", 8, 3, .source = "deadline", .least_is_worst = true },
	{ "min slack", 9, 6, .source = "min_slack", .least_is_worst = true },
	{ 0 },
};

struct rows {
	struct sv_task_list entries;
	struct sv_task_column sources[SV_MOST_SCREEN_COLUMNS];
	size_t column_count;
	int widest_label;
};

static const struct sv_list_column *columns_for(const struct sv_document *doc)
{
	const struct sv_metrics *metrics = doc->run->metrics;
	const bool judged = metrics->totals.deadline_misses != SV_UNKNOWN;

	return metrics->schedules ? (judged ? for_jobs : for_threads)
	       : judged           ? for_judged_spans
				  : for_spans;
}

static const struct rows *rows_of(const struct sv_view *view)
{
	return view->rows;
}

static const struct sv_task_entry *entry_at(const struct sv_view *view, size_t row)
{
	return &rows_of(view)->entries.list.items[row];
}

/* Sorting starts with the worst. */
static bool is_descending(const struct sv_view *view)
{
	return view->reversed == columns_for(view->doc)[view->sort_column].least_is_worst;
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct sv_view *view = context;
	const struct sv_task_entry *a = left, *b = right;
	const struct sv_task_column source = rows_of(view)->sources[view->sort_column];
	const bool by_label = view->sort_column == 0;
	const int64_t a_figure = by_label ? 0 : sv_task_value(a, source).integer,
		      b_figure = by_label ? 0 : sv_task_value(b, source).integer;
	const int order =
		by_label ? strverscmp(a->label, b->label) : sv_compare(a_figure, b_figure);

	if ((a_figure == SV_UNKNOWN) != (b_figure == SV_UNKNOWN))
		return a_figure == SV_UNKNOWN ? 1 : -1;
	if (order)
		return is_descending(view) ? -order : order;
	return a->spans ? sv_compare(a->spans - b->spans, 0)
			: sv_compare_worst_first(a->task, b->task);
}

static void build(struct sv_view *view)
{
	const struct sv_list_column *columns = columns_for(view->doc);
	struct rows *rows = view->rows;

	for (rows->column_count = 0; columns->title; columns++)
		rows->sources[rows->column_count++] = sv_task_column_named(columns->source);
	if (view->sort_column >= rows->column_count)
		view->sort_column = FIRST_SORTED;
	sv_list_tasks(view->doc, &view->matches, &rows->entries);
	view->count = rows->entries.list.count;
	rows->widest_label = 0;
	for (size_t i = 0; i < view->count; i++)
		rows->widest_label =
			(int)sv_max(rows->widest_label, (int64_t)strlen(entry_at(view, i)->label));
	if (view->count)
		qsort_r(rows->entries.list.items, view->count, sizeof(struct sv_task_entry),
			compare_rows, view);
}

static struct sv_fitted_columns fit(const struct sv_view *view)
{
	const struct rows *rows = rows_of(view);

	return sv_fit_columns(columns_for(view->doc), rows->column_count,
			      (int)sv_clamp(rows->widest_label, 6, view->display->columns / 3),
			      view->sort_column, view->display->columns - 1);
}

static struct sv_figure cell_of(const struct sv_document *doc, const struct sv_task_entry *entry,
				struct sv_task_column source)
{
	const struct sv_value value = sv_task_value(entry, source);
	const bool judged = entry->task && entry->task->figures.deadline_misses != SV_UNKNOWN;
	struct sv_figure cell = sv_value_readable(judged ? value : sv_optional(value, entry));

	if (strcmp(source.column->name, "priority") == 0 && sv_value_is_known(value) &&
	    doc->run->registry.info.priority_name)
		return doc->run->registry.info.priority_name((double)value.integer);
	if (strcmp(source.column->name, "deadline_misses") == 0 && judged && entry->task->estimated)
		snprintf(cell.text, sizeof(cell.text), "~%.30s", sv_count(value.integer).text);
	return cell;
}

static void draw_row(const struct sv_view *view, struct sv_pen pen,
		     const struct sv_fitted_columns *fitted, size_t row)
{
	const struct sv_task_entry *entry = entry_at(view, row);
	struct sv_table_line line = { { entry->label },
				      row == view->selected,
				      entry->task && entry->task->figures.deadline_misses > 0,
				      FIRST_SORTED };
	struct sv_figure cells[SV_MOST_SCREEN_COLUMNS];

	for (size_t i = 1; i < fitted->count; i++) {
		cells[i] = cell_of(view->doc, entry, rows_of(view)->sources[i]);
		line.cells[i] = cells[i].text;
	}
	sv_draw_table_line(pen, fitted, &line);
}

static void draw_pane(const struct sv_document *doc, struct sv_pane pane,
		      const struct sv_task_entry *entry)
{
	struct sv_distribution times = { 0 };
	struct sv_pen *title = &pane.title;
	SV_LOCAL_TEXT(words);

	sv_task_distribution(doc, entry, &times);

	const int64_t count = (int64_t)sv_distribution_count(&times);
	const int64_t unfinished =
		entry->task && !times.of_wakeups ? entry->task->figures.jobs - count : 0;

	sv_text_format(&words,
		       times.of_wakeups ? "latencies of %s wake-up%s"
		       : entry->spans   ? "durations of %s span%s"
					: "response times of %s job%s",
		       sv_count(count).text, sv_plural(count, "", "s"));
	if (doc->run->store->forgets)
		sv_text_add(&words, " that are kept");
	else if (unfinished)
		sv_text_format(&words, "; %s more never finished", sv_count(unfinished).text);
	sv_pen_blank(title, 1);
	sv_pen_field(title, SV_ROLE_STRONG, entry->label,
		     -(int)sv_min(sv_max(4, title->end - title->x - (int64_t)words.bytes.count - 2),
				  sv_grid_width(title->grid, entry->label)));
	sv_pen_format(title, SV_ROLE_TEXT, " %s ", sv_string(&words));
	sv_draw_histogram(title->grid, pane.body, &times);
	free(times.in_time.items);
	free(times.missed.items);
}

static void draw(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout)
{
	const struct sv_fitted_columns fitted = fit(view);
	const size_t top = sv_view_scroll(view, view->selected, view->count, layout->list.rows);
	struct sv_pane pane = sv_begin_pane(view, grid, layout);

	sv_draw_titles(sv_pen_in(grid, layout->titles, 0), &fitted, view->sort_column,
		       is_descending(view));
	for (int line = 0; line < layout->list.rows && top + (size_t)line < view->count; line++)
		draw_row(view, sv_pen_in(grid, layout->list, line), &fitted, top + (size_t)line);
	if (view->count)
		draw_pane(view->doc, pane, entry_at(view, view->selected));
	else
		sv_grid_paragraph(grid, layout->list, 0, SV_ROLE_QUIET,
				  "There are no tasks or spans.");
}

static int pane_rows(const struct sv_view *view)
{
	return view->display->rows >= 36   ? 14
	       : view->display->rows >= 20 ? 8
	       : view->display->rows >= 14 ? 6
					   : 1;
}

static void add_row_text(struct sv_view *view, size_t row, struct sv_text *text)
{
	sv_text_add(text, entry_at(view, row)->label);
}

static void sync_row(struct sv_view *view)
{
	const uint32_t task = sv_selected_task(view->doc);
	struct sv_span_ref ref;
	const uint32_t name = sv_selected_span(view->doc, &ref)
				      ? sv_track_store_span(&view->doc->run->track_store, ref)->name
				      : SV_NONE;

	for (size_t row = 0; row < view->count; row++) {
		const struct sv_task_entry *entry = entry_at(view, row);

		if ((entry->task && entry->task->index == task) ||
		    (entry->spans && entry->spans->name_index == name))
			view->selected = row;
	}
}

/* A span name with no deadline has no lane of its own, so then no lane is meant. */
static void select_row(struct sv_view *view, size_t row)
{
	const struct sv_task_entry *entry = entry_at(view, row);

	sv_select_lane(view->doc, entry->task ? SV_LANE_TASK : SV_LANE_NONE,
		       entry->task ? entry->task->index : SV_NONE);
}

static void open_row(struct sv_view *view, size_t row)
{
	sv_go_to_task_entry(view->doc, entry_at(view, row));
}

static const char *row_selector(const struct sv_view *view, size_t row)
{
	return entry_at(view, row)->label;
}

static const char *sort_name(const struct sv_view *view, size_t column)
{
	const struct sv_list_column *columns = columns_for(view->doc);

	for (size_t i = 0; i <= column; i++)
		if (!columns[i].title)
			return NULL;
	return columns[column].title;
}

static size_t sort_column_at(const struct sv_view *view, int x)
{
	const struct sv_fitted_columns fitted = fit(view);

	return sv_column_at(&fitted, x);
}

static void sideways(struct sv_view *view, int direction)
{
	const size_t count = rows_of(view)->column_count;

	sv_view_sort(view, (view->sort_column + (direction > 0 ? 1 : count - 1)) % count, false);
}

static void free_rows(void *rows)
{
	free(((struct rows *)rows)->entries.list.items);
}

static const struct sv_hint hints[] = {
	{ { "open" }, "worst one" },  { { "sort" }, "sort" },     { { "reverse" }, "reverse" },
	{ { "search" }, "search" },   { { "filter" }, "filter" }, { { "pin" }, "pin" },
	{ { "command" }, "command" }, { { NULL }, NULL },
};

const struct sv_view_type sv_tasks_view = {
	.title = "Tasks",
	.has_titles = true,
	.filter = SV_FILTER_TASKS,
	.hints = hints,
	.rows_size = sizeof(struct rows),
	.first_sort_column = FIRST_SORTED,
	.build = build,
	.draw = draw,
	.pane_rows = pane_rows,
	.add_row_text = add_row_text,
	.sync_row = sync_row,
	.select_row = select_row,
	.open_row = open_row,
	.sideways = sideways,
	.row_selector = row_selector,
	.sort_name = sort_name,
	.sort_column_at = sort_column_at,
	.free_rows = free_rows,
};
