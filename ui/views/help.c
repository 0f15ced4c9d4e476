/* The help: what the marks mean, then every action with the keys that it has now. */
#include "ui/control/actions.h"
#include "ui/timeline/legend.h"

#include <stdlib.h>

enum {
	KEYS_WIDTH = 15,
	COMMAND_WIDTH = 24,

	WITH_COMMANDS = 100
};

/* A heading, a line of the legend, or an action. */
struct line {
	const char *heading;
	int legend;
	const struct sv_action *action;
};

struct rows {
	SV_ARRAY(struct line) list;
};

static const struct line *line_at(const struct sv_viewer *viewer, size_t row)
{
	return &((const struct rows *)viewer->views[SV_VIEW_HELP].rows)->list.items[row];
}

static bool build(struct sv_viewer *viewer, struct sv_view_state *state)
{
	struct rows *rows = state->rows;
	const struct sv_action *action;

	(void)viewer;
	rows->list.count = 0;

	bool ok = SV_APPEND(rows->list, (struct line){ .heading = "Reading the timeline" });

	for (int legend = 0; legend < SV_LEGEND_LINES; legend++)
		ok = ok && SV_APPEND(rows->list, (struct line){ .legend = legend });
	for (size_t i = 0; ok && (action = sv_action_at(i)); i++)
		ok = (!action->group ||
		      SV_APPEND(rows->list, (struct line){ .heading = action->group })) &&
		     SV_APPEND(rows->list, (struct line){ .action = action });
	state->count = state->lines = rows->list.count;
	return ok;
}

static void draw_action(const struct sv_viewer *viewer, struct sv_pen pen,
			const struct sv_action *action, struct sv_text *words)
{
	const bool wide = viewer->columns >= WITH_COMMANDS;

	sv_text_clear(words);
	sv_keymap_add_keys_of(&viewer->keymap, action->name, words);

	const bool keyless = !words->bytes.count;

	if (!keyless || wide)
		sv_pen_field(&pen, sv_role(viewer, SV_ROLE_STRONG), sv_text_string(words),
			     -KEYS_WIDTH);
	sv_text_clear(words);
	sv_text_format(words, ":%s%s%s ", action->name, action->argument ? " " : "",
		       action->argument ? action->argument : "");
	if (keyless || wide)
		sv_pen_field(&pen, sv_role(viewer, keyless ? SV_ROLE_STRONG : SV_ROLE_QUIET),
			     sv_text_string(words),
			     -(int)sv_max(COMMAND_WIDTH, (int64_t)words->bytes.count));
	sv_pen_text(&pen, sv_role(viewer, SV_ROLE_TEXT), action->help);
	if (!keyless && !wide)
		sv_pen_right(&pen, sv_role(viewer, SV_ROLE_QUIET), action->name, 2);
}

/* Help scrolls like a page, so its selected row is its top one. */
static size_t row_below(const struct sv_viewer *viewer, int64_t lines)
{
	const struct sv_view_state *state = &viewer->views[SV_VIEW_HELP];

	return (size_t)sv_clamp((int64_t)state->top + lines, 0, (int64_t)state->count - 1);
}

static void publish(struct sv_viewer *viewer, size_t row)
{
	struct sv_view_state *state = &viewer->views[SV_VIEW_HELP];

	state->top = (size_t)sv_clamp((int64_t)row, 0,
				      (int64_t)state->count -
					      sv_layout_of(viewer, SV_VIEW_HELP).list.rows);
}

static void draw(struct sv_viewer *viewer, struct sv_grid *grid, const struct sv_layout *layout)
{
	struct sv_view_state *state = &viewer->views[SV_VIEW_HELP];
	struct sv_text words = { 0 };

	publish(viewer, state->top);
	for (int shown = 0; shown < layout->list.rows && state->top + (size_t)shown < state->count;
	     shown++) {
		const struct line *line = line_at(viewer, state->top + (size_t)shown);
		struct sv_pen pen = sv_pen_in(grid, layout->list, shown);

		if (line->heading) {
			sv_pen_format(&pen, sv_role(viewer, SV_ROLE_STRONG), "%s ", line->heading);
			sv_grid_fill(grid, pen.x, pen.y, pen.end - pen.x, viewer->look.glyphs->rule,
				     sv_role(viewer, SV_ROLE_RULE));
			continue;
		}
		pen.x += 2;
		if (line->action)
			draw_action(viewer, pen, line->action, &words);
		else
			sv_draw_legend(viewer, pen, line->legend);
	}
	sv_draw_pane_rule(viewer, grid, layout);
	sv_text_free(&words);
}

static int pane_rows(const struct sv_viewer *viewer)
{
	(void)viewer;
	return 1;
}

static void add_row_text(struct sv_viewer *viewer, size_t row, struct sv_text *text)
{
	const struct sv_action *action = line_at(viewer, row)->action;

	if (action)
		sv_text_format(text, "%s %s", action->name, action->help);
}

static size_t row_at(const struct sv_viewer *viewer, int x, int line)
{
	(void)x;
	(void)line;
	return viewer->views[SV_VIEW_HELP].count;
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

const struct sv_view sv_help_view = {
	.title = "Help",
	.name = "help",
	.hints = hints,
	.rows_size = sizeof(struct rows),
	.build = build,
	.draw = draw,
	.pane_rows = pane_rows,
	.add_row_text = add_row_text,
	.publish = publish,
	.row_below = row_below,
	.row_at = row_at,
	.free_rows = free_rows,
};
