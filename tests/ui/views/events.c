/* The Events view. */
#include "tests/support/shell.h"
#include "tests/support/trace_dat.h"
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"

#include <stdio.h>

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

static struct screen *open_events(const char *name, const char *text)
{
	struct screen *screen = screen_open(scratch_file(name, text).text, NULL);

	screen_press(screen, "5 g");
	return screen;
}

TEST(a_switch_says_who_came_next_and_a_wake_up_who_was_woken)
{
	struct screen *screen = open_threads();

	screen_press(screen, "5 g");
	assert_contains(screen_row(screen, 3), "sched_switch   0  idle → hog/5\n");
	assert_contains(screen_row(screen, 4), "sched_wakeup   0  hog    worker/7 → cpu 0\n");
	assert_contains(screen_row(screen, 5), "sched_switch   0  hog/5 S → worker/7\n");
	assert_shows(screen, "next_comm=hog   next_pid=5");
	screen_enter(screen, "/worker/7 S");
	assert_equal(screen->viewer.view->selected, 3);
	sv_viewer_set_capabilities(&screen->viewer, IN_ASCII);
	assert_contains(screen_row(screen, 5), "hog/5 S -> worker/7\n");
	screen_close(screen);
}

TEST(the_longest_names_leave_room_for_the_next_thread_and_stay_text)
{
	struct screen *screen = open_events(
		"long.txt",
		"a-1 [000] d..2. 1.000000: hrtimer_expire_entry: hrtimer=1 now=2 function=tick\n"
		"a-1 [000] d..2. 2.000000: sched_switch: prev_comm=a-very-long-one prev_pid=4000001 prev_prio=120 prev_state=2 ==> next_comm=another\033[2J-one next_pid=4000002 next_prio=120\n");

	assert_contains(screen_row(screen, 3), " hrtimer=1 now=2 function=tick\n");
	assert_contains(screen_row(screen, 4), "… → another\\x1b[2J-one/4000002\n");
	sv_viewer_resize(&screen->viewer, 120, 24);
	assert_shows(screen, "a-very-long-one/4000001 D → another");
	screen_close(screen);
}

static const char stacks[] =
	"a-1 [000] d..2. 1.000000: sched_switch: prev_comm=a prev_pid=1 prev_prio=120 prev_state=D ==> next_comm=b next_pid=2 next_prio=120\n"
	"c-3 [001] d..2. 1.001000: sched_wakeup: comm=d pid=4 prio=120 target_cpu=001\n"
	"a-1 [000] d..2. 1.002000: <stack trace>\n"
	" => __schedule+0x2f1/0x900\n"
	" => io_schedule\n"
	"a-1 [000] d..2. 1.003000: <user stack trace>\n"
	" =>  <00007f12>\n"
	"b-2 [000] d..2. 1.004000: sched_wakeup: comm=a pid=1 prio=120 target_cpu=000\n";

TEST(a_stack_is_in_the_pane_of_the_record_that_it_follows_on_its_processor)
{
	struct screen *screen = open_events("stacks.txt", stacks);

	assert_shows(screen, "  #0  __schedule+0x2f1/0x900\n  #1  io_schedule\n  #2  <00007f12>\n");
	assert_contains(screen_row(screen, 5), "__schedule < io_schedule\n");
	screen_press(screen, "j");
	assert_hides(screen, "#0");
	screen_press(screen, "j");
	assert_shows(screen, "#1  io_schedule");
	screen_press(screen, "G");
	assert_hides(screen, "#0");
	/* A filter hides the stack's own row, but not the stack. */
	screen_enter(screen, "&type:sched_switch");
	assert_shows(screen, "#1  io_schedule");
	screen_close(screen);
	assert_null(strstr(output_of("schedview --table events --format json %s",
				     scratch_path("stacks.txt").text),
			   "io_schedule"));
}

TEST(a_deep_call_chain_of_perf_takes_two_columns_and_counts_the_rest)
{
	SV_LOCAL_TEXT(trace);

	sv_text_add(
		&trace,
		"  dd 7 [000] 1.000000: sched:sched_wakeup: comm=a pid=1 prio=120 target_cpu=000\n");
	for (int frame = 0; frame < 30; frame++)
		sv_text_format(&trace, "\tffffffff810000%02d f%d+0x1 (vmlinux)\n", frame, frame);
	sv_text_add(
		&trace,
		"  dd 7 [000] 2.000000: sched:sched_wakeup: comm=a pid=1 prio=120 target_cpu=000\n"
		"  dd 7 [000] 3.000000: sched:sched_wakeup: comm=a pid=1 prio=120 target_cpu=000\n");

	struct screen *screen = open_events("perf.txt", sv_string(&trace));

	assert_shows(screen, "#0  f0+0x1 (vmlinux)                  #9  f9+0x1 (vmlinux)\n");
	assert_shows(screen, "and 13 more frames");
	screen_press(screen, "j");
	assert_hides(screen, "#0");
	screen_close(screen);
}

TEST(a_trace_dat_has_the_same_brief_form_and_names_its_frames)
{
	for (int version = 6; version <= 7; version++) {
		struct dat dat = { .layout.version = version, .pid = 7 };
		const struct path path = scratch_path("stack.dat");
		FILE *file = fopen(path.text, "w");

		dat_event(&dat, 1000, "sched_switch|ctl|7|19|2|other|8|120");
		dat_event(&dat, 1001, "kernel_stack|3|0x1024|0x3000|0x900000|0x1001");
		dat_finish(&dat);
		REQUIRE(file);
		fwrite(dat.file.bytes.items, 1, dat.file.bytes.count, file);
		REQUIRE(fclose(file) == 0);
		dat_free(&dat);

		struct screen *screen = screen_open(path.text, NULL);

		screen_press(screen, "5 g");
		assert_contains(screen_row(screen, 3), "ctl/7 D → other/8\n");
		assert_shows(screen, "  #0  hrtimer_wakeup+0x24\n  #1  poll+0x0\n  #2  0x900000\n");
		assert_hides(screen, "#3");
		screen_close(screen);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(filters_narrow_by_type_task_and_processor),
		cmocka_unit_test(a_filter_on_a_thread_keeps_the_records_about_it),
		cmocka_unit_test(a_switch_says_who_came_next_and_a_wake_up_who_was_woken),
		cmocka_unit_test(the_longest_names_leave_room_for_the_next_thread_and_stay_text),
		cmocka_unit_test(
			a_stack_is_in_the_pane_of_the_record_that_it_follows_on_its_processor),
		cmocka_unit_test(a_deep_call_chain_of_perf_takes_two_columns_and_counts_the_rest),
		cmocka_unit_test(a_trace_dat_has_the_same_brief_form_and_names_its_frames),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
