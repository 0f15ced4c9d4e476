/* The kernel's events: both forms, their order, their losses and their records. */
#include "tests/formats/perfetto/saved.h"

#define SLICES "--absolute --table slices"

TEST(the_compact_form_gives_what_the_plain_one_does)
{
	const char *results[2][2];

	for (int compact = 0; compact < 2; compact++) {
		save(app_trace((struct app_plan){ .compact = compact }));
		results[compact][0] = columns(SLICES, "1-");
		results[compact][1] = output_of("schedview --explain t");
	}
	assert_contains(results[1][0], "0,100,,1.000050000,1.003050000 ");
	assert_string_equal(results[0][0], results[1][0]);
	assert_string_equal(results[0][1], results[1][1]);

	const json_t *summary = json_of("schedview --format json t");

	assert_string_equal(string_at(summary, "format"), "perfetto");
	assert_equal(integer_at(summary, "preemptions"), 1);
	assert_equal(ns_at(summary, "tasks/task_102/run_time"), 12000000);
	assert_equal(ns_at(summary, "tasks/task_102/max_wakeup_latency"), 10000);
}

/* Each processor's bundles fill several blocks, and all of one's come before the other's. */
TEST(bundles_are_merged_wherever_they_lie)
{
	struct sv_text file = { 0 };

	for (int cpu = 0; cpu < 2; cpu++) {
		struct bundle bundle = { cpu, .compact = false };

		for (int64_t i = 0; i < 10000; i++) {
			bundle_switch(&bundle, 1000 * i + INT64_C(100) * cpu, 1,
				      i % 2 ? 0 : 7 + cpu);
			if (i % 100 == 99)
				bundle_flush(&bundle, &file, "");
		}
	}
	save(file);
	assert_string_equal(columns("--table events --to 2us", "2,4"),
			    "0.000000000,0 0.000000100,1 0.000001000,0 0.000001100,1 ");
	assert_equal(ns_at(json_of("schedview --format json t"), "tasks/task_8/run_time"), 5000000);
	assert_contains(columns("--table events --from 9999050ns", "1-"), "\"\"prev_pid\"\": 8,");
}

TEST(a_bundle_that_is_out_of_order_is_sorted)
{
	save_packets("1{1{2{1=30 13{1=1}} 2{1=10 13{1=2}} 2{1=20 13{1=3}}}}");
	assert_string_equal(columns("--absolute --table events", "2"),
			    "0.000000010 0.000000020 0.000000030 ");
}

TEST(compact_arrays_may_come_one_number_at_a_time)
{
	save_packets("1{1{4{5'a' 5'b' 1=100 2=0 3=7 4=120 6=1 1=50 2[1] 3[0] 4[120] 6[0]}}}");
	assert_string_equal(columns(SLICES, "1-"), "0,7,,0.000000100,0.000000150 ");
	assert_string_equal(columns("--table tasks", "2"), "b ");
}

TEST(a_thread_that_is_renamed_as_it_runs_keeps_its_new_name)
{
	struct sv_text file = { 0 };
	struct bundle bundle = { 0, .compact = true };

	bundle_switch(&bundle, 100, 0, 7);
	bundle_event(&bundle, 200, "236{1=7 2'worker-7' 3'renamed'}");
	bundle_switch(&bundle, 300, 1, 0);
	bundle_flush(&bundle, &file, "");
	save(file);
	assert_string_equal(columns("--table tasks", "1,2"), "7,renamed ");
}

TEST(states_are_read_from_any_kernel_and_writer)
{
	static const struct {
		int state, preemptions;
	} cases[] = { { 0, 1 },   { 256, 1 }, { 4096, 1 }, { 1, 0 },    { 2, 0 },
		      { 128, 0 }, { 258, 0 }, { 512, 0 },  { 8193, 0 }, { 1026, 0 } };

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		struct sv_text file = { 0 };
		struct bundle bundle = { 0, .compact = true };

		bundle_switch(&bundle, 100, 0, 7);
		bundle_switch(&bundle, 200, cases[i].state, 8);
		bundle_flush(&bundle, &file, "");
		save(file);
		assert_equal(integer_at(json_of("schedview --format json t"), "preemptions"),
			     cases[i].preemptions);
	}
}

