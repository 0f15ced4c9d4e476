/* The help view: the timeline's legend, then every action with the keys that are bound to it. */
#include "ui/control/actions.h"
#include "ui/timeline/legend.h"

#include <stdlib.h>

enum {
	INDENT = 2,
	KEYS_WIDTH = 15,
	COMMAND_WIDTH = 24,

	WITH_COMMANDS = 100
};

/* A heading, a line of the legend, or an action. */
struct line {
	const char *heading;
	uint32_t symbols; /* that the legend has yet to explain */
	const struct sv_action *action;
};

struct rows {
	SV_ARRAY(struct line) list;
};

static const struct line *line_at(const struct sv_view *view, size_t row)
{
	return &((const struct rows *)view->rows)->list.items[row];
}

static void add_legend(const struct sv_view *view, struct rows *rows)
{
	struct sv_grid trial = { 0 };

	sv_grid_reset(&trial, view->display->columns, 1, &view->display->palette);
	for (uint32_t symbols = SV_ALL_SYMBOLS, before = 0; symbols && symbols != before;) {
		SV_PUSH(rows->list, (struct line){ .symbols = before = symbols });
		symbols = sv_draw_legend((struct sv_pen){ &trial, INDENT, 0, trial.columns },
					 symbols);
	}
	sv_grid_free(&trial);
}

static void build(struct sv_view *view)
{
	struct rows *rows = view->rows;
	const struct sv_action *action;

	rows->list.count = 0;
	SV_PUSH(rows->list, (struct line){ .heading = "Reading the timeline" });
	add_legend(view, rows);
	for (size_t i = 0; (action = sv_action_at(i)); i++) {
		if (action->group)
			SV_PUSH(rows->list, (struct line){ .heading = action->group });
		SV_PUSH(rows->list, (struct line){ .action = action });
	}
	view->count = view->lines = rows->list.count;
}

static void draw_action(const struct sv_view *view, struct sv_pen pen,
			const struct sv_action *action)
{
	SV_LOCAL_TEXT(keys);
	SV_LOCAL_TEXT(command);
	const bool wide = view->display->columns >= WITH_COMMANDS;

	sv_keymap_add_keys_of(&view->display->keymap, action->name, &keys);

	const bool keyless = !keys.bytes.count;

	if (!keyless || wide)
		sv_pen_field(&pen, SV_ROLE_STRONG, sv_string(&keys), -KEYS_WIDTH);
	sv_text_format(&command, ":%s%s%s ", action->name, action->argument ? " " : "",
		       action->argument ? action->argument : "");
	if (keyless || wide)
		sv_pen_field(&pen, keyless ? SV_ROLE_STRONG : SV_ROLE_QUIET, sv_string(&command),
			     -(int)sv_max(COMMAND_WIDTH, (int64_t)command.bytes.count));
	sv_pen_text(&pen, SV_ROLE_TEXT, action->help);
	if (!keyless && !wide)
		sv_pen_right(&pen, SV_ROLE_QUIET, 2, "%s", action->name);
}

/* Help scrolls like a page, so its selected row is its top one. */
static size_t row_below(const struct sv_view *view, int64_t lines)
{
	return (size_t)sv_clamp((int64_t)view->top + lines, 0, (int64_t)view->count - 1);
}

static void select_row(struct sv_view *view, size_t row)
{
	view->top = (size_t)sv_clamp((int64_t)row, 0,
				     (int64_t)view->count - sv_view_layout(view).list.rows);
}

static void draw(struct sv_view *view, struct sv_grid *grid, const struct sv_layout *layout)
{
	select_row(view, view->top);
	view->shown = (size_t)layout->list.rows;
	for (int shown = 0; shown < layout->list.rows && view->top + (size_t)shown < view->count;
	     shown++) {
		const struct line *line = line_at(view, view->top + (size_t)shown);
		struct sv_pen pen = sv_pen_in(grid, layout->list, shown);

		if (line->heading) {
			sv_pen_format(&pen, SV_ROLE_STRONG, "%s ", line->heading);
			sv_pen_rule(pen);
			continue;
		}
		pen.x += INDENT;
		if (line->action)
			draw_action(view, pen, line->action);
		else
			sv_draw_legend(pen, line->symbols);
	}
	sv_begin_pane(view, grid, layout);
}

static void add_row_text(struct sv_view *view, size_t row, struct sv_text *text)
{
	const struct sv_action *action = line_at(view, row)->action;

	if (action)
		sv_text_format(text, "%s %s", action->name, action->help);
}

static size_t row_at(const struct sv_view *view, int x, int line)
{
	(void)x;
	(void)line;
	return view->count;
}

static void free_rows(void *rows)
{
	free(((struct rows *)rows)->list.items);
}

static const struct sv_hint hints[] = {
	{ { "cancel" }, "close" },
	{ { "down", "up" }, "scroll" },
	{ { "page-down", "page-up" }, "page" },
	{ { "search" }, "search" },
	{ { NULL }, NULL },
};

const struct sv_view_type sv_help_view = {
	.title = "Help",
	.depends_on = SV_DEPENDS_ON_DISPLAY,
	.hints = hints,
	.rows_size = sizeof(struct rows),
	.build = build,
	.draw = draw,
	.add_row_text = add_row_text,
	.select_row = select_row,
	.row_below = row_below,
	.row_at = row_at,
	.free_rows = free_rows,
};
