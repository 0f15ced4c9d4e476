/* A file that perf recorded, against the text that `perf script` made of it. */
#include "tests/support/shell.h"

static const char *table_of(const char *arguments, const char *name)
{
	const struct result result =
		shell("schedview --format csv --table %s '%s'", arguments, sample_path(name).text);

	assert_equal(result.status, 0);
	return result.out;
}

TEST(the_slices_and_the_jobs_are_those_of_its_text)
{
	static const char *const tables[] = { "slices", "jobs --deadline ctl=10ms" };

	for (size_t i = 0; i < SV_COUNT(tables); i++)
		assert_string_equal(table_of(tables[i], "linux/hog.data"),
				    table_of(tables[i], "linux/hog.txt.gz"));
}

TEST(its_flags_tell_a_timers_wakeup_from_a_threads)
{
	const struct path path = sample_path("linux/hog.data");
	const json_t *summary =
		json_of("schedview -s --format json --deadline ctl=10ms '%s'", path.text);

	assert_equal(integer_at(summary, "records"), 2551);
	assert_equal(integer_at(summary, "deadline_misses"), 5);
	assert_contains(
		output_of(
			"schedview --table events --event sched_waking --task ctl --format csv '%s'",
			path.text),
		"\"\"common_flags\"\": \"\"..h.\"\"");
}

TEST(a_pipe_or_compression_changes_nothing)
{
	const struct path path = sample_path("linux/hog.data");
	const char *const events = output_of("schedview --table events '%s'", path.text);

	assert_string_equal(output_of("cat '%s' | schedview --table events -", path.text), events);
	assert_string_equal(output_of("gzip < '%s' | schedview --table events -", path.text),
			    events);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_slices_and_the_jobs_are_those_of_its_text),
		cmocka_unit_test(its_flags_tell_a_timers_wakeup_from_a_threads),
		cmocka_unit_test(a_pipe_or_compression_changes_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
