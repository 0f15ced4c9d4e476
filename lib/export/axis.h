/* The axes of a plot on a canvas. */
#ifndef SV_EXPORT_AXIS_H
#define SV_EXPORT_AXIS_H

#include "export/canvas.h"
#include "model/sink.h"

enum {
	SV_TICK_LENGTH = 3
};

/* Ticks are bare numbers in the unit. Where those would be long, they count from a round base. */
struct sv_time_ticks {
	enum sv_unit unit;
	int64_t base_ns;
};

struct sv_time_ticks sv_time_ticks_for(int64_t start_ns, int64_t length_ns);
/* Adds " (ms)" to an axis's title, and then the base if there is one. */
void sv_add_time_unit(struct sv_text *title, struct sv_time_ticks ticks, bool ascii);
/* A faint line, behind all else. */
void sv_draw_grid_line(struct sv_canvas *canvas, struct sv_box line);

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
