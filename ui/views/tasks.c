/* The Tasks view: a sortable table of figures, with the columns that suit the trace. */
#include "ui/position.h"
#include "ui/views/columns.h"
#include "ui/views/subjects.h"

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
	enum sv_subject_figure figure;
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
	struct sv_subjects subjects;
	struct sv_list_column columns[SV_MOST_SCREEN_COLUMNS];
	size_t column_count;
	int widest_label;
};

static const struct choice *choices_for(const struct sv_viewer *viewer)
{
	const struct sv_metrics *metrics = viewer->run->metrics;
	const bool judged = metrics->totals.deadline_misses != SV_UNKNOWN;

	return metrics->schedules ? (judged ? for_jobs : for_threads)
	       : judged           ? for_judged_spans
				  : for_spans;
}

static const struct rows *rows_of(const struct sv_viewer *viewer)
{
	return viewer->views[SV_VIEW_TASKS].rows;
}

static const struct sv_subject *subject_at(const struct sv_viewer *viewer, size_t row)
{
	return &rows_of(viewer)->subjects.list.items[row];
}

static enum sv_subject_figure sorted_figure(const struct sv_viewer *viewer)
{
	return choices_for(viewer)[viewer->views[SV_VIEW_TASKS].sort_column].figure;
}

/* Sorting starts with the worst. */
static bool is_descending(const struct sv_viewer *viewer)
{
	return viewer->views[SV_VIEW_TASKS].reversed ==
	       figures[sorted_figure(viewer)].least_is_worst;
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct sv_viewer *viewer = context;
	const struct sv_subject *a = left, *b = right;
	const enum sv_subject_figure figure = sorted_figure(viewer);
	const int64_t a_figure = sv_subject_figure(viewer, a, figure),
		      b_figure = sv_subject_figure(viewer, b, figure);
	const int order = figure == SV_FIGURE_NAME ? strverscmp(a->label, b->label)
						   : sv_compare(a_figure, b_figure);

	if ((a_figure == SV_UNKNOWN) != (b_figure == SV_UNKNOWN))
		return a_figure == SV_UNKNOWN ? 1 : -1;
	if (order)
		return is_descending(viewer) ? -order : order;
	return a->spans ? sv_compare(a->spans - b->spans, 0)
			: sv_compare_worst_first(a->task, b->task);
}

static bool build(struct sv_viewer *viewer, struct sv_view_state *state)
{
	const struct choice *choices = choices_for(viewer);
	struct rows *rows = state->rows;

	for (rows->column_count = 0; choices->rank >= 0; choices++)
		rows->columns[rows->column_count++] =
			(struct sv_list_column){ figures[choices->figure].title,
						 figures[choices->figure].width, choices->rank };
	if (state->sort_column >= rows->column_count)
		state->sort_column = FIRST_SORTED;
	if (!sv_list_subjects(viewer, &state->matches, &rows->subjects))
		return false;
	state->count = rows->subjects.list.count;
	rows->widest_label = 0;
	for (size_t i = 0; i < state->count; i++)
		rows->widest_label = (int)sv_max(rows->widest_label,
						 (int64_t)strlen(subject_at(viewer, i)->label));
	if (state->count)
		qsort_r(rows->subjects.list.items, state->count, sizeof(struct sv_subject),
			compare_rows, viewer);
	return true;
}

static struct sv_fitted_columns fit(const struct sv_viewer *viewer)
{
	const struct rows *rows = rows_of(viewer);

	return sv_fit_columns(rows->columns, rows->column_count,
			      (int)sv_clamp(rows->widest_label, 6, viewer->columns / 3),
			      viewer->views[SV_VIEW_TASKS].sort_column, viewer->columns - 1);
}

static struct sv_figure cell_of(const struct sv_viewer *viewer, const struct sv_subject *subject,
				enum sv_subject_figure figure)
{
	const int64_t value = sv_subject_figure(viewer, subject, figure);
	const bool judged = subject->task && subject->task->figures.deadline_misses != SV_UNKNOWN;
	struct sv_figure cell = figure >= SV_FIGURE_SLACK ? sv_duration(value) : sv_count(value);

