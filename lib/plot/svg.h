/* A chart as an SVG figure. No two series differ by colour alone. */
#ifndef SV_PLOT_SVG_H
#define SV_PLOT_SVG_H

#include "export/appearance.h"
#include "plot/plot.h"

#include <stdio.h>

/* Unless the appearance has a width, the figure fits a column of a paper. */
bool sv_write_plot_svg(struct sv_chart chart, struct sv_appearance appearance, FILE *out,
		       struct sv_error *error);

#endif
