#include "jobs/inference.h"

#include <math.h>
#include <stdlib.h>

enum {
	MOST_HELD = 1 << 14, /* steps */
	CONVINCING_WAKEUPS = SV_JOBS_TRUSTED_WAKEUPS / 2,
	/* A phase that moves by more than this moves back if so many wake-ups leave it room. */
	LARGE_PULL_NS = 50000,
	WAKEUPS_TO_RELENT = 64,
};

static struct sv_jobs_events steps_between(const struct sv_jobs_inference *inference, size_t from,
					   size_t to, bool last)
{
	const struct sv_jobs_event *steps = inference->steps.items;

	return steps ? (struct sv_jobs_events){ steps + from, steps + to, last }
		     : (struct sv_jobs_events){ .last = last };
}

static void confirm(struct sv_jobs_inference *inference)
{
	inference->confirmed = inference->steps.count;
	inference->unconfirmed =
		(struct sv_jobs_unconfirmed){ .next_lesson = SV_JOBS_TRUSTED_WAKEUPS,
					      .early_ns = SV_UNKNOWN };
}

static void set_rule(struct sv_jobs_inference *inference, enum sv_jobs_rule rule)
{
	if (rule == SV_JOBS_NO_RULE)
		sv_jobs_stop_splitting(&inference->splitter);
	if (rule < SV_JOBS_PERIODIC) {
		inference->splitter.grid = (struct sv_jobs_grid){ 0 };
		inference->splitter.on_grid = inference->trusted = false;
	}
	inference->splitter.rule = rule;
	inference->has_rule = true;
}

/* The latest job keeps its place among the releases. */
static void set_grid(struct sv_jobs_inference *inference, struct sv_jobs_grid grid)
{
	struct sv_jobs_splitter *splitter = &inference->splitter;
	const struct sv_jobs_grid old = splitter->grid;
	const bool same_period = sv_jobs_same_period(grid.period_ns, old.period_ns);
	const int64_t window_ns = sv_jobs_window_ns(grid);

	if (inference->trusted)
		inference->shifted |=
			!same_period || llabs(sv_jobs_lateness_ns(old, grid.phase_ns)) > window_ns;
	if (splitter->job_tracker.opened)
		splitter->index = sv_jobs_index_at(
			grid, (splitter->on_grid ? sv_jobs_release(old, splitter->index)
						 : splitter->job_tracker.latest.time_ns) +
				      window_ns);
	if (inference->params.implicit && !same_period)
		splitter->deadline_ns = llround(grid.period_ns);
	splitter->grid = grid;
	inference->pulled_ns = 0;
}

static void choose_rule(struct sv_jobs_inference *inference)
{
	set_rule(inference, sv_jobs_choose_rule(inference->splitter.grid,
						steps_between(inference, inference->cut,
							      inference->steps.count, false)));
}

/* By its wake-ups, all of a sched_yield loop would be one job, and a miss that never was. */
static void do_without_period(struct sv_jobs_inference *inference)
{
	int64_t yields = 0, wakeups = 0;

	for (size_t i = inference->cut; i < inference->steps.count; i++) {
		yields += inference->steps.items[i].kind == SV_JOBS_YIELDED;
		wakeups += inference->steps.items[i].kind == SV_JOBS_WOKEN;
	}
	inference->shifted |= inference->trusted;
	inference->yields_alone = !inference->params.implicit && yields > 4 * wakeups;
	set_rule(inference, inference->params.implicit || inference->yields_alone
				    ? SV_JOBS_NO_RULE
				    : SV_JOBS_INTERRUPT_WAKEUPS);
	confirm(inference);
}

static void follow_estimator(struct sv_jobs_inference *inference,
			     const struct sv_jobs_period *estimator)
{
	const bool had_grid = inference->splitter.grid.period_ns > 0;

	if (!sv_jobs_needs_period(inference) || estimator->version == inference->estimator_version)
		return;
	inference->estimator_version = estimator->version;
	if (estimator->grid.period_ns == 0) {
		if (had_grid || !inference->has_rule)
			do_without_period(inference);
		return;
	}
	inference->shifted |= inference->has_rule && !had_grid;
	set_grid(inference, estimator->grid);
	if (!had_grid)
		choose_rule(inference);
	inference->trusted = true;
	inference->yields_alone = false;
	confirm(inference);
}

