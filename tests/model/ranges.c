/* The range queries of lanes, series and gauges, against brute force. */
#include "model/store.h"
#include "model/track_store.h"
#include "tests/support/unit.h"

#include <math.h>

enum {
	MOST_HOLDERS = 200
};

static struct sv_range random_range(struct random *random, int64_t end_ns)
{
	const int64_t from_ns = random_between(random, -10, end_ns + 10);

	return (struct sv_range){
		from_ns, from_ns + 1 + random_between(random, 0, end_ns >> random_below(random, 14))
	};
}

static int64_t start_of(const struct sv_lane_slice *slice)
{
	return slice ? slice->start_ns : SV_UNKNOWN;
}

static void check_lane(const struct sv_lane *lane, struct sv_range range, bool exact_leader)
{
	int64_t held_ns[MOST_HOLDERS] = { 0 }, busy_ns = 0, most_ns = 0;
	int64_t first_start_ns = SV_UNKNOWN, last_start_ns = SV_UNKNOWN;
	struct sv_lane_slice copy;

	for (size_t i = 0; i < lane->slices.count; i++) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, i);
		const int64_t overlap_ns =
			sv_min(slice.stop_ns, range.to_ns) - sv_max(slice.start_ns, range.from_ns);

		if (overlap_ns <= 0)
			continue;
		busy_ns += overlap_ns;
		most_ns = sv_max(most_ns, held_ns[slice.who] += overlap_ns);
		if (slice.start_ns <= range.from_ns)
			first_start_ns = slice.start_ns;
		if (slice.stop_ns >= range.to_ns)
			last_start_ns = slice.start_ns;
	}

	const uint32_t leader = sv_lane_leader(lane, range);
	struct sv_lane_range next =
		sv_lane_range_of(lane, (struct sv_range){ INT64_MIN, range.from_ns });

	sv_lane_range_move(&next, range);
	assert_equal(sv_lane_range_busy_ns(&next), busy_ns);
	assert_equal(start_of(sv_lane_range_left(&next, &copy)), first_start_ns);
	assert_equal(start_of(sv_lane_range_right(&next, &copy)), last_start_ns);
	assert_equal(sv_lane_busy_ns(lane, range), busy_ns);
	assert_equal(start_of(sv_lane_at(lane, range.from_ns, &copy)), first_start_ns);
	assert_equal(leader == SV_NONE, busy_ns == 0);
	if (busy_ns && (exact_leader || 3 * most_ns > busy_ns))
		assert_equal(held_ns[leader], most_ns);
	else if (busy_ns)
		assert_true(held_ns[leader] > 0);
}

/* The index is brought up to date only now and then, as it is while a trace loads. */
static void check_growing_lane(uint32_t holders, double favourite_share, bool indexed)
{
	struct random random = { holders };
	struct sv_lane lane = { 0 };
	int64_t end_ns = 0;

	for (int i = 0; i < 10000; i++) {
		const int64_t start_ns =
			end_ns + random_between(&random, 0, 1) * random_below(&random, 30);
		const uint32_t who = random_chance(&random, favourite_share)
					     ? 0
					     : random_below(&random, holders);

		if (i < 100 || i % 10 == 0)
			check_lane(&lane, random_range(&random, end_ns),
				   !indexed || holders <= SV_LANE_LEADERS);
		end_ns = start_ns + random_between(&random, 1, 50);
		assert_true(sv_lane_append(&lane, start_ns, end_ns, who, SV_NO_JOB));
		if (indexed && random_chance(&random, 0.02))
			assert_true(sv_lane_update_index(&lane));
	}
	check_lane(&lane, SV_ALL_TIME, false);
	sv_lane_free(&lane);
}

TEST(with_few_holders_or_no_index_the_leader_is_exact)
{
	check_growing_lane(SV_LANE_LEADERS, 0, true);
	check_growing_lane(MOST_HOLDERS, 0, false);
}

TEST(among_many_holders_a_clear_leader_is_found)
{
	check_growing_lane(MOST_HOLDERS, 0.4, true);
}

static void check_gauge(const struct sv_gauge *gauge, const double *values, int64_t count,
			struct sv_range range)
{
	const double first = range.from_ns < 0 ? NAN : values[sv_min(range.from_ns, count - 1)];
	const double found = sv_series_at(&gauge->series, range.from_ns);
	int64_t change_ns = sv_max(range.from_ns + 1, 0);
	double area = 0;

	for (int64_t time_ns = sv_max(range.from_ns, 0); time_ns < range.to_ns; time_ns++)
		area += values[sv_min(time_ns, count - 1)];
	while (change_ns < count && values[change_ns] == first)
		change_ns++;
	assert_true(isnan(first) ? isnan(found) : found == first);
	assert_true(sv_gauge_area(gauge, range) == area);
	assert_equal(sv_series_any(&gauge->series, range), area > 0);
	assert_equal(sv_series_next_change(&gauge->series, range.from_ns),
		     change_ns < count ? change_ns : INT64_MAX);
}

