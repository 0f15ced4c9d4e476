/* A tick's length, and counts of ticks as nanoseconds. */
#include "tests/support/unit.h"

static struct sv_tick tick_of(const char *text)
{
	struct sv_error error;
	struct sv_tick tick;

	if (!sv_parse_tick(text, &tick, &error))
		FAIL("%s", error.text);
	return tick;
}

static int64_t counted(uint64_t count, const char *tick)
{
	int64_t time_ns;

	return sv_ticks_to_ns(count, tick_of(tick), &time_ns) ? time_ns : SV_UNKNOWN;
}

static int64_t written(const char *count, const char *tick)
{
	int64_t time_ns;

	return sv_decimal_ticks_to_ns(count, strlen(count), tick_of(tick), &time_ns) ? time_ns
										     : SV_UNKNOWN;
}

TEST(a_tick_is_a_unit_or_a_time_above_zero)
{
	static const char *const bad[] = { "", "0ms", "-1ms", "min", "3m", "9e-10ns", "5e9s" };
	struct sv_error error;
	struct sv_tick tick;

	assert_true(sv_tick_is(tick_of("ms"), SV_UNIT_MS));
	assert_true(sv_tick_is(tick_of("1000.0us"), SV_UNIT_MS));
	assert_true(sv_tick_is(tick_of("0.001"), SV_UNIT_MS));
	assert_equal(counted(1000000000, "1e-9ns"), 1);
	for (size_t i = 0; i < SV_COUNT(bad); i++)
		assert_false(sv_parse_tick(bad[i], &tick, &error));
}

TEST(counts_are_scaled_exactly)
{
	assert_equal(counted(7, "ns"), 7);
	assert_equal(counted(7, "10ms"), 70000000);
	assert_equal(counted(500, "0.333ns"), 167);
	assert_equal(counted(499, "0.333ns"), 166);
	assert_equal(counted(9007199254740993, "0.333ns"), 2999397351828751);
	assert_equal(counted(UINT64_MAX, "0.123456789012345678ns"), 2277375791072698124);
	assert_equal(counted(UINT64_MAX - 14, "0.125ns"), 2305843009213693950);
	assert_equal(counted(UINT64_MAX - 11, "0.125ns"), 2305843009213693951);
}

TEST(counts_past_the_limit_are_refused)
{
	assert_equal(counted(SV_TIME_LIMIT_NS - 1, "ns"), SV_TIME_LIMIT_NS - 1);
	assert_equal(counted(SV_TIME_LIMIT_NS, "ns"), SV_UNKNOWN);
	assert_equal(counted(UINT64_MAX, "0.25ns"), SV_UNKNOWN);
	assert_equal(counted(UINT64_MAX, "4ms"), SV_UNKNOWN);
}

TEST(written_counts_may_have_a_sign_and_a_fraction)
{
	assert_equal(written("2.5", "4ms"), 10000000);
	assert_equal(written("-1.5", "3ns"), -5);
	assert_equal(written("1e3", "0.333ns"), 333);
	assert_equal(written("423958883780.8641972", "4ms"), 1695835535123456789);
	assert_equal(written("ten", "4ms"), SV_UNKNOWN);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_tick_is_a_unit_or_a_time_above_zero),
		cmocka_unit_test(counts_are_scaled_exactly),
		cmocka_unit_test(counts_past_the_limit_are_refused),
		cmocka_unit_test(written_counts_may_have_a_sign_and_a_fraction),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
