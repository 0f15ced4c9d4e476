/* The quirks of LITMUS^RT recordings, each from a script that is read in both byte orders. */
#include "analysis/metrics/metrics.h"
#include "tests/support/recording.h"
#include "tests/support/unit.h"

#define MS INT64_C(1000000)

static bool big_endian;
static struct sv_trace *trace;

static const struct sv_totals *load_with(const char *script, const struct sv_options *options)
{
	struct recording recording = { .big_endian = big_endian };

	sv_trace_free(trace);
	remove_tree(scratch_path("run").text);
	recording_script(&recording, script);
	trace = load_file(recording_save(&recording, "run", "x").text, options);
	assert_equal(trace->run.metrics->totals.records, recording.records);
	recording_free(&recording);
	return &trace->run.metrics->totals;
}

static const struct sv_totals *load(const char *script)
{
	return load_with(script, NULL);
}

static uint32_t task_index(int64_t pid)
{
	const uint32_t index = sv_idmap_find(&trace->run.registry.task_ids, pid);

	REQUIRE(index != SV_NONE);
	return index;
}

static const struct sv_stored_task *task(int64_t pid)
{
	return sv_run_task(&trace->run, task_index(pid));
}

static struct sv_job_info job(int64_t pid, int64_t number)
{
	const struct sv_job *found =
		sv_run_job(&trace->run, task_index(pid), number, SV_LOCAL(sv_job));

	if (!found)
		FAIL("pid %" PRId64 " has no job %" PRId64, pid, number);
	return sv_run_job_info(&trace->run, found);
}

static int64_t count_of_type(const char *type)
{
	const struct sv_event_count *count;

	for (size_t i = 0; (count = sv_metrics_event_count(trace->run.metrics, i)); i++)
		if (strcmp(count->type, type) == 0)
			return count->count;
	return 0;
}

static const char *warning(size_t index)
{
	const struct sv_error *found = sv_metrics_warning(trace->run.metrics, index);

	return found ? found->text : "";
}

static double counter(int64_t pid, enum sv_counter_kind kind, int64_t time_ns)
{
	return sv_series_at_or(&task(pid)->counters[kind], time_ns, -1);
}

TEST(releases_are_sorted_from_the_future_and_the_past)
{
	load("0 sys -1000 0; 0 release 0 7 3 10; 0 release 40 8 3 50; 0 to 1 7 3;"
	     "0 done 25 7 3; 0 away 25 7 4; 0 release 10 7 4 20;"
	     "1 to 26 7 4; 1 done 27 7 4; 1 away 27 7 5; 1 to 41 8 3; 1 done 42 8 3");
	assert_equal(job(7, 4).release_ns, 10 * MS);
	assert_equal(job(7, 4).backlog_ns, 15 * MS);
	assert_equal(job(7, 4).waiting_ns, 1 * MS);
	assert_equal(job(8, 3).waiting_ns, 1 * MS);
	assert_string_equal(warning(0), "");
}

TEST(a_release_after_the_end_is_listed_but_is_no_job)
{
	const struct sv_totals *totals = load(
		"0 sys -1000 0; 0 release 0 7 3 10; 0 to 0 7 3; 0 release 10 7 4 20; 0 done 4 7 3");

	assert_equal(totals->duration_ns, 4 * MS);
	assert_equal(totals->total_jobs, 1);
	assert_equal(count_of_type("release"), 2);
	assert_equal(sv_metrics_processor(trace->run.metrics, 0)->busy_ns, 4 * MS);
}

TEST(time_zero_is_the_first_system_release_or_the_earliest_time)
{
	assert_equal(load("0 sys -100 50; 1 sys -1000 20; 0 done 60 7 3")->origin_ns,
		     RECORDING_ZERO_NS + 20 * MS);
	assert_equal(load("0 to 9 7 3; 0 release 7 7 3 17; 0 done 12 7 3")->origin_ns,
		     RECORDING_ZERO_NS + 7 * MS);
	assert_equal(job(7, 3).release_ns, 0);
}

