#include "jobs/splitter.h"

#include <stdlib.h>

enum {
	MOST_CATCH_UPS_IN_A_ROW = 64 /* that are looked through */
};

/* A wait, with all that it is judged by. */
struct context {
	const struct sv_splitter *splitter;
	const struct sv_rhythm *rhythm;
	const struct sv_wait *wait, *next;
	struct sv_waits later;
};

static const struct sv_inferred_job same_job = { .extent = SV_NO_JOB_OPEN };

static struct sv_inferred_job released_at(const struct sv_wait *wait, int64_t release_ns)
{
	return (struct sv_inferred_job){ SV_WHOLE_JOB, release_ns,
					 .recorded = wait->recorded && release_ns == wait->due_ns };
}

static struct sv_inferred_job or_as_early_as(struct sv_inferred_job job, int64_t earliest_ns,
					     enum sv_ambiguity ambiguity)
{
	job.earliest_ns = earliest_ns;
	job.ambiguity = ambiguity;
	return job;
}

static int64_t work_before(const struct context *context)
{
	return context->wait->work_ns - context->splitter->work_ns;
}

static bool is_usual_work(const struct sv_rhythm *rhythm, int64_t work_ns)
{
	return work_ns >= rhythm->work_ns - rhythm->work_ns / 4 && work_ns / 2 <= rhythm->work_ns;
}

/* Whether the thread did about one job's work on each side of the wait. */
static bool parts_usual_work(const struct context *context)
{
	return is_usual_work(context->rhythm, work_before(context)) && context->next &&
	       is_usual_work(context->rhythm, context->next->work_ns - context->wait->work_ns);
}

static bool is_prompt(const struct sv_rhythm *rhythm, const struct sv_wait *wait)
{
	return llabs(sv_grid_lateness_ns(rhythm->grid, wait->due_ns)) <= rhythm->jitter_ns;
}

/* A recorded expiry off the grid ended a nap, unless the thread slept across a release. */
static struct sv_inferred_job by_recorded_expiry(const struct context *context, int64_t next_ns)
{
	const struct sv_rhythm *rhythm = context->rhythm;
	const struct sv_wait *wait = context->wait;

	if (wait->due_ns < next_ns - rhythm->jitter_ns)
		return same_job;
	return is_prompt(rhythm, wait) ||
			       (wait->from_ns <= sv_release_before(rhythm->grid, wait->due_ns))
		       ? released_at(wait, wait->due_ns)
		       : same_job;
}

/* Whether a wake-up off the grid, after a release was due, was that release's late timer. Had the
 * wait been inside a job, the thread would go on to catch up with the same release. */
static bool is_late_timer(const struct context *context, int64_t release_ns)
{
	const struct sv_rhythm *rhythm = context->rhythm;
	const bool catches_up = sv_is_catch_up(rhythm, context->next);

	if (catches_up && context->next->to_ns <
				  sv_release_after(rhythm->grid, release_ns) - rhythm->tolerance_ns)
		return false;
	return context->wait->waker.kind == SV_WAKER_TIMER || parts_usual_work(context) ||
	       (!catches_up && work_before(context) >= rhythm->work_ns / 2);
}

/* Whether the thread gets back on its grid though a release falls due before each of its further
 * catch-ups. A thread that served every release could not have made up any ground like that. */
static bool recovers_without_gaining(const struct context *context)
{
	const struct sv_rhythm *rhythm = context->rhythm;
	const struct sv_wait *before = context->wait;

	for (size_t i = 0; i < context->later.count && i < MOST_CATCH_UPS_IN_A_ROW; i++) {
		const struct sv_wait *wait = &context->later.items[i];

		if (sv_is_plain_release(rhythm, wait))
			return true;
		if (!sv_may_end_job(rhythm, wait) || !sv_wait_is_timed(wait))
			continue;
		if (sv_release_after(rhythm->grid, before->to_ns) > wait->to_ns)
			return false;
		before = wait;
	}
	return false;
}

/* A thread that catches up takes the oldest release that it has not served. But one read of a
 * timerfd serves all its expiries so far. */
