#include "linux/inconclusive.h"

#include <inttypes.h>
#include <math.h>

enum reason {
	/* Those of enum sv_ambiguity come first. */
	NO_JOBS = SV_AMBIGUITIES,
	NAMED_LATE,
	EVENTS_MISSING,
};

static unsigned find_reason(const struct sv_linux_kernel *kernel,
			    const struct sv_linux_thread *thread)
{
	const struct sv_inference *inference = &thread->inference;

	if (!inference->request.wanted)
		return SV_UNAMBIGUOUS;
	/* Its period may be hidden on a processor that was not traced. */
	if (inference->request.implicit && !thread->jobs_given)
		return thread->real_time && thread->gaps.list.count ? EVENTS_MISSING
								    : SV_UNAMBIGUOUS;
	if (inference->had_unwanted_jobs)
		return NAMED_LATE;
	if (!thread->jobs_given)
		return NO_JOBS;
	/* Lost events would explain the rest, and make the gate inconclusive by themselves. */
	if (kernel->counts.losses)
		return SV_UNAMBIGUOUS;
	/* One wake-up may have come before its events were switched on. */
	if (thread->events_missing || thread->gaps.list.count || thread->unseen_wakeups > 1)
		return EVENTS_MISSING;
	return inference->ambiguity;
}

static void add_reason(struct sv_text *text, const struct sv_linux_thread *thread, unsigned reason)
{
	const int64_t at_ns = thread->inference.ambiguous_ns;

	switch (reason) {
	case SV_AMBIGUOUS_TIMER:
		sv_text_format(
			text,
			"missed its deadline at %s if its timer was late there; record timer:hrtimer_start and timer:hrtimer_expire_entry, which say when a timer was due",
			sv_duration(at_ns).text);
		break;
	case SV_AMBIGUOUS_WAKEUP:
		sv_text_format(
			text,
			"missed its deadline if its wake-up at %s continued a job, as after a lock; record more of its jobs, or mark each with trace_marker and give that span the deadline",
			sv_duration(at_ns).text);
		break;
	case SV_AMBIGUOUS_YIELD:
		sv_text_add(
			text,
			"is a sched_yield loop, in which a spent budget looks like the end of a job; record syscalls:sys_enter_sched_yield");
		break;
	case SV_AMBIGUOUS_END:
		sv_text_format(
			text,
			"slept from %s to the end, past a release and its deadline, and may be deadlocked; if it went quiet by design, stop recording before it does",
			sv_duration(at_ns).text);
		break;
	case NO_JOBS:
		sv_text_add(
			text,
			"has no jobs: the trace shows no wake-up that releases one; record it for longer, with sched_switch and sched_waking");
		break;
	case NAMED_LATE:
		sv_text_format(text,
			       "had been at work under another name; choose it by its id, %" PRId64,
			       thread->tid);
		break;
	default:
		sv_text_add(
			text,
			"lacks some of its switches or wake-ups; record sched_switch, sched_waking and sched_wakeup on every processor");
		break;
	}
}

/* The thread's own period is used, but the user's may also have become its deadline. */
static void note_other_period(const struct sv_linux_thread *thread,
			      struct sv_warning_list *warnings)
{
	const struct sv_rhythm *rhythm = &thread->inference.lookahead.rhythm;
	const double found_ns = rhythm->grid.period_ns;
	const int64_t given_ns = thread->inference.request.period_ns;

	if (given_ns > 0 && rhythm->rule == SV_RULE_GRID &&
	    !sv_same_period(found_ns, (double)given_ns))
		sv_warn(warnings, SV_WARN_NOTE,
			"%s (thread %" PRId64
			") was given a period of %s, but its wake-ups show one of %s",
			thread->name, thread->tid, sv_duration(given_ns).text,
			sv_duration(llround(found_ns)).text)
			->task = thread->task;
}

static void warn_of_chain(const struct sv_thread_chain *chain, struct sv_warning_list *warnings)
{
	if (chain->ambiguous_ns != SV_UNKNOWN)
		sv_warn(warnings, SV_WARN_INCONCLUSIVE,
			"misses may go unseen: the last stage of the chain %.40s that began at %s went straight on to the next, so it may have missed its deadline; mark each chain with trace_marker and give that span the deadline",
			chain->name, sv_duration(chain->ambiguous_ns).text);
}

void sv_linux_warn_of_jobs(const struct sv_linux_kernel *kernel, struct sv_warning_list *warnings)
{
	for (size_t i = 0; i < kernel->threads.count; i++) {
		const struct sv_linux_thread *thread = &kernel->threads.items[i];
		const unsigned reason = find_reason(kernel, thread);
		struct sv_text text = { 0 };

		if (reason == SV_UNAMBIGUOUS)
			continue;
		add_reason(&text, thread, reason);

		struct sv_warning *warning =
			sv_warn(warnings, SV_WARN_INCONCLUSIVE,
				"misses may go unseen: %s (thread %" PRId64 ") %s", thread->name,
				thread->tid, sv_text_string(&text));

		warning->task = thread->task;
		warning->reason = reason;
		warnings->failed |= text.failed;
		sv_text_free(&text);
	}
	for (size_t i = 0; i < kernel->threads.count; i++)
		note_other_period(&kernel->threads.items[i], warnings);
	for (size_t i = 0; i < kernel->chains.count; i++)
		warn_of_chain(&kernel->chains.items[i], warnings);
}
