#include "ui/control/input.h"

#include "ui/control/actions.h"
#include "ui/control/completion.h"
#include "ui/header.h"
#include "ui/position.h"

#include <string.h>

enum {
	WHEEL_LINES = 3
};

static void run(struct sv_viewer *viewer, const char *format, ...) SV_PRINTF(2, 3);

static void run(struct sv_viewer *viewer, const char *format, ...)
{
	struct sv_text command = { 0 };
	struct sv_error error;
	va_list arguments;

	va_start(arguments, format);
	sv_text_vformat(&command, format, arguments);
	va_end(arguments);
	if (sv_viewer_check_memory(viewer, !command.failed) &&
	    !sv_run_command(viewer, sv_text_string(&command), &error))
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "%s", error.text);
	sv_text_free(&command);
}

static void accept_prompt(struct sv_viewer *viewer)
{
	const enum sv_prompt_kind kind = viewer->prompt.kind;
	const char *line = sv_text_string(&viewer->prompt.line);
	struct sv_view_state *state = &viewer->views[viewer->at.view];

	sv_prompt_accept(&viewer->prompt);
	line += strspn(line, " ");
	if (kind == SV_PROMPT_COMMAND) {
		run(viewer, "%s", line);
	} else if (*line) {
		run(viewer, "%s %s", kind == SV_PROMPT_SEARCH ? "search" : "filter", line);
	} else if (kind == SV_PROMPT_SEARCH) {
		run(viewer, "search-next");
	} else {
		sv_text_clear(&state->filter);
		state->stale = true;
	}
}

static void take_prompt_key(struct sv_viewer *viewer, uint32_t key)
{
	struct sv_prompt *prompt = &viewer->prompt;

	sv_text_clear(&prompt->candidates);
	if (key == SV_KEY_ENTER)
		accept_prompt(viewer);
	else if (key == SV_KEY_ESCAPE || (key == SV_KEY_BACKSPACE && !prompt->line.bytes.count))
		prompt->kind = SV_PROMPT_NONE;
	else if (key == SV_KEY_TAB)
		sv_complete(viewer);
	else
		sv_prompt_edit(prompt, key);
}

static int column_at(struct sv_scale scale, int x)
{
	return (int)sv_clamp(x - scale.x, 0, scale.columns - 1);
}

static void point_in_overview(struct sv_viewer *viewer, int x)
{
	const struct sv_scale scale = sv_overview_scale(viewer);
	const struct sv_range cell = sv_scale_cell(scale, column_at(scale, x));
	const size_t miss = sv_misses_seek(viewer->misses, cell.from_ns);

	if (miss < viewer->misses->list.count &&
	    viewer->misses->list.items[miss].time_ns < cell.to_ns)
		sv_select_miss(viewer, &viewer->misses->list.items[miss]);
	else
		sv_set_cursor(viewer, cell.from_ns);
	viewer->views[viewer->at.view].needs_finding = true;
}

static void press_in_list(struct sv_viewer *viewer, const struct sv_layout *layout,
			  struct sv_input_event event)
{
	const struct sv_view *view = sv_view_of(viewer->at.view);
	const struct sv_view_state *state = &viewer->views[viewer->at.view];
	const int line = event.y - layout->list.y;
	const size_t row =
		view->row_at ? view->row_at(viewer, event.x, line) : state->top + (size_t)line;
	const bool again = row == state->selected && row < state->count;

	sv_view_select(viewer, row);
	if (viewer->at.view == SV_VIEW_TIMELINE && event.x >= layout->gutter)
		sv_set_cursor_column(viewer, column_at(sv_window_scale(viewer), event.x));
	else if (again)
		run(viewer, viewer->at.view == SV_VIEW_TIMELINE ? "fold" : "open");
}

static void press(struct sv_viewer *viewer, const struct sv_layout *layout,
		  struct sv_input_event event)
{
	const struct sv_view *view = sv_view_of(viewer->at.view);
	const struct sv_view_state *state = &viewer->views[viewer->at.view];
	const bool in_head = sv_area_holds(layout->head, event.x, event.y);
	const size_t column =
		in_head && view->sort_column_at ? view->sort_column_at(viewer, event.x) : SIZE_MAX;