static bool is_on_grid(struct sv_jobs_grid grid, int64_t time_ns)
{
	const int64_t late_ns = sv_jobs_lateness_ns(grid, time_ns);

	return late_ns >= 0 && late_ns <= sv_jobs_window_ns(grid);
}

static bool mostly_yields(const struct sv_jobs_unconfirmed *held)
{
	return held->yields >= SV_JOBS_TRUSTED_WAKEUPS && held->wakeups &&
	       held->yields > 4 * held->wakeups;
}

/* Takes the phase from the wake-ups that are held, if they are convincing. With `forced`, the steps
 * are confirmed in any case: on the grid that there is, or else on the best to be had. */
static void learn(struct sv_jobs_inference *inference, double period_ns, bool forced)
{
	struct sv_jobs_wakeup wakeups[SV_JOBS_WAKEUPS_SEARCHED];
	struct sv_jobs_grid grid = { 0, period_ns };
	size_t count = 0, on_grid = 0;

	for (size_t i = inference->confirmed;
	     i < inference->steps.count && count < SV_COUNT(wakeups); i++)
		if (inference->steps.items[i].kind == SV_JOBS_WOKEN)
			wakeups[count++] =
				(struct sv_jobs_wakeup){ inference->steps.items[i].time_ns,
							 inference->steps.items[i].slept_ns };

	const bool fits = count && sv_jobs_find_phase(wakeups, count, &grid);

	for (size_t i = 0; i < count; i++)
		on_grid += wakeups[i].slept_ns >= SV_JOBS_BRIEF_NS &&
			   is_on_grid(grid, wakeups[i].time_ns);

	const bool convincing = fits && on_grid >= CONVINCING_WAKEUPS;
	/* A thread that is always late will never show more. */
	const bool always_late =
		count && 4 * inference->unconfirmed.astray < inference->unconfirmed.wakeups &&
		(double)(wakeups[count - 1].time_ns - wakeups[0].time_ns) >
			CONVINCING_WAKEUPS * period_ns;

	inference->unconfirmed.next_lesson *= 2;
	if (!convincing && !forced && !always_late)
		return;
	if (convincing || !inference->has_rule || (!inference->trusted && fits && on_grid > 1)) {
		set_grid(inference, grid);
		if (!inference->trusted)
			choose_rule(inference);
	}
	inference->trusted |= convincing || mostly_yields(&inference->unconfirmed);
	confirm(inference);
}

/* No wake-up comes before its release, so the phase was late. */
static void pull_phase(struct sv_jobs_inference *inference)
{
	struct sv_jobs_grid *grid = &inference->splitter.grid;
	const int64_t by_ns = -sv_jobs_lateness_ns(*grid, inference->unconfirmed.early_ns);

	grid->phase_ns -= by_ns;
	inference->splitter.job_tracker.moved_ns += by_ns;
	if (by_ns > LARGE_PULL_NS) {
		inference->pulled_ns += by_ns;
		inference->on_time = 0;
	}
}

static void relent(struct sv_jobs_inference *inference, int64_t late_ns)
{
	inference->least_late_ns =
		inference->on_time++ ? sv_min(inference->least_late_ns, late_ns) : late_ns;
	if (inference->on_time == WAKEUPS_TO_RELENT) {
		const int64_t by_ns = sv_min(inference->least_late_ns, inference->pulled_ns);

		inference->splitter.grid.phase_ns += by_ns;
		inference->splitter.job_tracker.moved_ns -= by_ns;
		inference->pulled_ns -= by_ns;
		inference->on_time = 0;
	}
}

/* A wake-up just before a release ended a nap if the release itself then follows. */
static void settle_early(struct sv_jobs_inference *inference, const struct sv_jobs_event *next)
{
	const struct sv_jobs_grid grid = inference->splitter.grid;
	const bool release_follows =
		sv_jobs_index_at(grid, next->time_ns) ==
			sv_jobs_index_at(grid, inference->unconfirmed.early_ns) + 1 &&
		(sv_jobs_ends_rest(next) ? is_on_grid(grid, next->time_ns)
					 : next->waker != SV_JOBS_BY_THREAD);

	if (!release_follows) {
		pull_phase(inference);
		inference->unconfirmed.astray = 0;
	}
	inference->unconfirmed.early_ns = SV_UNKNOWN;
}

