/* Files that trace-cmd recorded, against its own report and the kernel's text. */
#include "tests/formats/tracedat/decode.h"

#include "analysis/metrics/metrics.h"
#include "tests/support/kernel.h"
#include "tests/support/shell.h"

#include <stdlib.h>

TEST(every_record_is_as_trace_cmd_reports_it)
{
	assert_equal(compare_with_trace_cmd(sample_path("linux/inversion.dat").text), 5664);
	assert_equal(compare_with_trace_cmd(sample_path("linux/timers.dat").text), 3809);
	output_of("gzip -dc '%s' > lost.dat", sample_path("linux/lost.dat.gz").text);
	assert_equal(compare_with_trace_cmd(scratch_path("lost.dat").text), 2906);
}

TEST(the_figures_are_those_of_the_kernels_text)
{
	struct sv_options *options =
		OPTIONS("scenario", sample_path("linux/inversion.scenario.json").text);
	struct sv_trace *text = load_file(sample_path("linux/inversion.txt.gz").text, options),
			*dat = load_file(sample_path("linux/inversion.dat").text, options);
	const struct sv_task_metrics *task;

	assert_true(dat->run.metrics->totals.complete);
	assert_equal(dat->run.metrics->totals.records, text->run.metrics->totals.records);
	assert_equal(dat->run.metrics->totals.preemptions, text->run.metrics->totals.preemptions);
	for (size_t i = 0; (task = sv_metrics_task(text->run.metrics, i)); i++) {
		assert_string_equal(thread_metrics(dat, task->id)->name, task->name);
		assert_equal(thread_metrics(dat, task->id)->deadline_misses, task->deadline_misses);
		assert_in_range(
			llabs(thread_metrics(dat, task->id)->run_time_ns - task->run_time_ns), 0,
			US(100));
	}
	sv_trace_free(text);
	sv_trace_free(dat);
	sv_options_free(options);
}

static struct dat sample(const char *name)
{
	return (struct dat){ .file = read_file(sample_path(name).text) };
}

TEST(timers_states_and_markers_are_decoded)
{
	struct dat dat = sample("linux/timers.dat");
	const char *const events = events_of(&dat);

	assert_contains(events, "20552028318 0 0 '' hardirq hrtimer_expire_entry "
				"'tick_nohz_handler' ? 20552026538\n");
	assert_contains(events, "'ctl' thread hrtimer_start 'hrtimer_wakeup' 20700000000 ?\n");
	assert_contains(events, "'ktimers/0' softirq softirq_entry 1 ''\n");
	assert_contains(events, "sched_switch 'io' 175 19 uninterruptible");
	assert_contains(events, "sched_switch 'sleep' 176 120 inactive");
	assert_contains(events, "'sh' thread print 'B|1|frame'\n");
	dat_free(&dat);
}

TEST(lost_events_are_counted)
{
	struct dat dat = sample("linux/lost.dat.gz");

	assert_equal(totals_of(&dat, NULL)->lost_events, 100);
	dat_free(&dat);
}

TEST(two_buffers_with_the_same_events_give_each_job_once)
{
	struct dat dat = sample("linux/two-buffers.dat.gz");
	const struct sv_totals *totals =
		totals_of(&dat, OPTIONS("period", "ctl=10ms", "deadline", "ctl=5ms"));

	assert_equal(totals->records, 379);
	assert_equal(totals->total_jobs, 12);
	assert_equal(totals->deadline_misses, 2);
	dat_free(&dat);
}

/* The file calls that buffer's clock "local", and names the real one elsewhere. */
TEST(the_clock_of_a_named_buffer_is_found)
{
	struct dat dat = sample("linux/counter.dat");

	assert_contains(refusal_of(&dat).text, "'counter'");
	assert_equal(totals_of(&dat, OPTIONS("time-unit", "us"))->records, 524);
	dat_free(&dat);
}

TEST(a_pipe_or_compression_changes_nothing)
{
	const struct path path = sample_path("linux/timers.dat");
	const char *const events = output_of("schedview --table events '%s'", path.text);

	assert_string_equal(output_of("cat '%s' | schedview --table events -", path.text), events);
	assert_string_equal(output_of("gzip < '%s' | schedview --table events -", path.text),
			    events);
	assert_equal(integer_at(json_of("gzip < '%s' | schedview -s --format json -", path.text),
				"records"),
		     3809);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_record_is_as_trace_cmd_reports_it),
		cmocka_unit_test(the_figures_are_those_of_the_kernels_text),
		cmocka_unit_test(timers_states_and_markers_are_decoded),
		cmocka_unit_test(lost_events_are_counted),
		cmocka_unit_test(two_buffers_with_the_same_events_give_each_job_once),
		cmocka_unit_test(the_clock_of_a_named_buffer_is_found),
		cmocka_unit_test(a_pipe_or_compression_changes_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
