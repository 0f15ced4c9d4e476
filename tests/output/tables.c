/* The program's tables and explanations in each form, and names that must stay text in them. */
#include "tests/support/script.h"
#include "tests/support/shell.h"

#define SMALL "schedview --time-unit ms --deadline 2=3ms small.json"
#define JOB_COLUMNS                                                                                \
	"task,name,job,status,release,deadline,start,finish,response,lateness,missed,running,backlog,waiting,blocked,preemptions,migrations,estimated,forced,effective_preemptions"
#define LATE_JOB                                                                                   \
	"2,T2,1,finished,0.000000000,0.003000000,0.000000000,0.005000000,0.005000000,0.002000000,1,0.003000000,0.000000000,0.002000000,0.000000000,1,1,0,0,1"

static int write_traces(void **state)
{
	(void)state;
	scratch_file("small.json", SCRIPT(ARRIVE(0, 2), RUN(0, 2, 0), CLOCK(1, 800), ARRIVE(1, 1),
					  PREEMPT(1, 2), RUN(1, 1, 0), RUN(3, 2, 1), FINISH(4, 1),
					  SLEEP(4, 0), FINISH(5, 2), ARRIVE(5, 1), END(6)));
	scratch_file(
		"=\x1b[31m<a>,\"\n.json",
		SCRIPT(ARRIVE(0, 1), JOB(0, 1, 2), RUN(1, 1, 0), FINISH(2, 1), JOB(2, 3, 3),
		       JOB(3, 4, 4),
		       "{\"time\": 4, \"type\": \"@\\u001b]0;t\\u0007\", \"\\u009b\": \"\\u001b[2J\x7f\xff\", \"o\": [\"\xc2\x9b\xe2\x80\xa8\"]}\n"));
	scratch_file("names.json",
		     "{\"tasks\": [{\"id\": 1, \"name\": \"=cmd|'x'!A1\", \"period\": 0.5},"
		     "{\"id\": 2, \"name\": \"\\u001b[2J\\u009b\\u2028\\r\\n\", \"period\": 0.5},"
		     "{\"id\": 3, \"name\": \"</text>&\\\"\\uffff\", \"period\": 0.5},"
		     "{\"id\": 4, \"name\": \"a,\\\"b\\\" %s%n\", \"period\": 0.5}]}");
	return 0;
}

static void check_csv(const char *table, const char *expected)
{
	assert_string_equal(output_of(SMALL " --format csv --table %s", table), expected);
}

TEST(each_table_as_csv)
{
	check_csv(
		"jobs", JOB_COLUMNS
		"\n"
		"1,T1,1,finished,0.001000000,,0.001000000,0.004000000,0.003000000,,0,0.003000000,0.000000000,0.000000000,0.000000000,0,0,0,0,0\n"
		"1,T1,2,pending,0.005000000,,,,,,0,0.000000000,0.000000000,0.001000000,0.000000000,0,0,0,0,0\n" LATE_JOB
		"\n");
	check_csv("misses", JOB_COLUMNS "\n" LATE_JOB "\n");
	check_csv(
		"tasks --task 2",
		"task,name,period,jobs,deadline_misses,min_slack,run_time,max_wakeup_latency,response_min,response_max,response_mean,response_median,response_stddev,response_p95,response_p99\n"
		"2,T2,,1,1,-0.002000000,0.003000000,,0.005000000,0.005000000,0.005000000,0.005000000,0.000000000,0.005000000,0.005000000\n");
	check_csv("slices", "cpu,task,job,start,stop\n0,2,1,0.000000000,0.001000000\n"
			    "0,1,1,0.001000000,0.004000000\n1,2,1,0.003000000,0.005000000\n");
	check_csv("frequency", "cluster_id,start,stop,frequency\n0,0.001000000,0.006000000,800\n");
	check_csv("cores", "cluster_id,start,stop,active_cores\n0,0.000000000,0.004000000,2\n"
			   "0,0.004000000,0.006000000,1\n");
	check_csv("config",
		  "cluster_id,start,stop,frequency,active_cores\n0,0.000000000,0.001000000,,2\n"
		  "0,0.001000000,0.004000000,800,2\n0,0.004000000,0.006000000,800,1\n");
	check_csv("events --to 1ms",
		  "index,time,type,cpu,task,fields\n"
		  "0,0.000000000,job_arrival,,2,\"{\"\"tid\"\": 2}\"\n"
		  "1,0.000000000,task_scheduled,0,2,\"{\"\"tid\"\": 2, \"\"cpu\"\": 0}\"\n");
}

