#include "ui/control/input.h"

#include "ui/control/actions.h"
#include "ui/control/completion.h"
#include "ui/header.h"
#include "ui/live.h"
#include "ui/timeline/timeline.h"

#include <string.h>

enum {
	WHEEL_LINES = 3
};

static void run(struct sv_viewer *viewer, const char *format, ...) SV_PRINTF(2, 3);

static void run(struct sv_viewer *viewer, const char *format, ...)
{
	SV_LOCAL_TEXT(command);
	struct sv_error error;
	va_list arguments;

	va_start(arguments, format);
	sv_text_vformat(&command, format, arguments);
	va_end(arguments);
	if (!sv_run_command(viewer, sv_string(&command), &error))
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "%s", error.text);
}

static void accept_prompt(struct sv_viewer *viewer)
{
	const enum sv_prompt_kind kind = viewer->status.prompt.kind;
	const char *line = sv_string(&viewer->status.prompt.line);

	sv_prompt_accept(&viewer->status.prompt);
	line += strspn(line, " ");
	if (kind == SV_PROMPT_COMMAND)
		run(viewer, "%s", line);
	else if (*line)
		run(viewer, "%s %s", kind == SV_PROMPT_SEARCH ? "search" : "filter", line);
	else if (kind == SV_PROMPT_SEARCH)
		run(viewer, "search-next");
	else
		sv_view_set_filter(viewer->view, "");
}

static void take_prompt_key(struct sv_viewer *viewer, uint32_t key)
{
	struct sv_prompt *prompt = &viewer->status.prompt;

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

static void point_in_overview(struct sv_view *view, int x)
{
	struct sv_document *doc = view->doc;
	const struct sv_scale scale = sv_overview_scale(doc);
	const struct sv_range cell = sv_scale_cell(scale, column_at(scale, x));
	const size_t miss = sv_misses_seek(doc->misses, cell.from_ns);

	if (miss < doc->misses->list.count && doc->misses->list.items[miss].time_ns < cell.to_ns)
		sv_select_miss(doc, &doc->misses->list.items[miss]);
	else
		sv_set_cursor(doc, cell.from_ns);
	view->needs_sync = true;
}

static void point_in_plot(struct sv_view *timeline, int x)
{
	sv_set_cursor_column(timeline->doc, sv_selected_lane(timeline),
			     column_at(sv_window_scale(timeline->doc), x));
}

static void press_in_list(struct sv_viewer *viewer, const struct sv_layout *layout,
			  struct sv_input_event event)
{
	struct sv_view *view = viewer->view;
	const int line = event.y - layout->list.y;
	const size_t row = view->type->row_at ? view->type->row_at(view, event.x, line)
					      : view->top + (size_t)line;
	const bool again = row == view->selected && row < view->count;

	sv_view_select(view, row);
	if (sv_on_timeline(viewer) && event.x >= viewer->doc->lanes.plot_x)
		point_in_plot(view, event.x);
	else if (again)
		run(viewer, sv_on_timeline(viewer) ? "fold" : "open");
}

static void press(struct sv_viewer *viewer, const struct sv_layout *layout,
		  struct sv_input_event event)
{
	struct sv_view *view = viewer->view;
	const bool in_titles = sv_area_holds(layout->titles, event.x, event.y);
	const size_t column = in_titles && view->type->sort_column_at
				      ? view->type->sort_column_at(view, event.x)
				      : SIZE_MAX;

	viewer->pressed = event;
	if (sv_area_holds(layout->tabs, event.x, event.y) &&
	    sv_tab_at(viewer, event.x) != SV_VIEW_COUNT) {
		sv_show_view(viewer, sv_tab_at(viewer, event.x));
	} else if (sv_area_holds(layout->overview, event.x, event.y)) {
		sv_push_history(viewer);
		point_in_overview(view, event.x);
	} else if (column != SIZE_MAX) {
		sv_view_sort(view, column, column == view->sort_column && !view->reversed);
	} else if (in_titles && sv_on_timeline(viewer)) {
		point_in_plot(view, event.x);
	} else if (sv_area_holds(layout->list, event.x, event.y)) {
		press_in_list(viewer, layout, event);
	}
}

/* A drag along the overview pans, and one over the lanes marks a range. */
static void drag(struct sv_viewer *viewer, const struct sv_layout *layout,
		 struct sv_input_event event)
{
	struct sv_document *doc = viewer->doc;
	const struct sv_input_event from = viewer->pressed;
	const struct sv_scale scale = sv_window_scale(doc);

	if (from.key != SV_MOUSE_PRESS)
		return;
	if (sv_area_holds(layout->overview, from.x, from.y)) {
		point_in_overview(viewer->view, event.x);
	} else if (sv_on_timeline(viewer) && from.x >= scale.x && from.y >= layout->titles.y &&
		   from.y < layout->pane.y) {
		doc->range.anchor_ns = sv_scale_cell(scale, column_at(scale, from.x)).from_ns;
		doc->range.other_ns = sv_scale_cell(scale, column_at(scale, event.x)).from_ns;
		doc->range.active = doc->range.anchor_ns != doc->range.other_ns;
		doc->range.follows_cursor = false;
		sv_set_cursor(doc, doc->range.other_ns);
	}
}

static void take_mouse(struct sv_viewer *viewer, struct sv_input_event event)
{
	const struct sv_layout layout = sv_view_layout(viewer->view);
	const struct sv_scale scale = sv_window_scale(viewer->doc);

	if (event.key == SV_MOUSE_PRESS)
		press(viewer, &layout, event);
	else if (event.key == SV_MOUSE_DRAG)
		drag(viewer, &layout, event);
	else if (sv_on_timeline(viewer) && event.x >= scale.x)
		sv_zoom(viewer->doc, sv_scale_cell(scale, column_at(scale, event.x)).from_ns,
			event.key == SV_MOUSE_WHEEL_UP);
	else
		sv_view_move(viewer->view,
			     event.key == SV_MOUSE_WHEEL_UP ? -WHEEL_LINES : WHEEL_LINES);
}

void sv_take_input(struct sv_viewer *viewer, struct sv_input_event event)
{
	const char *awaited = viewer->status.awaits_letter,
		   *command = sv_keymap_command_of(&viewer->display.keymap, event.key);
	const uint32_t help = sv_keymap_key_of(&viewer->display.keymap, "help");
	const bool dismisses =
		event.key == SV_KEY_ESCAPE &&
		(viewer->search.rows_left ||
		 (viewer->status.message.bytes.count && viewer->status.kind != SV_MESSAGE_NOTE));

	sv_text_clear(&viewer->status.message);
	viewer->status.awaits_letter = NULL;
	viewer->display.untouched = false;
	viewer->search.rows_left = 0;
	if (!sv_viewer_refresh(viewer) || dismisses)
		return;

	const int64_t cursor_ns = viewer->doc->at.cursor_ns;

	if (viewer->status.prompt.kind != SV_PROMPT_NONE)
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
	sv_live_after_command(viewer->doc, cursor_ns);
}
