#include "ui/control/search.h"

#include "base/clock.h"

#include <string.h>

enum {
	/* A view with more rows than this is searched in steps, between keys. */
	FEW_ROWS = 4096,
	STEP_MS = 4,
};

/* Case matters only to a pattern that has a capital. */
static bool holds(const char *text, const char *pattern)
{
	return strpbrk(pattern, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") ? strstr(text, pattern)
							      : strcasestr(text, pattern);
}

void sv_search_continue(struct sv_viewer *viewer)
{
	struct sv_view *view = viewer->view;
	struct sv_search *search = &viewer->search;
	const char *pattern = sv_string(&search->pattern);
	int64_t (*now_ms)(void) = viewer->settings->now_ms ? viewer->settings->now_ms : sv_now_ms;
	const int64_t until_ms = view->count > FEW_ROWS ? now_ms() + STEP_MS : INT64_MAX;
	SV_LOCAL_TEXT(text);
	bool found = false;

	search->rows_left *= view->count > 0;
	for (bool goes_on = true; goes_on && search->rows_left; search->rows_left--) {
		search->row =
			(search->row + (search->direction > 0 ? 1 : view->count - 1)) % view->count;
		sv_text_clear(&text);
		view->type->add_row_text(view, search->row, &text);
		found = holds(sv_string(&text), pattern);
		goes_on = !found && now_ms() < until_ms;
	}
	sv_text_clear(&viewer->status.message);
	if (found) {
		if (search->direction > 0 ? search->row <= view->selected
					  : search->row >= view->selected)
			sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s",
				      search->row == view->selected
					      ? "This is the only match."
					      : "The search went round to the other end.");
		search->rows_left = 0;
		sv_push_history(viewer);
		sv_view_select(view, search->row);
	} else if (search->rows_left) {
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Searching, %zu%% done; any key stops.",
			      100 - 100 * search->rows_left /
					      (search->rows_left > view->count ? search->rows_left
									       : view->count));
	} else {
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "No '%s' in the %s view.", pattern,
			      view->type->title);
	}
}

void sv_search_start(struct sv_viewer *viewer, int direction)
{
	viewer->search.direction = direction;
	viewer->search.row = viewer->view->selected;
	viewer->search.rows_left = viewer->view->count;
	sv_search_continue(viewer);
}
