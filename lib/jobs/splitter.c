#include "jobs/splitter.h"

#include <math.h>

enum {
	/* The phase is itself a wake-up, so another may come a little before its release. */
	MOST_EARLY_NS = 50000,
};

static int64_t index_of_wakeup(struct sv_jobs_grid grid, int64_t time_ns)
{
	return sv_jobs_index_at(grid,
				time_ns + sv_min(sv_jobs_window_ns(grid) / 10, MOST_EARLY_NS));
}

static void open_on_grid(struct sv_jobs_splitter *splitter, int64_t index, int64_t at_latest_ns)
{
	splitter->index = index;
	splitter->on_grid = true;
	sv_jobs_tracker_open(&splitter->job_tracker,
			     sv_min(sv_jobs_release(splitter->grid, index), at_latest_ns),
			     splitter->deadline_ns);
}

/* After a real sleep, the job is that of the wake-up's period; else the thread is catching up.
 * One that overran skips the releases that passed while it ran, but not those after. */
static void open_at_wakeup(struct sv_jobs_splitter *splitter, const struct sv_jobs_event *woken)
{
	const int64_t index = index_of_wakeup(splitter->grid, woken->time_ns);
	int64_t skipped = 0;

	if (splitter->on_grid && index > splitter->index + 1) {
		const int64_t asleep_in =
			index_of_wakeup(splitter->grid, woken->time_ns - woken->slept_ns);

		skipped = sv_max(0, index - sv_max(splitter->index, asleep_in) - 1);
	}
	open_on_grid(splitter,
		     splitter->on_grid && !sv_jobs_ends_rest(woken) ? splitter->index + 1 : index,
		     woken->time_ns);
	splitter->job_tracker.skipped = skipped;
}

static bool is_release(const struct sv_jobs_splitter *splitter, const struct sv_jobs_event *woken)
{
	const int64_t index = index_of_wakeup(splitter->grid, woken->time_ns);

	if (splitter->job_tracker.open && (index <= splitter->index || !sv_jobs_ends_rest(woken)))
		return index > splitter->index;
	return woken->waker == SV_JOBS_BY_INTERRUPT ||
	       (double)woken->time_ns - (double)sv_jobs_release(splitter->grid, index) <
		       splitter->grid.period_ns / 10;
}

bool sv_jobs_starts_job(const struct sv_jobs_splitter *splitter, const struct sv_jobs_event *step)
{
	if (step->kind != SV_JOBS_WOKEN)
		return false;
	switch (splitter->rule) {
	case SV_JOBS_NO_RULE:
		break;
	case SV_JOBS_EVERY_WAKEUP:
		return true;
	case SV_JOBS_INTERRUPT_WAKEUPS:
		return step->waker != SV_JOBS_BY_THREAD;
	case SV_JOBS_PERIODIC:
		return is_release(splitter, step);
	case SV_JOBS_YIELD_LOOP:
	case SV_JOBS_CALLS:
		return !splitter->job_tracker.open;
	}
	return false;
}

/* The open job ends at the sleep that the wake-up ended, or else at the wake-up. */
static void start_job(struct sv_jobs_splitter *splitter, const struct sv_jobs_event *woken)
{
	sv_jobs_tracker_close(&splitter->job_tracker,
			      splitter->job_tracker.asleep ? INT64_MIN : woken->time_ns);
	if (splitter->rule < SV_JOBS_PERIODIC)
		sv_jobs_tracker_open(&splitter->job_tracker, woken->time_ns, splitter->deadline_ns);
	else if (splitter->rule == SV_JOBS_YIELD_LOOP)
		open_on_grid(splitter, index_of_wakeup(splitter->grid, woken->time_ns),
			     woken->time_ns);
	else
		open_at_wakeup(splitter, woken);
}

static bool is_stop(const struct sv_jobs_event *step)
{
	return sv_jobs_is_sleep(step) || step->kind == SV_JOBS_LEFT ||
	       step->kind == SV_JOBS_YIELDED;
}

/* A job of a sched_yield loop ends with the last stop in its period. */
static bool take_stop(struct sv_jobs_splitter *splitter, struct sv_jobs_events steps)
{
	const struct sv_jobs_event *stop = steps.next, *later = stop + 1;
	const int64_t index = sv_jobs_index_at(splitter->grid, stop->time_ns);

	for (; later < steps.end && sv_jobs_index_at(splitter->grid, later->time_ns) <= index;
	     later++)
		if (is_stop(later))
			return true;
	if (later == steps.end && !steps.last)
		return false;
	sv_jobs_tracker_close(&splitter->job_tracker, stop->time_ns);
	if (!sv_jobs_is_sleep(stop))
		open_on_grid(splitter, index + 1, INT64_MAX);
	return true;
}

/* A call ends its job, unless it is a nap that is over before the next release, or another call
 * comes by then. */
