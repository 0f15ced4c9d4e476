#include "formats/linux/survey.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
	ACTS_A_STEP = 4096,
	TRUSTED_WAKEUPS = 20,
	PERIOD_TOLERANCE = 200, /* one part in so many */
};

static struct sv_terms *ask_terms(const struct sv_linux_machine *machine, struct sv_error *error)
{
	const struct sv_read_settings *settings = machine->settings;
	const struct sv_roster *roster = machine->tracker->roster;
	struct sv_terms *terms = sv_allocate((roster->tasks.count + 1) * sizeof(*terms), error);

	if (terms && settings->find_terms(settings->terms_context, roster, terms, error))
		return terms;
	free(terms);
	return NULL;
}

static int compare_starts(const void *a, const void *b)
{
	return sv_compare(((const struct sv_range *)a)->from_ns,
			  ((const struct sv_range *)b)->from_ns);
}

static bool add_gaps(struct sv_linux_gaps *gaps, const struct sv_linux_cpu *cpu)
{
	for (size_t i = 0; i < cpu->losses.count; i++)
		if (!SV_APPEND(gaps->list, cpu->losses.items[i].range))
			return false;
	return true;
}

static bool join_all_gaps(struct sv_linux_gaps *gaps, const struct sv_linux_machine *machine)
{
	size_t kept = 0;

	for (size_t i = 0; i < machine->cpus.count; i++)
		if (!add_gaps(gaps, &machine->cpus.items[i]))
			return false;
	SV_SORT(gaps->list, compare_starts);
	for (size_t i = 0; i < gaps->list.count; i++) {
		const struct sv_range gap = gaps->list.items[i];

		if (kept && gap.from_ns <= gaps->list.items[kept - 1].to_ns)
			gaps->list.items[kept - 1].to_ns =
				sv_max(gap.to_ns, gaps->list.items[kept - 1].to_ns);
		else
			gaps->list.items[kept++] = gap;
	}
	gaps->list.count = kept;
	return true;
}

static bool ask_all_terms(struct sv_linux_survey *survey, const struct sv_linux_machine *machine,
			  struct sv_error *error)
{
	survey->given = ask_terms(machine, error);
	if (!survey->given)
		return false;
	for (size_t i = 0; i < machine->threads.count; i++) {
		const struct sv_linux_thread *thread = &machine->threads.items[i];

		if (thread->found.period_ns > 0)
			machine->tracker->roster->tasks.items[thread->now.task].period_ns =
				llround(thread->found.period_ns);
	}
	survey->implied = ask_terms(machine, error);
	return survey->implied &&
	       (join_all_gaps(&survey->all_gaps, machine) || sv_fail_memory(error));
}

/* How long the thread had slept when the trace ended, or 0. */
static int64_t last_sleep_ns(const struct sv_linux_machine *machine,
			     const struct sv_linux_thread *thread)
{
	const struct sv_linux_history *history = &thread->history;
	const struct sv_linux_act *last =
		history->acts.count ? &history->acts.items[history->acts.count - 1] : NULL;

	return last && last->kind == SV_LINUX_SLEPT && !history->exited
		       ? machine->end_ns - last->time_ns
		       : 0;
}

static enum sv_linux_doubt doubt_about(const struct sv_linux_machine *machine,
				       const struct sv_linux_thread *thread, int64_t given_ns,
				       double period_ns)
{
	const struct sv_linux_plan *plan = &thread->plan;

	if (!plan->jobs.count)
		return SV_LINUX_NO_JOBS;
	if (plan->rule == SV_LINUX_INTERRUPT_WAKEUPS)
		return SV_LINUX_NO_PERIOD;
	if (plan->rule == SV_LINUX_YIELD_LOOP)
		return SV_LINUX_UNSEEN_YIELDS;
	if (period_ns > 0 && (double)last_sleep_ns(machine, thread) > 2 * period_ns)
		return SV_LINUX_NEVER_WOKEN;
	if (period_ns > 0 && !machine->counts.losses &&
	    (double)thread->history.exiting_ns > 2 * period_ns)
		return SV_LINUX_SLOW_EXIT;
	if (given_ns == SV_UNKNOWN && thread->found.wakeups < TRUSTED_WAKEUPS)
		return SV_LINUX_WEAK_PERIOD;
	if (period_ns > 0 && 2 * thread->now.deferred_wakeups > thread->now.wakeups)
		return SV_LINUX_LATE_TIMERS;
	/* Lost events explain both, and fail the gate by themselves. */
	if (!machine->counts.losses && plan->slept_through)
		return SV_LINUX_SLEPT_THROUGH;
	if (!machine->counts.losses &&
	    (thread->events_missing || !(machine->counts.wakings + machine->counts.wakeups)))
		return SV_LINUX_EVENTS_MISSING;
	return thread->id_reused ? SV_LINUX_ID_REUSED : SV_LINUX_NO_DOUBT;
}

