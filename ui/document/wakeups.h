/* The longest waits from a wake-up to a dispatch. Where no deadline is known they stand in for
 * the misses. Each is a job with no number, released at the wake-up and ended by the dispatch. */
#ifndef SV_UI_WAKEUPS_H
#define SV_UI_WAKEUPS_H

#include "analysis/run.h"

enum {
	SV_MOST_WAKEUPS = 200
};

struct sv_wakeups {
	size_t count;
	size_t samples_seen; /* the store's samples so far; the search resumes there */
	struct sv_job worst[SV_MOST_WAKEUPS]; /* longest first */
};

void sv_find_wakeups(const struct sv_run *run, struct sv_wakeups *wakeups);

#endif
