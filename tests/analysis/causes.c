/* Each cause of a late job, on a trace built to have just that one; then causes together. */
#include "output/explanations.h"
#include "tests/support/recording.h"
#include "tests/support/script.h"
#include "tests/support/unit.h"

#include <stdlib.h>

/* Two ordinary jobs of task 1, of 2 ms each. */
#define USUAL JOB(0, 2, 1) JOB(10, 12, 1)

static struct sv_options *options;
static struct sv_trace *trace;
static struct sv_explanation *explanation;

static int forget(void **state)
{
	(void)state;
	sv_explanation_free(explanation);
	sv_trace_free(trace);
	sv_options_free(options);
	explanation = NULL;
	trace = NULL;
	options = NULL;
	return 0;
}

static const struct sv_explanation *explain_with(struct sv_options *given, const char *text,
						 int64_t job)
{
	struct sv_error error;

	forget(NULL);
	options = given;
	trace = load_text(text, options);
	explanation = sv_explanation_of_job(trace, 1, job, &error);
	if (!explanation)
		FAIL("%s", error.text);
	return explanation;
}

/* A job of task 1, whose deadline is 5 ms. */
static const struct sv_explanation *explain(const char *text, int64_t job)
{
	return explain_with(OPTIONS("time-unit", "ms", "deadline", "1=5ms"), text, job);
}

TEST(overrun_against_the_median)
{
	const struct sv_explanation *why = explain(SCRIPT(USUAL, JOB(20, 26, 1)), 3);

	assert_equal(why->cause, SV_CAUSE_OVERRUN);
	assert_equal(why->job.lateness_ns, MS(1));
	assert_equal(why->median_running_ns, MS(2));
	assert_equal(why->wcet_ns, SV_UNKNOWN);
	assert_string_equal(why->summary,
			    "It overran, doing 3 times its usual work in 6 ms; it never waited.");
	assert_string_equal(why->running_text, "That time is 3 times the task's median of 2 ms.");
	assert_string_equal(why->waiting_text, "");
}

TEST(overrun_of_the_wcet)
{
	const struct sv_explanation *why = explain(SCRIPT(SERVER(0, 1, 10, 0.3), JOB(0, 6, 1)), 1);

	assert_equal(why->cause, SV_CAUSE_OVERRUN);
	assert_equal(why->wcet_ns, MS(3));
	assert_string_equal(why->summary,
			    "It overran its WCET of 3 ms, running 6 ms; it never waited.");
	assert_string_equal(
		why->running_text,
		"No other job of the task finished; its WCET is 3 ms, which it exceeded.");
}

TEST(rounding_is_no_overrun)
{
	assert_equal(explain(SCRIPT(SERVER(0, 1, 10, 0.3), JOB(0, 3.000001, 1)), 1)->cause,
		     SV_CAUSE_OWN_WORK);
}

/* 4 ms at 1000 MHz is 2 ms at the platform's 2000, which the trace never reaches. */
TEST(a_wcet_is_not_held_against_a_speed_below_the_platforms)
{
	const char *text = SCRIPT(SERVER(0, 1, 10, 0.3), ARRIVE(0, 1), RUN(0, 1, 0), CLOCK(0, 500),
				  CLOCK(2, 1000), EXHAUST(4, 1, 20), FINISH(5, 1));
	const struct path platform = scratch_file(
		"platform.json",
		"{\"clock_domains\": [{\"id\": 0, \"frequencies_mhz\": [500, 1000, 2000]}], \"processors\": [{\"clock_domain\": 0}]}");

	assert_equal(explain(text, 1)->cause, SV_CAUSE_LOW_FREQUENCY);
	assert_null(strstr(explanation->summary, "overran"));

	const struct sv_explanation *why =
		explain_with(OPTIONS("time-unit", "ms", "platform", platform.text), text, 1);

	assert_equal(why->running_at_top_ns, MS(2));
	assert_string_equal(
		why->summary,
		"It lost 3 ms: it ran at a low frequency (on average 800 of 2000 MHz).");
	assert_contains(why->running_text, "At the cluster's highest, 2000 MHz");
}

