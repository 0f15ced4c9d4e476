/* The Tasks view: a sortable table of figures, with the columns that suit the trace. */
#include "ui/views/columns.h"
#include "ui/views/ranks.h"
#include "ui/views/task_pane.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	/* In every set of columns, the table starts sorted by the third. */
	FIRST_SORTED = 2,
	TALLEST_PANE = 36,
};

/* Each list ends with a column that has no title. */
static const struct sv_list_column for_jobs[] = {
	{ "name", 0, 0, .source = "name", .least_is_worst = true },
	{ "jobs", 7, 1, .source = "jobs" },
	{ "missed", 7, 0, .source = "deadline_misses" },
	{ "rejected", 8, 1, .source = "rejected_arrivals" },
	{ "min slack", 9, 2, .source = "min_slack", .least_is_worst = true },
	{ "median", 8, 3, .source = "response_median" },
	{ "mean", 8, 13, .source = "response_mean" },
	{ "p99", 8, 5, .source = "response_p99" },
	{ "max", 8, 1, .source = "response_max" },
	{ "max wait", .is_alias = true },
	{ "max start delay", 15, 9, .source = "waiting_max" },
	{ "run time", 8, 11, .source = "run_time" },
	{ "util", 6, 4, .source = "utilization" },
	{ "preemptions", 11, 10, .source = "effective_preemptions" },
	{ "WCET", 8, 8, .source = "wcet" },
	{ "period", 8, 7, .source = "period", .least_is_worst = true },
	{ "deadline", 8, 6, .source = "deadline", .least_is_worst = true },
	{ "priority", 9, 6, .source = "priority", .least_is_worst = true },
	{ "runnable", 8, 12, .source = "runnable_time" },
	{ "S", 8, 15, .source = "sleeping_time" },
	{ "D", 8, 14, .source = "uninterruptible_time" },
	{ 0 },
};
static const struct sv_list_column for_unjudged_jobs[] = {
	{ "name", 0, 0, .source = "name", .least_is_worst = true },
	{ "jobs", 7, 1, .source = "jobs" },
	{ "max", 8, 0, .source = "response_max" },
	{ "median", 8, 1, .source = "response_median" },
	{ "p99", 8, 4, .source = "response_p99" },
	{ "max start delay", 15, 5, .source = "waiting_max" },
	{ "max wake-up", 11, 3, .source = "max_wakeup_latency" },
	{ "run time", 8, 6, .source = "run_time" },
	{ "util", 6, 3, .source = "utilization" },
	{ "preemptions", 11, 7, .source = "effective_preemptions" },
	{ "priority", 9, 4, .source = "priority", .least_is_worst = true },
	{ "period", 8, 2, .source = "period", .least_is_worst = true },
	{ 0 },
};
static const struct sv_list_column for_threads[] = {
	{ "name", 0, 0, .source = "name", .least_is_worst = true },
	{ "id", 7, 7, .source = "task", .least_is_worst = true },
	{ "max wake-up", 11, 0, .source = "max_wakeup_latency" },
	{ "run time", 8, 1, .source = "run_time" },
	{ "runnable", 8, 3, .source = "runnable_time" },
	{ "S", 8, 6, .source = "sleeping_time" },
	{ "D", 8, 4, .source = "uninterruptible_time" },
	{ "util", 6, 8, .source = "utilization" },
	{ "preemptions", 11, 9, .source = "effective_preemptions" },
	{ "priority", 9, 2, .source = "priority", .least_is_worst = true },
	{ "period", 8, 5, .source = "period", .least_is_worst = true },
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
	struct sv_ranks ranks;
	struct sv_task_column sources[SV_MOST_SCREEN_COLUMNS];
	size_t column_count;
	uint32_t empty_columns;
	int widest_label;
	size_t charted; /* the row that `times` is of, or SIZE_MAX */
	struct sv_task_times times;
};

static const struct sv_list_column *columns_for(const struct sv_document *doc)
{
	const struct sv_metrics *metrics = doc->run->metrics;
	const bool judged = metrics->totals.deadline_misses != SV_UNKNOWN;

	return metrics->schedules ? (judged                        ? for_jobs
				     : sv_has_job_figures(metrics) ? for_unjudged_jobs
								   : for_threads)
	       : judged           ? for_judged_spans
				  : for_spans;
}

static const struct rows *rows_of(const struct sv_view *view)
{
	return view->rows;
}

static const struct sv_task_entry *entry_at(const struct sv_view *view, size_t row)
{
	return &rows_of(view)->entries.list.items[rows_of(view)->ranks.list.items[row].index];
}

/* Sorting starts with the worst. */
static bool is_descending(const struct sv_view *view)
{
	return view->reversed == columns_for(view->doc)[view->sort_column].least_is_worst;
}

/* For entries that have the same figure, as all do when they are sorted by name. */
static int compare_entries(size_t left, size_t right, const void *context)
{
	const struct sv_view *view = context;
	const struct sv_task_entry *a = &rows_of(view)->entries.list.items[left],
				   *b = &rows_of(view)->entries.list.items[right];
	const int order = view->sort_column == 0 ? strverscmp(a->label, b->label) : 0;

	if (order)
		return is_descending(view) ? -order : order;
	if (a->spans)
		return sv_compare(a->spans - b->spans, 0);

	const int rejections =
		sv_compare(b->task->figures.rejected_arrivals, a->task->figures.rejected_arrivals);

	return rejections ? rejections : sv_compare_worst_first(a->task, b->task);
}

