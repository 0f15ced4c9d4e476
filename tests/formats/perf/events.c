/* What the decoder makes of files that are whole. */
#include "tests/formats/tracedat/decode.h"

#include "tests/support/perf_data.h"
#include "tests/support/shell.h"

#include <stdlib.h>

static struct dat *finished(struct perf_data *perf)
{
	perf_finish(perf);
	return &perf->dat;
}

static const char *saved(struct perf_data *perf)
{
	const struct sv_text *file = &finished(perf)->file;

	remove(scratch_path("perf.data").text);
	scratch_bytes("perf.data", file->bytes.items, file->bytes.count);
	dat_free(&perf->dat);
	return "perf.data";
}

static void add_every_kind(struct perf_data *perf)
{
	perf->dat.pid = 7;
	perf_comm(perf, 0, "ctl");
	perf->dat.pid = 8;
	perf_comm(perf, 0, "lo w");
	dat_add_every_kind(&perf->dat);
}

/* A bit for each choice. */
static struct perf_layout layout_at(int bits)
{
	return (struct perf_layout){ bits & 1,  bits & 2,
				     bits & 4,  bits & 8 ? 81 + bits / 32 * 2 : 0,
				     bits & 16, .twice = bits & 32 };
}

TEST(every_layout_gives_the_events_that_a_trace_dat_does)
{
	struct dat dat = { 0 };

	dat_add_every_kind(&dat);

	char *const expected = strdup(events_of(&dat));
	/* There are no symbols for a timer that is not a sleep's. */
	char *const symbol = strstr(expected, "poll'");

	REQUIRE(symbol);
	memmove(symbol, symbol + strlen("poll"), strlen(symbol) - strlen("poll") + 1);
	for (int bits = 0; bits < 64; bits++) {
		struct perf_data perf = perf_begin(layout_at(bits));

		add_every_kind(&perf);
		assert_string_equal(events_of(finished(&perf)), expected);
		assert_true(totals_of(&perf.dat, NULL)->complete);
		dat_free(&perf.dat);
	}
	dat_free(&dat);
	free(expected);
}

/* It cannot swap the bytes of compressed records or of a pipe's features. */
TEST(perf_itself_reads_the_files_that_these_tests_write)
{
	static const int layouts[] = { 0, 1, 3, 4, 8, 12, 16 };

	if (!has_program("perf"))
		skip();
	for (size_t i = 0; i < SV_COUNT(layouts); i++) {
		struct perf_data perf = perf_begin(layout_at(layouts[i]));

		add_every_kind(&perf);

		const char *const text =
			shell("perf script -f --ns -G -F comm,tid,cpu,time,event -i %s",
			      saved(&perf))
				.out;

		assert_equal(count_of(text, "sched:"), 29);
		assert_contains(text, " 7 [000]     5.001800000:");
	}
}

TEST(processors_are_merged_across_rounds_and_blocks)
{
	enum {
		ROUNDS = 5,
		EACH = 1500
	};

	for (int compressed = 0; compressed <= 81; compressed += 81) {
		struct perf_data perf =
			perf_begin((struct perf_layout){ .compressed = compressed });
		struct sv_text expected = { 0 };
		uint64_t next[DAT_CPUS] = { 1, 2, 3 };

		/* Each buffer is emptied a little later than the one before it. */
		for (int round = 1; round <= ROUNDS; round++) {
			for (int cpu = 0; cpu < DAT_CPUS; cpu++)
				for (const int end =
					     round * EACH + (round < ROUNDS ? 100 * cpu : 0);
				     next[cpu] <= (uint64_t)end * DAT_CPUS; next[cpu] += DAT_CPUS)
					tick(&perf.dat, cpu, next[cpu]);
			perf_end_round(&perf);
		}
		for (int time = 1; time <= ROUNDS * EACH * DAT_CPUS; time++)
			sv_text_format(&expected, "%d ", time);
		assert_true(strcmp(times_of(finished(&perf)), sv_text_string(&expected)) == 0);
		sv_text_free(&expected);
		dat_free(&perf.dat);
	}
}

TEST(a_thread_has_the_name_that_it_had_at_the_time)
{
	struct perf_data perf = perf_begin((struct perf_layout){ .compressed = 81 });

	perf.dat.pid = 21;
	perf_comm(&perf, 0, "sh");
	perf_fork(&perf, 10, 22);
	perf.dat.pid = 22;
	perf_sample(&perf, 20);
	perf_sample(&perf, 40);
	perf.dat.cpu = 1;
	perf_comm(&perf, 30, "ctl");

	const json_t *events = json_of("schedview --table events --format json %s", saved(&perf));

	assert_equal(json_array_size(events), 2);
	assert_string_equal(string_at(events, "0/type"), "cpu-clock");
	assert_string_equal(string_at(events, "0/fields/common_comm"), "sh");
	assert_string_equal(string_at(events, "1/fields/common_comm"), "ctl");
	assert_string_equal(string_at(events, "1/fields/ip"), "0xffff1000");
	assert_equal(integer_at(events, "1/fields/period"), 4000);
	assert_equal(integer_at(events, "1/fields/common_tgid"), 20);
}

