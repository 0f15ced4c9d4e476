/* The top of the screen: the trace's name and counts, its misses, its load state, and the tabs. */
#ifndef SV_UI_HEADER_H
#define SV_UI_HEADER_H

#include "ui/viewer.h"

void sv_draw_header(const struct sv_viewer *viewer, struct sv_grid *grid,
		    const struct sv_layout *layout);
/* The view whose tab is at that column, or SV_VIEW_COUNT. */
enum sv_view_id sv_tab_at(const struct sv_viewer *viewer, int x);

#endif
