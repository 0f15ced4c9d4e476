/* The time axis above the lanes, and the overview of the whole trace below them. */
#ifndef SV_UI_RULERS_H
#define SV_UI_RULERS_H

#include "ui/views/view.h"

void sv_draw_overview(struct sv_view *view, struct sv_grid *grid, struct sv_area area);
void sv_draw_axis(const struct sv_view *view, struct sv_grid *grid, struct sv_area area);
/* Marks a cell of the cursor's column, keeping whatever text or miss is in it. */
void sv_draw_cursor(const struct sv_view *view, struct sv_grid *grid, int y, uint32_t glyph);

#endif
