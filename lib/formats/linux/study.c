#include "formats/linux/study.h"

#include <math.h>
#include <stdlib.h>

enum {
	MOST_HELD = 1 << 14, /* acts */
	CONVINCING_WAKEUPS = SV_LINUX_TRUSTED_WAKEUPS / 2,
	/* A phase that moves by more than this moves back if so many wake-ups leave it room. */
	LARGE_PULL_NS = 50000,
	WAKEUPS_TO_RELENT = 64,
};

static struct sv_linux_acts acts_between(const struct sv_linux_study *study, size_t from, size_t to,
					 bool last)
{
	const struct sv_linux_act *acts = study->acts.items;

	return acts ? (struct sv_linux_acts){ acts + from, acts + to, last }
		    : (struct sv_linux_acts){ .last = last };
}

static void confirm(struct sv_linux_study *study)
{
	study->confirmed = study->acts.count;
	study->unconfirmed = (struct sv_linux_unconfirmed){ .next_lesson = SV_LINUX_TRUSTED_WAKEUPS,
							    .early_ns = SV_UNKNOWN };
}

static void set_rule(struct sv_linux_study *study, enum sv_linux_rule rule)
{
	if (rule == SV_LINUX_NO_RULE)
		sv_linux_stop_cutting(&study->cutter);
	if (rule < SV_LINUX_PERIODIC) {
		study->cutter.grid = (struct sv_linux_grid){ 0 };
		study->cutter.on_grid = study->trusted = false;
	}
	study->cutter.rule = rule;
	study->has_rule = true;
}

/* The latest job keeps its place among the releases. */
static void set_grid(struct sv_linux_study *study, struct sv_linux_grid grid)
{
	struct sv_linux_cutter *cutter = &study->cutter;
	const struct sv_linux_grid old = cutter->grid;
	const bool same_period = sv_linux_same_period(grid.period_ns, old.period_ns);
	const int64_t window_ns = sv_linux_window_ns(grid);

	if (study->trusted)
		study->shifted |=
			!same_period || llabs(sv_linux_lateness_ns(old, grid.phase_ns)) > window_ns;
	if (cutter->ledger.opened)
		cutter->index = sv_linux_index_at(
			grid, (cutter->on_grid ? sv_linux_release(old, cutter->index)
					       : cutter->ledger.latest.time_ns) +
				      window_ns);
	if (study->params.implicit && !same_period)
		cutter->deadline_ns = llround(grid.period_ns);
	cutter->grid = grid;
	study->pulled_ns = 0;
}

static void choose_rule(struct sv_linux_study *study)
{
	set_rule(study,
		 sv_linux_choose_rule(study->cutter.grid,
				      acts_between(study, study->cut, study->acts.count, false)));
}

/* By its wake-ups, all of a sched_yield loop would be one job, and a miss that never was. */
static void do_without_period(struct sv_linux_study *study)
{
	int64_t yields = 0, wakeups = 0;

	for (size_t i = study->cut; i < study->acts.count; i++) {
		yields += study->acts.items[i].kind == SV_LINUX_YIELDED;
		wakeups += study->acts.items[i].kind == SV_LINUX_WOKEN;
	}
	study->shifted |= study->trusted;
	study->yields_alone = !study->params.implicit && yields > 4 * wakeups;
	set_rule(study, study->params.implicit || study->yields_alone ? SV_LINUX_NO_RULE
								      : SV_LINUX_INTERRUPT_WAKEUPS);
	confirm(study);
}

static void follow_pace(struct sv_linux_study *study, const struct sv_linux_pace *pace)
{
	const bool had_grid = study->cutter.grid.period_ns > 0;

	if (!sv_linux_needs_pace(study) || pace->version == study->pace_version)
		return;
	study->pace_version = pace->version;
	if (pace->grid.period_ns == 0) {
		if (had_grid || !study->has_rule)
			do_without_period(study);
		return;
	}
	study->shifted |= study->has_rule && !had_grid;
	set_grid(study, pace->grid);
	if (!had_grid)
		choose_rule(study);
	study->trusted = true;
	study->yields_alone = false;
	confirm(study);
}

