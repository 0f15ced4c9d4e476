/* The Metrics view, and the percentages of --diff. */
#include "tests/support/shell.h"
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"

#define US INT64_C(1000)

static const char interrupts[] =
	"a-5 [000] d..2. 1.000000: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=a next_pid=5 next_prio=120\n"
	"a-5 [000] d.h1. 1.001000: irq_handler_entry: irq=24 name=eth0\n"
	"a-5 [000] d.h1. 1.001100: irq_handler_exit: irq=24 ret=handled\n"
	"a-5 [000] d.h1. 1.002000: irq_handler_entry: irq=24 name=eth0\n"
	"a-5 [000] d.h1. 1.002300: irq_handler_exit: irq=24 ret=handled\n"
	"a-5 [000] ..s1. 1.003000: softirq_entry: vec=3 [action=NET_RX]\n"
	"a-5 [000] ..s1. 1.003050: softirq_exit: vec=3 [action=NET_RX]\n"
	"a-5 [000] d..2. 1.004000: sched_switch: prev_comm=a prev_pid=5 prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n";

TEST(the_figures_that_matter_come_first_and_zero_counts_last)
{
	struct screen *screen =
		screen_open(sample_path("biglittle.json").text, OPTIONS("implicit-deadlines", ""));

	screen_press(screen, "4");
	assert_contains(
		screen_row(screen, 3),
		"deadline misses                    4    longest response (T1)       26.88 ms");
	assert_contains(screen_row(screen, 4), "miss rate                       3.9%");
	assert_contains(screen_row(screen, 5), "least slack (T1)           -6.882 ms");
	assert_hides(screen, "format");
	assert_hides(screen, "aborted jobs");
	screen_press(screen, "G");
	assert_true(screen_find(screen, "aborted jobs                       0") >
		    screen_find(screen, "zero or unknown"));
	screen_enter(screen, "/format");
	assert_shows(screen, "format                      schedsim");
	screen_close(screen);
}

TEST(interrupts_are_listed_by_handler_and_enter_goes_to_the_longest_run)
{
	struct screen *screen = screen_open(scratch_file("interrupts.txt", interrupts).text, NULL);

	screen_press(screen, "4");

	const int heading = screen_find(screen, "interrupts by handler");

	assert_contains(screen_row(screen, heading), " runs ──── total ── longest ");
	assert_contains(screen_row(screen, heading + 1),
			"irq 24 eth0                               2     400 us     300 us");
	assert_contains(screen_row(screen, heading + 2),
			"softirq NET_RX                            1      50 us      50 us");
	screen_enter(screen, "/eth0");
	screen_press(screen, "Enter");
	assert_equal(screen->viewer.doc->at.cursor_ns, 2000 * US);
	screen_close(screen);
}

static const char *cells_of(struct screen *screen, const char *label)
{
	assert_shows(screen, label);
	return screen_row(screen, screen_find(screen, label));
}

TEST(a_diff_has_both_runs_and_the_change_in_percent_from_either_run)
{
	struct screen *screen = screen_open_pair(sample_path("stopped.json").text,
						 sample_path("backlog.json").text, NULL);

	for (int side = 0; side < 2; side++) {
		screen_press(screen, side ? "1 x 4" : "4");
		assert_contains(screen_row(screen, 2), " A ──────── B ─── change ───── in % ");
		assert_contains(cells_of(screen, "deadline misses"),
				" 1         15        +14    +1,400%");
		assert_contains(cells_of(screen, "miss rate"),
				"2.7%      17.0%   +14.3 pp      +531%");
		assert_contains(cells_of(screen, "duration"),
				"100 ms   153.7 ms   +53.7 ms     +53.7%");
		assert_contains(cells_of(screen, "aborted jobs"),
				"1          0         -1      -100%");
	}
	assert_equal(screen->viewer.doc->side, SV_A);
	sv_viewer_resize(&screen->viewer, 50, 24);
	assert_contains(cells_of(screen, "miss rate"), "2.7%      17.0%      +531%\n");
	sv_viewer_resize(&screen->viewer, 80, 24);
	screen_enter(screen, ":range 0ms 50ms");
	assert_contains(cells_of(screen, "duration"), "50 ms      50 ms          0         0%");
	screen_close(screen);
}

TEST(a_diff_gives_no_change_for_what_each_format_counts_in_its_own_way)
{
	struct screen *screen =
		screen_open_pair(sample_path("stopped.json").text, threads_file().text, NULL);

	sv_viewer_resize(&screen->viewer, 80, 60);
	screen_press(screen, "4");
	assert_contains(cells_of(screen, "context switches"),
			"57          6          -          -");
	assert_contains(cells_of(screen, "deadline misses"), "1    unknown          -          -");
	screen_close(screen);
}

TEST(the_text_of_a_diff_has_the_same_percentages)
{
	const char *text = output_of("schedview -s --diff %s %s", sample_path("stopped.json").text,
				     sample_path("backlog.json").text);

	assert_contains(text, "1        15        +14  +1,400%");
	assert_contains(text, "2.7%     17.0%   +14.3 pp    +531%");
	assert_contains(text, "30.04 ms  4.112 ms  -25.93 ms   -86.3%\n");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_figures_that_matter_come_first_and_zero_counts_last),
		cmocka_unit_test(
			interrupts_are_listed_by_handler_and_enter_goes_to_the_longest_run),
		cmocka_unit_test(a_diff_has_both_runs_and_the_change_in_percent_from_either_run),
		cmocka_unit_test(a_diff_gives_no_change_for_what_each_format_counts_in_its_own_way),
		cmocka_unit_test(the_text_of_a_diff_has_the_same_percentages),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
