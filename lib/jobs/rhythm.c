#include "jobs/rhythm.h"

#include "base/decimal.h"
#include "base/time_sort.h"
#include "jobs/percentile.h"

#include <math.h>
#include <stdlib.h>

enum {
	/* It takes this many waits on a timer's rhythm, if its period was given and if it was not.
	 */
	FEWEST_IF_GIVEN = 3,
	FEWEST_IF_FOUND = 5,
	LEAST_JITTER_NS = 50000,
	CLOCK_RESOLUTION_NS = 2000,
};

/* The latest waits that can end a job and were not brief. */
struct sample {
	const struct sv_wait *items[SV_MOST_WAKEUPS];
	size_t count;
};

/* A driver's loop only ever blocks, and a yield loop only ever seems to be throttled. */
static enum sv_wait_kind choose_wait_kind(struct sv_waits waits, bool has_slept)
{
	size_t counts[SV_WAIT_LOSS + 1] = { 0 };

	for (size_t i = 0; i < waits.count; i++)
		counts[waits.items[i].kind] += !waits.items[i].cut;
	if (counts[SV_WAIT_RUNNABLE] > 4 * counts[SV_WAIT_SLEEP])
		return SV_WAIT_RUNNABLE;
	return counts[SV_WAIT_BLOCKED] && !has_slept ? SV_WAIT_BLOCKED : SV_WAIT_SLEEP;
}

/* Also sets `brief_ns`, which must shrink for a thread whose real sleeps are that short. */
static void take_sample(struct sv_waits waits, struct sv_rhythm *rhythm, struct sample *sample)
{
	double sum = 0, squares = 0;
	size_t first = waits.count, count = 0;

	for (size_t i = 0; i < waits.count; i++) {
		if (!sv_may_end_job(rhythm, &waits.items[i]))
			continue;

		const double length = (double)sv_min(sv_wait_length(&waits.items[i]),
						     4 * (int64_t)SV_BRIEF_WAIT_NS);

		sum += length;
		squares += length * length;
	}
	/* The mean length, with each wait weighted by its length. */
	rhythm->brief_ns = sum > 0 ? sv_max(llround(squares / sum / 4), 1) : SV_BRIEF_WAIT_NS;
	for (; first > 0 && count < SV_MOST_WAKEUPS; first--)
		count += sv_may_end_job(rhythm, &waits.items[first - 1]) &&
			 !sv_is_brief(rhythm, &waits.items[first - 1]);
	sample->count = 0;
	for (size_t i = first; i < waits.count; i++)
		if (sv_may_end_job(rhythm, &waits.items[i]) &&
		    !sv_is_brief(rhythm, &waits.items[i]))
			sample->items[sample->count++] = &waits.items[i];
}

static bool same_waker(struct sv_waker a, struct sv_waker b)
{
	return a.kind == b.kind && a.id == b.id;
}

bool sv_is_from_releaser(const struct sv_rhythm *rhythm, const struct sv_wait *wait)
{
	return rhythm->releaser.kind == SV_WAKER_TIMER
		       ? sv_wait_is_timed(wait)
		       : sv_has_no_releaser(rhythm) || same_waker(rhythm->releaser, wait->waker);
}

bool sv_is_on_rhythm(const struct sv_rhythm *rhythm, const struct sv_wait *wait)
{
	if (!sv_may_end_job(rhythm, wait) || sv_is_brief(rhythm, wait) ||
	    !sv_is_from_releaser(rhythm, wait))
		return false;
	if (rhythm->rule == SV_RULE_GRID)
		return llabs(sv_grid_lateness_ns(rhythm->grid, wait->due_ns)) <=
		       rhythm->tolerance_ns;
	if (rhythm->rule == SV_RULE_RELATIVE_SLEEP) {
		const int64_t late_ns = wait->due_ns - wait->from_ns - rhythm->sleep_ns;

		return late_ns <= rhythm->tolerance_ns &&
		       (wait->cut || late_ns >= -rhythm->tolerance_ns);
	}
	return true;
}

