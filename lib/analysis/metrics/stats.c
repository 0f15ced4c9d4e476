#include "analysis/metrics/stats.h"

#include "base/decimal.h"
#include "base/error.h"
#include "base/time_sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	/* A histogram has this many bins for each power of two, and one for each value below that.
	 */
	BIN_BITS = 6,
	EXACT_BINS = 1 << BIN_BITS,
	BINS = (64 - BIN_BITS + 1) * EXACT_BINS,
};

static inline size_t bin_of(int64_t time_ns, int64_t least_ns)
{
	const uint64_t above = (uint64_t)time_ns - (uint64_t)least_ns;
	const int shift = 63 - BIN_BITS - __builtin_clzll(above | EXACT_BINS);

	return (size_t)shift * EXACT_BINS + (size_t)(above >> shift);
}

struct histogram {
	int64_t least_ns;
	size_t counts[BINS];
	bool wanted[BINS];
};

/* The bin that holds a rank, and the rank's index among the times of the wanted bins. */
struct place {
	size_t bin, index;
};

static struct place place_of(const struct histogram *histogram, size_t rank)
{
	struct place place = { 0, rank };

	for (; rank >= histogram->counts[place.bin]; place.bin++) {
		rank -= histogram->counts[place.bin];
		place.index -= histogram->wanted[place.bin] ? 0 : histogram->counts[place.bin];
	}
	return place;
}

static bool copy_wanted(const struct sv_times *times, const struct histogram *histogram,
			struct sv_times *wanted)
{
	size_t count = 0;

	for (size_t bin = 0; bin < BINS; bin++)
		count += histogram->wanted[bin] ? histogram->counts[bin] : 0;
	if (!SV_EXTEND(wanted->list, count))
		return false;
	for (size_t from = 0, to = 0; to < count; from++) {
		const int64_t time_ns = wanted->list.items[to] = times->list.items[from];

		to += histogram->wanted[bin_of(time_ns, histogram->least_ns)];
	}
	return true;
}

static int64_t least_of(const struct sv_times *times)
{
	int64_t least_ns = INT64_MAX;

	for (size_t i = 0; i < times->list.count; i++)
		least_ns = sv_min(least_ns, times->list.items[i]);
	return least_ns;
}

/* Only the times that share a bin with a rank are sorted. */
static bool select_by_histogram(const struct sv_times *times, const size_t *ranks, size_t count,
				int64_t *found_ns)
{
	struct histogram histogram = { .least_ns = least_of(times) };
	struct sv_times wanted = { 0 };

	for (size_t i = 0; i < times->list.count; i++)
		histogram.counts[bin_of(times->list.items[i], histogram.least_ns)]++;
	for (size_t i = 0; i < count; i++) {
		const size_t bin = place_of(&histogram, ranks[i]).bin;

		histogram.wanted[bin] = bin >= EXACT_BINS;
	}

	const bool ok = copy_wanted(times, &histogram, &wanted);

	SV_TIME_SORT(wanted.list, NULL);
	for (size_t i = 0; ok && i < count; i++) {
		const struct place place = place_of(&histogram, ranks[i]);

		found_ns[i] = place.bin < EXACT_BINS ? histogram.least_ns + (int64_t)place.bin
						     : wanted.list.items[place.index];
	}
	sv_times_free(&wanted);
	return ok;
}

bool sv_times_select(struct sv_times *times, const size_t *ranks, size_t count, int64_t *found_ns)
{
	if (times->list.count > BINS)
		return select_by_histogram(times, ranks, count, found_ns);
	SV_TIME_SORT(times->list, NULL);
	for (size_t i = 0; i < count; i++)
		found_ns[i] = times->list.items[ranks[i]];
	return true;
}

/* A percentile is interpolated linearly at rank p(n-1), in integers. */
static bool find_percentiles(struct sv_times *times, struct sv_stats *stats)
{
	static const unsigned percents[] = { 0, 50, 95, 99, 100 };
	int64_t *const results[] = { &stats->min_ns, &stats->median_ns, &stats->p95_ns,
				     &stats->p99_ns, &stats->max_ns };
	const uint64_t last = times->list.count - 1;
	size_t ranks[2 * SV_COUNT(percents)];
	int64_t found_ns[SV_COUNT(ranks)];

	for (size_t i = 0; i < SV_COUNT(percents); i++) {
		ranks[2 * i] = (size_t)(last * percents[i] / 100);
		ranks[2 * i + 1] = (size_t)((last * percents[i] + 99) / 100);
	}
	if (!sv_times_select(times, ranks, SV_COUNT(ranks), found_ns))
		return false;
	for (size_t i = 0; i < SV_COUNT(percents); i++) {
		const int64_t gap = found_ns[2 * i + 1] - found_ns[2 * i],
			      part = (int64_t)(last * percents[i] % 100);

		*results[i] = found_ns[2 * i] + gap / 100 * part + (gap % 100 * part + 50) / 100;
	}
	return true;
}

