/* Named buffers, which are merged with the main one. */
#include "tests/formats/tracedat/decode.h"

static void wake(struct dat *dat, int buffer, uint64_t time, const char *event)
{
	dat->buffer = buffer;
	dat_event(dat, time, event);
}

#define FIRST "sched_waking|a|7|9|0"
#define SECOND "sched_waking|b|8|9|0"

TEST(buffers_are_merged_by_time)
{
	for (int version = 6; version <= 7; version++) {
		struct dat dat = { .layout = { version, .compression = "zstd" } };

		wake(&dat, 1, 1, FIRST);
		wake(&dat, 0, 2, SECOND);
		wake(&dat, 1, 3, FIRST);
		tick(&dat, 2, 2);
		assert_string_equal(times_of(&dat), "1 2 2 3 ");
		assert_equal(compare_dat_with_trace_cmd(&dat), 4);
		dat_free(&dat);
	}
}

TEST(an_event_that_two_buffers_hold_counts_once)
{
	struct dat dat = { 0 };

	wake(&dat, 0, 10, FIRST);
	dat.flags = 0x04;
	wake(&dat, 1, 11, FIRST);
	/* The same again, in the other order, with an interrupt between. */
	wake(&dat, 1, 20, FIRST);
	tick(&dat, 0, 21);
	wake(&dat, 0, 22, FIRST);
	/* Filters let each of these into only one buffer. */
	wake(&dat, 0, 30, SECOND);
	wake(&dat, 0, 40, SECOND);
	wake(&dat, 1, 50, FIRST);
	/* Another processor's is another event. */
	dat.cpu = 1;
	wake(&dat, 0, 51, FIRST);
	assert_string_equal(times_of(&dat), "10 20 21 30 40 50 51 ");
	dat_free(&dat);
}

TEST(a_gap_in_one_buffer_lasts_through_the_events_of_another)
{
	struct dat dat = { 0 };

	wake(&dat, 1, 10, FIRST);
	dat_new_page(&dat, 3);
	wake(&dat, 1, 40, FIRST);
	wake(&dat, 0, 5, SECOND);
	wake(&dat, 0, 20, SECOND);
	wake(&dat, 0, 30, SECOND);
	wake(&dat, 0, 50, SECOND);
	tick(&dat, 1, 25);
	assert_string_equal(times_of(&dat), "5 10 20! 25 30! 40! 50 ");
	dat_free(&dat);
}

TEST(a_buffer_on_another_clock_is_left_out_and_named)
{
	struct dat dat = { .layout = { 7, .clocks = { "mono", "counter" } } };

	wake(&dat, 0, 10, FIRST);
	wake(&dat, 1, 1, SECOND);
	assert_string_equal(times_of(&dat), "10 ");
	assert_equal(warning_about(&dat).code, SV_ERROR_NOTE);
	assert_contains(warning_about(&dat).text, "'rt'");
	dat_free(&dat);
}

TEST(the_clock_that_counts_is_that_of_a_buffer_with_events)
{
	struct dat dat = { .layout = { 6, .clocks = { "mono", "counter" } } };

	wake(&dat, 1, 1, SECOND);
	assert_contains(refusal_of(&dat).text, "counter");
	dat_free(&dat);
}

TEST(a_latency_tracers_text_is_refused_with_the_command_that_prints_it)
{
	for (int version = 6; version <= 7; version++) {
		struct dat dat = { .layout = { version, .latency = true } };

		assert_contains(refusal_of(&dat).text, "trace-cmd report -i ");
		dat_free(&dat);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(buffers_are_merged_by_time),
		cmocka_unit_test(an_event_that_two_buffers_hold_counts_once),
		cmocka_unit_test(a_gap_in_one_buffer_lasts_through_the_events_of_another),
		cmocka_unit_test(a_buffer_on_another_clock_is_left_out_and_named),
		cmocka_unit_test(the_clock_that_counts_is_that_of_a_buffer_with_events),
		cmocka_unit_test(a_latency_tracers_text_is_refused_with_the_command_that_prints_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
