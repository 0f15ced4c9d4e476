/* The tracker, event by event, as a reader of any format would drive it. */
#include "tests/support/unit.h"

enum {
	A,
	B,
	TASKS,
	CPUS = 3
};

struct fixture {
	struct sv_registry registry;
	struct sv_store store;
	struct sv_track_store track_store;
	struct sv_tracker tracker;
};

static struct fixture world;

static int begin(void **state)
{
	struct sv_error error;

	(void)state;
	for (int64_t id = 0; id < TASKS; id++)
		sv_registry_task(&world.registry, id, &error);
	for (int64_t id = 0; id < CPUS; id++)
		sv_registry_processor(&world.registry, id, &error);
	sv_registry_cluster(&world.registry, 0, &error);
	world.tracker = (struct sv_tracker){ .registry = &world.registry,
					     .track_store = &world.track_store };

	const struct sv_sink sink = sv_store_sink(&world.store);

	sv_tracker_set_sinks(&world.tracker, &sink, 1);
	return 0;
}

static int end(void **state)
{
	(void)state;
	sv_tracker_free(&world.tracker);
	sv_store_free(&world.store);
	sv_registry_free(&world.registry);
	return 0;
}

static struct sv_tracker *at(int64_t time_ns)
{
	sv_tracker_time(&world.tracker, time_ns);
	return &world.tracker;
}

static void release_dated(struct sv_tracker *tracker, uint32_t task, uint32_t job, int64_t time_ns)
{
	sv_tracker_release(tracker, task, &(struct sv_release){ time_ns, SV_UNKNOWN, job, false });
}

static void release(struct sv_tracker *tracker, uint32_t task, uint32_t job)
{
	release_dated(tracker, task, job, tracker->now_ns);
}

static void finish(struct sv_tracker *tracker, uint32_t task, uint32_t job)
{
	sv_tracker_stop(tracker, task, SV_STOP_OTHER);
	sv_tracker_end(tracker, task, job, SV_JOB_FINISHED, false);
}

static void preempt(struct sv_tracker *tracker, uint32_t task)
{
	sv_tracker_stop(tracker, task, SV_STOP_PREEMPTED);
}

static void end_trace(struct sv_tracker *tracker)
{
	sv_tracker_finish(tracker);
	assert_false(tracker->out_of_memory);
	assert_true(sv_store_refresh(&world.store, &world.registry));
}

static struct sv_job job_of(uint32_t task, uint32_t number)
{
	const uint32_t index = sv_stored_job_index(&world.store.tasks.items[task], number);

	REQUIRE(index != SV_NONE);
	return sv_stored_job(&world.store.tasks.items[task], index);
}

static int64_t points(uint32_t task, enum sv_point_kind kind)
{
	const struct sv_point_events *all =
		task == SV_NONE ? &world.store.points : &world.store.tasks.items[task].points;
	int64_t count = 0;

	for (size_t i = 0; i < all->list.count; i++)
		count += sv_stored_point(all, i).kind == kind;
	for (size_t cluster = 0; task == SV_NONE && cluster < world.store.clusters.count;
	     cluster++) {
		all = &world.store.clusters.items[cluster].points;
		for (size_t i = 0; i < all->list.count; i++)
			count += sv_stored_point(all, i).kind == kind;
	}
	return count;
}

static void check_text(struct sv_text text, const char *expected)
{
	assert_string_equal(sv_text_string(&text), expected);
	sv_text_free(&text);
}

/* "START-STOP@CPU#JOB" for each. */
static void check_slices(uint32_t task, const char *expected)
{
	const struct sv_lane *lane = &world.store.tasks.items[task].lane;
	struct sv_text text = { 0 };

	for (size_t i = 0; i < lane->slices.count; i++)
		sv_text_format(&text, "%s%" PRId64 "-%" PRId64 "@%u#%u", i ? " " : "",
			       sv_lane_slice(lane, i).start_ns, sv_lane_slice(lane, i).stop_ns,
			       sv_lane_slice(lane, i).who, sv_lane_slice(lane, i).job);
	check_text(text, expected);
}

