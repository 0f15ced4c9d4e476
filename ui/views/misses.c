/* The Misses view: the jobs that missed, then those that came nearest. */
#include "analysis/causes/words.h"
#include "analysis/explain/explain.h"
#include "tables/jobs.h"
#include "ui/views/columns.h"
#include "ui/views/job_pane.h"

#include <stdlib.h>

enum column {
	TASK,
	JOB,
	RELEASE,
	RESPONSE,
	SLACK,
	CAUSE,
	COLUMN_COUNT,
};

enum order {
	BY_TIME,
	BY_SLACK,
};

static const struct sv_list_column columns[COLUMN_COUNT] = {
	{ "task", 0, .rank = 0 },      { "job", 6, .rank = 1 },    { "released", 12, .rank = 3 },
	{ "response", 10, .rank = 4 }, { "slack", 11, .rank = 0 }, { "root cause", -19, .rank = 2 },
};

/* The misses, then the near ones, then the worst wake-ups. */
struct rows {
	const struct sv_miss *misses; /* the document's, or else `own` */
	size_t missed;
	SV_ARRAY(struct sv_miss) own, rest;
};

static const struct rows *rows_of(const struct sv_view *view)
{
	return view->rows;
}

static const struct sv_miss *miss_at(const struct sv_view *view, size_t row)
{
	const struct rows *rows = rows_of(view);

	if (row >= rows->missed)
		return &rows->rest.items[row - rows->missed];
	return &rows->misses[view->reversed ? rows->missed - 1 - row : row];
}

static void filter_misses(const struct sv_misses *misses, const struct sv_choice *tasks,
			  struct rows *rows)
{
	rows->own.count = 0;
	for (size_t i = 0; i < misses->list.count; i++)
		if (sv_chosen(tasks, misses->list.items[i].task))
			SV_PUSH(rows->own, misses->list.items[i]);
	rows->misses = rows->own.items;
	rows->missed = rows->own.count;
}

static void rank_misses(struct rows *rows)
{
	struct sv_miss *ranked = calloc(rows->missed + 1, sizeof(*ranked));
	sv_must(ranked && sv_rank_misses(rows->misses, rows->missed, ranked));
	free(rows->own.items);
	rows->own = (typeof(rows->own)){ .items = ranked };
	rows->misses = ranked;
}

static struct sv_near_misses nearest_of(const struct sv_run *run, const struct sv_choice *tasks)
{
	struct sv_near_misses nearest = { 0 };

	for (uint32_t index = 0; index < run->registry.tasks.count; index++) {
		const struct sv_stored_task *task = sv_run_task(run, index);

		if (sv_chosen(tasks, index) && sv_chosen(&run->scope.tasks, index))
			for (size_t job = 0; job < task->jobs.count; job++)
				sv_offer_near_miss(&nearest, run, &task->jobs.items[job]);
	}
	return nearest;
}

static void build(struct sv_view *view)
{
	struct sv_document *doc = view->doc;
	const struct sv_choice *tasks = &view->matches.tasks;
	const struct sv_near_misses nearest =
		tasks->narrowed ? nearest_of(doc->run, tasks) : doc->misses->nearest;
	struct rows *rows = view->rows;

	rows->misses = doc->misses->list.items;
	rows->missed = doc->misses->list.count;
	if (tasks->narrowed)
		filter_misses(doc->misses, tasks, rows);
	if (view->sort_column == BY_SLACK)
		rank_misses(rows);
	rows->rest.count = 0;
	for (size_t i = 0; i < nearest.count; i++)
		SV_PUSH(rows->rest, nearest.list[i]);
	for (size_t i = 0; i < doc->wakeups.count; i++)
		if (sv_chosen(tasks, doc->wakeups.worst[i].task))
			SV_PUSH(rows->rest, sv_miss_of_job(doc, &doc->wakeups.worst[i]));
	view->count = rows->missed + rows->rest.count;
}