TEST(frequency_idle_and_interrupts_are_read)
{
	save_packets(
		"1{1{1=2 2{1=0 11{1=800000 2=2}} 2{1=10 13{1=0 2=2}} 2{1=20 13{1=4294967295 2=2}}"
		"2{1=30 36{1=9 2'eth0'}} 2{1=35 37{1=9}} 2{1=40 24{1=3}} 2{1=48 25{1=3}}"
		"2{1=50 11{1=1200000 2=2}} 2{1=90 999{1=5}}}}");
	assert_string_equal(columns("--table frequency", "2-"),
			    "0.000000000,0.000000050,800 0.000000050,0.000000090,1200 ");
	assert_string_equal(columns("--table cores", "4"), "1 0 1 ");
	assert_string_equal(
		columns("--table interrupts", "1-"),
		"2,irq 9 eth0,0.000000030,0.000000035 2,softirq NET_RX,0.000000040,0.000000048 ");
	assert_equal(integer_at(json_of("schedview --format json t"), "event_counts/ftrace_999"),
		     1);
}

TEST(records_have_their_fields)
{
	save_packets(
		"1{1{1=1 2{1=10 2=7 327{1'vendor' 2{1'mode' 3'fast'} 2{1'level' 4=-3}}}"
		"4{5'ui' 1[20 20] 2[0 1] 3[7 0] 4[110 120] 6[0 0] 7[30] 8[9] 9[3] 10[100] 11[0] 12[16]}}}");

	const json_t *events = json_of("schedview --table events --format json t");

	assert_string_equal(string_at(events, "0/type"), "vendor");
	assert_string_equal(string_at(events, "0/fields/mode"), "fast");
	assert_equal(integer_at(events, "0/fields/level"), -3);
	assert_equal(integer_at(events, "1/fields/next_prio"), 110);
	assert_null(json_object_get(member_at(events, "1/fields"), "prev_pid"));
	assert_equal(integer_at(events, "2/fields/target_cpu"), 3);
	assert_equal(integer_at(events, "2/fields/common_pid"), 7);
	assert_string_equal(string_at(events, "2/fields/common_flags"), "..s.");
	assert_equal(integer_at(events, "3/fields/prev_pid"), 7);
	assert_string_equal(string_at(events, "3/fields/prev_state"), "1");
}

/* The second bundle is read before the first one's event is given. */
TEST(a_symbol_is_that_of_its_own_bundle)
{
	save_packets("1{13=1 12{26{1=1 2'folio_wait'}} 1{2{1=20 18{1=7 2=1 3=1}}}}"
		     "1{13=1 12{26{1=1 2'mutex_lock'}} 1{1=1 2{1=10 18{1=8 2=1}}}}");

	const json_t *events = json_of("schedview --table events --format json t");

	assert_string_equal(string_at(events, "0/fields/caller"), "mutex_lock");
	assert_string_equal(string_at(events, "1/fields/caller"), "folio_wait");
}

TEST(a_loss_is_a_gap_and_is_counted_once)
{
	struct sv_text file = { 0 };
	struct bundle bundle = { 0, .compact = true };

	protobuf(&file, "1{34{1=1 2{1=0 3=100}}}");
	bundle_switch(&bundle, 100, 0, 7);
	bundle_event(&bundle, 150, "13{}");
	bundle_flush(&bundle, &file, "");
	bundle_flush(&bundle, &file, "3=1");
	bundle_switch(&bundle, 900, 0, 8);
	bundle_switch(&bundle, 950, 1, 0);
	bundle_flush(&bundle, &file, "");
	protobuf(&file,
		 "1{34{1=2 2{1=0 3=110}}} 1{34{1=1 2{1=0 3=105}}} 1{34{1=2 2{1=0 3=120 4=2 8=3}}}");
	save(file);
	assert_contains(shell("schedview " SLICES " --format csv t").out,
			"0,7,,0.000000100,0.000000150\n0,8,,0.000000900,0.000000950\n");
	assert_contains(shell("schedview --format json t").out, "\"lost_events\": 25,");
	assert_contains(shell("schedview --format json t").out, "\"preemptions\": 0,");
}

