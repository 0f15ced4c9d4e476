#include "analysis/metrics/stats.h"

#include "base/decimal.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	DIGIT_BITS = 8,
	DIGITS = 1 << DIGIT_BITS,
	FEW = 48
};

static void insertion_sort(int64_t *values, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		const int64_t value = values[i];
		size_t at = i;

		for (; at > 0 && values[at - 1] > value; at--)
			values[at] = values[at - 1];
		values[at] = value;
	}
}

static void sort_by_digit(const int64_t *from, int64_t *to, size_t count, int64_t least,
			  unsigned shift)
{
	size_t starts[DIGITS + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		starts[(((uint64_t)from[i] - (uint64_t)least) >> shift) % DIGITS + 1]++;
	for (size_t digit = 1; digit < DIGITS; digit++)
		starts[digit] += starts[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[starts[(((uint64_t)from[i] - (uint64_t)least) >> shift) % DIGITS]++] = from[i];
}

bool sv_times_sort(struct sv_times *times)
{
	const size_t count = times->list.count;
	int64_t least = INT64_MAX, most = INT64_MIN;
	bool sorted = true;

	for (size_t i = 0; i < count; i++) {
		sorted &= times->list.items[i] >= most;
		least = sv_min(least, times->list.items[i]);
		most = sv_max(most, times->list.items[i]);
	}
	if (sorted || count <= FEW) {
		insertion_sort(times->list.items, count);
		return true;
	}
	if (!SV_RESERVE(times->spare, count))
		return false;
	times->spare.count = count;
	for (unsigned shift = 0; shift < 64 && ((uint64_t)most - (uint64_t)least) >> shift;
	     shift += DIGIT_BITS) {
		const typeof(times->list) from = times->list;

		sort_by_digit(from.items, times->spare.items, count, least, shift);
		times->list = times->spare;
		times->spare = from;
	}
	return true;
}

/* Interpolates linearly at rank p(n-1), in integers. */
static int64_t percentile(const int64_t *sorted, size_t count, unsigned percent)
{
	const uint64_t hundredths = (uint64_t)(count - 1) * percent;
	const int64_t *below = &sorted[hundredths / 100], part = (int64_t)(hundredths % 100);
	const int64_t gap = part ? below[1] - below[0] : 0;

	return below[0] + gap / 100 * part + (gap % 100 * part + 50) / 100;
}

bool sv_times_stats(struct sv_times *times, struct sv_stats *stats)
{
	*stats = SV_NO_STATS;
	if (!sv_times_sort(times))
		return false;

	const int64_t *sorted = times->list.items, count = (int64_t)times->list.count;
	int64_t whole = 0, remainder = 0;
	long double squares = 0;

	if (!count)
		return true;
	/* The mean is min + whole + remainder / count, so that no sum can overflow. */
	for (int64_t i = 0; i < count; i++) {
		const int64_t above = sorted[i] - sorted[0];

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
			(long double)(sorted[i] - sorted[0] - whole) - fraction;

		squares += deviation * deviation;
	}
	*stats = (struct sv_stats){
		.count = count,
		.min_ns = sorted[0],
		.max_ns = sorted[count - 1],
		.mean_ns = sorted[0] + whole + (2 * remainder >= count),
		.median_ns = percentile(sorted, times->list.count, 50),
		.stddev_ns = llroundl(sqrtl(squares / (long double)count)),
		.p95_ns = percentile(sorted, times->list.count, 95),
		.p99_ns = percentile(sorted, times->list.count, 99),
	};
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
	free(times->spare.items);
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
