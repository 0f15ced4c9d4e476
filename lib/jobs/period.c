#include "jobs/period.h"

#include "base/decimal.h"

#include <math.h>
#include <stdlib.h>

enum {
	FEWEST_WAKEUPS = 5,
	FIRST_SEARCH = SV_JOBS_TRUSTED_WAKEUPS / 2,
	NEIGHBOURS = 3,
	FEWEST_IN_GROUP = 3,
	LEAST_SCORE = 600, /* in thousandths */
	WIDEST_WINDOW_NS = 1000000,
	WAKEUPS_AT_AN_END = 64,
	MOST_UNSAMPLED = 4096,
	PERIOD_TOLERANCE = 200, /* one part in so many */
	/* A round period is kept if the fitted one drifts from it by less over the whole trace. */
	NEGLIGIBLE_DRIFT_NS = 25000,
};

struct phased {
	double phase_ns, weight;
	int64_t time_ns;
};

static int64_t rounded_within_limit(double value)
{
	const double limit = (double)SV_TIME_LIMIT_NS;

	return llround(fmax(-limit, fmin(limit, value)));
}

int64_t sv_jobs_release(struct sv_jobs_grid grid, int64_t index)
{
	return grid.phase_ns + rounded_within_limit((double)index * grid.period_ns);
}

int64_t sv_jobs_index_at(struct sv_jobs_grid grid, int64_t time_ns)
{
	return rounded_within_limit(
		floor(((double)time_ns - (double)grid.phase_ns + 0.5) / grid.period_ns));
}

static double window_of(double period_ns)
{
	return fmin(period_ns / 10, WIDEST_WINDOW_NS);
}

int64_t sv_jobs_window_ns(struct sv_jobs_grid grid)
{
	return (int64_t)window_of(grid.period_ns);
}

int64_t sv_jobs_lateness_ns(struct sv_jobs_grid grid, int64_t time_ns)
{
	const double since_ns = (double)time_ns - (double)grid.phase_ns;

	return time_ns -
	       sv_jobs_release(grid, rounded_within_limit(floor(since_ns / grid.period_ns + 0.5)));
}

bool sv_jobs_same_period(double a_ns, double b_ns)
{
	return fabs(a_ns - b_ns) * PERIOD_TOLERANCE <= a_ns;
}