static int64_t overdue_release_ns(const struct context *context, int64_t next_ns)
{
	const int64_t unread_ns =
		sv_release_after(context->rhythm->grid, context->splitter->woken_ns);

	return unread_ns > next_ns && unread_ns <= context->wait->to_ns &&
			       recovers_without_gaining(context)
		       ? unread_ns
		       : next_ns;
}

/* A catch-up that comes between every two sleeps may instead be a very short nap in each job. */
static struct sv_inferred_job caught_up(const struct context *context, int64_t release_ns)
{
	const struct sv_inferred_job job = released_at(context->wait, release_ns);
	const int64_t before_ns =
		(int64_t)((double)context->rhythm->catch_ups * context->rhythm->grid.period_ns);

	return before_ns ? or_as_early_as(job, release_ns - before_ns, SV_AMBIGUOUS_TIMER) : job;
}

/* A loop that rounds its sleeps, as Java's do, wakes a little before its grid. That shows when it
 * slept for most of a period, and is not woken again for the release. */
static bool is_early_release(const struct context *context, int64_t release_ns)
{
	const struct sv_wait *wait = context->wait, *next = context->next;
	const int64_t period_ns = (int64_t)context->rhythm->grid.period_ns;

	return release_ns - wait->to_ns < period_ns / 16 &&
	       wait->to_ns - wait->from_ns > period_ns - period_ns / 4 &&
	       (!next || !sv_wait_is_timed(next) || next->to_ns > release_ns + period_ns / 2);
}

static struct sv_inferred_job by_grid(const struct context *context)
{
	const struct sv_rhythm *rhythm = context->rhythm;
	const struct sv_wait *wait = context->wait, *next = context->next;
	const struct sv_release_grid grid = rhythm->grid;
	const int64_t next_ns =
		sv_release_after(grid, context->splitter->due_ns + (int64_t)(grid.period_ns / 2));

	if (!sv_wait_is_timed(wait))
		return same_job;
	if (sv_is_usual_nap(rhythm, wait) &&
	    (!is_prompt(rhythm, wait) || sv_is_catch_up(rhythm, next)))
		return same_job;
	if (wait->recorded)
		return by_recorded_expiry(context, next_ns);
	if (wait->to_ns < next_ns - rhythm->tolerance_ns)
		return is_early_release(context, next_ns) ? released_at(wait, wait->to_ns)
							  : same_job;
	/* A wake-up just before a release ended a nap if the release itself then follows. */
	if (wait->to_ns < next_ns - rhythm->jitter_ns && next && sv_wait_is_timed(next) &&
	    (sv_is_brief(rhythm, next) || next->to_ns <= next_ns + rhythm->tolerance_ns) &&
	    next->to_ns < next_ns + (int64_t)grid.period_ns - rhythm->tolerance_ns)
		return same_job;

	/* The releases that fell due during the wait, if the first is no later than the last. */
	const int64_t first_ns = sv_max(next_ns, sv_release_after(grid, wait->from_ns - 1)),
		      last_ns = sv_release_before(grid, wait->to_ns + rhythm->tolerance_ns);
	const bool catches_up = sv_is_catch_up(rhythm, next);

	if (sv_is_brief(rhythm, wait))
		return caught_up(context,
				 first_ns == last_ns && is_prompt(rhythm, wait) && !catches_up
					 ? last_ns
					 : overdue_release_ns(context, next_ns));

	const int64_t release_ns =
		first_ns > last_ns || (catches_up && !is_prompt(rhythm, wait)) ? next_ns : first_ns;

	if (!sv_is_on_rhythm(rhythm, wait) && !is_late_timer(context, release_ns))
		return same_job;
	/* A timer is seldom late by just a whole number of periods. */
	if (last_ns > first_ns && is_prompt(rhythm, wait) && !catches_up)
		return or_as_early_as(released_at(wait, last_ns), first_ns, SV_AMBIGUOUS_TIMER);
	return released_at(wait, release_ns);
}