/* The parts that are not 0. */
static void check_parts(uint32_t task, uint32_t number, const char *expected)
{
	static const char *const names[] = { "running", "backlog", "blocked", "waiting" };
	const struct sv_job *job = SV_COPIED(job_of(task, number));
	const int64_t parts_ns[] = { job->running_ns, job->backlog_ns, job->blocked_ns,
				     sv_job_waiting_ns(job) };
	struct sv_text text = { 0 };

	for (size_t i = 0; i < SV_COUNT(names); i++)
		if (parts_ns[i])
			sv_text_format(&text, "%s%s %" PRId64, text.bytes.count ? ", " : "",
				       names[i], parts_ns[i]);
	check_text(text, expected);
}

TEST(a_job_splits_into_four_parts)
{
	release(at(0), A, 1);
	sv_tracker_run(at(0), A, 0, 1);
	release(at(10), A, 2);
	finish(at(11), A, 1);
	sv_tracker_run(at(13), A, 0, 2);
	sv_tracker_block(at(16), A, SV_BLOCKED);
	sv_tracker_stop(at(17), A, SV_STOP_OTHER);
	sv_tracker_wake(at(25), A, B);
	sv_tracker_run(at(41), A, 1, 2);
	finish(at(73), A, 2);
	end_trace(at(100));
	check_parts(A, 2, "running 36, backlog 1, blocked 8, waiting 18");
	check_slices(A, "0-11@0#1 13-17@0#2 41-73@1#2");
	assert_equal(job_of(A, 2).start_ns, 13);
	assert_equal(job_of(A, 2).migrations, 1);
	assert_equal(world.store.samples.count, 1);
	assert_equal(sv_stored_sample(&world.store, 0).duration_ns, 16);
}

TEST(a_dispatch_ends_the_slices_in_its_way)
{
	sv_tracker_run(at(0), A, 0, SV_NO_JOB);
	sv_tracker_run(at(0), B, 1, SV_NO_JOB);
	sv_tracker_run(at(5), A, 1, SV_NO_JOB);
	end_trace(at(9));
	check_slices(A, "0-5@0#0 5-9@1#0");
	check_slices(B, "0-5@1#0");
	assert_equal(points(A, SV_POINT_MIGRATION), 1);
	assert_equal(points(B, SV_POINT_PREEMPTION), 0);
}

TEST(open_jobs_end_with_the_trace)
{
	release(at(0), A, 1);
	release(at(2), A, 2);
	sv_tracker_run(at(3), A, 0, 1);
	end_trace(at(10));
	check_parts(A, 1, "running 7, waiting 3");
	check_parts(A, 2, "backlog 8");
	assert_equal(job_of(A, 2).status, SV_JOB_PENDING);
	assert_equal(job_of(A, 2).start_ns, SV_UNKNOWN);
}

TEST(a_slice_of_no_length_is_no_migration_and_nor_is_a_new_job)
{
	release(at(0), A, 1);
	sv_tracker_run(at(0), A, 0, 1);
	sv_tracker_run(at(4), A, 1, 1);
	sv_tracker_run(at(4), A, 0, 1);
	finish(at(6), A, 1);
	release(at(6), A, 2);
	sv_tracker_run(at(6), A, 2, 2);
	end_trace(at(8));
	check_slices(A, "0-4@0#1 4-6@0#1 6-8@2#2");
	assert_equal(points(A, SV_POINT_DISPATCH), 4);
	assert_equal(points(A, SV_POINT_MIGRATION), 0);
}

TEST(a_preemption_is_effective_between_a_run_and_a_wait)
{
	release(at(0), A, 1);
	sv_tracker_run(at(0), A, 0, 1);
	preempt(at(2), A);
	sv_tracker_run(at(2), A, 0, 1);
	preempt(at(4), A); /* effective, once */
	sv_tracker_run(at(4), A, 0, 1);
	preempt(at(4), A);
	sv_tracker_run(at(6), A, 0, 1);
	preempt(at(6), A);
	sv_tracker_run(at(7), A, 0, 1);
	sv_tracker_run(at(8), B, 0, SV_NO_JOB);
	preempt(at(8), A); /* effective, though it is recorded second and A never resumes */
	preempt(at(9), B);
	end_trace(at(9));
	assert_equal(job_of(A, 1).preemptions, 5);
	assert_equal(points(A, SV_POINT_EFFECTIVE_PREEMPTION), 2);
	assert_equal(points(B, SV_POINT_EFFECTIVE_PREEMPTION), 0);
}

