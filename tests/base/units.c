/* Times and numbers as people type and read them. */
#include "tests/support/unit.h"

#include <math.h>

#define assert_figure(figure, expected) assert_string_equal((figure).text, expected)

static int64_t parsed(const char *text)
{
	struct sv_error error;
	int64_t time_ns;

	return sv_parse_time(text, SV_UNIT_S, &time_ns, &error) ? time_ns : SV_UNKNOWN;
}

TEST(times_are_parsed_with_their_unit)
{
	static const char *const bad[] = { "", "ms", "3m", "3 ms ", "1e", "3sec", "1..2s" };
	struct sv_error error;
	int64_t time_ns;

	assert_equal(parsed("16.7ms"), 16700000);
	assert_equal(parsed("2"), 2000000000);
	assert_equal(parsed("3 µs"), 3000);
	assert_equal(parsed("-1e3ns"), -1000);
	for (size_t i = 0; i < SV_COUNT(bad); i++)
		assert_equal(parsed(bad[i]), SV_UNKNOWN);
	assert_false(sv_parse_time("5e9s", SV_UNIT_S, &time_ns, &error));
	assert_contains(error.text, "too large");
}

TEST(an_exact_time_reads_back_the_same)
{
	struct random random = { 1 };

	for (int i = 0; i < 20000; i++) {
		const int64_t most_ns = (SV_TIME_LIMIT_NS - 1) >> random_below(&random, 62);
		const int64_t time_ns = random_between(&random, -most_ns, most_ns);

		assert_equal(parsed(sv_time_argument(time_ns).text), time_ns);
		assert_equal(parsed(sv_exact_duration(time_ns).text), time_ns);
		assert_equal(
			parsed(sv_in_unit(time_ns, SV_UNIT_S, sv_decimals_for(time_ns, SV_UNIT_S))
				       .text),
			time_ns);
	}
}

TEST(the_shortest_real_reads_back_the_same)
{
	struct random random = { 2 };

	assert_figure(sv_shortest_real(0.1), "0.1");
	assert_figure(sv_shortest_real(0.1 + 0.2), "0.30000000000000004");
	for (int i = 0; i < 5000; i++) {
		const double value = ldexp((double)(random_next(&random) >> 11),
					   (int)random_between(&random, -1100, 900));
		const struct sv_figure figure = sv_shortest_real(value);
		double back;

		assert_true(sv_decimal_to_real(figure.text, strlen(figure.text), &back));
		assert_true(back == value);
	}
}

TEST(durations_have_four_digits)
{
	assert_figure(sv_duration(0), "0");
	assert_figure(sv_duration(999), "999 ns");
	assert_figure(sv_duration(1000), "1 us");
	assert_figure(sv_duration(2505417), "2.505 ms");
	assert_figure(sv_duration(-25055000), "-25.06 ms");
	assert_figure(sv_duration(250541700000), "250.5 s");
	assert_figure(sv_duration(INT64_MAX), "9223372036.9 s");
	assert_figure(sv_duration(SV_UNKNOWN), "unknown");
	assert_figure(sv_exact_duration(SV_UNKNOWN), "unknown");
}

TEST(bare_numbers_round_and_have_no_negative_zero)
{
	assert_figure(sv_in_unit(1500, SV_UNIT_US, 0), "2");
	assert_figure(sv_in_unit(-1500, SV_UNIT_US, 0), "-2");
	assert_figure(sv_in_unit(-4, SV_UNIT_US, 2), "0.00");
	assert_figure(sv_in_unit(5, SV_UNIT_US, 9), "0.005");
	assert_figure(sv_in_unit(INT64_MIN, SV_UNIT_S, 9), "-9223372036.854775808");
	assert_figure(sv_exactly_in_unit(100000000000, SV_UNIT_S), "100");
}

TEST(a_clock_tells_a_thousandth_of_its_span)
{
	assert_figure(sv_instant(136204321, sv_clock_for(0, 200000000, 200000000)), "136.204 ms");
	assert_figure(sv_instant(136204321, sv_clock_for(0, 200000000, 10000)), "136.20432 ms");
	assert_figure(sv_instant(1000000, sv_clock_for(5000000000, 0, INT64_MAX)), "5.001 s");
	assert_figure(sv_instant(SV_UNKNOWN, sv_clock_for(0, 1, 1)), "unknown");
}

TEST(steps_are_round)
{
	static const int64_t cases[][2] = { { 0, 1 },   { 1, 1 },   { 2, 2 },   { 3, 5 },
					    { 5, 5 },   { 6, 10 },  { 11, 20 }, { 21, 50 },
					    { 50, 50 }, { 51, 100 } };

	for (size_t i = 0; i < SV_COUNT(cases); i++)
		assert_equal(sv_round_step(cases[i][0]), cases[i][1]);
	assert_equal(sv_round_step(SV_TIME_LIMIT_NS), 5000000000000000000);
}

TEST(counts_are_grouped)
{
	assert_figure(sv_count(0), "0");
	assert_figure(sv_count(-123), "-123");
	assert_figure(sv_count(-123456), "-123,456");
	assert_figure(sv_count(INT64_MAX), "9,223,372,036,854,775,807");
	assert_figure(sv_count(SV_UNKNOWN), "unknown");
}

TEST(only_none_and_all_read_as_0_and_100_percent)
{
	assert_figure(sv_percent(0), "0%");
	assert_figure(sv_percent(1e-9), "<0.1%");
	assert_figure(sv_percent(0.0005), "0.1%");
	assert_figure(sv_percent(0.214), "21.4%");
	assert_figure(sv_percent(0.999499999), "99.9%");
	assert_figure(sv_percent(0.9995), ">99.9%");
	assert_figure(sv_percent(1), "100%");
	assert_figure(sv_percent(1.0001), ">100%");
	assert_figure(sv_percent(1.5), "150%");
	assert_figure(sv_percent(NAN), "unknown");
}

TEST(energy_takes_the_multiple_that_reads_best)
{
	assert_figure(sv_from_milli(197.05012, "J"), "197.1 mJ");
	assert_figure(sv_from_milli(2400, "W"), "2.4 W");
	assert_figure(sv_from_milli(5e9, "J"), "5 MJ");
	assert_figure(sv_from_milli(INFINITY, "J"), "unknown");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(times_are_parsed_with_their_unit),
		cmocka_unit_test(an_exact_time_reads_back_the_same),
		cmocka_unit_test(the_shortest_real_reads_back_the_same),
		cmocka_unit_test(durations_have_four_digits),
		cmocka_unit_test(bare_numbers_round_and_have_no_negative_zero),
		cmocka_unit_test(a_clock_tells_a_thousandth_of_its_span),
		cmocka_unit_test(steps_are_round),
		cmocka_unit_test(counts_are_grouped),
		cmocka_unit_test(only_none_and_all_read_as_0_and_100_percent),
		cmocka_unit_test(energy_takes_the_multiple_that_reads_best),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
