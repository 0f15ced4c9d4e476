/* What each selector narrows, and the options that describe a trace. */
#include "tests/support/kernel.h"
#include "tests/support/script.h"
#include "tests/support/shell.h"

#define TWO "schedview --time-unit ms two.json "
#define SUMMARY TWO "--format json "

/* Task 1 runs 0-4 and 10-16 on processor 0, and task 2 runs 2-3 and 8-12 on processor 1. */
static int write_traces(void **state)
{
	(void)state;
	scratch_file("two.json",
		     SCRIPT(SERVER(0, 1, 5, 0.5), JOB(0, 4, 1), ARRIVE(2, 2), RUN(2, 2, 1),
			    FINISH(3, 2), ARRIVE(8, 2), RUN(8, 2, 1), JOB(10, 16, 1), FINISH(12, 2),
			    RECORD(20, "energy", FIELD(proc, 0) FIELD(energy_mj, 30)),
			    RECORD(20, "energy", FIELD(proc, 1) FIELD(energy_mj, 10))));
	scratch_file(
		"plan.json",
		"{\"tasks\": [{\"id\": 1, \"name\": \"a=b\", \"period\": 0.005, \"relative_deadline\": 0.007}, {\"name\": \"T2\", \"period\": 0.006}]}");
	return 0;
}

/* The chosen columns of a table, without its header, as one line. */
static const char *cells(const char *options, const char *columns)
{
	return output_of(TWO "--format csv --table %s | sed 1d | cut -d, -f%s | tr '\\n' ' '",
			 options, columns);
}

TEST(a_window_takes_jobs_whole_and_clips_slices)
{
	const json_t *json = json_of(SUMMARY "--from 2ms --to 0.01");

	assert_equal(ns_at(json, "duration"), MS(8));
	assert_equal(integer_at(json, "total_jobs"), 2);
	assert_equal(ns_at(json, "response_times/task_2/max"), MS(4));
	assert_equal(ns_at(json, "processors/proc_0/busy"), MS(2));
	assert_equal(ns_at(json, "tasks/task_2/run_time"), MS(3));
	assert_equal(integer_at(json, "context_switches"), 2);
	assert_equal(integer_at(json, "event_counts/job_finished"), 2);
	assert_equal(integer_at(json, "records"), 15);
	assert_true(json_is_null(member_at(json, "total_energy_mj")));
	assert_string_equal(cells("jobs --from 2ms --to 10000us", "1,3,8"),
			    "2,1,0.003000000 2,2,0.012000000 ");
	assert_string_equal(cells("slices --from 3ms --to 9000000ns", "1,4,5"),
			    "0,0.003000000,0.004000000 1,0.008000000,0.009000000 ");
	assert_equal(ns_at(json_of(SUMMARY "--from 15ms --to 9s --absolute"), "duration"), MS(5));
}

TEST(adjoining_windows_add_up)
{
	static const char *const keys[] = {
		"total_jobs",  "completed_jobs",        "deadline_misses",
		"preemptions", "effective_preemptions", "context_switches",
		"migrations",  "transitions",           "core_state_requests"
	};
	const json_t *whole = json_of("schedview --format json biglittle.json"),
		     *first = json_of("schedview --format json biglittle.json --to 55.053ms"),
		     *second = json_of("schedview --format json biglittle.json --from 55.053ms");

	for (size_t i = 0; i < SV_COUNT(keys); i++)
		assert_equal(integer_at(first, keys[i]) + integer_at(second, keys[i]),
			     integer_at(whole, keys[i]));
	assert_equal(ns_at(first, "processors/proc_3/busy") +
			     ns_at(second, "processors/proc_3/busy"),
		     ns_at(whole, "processors/proc_3/busy"));
}

TEST(task_narrows_jobs_but_not_processors)
{
	const json_t *json = json_of(SUMMARY "--task 2");

	assert_equal(json_object_size(member_at(json, "tasks")), 1);
	assert_equal(integer_at(json, "total_jobs"), 2);
	assert_equal(integer_at(json, "context_switches"), 2);
	assert_equal(ns_at(json, "processors/proc_0/busy"), MS(10));
	assert_equal(integer_at(json, "event_counts/job_arrival"), 4);
	assert_string_equal(cells("tasks --task T2", "1"), "2 ");
	assert_string_equal(cells("tasks --task 'T*'", "1"), "1 2 ");
	assert_string_equal(cells("tasks --task 2 --task 1", "1"), "1 2 ");
	assert_string_equal(cells("slices --task 1", "2"), "1 1 ");
	assert_contains(output_of("schedview --explain --task T4 backlog.json"), "held by T3 for");
}

