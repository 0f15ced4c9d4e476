/* The packed table, against a plain array. */
#include "base/packed.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum {
	COLUMNS = 3
};

struct row {
	int64_t cells[COLUMNS];
};

struct pair {
	struct sv_packed packed;
	SV_ARRAY(struct row) plain;
};

static void check_same(const struct pair *pair, struct random *random)
{
	assert_equal(pair->packed.count, pair->plain.count);
	for (size_t column = 0; column < COLUMNS; column++) {
		for (size_t row = 0, count; row < pair->plain.count; row += count) {
			int64_t cells[SV_BLOCK_ROWS];

			count = sv_packed_read(&pair->packed, COLUMNS, row, column, cells);
			assert_in_range(count, 1, SV_BLOCK_ROWS);
			for (size_t i = 0; i < count; i++) {
				assert_equal(cells[i], pair->plain.items[row + i].cells[column]);
				assert_equal(
					sv_packed_cell(&pair->packed, COLUMNS, row + i, column),
					cells[i]);
			}
		}
	}
	for (int i = 0; i < 20 && pair->plain.count; i++) {
		const int64_t key =
			pair->plain.items[random_below(random, pair->plain.count)].cells[0] +
			random_between(random, -1, 1);

		assert_equal(sv_packed_count_up_to(&pair->packed, COLUMNS, key),
			     SV_COUNT_UP_TO(pair->plain, cells, key));
	}
	assert_equal(sv_packed_count_up_to(&pair->packed, COLUMNS, INT64_MIN), 0);
	assert_equal(sv_packed_count_up_to(&pair->packed, COLUMNS, INT64_MAX), pair->plain.count);
}

/* The first column rises, the second has any width and shift, and the third stays the same. */
static void append_some(struct pair *pair, struct random *random, int64_t *key)
{
	const uint32_t width = random_below(random, 64), shift = random_below(random, 64 - width);

	for (uint32_t left = random_below(random, 200); left--;) {
		const struct row row = {
			{ *key += random_between(random, 0, INT64_C(1) << width / 2),
			  (int64_t)(random_next(random) >> (63 - width) << shift), INT64_MIN }
		};

		assert_true(sv_packed_append(&pair->packed, COLUMNS, row.cells));
		REQUIRE(SV_APPEND(pair->plain, row));
	}
}

TEST(any_appends_and_drops_leave_the_rows_of_a_plain_array)
{
	struct random random = { 1 };
	struct pair pair = { 0 };
	int64_t key = -1000000;

	for (int round = 0; round < 2000; round++) {
		const size_t some = random_below(&random, pair.plain.count + 1);

		if (random_chance(&random, 0.6)) {
			append_some(&pair, &random, &key);
		} else if (random_chance(&random, 0.5)) {
			sv_packed_drop_first(&pair.packed, COLUMNS, some);
			SV_DROP_FIRST(pair.plain, some);
		} else {
			sv_packed_truncate(&pair.packed, COLUMNS, some);
			pair.plain.count = some;
		}
		check_same(&pair, &random);
	}
	sv_packed_free(&pair.packed);
	free(pair.plain.items);
}

TEST(a_block_keeps_only_the_bits_that_differ)
{
	struct sv_packed packed = { 0 };

	for (int64_t i = 0; i <= SV_BLOCK_ROWS; i++)
		assert_true(sv_packed_append(&packed, 2,
					     (int64_t[]){ (INT64_C(1) << 50) + 1024 * i, 7 }));
	assert_equal(packed.sealed->words.count, 6);
	sv_packed_free(&packed);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_appends_and_drops_leave_the_rows_of_a_plain_array),
		cmocka_unit_test(a_block_keeps_only_the_bits_that_differ),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
