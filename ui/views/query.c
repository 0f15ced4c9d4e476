/* The Query view: a result as a sortable list, above the selected row in full, or else a plot. */
#include "ui/views/query.h"

#include "base/unicode.h"
#include "plot/result.h"
#include "ui/views/chart.h"
#include "ui/views/columns.h"
#include "ui/views/ranks.h"

#include <stdlib.h>
#include <string.h>

enum {
	WIDEST_COLUMN = 48,
	/* The columns start as wide as these first rows need, and widen for later ones. */
	MEASURED_ROWS = 200,
	KEYED_AT_ONCE = 4096,
};

/* The view's sort column is 0 for the query's own order, and otherwise one more than the result's.
 */
struct rows {
	struct sv_answer answer;
	struct sv_cursor cursor;
	struct sv_ranks ranks;
	size_t ranked_by;
	bool ranked_in_reverse;
	struct sv_list_column columns[SV_MOST_COLUMNS];
	size_t first_column; /* on the screen */
};

static struct rows *rows_of(const struct sv_view *view)
{
	return view->rows;
}

struct sv_answer *sv_answer_in(struct sv_view *view)
{
	return &((struct rows *)sv_view_rows(view))->answer;
}

void sv_answer_free(struct sv_answer *answer)
{
	sv_text_free(&answer->sql);
	sv_result_free(answer->result);
	sv_plot_free(&answer->plot);
	sv_forget_chart(&answer->chart);
	sv_text_free(&answer->caveat);
}

static void free_rows(void *own)
{
	struct rows *rows = own;

	sv_cursor_close(&rows->cursor);
	sv_answer_free(&rows->answer);
	sv_ranks_free(&rows->ranks);
}

/* The values last until the next call. */
static const void *read_row(struct rows *rows, size_t index)
{
	struct sv_error error;

	sv_must(sv_cursor_read(&rows->cursor, index, &error));
	return rows->cursor.row;
}

static size_t index_of(const struct sv_view *view, size_t row)
{
	return view->sort_column ? rows_of(view)->ranks.list.items[row].index
	       : view->reversed  ? view->count - 1 - row
				 : row;
}

/* The text is the value's own, or else in `figure`. */
static const char *cell_text(const struct sv_view *view, const struct sv_column *column,
			     const void *row, struct sv_figure *figure)
{
	const struct sv_value value = sv_column_value(column, row);
	struct sv_clock clock = sv_run_clock(view->doc->run, 0);

	if (value.kind == SV_VALUE_STRING && value.text)
		return value.text;
	clock.origin_ns = 0;
	*figure = value.kind == SV_VALUE_INSTANT ? sv_instant(value.integer, clock)
						 : sv_value_readable(value);
	return figure->text;
}

static void widen_columns(const struct sv_view *view, size_t index)
{
	struct rows *rows = rows_of(view);
	const struct sv_result *result = rows->answer.result;
	const void *row = read_row(rows, index);
	struct sv_figure figure;

	for (size_t i = 0; i < result->column_count; i++) {
		const int64_t width = sv_max(
			abs(rows->columns[i].width),
			sv_printable_width(cell_text(view, &result->columns[i], row, &figure)));

		rows->columns[i].width =
			(int)sv_min(width, WIDEST_COLUMN) * (rows->columns[i].width < 0 ? -1 : 1);
	}
}

void sv_set_answer(struct sv_view *view, struct sv_answer *answer)
{
	struct rows *rows = sv_view_rows(view);
	const struct sv_result *result = answer->result;
	struct sv_error error;

	free_rows(rows);
	*rows = (struct rows){ .answer = *answer, .cursor.table = &result->table };
	sv_must(sv_cursor_open(&rows->cursor, &error));
	for (size_t i = 0; i < result->column_count; i++) {
		const int width = (int)sv_clamp(sv_printable_width(result->columns[i].name), 1,
						WIDEST_COLUMN);

		rows->columns[i] = (struct sv_list_column){
			result->columns[i].name,
			.width = result->columns[i].kind == SV_VALUE_STRING ? -width : width
		};
	}
	for (size_t index = 0; index < result->row_count && index < MEASURED_ROWS; index++)
		widen_columns(view, index);
	view->has_tab = true;
	sv_view_sort(view, 0, false);
}

