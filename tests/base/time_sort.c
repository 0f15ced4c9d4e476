/* The radix sort, against qsort. */
#include "base/time_sort.h"
#include "tests/support/unit.h"

#include <stdlib.h>

struct item {
	int64_t time_ns, position, payload;
};

static int compare_items(const void *left, const void *right)
{
	const struct item *a = left, *b = right;

	return a->time_ns != b->time_ns ? sv_compare(a->time_ns, b->time_ns)
					: sv_compare(a->position, b->position);
}

TEST(any_length_spread_and_disorder_gives_the_order_of_qsort)
{
	struct random random = { 1 };

	for (int round = 0; round < 300; round++) {
		const int64_t count =
			random_between(&random, 1, INT64_C(2) << random_below(&random, 13));
		const int64_t step_ns = random_below(&random, 100),
			      disorder_ns = INT64_C(1) << random_below(&random, 40);
		SV_ARRAY(struct item) sorted = { 0 }, expected = { 0 };

		for (int64_t i = 0; i < count; i++)
			assert_true(SV_APPEND(
				sorted, (struct item){ i * step_ns - random_between(&random, 0,
										    disorder_ns),
						       count - i, i }));
		if (round % 3 == 0) {
			sorted.items[0].time_ns = INT64_MAX;
			sorted.items[count - 1].time_ns = INT64_MIN;
		}
		assert_true(SV_COPY(expected, sorted));
		SV_SORT(expected, compare_items);
		SV_TIME_SORT(sorted, sv_compare_positions);
		assert_memory_equal(sorted.items, expected.items, SV_BYTES(sorted));
		free(sorted.items);
		free(expected.items);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_length_spread_and_disorder_gives_the_order_of_qsort),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