bool sv_is_plain_release(const struct sv_rhythm *rhythm, const struct sv_wait *wait)
{
	if (rhythm->rule == SV_RULE_NONE || !sv_is_on_rhythm(rhythm, wait) ||
	    sv_is_usual_nap(rhythm, wait))
		return false;
	if (rhythm->rule == SV_RULE_GRID)
		return sv_grid_lateness_ns(rhythm->grid, wait->due_ns) >= -rhythm->jitter_ns &&
		       (double)(sv_wait_length(wait) - rhythm->tolerance_ns) <=
			       rhythm->grid.period_ns;
	/* Timed waits that show no rhythm yet may be the start of one. */
	return rhythm->rule == SV_RULE_RELATIVE_SLEEP ||
	       (rhythm->releaser.kind != SV_WAKER_TIMER && !sv_has_no_releaser(rhythm));
}

int64_t sv_expected_release_ns(const struct sv_rhythm *rhythm, int64_t asleep_ns)
{
	if (rhythm->rule == SV_RULE_GRID)
		return sv_release_after(rhythm->grid, asleep_ns);
	if (rhythm->rule == SV_RULE_RELATIVE_SLEEP)
		return asleep_ns + rhythm->sleep_ns;
	/* Another thread's releases may come a good deal late. */
	return rhythm->grid.period_ns > 0 ? asleep_ns + (int64_t)fmin(2 * rhythm->grid.period_ns,
								      SV_TIME_LIMIT_NS / 2.0)
					  : SV_UNKNOWN;
}

/* How the sleep divides among wakers. One very long sleep, as before a program starts, counts as
 * a usual long one. */
struct shares {
	double timed;
	double most;           /* that any one device or thread has */
	struct sv_waker waker; /* that one */
};

static struct shares find_shares(const struct sample *sample)
{
	struct sv_wakeup_values lengths;
	struct shares shares = { .waker = { SV_WAKER_THREAD, SV_NONE } };
	double total = 0, lead = 0;

	lengths.count = sample->count;
	for (size_t i = 0; i < sample->count; i++)
		lengths.items[i] = sv_wait_length(sample->items[i]);

	const int64_t cap_ns = sv_percentile_of(&lengths, 80);

	/* Boyer and Moore's vote finds the waker that has a majority, if one has. */
	for (size_t i = 0; i < sample->count; i++) {
		const struct sv_wait *wait = sample->items[i];
		const double weight = (double)sv_min(sv_wait_length(wait), cap_ns) + 1;

		total += weight;
		shares.timed += sv_wait_is_timed(wait) ? weight : 0;
		if (wait->waker.id == SV_NONE)
			continue;
		lead += same_waker(wait->waker, shares.waker) ? weight : -weight;
		if (lead < 0) {
			shares.waker = wait->waker;
			lead = -lead;
		}
	}
	for (size_t i = 0; i < sample->count; i++)
		if (same_waker(sample->items[i]->waker, shares.waker))
			shares.most += (double)sv_min(sv_wait_length(sample->items[i]), cap_ns) + 1;
	shares.timed = total > 0 ? shares.timed / total : 1;
	shares.most = total > 0 ? shares.most / total : 0;
	return shares;
}

static struct sv_release_grid find_grid(const struct sample *sample, const struct sv_rhythm *rhythm,
					int64_t given_ns, const struct sv_rhythm *so_far)
{
	struct sv_wakeup_sample wakeups;

	wakeups.count = 0;
	for (size_t i = 0; i < sample->count; i++) {
		const struct sv_wait *wait = sample->items[i];

		if (!sv_is_from_releaser(rhythm, wait))
			continue;
		wakeups.items[wakeups.count] =
			(struct sv_wakeup){ wait->due_ns, sv_max(wait->due_ns - wait->from_ns, 1),
					    !wakeups.count || wait->cut };
		wakeups.count++;
	}
	return sv_find_grid(&wakeups, given_ns,
			    so_far->grid.anchor_ns ? so_far->grid : (struct sv_release_grid){ 0 });
}

