/* Each root cause on a trace that has just that one, and on a near twin where it must not be named.
 */
#include "analysis/findings/findings.h"
#include "tests/support/kernel.h"
#include "tests/support/script.h"
#include "tests/support/unit.h"

/* ctl runs for 2 ms of every 10 on processor 0. Each fault tells the job that is released at DUE.
 */
enum {
	PERIOD = 10000,
	WORK = 2000,
	DUE = 120 * PERIOD,
	LATE_BY = 6000,
};

static const struct thread hog = { "hog", 2, 9 }, peer = { "peer", 3, 19 }, mid = { "mid", 4, 49 },
			   low = { "low", 5, 79 }, logger = { "logger", 6, 120 },
			   ktimers = { "ktimers/0", 7, 98 };
static struct thread ctl = { "ctl", 1, 19 };
static struct kernel kernel;

static void run(int64_t us, const char *state, const struct thread *next)
{
	kernel_switch(&kernel, DUE + us, 0, state, next);
}

static void timer(int64_t us, const struct thread *woken)
{
	kernel_timer(&kernel, DUE + us, 0, woken);
}

static void event(int64_t us, const char *text)
{
	kernel_event(&kernel, DUE + us, 0, "%s", text);
}

static void start(int64_t us, const struct thread *thread)
{
	timer(us, thread);
	run(us, "R", thread);
}

/* Whatever runs goes to sleep, and ctl does its work. */
static void hand_over(int64_t us)
{
	run(us, kernel.running[0] ? "S" : "R", &ctl);
	run(us + WORK, "S", NULL);
}

static void handler(int64_t from_us, int64_t to_us)
{
	event(from_us, "irq_handler_entry: irq=3 name=eth0");
	event(to_us, "irq_handler_exit: irq=3 ret=handled");
}

static void wait_behind(const struct thread *holder)
{
	start(-500, holder);
	timer(0, &ctl);
	hand_over(LATE_BY);
}

static void behind_a_higher(void)
{
	wait_behind(&hog);
}

static void behind_an_equal(void)
{
	wait_behind(&peer);
}

/* logger is due to be preempted from the wake-up on, and itself logs an event at that time. */
static void behind_a_flagged_lower(int64_t logged_us)
{
	start(-500, &logger);
	timer(0, &ctl);
	kernel_add_head(&kernel, DUE + 5, 0, "dNh2.");
	sv_text_add(&kernel.text, "softirq_raise: vec=7 [action=SCHED]\n");
	kernel_add_head(&kernel, DUE + logged_us, 0, ".N.1.");
	sv_text_add(&kernel.text, "kfree: ptr=0\n");
	hand_over(LATE_BY);
}

static void behind_a_lower_that_runs_on(void)
{
	behind_a_flagged_lower(LATE_BY / 2);
}

/* A handler that is not recorded may have taken the time. */
static void behind_a_lower_that_is_seen_only_at_last(void)
{
	behind_a_flagged_lower(LATE_BY - 10);
}

static void behind_a_lower(void)
{
	wait_behind(&logger);
}

static void behind_a_handler_on_a_lower(void)
{
	start(-500, &logger);
	timer(0, &ctl);
	handler(10, LATE_BY);
	hand_over(LATE_BY);
}

static void long_job(void)
{
	start(0, &ctl);
	run(WORK + LATE_BY, "S", NULL);
}

static void long_job_with_a_handler(void)
{
	start(0, &ctl);
	handler(500, 500 + LATE_BY);
	run(WORK + LATE_BY, "S", NULL);
}

static void long_job_with_faults(int64_t count)
{
	start(0, &ctl);
	for (int64_t i = 0; i < count; i++)
		event(1000 + 20 * i, "page_fault_user: address=0x1000 ip=0x4000 error_code=0x6");
	run(WORK + LATE_BY, "S", NULL);
}

static void long_job_with_many_faults(void)
{
	long_job_with_faults(300);
}

static void long_job_with_two_faults(void)
{
	long_job_with_faults(2);
}

static void late_timer_on_a_thread(void)
{
	start(-500, &logger);
	timer(LATE_BY, &ctl);
	hand_over(LATE_BY);
}

static void late_timer_behind_a_handler(void)
{
	start(-500, &logger);
	handler(-100, LATE_BY - 10);
	timer(LATE_BY, &ctl);
	hand_over(LATE_BY);
}

