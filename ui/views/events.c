/* The Events view: the records, read back from the input as they come on screen. */
#include "ui/views/view.h"

#include <stdlib.h>

enum {
	TYPE_WIDTH = 23,
	NARROW = 100
};

/* Of one block of the log. */
struct matches {
	int64_t before;
	uint64_t bits;
};

struct rows {
	bool filtered;
	SV_ARRAY(struct matches) blocks; /* if filtered */
	struct sv_record record;         /* the one last read */
	struct sv_error error;
};

static struct rows *rows_of(const struct sv_view *view)
{
	return view->rows;
}

static size_t index_of(const struct sv_view *view, size_t row)
{
	const struct rows *rows = rows_of(view);

	if (!rows->filtered)
		return row;

	const size_t block = SV_COUNT_UP_TO(rows->blocks, before, (int64_t)row) - 1;
	uint64_t bits = rows->blocks.items[block].bits;

	for (int64_t passed = rows->blocks.items[block].before; passed < (int64_t)row; passed++)
		bits &= bits - 1;
	return block * SV_BLOCK_ROWS + (size_t)__builtin_ctzll(bits);
}

/* NULL, with the reason in the rows, if it cannot be read. */
static const struct sv_record *read_row(const struct sv_view *view, size_t row)
{
	struct rows *rows = rows_of(view);

	return sv_may_fail(sv_log_read(&view->doc->run->store->log, index_of(view, row),
				       &rows->record, &rows->error),
			   &rows->error)
		       ? &rows->record
		       : NULL;
}

static bool narrows(const struct sv_scope *scope)
{
	return scope->tasks.narrowed || scope->cpus.narrowed || scope->types.narrowed;
}

static uint64_t choose(const struct sv_record_log *log, size_t block, enum sv_log_column column,
		       const struct sv_choice *choice)
{
	return sv_log_choose(log, block, column, choice->chosen.items, choice->chosen.count);
}

static uint64_t narrow(uint64_t bits, const struct sv_run *run, size_t block,
		       const struct sv_scope *scope)
{
	const struct sv_record_log *log = &run->store->log;
	const struct sv_choice *tasks = &scope->tasks;

	if (bits && scope->types.narrowed)
		bits &= choose(log, block, SV_LOG_TYPE, &scope->types);
	if (bits && scope->cpus.narrowed)
		bits &= choose(log, block, SV_LOG_CPU, &scope->cpus);
	if (bits && tasks->narrowed)
		bits &= choose(log, block, SV_LOG_TASK, tasks) |
			(log->has_about
				 ? sv_log_choose_about(log, block, &run->registry.task_ids,
						       tasks->chosen.items, tasks->chosen.count)
				 : 0);
	return bits;
}

static void build(struct sv_view *view)
{
	struct sv_document *doc = view->doc;
	const struct sv_record_log *log = &doc->run->store->log;
	struct rows *rows = view->rows;
	int64_t count = 0;

	rows->filtered = narrows(&view->matches) || narrows(&doc->run->scope);
	rows->blocks.count = 0;
	for (size_t block = 0; rows->filtered && block * SV_BLOCK_ROWS < sv_log_count(log);
	     block++) {
		const uint64_t bits = narrow(narrow(UINT64_MAX, doc->run, block, &view->matches),
					     doc->run, block, &doc->run->scope);

		SV_PUSH(rows->blocks, (struct matches){ count, bits });
		count += __builtin_popcountll(bits);
	}
	view->count = rows->filtered ? (size_t)count : sv_log_count(log);
}

static struct sv_figure time_text(const struct sv_document *doc, int64_t time_ns)
{
	const struct sv_clock clock = sv_run_clock(doc->run, 0);

	return sv_in_unit(clock.origin_ns + time_ns, clock.unit, (int)clock.unit);
}

/* time, type, processor, task and fields */
static void draw_cells(const struct sv_view *view, struct sv_pen pen, const char *const *cells,
		       enum sv_role strong, enum sv_role quiet)
{
	const struct sv_document *doc = view->doc;
	const struct sv_range extent = sv_trace_extent(doc);
	const int time_width =
		(int)sv_max(sv_grid_width(pen.grid, time_text(doc, extent.from_ns).text),
			    sv_grid_width(pen.grid, time_text(doc, extent.to_ns).text));
	const int widths[] = { (int)sv_max(7, time_width), -TYPE_WIDTH, 3,
			       -(view->display->columns < NARROW
					 ? (int)sv_min(7, doc->lanes.label_width)
					 : doc->lanes.label_width) };

	for (size_t i = 0; i < SV_COUNT(widths); i++) {
		sv_pen_field(&pen, strong, cells[i], widths[i]);
		pen.x += 1 + (i % 2 == 0);
	}
	sv_pen_text(&pen, quiet, cells[SV_COUNT(widths)]);
}

