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

struct items {
	SV_ARRAY(struct item) list;
};

/* Frees the items. */
static void check_sort(struct items items)
{
	struct items expected = { 0 };

	assert_true(SV_COPY(expected.list, items.list));
	SV_SORT(expected.list, compare_items);
	SV_TIME_SORT(items.list, sv_compare_positions);
	for (size_t i = 0; i < items.list.count; i++)
		assert_memory_equal(&items.list.items[i], &expected.list.items[i],
				    sizeof(struct item));
	free(items.list.items);
	free(expected.list.items);
}

TEST(any_length_spread_and_disorder_gives_the_order_of_qsort)
{
	struct random random = { 1 };

	for (int round = 0; round < 300; round++) {
		const int64_t count =
			random_between(&random, 1, INT64_C(2) << random_below(&random, 13));
		const int64_t step_ns = random_below(&random, 100),
			      disorder_ns = INT64_C(1) << random_below(&random, 40);
		struct items items = { 0 };

		for (int64_t i = 0; i < count; i++)
			assert_true(
				SV_APPEND(items.list,
					  (struct item){ i * step_ns - random_between(&random, 0,
										      disorder_ns),
							 count - i, i }));
		if (round % 3 == 0) {
			items.list.items[0].time_ns = INT64_MAX;
			items.list.items[count - 1].time_ns = INT64_MIN;
		}
		check_sort(items);
	}
}

TEST(times_of_any_width_give_the_order_of_qsort)
{
	struct random random = { 1 };

	for (int round = 0; round < 300; round++) {
		const int64_t count = random_below(&random, round % 10 ? 80 : 20000);
		const unsigned narrowing = random_below(&random, 64);
		struct items items = { 0 };

		for (int64_t i = 0; i < count; i++) {
			const uint64_t bits = random_next(&random) >>
					      (round % 2 ? narrowing : random_below(&random, 64));

			assert_true(SV_APPEND(items.list,
					      (struct item){ (int64_t)bits, count - i, i }));
		}
		check_sort(items);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_length_spread_and_disorder_gives_the_order_of_qsort),
		cmocka_unit_test(times_of_any_width_give_the_order_of_qsort),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
