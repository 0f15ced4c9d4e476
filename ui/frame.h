/* Draws a whole screen: the header, the view that is shown, and the status line. */
#ifndef SV_UI_FRAME_H
#define SV_UI_FRAME_H

#include "ui/viewer.h"

/* Sizes the grid and draws into it. False if the viewer is done. */
bool sv_draw_frame(struct sv_viewer *viewer, struct sv_grid *grid);

#endif
