/* Chains of threads, in which sensor wakes filter and filter wakes act. */
#include "analysis/metrics/metrics.h"
#include "tests/support/kernel.h"
#include "tests/support/shell.h"
enum {
	PERIOD_US = 20000,
	STAGE_US = 1000,
};

static const struct thread sensor = { "sensor", 10, 19 }, filter = { "filter", 11, 29 },
			   act = { "act", 12, 39 }, hog = { "hog", 13, 9 };

static struct kernel kernel;

static int forget(void **state)
{
	(void)state;
	kernel_free(&kernel);
	return 0;
}

/* Ends the running stage at that time, and starts the next. */
static void hand_over(int64_t us, const struct thread *next)
{
	kernel_wake(&kernel, us, 0, next);
	kernel_switch(&kernel, us, 0, "S", next);
}

/* Returns when act begins. */
static int64_t run_to_last_stage(int64_t release_us, int64_t timer_late_us, int64_t preempted_us)
{
	int64_t us = release_us + timer_late_us;

	kernel_timer(&kernel, us, 0, &sensor);
	kernel_switch(&kernel, us, 0, "R", &sensor);
	hand_over(us += STAGE_US, &filter);
	if (preempted_us) {
		kernel_timer(&kernel, us + 10, 0, &hog);
		kernel_switch(&kernel, us + 10, 0, "R", &hog);
		kernel_switch(&kernel, (us += preempted_us) + 10, 0, "S", &filter);
	}
	hand_over(us += STAGE_US, &act);
	return us;
}

static void add_cycle(int64_t number, int64_t timer_late_us, int64_t preempted_us)
{
	kernel_switch(&kernel,
		      run_to_last_stage(number * PERIOD_US, timer_late_us, preempted_us) + STAGE_US,
		      0, "S", NULL);
}

static void add_cycles(int64_t first, int64_t last)
{
	for (int64_t number = first; number <= last; number++)
		add_cycle(number, 0, 0);
}

static bool add_job(const struct sv_job_info *job, void *text)
{
	if (strcmp(job->name, "loop") == 0)
		sv_text_format(text, " %" PRId64 "..%" PRId64 "%s", job->release_ns / US(1000),
			       job->end_ns / US(1000), job->missed ? "!" : "");
	return true;
}

/* " START..END" in milliseconds for each, with "!" for a miss. */
static const char *chains_with(const char *deadline)
{
	static struct sv_text text;

	sv_text_clear(&text);
	sv_trace_walk_jobs(kernel_load(&kernel, OPTIONS("chain", "loop=sensor > filter>act",
							"deadline", deadline)),
			   add_job, &text);
	return sv_text_string(&text);
}

static const char *chains(void)
{
	return chains_with("loop=5ms");
}

TEST(a_chain_runs_from_the_first_release_to_the_end_of_the_last_stage)
{
	add_cycles(1, 12);
	add_cycle(13, 0, 6000);
	add_cycles(14, 14);
	assert_contains(chains(), " 240..243 260..269! 280..283");
	assert_equal(kernel.trace->run.metrics->totals.deadline_misses, 1);
}

TEST(the_explanation_gives_every_stage_and_leads_with_the_one_that_grew)
{
	add_cycles(1, 12);
	add_cycle(13, 0, 6000);
	add_cycles(14, 14);
	scratch_file("loop.txt", sv_text_string(&kernel.text));

	const char *text = output_of(
		"COLUMNS=200 schedview --chain 'loop=sensor>filter>act' --deadline loop=5ms --explain loop.txt");

	assert_contains(text, "1 of 14 jobs missed");
	assert_contains(text, "It took 9 ms (sensor 1 ms, filter 7 ms, act 1 ms), against 3 ms");
	assert_contains(text, "filter grew by 6 ms");
}

TEST(a_late_timer_is_part_of_the_chain)
{
	add_cycles(1, 12);
	add_cycle(13, 4000, 0);
	add_cycles(14, 14);
	assert_contains(chains(), " 260..267! ");
}

