/* What schedsim's records mean: each type, in each generation, and each trap. */
#include "tests/support/sketch.h"
#include "tests/support/unit.h"

#include "analysis/metrics/metrics.h"

#include <math.h>

#define SECOND INT64_C(1000000000)

static struct sv_trace *trace;

static int end(void **state)
{
	(void)state;
	sv_trace_free(trace);
	trace = NULL;
	return 0;
}

static const struct sv_totals *load(const char *records)
{
	sv_trace_free(trace);
	trace = load_text(sketch(records), NULL);
	return &trace->run.metrics->totals;
}

static const struct sv_task_metrics *task(size_t index)
{
	return sv_metrics_task(trace->run.metrics, index);
}

static const struct sv_processor_metrics *processor(size_t index)
{
	return sv_metrics_processor(trace->run.metrics, index);
}

static double counter(enum sv_counter_kind kind, int64_t seconds)
{
	return sv_series_at(&sv_run_task(&trace->run, 0)->counters[kind], seconds * SECOND);
}

#define assert_jobs(expected) assert_string_equal(sketch_jobs(trace), expected)

TEST(the_generations_tell_the_same_story)
{
	static const char *const generations[] = {
		"0 job_arrival tid=1 job_id=1; 1 task_scheduled tid=1 job_id=1 cpu=1;"
		"2 task_preempted tid=1 cpu=1; 3 task_scheduled tid=1 cpu=2;"
		"4 deadline_miss tid=1 cpu=2; 5 job_finished tid=1; 6 task_rejected tid=1",

		"0 job_arrival tid=1 deadline=4 duration=3; 1 task_scheduled tid=1 cpu=1;"
		"2 task_preempted tid=1; 3 task_scheduled tid=1 cpu=2; 5 job_finished tid=1;"
		"6 job_arrival tid=1 deadline=10 duration=3; 6 task_rejected tid=1",

		"0 job_arrival task_id=1; 1 job_start task_id=1 proc_id=1; 2 job_preemption task_id=1;"
		"3 job_start task_id=1 proc_id=2; 4 job_deadline_miss task_id=1;"
		"5 job_completion task_id=1; 6 job_rejected task_id=1",

		"0 job_arrival task_id=1; 1 job_start task_id=1 proc_id=1; 2 preemption task_id=1;"
		"3 job_start task_id=1 proc_id=2; 4 deadline_miss task_id=1;"
		"5 job_completion task_id=1; 6 task_rejected task_id=1",
	};

	for (size_t i = 0; i < SV_COUNT(generations); i++) {
		const struct sv_totals *totals = load(generations[i]);

		assert_jobs("T1#1 0..5 finished ran 3 missed");
		assert_equal(totals->total_jobs, i == 1 ? 2 : 1);
		assert_equal(totals->deadline_misses, 1);
		assert_equal(totals->context_switches, 2);
		assert_equal(totals->effective_preemptions, 1);
		assert_equal(totals->migrations, 1);
		assert_true(totals->acceptance_rate == 0.5);
		assert_true(totals->miss_rate == 1);
		assert_true(totals->average_utilization == 0.25);
		assert_equal(task(0)->waiting.count, 1);
		assert_equal(task(0)->waiting.max_ns, SECOND);
		assert_equal(task(0)->min_slack_ns, i == 1 ? -SECOND : SV_UNKNOWN);
	}
}

TEST(job_id_is_ignored)
{
	load("0 job_arrival tid=0 job_id=1; 0 task_scheduled tid=0 job_id=1 cpu=0;"
	     "2 job_arrival tid=0 job_id=2; 3 job_finished tid=0 job_id=2;"
	     "3 task_scheduled tid=0 job_id=2 cpu=0; 4 job_finished tid=0 job_id=2");
	assert_jobs("T0#1 0..3 finished ran 3; T0#2 2..4 finished ran 1");
}

