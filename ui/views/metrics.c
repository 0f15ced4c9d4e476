/* The Metrics view: figures that flow into as many columns as the screen has room for. */
#include "ui/views/metric_diff.h"
#include "ui/views/view.h"

#include <math.h>
#include <stdlib.h>

enum {
	SLOT_WIDTH = 38,
	BAR_LABEL_WIDTH = 10,
	BAR_VALUE_WIDTH = 9,
	SLOT_MARGINS = 4,
	/* Of a table: */
	CELL_WIDTH = 11,
	NARROWEST_LABEL = 8,
	TABLE_LABEL_WIDTH = 24,
	WIDEST_LABEL = 32,
};

struct rows {
	struct sv_metric_list entries;
	int lines;
};

static const struct rows *rows_of(const struct sv_view *view)
{
	return view->rows;
}

static const struct sv_metric_entry *entry_at(const struct sv_view *view, size_t row)
{
	return &rows_of(view)->entries.list.items[row];
}

/* Of the chosen range, or else of the whole trace. */
static void list_both_runs(const struct sv_document *doc, const struct sv_metrics *own,
			   const struct sv_metrics *other, struct sv_metric_list *entries)
{
	struct sv_metric_list lists[2] = { 0 };

	sv_list_metrics(doc, own, &lists[0]);
	sv_list_metrics(doc->other, other ? other : doc->other->run->metrics, &lists[1]);
	sv_join_metrics(doc, &lists[0], &lists[1], entries);
	free(lists[0].list.items);
	free(lists[1].list.items);
}

static void list(struct sv_view *view, struct sv_metric_list *entries)
{
	struct sv_document *doc = view->doc;
	const struct sv_range_metrics of_range = sv_range_metrics(doc, view->display->printing);
	const struct sv_metrics *metrics = of_range.own ? of_range.own : doc->run->metrics;
	const struct sv_metric_entry awaited[] = {
		{ .kind = SV_ENTRY_HEADING, .label = "the range", .link = SV_NO_LINK },
		{ .kind = SV_ENTRY_CELLS, .label = "measuring", .link = SV_NO_LINK },
	};

	entries->list.count = 0;
	if (doc->range.awaits_metrics) {
		SV_PUSH(entries->list, awaited[0]);
		SV_PUSH(entries->list, awaited[1]);
	} else if (doc->comparison) {
		list_both_runs(doc, metrics, of_range.other, entries);
	} else {
		sv_list_metrics(doc, metrics, entries);
	}
	sv_set_minor_metrics_aside(entries);
}

static int cell_count(const struct sv_metric_entry *entry)
{
	int count = 0;

	while (count < SV_METRIC_CELLS && *entry->cells[count].text)
		count++;
	return count;
}

/* Where a table's cells leave too little for its labels, the last but one goes. */
static void fit_cells(struct sv_metric_list *entries, int columns)
{
	if (columns >= SV_METRIC_CELLS * CELL_WIDTH + SLOT_MARGINS + 2 * NARROWEST_LABEL)
		return;
	for (size_t i = 0; i < entries->list.count; i++) {
		struct sv_figure *last = &entries->list.items[i].cells[SV_METRIC_CELLS - 1];

		if (*last->text) {
			last[-1] = *last;
			*last->text = '\0';
		}
	}
}

/* Each section reads down its first column, then down the next. */
static void build(struct sv_view *view)
{
	struct rows *rows = view->rows;

	list(view, &rows->entries);
	fit_cells(&rows->entries, view->display->columns);

	struct sv_metric_entry *entries = rows->entries.list.items;

	view->count = rows->entries.list.count;
	rows->lines = 0;
	for (size_t heading = 0, end; heading < view->count; heading = end) {
		end = sv_metric_section_end(&rows->entries, heading);

		const int cells = cell_count(&entries[heading]);
		const int width =
			cells ? TABLE_LABEL_WIDTH + cells * CELL_WIDTH + SLOT_MARGINS : SLOT_WIDTH;
		const int slots = (int)sv_max(1, view->display->columns / width),
			  count = (int)(end - heading - 1), depth = (count + slots - 1) / slots;

		entries[heading].line = rows->lines++;
		entries[heading].slots = slots;
		for (int i = 0; i < count; i++) {
			struct sv_metric_entry *entry = &entries[heading + 1 + (size_t)i];

			entry->line = rows->lines + i % depth;
			entry->slot = i / depth;
			entry->slots = slots;
			entries[heading].slot = entry->slot;
		}
		rows->lines += depth;
	}
	if (view->selected < view->count && entries[view->selected].kind == SV_ENTRY_HEADING)
		view->selected++;
}

