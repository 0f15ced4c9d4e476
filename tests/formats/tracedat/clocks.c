/* A trace.dat's clock, and the options that move or scale its times. */
#include "tests/formats/tracedat/decode.h"

#include "formats/tracedat/file.h"

static struct dat two_ticks(int version, const char *clock)
{
	struct dat dat = { .layout = { version, .clocks = { clock } } };

	tick(&dat, 0, 6000000000);
	tick(&dat, 0, 6000000300);
	return dat;
}

TEST(clocks_of_nanoseconds_are_read_and_the_others_are_refused_by_name)
{
	static const char *const read[] = { "local",    "global", "perf", "mono",
					    "mono_raw", "boot",   "tai" };
	static const char *const refused[] = { "counter", "uptime", "x86-tsc", "ppc-tb",
					       "tsc2nsec" };

	for (int version = 6; version <= 7; version++) {
		for (size_t i = 0; i < SV_COUNT(read); i++) {
			struct dat dat = two_ticks(version, read[i]);

			assert_equal(totals_of(&dat, NULL)->duration_ns, 300);
			dat_free(&dat);
		}
		for (size_t i = 0; i < SV_COUNT(refused); i++) {
			struct dat dat = two_ticks(version, refused[i]);

			assert_contains(refusal_of(&dat).text, refused[i]);
			dat_free(&dat);
		}
	}
}

TEST(the_user_may_give_the_length_of_a_tick)
{
	struct dat dat = two_ticks(7, "x86-tsc");

	assert_equal(totals_of(&dat, OPTIONS("time-unit", "ns"))->duration_ns, 300);
	assert_equal(totals_of(&dat, OPTIONS("time-unit", "us"))->duration_ns, 300000);
	dat_free(&dat);
	dat = two_ticks(7, "mono");
	assert_equal(totals_of(&dat, OPTIONS("time-unit", "us"))->duration_ns, 300);
	dat_free(&dat);
}

TEST(a_conversion_in_the_file_scales_ticks)
{
	for (int version = 6; version <= 7; version++) {
		struct dat dat = two_ticks(version, "tsc2nsec");
		struct sv_text option = { 0 };

		dat_add_number(&dat, &option, 3 << 28, 4);
		dat_add_number(&dat, &option, 30, 4);
		dat_add_number(&dat, &option, 12345, 8);
		dat_option(&dat, SV_TRACEDAT_TSC2NSEC, option.bytes.items, option.bytes.count);
		sv_text_free(&option);
		assert_string_equal(times_of(&dat), "4500000000 4500000225 ");
		assert_equal(compare_dat_with_trace_cmd(&dat), 2);
		dat_free(&dat);
	}
}

TEST(a_date_and_an_offset_are_added)
{
	struct dat dat = two_ticks(6, "mono");

	dat_option(&dat, SV_TRACEDAT_DATE, "0x10", sizeof("0x10"));
	dat_option(&dat, SV_TRACEDAT_OFFSET, "-7", sizeof("-7"));
	assert_string_equal(times_of(&dat), "6000015993 6000016293 ");
	assert_equal(compare_dat_with_trace_cmd(&dat), 2);
	dat_free(&dat);
}

/* Processor 0 was measured three times, processor 1 once, and processor 2 never. */
static void add_time_shift(struct dat *dat, bool interpolates)
{
	static const int64_t first[] = { 2000, 1000, 3000, 300, 100, -100, 2, 2, 2 };
	static const int64_t second[] = { 0, 7, 1 };
	struct sv_text option = { 0 };

	dat_add_number(dat, &option, 1, 8);
	dat_add_number(dat, &option, interpolates, 4);
	dat_add_number(dat, &option, 2, 4);
	dat_add_number(dat, &option, 3, 4);
	for (size_t i = 0; i < SV_COUNT(first); i++)
		dat_add_number(dat, &option, (uint64_t)first[i], 8);
	dat_add_number(dat, &option, 1, 4);
	for (size_t i = 0; i < SV_COUNT(second); i++)
		dat_add_number(dat, &option, (uint64_t)second[i], 8);
	for (int i = 0; i < 4; i++)
		dat_add_number(dat, &option, i < 3, 8);
	dat_option(dat, SV_TRACEDAT_TIME_SHIFT, option.bytes.items, option.bytes.count);
	sv_text_free(&option);
}

TEST(a_guest_is_shifted_to_the_clock_of_its_host)
{
	static const char *const expected[] = { "12 27 600 1600 2800 4300 ",
						"12 27 501 1700 2601 3501 " };

	for (int interpolates = 0; interpolates < 2; interpolates++) {
		struct dat dat = { .layout.big_endian = interpolates };

		add_time_shift(&dat, interpolates);
		tick(&dat, 0, 500);
		tick(&dat, 0, 1500);
		tick(&dat, 0, 2500);
		tick(&dat, 0, 4000);
		tick(&dat, 1, 20);
		tick(&dat, 2, 12);
		assert_string_equal(times_of(&dat), expected[interpolates]);
		assert_equal(compare_dat_with_trace_cmd(&dat), 6);
		dat_free(&dat);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(clocks_of_nanoseconds_are_read_and_the_others_are_refused_by_name),
		cmocka_unit_test(the_user_may_give_the_length_of_a_tick),
		cmocka_unit_test(a_conversion_in_the_file_scales_ticks),
		cmocka_unit_test(a_date_and_an_offset_are_added),
		cmocka_unit_test(a_guest_is_shifted_to_the_clock_of_its_host),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
