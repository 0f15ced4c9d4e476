/* Searches a view's rows for some text. A long search is done in steps. */
#ifndef SV_UI_VIEWS_SEARCH_H
#define SV_UI_VIEWS_SEARCH_H

#include "ui/views/view.h"

#include <string.h>

/* A span or an instant. Those of one time are in order of track, spans first. */
struct sv_track_place {
	int64_t time_ns;
	uint32_t track;
	bool instant;
	uint32_t index;
};

struct sv_search {
	struct sv_text pattern;
	size_t rows_left, row; /* a search is under way while rows are left */
	int direction;
	/* On the timeline, a search goes through the lanes' names and then along the tracks. */
	enum {
		SV_SEARCH_NEW,
		SV_SEARCH_IN_ROWS,
		SV_SEARCH_IN_TIME
	} phase;
	struct sv_track_place last; /* that it found there */
};

/* Looks on from the search's row, wrapping round, and leaves it at a match. */
enum sv_search_outcome sv_find_row(struct sv_view *view, struct sv_search *search);
/* Selects the search's row, if the outcome is that it matches. Returns the outcome. */
enum sv_search_outcome sv_select_found_row(struct sv_view *view, struct sv_search *search,
					   enum sv_search_outcome outcome);

/* Case matters only to a pattern that has a capital. */
static inline bool sv_search_matches(const char *text, const char *pattern)
{
	return strpbrk(pattern, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") ? strstr(text, pattern)
							      : strcasestr(text, pattern);
}

#endif
