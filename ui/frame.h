/* A whole screen: the header, the view that is shown, and the line at the foot. */
#ifndef SV_UI_FRAME_H
#define SV_UI_FRAME_H

#include "ui/viewer.h"

/* Sizes the grid and draws into it. False if the viewer has failed. */
bool sv_draw_frame(struct sv_viewer *viewer, struct sv_grid *grid);
/* The view whose tab is at that column, or SV_VIEW_COUNT. */
enum sv_view_id sv_tab_at(const struct sv_viewer *viewer, int x);

#endif