TEST(a_preemption_is_not_effective_if_something_else_ended_the_run)
{
	release(at(0), A, 1);
	release(at(0), A, 2);
	sv_tracker_run(at(0), A, 0, 1);
	finish(at(2), A, 1);
	sv_tracker_run(at(2), A, 0, 2);
	preempt(at(2), A);
	sv_tracker_run(at(5), A, 0, 2);
	finish(at(6), A, 2);
	preempt(at(6), A);
	end_trace(at(9));
	assert_equal(points(A, SV_POINT_PREEMPTION), 2);
	assert_equal(points(A, SV_POINT_EFFECTIVE_PREEMPTION), 0);
}

TEST(a_task_runs_on_into_its_next_job)
{
	release(at(0), A, 1);
	sv_tracker_run(at(0), A, 0, 1);
	release(at(4), A, 2);
	sv_tracker_end(at(5), A, 1, SV_JOB_FINISHED, true);
	sv_tracker_run_on(at(6), A, 2);
	sv_tracker_run_on(at(6), B, 1);
	finish(at(9), A, 2);
	end_trace(at(9));
	check_slices(A, "0-6@0#1 6-9@0#2");
	check_slices(B, "");
	check_parts(A, 1, "running 5");
	check_parts(A, 2, "running 3, backlog 1, waiting 1");
	assert_true(job_of(A, 1).forced);
	assert_equal(points(A, SV_POINT_DISPATCH), 1);
}

TEST(a_back_dated_release_was_behind_the_job_before)
{
	release(at(0), A, 1);
	sv_tracker_run(at(0), A, 0, 1);
	finish(at(12), A, 1);
	release_dated(at(14), A, 2, 10);
	sv_tracker_run(at(15), A, 0, 2);
	end_trace(at(20));
	check_parts(A, 2, "running 5, backlog 2, waiting 3");
}

TEST(a_back_dated_release_takes_in_the_slice_or_the_sleep_under_way)
{
	sv_tracker_block(at(1), B, SV_BLOCKED);
	sv_tracker_run(at(3), A, 0, 1);
	release_dated(at(7), A, 1, 2);
	release_dated(at(7), B, 1, 2);
	sv_tracker_wake(at(8), B, SV_NONE);
	end_trace(at(10));
	check_parts(A, 1, "running 7, waiting 1");
	assert_equal(job_of(A, 1).start_ns, 3);
	check_parts(B, 1, "blocked 6, waiting 2");
}

TEST(jobs_may_end_out_of_order)
{
	release(at(0), A, 1);
	release(at(1), A, 2);
	release(at(2), A, 3);
	sv_tracker_run(at(2), A, 0, 1);
	sv_tracker_end(at(3), A, 2, SV_JOB_ABORTED, false);
	finish(at(5), A, 1);
	end_trace(at(9));
	check_parts(A, 2, "backlog 2");
	check_parts(A, 3, "backlog 3, waiting 4");
	assert_equal(sv_stored_job_index(&world.store.tasks.items[A], 1) + 1,
		     sv_stored_job_index(&world.store.tasks.items[A], 2));
}

TEST(a_job_whose_end_was_lost_holds_back_only_the_next)
{
	for (uint32_t task = A; task <= B; task++)
		for (uint32_t job = 1; job <= 3; job++)
			release(at(0), task, job);
	/* B's dispatches are not recorded. */
	sv_tracker_run(at(2), A, 0, 2);
	finish(at(4), A, 2);
	finish(at(4), B, 2);
	finish(at(7), A, 3);
	finish(at(7), B, 3);
	release(at(8), A, 4);
	end_trace(at(9));
	check_parts(A, 2, "running 2, backlog 2");
	check_parts(A, 3, "backlog 4, waiting 3");
	check_parts(B, 3, "backlog 4, waiting 3");
	check_parts(A, 4, "waiting 1");
	assert_equal(job_of(A, 1).status, SV_JOB_PENDING);
}

