#include "ui/status_line.h"

#include "base/unicode.h"

#include <string.h>

enum {
	MOST_MESSAGE_ROWS = 8
};

/* Returns the columns that it takes; with no pen it only measures. */
static int draw_hint(const struct sv_view *view, struct sv_pen *pen, const struct sv_hint *hint)
{
	int width = 0;

	for (size_t i = 0; i < SV_COUNT(hint->actions) && hint->actions[i]; i++) {
		const uint32_t key = sv_keymap_key_of(&view->display->keymap, hint->actions[i]);

		width += key ? sv_printable_width(sv_key_name(key).text) + 1 : 0;
		if (key && pen)
			sv_pen_format(pen, SV_ROLE_STRONG, "%s ", sv_key_name(key).text);
	}
	if (width && pen) {
		sv_pen_text(pen, SV_ROLE_QUIET, hint->word);
		pen->x += 2;
	}
	return width ? width + (int)strlen(hint->word) + 2 : 0;
}

/* The timeline's first hint is for `next-miss`, which steps through different things in different
 * traces. */
static const struct sv_hint *leading_hint(const struct sv_document *doc)
{
	static const struct sv_hint latency = { { "next-miss", "previous-miss" }, "latency" },
				    finding = { { "next-miss", "previous-miss" }, "finding" },
				    change = { { "next-miss", "previous-miss" }, "change" },
				    fit = { { "fit" }, "fit" };

	return sv_steps_through_findings(doc)                            ? &finding
	       : doc->wakeups.count                                      ? &latency
	       : doc->run->metrics->totals.deadline_misses == SV_UNKNOWN ? &fit
	       : doc->other                                              ? &change
									 : sv_timeline_view.hints;
}

static bool applies(const struct sv_document *doc, const struct sv_hint *hint)
{
	const struct sv_run *run = doc->run;

	if (strcmp(hint->actions[0], "first-difference") == 0 ||
	    strcmp(hint->actions[0], "other-run") == 0)
		return doc->other;
	if (strcmp(hint->actions[0], "follow") == 0)
		return run->track_store.flows.count || doc->wakeups.count;
	if (strcmp(hint->actions[0], "next-inversion") == 0)
		return run->registry.info.checked_inversions;
	return true;
}

static void draw_key_line(const struct sv_view *view, struct sv_pen pen)
{
	const struct sv_document *doc = view->doc;
	static const struct sv_hint last[] = { { { "help" }, "help" }, { { "quit" }, "quit" } };
	static const struct sv_hint in_range[] = {
		{ { "range" }, "fix" },      { { "cancel" }, "clear" },
		{ { "fit" }, "zoom to it" }, { { "metrics" }, "all its metrics" },
		{ { NULL }, NULL },
	};
	static const struct sv_hint unfocus = { { "cancel" }, "all lanes" },
				    newest = { { "live" }, "newest" };
	const struct sv_text *filter = &view->filter;
	const bool on_timeline = view->id == SV_VIEW_TIMELINE;
	const struct sv_hint *hints =
		on_timeline && doc->range.active ? in_range : view->type->hints;
	const int end =
		pen.end - draw_hint(view, NULL, &last[0]) - draw_hint(view, NULL, &last[1]) + 2;

	if (doc->live.follower && doc->growing && !doc->live.auto_scroll)
		draw_hint(view, &pen, &newest);
	if (filter->bytes.count) {
		sv_pen_format(&pen, SV_ROLE_NOTICE, " &%s ", sv_string(filter));
		pen.x += 2;
	}
	for (const struct sv_hint *hint = hints; hint->word; hint++) {
		const struct sv_hint *shown =
			hint == sv_timeline_view.hints ? leading_hint(doc) : hint;

		if (applies(doc, shown) && pen.x + draw_hint(view, NULL, shown) <= end)
			draw_hint(view, &pen, shown);
		if (hint == sv_timeline_view.hints && doc->lanes.focused &&
		    pen.x + draw_hint(view, NULL, &unfocus) <= end)
			draw_hint(view, &pen, &unfocus);
	}
	for (size_t i = 0; i < SV_COUNT(last); i++)
		if (pen.x + draw_hint(view, NULL, &last[i]) - 2 <= pen.end)
			draw_hint(view, &pen, &last[i]);
}

