/* The Events view. */
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"

static struct screen *open_sample(void)
{
	return screen_open(sample_path("biglittle.json").text, OPTIONS("implicit-deadlines", ""));
}

TEST(filters_narrow_by_type_task_and_processor)
{
	struct screen *screen = open_sample();
	const struct sv_view *events = &screen->viewer.views[SV_VIEW_EVENTS];

	screen_press(screen, "5");
	screen_enter(screen, "&miss");
	assert_equal(events->count, 4);
	screen_enter(screen, "& task:1");
	assert_equal(events->count, 3);
	screen_enter(screen, ":filter type:energy cpu:4-6");
	assert_equal(events->count, 3);
	screen_enter(screen, ":filter nonsense");
	assert_true(screen_complains(screen));
	assert_equal(events->count, 3);
	screen_press(screen, "Esc Esc");
	assert_equal(events->count, 3290);
	screen_close(screen);
}

TEST(a_filter_on_a_thread_keeps_the_records_about_it)
{
	struct screen *screen = open_threads();
	const struct sv_view *events = &screen->viewer.views[SV_VIEW_EVENTS];

	screen_press(screen, "5");
	screen_enter(screen, ":filter task:worker");
	assert_equal(events->count, 6);
	screen_enter(screen, ":filter task:worker type:sched_wakeup");
	assert_equal(events->count, 2);
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(filters_narrow_by_type_task_and_processor),
		cmocka_unit_test(a_filter_on_a_thread_keeps_the_records_about_it),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