/* The least time is known. */
static void find_moments(const int64_t *times_ns, struct sv_stats *stats)
{
	const int64_t count = stats->count, least_ns = stats->min_ns;
	int64_t whole = 0, remainder = 0;
	long double squares = 0;

	/* The mean is min + whole + remainder / count, so that no sum can overflow. */
	for (int64_t i = 0; i < count; i++) {
		const int64_t above = times_ns[i] - least_ns;

		if (above > INT64_MAX - remainder) {
			whole += remainder / count + above / count;
			remainder = remainder % count + above % count;
		} else {
			remainder += above;
		}
	}
	whole += remainder / count;
	remainder %= count;

	const long double fraction = (long double)remainder / (long double)count;

	for (int64_t i = 0; i < count; i++) {
		const long double deviation =
			(long double)(times_ns[i] - least_ns - whole) - fraction;

		squares += deviation * deviation;
	}
	stats->mean_ns = least_ns + whole + (2 * remainder >= count);
	stats->stddev_ns = llroundl(sqrtl(squares / (long double)count));
}

bool sv_times_stats(struct sv_times *times, struct sv_stats *stats)
{
	*stats = SV_NO_STATS;
	stats->count = (int64_t)times->list.count;
	if (!stats->count)
		return true;
	if (!find_percentiles(times, stats))
		return false;
	find_moments(times->list.items, stats);
	return true;
}

void sv_digest_add(struct sv_digest *digest, int64_t time_ns)
{
	const long double value = (long double)time_ns, count = (long double)digest->count;
	const long double deviation = digest->count ? value - digest->sum_ns / count : 0;

	digest->min_ns = digest->count ? sv_min(digest->min_ns, time_ns) : time_ns;
	digest->max_ns = digest->count ? sv_max(digest->max_ns, time_ns) : time_ns;
	digest->squares += deviation * deviation * count / (count + 1);
	digest->sum_ns += value;
	digest->count++;
}

void sv_digest_join(struct sv_digest *digest, const struct sv_digest *other)
{
	if (!other->count)
		return;
	if (!digest->count) {
		*digest = *other;
		return;
	}

	const long double own = (long double)digest->count, more = (long double)other->count;
	const long double gap = other->sum_ns / more - digest->sum_ns / own;

	digest->squares += other->squares + gap * gap * own * more / (own + more);
	digest->min_ns = sv_min(digest->min_ns, other->min_ns);
	digest->max_ns = sv_max(digest->max_ns, other->max_ns);
	digest->sum_ns += other->sum_ns;
	digest->count += other->count;
}

bool sv_digest_stats(struct sv_digest digest, struct sv_times *times, struct sv_stats *stats)
{
	if (!digest.count)
		return sv_times_stats(times, stats);
	for (size_t i = 0; i < times->list.count; i++)
		sv_digest_add(&digest, times->list.items[i]);
	*stats = (struct sv_stats){
		.count = digest.count,
		.min_ns = digest.min_ns,
		.max_ns = digest.max_ns,
		.mean_ns = llroundl(digest.sum_ns / (long double)digest.count),
		.median_ns = SV_UNKNOWN,
		.stddev_ns = llroundl(sqrtl(digest.squares / (long double)digest.count)),
		.p95_ns = SV_UNKNOWN,
		.p99_ns = SV_UNKNOWN,
	};
	return true;
}

size_t sv_times_before(const struct sv_times *times, int64_t time_ns)
{
	return sv_count_below(times->list.items, times->list.count, sizeof(int64_t), 0, time_ns);
}

void sv_times_free(struct sv_times *times)
{
	free(times->list.items);
	*times = (struct sv_times){ 0 };
}

bool sv_stats_compute(const int64_t *times_ns, size_t count, struct sv_stats *stats,
		      struct sv_error *error)
{
	struct sv_times times = { 0 };
	bool ok = true;

	if (!count)
		return sv_fail(error, SV_ERROR_ARGUMENT, "an empty list has no statistics");
	for (size_t i = 0; i < count; i++)
		if (times_ns[i] <= -SV_TIME_LIMIT_NS || times_ns[i] >= SV_TIME_LIMIT_NS)
			return sv_fail(error, SV_ERROR_ARGUMENT,
				       "time %zu of the list is unknown, or beyond 146 years", i);
	for (size_t i = 0; i < count && ok; i++)
		ok = SV_APPEND(times.list, times_ns[i]);
	ok = ok && sv_times_stats(&times, stats);
	sv_times_free(&times);
	return ok || sv_fail_memory(error);
}