/* The length that most of the timed sleep has, or 0. */
static int64_t find_usual_sleep(const struct sample *sample)
{
	struct sv_wakeup_values lengths;
	size_t best_first = 0, best_last = 0;
	double inside = 0, best = 0, total = 0;

	lengths.count = 0;
	for (size_t i = 0; i < sample->count; i++)
		if (sv_wait_is_timed(sample->items[i]) && !sample->items[i]->cut)
			lengths.items[lengths.count++] =
				sv_max(sample->items[i]->due_ns - sample->items[i]->from_ns, 1);
	SV_TIME_SORT(lengths, NULL);

	const int64_t cap_ns = sv_percentile_of(&lengths, 80);
	const int64_t *const items = lengths.items;

	for (size_t first = 0, last = 0; first < lengths.count;
	     inside -= (double)sv_min(items[first++], cap_ns)) {
		for (; last < lengths.count &&
		       items[last] - items[first] <= sv_tolerance_ns((double)items[first]);
		     last++)
			inside += (double)sv_min(items[last], cap_ns);
		total += (double)sv_min(items[first], cap_ns);
		if (inside > best) {
			best = inside;
			best_first = first;
			best_last = last;
		}
	}
	return best > 0.6 * total ? items[best_first + (best_last - best_first) / 10] : 0;
}

/* How late a timed wait ended, by a timer's rule. */
static int64_t lateness_ns(const struct sv_rhythm *rhythm, const struct sv_wait *wait)
{
	return rhythm->rule == SV_RULE_GRID ? sv_grid_lateness_ns(rhythm->grid, wait->due_ns)
					    : wait->due_ns - wait->from_ns - rhythm->sleep_ns;
}

static bool ends_before_release(const struct sv_rhythm *rhythm, const struct sv_wait *wait)
{
	return rhythm->rule == SV_RULE_GRID
		       ? wait->due_ns < sv_release_after(rhythm->grid, wait->from_ns)
		       : lateness_ns(rhythm, wait) < 0;
}

bool sv_is_usual_nap(const struct sv_rhythm *rhythm, const struct sv_wait *wait)
{
	return rhythm->nap_ns && sv_wait_is_timed(wait) &&
	       llabs(sv_wait_length(wait) - rhythm->nap_ns) <=
		       sv_tolerance_ns((double)rhythm->nap_ns);
}

/* The median gap between releases if most are near it, or `anyway`; or else 0. */
static int64_t usual_gap_ns(const struct sv_wakeup_values *gaps, bool anyway)
{
	const int64_t median_ns = sv_percentile_of(gaps, 50);

	return anyway || sv_percentile_of(gaps, 85) - sv_percentile_of(gaps, 15) <= median_ns / 5
		       ? median_ns
		       : 0;
}

/* How many jobs a thread on a grid did from one wait to a later one: one, and one more for each
 * catch-up, if none of those came before its share of the time had passed. */
static int64_t jobs_between(const struct sv_rhythm *rhythm, const struct sv_wait *first,
			    const struct sv_wait *last)
{
	int64_t jobs = 1, done = 0;

	for (const struct sv_wait *wait = first + 1; wait < last; wait++)
		jobs += rhythm->rule == SV_RULE_GRID && sv_is_catch_up(rhythm, wait);
	for (const struct sv_wait *wait = first + 1; wait < last && jobs > 1; wait++)
		if (sv_is_catch_up(rhythm, wait) &&
		    wait->due_ns - first->due_ns <
			    (last->due_ns - first->due_ns) / jobs * ++done - rhythm->tolerance_ns)
			return 1;
	return jobs;
}

