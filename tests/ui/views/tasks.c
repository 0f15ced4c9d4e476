/* The Tasks view. */
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"

#define US INT64_C(1000)

#define SWITCH(time, prev, prev_prio, state, next, next_prio)                                      \
	"x-0 [000] d..2. " time ": sched_switch: prev_comm=" prev " prev_prio=" prev_prio          \
	" prev_state=" state " ==> next_comm=" next " next_prio=" next_prio "\n"

/* `loop` works for 5 ms at FIFO 90, and ends with 1 ms at nice 0. `holder` works for 1 ms at nice
 * 0, and for 3 ms at the FIFO 50 that it inherits. */
/* clang-format off */
static const char priorities[] =
	SWITCH("1.000000", "swapper/0 prev_pid=0", "120", "R", "loop next_pid=5", "9")
	SWITCH("1.005000", "loop prev_pid=5", "9", "R", "holder next_pid=6", "120")
	"x-6 [000] d..2. 1.006000: sched_pi_setprio: comm=holder pid=6 oldprio=120 newprio=49\n"
	SWITCH("1.009000", "holder prev_pid=6", "49", "R", "loop next_pid=5", "120")
	SWITCH("1.010000", "loop prev_pid=5", "120", "S", "swapper/0 next_pid=0", "120");
/* clang-format on */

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

static const char *row_with(struct screen *screen, const char *text)
{
	assert_shows(screen, text);
	return screen_row(screen, screen_find(screen, text));
}

TEST(a_threads_priority_is_the_one_that_it_ran_longest_at_without_inheritance)
{
	struct screen *screen = screen_open(scratch_file("priorities.txt", priorities).text, NULL);

	screen_press(screen, "2");
	assert_contains(row_with(screen, "loop  "), "FIFO 90");
	assert_contains(row_with(screen, "holder  "), "nice 0");
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tasks_sort_by_any_column),
		cmocka_unit_test(the_tasks_view_ranks_span_names_by_total_or_self_time),
		cmocka_unit_test(
			a_threads_priority_is_the_one_that_it_ran_longest_at_without_inheritance),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