static void late_timer_on_idle(void)
{
	timer(LATE_BY, &ctl);
	hand_over(LATE_BY);
}

static void timer_thread_behind(const struct thread *holder)
{
	start(-500, holder);
	timer(0, &ktimers);
	run(LATE_BY - 10, "S", &ktimers);
	kernel_softirq(&kernel, DUE + LATE_BY, 0, &ctl);
	hand_over(LATE_BY);
}

static void timer_thread_behind_a_lower(void)
{
	timer_thread_behind(&mid);
}

static void timer_thread_behind_a_higher(void)
{
	timer_thread_behind(&hog);
}

/* ctl sleeps midway until `low` wakes it. Another thread may have the processor meanwhile. */
static void wait_for_lock(const struct thread *other)
{
	start(-500, &low);
	start(0, &ctl);
	run(1000, "S", &low);
	if (other) {
		start(1200, other);
		run(800 + LATE_BY, "S", &low);
	}
	kernel_wake(&kernel, DUE + 1000 + LATE_BY, 0, &ctl);
	run(1000 + LATE_BY, "S", &ctl);
	run(WORK + LATE_BY, "S", NULL);
}

static void lock_held_for_long(void)
{
	wait_for_lock(NULL);
}

static void lock_holder_preempted(void)
{
	wait_for_lock(&mid);
}

static void sleep_in_d(const char *before, const char *after)
{
	start(0, &ctl);
	if (before)
		event(990, before);
	run(1000, "D", NULL);
	timer(1000 + LATE_BY, &ctl);
	if (after)
		event(1000 + LATE_BY, after);
	run(1000 + LATE_BY, "R", &ctl);
	run(WORK + LATE_BY, "S", NULL);
}

static void bare_state_d(void)
{
	sleep_in_d(NULL, NULL);
}

static void disk_request(void)
{
	sleep_in_d("block_rq_issue: 254,16 RS 4096 () 14848 + 8 [ctl]", NULL);
}

static void blocked_reason(void)
{
	sleep_in_d(NULL, "sched_blocked_reason: pid=1 iowait=1 caller=folio_wait_bit+0x1c/0x40");
}

static void major_fault(void)
{
	sleep_in_d("page_fault_user: address=0x1000 ip=0x4000 error_code=0x4", NULL);
}

/* `low` has the processor between ctl's jobs, and leaves it in that state just before DUE. */
static void spin_until_due(const char *state)
{
	run(-500, state, &logger);
	timer(0, &ctl);
	run(LATE_BY, "S", &ctl);
	run(WORK + LATE_BY, "S", NULL);
}

static void spinner_gives_way(void)
{
	spin_until_due("R");
}

static void spinner_sleeps(void)
{
	spin_until_due("S");
}

static void put_off_an_idle_processor(void)
{
	start(0, &ctl);
	run(1000, "R", NULL);
	run(1000 + LATE_BY, "R", &ctl);
	run(WORK + LATE_BY, "S", NULL);
}

static void put_off_after_more_work(void)
{
	start(0, &ctl);
	run(2500, "R", NULL);
	run(7000, "R", &ctl);
	run(8000, "S", NULL);
}

static void slow_to_leave_idle(void)
{
	timer(0, &ctl);
	hand_over(3500);
}

struct trial {
	void (*fault)(void);
	int priority;
	enum sv_root_cause root_cause;
	const char *culprit;
	bool certain;
	enum sv_cause cause;
	const char *words; /* that the summary must have, or NULL */
};

static void write_trace(const struct trial *trial)
{
	const struct thread *between =
		trial->fault == spinner_gives_way || trial->fault == spinner_sleeps ? &low : NULL;

	kernel_free(&kernel);
	ctl.priority = trial->priority;
	for (int64_t us = PERIOD - DUE; us < 20 * (int64_t)PERIOD; us += PERIOD) {
		if (us == 0) {
			trial->fault();
			continue;
		}
		start(us, &ctl);
		run(us + WORK, "S", us < 0 ? between : NULL);
	}
}

static void check_diagnosis(const struct sv_diagnosis *found, const struct trial *trial,
			    const char *summary)
{
	if (found->root_cause != trial->root_cause)
		FAIL("%s, not %s: %s", sv_root_cause_name(found->root_cause),
		     sv_root_cause_name(trial->root_cause), summary);
	assert_string_equal(found->culprit ? found->culprit : "", trial->culprit);
	assert_equal(found->certain, trial->certain);
	assert_equal(strstr(summary, "probably") == NULL, trial->certain);
	assert_equal(strstr(found->remedy, "To be sure") == NULL, trial->certain);
}