TEST(another_kernel_clock_is_aligned_with_the_traces)
{
	static const char snapshot[] = "1{6{1{1=6 2=5000} 1{1=5 2=1000}}}",
			  instant[] = "1{8=5100 11{9=3 23'x'}}";
	static const struct {
		const char *fields, *times;
	} cases[] = {
		{ "5=4", "0.000005100 0.000005200 " },
		{ "5=2 6=2000 7=5000", "0.000004200 0.000005100 " },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		struct sv_text file = { 0 };

		protobuf(&file, "%s 1{1{%s 2{1=1200 13{}}}} %s", snapshot, cases[i].fields,
			 instant);
		save(file);
		assert_string_equal(columns("--absolute --table events", "2"), cases[i].times);
	}
	save_packets("1{1{5=3 2{1=1200 13{}}}} 1{8=5100 11{9=3 23'x'}}");
	expect_failure(0, "may be shifted", "schedview t");
}

TEST(threads_may_be_given_deadlines)
{
	save(app_trace((struct app_plan){ .compact = true }));

	const json_t *summary = json_of(
		"schedview --format json --period demo.app=33.2ms --deadline demo.app=10ms t");

	assert_equal(integer_at(summary, "tasks/task_100/jobs"), APP_FRAMES);
	assert_equal(integer_at(summary, "tasks/task_100/deadline_misses"), 1);
}

TEST(a_thread_that_is_moved_to_an_untraced_processor_has_no_latency)
{
	for (int moved = 0; moved < 2; moved++) {
		struct sv_text file = { 0 };
		struct bundle bundle = { 0, .compact = false };

		bundle_switch(&bundle, 1000, 0, 7);
		bundle_switch(&bundle, 2000, 1, 0);
		bundle_waking(&bundle, 3000, 7, 0);
		if (moved)
			bundle_event(&bundle, 4000, "491{1'worker-7' 2=7 3=120 4=0 5=3}");
		bundle_switch(&bundle, 9003000, 0, 7);
		bundle_switch(&bundle, 9004000, 1, 0);
		bundle_flush(&bundle, &file, "");
		save(file);
		assert_equal(
			json_is_null(member_at(json_of("schedview --format json t 2>/dev/null"),
					       "tasks/task_7/max_wakeup_latency")),
			moved);
	}
	assert_contains(shell("schedview --table events --format csv t").out, "sched_migrate_task");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_compact_form_gives_what_the_plain_one_does),
		cmocka_unit_test(bundles_are_merged_wherever_they_lie),
		cmocka_unit_test(a_bundle_that_is_out_of_order_is_sorted),
		cmocka_unit_test(compact_arrays_may_come_one_number_at_a_time),
		cmocka_unit_test(a_thread_that_is_renamed_as_it_runs_keeps_its_new_name),
		cmocka_unit_test(states_are_read_from_any_kernel_and_writer),
		cmocka_unit_test(frequency_idle_and_interrupts_are_read),
		cmocka_unit_test(records_have_their_fields),
		cmocka_unit_test(a_symbol_is_that_of_its_own_bundle),
		cmocka_unit_test(a_loss_is_a_gap_and_is_counted_once),
		cmocka_unit_test(another_kernel_clock_is_aligned_with_the_traces),
		cmocka_unit_test(threads_may_be_given_deadlines),
		cmocka_unit_test(a_thread_that_is_moved_to_an_untraced_processor_has_no_latency),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
