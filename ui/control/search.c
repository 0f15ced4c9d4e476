#include "ui/control/search.h"

#include "base/clock.h"
#include "ui/position.h"

#include <string.h>

enum {
	/* A view of no more rows is searched whole. Any other takes turns with the keys. */
	FEW_ROWS = 4096,
	STEP_MS = 4,
};

/* Case matters only to a pattern that has a capital. */
static bool holds(const char *text, const char *pattern)
{
	return strpbrk(pattern, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") ? strstr(text, pattern)
							      : strcasestr(text, pattern);
}

void sv_search_on(struct sv_viewer *viewer)
{
	struct sv_search *search = &viewer->search;
	const struct sv_view_state *state = &viewer->views[viewer->at.view];
	const char *pattern = sv_text_string(&search->pattern);
	const uint64_t shortages = sv_shortages();
	const int64_t until_ms = state->count > FEW_ROWS ? sv_now_ms() + STEP_MS : INT64_MAX;
	struct sv_text text = { 0 };
	bool found = false;

	search->rows_left *= state->count > 0;
	for (bool goes_on = true; goes_on && search->rows_left; search->rows_left--) {
		search->row = (search->row + (search->direction > 0 ? 1 : state->count - 1)) %
			      state->count;
		sv_text_clear(&text);
		sv_view_of(viewer->at.view)->add_row_text(viewer, search->row, &text);
		found = holds(sv_text_string(&text), pattern);
		goes_on = !found && sv_now_ms() < until_ms;
	}
	sv_text_free(&text);
	sv_viewer_check_memory(viewer, sv_shortages() == shortages);
	sv_text_clear(&viewer->message);
	if (found) {
		if (search->direction > 0 ? search->row <= state->selected
					  : search->row >= state->selected)
			sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s",
				      search->row == state->selected
					      ? "This is the only match."
					      : "The search went round to the other end.");
		search->rows_left = 0;
		sv_remember_position(viewer);
		sv_view_select(viewer, search->row);
	} else if (search->rows_left) {
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Searching, %zu%% done; any key stops.",
			      100 - 100 * search->rows_left /
					      (search->rows_left > state->count ? search->rows_left
										: state->count));
	} else {
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "No '%s' in the %s view.", pattern,
			      sv_view_of(viewer->at.view)->title);
	}
}

void sv_search_start(struct sv_viewer *viewer, int direction)
{
	viewer->search.direction = direction;
	viewer->search.row = viewer->views[viewer->at.view].selected;
	viewer->search.rows_left = viewer->views[viewer->at.view].count;
	sv_search_on(viewer);
}
