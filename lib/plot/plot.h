/* The points of a plot, and what they measure. It knows nothing of traces or of drawing. */
#ifndef SV_PLOT_PLOT_H
#define SV_PLOT_PLOT_H

#include "base/string_list.h"
#include "base/text.h"

#include <math.h>

enum {
	/* As many as can be told apart without colour. */
	SV_MOST_SERIES = 24,
	SV_MOST_CATEGORIES = 200,
};

enum sv_plot_kind {
	SV_PLOT_LINE,
	SV_PLOT_POINTS,
	SV_PLOT_BARS,
	/* These two show how y is distributed, and have no use for x. */
	SV_PLOT_HISTOGRAM,
	SV_PLOT_CDF,
	SV_PLOT_KINDS,
};

enum sv_quantity {
	SV_QUANTITY_NUMBER,
	SV_QUANTITY_TIME,  /* in nanoseconds */
	SV_QUANTITY_SHARE, /* written as a percentage */
	/* A value of these two is an index into the axis's categories. */
	SV_QUANTITY_NAME,
	SV_QUANTITY_NUMERAL, /* a number that only names something, such as a processor's */
};

struct sv_plot_axis {
	enum sv_quantity quantity;
	struct sv_text title;
	const char *unit; /* of a number; or NULL */
	struct sv_strings categories;
	double least, most; /* the first is the greater while there are no values */
	bool fractional;    /* some value is not whole */
};

struct sv_point {
	double x, y; /* y is NAN where it is unknown, which breaks a line */
	float error; /* half the length of its error bar */
	bool marked; /* as a miss */
};

struct sv_plot_series {
	struct sv_text name;
	SV_ARRAY(struct sv_point) points; /* in any order */
	size_t known;                     /* of those, the ones that have a y */
};

struct sv_plot {
	struct sv_plot_axis x, y;
	double limit; /* a whole y to draw a line at, such as a deadline; or NAN */
	struct sv_plot_series series[SV_MOST_SERIES];
	size_t series_count;
	bool has_legend;
	struct sv_text legend_title;
};

/* One way to draw a plot. */
struct sv_chart {
	const struct sv_plot *plot;
	enum sv_plot_kind kind;
	/* If not NULL, the chart is a small one: this replaces the titles of its axes, which end
	 * at the data and have the unit in each label. */
	const char *caption;
};

const char *sv_plot_kind_name(enum sv_plot_kind kind);
/* Fails with the list of names. */
bool sv_plot_kind_named(const char *name, size_t length, enum sv_plot_kind *kind,
			struct sv_error *error);

struct sv_plot sv_empty_plot(void);
/* It may be given a zeroed plot. */
void sv_plot_free(struct sv_plot *plot);

static inline bool sv_is_distribution(enum sv_plot_kind kind)
{
	return kind >= SV_PLOT_HISTOGRAM;
}

static inline bool sv_has_categories(const struct sv_plot_axis *axis)
{
	return axis->quantity >= SV_QUANTITY_NAME;
}

static inline void sv_axis_include(struct sv_plot_axis *axis, double value)
{
	axis->least = value < axis->least ? value : axis->least;
	axis->most = value > axis->most ? value : axis->most;
	axis->fractional |= fabs(value) < 0x1p52 && value != (double)(int64_t)value;
}

/* False when memory runs out. */
static inline bool sv_plot_add(struct sv_plot *plot, size_t series, struct sv_point point)
{
	sv_axis_include(&plot->x, point.x);
	if (!isnan(point.y)) {
		sv_axis_include(&plot->y, point.y - point.error);
		if (point.error > 0)
			sv_axis_include(&plot->y, point.y + point.error);
		plot->series[series].known++;
	}
	return SV_APPEND(plot->series[series].points, point);
}

#endif
