/* The timeline's first screen. */
#include "tests/support/shell.h"
#include "tests/support/sketch.h"
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"

TEST(tasks_in_trouble_come_first_and_the_pane_lists_the_findings)
{
	struct screen *screen = open_named_sample("biglittle.json");

	assert_contains(screen_row(screen, 3), "in trouble");
	assert_contains(screen_row(screen, 4), "  T1 ");
	assert_contains(screen_row(screen, 5), "  T2 ");
	assert_shows(screen, "1  T1 (every 20 ms) missed 3 deadlines");
	assert_shows(screen, "2  T2 (every 8 ms) missed 1 deadline");
	screen_close(screen);
}

TEST(unused_processors_are_folded)
{
	struct screen *screen = open_named_sample("biglittle.json");

	sv_viewer_resize(&screen->viewer, 160, 48);
	assert_shows(screen, "▸ unused 2 processors that ran nothing");
	assert_hides(screen, "cpu 4");
	screen_enter(screen, ":lane cpu 4");
	assert_equal(screen_find(screen, "  cpu 4 "), screen_find(screen, "▾ unused") + 1);
	screen_close(screen);
}

TEST(crowded_processors_show_load_and_no_run_of_names)
{
	struct screen *screen = open_named_sample("biglittle.json");
	const int y = screen_find(screen, "  cpu 1 ");

	for (int x = screen->viewer.doc->lanes.plot_x; x < 80; x++)
		assert_equal(sv_grid_cell(&screen->grid, x, y)->style.bg, SV_DEFAULT_COLOUR);
	sv_viewer_set_capabilities(&screen->viewer, IN_ASCII);
	assert_null(strstr(row_with(screen, "  cpu 1 "), "T"));
	assert_null(strstr(row_with(screen, "  cpu 3 "), "T"));
	screen_close(screen);
}

TEST(the_legend_is_one_line_of_what_is_drawn)
{
	struct screen *screen = open_named_sample("linux/irqoff.txt.gz");

	assert_string_equal(row_with(screen, "running"),
			    "  ● far slower than usual  ▆ running  ▃ load\n");
	assert_contains(row_with(screen, "  ctl "), "●");
	screen_close(screen);
}

TEST(rejections_are_in_the_header_and_the_lanes)
{
	struct screen *screen = open_text(
		"refused.json",
		sketch("0 job_arrival tid=1; 0 task_scheduled tid=1 cpu=0; 1 task_rejected tid=2; 2 job_finished tid=1"),
		NULL);

	assert_contains(screen_row(screen, 0), " 1 rejected");
	assert_contains(row_with(screen, "  T2 "), " R\n");
	assert_shows(screen, "R rejected");
	screen_close(screen);
}

TEST(a_trace_without_switches_says_so_and_leads_with_what_it_has)
{
	struct screen *screen =
		open_text("marks.txt",
			  "idler-7 [000] d..3 1.000000: mutex_lock <-pipe_write\n"
			  "render-9 [000] d..3 1.001000: tracing_mark_write: B|9|draw\n"
			  "render-9 [000] d..3 1.002000: tracing_mark_write: E|9\n",
			  NULL);

	assert_shows(screen, "The trace has no sched_switch records");
	assert_contains(screen_row(screen, 5), "draw");
	assert_hides(screen, "idler");
	screen_close(screen);
}

TEST(a_stray_time_is_left_outside_the_first_window)
{
	struct sv_text text = { 0 };

	sv_text_add(&text, "[{\"ph\":\"X\",\"name\":\"stray\",\"tid\":2,\"ts\":0,\"dur\":1}");
	for (int i = 0; i < 20; i++)
		sv_text_format(
			&text,
			",\n{\"ph\":\"X\",\"name\":\"step\",\"tid\":1,\"ts\":9000%02d000,\"dur\":900}",
			i);
	sv_text_add(&text, "]");

	struct screen *screen = open_text("stray.json", sv_text_string(&text), NULL);

	assert_shows(screen, "1 stray record lies 900 s outside the 19.9 ms that hold the rest.");
	assert_equal(screen->viewer.doc->at.window.from_ns, 900000000000);
	screen_press(screen, "0");
	assert_equal(screen->viewer.doc->at.window.from_ns, 0);
	sv_text_free(&text);
	screen_close(screen);
}

