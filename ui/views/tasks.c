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

static const struct {
	const char *title;
	int width;
	bool least_is_worst;
} figures[SV_FIGURE_KINDS] = {
	[SV_FIGURE_NAME] = { "name", 0, true },
	[SV_FIGURE_JOBS] = { "jobs", 7, false },
	[SV_FIGURE_COUNT] = { "count", 7, false },
	[SV_FIGURE_MISSED] = { "missed", 7, false },
	[SV_FIGURE_ID] = { "id", 7, true },
	[SV_FIGURE_PRIORITY] = { "priority", 9, true },
	[SV_FIGURE_SLACK] = { "min slack", 9, true },
	[SV_FIGURE_MEDIAN] = { "median", 8, false },
	[SV_FIGURE_MEAN] = { "mean", 8, false },
	[SV_FIGURE_P99] = { "p99", 8, false },
	[SV_FIGURE_MAX] = { "max", 8, false },
	[SV_FIGURE_WAIT] = { "max wait", 8, false },
	[SV_FIGURE_LATENCY] = { "max wake-up", 11, false },
	[SV_FIGURE_RUN_TIME] = { "run time", 8, false },
	[SV_FIGURE_TOTAL] = { "total", 8, false },
	[SV_FIGURE_SELF] = { "self", 8, false },
	[SV_FIGURE_PERIOD] = { "period", 8, true },
	[SV_FIGURE_DEADLINE] = { "deadline", 8, true },
};

/* The lower its rank, the narrower the screen that still has it. Each set ends with rank -1. */
struct choice {
	enum sv_task_figure figure;
	int rank;
};

static const struct choice for_jobs[] = {
	{ SV_FIGURE_NAME, 0 },
	{ SV_FIGURE_JOBS, 1 },
	{ SV_FIGURE_MISSED, 0 },
	{ SV_FIGURE_SLACK, 2 },
	{ SV_FIGURE_MEDIAN, 3 },
	{ SV_FIGURE_MEAN, 9 },
	{ SV_FIGURE_P99, 4 },
	{ SV_FIGURE_MAX, 1 },
	{ SV_FIGURE_WAIT, 5 },
	{ SV_FIGURE_RUN_TIME, 8 },
	{ SV_FIGURE_PERIOD, 7 },
	{ SV_FIGURE_DEADLINE, 6 },
	{ 0, -1 },
};
static const struct choice for_threads[] = {
	{ SV_FIGURE_NAME, 0 },
	{ SV_FIGURE_ID, 3 },
	{ SV_FIGURE_LATENCY, 0 },
	{ SV_FIGURE_RUN_TIME, 1 },
	{ SV_FIGURE_PRIORITY, 2 },
	{ SV_FIGURE_PERIOD, 4 },
	{ 0, -1 },
};
static const struct choice for_spans[] = {
	{ SV_FIGURE_NAME, 0 }, { SV_FIGURE_COUNT, 1 },  { SV_FIGURE_TOTAL, 0 },
	{ SV_FIGURE_SELF, 0 }, { SV_FIGURE_MEDIAN, 3 }, { SV_FIGURE_MEAN, 5 },
	{ SV_FIGURE_P99, 4 },  { SV_FIGURE_MAX, 2 },    { 0, -1 },
};
static const struct choice for_judged_spans[] = {
	{ SV_FIGURE_NAME, 0 },
	{ SV_FIGURE_COUNT, 1 },
	{ SV_FIGURE_MISSED, 0 },
	{ SV_FIGURE_TOTAL, 0 },
	{ SV_FIGURE_SELF, 2 },
	{ SV_FIGURE_MEDIAN, 4 },
	{ SV_FIGURE_P99, 5 },
	{ SV_FIGURE_MAX, 1 },
	{ SV_FIGURE_DEADLINE, 3 },
	{ SV_FIGURE_SLACK, 6 },
	{ 0, -1 },
};

struct rows {
	struct sv_task_list entries;
	struct sv_list_column columns[SV_MOST_SCREEN_COLUMNS];
	size_t column_count;
	int widest_label;
};

static const struct choice *choices_for(const struct sv_document *doc)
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

static enum sv_task_figure sorted_figure(const struct sv_view *view)
{
	return choices_for(view->doc)[view->sort_column].figure;
}

/* Sorting starts with the worst. */
static bool is_descending(const struct sv_view *view)
{
	return view->reversed == figures[sorted_figure(view)].least_is_worst;
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct sv_view *view = context;
	const struct sv_task_entry *a = left, *b = right;
	const enum sv_task_figure figure = sorted_figure(view);
	const int64_t a_figure = sv_task_figure(view->doc, a, figure),
		      b_figure = sv_task_figure(view->doc, b, figure);
	const int order = figure == SV_FIGURE_NAME ? strverscmp(a->label, b->label)
						   : sv_compare(a_figure, b_figure);

	if ((a_figure == SV_UNKNOWN) != (b_figure == SV_UNKNOWN))
		return a_figure == SV_UNKNOWN ? 1 : -1;
	if (order)
		return is_descending(view) ? -order : order;
	return a->spans ? sv_compare(a->spans - b->spans, 0)
			: sv_compare_worst_first(a->task, b->task);
}

static void build(struct sv_view *view)
{
	const struct choice *choices = choices_for(view->doc);
	struct rows *rows = view->rows;

	for (rows->column_count = 0; choices->rank >= 0; choices++)
		rows->columns[rows->column_count++] =
			(struct sv_list_column){ figures[choices->figure].title,
						 figures[choices->figure].width, choices->rank };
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

	return sv_fit_columns(rows->columns, rows->column_count,
			      (int)sv_clamp(rows->widest_label, 6, view->display->columns / 3),
			      view->sort_column, view->display->columns - 1);
}

static struct sv_figure cell_of(const struct sv_document *doc, const struct sv_task_entry *entry,
				enum sv_task_figure figure)
{
	const int64_t value = sv_task_figure(doc, entry, figure);
	const bool judged = entry->task && entry->task->figures.deadline_misses != SV_UNKNOWN;
	struct sv_figure cell = figure >= SV_FIGURE_SLACK ? sv_duration(value) : sv_count(value);

	if (value == SV_UNKNOWN && !judged)
		return (struct sv_figure){ "-" };
	if (figure == SV_FIGURE_ID)
		return sv_plain_integer(value);
	if (figure == SV_FIGURE_PRIORITY && value != SV_UNKNOWN &&
	    doc->run->registry.info.priority_name)
		return doc->run->registry.info.priority_name((double)value);
	if (figure == SV_FIGURE_MISSED && judged && entry->task->estimated)
		snprintf(cell.text, sizeof(cell.text), "~%.30s", sv_count(value).text);
	return cell;
}

static void draw_row(const struct sv_view *view, struct sv_pen pen,
		     const struct sv_fitted_columns *fitted, size_t row)
{
	const struct sv_task_entry *entry = entry_at(view, row);
	struct sv_table_line line = { { entry->label },
				      row == view->selected,
				      sv_task_figure(view->doc, entry, SV_FIGURE_MISSED) > 0,
				      FIRST_SORTED };
	struct sv_figure cells[SV_MOST_SCREEN_COLUMNS];

	for (size_t i = 1; i < fitted->count; i++) {
		cells[i] = cell_of(view->doc, entry, choices_for(view->doc)[i].figure);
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
	const struct choice *choices = choices_for(view->doc);

	for (size_t i = 0; i <= column; i++)
		if (choices[i].rank < 0)
			return NULL;
	return figures[choices[column].figure].title;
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