static int left_of(const struct sv_view *view, const struct sv_metric_entry *entry)
{
	return entry->slot * (view->display->columns / entry->slots);
}

/* The last figure on that line that starts at or before the column, or the count. */
static size_t find_at(const struct sv_view *view, int64_t line, int x)
{
	const size_t count = view->count;
	size_t found = count;

	for (size_t row = 0; row < count; row++) {
		const struct sv_metric_entry *entry = entry_at(view, row);

		if (entry->line == line && entry->kind != SV_ENTRY_HEADING &&
		    left_of(view, entry) <= x)
			found = row;
	}
	return found;
}

static size_t row_below(const struct sv_view *view, int64_t lines)
{
	const struct sv_metric_entry *from = entry_at(view, view->selected);
	const int64_t line = sv_clamp(from->line + lines, 1, rows_of(view)->lines - 1);
	const int x = left_of(view, from);
	const size_t found = find_at(view, line, x);

	return found < view->count ? found : find_at(view, line + (lines < 0 ? -1 : 1), x);
}

static size_t row_at(const struct sv_view *view, int x, int line)
{
	return find_at(view, (int64_t)view->top + line, x);
}

static void sideways(struct sv_view *view, int direction)
{
	const struct sv_metric_entry *from = entry_at(view, view->selected);

	sv_view_select(view,
		       find_at(view, from->line,
			       (from->slot + direction) * (view->display->columns / from->slots)));
}

static void draw_bar(struct sv_pen *pen, const struct sv_metric_entry *entry)
{
	const struct sv_glyphs *glyphs = pen->grid->glyphs;
	const int cells = pen->end - pen->x;
	int64_t eighths = entry->share > 0
				  ? sv_max(1, llround(fmin(1, entry->share) * cells * SV_EIGHTHS))
				  : 0;

	/* A lower block, so that the bars of neighbouring lines stay apart. */
	for (; pen->x < pen->end; eighths -= SV_EIGHTHS) {
		if (eighths >= SV_EIGHTHS / 2 || (eighths > 0 && pen->end - pen->x == cells))
			sv_pen_code(pen, entry->role,
				    eighths >= SV_EIGHTHS / 2 ? glyphs->running : glyphs->finish);
		else
			sv_pen_code(pen, SV_ROLE_RULE, glyphs->idle);
	}
}

static struct sv_pen pen_in_slot(struct sv_pen pen, int slot, int slots)
{
	const int width = (pen.end - pen.x) / slots;

	pen.x += slot * width + 1;
	pen.end = (int)sv_min(pen.end, pen.x + width - (SLOT_MARGINS - 1));
	return pen;
}

/* Where the labels of a table end. */
static int cells_start(struct sv_pen slot, int cells)
{
	return slot.x + 1 +
	       (int)sv_clamp(slot.end - slot.x - 1 - cells * CELL_WIDTH, NARROWEST_LABEL,
			     WIDEST_LABEL);
}

/* Its `slot` is the last that its section uses. */
static void draw_heading(struct sv_pen pen, const struct sv_metric_entry *heading)
{
	const int cells = cell_count(heading);
	struct sv_pen label = pen;

	sv_pen_rule(pen);
	sv_pen_format(&label, SV_ROLE_STRONG, "%s ", heading->label);
	for (int slot = 0; slot <= heading->slot; slot++) {
		const struct sv_pen within = pen_in_slot(pen, slot, heading->slots);

		for (int i = 0; i < cells; i++) {
			const int end = cells_start(within, cells) + (i + 1) * CELL_WIDTH + 1;

			if (end <= pen.end)
				sv_pen_right(&(struct sv_pen){ pen.grid, label.x, pen.y, end },
					     SV_ROLE_QUIET, 0, " %s ", heading->cells[i].text);
		}
	}
}

static void draw_cells(struct sv_pen pen, int start, const struct sv_metric_entry *entry,
		       enum sv_role role)
{
	const int cells = cell_count(entry);

