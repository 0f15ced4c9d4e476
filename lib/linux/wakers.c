#include "linux/wakers.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* The trace's clock is the timers' own if an event comes this soon after the time it names.
	 */
	SAME_CLOCK_NS = 100000,
	CLOCK_RESOLUTION_NS = 1000,
	/* NTP slews a clock by at most one part in so many. */
	DRIFT_PARTS = 2000,
};

static struct sv_substring name_of(const struct sv_linux_thread *thread)
{
	return (struct sv_substring){ thread->name, thread->name_length };
}

/* The tick's timer is always on CLOCK_MONOTONIC, and its event is logged just after the time that
 * it names. So the least difference of late is how far the trace's clock is ahead. */
static void compare_clocks(struct sv_linux_clock_offset *offset, int64_t stamp_ns, int64_t timer_ns)
{
	const int64_t ahead_ns = stamp_ns - timer_ns;

	offset->ns = offset->known ? sv_min(ahead_ns,
					    offset->ns + (stamp_ns - offset->at_ns) / DRIFT_PARTS)
				   : ahead_ns;
	offset->at_ns = stamp_ns;
	offset->known = true;
}

/* From the timers' clock to the recorded one. */
static int64_t offset_of(const struct sv_linux_clock_offset *offset)
{
	return offset->ns >= -CLOCK_RESOLUTION_NS && offset->ns < SAME_CLOCK_NS ? 0 : offset->ns;
}

static bool is_time(int64_t time_ns)
{
	return time_ns >= 0 && time_ns < SV_TIME_LIMIT_NS;
}

static bool knows_clocks(const struct sv_linux_kernel *kernel)
{
	return kernel->clocks_agree || kernel->timer_offset.known;
}

static int64_t lateness_ns(const struct sv_linux_kernel *kernel, struct sv_linux_timer timer,
			   int64_t stamp_ns)
{
	return stamp_ns - timer.expiry_ns - offset_of(&kernel->timer_offset);
}

/* The expiry, from the trace's origin, of the thread's timer if that can have woken it. A sleep's
 * timer ends with the sleep, and any other lasts until it fires. */
static int64_t take_expiry(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread,
			   int64_t stamp_ns, bool by_timer)
{
	const struct sv_linux_timer timer = thread->timer;

	if (timer.expiry_ns == SV_UNKNOWN)
		return SV_UNKNOWN;

	const int64_t late_ns = lateness_ns(kernel, timer, stamp_ns);
	const bool fired = by_timer && late_ns >= -CLOCK_RESOLUTION_NS;

	if (fired || (timer.is_sleep && !thread->blocked))
		thread->timer.expiry_ns = SV_UNKNOWN;
	/* With no tick to compare, a prompt wake-up shows that the two clocks are one. */
	kernel->clocks_agree |= fired && late_ns < SAME_CLOCK_NS;
	return fired && knows_clocks(kernel) && late_ns < SV_TIME_LIMIT_NS / 2
		       ? kernel->tracker->now_ns - late_ns
		       : SV_UNKNOWN;
}

/* That of a timerfd, of timer_create() or of setitimer(). */
static bool is_interval_timer(struct sv_substring function)
{
	return sv_substring_starts_with(function, "timerfd_tmrproc") ||
	       sv_substring_starts_with(function, "posix_timer_fn") ||
	       sv_substring_starts_with(function, "it_real_fn");
}

/* A thread that overruns its period may get no wake-up from an interval timer. But the kernel
 * restarts the timer when the thread collects an expiry, at the beginning of a job; or else the
 * thread sets it anew at the end of each. */