static bool is_on_grid(struct sv_linux_grid grid, int64_t time_ns)
{
	const int64_t late_ns = sv_linux_lateness_ns(grid, time_ns);

	return late_ns >= 0 && late_ns <= sv_linux_window_ns(grid);
}

static bool mostly_yields(const struct sv_linux_unconfirmed *held)
{
	return held->yields >= SV_LINUX_TRUSTED_WAKEUPS && held->wakeups &&
	       held->yields > 4 * held->wakeups;
}

/* Takes the phase from the wake-ups that are held, if they are convincing. With `forced`, the acts
 * are confirmed in any case: on the grid that there is, or else on the best to be had. */
static void learn(struct sv_linux_study *study, double period_ns, bool forced)
{
	struct sv_linux_wakeup wakeups[SV_LINUX_WAKEUPS_SEARCHED];
	struct sv_linux_grid grid = { 0, period_ns };
	size_t count = 0, on_grid = 0;

	for (size_t i = study->confirmed; i < study->acts.count && count < SV_COUNT(wakeups); i++)
		if (study->acts.items[i].kind == SV_LINUX_WOKEN)
			wakeups[count++] =
				(struct sv_linux_wakeup){ study->acts.items[i].time_ns,
							  study->acts.items[i].slept_ns };

	const bool fits = count && sv_linux_find_phase(wakeups, count, &grid);

	for (size_t i = 0; i < count; i++)
		on_grid += wakeups[i].slept_ns >= SV_LINUX_BRIEF_NS &&
			   is_on_grid(grid, wakeups[i].time_ns);

	const bool convincing = fits && on_grid >= CONVINCING_WAKEUPS;
	/* A thread that is always late will never show more. */
	const bool always_late = count &&
				 4 * study->unconfirmed.astray < study->unconfirmed.wakeups &&
				 (double)(wakeups[count - 1].time_ns - wakeups[0].time_ns) >
					 CONVINCING_WAKEUPS * period_ns;

	study->unconfirmed.next_lesson *= 2;
	if (!convincing && !forced && !always_late)
		return;
	if (convincing || !study->has_rule || (!study->trusted && fits && on_grid > 1)) {
		set_grid(study, grid);
		if (!study->trusted)
			choose_rule(study);
	}
	study->trusted |= convincing || mostly_yields(&study->unconfirmed);
	confirm(study);
}

/* No wake-up comes before its release, so the phase was late. */
static void pull_phase(struct sv_linux_study *study)
{
	struct sv_linux_grid *grid = &study->cutter.grid;
	const int64_t by_ns = -sv_linux_lateness_ns(*grid, study->unconfirmed.early_ns);

	grid->phase_ns -= by_ns;
	study->cutter.ledger.moved_ns += by_ns;
	if (by_ns > LARGE_PULL_NS) {
		study->pulled_ns += by_ns;
		study->on_time = 0;
	}
}

static void relent(struct sv_linux_study *study, int64_t late_ns)
{
	study->least_late_ns = study->on_time++ ? sv_min(study->least_late_ns, late_ns) : late_ns;
	if (study->on_time == WAKEUPS_TO_RELENT) {
		const int64_t by_ns = sv_min(study->least_late_ns, study->pulled_ns);

		study->cutter.grid.phase_ns += by_ns;
		study->cutter.ledger.moved_ns -= by_ns;
		study->pulled_ns -= by_ns;
		study->on_time = 0;
	}
}

/* A wake-up just before a release ended a nap if the release itself then follows. */
static void settle_early(struct sv_linux_study *study, const struct sv_linux_act *next)
{
	const struct sv_linux_grid grid = study->cutter.grid;
	const bool release_follows =
		sv_linux_index_at(grid, next->time_ns) ==
			sv_linux_index_at(grid, study->unconfirmed.early_ns) + 1 &&
		(sv_linux_ends_rest(next) ? is_on_grid(grid, next->time_ns)
					  : next->waker != SV_LINUX_BY_THREAD);

	if (!release_follows) {
		pull_phase(study);
		study->unconfirmed.astray = 0;
	}
	study->unconfirmed.early_ns = SV_UNKNOWN;
}

