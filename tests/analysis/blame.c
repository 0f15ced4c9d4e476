/* Who woke a blocked job, and what that task was doing meanwhile. */
#include "analysis/explain/evidence.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"

static const struct thread hi = { "hi", 1, 19 }, mid = { "mid", 2, 49 }, lo = { "lo", 3, 79 },
			   top = { "top", 4, 9 }, disk = { "disk", 5, 120 };

static struct kernel kernel;
static struct sv_explanation *why;
static const struct sv_blame *blame;

static int forget(void **state)
{
	(void)state;
	sv_explanation_free(why);
	why = NULL;
	kernel_free(&kernel);
	return 0;
}

static uint32_t task_of(const struct thread *thread)
{
	return sv_idmap_find(&kernel.trace->run.registry.task_ids, thread->tid);
}

static void explain_with(struct sv_options *options, int64_t job)
{
	struct sv_trace *trace = kernel_load(&kernel, options);
	struct sv_run *run = &trace->run;
	struct sv_evidence evidence;
	struct sv_job copy;
	struct sv_error error;

	why = sv_explanation_of_job(trace, hi.tid, job, &error);
	if (!why)
		FAIL("%s", error.text);
	REQUIRE(sv_gather_evidence(run, sv_run_job(run, task_of(&hi), job, &copy), &evidence));
	REQUIRE(sv_gather_details(run, SV_NAMED_INTERFERERS, &evidence));
	blame = evidence.blame;
}

static void explain(int64_t job)
{
	explain_with(OPTIONS("period", "hi=100ms"), job);
}

static void start_and_sleep(int64_t us, const struct thread *thread)
{
	kernel_switch(&kernel, us, 0, "R", thread);
	kernel_switch(&kernel, us + 10, 0, "S", NULL);
}

/* hi is released at 100 ms, and at 101 ms blocks and leaves processor 0 to that thread. */
static void block_hi(const struct thread *next)
{
	for (int64_t us = 25000; us < 100000; us += 25000)
		kernel_burst(&kernel, us, us + 2000, &hi);
	kernel_switch(&kernel, 90000, 0, "R", next);
	kernel_timer(&kernel, 100000, 0, &hi);
	kernel_switch(&kernel, 100000, 0, "R", &hi);
	kernel_switch(&kernel, 101000, 0, "S", next);
}

static void finish_hi(int64_t woken_us)
{
	kernel_wake(&kernel, woken_us, 0, &hi);
	kernel_switch(&kernel, woken_us, 0, "R", &hi);
	kernel_switch(&kernel, woken_us + 1000, 0, "S", NULL);
	explain_with(OPTIONS("period", "hi=25ms"), 4);
}

static void preempt_lo_with(const struct thread *thread)
{
	block_hi(&lo);
	kernel_switch(&kernel, 103000, 0, "R", thread);
	kernel_switch(&kernel, 133000, 0, "S", &lo);
	finish_hi(135000);
}

TEST(a_priority_inversion)
{
	preempt_lo_with(&mid);
	assert_equal(why->cause, SV_CAUSE_BLOCKED);
	assert_equal(why->diagnosis->root_cause, SV_ROOT_PRIORITY_INVERSION);
	assert_equal(why->diagnosis->culprit_task, mid.tid);
	assert_string_equal(
		why->summary,
		"It was blocked for 30 ms: mid (FIFO 50) held up its waker lo (FIFO 20), in a priority inversion.");
	assert_string_equal(
		why->blocked_text,
		"It slept for 34 ms, and was woken at 135.000 ms by lo. Meanwhile lo (FIFO 20) ran for 4 ms and waited 30 ms behind mid (FIFO 50).");
}

TEST(a_thread_that_outranks_the_job_makes_no_inversion)
{
	preempt_lo_with(&top);
	assert_equal(why->diagnosis->root_cause, SV_ROOT_PREEMPTED);
	assert_equal(why->diagnosis->culprit_task, top.tid);
	assert_equal(blame->links[0].interferers[0].task, task_of(&top));
}

TEST(an_inherited_priority)
{
	block_hi(&lo);
	kernel_event(&kernel, 101000, 0, "sched_pi_setprio: comm=lo pid=3 oldprio=79 newprio=19");
	finish_hi(109000);
	assert_true(blame->links[0].boosted);
	assert_equal(blame->links[0].priority, hi.priority);
	assert_equal(blame->links[0].running_ns, US(8000));
	assert_contains(why->blocked_text, "boosted to FIFO 80");
}

