#include "ui/control/search.h"

#include "base/clock.h"

#include <string.h>

enum {
	/* A view with more rows than this is searched in steps, between keys. */
	FEW_ROWS = 4096,
	STEP_MS = 4,
};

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
		found = sv_search_matches(sv_string(&text), pattern);
		goes_on = !found && now_ms() < until_ms;
	}
	sv_text_clear(&viewer->status.message);
	const bool wrapped = search->direction > 0 ? search->row <= view->selected
						   : search->row >= view->selected;

	if (sv_on_timeline(viewer) &&
	    (found ? wrapped && search->phase != SV_SEARCH_NEW : !search->rows_left) &&
	    sv_search_tracks(viewer)) {
		search->rows_left = 0;
	} else if (found) {
		search->phase = SV_SEARCH_IN_ROWS;
		if (wrapped)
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

/* A lane whose whole name is the pattern comes before those that only hold it. */
static bool select_named_lane(struct sv_viewer *viewer)
{
	struct sv_view *view = viewer->view;
	const struct sv_text *pattern = &viewer->search.pattern;
	SV_LOCAL_TEXT(text);

	for (size_t row = 0; row < view->count && view->count <= FEW_ROWS; row++) {
		sv_text_clear(&text);
		view->type->add_row_text(view, row, &text);
		if (text.bytes.count == pattern->bytes.count &&
		    sv_search_matches(sv_string(&text), sv_string(pattern))) {
			viewer->search.phase = SV_SEARCH_IN_ROWS;
			sv_push_history(viewer);
			sv_view_select(view, row);
			return true;
		}
	}
	return false;
}

void sv_search_start(struct sv_viewer *viewer, int direction)
{
	viewer->search.direction = direction;
	if (viewer->search.phase == SV_SEARCH_IN_TIME && sv_on_timeline(viewer) &&
	    sv_search_tracks(viewer))
		return;
	viewer->search.row = viewer->view->selected;
	if (viewer->search.phase == SV_SEARCH_NEW && sv_on_timeline(viewer) &&
	    select_named_lane(viewer))
		return;
	viewer->search.rows_left = viewer->view->count;
	sv_search_continue(viewer);
}