/* A wake-up off the grid may be the first of a new phase, until another is on it. */
static void weigh_wakeup(struct sv_linux_study *study, const struct sv_linux_act *woken)
{
	struct sv_linux_unconfirmed *held = &study->unconfirmed;

	held->wakeups++;
	if (held->early_ns != SV_UNKNOWN)
		settle_early(study, woken);
	if (!sv_linux_ends_rest(woken))
		return;
	held->astray++;
	if (!study->trusted)
		return;

	const int64_t late_ns = sv_linux_lateness_ns(study->cutter.grid, woken->time_ns);

	if (llabs(late_ns) > sv_linux_window_ns(study->cutter.grid))
		return;
	if (late_ns >= 0) {
		held->astray = 0;
		if (study->pulled_ns)
			relent(study, late_ns);
	} else if (woken->waker != SV_LINUX_BY_THREAD) {
		held->early_ns = woken->time_ns;
	}
}

/* With `forced`, all the acts are confirmed. */
static void review(struct sv_linux_study *study, bool forced)
{
	const struct sv_linux_unconfirmed *held = &study->unconfirmed;
	const enum sv_linux_rule rule = study->cutter.rule;
	const double period_ns = study->params.period_ns > 0 ? (double)study->params.period_ns
							     : study->cutter.grid.period_ns;
	const int64_t most_wakeups =
		study->trusted ? 2 * SV_LINUX_TRUSTED_WAKEUPS : SV_LINUX_WAKEUPS_SEARCHED;

	if (study->has_rule && (!held->astray || rule < SV_LINUX_PERIODIC ||
				(rule == SV_LINUX_YIELD_LOOP && study->trusted))) {
		confirm(study);
	} else if (period_ns == 0) {
		if (forced)
			do_without_period(study);
	} else if (forced || held->wakeups >= most_wakeups || mostly_yields(held)) {
		if (held->early_ns != SV_UNKNOWN)
			pull_phase(study);
		learn(study, period_ns, true);
	} else if (held->wakeups >= held->next_lesson) {
		learn(study, period_ns, false);
	}
}

/* Whether the act shows that those before it were not the thread's way out: it has gone to wait for
 * a release, or has found that one is already due. */
static bool vouches(const struct sv_linux_study *study, const struct sv_linux_act *act)
{
	if (act->kind == SV_LINUX_WOKEN)
		return !study->asleep && act->waker != SV_LINUX_BY_THREAD;
	if (act->kind == SV_LINUX_YIELDED)
		return study->cutter.rule == SV_LINUX_YIELD_LOOP;
	return act->kind == SV_LINUX_SLEPT || act->kind == SV_LINUX_CALLED ||
	       (study->has_rule && study->cutter.rule == SV_LINUX_NO_RULE);
}

/* A wake-up that starts a job need not be vouched for: an exit would only drop that job. */
static void cut(struct sv_linux_study *study, bool last)
{
	while (study->cut < study->confirmed &&
	       (study->cut < study->vouched ||
		(study->cut == study->vouched &&
		 sv_linux_starts_job(&study->cutter, &study->acts.items[study->cut]))) &&
	       sv_linux_cut(&study->cutter,
			    acts_between(study, study->cut, study->confirmed, last)))
		study->cut++;
}

static void forget_cut_acts(struct sv_linux_study *study)
{
	enum {
		FEW = 16
	};
	const size_t gone = (study->cut < study->vouched ? study->cut : study->vouched);

	if (gone < FEW || gone < study->acts.count / 2)
		return;
	SV_DROP_FIRST(study->acts, gone);
	study->cut -= gone;
	study->vouched -= gone;
	study->confirmed -= gone;
}

