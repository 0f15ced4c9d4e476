/* How the loader shows the warnings that a reader has added. */
#include "analysis/metrics/metrics.h"
#include "load/trace.h"
#include "tests/support/unit.h"

static struct sv_options *options;
static struct sv_trace *trace;

static int unload(void **state)
{
	(void)state;
	sv_trace_free(trace);
	sv_options_free(options);
	return 0;
}

/* Tasks 1 to 4, which have the indices 0 to 3, each meet a deadline. */
static void load(struct sv_options *chosen)
{
	struct sv_text text = { 0 };

	for (int task = 1; task <= 4; task++)
		sv_text_format(
			&text,
			"{\"time\":%d,\"type\":\"job_arrival\",\"tid\":%d,\"job_id\":1,\"duration\":0.1,\"deadline\":9}\n"
			"{\"time\":%d.5,\"type\":\"job_finished\",\"tid\":%d,\"job_id\":1}\n",
			task, task, task, task);
	trace = load_text(sv_text_string(&text), options = chosen);
	sv_text_free(&text);
}

static void warn_of_task(uint32_t task, unsigned reason)
{
	struct sv_warning *warning = sv_warn(trace->reader->settings.warnings, SV_WARN_INCONCLUSIVE,
					     "<%" PRIu32 ">", task);

	warning->task = task;
	warning->reason = reason;
}

static const struct sv_metrics *refreshed(void)
{
	struct sv_error error;

	assert_true(sv_trace_refresh(trace, &error));
	return sv_trace_metrics(trace);
}

TEST(no_warning_is_dropped)
{
	load(NULL);
	for (int line = 1; line <= 100; line++)
		sv_warn(trace->reader->settings.warnings, SV_WARN_NOTE, "same")->line = line;

	const struct sv_metrics *metrics = refreshed();

	assert_equal(metrics->warnings.count, 100);
	assert_equal(sv_metrics_warning(metrics, 99)->code, SV_ERROR_NOTE);
	assert_string_equal(sv_metrics_warning(metrics, 99)->text, "trace: line 100: same");
}

TEST(a_task_that_is_not_selected_does_not_hold_up_the_gate)
{
	load(OPTIONS("task", "2"));
	warn_of_task(0, 0);
	assert_equal(refreshed()->warnings.count, 0);
	assert_true(sv_metrics_prove_no_miss(refreshed()));
	warn_of_task(1, 0);
	assert_equal(refreshed()->warnings.count, 1);
	assert_false(sv_metrics_prove_no_miss(refreshed()));
}

TEST(the_first_selected_task_stands_for_those_with_its_reason)
{
	load(OPTIONS("task", "2", "task", "3", "task", "4"));
	warn_of_task(0, 7);
	warn_of_task(1, 7);
	warn_of_task(2, 8);
	warn_of_task(3, 7);

	const struct sv_metrics *metrics = refreshed();

	assert_equal(metrics->warnings.count, 2);
	assert_contains(sv_metrics_warning(metrics, 0)->text, "<1> (likewise 1 ");
	assert_string_equal(sv_metrics_warning(metrics, 1)->text, "trace: <2>");
}

TEST(an_error_keeps_the_first_file_that_it_is_given)
{
	struct sv_error error;

	sv_error_set(&error, SV_ERROR_INPUT, "cause");
	sv_error_locate(&error, "part");
	sv_error_locate(&error, "whole");
	assert_string_equal(error.text, "part: cause");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(no_warning_is_dropped, unload),
		cmocka_unit_test_teardown(a_task_that_is_not_selected_does_not_hold_up_the_gate,
					  unload),
		cmocka_unit_test_teardown(the_first_selected_task_stands_for_those_with_its_reason,
					  unload),
		cmocka_unit_test(an_error_keeps_the_first_file_that_it_is_given),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
