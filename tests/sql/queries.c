/* Queries through the library, over runs that are loaded. */
#include "sql/result.h"
#include "sql/schema.h"
#include "tables/tables.h"
#include "tests/support/questions.h"
#include "tests/support/unit.h"

#include <stdlib.h>

#define COUNT_TO(last)                                                                             \
	"with recursive n(x) as (select 1 union all select x + 1 from n where x < " #last ") "

static const char *const names[] = { "edf/1/a.json", "./ffa//b.txt", "c" };
static struct sv_trace *traces[SV_COUNT(names)];
static struct sv_options *options[SV_COUNT(names)];
static struct sv_error error;
static size_t takings, stop_checks;
static int out_on_loan;

static struct sv_run *take(void *self, size_t index, const struct sv_table *table)
{
	(void)self, (void)table;
	takings++;
	out_on_loan++;
	return &traces[index]->run;
}

static void give_back(void *self, size_t index)
{
	(void)self, (void)index;
	out_on_loan--;
}

static const struct sv_runs three = { 3, names, take, give_back, NULL },
			    first = { 1, names, take, give_back, NULL };

static int load_traces(void **state)
{
	(void)state;
	options[0] = OPTIONS("scenario", sample_path("biglittle.scenario.json").text);
	options[1] = OPTIONS("absolute", "");
	traces[0] = load_file(sample_path("biglittle.json").text, options[0]);
	traces[1] = load_file(sample_path("litmus/pfp").text, options[1]);
	traces[2] = load_file(sample_path("stopped.json").text, NULL);
	return 0;
}

static int free_traces(void **state)
{
	(void)state;
	for (size_t i = 0; i < SV_COUNT(traces); i++) {
		sv_trace_free(traces[i]);
		sv_options_free(options[i]);
	}
	return 0;
}

static bool count_check(void *limit)
{
	return ++stop_checks > *(const size_t *)limit;
}

static struct sv_result *try_query(const struct sv_runs *runs, const char *sql, size_t most_checks)
{
	takings = stop_checks = 0;

	struct sv_result *result =
		sv_query_all(&(struct sv_question){ sql, runs, count_check, &most_checks }, &error);

	assert_equal(out_on_loan, 0);
	return result;
}

/* The cells, with spaces between. It lasts until the next call. */
static const char *answer(const struct sv_runs *runs, const char *sql)
{
	static struct sv_text text;
	struct sv_result *result = try_query(runs, sql, SIZE_MAX);

	if (!result)
		FAIL("%s", error.text);
	sv_text_clear(&text);
	for (size_t i = 0; i < result->cells.count; i++)
		sv_text_format(&text, "%s%s", i ? " " : "",
			       sv_value_readable(result->cells.items[i]).text);
	sv_result_free(result);
	return sv_text_string(&text);
}

TEST(every_table_has_the_rows_of_its_cursor)
{
	const struct sv_table *table;

	for (size_t i = 0; (table = sv_any_table_at(i)); i++) {
		struct sv_cursor cursor = sv_cursor_on(table, &traces[0]->run);
		char sql[80];

		snprintf(sql, sizeof(sql), "select count(run) from %s", table->name);
		if (table->check && !table->check(cursor.run, &error)) {
			assert_null(try_query(&first, sql, SIZE_MAX));
			continue;
		}
		assert_true(sv_cursor_open(&cursor, &error));
		assert_string_equal(answer(&first, sql),
				    sv_plain_integer((int64_t)cursor.count).text);
		sv_cursor_close(&cursor);
	}
}

TEST(times_are_nanoseconds_on_the_clock_that_is_printed)
{
	assert_string_equal(
		answer(&first, "select start_ns, stop_ns from slices where task = 2 limit 1"),
		"3458000 8094500");
	assert_string_equal(
		answer(&three,
		       "select min(time_ns) - origin_ns between -1e9 and 1e9, origin_ns > 1e9 from events join runs using (run) where dir1 = 'ffa'"),
		"1 1");
}

TEST(a_runs_folders_come_from_its_name)
{
	assert_string_equal(
		answer(&three, "select dir1, dir2, dir3 is null, run = filename from runs"),
		"edf 1 1 1 ffa unknown 1 1 unknown unknown 1 1");
}

/* The scenario's ten tasks, of which the first has 8.99 ms in 20. */
TEST(the_task_sets_utilization_is_of_wcet_over_period)
{
	assert_string_equal(
		answer(&first,
		       "select round(taskset_utilization, 4), max_task_utilization, abs(taskset_utilization - (select sum(1.0 * wcet_ns / period_ns) from tasks)) < 1e-12 from runs"),
		"2.4 0.4495 1");
}