TEST(a_late_job_counts_once_however_often_it_is_reported)
{
	const struct sv_totals *totals =
		load("0 job_arrival tid=0; 2 job_arrival tid=0; 2 queued_deadline_miss tid=0;"
		     "3 queued_deadline_miss tid=0; 3 task_scheduled tid=0 cpu=0;"
		     "3 deadline_miss tid=0 cpu=0; 4 job_finished tid=0; 4 deadline_miss tid=1");

	assert_jobs("T0#1 0..4 finished ran 1 missed; T0#2 2..4 pending");
	assert_equal(
		sv_run_judge(&trace->run, sv_run_job(&trace->run, 0, 1, SV_LOCAL(sv_job))).miss_ns,
		2 * SECOND);
	assert_equal(task(1)->deadline_misses, 1);
	assert_equal(totals->deadline_misses, 2);
}

TEST(a_pending_job_older_than_a_reported_one_has_missed)
{
#define BACKLOG                                                                                    \
	"0 job_arrival tid=0; 0 job_arrival tid=1; 1 job_arrival tid=0; 2 job_arrival tid=0;"      \
	"3 queued_deadline_miss tid=0;"
	assert_equal(load(BACKLOG "5 sim_finished")->unfinished_misses, 2);
	assert_jobs("T0#1 0..5 pending missed; T0#2 1..5 pending missed; T0#3 2..5 pending; "
		    "T1#1 0..5 pending");
	assert_equal(
		sv_run_judge(&trace->run, sv_run_job(&trace->run, 0, 2, SV_LOCAL(sv_job))).miss_ns,
		4 * SECOND);
	assert_false(sv_run_job(&trace->run, 0, 1, SV_LOCAL(sv_job))->miss_inferred);
	assert_true(sv_run_job(&trace->run, 0, 2, SV_LOCAL(sv_job))->miss_inferred);
	assert_equal(load(BACKLOG "5.000000001 sim_finished")->deadline_misses, 3);
}

TEST(the_youngest_reported_job_sets_the_age)
{
	load("0 job_arrival tid=0; 4 deadline_miss tid=0; 5 job_finished tid=0;"
	     "5 job_arrival tid=0; 6 job_arrival tid=0; 7 deadline_miss tid=0; 9 sim_finished");
	assert_jobs(
		"T0#1 0..5 finished missed; T0#2 5..9 pending missed; T0#3 6..9 pending missed");
}

TEST(no_miss_is_inferred_against_a_deadline_or_from_an_age_of_zero)
{
	load("0 job_arrival tid=0 deadline=1; 1 queued_deadline_miss tid=0;"
	     "1 job_arrival tid=0 deadline=9; 5 sim_finished");
	assert_jobs("T0#1 0..5 pending missed; T0#2 1..5 pending");
	load("0 job_arrival tid=0; 0 queued_deadline_miss tid=0; 1 job_arrival tid=0; 2 resched");
	assert_jobs("T0#1 0..2 pending missed; T0#2 1..2 pending");
}

TEST(a_miss_with_no_task_counts_once_and_ends_no_job)
{
	const struct sv_totals *totals =
		load("0 job_arrival tid=0; 0 task_scheduled tid=0 cpu=0; 1 deadline_miss cpu=0;"
		     "1 sim_stopped; 2 queued_deadline_miss; 3 job_deadline_miss tid=null");

	assert_jobs("T0#1 0..3 pending ran 3");
	assert_equal(totals->deadline_misses, 3);
	assert_equal(totals->skipped_records, 0);
	assert_equal(task(0)->id, -1);
	assert_equal(task(0)->deadline_misses, 3);
}

