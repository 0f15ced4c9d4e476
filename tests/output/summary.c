/* The program's summary in each form, and the names that scripts for schedsim's analyser use. */
#include "base/unicode.h"
#include "tests/support/shell.h"
#include "tests/support/simulator.h"

static void check_starts(const char *text, const char *start)
{
	if (strncmp(text, start, strlen(start)) != 0)
		FAIL("'%s' does not start with '%s'", text, start);
}

static void check_fits_a_screen(const char *text)
{
	if (count_of(text, "\n") > 23)
		FAIL("this leaves no line for the prompt:\n%s", text);
	for (const char *line = text; *line; line += strcspn(line, "\n") + 1) {
		struct sv_text copy = { 0 };

		sv_text_add_bytes(&copy, line, strcspn(line, "\n"));
		if (sv_printable_width(sv_text_string(&copy)) > 80)
			FAIL("this is too wide: %s", sv_text_string(&copy));
		sv_text_free(&copy);
	}
}

TEST(text_leads_with_the_verdict_and_the_worst_tasks)
{
	const char *text =
		output_of("schedview -s biglittle.json --scenario biglittle.scenario.json");

	check_starts(
		text,
		"biglittle.json: 4 of 102 jobs missed their deadline (3.9%)\n"
		"- T1 (every 20 ms) missed 3 deadlines by up to 6.882 ms: it overran its usual\n  10.26 ms of work.\n"
		"- T2 (every 8 ms) missed 1 deadline by 2.505 ms: it overran its usual 3.177 ms\n  of work.\n"
		"schedsim, 231.6 ms, 8 processors in 2 clusters, 10 tasks, 3,290 records\n\n"
		"task  jobs  missed  min slack  median response  max response  max start delay\n"
		"T1       6       3  -6.882 ms         17.85 ms      26.88 ms         2.062 ms\n"
		"T2      14       1  -2.505 ms         3.751 ms      10.51 ms         8.417 us\n");
	assert_contains(text, "7 preemptions (98 recorded)");
	assert_contains(text, "197.1 mJ, 850.7 mW on average");
	assert_contains(text, "--explain says why");
	assert_contains(output_of("schedview -s backlog.json"), "A job with no deadline");
}

TEST(a_pipe_gets_the_summary_unasked)
{
	assert_string_equal(output_of("schedview stopped.json"),
			    output_of("schedview -s stopped.json"));
	assert_string_equal(output_of("gzip -dc dropped.json.gz | schedview --format json -"),
			    output_of("schedview -s --format json dropped.json.gz"));
}

TEST(text_fits_one_screen)
{
	struct sv_text scenario = { 0 };

	simulate_file(&(struct simulation){ .seed = 1,
					    .processors = 64,
					    .tasks = 500,
					    .clusters = 4,
					    .load = 0.9,
					    .overruns = 0.2,
					    .duration_ns = 110000000 },
		      "wide.json", NULL);
	simulate_file(&(struct simulation){ .seed = 2,
					    .processors = 8,
					    .tasks = 40,
					    .clusters = 2,
					    .load = 0.9,
					    .overruns = 0.2,
					    .drop_late = true,
					    .bytes = 1500000 },
		      "long.json", NULL);
	for (int task = 0; task < 500; task++)
		sv_text_format(
			&scenario,
			"%s{\"id\": %d, \"name\": \"%s_and_a_very_long_tail_%d\", \"relative_deadline\": 0.001}",
			task ? "," : "{\"tasks\": [", task, task % 2 ? "制御ループ" : "controller",
			task);
	sv_text_add(&scenario, "]}");
	scratch_file("names.json", sv_text_string(&scenario));
	sv_text_free(&scenario);
	assert_contains(output_of("schedview -s wide.json"),
			"64 processors in 4 clusters, 500 tasks");
	check_fits_a_screen(output_of("schedview -s wide.json"));
	check_fits_a_screen(output_of("schedview -s wide.json --scenario names.json"));
	check_fits_a_screen(output_of("schedview -s long.json"));
	check_fits_a_screen(
		output_of("schedview -s long.json --scenario names.json --from 1.234567ms"));
	check_fits_a_screen(output_of("schedview -s biglittle.json"));
	check_fits_a_screen(output_of("schedview -s legacy.json.gz"));
}