/* With a deadline the job is a miss, and with none the same delay is a finding. */
static void check(struct trial trial)
{
	struct sv_error error;

	write_trace(&trial);

	struct sv_explanation *why =
		sv_explanation_of_job(kernel_load(&kernel, OPTIONS("deadline", "ctl=5ms")), ctl.tid,
				      DUE / PERIOD, &error);

	REQUIRE(why);
	assert_equal(sv_metrics_totals(sv_trace_metrics(kernel.trace))->deadline_misses, 1);
	check_diagnosis(why->diagnosis, &trial, why->summary);
	assert_equal(why->cause, trial.cause);
	if (trial.words)
		assert_contains(why->summary, trial.words);
	sv_explanation_free(why);

	const struct sv_findings *findings =
		sv_run_findings(&kernel_load(&kernel, NULL)->run, SV_ALL_FINDINGS);

	REQUIRE(findings && findings->list.count);
	assert_equal(findings->list.items->info.kind, SV_FINDING_LATE);
	assert_equal(findings->list.items->info.task, ctl.tid);
	assert_equal(findings->list.items->info.count, 1);
	assert_equal(findings->list.items->info.time_ns, US(DUE));
	check_diagnosis(findings->list.items->info.diagnosis, &trial,
			findings->list.items->info.summary);
}

#define CHECK(fault, priority, root, culprit, certain, cause, words)                               \
	check((struct trial){ fault, priority, SV_ROOT_##root, culprit, certain, SV_CAUSE_##cause, \
			      words })

enum {
	DEADLINE_CLASS = -1,
	FIFO_80 = 19,
	NICE_0 = 120
};

TEST(the_holders_rank_tells_preemption_from_a_peer_and_from_preemption_off)
{
	CHECK(behind_a_higher, FIFO_80, PREEMPTED, "hog", true, INTERFERENCE, "waited 6 ms");
	CHECK(behind_an_equal, FIFO_80, SAME_PRIORITY, "peer", true, INTERFERENCE, NULL);
	CHECK(behind_a_lower, FIFO_80, PREEMPTION_OFF, "logger", false, INTERFERENCE, NULL);
	CHECK(behind_a_lower_that_runs_on, FIFO_80, PREEMPTION_OFF, "logger", true, INTERFERENCE,
	      NULL);
	CHECK(behind_a_lower_that_is_seen_only_at_last, FIFO_80, PREEMPTION_OFF, "logger", false,
	      INTERFERENCE, NULL);
	CHECK(behind_a_lower, NICE_0, SAME_PRIORITY, "logger", true, INTERFERENCE, NULL);
	CHECK(behind_a_handler_on_a_lower, FIFO_80, INTERRUPT, "irq 3 eth0", true, INTERRUPTS,
	      NULL);
}

TEST(handlers_and_faults_are_no_overrun)
{
	CHECK(long_job, FIFO_80, OVERRUN, "ctl", true, OVERRUN, "4 times");
	CHECK(long_job_with_a_handler, FIFO_80, INTERRUPT, "irq 3 eth0", true, INTERRUPTS,
	      "lost 6 ms");
	CHECK(long_job_with_many_faults, FIFO_80, PAGE_FAULTS, "", true, OVERRUN, "300");
	CHECK(long_job_with_two_faults, FIFO_80, OVERRUN, "ctl", true, OVERRUN, NULL);
}

TEST(a_late_timer_is_put_down_to_what_had_its_processor)
{
	CHECK(late_timer_on_a_thread, FIFO_80, INTERRUPTS_OFF, "logger", false, LATE_RELEASE,
	      "6 ms late");
	CHECK(late_timer_behind_a_handler, FIFO_80, INTERRUPT, "irq 3 eth0", true, LATE_RELEASE,
	      NULL);
	CHECK(late_timer_on_idle, FIFO_80, STALLED, "", false, LATE_RELEASE, NULL);
	CHECK(timer_thread_behind_a_lower, FIFO_80, PRIORITY_INVERSION, "mid", true, LATE_RELEASE,
	      "ktimers/0");
	CHECK(timer_thread_behind_a_higher, FIFO_80, PREEMPTED, "hog", true, LATE_RELEASE, NULL);
}