	if (value == SV_UNKNOWN && !judged)
		return (struct sv_figure){ "-" };
	if (figure == SV_FIGURE_ID)
		return sv_plain_integer(value);
	if (figure == SV_FIGURE_PRIORITY && value != SV_UNKNOWN &&
	    viewer->run->registry.info.priority_name)
		return viewer->run->registry.info.priority_name((double)value);
	if (figure == SV_FIGURE_MISSED && judged && subject->task->estimated)
		snprintf(cell.text, sizeof(cell.text), "~%.30s", sv_count(value).text);
	return cell;
}

static void draw_row(const struct sv_viewer *viewer, struct sv_pen pen,
		     const struct sv_fitted_columns *fitted, size_t row)
{
	const struct sv_subject *subject = subject_at(viewer, row);
	struct sv_table_line line = { { subject->label },
				      row == viewer->views[SV_VIEW_TASKS].selected,
				      sv_subject_figure(viewer, subject, SV_FIGURE_MISSED) > 0,
				      FIRST_SORTED };
	struct sv_figure cells[SV_MOST_SCREEN_COLUMNS];

	for (size_t i = 1; i < fitted->count; i++) {
		cells[i] = cell_of(viewer, subject, choices_for(viewer)[i].figure);
		line.cells[i] = cells[i].text;
	}
	sv_draw_table_line(viewer, pen, fitted, &line);
}

static void draw_pane(struct sv_viewer *viewer, struct sv_pen title, struct sv_area body,
		      const struct sv_subject *subject)
{
	struct sv_spread spread = { 0 };

	if (sv_viewer_check_memory(viewer, sv_subject_spread(viewer, subject, &spread))) {
		const int64_t count = (int64_t)sv_spread_count(&spread);
		const bool of_wakeups = spread.of_wakeups;
		const int64_t unfinished =
			subject->task && !of_wakeups ? subject->task->figures.jobs - count : 0;
		struct sv_text words = { 0 };

		sv_text_format(&words, "%s of %s %s%s",
			       of_wakeups       ? "latencies"
			       : subject->spans ? "durations"
						: "response times",
			       sv_count(count).text,
			       of_wakeups       ? "wake-up"
			       : subject->spans ? "span"
						: "job",
			       sv_plural(count, "", "s"));
		if (viewer->run->store->forgets)
			sv_text_add(&words, " that are kept");
		else if (unfinished)
			sv_text_format(&words, "; %s more never finished",
				       sv_count(unfinished).text);
		sv_pen_text(&title, SV_PLAIN, " ");
		sv_pen_field(&title, sv_role(viewer, SV_ROLE_STRONG), subject->label,
			     -(int)sv_min(sv_max(4, title.end - title.x -
							    (int64_t)words.bytes.count - 2),
					  sv_grid_width(title.grid, subject->label)));
		sv_pen_format(&title, sv_role(viewer, SV_ROLE_TEXT), " %s ",
			      sv_text_string(&words));
		sv_draw_histogram(viewer, title.grid, body, &spread);
		sv_text_free(&words);
	}
	free(spread.in_time.items);
	free(spread.missed.items);
}

static void draw(struct sv_viewer *viewer, struct sv_grid *grid, const struct sv_layout *layout)
{
	struct sv_view_state *state = &viewer->views[SV_VIEW_TASKS];
	const struct sv_fitted_columns fitted = fit(viewer);
	const size_t top = sv_view_scroll(state, state->selected, state->count, layout->list.rows);
	const struct sv_pen title = sv_draw_pane_rule(viewer, grid, layout);

	sv_draw_titles(viewer, sv_pen_in(grid, layout->head, 0), &fitted, state->sort_column,
		       is_descending(viewer));
	for (int line = 0; line < layout->list.rows && top + (size_t)line < state->count; line++)
		draw_row(viewer, sv_pen_in(grid, layout->list, line), &fitted, top + (size_t)line);
	if (state->count)
		draw_pane(viewer, title, sv_pane_body(layout), subject_at(viewer, state->selected));
	else
		sv_grid_paragraph(grid, layout->list, 0, sv_role(viewer, SV_ROLE_QUIET),
				  "There are no tasks or spans.");
}