TEST(sections_list_everything)
{
	assert_contains(output_of("schedview --energy biglittle.json"),
			"  7        1  18.45 ms         8.0%  22.99 mJ\n");
	/* Four worst tasks, then all ten in each of two tables. */
	assert_equal(
		count_of(
			output_of("schedview --response-times --implicit-deadlines biglittle.json"),
			"\nT"),
		4 + 10 + 10);
	assert_equal(
		count_of(output_of("schedview --deadline-misses --deadline '*=1us' biglittle.json"),
			 "\nT"),
		10);
}

TEST(json_has_every_key_and_exact_times)
{
	const json_t *json = json_of("schedview --format json biglittle.json");
	struct sv_text keys = { 0 };
	const char *key;
	const json_t *value;

	json_object_foreach((json_t *)json, key, value) sv_text_format(&keys, "%s ", key);
	assert_string_equal(
		sv_text_string(&keys),
		"format records complete skipped_records lost_events origin_ns duration total_jobs "
		"completed_jobs aborted_jobs estimated_jobs rejected_arrivals acceptance_rate "
		"deadline_misses unfinished_misses estimated_misses miss_rate preemptions "
		"effective_preemptions context_switches migrations cluster_migrations transitions "
		"frequency_requests core_state_requests total_energy_mj average_power_mw "
		"average_utilization processors tasks response_times waiting_times event_counts interrupts spans ");
	sv_text_free(&keys);
	assert_equal(ns_at(json, "duration"), 231643445);
	assert_equal(ns_at(json, "response_times/task_2/max"), 10505417);
	assert_equal(integer_at(json, "processors/proc_7/cluster"), 1);
	assert_equal(integer_at(json, "event_counts/job_arrival"), 102);
	assert_true(json_is_null(member_at(json, "tasks/task_1/min_slack")));
}

TEST(what_is_not_known_is_never_zero)
{
	assert_contains(output_of("schedview -s legacy.json.gz"), "\nEnergy       unknown\n");
	assert_contains(output_of("schedview --energy --format csv legacy.json.gz"),
			"\ntotal_energy_mj,\n");
	assert_true(json_is_null(
		member_at(json_of("schedview --format json legacy.json.gz"), "total_energy_mj")));
}

TEST(csv_keeps_the_rows_of_schedsims_analyser)
{
	const char *csv = output_of(
		"schedview --summary --energy --response-times --deadline-misses --format csv stopped.json");

	check_starts(csv, "metric,value\ntotal_jobs,37\ncompleted_jobs,31\ndeadline_misses,1\n"
			  "preemptions,18\ncontext_switches,57\naverage_utilization,0.868735\n");
	assert_contains(csv, "\nutilization_proc_1,");
	assert_contains(csv, "\ntotal_energy_mj,97.6\n");
	assert_contains(csv, "\nenergy_proc_0_mj,48.8\n");
	assert_contains(csv, "\ndeadline_misses_task_4,1\n");
	assert_string_equal(
		output_of(
			"schedview --response-times --format csv stopped.json | sed -n 's/^response_time_task_1_\\(.*\\),.*/\\1/p'"),
		"min\nmax\nmean\nmedian\nstddev\np95\np99\n");
	assert_equal(count_of(csv, ","), count_of(csv, "\n"));
}

TEST(help_and_version)
{
	assert_string_equal(output_of("schedview --version"), "schedview " PACKAGE_VERSION "\n");
	assert_contains(output_of("schedview -h"), "--fail-on-miss");
	assert_string_equal(output_of("schedview --help | awk 'length > 80'"), "");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_leads_with_the_verdict_and_the_worst_tasks),
		cmocka_unit_test(a_pipe_gets_the_summary_unasked),
		cmocka_unit_test(text_fits_one_screen),
		cmocka_unit_test(sections_list_everything),
		cmocka_unit_test(json_has_every_key_and_exact_times),
		cmocka_unit_test(what_is_not_known_is_never_zero),
		cmocka_unit_test(csv_keeps_the_rows_of_schedsims_analyser),
		cmocka_unit_test(help_and_version),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
