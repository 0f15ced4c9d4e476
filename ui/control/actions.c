#include "ui/control/actions.h"

#include "base/substring.h"
#include "ui/control/handlers.h"

#include <string.h>

#define VIEW_ACTION(id, name, key, help)                                                           \
	{ #name, key, help, sv_do_view, SV_VIEW_##id, .group = SV_VIEW_##id ? NULL : "Views" },

static const struct sv_action actions[] = {
	{ "next-miss", "e", "Go to the next miss, finding or worst latency", sv_do_miss,
	  .variant = 1, .group = "Misses" },
	{ "previous-miss", "E", "Go to the previous miss", sv_do_miss, .variant = -1 },
	{ "follow", "o", "Follow a flow or a wake-up onwards", sv_do_follow, .variant = 1 },
	{ "follow-back", "O", "Follow a flow, wake-up or the blame back", sv_do_follow,
	  .variant = -1 },
	{ "next-inversion", "i", "Go to the next inversion against G-EDF", sv_do_inversion,
	  .variant = 1 },
	{ "previous-inversion", "I", "Go to the previous one", sv_do_inversion, .variant = -1 },
	{ "first-difference", "d", "Go to where two runs first differ", sv_do_divergence,
	  .variant = 0 },
	{ "other-run", "x", "Move to the other of two runs", sv_do_swap, .variant = 0 },
	{ "finding", "", "Go to the finding of that rank", sv_do_finding, .argument = "RANK" },
	{ "wakeup", "", "Go to the wake-up latency of that rank", sv_do_wakeup,
	  .argument = "RANK" },
	{ "period", "", "Give the selected task, or SEL, a period", sv_do_deadline, .variant = 1,
	  .argument = "[SEL=]TIME", .completes = SV_ARGUMENT_TASK },
	{ "deadline", "", "Judge the selected task, or SEL, by a deadline", sv_do_deadline,
	  .argument = "[SEL=]TIME", .completes = SV_ARGUMENT_TASK },
	{ "implicit-deadlines", "", "Take each period as the deadline, or stop",
	  sv_do_implicit_deadlines, .variant = 0 },

	{ "left", "h Left", "Move the cursor back; in a table, sort leftwards", sv_do_sideways,
	  .variant = -1, .group = "Moving" },
	{ "right", "l Right", "Move the cursor on; in a table, sort rightwards", sv_do_sideways,
	  .variant = 1 },
	{ "up", "k Up", "Select the lane or row above", sv_do_vertical, .variant = -1 },
	{ "down", "j Down", "Select the lane or row below", sv_do_vertical, .variant = 1 },
	{ "pan-left", "H", "Go half a screen back in time", sv_do_pan, .variant = -1 },
	{ "pan-right", "L", "Go half a screen on in time", sv_do_pan, .variant = 1 },
	{ "page-up", "PgUp Ctrl-B", "Go a page up", sv_do_page, .variant = -1 },
	{ "page-down", "PgDn Ctrl-F", "Go a page down", sv_do_page, .variant = 1 },
	{ "first", "g", "Select the first lane or row", sv_do_row_end, .variant = -1 },
	{ "last", "G", "Select the last lane or row", sv_do_row_end, .variant = 1 },
	{ "start", "Home", "Go to the start of the trace or list", sv_do_time_end, .variant = -1 },
	{ "end", "End", "Go to the end of the trace or list", sv_do_time_end, .variant = 1 },
	{ "next", "w", "Go to the lane's next slice, job, span or change", sv_do_step,
	  .variant = 1 },
	{ "previous", "b", "Go to the previous one", sv_do_step, .variant = -1 },
	{ "open", "Enter", "Show the row or job in the timeline", sv_do_open, .variant = 0 },
	{ "mark", "m", "Keep this place under a letter", sv_do_mark, .argument = "[LETTER]" },
	{ "jump", "'", "Go to the place under a letter", sv_do_jump, .argument = "[LETTER]" },
	{ "back", "u", "Return to the place before the last jump", sv_do_back, .variant = 0 },
	{ "goto", "", "Go to a time or a job; the word is optional", sv_do_goto,
	  .argument = "TIME|TASK:JOB", .completes = SV_ARGUMENT_TASK },
	{ "lane", "", "Select a task's lane, or one such as cpu 3", sv_do_lane, .argument = "NAME",
	  .completes = SV_ARGUMENT_TASK },

	{ "zoom-in", "+ =", "Halve the time shown, about the cursor", sv_do_zoom, .variant = 1,
	  .group = "Zooming" },
	{ "zoom-out", "- _", "Double the time shown", sv_do_zoom, .variant = -1 },
	{ "fit", "f", "Fit the range, job or slice to the screen", sv_do_fit, .variant = 0 },
	{ "whole", "0", "Show the whole trace", sv_do_whole, .variant = 0 },
	{ "range", "v", "Start or fix a range, to see its metrics", sv_do_range,
	  .argument = "[FROM TO]" },
	{ "window", "", "Show exactly that stretch", sv_do_window, .argument = "FROM TO" },

	{ "search", "/", "Find a lane, span, interrupt, marker or row", sv_do_search,
	  .argument = "[TEXT]", .group = "Finding and arranging" },
	{ "search-next", "n", "Find the next match", sv_do_search_again, .variant = 1 },
	{ "search-previous", "N", "Find the previous match", sv_do_search_again, .variant = -1 },
	{ "filter", "&", "Show only some tasks, processors or types", sv_do_filter,
	  .argument = "[TERMS]" },
	{ "fold", "Space", "Fold or unfold a group, a thread or a task", sv_do_fold,
	  .argument = "[LANE]", .completes = SV_ARGUMENT_TASK },
	{ "pin", "p", "Keep the lane at the top, or let it go", sv_do_pin, .argument = "[LANE]",
	  .completes = SV_ARGUMENT_TASK },
	{ "move-up", "K", "Move the lane up", sv_do_shift_lane, .variant = -1 },
	{ "move-down", "J", "Move the lane down", sv_do_shift_lane, .variant = 1 },
	{ "move", "", "Put a lane above or below another", sv_do_move_lane,
	  .argument = "LANE above|below LANE", .completes = SV_ARGUMENT_TASK },
	{ "hide", "X", "Hide the lane", sv_do_hide, .argument = "[LANE]",
	  .completes = SV_ARGUMENT_TASK },
	{ "unhide", "U", "Show every hidden lane again", sv_do_unhide, .variant = 0 },
	{ "sort", "s", "Sort by the next column", sv_do_sort, .argument = "[COLUMN]",
	  .completes = SV_ARGUMENT_COLUMN },
	{ "reverse", "S", "Reverse the order", sv_do_reverse, .variant = 0 },

	/* clang-format off */
	SV_VIEW_LIST(VIEW_ACTION)
	/* clang-format on */
	{ "query", "6", "The result of a SELECT, or of the last one", sv_do_query,
	  .argument = "[SQL]", .completes = SV_ARGUMENT_SQL },
	{ "plot", "", "Draw it: line, points, bars, histogram or cdf", sv_do_plot,
	  .argument = "[KIND [SQL]]", .completes = SV_ARGUMENT_PLOT },
	{ "next-view", "Tab", "Show the next view", sv_do_cycle_view, .variant = 1 },
	{ "previous-view", "Shift-Tab", "Show the previous view", sv_do_cycle_view, .variant = -1 },

	{ "command", ":", "Type a command; Tab completes, Up recalls", sv_do_command, .variant = 0,
	  .group = "Other" },
	{ "pane", "z", "Enlarge the pane to show all its text, or shrink it", sv_do_pane,
	  .variant = 0 },
	{ "copy", "y", "Copy the command line that reopens this view", sv_do_copy, .variant = 0 },
	{ "reload", "r", "Read the file again, keeping the view", sv_do_reload, .variant = 0 },
	{ "live", "F", "Follow the trace as it grows, at its newest data", sv_do_live,
	  .variant = 0 },
	{ "repaint", "Ctrl-L", "Draw the whole screen again", sv_do_repaint, .variant = 0 },
	{ "help", "? F1", "Show or close the help", sv_do_help, .variant = 0 },
	{ "cancel", "Esc", "Back out of help, a range, a filter or a view", sv_do_cancel,
	  .variant = 0 },
	{ "quit", "q", "Quit", sv_do_quit, .variant = 0 },
	{ "theme", "", "Change the colours", sv_do_theme, .argument = "NAME|FILE",
	  .completes = SV_ARGUMENT_THEME },
	{ "export", "", "Save the window as svg; all as chrome, schedsim", sv_do_export,
	  .argument = "KIND FILE", .completes = SV_ARGUMENT_EXPORT },
};

const struct sv_action *sv_action_at(size_t index)
{
	return index < SV_COUNT(actions) ? &actions[index] : NULL;
}

const struct sv_action *sv_action_named(const char *name, size_t length)
{
	for (size_t i = 0; i < SV_COUNT(actions); i++)
		if (sv_substring_is((struct sv_substring){ name, length }, actions[i].name))
			return &actions[i];
	return NULL;
}

static const struct sv_action *action_starting(const char *name, size_t length)
{
	/* People type :q, though "query" starts so too. */
	const struct sv_action *found = strncmp(name, "quit", length) == 0
						? sv_action_named("quit", 4)
						: sv_action_named(name, length);
	size_t matches = 0;

	for (size_t i = 0; i < SV_COUNT(actions) && (matches || !found); i++) {
		if (strncmp(actions[i].name, name, length) == 0) {
			found = &actions[i];
			matches++;
		}
	}
	return matches > 1 ? NULL : found;
}

static bool run(struct sv_viewer *viewer, const char *line, struct sv_error *error)
{
	const size_t length = strcspn(line, " ");
	const struct sv_action *action = action_starting(line, length);
	struct sv_call call = { viewer,
				viewer->doc,
				viewer->view,
				action ? action->variant : 0,
				line + length + strspn(line + length, " "),
				error };

	if (!action && (strchr(line, ':') || strchr("0123456789.-", *line))) {
		call.argument = line;
		return sv_do_goto(&call);
	}
	if (!action)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"'%.*s' is no command, time or TASK:JOB; on the ':' line, Tab lists the commands",
			(int)length, line);
	if (*call.argument && !action->argument)
		return sv_fail(error, SV_ERROR_ARGUMENT, "%s takes no argument", action->name);
	if (!*call.argument && action->argument &&
	    action->argument[strlen(action->argument) - 1] != ']')
		return sv_fail(error, SV_ERROR_ARGUMENT, "%s needs %s", action->name,
			       action->argument);
	return action->handle(&call);
}

bool sv_run_command(struct sv_viewer *viewer, const char *line, struct sv_error *error)
{
	const char *start = line + strspn(line, " :");
	size_t length = strlen(start);
	SV_LOCAL_TEXT(trimmed);
	while (length && start[length - 1] == ' ')
		length--;
	sv_text_add_bytes(&trimmed, start, length);
	if (!sv_viewer_refresh(viewer)) {
		*error = viewer->failure;
		return error->code == SV_OK;
	}
	viewer->display.untouched &= !length;
	return !length || sv_may_fail(run(viewer, sv_string(&trimmed), error), error);
}
