/* Actions that save a view position under a letter, and return to one. */
#include "ui/control/handlers.h"

/* Without an argument, asks for the letter and gives SV_NONE. */
static bool take_letter(const struct sv_call *call, const char *command, uint32_t *index)
{
	struct sv_viewer *viewer = call->viewer;
	char letters[2 * SV_MARK_COUNT + 1] = "";

	*index = *call->argument ? (uint32_t)(*call->argument - 'a') : SV_NONE;
	if (*call->argument)
		return (*index < SV_MARK_COUNT && !call->argument[1]) ||
		       sv_refuse(call, "a mark is a letter from a to z");
	for (size_t i = 0, length = 0; i < SV_MARK_COUNT; i++) {
		if (viewer->marks[i].view) {
			letters[length++] = ' ';
			letters[length++] = (char)('a' + i);
		}
	}
	viewer->status.awaits_letter = command;
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Press the mark's letter, a to z. In use:%s",
		      *letters ? letters : " none");
	return true;
}

bool sv_do_mark(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	uint32_t index;

	if (!take_letter(call, "mark", &index))
		return false;
	if (index != SV_NONE) {
		viewer->marks[index] = sv_bookmark_here(viewer);
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Marked as %s.", call->argument);
	}
	return true;
}

bool sv_do_jump(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	uint32_t index;

	if (!take_letter(call, "jump", &index))
		return false;
	if (index == SV_NONE)
		return true;
	if (!viewer->marks[index].view)
		return sv_refuse(call, "there is no mark %s", call->argument);
	sv_push_history(viewer);
	sv_go_to_bookmark(viewer, viewer->marks[index]);
	return true;
}

bool sv_do_back(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;

	if (viewer->history.count)
		sv_go_to_bookmark(viewer, viewer->history.items[--viewer->history.count]);
	else
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "There is no earlier place.");
	return true;
}
