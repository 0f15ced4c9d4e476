/* The Misses view: the jobs that missed, or else the findings; then the jobs that came nearest, or
 * the worst wake-ups. */
#include "analysis/causes/words.h"
#include "analysis/explain/explain.h"
#include "ui/views/columns.h"
#include "ui/views/job_pane.h"
#include "ui/views/miss_rows.h"

#include <stdio.h>
#include <string.h>

/* The orders that the view can have. The first is by time, and the rest go round the columns. */
static const enum sv_miss_column orders[] = { SV_MISS_COLUMNS, SV_MISS_SLACK, SV_MISS_CAUSE,
					      SV_MISS_TASK,    SV_MISS_JOB,   SV_MISS_RELEASE,
					      SV_MISS_RESPONSE };

struct rows {
	struct sv_miss_rows list;
	struct sv_list_column columns[SV_MISS_COLUMNS];
	bool ruled[SV_MISS_SECTIONS]; /* the section has a rule above it */
	size_t rules;
};

static const struct rows *rows_of(const struct sv_view *view)
{
	return view->rows;
}

static struct sv_miss_entry entry_at(const struct sv_view *view, size_t row)
{
	return sv_miss_entry_at(view->doc, &rows_of(view)->list, row);
}

static bool is_judged(const struct sv_document *doc)
{
	return doc->run->metrics->totals.deadline_misses != SV_UNKNOWN;
}

static struct sv_figure release_text(const struct sv_run *run, int64_t release_ns)
{
	struct sv_clock clock = sv_run_clock(run, 0);

	clock.origin_ns = 0;
	return sv_instant(release_ns, clock);
}

static int widest_label(const struct sv_view *view)
{
	const struct sv_document *doc = view->doc;
	const size_t missed = rows_of(view)->list.sections[SV_SECTION_MISSES].count;
	int64_t width = 0;

	for (uint32_t task = 0; task < doc->misses->tasks.count; task++)
		if (doc->misses->tasks.items[task].misses.list.count)
			width = sv_max(width, (int64_t)strlen(sv_run_label(doc->run, task)));
	for (size_t row = missed; row < view->count; row++) {
		const struct sv_miss_entry entry = entry_at(view, row);

		width = sv_max(width, (int64_t)strlen(sv_miss_entry_label(doc, &entry)));
	}
	return (int)sv_min(width, INT16_MAX);
}

static void set_columns(const struct sv_view *view, struct sv_list_column *columns)
{
	const struct sv_run *run = view->doc->run;
	const struct sv_figure last =
		release_text(run, sv_run_origin(run) + run->registry.info.end_ns);
	const int widths[SV_MISS_COLUMNS] = {
		widest_label(view), 7, (int)sv_max(9, (int64_t)strlen(last.text)), 10, 11, -18
	};
	static const int ranks[SV_MISS_COLUMNS] = { 0, 1, 3, 4, 0, 2 };

	for (size_t i = 0; i < SV_MISS_COLUMNS; i++)
		columns[i] = (struct sv_list_column){ .title = sv_miss_column_names[i],
						      .width = widths[i],
						      .rank = ranks[i] };
}

static void build(struct sv_view *view)
{
	struct rows *rows = view->rows;
	struct sv_miss_query query = { .scope = &view->matches,
				       .sort_column = orders[view->sort_column],
				       .reversed = view->reversed };
	struct sv_error error;

	/* The filter was checked when it was set. */
	sv_must(sv_parse_miss_filter(sv_string(&view->filter), &query.filter, &error));
	sv_list_misses(view->doc, &query, &rows->list);
	memset(rows->ruled, 0, sizeof(rows->ruled));
	view->count = rows->rules = 0;
	set_columns(view, rows->columns);
}

static double build_more(struct sv_view *view)
{
	struct rows *rows = view->rows;
	const struct sv_miss_section *sections = rows->list.sections;
	const double done = sv_list_more_misses(view->doc, &rows->list);

	if (done < 1)
		return done;
	rows->ruled[SV_SECTION_MISSES] =
		rows->list.unexamined ||
		sections[SV_SECTION_MISSES].count < sections[SV_SECTION_MISSES].unfiltered;
	rows->ruled[SV_SECTION_FINDINGS] = sections[SV_SECTION_FINDINGS].unfiltered > 0;
	rows->ruled[SV_SECTION_NEAREST] = is_judged(view->doc);
	rows->ruled[SV_SECTION_WAKEUPS] = !is_judged(view->doc);
	for (size_t i = 0; i < SV_MISS_SECTIONS; i++) {
		view->count += sections[i].count;
		rows->rules += rows->ruled[i];
	}
	set_columns(view, rows->columns);
	return 1;
}