/* The kernel's threads are often woken on the tick, which is no period to hold them to. */
static bool is_selected(const struct sv_linux_survey *survey, const struct sv_linux_thread *thread)
{
	const struct sv_terms *given = &survey->given[thread->now.task];

	return given->period_ns != SV_UNKNOWN || given->deadline_ns != SV_UNKNOWN ||
	       (survey->implied[thread->now.task].deadline_ns != SV_UNKNOWN &&
		!sv_linux_is_kernel_thread(thread->now.name));
}

/* False when memory runs out. */
static bool plan_thread(struct sv_linux_survey *survey, const struct sv_linux_machine *machine,
			struct sv_linux_thread *thread)
{
	const int64_t given_ns = survey->given[thread->now.task].period_ns;
	const double period_ns =
		given_ns != SV_UNKNOWN ? (double)given_ns : thread->found.period_ns;
	struct sv_linux_evidence evidence = { &thread->history, &survey->all_gaps,
					      machine->end_ns };

	if (!is_selected(survey, thread))
		return true;
	/* By its wake-ups, all of such a loop would be one job, and a miss that never was. */
	if (given_ns == SV_UNKNOWN && period_ns == 0 &&
	    thread->now.yields > 4 * thread->now.wakeups) {
		thread->doubt = SV_LINUX_YIELDS_ALONE;
		return true;
	}
	if (thread->now.only_cpu != SV_NONE && !thread->now.roams) {
		survey->own_gaps.list.count = 0;
		evidence.gaps = &survey->own_gaps;
		if (!add_gaps(&survey->own_gaps, &machine->cpus.items[thread->now.only_cpu]))
			return false;
	}
	if (period_ns > 0 ? !sv_linux_plan_by_period(&evidence, period_ns, &thread->plan)
			  : !sv_linux_plan_by_wakeups(&evidence,
						      given_ns == 0 ? SV_LINUX_EVERY_WAKEUP
								    : SV_LINUX_INTERRUPT_WAKEUPS,
						      &thread->plan))
		return false;
	thread->given_period_ns = given_ns;
	thread->doubt = doubt_about(machine, thread, given_ns, period_ns);
	survey->has_jobs |= thread->plan.jobs.count > 0;
	return true;
}

enum sv_step sv_linux_survey_step(struct sv_linux_survey *survey, struct sv_linux_machine *machine,
				  struct sv_error *error)
{
	const size_t count = machine->threads.count;

	for (size_t acts = 0; acts < ACTS_A_STEP; acts++) {
		const bool searching = survey->searched < count;

		if (!searching && (!machine->settings->find_terms || survey->planned == count))
			return SV_STEP_END;
		if (!searching && !survey->given && !ask_all_terms(survey, machine, error))
			return SV_STEP_FAILED;

		struct sv_linux_thread *thread =
			&machine->threads.items[searching ? survey->searched++ : survey->planned++];

		if (searching ? !sv_linux_find_period(&thread->history, &thread->found)
			      : !plan_thread(survey, machine, thread)) {
			sv_fail_memory(error);
			return SV_STEP_FAILED;
		}
		acts += thread->history.acts.count;
	}
	return SV_STEP_MORE;
}

void sv_linux_survey_free(struct sv_linux_survey *survey)
{
	free(survey->given);
	free(survey->implied);
	free(survey->all_gaps.list.items);
	free(survey->own_gaps.list.items);
	*survey = (struct sv_linux_survey){ 0 };
}

