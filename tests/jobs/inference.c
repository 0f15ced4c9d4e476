/* Each rule that makes jobs, and each case that leaves the gate inconclusive. */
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
	sv_text_format(text, " %s..%s%s", sv_exactly_in_unit(job->release_ns, SV_UNIT_MS).text,
		       job->status == SV_JOB_FINISHED
			       ? sv_exactly_in_unit(job->end_ns, SV_UNIT_MS).text
			       : "",
		       job->missed      ? "!"
		       : job->estimated ? ""
					: "=");
	return true;
}

/* " RELEASE..FINISH" in milliseconds for each, with "!" for a miss, or else "=" for a recorded
 * release. */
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

static const struct sv_totals *totals(void)
{
	return &kernel.trace->run.metrics->totals;
}

/* No miss is counted, the gate does not pass, and the warning names what would settle it. */
static void expect_inconclusive(const char *remedy)
{
	assert_contains(warning_of(kernel.trace, SV_ERROR_DOUBT), remedy);
	assert_equal(totals()->deadline_misses, 0);
	assert_false(gate_passes());
}

/* It starts and sleeps; then job n is released at n periods, and takes 1 ms. */
static void begin_with(int64_t jobs, const struct thread *thread)
{
	kernel_switch(&kernel, 100, 0, "R", thread);
	kernel_switch(&kernel, 200, 0, "S", NULL);
	for (int64_t n = 1; n <= jobs; n++)
		kernel_burst(&kernel, n * PERIOD_US, n * PERIOD_US + 1000, thread);
}

static void dispatch(int64_t us, const struct thread *thread)
{
	kernel_timer(&kernel, us, 0, thread);
	kernel_switch(&kernel, us, 0, "R", thread);
}

/* Jobs `from` to `to`, woken that long after their releases. */
static void add_jobs(int64_t from, int64_t to, int64_t late_us)
{
	for (int64_t n = from; n <= to; n++)
		kernel_burst(&kernel, n * PERIOD_US + late_us, n * PERIOD_US + late_us + 1000,
			     &ctl);
}

static void exit_at(int64_t us)
{
	kernel_event(&kernel, us, 0, "sched_process_exit: comm=ctl pid=10 prio=19");
	kernel_switch(&kernel, us + 100, 0, "X", NULL);
}

TEST(a_lock_does_not_split_a_job)
{
	begin_with(3, &ctl);
	dispatch(40000, &ctl);
	kernel_switch(&kernel, 41000, 0, "S", &other);
	kernel_wake(&kernel, 54000, 0, &ctl);
	kernel_switch(&kernel, 54000, 0, "S", &ctl);
	kernel_timer(&kernel, 55000, 0, &ctl);
	kernel_switch(&kernel, 56000, 0, "S", NULL);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31 40..55! 50..56!");

	const struct sv_stored_task *task = &kernel.trace->store.tasks.items[0];

	assert_equal(sv_stored_job(task, 3).blocked_ns, US(13000));
	assert_equal(sv_stored_job(task, 3).running_ns, US(2000));
	assert_equal(sv_stored_job(task, 4).backlog_ns, US(5000));
	assert_equal(sv_stored_job(task, 4).running_ns, US(1000));
}

TEST(a_wait_for_a_disk_is_inside_its_job)
{
	begin_with(3, &ctl);
	dispatch(40000, &ctl);
	kernel_switch(&kernel, 40500, 0, "D", NULL);
	kernel_burst(&kernel, 50000, 50500, &ctl);
	kernel_burst(&kernel, 50510, 51500, &ctl);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31 40..50.5! 50..51.5");
}

TEST(a_device_does_not_release_a_thread_that_a_timer_does)
{
	begin_with(3, &ctl);
	kernel_burst(&kernel, 40000, 40500, &ctl);
	kernel_event(&kernel, 52000, 0, "irq_handler_entry: irq=9 name=eth0");
	kernel_burst(&kernel, 52000, 52500, &ctl);
	add_jobs(6, 6, 0);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31 40..52.5! 60..61");
}

TEST(a_loop_that_only_ever_blocks_is_released_by_those_wakeups)
{
	for (int64_t n = 1; n <= 12; n++) {
		dispatch(n * PERIOD_US, &ctl);
		kernel_switch(&kernel, n * PERIOD_US + 1000, 0, "D", NULL);
	}
	assert_contains(periodic_jobs(), " 110..111 120..121");
	assert_true(gate_passes());
}

