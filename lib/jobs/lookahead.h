/* Holds a thread's waits until it is known by which rhythm to split them: until one comes that is
 * plainly a release, or until enough have come to show a new rhythm. */
#ifndef SV_JOBS_LOOKAHEAD_H
#define SV_JOBS_LOOKAHEAD_H

#include "jobs/rhythm.h"

enum {
	SV_MOST_HELD = 1 << 14, /* waits, and likewise events */
};

/* A zeroed lookahead has seen no waits. */
struct sv_lookahead {
	/* Its user sets these. */
	int64_t given_ns; /* the period that the user gave, or 0 */
	bool wanted; /* the thread's jobs are; if not, its rhythm is looked at ever less often */
	bool starting_up; /* its waits may be those of a program that has yet to enter its loop */
	bool has_slept;
	bool is_normal; /* it has never had a real-time priority of its own */

	/* Its user splits the waits from `split` to `ready`, by `rhythm`, after each call. */
	SV_ARRAY(struct sv_wait) waits;
	size_t split, ready;
	struct sv_rhythm rhythm;
	struct sv_rhythm former; /* after a change of rhythm, until its user clears the rule */

	size_t held_sleeps;
	unsigned failed_searches;
	int64_t wait_count, last_refit, next_refit;
};

/* False when memory runs out. */
bool sv_lookahead_add(struct sv_lookahead *lookahead, const struct sv_wait *wait);
/* For when no more can be held, or none will follow. Call it until it returns false, and then split
 * the remaining waits by `rhythm`. */
bool sv_lookahead_drain(struct sv_lookahead *lookahead);
/* Drops all the waits, and keeps the rhythm. */
void sv_lookahead_clear(struct sv_lookahead *lookahead);

#endif
