/* What a thread does that bears on its jobs. Its acts begin with its first S sleep. */
#ifndef SV_LINUX_ACTS_H
#define SV_LINUX_ACTS_H

#include "model/sink.h"

enum {
	/* A timer that had already expired puts a thread to sleep for less than this. */
	SV_LINUX_BRIEF_NS = 200000,
};

enum sv_linux_act_kind {
	SV_LINUX_WOKEN,
	SV_LINUX_RAN,
	SV_LINUX_SLEPT,   /* in state S */
	SV_LINUX_STALLED, /* any other sleep */
	SV_LINUX_LEFT,    /* its processor, still runnable */
	SV_LINUX_YIELDED, /* likewise, under SCHED_DEADLINE, to a lesser class; or was throttled */
	SV_LINUX_CALLED,
	SV_LINUX_VANISHED, /* it is not where the trace left it */
};

enum sv_linux_waker {
	SV_LINUX_BY_INTERRUPT,
	SV_LINUX_BY_THREAD,
	SV_LINUX_BY_EITHER, /* the line has no flags */
};

struct sv_linux_act {
	int64_t time_ns;
	int64_t slept_ns; /* before a wake-up; 0 if it was awake */
	union {
		uint32_t processor; /* that it ran on */
		uint32_t delay_ns;  /* from sched_waking to sched_wakeup */
	};
	enum sv_linux_act_kind kind : 8;
	enum sv_linux_waker waker : 8;
};

static inline bool sv_linux_is_sleep(const struct sv_linux_act *act)
{
	return act->kind == SV_LINUX_SLEPT || act->kind == SV_LINUX_STALLED;
}

/* Whether a wake-up ended a real sleep. Only those tell when a thread is released. */
static inline bool sv_linux_ends_rest(const struct sv_linux_act *woken)
{
	return woken->slept_ns >= SV_LINUX_BRIEF_NS;
}

#endif
