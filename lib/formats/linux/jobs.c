#include "formats/linux/jobs.h"

#include <math.h>

enum {
	/* The phase is itself a wake-up, so another may come a little before its release. */
	MOST_EARLY_NS = 50000,
};

struct cutter {
	const struct sv_linux_history *history;
	const struct sv_linux_act *acts;
	size_t count;
	struct sv_linux_plan *plan;
	struct sv_linux_grid grid;
	int64_t index; /* on the grid, of the latest job */
	bool open, failed;
};

static struct cutter cutter_for(const struct sv_linux_evidence *evidence,
				struct sv_linux_plan *plan)
{
	const struct sv_linux_history *history = evidence->history;

	return (struct cutter){ history, history->acts.items, history->acts.count, .plan = plan };
}

static struct sv_linux_job *latest(const struct cutter *cutter)
{
	return &cutter->plan->jobs.items[cutter->plan->jobs.count - 1];
}

static void open_job(struct cutter *cutter, int64_t release_ns)
{
	if (cutter->plan->jobs.count)
		release_ns = sv_max(release_ns, latest(cutter)->release_ns);
	cutter->open = SV_APPEND(cutter->plan->jobs,
				 (struct sv_linux_job){ release_ns, INT64_MAX, false });
	cutter->failed |= !cutter->open;
}

static void open_on_grid(struct cutter *cutter, int64_t index, int64_t at_latest_ns)
{
	cutter->index = index;
	open_job(cutter, sv_min(sv_linux_release(cutter->grid, index), at_latest_ns));
}

static void end_job(struct cutter *cutter, const struct sv_linux_act *act)
{
	if (cutter->open) {
		latest(cutter)->end_ns = sv_max(act->time_ns, latest(cutter)->release_ns);
		latest(cutter)->ends_running =
			act->kind == SV_LINUX_WOKEN || act->kind == SV_LINUX_CALLED;
	}
	cutter->open = false;
}

/* At the sleep that the wake-up ended, or else at the wake-up. */
static void end_before(struct cutter *cutter, size_t woken)
{
	end_job(cutter,
		&cutter->acts[woken - (woken && cutter->acts[woken - 1].kind == SV_LINUX_SLEPT)]);
}

static void end_at_last_sleep(struct cutter *cutter)
{
	if (cutter->count && cutter->acts[cutter->count - 1].kind == SV_LINUX_SLEPT)
		end_job(cutter, &cutter->acts[cutter->count - 1]);
}

static int64_t index_of_wakeup(const struct cutter *cutter, int64_t time_ns)
{
	return sv_linux_index_at(
		cutter->grid, time_ns + llround(fmin(cutter->grid.period_ns / 100, MOST_EARLY_NS)));
}

static bool is_release(const struct cutter *cutter, const struct sv_linux_act *woken, int64_t index)
{
	return woken->waker == SV_LINUX_BY_INTERRUPT ||
	       (double)woken->time_ns - (double)sv_linux_release(cutter->grid, index) <
		       cutter->grid.period_ns / 10;
}

/* A thread that overran skips the releases that passed while it ran, but not those after. */
static void count_slept_through(struct cutter *cutter, size_t woken, int64_t index)
{
	const int64_t asleep_ns =
		cutter->acts[woken].time_ns - sv_linux_sleep_before(cutter->history, woken);
	const int64_t last_awake = sv_max(cutter->index, index_of_wakeup(cutter, asleep_ns));

	if (cutter->plan->jobs.count && index > last_awake)
		cutter->plan->slept_through += index - last_awake - 1;
}