static bool start_interval_timer(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread,
				 const struct sv_linux_event *event, struct sv_thread_event *shown)
{
	const int64_t now_ns = kernel->tracker->now_ns;
	const bool just_woken =
		sv_work_since_wait(&thread->inference.finder, now_ns) < SV_BRIEF_WAIT_NS;
	const int64_t due_ns = thread->timer.began_job
				       ? take_expiry(kernel, thread, event->time_ns, true)
				       : SV_UNKNOWN;
	const bool catches_up =
		due_ns != SV_UNKNOWN && (!just_woken || due_ns > thread->last_woken_ns);

	thread->timer = (struct sv_linux_timer){ event->hrtimer.soft_expires_ns,
						 .began_job = just_woken || catches_up };
	*shown = (struct sv_thread_event){ now_ns,
					   catches_up ? SV_THREAD_WOKEN : SV_THREAD_CALLS_SLEEP,
					   .waker = { SV_WAKER_TIMER, SV_NONE },
					   .expiry_ns = due_ns };
	return catches_up || (!just_woken && knows_clocks(kernel) &&
			      lateness_ns(kernel, thread->timer, event->time_ns) > 0);
}

bool sv_linux_take_timer(struct sv_linux_kernel *kernel, uint32_t cpu, uint32_t writer,
			 const struct sv_linux_event *event, struct sv_thread_event *shown)
{
	struct sv_linux_cpu *on = &kernel->cpus.items[cpu];

	if (event->kind == SV_LINUX_TIMERLAT) {
		if (!event->timerlat.in_thread && is_time(event->timerlat.latency_ns))
			on->timerlat_due_ns = kernel->tracker->now_ns - event->timerlat.latency_ns;
	} else if (event->kind == SV_LINUX_HRTIMER_EXPIRE_ENTRY) {
		if (sv_substring_starts_with(event->hrtimer.function, "tick_") &&
		    is_time(event->hrtimer.now_ns))
			compare_clocks(&kernel->timer_offset, event->time_ns,
				       event->hrtimer.now_ns);
	} else if (writer != SV_NONE && event->context < SV_LINUX_IN_SOFTIRQ &&
		   !sv_tracker_in_interrupt(kernel->tracker, on->processor) &&
		   is_time(event->hrtimer.soft_expires_ns)) {
		struct sv_linux_thread *thread = &kernel->threads.items[writer];

		if (sv_substring_starts_with(event->hrtimer.function, "hrtimer_wakeup"))
			thread->timer = (struct sv_linux_timer){ event->hrtimer.soft_expires_ns,
								 .is_sleep = true };
		else if (is_interval_timer(event->hrtimer.function))
			return start_interval_timer(kernel, thread, event, shown);
	}
	return false;
}

/* Off x86, the interrupt of a clock event device has a handler like any device's. */
static bool is_timer_handler(const char *name)
{
	static const char *const parts[] = { "time", "tick", "clock", "twd", "hpet", " pit" };

	for (size_t i = 0; i < SV_COUNT(parts); i++)
		if (strcasestr(name, parts[i]))
			return true;
	return false;
}

/* On x86 a timer's interrupt has no handler in the trace, and it may come inside a softirq. */
static struct sv_waker find_interrupt(const struct sv_linux_kernel *kernel, uint32_t cpu,
				      enum sv_linux_context context)
{
	const uint32_t handler =
		sv_tracker_interrupt(kernel->tracker, kernel->cpus.items[cpu].processor);
	const char *const name =
		handler == SV_NONE ? NULL
				   : sv_names_text(&kernel->tracker->track_store->names, handler);
	const bool in_softirq = name && strncmp(name, "softirq", strlen("softirq")) == 0;

	if (!name || is_timer_handler(name) || (in_softirq && context == SV_LINUX_IN_HARDIRQ))
		return (struct sv_waker){ SV_WAKER_TIMER, SV_NONE };
	return in_softirq && context == SV_LINUX_CONTEXT_UNKNOWN
		       ? (struct sv_waker){ SV_WAKER_UNKNOWN, SV_NONE }
		       : (struct sv_waker){ SV_WAKER_DEVICE, handler };
}

