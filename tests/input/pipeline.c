/* Reading on two threads: the pipeline's contract, and the same figures on one core as on two. */
#include "input/pipeline.h"
#include "base/runner.h"
#include "output/summary.h"
#include "tests/support/recording.h"
#include "tests/support/unit.h"

#include <sched.h>
#include <stdlib.h>

/* Each batch is one number, counting from 0. */
struct counter {
	int batches[2];
	int filled, handed, taken;
	int last_filled, last_taken; /* where each half stops, or -1 */
	enum sv_step fill_outcome, take_outcome;
};

static enum sv_step fill(void *self, unsigned batch, struct sv_error *error)
{
	struct counter *counter = self;

	counter->batches[batch] = counter->filled;
	if (counter->filled++ != counter->last_filled)
		return SV_STEP_MORE;
	sv_error_set(error, SV_ERROR_INPUT, "in filling");
	return counter->fill_outcome;
}

static bool sync_stages(void *self, unsigned batch, struct sv_error *error)
{
	struct counter *counter = self;

	(void)error;
	counter->handed = counter->batches[batch];
	assert_equal(counter->filled, counter->handed + 1);
	return true;
}

static enum sv_step take(void *self, unsigned batch, struct sv_error *error)
{
	struct counter *counter = self;

	assert_equal(counter->batches[batch], counter->taken);
	assert_equal(counter->handed, counter->taken);
	if (counter->taken++ != counter->last_taken)
		return SV_STEP_MORE;
	sv_error_set(error, SV_ERROR_INPUT, "in taking");
	return counter->take_outcome;
}

static const struct sv_pipeline_stages stages = { fill, sync_stages, take };

static enum sv_step run_on(struct sv_pipeline *pipeline, struct sv_error *error)
{
	enum sv_step step;

	while ((step = sv_pipeline_step(pipeline, error)) == SV_STEP_MORE)
		;
	return step;
}

TEST(every_batch_is_taken_in_order_before_the_outcome_of_the_last)
{
	static const enum sv_step outcomes[] = { SV_STEP_END, SV_STEP_WAIT, SV_STEP_FAILED };

	for (int round = 0; round < 60; round++) {
		struct counter counter = { .last_filled = round,
					   .last_taken = -1,
					   .fill_outcome = outcomes[round % 3] };
		struct sv_pipeline pipeline = { &stages, &counter, .reads_ahead = round % 4 != 0 };
		struct sv_error error = { 0 };

		assert_equal(run_on(&pipeline, &error), counter.fill_outcome);
		assert_equal(counter.taken, round + 1);
		if (counter.fill_outcome == SV_STEP_FAILED)
			assert_contains(error.text, "in filling");
		counter.last_filled += 20;
		assert_equal(run_on(&pipeline, &error), counter.fill_outcome);
		assert_equal(counter.taken, round + 21);
		sv_pipeline_stop(&pipeline);
	}
}

TEST(what_was_read_ahead_of_a_restart_is_dropped_with_its_failure)
{
	struct counter counter = { .last_filled = 11,
				   .last_taken = 10,
				   .fill_outcome = SV_STEP_FAILED,
				   .take_outcome = SV_STEP_RESTART };
	struct sv_pipeline pipeline = { &stages, &counter, .reads_ahead = true };
	struct sv_error error;

	assert_equal(run_on(&pipeline, &error), SV_STEP_RESTART);
	assert_equal(counter.filled, 12);
	counter =
		(struct counter){ .last_filled = 5, .last_taken = -1, .fill_outcome = SV_STEP_END };
	assert_equal(run_on(&pipeline, &error), SV_STEP_END);
	assert_equal(counter.taken, 6);
	sv_pipeline_stop(&pipeline);
}

TEST(a_followed_input_is_not_read_ahead)
{
	struct counter counter = { .last_filled = -1, .last_taken = -1 };
	struct sv_pipeline pipeline = { &stages, &counter, .reads_ahead = false };
	struct sv_error error;

	for (int step = 1; step < 10; step++) {
		assert_equal(sv_pipeline_step(&pipeline, &error), SV_STEP_MORE);
		assert_equal(counter.filled, step);
	}
	sv_pipeline_stop(&pipeline);
}

static struct sv_text summary_of(const char *path)
{
	struct sv_trace *trace = load_file(path, NULL);
	struct sv_text summary = { 0 };

	sv_add_summary_json(&summary, trace->run.metrics, 0);
	sv_trace_free(trace);
	return summary;
}

TEST(one_core_gives_the_figures_of_two)
{
	const struct gedf_plan plan = { .seed = 1,
					.processors = 4,
					.tasks = 12,
					.load = 0.9,
					.overruns = 0.1,
					.records = 50000 };
	struct recording recording = { 0 };
	cpu_set_t all, one;

	assert_equal(sched_getaffinity(0, sizeof(all), &all), 0);
	CPU_ZERO(&one);
	CPU_SET((size_t)sched_getcpu(), &one);
	recording_simulate(&recording, &plan, NULL);

	const struct path folder = recording_save(&recording, "run", "pipeline");
	struct sv_text shared = summary_of(folder.text);

	assert_equal(sched_setaffinity(0, sizeof(one), &one), 0);
	assert_equal(sv_core_count(), 1);

	struct sv_text alone = summary_of(folder.text);

	assert_equal(sched_setaffinity(0, sizeof(all), &all), 0);
	assert_string_equal(sv_text_string(&alone), sv_text_string(&shared));
	assert_contains(sv_text_string(&shared), sv_plain_integer(recording.records).text);
	sv_text_free(&alone);
	sv_text_free(&shared);
	recording_free(&recording);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_batch_is_taken_in_order_before_the_outcome_of_the_last),
		cmocka_unit_test(what_was_read_ahead_of_a_restart_is_dropped_with_its_failure),
		cmocka_unit_test(a_followed_input_is_not_read_ahead),
		cmocka_unit_test(one_core_gives_the_figures_of_two),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