static void cut_at_releases(struct cutter *cutter)
{
	for (size_t i = 0; i < cutter->count; i++) {
		const struct sv_linux_act *act = &cutter->acts[i];

		if (act->kind != SV_LINUX_WOKEN)
			continue;

		const int64_t index = index_of_wakeup(cutter, act->time_ns);

		if (cutter->open && index <= cutter->index)
			continue;
		if (cutter->open && sv_linux_sleep_before(cutter->history, i) < SV_LINUX_BRIEF_NS) {
			end_before(cutter, i);
			open_on_grid(cutter, cutter->index + 1, act->time_ns);
		} else if (is_release(cutter, act, index)) {
			count_slept_through(cutter, i, index);
			end_before(cutter, i);
			open_on_grid(cutter, index, act->time_ns);
		}
	}
	end_at_last_sleep(cutter);
}

static bool is_last_stop_in_period(const struct cutter *cutter, size_t stop)
{
	const int64_t index = sv_linux_index_at(cutter->grid, cutter->acts[stop].time_ns);
	size_t next = stop + 1;

	while (next < cutter->count && cutter->acts[next].kind == SV_LINUX_WOKEN)
		next++;
	return next == cutter->count ||
	       sv_linux_index_at(cutter->grid, cutter->acts[next].time_ns) > index;
}

static void cut_at_last_stops(struct cutter *cutter)
{
	for (size_t i = 0; i < cutter->count; i++) {
		const struct sv_linux_act *act = &cutter->acts[i];

		if (act->kind == SV_LINUX_WOKEN) {
			if (!cutter->open)
				open_on_grid(cutter, index_of_wakeup(cutter, act->time_ns),
					     act->time_ns);
		} else if (cutter->open && is_last_stop_in_period(cutter, i)) {
			end_job(cutter, act);
			if (act->kind == SV_LINUX_LEFT)
				open_on_grid(cutter,
					     sv_linux_index_at(cutter->grid, act->time_ns) + 1,
					     INT64_MAX);
		}
	}
}

static bool call_sleeps(const struct cutter *cutter, size_t call)
{
	const struct sv_linux_act *act = &cutter->acts[call];

	return call + 1 < cutter->count && act[1].kind == SV_LINUX_SLEPT &&
	       act[1].time_ns - act->time_ns < SV_LINUX_BRIEF_NS;
}

static void take_call(struct cutter *cutter, size_t call)
{
	const struct sv_linux_act *act = &cutter->acts[call];
	const bool sleeps = call_sleeps(cutter, call);
	const bool wakes = sleeps && call + 2 < cutter->count;
	const int64_t woken_in = wakes ? index_of_wakeup(cutter, act[2].time_ns) : 0;

	/* A second call before the next release shows that the first did not end the job. */
	if (cutter->plan->jobs.count > 1 && act->time_ns < latest(cutter)->release_ns) {
		cutter->plan->jobs.count--;
		cutter->index--;
	}
	/* Nor does a nap that is over by then. */
	if (wakes && woken_in <= cutter->index) {
		latest(cutter)->end_ns = INT64_MAX;
		return;
	}
	end_job(cutter, act);
	if (wakes && sv_linux_sleep_before(cutter->history, call + 2) >= SV_LINUX_BRIEF_NS) {
		count_slept_through(cutter, call + 2, woken_in);
		open_on_grid(cutter, woken_in, act[2].time_ns);
	} else if (wakes || !sleeps) {
		open_on_grid(cutter, cutter->index + 1, INT64_MAX);
	}
}

static void cut_at_calls(struct cutter *cutter)
{
	for (size_t i = 0; i < cutter->count && !cutter->failed; i++) {
		const struct sv_linux_act *act = &cutter->acts[i];

		if (act->kind == SV_LINUX_WOKEN && !cutter->plan->jobs.count)
			open_on_grid(cutter, index_of_wakeup(cutter, act->time_ns), act->time_ns);
		else if (act->kind == SV_LINUX_CALLED && cutter->open)
			take_call(cutter, i);
	}
	if (cutter->history->exited && cutter->open &&
	    latest(cutter)->release_ns <= cutter->acts[cutter->count - 1].time_ns)
		end_at_last_sleep(cutter);
}

