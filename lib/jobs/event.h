/* What a thread does that bears on its jobs. Its steps begin with its first S sleep. */
#ifndef SV_JOBS_EVENT_H
#define SV_JOBS_EVENT_H

#include "model/sink.h"

enum {
	/* A timer that had already expired puts a thread to sleep for less than this. */
	SV_JOBS_BRIEF_NS = 200000,
};

enum sv_jobs_event_kind {
	SV_JOBS_WOKEN,
	SV_JOBS_RAN,
	SV_JOBS_SLEPT,   /* in state S */
	SV_JOBS_STALLED, /* any other sleep */
	SV_JOBS_LEFT,    /* its processor, still runnable */
	SV_JOBS_YIELDED, /* likewise, under SCHED_DEADLINE, to a lesser class; or was throttled */
	SV_JOBS_CALLED,
	SV_JOBS_VANISHED, /* it is not where the trace left it */
};

enum sv_jobs_waker {
	SV_JOBS_BY_INTERRUPT,
	SV_JOBS_BY_THREAD,
	SV_JOBS_BY_EITHER, /* the line has no flags */
};

struct sv_jobs_event {
	int64_t time_ns;
	int64_t slept_ns; /* before a wake-up; 0 if it was awake */
	union {
		uint32_t processor; /* that it ran on */
		uint32_t delay_ns;  /* from sched_waking to sched_wakeup */
	};
	enum sv_jobs_event_kind kind : 8;
	enum sv_jobs_waker waker : 8;
};

static inline bool sv_jobs_is_sleep(const struct sv_jobs_event *step)
{
	return step->kind == SV_JOBS_SLEPT || step->kind == SV_JOBS_STALLED;
}

/* Whether a wake-up ended a real sleep. Only those tell when a thread is released. */
static inline bool sv_jobs_ends_rest(const struct sv_jobs_event *woken)
{
	return woken->slept_ns >= SV_JOBS_BRIEF_NS;
}

#endif
