/* The cells of a grid as a surface for lib/plot to draw on. */
#ifndef SV_UI_CHART_H
#define SV_UI_CHART_H

#include "plot/plot.h"
#include "ui/screen/grid.h"

/* The cells of a chart as it was last drawn, since drawing takes a pass over all its points. A
 * zeroed one holds none. */
struct sv_kept_chart {
	bool drawn, fits;
	struct sv_area area;
	unsigned char palette[sizeof(struct sv_palette)];
	SV_ARRAY(struct sv_cell) cells;
};

/* The first series has that one of the theme's task colours. False, with nothing drawn, if the area
 * is too small. */
bool sv_draw_chart(struct sv_grid *grid, struct sv_area area, struct sv_chart chart, size_t colour);
/* The same, from the kept cells if they suit the area and the palette. Forget them when the chart
 * changes. */
bool sv_draw_kept_chart(struct sv_grid *grid, struct sv_area area, struct sv_chart chart,
			size_t colour, struct sv_kept_chart *kept);
void sv_forget_chart(struct sv_kept_chart *kept);
/* The rows at which the chart looks best across the grid. */
int sv_chart_rows(struct sv_grid *grid, struct sv_chart chart);

#endif
