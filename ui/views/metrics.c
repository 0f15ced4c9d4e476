/* The Metrics view: figures that flow into as many columns as the screen has room for. */
#include "ui/position.h"
#include "ui/views/figures.h"

#include <math.h>
#include <stdlib.h>

enum {
	SLOT_WIDTH = 38,
	BAR_LABEL_WIDTH = 10,
	BAR_VALUE_WIDTH = 9
};

struct rows {
	struct sv_entries entries;
	int slots, lines;
};

static const struct rows *rows_of(const struct sv_viewer *viewer)
{
	return viewer->views[SV_VIEW_METRICS].rows;
}

static const struct sv_entry *entry_at(const struct sv_viewer *viewer, size_t row)
{
	return &rows_of(viewer)->entries.list.items[row];
}

/* Each section reads down its first column, then down the next. */
static bool build(struct sv_viewer *viewer, struct sv_view_state *state)
{
	struct rows *rows = state->rows;

	if (!sv_list_figures(viewer, &rows->entries))
		return false;

	struct sv_entry *entries = rows->entries.list.items;

	state->count = rows->entries.list.count;
	state->selected += state->selected == 0;
	rows->slots = (int)sv_max(1, viewer->columns / SLOT_WIDTH);
	rows->lines = 0;
	for (size_t heading = 0, end; heading < state->count; heading = end) {
		for (end = heading + 1;
		     end < state->count && entries[end].kind != SV_ENTRY_HEADING;)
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
	return true;
}

/* The figure on that line that is nearest to the slot, or the count. */
static size_t find_at(const struct sv_viewer *viewer, int64_t line, int slot)
{
	const size_t count = viewer->views[SV_VIEW_METRICS].count;
	size_t found = count;

	for (size_t row = 0; row < count; row++)
		if (entry_at(viewer, row)->line == line && entry_at(viewer, row)->slot <= slot &&
		    entry_at(viewer, row)->kind != SV_ENTRY_HEADING)
			found = row;
	return found;
}

static size_t row_below(const struct sv_viewer *viewer, int64_t lines)
{
	const struct sv_view_state *state = &viewer->views[SV_VIEW_METRICS];
	const struct sv_entry *from = entry_at(viewer, state->selected);
	const int64_t line = sv_clamp(from->line + lines, 1, rows_of(viewer)->lines - 1);
	const size_t found = find_at(viewer, line, from->slot);

	return found < state->count ? found
				    : find_at(viewer, line + (lines < 0 ? -1 : 1), from->slot);
}

static size_t row_at(const struct sv_viewer *viewer, int x, int line)
{
	return find_at(viewer, (int64_t)viewer->views[SV_VIEW_METRICS].top + line,
		       x * rows_of(viewer)->slots / viewer->columns);
}

static void sideways(struct sv_viewer *viewer, int direction)
{
	const struct sv_entry *from = entry_at(viewer, viewer->views[SV_VIEW_METRICS].selected);

	sv_view_select(viewer, find_at(viewer, from->line, from->slot + direction));
}

static void draw_bar(const struct sv_viewer *viewer, struct sv_pen *pen,
		     const struct sv_entry *entry)
{
	const struct sv_glyphs *glyphs = viewer->look.glyphs;
	const int cells = pen->end - pen->x;
	int64_t eighths = entry->share > 0
				  ? sv_max(1, llround(fmin(1, entry->share) * cells * SV_EIGHTHS))
				  : 0;

	/* A lower block, so that the bars of neighbouring lines stay apart. */
	for (; pen->x < pen->end; eighths -= SV_EIGHTHS) {
		if (eighths >= SV_EIGHTHS / 2 || (eighths > 0 && pen->end - pen->x == cells))
			sv_pen_code(pen, sv_role(viewer, entry->role),
				    eighths >= SV_EIGHTHS / 2 ? glyphs->running : glyphs->finish);
		else
			sv_pen_code(pen, sv_role(viewer, SV_ROLE_RULE), glyphs->idle);
	}
}

static void draw_entry(const struct sv_viewer *viewer, struct sv_pen pen,
		       const struct sv_entry *entry, bool selected)
{
	const int width = (pen.end - pen.x) / rows_of(viewer)->slots;
	const struct sv_style style = sv_role(viewer, selected ? SV_ROLE_SELECTED : SV_ROLE_TEXT);

	if (entry->kind == SV_ENTRY_HEADING) {
		sv_pen_format(&pen, sv_role(viewer, SV_ROLE_STRONG), "%s ", entry->label);
		sv_grid_fill(pen.grid, pen.x, pen.y, pen.end - pen.x, viewer->look.glyphs->rule,
			     sv_role(viewer, SV_ROLE_RULE));
		return;
	}
	pen.x += entry->slot * width + 1;
	pen.end = pen.x + width - 3;
	sv_pen_code(&pen, style, selected && !viewer->look.coloured ? '>' : ' ');
	if (entry->kind == SV_ENTRY_TOTAL) {
		const int value_width = sv_grid_width(pen.grid, entry->value.text);

		sv_pen_field(&pen, style, entry->label,
			     -(int)sv_max(1, pen.end - pen.x - value_width));
		sv_pen_text(&pen, selected ? style : sv_role(viewer, entry->role),
			    entry->value.text);
		return;
	}
	sv_pen_field(&pen, style, entry->label, -BAR_LABEL_WIDTH);
	sv_pen_field(&pen, selected ? style : sv_role(viewer, SV_ROLE_STRONG), entry->value.text,
		     BAR_VALUE_WIDTH - 1);
	pen.x++;
	draw_bar(viewer, &pen, entry);
}

static void draw(struct sv_viewer *viewer, struct sv_grid *grid, const struct sv_layout *layout)
{
	struct sv_view_state *state = &viewer->views[SV_VIEW_METRICS];
	const size_t line = (size_t)entry_at(viewer, state->selected)->line,
		     lines = (size_t)rows_of(viewer)->lines;

	/* With the line above, which may be its heading. */
	sv_view_scroll(state, line - (line > 0), lines, layout->list.rows);
	sv_view_scroll(state, line, lines, layout->list.rows);
	for (size_t row = 0; row < state->count; row++) {
		const struct sv_pen pen = sv_pen_in(grid, layout->list,
						    entry_at(viewer, row)->line - (int)state->top);

		if (pen.x < pen.end)
			draw_entry(viewer, pen, entry_at(viewer, row), row == state->selected);
	}
	sv_draw_pane_rule(viewer, grid, layout);
}

static int pane_rows(const struct sv_viewer *viewer)
{
	(void)viewer;
	return 1;
}

static void add_row_text(struct sv_viewer *viewer, size_t row, struct sv_text *text)
{
	/* A heading is found as the figure below it, since it cannot be selected. */
	if (row && entry_at(viewer, row - 1)->kind == SV_ENTRY_HEADING)
		sv_text_format(text, "%s ", entry_at(viewer, row - 1)->label);
	if (entry_at(viewer, row)->kind != SV_ENTRY_HEADING)
		sv_text_add(text, entry_at(viewer, row)->label);
}

static void open_row(struct sv_viewer *viewer, size_t row)
{
	sv_go_to_figure(viewer, entry_at(viewer, row));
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

const struct sv_view sv_metrics_view = {
	.title = "Metrics",
	.name = "metrics",
	.hints = hints,
	.rows_size = sizeof(struct rows),
	.build = build,
	.draw = draw,
	.pane_rows = pane_rows,
	.add_row_text = add_row_text,
	.open = open_row,
	.sideways = sideways,
	.row_below = row_below,
	.row_at = row_at,
	.free_rows = free_rows,
};