/* The length in bytes of the first row. A command wraps at the edge, so that it can be copied by
 * hand. */
static size_t row_length(const char *text, int columns, bool at_edge)
{
	const char *at = text;

	if (!at_edge)
		return sv_line_length(text, columns);
	for (const char *next = at; *next && (columns -= sv_code_width(sv_utf8_next(&next))) >= 0;)
		at = next;
	return (size_t)(at > text ? at - text : 1);
}

/* Draws text that ends on that row, over whatever is above it. */
static void draw_overlay(struct sv_grid *grid, int last_row, int most_rows, enum sv_role role,
			 const char *text, bool at_edge)
{
	SV_LOCAL_TEXT(row);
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
		sv_pen_field(&(struct sv_pen){ grid, 0, y, grid->columns }, role, sv_string(&row),
			     -grid->columns);
		text += length;
		text += at_edge ? 0 : strspn(text, " ");
	}
}

static void draw_prompt(const struct sv_prompt *prompt, enum sv_filter_kind filter,
			struct sv_pen pen)
{
	const char *line = sv_string(&prompt->line), *shown = line, *after = line + prompt->cursor;
	const int after_width = sv_grid_width(pen.grid, after);

	sv_grid_fill(pen.grid, pen.x, pen.y, pen.end - pen.x, ' ', SV_PLAIN);
	sv_pen_code(&pen, SV_ROLE_STRONG, (uint32_t)SV_PROMPT_SIGNS[prompt->kind]);
	while (shown < after && sv_grid_width(pen.grid, shown) - after_width >= pen.end - pen.x - 1)
		sv_utf8_next(&shown);

	struct sv_cell *cursor =
		sv_grid_cell(pen.grid, pen.x + sv_grid_width(pen.grid, shown) - after_width, pen.y);

	sv_pen_text(&pen, SV_ROLE_TEXT, shown);
	pen.x += 2;
	if (!*line)
		sv_pen_text(&pen, SV_ROLE_QUIET,
			    prompt->kind == SV_PROMPT_COMMAND
				    ? "a command, a time (12ms) or a job (T2:12); Tab completes"
			    : prompt->kind == SV_PROMPT_SEARCH ? "text to find in this view"
							       : sv_filter_advice(filter));
	if (cursor)
		cursor->style = sv_role(pen.grid, SV_ROLE_CURSOR);
	draw_overlay(pen.grid, pen.y - 1, (int)sv_min(pen.y, MOST_MESSAGE_ROWS), SV_ROLE_RANGE,
		     sv_string(&prompt->candidates), false);
}

void sv_draw_status_line(const struct sv_status_line *status, const struct sv_view *view,
			 struct sv_grid *grid, struct sv_area area)
{
	const bool command = status->kind == SV_MESSAGE_COMMAND;

	if (status->prompt.kind != SV_PROMPT_NONE)
		draw_prompt(&status->prompt, view->type->filter,
			    (struct sv_pen){ grid, 0, grid->rows - 1, grid->columns });
	else if (status->message.bytes.count)
		draw_overlay(grid, grid->rows - 1,
			     (int)sv_min(grid->rows, command ? grid->rows : MOST_MESSAGE_ROWS),
			     status->kind == SV_MESSAGE_PROBLEM ? SV_ROLE_NOTICE : SV_ROLE_STRONG,
			     sv_string(&status->message), command);
	else
		draw_key_line(view, sv_pen_in(grid, area, 0));
	if (command && status->message.bytes.count && status->prompt.kind == SV_PROMPT_NONE)
		draw_overlay(grid,
			     grid->rows - 2 -
				     (sv_grid_width(grid, sv_string(&status->message)) - 1) /
					     grid->columns,
			     1, SV_ROLE_RANGE,
			     "This reopens the view. A terminal that allows it has copied it.",
			     false);
}