static const char *const tables[] = { "jobs",      "misses", "tasks",  "slices",
				      "frequency", "cores",  "config", "events" };

TEST(the_three_forms_have_the_same_columns_and_rows)
{
	for (size_t i = 0; i < SV_COUNT(tables); i++) {
		const char *csv =
			output_of("schedview biglittle.json --format csv --table %s", tables[i]);
		const char *text = output_of(
			"schedview biglittle.json --table %s | sed '1d; 2s/^ *//; 2s/  */,/g'",
			tables[i]);
		const json_t *json = json_of("schedview biglittle.json --format json --table %s",
					     tables[i]),
			     *value;
		struct sv_text keys = { 0 };
		const char *key;

		json_object_foreach(json_array_get(json, 0), key, value)
			sv_text_format(&keys, "%s%s", keys.bytes.count ? "," : "", key);
		sv_text_add(&keys, "\n");
		assert_memory_equal(csv, sv_text_string(&keys), keys.bytes.count);
		assert_memory_equal(text, sv_text_string(&keys), keys.bytes.count);
		assert_equal(count_of(csv, "\n"), json_array_size(json) + 1);
		assert_equal(count_of(text, "\n"), json_array_size(json) + 1);
		sv_text_free(&keys);
	}
}

TEST(text_is_aligned_and_exact)
{
	assert_string_equal(output_of(SMALL " --table config --to 3.000001ms"),
			    "Times are in ms.\n"
			    "cluster_id     start      stop  frequency  active_cores\n"
			    "         0  0.000000  1.000000    unknown             2\n"
			    "         0  1.000000  3.000001        800             2\n");
}

TEST(an_empty_trace_gives_empty_tables)
{
	scratch_file("empty.json", "[]");
	for (size_t i = 0; i < SV_COUNT(tables); i++) {
		assert_string_equal(
			output_of("schedview empty.json --format json --table %s", tables[i]),
			"[]\n");
		assert_equal(count_of(output_of("schedview empty.json --format csv --table %s",
						tables[i]),
				      "\n"),
			     1);
	}
}

TEST(events_come_in_time_or_file_order)
{
	scratch_file("unsorted.json",
		     SCRIPT(ARRIVE(2, 1), ARRIVE(1, 2), ARRIVE(3, 3), ARRIVE(1, 4)));
	assert_string_equal(
		output_of("schedview unsorted.json --table events --format csv | cut -d, -f1,5"),
		"index,task\n1,2\n3,4\n0,1\n2,3\n");
	assert_string_equal(
		output_of(
			"cat unsorted.json | schedview - --table events --order file --to 2.5 --format csv | cut -d, -f1,5"),
		"index,task\n0,1\n1,2\n3,4\n");
}

TEST(explanations_in_each_form)
{
	const json_t *json = json_of(
		"schedview --explain --format json backlog.json --scenario backlog.scenario.json");
	int64_t grouped = 0;

	for (size_t i = 0; i < json_array_size(member_at(json, "groups")); i++)
		grouped += integer_at(json_array_get(member_at(json, "groups"), i), "misses");
	assert_equal(grouped, 15);
	assert_equal(json_array_size(member_at(json, "explanations")), 15);
	assert_string_equal(string_at(json, "explanations/0/cause"), "backlog");
	assert_string_equal(string_at(json, "explanations/0/first_cause"), "throttled");
	assert_equal(ns_at(json, "explanations/1/lateness"), MS(69.817));
	assert_string_equal(string_at(json, "explanations/1/holders/0/name"), "T3");
	assert_contains(output_of(SMALL " --explain --format csv"), ",1,1,0,0,undispatched,");
	assert_contains(output_of(SMALL " --explain=T1:1"),
			"T1 job 1 finished in 3 ms\n  It ran for 3 ms; it never waited.\n");
	assert_string_equal(output_of("schedview --explain backlog.json | awk 'length > 80'"), "");
}

