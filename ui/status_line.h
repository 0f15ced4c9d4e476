/* The last row of the screen: the prompt, or else a message, or else hints for the keys. */
#ifndef SV_UI_STATUS_LINE_H
#define SV_UI_STATUS_LINE_H

#include "ui/viewer.h"

void sv_draw_status_line(const struct sv_status_line *status, const struct sv_view *view,
			 struct sv_grid *grid, struct sv_area area);

#endif
