/* A runner and a parallel loop do each piece of work once, with threads or without. */
#include "base/parallel.h"
#include "base/runner.h"
#include "tests/support/unit.h"

#include <semaphore.h>

enum {
	ITEMS = 1000,
	MANY_ROWS = 1 << 20,
};

static void count_call(void *calls)
{
	++*(int *)calls;
}

TEST(a_runner_does_its_work_once_with_a_thread_or_without)
{
	for (int with_thread = 0; with_thread < 2; with_thread++) {
		struct sv_runner runner = { 0 };
		int calls = 0;

		if (with_thread)
			sv_runner_start(&runner);
		for (int i = 1; i <= ITEMS; i++) {
			sv_runner_begin(&runner, count_call, &calls);
			sv_runner_join(&runner);
			sv_runner_join(&runner);
			assert_equal(calls, i);
		}
		sv_runner_begin(&runner, count_call, &calls);
		sv_runner_stop(&runner);
		assert_equal(calls, ITEMS + 1);
	}
}

static void wait_for_post(void *semaphore)
{
	sem_wait(semaphore);
}

TEST(trying_to_join_returns_while_the_work_goes_on)
{
	struct sv_runner runner = { 0 };
	sem_t semaphore;

	assert_equal(sem_init(&semaphore, 0, 0), 0);
	sv_runner_start(&runner);
	assert_non_null(runner.thread);
	sv_runner_begin(&runner, wait_for_post, &semaphore);
	assert_false(sv_runner_try_join(&runner));
	sem_post(&semaphore);
	while (!sv_runner_try_join(&runner))
		;
	assert_equal(sem_trywait(&semaphore), -1);
	sv_runner_stop(&runner);
	sem_destroy(&semaphore);
}

/* It fails for an item whose count was below 0. */
static bool count_item(void *calls, size_t item)
{
	return ((int *)calls)[item]++ >= 0;
}

TEST(a_loop_visits_each_item_once_and_reports_any_failure)
{
	for (size_t rows = 0; rows <= MANY_ROWS; rows += MANY_ROWS) {
		int calls[ITEMS] = { 0 };

		assert_true(sv_for_each(ITEMS, rows, count_item, calls));
		for (size_t i = 0; i < ITEMS; i++)
			assert_equal(calls[i], 1);
		for (size_t failing = 0; failing < ITEMS; failing += 111) {
			calls[failing] = -1;
			assert_false(sv_for_each(ITEMS, rows, count_item, calls));
		}
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_runner_does_its_work_once_with_a_thread_or_without),
		cmocka_unit_test(trying_to_join_returns_while_the_work_goes_on),
		cmocka_unit_test(a_loop_visits_each_item_once_and_reports_any_failure),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