TEST(the_aggregates_have_their_textbook_values)
{
	assert_string_equal(
		answer(&first,
		       COUNT_TO(
			       4) "select median(x), percentile(x, 0), percentile(x, 90), percentile(x, 100), stddev(x) from n"),
		"2.5 1 3.7 4 1.118033989");
	assert_string_equal(answer(&first, "select median(null), stddev(7), ci95(7)"),
			    "unknown 0 unknown");
	assert_string_equal(
		answer(&first,
		       COUNT_TO(
			       4) "select median(x * x) over (order by x rows 1 preceding) from n"),
		"1 2.5 6.5 12.5");
	/* Student's t at 97.5%, for 1, 2, 9, 30, 1,000 and 2,000 degrees of freedom. */
	assert_string_equal(
		answer(&first,
		       COUNT_TO(
			       2001) "select round(ci95(x) / stddev(x) * sqrt(count(*) - 1), 4) "
				     "from n, json_each('[2, 3, 10, 31, 1001, 2001]') where x <= value group by value"),
		"12.7062 4.3027 2.2622 2.0423 1.9623 1.9612");
}

TEST(the_aggregates_agree_with_the_summary)
{
	assert_string_equal(
		answer(&first,
		       "select count(*) from (select task, median(response_ns) a, percentile(response_ns, 99) b, stddev(response_ns) c from jobs group by 1) "
		       "join tasks using (task) where max(abs(a - response_median_ns), abs(b - response_p99_ns), abs(c - response_stddev_ns)) <= 0.5"),
		"10");
}

TEST(searches_find_what_sqlite_finds_in_a_copy)
{
	const char *more = getenv("QUERY_SEEDS");
	const long seeds = more ? strtol(more, NULL, 10) : 300;
	struct sv_options *brief = OPTIONS("to", "12ms", "deadline", "*=2ms");
	struct sv_trace *const whole[] = { traces[0], traces[2] };
	long with_rows = 0;

	traces[0] = load_file(sample_path("biglittle.json").text, brief);
	traces[2] = load_file(sample_path("chrome/control-loop.json").text, brief);
	for (long seed = 0; seed < seeds; seed++)
		with_rows += check_random_question(&three, &(struct random){ (uint64_t)seed });
	assert_true(with_rows > seeds / 3);
	sv_trace_free(traces[0]);
	sv_trace_free(traces[2]);
	sv_options_free(brief);
	traces[0] = whole[0];
	traces[2] = whole[1];
}

/* The asker is consulted once for each row that is read, and now and then besides. */
TEST(a_condition_or_a_join_reads_few_rows)
{
	static const struct {
		const char *sql;
		int most;
	} cases[] = {
		{ "select max(job) from jobs where task = 1", 10 },
		{ "select max(job) from slices where cpu = 6", 20 },
		{ "select max(job) from slices where start_ns between 3e6 and 4e6", 10 },
		{ "select sum((select max(cpu) from events where [index] = a.[index] + 1)) from events a",
		  15 * 3290 },
		{ "select max(cpu) from events where type = 'energy'", 12 },
		{ "select max(b.cpu) from events a join events b on a.[index] = b.[index] + 1",
		  15 * 3290 },
		{ "select max(a.job) from slices a join slices b on a.start_ns < b.stop_ns and a.stop_ns > b.start_ns",
		  25 * 245 },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		answer(&first, cases[i].sql);
		assert_in_range(stop_checks, 1, (size_t)cases[i].most);
	}
}

TEST(a_join_on_run_takes_each_run_once_for_each_table)
{
	answer(&three, "select dir1, avg(response_ns) from jobs join runs using (run) group by 1");
	assert_equal(takings, 6);
	answer(&three, "select count(*) from slices join jobs using (run, task, job)");
	assert_equal(takings, 6);
	assert_string_equal(
		answer(&three,
		       "select sum(job = (select max(job) from jobs where run = j.run and task = j.task)) = count(distinct run || task) from jobs j"),
		"1");
	assert_equal(takings, 6);
	assert_string_equal(answer(&three, "select count(*) from jobs where run = 'c'"), "37");
	assert_equal(takings, 1);
}

TEST(a_query_needs_only_what_it_reads)
{
	static const struct {
		const char *sql;
		enum sv_keep needs;
	} cases[] = {
		{ "select * from runs", SV_KEEP_METRICS },
		{ "select name from tasks", SV_KEEP_TRACKS },
		{ "select priority from tasks", SV_KEEP_SCHEDULE },
		{ "select (select count(*) from events) from runs", SV_KEEP_RECORDS },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		enum sv_keep needs;

		assert_true(sv_query_needs(&(struct sv_question){ cases[i].sql, .runs = &first },
					   &needs, &error));
		assert_equal(needs, cases[i].needs);
	}
}