static int64_t time_lost(const struct sv_linux_gaps *gaps, struct sv_range range)
{
	int64_t lost_ns = 0;

	for (size_t i = 0; i < gaps->list.count; i++)
		lost_ns += sv_range_overlap(range, gaps->list.items[i].from_ns,
					    gaps->list.items[i].to_ns);
	return lost_ns;
}

static enum sv_linux_rule choose_rule(const struct cutter *cutter, const struct sv_linux_gaps *gaps)
{
	int64_t first_ns = 0, woken_in = 0, last_index = 0;

	for (size_t i = 0; i < cutter->count; i++) {
		const struct sv_linux_act *act = &cutter->acts[i];

		if (act->kind == SV_LINUX_CALLED && woken_in)
			return SV_LINUX_CALLS;
		if (act->kind != SV_LINUX_WOKEN)
			continue;

		const int64_t index = index_of_wakeup(cutter, act->time_ns);

		first_ns = woken_in ? first_ns : act->time_ns;
		woken_in += !woken_in || index != last_index;
		last_index = index;
	}
	if (!woken_in)
		return SV_LINUX_PERIODIC;

	const struct sv_range life = { first_ns, cutter->acts[cutter->count - 1].time_ns };
	const int64_t seen_ns = life.to_ns - life.from_ns - time_lost(gaps, life);

	return 4 * (double)woken_in < (double)seen_ns / cutter->grid.period_ns ? SV_LINUX_YIELD_LOOP
									       : SV_LINUX_PERIODIC;
}

static bool touches_gap(const struct sv_linux_gaps *gaps, const struct sv_linux_job *job)
{
	const size_t next = SV_COUNT_UP_TO(gaps->list, to_ns, job->release_ns);

	return next < gaps->list.count && gaps->list.items[next].from_ns < job->end_ns;
}

static bool keep_seen_jobs(const struct cutter *cutter, const struct sv_linux_evidence *evidence)
{
	struct sv_linux_plan *plan = cutter->plan;
	size_t kept = 0;

	for (size_t i = 0; i < plan->jobs.count; i++) {
		const struct sv_linux_job *job = &plan->jobs.items[i];

		if (job->release_ns <= evidence->end_ns && !touches_gap(evidence->gaps, job) &&
		    !(job->end_ns == INT64_MAX && cutter->history->exited))
			plan->jobs.items[kept++] = *job;
	}
	plan->jobs.count = kept;
	return !cutter->failed;
}

bool sv_linux_plan_by_period(const struct sv_linux_evidence *evidence, double period_ns,
			     struct sv_linux_plan *plan)
{
	struct cutter cutter = cutter_for(evidence, plan);

	cutter.grid.period_ns = period_ns;
	if (!sv_linux_find_phase(cutter.history, &cutter.grid))
		return false;
	plan->rule = choose_rule(&cutter, evidence->gaps);
	if (plan->rule == SV_LINUX_CALLS)
		cut_at_calls(&cutter);
	else if (plan->rule == SV_LINUX_YIELD_LOOP)
		cut_at_last_stops(&cutter);
	else
		cut_at_releases(&cutter);
	return keep_seen_jobs(&cutter, evidence);
}

bool sv_linux_plan_by_wakeups(const struct sv_linux_evidence *evidence, enum sv_linux_rule rule,
			      struct sv_linux_plan *plan)
{
	struct cutter cutter = cutter_for(evidence, plan);

	plan->rule = rule;
	for (size_t i = 0; i < cutter.count; i++) {
		const struct sv_linux_act *act = &cutter.acts[i];

		if (act->kind == SV_LINUX_WOKEN &&
		    (rule == SV_LINUX_EVERY_WAKEUP || act->waker != SV_LINUX_BY_THREAD)) {
			end_before(&cutter, i);
			open_job(&cutter, act->time_ns);
		}
	}
	end_at_last_sleep(&cutter);
	return keep_seen_jobs(&cutter, evidence);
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
