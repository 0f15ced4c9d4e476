/* A grid is a series of releases one period apart. This finds the grid that wake-ups lie on. */
#ifndef SV_JOBS_GRID_H
#define SV_JOBS_GRID_H

#include "base/decimal.h"

#include <math.h>

enum {
	SV_MOST_WAKEUPS = 256, /* that one search takes */
};

/* A period that was fitted keeps its fraction, which adds up over a long trace. */
struct sv_release_grid {
	int64_t phase_ns;  /* a recent release */
	double period_ns;  /* 0 if there is no grid */
	int64_t anchor_ns; /* an early wake-up, from which the period is measured */
};

struct sv_wakeup {
	int64_t time_ns;
	int64_t slept_ns; /* its weight: a long sleep is likelier to have been for a release */
	bool first;       /* its sleep may have lasted any number of periods */
};

/* In order of time. */
struct sv_wakeup_sample {
	struct sv_wakeup items[SV_MOST_WAKEUPS];
	size_t count;
};

/* Returns the grid that accounts for most of the sleep, with a period of 0 if none does. The period
 * that the user gave, and that of the grid so far, are tried first; each may be 0. */
struct sv_release_grid sv_find_grid(const struct sv_wakeup_sample *wakeups, int64_t given_ns,
				    struct sv_release_grid so_far);

bool sv_same_period(double a_ns, double b_ns);
/* How far from its time a wake-up is still on time, where they come that far apart. */
int64_t sv_tolerance_ns(double period_ns);

static inline double sv_periods_until(struct sv_release_grid grid, int64_t time_ns)
{
	return ((double)time_ns - (double)grid.phase_ns + 0.5) / grid.period_ns;
}

/* The release that many whole periods from the grid's phase. */
static inline int64_t sv_release_at(struct sv_release_grid grid, double periods)
{
	const double limit_ns = (double)SV_TIME_LIMIT_NS, since_ns = periods * grid.period_ns;

	return grid.phase_ns + (int64_t)(fabs(since_ns) > limit_ns
						 ? copysign(limit_ns, since_ns)
						 : since_ns + copysign(0.5, since_ns));
}

/* The last release at or before a time. */
static inline int64_t sv_release_before(struct sv_release_grid grid, int64_t time_ns)
{
	return sv_release_at(grid, floor(sv_periods_until(grid, time_ns)));
}

/* The first release after a time. */
static inline int64_t sv_release_after(struct sv_release_grid grid, int64_t time_ns)
{
	return sv_release_at(grid, floor(sv_periods_until(grid, time_ns)) + 1);
}

/* From the nearest release. */
static inline int64_t sv_grid_lateness_ns(struct sv_release_grid grid, int64_t time_ns)
{
	return time_ns - sv_release_at(grid, floor(sv_periods_until(grid, time_ns) + 0.5));
}

#endif
