/* Lays a chart out on a surface, and draws all but its data: axes, ticks, titles and legend. */
#ifndef SV_PLOT_FRAME_H
#define SV_PLOT_FRAME_H

#include "plot/scale.h"
#include "plot/surface.h"

struct sv_plot_frame {
	struct sv_chart chart;
	struct sv_surface *surface;
	struct sv_box box; /* within the axes */
	/* As they are drawn: the x of a distribution is the plot's y. */
	struct sv_plot_scale x, y;
	bool is_horizontal; /* x runs down the left, so that its names can be read, and y across */
	size_t shown;       /* of x's categories */
	double thickness;   /* of a category's bars */
	double limit;       /* the plot's, or NAN if that is too far off to show */
};

/* The surface's height at which the chart looks best. */
double sv_chart_height(struct sv_chart chart, struct sv_surface *surface);
/* `y` says what is measured up the chart. False if the surface is too small. */
bool sv_lay_out(struct sv_plot_frame *frame, struct sv_chart chart, const struct sv_plot_axis *y,
		struct sv_surface *surface);
/* Scales y again, after its axis has come to hold less. */
void sv_rescale_y(struct sv_plot_frame *frame);
/* False when memory runs out. */
bool sv_draw_axes(const struct sv_plot_frame *frame);

/* What is written at the end of a horizontal bar. */
struct sv_bar_label {
	char text[2 * sizeof(struct sv_figure) + 8];
};

struct sv_bar_label sv_bar_label(const struct sv_plot_frame *frame, const struct sv_point *point);

#endif
