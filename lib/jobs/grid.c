#include "jobs/grid.h"

#include "base/decimal.h"
#include "base/time_sort.h"
#include "jobs/percentile.h"
#include "schedview.h"

#include <stdlib.h>

enum {
	NEIGHBOURS = 3, /* the gaps to so many later wake-ups are candidates for the period */
	FEWEST_IN_GROUP = 3,
	/* A score is the thousandths of all sleep that end on a grid. */
	LEAST_SCORE = 600,
	LEAST_SCORE_IF_GIVEN = 350,
	PLAIN_SCORE = 800, /* no other period is looked for */
	CLEARLY_BETTER = 200,
	WIDEST_TOLERANCE_NS = 1000000,
	WAKEUPS_AT_AN_END = 32,
	SAME_PERIOD_PARTS = 200,
	/* A round period is kept if the fitted one drifts from it by less over the whole trace. */
	NEGLIGIBLE_DRIFT_NS = 25000,
};

int64_t sv_tolerance_ns(double period_ns)
{
	return period_ns / 10 < WIDEST_TOLERANCE_NS ? (int64_t)(period_ns / 10)
						    : WIDEST_TOLERANCE_NS;
}

bool sv_same_period(double a_ns, double b_ns)
{
	return fabs(a_ns - b_ns) * SAME_PERIOD_PARTS <= a_ns;
}

struct candidate {
	struct sv_release_grid grid;
	long score;
};

static double phase_of(const struct sv_wakeup_sample *wakeups, size_t index, double period_ns)
{
	const double since_ns = (double)(wakeups->items[index].time_ns - wakeups->items[0].time_ns);

	return since_ns - period_ns * (double)(int64_t)(since_ns / period_ns);
}

static double weight_of(const struct sv_wakeup *wakeup, double period_ns)
{
	return (double)wakeup->slept_ns < period_ns ? (double)wakeup->slept_ns : period_ns;
}

/* A wake-up, as the ring of one period has it. */
struct on_ring {
	int64_t whole_ns; /* of its phase */
	double phase_ns, weight;
	size_t index;
};

static int compare_on_ring(const void *left, const void *right)
{
	const struct on_ring *a = left, *b = right;

	if (a->phase_ns != b->phase_ns)
		return a->phase_ns < b->phase_ns ? -1 : 1;
	return a->index < b->index ? -1 : 1;
}

/* The phase is the wake-up that has the most sleep ending within the tolerance after it. A sleep
 * that passed over a release counts against the period, which would else be too short. */
static struct candidate try_period(const struct sv_wakeup_sample *wakeups, double period_ns)
{
	struct on_ring ring[SV_MOST_WAKEUPS];
	const size_t count = wakeups->count;
	const double tolerance_ns = (double)sv_tolerance_ns(period_ns);
	struct sv_release_grid grid = { .period_ns = period_ns };
	double total = 0, inside = 0, best = -1;

	for (size_t i = 0; i < count; i++) {
		const struct sv_wakeup *wakeup = &wakeups->items[i];
		const bool fits =
			wakeup->first || (double)wakeup->slept_ns <= period_ns + tolerance_ns;
		const double phase_ns = phase_of(wakeups, i, period_ns);

		ring[i] = (struct on_ring){ (int64_t)phase_ns, phase_ns,
					    fits ? weight_of(wakeup, period_ns) : 0, i };
		total += weight_of(wakeup, period_ns);
	}
	sv_time_sort(ring, count, sizeof(*ring), compare_on_ring);
	for (size_t first = 0, last = 0; first < count; inside -= ring[first++].weight) {
		const double reach_ns = ring[first].phase_ns + tolerance_ns;

		for (; last < count && ring[last].phase_ns <= reach_ns; last++)
			inside += ring[last].weight;
		for (; last >= count && last < first + count &&
		       ring[last - count].phase_ns + period_ns <= reach_ns;
		     last++)
			inside += ring[last - count].weight;
		if (inside > best) {
			best = inside;
			grid.phase_ns = wakeups->items[ring[first].index].time_ns;
		}
	}
	return (struct candidate){ grid, total > 0 ? lround(1000 * best / total) : 0 };
}

/* No less than the score, and found with no sorting: the tolerance lies within two bins. */
static long bound_score(const struct sv_wakeup_sample *wakeups, double period_ns)
{
	enum {
		BINS = 10
	};
	double sleep[BINS] = { 0 }, total = 0, most = 0;

	for (size_t i = 0; i < wakeups->count; i++) {
		const double share = phase_of(wakeups, i, period_ns) / period_ns;
		const double weight = weight_of(&wakeups->items[i], period_ns);

		sleep[sv_clamp((int64_t)(share * BINS), 0, BINS - 1)] += weight;
		total += weight;
	}
	for (size_t bin = 0; bin < BINS; bin++)
		most = fmax(most, sleep[bin] + sleep[(bin + 1) % BINS]);
	return total > 0 ? lround(1000 * most / total) : 0;
}