static struct sv_inferred_job by_relative_sleep(const struct context *context)
{
	const struct sv_rhythm *rhythm = context->rhythm;
	const struct sv_wait *wait = context->wait;
	const int64_t release_ns = wait->from_ns + rhythm->sleep_ns;

	if (!sv_wait_is_timed(wait) || sv_is_brief(rhythm, wait))
		return same_job;
	if (wait->due_ns < release_ns - rhythm->tolerance_ns)
		return wait->waker.kind == SV_WAKER_TIMER && !sv_is_usual_nap(rhythm, wait) &&
				       parts_usual_work(context)
			       ? released_at(wait, wait->due_ns)
			       : same_job;
	if (wait->waker.kind == SV_WAKER_UNKNOWN && !sv_is_on_rhythm(rhythm, wait) &&
	    work_before(context) < rhythm->work_ns / 2)
		return same_job;
	return released_at(wait, wait->recorded ? wait->due_ns : release_ns);
}

static struct sv_inferred_job by_wakeup(const struct context *context)
{
	const struct sv_rhythm *rhythm = context->rhythm;
	const struct sv_wait *wait = context->wait;
	const struct sv_inferred_job job = released_at(wait, wait->due_ns);
	const int64_t earlier_ns = context->splitter->job.release_ns;
	const bool periodic = rhythm->grid.period_ns > 0;

	if (sv_is_from_releaser(rhythm, wait) && !sv_has_no_releaser(rhythm)) {
		if (rhythm->releaser.kind == SV_WAKER_TIMER && !wait->recorded)
			return or_as_early_as(job, earlier_ns, SV_AMBIGUOUS_TIMER);
		if ((double)(wait->due_ns - earlier_ns) >= rhythm->grid.period_ns / 2 &&
		    (periodic || !sv_is_brief(rhythm, wait)))
			return job;
	} else if (periodic && (double)(wait->due_ns - earlier_ns) < rhythm->grid.period_ns / 2) {
		return same_job;
	}
	if (parts_usual_work(context))
		return job;
	return periodic && !sv_is_from_releaser(rhythm, wait)
		       ? same_job
		       : or_as_early_as(job, earlier_ns, SV_AMBIGUOUS_WAKEUP);
}

/* Whether two timed waits show the loop, though not at the phase that it has later. */
static bool are_a_period_apart(const struct sv_rhythm *rhythm, const struct sv_wait *wait,
			       const struct sv_wait *next)
{
	return rhythm->rule == SV_RULE_GRID && next && sv_wait_is_timed(next) &&
	       llabs(next->due_ns - wait->due_ns - (int64_t)rhythm->grid.period_ns) <=
		       rhythm->tolerance_ns;
}

/* Until a thread is released on its rhythm, nothing tells which release a wake-up is for. So each
 * stretch of work counts from its wake-up, and the likely release is the second reading. */
static struct sv_inferred_job before_loop(const struct context *context)
{
	const struct sv_rhythm *rhythm = context->rhythm;
	const struct sv_wait *wait = context->wait, *next = context->next;
	const struct sv_inferred_job *open = &context->splitter->job;
	const bool is_new = context->splitter->is_new;
	struct sv_inferred_job job = released_at(wait, wait->due_ns);

	job.extent = is_new                                   ? SV_STARTING_UP
		     : are_a_period_apart(rhythm, wait, next) ? SV_WHOLE_JOB
							      : SV_PARTIAL_JOB;
	if (!sv_is_from_releaser(rhythm, wait) || sv_is_usual_nap(rhythm, wait)) {
		if (open->ambiguity == SV_AMBIGUOUS_TIMER)
			return same_job;
		return is_new || !open->extent ? job
					       : or_as_early_as(job,
								open->ambiguity ? open->earliest_ns
										: open->release_ns,
								SV_AMBIGUOUS_WAKEUP);
	}
	if (sv_is_brief(rhythm, wait))
		return is_new || rhythm->rule != SV_RULE_GRID
			       ? job
			       : or_as_early_as(job, wait->to_ns - (int64_t)rhythm->grid.period_ns,
						SV_AMBIGUOUS_TIMER);

