/* Draws each kind of chart. What is drawn is bounded by the surface's size, however many points
 * there are, and no point that stands out is lost. */
#ifndef SV_PLOT_DRAW_H
#define SV_PLOT_DRAW_H

#include "plot/frame.h"

/* Fails with SV_ERROR_ARGUMENT, and draws nothing, if the surface is too small. */
bool sv_draw_plot(struct sv_chart chart, struct sv_surface *surface, struct sv_error *error);

#endif