TEST(interference)
{
	const struct sv_explanation *why =
		explain(SCRIPT(USUAL, SERVER(20, 1, 30, 0.3), ARRIVE(20, 1), SERVER(20, 2, 24, 0.8),
			       ARRIVE(20, 2), SERVER(20, 3, 22, 0.5), JOB(20, 21, 3), RUN(21, 2, 0),
			       FINISH(24, 2), RUN(24, 1, 0), FINISH(26, 1)),
			3);

	assert_equal(why->cause, SV_CAUSE_INTERFERENCE);
	assert_equal(why->job.waiting_ns, MS(4));
	assert_equal(why->holder_count, 2);
	assert_equal(why->holders[0].task, 2);
	assert_equal(why->holders[0].held_ns, MS(3));
	assert_equal(why->holders[0].server_deadline_ns, MS(24));
	assert_string_equal(why->holders[1].name, "T3");
	assert_equal(why->idle_ns, 0);
	assert_string_equal(why->summary, "It waited 3 ms (of 4 ms in all): T2 outranked it.");
	assert_string_equal(why->running_text,
			    "That time is the task's median of 2 ms; its WCET is 3 ms.");
	assert_string_equal(
		why->waiting_text,
		"The processors it could use were held by T2 for 3 ms (server deadline 24.000 ms), T3 for 1 ms (deadline 22.000 ms). Its own server deadline was 30.000 ms.");
}

TEST(another_clusters_processors_are_not_its_to_use)
{
	const struct sv_explanation *why =
		explain(SCRIPT(RECORD(0, "proc_idled", FIELD(cpu, 0) FIELD(cluster_id, 0)),
			       RECORD(0, "proc_idled", FIELD(cpu, 1) FIELD(cluster_id, 1)),
			       RECORD(0, "task_placed", FIELD(tid, 1) FIELD(cluster_id, 0)),
			       ARRIVE(0, 1), JOB(0, 4, 2), RUN(4, 1, 0), FINISH(6, 1)),
			1);

	assert_equal(why->idle_ns, 0);
	assert_equal(why->cause, SV_CAUSE_INTERFERENCE);
	assert_equal(why->holder_count, 1);
	assert_equal(why->holders[0].task, 2);
}

TEST(backlog)
{
	const struct sv_explanation *why = explain(
		SCRIPT(USUAL, ARRIVE(20, 1), RUN(20, 1, 0), ARRIVE(25, 1), ARRIVE(30, 1),
		       FINISH(33, 1), RUN(33, 1, 0), FINISH(35, 1), RUN(35, 1, 0), FINISH(37, 1)),
		5);

	assert_equal(why->cause, SV_CAUSE_BACKLOG);
	assert_equal(why->job.backlog_ns, MS(5));
	assert_equal(why->behind_job, 4);
	assert_equal(why->first_job, 3);
	assert_equal(why->first_cause, SV_CAUSE_OVERRUN);
	assert_string_equal(
		why->summary,
		"It queued 5 ms behind its own late job 4, since job 3 overran, doing 6.5 times its usual work in 13 ms.");
	assert_string_equal(
		why->backlog_text,
		"Behind job 4. The first late job of this backlog was job 3, which overran.");
}

TEST(low_frequency)
{
	const struct sv_explanation *why =
		explain(SCRIPT(CLOCK(0, 2000), USUAL, CLOCK(20, 500), JOB(20, 28, 1)), 3);

	assert_equal(why->cause, SV_CAUSE_LOW_FREQUENCY);
	assert_float_equal(why->lowest_mhz, 500, 0);
	assert_float_equal(why->mean_mhz, 500, 0);
	assert_float_equal(why->top_mhz, 2000, 0);
	assert_equal(why->running_at_top_ns, MS(2));
	assert_equal(why->would_fit_at_top, 1);
	assert_string_equal(why->summary,
			    "It lost 6 ms: it ran at a low frequency (500 of 2000 MHz).");
	assert_contains(
		why->running_text,
		"At the highest seen, 2000 MHz, the same cycles take 2 ms, and would have fitted.");
}

/* Task 1 would have come before task 2, had its server's deadline not moved. */
TEST(throttled)
{
	const struct sv_explanation *why = explain(
		SCRIPT(SERVER(0, 1, 10, 0.3), ARRIVE(0, 1), RUN(0, 1, 0), SERVER(0, 2, 15, 0.5),
		       ARRIVE(0, 2), EXHAUST(1, 1, 20), PREEMPT(1, 1), RUN(1, 2, 0), FINISH(7, 2),
		       RUN(7, 1, 0), FINISH(8, 1)),
		1);

	assert_equal(why->cause, SV_CAUSE_THROTTLED);
	assert_equal(why->budget_exhaustions, 1);
	assert_equal(why->throttled_ns, MS(6));
	assert_string_equal(
		why->summary,
		"It waited 6 ms: its server's deadline had been postponed, though it had not overrun.");
	assert_contains(
		why->waiting_text,
		"Its budget ran out at 1.000 ms, moving its server deadline from 10.000 ms to 20.000 ms");
}

