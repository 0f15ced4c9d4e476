/* A timeline while it is drawn, from the top down. */
#ifndef SV_EXPORT_SVG_FIGURE_H
#define SV_EXPORT_SVG_FIGURE_H

#include "analysis/compare/comparison.h"
#include "analysis/findings/findings.h"
#include "analysis/spans/drawn_tracks.h"
#include "export/axis.h"

#include <math.h>

enum {
	SV_SVG_MARGIN = 4,
};

struct sv_svg_task {
	uint8_t colour;
	bool folded; /* it is in trouble, and shares a lane with others that did not fit */
};

struct sv_svg_run {
	const struct sv_run *run;
	struct sv_misses *misses;
	const struct sv_findings *findings;
	size_t findings_shown; /* in the caption */
	struct sv_drawn_tracks tracks;
	SV_ARRAY(struct sv_svg_task) tasks;
};

struct sv_svg {
	struct sv_canvas canvas;
	struct sv_svg_run runs[SV_SIDES]; /* a single run is the first */
	size_t run_count;
	const struct sv_comparison *comparison; /* NULL for a single run */
	struct sv_range range;
	struct sv_box plot; /* its height is that of the rows so far */
	uint32_t marks;     /* a bit for each enum sv_mark that has been drawn */
};

/* The part of the plot that shows one run's processor, task or track. */
struct sv_svg_lane {
	struct sv_svg *figure;
	const struct sv_svg_run *of;
	double top, height;
};

static inline double sv_svg_x(const struct sv_svg *figure, int64_t time_ns)
{
	return sv_time_x(figure->plot, figure->range, time_ns);
}

/* The length of a pixel column, which is at least 1. */
static inline int64_t sv_svg_column_ns(const struct sv_svg *figure)
{
	return (sv_range_length(figure->range) - 1) / (int64_t)figure->plot.width + 1;
}

/* The pixel column that holds a time in the range. */
static inline struct sv_range sv_svg_column_at(const struct sv_svg *figure, int64_t time_ns)
{
	const int64_t length_ns = sv_svg_column_ns(figure),
		      from_ns = time_ns - (time_ns - figure->range.from_ns) % length_ns;

	return (struct sv_range){ from_ns,
				  from_ns + sv_min(length_ns, figure->range.to_ns - from_ns) };
}

/* The part of the range that a run lasted for. */
static inline struct sv_range sv_svg_extent(const struct sv_svg_lane *lane)
{
	const struct sv_range range = lane->figure->range;

	return (struct sv_range){ range.from_ns, sv_clamp(lane->of->run->registry.info.end_ns,
							  range.from_ns, range.to_ns) };
}

static inline struct sv_box sv_svg_box(const struct sv_svg_lane *lane, struct sv_range range)
{
	const double x = sv_svg_x(lane->figure, range.from_ns);

	return (struct sv_box){ x, lane->top, sv_svg_x(lane->figure, range.to_ns) - x,
				lane->height };
}

#endif
