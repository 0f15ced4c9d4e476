/* A wait is a place where one of a thread's jobs may end and the next begin. This finds the waits
 * among the thread's events; whether each really parts two jobs is for jobs/splitter.h. */
#ifndef SV_JOBS_WAITS_H
#define SV_JOBS_WAITS_H

#include "jobs/event.h"

enum {
	/* A timer that had already expired puts a thread to sleep for less than this. */
	SV_BRIEF_WAIT_NS = 200000
};

enum sv_wait_kind {
	SV_WAIT_SLEEP, /* or a recorded yield; it has no length if the thread never got to sleep */
	SV_WAIT_BLOCKED,
	SV_WAIT_RUNNABLE, /* a thread with a budget was off its processor, and may have yielded */
	SV_WAIT_START,    /* the thread is first seen, and is awake */
	SV_WAIT_LOSS,     /* events are missing; it has a length if the thread was asleep */
};

struct sv_wait {
	int64_t from_ns, to_ns;
	int64_t due_ns;  /* its timer's expiry if that is recorded, or else `to_ns` */
	int64_t work_ns; /* all the thread's running time before it */
	uint64_t event;  /* how many of the thread's events came before it */
	struct sv_waker waker;
	uint32_t deferred_ns; /* see sv_thread_event */
	enum sv_wait_kind kind;
	bool recorded;
	bool cut; /* it began before `from_ns`, where the trace does not show */
};

struct sv_waits {
	const struct sv_wait *items;
	size_t count;
};

enum sv_wait_phase {
	SV_WAIT_UNSEEN, /* the thread's state is unknown */
	SV_WAIT_AWAKE,
	SV_WAIT_IN_SLEEP_CALL,
	SV_WAIT_BLOCKED_IN_SLEEP_CALL,
	SV_WAIT_IN_YIELD_CALL,
	SV_WAIT_FOR_WAKEUP,
	SV_WAIT_FOR_DISPATCH,
};

/* Zero it, and set `open.from_ns` to the start of the trace. */
struct sv_wait_finder {
	enum sv_wait_phase phase;
	struct sv_wait open; /* unless the thread is awake */
	uint64_t events;
	int64_t work_ns, latest_ns;
	bool running;
	bool has_budget; /* without one, a yield is no wait */
};

/* Takes the thread's next event, and returns whether it ended a wait. */
bool sv_find_wait(struct sv_wait_finder *finder, const struct sv_thread_event *event,
		  struct sv_wait *wait);

/* How long the thread has run since its last wait began, at a time after its last event. */
static inline int64_t sv_work_since_wait(const struct sv_wait_finder *finder, int64_t time_ns)
{
	return finder->work_ns - finder->open.work_ns +
	       (finder->running ? time_ns - finder->latest_ns : 0);
}

static inline int64_t sv_wait_length(const struct sv_wait *wait)
{
	return wait->to_ns - wait->from_ns;
}

/* Whether a timer may have ended the wait. */
static inline bool sv_wait_is_timed(const struct sv_wait *wait)
{
	return wait->waker.kind == SV_WAKER_TIMER || wait->waker.kind == SV_WAKER_UNKNOWN;
}

#endif
