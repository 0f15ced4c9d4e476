/* The rules that make jobs, the search for a period, and every case that puts the gate in doubt. */
#include "analysis/metrics/metrics.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum {
	PERIOD_US = 10000
};

static const struct thread ctl = { "ctl", 10, 19 }, other = { "other", 11, 120 },
			   server = { "ctl", 10, -1 };

static struct kernel kernel;

static int forget(void **state)
{
	(void)state;
	kernel_free(&kernel);
	return 0;
}

static bool add_job(const struct sv_job_info *job, void *text)
{
	assert_true(job->estimated);
	sv_text_format(text, " %s..%s%s", sv_exactly_in_unit(job->release_ns, SV_UNIT_MS).text,
		       job->status == SV_JOB_FINISHED
			       ? sv_exactly_in_unit(job->end_ns, SV_UNIT_MS).text
			       : "",
		       job->missed ? "!" : "");
	return true;
}

/* " RELEASE..FINISH" in milliseconds for each, with "!" for a miss. */
static const char *jobs_with(struct sv_options *options)
{
	static struct sv_text text;

	sv_text_clear(&text);
	sv_trace_walk_jobs(kernel_load(&kernel, options), add_job, &text);
	return sv_text_string(&text);
}

static const char *periodic_jobs(void)
{
	return jobs_with(OPTIONS("period", "ctl=10ms", "deadline", "ctl=5ms"));
}

static bool gate_passes(void)
{
	return sv_metrics_prove_no_miss(kernel.trace->run.metrics);
}

static void expect_doubt(const char *words)
{
	assert_contains(warning_of(kernel.trace, SV_ERROR_DOUBT), words);
	assert_equal(kernel.trace->run.metrics->totals.deadline_misses, 0);
	assert_false(gate_passes());
}

/* It starts and sleeps; then job n is released at n periods, and takes 1 ms. */
static void begin_with(int64_t jobs, const struct thread *thread)
{
	kernel_burst(&kernel, 100, 200, thread);
	for (int64_t n = 1; n <= jobs; n++)
		kernel_burst(&kernel, n * PERIOD_US, n * PERIOD_US + 1000, thread);
}

static void dispatch(int64_t us, const struct thread *thread)
{
	kernel_timer(&kernel, us, 0, thread);
	kernel_switch(&kernel, us, 0, "R", thread);
}

TEST(a_lock_does_not_split_a_job)
{
	begin_with(2, &ctl);
	dispatch(30000, &ctl);
	kernel_switch(&kernel, 31000, 0, "S", &other);
	kernel_wake(&kernel, 44000, 0, &ctl);
	kernel_switch(&kernel, 44000, 0, "S", &ctl);
	kernel_timer(&kernel, 45000, 0, &ctl);
	kernel_switch(&kernel, 46000, 0, "S", NULL);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..45! 40..46!");

	const struct sv_job *jobs = kernel.trace->store.tasks.items[0].jobs.items;

	assert_equal(jobs[2].blocked_ns, US(13000));
	assert_equal(jobs[2].running_ns, US(2000));
	assert_equal(jobs[3].backlog_ns, US(5000));
	assert_equal(jobs[3].running_ns, US(1000));
}

TEST(a_brief_sleep_is_a_catch_up_and_a_long_one_skips_releases)
{
	begin_with(2, &ctl);
	kernel_burst(&kernel, 30000, 43000, &ctl);
	kernel_burst(&kernel, 43015, 44000, &ctl);
	kernel_burst(&kernel, 50000, 63000, &ctl);
	kernel_burst(&kernel, 70000, 71000, &ctl);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..43! 40..44 50..63! 70..71");
	assert_string_equal(warning_of(kernel.trace, SV_ERROR_DOUBT), "");
}

TEST(a_late_timer_does_not_move_the_release)
{
	begin_with(2, &ctl);
	kernel_burst(&kernel, 34500, 35500, &ctl);
	dispatch(40000, &ctl);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..35.5! 40..");
}

TEST(what_follows_the_last_sleep_of_an_exiting_thread_is_no_job)
{
	begin_with(2, &ctl);
	dispatch(90000, &ctl);
	kernel_event(&kernel, 99000, 0, "sched_process_exit: comm=ctl pid=10 prio=19");
	kernel_switch(&kernel, 99100, 0, "X", NULL);
	assert_string_equal(periodic_jobs(), " 10..11 20..21");
	assert_true(gate_passes());

	kernel_burst(&kernel, 100000, 190000, &ctl);
	periodic_jobs();
	expect_doubt("has the id of an earlier thread");
}

