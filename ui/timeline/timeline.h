/* The timeline view, for the actions that work on its lanes. */
#ifndef SV_UI_TIMELINE_H
#define SV_UI_TIMELINE_H

#include "ui/views/view.h"

/* NULL if there are no lanes. */
static inline const struct sv_lane_row *sv_selected_lane(const struct sv_view *timeline)
{
	const struct sv_lanes *lanes = &timeline->doc->lanes;

	return timeline->selected < lanes->rows.count ? &lanes->rows.items[timeline->selected]
						      : NULL;
}

/* Under --diff a lane takes a line for each document. */
static inline int sv_lines_per_lane(const struct sv_document *doc)
{
	return doc->other ? SV_SIDES : 1;
}

/* Makes the document's lanes from those that `matches` lets through. The screen has room for `rows`
 * of them. */
void sv_arrange_lanes(struct sv_document *doc, const struct sv_scope *matches,
		      const struct sv_display *display, int rows);

/* A lane takes up its own row and those of the lanes that hang from it. For any of these rows, they
 * give the first, and the one past the last. */
size_t sv_start_of_lane(const struct sv_document *doc, size_t row);
size_t sv_end_of_lane(const struct sv_document *doc, size_t row);
enum sv_search_outcome sv_search_timeline(struct sv_view *view, struct sv_search *search);

#endif