TEST(type_10_is_a_system_release_only_in_the_old_numbering)
{
	assert_equal(load("1 old_sys -1000 0; 0 release 2 7 2 12; 0 done 4 7 2")->origin_ns,
		     RECORDING_ZERO_NS);
	assert_equal(count_of_type("sys_release"), 1);
	/* An action of a task, or a newer type in any file, rules that numbering out. */
	assert_equal(load("1 old_sys -1000 0; 0 release 2 7 2 12; 0 action 3 7 2 1")->origin_ns,
		     RECORDING_ZERO_NS - 1000 * MS);
	assert_equal(count_of_type("action"), 2);
	load("1 old_sys -1000 0; 0 release 2 7 2 12; 0 np_enter 3 7 2");
	assert_equal(count_of_type("sys_release"), 0);
}

TEST(a_window_on_the_recorded_clock_is_placed_by_the_origin)
{
	struct sv_options *options = OPTIONS("absolute", "", "from", "5000.005");

	assert_equal(load_with("0 sys -1000 0; 0 release 0 7 3 10; 0 done 1 7 3;"
			       "0 release 10 7 4 20; 0 done 12 7 4",
			       options)
			     ->total_jobs,
		     1);
	sv_trace_free(trace);
	trace = NULL;
	sv_options_free(options);
}

TEST(set_up_is_no_job)
{
	const struct sv_totals *totals =
		load("0 away -2000 7 1; 0 block -2000 7 1; 1 sys -1000 0; 0 release -999 7 2 -989;"
		     "0 to -998 7 2; 0 away -997 7 2; 0 done -997 7 2; 0 release 0 7 3 10;"
		     "0 to 1 7 3; 0 done 3 7 3; 0 away 3 7 4");

	assert_equal(totals->total_jobs, 1);
	assert_equal(totals->completed_jobs, 1);
	assert_equal(totals->context_switches, 2);
	assert_equal(totals->preemptions, 0);
	assert_equal(task(7)->lane.slices.count, 2);
	assert_equal(sv_metrics_processor(trace->run.metrics, 0)->busy_ns, 2 * MS);
	assert_equal(job(7, 3).blocked_ns, 0);
	assert_string_equal(warning(0), "");
}

TEST(an_old_job_2_is_real_and_released_twice)
{
	const struct sv_totals *totals =
		load("0 block -2000 7 1; 0 away -2000 7 1; 0 old_sys -1000 0; 0 release 0 7 2 10;"
		     "0 resume -999 7 2; 0 release 0 7 2 10; 0 to 1 7 2; 0 done 3 7 2");

	assert_equal(totals->total_jobs, 1);
	assert_equal(job(7, 2).response_ns, 3 * MS);
	assert_equal(sv_metrics_task(trace->run.metrics, 0)->max_wakeup_latency_ns, SV_UNKNOWN);
	assert_string_equal(warning(0), "");
}

TEST(the_switch_after_a_completion_belongs_to_the_job_that_ran)
{
	const struct sv_totals *totals =
		load("0 release 0 7 3 2; 0 to 0 7 3; 0 done 3 7 3; 0 away 3.5 7 4;"
		     "0 release 2 7 4 4; 1 to 5 7 4; 1 done 6 7 4");

	assert_equal(sv_lane_slice(&task(7)->lane, 0).stop_ns, 35 * MS / 10);
	assert_equal(sv_lane_slice(&task(7)->lane, 0).job, 3);
	assert_equal(job(7, 4).start_ns, 5 * MS);
	assert_equal(totals->preemptions, 0);
	assert_equal(totals->migrations, 0);
}