/* A column is empty if no row has a figure in it. For two, 0 is no figure. */
static bool is_empty(const struct sv_view *view, struct sv_task_column source)
{
	const struct sv_task_list *entries = &rows_of(view)->entries;
	const bool zero_is_usual = strcmp(source.column->name, "rejected_arrivals") == 0 ||
				   strcmp(source.column->name, "uninterruptible_time") == 0;

	for (size_t row = 0; row < entries->list.count; row++) {
		const struct sv_value value = sv_task_value(&entries->list.items[row], source);

		if (sv_value_is_known(value) && (!zero_is_usual || value.integer))
			return false;
	}
	return entries->list.count > 0;
}

static void choose_columns(struct sv_view *view)
{
	const struct sv_list_column *columns = columns_for(view->doc);
	struct rows *rows = view->rows;
	size_t i = 0;

	rows->empty_columns = 0;
	for (; columns[i].title; i++) {
		rows->sources[i] = sv_task_column_named(columns[i + columns[i].is_alias].source);
		if (columns[i].is_alias || (i > FIRST_SORTED && is_empty(view, rows->sources[i])))
			rows->empty_columns |= UINT32_C(1) << i;
	}
	rows->column_count = i;
	if (view->sort_column >= rows->column_count)
		view->sort_column = FIRST_SORTED;
	view->sort_column += columns[view->sort_column].is_alias;
}

static void build(struct sv_view *view)
{
	struct rows *rows = view->rows;

	sv_list_tasks(view->doc, &view->matches, &rows->entries);
	choose_columns(view);
	rows->charted = SIZE_MAX;
	view->pane_unfinished = false;
	rows->widest_label = 0;
	sv_ranks_clear(&rows->ranks);
	for (size_t i = 0; i < rows->entries.list.count; i++) {
		const struct sv_task_entry *entry = &rows->entries.list.items[i];
		const int64_t figure = view->sort_column
					       ? sv_key_of_value(sv_task_value(
							 entry, rows->sources[view->sort_column]))
					       : 0;

		rows->widest_label = (int)sv_max(rows->widest_label, (int64_t)strlen(entry->label));
		SV_PUSH(rows->ranks.list,
			(struct sv_rank){ sv_rank_key(figure, is_descending(view)), i });
	}
}

static double build_more(struct sv_view *view)
{
	struct rows *rows = view->rows;
	const double share = sv_sort_more(&rows->ranks, compare_entries, view);

	if (share == 1)
		view->count = rows->entries.list.count;
	return share;
}

static struct sv_fitted_columns fit(const struct sv_view *view)
{
	const struct rows *rows = rows_of(view);

	return sv_fit_columns(columns_for(view->doc), rows->column_count,
			      (int)sv_clamp(rows->widest_label, 6, view->display->columns / 3),
			      rows->empty_columns, view->sort_column, view->display->columns - 1);
}

static struct sv_figure cell_of(const struct sv_document *doc, const struct sv_task_entry *entry,
				struct sv_task_column source)
{
	const struct sv_value value = sv_task_value(entry, source);
	const bool judged = entry->task && entry->task->figures.deadline_misses != SV_UNKNOWN;
	struct sv_figure cell = sv_value_readable(
		judged && entry->task->figures.jobs > 0 ? value : sv_optional(value, entry));

	if (strcmp(source.column->name, "priority") == 0 && entry->task &&
	    sv_value_is_known(value) &&
	    doc->run->registry.tasks.items[entry->task->index].priority_name)
		return doc->run->registry.tasks.items[entry->task->index].priority_name(
			(double)value.integer);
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

/* A trace that is followed is never done with, so its charts are not put off. */
static void gather_more(struct sv_view *view)
{
	const struct sv_host *host = view->display->host;
	const int64_t until_ms = host->now_ms() + SV_STEP_MS;
	const bool at_once =
		view->display->printing || view->doc->live.follower || !sv_is_large(view->doc->run);
	struct rows *rows = view->rows;

	do
		view->pane_unfinished = !sv_gather_task_times(
			view->doc->run, entry_at(view, rows->charted), &rows->times);
	while (view->pane_unfinished && (at_once || host->now_ms() < until_ms));
}

static void draw_pane(struct sv_view *view, struct sv_pane pane)
{
	const struct sv_task_entry *entry = entry_at(view, view->selected);
	struct rows *rows = view->rows;

	if (rows->charted != view->selected) {
		rows->charted = view->selected;
		sv_begin_task_times(view->doc, entry, &rows->times);
		gather_more(view);
	}
	sv_draw_task_pane(view->doc, pane, entry, &rows->times, !view->pane_unfinished);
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
		draw_pane(view, pane);
	else if (!view->unfinished)
		sv_grid_paragraph(grid, layout->list, 0, SV_ROLE_QUIET,
				  "There are no tasks or spans.");
}

/* The pane also takes the rows that the table leaves. */
static int pane_rows(const struct sv_view *view)
{
	const int rows = view->display->rows;
	const int least = rows >= 36 ? 16 : rows >= 24 ? 10 : rows >= 20 ? 8 : rows >= 14 ? 6 : 1;

	return (int)sv_clamp(rows - SV_ROWS_AROUND_TABLE - (int64_t)view->count, least,
			     TALLEST_PANE);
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
				      ? sv_track_store_span(&view->doc->run->track_store, ref).name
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
	const struct rows *rows = rows_of(view);
	size_t column = view->sort_column;

	do
		column = (column + (direction > 0 ? 1 : rows->column_count - 1)) %
			 rows->column_count;
	while (rows->empty_columns >> column & 1);
	sv_view_sort(view, column, false);
}

static void free_rows(void *rows)
{
	free(((struct rows *)rows)->entries.list.items);
	sv_ranks_free(&((struct rows *)rows)->ranks);
	sv_task_times_free(&((struct rows *)rows)->times);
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
	.build_more = build_more,
	.gather_more = gather_more,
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
