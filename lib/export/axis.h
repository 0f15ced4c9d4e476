/* The axes of a plot on a canvas. */
#ifndef SV_EXPORT_AXIS_H
#define SV_EXPORT_AXIS_H

#include "export/canvas.h"
#include "model/sink.h"

/* Where a time lies across a plot that shows the range. One outside it lies on an edge. */
double sv_time_x(struct sv_box plot, struct sv_range range, int64_t time_ns);
/* Draws ticks under the plot, in the unit of the range's length, and grid lines behind it. The
 * origin is added to the times. Returns the height used. */
double sv_draw_time_axis(struct sv_canvas *canvas, struct sv_box plot, struct sv_range range,
			 int64_t origin_ns);

struct sv_value_scale {
	double lowest, highest;
};

/* Where a value lies up a plot. If the scale has one value, that lies in the middle. */
double sv_value_y(struct sv_box plot, struct sv_value_scale scale, double value);
struct sv_figure sv_value_label(double value);
/* Labels values to the left of the plot, each with a grid line. One that would touch the label of
 * an earlier one is left out. */
void sv_draw_value_axis(struct sv_canvas *canvas, struct sv_box plot, struct sv_value_scale scale,
			const double *values, size_t count);

#endif