/* Each job takes 1 to 3 ms, and is followed by a sleep of 10 ms. */
static int64_t add_relative_jobs(int64_t us, int64_t count)
{
	for (int64_t n = 0; n < count; us += PERIOD_US + 1000 * (1 + n++ % 3))
		kernel_burst(&kernel, us, us + 1000 * (1 + n % 3), &ctl);
	return us;
}

TEST(a_given_period_does_not_force_a_grid_on_a_relative_sleep)
{
	add_relative_jobs(1000, 30);
	assert_contains(periodic_jobs(), " 1..2 12..14 24..27 37..38 ");
	assert_true(gate_passes());
}

TEST(a_late_timer_is_part_of_the_response_after_a_relative_sleep)
{
	add_relative_jobs(add_relative_jobs(1000, 12) + 7000, 12);
	assert_contains(periodic_jobs(), " 132..135 145..153! 163..165 ");
}

static void sleep_until(int64_t us, int64_t expiry_us, int64_t clock_offset_us)
{
	const int64_t expiry_ns = US(expiry_us - clock_offset_us) + KERNEL_ORIGIN_S * US(1000000);

	kernel_event(
		&kernel, us, 0,
		"hrtimer_start: hrtimer=00000000c0ffee00 function=hrtimer_wakeup expires=%" PRId64
		" softexpires=%" PRId64 " mode=ABS",
		expiry_ns + 50000, expiry_ns);
	kernel_switch(&kernel, us, 0, "S", NULL);
}

/* Every timer is 3 ms late, which no wake-up shows. */
static void add_late_recorded_jobs(int64_t clock_offset_us)
{
	kernel_switch(&kernel, 100, 0, "R", &ctl);
	for (int64_t n = 1; n <= 4; n++) {
		sleep_until((n - 1) * PERIOD_US + 4000, n * PERIOD_US, clock_offset_us);
		dispatch(n * PERIOD_US + 3000, &ctl);
	}
	kernel_switch(&kernel, 44000, 0, "S", NULL);
}

static void add_tick(int64_t clock_offset_us)
{
	kernel_event(
		&kernel, 50, 1,
		"hrtimer_expire_entry: hrtimer=00000000deadbeef function=tick_nohz_handler now=%" PRId64,
		US(50 - clock_offset_us) + KERNEL_ORIGIN_S * US(1000000));
}

TEST(a_recorded_expiry_is_the_release)
{
	add_tick(0);
	add_late_recorded_jobs(0);
	assert_string_equal(periodic_jobs(), " 10..14= 20..24= 30..34= 40..44=");
}

TEST(an_expiry_is_moved_to_the_clock_of_the_trace)
{
	add_tick(2500);
	add_late_recorded_jobs(2500);
	assert_string_equal(periodic_jobs(), " 10..14= 20..24= 30..34= 40..44=");
}

TEST(an_expiry_on_an_unknown_clock_is_not_used)
{
	add_late_recorded_jobs(2500);
	assert_string_equal(periodic_jobs(), " 13..14 23..24 33..34 43..44");
}