/* Task 2 would have come first anyway. */
TEST(a_spent_budget_is_not_blamed_for_an_earlier_deadline)
{
	const struct sv_explanation *why =
		explain(SCRIPT(SERVER(0, 1, 10, 0.3), ARRIVE(0, 1), RUN(0, 1, 0), EXHAUST(1, 1, 20),
			       SERVER(1, 2, 8, 0.9), PREEMPT(1, 1), JOB(1, 7, 2), RUN(7, 1, 0),
			       FINISH(8, 1)),
			1);

	assert_equal(why->throttled_ns, 0);
	assert_equal(why->cause, SV_CAUSE_INTERFERENCE);
	assert_equal(why->holders[0].held_ns, MS(6));
}

/* It waits 4 ms for task 2, overruns by 3 ms, and for that waits 2 ms for task 3. */
TEST(an_overrun_and_its_throttling_count_as_one)
{
	const struct sv_explanation *why =
		explain(SCRIPT(SERVER(0, 1, 10, 0.1), ARRIVE(0, 1), SERVER(0, 2, 5, 0.8),
			       SERVER(0, 3, 15, 0.2), ARRIVE(0, 3), JOB(0, 4, 2), RUN(4, 1, 0),
			       EXHAUST(5, 1, 20), PREEMPT(5, 1), RUN(5, 3, 0), FINISH(7, 3),
			       RUN(7, 1, 0), FINISH(10, 1)),
			1);

	assert_equal(why->throttled_ns, MS(2));
	assert_string_equal(
		why->summary,
		"It overran its WCET of 1 ms, running 4 ms; it also waited 4 ms (of 6 ms in all): T2 outranked it.");
}

TEST(undispatched)
{
	const struct sv_explanation *why =
		explain(SCRIPT(USUAL, ARRIVE(20, 1), RUN(24, 1, 0), FINISH(26, 1)), 3);

	assert_equal(why->cause, SV_CAUSE_UNDISPATCHED);
	assert_equal(why->idle_ns, MS(4));
	assert_equal(why->holder_count, 0);
	assert_string_equal(
		why->summary,
		"It waited 4 ms: a processor that it could use was idle, and the trace does not show why.");
}

TEST(a_brief_holder_is_not_blamed_for_a_long_sleep)
{
	const struct sv_explanation *why =
		explain(SCRIPT(USUAL, SLEEP(12, 0), ARRIVE(20, 1), JOB(29, 30, 2), RUN(30, 1, 0),
			       FINISH(32, 1)),
			3);

	assert_equal(why->cause, SV_CAUSE_UNDISPATCHED);
	assert_equal(why->asleep_ns, MS(9));
	assert_string_equal(why->summary, "It waited 9 ms: its processor was asleep.");
}

TEST(own_work)
{
	const struct sv_explanation *why = explain(SCRIPT(JOB(0, 7, 1), JOB(10, 17, 1)), 2);

	assert_equal(why->cause, SV_CAUSE_OWN_WORK);
	assert_equal(why->median_running_ns, MS(7));
	assert_string_equal(
		why->summary,
		"It ran for 7 ms, with no unusual amount of work, but its deadline allows only 5 ms; it never waited.");
}

TEST(own_work_is_judged_by_the_report_where_there_is_no_deadline)
{
	const struct sv_explanation *why = explain_with(
		OPTIONS("time-unit", "ms"),
		SCRIPT(ARRIVE(0, 1), JOB(0, 0.1, 2), RUN(0.1, 1, 0), LATE(5, 1), FINISH(9.1, 1)),
		1);

	assert_string_equal(why->summary, "It ran for 9 ms, but its deadline allows at most 5 ms.");
}

TEST(work_that_could_never_fit_is_told_beside_a_longer_wait)
{
	assert_string_equal(
		explain(SCRIPT(ARRIVE(0, 1), JOB(0, 20, 2), RUN(20, 1, 0), FINISH(26, 1)), 1)
			->summary,
		"It ran for 6 ms, but its deadline allows only 5 ms; it also waited 20 ms: T2 outranked it.");
}

TEST(unknown)
{
	const struct sv_explanation *why = explain(SCRIPT(ARRIVE(0, 1), FINISH(7, 1)), 1);

	assert_equal(why->cause, SV_CAUSE_UNKNOWN);
	assert_equal(why->job.running_ns, SV_UNKNOWN);
	assert_equal(why->idle_ns, SV_UNKNOWN);
	assert_string_equal(why->waiting_text, "");
	assert_string_equal(
		why->summary,
		"The trace records no dispatches, so it cannot tell running from waiting.");
}

TEST(where_running_is_hidden_responses_are_compared)
{
	const struct sv_explanation *why =
		explain(SCRIPT(ARRIVE(0, 1), FINISH(2, 1), ARRIVE(10, 1), FINISH(12, 1),
			       ARRIVE(20, 1), FINISH(26, 1)),
			3);

	assert_equal(why->cause, SV_CAUSE_UNKNOWN);
	assert_equal(why->median_running_ns, SV_UNKNOWN);
	assert_contains(why->summary, "6 ms against a median of 2 ms");
}

