/* The packed table, against a plain array. */
#include "base/packed.h"
#include "tests/support/unit.h"

#include <stdlib.h>

struct row {
	int64_t key, wide, near, maybe;
	uint32_t narrow;
	bool flag;
};

static const struct sv_packing packing =
	SV_PACKING(row, SV_PACKED_COLUMN(row, key, SV_AS_IS), SV_PACKED_COLUMN(row, wide, SV_AS_IS),
		   SV_PACKED_COLUMN(row, near, SV_RELATIVE),
		   SV_PACKED_COLUMN(row, maybe, SV_RELATIVE_OR_UNKNOWN),
		   SV_PACKED_COLUMN(row, narrow, SV_AS_IS), SV_PACKED_COLUMN(row, flag, SV_AS_IS));

struct pair {
	struct sv_packed packed;
	SV_ARRAY(struct row) plain;
};

static void check_row(struct row got, struct row expected)
{
	assert_equal(got.key, expected.key);
	assert_equal(got.wide, expected.wide);
	assert_equal(got.near, expected.near);
	assert_equal(got.maybe, expected.maybe);
	assert_equal(got.narrow, expected.narrow);
	assert_equal(got.flag, expected.flag);
}

static void check_same(const struct pair *pair, struct random *random)
{
	assert_equal(pair->packed.count, pair->plain.count);
	for (size_t row = 0; row < pair->plain.count; row++)
		check_row(SV_PACKED_ROW(row, &pair->packed, &packing, row), pair->plain.items[row]);
	for (size_t row = 0, count; row < pair->plain.count; row += count) {
		int64_t cells[SV_BLOCK_ROWS];

		count = sv_packed_read(&pair->packed, &packing, row, 1, cells);
		assert_in_range(count, 1, SV_BLOCK_ROWS);
		for (size_t i = 0; i < count; i++)
			assert_equal(cells[i], pair->plain.items[row + i].wide);
	}
	for (int i = 0; i < 20 && pair->plain.count; i++) {
		const int64_t key = pair->plain.items[random_below(random, pair->plain.count)].key +
				    random_between(random, -1, 1);

		assert_equal(sv_packed_count_up_to(&pair->packed, &packing, key),
			     SV_COUNT_UP_TO(pair->plain, key, key));
	}
	assert_equal(sv_packed_count_up_to(&pair->packed, &packing, INT64_MIN), 0);
	assert_equal(sv_packed_count_up_to(&pair->packed, &packing, INT64_MAX), pair->plain.count);
}

/* The key rises, and the other columns have any width and shift. */
static void append_some(struct pair *pair, struct random *random, int64_t *key)
{
	const uint32_t width = random_below(random, 64), shift = random_below(random, 64 - width);
	const bool seals = random_chance(random, 0.9);

	for (uint32_t left = random_below(random, 200); left--;) {
		struct row row = { .key = *key +=
				   random_between(random, 0, INT64_C(1) << width / 2) };

		row.wide = (int64_t)(random_next(random) >> (63 - width) << shift);
		row.near = *key + random_between(random, -3, width);
		row.maybe = random_below(random, 64) < width ? INT64_MIN
							     : *key + random_between(random, -2, 2);
		row.narrow = (uint32_t)row.wide - 1;
		row.flag = random_below(random, 64) < shift;
		assert_true((seals ? sv_packed_append(&pair->packed, &packing, &row)
				   : sv_packed_push(&pair->packed, &packing, &row)));
		REQUIRE(SV_APPEND(pair->plain, row));
	}
}

static void shift(struct pair *pair, int64_t by)
{
	sv_packed_shift(&pair->packed, &packing, by);
	for (size_t i = 0; i < pair->plain.count; i++) {
		pair->plain.items[i].key += by;
		pair->plain.items[i].near += by;
		pair->plain.items[i].maybe += pair->plain.items[i].maybe == INT64_MIN ? 0 : by;
	}
}

static void change_and_remove(struct pair *pair, size_t index)
{
	struct row *open = sv_packed_unseal(&pair->packed, &packing, index),
		   *plain = &pair->plain.items[index];

	REQUIRE(open);
	open[1].narrow = plain[1].narrow = 7;
	sv_packed_remove(&pair->packed, &packing, index);
	memmove(plain, plain + 1, (--pair->plain.count - index) * sizeof(*plain));
}

TEST(any_changes_leave_the_rows_of_a_plain_array)
{
	struct random random = { 1 };
	struct pair pair = { 0 };
	int64_t key = -1000000;

	for (int round = 0; round < 4000; round++) {
		const size_t some = random_below(&random, pair.plain.count + 1);
		const uint32_t change = random_below(&random, 12);

		if (change == 0) {
			sv_packed_drop_first(&pair.packed, &packing, some);
			SV_DROP_FIRST(pair.plain, some);
		} else if (change == 1) {
			sv_packed_truncate(&pair.packed, &packing, some);
			pair.plain.count = some;
		} else if (change == 2 && some + 1 < pair.plain.count) {
			change_and_remove(&pair, some);
		} else if (change == 3) {
			shift(&pair, -(int64_t)some);
		} else if (change < 7) {
			assert_true(sv_packed_seal(&pair.packed, &packing, some));
		} else {
			append_some(&pair, &random, &key);
		}
		check_same(&pair, &random);
	}
	sv_packed_truncate(&pair.packed, &packing, 0);
	assert_equal(sv_packed_bytes(&pair.packed, &packing), 0);
	sv_packed_free(&pair.packed);
	free(pair.plain.items);
}

TEST(a_block_keeps_only_the_bits_that_differ)
{
	struct sv_packed packed = { 0 };

	for (int64_t i = 0; i < SV_BLOCK_ROWS; i++) {
		const int64_t key = (INT64_C(1) << 50) + 1024 * i;

		assert_true(sv_packed_append(&packed, &packing,
					     &(struct row){ key, 7, key + 5, INT64_MIN,
							    SV_NONE + (uint32_t)i % 2, true }));
	}
	assert_true(sv_packed_seal(&packed, &packing, SV_BLOCK_ROWS));
	for (size_t i = 0; i < packing.column_count; i++)
		assert_equal(sv_block_segments(packed.sealed, 0)[i].bits, i == 0   ? 6
									  : i == 4 ? 1
										   : 0);
	sv_packed_free(&packed);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_changes_leave_the_rows_of_a_plain_array),
		cmocka_unit_test(a_block_keeps_only_the_bits_that_differ),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
