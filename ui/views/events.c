/* The Events view: the records, read back from the input as they come on screen. */
#include "ui/position.h"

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

static struct rows *rows_of(const struct sv_viewer *viewer)
{
	return viewer->views[SV_VIEW_EVENTS].rows;
}

static size_t index_of(const struct sv_viewer *viewer, size_t row)
{
	const struct rows *rows = rows_of(viewer);

	if (!rows->filtered)
		return row;

	const size_t block = SV_COUNT_UP_TO(rows->blocks, before, (int64_t)row) - 1;
	uint64_t bits = rows->blocks.items[block].bits;

	for (int64_t passed = rows->blocks.items[block].before; passed < (int64_t)row; passed++)
		bits &= bits - 1;
	return block * SV_BLOCK_ROWS + (size_t)__builtin_ctzll(bits);
}

/* NULL, with the reason in the rows, if it cannot be read. */
static const struct sv_record *read_row(const struct sv_viewer *viewer, size_t row)
{
	struct rows *rows = rows_of(viewer);

	return sv_log_read(&viewer->run->store->log, index_of(viewer, row), &rows->record,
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

static bool build(struct sv_viewer *viewer, struct sv_view_state *state)
{
	const struct sv_record_log *log = &viewer->run->store->log;
	struct rows *rows = state->rows;
	int64_t count = 0;

	rows->filtered = narrows(&state->matches) || narrows(&viewer->run->scope);
	rows->blocks.count = 0;
	for (size_t block = 0; rows->filtered && block * SV_BLOCK_ROWS < sv_log_count(log);
	     block++) {
		const uint64_t bits =
			narrow(narrow(UINT64_MAX, viewer->run, block, &state->matches), viewer->run,
			       block, &viewer->run->scope);

		if (!SV_APPEND(rows->blocks, (struct matches){ count, bits }))
			return false;
		count += __builtin_popcountll(bits);
	}
	state->count = rows->filtered ? (size_t)count : sv_log_count(log);
	return true;
}

static struct sv_figure time_text(const struct sv_viewer *viewer, int64_t time_ns)
{
	const struct sv_clock clock = sv_run_clock(viewer->run, 0);

	return sv_in_unit(clock.origin_ns + time_ns, clock.unit, (int)clock.unit);
}

/* time, type, processor, task and fields */
static void draw_cells(const struct sv_viewer *viewer, struct sv_pen pen, const char *const *cells,
		       struct sv_style strong, struct sv_style quiet)
{
	const struct sv_range extent = sv_trace_extent(viewer);
	const int time_width =
		(int)sv_max(sv_grid_width(pen.grid, time_text(viewer, extent.from_ns).text),
			    sv_grid_width(pen.grid, time_text(viewer, extent.to_ns).text));
	const int widths[] = { (int)sv_max(7, time_width), -TYPE_WIDTH, 3,
			       -(viewer->columns < NARROW
					 ? (int)sv_min(7, viewer->lanes.label_width)
					 : viewer->lanes.label_width) };

	for (size_t i = 0; i < SV_COUNT(widths); i++) {
		sv_pen_field(&pen, strong, cells[i], widths[i]);
		pen.x += 1 + (i % 2 == 0);
	}
	sv_pen_text(&pen, quiet, cells[SV_COUNT(widths)]);
}

static bool draw_row(const struct sv_viewer *viewer, struct sv_pen pen, size_t row,
		     struct sv_text *fields)
{
	const struct sv_record_note note =
		sv_log_note(&viewer->run->store->log, index_of(viewer, row));
	const struct sv_record *record = read_row(viewer, row);
	const bool selected = row == viewer->views[SV_VIEW_EVENTS].selected;
	const struct sv_style style = sv_role(viewer, selected ? SV_ROLE_SELECTED : SV_ROLE_TEXT);

	if (!record)
		return false;

	const struct sv_figure time = time_text(viewer, record->time_ns);
	const struct sv_figure cpu =
		note.cpu == SV_NONE
			? (struct sv_figure){ "" }
			: sv_plain_integer(viewer->run->registry.processors.items[note.cpu].id);

	sv_text_clear(fields);
	sv_record_describe(fields, record, " ");
	sv_grid_fill(pen.grid, pen.x, pen.y, pen.end - pen.x, ' ', style);
	sv_pen_code(&pen, style, selected && !viewer->look.coloured ? '>' : ' ');
	draw_cells(
		viewer, pen,
		(const char *[]){ time.text, sv_record_type(record), cpu.text,
				  note.task == SV_NONE ? "" : sv_run_label(viewer->run, note.task),
				  sv_text_string(fields) },
		style, selected ? style : sv_role(viewer, SV_ROLE_QUIET));
	return true;
}

static void draw_pane(struct sv_viewer *viewer, struct sv_pen title, struct sv_area body,
		      struct sv_text *fields)
{
	const struct sv_view_state *state = &viewer->views[SV_VIEW_EVENTS];
	const struct sv_record *record = state->count ? read_row(viewer, state->selected) : NULL;

	if (!record)
		return;
	sv_pen_format(&title, sv_role(viewer, SV_ROLE_STRONG), " %s ", sv_record_type(record));
	sv_pen_format(&title, sv_role(viewer, SV_ROLE_QUIET), "%s of %s ",
		      sv_count((int64_t)state->selected + 1).text,
		      sv_count((int64_t)state->count).text);
	sv_text_clear(fields);
	sv_record_describe(fields, record, "   ");
	sv_grid_paragraph(title.grid, body, 0, sv_role(viewer, SV_ROLE_TEXT),
			  sv_text_string(fields));
}

static void draw(struct sv_viewer *viewer, struct sv_grid *grid, const struct sv_layout *layout)
{
	struct sv_view_state *state = &viewer->views[SV_VIEW_EVENTS];
	const size_t top = sv_view_scroll(state, state->selected, state->count, layout->list.rows);
	const struct sv_style quiet = sv_role(viewer, SV_ROLE_QUIET);
	struct sv_pen head = sv_pen_in(grid, layout->head, 0);
	struct sv_text fields = { 0 };

	head.x++;
	draw_cells(viewer, head,
		   (const char *[]){ sv_unit_name(sv_run_clock(viewer->run, 0).unit), "type", "cpu",
				     "task", "fields" },
		   quiet, quiet);
	for (int line = 0; line < layout->list.rows && top + (size_t)line < state->count; line++) {
		if (!draw_row(viewer, sv_pen_in(grid, layout->list, line), top + (size_t)line,
			      &fields)) {
			sv_text_clear(&fields);
			sv_text_format(&fields, "%s. Reload it to see its records.",
				       rows_of(viewer)->error.text);
			sv_grid_paragraph(grid, layout->list, line, sv_role(viewer, SV_ROLE_NOTICE),
					  sv_text_string(&fields));
			break;
		}
	}
	if (!state->count)
		sv_grid_paragraph(grid, layout->list, 0, quiet,
				  rows_of(viewer)->filtered ? "No record matches."
							    : "There are no records.");
	draw_pane(viewer, sv_draw_pane_rule(viewer, grid, layout), sv_pane_body(layout), &fields);
	sv_text_free(&fields);
}

/* The pane grows for a record with many fields, up to half of the screen. */
static int pane_rows(const struct sv_viewer *viewer)
{
	const struct rows *rows = rows_of(viewer);
	const struct sv_view_state *state = &viewer->views[SV_VIEW_EVENTS];
	const struct sv_record *record =
		rows && !state->stale && state->count ? read_row(viewer, state->selected) : NULL;
	const int64_t length =
		record ? (int64_t)(record->text.bytes.count + 3 * record->fields.count) : 0;

	return viewer->rows < 12
		       ? 1
		       : (int)sv_clamp(2 + length * 5 / 4 / sv_max(1, viewer->columns - 3), 3,
				       viewer->rows / 2);
}

static void add_row_text(struct sv_viewer *viewer, size_t row, struct sv_text *text)
{
	const uint32_t task = sv_log_note(&viewer->run->store->log, index_of(viewer, row)).task;
	const struct sv_record *record = read_row(viewer, row);

	if (!record)
		return;
	sv_text_format(text, "%s %s %s ", time_text(viewer, record->time_ns).text,
		       sv_record_type(record),
		       task == SV_NONE ? "" : sv_run_label(viewer->run, task));
	sv_record_describe(text, record, " ");
}

/* The first record at the cursor, or after it; of those at it, the selected task's first. */
static void find(struct sv_viewer *viewer, struct sv_view_state *state)
{
	const struct sv_record_log *log = &viewer->run->store->log;
	const struct sv_record *selected = read_row(viewer, state->selected);
	const uint32_t task = sv_selected_task(viewer);
	size_t first, last, lo = 0, hi = state->count - 1;

	if ((selected && selected->time_ns == viewer->at.cursor_ns) ||
	    !sv_log_seek(log, viewer->at.cursor_ns, &first, &rows_of(viewer)->error) ||
	    !sv_log_seek(log, viewer->at.cursor_ns + 1, &last, &rows_of(viewer)->error))
		return;
	while (lo < hi) {
		const size_t mid = lo + (hi - lo) / 2;

		if (index_of(viewer, mid) < first)
			lo = mid + 1;
		else
			hi = mid;
	}
	state->selected = lo;
	while (lo < state->count && index_of(viewer, lo) < last &&
	       sv_log_note(log, index_of(viewer, lo)).task != task)
		lo++;
	if (task != SV_NONE && lo < state->count && index_of(viewer, lo) < last)
		state->selected = lo;
	state->top = (size_t)sv_max(0, (int64_t)state->selected - viewer->rows / 4);
}

static void publish(struct sv_viewer *viewer, size_t row)
{
	const struct sv_record_note note =
		sv_log_note(&viewer->run->store->log, index_of(viewer, row));
	const struct sv_record *record = read_row(viewer, row);

	if (note.task != SV_NONE || note.cpu != SV_NONE)
		sv_select_lane(viewer, note.task != SV_NONE ? SV_LANE_TASK : SV_LANE_CPU,
			       note.task != SV_NONE ? note.task : note.cpu);
	if (record)
		sv_set_cursor(viewer, record->time_ns);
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

const struct sv_view sv_events_view = {
	.title = "Events",
	.name = "events",
	.has_overview = true,
	.has_head = true,
	.takes_filter = true,
	.hints = hints,
	.rows_size = sizeof(struct rows),
	.build = build,
	.draw = draw,
	.pane_rows = pane_rows,
	.add_row_text = add_row_text,
	.find = find,
	.publish = publish,
	.open = publish,
	.free_rows = free_rows,
};