TEST(a_wcet_holds_where_frequencies_are_hidden_and_a_forced_end_is_said)
{
	struct recording recording = { 0 };
	struct sv_error error;

	forget(NULL);
	recording_script(&recording,
			 "0 name 1 spin; 0 params 1 5 100 0; 0 sys 0 0;"
			 "0 release 0 1 3 100; 0 to 0 1 3; 0 forced 6 1 3; 0 away 6 1 3;"
			 "0 release 100 1 4 200; 0 to 100 1 4; 0 done 102 1 4; 0 away 102 1 4");
	trace = load_file(recording_save(&recording, "forced", "a").text, NULL);
	recording_free(&recording);
	explanation = sv_explanation_of_job(trace, 1, 3, &error);
	REQUIRE(explanation);
	assert_equal(explanation->cause, SV_CAUSE_OVERRUN);
	assert_equal(explanation->wcet_ns, MS(5));
	assert_true(explanation->job.forced);
	assert_contains(explanation->summary, "forced");
}

TEST(an_unfinished_job_is_not_said_to_have_fitted)
{
	const struct sv_explanation *why = explain(SCRIPT(CLOCK(0, 2000), USUAL, CLOCK(20, 500),
							  ARRIVE(20, 1), RUN(20, 1, 0), END(26)),
						   3);

	assert_true(why->job.missed);
	assert_equal(why->would_fit_at_top, SV_UNKNOWN);
	assert_contains(why->running_text, "Unfinished, that time is 3 times");
}

TEST(misses_are_grouped_by_task_and_cause_then_listed_worst_first)
{
	static const char groups[] =
		"trace: 4 of 9 jobs missed their deadline (44.4%)\n\n"
		"- T1 missed 4 deadlines, 1 of them by 5 ms: T2 outranked it.\n"
		"  Rank it higher, shorten the other's work, or run the two apart.\n"
		"- T1 missed 4 deadlines, 3 of them by up to 4 ms: it overran its usual 2 ms of\n  work.\n"
		"  Bound that job's work, or allow for it in any WCET and budget.\n\n"
		"T1 job 5 missed by 5 ms\n";
	struct sv_error error;
	char *text = NULL;
	size_t length;
	FILE *out = open_memstream(&text, &length);

	explain(SCRIPT(USUAL, JOB(20, 22, 1), JOB(30, 32, 1), ARRIVE(40, 1), JOB(40, 48, 2),
		       RUN(48, 1, 0), FINISH(50, 1), JOB(60, 66, 1), JOB(70, 79, 1),
		       JOB(80, 87, 1)),
		1);
	assert_true(sv_write_explanations(&trace->run, NULL, SV_FORM_TEXT, out, &error));
	fclose(out);
	assert_contains(text, groups);
	assert_contains(strstr(text, "\nT1 job 7 "), "\nT1 job 8 ");
	assert_contains(strstr(text, "\nT1 job 8 "), "\nT1 job 6 ");
	free(text);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(overrun_against_the_median),
		cmocka_unit_test(overrun_of_the_wcet),
		cmocka_unit_test(rounding_is_no_overrun),
		cmocka_unit_test(a_wcet_is_not_held_against_a_speed_below_the_platforms),
		cmocka_unit_test(interference),
		cmocka_unit_test(another_clusters_processors_are_not_its_to_use),
		cmocka_unit_test(backlog),
		cmocka_unit_test(low_frequency),
		cmocka_unit_test(throttled),
		cmocka_unit_test(a_spent_budget_is_not_blamed_for_an_earlier_deadline),
		cmocka_unit_test(an_overrun_and_its_throttling_count_as_one),
		cmocka_unit_test(undispatched),
		cmocka_unit_test(a_brief_holder_is_not_blamed_for_a_long_sleep),
		cmocka_unit_test(own_work),
		cmocka_unit_test(own_work_is_judged_by_the_report_where_there_is_no_deadline),
		cmocka_unit_test(work_that_could_never_fit_is_told_beside_a_longer_wait),
		cmocka_unit_test(unknown),
		cmocka_unit_test(where_running_is_hidden_responses_are_compared),
		cmocka_unit_test(
			a_wcet_holds_where_frequencies_are_hidden_and_a_forced_end_is_said),
		cmocka_unit_test(an_unfinished_job_is_not_said_to_have_fitted),
		cmocka_unit_test(misses_are_grouped_by_task_and_cause_then_listed_worst_first),
	};

	return cmocka_run_group_tests(tests, NULL, forget);
}
