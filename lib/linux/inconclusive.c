#include "linux/inconclusive.h"

#include <inttypes.h>
#include <math.h>

enum reason {
	NO_REASON,
	NO_JOBS,
	NO_PERIOD,
	WEAK_PERIOD,
	UNSEEN_YIELDS,
	YIELDS_ALONE,
	LATE_TIMERS,
	NEVER_WOKEN,
	SLOW_EXIT,
	SLEPT_THROUGH,
	SHIFTED,
	NARROWLY_IN_TIME,
	NAMED_LATE,
	EVENTS_MISSING,
	ID_REUSED,
	REASONS,
};

/* How long the thread had slept when the trace ended, or 0. */
static int64_t last_sleep_ns(const struct sv_linux_kernel *kernel,
			     const struct sv_linux_thread *thread)
{
	const struct sv_linux_history *history = &thread->history;

	return history->resting && !history->exited ? kernel->end_ns - history->acted_ns : 0;
}

static enum reason reason_about(const struct sv_linux_kernel *kernel,
				const struct sv_linux_thread *thread)
{
	const struct sv_linux_history *history = &thread->history;
	const struct sv_jobs_inference *inference = history->inference;

	if (!inference || !sv_jobs_has_params(inference->params))
		return NO_REASON;

	const enum sv_jobs_rule rule = inference->splitter.rule;
	const double period_ns = inference->splitter.grid.period_ns;

	if (inference->params.implicit && rule == SV_JOBS_NO_RULE)
		return inference->shifted ? SHIFTED : NO_REASON;
	if (inference->yields_alone)
		return YIELDS_ALONE;
	if (!history->jobs)
		return history->named_late ? NAMED_LATE : NO_JOBS;
	if (rule == SV_JOBS_INTERRUPT_WAKEUPS)
		return NO_PERIOD;
	if (rule == SV_JOBS_YIELD_LOOP)
		return UNSEEN_YIELDS;
	if (period_ns > 0 && (double)last_sleep_ns(kernel, thread) > 2 * period_ns)
		return NEVER_WOKEN;
	if (period_ns > 0 && !kernel->counts.losses && (double)history->exiting_ns > 2 * period_ns)
		return SLOW_EXIT;
	if (inference->params.period_ns == SV_UNKNOWN &&
	    history->estimator.wakeups < SV_JOBS_TRUSTED_WAKEUPS)
		return WEAK_PERIOD;
	if (period_ns > 0 && 2 * thread->deferred_wakeups > thread->wakeups)
		return LATE_TIMERS;
	if (inference->shifted)
		return SHIFTED;
	if (inference->params.period_ns > 0 &&
	    inference->splitter.job_tracker.margin_ns < inference->splitter.job_tracker.moved_ns)
		return NARROWLY_IN_TIME;
	if (history->named_late)
		return NAMED_LATE;
	/* Lost events explain both, and fail the gate by themselves. */
	if (!kernel->counts.losses && inference->splitter.job_tracker.slept_through)
		return SLEPT_THROUGH;
	if (!kernel->counts.losses &&
	    (thread->events_missing || !(kernel->counts.wakings + kernel->counts.wakeups)))
		return EVENTS_MISSING;
	return thread->id_reused ? ID_REUSED : NO_REASON;
}

