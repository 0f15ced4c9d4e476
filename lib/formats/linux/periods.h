/* The grid of a periodic thread's releases, from its wake-ups. docs/formats/linux.md gives the
 * method. */
#ifndef SV_LINUX_PERIODS_H
#define SV_LINUX_PERIODS_H

#include "formats/linux/acts.h"

enum {
	SV_LINUX_TRUSTED_WAKEUPS = 20,
	SV_LINUX_WAKEUPS_SEARCHED = 256,
};

/* A period that was fitted keeps its fraction, which adds up over a long trace. */
struct sv_linux_grid {
	int64_t phase_ns;
	double period_ns;
};

struct sv_linux_wakeup {
	int64_t time_ns, slept_ns;
};

/* The search for a thread's period. A zeroed one has seen no wake-ups. */
struct sv_linux_pace {
	/* With a period of 0 while there is none. Its phase is that of the latest wake-ups. */
	struct sv_linux_grid grid;
	unsigned version; /* changes with it */
	bool decided;     /* the search is over; a period is only refitted now */
	int64_t wakeups;

	SV_ARRAY(struct sv_linux_wakeup) list;
	struct sv_linux_grid fitted;
	double guess_ns;
	int64_t unsampled; /* wake-ups to pass over before the next refit */
};

/* Takes a wake-up that ended a real sleep. False when memory runs out. */
bool sv_linux_pace_add(struct sv_linux_pace *pace, struct sv_linux_wakeup wakeup);
/* Decides by the wake-ups up to a time, and frees them. */
void sv_linux_pace_end(struct sv_linux_pace *pace, int64_t last_ns);

/* Sets the phase of a grid whose period is at least 1, from at most SV_LINUX_WAKEUPS_SEARCHED
 * wake-ups. Returns whether it accounts for most of their sleep. */
bool sv_linux_find_phase(const struct sv_linux_wakeup *wakeups, size_t count,
			 struct sv_linux_grid *grid);

bool sv_linux_same_period(double a_ns, double b_ns);
/* How long after a release a wake-up is still taken to be on the grid. */
int64_t sv_linux_window_ns(struct sv_linux_grid grid);
int64_t sv_linux_release(struct sv_linux_grid grid, int64_t index);
/* The index of the last release at or before a time. */
int64_t sv_linux_index_at(struct sv_linux_grid grid, int64_t time_ns);
/* From the nearest release. */
int64_t sv_linux_lateness_ns(struct sv_linux_grid grid, int64_t time_ns);

#endif
