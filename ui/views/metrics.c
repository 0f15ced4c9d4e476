/* The Metrics view: figures that flow into as many columns as the screen has room for. */
#include "ui/views/metric_list.h"

#include <math.h>
#include <stdlib.h>

enum {
	SLOT_WIDTH = 38,
	BAR_LABEL_WIDTH = 10,
	BAR_VALUE_WIDTH = 9
};

struct rows {
	struct sv_metric_list entries;
	int slots, lines;
};

static const struct rows *rows_of(const struct sv_view *view)
{
	return view->rows;
}

static const struct sv_metric_entry *entry_at(const struct sv_view *view, size_t row)
{
	return &rows_of(view)->entries.list.items[row];
}

/* Each section reads down its first column, then down the next. */
static void build(struct sv_view *view)
{
	struct rows *rows = view->rows;

	sv_list_metrics(view->doc, view->display->printing, &rows->entries);

	struct sv_metric_entry *entries = rows->entries.list.items;

	view->count = rows->entries.list.count;
	view->selected += view->selected == 0;
	rows->slots = (int)sv_max(1, view->display->columns / SLOT_WIDTH);
	rows->lines = 0;
	for (size_t heading = 0, end; heading < view->count; heading = end) {
		for (end = heading + 1; end < view->count && entries[end].kind != SV_ENTRY_HEADING;)
			end++;

		const int count = (int)(end - heading - 1),
			  depth = (count + rows->slots - 1) / rows->slots;

		entries[heading].line = rows->lines++;
		for (int i = 0; i < count; i++) {
			entries[heading + 1 + (size_t)i].line = rows->lines + i % depth;
			entries[heading + 1 + (size_t)i].slot = i / depth;
		}
		rows->lines += depth;
	}
}

/* The figure on that line that is nearest to the slot, or the count. */
static size_t find_at(const struct sv_view *view, int64_t line, int slot)
{
	const size_t count = view->count;
	size_t found = count;

	for (size_t row = 0; row < count; row++)
		if (entry_at(view, row)->line == line && entry_at(view, row)->slot <= slot &&
		    entry_at(view, row)->kind != SV_ENTRY_HEADING)
			found = row;
	return found;
}

static size_t row_below(const struct sv_view *view, int64_t lines)
{
	const struct sv_metric_entry *from = entry_at(view, view->selected);
	const int64_t line = sv_clamp(from->line + lines, 1, rows_of(view)->lines - 1);
	const size_t found = find_at(view, line, from->slot);

	return found < view->count ? found : find_at(view, line + (lines < 0 ? -1 : 1), from->slot);
}

static size_t row_at(const struct sv_view *view, int x, int line)
{
	return find_at(view, (int64_t)view->top + line,
		       x * rows_of(view)->slots / view->display->columns);
}

static void sideways(struct sv_view *view, int direction)
{
	const struct sv_metric_entry *from = entry_at(view, view->selected);

	sv_view_select(view, find_at(view, from->line, from->slot + direction));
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

static void draw_entry(const struct sv_view *view, struct sv_pen pen,
		       const struct sv_metric_entry *entry, bool selected)
{
	const int width = (pen.end - pen.x) / rows_of(view)->slots;
	const enum sv_role role = selected ? SV_ROLE_SELECTED : SV_ROLE_TEXT;

	if (entry->kind == SV_ENTRY_HEADING) {
		sv_pen_format(&pen, SV_ROLE_STRONG, "%s ", entry->label);
		sv_pen_rule(pen);
		return;
	}
	pen.x += entry->slot * width + 1;
	pen.end = pen.x + width - 3;
	sv_pen_code(&pen, role, selected && !pen.grid->palette->coloured ? '>' : ' ');
	if (entry->kind == SV_ENTRY_TOTAL) {
		const int value_width = sv_grid_width(pen.grid, entry->value.text);

		sv_pen_field(&pen, role, entry->label,
			     -(int)sv_max(1, pen.end - pen.x - value_width));
		sv_pen_text(&pen, selected ? role : entry->role, entry->value.text);
		return;
	}
	sv_pen_field(&pen, role, entry->label, -BAR_LABEL_WIDTH);
	sv_pen_field(&pen, selected ? role : SV_ROLE_STRONG, entry->value.text,
		     BAR_VALUE_WIDTH - 1);
	pen.x++;
	draw_bar(&pen, entry);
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

		if (pen.x < pen.end)
			draw_entry(view, pen, entry_at(view, row), row == view->selected);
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
	sv_go_to_metric(view->doc, entry_at(view, row));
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