TEST(cpu_narrows_processors_but_not_jobs)
{
	const json_t *json = json_of(SUMMARY "--cpu 1");

	assert_equal(json_object_size(member_at(json, "processors")), 1);
	assert_true(json_number_value(member_at(json, "average_utilization")) == 0.25);
	assert_true(json_number_value(member_at(json, "total_energy_mj")) == 10);
	assert_equal(integer_at(json, "context_switches"), 2);
	assert_equal(ns_at(json, "tasks/task_1/run_time"), 0);
	assert_equal(integer_at(json, "total_jobs"), 4);
	assert_string_equal(cells("slices --cpu 1-9", "1"), "1 1 ");
	assert_string_equal(cells("slices --cpu 1 --cpu 0", "1"), cells("slices --cpu 0,1", "1"));
	assert_string_equal(
		output_of(
			"schedview biglittle.json --table cores --format csv --cpu 7 | cut -d, -f1 | uniq"),
		"cluster_id\n1\n");
}

TEST(event_narrows_only_records)
{
	const json_t *json = json_of(SUMMARY "--event 'job_*'");

	assert_equal(json_object_size(member_at(json, "event_counts")), 2);
	assert_equal(integer_at(json, "context_switches"), 4);
	assert_string_equal(cells("events --event energy --event 'serv_*'", "3"),
			    "serv_ready energy energy ");
}

TEST(selectors_combine)
{
	assert_string_equal(cells("events --event 'task_*' --task 2 --cpu 1 --from 3ms", "2"),
			    "0.008000000 ");
	assert_string_equal(cells("slices --task 1 --cpu 1", "1"), "");
	assert_string_equal(cells("misses --deadline '*=3ms' --task 1 --from 1ms", "1,3"), "1,2 ");
}

/* Those of each task's first job, which are released at 0 and 2 ms. */
static void check_deadlines(const char *options, const char *expected)
{
	assert_string_equal(
		output_of(
			TWO
			"--table jobs --to 5ms --format csv %s | sed 1d | cut -d, -f6 | tr '\\n' ' '",
			options),
		expected);
}

TEST(deadlines_have_an_order_of_precedence)
{
	check_deadlines("", "  ");
	check_deadlines("--implicit-deadlines", "0.005000000  ");
	check_deadlines("--implicit-deadlines --period 1=9ms", "0.009000000  ");
	check_deadlines("--deadline 1=8ms --period '*=9ms'", "0.008000000 0.011000000 ");
	check_deadlines("--deadline '*=1ms' --deadline 2=2ms", "0.001000000 0.004000000 ");
	check_deadlines("--scenario plan.json --implicit-deadlines", "0.007000000 0.008000000 ");
	check_deadlines("--scenario plan.json --period '*=1ms'", "0.007000000 0.003000000 ");
	check_deadlines("--deadline a=b=3ms --scenario plan.json", "0.003000000 0.008000000 ");
}

TEST(the_traces_own_deadlines_and_misses_stand)
{
	const struct result result = expect_failure(
		0, "its own deadlines", "schedview --format csv --deadline '*=1ns' legacy.json.gz");

	assert_contains(result.out, "\ndeadline_misses,2\n");
	assert_equal(integer_at(json_of("schedview --format json --deadline '*=1s' backlog.json"),
				"deadline_misses"),
		     15);
}

TEST(finishing_on_the_deadline_is_in_time)
{
	assert_equal(integer_at(json_of(SUMMARY "--deadline 1=6ms"), "deadline_misses"), 0);
	assert_equal(integer_at(json_of(SUMMARY "--deadline 1=5999999ns"), "deadline_misses"), 1);
}

TEST(a_platform_adds_the_processors_that_never_ran)
{
	const json_t *json = json_of(SUMMARY "--platform biglittle.platform.json");

	assert_equal(json_object_size(member_at(json, "processors")), 8);
	assert_true(json_number_value(member_at(json, "average_utilization")) == 0.09375);
	expect_failure(64, "is not this trace's platform",
		       "schedview -s legacy.json.gz --platform biglittle.platform.json");
}

