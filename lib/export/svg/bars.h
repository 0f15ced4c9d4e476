/* Draws the slices of a lane. One that is a pixel wide is drawn exactly. Finer ones are summed up
 * for each pixel column, as a bar whose height is the share of the column that they took. */
#ifndef SV_EXPORT_SVG_BARS_H
#define SV_EXPORT_SVG_BARS_H

#include "export/svg/figure.h"

enum sv_bars_kind {
	SV_BARS_OF_TASK,
	SV_BARS_OF_PROCESSOR,
	SV_BARS_OF_SPANS,
	SV_BARS_OF_INTERRUPTS,
};

struct sv_svg_bars {
	enum sv_bars_kind kind;
	const struct sv_lane *slices;
	uint32_t task;                 /* whose lane it is, for SV_BARS_OF_TASK */
	const struct sv_times *misses; /* that labels keep clear of, or NULL */
};

/* Returns how many bars it labelled. */
size_t sv_svg_draw_bars(const struct sv_svg_lane *lane, struct sv_svg_bars bars);
/* Draws the mean load of those processors. */
void sv_svg_draw_load(const struct sv_svg_lane *lane, const uint32_t *cpus, size_t count);

#endif