static int compare_texts(size_t a, size_t b, const void *context)
{
	const struct sv_view *view = context;
	const struct sv_result *result = rows_of(view)->answer.result;
	const int order = sv_compare_cells(&sv_result_row(result, a)[view->sort_column - 1],
					   &sv_result_row(result, b)[view->sort_column - 1]);

	return view->reversed ? -order : order;
}

/* The ranks outlast a change of the trace, since the result does. */
static void build(struct sv_view *view)
{
	struct rows *rows = view->rows;

	if (rows->ranked_by != view->sort_column || rows->ranked_in_reverse != view->reversed)
		sv_ranks_clear(&rows->ranks);
	rows->ranked_by = view->sort_column;
	rows->ranked_in_reverse = view->reversed;
	if (view->sort_column && view->sort_column - 1 < rows->first_column)
		rows->first_column = view->sort_column - 1;
}

static double build_more(struct sv_view *view)
{
	struct rows *rows = view->rows;
	struct sv_ranks *ranks = &rows->ranks;
	const size_t count = rows->cursor.count;

	if (view->sort_column) {
		const struct sv_column *column =
			&rows->answer.result->columns[view->sort_column - 1];

		sv_must(SV_RESERVE(ranks->list, count));
		for (size_t left = KEYED_AT_ONCE; left && ranks->list.count < count; left--) {
			const size_t index = ranks->list.count;

			SV_PUSH(ranks->list,
				(struct sv_rank){
					sv_rank_key(sv_key_of_value(sv_column_value(
							    column, read_row(rows, index))),
						    view->reversed),
					index });
		}

		const double done =
			ranks->list.count < count
				? 0
				: sv_sort_more(ranks,
					       column->kind == SV_VALUE_STRING ? compare_texts
									       : NULL,
					       view);

		if (done < 1)
			return done;
	}
	view->count = count;
	return 1;
}

/* The columns from the first on the screen, which is moved on until the sorted one shows. */
static struct sv_fitted_columns fit(const struct sv_view *view)
{
	struct rows *rows = rows_of(view);
	const size_t all = rows->answer.result ? rows->answer.result->column_count : 0;

	for (;; rows->first_column++) {
		const struct sv_fitted_columns fitted =
			sv_fit_leading_columns(rows->columns + rows->first_column,
					       all - rows->first_column, view->display->columns);

		if (view->sort_column <= rows->first_column + fitted.count)
			return fitted;
	}
}

static void draw_row(const struct sv_view *view, struct sv_pen pen,
		     const struct sv_fitted_columns *fitted, size_t row)
{
	struct rows *rows = rows_of(view);
	const void *values = read_row(rows, index_of(view, row));
	struct sv_table_line line = { .selected = row == view->selected };
	struct sv_figure figures[SV_MOST_SCREEN_COLUMNS];

	for (size_t i = 0; i < fitted->count; i++)
		line.cells[i] =
			cell_text(view, &rows->answer.result->columns[rows->first_column + i],
				  values, &figures[i]);
	sv_draw_table_line(pen, fitted, &line);
}

static void add_fields(const struct sv_view *view, size_t row, bool named, struct sv_text *text)
{
	struct rows *rows = rows_of(view);
	const void *values = read_row(rows, index_of(view, row));
	struct sv_figure figure;

	for (const struct sv_column *column = rows->answer.result->columns; column->name; column++)
		sv_text_format(text, "%s%s%s  ", named ? column->name : "", named ? "=" : "",
			       cell_text(view, column, values, &figure));
}

static void add_row_text(struct sv_view *view, size_t row, struct sv_text *text)
{
	add_fields(view, row, false, text);
}

