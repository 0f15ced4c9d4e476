/* The grid of a periodic thread's releases, from its wake-ups. docs/guide/linux-jobs.md gives the
 * method. */
#ifndef SV_JOBS_PERIOD_H
#define SV_JOBS_PERIOD_H

#include "jobs/event.h"

enum {
	SV_JOBS_TRUSTED_WAKEUPS = 20,
	SV_JOBS_WAKEUPS_SEARCHED = 256,
};

/* A period that was fitted keeps its fraction, which adds up over a long trace. */
struct sv_jobs_grid {
	int64_t phase_ns;
	double period_ns;
};

struct sv_jobs_wakeup {
	int64_t time_ns, slept_ns;
};

/* The search for a thread's period. A zeroed one has seen no wake-ups. */
struct sv_jobs_period {
	/* With a period of 0 while there is none. Its phase is that of the latest wake-ups. */
	struct sv_jobs_grid grid;
	unsigned version; /* changes with it */
	bool decided;     /* the search is over; a period is only refitted now */
	int64_t wakeups;

	SV_ARRAY(struct sv_jobs_wakeup) list;
	struct sv_jobs_grid fitted;
	double guess_ns;
	int64_t unsampled; /* wake-ups to pass over before the next refit */
};

/* Takes a wake-up that ended a real sleep. False when memory runs out. */
bool sv_jobs_period_add(struct sv_jobs_period *estimator, struct sv_jobs_wakeup wakeup);
/* Decides by the wake-ups up to a time, and frees them. */
void sv_jobs_period_end(struct sv_jobs_period *estimator, int64_t last_ns);

/* Sets the phase of a grid whose period is at least 1, from at most SV_JOBS_WAKEUPS_SEARCHED
 * wake-ups. Returns whether it accounts for most of their sleep. */
bool sv_jobs_find_phase(const struct sv_jobs_wakeup *wakeups, size_t count,
			struct sv_jobs_grid *grid);

bool sv_jobs_same_period(double a_ns, double b_ns);
/* How long after a release a wake-up is still taken to be on the grid. */
int64_t sv_jobs_window_ns(struct sv_jobs_grid grid);
int64_t sv_jobs_release(struct sv_jobs_grid grid, int64_t index);
/* The index of the last release at or before a time. */
int64_t sv_jobs_index_at(struct sv_jobs_grid grid, int64_t time_ns);
/* From the nearest release. */
int64_t sv_jobs_lateness_ns(struct sv_jobs_grid grid, int64_t time_ns);

#endif