TEST(a_results_columns_have_one_kind_and_a_unit)
{
	static const enum sv_value_kind kinds[] = { SV_VALUE_INSTANT,  SV_VALUE_DURATION,
						    SV_VALUE_DURATION, SV_VALUE_REAL,
						    SV_VALUE_ID,       SV_VALUE_POWER,
						    SV_VALUE_STRING,   SV_VALUE_STRING };
	struct sv_result *result = try_query(
		&first,
		"select release_ns, avg(j.response_ns), finish_ns - start_ns, response_ns / 1e6, count(response_ns), 2 as a_mw, name, iif(job = 1, 7, 'x') as name from jobs j group by task, job",
		SIZE_MAX);

	REQUIRE(result);

	struct sv_cursor cursor = sv_cursor_on(&result->table, &traces[0]->run);

	for (size_t i = 0; i < SV_COUNT(kinds); i++)
		assert_equal(result->columns[i].kind, kinds[i]);
	assert_true(sv_cursor_open(&cursor, &error) && sv_cursor_read(&cursor, 0, &error));
	assert_equal(cursor.count, 102);
	assert_equal(sv_column_value(&result->columns[0], cursor.row).integer, 9408000);
	assert_true(sv_column_value(&result->columns[5], cursor.row).real == 2);
	assert_string_equal(
		sv_column_value(sv_column_named(result->columns, "name:2"), cursor.row).text, "7");
	sv_cursor_close(&cursor);
	sv_result_free(result);
}

TEST(an_endless_query_stops_when_asked)
{
	assert_null(try_query(&first, COUNT_TO(1e30) "select count(*) from n", 100));
	assert_string_equal(error.text, "the query was stopped");
	assert_null(try_query(&three, "select max(a.cpu) from events a, events b, events c", 100));
	assert_equal(stop_checks, 101);
}

TEST(a_wrong_statement_gives_its_place_and_the_names_that_exist)
{
	static const char *const cases[][2] = {
		{ "select 1,\n  response from jobs", "line 2, column 3" },
		{ "select response from jobs", "did you mean response_ns?" },
		{ "select nonsense from slices",
		  "slices has run, cpu, task, job, start_ns, stop_ns" },
		{ "select * from job",
		  "column 15, at 'job': no such table: job (did you mean jobs?)" },
		{ "select * from x", "explanations, runs" },
		{ "select stdev(job) from jobs", "did you mean stddev?" },
		{ "select * from jobs where response_ns > 5ms", "5e6" },
		{ "select index from events", "[index]" },
		{ "select * from", "at its end" },
		{ " -- nothing", "give a SELECT" },
		{ "select 1; select 2", "column 11" },
		{ "select ?", "parameter" },
		{ "select * from explanations a, explanations b, explanations c",
		  "the most is 127" },
		{ "select percentile(job, 101) from jobs", "from 0 to 100" },
		{ "select percentile(job, job) from jobs", "the same for every row" },
		{ "select median(name) from jobs", "takes numbers" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		assert_null(try_query(&first, cases[i][0], SIZE_MAX));
		assert_equal(error.code, SV_ERROR_ARGUMENT);
		assert_contains(error.text, cases[i][1]);
	}
	assert_string_equal(answer(&first, "select \"T1\" = 'T1'; -- done"), "1");
}

TEST(a_query_can_only_read)
{
	static const char *const statements[] = {
		"delete from jobs",
		"update jobs set job = 1",
		"insert into jobs (job) values (1)",
		"drop table jobs",
		"create table t (x)",
		"create temp view v as select 1",
		"attach ':memory:' as other",
		"vacuum",
		"begin",
		"pragma writable_schema = 1",
		"update sqlite_master set sql = ''",
		"select load_extension('none')",
	};

	for (size_t i = 0; i < SV_COUNT(statements); i++) {
		assert_null(try_query(&first, statements[i], SIZE_MAX));
		assert_equal(error.code, SV_ERROR_ARGUMENT);
		assert_contains(error.text, "column ");
	}
}

TEST(completion_has_tables_columns_and_aggregates)
{
	static const char *const wanted[] = { "explanations", "response_ns", "dir1", "ci95" };
	struct sv_names words = { 0 };

	assert_true(sv_add_sql_words(&words));
	for (size_t i = 0; i < SV_COUNT(wanted); i++)
		assert_true(sv_names_find(&words, wanted[i], strlen(wanted[i])) != SV_NONE);
	sv_names_free(&words);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_table_has_the_rows_of_its_cursor),
		cmocka_unit_test(times_are_nanoseconds_on_the_clock_that_is_printed),
		cmocka_unit_test(a_runs_folders_come_from_its_name),
		cmocka_unit_test(the_task_sets_utilization_is_of_wcet_over_period),
		cmocka_unit_test(the_aggregates_have_their_textbook_values),
		cmocka_unit_test(the_aggregates_agree_with_the_summary),
		cmocka_unit_test(searches_find_what_sqlite_finds_in_a_copy),
		cmocka_unit_test(a_condition_or_a_join_reads_few_rows),
		cmocka_unit_test(a_join_on_run_takes_each_run_once_for_each_table),
		cmocka_unit_test(a_query_needs_only_what_it_reads),
		cmocka_unit_test(a_results_columns_have_one_kind_and_a_unit),
		cmocka_unit_test(an_endless_query_stops_when_asked),
		cmocka_unit_test(a_wrong_statement_gives_its_place_and_the_names_that_exist),
		cmocka_unit_test(a_query_can_only_read),
		cmocka_unit_test(completion_has_tables_columns_and_aggregates),
	};

	return cmocka_run_group_tests(tests, load_traces, free_traces);
}
