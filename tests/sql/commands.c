/* --query, reports of a batch and --export sqlite, as a user would type them. */
#include "tests/support/script.h"
#include "tests/support/shell.h"

#include <sqlite3.h>

#define ENDLESS "with recursive n(x) as (select 1 union all select x + 1 from n) "
#define REJECT(ms, task) RECORD(ms, "task_rejected", FIELD(tid, task))
#define ENERGY(ms, mj) RECORD(ms, "energy", FIELD(proc, 0) FIELD(energy_mj, mj))

static void write_run(const char *folder, const char *wcet, const char *trace)
{
	char name[64], scenario[128];

	output_of("mkdir -p sweep/%s", folder);
	snprintf(name, sizeof(name), "sweep/%s/trace.json", folder);
	scratch_file(name, trace);
	snprintf(name, sizeof(name), "sweep/%s/scenario.json", folder);
	snprintf(scenario, sizeof(scenario),
		 "{\"tasks\": [{\"id\": 1, \"period\": 10, \"wcet\": %s}]}", wcet);
	scratch_file(name, scenario);
}

/* Times are in seconds here. */
static int write_sweep(void **state)
{
	(void)state;
	write_run("edf/1", "2", SCRIPT(JOB(0, 2, 1), ENERGY(10, 100)));
	write_run("edf/2", "2.1", SCRIPT(JOB(0, 2, 1), ENERGY(10, 120)));
	write_run("edf/3", "8", SCRIPT(JOB(0, 8, 1), REJECT(10, 1), ENERGY(10, 400)));
	write_run("ffa/1", "2", SCRIPT(JOB(0, 4, 1), ENERGY(10, 50)));
	write_run("ffa/2", "8", SCRIPT(JOB(0, 20, 1), ENERGY(20, 600)));
	return 0;
}

TEST(the_guides_sweep_gives_acceptance_and_power_against_utilization)
{
	const char *command =
		output_of("sed -n '/^    schedview -d sweep.*--format csv/,/^$/p' '%s'",
			  source_path("docs/guide/policies.md").text);

	assert_string_equal(
		output_of("(%s) | sed 's/12.70620[0-9]*/12.70620/'", command),
		"policy,utilization,runs,avg(acceptance_rate),avg(average_power_mw),ci95(average_power_mw)\n"
		"edf,0.2,2,1,11,12.70620\nedf,0.8,1,0.5,40,\nffa,0.2,1,1,5,\nffa,0.8,1,1,30,\n");
}

TEST(a_task_set_has_the_scenarios_tasks_that_never_arrived)
{
	const char *const query =
		"--format csv --query 'select taskset_utilization u, max_task_utilization m from runs'";

	scratch_file(
		"two.json",
		"{\"tasks\": [{\"id\": 1, \"period\": 10, \"wcet\": 2}, {\"id\": 2, \"period\": 10, \"wcet\": 5}]}");
	assert_string_equal(
		output_of("schedview sweep/edf/1/trace.json --scenario two.json %s", query),
		"u,m\n0.7,0.5\n");
	assert_string_equal(
		output_of("schedview sweep/edf/1/trace.json --scenario two.json --task 1 %s",
			  query),
		"u,m\n0.2,0.2\n");
	assert_string_equal(output_of("schedview sweep/edf/1/trace.json %s", query), "u,m\n,\n");
}

TEST(the_guide_finds_the_one_task_with_a_rejection)
{
	assert_string_equal(
		output_of("eval \"$(sed -n '/select run, name, rejected/,+1p' '%s')\" --format csv",
			  source_path("docs/guide/policies.md").text),
		"run,name,rejected_arrivals,jobs\nedf/3/trace.json,T1,1,1\n");
}