TEST(a_switch_away_is_a_preemption_only_if_a_dispatch_comes_next)
{
	const struct sv_totals *totals = load(
		"0 release 0 7 3 20; 0 to 0 7 3; 0 away 1 7 3 1; 0 to 2 7 3; 0 away 3 7 3 2; 0 to 3 7 3;"
		"0 away 4 7 3 3; 0 block 4.1 7 3; 0 resume 5 7 3; 0 to 6 7 3; 0 block 7 7 3;"
		"0 away 7.1 7 3 4; 0 resume 8 7 3; 0 to 8 7 3; 0 away 9 7 3 5; 0 done 9.1 7 3;"
		"0 release 20 7 4 40; 0 to 20 7 4");

	assert_equal(totals->preemptions, 2);
	assert_equal(totals->effective_preemptions, 1);
	assert_equal(job(7, 3).preemptions, 2);
	assert_equal(job(7, 3).blocked_ns, 18 * MS / 10);
}

TEST(a_migration_in_one_instant_is_the_same_from_either_file)
{
	static const char *const scripts[] = {
		"0 release 0 7 3 9; 0 to 0 7 3; 0 away 1 7 3 1; 1 to 1 7 3; 1 done 3 7 3",
		"1 release 0 7 3 9; 1 to 0 7 3; 1 away 1 7 3 1; 0 to 1 7 3; 0 done 3 7 3",
	};

	for (size_t i = 0; i < SV_COUNT(scripts); i++) {
		assert_equal(load(scripts[i])->preemptions, 1);
		assert_equal(job(7, 3).migrations, 1);
		assert_equal(job(7, 3).running_ns, 3 * MS);
	}
}

TEST(a_late_task_may_go_on_to_its_next_job_without_a_switch)
{
	const struct sv_totals *totals =
		load("0 release 0 7 3 2; 0 to 0 7 3; 0 done 3 7 3; 0 release 2 7 4 4; 0 done 5 7 4;"
		     "0 release 4 7 5 6; 0 away 6 7 5 1; 0 to 8 7 5; 0 done 9 7 5");

	assert_equal(job(7, 4).running_ns, 2 * MS);
	assert_equal(job(7, 4).waiting_ns, 0);
	assert_equal(job(7, 5).running_ns, 2 * MS);
	assert_equal(totals->context_switches, 2);
	assert_equal(totals->preemptions, 1);
}

TEST(forced_is_a_spent_budget_or_an_exit)
{
	const struct sv_totals *totals = load(
		"0 release 0 7 3 10; 0 forced 2 7 3; 0 release 10 7 4 20; 0 done 12 7 4 1.234567;"
		"0 release 20 7 5 30; 0 block 21 7 5; 0 forced 45 7 5");

	assert_true(job(7, 3).forced);
	assert_false(job(7, 4).forced);
	assert_equal(totals->total_jobs, 2);
	assert_equal(totals->completed_jobs, 2);
	assert_equal(totals->deadline_misses, 0);
	/* The switch away shows that a next job exists, so this is no exit. */
	assert_equal(load("0 release 0 7 3 1; 0 to 0 7 3; 0 forced 2 7 3; 0 away 2 7 4")
			     ->deadline_misses,
		     1);
}

TEST(a_completion_without_a_release_is_estimated)
{
	const struct sv_totals *totals = load(
		"0 params 7 4 10 0; 0 release 0 7 3 8; 0 to 0 7 3; 0 done 19 7 3; 0 away 19 7 4;"
		"0 to 20 7 4; 0 away 21 7 4 1; 0 to 22 7 4; 0 done 24 7 4; 0 away 24 7 5; 0 to 25 7 5;"
		"0 done 31 7 5; 0 release 30 7 6 38");

	assert_equal(totals->estimated_jobs, 2);
	assert_equal(totals->estimated_misses, 2);
	assert_equal(job(7, 4).release_ns, 10 * MS);
	assert_equal(job(7, 4).running_ns, 3 * MS);
	assert_equal(job(7, 4).backlog_ns, 9 * MS);
	assert_equal(job(7, 5).deadline_ns, 28 * MS);
	assert_false(job(7, 6).estimated);
}

