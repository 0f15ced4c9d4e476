/* Searches the rows of the view that is shown. A long search continues between keys. */
#ifndef SV_UI_SEARCH_H
#define SV_UI_SEARCH_H

#include "ui/viewer.h"

#include <string.h>

/* Searches for the viewer's pattern from the selected row on, wrapping round. */
void sv_search_start(struct sv_viewer *viewer, int direction);
void sv_search_continue(struct sv_viewer *viewer);

/* Case matters only to a pattern that has a capital. */
static inline bool sv_search_matches(const char *text, const char *pattern)
{
	return strpbrk(pattern, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") ? strstr(text, pattern)
							      : strcasestr(text, pattern);
}

/* Goes to the next or previous span or instant, in time, whose name matches. False if none does. */
bool sv_search_tracks(struct sv_viewer *viewer);

#endif