	sv_pen_field(&pen, role, entry->label, -(start - pen.x));
	for (int i = 0; i < cells; i++)
		sv_pen_field(&pen, role == SV_ROLE_TEXT && i == cells - 1 ? entry->role : role,
			     entry->cells[i].text, CELL_WIDTH);
}

static void draw_total(struct sv_pen pen, const struct sv_metric_entry *entry, enum sv_role role)
{
	const struct sv_figure value = sv_value_readable(entry->value);
	struct sv_pen label = pen;

	label.end = (int)sv_max(pen.x + 1, pen.end - sv_grid_width(pen.grid, value.text) - 1);
	sv_pen_fill(pen, role, ' ');
	sv_pen_text(&label, role, entry->label);
	if (entry->subject)
		sv_pen_format(&label, role == SV_ROLE_TEXT ? SV_ROLE_QUIET : role, " (%s)",
			      entry->subject);
	pen.x = label.end + 1;
	sv_pen_text(&pen, role == SV_ROLE_TEXT ? entry->role : role, value.text);
}

static void draw_entry(struct sv_pen line, const struct sv_metric_entry *entry, bool selected)
{
	const enum sv_role role = selected ? SV_ROLE_SELECTED : SV_ROLE_TEXT;
	struct sv_pen pen = pen_in_slot(line, entry->slot, entry->slots);
	const int start = cells_start(pen, cell_count(entry));

	sv_pen_code(&pen, role, selected && !pen.grid->palette->coloured ? '>' : ' ');
	if (entry->kind == SV_ENTRY_CELLS) {
		draw_cells(pen, start, entry, role);
	} else if (entry->kind == SV_ENTRY_TOTAL) {
		draw_total(pen, entry, role);
	} else {
		sv_pen_field(&pen, role, entry->label, -BAR_LABEL_WIDTH);
		sv_pen_field(&pen, selected ? role : SV_ROLE_STRONG,
			     sv_value_readable(entry->value).text, BAR_VALUE_WIDTH - 1);
		pen.x++;
		draw_bar(&pen, entry);
	}
}

static void draw(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout)
{
	const size_t line = (size_t)entry_at(view, view->selected)->line,
		     lines = (size_t)rows_of(view)->lines;

	/* With the line above, which may be its heading. */
	sv_view_scroll(view, line - (line > 0), lines, layout->list.rows);
	sv_view_scroll(view, line, lines, layout->list.rows);
	for (size_t row = 0; row < view->count; row++) {
		const struct sv_pen pen =
			sv_pen_in(grid, layout->list, entry_at(view, row)->line - (int)view->top);

		if (pen.x >= pen.end)
			continue;
		if (entry_at(view, row)->kind == SV_ENTRY_HEADING)
			draw_heading(pen, entry_at(view, row));
		else
			draw_entry(pen, entry_at(view, row), row == view->selected);
	}
	sv_begin_pane(view, grid, layout);
}

static void add_row_text(struct sv_view *view, size_t row, struct sv_text *text)
{
	/* A heading is found as the figure below it, since it cannot be selected. */
	if (row && entry_at(view, row - 1)->kind == SV_ENTRY_HEADING)
		sv_text_format(text, "%s ", entry_at(view, row - 1)->label);
	if (entry_at(view, row)->kind != SV_ENTRY_HEADING)
		sv_text_add(text, entry_at(view, row)->label);
}

static void open_row(struct sv_view *view, size_t row)
{
	sv_go_to_metric(view->doc, &entry_at(view, row)->link);
}

static void free_rows(void *rows)
{
	free(((struct rows *)rows)->entries.list.items);
}

static const struct sv_hint hints[] = {
	{ { "open" }, "show in timeline" },
	{ { "search" }, "search" },
	{ { "command" }, "command" },
	{ { NULL }, NULL },
};

const struct sv_view_type sv_metrics_view = {
	.title = "Metrics",
	.depends_on = SV_DEPENDS_ON_DISPLAY | SV_DEPENDS_ON_RANGE,
	.hints = hints,
	.rows_size = sizeof(struct rows),
	.build = build,
	.draw = draw,
	.add_row_text = add_row_text,
	.open_row = open_row,
	.sideways = sideways,
	.row_below = row_below,
	.row_at = row_at,
	.free_rows = free_rows,
};