/* A wake-up off the grid may be the first of a new phase, until another is on it. */
static void weigh_wakeup(struct sv_jobs_inference *inference, const struct sv_jobs_event *woken)
{
	struct sv_jobs_unconfirmed *held = &inference->unconfirmed;

	held->wakeups++;
	if (held->early_ns != SV_UNKNOWN)
		settle_early(inference, woken);
	if (!sv_jobs_ends_rest(woken))
		return;
	held->astray++;
	if (!inference->trusted)
		return;

	const int64_t late_ns = sv_jobs_lateness_ns(inference->splitter.grid, woken->time_ns);

	if (llabs(late_ns) > sv_jobs_window_ns(inference->splitter.grid))
		return;
	if (late_ns >= 0) {
		held->astray = 0;
		if (inference->pulled_ns)
			relent(inference, late_ns);
	} else if (woken->waker != SV_JOBS_BY_THREAD) {
		held->early_ns = woken->time_ns;
	}
}

/* With `forced`, all the steps are confirmed. */
static void review(struct sv_jobs_inference *inference, bool forced)
{
	const struct sv_jobs_unconfirmed *held = &inference->unconfirmed;
	const enum sv_jobs_rule rule = inference->splitter.rule;
	const double period_ns = inference->params.period_ns > 0
					 ? (double)inference->params.period_ns
					 : inference->splitter.grid.period_ns;
	const int64_t most_wakeups =
		inference->trusted ? 2 * SV_JOBS_TRUSTED_WAKEUPS : SV_JOBS_WAKEUPS_SEARCHED;

	if (inference->has_rule && (!held->astray || rule < SV_JOBS_PERIODIC ||
				    (rule == SV_JOBS_YIELD_LOOP && inference->trusted))) {
		confirm(inference);
	} else if (period_ns == 0) {
		if (forced)
			do_without_period(inference);
	} else if (forced || held->wakeups >= most_wakeups || mostly_yields(held)) {
		if (held->early_ns != SV_UNKNOWN)
			pull_phase(inference);
		learn(inference, period_ns, true);
	} else if (held->wakeups >= held->next_lesson) {
		learn(inference, period_ns, false);
	}
}

/* Whether the step shows that those before it were not the thread's way out: it has gone to wait
 * for a release, or has found that one is already due. */
static bool vouches(const struct sv_jobs_inference *inference, const struct sv_jobs_event *step)
{
	if (step->kind == SV_JOBS_WOKEN)
		return !inference->asleep && step->waker != SV_JOBS_BY_THREAD;
	if (step->kind == SV_JOBS_YIELDED)
		return inference->splitter.rule == SV_JOBS_YIELD_LOOP;
	return step->kind == SV_JOBS_SLEPT || step->kind == SV_JOBS_CALLED ||
	       (inference->has_rule && inference->splitter.rule == SV_JOBS_NO_RULE);
}

/* A wake-up that starts a job need not be vouched for: an exit would only drop that job. */
static void cut(struct sv_jobs_inference *inference, bool last)
{
	while (inference->cut < inference->confirmed &&
	       (inference->cut < inference->vouched ||
		(inference->cut == inference->vouched &&
		 sv_jobs_starts_job(&inference->splitter,
				    &inference->steps.items[inference->cut]))) &&
	       sv_jobs_split(&inference->splitter,
			     steps_between(inference, inference->cut, inference->confirmed, last)))
		inference->cut++;
}

static void forget_cut_steps(struct sv_jobs_inference *inference)
{
	enum {
		FEW = 16
	};
	const size_t gone =
		(inference->cut < inference->vouched ? inference->cut : inference->vouched);

	if (gone < FEW || gone < inference->steps.count / 2)
		return;
	SV_DROP_FIRST(inference->steps, gone);
	inference->cut -= gone;
	inference->vouched -= gone;
	inference->confirmed -= gone;
}

