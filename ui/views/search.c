#include "ui/views/search.h"

enum sv_search_outcome sv_find_row(struct sv_view *view, struct sv_search *search)
{
	const struct sv_host *host = view->display->host;
	const int64_t until_ms =
		view->count > SV_FEW_ROWS ? host->now_ms() + SV_STEP_MS : INT64_MAX;
	const char *pattern = sv_string(&search->pattern);
	SV_LOCAL_TEXT(text);

	while (search->rows_left && view->count) {
		search->rows_left--;
		search->row =
			(search->row + (search->direction > 0 ? 1 : view->count - 1)) % view->count;
		sv_text_clear(&text);
		view->type->add_row_text(view, search->row, &text);
		if (sv_search_matches(sv_string(&text), pattern))
			return search->row == view->selected ? SV_FOUND_ONLY_ONE
			       : (search->row > view->selected) == (search->direction > 0)
				       ? SV_FOUND
				       : SV_FOUND_BY_WRAPPING;
		if (search->rows_left && host->now_ms() >= until_ms)
			return SV_STILL_SEARCHING;
	}
	return SV_NOT_FOUND;
}

enum sv_search_outcome sv_select_found_row(struct sv_view *view, struct sv_search *search,
					   enum sv_search_outcome outcome)
{
	if (outcome >= SV_FOUND) {
		search->phase = SV_SEARCH_IN_ROWS;
		sv_view_select(view, search->row);
	}
	return outcome;
}