TEST(a_thread_that_is_killed_in_a_job)
{
	begin_with(2, &ctl);
	dispatch(30000, &ctl);
	kernel_switch(&kernel, 90000, 0, "Z", NULL);
	periodic_jobs();
	expect_doubt("was awake for 60 ms before it exited");
}

TEST(a_thread_that_never_wakes_again)
{
	begin_with(2, &ctl);
	kernel_event(&kernel, 41000, 0, "later: ");
	periodic_jobs();
	assert_true(gate_passes());
	kernel_event(&kernel, 41001, 0, "later: ");
	periodic_jobs();
	expect_doubt(
		"ctl (thread 10) slept for the last 20 ms of the trace without exiting, and may be deadlocked");
}

TEST(a_thread_that_sleeps_through_releases)
{
	begin_with(2, &ctl);
	kernel_burst(&kernel, 50000, 51000, &ctl);
	periodic_jobs();
	expect_doubt("slept through 2 of its releases");
}

TEST(a_thread_with_no_jobs)
{
	kernel_switch(&kernel, 10, 0, "R", &ctl);
	kernel_event(&kernel, 90000, 0, "later: ");
	assert_string_equal(periodic_jobs(), "");
	assert_contains(warning_of(kernel.trace, SV_ERROR_DOUBT), "has no jobs");
	assert_false(gate_passes());
}

TEST(a_trace_with_no_wakeups)
{
	for (int64_t us = 0; us <= 20000; us += PERIOD_US) {
		kernel_switch(&kernel, us, 0, "R", &ctl);
		kernel_switch(&kernel, us + 1000, 0, "S", NULL);
	}
	assert_string_equal(periodic_jobs(), " 10..11 20..21");
	expect_doubt("lacks some of its switches or wake-ups");
}

TEST(timers_that_a_kernel_thread_runs)
{
	const struct thread timers = { "ktimers/1", 28, 98 }, normal = { "ctl", 10, 120 };

	begin_with(0, &normal);
	kernel_switch(&kernel, 300, 1, "R", &timers);
	for (int64_t us = PERIOD_US; us <= 30000; us += PERIOD_US) {
		kernel_timer(&kernel, us, 1, &normal);
		kernel_switch(&kernel, us, 0, "R", &normal);
		kernel_switch(&kernel, us + 1000, 0, "S", NULL);
	}
	periodic_jobs();
	expect_doubt("runs timers late");
}

TEST(a_yield_loop_without_its_calls)
{
	begin_with(0, &server);
	kernel_timer(&kernel, PERIOD_US, 0, &server);
	for (int64_t us = PERIOD_US; us <= 60000; us += PERIOD_US) {
		kernel_switch(&kernel, us, 0, "R", &server);
		kernel_switch(&kernel, us + 500, 0, "R", &other);
		kernel_switch(&kernel, us + 600, 0, "S", &server);
		kernel_switch(&kernel, us + 2000, 0, "R", NULL);
	}
	assert_string_equal(periodic_jobs(), " 10..12 20..22 30..32 40..42 50..52 60..62");
	expect_doubt("sys_enter_sched_yield");
	assert_string_equal(jobs_with(OPTIONS("deadline", "ctl=5ms")), "");
	assert_contains(warning_of(kernel.trace, SV_ERROR_DOUBT), "--period 10=TIME");
}

TEST(a_yield_loop_with_its_calls)
{
	struct sv_error error;

	begin_with(0, &server);
	kernel_timer(&kernel, PERIOD_US, 0, &server);
	for (int64_t us = PERIOD_US; us <= 30000; us += PERIOD_US) {
		kernel_switch(&kernel, us, 0, "R", &server);
		if (us != 20000)
			kernel_event(&kernel, us + 2000, 0, "sys_sched_yield()");
		kernel_switch(&kernel, us + 2000, 0, "R", NULL);
		kernel_event(&kernel, us + 2000, 0, "cpu_idle: state=1 cpu_id=0");
	}
	assert_string_equal(periodic_jobs(), " 10..12 20..32! 30..");

	struct sv_explanation *why = sv_explanation_of_job(kernel.trace, server.tid, 2, &error);

	assert_equal(why->cause, SV_CAUSE_THROTTLED);
	assert_equal(why->throttled_ns, US(8000));
	sv_explanation_free(why);
}