TEST(timerlat_records_its_releases)
{
	const struct thread timerlat = { "timerlat/0", 12, 4 };

	for (int64_t n = 1; n <= 3; n++) {
		kernel_event(&kernel, n * 1000 + 200, 0,
			     "#%" PRId64 " context    irq timer_latency    200000 ns", n);
		kernel_burst(&kernel, n * 1000 + 200, n * 1000 + 300, &timerlat);
	}
	assert_string_equal(jobs_with(OPTIONS("period", "timerlat/0=1ms")),
			    " 1..1.3= 2..2.3= 3..3.3=");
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

TEST(the_prompt_timers_set_the_phase_though_most_are_late)
{
	begin_with(0, &ctl);
	for (int64_t n = 1; n <= 30; n++)
		add_jobs(n, n, n % 3 ? 4500 : 0);
	assert_contains(periodic_jobs(), " 60..61 70..75.5! 80..85.5! 90..91 ");
}

TEST(a_period_of_zero_does_not_pass_a_late_timer)
{
	begin_with(20, &ctl);
	add_jobs(21, 21, 4500);
	add_jobs(22, 22, 0);
	assert_contains(jobs_with(OPTIONS("period", "ctl=0", "deadline", "ctl=5ms")),
			" 214.5..215.5 ");
	expect_inconclusive("hrtimer_start");
}

TEST(a_last_burst_off_the_rhythm_is_no_job)
{
	begin_with(3, &ctl);
	dispatch(93000, &ctl);
	exit_at(99000);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31");
	assert_true(gate_passes());
}

TEST(a_thread_that_gets_the_id_of_another_has_its_jobs_counted)
{
	begin_with(3, &ctl);
	dispatch(33000, &ctl);
	exit_at(34000);
	kernel_burst(&kernel, 35000, 45000, &ctl);
	add_jobs(5, 5, 0);
	kernel_burst(&kernel, 60000, 67000, &ctl);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31 50..51 60..67!");
}

TEST(a_job_that_is_ended_by_an_exit_counts)
{
	begin_with(3, &ctl);
	dispatch(40000, &ctl);
	kernel_switch(&kernel, 90000, 0, "Z", NULL);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31 40..90!");
}

TEST(a_job_that_is_stuck_in_state_d_has_missed)
{
	begin_with(3, &ctl);
	dispatch(40000, &ctl);
	kernel_switch(&kernel, 40500, 0, "D", NULL);
	kernel_event(&kernel, 45001, 0, "later: ");
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31 40..!");
}

TEST(a_job_under_way_at_the_start_counts_if_it_is_late_anyway)
{
	kernel_switch(&kernel, 1000, 0, "R", &ctl);
	kernel_switch(&kernel, 7000, 0, "S", NULL);
	add_jobs(1, 3, 0);
	assert_string_equal(periodic_jobs(), " 1..7! 10..11 20..21 30..31");
}

TEST(a_thread_that_is_born_in_the_trace_has_no_job_before_its_loop)
{
	kernel_event(&kernel, 500, 0, "sched_wakeup_new: comm=ctl pid=10 prio=19 target_cpu=000");
	kernel_switch(&kernel, 1000, 0, "R", &ctl);
	kernel_switch(&kernel, 7000, 0, "S", NULL);
	add_jobs(1, 3, 0);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31");
}

TEST(a_thread_that_never_wakes_again)
{
	begin_with(3, &ctl);
	kernel_event(&kernel, 45000, 0, "later: ");
	periodic_jobs();
	assert_true(gate_passes());
	kernel_event(&kernel, 45001, 0, "later: ");
	periodic_jobs();
	expect_inconclusive("deadlocked");
}

TEST(a_thread_that_sleeps_through_releases)
{
	begin_with(3, &ctl);
	add_jobs(6, 6, 0);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31 60..61");
	expect_inconclusive("hrtimer_start");
}

TEST(a_thread_that_never_sleeps_has_missed)
{
	kernel_switch(&kernel, 10, 0, "R", &ctl);
	kernel_event(&kernel, 90000, 0, "later: ");
	assert_string_equal(periodic_jobs(), " 0.01..!");
}

TEST(a_thread_with_no_jobs)
{
	kernel_switch(&kernel, 10, 0, "R", &ctl);
	kernel_switch(&kernel, 20, 0, "S", NULL);
	assert_string_equal(periodic_jobs(), "");
	assert_false(gate_passes());
}

TEST(a_trace_with_no_wakeups)
{
	for (int64_t us = 0; us <= 30000; us += PERIOD_US) {
		kernel_switch(&kernel, us, 0, "R", &ctl);
		kernel_switch(&kernel, us + 1000, 0, "S", NULL);
	}
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31");
	expect_inconclusive("sched_waking");
}

TEST(timers_that_a_kernel_thread_always_runs_late)
{
	const struct thread timers = { "ktimers/1", 28, 98 }, normal = { "ctl", 10, 120 };

	begin_with(0, &normal);
	for (int64_t us = PERIOD_US; us <= 40000; us += PERIOD_US) {
		kernel_timer(&kernel, us, 1, &timers);
		kernel_switch(&kernel, us + 4500, 1, "R", &timers);
		kernel_softirq(&kernel, us + 4500, 1, &normal);
		kernel_switch(&kernel, us + 4500, 1, "S", NULL);
		kernel_switch(&kernel, us + 4500, 0, "R", &normal);
		kernel_switch(&kernel, us + 5500, 0, "S", NULL);
	}
	periodic_jobs();
	expect_inconclusive("hrtimer_start");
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
	expect_inconclusive("sys_enter_sched_yield");
}

TEST(a_throttled_yield_loop_loses_a_period_and_gains_no_backlog)
{
	struct sv_error error;

	begin_with(0, &server);
	kernel_timer(&kernel, PERIOD_US, 0, &server);
	for (int64_t us = PERIOD_US; us <= 50000; us += PERIOD_US) {
		kernel_switch(&kernel, us, 0, "R", &server);
		if (us != 20000)
			kernel_event(&kernel, us + 2000, 0, "sys_sched_yield()");
		kernel_switch(&kernel, us + 2000, 0, "R", NULL);
		kernel_event(&kernel, us + 2000, 0, "cpu_idle: state=1 cpu_id=0");
	}
	assert_string_equal(periodic_jobs(), " 10..12 20..32! 40..42 50..52");

	struct sv_explanation *why = sv_explanation_of_job(kernel.trace, server.tid, 2, &error);

	assert_equal(why->cause, SV_CAUSE_THROTTLED);
	assert_equal(why->throttled_ns, US(8000));
	sv_explanation_free(why);
}

TEST(a_nap_is_no_end_and_a_long_call_skips_releases)
{
	static const int64_t bursts[][2] = { { 10000, 11000 },
					     { 20000, 21000 },
					     { 23000, 31000 },
					     { 40000, 41000 },
					     { 50000, 51000 } };

	begin_with(0, &ctl);
	for (size_t i = 0; i < SV_COUNT(bursts); i++) {
		dispatch(bursts[i][0], &ctl);
		kernel_event(&kernel, bursts[i][1], 0,
			     "sys_enter_clock_nanosleep: which_clock: 0x1");
		kernel_switch(&kernel, bursts[i][1] + 10, 0, "S", NULL);
	}
	assert_string_equal(periodic_jobs(), " 10..11 20..31! 40..41 50..51");
}

static void add_request(int64_t us, int64_t work_us, const struct thread *waker)
{
	kernel_switch(&kernel, us, 1, "R", waker);
	kernel_wake(&kernel, us, 1, &ctl);
	kernel_switch(&kernel, us, 0, "R", &ctl);
	kernel_switch(&kernel, us + work_us, 0, "S", NULL);
}

TEST(a_stage_of_a_pipeline_is_released_by_its_wakeups)
{
	for (int64_t n = 1; n <= 5; n++)
		add_request(n * PERIOD_US + (n == 3 ? 6000 : 0), 1000, &other);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 36..37 40..41 50..51");
	assert_true(gate_passes());
}

TEST(a_wakeup_by_another_than_its_releaser_may_continue_a_job)
{
	static const int64_t requests_us[] = { 1000, 31000, 40000, 90000, 97000, 140000 };
	const struct thread holder = { "holder", 12, 120 };

	for (size_t i = 0; i < SV_COUNT(requests_us); i++)
		add_request(requests_us[i], 1000, &other);
	jobs_with(OPTIONS("deadline", "ctl=5ms"));
	assert_true(gate_passes());
	add_request(160000, 300, &other);
	add_request(166000, 700, &holder);
	assert_contains(jobs_with(OPTIONS("deadline", "ctl=5ms")), " 160..160.3 166..166.7");
	expect_inconclusive("trace_marker");
	jobs_with(OPTIONS("deadline", "ctl=5ms", "period", "ctl=0"));
	assert_true(gate_passes());
}

TEST(a_period_is_found_from_five_prompt_wakeups)
{
	begin_with(4, &ctl);
	jobs_with(OPTIONS("deadline", "ctl=5ms"));
	expect_inconclusive("hrtimer_start");
	add_jobs(5, 5, 0);
	jobs_with(OPTIONS("deadline", "ctl=5ms"));
	assert_true(gate_passes());
	assert_string_equal(jobs_with(NULL), "");
	assert_equal(thread_metrics(kernel.trace, ctl.tid)->period_ns, US(PERIOD_US));
	jobs_with(OPTIONS("implicit-deadlines", ""));
	assert_equal(thread_metrics(kernel.trace, ctl.tid)->min_slack_ns, US(9000));
}

TEST(a_period_shorter_than_a_brief_wait_is_found)
{
	for (int64_t n = 1; n <= 100; n++)
		kernel_burst(&kernel, n * 100 + (n == 50 ? 60 : 0), n * 100 + (n == 50 ? 70 : 10),
			     &ctl);
	assert_contains(jobs_with(OPTIONS("deadline", "ctl=50us")),
			" 4.9..4.91 5..5.07! 5.1..5.11 ");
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
		assert_in_range(llabs(found->period_ns - period_ns) * jobs, 0, US(200));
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

TEST(a_wakeup_before_a_phase_that_was_learnt_late_is_still_a_release)
{
	begin_with(0, &ctl);
	add_jobs(1, 30, 300);
	add_jobs(31, 31, 0);
	add_jobs(32, 32, 300);
	assert_contains(periodic_jobs(), " 300.3..301.3 310..311 320.3..321.3");
	assert_true(gate_passes());
}

TEST(a_nap_that_ends_just_before_a_release_is_none)
{
	begin_with(30, &ctl);
	kernel_burst(&kernel, 309500, 309600, &ctl);
	add_jobs(31, 32, 0);
	assert_contains(periodic_jobs(), " 300..309.6! 310..311 320..321");
}

TEST(one_stray_wakeup_does_not_move_the_phase)
{
	begin_with(30, &ctl);
	add_jobs(31, 31, -500);
	add_jobs(32, 100, 0);
	assert_contains(periodic_jobs(), " 309.5..310.5 320..321 ");
	assert_contains(periodic_jobs(), " 1000..1001");
}

TEST(a_new_phase_is_followed_but_inconclusive)
{
	begin_with(0, &ctl);
	for (int64_t n = 1; n <= 60; n++) {
		const int64_t woken_us = n * PERIOD_US + (n > 30 ? 4500 : 0);

		kernel_burst(&kernel, woken_us, woken_us + 1000 + n % 5 * 100, &ctl);
	}
	assert_contains(periodic_jobs(), " 300..301 314.5..315.6 ");
	expect_inconclusive("hrtimer_start");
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
	begin_with(3, &ctl);
	dispatch(40000, &ctl);
	for (int64_t n = 1; n <= 50; n++)
		kernel_timer(&kernel, 40000 + n * 11000, 0, &ctl);
	kernel_switch(&kernel, 590100, 0, "X", NULL);
	assert_contains(periodic_jobs(), " 520..579! 530..590!");
	assert_equal(thread_metrics(kernel.trace, ctl.tid)->deadline_misses, 50);

	const struct sv_lane *lane = &kernel.trace->store.cpus.items[0].lane;

	assert_equal(sv_lane_at(lane, US(578999), SV_LOCAL(sv_lane_slice))->job, 52);
	assert_equal(sv_lane_at(lane, US(579000), SV_LOCAL(sv_lane_slice))->job, 53);
	assert_equal(sv_lane_at(lane, US(590000), SV_LOCAL(sv_lane_slice))->job, SV_NO_JOB);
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
	expect_inconclusive("choose it by its id, 10");
}

TEST(a_child_does_not_keep_the_parameters_of_its_parents_name)
{
	const struct thread born = { "ctl", 11, 120 };

	kernel_burst(&kernel, 10, 20, &born);
	begin_with(3, &ctl);
	kernel_burst(&kernel, 32000, 39000, &other);
	assert_string_equal(periodic_jobs(), " 10..11 20..21 30..31");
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

/* Every other job runs into the next period, so the thread sleeps only every 20 ms. */
static void add_alternating_jobs(int64_t catch_up_us)
{
	begin_with(0, &ctl);
	for (int64_t us = PERIOD_US; us < 150000; us += INT64_C(2) * PERIOD_US) {
		dispatch(us, &ctl);
		kernel_timer(&kernel, us + catch_up_us, 0, &ctl);
		kernel_switch(&kernel, us + 13000, 0, "S", NULL);
	}
}

TEST(catch_ups_show_the_releases_between_sleeps)
{
	add_alternating_jobs(12000);
	assert_contains(jobs_with(OPTIONS("deadline", "ctl=5ms")),
			" 10..22! 20..23 30..42! 40..43 50..62!");
	assert_equal(totals()->deadline_misses, 7);
}

TEST(a_brief_nap_early_in_each_job_is_no_release)
{
	add_alternating_jobs(4000);
	add_jobs(15, 15, 0);
	assert_contains(jobs_with(OPTIONS("deadline", "ctl=5ms")), " 10..23! 30..43! 50..63!");
}

TEST(regular_catch_ups_may_be_naps_and_then_the_gate_does_not_pass)
{
	add_alternating_jobs(12000);
	jobs_with(OPTIONS("deadline", "ctl=12.5ms"));
	expect_inconclusive("hrtimer_start");
}

/* Each job needs 4 ms of a budget of 3.6 ms, but the third needs 6 ms. */
static void add_jobs_over_budget(void)
{
	int64_t left_us = 4000, done = 0;

	begin_with(0, &server);
	kernel_timer(&kernel, PERIOD_US, 0, &server);
	for (int64_t us = PERIOD_US; us < 400000; us += PERIOD_US) {
		kernel_switch(&kernel, us + 100, 0, "R", &server);
		if (left_us < 3600) {
			kernel_timer(&kernel, us + 100 + left_us, 0, &server);
			left_us += ++done == 2 ? 6000 : 4000;
		}
		left_us -= 3600;
		kernel_switch(&kernel, us + 3700, 0, "R", NULL);
	}
}

TEST(replenishments_show_the_period_of_a_thread_that_never_sleeps)
{
	add_jobs_over_budget();
	assert_contains(jobs_with(OPTIONS("deadline", "ctl=5ms")),
			" 10..20.5! 20..30.9! 30..43.3! 40..60.1!");
}

TEST(a_budget_that_usual_jobs_outgrow_is_to_blame_and_not_one_overrun)
{
	struct sv_error error;

	add_jobs_over_budget();
	jobs_with(OPTIONS("deadline", "ctl=5ms"));

	struct sv_explanation *why = sv_explanation_of_job(kernel.trace, ctl.tid, 20, &error);

	REQUIRE(why);
	assert_equal(why->diagnosis->root_cause, SV_ROOT_BUDGET);
	sv_explanation_free(why);
}

TEST(half_of_the_jobs_may_overrun)
{
	struct sv_error error;

	add_alternating_jobs(12000);
	jobs_with(OPTIONS("deadline", "ctl=5ms"));

	struct sv_explanation *why = sv_explanation_of_job(kernel.trace, ctl.tid, 3, &error);

	REQUIRE(why);
	assert_equal(why->diagnosis->root_cause, SV_ROOT_OVERRUN);
	sv_explanation_free(why);
}

/* After two jobs in time, each takes 13 ms, and the thread never sleeps again. */
TEST(recorded_expiries_show_the_period_of_a_thread_that_only_catches_up)
{
	add_tick(0);
	kernel_switch(&kernel, 100, 0, "R", &ctl);
	for (int64_t n = 1; n <= 3; n++) {
		sleep_until((n - 1) * PERIOD_US + 1000, n * PERIOD_US, 0);
		dispatch(n * PERIOD_US + 20, &ctl);
	}
	for (int64_t n = 4, us = 43000; n < 30; n++, us += 13000) {
		sleep_until(us, n * PERIOD_US, 0);
		dispatch(us + 5, &ctl);
	}
	assert_contains(jobs_with(OPTIONS("implicit-deadlines", "")), " 20..21= 30..43! 40..56!");
}

/* Every 10 ms, another thread wakes the reader that many times, 300 us apart. */
static int64_t period_of_reader(const struct thread *reader, int64_t bursts, int64_t messages)
{
	forget(NULL);
	kernel_switch(&kernel, 0, 1, "R", &other);
	for (int64_t i = 0; i < bursts * messages; i++) {
		const int64_t us = (i / messages + 1) * PERIOD_US + i % messages * 300;

		kernel_wake(&kernel, us, 1, reader);
		kernel_switch(&kernel, us + 5, 0, "R", reader);
		kernel_switch(&kernel, us + 30, 0, "S", NULL);
	}
	return thread_metrics(kernel_load(&kernel, NULL), reader->tid)->period_ns;
}

TEST(a_burst_of_messages_gives_a_normal_thread_no_period)
{
	const struct thread reader = { "reader", 12, 120 };

	assert_equal(period_of_reader(&reader, 1, 40), SV_UNKNOWN);
	assert_equal(period_of_reader(&reader, 40, 4), US(PERIOD_US));
	assert_equal(period_of_reader(&reader, 40, 1), US(PERIOD_US));
	assert_equal(period_of_reader(&ctl, 1, 40), US(300));
}

static void start_timerfd(int64_t us, int64_t expiry_us)
{
	const int64_t expiry_ns = US(expiry_us) + KERNEL_ORIGIN_S * US(1000000);

	kernel_event(
		&kernel, us, 0,
		"hrtimer_start: hrtimer=00000000c0ffee00 function=timerfd_tmrproc expires=%" PRId64
		" softexpires=%" PRId64 " mode=ABS",
		expiry_ns, expiry_ns);
}

/* The thread starts its timer that long into each job, which takes 1 ms. */
static void add_timerfd_jobs(int64_t first, int64_t last, int64_t start_after_us)
{
	for (int64_t n = first; n <= last; n++) {
		dispatch(n * PERIOD_US + 5, &ctl);
		start_timerfd(n * PERIOD_US + start_after_us, (n + 1) * PERIOD_US);
		kernel_switch(&kernel, n * PERIOD_US + 1000, 0, "S", NULL);
	}
}

TEST(a_read_of_a_timerfd_that_has_expired_starts_a_job_with_no_wakeup)
{
	add_tick(0);
	add_timerfd_jobs(1, 4, 20);
	dispatch(50005, &ctl);
	start_timerfd(50020, 60000);
	start_timerfd(73000, 80000);
	start_timerfd(86000, 90000);
	kernel_switch(&kernel, 87000, 0, "S", NULL);
	add_timerfd_jobs(9, 9, 20);
	assert_contains(periodic_jobs(), " 40..41= 50..73! 60..86! 80..87! 90..91=");
}

TEST(a_timerfd_that_is_set_to_a_past_time_ends_a_job_with_or_without_a_wakeup)
{
	add_tick(0);
	add_timerfd_jobs(1, 4, 990);
	dispatch(50005, &ctl);
	start_timerfd(73000, 60000);
	kernel_timer(&kernel, 73005, 0, &ctl);
	start_timerfd(74000, 70000);
	start_timerfd(74990, 80000);
	kernel_switch(&kernel, 75000, 0, "S", NULL);
	add_timerfd_jobs(8, 8, 990);
	assert_contains(periodic_jobs(), " 40..41= 50..73! 60..74! 70..75 80..81=");
}

TEST(catch_ups_that_are_too_few_for_every_release_are_reads_of_a_timerfd)
{
	begin_with(4, &ctl);
	kernel_burst(&kernel, 50000, 73000, &ctl);
	kernel_burst(&kernel, 73015, 74000, &ctl);
	kernel_burst(&kernel, 74015, 75000, &ctl);
	kernel_burst(&kernel, 80000, 103000, &ctl);
	kernel_burst(&kernel, 103015, 116000, &ctl);
	kernel_burst(&kernel, 116015, 128000, &ctl);
	kernel_burst(&kernel, 128015, 129000, &ctl);
	add_jobs(13, 14, 0);
	assert_contains(periodic_jobs(),
			" 50..73! 60..74! 70..75 80..103! 90..116! 110..128! 120..129! 130..131");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(a_lock_does_not_split_a_job, forget),
		cmocka_unit_test_teardown(a_wait_for_a_disk_is_inside_its_job, forget),
		cmocka_unit_test_teardown(a_device_does_not_release_a_thread_that_a_timer_does,
					  forget),
		cmocka_unit_test_teardown(a_loop_that_only_ever_blocks_is_released_by_those_wakeups,
					  forget),
		cmocka_unit_test_teardown(a_given_period_does_not_force_a_grid_on_a_relative_sleep,
					  forget),
		cmocka_unit_test_teardown(
			a_late_timer_is_part_of_the_response_after_a_relative_sleep, forget),
		cmocka_unit_test_teardown(a_recorded_expiry_is_the_release, forget),
		cmocka_unit_test_teardown(an_expiry_is_moved_to_the_clock_of_the_trace, forget),
		cmocka_unit_test_teardown(an_expiry_on_an_unknown_clock_is_not_used, forget),
		cmocka_unit_test_teardown(timerlat_records_its_releases, forget),
		cmocka_unit_test_teardown(a_brief_sleep_is_a_catch_up_and_a_long_one_skips_releases,
					  forget),
		cmocka_unit_test_teardown(a_late_timer_does_not_move_the_release, forget),
		cmocka_unit_test_teardown(the_prompt_timers_set_the_phase_though_most_are_late,
					  forget),
		cmocka_unit_test_teardown(a_period_of_zero_does_not_pass_a_late_timer, forget),
		cmocka_unit_test_teardown(a_last_burst_off_the_rhythm_is_no_job, forget),
		cmocka_unit_test_teardown(a_thread_that_gets_the_id_of_another_has_its_jobs_counted,
					  forget),
		cmocka_unit_test_teardown(a_job_that_is_ended_by_an_exit_counts, forget),
		cmocka_unit_test_teardown(a_job_that_is_stuck_in_state_d_has_missed, forget),
		cmocka_unit_test_teardown(a_job_under_way_at_the_start_counts_if_it_is_late_anyway,
					  forget),
		cmocka_unit_test_teardown(
			a_thread_that_is_born_in_the_trace_has_no_job_before_its_loop, forget),
		cmocka_unit_test_teardown(a_thread_that_never_wakes_again, forget),
		cmocka_unit_test_teardown(a_thread_that_sleeps_through_releases, forget),
		cmocka_unit_test_teardown(a_thread_that_never_sleeps_has_missed, forget),
		cmocka_unit_test_teardown(a_thread_with_no_jobs, forget),
		cmocka_unit_test_teardown(a_trace_with_no_wakeups, forget),
		cmocka_unit_test_teardown(timers_that_a_kernel_thread_always_runs_late, forget),
		cmocka_unit_test_teardown(a_yield_loop_without_its_calls, forget),
		cmocka_unit_test_teardown(
			a_throttled_yield_loop_loses_a_period_and_gains_no_backlog, forget),
		cmocka_unit_test_teardown(a_nap_is_no_end_and_a_long_call_skips_releases, forget),
		cmocka_unit_test_teardown(a_stage_of_a_pipeline_is_released_by_its_wakeups, forget),
		cmocka_unit_test_teardown(a_wakeup_by_another_than_its_releaser_may_continue_a_job,
					  forget),
		cmocka_unit_test_teardown(a_period_is_found_from_five_prompt_wakeups, forget),
		cmocka_unit_test_teardown(a_period_shorter_than_a_brief_wait_is_found, forget),
		cmocka_unit_test_teardown(jobs_that_touch_a_gap_are_left_out, forget),
		cmocka_unit_test_teardown(found_periods_give_the_true_misses, forget),
		cmocka_unit_test_teardown(random_wakeups_have_no_period, forget),
		cmocka_unit_test_teardown(
			a_wakeup_before_a_phase_that_was_learnt_late_is_still_a_release, forget),
		cmocka_unit_test_teardown(a_nap_that_ends_just_before_a_release_is_none, forget),
		cmocka_unit_test_teardown(one_stray_wakeup_does_not_move_the_phase, forget),
		cmocka_unit_test_teardown(a_new_phase_is_followed_but_inconclusive, forget),
		cmocka_unit_test_teardown(a_few_late_timers_are_no_new_phase, forget),
		cmocka_unit_test_teardown(work_before_the_loop_does_not_set_the_phase, forget),
		cmocka_unit_test_teardown(a_thread_that_is_always_late_keeps_its_jobs_when_it_exits,
					  forget),
		cmocka_unit_test_teardown(a_name_counts_from_the_start_if_it_comes_early, forget),
		cmocka_unit_test_teardown(a_child_does_not_keep_the_parameters_of_its_parents_name,
					  forget),
		cmocka_unit_test_teardown(a_miss_waits_for_a_processor_that_starts_late, forget),
		cmocka_unit_test_teardown(the_sample, forget),
		cmocka_unit_test_teardown(catch_ups_show_the_releases_between_sleeps, forget),
		cmocka_unit_test_teardown(a_brief_nap_early_in_each_job_is_no_release, forget),
		cmocka_unit_test_teardown(
			regular_catch_ups_may_be_naps_and_then_the_gate_does_not_pass, forget),
		cmocka_unit_test_teardown(
			replenishments_show_the_period_of_a_thread_that_never_sleeps, forget),
		cmocka_unit_test_teardown(
			a_budget_that_usual_jobs_outgrow_is_to_blame_and_not_one_overrun, forget),
		cmocka_unit_test_teardown(a_burst_of_messages_gives_a_normal_thread_no_period,
					  forget),
		cmocka_unit_test_teardown(half_of_the_jobs_may_overrun, forget),
		cmocka_unit_test_teardown(
			recorded_expiries_show_the_period_of_a_thread_that_only_catches_up, forget),
		cmocka_unit_test_teardown(
			a_read_of_a_timerfd_that_has_expired_starts_a_job_with_no_wakeup, forget),
		cmocka_unit_test_teardown(
			a_timerfd_that_is_set_to_a_past_time_ends_a_job_with_or_without_a_wakeup,
			forget),
		cmocka_unit_test_teardown(
			catch_ups_that_are_too_few_for_every_release_are_reads_of_a_timerfd,
			forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