static int compare_reals(const void *left, const void *right)
{
	const double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static double phase_of(const struct sv_jobs_wakeup *wakeups, size_t index, double period_ns)
{
	const double since_ns = (double)(wakeups[index].time_ns - wakeups[0].time_ns);

	return since_ns - period_ns * (double)(int64_t)(since_ns / period_ns);
}

/* Sets the phase to the wake-up that has the most sleep ending in the window after it, and returns
 * that sleep's share. Each sleep counts up to `cap_ns`. */
static double best_phase(const struct sv_jobs_wakeup *wakeups, size_t count, double cap_ns,
			 struct sv_jobs_grid *grid)
{
	struct phased room[SV_JOBS_WAKEUPS_SEARCHED];
	const double period_ns = grid->period_ns, window_ns = window_of(period_ns);
	double total = 0, inside = 0, best = -1;

	for (size_t i = 0; i < count; i++) {
		room[i] = (struct phased){ phase_of(wakeups, i, period_ns),
					   fmin((double)wakeups[i].slept_ns, cap_ns),
					   wakeups[i].time_ns };
		total += room[i].weight;
	}
	sv_sort(room, count, sizeof(*room), compare_reals);
	for (size_t first = 0, last = 0; first < count; inside -= room[first++].weight) {
		for (; last < first + count &&
		       room[last % count].phase_ns + (last < count ? 0 : period_ns) <=
			       room[first].phase_ns + window_ns;
		     last++)
			inside += room[last % count].weight;
		if (inside > best || (inside == best && room[first].time_ns < grid->phase_ns)) {
			best = inside;
			grid->phase_ns = room[first].time_ns;
		}
	}
	return total > 0 ? best / total : 0;
}

bool sv_jobs_find_phase(const struct sv_jobs_wakeup *wakeups, size_t count,
			struct sv_jobs_grid *grid)
{
	return 1000 * best_phase(wakeups, count, grid->period_ns, grid) >= LEAST_SCORE;
}

static double to_three_digits(double value)
{
	const double unit = pow(10, floor(log10(value)) - 2);

	return round(round(value / unit) * unit);
}

struct contest {
	const struct sv_jobs_wakeup *wakeups;
	size_t count;
	struct sv_jobs_grid best;
	long best_score;
};

/* No less than the score, and found with no sorting: a window lies within two neighbouring bins. */
static long bound_score(const struct contest *contest, double period_ns)
{
	enum {
		BINS = 10
	};
	double sleep[BINS] = { 0 }, total = 0, most = 0;

	for (size_t i = 0; i < contest->count; i++) {
		const double share = phase_of(contest->wakeups, i, period_ns) / period_ns;

		sleep[sv_clamp((int64_t)(share * BINS), 0, BINS - 1)] +=
			(double)contest->wakeups[i].slept_ns;
		total += (double)contest->wakeups[i].slept_ns;
	}
	for (size_t bin = 0; bin < BINS; bin++)
		most = fmax(most, sleep[bin] + sleep[(bin + 1) % BINS]);
	return lround(1000 * most / total);
}

static void enter(struct contest *contest, double period_ns)
{
	if (bound_score(contest, period_ns) < contest->best_score)
		return;

	struct sv_jobs_grid grid = { 0, period_ns };
	const long score =
		lround(1000 * best_phase(contest->wakeups, contest->count, INFINITY, &grid));

	if (score > contest->best_score ||
	    (score == contest->best_score && period_ns > contest->best.period_ns)) {
		contest->best = grid;
		contest->best_score = score;
	}
}

/* The grid of the best candidate, with a period of 0 if none is good enough. */
static struct sv_jobs_grid search(const struct sv_jobs_wakeup *wakeups, size_t count)
{
	struct contest contest = { wakeups, count, .best_score = LEAST_SCORE };
	double gaps[NEIGHBOURS * SV_JOBS_WAKEUPS_SEARCHED];
	size_t gap_count = 0;

	for (size_t i = 0; i < count; i++)
		for (size_t later = i + 1; later <= i + NEIGHBOURS && later < count; later++)
			gaps[gap_count++] = (double)(wakeups[later].time_ns - wakeups[i].time_ns);
	sv_sort(gaps, gap_count, sizeof(*gaps), compare_reals);
	for (size_t first = 0, last = 0; first < gap_count; first++) {
		while (last < gap_count && gaps[last] <= gaps[first] + window_of(gaps[first]))
			last++;
		if (last - first < FEWEST_IN_GROUP || last - first < count / 4)
			continue;
		/* The group is whole only once it has stopped gaining on the right. */
		if (last < gap_count && gaps[last] <= gaps[first + 1] + window_of(gaps[first + 1]))
			continue;

		const double median = gaps[(first + last) / 2];

		/* Two bursts far apart are no period. */
		if ((double)(wakeups[count - 1].time_ns - wakeups[0].time_ns) <
		    (FEWEST_IN_GROUP - 0.5) * median)
			break;
		enter(&contest, median);
		if (to_three_digits(median) != median)
			enter(&contest, to_three_digits(median));
		first = last - 1;
	}
	return contest.best;
}

struct offset {
	double late_ns, index;
};

/* How late the wake-ups near the grid are, at one end of a list. A wake-up is never early but may
 * be very late, so this takes their lower quartile. */
static bool offset_at_end(const struct sv_jobs_wakeup *wakeups, size_t count, bool last_end,
			  struct sv_jobs_grid grid, struct offset *offset)
{
	struct offset near[WAKEUPS_AT_AN_END];
	size_t found = 0;

	for (size_t i = 0; i < count / 2 && found < SV_COUNT(near); i++) {
		const double since_ns =
			(double)(wakeups[last_end ? count - 1 - i : i].time_ns - grid.phase_ns);
		const double index = round(since_ns / grid.period_ns),
			     late_ns = since_ns - index * grid.period_ns;

		if (fabs(late_ns) <= window_of(grid.period_ns))
			near[found++] = (struct offset){ late_ns, index };
	}
	sv_sort(near, found, sizeof(*near), compare_reals);
	if (found)
		*offset = near[found / 4];
	return found > 0;
}

static void fit(const struct sv_jobs_wakeup *wakeups, size_t count, struct sv_jobs_grid *grid)
{
	struct offset early, late;

	if (!offset_at_end(wakeups, count, false, *grid, &early) ||
	    !offset_at_end(wakeups, count, true, *grid, &late) || late.index <= early.index)
		return;

	const double slope_ns = (late.late_ns - early.late_ns) / (late.index - early.index);

	grid->period_ns += slope_ns;
	grid->phase_ns += llround(early.late_ns - slope_ns * early.index);
}

/* The phase is taken anew from the latest wake-ups, lest the errors of earlier periods add up. */
static void refit(struct sv_jobs_period *estimator, int rounds, size_t latest)
{
	const struct sv_jobs_wakeup *wakeups = estimator->list.items;
	const size_t count = estimator->list.count;

	for (int i = 0; i < rounds; i++)
		fit(wakeups, count, &estimator->fitted);

	const double fitted_ns = estimator->fitted.period_ns, round_ns = to_three_digits(fitted_ns);
	const double periods = (double)(wakeups[count - 1].time_ns - wakeups[0].time_ns) / round_ns;

	estimator->grid.period_ns =
		fabs(fitted_ns - round_ns) * periods < NEGLIGIBLE_DRIFT_NS ? round_ns : fitted_ns;
	sv_jobs_find_phase(wakeups + count - latest, latest, &estimator->grid);
}

/* Whether most periods have a wake-up near the grid, and those end most of the sleep. A thread that
 * is woken on the tick now and then also fits a grid, until more is known. */
static bool is_plain(const struct sv_jobs_period *estimator)
{
	const struct sv_jobs_wakeup *wakeups = estimator->list.items;
	const size_t count = estimator->list.count;
	const int64_t window_ns = sv_jobs_window_ns(estimator->grid);
	double near = 0, near_sleep = 0, sleep = 0;

	for (size_t i = 0; i < count; i++) {
		const bool is_near = llabs(sv_jobs_lateness_ns(estimator->grid,
							       wakeups[i].time_ns)) <= window_ns;

		near += is_near;
		near_sleep += is_near ? (double)wakeups[i].slept_ns : 0;
		sleep += (double)wakeups[i].slept_ns;
	}
	return near >= FIRST_SEARCH && 1000 * near_sleep >= LEAST_SCORE * sleep &&
	       4 * near * estimator->grid.period_ns >=
		       3 * (double)(wakeups[count - 1].time_ns - wakeups[0].time_ns);
}

/* A period that was named, and still plainly holds, is only refitted. */
static void look_for_period(struct sv_jobs_period *estimator)
{
	enum {
		ROUNDS = 3 /* a drifting grid's quartiles lie at the wrong wake-ups */
	};
	const struct sv_jobs_period before = *estimator;
	const size_t count = estimator->list.count;

	if (estimator->grid.period_ns > 0 && count >= FIRST_SEARCH) {
		refit(estimator, 1, count);
		estimator->version++;
		if (is_plain(estimator))
			return;
	}
	estimator->grid = estimator->fitted = (struct sv_jobs_grid){ 0 };
	if (count >= FEWEST_WAKEUPS)
		estimator->fitted = search(estimator->list.items, count);
	if (estimator->fitted.period_ns > 0)
		refit(estimator, ROUNDS, count);

	const double found_ns = estimator->grid.period_ns;

	if (estimator->decided ||
	    (found_ns > 0 && sv_jobs_same_period(found_ns, estimator->guess_ns) &&
	     is_plain(estimator)))
		estimator->version++;
	else
		*estimator = before;
	estimator->guess_ns = found_ns;
}

static void free_wakeups(struct sv_jobs_period *estimator)
{
	free(estimator->list.items);
	estimator->list = (typeof(estimator->list)){ 0 };
}

static bool is_time_to_search(size_t count)
{
	const size_t multiple = count / FIRST_SEARCH;

	return count % FIRST_SEARCH == 0 && (multiple & (multiple - 1)) == 0;
}

/* Once it is decided, the list has the first wake-ups, and then a sample of the latest. */
bool sv_jobs_period_add(struct sv_jobs_period *estimator, struct sv_jobs_wakeup wakeup)
{
	estimator->wakeups++;
	if (estimator->decided && (estimator->grid.period_ns == 0 || estimator->unsampled-- > 0))
		return true;
	if (!SV_APPEND(estimator->list, wakeup))
		return false;
	if (estimator->decided && estimator->list.count == 2 * (size_t)WAKEUPS_AT_AN_END) {
		refit(estimator, 1, WAKEUPS_AT_AN_END);
		estimator->version++;
	} else if (estimator->list.count == SV_JOBS_WAKEUPS_SEARCHED) {
		estimator->decided = true;
		look_for_period(estimator);
	} else {
		if (!estimator->decided && is_time_to_search(estimator->list.count))
			look_for_period(estimator);
		return true;
	}
	estimator->list.count = WAKEUPS_AT_AN_END;
	estimator->unsampled = sv_min(estimator->wakeups / 2, MOST_UNSAMPLED);
	if (estimator->grid.period_ns == 0)
		free_wakeups(estimator);
	return true;
}

void sv_jobs_period_end(struct sv_jobs_period *estimator, int64_t last_ns)
{
	if (!estimator->decided) {
		estimator->list.count = SV_COUNT_UP_TO(estimator->list, time_ns, last_ns);
		estimator->wakeups = (int64_t)estimator->list.count;
		estimator->decided = true;
		look_for_period(estimator);
	}
	free_wakeups(estimator);
}
