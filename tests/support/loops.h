/* Simulates one real-time thread, "ctl", in each kind of loop that programs have, and knows its
 * true jobs. Faults are injected at random: overruns, preemptions, late timers, locks and disks. */
#ifndef TESTS_LOOPS_H
#define TESTS_LOOPS_H

#include "tests/support/kernel.h"

enum loop_kind {
	LOOP_ABSOLUTE, /* sleeps until each release, and catches up after an overrun */
	LOOP_SKIPPING, /* likewise, but passes over the releases that it has missed */
	LOOP_NAPPING,  /* an absolute loop whose jobs sleep midway */
	LOOP_TIMERFD,
	LOOP_RELATIVE,
	LOOP_YIELDING, /* under SCHED_DEADLINE, with its calls recorded */
	LOOP_PIPELINE, /* another thread wakes it */
	LOOP_KINDS,
};

enum {
	LOOP_TID = 10
};

struct loop_plan {
	enum loop_kind kind;
	int64_t period_us, deadline_us, jobs;
	double fault_chance;
	bool records_timers, records_calls;
	bool whole_life; /* it is born and exits in the trace, with other work at both ends */
};

struct loop_job {
	int64_t release_us, finish_us;
};

/* Zero it before loop_simulate(). */
struct loop {
	struct loop_plan plan;
	struct kernel kernel;
	SV_ARRAY(struct loop_job) jobs;

	struct random *random;
	int64_t now_us;
};

/* A plan of that kind, with the rest chosen at random. */
struct loop_plan loop_random_plan(struct random *random, enum loop_kind kind);
void loop_simulate(struct loop *loop, const struct loop_plan *plan, struct random *random);
/* Leaves a zeroed loop. */
void loop_free(struct loop *loop);

#endif
