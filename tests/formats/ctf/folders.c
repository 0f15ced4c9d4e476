/* The ways to name a trace, and every use of the samples. */
#include "tests/support/ctf.h"
#include "tests/support/exercise.h"
#include "tests/support/screen.h"
#include "tests/support/shell.h"

static void write_part(const char *name, int events)
{
	struct ctf ctf = { scratch_path(name), .tracer = CTF_PROGRAMS };

	for (int i = 0; i < events; i++)
		ctf_event(&ctf, i % 2, INT64_C(1000) * i, "app:tick n:i", i);
	ctf_finish(&ctf);
}

static int64_t records_of(const char *paths)
{
	return integer_at(json_of("schedview --format json %s", paths), "records");
}

TEST(a_trace_opens_from_its_folder_from_above_and_from_a_file)
{
	static const char *const ways[] = {
		"a/b/[s]", "a/b/[s]/", "a/b", "a", "a/b/[s]/channel0_1", "a/b/[s]/metadata",
	};

	write_part("a/b/[s]", 6);
	output_of("echo notes | tee a/README >'a/b/[s]/README'");
	for (size_t i = 0; i < SV_COUNT(ways); i++) {
		assert_equal(records_of(ways[i]), 6);
		output_of("schedview --diff '%s' a -s", ways[i]);
	}
	assert_equal(records_of("a/b/?s?/[cm]*"), 6);
	assert_contains(output_of("cd a/b/?s?; schedview --format csv channel0_0"), "records,6\n");
	expect_failure(1, "folder", "cat a/b/?s?/channel0_0 | schedview -s -");
	expect_failure(1, "folder", "cp a/b/?s?/channel0_0 lone; schedview -s lone");
	expect_failure(64, "--follow", "schedview -s --follow a");
	expect_failure(64, "written over", "schedview -s a -o a/b/?s?/metadata");
}

TEST(the_parts_of_a_session_are_one_trace_and_sessions_are_a_batch)
{
	write_part("runs/on[e]/kernel", 2);
	write_part("runs/on[e]/ust/uid/0/64-bit", 4);
	write_part("runs/two/ust/pid/a-1", 8);
	write_part("runs/two/ust/pid/b-2", 16);
	output_of("cp biglittle.json runs");
	assert_equal(records_of("runs/on*"), 6);
	assert_equal(records_of("runs/two/ust"), 24);
	for (int recursive = 0; recursive < 2; recursive++) {
		const json_t *rows =
			json_of("schedview --format json -d runs %s", recursive ? "-r" : "");

		assert_equal(json_array_size(rows), 3);
		assert_string_equal(string_at(rows, "1/filename"), "on[e]");
		assert_equal(integer_at(rows, "2/metrics/records"), 24);
	}
}

/* The truth is what the node itself logged as it ran. */
TEST(the_sample_of_ros2_has_its_three_causes)
{
	static const struct {
		int64_t job, response_us;
		const char *cause, *culprit;
	} truth[] = { { 44, 22536, "preempted", "camera" },
		      { 76, 13261, "blocked", "/control timer 250ms" },
		      { 20, 13137, "overrun", "control" } };
	const struct path robot = sample_path("ctf/robot");
	const json_t *misses = member_at(
		json_of("schedview --explain --deadline '*timer 10ms=10ms' --format json %s",
			robot.text),
		"explanations");

	assert_equal(integer_at(json_of("schedview --format json --deadline '*timer 10ms=10ms' %s",
					robot.text),
				"deadline_misses"),
		     3);
	for (size_t i = 0; i < SV_COUNT(truth); i++) {
		const json_t *miss = json_array_get(misses, i);

		assert_equal(integer_at(miss, "job"), truth[i].job);
		assert_in_range(ns_at(miss, "response") / 1000, truth[i].response_us - 10,
				truth[i].response_us);
		assert_string_equal(string_at(miss, "root_cause"), truth[i].cause);
		assert_string_equal(string_at(miss, "culprit"), truth[i].culprit);
	}
}

TEST(every_use_works_on_the_samples)
{
	const struct subject subjects[] = {
		{ sample_path("ctf/robot"), .settings = { { SV_OPTION_IMPLICIT_DEADLINES, "" } } },
		{ sample_path("ctf/robot/ust"),
		  .settings = { { SV_OPTION_IMPLICIT_DEADLINES, "" } } },
	};

	screen_prepare();
	for (size_t i = 0; i < SV_COUNT(subjects); i++) {
		assert_true(summarise_both_ways(&subjects[i]).totals.deadline_misses >= 3);
		for (size_t use = 0; use_at(use); use++) {
			const struct outcome outcome = exercise(&subjects[i], use_at(use));

			if (!outcome.ok && outcome.error.code != SV_ERROR_ARGUMENT)
				FAIL("use %zu: %s", use, outcome.error.text);
		}
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_trace_opens_from_its_folder_from_above_and_from_a_file),
		cmocka_unit_test(the_parts_of_a_session_are_one_trace_and_sessions_are_a_batch),
		cmocka_unit_test(the_sample_of_ros2_has_its_three_causes),
		cmocka_unit_test(every_use_works_on_the_samples),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
