/* Draws the histogram of a set of times, with the deadline on it. */
#ifndef SV_UI_HISTOGRAM_H
#define SV_UI_HISTOGRAM_H

#include "analysis/metrics/stats.h"
#include "ui/screen/grid.h"

struct sv_distribution {
	SV_ARRAY(int64_t) in_time, missed;
	const struct sv_times *sorted; /* borrowed, in place of those; or NULL */
	int64_t deadline_ns;           /* or SV_UNKNOWN */
	const char *noun,
		*note; /* what is counted; and what to say if there is no deadline, or NULL */
	size_t colour; /* an index into the theme's task colours */
	bool of_wakeups;
};

size_t sv_distribution_count(const struct sv_distribution *times);
void sv_draw_histogram(struct sv_grid *grid, struct sv_area area,
		       const struct sv_distribution *times);

#endif