static int pane_rows(const struct sv_viewer *viewer)
{
	return viewer->rows >= 36 ? 14 : viewer->rows >= 20 ? 8 : viewer->rows >= 14 ? 6 : 1;
}

static void add_row_text(struct sv_viewer *viewer, size_t row, struct sv_text *text)
{
	sv_text_add(text, subject_at(viewer, row)->label);
}

static void find(struct sv_viewer *viewer, struct sv_view_state *state)
{
	const uint32_t task = sv_selected_task(viewer);
	struct sv_span_ref ref;
	const uint32_t name = sv_selected_span(viewer, &ref)
				      ? sv_track_store_span(&viewer->run->track_store, ref)->name
				      : SV_NONE;

	for (size_t row = 0; row < state->count; row++) {
		const struct sv_subject *subject = subject_at(viewer, row);

		if ((subject->task && subject->task->index == task) ||
		    (subject->spans && subject->spans->name_index == name))
			state->selected = row;
	}
}

/* A span name with no deadline has no lane of its own, so then no lane is meant. */
static void publish(struct sv_viewer *viewer, size_t row)
{
	const struct sv_subject *subject = subject_at(viewer, row);

	sv_select_lane(viewer, subject->task ? SV_LANE_TASK : SV_LANE_NONE,
		       subject->task ? subject->task->index : SV_NONE);
}

static void open_row(struct sv_viewer *viewer, size_t row)
{
	sv_go_to_subject(viewer, subject_at(viewer, row));
}

const char *sv_selected_subject(const struct sv_viewer *viewer)
{
	const struct sv_view_state *state = &viewer->views[SV_VIEW_TASKS];

	return state->count ? subject_at(viewer, state->selected)->label : NULL;
}

static const char *sort_name(const struct sv_viewer *viewer, size_t column)
{
	const struct choice *choices = choices_for(viewer);

	for (size_t i = 0; i <= column; i++)
		if (choices[i].rank < 0)
			return NULL;
	return figures[choices[column].figure].title;
}

static size_t sort_column_at(const struct sv_viewer *viewer, int x)
{
	const struct sv_fitted_columns fitted = fit(viewer);

	return sv_column_at(&fitted, x);
}

static void sideways(struct sv_viewer *viewer, int direction)
{
	const size_t count = rows_of(viewer)->column_count;

	sv_view_sort(viewer,
		     (viewer->views[SV_VIEW_TASKS].sort_column + (direction > 0 ? 1 : count - 1)) %
			     count,
		     false);
}

static void free_rows(void *rows)
{
	free(((struct rows *)rows)->subjects.list.items);
}

static const struct sv_hint hints[] = {
	{ { "open" }, "worst one" },  { { "sort" }, "sort" },     { { "reverse" }, "reverse" },
	{ { "search" }, "search" },   { { "filter" }, "filter" }, { { "pin" }, "pin" },
	{ { "command" }, "command" }, { { NULL }, NULL },
};

const struct sv_view sv_tasks_view = {
	.title = "Tasks",
	.name = "tasks",
	.has_head = true,
	.takes_filter = true,
	.hints = hints,
	.rows_size = sizeof(struct rows),
	.first_sort_column = FIRST_SORTED,
	.build = build,
	.draw = draw,
	.pane_rows = pane_rows,
	.add_row_text = add_row_text,
	.find = find,
	.publish = publish,
	.open = open_row,
	.sideways = sideways,
	.sort_name = sort_name,
	.sort_column_at = sort_column_at,
	.free_rows = free_rows,
};