TEST(a_call_chain_is_a_records_stack)
{
	struct perf_data perf =
		perf_begin((struct perf_layout){ .big_endian = true, .chains = true });
	struct sv_record_brief brief = { 0 };
	struct sv_record record = { .brief = &brief };
	struct sv_error error;

	tick(&perf.dat, 0, 10);

	struct sv_trace *trace = load_file(scratch_path(saved(&perf)).text, NULL);

	assert_true(sv_log_read(&trace->run.store->log, 0, &record, &error));
	assert_string_equal(sv_text_string(&brief.stack), "0xffff1000\n0x4000\n");
	sv_text_free(&brief.from);
	sv_text_free(&brief.stack);
	sv_record_release(&record);
	sv_trace_free(trace);
}

TEST(a_loss_comes_before_the_record_that_ends_it)
{
	struct perf_data perf = perf_begin((struct perf_layout){ 0 });

	tick(&perf.dat, 0, 10);
	perf_lost(&perf, 52, 7);
	tick(&perf.dat, 0, 50);
	tick(&perf.dat, 1, 51);
	assert_string_equal(times_of(finished(&perf)), "10 50! 50 51 ");
	assert_equal(totals_of(&perf.dat, NULL)->lost_events, 7);
	dat_free(&perf.dat);
}

TEST(the_kernels_own_count_of_losses_includes_the_last)
{
	struct perf_data perf = perf_begin((struct perf_layout){ 0 });

	tick(&perf.dat, 0, 10);
	perf_lost(&perf, 20, 7);
	perf_record(&perf, 13, 4);
	perf_record(&perf, 13, 5);
	assert_equal(totals_of(finished(&perf), NULL)->lost_events, 9);
	dat_free(&perf.dat);
}

TEST(overwritten_buffers_run_backwards_and_start_apart)
{
	struct perf_data perf = perf_begin((struct perf_layout){ .overwritten = true });

	for (uint64_t time = 40; time; time -= 10)
		tick(&perf.dat, 0, time);
	tick(&perf.dat, 1, 45);
	tick(&perf.dat, 1, 35);
	assert_string_equal(times_of(finished(&perf)), "10 20 30 35! 40 45 ");
	assert_equal(totals_of(&perf.dat, NULL)->lost_events, SV_UNKNOWN);
	dat_free(&perf.dat);
}

TEST(nothing_is_known_of_what_follows_a_thread_that_is_recorded_alone)
{
	struct perf_data perf = perf_begin((struct perf_layout){ .per_thread = true });

	dat_event(&perf.dat, 10, "sched_switch|ctl|7|9|1|other|8|120");
	tick(&perf.dat, 0, 20);
	dat_event(&perf.dat, 30, "sched_switch|ctl|7|9|1|other|8|120");
	assert_string_equal(times_of(finished(&perf)), "10 20! 30 ");
	assert_contains(warning_about(&perf.dat).text, "-a");
	dat_free(&perf.dat);
}

TEST(the_timer_of_most_sleeps_is_named)
{
	static const char *const starts[] = { "hrtimer_start|0x10|1|1", "hrtimer_start|0x10|2|2",
					      "hrtimer_start|0x20|3|3" };
	struct perf_data perf = perf_begin((struct perf_layout){ 0 });
	uint64_t time = 0;

	perf.dat.pid = 7;
	dat_event(&perf.dat, ++time, "hrtimer_start|0x30|0|0");
	for (size_t i = 0; i < SV_COUNT(starts); i++) {
		dat_event(&perf.dat, ++time, "sys_enter_clock_nanosleep|230");
		dat_event(&perf.dat, ++time, starts[i]);
	}
	dat_event(&perf.dat, ++time, "hrtimer_start|0x10|4|4");

	const char *const events = events_of(finished(&perf));

	assert_contains(events, "'' 0 ?");
	assert_contains(events, "'hrtimer_wakeup' 1 ?");
	assert_contains(events, "'' 3 ?");
	assert_contains(events, "'hrtimer_wakeup' 4 ?");
	dat_free(&perf.dat);
}

TEST(a_processor_that_was_recorded_counts_though_it_is_silent)
{
	struct perf_data perf = perf_begin((struct perf_layout){ .pipe = true });

	dat_add_every_kind(&perf.dat);
	assert_equal(
		json_object_size(member_at(
			json_of("schedview -s --format json - < %s", saved(&perf)), "processors")),
		DAT_CPUS);
}

TEST(the_data_after_a_hardware_traces_record_is_passed_over)
{
	struct perf_data perf = perf_begin((struct perf_layout){ 0 });

	tick(&perf.dat, 0, 10);
	perf_record(&perf, 71, 16);
	sv_text_add(&perf.round,
		    "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff");
	tick(&perf.dat, 0, 20);
	assert_string_equal(times_of(finished(&perf)), "10 20 ");
	dat_free(&perf.dat);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_layout_gives_the_events_that_a_trace_dat_does),
		cmocka_unit_test(perf_itself_reads_the_files_that_these_tests_write),
		cmocka_unit_test(processors_are_merged_across_rounds_and_blocks),
		cmocka_unit_test(a_thread_has_the_name_that_it_had_at_the_time),
		cmocka_unit_test(a_call_chain_is_a_records_stack),
		cmocka_unit_test(a_loss_comes_before_the_record_that_ends_it),
		cmocka_unit_test(the_kernels_own_count_of_losses_includes_the_last),
		cmocka_unit_test(overwritten_buffers_run_backwards_and_start_apart),
		cmocka_unit_test(nothing_is_known_of_what_follows_a_thread_that_is_recorded_alone),
		cmocka_unit_test(the_timer_of_most_sleeps_is_named),
		cmocka_unit_test(a_processor_that_was_recorded_counts_though_it_is_silent),
		cmocka_unit_test(the_data_after_a_hardware_traces_record_is_passed_over),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