TEST(each_form_keeps_types_and_escapes_names)
{
	const char *const query =
		"schedview stopped.json --query \"select 1 as 'a\\\"b', 0.5 as x, null as x, '=y' || char(27) as t\"";

	assert_string_equal(output_of("%s --format csv", query),
			    "\"a\"\"b\",x,x:2,t\n1,0.5,,'=y\\x1b\n");
	assert_string_equal(
		output_of("%s --format json", query),
		"[\n  {\"a\\\"b\": 1, \"x\": 0.5, \"x:2\": null, \"t\": \"=y\\u001b\"}\n]\n");
	assert_string_equal(
		output_of(
			"schedview stopped.json --query 'select 10.0 as x union all select 0.25'"),
		"    x\n10.00\n 0.25\n");
	assert_string_equal(output_of("%s", query),
			    "a\"b    x      x:2  t\n  1  0.5  unknown  =y\\x1b\n");
	assert_string_equal(
		output_of("schedview stopped.json --format json --query 'select 1 where 0'"),
		"[]\n");
}

TEST(a_name_that_looks_like_sql_is_only_a_name)
{
	output_of("mkdir -p \"odd/x'); --\"; cp stopped.json \"odd/x'); --/\"");
	assert_string_equal(
		output_of(
			"schedview -r -d odd --format csv --query 'select dir1, count(*) n from jobs join runs using (run)'"),
		"dir1,n\nx'); --,37\n");
}

TEST(a_wrong_query_is_refused_before_any_trace_is_read)
{
	scratch_file("bad.json", "oops");
	assert_string_equal(expect_failure(64, "did you mean jobs?",
					   "schedview --query 'select * from job' bad.json")
				    .out,
			    "");
	expect_failure(64, "can only read",
		       "schedview --query \"vacuum into 'copy.db'\" bad.json stopped.json");
	expect_failure(64, "can only read",
		       "schedview --query \"attach 'copy.db' as c\" stopped.json");
	assert_equal(shell("test -e copy.db").status, 1);
}

TEST(the_number_of_threads_changes_no_answer)
{
	static const char *const queries[] = {
		"select run, response_ns from jobs",
		"select a.run, count(*) from jobs a join jobs b on a.response_ns < b.response_ns group by 1",
		"select run from runs where duration_ns > (select avg(response_ns) from jobs)",
	};

	for (size_t i = 0; i < SV_COUNT(queries); i++)
		assert_string_equal(output_of("schedview -rd sweep -j 1 --query '%s'", queries[i]),
				    output_of("schedview -rd sweep -j 3 --query '%s'", queries[i]));
	assert_string_equal(
		output_of("schedview -rd sweep --format csv --query '%s'", queries[1]),
		"run,count(*)\nedf/1/trace.json,3\nedf/2/trace.json,3\nedf/3/trace.json,1\nffa/1/trace.json,2\n");
}

TEST(a_pipe_in_a_batch_can_be_gone_through_twice)
{
	assert_string_equal(
		output_of(
			"cat stopped.json | schedview -j 1 - backlog.json biglittle.json --format csv "
			"--query 'select count(*) n from jobs union all select count(*) from jobs'"),
		"n\n227\n227\n");
}

TEST(a_batch_names_the_traces_that_have_no_rows)
{
	scratch_file("bad.json", "oops");
	assert_string_equal(
		expect_failure(
			1, "bad.json: ",
			"schedview bad.json stopped.json --format csv --query 'select count(*) n from jobs'")
			.out,
		"n\n37\n");
	assert_string_equal(
		expect_failure(1, "bad.json: ",
			       "schedview --batch bad.json --query 'select count(*) from jobs'")
			.out,
		"");
	expect_failure(1, "stopped.json: ./none-stopped.json: ",
		       "schedview --batch stopped.json --scenario '{dir}/none-{stem}.json'");
}

TEST(a_gate_judges_the_traces_that_a_query_leaves_unread)
{
	assert_equal(
		shell("schedview -rd sweep --scenario '{dir}/scenario.json' --fail-on-miss --query 'select job from jobs limit 1'")
			.status,
		3);
}