/* A finding also has its culprit and its count. */
static void add_cause(struct sv_text *text, struct sv_document *doc,
		      const struct sv_miss_entry *entry)
{
	const struct sv_finding_info *info = entry->finding ? &entry->finding->info : NULL;

	if (info && info->kind == SV_FINDING_REJECTED)
		sv_text_add(text, "rejected");
	else if (info && info->kind == SV_FINDING_LOST)
		sv_text_add(text, "lost events");
	else
		sv_text_add(text, sv_root_cause_phrase(sv_miss_entry_cause(doc, entry)));
	if (!info)
		return;
	if (info->diagnosis && info->diagnosis->culprit &&
	    strcmp(info->diagnosis->culprit, sv_miss_entry_label(doc, entry)) != 0)
		sv_text_format(text, ": %s", info->diagnosis->culprit);
	if (info->count > 1)
		sv_text_format(text, ", %s times", sv_count(info->count).text);
}

/* A job that never finished, or whose deadline is not known, has only a bound on its slack. */
static struct sv_figure slack_text(const struct sv_document *doc, const struct sv_miss_entry *entry)
{
	const struct sv_job *job = sv_job_of_miss(doc->run, &entry->miss, SV_LOCAL(sv_job));
	const int64_t slack_ns = sv_miss_entry_value(doc, entry, SV_MISS_SLACK);
	struct sv_figure figure = { "unknown" };

	if (entry->finding || sv_is_stretch(job))
		return (struct sv_figure){ "-" };
	if (job && job->status == SV_JOB_ABORTED)
		return (struct sv_figure){ "dropped" };
	if (job && slack_ns != SV_UNKNOWN)
		snprintf(figure.text, sizeof(figure.text), "%s%.30s",
			 sv_run_judge(doc->run, job).lateness_ns == SV_UNKNOWN ? "<="
			 : job->estimated                                      ? "~"
									       : "",
			 sv_duration(slack_ns).text);
	return figure;
}

static struct sv_figure cell_text(const struct sv_document *doc, const struct sv_miss_entry *entry,
				  enum sv_miss_column column)
{
	const struct sv_job *job = sv_job_of_miss(doc->run, &entry->miss, SV_LOCAL(sv_job));
	const int64_t value = sv_miss_entry_value(doc, entry, column);

	if (column == SV_MISS_SLACK)
		return slack_text(doc, entry);
	if (value == SV_UNKNOWN)
		return entry->section == SV_SECTION_MISSES ? (struct sv_figure){ "unknown" }
							   : (struct sv_figure){ "-" };
	if (column == SV_MISS_RESPONSE && job && job->status != SV_JOB_FINISHED)
		return (struct sv_figure){ "unfinished" };
	return column == SV_MISS_JOB       ? sv_plain_integer(value)
	       : column == SV_MISS_RELEASE ? release_text(doc->run, value)
					   : sv_duration(value);
}

static void draw_row(struct sv_view *view, struct sv_pen pen,
		     const struct sv_fitted_columns *fitted, size_t row)
{
	const struct sv_miss_entry entry = entry_at(view, row);
	struct sv_table_line line = { .cells = { sv_miss_entry_label(view->doc, &entry) },
				      .selected = row == view->selected,
				      .missed = entry.section == SV_SECTION_MISSES,
				      .gating = SV_MISS_SLACK };
	struct sv_figure cells[SV_MISS_COLUMNS];
	SV_LOCAL_TEXT(cause);

	for (enum sv_miss_column column = SV_MISS_JOB; column < SV_MISS_CAUSE; column++) {
		cells[column] = cell_text(view->doc, &entry, column);
		line.cells[column] = cells[column].text;
	}
	add_cause(&cause, view->doc, &entry);
	line.cells[SV_MISS_CAUSE] = sv_string(&cause);
	sv_draw_table_line(pen, fitted, &line);
}

static struct sv_fitted_columns fit(const struct sv_view *view)
{
	const struct rows *rows = rows_of(view);
	const bool has_jobs = rows->list.sections[SV_SECTION_MISSES].unfiltered ||
			      rows->list.sections[SV_SECTION_NEAREST].unfiltered;
	const int columns = view->display->columns;

	return sv_fit_columns(
		rows->columns, SV_MISS_COLUMNS,
		(int)sv_clamp(rows->columns[SV_MISS_TASK].width, 6, columns / (has_jobs ? 4 : 3)),
		has_jobs ? 0 : 1U << SV_MISS_JOB | 1U << SV_MISS_SLACK, orders[view->sort_column],
		columns);
}

