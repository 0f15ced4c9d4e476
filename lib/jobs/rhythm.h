/* A thread's rhythm is how its jobs are released, as a stretch of its waits shows it.
 * docs/internals/methods.md gives the method. */
#ifndef SV_JOBS_RHYTHM_H
#define SV_JOBS_RHYTHM_H

#include "jobs/grid.h"
#include "jobs/waits.h"

enum {
	/* Fewer than this can fit a rhythm by chance, so they must fit it closely. */
	SV_CONVINCING_RELEASES = 10
};

enum sv_release_rule {
	SV_RULE_NONE,
	SV_RULE_GRID,           /* a timer releases it at times one period apart */
	SV_RULE_RELATIVE_SLEEP, /* a timer releases it a set time after each job */
	SV_RULE_WAKEUP,         /* neither: it is released when it is woken */
};

struct sv_rhythm {
	enum sv_release_rule rule;
	enum sv_wait_kind wait_kind; /* these end its jobs, as well as sleeps */
	struct sv_waker releaser;    /* see sv_has_no_releaser() */
	/* Under other rules than SV_RULE_GRID, it has only the usual time between releases, if any.
	 */
	struct sv_release_grid grid;
	int64_t sleep_ns;     /* of a relative sleep */
	int64_t nap_ns;       /* of a timed sleep that many jobs have midway, or 0 */
	int64_t work_ns;      /* of a usual job */
	int64_t brief_ns;     /* a shorter wait was for something that had already happened */
	int64_t tolerance_ns; /* a wake-up that near its time is on the rhythm */
	int64_t jitter_ns;    /* a wake-up that near its time is as prompt as the others */
	size_t evidence;      /* how many of the waits were on the rhythm */
	size_t catch_ups;     /* between two sleeps on a grid, if most of them have that many */
};

/* `given_ns` is the period that the user gave, or 0. A thread that `has_slept` has at some time
 * waited in SV_WAIT_SLEEP. The rule is never SV_RULE_NONE. */
struct sv_rhythm sv_find_rhythm(struct sv_waits waits, int64_t given_ns, bool has_slept,
				const struct sv_rhythm *so_far);

/* Whether timers release the thread, at times that show no rhythm. */
static inline bool sv_is_irregular_timer(const struct sv_rhythm *rhythm)
{
	return rhythm->rule == SV_RULE_WAKEUP && rhythm->releaser.kind == SV_WAKER_TIMER;
}

/* Whether no waker stands out, so that any may release the thread. */
static inline bool sv_has_no_releaser(const struct sv_rhythm *rhythm)
{
	return rhythm->releaser.kind == SV_WAKER_THREAD && rhythm->releaser.id == SV_NONE;
}

/* Whether the wait is of a kind that ends the thread's jobs. */
static inline bool sv_may_end_job(const struct sv_rhythm *rhythm, const struct sv_wait *wait)
{
	return wait->kind == SV_WAIT_SLEEP || wait->kind == rhythm->wait_kind;
}

static inline bool sv_is_brief(const struct sv_rhythm *rhythm, const struct sv_wait *wait)
{
	return !wait->cut && sv_wait_length(wait) < rhythm->brief_ns;
}

/* Whether the thread asked to sleep until a time that had passed. `wait` may be NULL. */
static inline bool sv_is_catch_up(const struct sv_rhythm *rhythm, const struct sv_wait *wait)
{
	return wait && wait->kind == SV_WAIT_SLEEP && sv_wait_is_timed(wait) &&
	       sv_is_brief(rhythm, wait);
}

/* Whether the wait was ended by what releases the thread. */
bool sv_is_from_releaser(const struct sv_rhythm *rhythm, const struct sv_wait *wait);
/* Whether it was also a real wait that ended when a release was due. */
bool sv_is_on_rhythm(const struct sv_rhythm *rhythm, const struct sv_wait *wait);
bool sv_is_usual_nap(const struct sv_rhythm *rhythm, const struct sv_wait *wait);
/* Whether the wait is a release whatever follows it. */
bool sv_is_plain_release(const struct sv_rhythm *rhythm, const struct sv_wait *wait);
/* When a thread that went to sleep then should be released, or SV_UNKNOWN. */
int64_t sv_expected_release_ns(const struct sv_rhythm *rhythm, int64_t asleep_ns);

#endif