TEST(a_job_that_wakes_nobody_starts_no_chain)
{
	add_cycles(1, 12);
	kernel_burst(&kernel, 260000, 261000, &sensor);
	add_cycles(14, 14);
	assert_contains(chains(), " 240..243 280..283");
	assert_true(sv_metrics_prove_no_miss(kernel.trace->run.metrics));
}

TEST(a_stage_that_is_stuck_at_the_end_makes_a_miss)
{
	add_cycles(1, 12);
	run_to_last_stage(260000, 0, 0);
	kernel_event(&kernel, 270000, 0, "later: ");
	assert_contains(chains(), " 240..243 260..270!");
}

/* act is busy from 262 ms to 286 ms, and gets more work at 282 ms. */
static void add_busy_last_stage(void)
{
	add_cycles(1, 12);
	run_to_last_stage(260000, 0, 0);
	kernel_timer(&kernel, 280000, 0, &sensor);
	kernel_switch(&kernel, 280000, 0, "R", &sensor);
	hand_over(281000, &filter);
	kernel_switch(&kernel, 282000, 0, "S", &act);
	kernel_switch(&kernel, 286000, 0, "S", NULL);
}

TEST(a_last_stage_that_is_busy_is_taken_to_end_with_its_usual_work)
{
	add_busy_last_stage();
	assert_contains(chains(), " 260..285! 280..286!");
	assert_string_equal(warning_of(kernel.trace, SV_ERROR_DOUBT), "");
	assert_equal(kernel.trace->run.metrics->totals.estimated_misses, 2);
}

TEST(a_chain_that_ends_unseen_misses_only_if_it_must_have)
{
	add_busy_last_stage();
	assert_contains(chains_with("loop=21ms"), " 260..285! 280..286");
	assert_contains(chains_with("loop=23ms"), " 260..283 280..286");
	assert_contains(warning_of(kernel.trace, SV_ERROR_DOUBT), "began at 260 ms");
	assert_contains(chains_with("loop=25.5ms"), " 260..285 280..286");
	assert_false(sv_metrics_prove_no_miss(kernel.trace->run.metrics));
	assert_contains(chains_with("loop=26ms"), " 260..285 280..286");
	assert_true(sv_metrics_prove_no_miss(kernel.trace->run.metrics));
}

static enum sv_error_code error_of(const char *chain)
{
	struct sv_options *options = OPTIONS("chain", chain);
	struct sv_error error;

	assert_null(
		try_load_bytes(kernel.text.bytes.items, kernel.text.bytes.count, options, &error));
	sv_options_free(options);
	return error.code;
}

TEST(a_chain_that_cannot_be_meant_is_a_usage_error)
{
	add_cycles(1, 3);
	assert_equal(error_of("loop=sensor"), SV_ERROR_ARGUMENT);
	assert_equal(error_of("loop=sensor>>act"), SV_ERROR_ARGUMENT);
	assert_equal(error_of("sensor>act"), SV_ERROR_ARGUMENT);
	assert_equal(error_of("loop=sensor>filtre>act"), SV_ERROR_ARGUMENT);
	assert_equal(error_of("loop=act>sensor"), SV_ERROR_ARGUMENT);
}

/* hog holds filter up until sensor has sent a second piece of work. */
static void add_overtaken_cycles(void)
{
	add_cycles(1, 12);
	kernel_timer(&kernel, 260000, 0, &sensor);
	kernel_switch(&kernel, 260000, 0, "R", &sensor);
	kernel_wake(&kernel, 261000, 0, &filter);
	kernel_timer(&kernel, 261000, 0, &hog);
	kernel_switch(&kernel, 261000, 0, "S", &hog);
	kernel_timer(&kernel, 280000, 1, &sensor);
	kernel_switch(&kernel, 280000, 1, "R", &sensor);
	kernel_switch(&kernel, 281000, 1, "S", NULL);
	kernel_switch(&kernel, 285000, 0, "S", &filter);
	kernel_wake(&kernel, 286000, 0, &act);
	kernel_switch(&kernel, 286000, 1, "R", &act);
	kernel_switch(&kernel, 286900, 1, "S", NULL);
	hand_over(287000, &act);
	kernel_switch(&kernel, 288000, 0, "S", NULL);
	add_cycles(15, 15);
}