TEST(the_record_after_the_first_running_miss_tells_the_policy)
{
#define MISS "0 job_arrival tid=0; 0 task_scheduled tid=0 cpu=0; 2 deadline_miss tid=0 cpu=0;"
	static const char *const dropped[] = { MISS "2 serv_inactive tid=0; 3 resched",
					       MISS "2 proc_idled cpu=0; 3 resched",
					       MISS "2 sim_stopped" };

	for (size_t i = 0; i < SV_COUNT(dropped); i++) {
		assert_equal(load(dropped[i])->unfinished_misses, 1);
		assert_jobs("T0#1 0..2 aborted ran 2 missed");
	}
	load(MISS "3 proc_idled cpu=0");
	assert_jobs("T0#1 0..3 pending ran 3 missed");
	load(MISS "2 resched; 2 proc_idled cpu=0; 3 deadline_miss tid=0; 3 serv_inactive tid=0");
	assert_jobs("T0#1 0..3 pending ran 2 missed");
	load(MISS);
	assert_jobs("T0#1 0..2 pending ran 2 missed");
}

TEST(a_drop_that_shows_later_applies_from_the_start)
{
#define QUEUED "0 job_arrival tid=0; 2 job_arrival tid=0; 2 queued_deadline_miss tid=0;"
	load(QUEUED "3 task_scheduled tid=0 cpu=0; 4 job_finished tid=0");
	assert_jobs("T0#1 0..2 aborted missed; T0#2 2..4 finished ran 1");
	load(QUEUED "3 serv_inactive tid=0; 4 resched");
	assert_jobs("T0#1 0..2 aborted missed; T0#2 2..3 aborted");
	load(QUEUED "3 task_scheduled tid=0 cpu=0; 4 deadline_miss tid=0; 4 proc_idled cpu=0");
	assert_jobs("T0#1 0..2 aborted missed; T0#2 2..4 aborted ran 1 missed");
	load(QUEUED "3 serv_inactive tid=1");
	assert_jobs("T0#1 0..3 pending missed; T0#2 2..3 pending");
	load("0 job_arrival tid=0; 1 serv_inactive tid=0; 2 job_arrival tid=0;"
	     "2 task_scheduled tid=0 cpu=0; 4 deadline_miss tid=0; 4 sim_stopped");
	assert_jobs("T0#1 0..1 aborted; T0#2 2..4 aborted ran 2 missed");
}

TEST(a_policy_learnt_out_of_order_is_forgotten)
{
	load("0 job_arrival tid=0; 1 queued_deadline_miss tid=0; 2 task_scheduled tid=0 cpu=0;"
	     "4 job_finished tid=0; 2 deadline_miss tid=0 cpu=0");
	assert_jobs("T0#1 0..4 finished ran 2 missed");
}

TEST(only_the_first_server_deadline_gives_the_period)
{
	load("1 serv_ready tid=0 deadline=5 utilization=0.25; 1 job_arrival tid=0;"
	     "1 serv_budget_replenished tid=0 budget=1; 2 serv_running tid=0;"
	     "3 serv_budget_exhausted tid=0; 3 serv_postpone tid=0 deadline=9;"
	     "4 budget_exhausted tid=0; 7 job_finished tid=0; 7 serv_non_cont tid=0;"
	     "8 serv_inactive tid=0; 9 serv_ready tid=0 deadline=20");
	assert_jobs("T0#1 1..7 finished");
	assert_equal(task(0)->period_ns, 4 * SECOND);
	assert_equal(task(0)->deadline_ns, SV_UNKNOWN);
	assert_equal(trace->run.params.items[0].wcet_ns, SECOND);
	assert_equal(trace->accumulator.tasks.items[0].points[SV_POINT_THROTTLED], 2);
	assert_equal(counter(SV_COUNTER_SERVER_STATE, 1), SV_SERVER_READY);
	assert_equal(counter(SV_COUNTER_SERVER_STATE, 2), SV_SERVER_RUNNING);
	assert_equal(counter(SV_COUNTER_SERVER_STATE, 7), SV_SERVER_NOT_CONTENDING);
	assert_equal(counter(SV_COUNTER_SERVER_STATE, 8), SV_SERVER_INACTIVE);
	assert_equal(counter(SV_COUNTER_SERVER_DEADLINE, 2), 5 * SECOND);
	assert_equal(counter(SV_COUNTER_SERVER_DEADLINE, 3), 9 * SECOND);
	assert_equal(counter(SV_COUNTER_BUDGET, 2), SECOND);
	assert_equal(counter(SV_COUNTER_BUDGET, 3), 0);
}

