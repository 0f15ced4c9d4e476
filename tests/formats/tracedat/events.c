/* What a trace.dat's records are decoded to, from every kind of machine. */
#include "tests/formats/tracedat/decode.h"

#include "formats/tracedat/file.h"
#include "formats/tracefs/describe.h"

static const struct dat_layout layouts[] = {
	{ 6, false, 8, 4096, .compression = NULL },  { 6, true, 8, 65536, .compression = NULL },
	{ 6, false, 4, 4096, .compression = NULL },  { 6, true, 4, 8192, .compression = NULL },
	{ 7, true, 4, 4096, .compression = "none" }, { 7, false, 8, 16384, .compression = "zstd" },
	{ 7, true, 8, 4096, .compression = "zstd" }, { 7, false, 4, 256, .compression = "zlib" },
};

TEST(every_kind_is_decoded_alike_in_every_layout)
{
	for (size_t i = 0; i < SV_COUNT(layouts); i++) {
		struct dat dat = { .layout = layouts[i] };

		dat_add_every_kind(&dat);
		assert_string_equal(
			events_of(&dat),
			"5000000000 0 0 '' thread cpu_frequency 1 800000\n"
			"5000001000 0 0 '' thread sched_switch 'idle' 0 120 runnable 'ctl' 7 -1\n"
			"5000090000 0 7 'ctl' thread sys_enter_clock_nanosleep\n"
			"5000095000 0 7 'ctl' thread hrtimer_start 'hrtimer_wakeup' 5001000000 ?\n"
			"5000100000 0 7 'ctl' thread sched_switch 'ctl' 7 -1 interruptible 'idle' 0 120\n"
			"5000100000 1 0 '' thread cpu_idle 1 4294967295\n"
			"5000500000 1 0 '' softirq softirq_entry 9 ''\n"
			"5000501000 1 0 '' softirq sched_wakeup_new 'lo w' 8 120 1\n"
			"5000502000 1 0 '' thread sched_switch 'idle' 0 120 runnable 'lo w' 8 120\n"
			"5000510000 1 8 'lo w' thread print 'B|8|work'\n"
			"5000999000 0 0 '' hardirq hrtimer_expire_entry 'poll' ? 5000999000\n"
			"5001000000 0 0 '' hardirq sched_waking 'ctl' 7 -1 0\n"
			"5001001000 0 0 '' hardirq sched_wakeup 'ctl' 7 -1 0\n"
			"5001002000 0 0 '' thread sched_switch 'idle' 0 120 runnable 'ctl' 7 -1\n"
			"5001010000 0 7 'ctl' thread timerlat 10000 1\n"
			"5001040000 0 7 'ctl' thread sched_pi_setprio 'lo w' 8 -1 120\n"
			"5001300000 1 8 'lo w' hardirq irq_handler_entry 4 'uart 0'\n"
			"5001301000 1 8 'lo w' hardirq irq_handler_exit\n"
			"5001700000 0 7 'ctl' thread sys_enter_sched_yield\n"
			"5001800000 0 7 'ctl' thread sched_switch 'ctl' 7 -1 interruptible 'idle' 0 120\n"
			"5001810000 1 8 'lo w' thread print 'E|8'\n"
			"5001815000 1 9 '' thread other -1\n"
			"5001820000 1 8 'lo w' thread task_rename 'low' 8 ?\n"
			"5001825000 1 8 'lo w' thread sched_migrate_task 7 1\n"
			"5001830000 1 8 'lo w' thread sched_process_exit\n"
			"5001840000 1 8 'lo w' thread sched_switch 'low' 8 120 dead 'idle' 0 120\n"
			"5002000000 0 0 '' hardirq sched_wakeup 'ctl' 7 -1 0\n"
			"5002002000 0 0 '' thread sched_switch 'idle' 0 120 runnable 'ctl' 7 -1\n"
			"5002100000 0 7 'ctl' thread sched_switch 'ctl' 7 -1 interruptible 'idle' 0 120\n");
		dat_free(&dat);
	}
}