TEST(a_sleep_is_followed_to_its_waker)
{
	CHECK(lock_held_for_long, FIFO_80, BLOCKED, "low", true, BLOCKED, NULL);
	CHECK(lock_holder_preempted, FIFO_80, PRIORITY_INVERSION, "mid", true, BLOCKED, "low");
}

TEST(state_d_is_named_by_the_events_around_it)
{
	CHECK(bare_state_d, FIFO_80, IO, "", false, BLOCKED, NULL);
	CHECK(disk_request, FIFO_80, IO, "", true, BLOCKED, "254,16");
	CHECK(blocked_reason, FIFO_80, IO, "", true, BLOCKED, "folio_wait_bit.");
	CHECK(major_fault, FIFO_80, PAGE_FAULTS, "", true, BLOCKED, NULL);
}

TEST(throttling_needs_a_real_time_thread_that_gave_way)
{
	CHECK(spinner_gives_way, FIFO_80, RT_THROTTLING, "low", false, INTERFERENCE, NULL);
	CHECK(spinner_sleeps, FIFO_80, PREEMPTION_OFF, "logger", false, INTERFERENCE, NULL);
}

TEST(an_idle_processor_means_a_quota_a_budget_or_a_stall)
{
	CHECK(put_off_an_idle_processor, NICE_0, CPU_QUOTA, "", false, UNDISPATCHED, NULL);
	CHECK(slow_to_leave_idle, NICE_0, STALLED, "", false, UNDISPATCHED, NULL);
	CHECK(put_off_an_idle_processor, DEADLINE_CLASS, BUDGET, "", true, THROTTLED, NULL);
	CHECK(put_off_after_more_work, DEADLINE_CLASS, OVERRUN, "ctl", true, THROTTLED, "budget");
}

/* Of task 1's job, whose deadline is 5 ms. */
static void check_simulated(const char *text, int64_t job, enum sv_root_cause root_cause,
			    int64_t culprit, int64_t culprit_job, enum sv_cause cause)
{
	struct sv_options *options = OPTIONS("time-unit", "ms", "deadline", "1=5ms");
	struct sv_trace *trace = load_text(text, options);
	struct sv_error error;
	struct sv_explanation *why = sv_explanation_of_job(trace, 1, job, &error);

	REQUIRE(why && why->job.missed);
	assert_string_equal(sv_root_cause_name(why->diagnosis->root_cause),
			    sv_root_cause_name(root_cause));
	assert_equal(why->diagnosis->culprit_task, culprit);
	assert_equal(why->diagnosis->culprit_job, culprit_job);
	assert_equal(why->cause, cause);
	assert_equal(why->idle_ns > 0, cause == SV_CAUSE_UNDISPATCHED);
	sv_explanation_free(why);
	sv_trace_free(trace);
	sv_options_free(options);
}

TEST(a_simulators_stall_is_not_idle)
{
	check_simulated(SCRIPT(ARRIVE(0, 1), RECORD(0, "proc_change", FIELD(cpu, 0)), RUN(4, 1, 0),
			       FINISH(6, 1)),
			1, SV_ROOT_STALLED, SV_UNKNOWN, SV_UNKNOWN, SV_CAUSE_STALLED);
	check_simulated(SCRIPT(ARRIVE(0, 1), RECORD(0, "proc_change", FIELD(cpu, 0)), IDLE(0.1, 0),
			       RUN(4, 1, 0), FINISH(6, 1)),
			1, SV_ROOT_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN, SV_CAUSE_UNDISPATCHED);
}

TEST(a_job_that_did_its_wcet_in_time_overran_however_long_it_waited)
{
	check_simulated(SCRIPT(SERVER(0, 1, 10, 0.1), ARRIVE(0, 1), JOB(0, 3.5, 2), RUN(3.5, 1, 0),
			       FINISH(5.5, 1)),
			1, SV_ROOT_OVERRUN, 1, 1, SV_CAUSE_INTERFERENCE);
	check_simulated(SCRIPT(SERVER(0, 1, 10, 0.1), ARRIVE(0, 1), JOB(0, 4.5, 2), RUN(4.5, 1, 0),
			       FINISH(6.5, 1)),
			1, SV_ROOT_PREEMPTED, 2, 1, SV_CAUSE_INTERFERENCE);
}