static bool take_call(struct sv_jobs_splitter *splitter, struct sv_jobs_events steps)
{
	const struct sv_jobs_event *call = steps.next, *later = call + 1;
	const bool sleeps = later < steps.end && sv_jobs_is_sleep(later) &&
			    later->time_ns - call->time_ns < SV_JOBS_BRIEF_NS;
	const int64_t next_ns = sv_jobs_release(splitter->grid, splitter->index + 1);

	if (sleeps && ++later < steps.end &&
	    index_of_wakeup(splitter->grid, later->time_ns) <= splitter->index)
		return true;
	for (; !sleeps && later < steps.end && later->time_ns < next_ns; later++)
		if (later->kind == SV_JOBS_CALLED)
			return true;
	if (later == steps.end && !steps.last)
		return false;
	sv_jobs_tracker_close(&splitter->job_tracker, call->time_ns);
	splitter->early = sleeps && later < steps.end && !sv_jobs_ends_rest(later);
	if (!sleeps || splitter->early)
		open_on_grid(splitter, splitter->index + 1, INT64_MAX);
	return true;
}

bool sv_jobs_split(struct sv_jobs_splitter *splitter, struct sv_jobs_events steps)
{
	const struct sv_jobs_event *step = steps.next;
	struct sv_jobs_tracker *job_tracker = &splitter->job_tracker;

	if (sv_jobs_starts_job(splitter, step))
		start_job(splitter, step);
	else if (splitter->rule == SV_JOBS_EVERY_WAKEUP && sv_jobs_is_sleep(step))
		sv_jobs_tracker_close(job_tracker, step->time_ns);
	else if (step->kind == SV_JOBS_VANISHED && job_tracker->asleep)
		sv_jobs_stop_splitting(splitter);
	else if (job_tracker->open &&
		 (splitter->rule == SV_JOBS_YIELD_LOOP
			  ? is_stop(step) && !take_stop(splitter, steps)
			  : splitter->rule == SV_JOBS_CALLS && step->kind == SV_JOBS_CALLED &&
				    !take_call(splitter, steps)))
		return false;
	sv_jobs_tracker_take(job_tracker, step);
	splitter->early &= step->kind != SV_JOBS_WOKEN;
	if (step->kind == SV_JOBS_YIELDED && job_tracker->open && !job_tracker->due &&
	    splitter->rule != SV_JOBS_YIELD_LOOP)
		sv_tracker_point_event_since(job_tracker->output->tracker, step->time_ns,
					     SV_POINT_THROTTLED, job_tracker->task, SV_NONE);
	return true;
}

void sv_jobs_stop_splitting(struct sv_jobs_splitter *splitter)
{
	if (splitter->job_tracker.asleep && !splitter->job_tracker.due && !splitter->early)
		sv_jobs_tracker_close(&splitter->job_tracker, INT64_MIN);
	sv_jobs_tracker_drop(&splitter->job_tracker);
}

void sv_jobs_end_splitting(struct sv_jobs_splitter *splitter, int64_t end_ns)
{
	if (splitter->job_tracker.asleep && splitter->rule != SV_JOBS_CALLS)
		sv_jobs_stop_splitting(splitter);
	sv_jobs_tracker_end(&splitter->job_tracker, end_ns);
}

/* A sched_yield loop stops in each period, so a longer silence of a thread that is awake is a loss
 * or an overrun. The longest sleep may be the wait for a program to start. */
enum sv_jobs_rule sv_jobs_choose_rule(struct sv_jobs_grid grid, struct sv_jobs_events steps)
{
	int64_t woken_in = 0, last_index = 0, calls = 0;
	double periods = 0, longest_sleep = 0;

	for (const struct sv_jobs_event *step = steps.next; step < steps.end; step++) {
		if (woken_in) {
			const double passed =
				(double)(step->time_ns - step[-1].time_ns) / grid.period_ns;

			periods += step->slept_ns ? passed : fmin(passed, 1);
			longest_sleep =
				fmax(longest_sleep, (double)step->slept_ns / grid.period_ns);
			calls += step->kind == SV_JOBS_CALLED;
		}
		if (step->kind != SV_JOBS_WOKEN)
			continue;

		const int64_t index = index_of_wakeup(grid, step->time_ns);

		woken_in += !woken_in || index != last_index;
		last_index = index;
	}
	if (calls && 4 * calls >= woken_in)
		return SV_JOBS_CALLS;
	return 4 * (double)woken_in < periods - longest_sleep ? SV_JOBS_YIELD_LOOP
							      : SV_JOBS_PERIODIC;
}

const char *sv_jobs_rule_words(enum sv_jobs_rule rule)
{
	static const char *const words[] = {
		[SV_JOBS_NO_RULE] = NULL,
		[SV_JOBS_EVERY_WAKEUP] = "rule A: every wake-up is a release",
		[SV_JOBS_INTERRUPT_WAKEUPS] = "rule B: wake-ups from interrupts are releases",
		[SV_JOBS_PERIODIC] = "rule C: releases a period apart",
		[SV_JOBS_YIELD_LOOP] = "rule C: a sched_yield loop, one job a period",
		[SV_JOBS_CALLS] = "rule C: releases a period apart, ends at system calls",
	};

	return words[rule];
}
