#include "formats/linux/periods.h"

#include "base/decimal.h"

#include <math.h>
#include <stdlib.h>

enum {
	FEWEST_WAKEUPS = 5,
	WAKEUPS_SEARCHED = 256,
	NEIGHBOURS = 3,
	FEWEST_IN_GROUP = 3,
	LEAST_SCORE = 600, /* in thousandths */
	WIDEST_WINDOW_NS = 1000000,
	WAKEUPS_AT_AN_END = 64,
	/* A round period is kept if the fitted one drifts from it by less over the whole trace. */
	NEGLIGIBLE_DRIFT_NS = 25000,
};

struct wakeup {
	int64_t time_ns, slept_ns;
};

struct wakeups {
	SV_ARRAY(struct wakeup) list;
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

int64_t sv_linux_release(struct sv_linux_grid grid, int64_t index)
{
	return grid.phase_ns + rounded_within_limit((double)index * grid.period_ns);
}

int64_t sv_linux_index_at(struct sv_linux_grid grid, int64_t time_ns)
{
	return rounded_within_limit(
		floor(((double)time_ns - (double)grid.phase_ns + 0.5) / grid.period_ns));
}

static double window_of(double period_ns)
{
	return fmin(period_ns / 10, WIDEST_WINDOW_NS);
}

static bool gather(const struct sv_linux_history *history, int64_t least_sleep_ns,
		   struct wakeups *wakeups)
{
	for (size_t i = 0; i < history->acts.count; i++) {
		const struct wakeup wakeup = { history->acts.items[i].time_ns,
					       sv_linux_sleep_before(history, i) };

		if (history->acts.items[i].kind == SV_LINUX_WOKEN &&
		    wakeup.slept_ns >= least_sleep_ns && !SV_APPEND(wakeups->list, wakeup))
			return false;
	}
	return true;
}

static int compare_reals(const void *left, const void *right)
{
	const double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

/* Sets the phase to the wake-up that has the most sleep ending in the window after it, and returns
 * that sleep's share. Each sleep counts up to `cap_ns`. `room` holds `count` items. */
static double best_phase(const struct wakeup *wakeups, size_t count, double cap_ns,
			 struct phased *room, struct sv_linux_grid *grid)
{
	const double period_ns = grid->period_ns, window_ns = window_of(period_ns);
	double total = 0, inside = 0, best = -1;

	for (size_t i = 0; i < count; i++) {
		room[i] = (struct phased){
			fmod((double)(wakeups[i].time_ns - wakeups[0].time_ns), period_ns),
			fmin((double)wakeups[i].slept_ns, cap_ns), wakeups[i].time_ns
		};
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

bool sv_linux_find_phase(const struct sv_linux_history *history, struct sv_linux_grid *grid)
{
	struct wakeups all = { 0 };
	struct phased *room =
		gather(history, 0, &all) ? calloc(all.list.count + 1, sizeof(*room)) : NULL;
	const bool sound = room != NULL;

	if (sound)
		best_phase(all.list.items, all.list.count, grid->period_ns, room, grid);
	free(all.list.items);
	free(room);
	return sound;
}

static double to_three_digits(double value)
{
	const double unit = pow(10, floor(log10(value)) - 2);

	return round(round(value / unit) * unit);
}

/* The grid of the best candidate, with a period of 0 if none is good enough. */
static struct sv_linux_grid search(const struct wakeup *wakeups, size_t count)
{
	struct sv_linux_grid best = { 0 };
	struct phased room[WAKEUPS_SEARCHED];
	double gaps[NEIGHBOURS * WAKEUPS_SEARCHED];
	long best_score = LEAST_SCORE;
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

		const double candidates[] = { median, to_three_digits(median) };

		for (size_t i = 0; i < SV_COUNT(candidates); i++) {
			struct sv_linux_grid grid = { 0, candidates[i] };
			const long score =
				lround(1000 * best_phase(wakeups, count, INFINITY, room, &grid));

			if (score > best_score ||
			    (score == best_score && grid.period_ns > best.period_ns)) {
				best = grid;
				best_score = score;
			}
		}
		first = last - 1;
	}
	return best;
}

struct offset {
	double late_ns, index;
};

/* How late the wake-ups near the grid are, at one end of a list. A wake-up is never early but may
 * be very late, so this takes their lower quartile. */
static bool offset_at_end(const struct wakeup *wakeups, size_t count, bool last_end,
			  struct sv_linux_grid grid, struct offset *offset)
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

static void fit(const struct wakeup *wakeups, size_t count, struct sv_linux_grid *grid)
{
	struct offset early, late;

	if (!offset_at_end(wakeups, count, false, *grid, &early) ||
	    !offset_at_end(wakeups, count, true, *grid, &late) || late.index <= early.index)
		return;

	const double slope_ns = (late.late_ns - early.late_ns) / (late.index - early.index);

	grid->period_ns += slope_ns;
	grid->phase_ns += llround(early.late_ns - slope_ns * early.index);
}

/* Each stretch is twice the last, so that the grid never drifts out of its window. */
static double refit(const struct wakeup *wakeups, size_t count, struct sv_linux_grid grid)
{
	enum {
		ROUNDS = 3 /* a drifting grid's quartiles lie at the wrong wake-ups */
	};

	for (size_t reach = WAKEUPS_SEARCHED; reach < count; reach *= 2)
		for (int i = 0; i < ROUNDS; i++)
			fit(wakeups, reach, &grid);
	for (int i = 0; i < ROUNDS; i++)
		fit(wakeups, count, &grid);

	const double round_ns = to_three_digits(grid.period_ns);
	const double periods = (double)(wakeups[count - 1].time_ns - wakeups[0].time_ns) / round_ns;

	return fabs(grid.period_ns - round_ns) * periods < NEGLIGIBLE_DRIFT_NS ? round_ns
									       : grid.period_ns;
}

bool sv_linux_find_period(const struct sv_linux_history *history, struct sv_linux_period *found)
{
	struct wakeups all = { 0 };
	const bool sound = gather(history, SV_LINUX_BRIEF_NS, &all);

	*found = (struct sv_linux_period){ 0, all.list.count };
	if (sound && all.list.count >= FEWEST_WAKEUPS) {
		const struct sv_linux_grid grid = search(
			all.list.items, (size_t)sv_min((int64_t)all.list.count, WAKEUPS_SEARCHED));

		if (grid.period_ns > 0)
			found->period_ns = refit(all.list.items, all.list.count, grid);
	}
	free(all.list.items);
	return sound;
}
