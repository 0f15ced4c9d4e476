#include "formats/linux/doubts.h"

#include <inttypes.h>
#include <math.h>

enum doubt {
	NO_DOUBT,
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
	DOUBTS,
};

/* How long the thread had slept when the trace ended, or 0. */
static int64_t last_sleep_ns(const struct sv_linux_machine *machine,
			     const struct sv_linux_thread *thread)
{
	const struct sv_linux_career *career = &thread->career;

	return career->resting && !career->exited ? machine->end_ns - career->acted_ns : 0;
}

static enum doubt doubt_about(const struct sv_linux_machine *machine,
			      const struct sv_linux_thread *thread)
{
	const struct sv_linux_career *career = &thread->career;
	const struct sv_linux_study *study = career->study;

	if (!study || !sv_linux_has_params(study->params))
		return NO_DOUBT;

	const enum sv_linux_rule rule = study->cutter.rule;
	const double period_ns = study->cutter.grid.period_ns;

	if (study->params.implicit && rule == SV_LINUX_NO_RULE)
		return study->shifted ? SHIFTED : NO_DOUBT;
	if (study->yields_alone)
		return YIELDS_ALONE;
	if (!career->jobs)
		return career->named_late ? NAMED_LATE : NO_JOBS;
	if (rule == SV_LINUX_INTERRUPT_WAKEUPS)
		return NO_PERIOD;
	if (rule == SV_LINUX_YIELD_LOOP)
		return UNSEEN_YIELDS;
	if (period_ns > 0 && (double)last_sleep_ns(machine, thread) > 2 * period_ns)
		return NEVER_WOKEN;
	if (period_ns > 0 && !machine->counts.losses && (double)career->exiting_ns > 2 * period_ns)
		return SLOW_EXIT;
	if (study->params.period_ns == SV_UNKNOWN &&
	    career->pace.wakeups < SV_LINUX_TRUSTED_WAKEUPS)
		return WEAK_PERIOD;
	if (period_ns > 0 && 2 * thread->deferred_wakeups > thread->wakeups)
		return LATE_TIMERS;
	if (study->shifted)
		return SHIFTED;
	if (study->params.period_ns > 0 &&
	    study->cutter.ledger.margin_ns < study->cutter.ledger.moved_ns)
		return NARROWLY_IN_TIME;
	if (career->named_late)
		return NAMED_LATE;
	/* Lost events explain both, and fail the gate by themselves. */
	if (!machine->counts.losses && study->cutter.ledger.slept_through)
		return SLEPT_THROUGH;
	if (!machine->counts.losses &&
	    (thread->events_missing || !(machine->counts.wakings + machine->counts.wakeups)))
		return EVENTS_MISSING;
	return thread->id_reused ? ID_REUSED : NO_DOUBT;
}

static void add_reason(struct sv_text *text, const struct sv_linux_machine *machine,
		       const struct sv_linux_thread *thread, enum doubt doubt)
{
	const struct sv_linux_career *career = &thread->career;

	switch (doubt) {
	case NO_JOBS:
		sv_text_add(text, "has no jobs: the trace shows no wake-up that releases one");
		if (career->study->cutter.rule == SV_LINUX_INTERRUPT_WAKEUPS)
			break;
		sv_text_add(text, "; record it for longer, with sched_switch and sched_waking");
		return;
	case NO_PERIOD:
		sv_text_add(text, "shows no period, so a job that sleeps midway counts as two");
		break;
	case WEAK_PERIOD:
		sv_text_format(text,
			       "seems to have a period of %s, but from only %" PRId64 " wake-ups",
			       sv_duration(llround(career->pace.grid.period_ns)).text,
			       career->pace.wakeups);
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
			       sv_duration(last_sleep_ns(machine, thread)).text);
		return;
	case SLOW_EXIT:
		sv_text_format(
			text,
			"was awake for %s before it exited, and may have been killed in a job, "
			"which is not counted",
			sv_duration(career->exiting_ns).text);
		return;
	case SLEPT_THROUGH:
		sv_text_format(
			text,
			"slept through %s of its releases, and may have been blocked in a job",
			sv_count(career->study->cutter.ledger.slept_through).text);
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
			sv_duration(career->study->cutter.ledger.moved_ns).text);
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
static void note_other_period(const struct sv_linux_machine *machine, struct sv_warnings *warnings)
{
	for (size_t i = 0; i < machine->threads.count && warnings->count < SV_MOST_WARNINGS; i++) {
		const struct sv_linux_thread *thread = &machine->threads.items[i];
		const struct sv_linux_career *career = &thread->career;
		const double found_ns = career->pace.grid.period_ns;
		const int64_t given_ns = career->study ? career->study->params.period_ns : 0;

		if (given_ns <= 0 || found_ns <= 0 ||
		    career->pace.wakeups < SV_LINUX_TRUSTED_WAKEUPS ||
		    sv_linux_same_period(found_ns, (double)given_ns))
			continue;
		sv_error_set(&warnings->list[warnings->count++], SV_ERROR_NOTE,
			     "%s (thread %" PRId64
			     ") was given a period of %s, but its wake-ups show one of %s",
			     thread->name, thread->tid, sv_duration(given_ns).text,
			     sv_duration(llround(found_ns)).text);
		return;
	}
}

void sv_linux_add_doubts(const struct sv_linux_machine *machine, struct sv_warnings *warnings)
{
	const struct sv_linux_thread *first[DOUBTS] = { 0 };
	size_t counts[DOUBTS] = { 0 };

	for (size_t i = 0; i < machine->threads.count; i++) {
		const enum doubt doubt = doubt_about(machine, &machine->threads.items[i]);

		if (counts[doubt]++ == 0)
			first[doubt] = &machine->threads.items[i];
	}
	for (enum doubt doubt = NO_JOBS; doubt < DOUBTS; doubt++) {
		struct sv_text text = { 0 };

		if (!first[doubt] || warnings->count == SV_MOST_WARNINGS)
			continue;
		add_reason(&text, machine, first[doubt], doubt);
		if (counts[doubt] > 1)
			sv_text_format(&text, " (likewise %zu other %s)", counts[doubt] - 1,
				       sv_plural((int64_t)counts[doubt] - 1, "thread", "threads"));
		sv_error_set(&warnings->list[warnings->count++], SV_ERROR_DOUBT,
			     "misses may go unseen: %s (thread %" PRId64 ") %s", first[doubt]->name,
			     first[doubt]->tid, sv_text_string(&text));
		sv_text_free(&text);
	}
	note_other_period(machine, warnings);
}