/* Job 1 overruns, and leaves the server a deadline of 40 where job 2 would have had 20. */
#define POSTPONED                                                                                  \
	SERVER(0, 1, 10, 0.1), ARRIVE(0, 1), RUN(0, 1, 0), EXHAUST(1, 1, 20), EXHAUST(2, 1, 30),   \
		EXHAUST(3, 1, 40), FINISH(3.5, 1), ARRIVE(10, 1)

TEST(a_postponed_server_deadline_is_put_down_to_the_job_that_overran)
{
	check_simulated(SCRIPT(POSTPONED, SERVER(10, 2, 30, 0.3), JOB(10, 15, 2), RUN(15, 1, 0),
			       FINISH(15.4, 1)),
			2, SV_ROOT_OVERRUN, 1, 1, SV_CAUSE_INTERFERENCE);
	check_simulated(SCRIPT(POSTPONED, SERVER(10, 2, 18, 0.7), JOB(10, 15, 2), RUN(15, 1, 0),
			       FINISH(15.4, 1)),
			2, SV_ROOT_PREEMPTED, 2, 1, SV_CAUSE_INTERFERENCE);
}

TEST(another_tasks_overrun_is_named)
{
	check_simulated(SCRIPT(ARRIVE(0, 1), SERVER(0, 2, 10, 0.1), JOB(0, 6, 2), RUN(6, 1, 0),
			       FINISH(7, 1)),
			1, SV_ROOT_OVERRUN, 2, 1, SV_CAUSE_INTERFERENCE);
	check_simulated(SCRIPT(ARRIVE(0, 1), SERVER(0, 2, 10, 0.6), JOB(0, 6, 2), RUN(6, 1, 0),
			       FINISH(7, 1)),
			1, SV_ROOT_PREEMPTED, 2, 1, SV_CAUSE_INTERFERENCE);
}

TEST(a_backlog_has_the_cause_of_the_job_that_began_it)
{
	check_simulated(SCRIPT(ARRIVE(0, 1), ARRIVE(0, 2), RUN(0, 2, 0), ARRIVE(5, 1),
			       FINISH(11, 2), RUN(11, 1, 0), FINISH(12, 1), RUN(12, 1, 0),
			       FINISH(13, 1)),
			2, SV_ROOT_PREEMPTED, 2, 1, SV_CAUSE_BACKLOG);
}

TEST(a_usual_job_may_not_fit_or_fit_only_at_full_speed)
{
	check_simulated(SCRIPT(JOB(0, 6, 1), JOB(10, 16, 1)), 2, SV_ROOT_OWN_WORK, SV_UNKNOWN,
			SV_UNKNOWN, SV_CAUSE_OWN_WORK);
	check_simulated(SCRIPT(CLOCK(0, 2000), JOB(0, 3, 1), CLOCK(10, 1000), JOB(10, 16, 1)), 2,
			SV_ROOT_LOW_FREQUENCY, SV_UNKNOWN, SV_UNKNOWN, SV_CAUSE_LOW_FREQUENCY);
}

static int forget(void **state)
{
	(void)state;
	kernel_free(&kernel);
	return 0;
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			the_holders_rank_tells_preemption_from_a_peer_and_from_preemption_off),
		cmocka_unit_test(handlers_and_faults_are_no_overrun),
		cmocka_unit_test(a_late_timer_is_put_down_to_what_had_its_processor),
		cmocka_unit_test(a_sleep_is_followed_to_its_waker),
		cmocka_unit_test(state_d_is_named_by_the_events_around_it),
		cmocka_unit_test(throttling_needs_a_real_time_thread_that_gave_way),
		cmocka_unit_test(an_idle_processor_means_a_quota_a_budget_or_a_stall),
		cmocka_unit_test(a_simulators_stall_is_not_idle),
		cmocka_unit_test(a_job_that_did_its_wcet_in_time_overran_however_long_it_waited),
		cmocka_unit_test(a_postponed_server_deadline_is_put_down_to_the_job_that_overran),
		cmocka_unit_test(another_tasks_overrun_is_named),
		cmocka_unit_test(a_backlog_has_the_cause_of_the_job_that_began_it),
		cmocka_unit_test(a_usual_job_may_not_fit_or_fit_only_at_full_speed),
	};

	return cmocka_run_group_tests(tests, NULL, forget);
}