static void add_reason(struct sv_text *text, const struct sv_linux_machine *machine,
		       const struct sv_linux_thread *thread)
{
	switch (thread->doubt) {
	case SV_LINUX_NO_JOBS:
		sv_text_add(text, "has no jobs: the trace shows no wake-up that releases one");
		if (thread->plan.rule == SV_LINUX_INTERRUPT_WAKEUPS)
			break;
		sv_text_add(text, "; record it for longer, with sched_switch and sched_waking");
		return;
	case SV_LINUX_NO_PERIOD:
		sv_text_add(text, "shows no period, so a job that sleeps midway counts as two");
		break;
	case SV_LINUX_WEAK_PERIOD:
		sv_text_format(text, "seems to have a period of %s, but from only %zu wake-ups",
			       sv_duration(llround(thread->found.period_ns)).text,
			       thread->found.wakeups);
		break;
	case SV_LINUX_UNSEEN_YIELDS:
		sv_text_add(
			text,
			"is woken in few of its periods, like a sched_yield loop, whose overruns "
			"do not show: record the event syscalls:sys_enter_sched_yield too");
		return;
	case SV_LINUX_YIELDS_ALONE:
		sv_text_format(text,
			       "is a sched_yield loop, which shows no releases, so it has no jobs; "
			       "give its period with --period %" PRId64 "=TIME",
			       thread->tid);
		return;
	case SV_LINUX_LATE_TIMERS:
		sv_text_add(
			text,
			"is woken by a kernel thread that runs timers late, so its releases are "
			"dated late too; give it a real-time priority");
		return;
	case SV_LINUX_NEVER_WOKEN:
		sv_text_format(text,
			       "slept for the last %s of the trace without exiting, and may be "
			       "deadlocked; its last job is taken to have finished",
			       sv_duration(last_sleep_ns(machine, thread)).text);
		return;
	case SV_LINUX_SLOW_EXIT:
		sv_text_format(
			text,
			"was awake for %s before it exited, and may have been killed in a job, "
			"which is not counted",
			sv_duration(thread->history.exiting_ns).text);
		return;
	case SV_LINUX_SLEPT_THROUGH:
		sv_text_format(
			text,
			"slept through %s of its releases, and may have been blocked in a job",
			sv_count(thread->plan.slept_through).text);
		break;
	case SV_LINUX_EVENTS_MISSING:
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
static void note_other_period(const struct sv_linux_machine *machine, struct sv_faults *faults)
{
	for (size_t i = 0; i < machine->threads.count && faults->count < SV_MOST_FAULTS; i++) {
		const struct sv_linux_thread *thread = &machine->threads.items[i];
		const double found_ns = thread->found.period_ns;

		if (thread->given_period_ns <= 0 || found_ns <= 0 ||
		    thread->found.wakeups < TRUSTED_WAKEUPS ||
		    fabs(found_ns - (double)thread->given_period_ns) * PERIOD_TOLERANCE <= found_ns)
			continue;
		sv_error_set(&faults->list[faults->count++], SV_ERROR_NOTE,
			     "%s (thread %" PRId64
			     ") was given a period of %s, but its wake-ups show one of %s",
			     thread->now.name, thread->tid,
			     sv_duration(thread->given_period_ns).text,
			     sv_duration(llround(found_ns)).text);
		return;
	}
}

void sv_linux_add_doubts(const struct sv_linux_machine *machine, struct sv_faults *faults)
{
	const struct sv_linux_thread *first[SV_LINUX_DOUBTS] = { 0 };
	size_t counts[SV_LINUX_DOUBTS] = { 0 };

	for (size_t i = 0; i < machine->threads.count; i++)
		if (counts[machine->threads.items[i].doubt]++ == 0)
			first[machine->threads.items[i].doubt] = &machine->threads.items[i];
	for (size_t doubt = SV_LINUX_NO_JOBS; doubt < SV_LINUX_DOUBTS; doubt++) {
		struct sv_text text = { 0 };

		if (!first[doubt] || faults->count == SV_MOST_FAULTS)
			continue;
		add_reason(&text, machine, first[doubt]);
		if (counts[doubt] > 1)
			sv_text_format(&text, " (likewise %zu other %s)", counts[doubt] - 1,
				       sv_plural((int64_t)counts[doubt] - 1, "thread", "threads"));
		sv_error_set(&faults->list[faults->count++], SV_ERROR_DOUBT,
			     "misses may go unseen: %s (thread %" PRId64 ") %s",
			     first[doubt]->now.name, first[doubt]->tid, sv_text_string(&text));
		sv_text_free(&text);
	}
	note_other_period(machine, faults);
}