TEST(a_stage_that_serves_two_chains_passes_them_on_in_order)
{
	add_overtaken_cycles();
	assert_contains(chains(), " 260..286! 280..288! 300..303");
}

TEST(a_chain_behind_another_has_that_ones_cause)
{
	add_overtaken_cycles();
	scratch_file("chain.txt", sv_text_string(&kernel.text));

	const json_t *why = json_of(
		"schedview --chain 'loop=sensor>filter>act' --deadline loop=5ms --explain=loop:14 --format json chain.txt");

	assert_string_equal(string_at(why, "explanations/0/culprit"), "hog");
	assert_contains(string_at(why, "explanations/0/summary"), "in filter it was behind job 13");
}

/* Thread 10 runs every 10 ms and wakes thread 11. Both are named w. */
TEST(a_chain_takes_the_labels_of_threads_that_share_a_name)
{
	static const char *const lines[] = {
		"<idle>-0 [000] d.h2 1.##0000: sched_wakeup: comm=w pid=10 prio=20 target_cpu=000\n",
		"<idle>-0 [000] d..2 1.##0005: sched_switch: prev_comm=<idle> prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=w next_pid=10 next_prio=20\n",
		"w-10 [000] d..2 1.##1000: sched_wakeup: comm=w pid=11 prio=21 target_cpu=000\n",
		"w-10 [000] d..2 1.##1010: sched_switch: prev_comm=w prev_pid=10 prev_prio=20 prev_state=S ==> next_comm=w next_pid=11 next_prio=21\n",
		"w-11 [000] d..2 1.##2000: sched_switch: prev_comm=w prev_pid=11 prev_prio=21 prev_state=S ==> next_comm=<idle> next_pid=0 next_prio=120\n",
	};
	struct sv_text text = { 0 };

	for (int period = 0; period < 40; period++) {
		for (size_t i = 0; i < SV_COUNT(lines); i++) {
			const char *const mark = strchr(lines[i], '#');

			sv_text_format(&text, "%.*s%02d%s", (int)(mark - lines[i]), lines[i],
				       period, mark + strlen("##"));
		}
	}
	scratch_file("same.txt", sv_text_string(&text));
	sv_text_free(&text);

	const char *const by_id = output_of("schedview --chain 'l=10>11' --table chains same.txt");

	assert_contains(by_id, "l        10    12");
	assert_string_equal(output_of("schedview --chain 'l=w/10>w/11' --table chains same.txt"),
			    by_id);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(
			a_chain_runs_from_the_first_release_to_the_end_of_the_last_stage, forget),
		cmocka_unit_test_teardown(
			the_explanation_gives_every_stage_and_leads_with_the_one_that_grew, forget),
		cmocka_unit_test_teardown(a_late_timer_is_part_of_the_chain, forget),
		cmocka_unit_test_teardown(a_job_that_wakes_nobody_starts_no_chain, forget),
		cmocka_unit_test_teardown(a_stage_that_is_stuck_at_the_end_makes_a_miss, forget),
		cmocka_unit_test_teardown(
			a_last_stage_that_is_busy_is_taken_to_end_with_its_usual_work, forget),
		cmocka_unit_test_teardown(a_chain_that_ends_unseen_misses_only_if_it_must_have,
					  forget),
		cmocka_unit_test_teardown(a_chain_that_cannot_be_meant_is_a_usage_error, forget),
		cmocka_unit_test_teardown(a_stage_that_serves_two_chains_passes_them_on_in_order,
					  forget),
		cmocka_unit_test_teardown(a_chain_behind_another_has_that_ones_cause, forget),
		cmocka_unit_test_teardown(a_chain_takes_the_labels_of_threads_that_share_a_name,
					  forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