static bool draw_row(const struct sv_view *view, struct sv_pen pen, size_t row)
{
	SV_LOCAL_TEXT(fields);
	const struct sv_document *doc = view->doc;
	const struct sv_record_note note = sv_log_note(&doc->run->store->log, index_of(view, row));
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

	sv_record_describe(&fields, record, " ");
	sv_pen_fill(pen, role, ' ');
	sv_pen_code(&pen, role, selected && !pen.grid->palette->coloured ? '>' : ' ');
	draw_cells(view, pen,
		   (const char *[]){ time.text, sv_record_type(record), cpu.text,
				     note.task == SV_NONE ? "" : sv_run_label(doc->run, note.task),
				     sv_string(&fields) },
		   role, selected ? role : SV_ROLE_QUIET);
	return true;
}

static void draw_pane(struct sv_view *view, struct sv_pane pane)
{
	SV_LOCAL_TEXT(fields);
	const struct sv_record *record = view->count ? read_row(view, view->selected) : NULL;

	if (!record)
		return;
	sv_pen_format(&pane.title, SV_ROLE_STRONG, " %s ", sv_record_type(record));
	sv_pen_format(&pane.title, SV_ROLE_QUIET, "%s of %s ",
		      sv_count((int64_t)view->selected + 1).text,
		      sv_count((int64_t)view->count).text);
	sv_record_describe(&fields, record, "   ");
	sv_pane_write(&pane, SV_ROLE_TEXT, sv_string(&fields));
}

static void draw(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout)
{
	const size_t top = sv_view_scroll(view, view->selected, view->count, layout->list.rows);
	struct sv_pen head = sv_pen_in(grid, layout->titles, 0);
	SV_LOCAL_TEXT(problem);

	head.x++;
	draw_cells(view, head,
		   (const char *[]){ sv_unit_name(sv_run_clock(view->doc->run, 0).unit), "type",
				     "cpu", "task", "fields" },
		   SV_ROLE_QUIET, SV_ROLE_QUIET);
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
				  rows_of(view)->filtered ? "No record matches."
							  : "There are no records.");
	draw_pane(view, sv_begin_pane(view, grid, layout));
}

/* The pane grows for a record with many fields, up to half of the screen. */
static int pane_rows(const struct sv_view *view)
{
	const struct sv_record *record = view->count ? read_row(view, view->selected) : NULL;
	const int64_t length =
		record ? (int64_t)(record->text.bytes.count + 3 * record->fields.count) : 0;

	return view->display->rows < 12
		       ? 1
		       : (int)sv_clamp(2 + length * 5 / 4 / sv_max(1, view->display->columns - 3),
				       3, view->display->rows / 2);
}

static void add_row_text(struct sv_view *view, size_t row, struct sv_text *text)
{
	const uint32_t task = sv_log_note(&view->doc->run->store->log, index_of(view, row)).task;
	const struct sv_record *record = read_row(view, row);

	if (!record)
		return;
	sv_text_format(text, "%s %s %s ", time_text(view->doc, record->time_ns).text,
		       sv_record_type(record),
		       task == SV_NONE ? "" : sv_run_label(view->doc->run, task));
	sv_record_describe(text, record, " ");
}

/* The first record at the cursor, or after it; of those at it, the selected task's first. */
static void sync_row(struct sv_view *view)
{
	struct sv_document *doc = view->doc;
	const struct sv_record_log *log = &doc->run->store->log;
	const struct sv_record *selected = read_row(view, view->selected);
	const uint32_t task = sv_selected_task(doc);
	size_t first, last, lo = 0, hi = view->count - 1;
	struct sv_error error;

	if ((selected && selected->time_ns == doc->at.cursor_ns) ||
	    !sv_may_fail(sv_log_seek(log, doc->at.cursor_ns, &first, &error) &&
				 sv_log_seek(log, doc->at.cursor_ns + 1, &last, &error),
			 &error))
		return;
	while (lo < hi) {
		const size_t mid = lo + (hi - lo) / 2;

		if (index_of(view, mid) < first)
			lo = mid + 1;
		else
			hi = mid;
	}
	view->selected = lo;
	while (lo < view->count && index_of(view, lo) < last &&
	       sv_log_note(log, index_of(view, lo)).task != task)
		lo++;
	if (task != SV_NONE && lo < view->count && index_of(view, lo) < last)
		view->selected = lo;
	view->top = (size_t)sv_max(0, (int64_t)view->selected - view->display->rows / 4);
}

static void select_row(struct sv_view *view, size_t row)
{
	const struct sv_record_note note =
		sv_log_note(&view->doc->run->store->log, index_of(view, row));
	const struct sv_record *record = read_row(view, row);

	if (note.task != SV_NONE || note.cpu != SV_NONE)
		sv_select_lane(view->doc, note.task != SV_NONE ? SV_LANE_TASK : SV_LANE_CPU,
			       note.task != SV_NONE ? note.task : note.cpu);
	if (record)
		sv_set_cursor(view->doc, record->time_ns);
}

static void free_rows(void *own)
{
	struct rows *rows = own;

	free(rows->blocks.items);
	sv_record_release(&rows->record);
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
	.draw = draw,
	.pane_rows = pane_rows,
	.add_row_text = add_row_text,
	.sync_row = sync_row,
	.select_row = select_row,
	.open_row = select_row,
	.free_rows = free_rows,
};