static void check_is_plain_text(const char *text)
{
	static const char *const forbidden[] = { "\x1b", "\a",       "\r",          "\x7f",
						 "\xff", "\xc2\x9b", "\xe2\x80\xa8" };

	for (size_t i = 0; i < SV_COUNT(forbidden); i++)
		if (strstr(text, forbidden[i]))
			FAIL("forbidden sequence %zu is in: %s", i, text);
}

#define HOSTILE "schedview =*.json --scenario names.json"

TEST(control_characters_never_reach_the_output)
{
	static const char *const reports[] = {
		"--response-times", "--batch",       "--explain",
		"--table jobs",     "--table tasks", "--table events"
	};

	for (size_t i = 0; i < SV_COUNT(reports); i++) {
		check_is_plain_text(output_of(HOSTILE " %s", reports[i]));
		check_is_plain_text(output_of(HOSTILE " %s --format csv", reports[i]));
		check_is_plain_text(output_of(HOSTILE " %s --format json", reports[i]));
		assert_non_null(json_of(HOSTILE " %s --format json", reports[i]));
	}
	check_is_plain_text(output_of(HOSTILE " --export schedsim"));
	check_is_plain_text(output_of(HOSTILE " --export svg"));
	check_is_plain_text(expect_failure(64, "\\x1b[2J", HOSTILE " --task none").err);
	check_is_plain_text(
		expect_failure(64, "\\x1b]0;t", HOSTILE " --event none --table events").err);
	check_is_plain_text(expect_failure(64, "\\x1b", "schedview '--\x1b[0m'").err);
	check_is_plain_text(
		expect_failure(1, "\\x1b", "schedview --batch small.json 'no\x1b[0m'").err);
}

TEST(names_are_whole_in_json_and_no_formula_in_csv)
{
	const char *csv = output_of(HOSTILE " --table tasks --format csv");

	assert_string_equal(string_at(json_of(HOSTILE " --format json"), "tasks/task_2/name"),
			    "\x1b[2J\xc2\x9b\xe2\x80\xa8\r\n");
	assert_contains(csv, "\n1,'=cmd|'x'!A1,");
	assert_contains(csv, "\n4,\"a,\"\"b\"\" %s%n\",");
	assert_equal(count_of(csv, "\n"), 5);
	assert_contains(output_of(HOSTILE " --table events --format csv"), ",'@\\x1b]0;t\\x07,");
	assert_contains(output_of(HOSTILE " --batch --format csv"),
			"\n\"'=\\x1b[31m<a>,\"\"\\x0a.json\",");
}

TEST(names_are_no_markup_in_svg)
{
	const char *svg = output_of(HOSTILE " --export svg");

	assert_contains(svg, "&#60;/text&#62;&#38;&#34;");
	assert_contains(svg, "&#60;a&#62;");
	/* XML has no way to write U+FFFF. */
	assert_null(strstr(svg, "\xef\xbf\xbf"));
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_table_as_csv),
		cmocka_unit_test(the_three_forms_have_the_same_columns_and_rows),
		cmocka_unit_test(text_is_aligned_and_exact),
		cmocka_unit_test(an_empty_trace_gives_empty_tables),
		cmocka_unit_test(events_come_in_time_or_file_order),
		cmocka_unit_test(explanations_in_each_form),
		cmocka_unit_test(control_characters_never_reach_the_output),
		cmocka_unit_test(names_are_whole_in_json_and_no_formula_in_csv),
		cmocka_unit_test(names_are_no_markup_in_svg),
	};

	return cmocka_run_group_tests(tests, write_traces, NULL);
}