static size_t line_of(const struct sv_view *view, size_t row)
{
	size_t line = row;

	for (size_t i = 0, first = 0; i < SV_MISS_SECTIONS && first <= row;
	     first += rows_of(view)->list.sections[i++].count)
		line += rows_of(view)->ruled[i];
	return line;
}

/* The row on a line; or SIZE_MAX, with the section whose rule is there. */
static size_t row_on_line(const struct sv_view *view, size_t line, enum sv_miss_section_id *section)
{
	size_t first = 0;

	for (*section = SV_SECTION_MISSES; *section < SV_MISS_SECTIONS; ++*section) {
		if (rows_of(view)->ruled[*section] && line-- == first)
			return SIZE_MAX;
		first += rows_of(view)->list.sections[*section].count;
		if (line < first)
			break;
	}
	return line;
}

static size_t row_at(const struct sv_view *view, int x, int line)
{
	enum sv_miss_section_id section;

	(void)x;
	return row_on_line(view, view->top + (size_t)line, &section);
}

static const char *nearest_words(const struct sv_view *view)
{
	const struct sv_metrics *metrics = view->doc->run->metrics;

	if (rows_of(view)->list.nearest.count)
		return view->sort_column || view->reversed ? "nearest misses"
							   : "nearest misses, least slack first";
	for (size_t i = 0; i < metrics->tasks.count; i++)
		if (metrics->tasks.items[i].lacks_deadlines)
			return "nearest misses need deadlines: try :implicit-deadlines or :deadline";
	return "no job finished in time";
}

static void draw_misses_words(const struct sv_view *view, struct sv_pen *pen)
{
	const struct sv_miss_rows *list = &rows_of(view)->list;
	const struct sv_miss_section *misses = &list->sections[SV_SECTION_MISSES];

	if (misses->count < misses->unfiltered)
		sv_pen_format(pen, SV_ROLE_QUIET, "%s of %s misses ",
			      sv_count((int64_t)misses->count).text,
			      sv_count((int64_t)misses->unfiltered).text);
	if (list->left_out)
		sv_pen_text(pen, SV_ROLE_NOTICE, " only the newest while the trace grows ");
	if (list->unexamined)
		sv_pen_format(pen, SV_ROLE_NOTICE, " %s causes are not found yet ",
			      sv_count((int64_t)list->unexamined).text);
}

static void draw_rule(const struct sv_view *view, struct sv_pen pen,
		      enum sv_miss_section_id section, bool is_first)
{
	const struct sv_document *doc = view->doc;
	const char *lead = !is_first || doc->misses->list.count ? ""
			   : !is_judged(doc)                    ? "no deadlines are known; "
			   : doc->run->store->forgets           ? "none that is kept missed; "
			   : sv_metrics_prove_no_miss(doc->run->metrics) ? "none missed; "
									 : "no miss seen; ";

	pen.x += 2;
	if (section == SV_SECTION_MISSES)
		draw_misses_words(view, &pen);
	else
		sv_pen_format(&pen, SV_ROLE_QUIET, "%s%s ", lead,
			      section == SV_SECTION_FINDINGS  ? "the worst case of each finding"
			      : section == SV_SECTION_NEAREST ? nearest_words(view)
			      : doc->wakeups.count            ? "the worst wake-up latencies"
						   : ":deadline NAME=TIME sets a deadline");
	sv_pen_rule(pen);
}

/* For a finding that has no stretch of a task to explain. */
static void draw_finding_pane(const struct sv_document *doc, struct sv_pane pane,
			      const struct sv_miss_entry *entry)
{
	const struct sv_finding_info *info = &entry->finding->info;

	sv_pen_format(&pane.title, SV_ROLE_STRONG, " finding %zu of %zu ", entry->index + 1,
		      doc->findings->list.count);
	sv_pane_write(&pane, SV_ROLE_TEXT, info->summary);
	if (info->diagnosis)
		sv_pane_write(&pane, SV_ROLE_QUIET, info->diagnosis->remedy);
}

static void draw_titles(const struct sv_view *view, struct sv_pen pen,
			const struct sv_fitted_columns *fitted)
{
	const size_t column = orders[view->sort_column];

	sv_draw_titles(pen, fitted, column,
		       view->reversed != (column == SV_MISS_RESPONSE || column == SV_MISS_CAUSE));
}

