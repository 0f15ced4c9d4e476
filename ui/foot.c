#include "ui/foot.h"

#include "base/unicode.h"

#include <string.h>

enum {
	MOST_MESSAGE_ROWS = 8
};

/* Returns the columns that it takes; with no pen it only measures. */
static int draw_hint(const struct sv_viewer *viewer, struct sv_pen *pen, const struct sv_hint *hint)
{
	int width = 0;

	for (size_t i = 0; i < SV_COUNT(hint->actions) && hint->actions[i]; i++) {
		const uint32_t key = sv_keymap_key_of(&viewer->keymap, hint->actions[i]);

		width += key ? sv_printable_width(sv_key_name(key).text) + 1 : 0;
		if (key && pen)
			sv_pen_format(pen, sv_role(viewer, SV_ROLE_STRONG), "%s ",
				      sv_key_name(key).text);
	}
	if (width && pen) {
		sv_pen_text(pen, sv_role(viewer, SV_ROLE_QUIET), hint->word);
		pen->x += 2;
	}
	return width ? width + (int)strlen(hint->word) + 2 : 0;
}

/* The timeline's first is for misses, or for what stands in for them. */
static const struct sv_hint *leading_hint(const struct sv_viewer *viewer)
{
	static const struct sv_hint latency = { { "next-miss", "previous-miss" }, "latency" },
				    change = { { "next-miss", "previous-miss" }, "change" },
				    fit = { { "fit" }, "fit" };

	return viewer->wakeups.count                                        ? &latency
	       : viewer->run->metrics->totals.deadline_misses == SV_UNKNOWN ? &fit
	       : viewer->pairing                                            ? &change
				 : sv_timeline_view.hints;
}

static bool applies(const struct sv_viewer *viewer, const struct sv_hint *hint)
{
	const struct sv_run *run = viewer->run;

	if (strcmp(hint->actions[0], "first-difference") == 0 ||
	    strcmp(hint->actions[0], "other-run") == 0)
		return viewer->pairing;
	if (strcmp(hint->actions[0], "follow") == 0)
		return run->track_store.flows.count || viewer->wakeups.count;
	if (strcmp(hint->actions[0], "next-inversion") == 0)
		return run->registry.info.checked_inversions;
	return true;
}

static void draw_key_line(const struct sv_viewer *viewer, struct sv_pen pen)
{
	static const struct sv_hint last[] = { { { "help" }, "help" }, { { "quit" }, "quit" } };
	static const struct sv_hint in_range[] = {
		{ { "range" }, "fix" },      { { "cancel" }, "clear" },
		{ { "fit" }, "zoom to it" }, { { "metrics" }, "all its metrics" },
		{ { NULL }, NULL },
	};
	static const struct sv_hint unfocus = { { "cancel" }, "all lanes" },
				    newest = { { "live" }, "newest" };
	const struct sv_text *filter = &viewer->views[viewer->at.view].filter;
	const bool on_timeline = viewer->at.view == SV_VIEW_TIMELINE;
	const struct sv_hint *hints =
		on_timeline && viewer->range.active ? in_range : sv_view_of(viewer->at.view)->hints;
	const int end =
		pen.end - draw_hint(viewer, NULL, &last[0]) - draw_hint(viewer, NULL, &last[1]) + 2;

	if (viewer->live.follower && viewer->loading && !viewer->live.keeps_newest)
		draw_hint(viewer, &pen, &newest);
	if (filter->bytes.count) {
		sv_pen_format(&pen, sv_role(viewer, SV_ROLE_NOTICE), " &%s ",
			      sv_text_string(filter));
		pen.x += 2;
	}
	for (const struct sv_hint *hint = hints; hint->word; hint++) {
		const struct sv_hint *shown =
			hint == sv_timeline_view.hints ? leading_hint(viewer) : hint;

		if (applies(viewer, shown) && pen.x + draw_hint(viewer, NULL, shown) <= end)
			draw_hint(viewer, &pen, shown);
		if (hint == sv_timeline_view.hints && viewer->lanes.focused &&
		    pen.x + draw_hint(viewer, NULL, &unfocus) <= end)
			draw_hint(viewer, &pen, &unfocus);
	}
	for (size_t i = 0; i < SV_COUNT(last); i++)
		if (pen.x + draw_hint(viewer, NULL, &last[i]) - 2 <= pen.end)
			draw_hint(viewer, &pen, &last[i]);
}