TEST(wakers_are_followed_to_an_interrupt)
{
	block_hi(&lo);
	kernel_switch(&kernel, 102000, 0, "D", &disk);
	kernel_switch(&kernel, 103000, 0, "D", NULL);
	kernel_timer(&kernel, 123000, 0, &disk);
	kernel_switch(&kernel, 123000, 0, "R", &disk);
	kernel_wake(&kernel, 124000, 0, &lo);
	kernel_switch(&kernel, 124000, 0, "S", &lo);
	finish_hi(125000);
	assert_equal(blame->link_count, 2);
	assert_equal(blame->links[0].task, task_of(&lo));
	assert_equal(blame->links[0].blocked_ns, US(22000));
	assert_equal(blame->links[1].task, task_of(&disk));
	assert_equal(blame->links[1].blocked_ns, US(20000));
	assert_equal(blame->links[1].sleep.waker, SV_NONE);
	assert_contains(why->blocked_text, "123.000 ms by a timer or other interrupt");
}

TEST(an_inversion_down_a_chain)
{
	block_hi(&lo);
	kernel_switch(&kernel, 102000, 0, "S", &disk);
	kernel_switch(&kernel, 103000, 0, "R", &mid);
	kernel_switch(&kernel, 123000, 0, "S", &disk);
	kernel_wake(&kernel, 124000, 0, &lo);
	kernel_switch(&kernel, 124000, 0, "S", &lo);
	finish_hi(125000);
	assert_equal(blame->links[1].task, task_of(&disk));
	assert_equal(why->diagnosis->root_cause, SV_ROOT_PRIORITY_INVERSION);
	assert_equal(why->diagnosis->culprit_task, mid.tid);
}

TEST(a_waker_is_not_followed_through_lost_events)
{
	kernel_switch(&kernel, 5, 1, "R", &lo);
	block_hi(NULL);
	sv_text_add(&kernel.text, "CPU:1 [LOST 9 EVENTS]\n");
	kernel_wake(&kernel, 120000, 1, &hi);
	kernel_switch(&kernel, 120000, 0, "R", &hi);
	kernel_switch(&kernel, 121000, 0, "S", NULL);
	explain_with(OPTIONS("period", "hi=25ms"), 4);
	assert_equal(blame->link_count, 1);
	assert_true(blame->links[0].unseen);
	assert_contains(why->blocked_text, "lost");
}

TEST(a_late_timer_is_measured_from_an_estimated_release)
{
	start_and_sleep(10, &hi);
	kernel_burst(&kernel, 100000, 101000, &hi);
	kernel_burst(&kernel, 200000, 201000, &hi);
	kernel_burst(&kernel, 307000, 308000, &hi);
	kernel_burst(&kernel, 400000, 401000, &hi);
	explain(3);
	assert_equal(why->cause, SV_CAUSE_LATE_RELEASE);
	assert_equal(why->release_delay_ns, US(7000));
	assert_contains(why->summary, "~7 ms late");
	assert_contains(why->blocked_text, "It slept on for ~7 ms after its release");
}

TEST(a_holder_that_was_given_a_deadline_still_shows_its_priority)
{
	struct sv_error error;

	start_and_sleep(10, &hi);
	start_and_sleep(30, &top);
	kernel_timer(&kernel, 90000, 0, &top);
	kernel_switch(&kernel, 90000, 0, "R", &top);
	kernel_timer(&kernel, 100000, 0, &hi);
	kernel_switch(&kernel, 105000, 0, "S", &hi);
	kernel_switch(&kernel, 106000, 0, "S", NULL);
	why = sv_explanation_of_job(kernel_load(&kernel, OPTIONS("period", "*=100ms")), hi.tid, 1,
				    &error);
	assert_non_null(why);
	assert_contains(why->waiting_text, "held by top for 5 ms (FIFO 90).");
}

TEST(holders_show_their_priority)
{
	start_and_sleep(10, &hi);
	kernel_switch(&kernel, 90000, 0, "R", &top);
	kernel_timer(&kernel, 100000, 0, &hi);
	kernel_switch(&kernel, 105000, 0, "S", &hi);
	kernel_switch(&kernel, 106000, 0, "S", NULL);
	explain(1);
	assert_string_equal(
		why->waiting_text,
		"The processors it could use were held by top for 5 ms (FIFO 90). Its own priority was FIFO 80.");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(a_priority_inversion, forget),
		cmocka_unit_test_teardown(a_thread_that_outranks_the_job_makes_no_inversion,
					  forget),
		cmocka_unit_test_teardown(an_inherited_priority, forget),
		cmocka_unit_test_teardown(wakers_are_followed_to_an_interrupt, forget),
		cmocka_unit_test_teardown(an_inversion_down_a_chain, forget),
		cmocka_unit_test_teardown(a_waker_is_not_followed_through_lost_events, forget),
		cmocka_unit_test_teardown(a_late_timer_is_measured_from_an_estimated_release,
					  forget),
		cmocka_unit_test_teardown(
			a_holder_that_was_given_a_deadline_still_shows_its_priority, forget),
		cmocka_unit_test_teardown(holders_show_their_priority, forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