/* Fills in what the waits that are on the rhythm show, and returns the usual time between releases,
 * or 0. */
static int64_t measure(const struct sample *sample, struct sv_rhythm *rhythm)
{
	struct sv_wakeup_values work, late, gaps, naps, catch_ups;
	const struct sv_wait *last = NULL;

	work.count = late.count = gaps.count = naps.count = catch_ups.count = 0;
	rhythm->evidence = 0;
	for (size_t i = 0; i < sample->count; i++) {
		const struct sv_wait *wait = sample->items[i];

		if (!sv_is_on_rhythm(rhythm, wait)) {
			if (sv_wait_is_timed(wait) && ends_before_release(rhythm, wait))
				naps.items[naps.count++] = sv_wait_length(wait);
			continue;
		}
		rhythm->evidence++;
		if (rhythm->rule != SV_RULE_WAKEUP && !wait->cut)
			late.items[late.count++] = llabs(lateness_ns(rhythm, wait));
		if (last) {
			const int64_t jobs = jobs_between(rhythm, last, wait);

			work.items[work.count++] = (wait->work_ns - last->work_ns) / jobs;
			gaps.items[gaps.count++] = (wait->due_ns - last->due_ns) / jobs;
			catch_ups.items[catch_ups.count++] = jobs - 1;
		}
		last = wait;
	}
	rhythm->work_ns = sv_percentile_of(&work, 40);
	rhythm->jitter_ns = sv_min(sv_max(4 * sv_percentile_of(&late, 50), LEAST_JITTER_NS),
				   rhythm->tolerance_ns);
	rhythm->nap_ns = naps.count > 2 && 2 * naps.count >= rhythm->evidence
				 ? sv_percentile_of(&naps, 50)
				 : 0;
	rhythm->catch_ups =
		catch_ups.count >= FEWEST_IF_GIVEN ? (size_t)sv_percentile_of(&catch_ups, 25) : 0;
	rhythm->evidence *= 1 + rhythm->catch_ups;
	return usual_gap_ns(&gaps, rhythm->rule == SV_RULE_RELATIVE_SLEEP);
}

/* A thread that overruns every other period sleeps only on a grid of twice its period. Its
 * catch-ups show the releases between. */
static void fit_grid(const struct sample *sample, struct sv_rhythm *rhythm)
{
	rhythm->tolerance_ns = sv_tolerance_ns(rhythm->grid.period_ns);

	const double gap_ns = (double)measure(sample, rhythm),
		     parts = gap_ns > 0 ? round(rhythm->grid.period_ns / gap_ns) : 1;

	if (parts > 1 && rhythm->catch_ups) {
		rhythm->grid.period_ns /= parts;
		rhythm->tolerance_ns = sv_tolerance_ns(rhythm->grid.period_ns);
		measure(sample, rhythm);
	}
}

/* How far a timer's rule is from the timed waits that are no shorter than `least_ns`: as a rule,
 * and in all. */
struct misfit {
	double median, sum;
};

static struct misfit find_misfit(const struct sample *sample, const struct sv_rhythm *rhythm,
				 int64_t least_ns, int64_t cap_ns)
{
	struct sv_wakeup_values errors;
	double sum = 0;

	if (!rhythm->evidence)
		return (struct misfit){ INFINITY, INFINITY };
	errors.count = 0;
	for (size_t i = 0; i < sample->count; i++) {
		const struct sv_wait *wait = sample->items[i];

		if (i == 0 || !sv_wait_is_timed(wait) || wait->cut ||
		    sv_wait_length(wait) < least_ns)
			continue;
		errors.items[errors.count] =
			sv_min(llabs(lateness_ns(rhythm, wait)), cap_ns) + CLOCK_RESOLUTION_NS;
		sum += (double)errors.items[errors.count++];
	}
	return (struct misfit){ (double)sv_percentile_of(&errors, 60), sum };
}

