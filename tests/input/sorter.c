#include "input/sorter.h"
#include "input/merge.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum {
	COUNT = 5 * SV_MOST_RECENT,
	BATCH = 1000,
	RECENT_NS = 500,
};

struct record {
	int64_t time_ns, position;
};

struct outcome {
	enum sv_hold hold;
	int passes;
	size_t most_held;
};

static int64_t times_ns[COUNT];

/* Checks each record against the one that was given before it. */
static void give(struct record record, struct record *last, int64_t *given)
{
	assert_equal(record.time_ns, times_ns[record.position]);
	assert_true(record.time_ns >= last->time_ns);
	if (record.time_ns == last->time_ns)
		assert_true(record.position > last->position);
	*last = record;
	++*given;
}

/* Reads as a format's reader does, with `between` as the outcome of each batch. */
static bool read_pass(struct sv_sorter *sorter, enum sv_step between, size_t *most_held)
{
	struct record last = { INT64_MIN, 0 };
	int64_t given = 0;

	for (int64_t i = 0; i < COUNT; i++) {
		const struct record record = { times_ns[i], i };

		if (sv_sorter_is_late(sorter, record.time_ns)) {
			sv_sorter_hold_more(sorter, record.time_ns);
			return false;
		}
		if (sv_sorter_passes(sorter, record.time_ns))
			give(record, &last, &given);
		else
			*(struct record *)sv_sorter_add(sorter, record.time_ns) = record;
		if (i == COUNT - 1 || i % BATCH == BATCH - 1)
			sv_sorter_release(sorter, i == COUNT - 1 ? SV_STEP_END : between);
		for (const struct record *held; (held = sv_sorter_take(sorter));)
			give(*held, &last, &given);
		*most_held = sorter->count > *most_held ? sorter->count : *most_held;
	}
	assert_equal(given, COUNT);
	return true;
}

static struct outcome read_all(enum sv_step between)
{
	struct sv_sorter sorter = sv_sorter_new(sizeof(struct record), RECENT_NS, SV_HOLD_NOTHING);
	struct outcome outcome = { 0 };

	for (bool done = false; !done; outcome.passes++) {
		done = read_pass(&sorter, between, &outcome.most_held);
		sv_sorter_clear(&sorter);
	}
	outcome.hold = sorter.hold;
	return outcome;
}

/* Two records a nanosecond, around 0, each up to that much early. */
static void make_times(int64_t jitter_ns)
{
	struct random random = { 1 };

	for (int64_t i = 0; i < COUNT; i++)
		times_ns[i] = i / 2 - COUNT / 4 + random_between(&random, 0, jitter_ns);
}

TEST(records_in_order_are_never_held)
{
	make_times(0);

	const struct outcome outcome = read_all(SV_STEP_MORE);

	assert_equal(outcome.passes, 1);
	assert_equal(outcome.most_held, 0);
}

TEST(records_nearly_in_order_take_bounded_memory)
{
	make_times(RECENT_NS);

	const struct outcome outcome = read_all(SV_STEP_MORE);

	assert_equal(outcome.passes, 2);
	assert_equal(outcome.hold, SV_HOLD_UNTIL_PAUSE);
	assert_in_range(outcome.most_held, RECENT_NS, 10 * BATCH);
}

TEST(a_pause_releases_everything_until_that_makes_a_record_late)
{
	make_times(RECENT_NS);

	const struct outcome outcome = read_all(SV_STEP_WAIT);

	assert_equal(outcome.passes, 3);
	assert_equal(outcome.hold, SV_HOLD_RECENT);
	assert_in_range(outcome.most_held, RECENT_NS, 10 * BATCH);
}

TEST(records_of_one_time_take_bounded_memory)
{
	for (size_t i = 0; i < COUNT; i++)
		times_ns[i] = i != 1;
	assert_in_range(read_all(SV_STEP_MORE).most_held, SV_MOST_RECENT, 3 * SV_MOST_RECENT);
}

TEST(a_record_that_is_not_recent_has_all_held)
{
	make_times(0);
	times_ns[COUNT - 1] -= RECENT_NS + 1;

	const struct outcome outcome = read_all(SV_STEP_WAIT);

	assert_equal(outcome.passes, 2);
	assert_equal(outcome.most_held, COUNT);
}

TEST(streams_merge_by_time_and_then_by_stream)
{
	enum {
		STREAMS = 37,
		LENGTH = 100
	};
	struct random random = { 2 };
	struct sv_merge merge = { 0 };
	struct record last = { INT64_MIN, 0 };
	int64_t given = 0;

	/* Each stream is a stretch of the times, so that positions rise with the stream. */
	for (int64_t i = 0; i < (int64_t)STREAMS * LENGTH; i++)
		times_ns[i] = (i % LENGTH ? times_ns[i - 1] : -50) + random_below(&random, 3);
	for (int64_t stream = STREAMS; stream-- > 0;)
		assert_true(sv_merge_add(&merge,
					 (struct sv_merge_head){ times_ns[stream * LENGTH], stream,
								 &times_ns[stream * LENGTH] }));
	for (const struct sv_merge_head *first; (first = sv_merge_first(&merge));) {
		int64_t *next = (int64_t *)first->cursor + 1;

		give((struct record){ first->time_ns, next - 1 - times_ns }, &last, &given);
		if ((next - times_ns) % LENGTH)
			sv_merge_advance(&merge,
					 (struct sv_merge_head){ *next, first->stream, next });
		else
			sv_merge_remove(&merge);
	}
	assert_equal(given, STREAMS * LENGTH);
	sv_merge_free(&merge);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_in_order_are_never_held),
		cmocka_unit_test(records_nearly_in_order_take_bounded_memory),
		cmocka_unit_test(a_pause_releases_everything_until_that_makes_a_record_late),
		cmocka_unit_test(records_of_one_time_take_bounded_memory),
		cmocka_unit_test(a_record_that_is_not_recent_has_all_held),
		cmocka_unit_test(streams_merge_by_time_and_then_by_stream),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