TEST(a_miss_is_kept_once_and_strays_are_counted)
{
	release(at(0), A, 1);
	sv_tracker_miss(at(3), A, 1);
	sv_tracker_miss(at(4), A, 1);
	sv_tracker_miss(at(4), B, SV_NO_JOB);
	finish(at(5), B, 7);
	sv_tracker_end(at(5), B, 8, SV_JOB_ABORTED, false);
	end_trace(at(5));
	assert_equal(job_of(A, 1).reported_ns, 3);
	assert_equal(points(A, SV_POINT_LONE_MISS), 0);
	assert_equal(points(B, SV_POINT_LONE_MISS), 1);
	assert_equal(points(B, SV_POINT_LONE_FINISH), 1);
}

TEST(only_waking_a_sleeper_off_its_processor_has_a_latency)
{
	sv_tracker_wake(at(0), A, B);
	sv_tracker_run(at(1), A, 0, SV_NO_JOB);
	sv_tracker_block(at(2), A, SV_BLOCKED);
	sv_tracker_wake(at(3), A, B);
	preempt(at(4), A);
	sv_tracker_run(at(5), A, 0, SV_NO_JOB);
	sv_tracker_block(at(6), B, SV_BLOCKED);
	sv_tracker_run(at(7), B, 1, SV_NO_JOB);
	end_trace(at(9));
	assert_equal(world.store.samples.count, 0);
	assert_equal(points(A, SV_POINT_WOKEN), 1);
	assert_equal(sv_series_at(&world.store.tasks.items[B].counters[SV_COUNTER_BLOCKED], 6), 1);
	assert_equal(sv_series_at(&world.store.tasks.items[B].counters[SV_COUNTER_BLOCKED], 7), 0);
}

TEST(a_gap_or_a_sleep_ends_the_slice)
{
	sv_tracker_run(at(0), A, 0, SV_NO_JOB);
	sv_tracker_run(at(0), B, 1, SV_NO_JOB);
	sv_tracker_power(at(1), 1, false);
	sv_tracker_gap(at(2), 0, true);
	sv_tracker_power(at(3), 1, true);
	sv_tracker_power(at(4), 1, true);
	sv_tracker_gap(at(5), 0, false);
	sv_tracker_run(at(6), B, 1, SV_NO_JOB);
	end_trace(at(9));
	check_slices(A, "0-2@0#0");
	check_slices(B, "0-3@1#0 6-9@1#0");
	assert_equal(points(SV_NONE, SV_POINT_CORE_STATE), 2);
	assert_equal(
		sv_gauge_area(&world.store.clusters.items[0].sleeping, (struct sv_range){ 0, 9 }),
		3);
	assert_true(sv_series_any(&world.store.cpus.items[0].lost, (struct sv_range){ 4, 5 }));
	assert_false(sv_series_any(&world.store.cpus.items[0].lost, (struct sv_range){ 5, 9 }));
}

TEST(a_first_frequency_is_a_transition_only_after_the_origin)
{
	sv_tracker_frequency(at(0), 0, 800);
	sv_tracker_frequency(at(1), 0, 800);
	sv_tracker_frequency(at(2), 0, 900);
	sv_tracker_frequency(at(2), 1, 900);
	end_trace(at(3));
	assert_equal(points(SV_NONE, SV_POINT_FREQUENCY_REQUEST), 4);
	assert_equal(points(SV_NONE, SV_POINT_TRANSITION), 2);
}