TEST(a_preemption_undone_at_once_is_not_effective)
{
	const struct sv_totals *totals =
		load("0 job_arrival tid=0; 0 task_scheduled tid=0 cpu=0; 1 task_preempted tid=0;"
		     "1 proc_idled cpu=0; 1 task_scheduled tid=0 cpu=1; 1 task_preempted tid=0;"
		     "1 task_scheduled tid=0 cpu=0; 2 job_finished tid=0");

	assert_equal(totals->preemptions, 2);
	assert_equal(totals->effective_preemptions, 0);
	assert_equal(totals->migrations, 0);
	assert_equal(processor(1)->busy_ns, 0);
}

TEST(a_rejection_takes_only_the_arrival_just_before_it)
{
	const struct sv_totals *totals =
		load("0 job_arrival tid=1; 0 task_rejected tid=2; 1 job_arrival tid=1;"
		     "2 task_rejected tid=1; 3 job_arrival tid=1; 3 resched; 3 task_rejected tid=1;"
		     "4 job_arrival tid=1");

	assert_jobs("T1#1 0..4 pending; T1#2 1..4 pending; T1#3 4..4 pending");
	assert_equal(totals->total_jobs, 4);
	assert_equal(task(0)->rejected_arrivals, 2);
}

TEST(a_deadline_is_met_up_to_its_last_nanosecond)
{
	load("0 job_arrival tid=1 deadline=2; 0 job_arrival tid=2 deadline=2;"
	     "0 job_arrival tid=3 deadline=2; 0 job_arrival tid=4 deadline=3; 1 job_arrival tid=4;"
	     "2 job_finished tid=1; 2.000000001 job_finished tid=2; 3 sim_finished");
	assert_jobs("T1#1 0..2 finished; T2#1 0..2.000000001 finished missed; "
		    "T3#1 0..3 pending missed; T4#1 0..3 pending; T4#2 1..3 pending");
	assert_equal(task(0)->deadline_ns, 2 * SECOND);
	assert_equal(task(3)->deadline_ns, SV_UNKNOWN);
}

TEST(idling_and_stalling_end_a_slice_but_activation_does_not)
{
	load("0 task_scheduled tid=0 cpu=0; 0 task_scheduled tid=1 cpu=1;"
	     "0 task_scheduled tid=2 cpu=2; 1 proc_idled cpu=0; 2 proc_change cpu=1;"
	     "3 proc_activated cpu=2; 4 sim_finished");
	assert_equal(processor(0)->busy_ns, SECOND);
	assert_equal(processor(1)->busy_ns, 2 * SECOND);
	assert_equal(processor(2)->busy_ns, 4 * SECOND);
}

TEST(cores_start_awake_and_sleep_until_woken)
{
	const struct sv_totals *totals = load(
		"1 proc_sleep cpu=0 cluster_id=5; 1 proc_sleep cpu=1; 1 proc_sleep cpu=2;"
		"1 core_state_change cpu=3 cstate=2; 2 proc_sleep cpu=0; 2 proc_activated cpu=0;"
		"3 proc_idled cpu=1; 4 task_scheduled tid=0 cpu=2; 4 core_state_change cpu=2;"
		"5 core_state_change cpu=3 cstate=0; 6 energy proc=4 energy_mj=1");

	assert_string_equal(sketch_intervals(trace, SV_INTERVALS_CORES),
			    "c5 0..1 5cores; c5 1..2 1cores; c5 2..3 2cores; c5 3..4 3cores; "
			    "c5 4..5 4cores; c5 5..6 5cores");
	assert_equal(totals->core_state_requests, 8);
	assert_equal(processor(4)->cluster, 5);
}