TEST(a_gauge_matches_its_value_at_every_nanosecond)
{
	struct random random = { 1 };
	struct sv_gauge gauge = { 0 };
	double values[3000], value = 0;

	for (int64_t time_ns = 0; time_ns < (int64_t)SV_COUNT(values); time_ns++) {
		/* Some instants have several changes, of which the last stands. */
		for (bool first = time_ns == 0; first || random_chance(&random, 0.3);
		     first = false) {
			value = random_below(&random, 3);
			assert_true(sv_gauge_set(&gauge, time_ns, value));
		}
		values[time_ns] = value;
		check_gauge(&gauge, values, time_ns + 1, random_range(&random, time_ns));
	}
	sv_gauge_free(&gauge);
}

/* Job n runs from 10n for 5 nanoseconds. */
static void give_job(const struct sv_sink *sink, uint32_t number)
{
	const int64_t time_ns = 10 * (int64_t)number;

	assert_true(sink->job(sink->self, &(struct sv_job){ .release_ns = time_ns,
							    .end_ns = time_ns + 5,
							    .start_ns = time_ns,
							    .number = number,
							    .claims_slices = true }));
	assert_true(sink->point(sink->self,
				&(struct sv_point_event){ .time_ns = time_ns, .where = number }));
}

static void check_jobs(const struct sv_store *store, uint32_t count, uint32_t missing)
{
	const struct sv_stored_task *task = &store->tasks.items[0];

	assert_equal(task->jobs.count, count - (missing != SV_NONE));
	assert_equal(task->points.list.count, task->jobs.count);
	for (uint32_t number = 1, index = 0; number <= count; number++) {
		const uint32_t claimed = number == missing ? SV_NO_JOB : number;

		assert_equal(sv_lane_slice(&task->lane, number - 1).job, claimed);
		assert_equal(sv_lane_slice(&store->cpus.items[0].lane, number - 1).job, claimed);
		assert_equal(sv_stored_job_index(task, number), claimed ? index : SV_NONE);
		if (!claimed)
			continue;
		assert_equal(sv_stored_job(task, index).release_ns, 10 * number);
		assert_equal(sv_stored_point(&task->points, index++).where, number);
	}
}

TEST(a_job_that_comes_long_after_its_place_was_packed_is_sorted_in_and_rolled_back)
{
	const uint32_t count = 1000, late = 70;
	struct sv_store store = { 0 };
	const struct sv_sink sink = sv_store_sink(&store);

	for (uint32_t number = 1; number <= count; number++) {
		assert_true(sink.slice(&store, &(struct sv_slice){ 10 * (int64_t)number,
								   10 * (int64_t)number + 5,
								   .job = SV_NO_JOB }));
		if (number != late)
			give_job(&sink, number);
	}
	assert_true(store.tasks.items[0].jobs.sealed_count > late);
	assert_true(sink.checkpoint(&store));
	give_job(&sink, late);
	assert_true(sv_store_sort_jobs(&store.tasks.items[0]));
	check_jobs(&store, count, SV_NONE);
	sink.rollback(&store);
	check_jobs(&store, count, late);
	sv_store_free(&store);
}

TEST(a_track_that_is_packed_as_it_grows_equals_one_that_is_arranged_at_once)
{
	struct sv_track_store stores[2] = { 0 };
	struct random random = { 1 };
	struct sv_error error;

	for (size_t i = 0; i < SV_COUNT(stores); i++)
		REQUIRE(sv_track_store_track(&stores[i], SV_NONE, SV_TRACK_THREAD, "1", &error) ==
			0);

	struct sv_track *packed = stores[0].tracks.items, *plain = stores[1].tracks.items;

	for (int64_t position = 0; position < 5000; position++) {
		const int64_t back_ns =
			random_between(&random, 0, random_chance(&random, 0.01) ? 5000 : 20);
		const struct sv_span span = { 10 * position - back_ns, 10 * position,
					      .position = position };
		const struct sv_instant instant = { span.start_ns, position, 0 };

		REQUIRE(sv_track_add_span(packed, span) && sv_track_add_instant(packed, instant));
		REQUIRE(sv_track_add_span(plain, span) && sv_track_add_instant(plain, instant));
		if (random_chance(&random, 0.02))
			REQUIRE(sv_track_store_arrange(&stores[0]) &&
				sv_track_store_pack(&stores[0]));
	}
	for (size_t i = 0; i < SV_COUNT(stores); i++) {
		sv_track_store_shift(&stores[i], 7);
		REQUIRE(sv_track_store_arrange(&stores[i]));
	}
	assert_true(packed->spans.sealed_count > 4000 && !plain->spans.sealed_count);
	for (size_t i = 0; i < plain->spans.count; i++) {
		const struct sv_span a = sv_track_span(packed, i), b = sv_track_span(plain, i);

		assert_memory_equal(&a, &b, sizeof(a));
		assert_equal(sv_track_instant(packed, i).time_ns,
			     sv_track_instant(plain, i).time_ns);
		assert_equal(sv_track_instant(packed, i).position,
			     sv_track_instant(plain, i).position);
	}
	for (size_t i = 0; i < SV_COUNT(stores); i++)
		sv_track_store_free(&stores[i]);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(with_few_holders_or_no_index_the_leader_is_exact),
		cmocka_unit_test(among_many_holders_a_clear_leader_is_found),
		cmocka_unit_test(a_gauge_matches_its_value_at_every_nanosecond),
		cmocka_unit_test(
			a_job_that_comes_long_after_its_place_was_packed_is_sorted_in_and_rolled_back),
		cmocka_unit_test(
			a_track_that_is_packed_as_it_grows_equals_one_that_is_arranged_at_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
