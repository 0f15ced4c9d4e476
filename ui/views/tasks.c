/* The Tasks view: a sortable table of each task's figures. */
#include "ui/place.h"
#include "ui/views/columns.h"
#include "ui/views/histogram.h"

#include <stdlib.h>
#include <string.h>

enum column {
	NAME,
	JOBS,
	MISSED,
	SLACK,
	MEDIAN,
	MEAN,
	P99,
	MAX,
	WAIT,
	RUN_TIME,
	PERIOD,
	DEADLINE,
	COLUMN_COUNT,
};

static const struct sv_column columns[COLUMN_COUNT] = {
	{ "task", 0, 0 },     { "jobs", 7, 1 },     { "missed", 6, 0 }, { "min slack", 9, 2 },
	{ "median", 8, 3 },   { "mean", 8, 9 },     { "p99", 8, 4 },    { "max", 8, 1 },
	{ "max wait", 8, 5 }, { "run time", 8, 8 }, { "period", 8, 7 }, { "deadline", 8, 6 },
};

struct rows {
	SV_ARRAY(struct sv_task_row) list;
};

static const struct sv_task_row *task_at(const struct sv_viewer *viewer, size_t row)
{
	return &((const struct rows *)viewer->views[SV_VIEW_TASKS].rows)->list.items[row];
}

static int64_t figure_of(const struct sv_task_metrics *task, size_t column)
{
	const int64_t figures[COLUMN_COUNT] = {
		task->id,
		task->jobs,
		task->deadline_misses,
		task->min_slack_ns,
		task->response.median_ns,
		task->response.mean_ns,
		task->response.p99_ns,
		task->response.max_ns,
		task->waiting.max_ns,
		task->run_time_ns,
		task->period_ns,
		task->deadline_ns,
	};

	return figures[column];
}

/* Sorting starts with the worst, which is the largest except for these. */
static bool is_descending(const struct sv_view_state *state)
{
	return state->reversed == (state->sort_column == NAME || state->sort_column == SLACK ||
				   state->sort_column >= PERIOD);
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct sv_view_state *state = context;
	const struct sv_task_row *a = left, *b = right;
	const int64_t a_figure = figure_of(&a->figures, state->sort_column),
		      b_figure = figure_of(&b->figures, state->sort_column);
	const int order = state->sort_column == NAME ? strverscmp(a->label, b->label)
						     : sv_compare(a_figure, b_figure);

	if ((a_figure == SV_UNKNOWN) != (b_figure == SV_UNKNOWN))
		return a_figure == SV_UNKNOWN ? 1 : -1;
	return !order ? sv_compare_worst_first(a, b) : is_descending(state) ? -order : order;
}

static bool build(struct sv_viewer *viewer, struct sv_view_state *state)
{
	const struct sv_metrics *metrics = viewer->run->metrics;
	struct rows *rows = state->rows;

	rows->list.count = 0;
	for (size_t i = 0; i < metrics->tasks.count; i++)
		if (sv_chosen(&state->matches.tasks, metrics->tasks.items[i].index) &&
		    !SV_APPEND(rows->list, metrics->tasks.items[i]))
			return false;
	state->count = rows->list.count;
	if (state->count)
		qsort_r(rows->list.items, rows->list.count, sizeof(*rows->list.items), compare_rows,
			state);
	return true;
}

static struct sv_fitted_columns fit(const struct sv_viewer *viewer)
{
	return sv_fit_columns(columns, COLUMN_COUNT, viewer->lanes.label_width,
			      viewer->views[SV_VIEW_TASKS].sort_column, viewer->columns - 1);
}

static void draw_row(const struct sv_viewer *viewer, struct sv_pen pen,
		     const struct sv_fitted_columns *fitted, size_t row)
{
	const struct sv_task_row *task = task_at(viewer, row);
	struct sv_table_line line = { { task->label },
				      row == viewer->views[SV_VIEW_TASKS].selected,
				      task->figures.deadline_misses > 0,
				      MISSED };
	struct sv_figure figures[COLUMN_COUNT];

	for (size_t i = JOBS; i < COLUMN_COUNT; i++) {
		figures[i] = (i <= MISSED ? sv_count : sv_duration)(figure_of(&task->figures, i));
		line.cells[i] = figures[i].text;
	}
	sv_draw_table_line(viewer, pen, fitted, &line);
}