	viewer->pressed = event;
	if (sv_area_holds(layout->tabs, event.x, event.y) &&
	    sv_tab_at(viewer, event.x) != SV_VIEW_COUNT) {
		sv_show_view(viewer, sv_tab_at(viewer, event.x));
	} else if (sv_area_holds(layout->overview, event.x, event.y)) {
		sv_remember_position(viewer);
		point_in_overview(viewer, event.x);
	} else if (column != SIZE_MAX) {
		sv_view_sort(viewer, column, column == state->sort_column && !state->reversed);
	} else if (in_head && viewer->at.view == SV_VIEW_TIMELINE) {
		sv_set_cursor_column(viewer, column_at(sv_window_scale(viewer), event.x));
	} else if (sv_area_holds(layout->list, event.x, event.y)) {
		press_in_list(viewer, layout, event);
	}
}

/* Along the overview it pans; over the lanes it chooses a range. */
static void drag(struct sv_viewer *viewer, const struct sv_layout *layout,
		 struct sv_input_event event)
{
	const struct sv_input_event from = viewer->pressed;
	const struct sv_scale scale = sv_window_scale(viewer);

	if (from.key != SV_MOUSE_PRESS)
		return;
	if (sv_area_holds(layout->overview, from.x, from.y)) {
		point_in_overview(viewer, event.x);
	} else if (viewer->at.view == SV_VIEW_TIMELINE && from.x >= scale.x &&
		   from.y >= layout->head.y && from.y < layout->pane.y) {
		viewer->range.anchor_ns = sv_scale_cell(scale, column_at(scale, from.x)).from_ns;
		viewer->range.other_ns = sv_scale_cell(scale, column_at(scale, event.x)).from_ns;
		viewer->range.active = viewer->range.anchor_ns != viewer->range.other_ns;
		viewer->range.follows_cursor = false;
		sv_set_cursor(viewer, viewer->range.other_ns);
	}
}

static void take_mouse(struct sv_viewer *viewer, struct sv_input_event event)
{
	const struct sv_layout layout = sv_layout_of(viewer, viewer->at.view);
	const struct sv_scale scale = sv_window_scale(viewer);

	if (event.key == SV_MOUSE_PRESS)
		press(viewer, &layout, event);
	else if (event.key == SV_MOUSE_DRAG)
		drag(viewer, &layout, event);
	else if (viewer->at.view == SV_VIEW_TIMELINE && event.x >= scale.x)
		sv_zoom(viewer, sv_scale_cell(scale, column_at(scale, event.x)).from_ns,
			event.key == SV_MOUSE_WHEEL_UP);
	else
		sv_view_move(viewer, event.key == SV_MOUSE_WHEEL_UP ? -WHEEL_LINES : WHEEL_LINES);
}

void sv_take_input(struct sv_viewer *viewer, struct sv_input_event event)
{
	const char *awaited = viewer->awaits_letter,
		   *command = sv_keymap_command_of(&viewer->keymap, event.key);
	const uint32_t help = sv_keymap_key_of(&viewer->keymap, "help");
	const bool dismisses =
		event.key == SV_KEY_ESCAPE &&
		(viewer->search.rows_left ||
		 (viewer->message.bytes.count && viewer->message_kind != SV_MESSAGE_NOTE));
	const uint64_t shortages = sv_shortages();

	sv_text_clear(&viewer->message);
	viewer->awaits_letter = NULL;
	viewer->untouched = false;
	viewer->search.rows_left = 0;
	if (!sv_viewer_refresh(viewer) || dismisses)
		return;

	const int64_t cursor_ns = viewer->at.cursor_ns;

	if (viewer->prompt.kind != SV_PROMPT_NONE)
		take_prompt_key(viewer, event.key);
	else if (event.key >= SV_MOUSE_PRESS)
		take_mouse(viewer, event);
	else if (awaited && event.key != SV_KEY_ESCAPE)
		run(viewer, "%s %s", awaited, sv_key_name(event.key).text);
	else if (command && !awaited)
		run(viewer, "%s", command);
	else if (!awaited && help)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s does nothing; %s lists the keys.",
			      sv_key_name(event.key).text, sv_key_name(help).text);
	sv_live_note_use(viewer, cursor_ns);
	sv_viewer_check_memory(viewer, sv_shortages() == shortages);
}