static bool runs_timers(const struct sv_linux_thread *thread)
{
	return sv_substring_starts_with(name_of(thread), "ktimer") ||
	       sv_substring_starts_with(name_of(thread), "ksoftirqd/");
}

/* PREEMPT_RT runs most timers in a thread, but not those that real-time threads sleep on. */
static bool is_deferred(const struct sv_linux_thread *woken, const struct sv_linux_thread *writer,
			enum sv_linux_context context)
{
	return writer->is_kthread && writer->last_woken_ns != INT64_MIN && runs_timers(writer) &&
	       (context == SV_LINUX_CONTEXT_UNKNOWN ? woken->priority >= SV_LINUX_FIRST_NORMAL_PRIO
						    : context != SV_LINUX_IN_HARDIRQ);
}

/* Of an event that a thread logged, in no interrupt that the trace shows. */
static struct sv_waker find_thread(const struct sv_linux_thread *woken,
				   const struct sv_linux_thread *writer,
				   enum sv_linux_context context)
{
	if (context == SV_LINUX_IN_THREAD)
		return (struct sv_waker){ SV_WAKER_THREAD, writer ? writer->task : SV_NONE };
	if (writer && (writer == woken || runs_timers(writer)))
		return (struct sv_waker){ SV_WAKER_TIMER, SV_NONE };
	/* A thread that merely holds the processor logs every timer's wake-up. */
	return (struct sv_waker){ SV_WAKER_UNKNOWN,
				  writer && writer->waking.time_ns == SV_UNKNOWN &&
						  writer->last_woken_ns > woken->last_woken_ns
					  ? writer->task
					  : SV_NONE };
}

void sv_linux_begin_wakeup(struct sv_linux_kernel *kernel, uint32_t woken, uint32_t cpu,
			   uint32_t writer, const struct sv_linux_event *event)
{
	struct sv_linux_thread *thread = &kernel->threads.items[woken];
	const struct sv_linux_thread *by =
		writer == SV_NONE ? NULL : &kernel->threads.items[writer];
	struct sv_linux_cpu *on = &kernel->cpus.items[cpu];
	const bool in_interrupt = event->tid == 0 || event->context >= SV_LINUX_IN_SOFTIRQ ||
				  sv_tracker_in_interrupt(kernel->tracker, on->processor);
	struct sv_thread_event *waking = &thread->waking;

	*waking = (struct sv_thread_event){
		kernel->tracker->now_ns, SV_THREAD_WOKEN,
		.waker = in_interrupt ? find_interrupt(kernel, cpu, event->context)
				      : find_thread(thread, by, event->context)
	};
	waking->expiry_ns =
		take_expiry(kernel, thread, event->time_ns,
			    !thread->blocked && (waking->waker.kind == SV_WAKER_TIMER ||
						 waking->waker.kind == SV_WAKER_UNKNOWN));
	thread->timer_task = by && by != thread && by->is_kthread &&
					     event->context != SV_LINUX_IN_HARDIRQ &&
					     runs_timers(by)
				     ? by->task
				     : SV_NONE;
	if (by && is_deferred(thread, by, event->context))
		waking->deferred_ns =
			(uint32_t)sv_min(waking->time_ns - by->last_woken_ns, UINT32_MAX);
	if (on->timerlat_due_ns != SV_UNKNOWN &&
	    sv_substring_starts_with(name_of(thread), "timerlat")) {
		waking->expiry_ns = on->timerlat_due_ns;
		on->timerlat_due_ns = SV_UNKNOWN;
	}
	if (waking->expiry_ns != SV_UNKNOWN)
		waking->waker = (struct sv_waker){ SV_WAKER_TIMER, SV_NONE };
	thread->waking_position = event->position;
	thread->waker_task =
		in_interrupt || !by || waking->expiry_ns != SV_UNKNOWN ? SV_NONE : by->task;
	kernel->counts.unflagged_wakers +=
		!in_interrupt && event->context == SV_LINUX_CONTEXT_UNKNOWN;
}