TEST(a_name_may_be_given_as_it_is_printed)
{
	scratch_file(
		"twins.json",
		"{\"tasks\": [{\"id\": 1, \"name\": \"w\\u001b\", \"relative_deadline\": 0.01}, {\"id\": 2, \"name\": \"w\\u001b\", \"relative_deadline\": 0.01}]}");
	assert_string_equal(cells("tasks --scenario twins.json --task 'w\\x1b'", "1"), "1 2 ");
	assert_string_equal(cells("tasks --scenario twins.json --task 'w\\x1b/2'", "1"), "2 ");
	assert_string_equal(cells("misses --deadline T1/1=5ms", "1,3"), "1,2 ");
	assert_string_equal(cells("misses --period T2/2=3ms", "1,3"), "2,2 ");
	assert_string_equal(output_of(TWO "--explain=T2/2:1"), output_of(TWO "--explain=2:1"));
	assert_equal(shell(TWO "--task T1/2").status, 64);
}

TEST(an_exact_name_is_no_glob_for_threads_or_spans)
{
	static const char names[] =
		"schedview brackets.json --table spans --format csv --task '%s' | sed 1d | cut -d, -f4 | xargs";

	scratch_file(
		"brackets.json",
		"[{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":1,\"args\":{\"name\":\"w[1]\"}},"
		"{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":2,\"args\":{\"name\":\"w1\"}},"
		"{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":1},"
		"{\"ph\":\"X\",\"name\":\"w1\",\"pid\":1,\"tid\":2,\"ts\":1,\"dur\":1}]");
	assert_string_equal(output_of(names, "w[1]"), "a\n");
	assert_string_equal(output_of(names, "w[0-9]"), "w1\n");
}

/* The first thread runs for 8 ms and the second for 1 ms, ten times. Returns the
 * misses, and leaves the second one's jobs in *jobs. */
static int64_t misses_under(const char *first, const char *second, const char *rule, int64_t *jobs)
{
	const struct thread threads[] = { { first, 50, 10 }, { second, 51, 10 } };
	struct kernel kernel = { 0 };

	for (int64_t us = 0; us < 200000; us += 20000) {
		kernel_burst(&kernel, us, us + 8000, &threads[0]);
		kernel_burst(&kernel, us + 10000, us + 11000, &threads[1]);
	}

	const struct sv_trace *trace = kernel_load(&kernel, OPTIONS("deadline", rule));
	const int64_t misses = sv_metrics_totals(sv_trace_metrics(trace))->deadline_misses;

	*jobs = thread_metrics(trace, 51)->jobs;
	kernel_free(&kernel);
	return misses;
}

TEST(a_deadline_goes_to_the_thread_that_fits_best_even_if_it_comes_later)
{
	static const struct {
		const char *first, *second, *rule;
		bool first_is_late;
	} cases[] = {
		{ "w1", "w[1]", "w[1]=5ms", false },
		{ "w1", "w2", "w[12]=5ms", true },
		{ "51", "w", "51=5ms", false },
		{ "w", "w", "w/51=5ms", false },
	};
	int64_t jobs, usual_jobs;

	assert_equal(misses_under("a", "b", "b=5ms", &usual_jobs), 0);
	assert_in_range(usual_jobs, 9, 10);
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		assert_equal(misses_under(cases[i].first, cases[i].second, cases[i].rule, &jobs) >
				     0,
			     cases[i].first_is_late);
		assert_equal(jobs, usual_jobs);
	}
}

TEST(the_time_unit_scales_every_time)
{
	assert_equal(ns_at(json_of("schedview --format json two.json"), "duration"), MS(20000));
	assert_equal(ns_at(json_of("schedview --format json --table tasks --time-unit us two.json"),
			   "0/period"),
		     5000);
	assert_equal(
		ns_at(json_of("schedview --format json --time-unit 0.25ms two.json"), "duration"),
		MS(5));
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_window_takes_jobs_whole_and_clips_slices),
		cmocka_unit_test(adjoining_windows_add_up),
		cmocka_unit_test(task_narrows_jobs_but_not_processors),
		cmocka_unit_test(cpu_narrows_processors_but_not_jobs),
		cmocka_unit_test(event_narrows_only_records),
		cmocka_unit_test(selectors_combine),
		cmocka_unit_test(deadlines_have_an_order_of_precedence),
		cmocka_unit_test(the_traces_own_deadlines_and_misses_stand),
		cmocka_unit_test(finishing_on_the_deadline_is_in_time),
		cmocka_unit_test(a_platform_adds_the_processors_that_never_ran),
		cmocka_unit_test(a_name_may_be_given_as_it_is_printed),
		cmocka_unit_test(an_exact_name_is_no_glob_for_threads_or_spans),
		cmocka_unit_test(
			a_deadline_goes_to_the_thread_that_fits_best_even_if_it_comes_later),
		cmocka_unit_test(the_time_unit_scales_every_time),
	};

	return cmocka_run_group_tests(tests, write_traces, NULL);
}
