/* What happens to one thread, as far as it bears on the thread's jobs. */
#ifndef SV_JOBS_EVENT_H
#define SV_JOBS_EVENT_H

#include "model/sink.h"

enum sv_thread_event_kind {
	SV_THREAD_WOKEN, /* perhaps before it had got to sleep */
	SV_THREAD_RUNS,
	SV_THREAD_PREEMPTED,
	SV_THREAD_THROTTLED,   /* it gave way to a lesser class: it yielded, or spent its budget */
	SV_THREAD_SLEEPS,      /* as it would to wait for its next job; state S in Linux */
	SV_THREAD_BLOCKS,      /* uninterruptibly, as for a disk; state D in Linux */
	SV_THREAD_CALLS_SLEEP, /* it entered a call that sleeps until a time */
	SV_THREAD_CALLS_YIELD, /* it entered a call that gives up this period's budget */
	SV_THREAD_LOST,        /* some of its events are missing from here on */
};

enum sv_waker_kind {
	SV_WAKER_TIMER, /* or an interrupt of which nothing more is known */
	SV_WAKER_DEVICE,
	SV_WAKER_THREAD,
	SV_WAKER_UNKNOWN, /* a thread, or an interrupt that came while that thread ran */
};

struct sv_waker {
	enum sv_waker_kind kind;
	uint32_t id; /* it tells wakers of one kind apart; SV_NONE if nothing does */
};

struct sv_thread_event {
	int64_t time_ns;
	enum sv_thread_event_kind kind;
	union {
		uint32_t cpu;      /* that it runs on */
		bool has_budget;   /* where it is preempted or throttled */
		uint32_t delay_ns; /* from the start of a wake-up until the thread is ready */
	};
	struct sv_waker waker;
	uint32_t deferred_ns; /* how long the thread that runs its timer had waited to run */
	int64_t expiry_ns; /* of the timer that woke it, as the trace records it; or SV_UNKNOWN */
};

#endif