void sv_jobs_inference_add(struct sv_jobs_inference *inference, const struct sv_jobs_event *step,
			   const struct sv_jobs_period *estimator)
{
	if (!SV_APPEND(inference->steps, *step)) {
		inference->splitter.job_tracker.output->tracker->out_of_memory = true;
		return;
	}

	const bool full = inference->steps.count - inference->cut >= MOST_HELD;

	follow_estimator(inference, estimator);
	if (step->kind == SV_JOBS_WOKEN && inference->confirmed < inference->steps.count)
		weigh_wakeup(inference, step);
	inference->unconfirmed.yields +=
		step->kind == SV_JOBS_YIELDED || step->kind == SV_JOBS_CALLED;
	review(inference, full);
	if (full || vouches(inference, step))
		inference->vouched = inference->steps.count;
	inference->asleep = sv_jobs_is_sleep(step);
	cut(inference, full);
	forget_cut_steps(inference);
}

int64_t sv_jobs_inference_awake_ns(const struct sv_jobs_inference *inference, int64_t now_ns)
{
	return inference->vouched < inference->steps.count
		       ? now_ns - inference->steps.items[inference->vouched].time_ns
		       : 0;
}

static void cut_all(struct sv_jobs_inference *inference, const struct sv_jobs_period *estimator)
{
	inference->vouched = inference->steps.count;
	follow_estimator(inference, estimator);
	review(inference, true);
	cut(inference, true);
}

void sv_jobs_inference_exit(struct sv_jobs_inference *inference,
			    const struct sv_jobs_period *estimator)
{
	const size_t count = inference->steps.count;

	inference->steps.count =
		inference->cut > inference->vouched ? inference->cut : inference->vouched;
	if (inference->confirmed > inference->steps.count)
		inference->confirmed = inference->steps.count;
	cut_all(inference, estimator);
	sv_jobs_stop_splitting(&inference->splitter);
	for (size_t i = inference->steps.count; i < count; i++)
		sv_jobs_tracker_take(&inference->splitter.job_tracker, &inference->steps.items[i]);
	free(inference->steps.items);
	inference->steps = (typeof(inference->steps)){ 0 };
	inference->cut = inference->vouched = inference->confirmed = 0;
}

void sv_jobs_inference_end(struct sv_jobs_inference *inference,
			   const struct sv_jobs_period *estimator, int64_t end_ns)
{
	cut_all(inference, estimator);
	sv_jobs_end_splitting(&inference->splitter, end_ns);
}

void sv_jobs_inference_set_params(struct sv_jobs_inference *inference, struct sv_jobs_params params)
{
	set_rule(inference, SV_JOBS_NO_RULE);
	confirm(inference);
	inference->confirmed = inference->cut;
	inference->params = params;
	inference->splitter.deadline_ns = params.deadline_ns;
	inference->estimator_version = 0;
	inference->yields_alone = false;
	inference->has_rule = !sv_jobs_has_params(params);
	if (params.period_ns == 0)
		set_rule(inference, SV_JOBS_EVERY_WAKEUP);
}

struct sv_jobs_inference *sv_jobs_inference_new(struct sv_jobs_output *output, uint32_t task)
{
	struct sv_jobs_inference *inference = calloc(1, sizeof(*inference));

	if (inference) {
		sv_jobs_tracker_start(&inference->splitter.job_tracker, output, task);
		sv_jobs_inference_set_params(
			inference, (struct sv_jobs_params){ SV_UNKNOWN, SV_UNKNOWN, false });
	}
	return inference;
}

struct sv_jobs_inference *sv_jobs_inference_copy(const struct sv_jobs_inference *inference,
						 struct sv_jobs_output *output)
{
	struct sv_jobs_inference *copy = malloc(sizeof(*copy));

	if (!copy)
		return NULL;
	*copy = *inference;
	copy->steps = (typeof(copy->steps)){ 0 };
	if (sv_jobs_tracker_copy(&copy->splitter.job_tracker, &inference->splitter.job_tracker,
				 output) &&
	    SV_COPY(copy->steps, inference->steps))
		return copy;
	sv_jobs_inference_free(copy);
	return NULL;
}

void sv_jobs_inference_free(struct sv_jobs_inference *inference)
{
	if (!inference)
		return;
	sv_tracker_free(&inference->splitter.job_tracker.tracker);
	free(inference->steps.items);
	free(inference);
}