TEST(a_stem_is_a_name_without_its_endings)
{
	output_of(
		"mkdir stems; gzip <sweep/edf/3/trace.json >stems/u0.8.json.gz; cp sweep/edf/3/scenario.json stems/u0.8.scenario.json");
	for (int batch = 0; batch < 2; batch++)
		assert_string_equal(
			output_of(
				"schedview %s --scenario '{dir}/{stem}.scenario.json' --format csv --query 'select taskset_utilization u from runs'",
				batch ? "-d stems" : "stems/u0.8.json.gz"),
			"u\n0.8\n");
}

TEST(a_batchs_table_is_each_traces_own_after_the_run)
{
	static const char *const reports[] = { "--table jobs", "--table events", "--explain" };

	for (size_t i = 0; i < SV_COUNT(reports); i++)
		assert_string_equal(
			output_of("schedview %s --format csv stopped.json backlog.json",
				  reports[i]),
			output_of(
				"schedview %s --format csv stopped.json | sed '1s/^/run,/; 1!s/^/stopped.json,/'; "
				"schedview %s --format csv backlog.json | sed '1d; s/^/backlog.json,/'",
				reports[i], reports[i]));
	assert_string_equal(
		output_of("schedview --explain stopped.json backlog.json"),
		output_of(
			"schedview --explain stopped.json; echo; schedview --explain backlog.json"));
	assert_string_equal(
		string_at(json_of("schedview --explain --format json stopped.json backlog.json"),
			  "explanations/1/run"),
		"backlog.json");
	assert_string_equal(
		output_of(
			"schedview -rd sweep --table tasks | awk 'NR > 1 { print $1 }' | head -2"),
		"run\nedf/1/trace.json\n");
	expect_failure(64, "takes one trace", "schedview --explain=1:1 stopped.json backlog.json");
}

TEST(an_interrupt_ends_an_endless_query_and_leaves_no_file)
{
	assert_equal(
		shell("mkdir kept; timeout --preserve-status -s INT 0.3 schedview stopped.json -o kept/out --query '" ENDLESS
		      "select count(*) from n'")
			.status,
		130);
	assert_string_equal(output_of("ls -A kept"), "");
	assert_string_equal(output_of("schedview stopped.json --format csv --query '" ENDLESS
				      "select x from n' | head -2"),
			    "x\n1\n");
}

TEST(a_full_disk_is_named)
{
	expect_failure(1, "TMPDIR",
		       "ulimit -f 64; schedview stopped.json --query '" ENDLESS
		       "select x from n order by -x'");
	expect_failure(1, "TMPDIR",
		       "ulimit -f 64; schedview biglittle.json --export sqlite -o full.db");
	assert_equal(shell("test -e full.db").status, 1);
}

static int add_row(void *text, int count, char **cells, char **names)
{
	(void)names;
	for (int i = 0; i < count; i++)
		sv_text_format(text, "%s%s", cells[i] ? cells[i] : "", i + 1 < count ? "," : "\n");
	return 0;
}

static void expect_in_database(const char *name, const char *sql, const char *expected)
{
	struct sv_text text = { 0 };
	sqlite3 *database;

	assert_equal(
		sqlite3_open_v2(scratch_path(name).text, &database, SQLITE_OPEN_READONLY, NULL),
		SQLITE_OK);
	assert_equal(sqlite3_exec(database, sql, add_row, &text, NULL), SQLITE_OK);
	assert_string_equal(sv_text_string(&text), expected);
	sqlite3_close(database);
	sv_text_free(&text);
}

TEST(a_database_has_a_version_and_the_rows_of_a_query)
{
	output_of("schedview --export sqlite stopped.json backlog.json -o both.db");
	expect_in_database("both.db",
			   "pragma user_version; pragma application_id; pragma integrity_check",
			   "1\n1396918358\nok\n");
	expect_in_database(
		"both.db", "select * from jobs",
		output_of(
			"schedview stopped.json backlog.json --format csv --query 'select * from jobs' | sed 1d"));
	expect_in_database(
		"both.db",
		"select typeof(duration_ns), typeof(miss_rate), typeof(dir1) from runs limit 1",
		"integer,real,null\n");
	expect_in_database(
		"both.db",
		"select count(*) from sqlite_master where name in ('inversions', 'events')", "1\n");
}

