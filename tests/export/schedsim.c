/* --export: schedsim JSON that reads back the same. */
#include "tests/support/script.h"
#include "tests/support/shell.h"

static void check_reads_back(const char *arguments)
{
	static const char *const reports[] = { "--format json", "--table jobs --format csv",
					       "--table slices --format csv",
					       "--table config --format csv" };

	output_of("schedview %s --export schedsim -o export.json", arguments);
	for (size_t i = 0; i < SV_COUNT(reports); i++)
		assert_string_equal(output_of("schedview export.json %s", reports[i]),
				    output_of("schedview %s %s", arguments, reports[i]));
	assert_string_equal(output_of("schedview export.json --export schedsim"),
			    output_of("cat export.json"));
}

TEST(schedsim_reads_back_with_the_same_figures)
{
	scratch_file("unsorted.json", SCRIPT(SERVER(0, 1, 5, 0.5), JOB(0, 4, 1), ARRIVE(2, 2),
					     RUN(2, 2, 1), FINISH(3, 2), JOB(5, 11.000001, 1)));
	check_reads_back("biglittle.json");
	check_reads_back("dropped.json.gz");
	check_reads_back("legacy.json.gz");
	check_reads_back("backlog.json --scenario backlog.scenario.json");
	check_reads_back("unsorted.json --time-unit ms --implicit-deadlines");
}

TEST(schedsim_carries_a_platforms_processors)
{
	const json_t *
		json = json_of(
		       "schedview stopped.json --platform biglittle.platform.json --export schedsim | schedview --format json -"),
	       *direct = json_of(
		       "schedview stopped.json --platform biglittle.platform.json --format json");

	assert_true(json_equal(member_at(json, "processors"), member_at(direct, "processors")));
	assert_equal(integer_at(json, "records"), integer_at(direct, "records") + 8);
}

TEST(what_the_source_cannot_tell_stays_unknown)
{
	static const char *const unknown[] = { "deadline_misses", "transitions",
					       "core_state_requests",
					       "tasks/task_1/deadline_misses" };

	scratch_file("kernel.txt",
		     "<idle>-0 [000] 5.000000: sched_switch: swapper/0:0 [120] R ==> a:1 [120]\n"
		     "a-1 [000] 5.000100: sched_switch: a:1 [120] S ==> swapper/0:0 [120]\n");

	const json_t *json =
		json_of("schedview --export schedsim kernel.txt | schedview --format json -");

	for (size_t i = 0; i < SV_COUNT(unknown); i++)
		assert_true(json_is_null(member_at(json, unknown[i])));
}

TEST(an_export_passes_the_gate_only_if_no_events_were_lost)
{
	static const char gate[] =
		"schedview --export schedsim --deadline pi-hi=25ms %s | schedview --fail-on-miss -";

	output_of("zcat '%s' >whole.txt; sed '2000i CPU:0 [LOST 5 EVENTS]' whole.txt >lossy.txt",
		  sample_path("linux/inversion.txt.gz").text);
	assert_equal(shell(gate, "whole.txt").status, 0);
	assert_equal(shell(gate, "lossy.txt").status, 2);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(schedsim_reads_back_with_the_same_figures),
		cmocka_unit_test(schedsim_carries_a_platforms_processors),
		cmocka_unit_test(what_the_source_cannot_tell_stays_unknown),
		cmocka_unit_test(an_export_passes_the_gate_only_if_no_events_were_lost),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
