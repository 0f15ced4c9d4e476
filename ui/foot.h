/* The foot of the screen: the line being typed, else a message, else the keys that matter here. */
#ifndef SV_UI_FOOT_H
#define SV_UI_FOOT_H

#include "ui/viewer.h"

void sv_draw_foot(const struct sv_viewer *viewer, struct sv_grid *grid, struct sv_area foot);

#endif