TEST(a_nap_is_no_end_and_a_long_call_skips_releases)
{
	static const int64_t bursts[][2] = {
		{ 10000, 11000 }, { 20000, 21000 }, { 23000, 31000 }, { 40000, 41000 }
	};

	begin_with(0, &ctl);
	for (size_t i = 0; i < SV_COUNT(bursts); i++) {
		dispatch(bursts[i][0], &ctl);
		kernel_event(&kernel, bursts[i][1], 0,
			     "sys_enter_clock_nanosleep: which_clock: 0x1");
		kernel_switch(&kernel, bursts[i][1] + 10, 0, "S", NULL);
	}
	assert_string_equal(periodic_jobs(), " 10..11 20..31! 40..41");
}

TEST(with_no_period_wakeups_are_releases)
{
	begin_with(0, &ctl);
	dispatch(1000, &ctl);
	kernel_switch(&kernel, 2000, 0, "S", &other);
	kernel_wake(&kernel, 3000, 0, &ctl);
	kernel_switch(&kernel, 3000, 0, "S", &ctl);
	kernel_switch(&kernel, 4000, 0, "S", NULL);
	kernel_burst(&kernel, 17000, 18000, &ctl);
	assert_string_equal(jobs_with(OPTIONS("deadline", "ctl=5ms")), " 1..4 17..18");
	assert_contains(kernel.trace->run.registry.tasks.items[0].job_rule, "rule B");
	expect_doubt("--period 10=TIME, or --period 10=0");
	assert_string_equal(jobs_with(OPTIONS("deadline", "ctl=5ms", "period", "ctl=0")),
			    " 1..2 3..4 17..18");
	assert_true(gate_passes());
}

TEST(a_period_is_trusted_from_twenty_wakeups)
{
	begin_with(19, &ctl);
	jobs_with(OPTIONS("deadline", "ctl=5ms"));
	expect_doubt("a period of 10 ms, but from only 19 wake-ups");
	kernel_burst(&kernel, 200000, 201000, &ctl);
	jobs_with(OPTIONS("deadline", "ctl=5ms"));
	assert_true(gate_passes());
	assert_string_equal(jobs_with(NULL), "");
	assert_equal(thread_metrics(kernel.trace, ctl.tid)->period_ns, US(PERIOD_US));
	jobs_with(OPTIONS("implicit-deadlines", ""));
	assert_equal(thread_metrics(kernel.trace, ctl.tid)->min_slack_ns, US(9000));
}

TEST(jobs_that_touch_a_gap_are_left_out)
{
	begin_with(1, &ctl);
	dispatch(20000, &ctl);
	sv_text_add(&kernel.text, "CPU:0 [LOST 90 EVENTS]\n");
	kernel_switch(&kernel, 191000, 0, "S", NULL);
	kernel_burst(&kernel, 200000, 201000, &ctl);
	assert_string_equal(periodic_jobs(), " 10..11 200..201");
	assert_false(gate_passes());
}

/* Periods that are not round, with jitter and naps, over traces long enough for a period that is
 * slightly wrong to drift far. */
TEST(found_periods_give_the_true_misses)
{
	struct random random = { 3 };

	for (int round = 0; round < 12; round++) {
		const int64_t period_ns = random_between(&random, US(3000), US(50000)),
			      period_us = period_ns / 1000, jobs = round % 2 ? 4000 : 40;
		int64_t misses = 0;
		char deadline[40];

		kernel_free(&kernel);
		begin_with(0, &ctl);
		for (int64_t n = 1; n <= jobs; n++) {
			const int64_t release_us = n * period_ns / 1000;
			const bool naps = random_chance(&random, 0.1);

			kernel_burst(&kernel, release_us + random_between(&random, 0, 30),
				     release_us + period_us / 5, &ctl);
			if (naps)
				kernel_burst(&kernel, release_us + period_us * 2 / 5,
					     release_us + period_us * 3 / 5, &ctl);
			misses += naps;
		}
		snprintf(deadline, sizeof(deadline), "ctl=%" PRId64 "ns", period_ns / 2);

		const struct sv_task_metrics *found = thread_metrics(
			kernel_load(&kernel, OPTIONS("deadline", deadline)), ctl.tid);

		assert_equal(found->jobs, jobs);
		assert_equal(found->deadline_misses, misses);
		assert_true(llabs(found->period_ns - period_ns) * jobs < US(100));
	}
}

TEST(random_wakeups_have_no_period)
{
	struct random random = { 4 };

	for (int round = 0; round < 100; round++) {
		kernel_free(&kernel);
		for (int64_t n = 0, us = 0; n < 25; n++, us += random_between(&random, 1000, 40000))
			kernel_burst(&kernel, us, us + 100, &ctl);
		assert_equal(thread_metrics(kernel_load(&kernel, NULL), ctl.tid)->period_ns,
			     SV_UNKNOWN);
	}
}