static void draw_pane(struct sv_view *view, struct sv_pane pane, size_t hidden_columns)
{
	struct sv_answer *answer = sv_answer_in(view);
	const int64_t count = (int64_t)answer->result->row_count;
	SV_LOCAL_TEXT(fields);

	sv_pen_format(&pane.title, SV_ROLE_STRONG, " %s row%s ", sv_count(count).text,
		      sv_plural(count, "", "s"));
	if (answer->outdated)
		sv_pen_text(&pane.title, SV_ROLE_NOTICE, " out of date; :query asks again ");
	if (hidden_columns)
		sv_pen_right(&pane.title, SV_ROLE_QUIET, 0, " %zu more column%s ", hidden_columns,
			     sv_plural((int64_t)hidden_columns, "", "s"));
	sv_pen_format(&pane.title, SV_ROLE_QUIET, "%s ", sv_string(&answer->sql));
	if (answer->plotted) {
		sv_pane_write(&pane, SV_ROLE_QUIET, sv_string(&answer->caveat));
		if (!sv_draw_kept_chart(pane.title.grid, pane.body,
					(struct sv_chart){ &answer->plot, answer->kind, NULL }, 0,
					&answer->chart))
			sv_pane_write(&pane, SV_ROLE_QUIET,
				      "There is too little room for the plot.");
	} else if (view->count) {
		add_fields(view, view->selected, true, &fields);
		sv_pane_write(&pane, SV_ROLE_TEXT, sv_string(&fields));
	}
}

static void draw(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout)
{
	const struct rows *rows = view->rows;
	const size_t top = sv_view_scroll(view, view->selected, view->count, layout->list.rows),
		     end = (size_t)sv_min((int64_t)view->count, (int64_t)top + layout->list.rows);

	for (size_t row = top; row < end; row++)
		widen_columns(view, index_of(view, row));

	const struct sv_fitted_columns fitted = fit(view);

	sv_draw_titles(sv_pen_in(grid, layout->titles, 0), &fitted,
		       view->sort_column ? view->sort_column - 1 - rows->first_column : SIZE_MAX,
		       view->reversed);
	for (size_t row = top; row < end; row++)
		draw_row(view, sv_pen_in(grid, layout->list, (int)(row - top)), &fitted, row);
	draw_pane(view, sv_begin_pane(view, grid, layout),
		  rows->answer.result->column_count - fitted.count);
}

/* A plot leaves the list a few rows. */
static int pane_rows(const struct sv_view *view)
{
	const struct sv_answer *answer = &rows_of(view)->answer;
	const int rows = view->display->rows, columns = (int)sv_max(1, view->display->columns - 3);

	if (answer->plotted)
		return view->display->printing
			       ? 24
			       : rows - SV_ROWS_AROUND_TABLE -
					 (int)sv_min((int64_t)answer->result->row_count, rows / 6);
	return rows < 12 ? 1
			 : (int)sv_min(rows / 3,
				       2 + 24 * (int64_t)answer->result->column_count / columns);
}

/* The row's first known value in a column of that name, or with no name, in a column of instants.
 */
static struct sv_value find_value(const struct sv_view *view, size_t row, const char *name)
{
	struct rows *rows = rows_of(view);
	const void *values = read_row(rows, index_of(view, row));

	for (const struct sv_column *column = rows->answer.result->columns; column->name; column++)
		if ((name ? strcasecmp(column->name, name) == 0
			  : column->kind == SV_VALUE_INSTANT) &&
		    sv_value_is_known(sv_column_value(column, values)))
			return sv_column_value(column, values);
	return SV_NOTHING;
}