/* The bytes of one row. A command is broken at the edge, so that it can be copied by hand. */
static size_t row_length(const char *text, int columns, bool at_edge)
{
	const char *at = text;

	if (!at_edge)
		return sv_line_length(text, columns);
	for (const char *next = at; *next && (columns -= sv_code_width(sv_utf8_next(&next))) >= 0;)
		at = next;
	return (size_t)(at > text ? at - text : 1);
}

/* Text that grows upwards from that row, over whatever is there. */
static void draw_overlay(struct sv_grid *grid, int last_row, int most_rows, struct sv_style style,
			 const char *text, bool at_edge)
{
	struct sv_text row = { 0 };
	int rows = 0;

	for (const char *at = text; *at && rows < most_rows; rows++) {
		at += row_length(at, grid->columns, at_edge);
		at += at_edge ? 0 : strspn(at, " ");
	}
	for (int y = last_row - rows + 1; y <= last_row; y++) {
		const size_t length =
			y == last_row ? strlen(text) : row_length(text, grid->columns, at_edge);

		sv_text_clear(&row);
		sv_text_add_bytes(&row, text, length);
		sv_pen_field(&(struct sv_pen){ grid, 0, y, grid->columns }, style,
			     sv_text_string(&row), -grid->columns);
		text += length;
		text += at_edge ? 0 : strspn(text, " ");
	}
	sv_text_free(&row);
}

static void draw_prompt(const struct sv_viewer *viewer, struct sv_pen pen)
{
	const struct sv_prompt *prompt = &viewer->prompt;
	const char *line = sv_text_string(&prompt->line), *shown = line,
		   *after = line + prompt->cursor;
	const int after_width = sv_grid_width(pen.grid, after);

	sv_grid_fill(pen.grid, pen.x, pen.y, pen.end - pen.x, ' ', SV_PLAIN);
	sv_pen_code(&pen, sv_role(viewer, SV_ROLE_STRONG), (uint32_t)SV_PROMPT_SIGNS[prompt->kind]);
	while (shown < after && sv_grid_width(pen.grid, shown) - after_width >= pen.end - pen.x - 1)
		sv_utf8_next(&shown);

	struct sv_cell *cursor =
		sv_grid_cell(pen.grid, pen.x + sv_grid_width(pen.grid, shown) - after_width, pen.y);

	sv_pen_text(&pen, sv_role(viewer, SV_ROLE_TEXT), shown);
	pen.x += 2;
	if (!*line)
		sv_pen_text(&pen, sv_role(viewer, SV_ROLE_QUIET),
			    sv_prompt_advice(prompt->kind, viewer->at.view == SV_VIEW_EVENTS));
	if (cursor)
		cursor->style = sv_role(viewer, SV_ROLE_CURSOR);
	draw_overlay(pen.grid, pen.y - 1, (int)sv_min(pen.y, MOST_MESSAGE_ROWS),
		     sv_role(viewer, SV_ROLE_RANGE), sv_text_string(&prompt->candidates), false);
}

void sv_draw_foot(const struct sv_viewer *viewer, struct sv_grid *grid, struct sv_area foot)
{
	const bool command = viewer->message_kind == SV_MESSAGE_COMMAND;

	if (viewer->prompt.kind != SV_PROMPT_NONE)
		draw_prompt(viewer, (struct sv_pen){ grid, 0, grid->rows - 1, grid->columns });
	else if (viewer->message.bytes.count)
		draw_overlay(grid, grid->rows - 1,
			     (int)sv_min(grid->rows, command ? grid->rows : MOST_MESSAGE_ROWS),
			     sv_role(viewer, viewer->message_kind == SV_MESSAGE_PROBLEM
						     ? SV_ROLE_NOTICE
						     : SV_ROLE_STRONG),
			     sv_text_string(&viewer->message), command);
	else
		draw_key_line(viewer, sv_pen_in(grid, foot, 0));
	if (command && viewer->message.bytes.count && viewer->prompt.kind == SV_PROMPT_NONE)
		draw_overlay(grid,
			     grid->rows - 2 -
				     (sv_grid_width(grid, sv_text_string(&viewer->message)) - 1) /
					     grid->columns,
			     1, sv_role(viewer, SV_ROLE_RANGE),
			     "This reopens the view. A terminal that allows it has copied it.",
			     false);
}
