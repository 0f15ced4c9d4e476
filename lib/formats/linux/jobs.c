#include "formats/linux/jobs.h"

#include <math.h>

enum {
	/* The phase is itself a wake-up, so another may come a little before its release. */
	MOST_EARLY_NS = 50000,
};

static int64_t index_of_wakeup(struct sv_linux_grid grid, int64_t time_ns)
{
	return sv_linux_index_at(grid,
				 time_ns + sv_min(sv_linux_window_ns(grid) / 10, MOST_EARLY_NS));
}

static void open_on_grid(struct sv_linux_cutter *cutter, int64_t index, int64_t at_latest_ns)
{
	cutter->index = index;
	cutter->on_grid = true;
	sv_linux_ledger_open(&cutter->ledger,
			     sv_min(sv_linux_release(cutter->grid, index), at_latest_ns),
			     cutter->deadline_ns);
}

/* After a real sleep, the job is that of the wake-up's period; else the thread is catching up.
 * One that overran skips the releases that passed while it ran, but not those after. */
static void open_at_wakeup(struct sv_linux_cutter *cutter, const struct sv_linux_act *woken)
{
	const int64_t index = index_of_wakeup(cutter->grid, woken->time_ns);
	int64_t skipped = 0;

	if (cutter->on_grid && index > cutter->index + 1) {
		const int64_t asleep_in =
			index_of_wakeup(cutter->grid, woken->time_ns - woken->slept_ns);

		skipped = sv_max(0, index - sv_max(cutter->index, asleep_in) - 1);
	}
	open_on_grid(cutter,
		     cutter->on_grid && !sv_linux_ends_rest(woken) ? cutter->index + 1 : index,
		     woken->time_ns);
	cutter->ledger.skipped = skipped;
}

static bool is_release(const struct sv_linux_cutter *cutter, const struct sv_linux_act *woken)
{
	const int64_t index = index_of_wakeup(cutter->grid, woken->time_ns);

	if (cutter->ledger.open && (index <= cutter->index || !sv_linux_ends_rest(woken)))
		return index > cutter->index;
	return woken->waker == SV_LINUX_BY_INTERRUPT ||
	       (double)woken->time_ns - (double)sv_linux_release(cutter->grid, index) <
		       cutter->grid.period_ns / 10;
}

bool sv_linux_starts_job(const struct sv_linux_cutter *cutter, const struct sv_linux_act *act)
{
	if (act->kind != SV_LINUX_WOKEN)
		return false;
	switch (cutter->rule) {
	case SV_LINUX_NO_RULE:
		break;
	case SV_LINUX_EVERY_WAKEUP:
		return true;
	case SV_LINUX_INTERRUPT_WAKEUPS:
		return act->waker != SV_LINUX_BY_THREAD;
	case SV_LINUX_PERIODIC:
		return is_release(cutter, act);
	case SV_LINUX_YIELD_LOOP:
	case SV_LINUX_CALLS:
		return !cutter->ledger.open;
	}
	return false;
}

/* The open job ends at the sleep that the wake-up ended, or else at the wake-up. */
static void start_job(struct sv_linux_cutter *cutter, const struct sv_linux_act *woken)
{
	sv_linux_ledger_close(&cutter->ledger, cutter->ledger.asleep ? INT64_MIN : woken->time_ns);
	if (cutter->rule < SV_LINUX_PERIODIC)
		sv_linux_ledger_open(&cutter->ledger, woken->time_ns, cutter->deadline_ns);
	else if (cutter->rule == SV_LINUX_YIELD_LOOP)
		open_on_grid(cutter, index_of_wakeup(cutter->grid, woken->time_ns), woken->time_ns);
	else
		open_at_wakeup(cutter, woken);
}

static bool is_stop(const struct sv_linux_act *act)
{
	return sv_linux_is_sleep(act) || act->kind == SV_LINUX_LEFT ||
	       act->kind == SV_LINUX_YIELDED;
}

/* A job of a sched_yield loop ends with the last stop in its period. */
static bool take_stop(struct sv_linux_cutter *cutter, struct sv_linux_acts acts)
{
	const struct sv_linux_act *stop = acts.next, *later = stop + 1;
	const int64_t index = sv_linux_index_at(cutter->grid, stop->time_ns);

	for (; later < acts.end && sv_linux_index_at(cutter->grid, later->time_ns) <= index;
	     later++)
		if (is_stop(later))
			return true;
	if (later == acts.end && !acts.last)
		return false;
	sv_linux_ledger_close(&cutter->ledger, stop->time_ns);
	if (!sv_linux_is_sleep(stop))
		open_on_grid(cutter, index + 1, INT64_MAX);
	return true;
}

/* A call ends its job, unless it is a nap that is over before the next release, or another call
 * comes by then. */
