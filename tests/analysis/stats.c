/* Statistics, against the textbook formulas. */
#include "tests/support/unit.h"

#include <math.h>

static struct sv_stats stats_of(const int64_t *times_ns, size_t count)
{
	struct sv_stats stats;
	struct sv_error error;

	assert_true(sv_stats_compute(times_ns, count, &stats, &error));
	return stats;
}

static int compare_times(const void *a, const void *b)
{
	return sv_compare(*(const int64_t *)a, *(const int64_t *)b);
}

static int64_t percentile(const int64_t *sorted, size_t count, size_t percent)
{
	const size_t rank = (count - 1) * percent / 100;
	const int64_t part = (int64_t)((count - 1) * percent % 100);

	return (sorted[rank] * (100 - part) + (part ? sorted[rank + 1] * part : 0) + 50) / 100;
}

TEST(random_lists_match_the_reference)
{
	struct random random = { 1 };
	int64_t times_ns[300];

	for (int round = 0; round < 3000; round++) {
		const size_t count = 1 + random_below(&random, SV_COUNT(times_ns));
		const int64_t least_ns = random_below(&random, 1000);
		const int64_t spread_ns = INT64_C(1) << random_below(&random, 40);
		int64_t sum_ns = 0;
		double squares = 0;

		for (size_t i = 0; i < count; i++)
			sum_ns += times_ns[i] =
				random_between(&random, least_ns, least_ns + spread_ns);
		for (size_t i = 0; i < count; i++)
			squares += pow((double)times_ns[i] - (double)sum_ns / (double)count, 2);

		const struct sv_stats stats = stats_of(times_ns, count);

		sv_sort(times_ns, count, sizeof(*times_ns), compare_times);
		assert_equal(stats.count, count);
		assert_equal(stats.min_ns, times_ns[0]);
		assert_equal(stats.max_ns, times_ns[count - 1]);
		assert_equal(stats.mean_ns, (2 * sum_ns + stats.count) / (2 * stats.count));
		assert_equal(stats.median_ns, percentile(times_ns, count, 50));
		assert_equal(stats.p95_ns, percentile(times_ns, count, 95));
		assert_equal(stats.p99_ns, percentile(times_ns, count, 99));
		assert_true(fabs((double)stats.stddev_ns - sqrt(squares / (double)count)) < 0.501);
	}
}

TEST(a_worked_example)
{
	const struct sv_stats stats =
		stats_of((int64_t[]){ 900, 200, 400, 400, 400, 500, 500, 700 }, 8);

	assert_equal(stats.mean_ns, 500);
	assert_equal(stats.stddev_ns, 200);
	assert_equal(stats.median_ns, 450);
	assert_equal(stats.p95_ns, 830);
	assert_equal(stats.p99_ns, 886);
}

TEST(the_largest_times_neither_overflow_nor_blur)
{
	const int64_t most_ns = SV_TIME_LIMIT_NS - 1;
	int64_t times_ns[5000];

	for (size_t i = 0; i < SV_COUNT(times_ns); i++)
		times_ns[i] = i % 2 ? most_ns - 6 : most_ns;
	assert_equal(stats_of(times_ns, SV_COUNT(times_ns)).mean_ns, most_ns - 3);
	assert_equal(stats_of(times_ns, SV_COUNT(times_ns)).stddev_ns, 3);
	for (size_t i = 1; i < SV_COUNT(times_ns); i += 2)
		times_ns[i] = -most_ns;
	assert_equal(stats_of(times_ns, SV_COUNT(times_ns)).mean_ns, 0);
	assert_equal(stats_of(times_ns, SV_COUNT(times_ns)).median_ns, 0);
	assert_equal(stats_of(times_ns, SV_COUNT(times_ns)).min_ns, -most_ns);
}

TEST(an_empty_list_or_an_unknown_time_is_refused)
{
	struct sv_stats stats;
	struct sv_error error;

	assert_false(sv_stats_compute(NULL, 0, &stats, &error));
	assert_false(sv_stats_compute((int64_t[]){ 1, SV_UNKNOWN }, 2, &stats, &error));
	assert_contains(error.text, "time 1");
}

/* Lists this long are not sorted, but counted into bins. */
TEST(long_lists_with_ties_and_tails_have_exact_percentiles)
{
	struct random random = { 2 };
	static int64_t times_ns[9000];

	for (int round = 0; round < 100; round++) {
		const size_t count = (size_t)random_between(&random, 3000, SV_COUNT(times_ns));
		const int64_t least_ns = random_between(&random, 0, 1000);
		const uint32_t most_bits = 1 + random_below(&random, 50);
		const double ties = random_below(&random, 5) / 4.0;

		for (size_t i = 0; i < count; i++)
			times_ns[i] =
				least_ns + (random_chance(&random, ties)
						    ? round
						    : random_between(&random, 0,
								     INT64_C(1) << random_below(
									     &random, most_bits)));

		const struct sv_stats stats = stats_of(times_ns, count);

		sv_sort(times_ns, count, sizeof(*times_ns), compare_times);
		assert_equal(stats.min_ns, times_ns[0]);
		assert_equal(stats.median_ns, percentile(times_ns, count, 50));
		assert_equal(stats.p95_ns, percentile(times_ns, count, 95));
		assert_equal(stats.p99_ns, percentile(times_ns, count, 99));
		assert_equal(stats.max_ns, times_ns[count - 1]);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_lists_match_the_reference),
		cmocka_unit_test(a_worked_example),
		cmocka_unit_test(the_largest_times_neither_overflow_nor_blur),
		cmocka_unit_test(an_empty_list_or_an_unknown_time_is_refused),
		cmocka_unit_test(long_lists_with_ties_and_tails_have_exact_percentiles),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
