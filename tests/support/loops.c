#include "tests/support/loops.h"

#include <inttypes.h>
#include <stdlib.h>

enum fault {
	NO_FAULT,
	OVERRUN,
	PREEMPTION,
	LOCK,
	DISK,
	LATE_TIMER,
	FAULTS,
};

static const struct thread fifo = { "ctl", LOOP_TID, 19 }, server = { "ctl", LOOP_TID, -1 },
			   hog = { "hog", 11, 9 }, holder = { "holder", 12, 60 },
			   source = { "source", 13, 15 };

static const struct thread *self(const struct loop *loop)
{
	return loop->plan.kind == LOOP_YIELDING ? &server : &fifo;
}

static int64_t share_of_period(const struct loop *loop, int64_t least_percent, int64_t most_percent)
{
	return random_between(loop->random, loop->plan.period_us * least_percent / 100,
			      loop->plan.period_us * most_percent / 100);
}

static void switch_to(struct loop *loop, const char *state, const struct thread *next)
{
	kernel_switch(&loop->kernel, loop->now_us, 0, state, next);
}

static void dispatch(struct loop *loop)
{
	loop->now_us += random_between(loop->random, 3, 12);
	switch_to(loop, "R", self(loop));
}

static void start_timer(struct loop *loop, int64_t expiry_us)
{
	const int64_t expiry_ns = US(expiry_us) + KERNEL_ORIGIN_S * US(1000000);

	if (loop->plan.records_timers)
		kernel_event(&loop->kernel, loop->now_us, 0,
			     "hrtimer_start: hrtimer=00000000deadbeef function=%s expires=%" PRId64
			     " softexpires=%" PRId64 " mode=ABS",
			     loop->plan.kind == LOOP_TIMERFD ? "timerfd_tmrproc" : "hrtimer_wakeup",
			     expiry_ns, expiry_ns);
}

/* A timer that has already expired fires before the thread gets to sleep, or just after. */
static void sleep_until(struct loop *loop, int64_t expiry_us, int64_t late_us)
{
	const bool sleeps = expiry_us > loop->now_us || random_chance(loop->random, 0.5);

	if (loop->plan.records_calls && loop->plan.kind != LOOP_TIMERFD)
		kernel_event(&loop->kernel, loop->now_us, 0, "sys_clock_nanosleep(which_clock: 1)");
	start_timer(loop, expiry_us);
	if (sleeps)
		switch_to(loop, "S", NULL);
	loop->now_us = expiry_us > loop->now_us ? expiry_us + late_us : loop->now_us;
	loop->now_us += random_between(loop->random, 2, 20);
	if (loop->plan.records_timers)
		kernel_event(
			&loop->kernel, loop->now_us, 1,
			"hrtimer_expire_entry: hrtimer=00000000c0ffee00 function=tick_nohz_handler now=%" PRId64,
			US(loop->now_us) + KERNEL_ORIGIN_S * US(1000000));
	if (loop->plan.records_timers)
		kernel_event(&loop->kernel, loop->now_us, 1,
			     "hrtimer_expire_exit: hrtimer=00000000c0ffee00");
	kernel_timer(&loop->kernel, loop->now_us, 0, self(loop));
	if (sleeps)
		dispatch(loop);
}

/* Another thread, on the other processor, ends a sleep at that time. */
static void sleep_on(struct loop *loop, const struct thread *waker, int64_t until_us)
{
	switch_to(loop, "S", NULL);
	kernel_timer(&loop->kernel, loop->now_us, 1, waker);
	kernel_switch(&loop->kernel, loop->now_us, 1, "R", waker);
	loop->now_us = until_us;
	kernel_wake(&loop->kernel, loop->now_us, 1, self(loop));
	kernel_switch(&loop->kernel, loop->now_us, 1, "S", NULL);
	dispatch(loop);
}

static void read_disk(struct loop *loop, int64_t total_us)
{
	enum {
		READS = 4
	};

	for (int i = 0; i < READS; i++) {
		switch_to(loop, "D", NULL);
		loop->now_us += total_us / READS;
		kernel_timer(&loop->kernel, loop->now_us, 0, self(loop));
		dispatch(loop);
		loop->now_us += 5;
	}
}

static void inject(struct loop *loop, enum fault fault)
{
	/* A stage that is busy is not woken, so its backlog would not show. */
	const int64_t delay_us =
		share_of_period(loop, 30, loop->plan.kind == LOOP_PIPELINE ? 60 : 240);

	if (fault == OVERRUN) {
		loop->now_us += delay_us;
	} else if (fault == PREEMPTION) {
		kernel_timer(&loop->kernel, loop->now_us, 0, &hog);
		switch_to(loop, "R", &hog);
		loop->now_us += delay_us;
		switch_to(loop, "S", self(loop));
	} else if (fault == LOCK) {
		sleep_on(loop, &holder, loop->now_us + delay_us);
	} else if (fault == DISK) {
		read_disk(loop, delay_us);
	}
}