static uint32_t task_of(const struct sv_view *view, size_t row)
{
	const struct sv_run *run = view->doc->run;
	const struct sv_value id = find_value(view, row, "task"),
			      name = find_value(view, row, "name");
	uint32_t found = SV_NONE;

	if (id.kind == SV_VALUE_ID)
		return sv_idmap_find(&run->registry.task_ids, id.integer);
	for (uint32_t task = 0; name.kind == SV_VALUE_STRING && task < run->registry.tasks.count;
	     task++) {
		if (strcmp(run->registry.tasks.items[task].name, name.text) != 0)
			continue;
		if (found != SV_NONE)
			return SV_NONE;
		found = task;
	}
	return found;
}

static const struct sv_job *job_of(const struct sv_view *view, size_t row, struct sv_job *copy)
{
	const uint32_t task = task_of(view, row);
	const struct sv_value number = find_value(view, row, "job");

	return task != SV_NONE && number.kind > SV_VALUE_NOTHING && number.kind <= SV_VALUE_COUNT
		       ? sv_run_job(view->doc->run, task, number.integer, copy)
		       : NULL;
}

static const char *why_not_open(const struct sv_view *view, size_t row)
{
	return job_of(view, row, SV_LOCAL(sv_job)) || task_of(view, row) != SV_NONE ||
			       find_value(view, row, NULL).kind == SV_VALUE_INSTANT
		       ? NULL
		       : "this row has no place in the trace: select a time such as start_ns, or task and job";
}

/* A job is framed and explained. The cursor then goes to the row's own time, such as a slice's. */
static void open_row(struct sv_view *view, size_t row)
{
	struct sv_document *doc = view->doc;
	const struct sv_job *job = job_of(view, row, SV_LOCAL(sv_job));
	const struct sv_value time = find_value(view, row, NULL), id = find_value(view, row, "cpu");
	const uint32_t task = task_of(view, row),
		       cpu = id.kind == SV_VALUE_ID
				     ? sv_idmap_find(&doc->run->registry.processor_ids, id.integer)
				     : SV_NONE;

	if (job) {
		sv_focus_job(doc, job);
	} else {
		sv_clear_focus(doc);
		if (task != SV_NONE || cpu != SV_NONE)
			sv_select_lane(doc, task != SV_NONE ? SV_LANE_TASK : SV_LANE_CPU,
				       task != SV_NONE ? task : cpu);
	}
	if (time.kind == SV_VALUE_INSTANT) {
		const struct sv_job_key key = doc->at.job;

		sv_set_cursor(doc, time.integer - sv_run_origin(doc->run));
		if (job)
			doc->at.job = key;
	}
}

static const char *sort_name(const struct sv_view *view, size_t column)
{
	const struct sv_result *result = rows_of(view)->answer.result;

	return !column                          ? "row"
	       : column <= result->column_count ? result->columns[column - 1].name
						: NULL;
}

static size_t sort_column_at(const struct sv_view *view, int x)
{
	const struct sv_fitted_columns fitted = fit(view);
	const size_t column = sv_column_at(&fitted, x);

	return column == SIZE_MAX ? column : rows_of(view)->first_column + column + 1;
}

static void sideways(struct sv_view *view, int direction)
{
	const size_t orders = rows_of(view)->answer.result->column_count + 1;

	sv_view_sort(view, (view->sort_column + (direction > 0 ? 1 : orders - 1)) % orders, false);
}

static const struct sv_hint hints[] = {
	{ { "open" }, "show in timeline" },
	{ { "sort" }, "sort" },
	{ { "reverse" }, "reverse" },
	{ { "search" }, "search" },
	{ { "command" }, "command" },
	{ { "pane" }, "pane" },
	{ { NULL }, NULL },
};

const struct sv_view_type sv_query_view = {
	.title = "Query",
	.has_titles = true,
	.hints = hints,
	.rows_size = sizeof(struct rows),
	.build = build,
	.build_more = build_more,
	.draw = draw,
	.pane_rows = pane_rows,
	.add_row_text = add_row_text,
	.why_not_open = why_not_open,
	.open_row = open_row,
	.sideways = sideways,
	.sort_name = sort_name,
	.sort_column_at = sort_column_at,
	.free_rows = free_rows,
};