static bool is_convincing(const struct sample *sample, const struct sv_rhythm *rhythm,
			  int64_t given_ns)
{
	size_t timed = 0;

	if (rhythm->rule == SV_RULE_GRID &&
	    sv_same_period(rhythm->grid.period_ns, (double)given_ns))
		return rhythm->evidence >= FEWEST_IF_GIVEN;
	for (size_t i = 0; i < sample->count; i++)
		timed += sv_wait_is_timed(sample->items[i]) &&
			 !sv_is_usual_nap(rhythm, sample->items[i]);
	return rhythm->evidence >= SV_CONVINCING_RELEASES ||
	       (rhythm->evidence >= FEWEST_IF_FOUND && rhythm->evidence == timed &&
		2 * rhythm->jitter_ns < rhythm->tolerance_ns);
}

/* After a long job, a grid keeps its phase and a relative sleep its length. Where jobs are all
 * alike both fit, and the grid is the safer: a relative sleep will plainly leave it. */
static struct sv_rhythm try_timers(const struct sample *sample, struct sv_rhythm base,
				   int64_t given_ns, const struct sv_rhythm *so_far,
				   bool *sleeps_alike)
{
	struct sv_rhythm grid = base, relative = base;

	grid.rule = SV_RULE_GRID;
	grid.grid = find_grid(sample, &grid, given_ns, so_far);
	if (grid.grid.period_ns > 0)
		fit_grid(sample, &grid);
	relative.rule = SV_RULE_RELATIVE_SLEEP;
	relative.sleep_ns = find_usual_sleep(sample);
	relative.tolerance_ns = sv_tolerance_ns((double)relative.sleep_ns);
	if (relative.sleep_ns)
		relative.grid.period_ns = (double)measure(sample, &relative);

	const int64_t least_ns = relative.sleep_ns / 2, cap_ns = relative.tolerance_ns;
	const struct misfit by_sleep = find_misfit(sample, &relative, least_ns, cap_ns),
			    by_grid = find_misfit(sample, &grid, least_ns, cap_ns);
	const struct sv_rhythm *better =
		2 * by_sleep.sum < by_grid.sum || 4 * by_sleep.median < by_grid.median ? &relative
										       : &grid;

	*sleeps_alike = by_sleep.sum < 2 * by_grid.sum;
	return is_convincing(sample, better, given_ns) ? *better : base;
}

/* A thread that has fallen behind only catches up, but two things still come once a period: the
 * expiries that it asks for, where those are recorded; or else the ends of its throttles, when its
 * budget is replenished. */
static void find_periodic_signs(struct sv_waits waits, const struct sv_rhythm *base,
				struct sv_wakeup_sample *signs)
{
	size_t catch_ups = 0, recorded = 0;

	for (size_t i = 0; i < waits.count; i++) {
		catch_ups += sv_is_catch_up(base, &waits.items[i]);
		recorded += sv_is_catch_up(base, &waits.items[i]) && waits.items[i].recorded;
	}
	signs->count = 0;
	for (size_t i = 0;
	     catch_ups >= FEWEST_IF_GIVEN && i < waits.count && signs->count < SV_MOST_WAKEUPS;
	     i++) {
		const struct sv_wait *wait = &waits.items[i];

		if (2 * recorded > catch_ups
			    ? wait->recorded
			    : wait->kind == SV_WAIT_RUNNABLE && !sv_is_brief(base, wait))
			signs->items[signs->count++] = (struct sv_wakeup){
				wait->due_ns, wait->recorded ? 1 : sv_wait_length(wait), false
			};
	}
}

/* For a thread whose sleeps are too few to show its grid. */
static struct sv_rhythm try_backlog(struct sv_waits waits, const struct sample *sample,
				    struct sv_rhythm base, int64_t given_ns)
{
	struct sv_wakeup_sample signs;
	struct sv_rhythm rhythm = base;

