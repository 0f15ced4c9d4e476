/* The cells of a grid as a surface for lib/plot to draw on. */
#ifndef SV_UI_CHART_H
#define SV_UI_CHART_H

#include "plot/plot.h"
#include "ui/screen/grid.h"

/* The first series has that one of the theme's task colours. False, with nothing drawn, if the area
 * is too small. */
bool sv_draw_chart(struct sv_grid *grid, struct sv_area area, struct sv_chart chart, size_t colour);
/* The rows at which the chart looks best across the grid. */
int sv_chart_rows(struct sv_grid *grid, struct sv_chart chart);

#endif