static void draw(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout)
{
	const struct sv_fitted_columns fitted = fit(view);
	const size_t lines = view->count + rows_of(view)->rules,
		     selected = view->count ? line_of(view, view->selected) : 0;

	/* The first row is shown with the rules above it. */
	if (!view->selected)
		view->top = 0;
	sv_view_scroll(view, selected, lines, layout->list.rows);
	draw_titles(view, sv_pen_in(grid, layout->titles, 0), &fitted);
	for (int line = 0; line < layout->list.rows; line++) {
		enum sv_miss_section_id section;
		const size_t row = row_on_line(view, view->top + (size_t)line, &section);

		if (row == SIZE_MAX)
			draw_rule(view, sv_pen_in(grid, layout->list, line), section,
				  !view->top && !line);
		else if (row < view->count)
			draw_row(view, sv_pen_in(grid, layout->list, line), &fitted, row);
	}

	const struct sv_pane pane = sv_begin_pane(view, grid, layout);

	if (!view->count)
		return;

	const struct sv_miss_entry entry = entry_at(view, view->selected);

	if (entry.finding && !sv_miss_has_job(&entry.miss))
		draw_finding_pane(view->doc, pane, &entry);
	else
		sv_draw_job_pane(view->doc, pane, &entry.miss, SV_WORDS_FOR_ALL);
}

/* The pane also takes the rows that the list leaves. */
static int pane_rows(const struct sv_view *view)
{
	const int rows = view->display->rows;
	const int least = rows >= 36 ? 14 : rows >= 22 ? 11 : rows >= 14 ? 5 : 1;

	return (int)sv_max(least, rows - SV_ROWS_AROUND_TABLE -
					  (int64_t)(view->count + rows_of(view)->rules));
}

static void add_row_text(struct sv_view *view, size_t row, struct sv_text *text)
{
	const struct sv_miss_entry entry = entry_at(view, row);

	if (entry.finding)
		sv_text_add(text, entry.finding->info.summary);
	else if (sv_is_stretch(entry.miss.unstored))
		sv_text_add(text, sv_miss_entry_label(view->doc, &entry));
	else
		sv_describe_miss(text, view->doc->run, &entry.miss);
	sv_text_add(text, " ");
	add_cause(text, view->doc, &entry);
}

static void sync_row(struct sv_view *view)
{
	/* The job that the cursor starts on was not chosen, and must not hide the first miss. */
	const struct sv_job *job = view->doc->at.cursor_ns || view->doc->at.job.number != SV_NO_JOB
					   ? sv_selected_job(view->doc, SV_LOCAL(sv_job))
					   : NULL;
	const struct sv_miss_rows *list = &rows_of(view)->list;
	const uint32_t miss = job ? sv_selected_miss(view->doc) : SV_NONE;
	const size_t first = miss != SV_NONE ? sv_row_of_miss(list, miss)
					     : list->sections[SV_SECTION_MISSES].count;
	const struct sv_miss wanted = job ? sv_miss_of_job(view->doc, job) : (struct sv_miss){ 0 };

	for (size_t row = first; job && row < view->count; row++) {
		const struct sv_miss listed = entry_at(view, row).miss;

		if (sv_same_job_missed(&listed, &wanted)) {
			view->selected = row;
			return;
		}
	}
}

static void select_row(struct sv_view *view, size_t row)
{
	const struct sv_miss_entry entry = entry_at(view, row);

	if (!entry.finding || sv_miss_has_job(&entry.miss)) {
		sv_select_miss(view->doc, &entry.miss);
		return;
	}
	if (entry.miss.task != SV_NONE)
		sv_select_lane(view->doc, SV_LANE_TASK, entry.miss.task);
	if (entry.miss.time_ns != SV_UNKNOWN)
		sv_set_cursor(view->doc, entry.miss.time_ns);
}

static void open_row(struct sv_view *view, size_t row)
{
	const struct sv_miss_entry entry = entry_at(view, row);

	if (!entry.finding)
		sv_focus_miss(view->doc, &entry.miss);
	else if (entry.finding->info.diagnosis)
		sv_focus_finding(view->doc, entry.finding);
	else
		select_row(view, row);
}

static const char *sort_name(const struct sv_view *view, size_t order)
{
	(void)view;
	return order >= SV_COUNT(orders) ? NULL
	       : order                   ? sv_miss_column_names[orders[order]]
					 : "time";
}

static size_t sort_column_at(const struct sv_view *view, int x)
{
	const struct sv_fitted_columns fitted = fit(view);
	const size_t column = sv_column_at(&fitted, x);

	for (size_t order = 1; order < SV_COUNT(orders); order++)
		if (orders[order] == column)
			return order;
	return SIZE_MAX;
}

static void sideways(struct sv_view *view, int direction)
{
	const size_t count = SV_COUNT(orders);

	sv_view_sort(view, (view->sort_column + (direction > 0 ? 1 : count - 1)) % count, false);
}

static void free_rows(void *rows)
{
	sv_miss_rows_free(&((struct rows *)rows)->list);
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
	.filter = SV_FILTER_MISSES,
	.hints = hints,
	.rows_size = sizeof(struct rows),
	.build = build,
	.build_more = build_more,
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