TEST(an_estimate_needs_a_period_and_the_job_before)
{
	assert_equal(load("0 release 0 7 3 8; 0 done 9 7 3; 0 done 12 7 4")->completed_jobs, 1);
	assert_contains(warning(0), "1 completion is left out");
	assert_equal(load("0 params 7 4 10 0; 0 done 9 7 3; 0 done 12 7 4")->completed_jobs, 0);
	assert_contains(warning(0), "2 completions are left out");
}

TEST(a_job_that_never_completes_misses_only_if_it_was_due)
{
	const struct sv_totals *totals =
		load("0 release 0 7 3 10; 0 release 0 8 3 30; 0 release 0 9 3 30; 0 done 20 9 3");

	assert_equal(job(7, 3).status, SV_JOB_PENDING);
	assert_true(job(7, 3).missed);
	assert_false(job(8, 3).missed);
	assert_equal(totals->unfinished_misses, 1);
}

TEST(what_fits_no_job_is_counted_in_a_warning)
{
	assert_equal(load("0 release 0 7 3 10; 0 release 10 7 4 20; 0 done 12 7 4; 0 done 13 7 4")
			     ->completed_jobs,
		     1);
	assert_equal(job(7, 4).finish_ns, 12 * MS);
	assert_contains(warning(0), "1 job counts as unfinished");

	load("0 to 0 7 3; 0 release 5 7 3 10; 0 done 2 7 3; 0 away 6 7 4");
	assert_equal(job(7, 3).response_ns, 0);
	assert_contains(warning(0), "1 job completed before its release");

	load("0 release 0 7 9 10; 0 done 2 7 9; 0 release 20 7 3 30; 0 done 35 7 3");
	assert_contains(warning(0), "1 release is left out");
	assert_false(sv_metrics_prove_no_miss(trace->run.metrics));
}

TEST(without_switches_the_processors_are_unknown)
{
	const struct sv_totals *totals = load("0 release 0 7 3 10; 1 done 2 7 3");

	assert_equal(totals->context_switches, SV_UNKNOWN);
	assert_equal(totals->preemptions, SV_UNKNOWN);
	assert_equal(totals->frequency_requests, SV_UNKNOWN);
	assert_equal(sv_metrics_processor(trace->run.metrics, 0)->busy_ns, SV_UNKNOWN);
	assert_equal(job(7, 3).running_ns, SV_UNKNOWN);
	assert_false(trace->run.registry.info.checked_inversions);
}

TEST(empty_files_are_normal)
{
	assert_true(load("5 release 0 7 3 10; 5 done 2 7 3")->complete);
	assert_equal(trace->reader->paths.list.count, 6);
	assert_equal(trace->run.registry.processors.count, 1);
	assert_contains(trace->run.name, "run/st-x-*.bin");
}

TEST(names_may_be_missing_shared_or_unterminated)
{
	load("0 name 65535 spin; 0 name 307 spin; 0 name 40000 sixteen_byte_name;"
	     "0 release 0 9 3 10; 0 done 1 9 3");
	assert_string_equal(sv_run_label(&trace->run, task_index(65535)), "spin/65535");
	assert_string_equal(sv_run_label(&trace->run, task_index(40000)), "sixteen_byte_nam");
	assert_string_equal(sv_run_label(&trace->run, task_index(9)), "T9");
	assert_equal(trace->run.registry.tasks.items[task_index(9)].period_ns, SV_UNKNOWN);
}