	/* Of a new thread's timed waits, only the last before its loop may be a late first release.
	 */
	if (is_new && next && sv_wait_is_timed(next) && !sv_is_on_rhythm(rhythm, next) &&
	    !sv_is_catch_up(rhythm, next) && !sv_is_usual_nap(rhythm, next))
		return job;
	if (wait->recorded)
		return or_as_early_as(job, wait->due_ns, SV_AMBIGUOUS_TIMER);
	/* A new thread's first sleep may be for any time, but an old one's began in its loop. */
	return or_as_early_as(
		job,
		is_new && rhythm->rule == SV_RULE_GRID
			? sv_release_before(rhythm->grid, wait->to_ns)
			: sv_min(wait->to_ns, sv_expected_release_ns(rhythm, wait->from_ns)),
		SV_AMBIGUOUS_TIMER);
}

static struct sv_inferred_job first_in_loop(const struct context *context)
{
	const struct sv_rhythm *rhythm = context->rhythm;
	const struct sv_wait *wait = context->wait;

	if (wait->recorded || rhythm->rule == SV_RULE_RELATIVE_SLEEP)
		return released_at(wait, wait->due_ns);
	if (rhythm->rule == SV_RULE_GRID) {
		const struct sv_inferred_job job = released_at(
			wait, wait->due_ns - sv_grid_lateness_ns(rhythm->grid, wait->due_ns));

		return context->splitter->is_new || wait->cut || is_prompt(rhythm, wait)
			       ? job
			       : or_as_early_as(job, sv_expected_release_ns(rhythm, wait->from_ns),
						SV_AMBIGUOUS_TIMER);
	}
	return rhythm->releaser.kind == SV_WAKER_TIMER
		       ? or_as_early_as(released_at(wait, wait->due_ns), wait->from_ns,
					SV_AMBIGUOUS_TIMER)
		       : released_at(wait, wait->due_ns);
}

bool sv_split(struct sv_splitter *splitter, const struct sv_rhythm *rhythm,
	      const struct sv_wait *wait, const struct sv_wait *next, struct sv_waits later)
{
	const struct context context = { splitter, rhythm, wait, next, later };
	struct sv_inferred_job job = same_job;

	if (wait->kind == SV_WAIT_LOSS) {
		splitter->is_new = splitter->in_loop = false;
	} else if (wait->kind == SV_WAIT_START) {
		job = (struct sv_inferred_job){ splitter->is_new ? SV_STARTING_UP : SV_PARTIAL_JOB,
						.release_ns = wait->to_ns };
	} else if (!sv_may_end_job(rhythm, wait)) {
		return false;
	} else if (splitter->in_loop) {
		job = rhythm->rule == SV_RULE_GRID             ? by_grid(&context)
		      : rhythm->rule == SV_RULE_RELATIVE_SLEEP ? by_relative_sleep(&context)
							       : by_wakeup(&context);
	} else if (sv_is_on_rhythm(rhythm, wait) && !sv_is_usual_nap(rhythm, wait)) {
		job = first_in_loop(&context);
		splitter->in_loop = true;
		splitter->is_new = false;
	} else {
		splitter->is_new &=
			!sv_wait_is_timed(wait) || !are_a_period_apart(rhythm, wait, next);
		job = before_loop(&context);
	}
	if (job.extent == SV_NO_JOB_OPEN && wait->kind != SV_WAIT_LOSS)
		return false;
	/* A timer that seems prompt after being held up may always be late by about that much. */
	if (!job.ambiguity && !job.recorded && wait->deferred_ns > rhythm->tolerance_ns &&
	    sv_is_on_rhythm(rhythm, wait))
		job = or_as_early_as(job, sv_max(wait->from_ns, wait->to_ns - wait->deferred_ns),
				     SV_AMBIGUOUS_TIMER);
	splitter->due_ns = job.release_ns;
	splitter->woken_ns = wait->to_ns;
	splitter->work_ns = wait->work_ns;
	splitter->job = job;
	splitter->job.release_ns = sv_min(job.release_ns, wait->to_ns);
	return true;
}