/* This also shows that the tests write what trace-cmd would. Debian's cannot read zlib. */
TEST(trace_cmd_reads_the_same_from_every_layout)
{
	for (size_t i = 0; i < SV_COUNT(layouts) - 1; i++) {
		struct dat dat = { .layout = layouts[i] };

		dat_add_every_kind(&dat);
		assert_equal(compare_dat_with_trace_cmd(&dat), 29);
		dat_free(&dat);
	}
}

static void check_state(const char *letters, int bits, const char *expected)
{
	struct dat dat = { .layout.states = letters };
	char text[80];

	snprintf(text, sizeof(text), "sched_switch|a|7|9|%d|b|8|9", bits);
	dat_event(&dat, 1, text);
	snprintf(text, sizeof(text), "'a' 7 9 %s 'b'", expected);
	assert_contains(events_of(&dat), text);
	dat_free(&dat);
}

TEST(the_print_format_says_what_the_bits_of_a_state_mean)
{
	static const char linux_4_9[] =
		"{ 1, \"S\"} , { 2, \"D\" }, { 4, \"T\" }, { 16, \"Z\" }, { 32, \"X\" }, "
		"{ 64, \"x\" }, { 128, \"K\" }, { 512, \"P\" }, { 1024, \"N\" }";

	check_state(NULL, 2, "uninterruptible");
	check_state(NULL, 4, "inactive");
	check_state(NULL, 32, "dead");
	check_state(NULL, 64, "inactive");
	check_state(NULL, 128, "inactive");
	check_state(NULL, 256, "runnable");
	check_state(linux_4_9, 1, "interruptible");
	check_state(linux_4_9, 64, "dead");
	check_state(linux_4_9, 2 | 128, "uninterruptible");
	check_state(linux_4_9, 2 | 1024, "inactive");
	check_state(linux_4_9, 512, "inactive");
	check_state(linux_4_9, 4096, "runnable");
	check_state("{ TASK_INTERRUPTIBLE, \"S\" }", 1, "interruptible");
	check_state("{ TASK_INTERRUPTIBLE, \"S\" }", 64, "inactive");
}