TEST(a_period_that_wrapped_is_taken_from_the_deadline)
{
	load("0 params 7 2 10 0; 0 params 8 4500 10000 0; 0 release 0 8 3 10000; 0 done 1 8 3");
	assert_equal(trace->run.registry.tasks.items[task_index(7)].wcet_ns, 2 * MS);
	assert_equal(trace->run.registry.tasks.items[task_index(7)].period_ns, 10 * MS);
	assert_equal(trace->run.registry.tasks.items[task_index(8)].wcet_ns, SV_UNKNOWN);
	assert_equal(trace->run.registry.tasks.items[task_index(8)].period_ns, 10000 * MS);
}

TEST(sections_and_actions_reach_the_task)
{
	load("0 release 0 7 3 10; 0 np_enter 1 7 3; 0 action 2 7 3 9; 0 np_exit 3 7 3");
	assert_equal(counter(7, SV_COUNTER_NON_PREEMPTIVE, 2 * MS), 1);
	assert_equal(counter(7, SV_COUNTER_NON_PREEMPTIVE, 3 * MS), 0);
	assert_equal(sv_stored_point(&task(7)->points, 0).kind, SV_POINT_ACTION);
	assert_equal(sv_stored_point(&task(7)->points, 0).where, 9);
}

TEST(tasks_have_homes_only_where_they_are_seen_to_keep_to_them)
{
	load("0 params 7 1 10 0; 0 params 8 1 10 1; 0 to 0 7 3; 1 to 0 8 3");
	assert_equal(counter(7, SV_COUNTER_PINNED_CPU, 0), 0);
	assert_equal(counter(8, SV_COUNTER_PINNED_CPU, 0), 1);
	load("0 params 7 1 10 0; 0 params 8 1 10 1; 0 to 0 7 3; 1 to 0 8 3; 0 to 1 8 3");
	assert_equal(counter(7, SV_COUNTER_PINNED_CPU, 0), -1);
	load("0 params 7 1 10 0; 0 to 0 7 3; 1 release 0 7 3 10");
	assert_equal(counter(7, SV_COUNTER_PINNED_CPU, 0), -1);
}

TEST(a_job_past_its_wcet_overran_even_if_forced_or_estimated)
{
	struct sv_error error;

	load("0 params 7 2 10 0; 0 release 0 7 3 10; 0 to 0 7 3; 0 forced 11 7 3; 0 away 11 7 4;"
	     "0 to 11 7 4; 0 done 22 7 4");
	for (int number = 3; number <= 4; number++) {
		struct sv_explanation *why = sv_explanation_of_job(trace, 7, number, &error);

		REQUIRE(why);
		assert_equal(why->cause, SV_CAUSE_OVERRUN);
		assert_contains(why->summary, "WCET of 2 ms");
		sv_explanation_free(why);
	}
}

static const char *describe(const struct sv_record *record, struct sv_text *text)
{
	struct sv_field field;

	sv_text_format(text, "%" PRId64 " %s", sv_record_time(record) / MS, sv_record_type(record));
	for (size_t i = 0; sv_record_field_at(record, i, &field); i++)
		sv_text_format(text, " %s=%s", field.name, field.text);
	sv_text_add(text, "\n");
	return sv_text_string(text);
}

