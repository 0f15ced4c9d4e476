#include "jobs/waits.h"

static void open_wait(struct sv_wait_finder *finder, enum sv_wait_kind kind,
		      enum sv_wait_phase phase)
{
	finder->open = (struct sv_wait){ .from_ns = finder->latest_ns,
					 .work_ns = finder->work_ns,
					 .event = finder->events,
					 .waker = { SV_WAKER_TIMER, SV_NONE },
					 .kind = kind };
	finder->phase = phase;
}

static bool close_wait(struct sv_wait_finder *finder, int64_t time_ns, struct sv_wait *wait)
{
	*wait = finder->open;
	wait->to_ns = wait->due_ns = time_ns;
	finder->phase = SV_WAIT_AWAKE;
	return true;
}

static bool take_wakeup(struct sv_wait_finder *finder, const struct sv_thread_event *event,
			struct sv_wait *wait)
{
	if (finder->phase == SV_WAIT_BLOCKED_IN_SLEEP_CALL) {
		finder->phase = SV_WAIT_IN_SLEEP_CALL;
		return false;
	}
	if (finder->phase == SV_WAIT_UNSEEN)
		finder->open =
			(struct sv_wait){ .from_ns = sv_min(finder->open.from_ns, event->time_ns),
					  .work_ns = finder->work_ns,
					  .event = finder->events,
					  .cut = true };
	else if (finder->phase == SV_WAIT_AWAKE || finder->phase == SV_WAIT_FOR_DISPATCH)
		open_wait(finder, SV_WAIT_SLEEP, SV_WAIT_FOR_WAKEUP);
	close_wait(finder, event->time_ns, wait);
	wait->waker = event->waker;
	wait->deferred_ns = event->deferred_ns;
	wait->recorded = event->expiry_ns != SV_UNKNOWN;
	if (wait->recorded)
		wait->due_ns = sv_min(event->expiry_ns, wait->to_ns);
	return true;
}

static bool take_loss(struct sv_wait_finder *finder, struct sv_wait *wait)
{
	if (finder->phase != SV_WAIT_FOR_WAKEUP || finder->open.kind != SV_WAIT_SLEEP)
		open_wait(finder, SV_WAIT_LOSS, SV_WAIT_UNSEEN);
	close_wait(finder, finder->latest_ns, wait);
	wait->kind = SV_WAIT_LOSS;
	open_wait(finder, SV_WAIT_SLEEP, SV_WAIT_UNSEEN);
	return true;
}

/* The thread is in no call, or in one that it has only just entered. */
static void take_stop(struct sv_wait_finder *finder, const struct sv_thread_event *event)
{
	const bool in_sleep_call = finder->phase == SV_WAIT_IN_SLEEP_CALL;
	/* The call of a yield may have come just before the trace began. */
	const bool is_first = finder->open.kind == SV_WAIT_START &&
			      finder->work_ns - finder->open.work_ns < SV_BRIEF_WAIT_NS;

	if (event->kind == SV_THREAD_SLEEPS && in_sleep_call)
		finder->phase = SV_WAIT_FOR_WAKEUP;
	else if (event->kind == SV_THREAD_SLEEPS)
		open_wait(finder, SV_WAIT_SLEEP, SV_WAIT_FOR_WAKEUP);
	else if (event->kind == SV_THREAD_BLOCKS && in_sleep_call)
		finder->phase = SV_WAIT_BLOCKED_IN_SLEEP_CALL;
	else if (event->kind == SV_THREAD_BLOCKS)
		open_wait(finder, SV_WAIT_BLOCKED, SV_WAIT_FOR_WAKEUP);
	else if (finder->phase == SV_WAIT_IN_YIELD_CALL)
		finder->phase = event->has_budget ? SV_WAIT_FOR_DISPATCH : SV_WAIT_AWAKE;
	else if (event->has_budget && !in_sleep_call)
		open_wait(finder, is_first ? SV_WAIT_SLEEP : SV_WAIT_RUNNABLE,
			  SV_WAIT_FOR_DISPATCH);
}

/* A call that is followed by work, or by another call, found that its time had passed. */
static bool call_has_returned(const struct sv_wait_finder *finder,
			      const struct sv_thread_event *event)
{
	return (finder->phase == SV_WAIT_IN_SLEEP_CALL || finder->phase == SV_WAIT_IN_YIELD_CALL) &&
	       (finder->work_ns - finder->open.work_ns >= SV_BRIEF_WAIT_NS ||
		event->kind == SV_THREAD_CALLS_SLEEP || event->kind == SV_THREAD_CALLS_YIELD);
}

static bool take_event(struct sv_wait_finder *finder, const struct sv_thread_event *event,
		       struct sv_wait *wait)
{
	bool found = false;

	if (event->kind == SV_THREAD_LOST)
		return take_loss(finder, wait);
	if (call_has_returned(finder, event)) {
		const bool is_wait = finder->phase == SV_WAIT_IN_SLEEP_CALL || finder->has_budget;

		found = close_wait(finder, finder->open.from_ns, wait) && is_wait;
	} else if (event->kind == SV_THREAD_WOKEN) {
		return take_wakeup(finder, event, wait);
	} else if (finder->phase == SV_WAIT_UNSEEN) {
		open_wait(finder, SV_WAIT_START, SV_WAIT_AWAKE);
		found = close_wait(finder, event->time_ns, wait);
	}
	switch (event->kind) {
	case SV_THREAD_RUNS:
		return finder->phase == SV_WAIT_FOR_DISPATCH
			       ? close_wait(finder, event->time_ns, wait)
			       : found;
	case SV_THREAD_CALLS_SLEEP:
		open_wait(finder, SV_WAIT_SLEEP, SV_WAIT_IN_SLEEP_CALL);
		break;
	case SV_THREAD_CALLS_YIELD:
		open_wait(finder, SV_WAIT_SLEEP, SV_WAIT_IN_YIELD_CALL);
		break;
	case SV_THREAD_PREEMPTED:
	case SV_THREAD_THROTTLED:
		finder->has_budget = event->has_budget;
		take_stop(finder, event);
		break;
	case SV_THREAD_SLEEPS:
	case SV_THREAD_BLOCKS:
		take_stop(finder, event);
		break;
	case SV_THREAD_WOKEN:
	case SV_THREAD_LOST:
		break;
	}
	return found;
}

bool sv_find_wait(struct sv_wait_finder *finder, const struct sv_thread_event *event,
		  struct sv_wait *wait)
{
	if (finder->running)
		finder->work_ns += event->time_ns - finder->latest_ns;
	finder->latest_ns = event->time_ns;

	const bool found = take_event(finder, event, wait);

	if (event->kind != SV_THREAD_WOKEN)
		finder->running = event->kind == SV_THREAD_RUNS ||
				  event->kind == SV_THREAD_CALLS_SLEEP ||
				  event->kind == SV_THREAD_CALLS_YIELD;
	finder->events++;
	return found;
}
