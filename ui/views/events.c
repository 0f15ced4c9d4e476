/* The Events view: the records, read back from the input as they come on screen. */
#include "tables/events.h"
#include "tables/tables.h"
#include "ui/views/view.h"

#include <string.h>

enum {
	TYPE_WIDTH = 23,
	TASK_WIDTH = 20,
	/* On a screen of fewer columns than NARROW: */
	NARROW = 100,
	NARROW_TASK_WIDTH = 7,
	FRAME_WIDTH = 38,
};

struct rows {
	struct sv_cursor cursor;
	struct sv_error error;
	int64_t widest_type, widest_task;
	size_t stack_row; /* the row that `stack` is of, or SIZE_MAX */
	struct sv_text stack;
};

static struct rows *rows_of(const struct sv_view *view)
{
	return view->rows;
}

/* NULL, with the reason in the rows, if it cannot be read. */
static const struct sv_record *read_row(const struct sv_view *view, size_t row)
{
	struct rows *rows = rows_of(view);

	return sv_may_fail(sv_cursor_read(&rows->cursor, row, &rows->error), &rows->error)
		       ? &((const struct sv_event_row *)rows->cursor.row)->record
		       : NULL;
}

static void build(struct sv_view *view)
{
	const struct sv_run *run = view->doc->run;
	struct rows *rows = view->rows;

	sv_cursor_close(&rows->cursor);
	rows->cursor = sv_cursor_on(&sv_events_table, view->doc->run);
	rows->cursor.window = SV_ALL_TIME;
	rows->cursor.filter = &view->matches;
	rows->cursor.quick = rows->cursor.brief = true;
	/* A trace that grows is listed anew for each frame. */
	rows->cursor.in_steps = !view->doc->growing;
	sv_must(sv_cursor_open(&rows->cursor, &rows->error));
	rows->stack_row = SIZE_MAX;
	rows->widest_type = (int64_t)strlen("type");
	rows->widest_task = 0;
	for (uint32_t type = 0; type < run->registry.types.list.count; type++)
		rows->widest_type =
			sv_max(rows->widest_type,
			       (int64_t)strlen(sv_names_text(&run->registry.types, type)));
	for (uint32_t task = 0; task < run->registry.tasks.count; task++)
		rows->widest_task =
			sv_max(rows->widest_task, (int64_t)strlen(sv_run_label(run, task)));
}

static double build_more(struct sv_view *view)
{
	struct rows *rows = view->rows;
	double done;

	sv_must(sv_select_more_events(&rows->cursor, &done, &rows->error));
	view->count = done < 1 ? 0 : rows->cursor.count;
	return done;
}

static struct sv_figure time_text(const struct sv_document *doc, int64_t time_ns)
{
	const struct sv_clock clock = sv_run_clock(doc->run, 0);

	return sv_in_unit(clock.origin_ns + time_ns, clock.unit, (int)clock.unit);
}

/* Draws the time, the type and the processor, and returns the width of the task's column. */
static int draw_lead(const struct sv_view *view, struct sv_pen *pen, const char *const *cells,
		     enum sv_role role)
{
	const struct sv_document *doc = view->doc;
	const struct sv_range extent = sv_trace_extent(doc);
	const bool narrow = view->display->columns < NARROW;
	const int time_width =
		(int)sv_max(sv_grid_width(pen->grid, time_text(doc, extent.from_ns).text),
			    sv_grid_width(pen->grid, time_text(doc, extent.to_ns).text));
	const int widths[] = { (int)sv_max(7, time_width),
			       -(int)sv_min(rows_of(view)->widest_type, TYPE_WIDTH), 3 };

	for (size_t i = 0; i < SV_COUNT(widths); i++) {
		sv_pen_field(pen, role, cells[i], widths[i]);
		pen->x += 1 + (i % 2 == 0);
	}
	return (int)sv_clamp(rows_of(view)->widest_task, 4,
			     narrow ? NARROW_TASK_WIDTH : TASK_WIDTH);
}

/* What is before the arrow is cut, if it must be, so that what is after it shows. */
static void draw_brief(struct sv_pen pen, const struct sv_record_brief *brief, enum sv_role strong,
		       enum sv_role quiet)
{
	const char *from = sv_string(&brief->from), *to = sv_string(&brief->to);
	const char *arrow = pen.grid->glyphs->arrow;
	struct sv_pen before = pen;

	if (!*to) {
		sv_pen_text(&pen, quiet, from);
		return;
	}
	before.end = (int)sv_clamp(pen.end - sv_grid_width(pen.grid, arrow) -
					   sv_grid_width(pen.grid, to),
				   sv_min(pen.end, pen.x + NARROW_TASK_WIDTH), pen.end);
	sv_pen_text(&before, strong, from);
	pen.x = before.x;
	sv_pen_text(&pen, quiet, arrow);
	sv_pen_text(&pen, brief->names_task ? strong : quiet, to);
}

