/* Charts of a plain series of points. They know nothing of traces, and draw nothing in an area that
 * is too small. The first row of the area is for the title. */
#ifndef SV_UI_CHART_H
#define SV_UI_CHART_H

#include "base/units.h"
#include "ui/screen/grid.h"

struct sv_chart_point {
	double x, y;
};

struct sv_chart_points {
	SV_ARRAY(struct sv_chart_point) list; /* in any order */
};

struct sv_chart_series {
	/* A marked point is drawn as a miss. Its y may be NAN, and then only its mark is drawn. No
	 * y is negative. */
	struct sv_chart_points plain, marked;
	size_t count;           /* of those that have a y */
	double least_y, most_y; /* if there are any */

	double from_x, to_x;
	double limit; /* a y to draw a line at, such as a deadline; or NAN */
	struct sv_figure (*x_label)(double x), (*y_label)(double y);
	size_t colour; /* an index into the theme's task colours */
};

void sv_chart_add(struct sv_chart_series *series, double x, double y, bool marked);
/* Leaves it zeroed. */
void sv_chart_series_free(struct sv_chart_series *series);

/* A bar for each column, as high as the largest y in it. */
void sv_draw_peaks(struct sv_grid *grid, struct sv_area area, const char *title,
		   const struct sv_chart_series *series);
/* How many points have each y; and the share of them that have at most that y. */
void sv_draw_histogram(struct sv_grid *grid, struct sv_area area, const char *title,
		       const struct sv_chart_series *series);
void sv_draw_cdf(struct sv_grid *grid, struct sv_area area, const char *title,
		 const struct sv_chart_series *series);

#endif
