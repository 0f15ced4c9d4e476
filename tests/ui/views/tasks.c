/* The Tasks view. */
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"

#define US INT64_C(1000)

static struct screen *open_sample(void)
{
	return screen_open(sample_path("biglittle.json").text, OPTIONS("implicit-deadlines", ""));
}

TEST(tasks_sort_by_any_column)
{
	struct screen *screen = open_sample();

	screen_press(screen, "2");
	assert_contains(screen_row(screen, 3), "T1 ");
	screen_enter(screen, ":sort jobs");
	assert_contains(screen_row(screen, 3), "T5 ");
	screen_press(screen, "S");
	assert_contains(screen_row(screen, 3), "T4 ");
	/* A column that does not fit takes another's place while it is the one sorted by. */
	screen_enter(screen, ":sort run time");
	assert_contains(screen_row(screen, 2), "run time");
	assert_contains(screen_row(screen, 3), "108.5 ms");
	screen_close(screen);
}

TEST(the_tasks_view_ranks_span_names_by_total_or_self_time)
{
	struct screen *screen = open_frames();

	screen_press(screen, "2");
	assert_true(screen_find(screen, "Frame") < screen_find(screen, "Paint"));
	assert_contains(screen_row(screen, screen_find(screen, "Frame")), "3    500 us    180 us");
	screen_enter(screen, ":sort self");
	assert_true(screen_find(screen, "Paint") < screen_find(screen, "Frame"));
	screen_press(screen, "g Enter");
	assert_equal(screen->viewer.view->id, SV_VIEW_TIMELINE);
	assert_equal(screen->viewer.doc->at.cursor_ns, 420 * US);
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tasks_sort_by_any_column),
		cmocka_unit_test(the_tasks_view_ranks_span_names_by_total_or_self_time),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