TEST(a_function_is_named_only_by_its_own_address)
{
	static const char *const cases[][2] = {
		{ "hrtimer_start|0x1001|2|1", "'hrtimer_wakeup' 1 ?" },
		{ "hrtimer_start|0x1010|2|1", "hrtimer_start '' 1 ?" },
		{ "hrtimer_start|0x2000|2|1", "hrtimer_start '' 1 ?" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		struct dat dat = { 0 };

		dat_event(&dat, 1, cases[i][0]);
		assert_contains(events_of(&dat), cases[i][1]);
		dat_free(&dat);
	}
}

TEST(a_rename_with_no_pid_is_its_writers_only_if_that_has_the_new_name)
{
	struct dat dat = { .pid = 7 };

	dat_event(&dat, 1, "task_rename|0|sh|ctl");
	dat_event(&dat, 2, "task_rename|0|sh|child");
	dat_finish(&dat);
	*(char *)memmem(dat.file.bytes.items, dat.file.bytes.count, " pid;", 5) = '_';
	assert_string_equal(events_of(&dat), "1 0 7 'ctl' thread task_rename 'ctl' 7 ?\n"
					     "2 0 7 'ctl' thread task_rename 'child' -1 ?\n");
	dat_free(&dat);
}

/* The fields of the record at that index, as JSON members. */
static const char *fields_at(const struct sv_trace *trace, size_t index)
{
	static struct sv_text text;
	struct sv_record record = { 0 };
	struct sv_field field;
	struct sv_error error;

	assert_true(sv_log_read(&trace->store.log, index, &record, &error));
	sv_text_clear(&text);
	for (size_t i = 0; sv_record_field_at(&record, i, &field); i++) {
		sv_field_add_json(&text, &field);
		sv_text_add(&text, " ");
	}
	sv_record_release(&record);
	for (char *quote = text.bytes.items; (quote = strchr(quote, '"'));)
		*quote = '\'';
	return sv_text_string(&text);
}

TEST(records_are_read_back_in_any_order_with_their_raw_fields)
{
	for (size_t i = 0; i < SV_COUNT(layouts); i++) {
		struct dat dat = { .layout = layouts[i] };
		struct sv_error error;

		dat_add_every_kind(&dat);
		dat_event(&dat, 5003000000, "print|0|two\nlines\n");
		dat_finish(&dat);

		struct sv_trace *trace =
			try_load_bytes(dat.file.bytes.items, dat.file.bytes.count, NULL, &error);

		assert_non_null(trace);
		assert_string_equal(fields_at(trace, 21),
				    "'mask': '18446744073709551615' 'address': '7f7f7f7f' "
				    "'change': -3 'object': '0xc0de' 'common_comm': '<...>' "
				    "'common_pid': 9 'common_cpu': 1 'common_flags': '....' ");
		assert_contains(fields_at(trace, 29), "'text': 'two lines' 'common_comm': 'ctl'");
		assert_string_equal(fields_at(trace, 12),
				    "'comm': 'ctl' 'pid': 7 'prio': -1 'target_cpu': 0 "
				    "'common_comm': '<idle>' 'common_pid': 0 'common_cpu': 0 "
				    "'common_flags': '..h.' ");
		assert_contains(fields_at(trace, 4),
				"'prev_prio': -1 'prev_state': '1' 'next_comm'");
		assert_contains(fields_at(trace, 6), "'vec': 9 ");
		sv_trace_free(trace);
		dat_free(&dat);
	}
}

TEST(an_array_may_be_shorter_than_it_is_declared)
{
	static const char format[] = "name: kernel_stack\nID: 4\n"
				     "field:u8 common_flags; offset:2; size:1;\n"
				     "field:int common_pid; offset:4; size:4;\n"
				     "field:unsigned long caller[8]; offset:8; size:64;\n"
				     "field:int beyond; offset:72; size:4;\n";
	const struct sv_tracefs_record raw = { "\4\0\0\0\0\0\0\0\1\2\3\4", 12, false };
	struct sv_tracepoints tracepoints = { 0 };
	struct sv_linux_event event = { 0 };
	struct sv_record record = { 0 };
	struct sv_field field;
	struct sv_error error;

	assert_true(sv_tracepoints_add(&tracepoints, format, strlen(format), &error));
	assert_true(sv_tracepoints_decode(&tracepoints, &raw, &event));
	assert_true(sv_tracepoints_describe(&tracepoints, &raw, &event, &record));
	assert_true(sv_record_field(&record, "caller", &field));
	assert_string_equal(field.text, "01020304");
	assert_false(sv_record_field(&record, "beyond", &field));
	sv_record_release(&record);
	sv_tracepoints_free(&tracepoints);
}

TEST(the_ring_buffer_has_long_records_padding_and_two_kinds_of_stamp)
{
	for (int big_endian = 0; big_endian < 2; big_endian++) {
		struct dat dat = { .layout.big_endian = big_endian };
		char long_marker[300];

		snprintf(long_marker, sizeof(long_marker), "print|0|%0200d", 1);
		dat_event(&dat, 10, long_marker);
		tick(&dat, 0, 20);
		tick(&dat, 0, 9000000000);
		dat_entry(&dat, 29, 5, 4); /* a discarded record, 5 ns later */
		tick(&dat, 0, 9000000001);
		dat_entry(&dat, 31, 3, 100); /* the time is now 100 x 2^27 + 3 */
		tick(&dat, 0, 9000000003);
		assert_string_equal(times_of(&dat), "10 20 9000000000 9000000006 13421772805 ");
		assert_contains(events_of(&dat), long_marker + strlen("print|0|"));
		assert_equal(compare_dat_with_trace_cmd(&dat), 5);
		dat_free(&dat);
	}
}

TEST(an_absolute_stamp_keeps_the_top_bits_of_a_date)
{
	struct dat dat = { 0 };

	tick(&dat, 0, UINT64_C(3) << 59);
	dat_entry(&dat, 31, 7, 0);
	tick(&dat, 0, UINT64_C(3) << 59);
	assert_string_equal(times_of(&dat), "1729382256910270464 1729382256910270471 ");
	dat_free(&dat);
}

TEST(padding_with_no_time_ends_its_page)
{
	struct dat dat = { 0 };

	tick(&dat, 0, 1);
	dat_entry(&dat, 29, 0, UINT32_MAX);
	dat_new_page(&dat, 0);
	tick(&dat, 0, 2);
	assert_string_equal(times_of(&dat), "1 2 ");
	dat_free(&dat);
}

TEST(lost_events_mark_the_next_event_of_their_processor)
{
	static const int64_t counts[][3] = { { 5, 70, 75 },
					     { SV_UNKNOWN, 70, 70 },
					     { SV_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN } };

	for (size_t i = 0; i < SV_COUNT(layouts); i++) {
		const int64_t *count = counts[i % SV_COUNT(counts)];
		struct dat dat = { .layout = layouts[i] };

		dat_new_page(&dat, count[0]);
		tick(&dat, 0, 1);
		tick(&dat, 0, 2);
		dat_new_page(&dat, count[1]);
		tick(&dat, 1, 3);
		tick(&dat, 0, 4);
		tick(&dat, 0, 5);
		assert_string_equal(times_of(&dat), "1! 2 3 4! 5 ");
		assert_equal(totals_of(&dat, NULL)->lost_events, count[2]);
		dat_free(&dat);
	}
}

TEST(events_that_a_full_buffer_dropped_are_counted_from_its_statistics)
{
	static const char stats[] = "CPU: 0\noverrun: 0\ndropped events: 472\nread events: 0\n";
	struct dat dat = { 0 };

	dat_option(&dat, SV_TRACEDAT_CPUSTAT, stats, sizeof(stats));
	tick(&dat, 0, 1);
	assert_equal(totals_of(&dat, NULL)->lost_events, 472);
	dat_free(&dat);
}

TEST(a_processor_with_no_events_is_not_counted)
{
	struct dat dat = { 0 };
	struct sv_error error;

	tick(&dat, 0, 1);
	tick(&dat, 2, 2);
	dat_finish(&dat);

	struct sv_trace *trace =
		try_load_bytes(dat.file.bytes.items, dat.file.bytes.count, NULL, &error);

	assert_non_null(trace);
	assert_equal(trace->run.registry.processors.count, 2);
	sv_trace_free(trace);
	dat_free(&dat);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_kind_is_decoded_alike_in_every_layout),
		cmocka_unit_test(trace_cmd_reads_the_same_from_every_layout),
		cmocka_unit_test(the_print_format_says_what_the_bits_of_a_state_mean),
		cmocka_unit_test(a_function_is_named_only_by_its_own_address),
		cmocka_unit_test(a_rename_with_no_pid_is_its_writers_only_if_that_has_the_new_name),
		cmocka_unit_test(records_are_read_back_in_any_order_with_their_raw_fields),
		cmocka_unit_test(an_array_may_be_shorter_than_it_is_declared),
		cmocka_unit_test(the_ring_buffer_has_long_records_padding_and_two_kinds_of_stamp),
		cmocka_unit_test(an_absolute_stamp_keeps_the_top_bits_of_a_date),
		cmocka_unit_test(padding_with_no_time_ends_its_page),
		cmocka_unit_test(lost_events_mark_the_next_event_of_their_processor),
		cmocka_unit_test(events_that_a_full_buffer_dropped_are_counted_from_its_statistics),
		cmocka_unit_test(a_processor_with_no_events_is_not_counted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