static bool draw_row(const struct sv_view *view, struct sv_pen pen, size_t row)
{
	const struct sv_document *doc = view->doc;
	const struct sv_record_note note = sv_event_note(&rows_of(view)->cursor, row);
	const struct sv_record *record = read_row(view, row);
	const bool selected = row == view->selected;
	const enum sv_role role = selected ? SV_ROLE_SELECTED : SV_ROLE_TEXT;

	if (!record)
		return false;

	const struct sv_figure time = time_text(doc, record->time_ns);
	const struct sv_figure cpu =
		note.cpu == SV_NONE
			? (struct sv_figure){ "" }
			: sv_plain_integer(doc->run->registry.processors.items[note.cpu].id);

	sv_pen_fill(pen, role, ' ');
	sv_pen_code(&pen, role, selected && !pen.grid->palette->coloured ? '>' : ' ');

	const int task_width = draw_lead(
		view, &pen, (const char *[]){ time.text, sv_record_type(record), cpu.text }, role);

	if (!record->brief->names_task) {
		sv_pen_field(&pen, role,
			     note.task == SV_NONE ? "" : sv_run_label(doc->run, note.task),
			     -task_width);
		pen.x++;
	}
	draw_brief(pen, record->brief, role, selected ? role : SV_ROLE_QUIET);
	return true;
}

static void draw_titles(const struct sv_view *view, struct sv_pen pen)
{
	pen.x++;

	const int task_width =
		draw_lead(view, &pen,
			  (const char *[]){ sv_unit_name(sv_run_clock(view->doc->run, 0).unit),
					    "type", "cpu" },
			  SV_ROLE_QUIET);

	sv_pen_field(&pen, SV_ROLE_QUIET, "task", -task_width - 1);
	sv_pen_text(&pen, SV_ROLE_QUIET, "fields");
}

/* Of the selected row. It is empty if there is none, or it cannot be read. */
static const char *selected_stack(const struct sv_view *view)
{
	struct rows *rows = rows_of(view);
	struct sv_error error;

	if (view->count && rows->stack_row != view->selected) {
		rows->stack_row = view->selected;
		sv_text_clear(&rows->stack);
		sv_may_fail(sv_add_event_stack(&rows->cursor, view->selected, &rows->stack, &error),
			    &error);
	}
	return view->count ? sv_string(&rows->stack) : "";
}

static int count_frames(const char *stack)
{
	int count = 0;

	for (; (stack = strchr(stack, '\n')); stack++)
		count++;
	return count;
}

static int stack_columns(const struct sv_view *view)
{
	return (int)sv_max(1, (view->display->columns - 3) / FRAME_WIDTH);
}

/* The frames read down the first column, and then down the next. */
static void draw_stack(struct sv_grid *grid, struct sv_area area, const char *stack,
		       int most_columns)
{
	const int frames = count_frames(stack), rows = (int)sv_min(area.rows, frames);
	const int columns = rows > 0 ? (int)sv_min(most_columns, (frames + rows - 1) / rows) : 0;
	SV_LOCAL_TEXT(frame);

	for (int i = 0; i < frames && i < rows * columns; i++) {
		const size_t length = strcspn(stack, "\n");
		struct sv_pen pen = sv_pen_in(grid, area, i % rows);

		pen.x += i / rows * (area.columns / columns);
		pen.end = pen.x + area.columns / columns - 1;
		if (i + 1 == rows * columns && i + 1 < frames) {
			sv_pen_format(&pen, SV_ROLE_QUIET, "and %d more frames", frames - i);
			return;
		}
		sv_text_clear(&frame);
		sv_text_add_bytes(&frame, stack, length);
		stack += length + 1;
		sv_pen_format(&pen, SV_ROLE_QUIET, "#%-2d ", i);
		sv_pen_text(&pen, SV_ROLE_TEXT, sv_string(&frame));
	}
}

static void draw_pane(struct sv_view *view, struct sv_pane pane)
{
	SV_LOCAL_TEXT(fields);
	const char *stack = selected_stack(view);
	const struct sv_record *record = view->count ? read_row(view, view->selected) : NULL;

	if (!record)
		return;
	sv_pen_format(&pane.title, SV_ROLE_STRONG, " %s ", sv_record_type(record));
	sv_pen_format(&pane.title, SV_ROLE_QUIET, "%s of %s ",
		      sv_count((int64_t)view->selected + 1).text,
		      sv_count((int64_t)view->count).text);
	sv_record_describe(&fields, record, "   ");
	sv_pane_write(&pane, SV_ROLE_TEXT, sv_string(&fields));
	draw_stack(pane.title.grid, pane.body, stack, stack_columns(view));
}