/* Jobs `from` to `to`, woken that long after their releases. */
static void add_jobs(int64_t from, int64_t to, int64_t late_us)
{
	for (int64_t n = from; n <= to; n++)
		kernel_burst(&kernel, n * PERIOD_US + late_us, n * PERIOD_US + late_us + 1000,
			     &ctl);
}

TEST(earlier_wakeups_move_a_phase_that_was_learnt_late)
{
	begin_with(0, &ctl);
	add_jobs(1, 30, 300);
	add_jobs(31, 31, 0);
	add_jobs(32, 32, 300);
	assert_contains(periodic_jobs(), " 300.3..301.3 310..311 320..321.3");
	assert_true(gate_passes());

	kernel_free(&kernel);
	begin_with(0, &ctl);
	add_jobs(1, 30, 300);
	add_jobs(31, 40, 0);
	jobs_with(OPTIONS("period", "ctl=10ms", "deadline", "ctl=1300us"));
	assert_true(gate_passes());
	jobs_with(OPTIONS("period", "ctl=10ms", "deadline", "ctl=1299us"));
	expect_doubt("one of its earlier jobs was late");
}

TEST(a_nap_that_ends_just_before_a_release_is_none)
{
	begin_with(30, &ctl);
	kernel_burst(&kernel, 309500, 309600, &ctl);
	add_jobs(31, 32, 0);
	assert_contains(periodic_jobs(), " 300..309.6! 310..311 320..321");
}

TEST(one_stray_wakeup_does_not_move_the_phase_for_good)
{
	begin_with(30, &ctl);
	add_jobs(31, 31, -500);
	add_jobs(32, 100, 0);
	assert_contains(periodic_jobs(), " 319.5..321 ");
	assert_contains(periodic_jobs(), " 1000..1001");
}

TEST(a_new_phase_is_followed_and_doubted)
{
	begin_with(30, &ctl);
	add_jobs(31, 60, 4500);
	assert_contains(periodic_jobs(), " 300..301 314.5..315.5 ");
	expect_doubt("changed its phase or period");
}

TEST(a_few_late_timers_are_no_new_phase)
{
	begin_with(30, &ctl);
	add_jobs(31, 49, 4500);
	add_jobs(50, 50, 0);
	assert_contains(periodic_jobs(), " 480..485.5! 490..495.5! 500..501");
}

TEST(work_before_the_loop_does_not_set_the_phase)
{
	begin_with(0, &ctl);
	kernel_switch(&kernel, 300, 1, "R", &other);
	for (int64_t us = 3000; us < 9000; us += 20) {
		kernel_wake(&kernel, us, 1, &ctl);
		kernel_switch(&kernel, us, 0, "R", &ctl);
		kernel_switch(&kernel, us + 10, 0, "S", NULL);
	}
	add_jobs(1, 30, 0);
	assert_contains(periodic_jobs(), " 20..21 30..31 ");
}

TEST(a_thread_that_is_always_late_keeps_its_jobs_when_it_exits)
{
	begin_with(0, &ctl);
	dispatch(PERIOD_US, &ctl);
	for (int64_t n = 1; n <= 50; n++)
		kernel_timer(&kernel, PERIOD_US + n * 11000, 0, &ctl);
	kernel_switch(&kernel, 561000, 0, "X", NULL);
	assert_contains(periodic_jobs(), " 490..549! 500..560!");
	assert_equal(thread_metrics(kernel.trace, ctl.tid)->deadline_misses, 50);

	const struct sv_lane *lane = &kernel.trace->store.cpus.items[0].lane;

	assert_equal(sv_lane_at(lane, US(548999))->job, 49);
	assert_equal(sv_lane_at(lane, US(549000))->job, 50);
	assert_equal(sv_lane_at(lane, US(560000))->job, SV_NO_JOB);
}

TEST(a_name_counts_from_the_start_if_it_comes_early)
{
	const struct thread unnamed = { "app", 10, 19 };

	begin_with(2, &unnamed);
	add_jobs(3, 3, 0);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31");
	assert_true(gate_passes());

	kernel_free(&kernel);
	begin_with(30, &unnamed);
	add_jobs(31, 32, 0);
	assert_string_equal(periodic_jobs(), " 310..311 320..321");
	expect_doubt("choose it by its id, 10");
}