static void add_reason(struct sv_text *text, const struct sv_linux_kernel *kernel,
		       const struct sv_linux_thread *thread, enum reason reason)
{
	const struct sv_linux_history *history = &thread->history;

	switch (reason) {
	case NO_JOBS:
		sv_text_add(text, "has no jobs: the trace shows no wake-up that releases one");
		if (history->inference->splitter.rule == SV_JOBS_INTERRUPT_WAKEUPS)
			break;
		sv_text_add(text, "; record it for longer, with sched_switch and sched_waking");
		return;
	case NO_PERIOD:
		sv_text_add(text, "shows no period, so a job that sleeps midway counts as two");
		break;
	case WEAK_PERIOD:
		sv_text_format(text,
			       "seems to have a period of %s, but from only %" PRId64 " wake-ups",
			       sv_duration(llround(history->estimator.grid.period_ns)).text,
			       history->estimator.wakeups);
		break;
	case UNSEEN_YIELDS:
		sv_text_add(
			text,
			"is woken in few of its periods, like a sched_yield loop, whose overruns "
			"do not show: record the event syscalls:sys_enter_sched_yield too");
		return;
	case YIELDS_ALONE:
		sv_text_format(text,
			       "is a sched_yield loop, which shows no releases, so it has no jobs; "
			       "give its period with --period %" PRId64 "=TIME",
			       thread->tid);
		return;
	case LATE_TIMERS:
		sv_text_add(
			text,
			"is woken by a kernel thread that runs timers late, so its releases are "
			"dated late too; give it a real-time priority");
		return;
	case NEVER_WOKEN:
		sv_text_format(text,
			       "slept for the last %s of the trace without exiting, and may be "
			       "deadlocked; its last job is taken to have finished",
			       sv_duration(last_sleep_ns(kernel, thread)).text);
		return;
	case SLOW_EXIT:
		sv_text_format(
			text,
			"was awake for %s before it exited, and may have been killed in a job, "
			"which is not counted",
			sv_duration(history->exiting_ns).text);
		return;
	case SLEPT_THROUGH:
		sv_text_format(
			text,
			"slept through %s of its releases, and may have been blocked in a job",
			sv_count(history->inference->splitter.job_tracker.slept_through).text);
		break;
	case SHIFTED:
		sv_text_add(text,
			    "changed its phase or period, and its releases were moved to suit; "
			    "unless it meant to, record on the mono clock");
		return;
	case NARROWLY_IN_TIME:
		sv_text_format(
			text,
			"was later woken %s earlier in its period than at first, and by that "
			"phase one of its earlier jobs was late; see its least slack",
			sv_duration(history->inference->splitter.job_tracker.moved_ns).text);
		return;
	case NAMED_LATE:
		sv_text_format(text,
			       "had been at work under another name, with other terms or none; "
			       "choose it by its id, %" PRId64,
			       thread->tid);
		return;
	case EVENTS_MISSING:
		sv_text_add(text, "lacks some of its switches or wake-ups: record sched_switch, "
				  "sched_waking and sched_wakeup on every processor");
		return;
	default:
		sv_text_add(
			text,
			"has the id of an earlier thread, and only that one's jobs are counted");
		return;
	}
	sv_text_format(text,
		       "; give its period with --period %" PRId64 "=TIME, or --period %" PRId64
		       "=0 if its every wake-up is a release",
		       thread->tid, thread->tid);
}

/* Releases on the wrong grid make misses that never were. */
static void note_other_period(const struct sv_linux_thread *thread,
			      struct sv_warning_list *warnings)
{
	const struct sv_linux_history *history = &thread->history;
	const double found_ns = history->estimator.grid.period_ns;
	const int64_t given_ns = history->inference ? history->inference->params.period_ns : 0;

	if (given_ns > 0 && found_ns > 0 && history->estimator.wakeups >= SV_JOBS_TRUSTED_WAKEUPS &&
	    !sv_jobs_same_period(found_ns, (double)given_ns))
		sv_warn(warnings, SV_WARN_NOTE,
			"%s (thread %" PRId64
			") was given a period of %s, but its wake-ups show one of %s",
			thread->name, thread->tid, sv_duration(given_ns).text,
			sv_duration(llround(found_ns)).text)
			->task = thread->task;
}

void sv_linux_warn_of_jobs(const struct sv_linux_kernel *kernel, struct sv_warning_list *warnings)
{
	for (size_t i = 0; i < kernel->threads.count; i++) {
		const struct sv_linux_thread *thread = &kernel->threads.items[i];
		const enum reason reason = reason_about(kernel, thread);
		struct sv_text text = { 0 };

		if (reason == NO_REASON)
			continue;
		add_reason(&text, kernel, thread, reason);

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
}