void sv_linux_study_add(struct sv_linux_study *study, const struct sv_linux_act *act,
			const struct sv_linux_pace *pace)
{
	if (!SV_APPEND(study->acts, *act)) {
		study->cutter.ledger.outlet->tracker->out_of_memory = true;
		return;
	}

	const bool full = study->acts.count - study->cut >= MOST_HELD;

	follow_pace(study, pace);
	if (act->kind == SV_LINUX_WOKEN && study->confirmed < study->acts.count)
		weigh_wakeup(study, act);
	study->unconfirmed.yields += act->kind == SV_LINUX_YIELDED || act->kind == SV_LINUX_CALLED;
	review(study, full);
	if (full || vouches(study, act))
		study->vouched = study->acts.count;
	study->asleep = sv_linux_is_sleep(act);
	cut(study, full);
	forget_cut_acts(study);
}

int64_t sv_linux_study_awake_ns(const struct sv_linux_study *study, int64_t now_ns)
{
	return study->vouched < study->acts.count
		       ? now_ns - study->acts.items[study->vouched].time_ns
		       : 0;
}

static void cut_all(struct sv_linux_study *study, const struct sv_linux_pace *pace)
{
	study->vouched = study->acts.count;
	follow_pace(study, pace);
	review(study, true);
	cut(study, true);
}

void sv_linux_study_exit(struct sv_linux_study *study, const struct sv_linux_pace *pace)
{
	const size_t count = study->acts.count;

	study->acts.count = study->cut > study->vouched ? study->cut : study->vouched;
	if (study->confirmed > study->acts.count)
		study->confirmed = study->acts.count;
	cut_all(study, pace);
	sv_linux_stop_cutting(&study->cutter);
	for (size_t i = study->acts.count; i < count; i++)
		sv_linux_ledger_take(&study->cutter.ledger, &study->acts.items[i]);
	free(study->acts.items);
	study->acts = (typeof(study->acts)){ 0 };
	study->cut = study->vouched = study->confirmed = 0;
}

void sv_linux_study_end(struct sv_linux_study *study, const struct sv_linux_pace *pace,
			int64_t end_ns)
{
	cut_all(study, pace);
	sv_linux_end_cutting(&study->cutter, end_ns);
}

void sv_linux_study_set_params(struct sv_linux_study *study, struct sv_linux_params params)
{
	set_rule(study, SV_LINUX_NO_RULE);
	confirm(study);
	study->confirmed = study->cut;
	study->params = params;
	study->cutter.deadline_ns = params.deadline_ns;
	study->pace_version = 0;
	study->yields_alone = false;
	study->has_rule = !sv_linux_has_params(params);
	if (params.period_ns == 0)
		set_rule(study, SV_LINUX_EVERY_WAKEUP);
}

struct sv_linux_study *sv_linux_study_new(struct sv_linux_outlet *outlet, uint32_t task)
{
	struct sv_linux_study *study = calloc(1, sizeof(*study));

	if (study) {
		sv_linux_ledger_start(&study->cutter.ledger, outlet, task);
		sv_linux_study_set_params(
			study, (struct sv_linux_params){ SV_UNKNOWN, SV_UNKNOWN, false });
	}
	return study;
}

struct sv_linux_study *sv_linux_study_copy(const struct sv_linux_study *study,
					   struct sv_linux_outlet *outlet)
{
	struct sv_linux_study *copy = malloc(sizeof(*copy));

	if (!copy)
		return NULL;
	*copy = *study;
	copy->acts = (typeof(copy->acts)){ 0 };
	if (sv_linux_ledger_copy(&copy->cutter.ledger, &study->cutter.ledger, outlet) &&
	    SV_COPY(copy->acts, study->acts))
		return copy;
	sv_linux_study_free(copy);
	return NULL;
}

void sv_linux_study_free(struct sv_linux_study *study)
{
	if (!study)
		return;
	sv_tracker_free(&study->cutter.ledger.tracker);
	free(study->acts.items);
	free(study);
}