TEST(a_frequency_is_unknown_until_it_is_recorded)
{
	const struct sv_totals *totals = load(
		"0 frequency_update cluster_id=1 frequency=800; 0 proc_idled cpu=0 cluster_id=0;"
		"1 frequency_change cluster_id=0 frequency=500; 2 frequency_update cluster_id=1 frequency=800;"
		"3 frequency_update cluster_id=1 frequency=900; 3 frequency_update cluster_id=1 frequency=1e3;"
		"4 energy proc=1 energy_mj=0");

	assert_string_equal(sketch_intervals(trace, SV_INTERVALS_FREQUENCY),
			    "c0 1..4 500MHz; c1 0..3 800MHz; c1 3..4 1000MHz");
	assert_string_equal(
		sketch_intervals(trace, SV_INTERVALS_CONFIG),
		"c0 0..1 1cores; c0 1..4 500MHz 1cores; c1 0..3 800MHz; c1 3..4 1000MHz");
	assert_equal(totals->frequency_requests, 5);
	assert_equal(totals->transitions, 3);
	assert_equal(processor(1)->cluster, SV_UNKNOWN);
}

TEST(placement_and_moves_say_where_a_task_may_run)
{
	const struct sv_totals *totals = load(
		"0 proc_idled cpu=0 cluster_id=0; 0 proc_idled cpu=1 cluster_id=1;"
		"0 task_placed tid=0 cluster_id=0; 1 migration_cluster tid=0 new_cluster_id=1 old_cluster_id=0;"
		"2 migration_cluster tid=0 cluster_id=0; 3 task_placed tid=0 cluster_id=0 cpu=2");

	assert_equal(totals->cluster_migrations, 2);
	assert_equal(totals->transitions, 0);
	for (int64_t second = 0; second <= 3; second++)
		assert_equal(sv_run_may_use(&trace->run, 0, 0, second * SECOND), second % 2 == 0);
	assert_true(sv_run_may_use(&trace->run, 0, 1, SECOND));
}

TEST(energy_adds_up_and_an_unused_processor_counts)
{
	const struct sv_totals *totals =
		load("0 task_scheduled tid=0 cpu=0; 2 energy proc=0 energy_mj=1.5;"
		     "2 energy proc=0 energy_mj=2; 2 energy proc=1 energy_mj=0.5");

	assert_true(processor(0)->energy_mj == 3.5);
	assert_true(totals->total_energy_mj == 4);
	assert_true(totals->average_power_mw == 2);
	assert_true(totals->average_utilization == 0.5);
	assert_true(isnan(load("1 proc_idled cpu=0")->total_energy_mj));
}

TEST(without_dispatches_busy_time_is_stated_or_unknown)
{
#define UNSEEN "0 job_arrival tid=0; 4 job_finished tid=0;"
	assert_equal(load(UNSEEN "4 energy proc=0 energy_mj=1")->context_switches, SV_UNKNOWN);
	assert_equal(processor(0)->busy_ns, SV_UNKNOWN);
	assert_equal(task(0)->run_time_ns, SV_UNKNOWN);
	load(UNSEEN "4 processor_active proc=0 duration=1; 4 processor_active proc=0 duration=2");
	assert_true(processor(0)->utilization == 0.75);
	load("0 task_scheduled tid=0 cpu=0; 4 processor_active proc=0 duration=1");
	assert_equal(processor(0)->busy_ns, 4 * SECOND);
}

TEST(other_types_are_only_listed)
{
	const struct sv_totals *totals = load("1 virtual_time_update tid=7; 2 new_thing cpu=3");

	assert_equal(totals->duration_ns, 2 * SECOND);
	assert_null(task(0));
	assert_null(processor(0));
	assert_string_equal(sv_metrics_event_count(trace->run.metrics, 0)->type, "new_thing");
}