/* The longer of two periods wins a tie, since a grid also fits each fraction of its period. */
static void consider(const struct sv_wakeup_sample *wakeups, double period_ns,
		     struct candidate *best)
{
	if (period_ns < 1 || bound_score(wakeups, period_ns) < best->score)
		return;

	const struct candidate tried = try_period(wakeups, period_ns);

	if (tried.score > best->score ||
	    (tried.score == best->score && period_ns > best->grid.period_ns))
		*best = tried;
}

static double to_three_digits(double value)
{
	const double unit = pow(10, floor(log10(value)) - 2);

	return round(round(value / unit) * unit);
}

static bool is_within_reach(int64_t gap_ns, int64_t from_ns)
{
	return gap_ns - from_ns <= sv_tolerance_ns((double)from_ns);
}

/* The candidates are the medians of the groups of like gaps between wake-ups. */
static struct candidate search(const struct sv_wakeup_sample *wakeups, long least_score)
{
	const struct sv_wakeup *const items = wakeups->items;
	const size_t count = wakeups->count;
	struct candidate best = { .score = least_score };
	int64_t gaps[NEIGHBOURS * SV_MOST_WAKEUPS];
	size_t gap_count = 0;

	for (size_t i = 0; i < count; i++)
		for (size_t later = i + 1; later <= i + NEIGHBOURS && later < count; later++)
			gaps[gap_count++] = items[later].time_ns - items[i].time_ns;
	sv_time_sort(gaps, gap_count, sizeof(*gaps), NULL);
	for (size_t first = 0, last = 0; first < gap_count; first++) {
		while (last < gap_count &&
		       (last <= first || is_within_reach(gaps[last], gaps[first])))
			last++;
		/* A group is whole only once it has stopped gaining on the right. */
		if (last - first < FEWEST_IN_GROUP || last - first < count / 4 ||
		    (last < gap_count && is_within_reach(gaps[last], gaps[first + 1])))
			continue;

		const int64_t median_ns = gaps[(first + last) / 2];
		const double median = (double)median_ns;

		/* Two bursts far apart are no period. */
		if ((double)(items[count - 1].time_ns - items[0].time_ns) <
		    (FEWEST_IN_GROUP - 0.5) * median)
			break;
		consider(wakeups, median, &best);
		if (median >= 1 && to_three_digits(median) != median)
			consider(wakeups, to_three_digits(median), &best);
		first = last - 1;
	}
	return best;
}

static bool is_near(struct sv_release_grid grid, int64_t time_ns)
{
	return llabs(sv_grid_lateness_ns(grid, time_ns)) <= sv_tolerance_ns(grid.period_ns);
}

static bool covers_release(struct sv_release_grid grid, const struct sv_wakeup *wakeup)
{
	return is_near(grid, wakeup->time_ns) ||
	       sv_release_before(grid, wakeup->time_ns) >= wakeup->time_ns - wakeup->slept_ns;
}

static double sleep_over_releases(const struct sv_wakeup_sample *wakeups,
				  struct sv_release_grid grid)
{
	double sleep = 0;

	for (size_t i = 0; i < wakeups->count; i++)
		if (covers_release(grid, &wakeups->items[i]))
			sleep += weight_of(&wakeups->items[i], grid.period_ns);
	return sleep;
}

/* Where most timers are late by one amount, the phase is that of the others: a timer can be late,
 * but not early. Its releases then lie within more of the sleep. */
static struct sv_release_grid prefer_earlier_phase(const struct sv_wakeup_sample *wakeups,
						   struct sv_release_grid grid)
{
	struct sv_wakeup_sample early;

	early.count = 0;
	/* A nap, or a wait for a lock, is followed by a wake-up at the next release. */
	for (size_t i = 0; i + 1 < wakeups->count; i++)
		if (!covers_release(grid, &wakeups->items[i]) &&
		    wakeups->items[i + 1].time_ns >
			    sv_release_after(grid, wakeups->items[i].time_ns) +
				    sv_tolerance_ns(grid.period_ns))
			early.items[early.count++] = wakeups->items[i];
	if (early.count < FEWEST_IN_GROUP || 8 * early.count < wakeups->count)
		return grid;

	const struct candidate tried = try_period(&early, grid.period_ns);
	const struct sv_release_grid other = tried.grid;
	const double gain =
		sleep_over_releases(wakeups, other) - sleep_over_releases(wakeups, grid);
	size_t passed_over = 0;

	/* Wake-ups that never return to the other phase have changed it, and are not late. */
	for (size_t i = wakeups->count; i-- > 0 && !is_near(other, wakeups->items[i].time_ns);)
		passed_over++;
	return gain > 0 && 2 * passed_over < wakeups->count && tried.score >= LEAST_SCORE ? other
											  : grid;
}

enum part {
	FIRST_THIRD,
	LAST_THIRD,
	ALL,
};

/* Of the wake-ups near the grid in one part of the list, the one whose lateness is at that
 * percentile. A wake-up may be very late, and the earliest may be a stray. */
