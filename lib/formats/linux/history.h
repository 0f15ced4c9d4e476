/* What a first pass learns about one thread, for finding its period and its jobs. */
#ifndef SV_LINUX_HISTORY_H
#define SV_LINUX_HISTORY_H

#include "model/sink.h"

enum {
	/* A timer that had already expired puts a thread to sleep for less than this. */
	SV_LINUX_BRIEF_NS = 200000,
};

enum sv_linux_act_kind {
	SV_LINUX_WOKEN,
	SV_LINUX_SLEPT,
	SV_LINUX_LEFT, /* its processor, still runnable */
	SV_LINUX_CALLED,
};

enum sv_linux_waker {
	SV_LINUX_BY_INTERRUPT,
	SV_LINUX_BY_THREAD,
	SV_LINUX_BY_EITHER, /* the line has no flags */
};

struct sv_linux_act {
	int64_t time_ns;
	enum sv_linux_act_kind kind;
	enum sv_linux_waker waker;
};

/* It starts with the thread's first S sleep; if the thread exits, it ends with its last. */
struct sv_linux_history {
	SV_ARRAY(struct sv_linux_act) acts;
	size_t to_last_sleep; /* how many acts end with the last S sleep */
	bool exited;
	int64_t exiting_ns; /* from the end of that sleep to its exit */
};

/* How long the thread had slept when it was woken in that act; 0 if it was awake. */
static inline int64_t sv_linux_sleep_before(const struct sv_linux_history *history, size_t act)
{
	const struct sv_linux_act *woken = &history->acts.items[act];

	return act && woken[-1].kind == SV_LINUX_SLEPT ? woken->time_ns - woken[-1].time_ns : 0;
}

#endif