TEST(a_database_may_be_written_again_and_lie_among_the_traces)
{
	output_of(
		"mkdir with-db; cp stopped.json with-db; for i in 1 2; do schedview --export sqlite -d with-db -o with-db/all.db; done");
	expect_failure(0, "all.db: passed over", "schedview -d with-db");
}

TEST(an_or_of_equalities_keeps_its_collations)
{
	static const char command[] =
		"schedview %s --format csv --query \"select count(*) as n from jobs where %s\"";
	const struct path trace = sample_path("biglittle.json");
	char *plain = strdup(output_of(command, trace.text, "name = 'T1' or name = 'T2'"));

	assert_string_not_equal(plain, "n\n0\n");
	assert_string_equal(
		output_of(command, trace.text, "name = 'T1' or name = 't2' collate nocase"), plain);
	free(plain);
}

TEST(an_alias_does_not_make_a_percentage_a_share)
{
	assert_contains(output_of("schedview -p -c 'query select 87.5 as miss_rate' backlog.json"),
			" 87.5");
	assert_equal(
		count_of(output_of("schedview -p -c 'query select 87.5 as miss_rate' backlog.json"),
			 "8750"),
		0);
	assert_contains(
		output_of(
			"schedview -p -c 'query select utilization from processors' backlog.json"),
		"%");
}

TEST(a_column_of_text_shows_no_digit_that_a_value_lacks)
{
	assert_contains(
		output_of(
			"schedview --query 'select 1.0/3 union all select 123456789.1' backlog.json"),
		"123456789.1\n");
}

TEST(a_median_over_a_moving_frame_is_that_of_its_rows)
{
	assert_string_equal(
		output_of(
			"schedview --format csv --query 'with t(i, x) as (values (1, 5), (2, 1), (3, 9), (4, 3), (5, 3), (6, 8)) select cast(median(x) over (order by i rows 2 preceding) as int) as m from t' backlog.json"),
		"m\n5\n3\n5\n3\n3\n3\n");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_or_of_equalities_keeps_its_collations),
		cmocka_unit_test(the_guides_sweep_gives_acceptance_and_power_against_utilization),
		cmocka_unit_test(a_task_set_has_the_scenarios_tasks_that_never_arrived),
		cmocka_unit_test(the_guide_finds_the_one_task_with_a_rejection),
		cmocka_unit_test(each_form_keeps_types_and_escapes_names),
		cmocka_unit_test(a_name_that_looks_like_sql_is_only_a_name),
		cmocka_unit_test(a_wrong_query_is_refused_before_any_trace_is_read),
		cmocka_unit_test(the_number_of_threads_changes_no_answer),
		cmocka_unit_test(a_pipe_in_a_batch_can_be_gone_through_twice),
		cmocka_unit_test(a_batch_names_the_traces_that_have_no_rows),
		cmocka_unit_test(a_gate_judges_the_traces_that_a_query_leaves_unread),
		cmocka_unit_test(a_stem_is_a_name_without_its_endings),
		cmocka_unit_test(a_batchs_table_is_each_traces_own_after_the_run),
		cmocka_unit_test(an_interrupt_ends_an_endless_query_and_leaves_no_file),
		cmocka_unit_test(a_full_disk_is_named),
		cmocka_unit_test(a_database_has_a_version_and_the_rows_of_a_query),
		cmocka_unit_test(a_database_may_be_written_again_and_lie_among_the_traces),
		cmocka_unit_test(an_alias_does_not_make_a_percentage_a_share),
		cmocka_unit_test(a_column_of_text_shows_no_digit_that_a_value_lacks),
		cmocka_unit_test(a_median_over_a_moving_frame_is_that_of_its_rows),
	};

	return cmocka_run_group_tests(tests, write_sweep, NULL);
}