TEST(ids_and_times_may_be_extreme)
{
#define LATEST "4611686018.427387903"
	const struct sv_totals *totals =
		load("-" LATEST " serv_ready tid=9223372036854775807 deadline=" LATEST ";"
		     "-" LATEST " job_arrival tid=9223372036854775807 deadline=-" LATEST ";"
		     "-" LATEST
		     " task_scheduled tid=9223372036854775807 cpu=-9223372036854775807;" LATEST
		     " job_finished tid=9223372036854775807");

	assert_equal(task(0)->id, INT64_MAX);
	assert_equal(task(0)->response.mean_ns, INT64_MAX - 1);
	assert_equal(task(0)->min_slack_ns, 1 - INT64_MAX);
	assert_equal(task(0)->period_ns, SV_UNKNOWN);
	assert_equal(processor(0)->busy_ns, totals->duration_ns);
}

TEST(the_samples_have_their_known_misses)
{
	static const struct {
		const char *name;
		int64_t jobs, misses, aborted;
	} samples[] = {
		{ "biglittle.json", 102, 4, 0 },  { "backlog.json", 88, 15, 0 },
		{ "dropped.json.gz", 104, 5, 5 }, { "stopped.json", 37, 1, 1 },
		{ "legacy.json.gz", 158, 2, 0 },
	};

	for (size_t i = 0; i < SV_COUNT(samples); i++) {
		sv_trace_free(trace);
		trace = load_file(sample_path(samples[i].name).text, NULL);
		assert_equal(trace->run.metrics->totals.total_jobs, samples[i].jobs);
		assert_equal(trace->run.metrics->totals.deadline_misses, samples[i].misses);
		assert_equal(trace->run.metrics->totals.aborted_jobs, samples[i].aborted);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(the_generations_tell_the_same_story, end),
		cmocka_unit_test_teardown(job_id_is_ignored, end),
		cmocka_unit_test_teardown(a_late_job_counts_once_however_often_it_is_reported, end),
		cmocka_unit_test_teardown(a_pending_job_older_than_a_reported_one_has_missed, end),
		cmocka_unit_test_teardown(the_youngest_reported_job_sets_the_age, end),
		cmocka_unit_test_teardown(
			no_miss_is_inferred_against_a_deadline_or_from_an_age_of_zero, end),
		cmocka_unit_test_teardown(a_miss_with_no_task_counts_once_and_ends_no_job, end),
		cmocka_unit_test_teardown(the_record_after_the_first_running_miss_tells_the_policy,
					  end),
		cmocka_unit_test_teardown(a_drop_that_shows_later_applies_from_the_start, end),
		cmocka_unit_test_teardown(a_policy_learnt_out_of_order_is_forgotten, end),
		cmocka_unit_test_teardown(only_the_first_server_deadline_gives_the_period, end),
		cmocka_unit_test_teardown(a_preemption_undone_at_once_is_not_effective, end),
		cmocka_unit_test_teardown(a_rejection_takes_only_the_arrival_just_before_it, end),
		cmocka_unit_test_teardown(a_deadline_is_met_up_to_its_last_nanosecond, end),
		cmocka_unit_test_teardown(idling_and_stalling_end_a_slice_but_activation_does_not,
					  end),
		cmocka_unit_test_teardown(cores_start_awake_and_sleep_until_woken, end),
		cmocka_unit_test_teardown(a_frequency_is_unknown_until_it_is_recorded, end),
		cmocka_unit_test_teardown(placement_and_moves_say_where_a_task_may_run, end),
		cmocka_unit_test_teardown(energy_adds_up_and_an_unused_processor_counts, end),
		cmocka_unit_test_teardown(without_dispatches_busy_time_is_stated_or_unknown, end),
		cmocka_unit_test_teardown(other_types_are_only_listed, end),
		cmocka_unit_test_teardown(ids_and_times_may_be_extreme, end),
		cmocka_unit_test_teardown(the_samples_have_their_known_misses, end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
