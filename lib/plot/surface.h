/* What a chart is drawn on: an SVG canvas, or the cells of a terminal. Coordinates run from the top
 * left, in pixels or in cells. A surface only makes strokes; where they go is decided in lib/plot.
 */
#ifndef SV_PLOT_SURFACE_H
#define SV_PLOT_SURFACE_H

#include "export/canvas.h"

struct sv_spot {
	double x, y;
};

enum sv_label_role {
	SV_LABEL_TICK,
	SV_LABEL_LIMIT,
	SV_LABEL_NAME,
	SV_LABEL_TURNED, /* it reads upwards; cells are never given one */
};

struct sv_label {
	const char *text;
	struct sv_spot at; /* its y is the middle of the line */
	enum sv_anchor anchor;
	enum sv_label_role role;
	double room; /* beyond which it is shortened */
};

/* Each runs across or down a box that has no height or no width. */
enum sv_rule {
	SV_RULE_AXES, /* but this runs down the left of its box, and along the bottom */
	/* These two run through the plot, and have a tick on the axis. */
	SV_RULE_FROM_LEFT,
	SV_RULE_FROM_BOTTOM,
	SV_RULE_ZERO, /* where bars start, if that is not an axis */
	SV_RULE_LIMIT,
	SV_RULE_ERROR,
};

enum sv_growth {
	SV_GROWS_UP,
	SV_GROWS_DOWN,
	SV_GROWS_RIGHT,
	SV_GROWS_LEFT,
};

/* For a marker or a bar, in place of a series. */
#define SV_MISS_SERIES SIZE_MAX

struct sv_surface {
	double width, height;
	double line, space; /* the height of a line of text, and about the width of a digit */
	double grain;       /* points that are closer across than this need not be told apart */
	double marker_size;
	bool cells; /* whatever should look even must take a whole number of units */
	const char *plus_minus;

	double (*width_of)(const struct sv_surface *surface, const char *text);
	void (*label)(struct sv_surface *surface, struct sv_label label);
	void (*rule)(struct sv_surface *surface, struct sv_box box, enum sv_rule rule,
		     size_t series);
	void (*bar)(struct sv_surface *surface, struct sv_box box, enum sv_growth growth,
		    size_t series);
	void (*curve)(struct sv_surface *surface, const struct sv_spot *spots, size_t count,
		      size_t series);
	/* A small one is for a crowd. */
	void (*marker)(struct sv_surface *surface, struct sv_spot spot, size_t series, bool small);
};

#endif