static int64_t first_release_from(const struct loop *loop, int64_t release_us, int64_t time_us)
{
	while (release_us < time_us)
		release_us += loop->plan.period_us;
	return release_us;
}

/* Waits as the loop does for the job after that release, and returns the job's own. */
static int64_t await_release(struct loop *loop, int64_t *timer_us, int64_t late_us)
{
	const enum loop_kind kind = loop->plan.kind;
	int64_t release_us = *timer_us + loop->plan.period_us;

	if (kind == LOOP_SKIPPING || kind == LOOP_YIELDING)
		release_us = first_release_from(loop, release_us, loop->now_us + 30);
	else if (kind == LOOP_RELATIVE)
		release_us = loop->now_us + loop->plan.period_us;
	*timer_us = release_us;
	if (kind == LOOP_PIPELINE) {
		release_us += share_of_period(loop, 0, 1);
		sleep_on(loop, &source, release_us);
	} else if (kind == LOOP_YIELDING) {
		kernel_event(&loop->kernel, loop->now_us, 0, "sys_sched_yield()");
		switch_to(loop, "R", NULL);
		loop->now_us = release_us;
		dispatch(loop);
	} else {
		sleep_until(loop, release_us, late_us);
	}
	/* One read of a timerfd takes all its expiries so far. */
	if (kind == LOOP_TIMERFD)
		*timer_us = first_release_from(loop, release_us, loop->now_us + 1) -
			    loop->plan.period_us;
	return release_us;
}

static void run_job(struct loop *loop, int64_t *timer_us, enum fault fault)
{
	const int64_t work_us = share_of_period(loop, 8, 12);
	const int64_t release_us = await_release(
		loop, timer_us, fault == LATE_TIMER ? share_of_period(loop, 15, 85) : 0);

	loop->now_us += work_us / 2;
	inject(loop, fault);
	if (loop->plan.kind == LOOP_NAPPING) {
		loop->now_us += 250;
		sleep_until(loop, loop->now_us + loop->plan.period_us / 8, 0);
	}
	loop->now_us += work_us / 2;
	REQUIRE(SV_APPEND(loop->jobs, (struct loop_job){ release_us, loop->now_us }));
}

/* A program that starts reads files, and waits for other threads. */
static void start_up(struct loop *loop)
{
	kernel_event(&loop->kernel, loop->now_us, 0,
		     "sched_wakeup_new: comm=ctl pid=%d prio=120 target_cpu=000", LOOP_TID);
	dispatch(loop);
	loop->now_us += share_of_period(loop, 10, 300);
	read_disk(loop, share_of_period(loop, 10, 100));
	sleep_on(loop, &holder, loop->now_us + share_of_period(loop, 10, 100));
	loop->now_us += share_of_period(loop, 10, 300);
}

static void clean_up(struct loop *loop)
{
	sleep_on(loop, &holder, loop->now_us + share_of_period(loop, 10, 300));
	loop->now_us += share_of_period(loop, 10, 300);
	kernel_event(&loop->kernel, loop->now_us, 0, "sched_process_exit: comm=ctl pid=%d prio=120",
		     LOOP_TID);
	switch_to(loop, "X", NULL);
}

void loop_simulate(struct loop *loop, const struct loop_plan *plan, struct random *random)
{
	loop->plan = *plan;
	loop->random = random;
	loop->now_us = 100;
	if (plan->whole_life)
		start_up(loop);
	else
		dispatch(loop);

	int64_t timer_us = loop->now_us + 10;

	for (int64_t i = 0; i < plan->jobs; i++)
		run_job(loop, &timer_us,
			random_chance(random, plan->fault_chance)
				? (enum fault)random_between(random, OVERRUN, FAULTS - 1)
				: NO_FAULT);
	if (plan->whole_life)
		clean_up(loop);
	else
		switch_to(loop, "S", NULL);
}

struct loop_plan loop_random_plan(struct random *random, enum loop_kind kind)
{
	static const int64_t round_us[] = { 4000, 5000, 10000, 16667, 20000, 100000 };
	struct loop_plan plan = { kind, .jobs = random_between(random, 30, 200) };

	plan.period_us = random_chance(random, 0.5)
				 ? round_us[random_below(random, SV_COUNT(round_us))]
				 : random_between(random, 4000, 50000);
	plan.deadline_us = random_chance(random, 0.5) ? plan.period_us : plan.period_us / 2;
	plan.fault_chance = random_chance(random, 0.3)   ? 0
			    : random_chance(random, 0.5) ? 0.02
							 : 0.1;
	plan.records_timers = random_chance(random, 0.4);
	plan.records_calls = random_chance(random, 0.3);
	plan.whole_life = random_chance(random, 0.5);
	return plan;
}

void loop_free(struct loop *loop)
{
	kernel_free(&loop->kernel);
	free(loop->jobs.items);
	*loop = (struct loop){ 0 };
}