static const char *cause_of(struct sv_document *doc, const struct sv_miss *miss)
{
	struct sv_root root = { .share.cause = SV_ROOT_UNKNOWN };

	sv_must(!miss->job || sv_find_root(doc->run, miss->job, &root));
	return sv_root_cause_phrase(root.share.cause);
}

/* A job that never finished, or whose deadline is not known, has only a bound on its slack. */
static struct sv_figure slack_of(const struct sv_miss *miss, const struct sv_job_info *info)
{
	struct sv_figure figure = { "unknown" };

	if (sv_is_stretch(miss->job))
		return (struct sv_figure){ "-" };
	if (info->status == SV_JOB_ABORTED)
		return (struct sv_figure){ "dropped" };
	if (info->lateness_ns != SV_UNKNOWN)
		snprintf(figure.text, sizeof(figure.text), "%s%.30s", info->estimated ? "~" : "",
			 sv_duration(-info->lateness_ns).text);
	else if (sv_miss_overrun_ns(miss) > 0)
		snprintf(figure.text, sizeof(figure.text), "<=%.30s",
			 sv_duration(-sv_miss_overrun_ns(miss)).text);
	return figure;
}

static void draw_row(struct sv_view *view, struct sv_pen pen,
		     const struct sv_fitted_columns *fitted, size_t row)
{
	struct sv_document *doc = view->doc;
	const struct sv_miss *miss = miss_at(view, row);
	const struct sv_job_info info = sv_miss_row(doc->run, miss).info;
	const struct sv_figure number =
		sv_value_readable(sv_is_stretch(miss->job) ? SV_NOTHING : SV_INTEGER(ID, info.job));
	const struct sv_figure release = sv_instant(info.release_ns, sv_run_clock(doc->run, 0));
	const struct sv_figure response = sv_duration(info.response_ns),
			       slack = slack_of(miss, &info);
	const struct sv_table_line line = {
		{ sv_run_label(doc->run, miss->task), number.text, release.text,
		  info.status == SV_JOB_FINISHED ? response.text : "unfinished", slack.text,
		  cause_of(doc, miss) },
		row == view->selected,
		row < rows_of(view)->missed,
		SLACK,
	};

	sv_draw_table_line(pen, fitted, &line);
}

static struct sv_fitted_columns fit(const struct sv_view *view)
{
	return sv_fit_columns(columns, COLUMN_COUNT, view->doc->lanes.label_width, 0, SLACK,
			      view->display->columns);
}

/* A rule stands before the near misses, so from there a row is on the next line. */
static size_t line_of(const struct sv_view *view, size_t row)
{
	return row + (row >= rows_of(view)->missed);
}

static size_t row_at(const struct sv_view *view, int x, int shown_line)
{
	const size_t line = view->top + (size_t)shown_line, missed = rows_of(view)->missed;

	(void)x;
	return line == missed ? SIZE_MAX : line - (line > missed);
}

static void draw_rule(const struct sv_view *view, struct sv_pen pen)
{
	const struct sv_document *doc = view->doc;
	const struct rows *rows = rows_of(view);
	const char *words =
		rows->rest.count
			? "nearest misses, least slack first"
			: "nearest misses need deadlines: try :implicit-deadlines or :deadline";
	bool lacks_deadlines = false;

	for (size_t i = 0; i < doc->run->metrics->tasks.count; i++)
		lacks_deadlines |= doc->run->metrics->tasks.items[i].lacks_deadlines;
	if (!rows->rest.count && !lacks_deadlines)
		words = "no job finished in time";

	const bool judged = doc->run->metrics->totals.deadline_misses != SV_UNKNOWN;

	if (!judged)
		words = doc->wakeups.count ? "no deadlines are known; the worst wake-up latencies"
					   : "no deadlines are known; :deadline NAME=TIME sets one";
	pen.x += 2;
	sv_pen_format(&pen, SV_ROLE_QUIET, "%s%s ",
		      rows->missed || !judged    ? ""
		      : doc->run->store->forgets ? "none that is kept missed; "
						 : "none missed; ",
		      words);
	sv_pen_rule(pen);
}