static int64_t wakeup_at(const struct sv_wakeup_sample *wakeups, struct sv_release_grid grid,
			 enum part part, size_t percent)
{
	const size_t parts = part == ALL ? 1 : 3;
	const int64_t tolerance_ns = sv_tolerance_ns(grid.period_ns);
	int64_t times_ns[SV_MOST_WAKEUPS];
	struct sv_wakeup_values late;

	late.count = 0;
	for (size_t i = 0; i < wakeups->count && late.count < parts * WAKEUPS_AT_AN_END; i++) {
		const int64_t time_ns =
			wakeups->items[part == FIRST_THIRD ? i : wakeups->count - 1 - i].time_ns;

		times_ns[late.count] = time_ns;
		late.items[late.count] = sv_grid_lateness_ns(grid, time_ns);
		late.count += llabs(late.items[late.count]) <= tolerance_ns;
	}
	late.count = (late.count + parts - 1) / parts;
	return late.count ? times_ns[sv_index_of_rank(&late, late.count * percent / 100)]
			  : grid.phase_ns;
}

/* Leaves out the naps, which fall near the grid by chance while a thread catches up. */
static void keep_long_sleeps(const struct sv_wakeup_sample *wakeups, struct sv_release_grid grid,
			     struct sv_wakeup_sample *kept)
{
	double sum = 0, squares = 0;

	for (size_t i = 0; i < wakeups->count; i++) {
		const double weight = is_near(grid, wakeups->items[i].time_ns)
					      ? weight_of(&wakeups->items[i], grid.period_ns)
					      : 0;

		sum += weight;
		squares += weight * weight;
	}
	kept->count = 0;
	for (size_t i = 0; i < wakeups->count; i++)
		if (2 * (double)wakeups->items[i].slept_ns * sum >= squares)
			kept->items[kept->count++] = wakeups->items[i];
}

/* Measures the period between two prompt wake-ups, as far apart as can be had. */
static struct sv_release_grid refine(const struct sv_wakeup_sample *wakeups,
				     struct sv_release_grid grid, int64_t given_ns,
				     int64_t anchor_ns)
{
	enum {
		ROUNDS = 3, /* a drifting grid's quartiles lie at the wrong wake-ups */
		MEDIAN = 50,
		QUARTILE = 25,
	};
	double periods = 0;

	for (int i = 0; i < ROUNDS; i++) {
		const int64_t latest_ns = wakeup_at(wakeups, grid, LAST_THIRD, QUARTILE);

		grid.anchor_ns = anchor_ns != SV_UNKNOWN
					 ? anchor_ns
					 : wakeup_at(wakeups, grid, FIRST_THIRD, QUARTILE);
		periods = round((double)(latest_ns - grid.anchor_ns) / grid.period_ns);
		if (periods < 1)
			break;
		grid.period_ns = fmax((double)(latest_ns - grid.anchor_ns) / periods, 1);
		grid.phase_ns = latest_ns;
	}

	/* Only a drift well beyond the wake-ups' own scatter refutes a round period. */
	const double round_ns = sv_same_period(grid.period_ns, (double)given_ns)
					? (double)given_ns
					: to_three_digits(grid.period_ns);
	const int64_t scatter_ns =
		sv_grid_lateness_ns(grid, wakeup_at(wakeups, grid, ALL, MEDIAN)) -
		sv_grid_lateness_ns(grid, wakeup_at(wakeups, grid, ALL, QUARTILE));

	if (fabs(grid.period_ns - round_ns) * periods <
	    NEGLIGIBLE_DRIFT_NS + 3 * (double)llabs(scatter_ns))
		grid.period_ns = round_ns;
	grid.phase_ns = wakeup_at(wakeups, grid, ALL, QUARTILE);
	return grid;
}

struct sv_release_grid sv_find_grid(const struct sv_wakeup_sample *wakeups, int64_t given_ns,
				    struct sv_release_grid so_far)
{
	struct sv_wakeup_sample releases;
	struct candidate best = { .score = given_ns > 0 ? LEAST_SCORE_IF_GIVEN : LEAST_SCORE };

	consider(wakeups, (double)given_ns, &best);
	if (best.grid.period_ns == 0)
		best.score = LEAST_SCORE;
	consider(wakeups, so_far.period_ns, &best);
	if (best.score < PLAIN_SCORE) {
		const struct candidate found =
			search(wakeups, best.grid.period_ns > 0
						? sv_max(best.score + CLEARLY_BETTER, LEAST_SCORE)
						: LEAST_SCORE);

		if (found.grid.period_ns > 0)
			best = found;
	}
	if (best.grid.period_ns == 0)
		return best.grid;
	best.grid = prefer_earlier_phase(wakeups, best.grid);

	const bool continues = sv_same_period(best.grid.period_ns, so_far.period_ns) &&
			       is_near(so_far, best.grid.phase_ns);

	if (continues)
		best.grid.period_ns = so_far.period_ns;
	keep_long_sleeps(wakeups, best.grid, &releases);
	return refine(&releases, best.grid, given_ns, continues ? so_far.anchor_ns : SV_UNKNOWN);
}