	find_periodic_signs(waits, &base, &signs);
	if (signs.count < FEWEST_IF_FOUND)
		return base;
	rhythm.rule = SV_RULE_GRID;
	rhythm.grid = sv_find_grid(&signs, given_ns, (struct sv_release_grid){ 0 });
	rhythm.tolerance_ns = sv_tolerance_ns(rhythm.grid.period_ns);
	if (rhythm.grid.period_ns == 0)
		return base;
	/* A dispatch comes later than a wake-up, so the earliest wake-up has the truer phase. */
	for (size_t i = 0; i < sample->count; i++)
		if (sv_is_on_rhythm(&rhythm, sample->items[i]))
			rhythm.grid.phase_ns += sv_min(
				0, sv_grid_lateness_ns(rhythm.grid, sample->items[i]->due_ns));
	measure(sample, &rhythm);
	/* With no sleep on the grid, nothing shows how far behind the thread is. */
	if (!rhythm.evidence)
		return base;

	size_t on_grid = 0;

	for (size_t i = 0; i < signs.count; i++)
		on_grid += llabs(sv_grid_lateness_ns(rhythm.grid, signs.items[i].time_ns)) <=
			   rhythm.tolerance_ns;
	rhythm.evidence = on_grid > rhythm.evidence ? on_grid : rhythm.evidence;
	return rhythm;
}

static struct sv_rhythm try_wakeups(const struct sample *sample, struct sv_rhythm rhythm,
				    struct sv_waker releaser, int64_t given_ns,
				    const struct sv_rhythm *so_far)
{
	rhythm.releaser = releaser;
	rhythm.grid.period_ns = (double)measure(sample, &rhythm);
	if (releaser.kind == SV_WAKER_TIMER || sv_has_no_releaser(&rhythm) ||
	    rhythm.evidence < (given_ns ? FEWEST_IF_GIVEN : SV_CONVINCING_RELEASES)) {
		rhythm.grid = (struct sv_release_grid){ 0 };
		return rhythm;
	}

	const struct sv_release_grid grid = find_grid(sample, &rhythm, given_ns, so_far);

	if (grid.period_ns > 0)
		rhythm.grid = grid;
	return rhythm;
}

struct sv_rhythm sv_find_rhythm(struct sv_waits waits, int64_t given_ns, bool has_slept,
				const struct sv_rhythm *so_far)
{
	const struct sv_waker timer = { SV_WAKER_TIMER, SV_NONE },
			      anyone = { SV_WAKER_THREAD, SV_NONE };
	struct sv_rhythm base = { SV_RULE_WAKEUP, choose_wait_kind(waits, has_slept),
				  .releaser = timer };
	struct sample sample;
	bool sleeps_alike;

	take_sample(waits, &base, &sample);

	const struct shares shares = find_shares(&sample);

	/* Without flags, a thread that logs nearly every wake-up is taken to make them. */
	if (shares.waker.kind == SV_WAKER_UNKNOWN && shares.most > 0.9 &&
	    sample.count >= FEWEST_IF_FOUND)
		return try_wakeups(&sample, base, shares.waker, given_ns, so_far);

	struct sv_rhythm timed = try_timers(&sample, base, given_ns, so_far, &sleeps_alike);

	if (timed.rule == SV_RULE_WAKEUP)
		timed = try_backlog(waits, &sample, base, given_ns);

	/* A timer releases a thread that waits longer for a lock, unless its sleeps are alike, as
	 * naps are, or too rare. */
	if (timed.rule != SV_RULE_WAKEUP &&
	    (shares.timed >= 0.5 || (!sleeps_alike && 4 * timed.evidence >= sample.count)))
		return timed;
	return try_wakeups(&sample, base,
			   shares.timed >= 0.5 ? timer
			   : shares.most > 0.6 ? shares.waker
					       : anyone,
			   given_ns, so_far);
}