static void draw(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout)
{
	const struct sv_fitted_columns fitted = fit(view);

	sv_view_scroll(view, line_of(view, view->selected), view->count + 1, layout->list.rows);
	sv_draw_titles(sv_pen_in(grid, layout->titles, 0), &fitted,
		       view->sort_column == BY_TIME ? RELEASE : SLACK, view->reversed);
	for (int line = 0; line < layout->list.rows; line++) {
		const size_t row = row_at(view, 0, line);

		if (row == SIZE_MAX)
			draw_rule(view, sv_pen_in(grid, layout->list, line));
		else if (row < view->count)
			draw_row(view, sv_pen_in(grid, layout->list, line), &fitted, row);
	}

	struct sv_pane pane = sv_begin_pane(view, grid, layout);

	if (view->count)
		sv_draw_job_pane(view->doc, pane, miss_at(view, view->selected), SV_WORDS_FOR_ALL);
}

static int pane_rows(const struct sv_view *view)
{
	return view->display->rows >= 36   ? 14
	       : view->display->rows >= 22 ? 11
	       : view->display->rows >= 14 ? 5
					   : 1;
}

static void add_row_text(struct sv_view *view, size_t row, struct sv_text *text)
{
	const struct sv_miss *miss = miss_at(view, row);

	if (sv_is_stretch(miss->job))
		sv_text_add(text, sv_run_label(view->doc->run, miss->task));
	else
		sv_describe_miss(text, view->doc->run, miss);
	sv_text_format(text, " %s", cause_of(view->doc, miss));
}

static void sync_row(struct sv_view *view)
{
	/* The job that the cursor starts on was not chosen, and must not hide the first miss. */
	const struct sv_job *job = view->doc->at.cursor_ns || view->doc->at.job.number != SV_NO_JOB
					   ? sv_selected_job(view->doc)
					   : NULL;

	for (size_t row = 0; job && row < view->count; row++)
		if (miss_at(view, row)->job == job)
			view->selected = row;
}

static void select_row(struct sv_view *view, size_t row)
{
	sv_select_miss(view->doc, miss_at(view, row));
}

static void open_row(struct sv_view *view, size_t row)
{
	sv_focus_miss(view->doc, miss_at(view, row));
}

static const char *sort_name(const struct sv_view *view, size_t order)
{
	(void)view;
	return order == BY_TIME ? "time" : order == BY_SLACK ? "slack" : NULL;
}

static size_t sort_column_at(const struct sv_view *view, int x)
{
	const struct sv_fitted_columns fitted = fit(view);
	const size_t column = sv_column_at(&fitted, x);

	return column == RELEASE ? BY_TIME : column == SLACK ? BY_SLACK : SIZE_MAX;
}

static void sideways(struct sv_view *view, int direction)
{
	sv_view_sort(view, direction < 0 ? BY_TIME : BY_SLACK, false);
}

static void free_rows(void *rows)
{
	free(((struct rows *)rows)->own.items);
	free(((struct rows *)rows)->rest.items);
}

static const struct sv_hint hints[] = {
	{ { "open" }, "show in timeline" },
	{ { "sort" }, "sort" },
	{ { "search" }, "search" },
	{ { "filter" }, "filter" },
	{ { "command" }, "command" },
	{ { "reverse" }, "reverse" },
	{ { NULL }, NULL },
};

const struct sv_view_type sv_misses_view = {
	.title = "Misses",
	.has_titles = true,
	.filter = SV_FILTER_TASKS,
	.hints = hints,
	.rows_size = sizeof(struct rows),
	.build = build,
	.draw = draw,
	.pane_rows = pane_rows,
	.add_row_text = add_row_text,
	.sync_row = sync_row,
	.select_row = select_row,
	.open_row = open_row,
	.sideways = sideways,
	.row_at = row_at,
	.sort_name = sort_name,
	.sort_column_at = sort_column_at,
	.free_rows = free_rows,
};