static void random_event(struct sv_tracker *tracker, struct random *random, uint32_t *released,
			 int64_t *released_ns)
{
	const uint32_t task = random_below(random, TASKS), cpu = random_below(random, CPUS);
	const uint32_t job = (uint32_t)sv_max(0, released[task] + random_between(random, -3, 1));

	switch (random_below(random, 10)) {
	case 0:
		released_ns[task] =
			sv_max(released_ns[task], tracker->now_ns - random_between(random, 0, 9));
		release_dated(tracker, task, ++released[task], released_ns[task]);
		break;
	case 1:
	case 2:
		sv_tracker_end(tracker, task, job, cpu ? SV_JOB_FINISHED : SV_JOB_ABORTED, false);
		break;
	case 3:
	case 4:
		sv_tracker_run(tracker, task, cpu, job);
		break;
	case 5:
		sv_tracker_run_on(tracker, task, job);
		break;
	case 6:
		sv_tracker_stop(tracker, task, cpu ? SV_STOP_PREEMPTED : SV_STOP_OTHER);
		break;
	case 7:
		sv_tracker_block(tracker, task, SV_BLOCKED);
		break;
	case 8:
		sv_tracker_wake(tracker, task, SV_NONE);
		break;
	default:
		sv_tracker_gap(tracker, cpu, random_chance(random, 0.5));
	}
}

static void check_lane_is_in_order(const struct sv_lane *lane)
{
	for (size_t i = 0; i < lane->slices.count; i++) {
		assert_true(sv_lane_slice(lane, i).start_ns < sv_lane_slice(lane, i).stop_ns);
		if (i)
			assert_true(sv_lane_slice(lane, i - 1).stop_ns <=
				    sv_lane_slice(lane, i).start_ns);
	}
}

/* Whatever a reader says, a job's running time is that of its slices within its life. */
static void check_job_against_slices(const struct sv_job *job, const struct sv_lane *lane)
{
	const struct sv_range life = { job->release_ns, job->end_ns };
	int64_t in_slices_ns = 0;

	for (size_t i = sv_lane_seek(lane, life.from_ns);
	     i < lane->slices.count && sv_lane_slice(lane, i).start_ns < life.to_ns; i++)
		if (sv_lane_slice(lane, i).job == job->number)
			in_slices_ns += sv_range_overlap(life, sv_lane_slice(lane, i).start_ns,
							 sv_lane_slice(lane, i).stop_ns);
	assert_true(job->running_ns >= 0);
	assert_true(job->running_ns <= in_slices_ns);
	assert_true(job->backlog_ns >= 0);
	assert_true(job->blocked_ns >= 0);
	assert_true(sv_job_waiting_ns(job) >= 0);
	if (job->start_ns != SV_UNKNOWN)
		assert_equal(sv_clamp(job->start_ns, job->release_ns, job->end_ns), job->start_ns);
}

TEST(a_rollback_takes_out_what_a_copy_gave_even_if_it_was_sorted_in)
{
	const struct sv_stored_task *task;
	struct sv_tracker copy;

	release(at(0), A, 1);
	release(at(10), A, 2);
	sv_tracker_run(at(10), A, 0, 2);
	finish(at(20), A, 2);
	sv_tracker_block(at(20), A, SV_BLOCKED);
	assert_true(sv_tracker_checkpoint(&world.tracker));
	assert_true(sv_tracker_copy(&copy, &world.tracker, NULL));
	sv_tracker_run(&copy, A, 1, 1);
	sv_tracker_preempted_since(&copy, A, 5);
	sv_tracker_time(&copy, 30);
	end_trace(&copy);
	sv_tracker_free(&copy);
	task = &world.store.tasks.items[A];
	assert_equal(sv_stored_job(task, 0).status, SV_JOB_PENDING);
	assert_equal(task->lane.slices.count, 2);
	assert_equal(sv_series_at(&task->counters[SV_COUNTER_BLOCKED], 20), 0);

	sv_tracker_rollback(&world.tracker);
	assert_equal(task->jobs.count, 1);
	assert_equal(sv_stored_job(task, 0).number, 2);
	assert_equal(task->lane.slices.count, 1);
	assert_equal(world.store.cpus.items[1].lane.slices.count, 0);
	assert_equal(task->points.list.count, 1);
	assert_equal(sv_stored_point(&task->points, 0).time_ns, 10);
	assert_equal(sv_series_at(&task->counters[SV_COUNTER_BLOCKED], 20), 1);
	assert_equal(world.registry.info.end_ns, 20);
}

