/* A whole screen: the header, the view that is shown, and the line at the foot. */
#ifndef SV_UI_FRAME_H
#define SV_UI_FRAME_H

#include "ui/viewer.h"

/* Sizes the grid and draws into it. False if the viewer has failed. */
bool sv_draw_frame(struct sv_viewer *viewer, struct sv_grid *grid);

#endif