static void draw(struct sv_viewer *viewer, struct sv_grid *grid, const struct sv_layout *layout)
{
	struct sv_view_state *state = &viewer->views[SV_VIEW_TASKS];
	const struct sv_fitted_columns fitted = fit(viewer);
	const size_t top = sv_view_scroll(state, state->selected, state->count, layout->list.rows);
	struct sv_pen title = sv_draw_pane_rule(viewer, grid, layout);

	sv_draw_titles(viewer, sv_pen_in(grid, layout->head, 0), &fitted, state->sort_column,
		       is_descending(state));
	for (int line = 0; line < layout->list.rows && top + (size_t)line < state->count; line++)
		draw_row(viewer, sv_pen_in(grid, layout->list, line), &fitted, top + (size_t)line);
	if (!state->count) {
		sv_grid_paragraph(grid, layout->list, 0, sv_role(viewer, SV_ROLE_QUIET),
				  "There are no tasks.");
		return;
	}

	const struct sv_task_row *task = task_at(viewer, state->selected);
	const int64_t unfinished = task->figures.jobs - task->figures.response.count;

	sv_pen_format(&title, sv_role(viewer, SV_ROLE_STRONG), " %s ", task->label);
	sv_pen_format(&title, sv_role(viewer, SV_ROLE_TEXT), "response times of %s %s",
		      sv_count(task->figures.response.count).text,
		      sv_plural(task->figures.response.count, "job", "jobs"));
	if (unfinished)
		sv_pen_format(&title, sv_role(viewer, SV_ROLE_TEXT), "; %s more never finished",
			      sv_count(unfinished).text);
	sv_pen_text(&title, SV_PLAIN, " ");
	sv_draw_histogram(viewer, grid, sv_pane_body(layout), task);
}

static int pane_rows(const struct sv_viewer *viewer)
{
	return viewer->rows >= 36 ? 14 : viewer->rows >= 20 ? 8 : viewer->rows >= 14 ? 6 : 1;
}

static void add_row_text(struct sv_viewer *viewer, size_t row, struct sv_text *text)
{
	sv_text_add(text, task_at(viewer, row)->label);
}

static void find(struct sv_viewer *viewer, struct sv_view_state *state)
{
	const uint32_t task = sv_selected_task(viewer);

	for (size_t row = 0; row < state->count; row++)
		if (task_at(viewer, row)->index == task)
			state->selected = row;
}

static void publish(struct sv_viewer *viewer, size_t row)
{
	sv_select_lane(viewer, SV_LANE_TASK, task_at(viewer, row)->index);
}

/* To the task's worst job: a missed one if there is any, and of those the longest. */
static void open_row(struct sv_viewer *viewer, size_t row)
{
	const struct sv_stored_task *task = sv_run_task(viewer->run, task_at(viewer, row)->index);
	const struct sv_job *worst = NULL;
	bool worst_missed = false;

	for (size_t i = 0; i < task->jobs.count; i++) {
		const struct sv_job *job = &task->jobs.items[i];
		const bool missed = sv_run_judge(viewer->run, job).missed;

		if (!worst || missed > worst_missed ||
		    (missed == worst_missed &&
		     job->end_ns - job->release_ns > worst->end_ns - worst->release_ns)) {
			worst = job;
			worst_missed = missed;
		}
	}
	publish(viewer, row);
	if (worst) {
		const struct sv_miss subject = sv_miss_of_job(viewer, worst);

		sv_frame_miss(viewer, &subject);
	}
}

static const char *sort_name(size_t column)
{
	return column < COLUMN_COUNT ? columns[column].title : NULL;
}

static size_t sort_column_at(const struct sv_viewer *viewer, int x)
{
	const struct sv_fitted_columns fitted = fit(viewer);

	return sv_column_at(&fitted, x);
}

static void sideways(struct sv_viewer *viewer, int direction)
{
	sv_view_sort(
		viewer,
		(viewer->views[SV_VIEW_TASKS].sort_column + (size_t)(COLUMN_COUNT + direction)) %
			COLUMN_COUNT,
		false);
}

static void free_rows(void *rows)
{
	free(((struct rows *)rows)->list.items);
}

static const struct sv_hint hints[] = {
	{ { "open" }, "worst job" },  { { "sort" }, "sort" },     { { "reverse" }, "reverse" },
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
	.first_sort_column = MISSED,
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
