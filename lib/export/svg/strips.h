/* Strips: a frequency, a number of cores or a counter, as a step line with labelled levels. */
#ifndef SV_EXPORT_SVG_STRIPS_H
#define SV_EXPORT_SVG_STRIPS_H

#include "analysis/metrics/intervals.h"
#include "export/svg/figure.h"

enum {
	SV_MOST_LABELLED_LEVELS = 16
};

/* The values that are labelled: the highest, the lowest, then those that were held longest. */
struct sv_svg_levels {
	double values[SV_MOST_LABELLED_LEVELS];
	size_t count;
};

/* Of a cluster in every run that has it, so that the runs share a scale. False when memory runs
 * out. */
bool sv_svg_find_levels(const struct sv_svg *figure, const uint32_t clusters[SV_SIDES],
			enum sv_interval_kind kind, struct sv_svg_levels *levels);
/* The height that keeps the labels apart, up to that many lines of them. */
double sv_svg_strip_height(const struct sv_svg *figure, const struct sv_svg_levels *levels,
			   int most_lines);

struct sv_svg_strip {
	const struct sv_gauge *gauge;
	const struct sv_svg_levels *levels;
	uint32_t colour;
	/* If it is above 0, the value is this less the gauge's, which is 0 before its first point.
	 */
	double total;
};

void sv_svg_draw_strip(const struct sv_svg_lane *lane, struct sv_svg_strip strip);

#endif
