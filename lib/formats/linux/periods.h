/* The grid of a periodic thread's releases, from its wake-ups. docs/linux.md gives the method. */
#ifndef SV_LINUX_PERIODS_H
#define SV_LINUX_PERIODS_H

#include "formats/linux/history.h"

/* A period that was fitted keeps its fraction, which adds up over a long trace. */
struct sv_linux_grid {
	int64_t phase_ns;
	double period_ns;
};

struct sv_linux_period {
	double period_ns; /* 0 if there is none */
	size_t wakeups;   /* that it was found from */
};

/* These return false when memory runs out. */
bool sv_linux_find_period(const struct sv_linux_history *history, struct sv_linux_period *found);
/* The grid's period is given, and at least 1. */
bool sv_linux_find_phase(const struct sv_linux_history *history, struct sv_linux_grid *grid);

int64_t sv_linux_release(struct sv_linux_grid grid, int64_t index);
/* The index of the last release at or before a time. */
int64_t sv_linux_index_at(struct sv_linux_grid grid, int64_t time_ns);

#endif