static void draw(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout)
{
	const size_t top = sv_view_scroll(view, view->selected, view->count, layout->list.rows);
	SV_LOCAL_TEXT(problem);

	draw_titles(view, sv_pen_in(grid, layout->titles, 0));
	for (int line = 0; line < layout->list.rows && top + (size_t)line < view->count; line++) {
		if (!draw_row(view, sv_pen_in(grid, layout->list, line), top + (size_t)line)) {
			sv_text_format(&problem, "%s. Reload it to see its records.",
				       rows_of(view)->error.text);
			sv_grid_paragraph(grid, layout->list, line, SV_ROLE_NOTICE,
					  sv_string(&problem));
			break;
		}
	}
	if (!view->count)
		sv_grid_paragraph(grid, layout->list, 0, SV_ROLE_QUIET,
				  sv_events_are_filtered(&rows_of(view)->cursor)
					  ? "No record matches."
					  : "There are no records.");
	draw_pane(view, sv_begin_pane(view, grid, layout));
}

/* The pane grows for a record with many fields or a stack, up to half of the screen. */
static int pane_rows(const struct sv_view *view)
{
	const int frames = count_frames(selected_stack(view));
	const struct sv_record *record = view->count ? read_row(view, view->selected) : NULL;
	const int64_t length =
		record ? (int64_t)(record->text.bytes.count + 3 * record->fields.count) : 0;

	return view->display->rows < 12
		       ? 1
		       : (int)sv_clamp(2 + frames +
					       length * 5 / 4 /
						       sv_max(1, view->display->columns - 3),
				       3, view->display->rows / 2);
}

static void add_row_text(struct sv_view *view, size_t row, struct sv_text *text)
{
	const uint32_t task = sv_event_note(&rows_of(view)->cursor, row).task;
	const struct sv_record *record = read_row(view, row);

	if (!record)
		return;
	sv_text_format(text, "%s %s %s ", time_text(view->doc, record->time_ns).text,
		       sv_record_type(record),
		       task == SV_NONE ? "" : sv_run_label(view->doc->run, task));
	sv_record_describe(text, record, " ");
	if (record->brief->is_written)
		sv_text_format(text, " %s -> %s %s", sv_string(&record->brief->from),
			       sv_string(&record->brief->to), sv_string(&record->brief->stack));
}

/* The first record at the cursor, or after it; of those at it, the selected task's first. */
static void sync_row(struct sv_view *view)
{
	struct sv_document *doc = view->doc;
	const struct sv_cursor *cursor = &rows_of(view)->cursor;
	const struct sv_record *selected = read_row(view, view->selected);
	const uint32_t task = sv_selected_task(doc);
	size_t first, last;
	struct sv_error error;

	if ((selected && selected->time_ns == doc->at.cursor_ns) ||
	    !sv_may_fail(sv_seek_event(cursor, doc->at.cursor_ns, &first, &error) &&
				 sv_seek_event(cursor, doc->at.cursor_ns + 1, &last, &error),
			 &error))
		return;
	view->selected = first < view->count ? first : view->count - 1;
	while (first < last && sv_event_note(cursor, first).task != task)
		first++;
	if (task != SV_NONE && first < last)
		view->selected = first;
	view->top = (size_t)sv_max(0, (int64_t)view->selected - view->display->rows / 4);
}

static void select_row(struct sv_view *view, size_t row)
{
	const struct sv_record_note note = sv_event_note(&rows_of(view)->cursor, row);
	const struct sv_record *record = read_row(view, row);

	if (note.task != SV_NONE || note.cpu != SV_NONE)
		sv_select_lane(view->doc, note.task != SV_NONE ? SV_LANE_TASK : SV_LANE_CPU,
			       note.task != SV_NONE ? note.task : note.cpu);
	if (record)
		sv_set_cursor(view->doc, record->time_ns);
}

static void free_rows(void *own)
{
	sv_cursor_close(&((struct rows *)own)->cursor);
	sv_text_free(&((struct rows *)own)->stack);
}

static const struct sv_hint hints[] = {
	{ { "open" }, "show in timeline" }, { { "filter" }, "filter" }, { { "search" }, "search" },
	{ { "command" }, "command" },       { { NULL }, NULL },
};

const struct sv_view_type sv_events_view = {
	.title = "Events",
	.has_overview = true,
	.has_titles = true,
	.filter = SV_FILTER_RECORDS,
	.hints = hints,
	.rows_size = sizeof(struct rows),
	.build = build,
	.build_more = build_more,
	.draw = draw,
	.pane_rows = pane_rows,
	.add_row_text = add_row_text,
	.sync_row = sync_row,
	.select_row = select_row,
	.open_row = select_row,
	.free_rows = free_rows,
};