TEST(a_child_does_not_keep_the_terms_of_its_parents_name)
{
	const struct thread born = { "ctl", 11, 120 };

	kernel_burst(&kernel, 10, 20, &born);
	begin_with(2, &ctl);
	kernel_burst(&kernel, 22000, 29000, &other);
	assert_string_equal(periodic_jobs(), " 10..11 20..21");
	assert_true(gate_passes());
}

TEST(a_miss_waits_for_a_processor_that_starts_late)
{
	sv_text_add(&kernel.text, "cpus=2\n");
	begin_with(30, &ctl);
	dispatch(310000, &ctl);
	kernel_switch(&kernel, 310500, 0, "R", NULL);
	kernel_burst(&kernel, 320000, 321000, &ctl);
	add_jobs(33, 1000, 0);
	sv_text_add(&kernel.text, "CPU:1 [9 EVENTS DROPPED]\n");
	kernel_timer(&kernel, 10010000, 1, &ctl);
	kernel_switch(&kernel, 10010000, 1, "R", &ctl);
	periodic_jobs();
	assert_equal(thread_metrics(kernel.trace, ctl.tid)->deadline_misses, 0);
}

/* The counts are from the recorded program's own log. */
TEST(the_sample)
{
	struct sv_options *options =
		OPTIONS("scenario", sample_path("linux/inversion.scenario.json").text);
	struct sv_trace *trace = load_file(sample_path("linux/inversion.txt.gz").text, options);

	assert_equal(trace->run.metrics->totals.total_jobs, 182);
	assert_equal(trace->run.metrics->totals.deadline_misses, 15);
	assert_equal(thread_metrics(trace, 132)->deadline_misses, 7);
	assert_null(sv_metrics_warning(trace->run.metrics, 0));
	sv_trace_free(trace);
	sv_options_free(options);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(a_lock_does_not_split_a_job, forget),
		cmocka_unit_test_teardown(a_brief_sleep_is_a_catch_up_and_a_long_one_skips_releases,
					  forget),
		cmocka_unit_test_teardown(a_late_timer_does_not_move_the_release, forget),
		cmocka_unit_test_teardown(
			what_follows_the_last_sleep_of_an_exiting_thread_is_no_job, forget),
		cmocka_unit_test_teardown(a_thread_that_is_killed_in_a_job, forget),
		cmocka_unit_test_teardown(a_thread_that_never_wakes_again, forget),
		cmocka_unit_test_teardown(a_thread_that_sleeps_through_releases, forget),
		cmocka_unit_test_teardown(a_thread_with_no_jobs, forget),
		cmocka_unit_test_teardown(a_trace_with_no_wakeups, forget),
		cmocka_unit_test_teardown(timers_that_a_kernel_thread_runs, forget),
		cmocka_unit_test_teardown(a_yield_loop_without_its_calls, forget),
		cmocka_unit_test_teardown(a_yield_loop_with_its_calls, forget),
		cmocka_unit_test_teardown(a_nap_is_no_end_and_a_long_call_skips_releases, forget),
		cmocka_unit_test_teardown(with_no_period_wakeups_are_releases, forget),
		cmocka_unit_test_teardown(a_period_is_trusted_from_twenty_wakeups, forget),
		cmocka_unit_test_teardown(jobs_that_touch_a_gap_are_left_out, forget),
		cmocka_unit_test_teardown(found_periods_give_the_true_misses, forget),
		cmocka_unit_test_teardown(random_wakeups_have_no_period, forget),
		cmocka_unit_test_teardown(the_sample, forget),
		cmocka_unit_test_teardown(earlier_wakeups_move_a_phase_that_was_learnt_late,
					  forget),
		cmocka_unit_test_teardown(a_nap_that_ends_just_before_a_release_is_none, forget),
		cmocka_unit_test_teardown(one_stray_wakeup_does_not_move_the_phase_for_good,
					  forget),
		cmocka_unit_test_teardown(a_new_phase_is_followed_and_doubted, forget),
		cmocka_unit_test_teardown(a_few_late_timers_are_no_new_phase, forget),
		cmocka_unit_test_teardown(work_before_the_loop_does_not_set_the_phase, forget),
		cmocka_unit_test_teardown(a_thread_that_is_always_late_keeps_its_jobs_when_it_exits,
					  forget),
		cmocka_unit_test_teardown(a_name_counts_from_the_start_if_it_comes_early, forget),
		cmocka_unit_test_teardown(a_child_does_not_keep_the_terms_of_its_parents_name,
					  forget),
		cmocka_unit_test_teardown(a_miss_waits_for_a_processor_that_starts_late, forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