static bool take_call(struct sv_linux_cutter *cutter, struct sv_linux_acts acts)
{
	const struct sv_linux_act *call = acts.next, *later = call + 1;
	const bool sleeps = later < acts.end && sv_linux_is_sleep(later) &&
			    later->time_ns - call->time_ns < SV_LINUX_BRIEF_NS;
	const int64_t next_ns = sv_linux_release(cutter->grid, cutter->index + 1);

	if (sleeps && ++later < acts.end &&
	    index_of_wakeup(cutter->grid, later->time_ns) <= cutter->index)
		return true;
	for (; !sleeps && later < acts.end && later->time_ns < next_ns; later++)
		if (later->kind == SV_LINUX_CALLED)
			return true;
	if (later == acts.end && !acts.last)
		return false;
	sv_linux_ledger_close(&cutter->ledger, call->time_ns);
	cutter->early = sleeps && later < acts.end && !sv_linux_ends_rest(later);
	if (!sleeps || cutter->early)
		open_on_grid(cutter, cutter->index + 1, INT64_MAX);
	return true;
}

bool sv_linux_cut(struct sv_linux_cutter *cutter, struct sv_linux_acts acts)
{
	const struct sv_linux_act *act = acts.next;
	struct sv_linux_ledger *ledger = &cutter->ledger;

	if (sv_linux_starts_job(cutter, act))
		start_job(cutter, act);
	else if (cutter->rule == SV_LINUX_EVERY_WAKEUP && sv_linux_is_sleep(act))
		sv_linux_ledger_close(ledger, act->time_ns);
	else if (act->kind == SV_LINUX_VANISHED && ledger->asleep)
		sv_linux_stop_cutting(cutter);
	else if (ledger->open &&
		 (cutter->rule == SV_LINUX_YIELD_LOOP
			  ? is_stop(act) && !take_stop(cutter, acts)
			  : cutter->rule == SV_LINUX_CALLS && act->kind == SV_LINUX_CALLED &&
				    !take_call(cutter, acts)))
		return false;
	sv_linux_ledger_take(ledger, act);
	cutter->early &= act->kind != SV_LINUX_WOKEN;
	if (act->kind == SV_LINUX_YIELDED && ledger->open && !ledger->due &&
	    cutter->rule != SV_LINUX_YIELD_LOOP)
		sv_tracker_point_event_since(ledger->outlet->tracker, act->time_ns,
					     SV_POINT_THROTTLED, ledger->task, SV_NONE);
	return true;
}

void sv_linux_stop_cutting(struct sv_linux_cutter *cutter)
{
	if (cutter->ledger.asleep && !cutter->ledger.due && !cutter->early)
		sv_linux_ledger_close(&cutter->ledger, INT64_MIN);
	sv_linux_ledger_drop(&cutter->ledger);
}

void sv_linux_end_cutting(struct sv_linux_cutter *cutter, int64_t end_ns)
{
	if (cutter->ledger.asleep && cutter->rule != SV_LINUX_CALLS)
		sv_linux_stop_cutting(cutter);
	sv_linux_ledger_end(&cutter->ledger, end_ns);
}

/* A sched_yield loop stops in each period, so a longer silence of a thread that is awake is a loss
 * or an overrun. The longest sleep may be the wait for a program to start. */
enum sv_linux_rule sv_linux_choose_rule(struct sv_linux_grid grid, struct sv_linux_acts acts)
{
	int64_t woken_in = 0, last_index = 0, calls = 0;
	double periods = 0, longest_sleep = 0;

	for (const struct sv_linux_act *act = acts.next; act < acts.end; act++) {
		if (woken_in) {
			const double passed =
				(double)(act->time_ns - act[-1].time_ns) / grid.period_ns;

			periods += act->slept_ns ? passed : fmin(passed, 1);
			longest_sleep = fmax(longest_sleep, (double)act->slept_ns / grid.period_ns);
			calls += act->kind == SV_LINUX_CALLED;
		}
		if (act->kind != SV_LINUX_WOKEN)
			continue;

		const int64_t index = index_of_wakeup(grid, act->time_ns);

		woken_in += !woken_in || index != last_index;
		last_index = index;
	}
	if (calls && 4 * calls >= woken_in)
		return SV_LINUX_CALLS;
	return 4 * (double)woken_in < periods - longest_sleep ? SV_LINUX_YIELD_LOOP
							      : SV_LINUX_PERIODIC;
}

const char *sv_linux_rule_words(enum sv_linux_rule rule)
{
	static const char *const words[] = {
		[SV_LINUX_NO_RULE] = NULL,
		[SV_LINUX_EVERY_WAKEUP] = "rule A: every wake-up is a release",
		[SV_LINUX_INTERRUPT_WAKEUPS] = "rule B: wake-ups from interrupts are releases",
		[SV_LINUX_PERIODIC] = "rule C: releases a period apart",
		[SV_LINUX_YIELD_LOOP] = "rule C: a sched_yield loop, one job a period",
		[SV_LINUX_CALLS] = "rule C: releases a period apart, ends at system calls",
	};

	return words[rule];
}
