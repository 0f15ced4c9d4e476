/* Exit statuses and their messages. */
#include "tests/support/script.h"
#include "tests/support/shell.h"

static const char *const reports[] = { "-s",          "--format json",
				       "--batch",     "--table events",
				       "--explain",   "--export schedsim",
				       "--export svg" };

static int write_traces(void **state)
{
	(void)state;
	scratch_file("fine.json", JOB(0, 1, 1));
	scratch_file("cut.json", SCRIPT(JOB(0, 1, 1), "{\"time\": 2, \"ty"));
	return 0;
}

TEST(unreadable_input_is_1)
{
	scratch_file("nothing", "");
	scratch_file("broken.json", "[\n{\"time\": 0, \"type\": \"a\"},\n{\"time\" 1},\n{}]");
	assert_string_equal(expect_failure(1, "absent.json: ", "schedview -s absent.json").out, "");
	expect_failure(1, "nothing: the file is empty", "schedview -s nothing");
	assert_string_equal(
		expect_failure(1, "broken.json: line 3: ", "schedview --table events broken.json")
			.out,
		"");
	expect_failure(1, "standard input: line 1: not a trace", "echo hello | schedview -");
	expect_failure(1, "give it with --scenario", "schedview -s backlog.scenario.json");
	expect_failure(1, "absent.json: ", "schedview -s fine.json --scenario absent.json");
}

TEST(a_cut_trace_is_reported_and_2)
{
	for (size_t i = 0; i < SV_COUNT(reports); i++)
		assert_true(*expect_failure(2, "warning: cut.json: line 4", "schedview %s cut.json",
					    reports[i])
				     .out);
	assert_contains(shell("schedview cut.json").out, "in the part that could be read");
}

TEST(fail_on_miss_passes_only_on_proof)
{
	assert_contains(output_of("schedview --fail-on-miss fine.json"),
			"no deadline was missed in 1 job");
	for (size_t i = 0; i < SV_COUNT(reports); i++)
		assert_equal(shell("schedview --fail-on-miss %s stopped.json", reports[i]).status,
			     3);
	assert_equal(shell("schedview --fail-on-miss --task 1 stopped.json").status, 0);
	assert_equal(shell("schedview --fail-on-miss --to 80ms stopped.json").status, 0);
	assert_equal(shell("schedview --fail-on-miss cut.json").status, 2);
	assert_equal(shell("schedview --fail-on-miss --deadline 1=1ms cut.json").status, 3);
}

TEST(usage_errors_say_what_would_be_accepted)
{
	static const char *const cases[][2] = {
		{ "--nonsense", "--help lists them" },
		{ "-Z", "no option -Z" },
		{ "--energy=1", "takes no value" },
		{ "--from", "needs TIME" },
		{ "--from 1,5ms", "ns, us, ms or s" },
		{ "--from 5", "runs from 0 to 100ms" },
		{ "--from 2ms --to 1ms", "must end after it starts" },
		{ "--task none", "the trace has T1, T2" },
		{ "--cpu 3-1", "such as 0,2-3" },
		{ "--cpu 9", "there is no processor 9" },
		{ "--event none", "job_arrival" },
		{ "--deadline 5ms", "such as 3=8ms" },
		{ "--deadline none=5ms", "no task matches 'none'" },
		{ "--period 1=-1", "above 0" },
		{ "--time-unit min", "s, ms, us or ns" },
		{ "--input-format none", "schedsim" },
		{ "--format xml", "text, csv, json, svg, st-job-stats or simpletrace" },
		{ "--table none", "jobs, misses, tasks" },
		{ "--table events --order size", "time or file" },
		{ "--export pdf", "svg" },
		{ "--export svg --format csv", "does not go with" },
		{ "--export schedsim --task 1", "--table events lists a selection" },
		{ "-s --table jobs", "one report at a time" },
		{ "--table jobs --table slices", "one report at a time" },
		{ "--export svg --export schedsim", "one report at a time" },
		{ "--print fine.json", "takes one trace" },
		{ "--explain=4", "such as 2:12" },
		{ "--explain=4:99", "its jobs are 1 to " },
		{ "--explain='T*:1'", "give the id of one" },
		{ "-j 0", "from 1 to" },
		{ "-o ''", "give a file" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++)
		assert_string_equal(
			expect_failure(64, cases[i][1], "schedview stopped.json %s", cases[i][0])
				.out,
			"");
	expect_failure(64, "give a trace", "schedview -s");
	expect_failure(64, "write --explain=4:5", "schedview --explain 4:5 stopped.json");
	expect_failure(64, "records no periods", "schedview --implicit-deadlines fine.json");
}

TEST(a_full_disk_is_1)
{
	for (size_t i = 0; i < SV_COUNT(reports); i++) {
		expect_failure(1, "standard output: cannot write: No space left",
			       "schedview %s --fail-on-miss backlog.json >/dev/full", reports[i]);
		expect_failure(1, "/dev/full: cannot write: No space left",
			       "schedview %s backlog.json -o /dev/full", reports[i]);
	}
	expect_failure(1, "No space left", "schedview --help >/dev/full");
}

/* Descriptor 4 is a pipe whose reader has gone. */
TEST(a_closed_pipe_is_quiet_and_keeps_the_status)
{
	static const char closed[] = "rm -f pipe; mkfifo pipe; exec 3<>pipe 4>pipe 3<&-";

	for (size_t i = 0; i < SV_COUNT(reports); i++) {
		const struct result result = shell(
			"%s; schedview %s --fail-on-miss backlog.json >&4", closed, reports[i]);

		assert_string_equal(result.err, "");
		assert_equal(result.status, 3);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(unreadable_input_is_1),
		cmocka_unit_test(a_cut_trace_is_reported_and_2),
		cmocka_unit_test(fail_on_miss_passes_only_on_proof),
		cmocka_unit_test(usage_errors_say_what_would_be_accepted),
		cmocka_unit_test(a_full_disk_is_1),
		cmocka_unit_test(a_closed_pipe_is_quiet_and_keeps_the_status),
	};

	return cmocka_run_group_tests(tests, write_traces, NULL);
}
