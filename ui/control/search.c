#include "ui/control/search.h"

void sv_search_continue(struct sv_viewer *viewer)
{
	struct sv_view *view = viewer->view;
	struct sv_search *search = &viewer->search;
	const struct sv_bookmark before = sv_bookmark_here(viewer);
	const enum sv_search_outcome outcome =
		view->type->search ? view->type->search(view, search)
				   : sv_select_found_row(view, search, sv_find_row(view, search));

	sv_text_clear(&viewer->status.message);
	if (outcome != SV_STILL_SEARCHING)
		search->rows_left = 0;
	if (outcome >= SV_FOUND)
		sv_add_to_history(viewer, before);
	if (outcome == SV_NOT_FOUND)
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "No '%s' in the %s view.",
			      sv_string(&search->pattern), view->type->title);
	else if (outcome == SV_STILL_SEARCHING)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Searching, %zu%% done; any key stops.",
			      100 - 100 * search->rows_left /
					      (search->rows_left > view->count ? search->rows_left
									       : view->count));
	else if (outcome != SV_FOUND)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s",
			      outcome == SV_FOUND_ONLY_ONE
				      ? "This is the only match."
				      : "The search went round to the other end.");
}

void sv_search_start(struct sv_viewer *viewer, int direction)
{
	viewer->search.direction = direction;
	viewer->search.row = viewer->view->selected;
	viewer->search.rows_left = viewer->view->count;
	sv_search_continue(viewer);
}