TEST(events_in_any_order_leave_a_valid_schedule)
{
	struct random random = { 1 };
	uint32_t released[TASKS] = { 0 };
	int64_t released_ns[TASKS] = { 0 }, time_ns = 0;

	for (int i = 0; i < 20000; i++)
		random_event(at(time_ns += random_below(&random, 3)), &random, released,
			     released_ns);
	end_trace(at(time_ns));
	for (uint32_t cpu = 0; cpu < CPUS; cpu++)
		check_lane_is_in_order(&world.store.cpus.items[cpu].lane);
	for (uint32_t task = 0; task < TASKS; task++) {
		const struct sv_stored_task *stored = &world.store.tasks.items[task];

		check_lane_is_in_order(&stored->lane);
		assert_equal(stored->jobs.count, released[task]);
		for (uint32_t job = 1; job <= released[task]; job++)
			check_job_against_slices(SV_COPIED(job_of(task, job)), &stored->lane);
		for (size_t i = 1; i < stored->points.list.count; i++)
			assert_true(sv_stored_point(&stored->points, i - 1).time_ns <=
				    sv_stored_point(&stored->points, i).time_ns);
	}
}

TEST(sleepers_are_counted_before_a_cluster_is_named_and_again_when_there_are_two)
{
	struct sv_registry unnamed = { 0 };
	struct sv_error error;
	const struct sv_range range = { 0, 9 };

	for (int64_t id = 0; id < CPUS; id++)
		sv_registry_processor(&unnamed, id, &error);
	sv_tracker_power(at(1), 1, true);
	sv_tracker_power(at(3), 1, false);
	assert_true(sv_store_refresh(&world.store, &unnamed));
	assert_equal(sv_gauge_area(&world.store.clusters.items[0].sleeping, range), 2);
	unnamed.processors.items[0].cluster = sv_registry_cluster(&unnamed, 0, &error);
	unnamed.processors.items[1].cluster = sv_registry_cluster(&unnamed, 1, &error);
	assert_true(sv_store_refresh(&world.store, &unnamed));
	assert_equal(sv_gauge_area(&world.store.clusters.items[0].sleeping, range), 0);
	assert_equal(sv_gauge_area(&world.store.clusters.items[1].sleeping, range), 2);
	sv_registry_free(&unnamed);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_job_splits_into_four_parts, begin, end),
		cmocka_unit_test_setup_teardown(a_dispatch_ends_the_slices_in_its_way, begin, end),
		cmocka_unit_test_setup_teardown(open_jobs_end_with_the_trace, begin, end),
		cmocka_unit_test_setup_teardown(
			a_slice_of_no_length_is_no_migration_and_nor_is_a_new_job, begin, end),
		cmocka_unit_test_setup_teardown(a_preemption_is_effective_between_a_run_and_a_wait,
						begin, end),
		cmocka_unit_test_setup_teardown(
			a_preemption_is_not_effective_if_something_else_ended_the_run, begin, end),
		cmocka_unit_test_setup_teardown(a_task_runs_on_into_its_next_job, begin, end),
		cmocka_unit_test_setup_teardown(a_back_dated_release_was_behind_the_job_before,
						begin, end),
		cmocka_unit_test_setup_teardown(
			a_back_dated_release_takes_in_the_slice_or_the_sleep_under_way, begin, end),
		cmocka_unit_test_setup_teardown(jobs_may_end_out_of_order, begin, end),
		cmocka_unit_test_setup_teardown(a_job_whose_end_was_lost_holds_back_only_the_next,
						begin, end),
		cmocka_unit_test_setup_teardown(a_miss_is_kept_once_and_strays_are_counted, begin,
						end),
		cmocka_unit_test_setup_teardown(
			only_waking_a_sleeper_off_its_processor_has_a_latency, begin, end),
		cmocka_unit_test_setup_teardown(a_gap_or_a_sleep_ends_the_slice, begin, end),
		cmocka_unit_test_setup_teardown(
			a_first_frequency_is_a_transition_only_after_the_origin, begin, end),
		cmocka_unit_test_setup_teardown(
			a_rollback_takes_out_what_a_copy_gave_even_if_it_was_sorted_in, begin, end),
		cmocka_unit_test_setup_teardown(events_in_any_order_leave_a_valid_schedule, begin,
						end),
		cmocka_unit_test_setup_teardown(
			sleepers_are_counted_before_a_cluster_is_named_and_again_when_there_are_two,
			begin, end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