TEST(records_come_in_file_order_and_are_read_back_in_time_order)
{
	static const char *const lines[] = {
		"-9 sys_release cpu=0 release=0\n",
		"0 name cpu=1 pid=7 name=spin\n",
		"0 params cpu=1 pid=7 wcet=0.002 period=0.01 phase=0 partition=1 class=soft\n",
		"0 release cpu=1 pid=7 job=3 deadline=0.01\n",
		"1 switch_to cpu=0 pid=7 job=3 executed=0.0005\n",
		"2 completion cpu=0 pid=7 job=3 forced=1\n",
		"3 switch_away cpu=0 pid=7 job=4 executed=0\n",
		"3 name cpu=1 pid=8 name=idle\n",
	};
	static const size_t file_order[] = { 0, 4, 5, 6, 3, 1, 2, 7 };
	struct sv_record record = { 0 };
	struct sv_text text = { 0 };
	struct sv_error error;

	load("0 sys -9 0; 0 to 1 7 3 0.5; 0 forced 2 7 3; 0 away 3 7 4;"
	     "1 release 0 7 3 10; 1 name 7 spin; 1 params 7 2 10 1; 1 name 8 idle");

	struct sv_reader *reader = sv_reader_open(scratch_path("run").text, NULL, &error);

	REQUIRE(reader);
	for (size_t i = 0; i < SV_COUNT(lines); i++) {
		const struct sv_record *next = sv_reader_next(reader, &error);

		REQUIRE(next && sv_log_read(&trace->store.log, i, &record, &error));
		sv_text_clear(&text);
		assert_string_equal(describe(&record, &text), lines[i]);
		sv_text_clear(&text);
		assert_string_equal(describe(next, &text), lines[file_order[i]]);
	}
	assert_null(sv_reader_next(reader, &error));
	assert_true(sv_reader_complete(reader, &error));
	sv_reader_free(reader);
	sv_record_release(&record);
	sv_text_free(&text);
}

TEST(reopening_a_folder_finds_its_files_anew)
{
	struct sv_error error;

	load("0 release 0 7 3 10; 0 done 2 7 3");
	assert_true(sv_reader_progress(trace->reader) == 1);
	scratch_file("run/st-x-1.bin", "");

	struct sv_reader *again = sv_reader_reopen(trace->reader, NULL, &error);

	REQUIRE(again);
	assert_equal(again->paths.list.count, 2);
	sv_reader_free(again);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(releases_are_sorted_from_the_future_and_the_past),
		cmocka_unit_test(a_release_after_the_end_is_listed_but_is_no_job),
		cmocka_unit_test(time_zero_is_the_first_system_release_or_the_earliest_time),
		cmocka_unit_test(type_10_is_a_system_release_only_in_the_old_numbering),
		cmocka_unit_test(a_window_on_the_recorded_clock_is_placed_by_the_origin),
		cmocka_unit_test(set_up_is_no_job),
		cmocka_unit_test(an_old_job_2_is_real_and_released_twice),
		cmocka_unit_test(the_switch_after_a_completion_belongs_to_the_job_that_ran),
		cmocka_unit_test(a_switch_away_is_a_preemption_only_if_a_dispatch_comes_next),
		cmocka_unit_test(a_migration_in_one_instant_is_the_same_from_either_file),
		cmocka_unit_test(a_late_task_may_go_on_to_its_next_job_without_a_switch),
		cmocka_unit_test(forced_is_a_spent_budget_or_an_exit),
		cmocka_unit_test(a_completion_without_a_release_is_estimated),
		cmocka_unit_test(an_estimate_needs_a_period_and_the_job_before),
		cmocka_unit_test(a_job_that_never_completes_misses_only_if_it_was_due),
		cmocka_unit_test(what_fits_no_job_is_counted_in_a_warning),
		cmocka_unit_test(without_switches_the_processors_are_unknown),
		cmocka_unit_test(empty_files_are_normal),
		cmocka_unit_test(names_may_be_missing_shared_or_unterminated),
		cmocka_unit_test(a_period_that_wrapped_is_taken_from_the_deadline),
		cmocka_unit_test(sections_and_actions_reach_the_task),
		cmocka_unit_test(tasks_have_homes_only_where_they_are_seen_to_keep_to_them),
		cmocka_unit_test(a_job_past_its_wcet_overran_even_if_forced_or_estimated),
		cmocka_unit_test(records_come_in_file_order_and_are_read_back_in_time_order),
		cmocka_unit_test(reopening_a_folder_finds_its_files_anew),
	};
	int failed = cmocka_run_group_tests_name("little-endian", tests, NULL, NULL);

	big_endian = true;
	failed += cmocka_run_group_tests_name("big-endian", tests, NULL, NULL);
	sv_trace_free(trace);
	return failed;
}
