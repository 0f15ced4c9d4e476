/* --fail-on-miss must not pass where it checked less than was meant. */
#include "tests/support/shell.h"

#include <stdio.h>

static void write_frames(const char *more)
{
	char json[256];

	snprintf(json, sizeof(json),
		 "[{\"ph\":\"X\",\"name\":\"Frame\",\"ts\":0,\"dur\":900},"
		 "{\"ph\":\"i\",\"name\":\"vsync\",\"ts\":5000}%s]",
		 more);
	scratch_file("frames.json", json);
}

TEST(a_scenario_task_that_the_trace_lacks_is_inconclusive)
{
	const struct path trace = sample_path("linux/inversion.txt.gz");

	scratch_file(
		"typo.json",
		"{\"tasks\": [{\"name\": \"hii\", \"period\": 0.05}, {\"name\": \"pi-hi\", \"period\": 0.05}]}");
	expect_failure(2, "the trace lacks hii of typo.json",
		       "schedview --fail-on-miss --scenario typo.json %s", trace.text);
	output_of("schedview --fail-on-miss --scenario typo.json --task pi-hi %s", trace.text);
}

TEST(a_scenario_that_says_deadline_is_refused)
{
	scratch_file("key.json", "{\"tasks\": [{\"id\": 1, \"period\": 1, \"deadline\": 0.001}]}");
	expect_failure(1, "write \"relative_deadline\"",
		       "schedview -s --scenario key.json biglittle.json");
}

TEST(no_jobs_are_no_pass)
{
	expect_failure(2, "the window has no job",
		       "schedview --fail-on-miss --from 1ms --to 1.1ms biglittle.json");
	output_of("schedview --export schedsim -o threads.json %s",
		  sample_path("linux/inversion.txt.gz").text);
	expect_failure(2, "no deadline is known", "schedview --fail-on-miss threads.json");
	expect_failure(2, "there is no job",
		       "schedview --fail-on-miss --deadline 'T*=1ms' threads.json");
	expect_failure(
		2, "there is no job",
		"schedview --fail-on-miss --deadline 'T*=1ms' --diff biglittle.json threads.json");
}

TEST(a_skipped_record_is_inconclusive_even_where_it_is_no_damage)
{
	write_frames("");
	output_of("schedview --fail-on-miss --deadline Frame=1ms frames.json");
	write_frames(",{\"ph\":\"X\",\"name\":\"Frame\",\"ts\":null,\"dur\":9000}");
	output_of("schedview -s frames.json");
	expect_failure(2, "1 unusable record was skipped",
		       "schedview --fail-on-miss --deadline Frame=1ms frames.json");
}

TEST(a_deadline_that_is_not_used_is_inconclusive)
{
	const struct path trace = sample_path("litmus/gedf");

	output_of("schedview --fail-on-miss --task task0 %s", trace.text);
	expect_failure(2, "is not used",
		       "schedview --fail-on-miss --task task0 --deadline task0=1us %s", trace.text);
}

TEST(a_bare_number_longer_than_the_trace_is_inconclusive)
{
	write_frames("");
	expect_failure(2, "a bare number is seconds",
		       "schedview --fail-on-miss --deadline Frame=16.7 frames.json");
	output_of("schedview --fail-on-miss --deadline Frame=16.7s frames.json");
	output_of("schedview --fail-on-miss --deadline Frame=0.001 frames.json");
}

TEST(a_period_that_the_wake_ups_contradict_gets_a_warning)
{
	const struct path trace = sample_path("linux/inversion.txt.gz");

	expect_failure(0, "a period of 49 ms, but its wake-ups show one of 50 ms",
		       "schedview -s --period pi-hi=49ms %s", trace.text);
	output_of("schedview -s --period pi-hi=50ms %s", trace.text);
}

TEST(selectors_that_cannot_apply_to_spans_are_refused)
{
	write_frames("");
	expect_failure(64, "no span or chain named 'vsync' was found",
		       "schedview -s --deadline vsync=1us frames.json");
	expect_failure(64, "its records name no tasks",
		       "schedview --table events --task Frame frames.json");
	expect_failure(64, "its records name no tasks",
		       "schedview --table events --format simpletrace --task qcow2_write %s",
		       sample_path("qemu/trace-writes.gz").text);
}

TEST(declarations_may_start_with_a_byte_order_mark)
{
	const struct path log = sample_path("qemu/trace-writes.gz");

	output_of("{ printf '\\357\\273\\277'; grep '^[a-z]' %s; } > marked",
		  sample_path("qemu/trace-events-all").text);
	assert_string_equal(output_of("schedview -s --trace-events marked %s", log.text),
			    output_of("schedview -s %s", log.text));
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_scenario_task_that_the_trace_lacks_is_inconclusive),
		cmocka_unit_test(a_scenario_that_says_deadline_is_refused),
		cmocka_unit_test(no_jobs_are_no_pass),
		cmocka_unit_test(a_skipped_record_is_inconclusive_even_where_it_is_no_damage),
		cmocka_unit_test(a_deadline_that_is_not_used_is_inconclusive),
		cmocka_unit_test(a_bare_number_longer_than_the_trace_is_inconclusive),
		cmocka_unit_test(a_period_that_the_wake_ups_contradict_gets_a_warning),
		cmocka_unit_test(selectors_that_cannot_apply_to_spans_are_refused),
		cmocka_unit_test(declarations_may_start_with_a_byte_order_mark),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