#define SWITCH(task, cpu, time, from, from_id, to, to_id)                                          \
	task " [00" #cpu "] d..3 " time ": sched_switch: prev_comm=" #from " prev_pid=" #from_id   \
	     " prev_prio=120 prev_state=S ==> next_comm=" #to " next_pid=" #to_id                  \
	     " next_prio=120\n"
#define MHZ(time, khz, cpu)                                                                        \
	"<idle>-0 (-----) [000] d..3 " time ": cpu_frequency: state=" #khz " cpu_id=" #cpu "\n"

static struct screen *open_desktop(void)
{
	return open_text(
		"x86.txt",
		MHZ("1.000000", 800000, 0) MHZ("1.000000", 900000, 1) SWITCH(
			"<idle>-0 (-----)", 0, "1.001000", swapper, 0, game,
			10) SWITCH("<idle>-0 (-----)", 1, "1.001000", swapper, 0, shell,
				   20) MHZ("1.002000", 3000000, 0)
			SWITCH("shell-20 (   20)", 1, "1.003000", shell, 20, audio,
			       11) SWITCH("audio-11 (   10)", 1, "1.004000", audio, 11, swapper, 0)
				SWITCH("game-10 (   10)", 0, "1.005000", game, 10, swapper, 0),
		NULL);
}

TEST(a_processor_with_its_own_frequency_has_one_row_until_it_is_unfolded)
{
	struct screen *screen = open_desktop();

	assert_equal(screen_find(screen, "  cpu 1 "), screen_find(screen, "  cpu 0 ") + 1);
	assert_hides(screen, "cluster");
	assert_hides(screen, "cores");
	assert_hides(screen, "MHz");
	screen_enter(screen, ":fold cpu 0");
	assert_contains(screen_row(screen, screen_find(screen, "  cpu 0 ") + 1), "3000");
	screen_close(screen);
}

TEST(threads_are_grouped_by_process)
{
	struct screen *screen = open_desktop();
	const int y = screen_find(screen, "▾ process 10 game");

	assert_contains(screen_row(screen, y + 1), "  game ");
	assert_contains(screen_row(screen, y + 2), "  audio ");
	assert_contains(screen_row(screen, y + 4), "  shell ");
	screen_enter(screen, ":fold process 10");
	assert_contains(screen_row(screen, y + 1), "tasks");
	screen_close(screen);
}

TEST(a_key_shows_the_findings_that_had_no_room)
{
	struct screen *screen = open_named_sample("linux/inversion.txt.gz");

	assert_shows(screen, "z: all text");
	assert_hides(screen, "  5  ");
	screen_press(screen, "z");
	assert_shows(screen, "  5  ");
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tasks_in_trouble_come_first_and_the_pane_lists_the_findings),
		cmocka_unit_test(unused_processors_are_folded),
		cmocka_unit_test(crowded_processors_show_load_and_no_run_of_names),
		cmocka_unit_test(the_legend_is_one_line_of_what_is_drawn),
		cmocka_unit_test(rejections_are_in_the_header_and_the_lanes),
		cmocka_unit_test(a_trace_without_switches_says_so_and_leads_with_what_it_has),
		cmocka_unit_test(a_stray_time_is_left_outside_the_first_window),
		cmocka_unit_test(
			a_processor_with_its_own_frequency_has_one_row_until_it_is_unfolded),
		cmocka_unit_test(threads_are_grouped_by_process),
		cmocka_unit_test(a_key_shows_the_findings_that_had_no_room),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
