/* What lanes look like, and moving, hiding and searching them. */
#include "model/levels.h"
#include "tests/support/shell.h"
#include "tests/support/sketch.h"
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"

static struct screen *open_in_ascii(const char *records)
{
	struct screen *screen = open_text("lanes.json", sketch(records), NULL);

	sv_viewer_set_capabilities(&screen->viewer, IN_ASCII);
	return screen;
}

static struct path run_at(const char *name, const char *mhz)
{
	struct sv_text text = { 0 };

	sv_text_format(&text,
		       "0 frequency_update cluster_id=0 frequency=%s; 0 job_arrival tid=1;"
		       "0 task_scheduled tid=1 cpu=0; 9 job_finished tid=1",
		       mhz);

	const struct path path = scratch_file(name, sketch(sv_text_string(&text)));

	sv_text_free(&text);
	return path;
}

TEST(two_runs_share_one_frequency_scale)
{
	struct screen *screen = screen_open_pair(run_at("a.json", "1600").text,
						 run_at("b.json", "2000").text, NULL);
	const int y = screen_find(screen, "MHz");

	assert_contains(screen_row(screen, y), "1600▂▂▂");
	assert_contains(screen_row(screen, y + 1), "2000▇▇▇");
	screen_close(screen);
}

TEST(frequency_levels_are_evenly_spaced_until_there_are_too_many)
{
	struct sv_levels levels = { 0 };

	sv_levels_add(&levels, 1600);
	sv_levels_add(&levels, 200);
	sv_levels_add(&levels, 1500);
	assert_true(sv_levels_place(&levels, 1500) == 0.5);
	for (int mhz = 300; mhz < 1000; mhz += 100)
		sv_levels_add(&levels, mhz);
	assert_true(sv_levels_place(&levels, 550) == 0.25);
}

TEST(a_plain_cbs_budget_drains_only_while_its_task_runs)
{
	struct screen *screen = open_in_ascii(
		"0 serv_ready tid=1 deadline=10 utilization=0.4; 0 job_arrival tid=1; 0 serv_running tid=1;"
		"0 task_scheduled tid=1 cpu=0; 1 task_preempted tid=1 cpu=0; 4 serv_running tid=1;"
		"4 task_scheduled tid=1 cpu=0; 7 serv_budget_exhausted tid=1; 7 serv_postpone tid=1 deadline=20;"
		"7 serv_budget_replenished tid=1 budget=4; 9 job_finished tid=1");

	screen_enter(screen, ":lane budget 1");
	assert_contains(row_with(screen, " budget  "), "+:::");
	screen_enter(screen, ":goto 3s");
	assert_shows(screen, "ready, server deadline 10 s, budget left 3 s");
	screen_enter(screen, ":goto 6s");
	assert_shows(screen, "running, server deadline 10 s, budget left 1 s");
	screen_enter(screen, ":goto 8s");
	assert_shows(screen, "running, server deadline 20 s, budget left 3 s");
	assert_contains(row_with(screen, " server  "), "ready--");
	screen_close(screen);
}

TEST(throttled_and_stalled_have_their_own_shapes)
{
	struct screen *screen = open_in_ascii(
		"0 job_arrival tid=1; 0 task_scheduled tid=1 cpu=0; 1 serv_budget_exhausted tid=1;"
		"1 task_preempted tid=1 cpu=0; 1 proc_idled cpu=0; 2 proc_change cpu=0;"
		"3 task_scheduled tid=1 cpu=0; 4 job_finished tid=1");

	assert_contains(row_with(screen, " cpu 0 "), "...%%%");
	assert_contains(row_with(screen, " T1  "), "#///");
	assert_shows(screen, "/ throttled  % stalled");
	screen_close(screen);
}

TEST(state_d_is_drawn_and_a_sleep_between_jobs_is_not)
{
	struct screen *screen = open_text(
		"d.txt",
		"io-5 [000] d..3 1.000000: sched_switch: prev_comm=io prev_pid=5 prev_prio=120 prev_state=D ==> next_comm=b next_pid=6 next_prio=120\n"
		"b-6 [000] d..3 1.100000: sched_switch: prev_comm=b prev_pid=6 prev_prio=120 prev_state=S ==> next_comm=swapper next_pid=0 next_prio=120\n"
		"<idle>-0 [000] d.h3 1.200000: sched_wakeup: comm=io pid=5 prio=120 target_cpu=000\n",
		NULL);

	assert_contains(row_with(screen, "  io  "), "≡≡≡");
	assert_contains(screen_row(screen, screen_find(screen, "tasks ─") + 1), "▆\n");
	screen_close(screen);
}

TEST(blocks_have_an_edge_and_their_names_never_meet)
{
	struct screen *screen = open_text(
		"blocks.json",
		sketch("0 job_arrival tid=10; 0 job_arrival tid=11; 0 task_scheduled tid=10 cpu=0;"
		       "3 job_finished tid=10; 3 task_scheduled tid=11 cpu=0; 69 job_finished tid=11"),
		NULL);
	const int y = screen_find(screen, "  cpu 0 ");

	assert_contains(screen_row(screen, y), "T11");
	assert_null(strstr(screen_row(screen, y), "T10"));
	assert_true(sv_grid_cell(&screen->grid, 40, y)->style.attributes & SV_UNDERLINE);
	screen_close(screen);
}

TEST(lanes_move_and_hide)
{
	struct screen *screen = open_named_sample("biglittle.json");

	screen_press(screen, "J");
	assert_contains(screen_row(screen, 4), "  T2 ");
	assert_contains(screen_row(screen, 5), "  T1 ");
	screen_press(screen, "J J");
	assert_equal(screen_find(screen, "  T1  "), screen_find(screen, "  cpu 0 ") + 1);
	screen_enter(screen, ":move T9 above T2");
	assert_contains(screen_row(screen, 4), "  T9 ");
	screen_press(screen, "X");
	assert_hides(screen, "  T1  ");
	assert_shows(screen, "1 hidden");
	screen_press(screen, "U");
	assert_shows(screen, "  T1  ");
	screen_enter(screen, ":move T9 beside T2");
	assert_true(screen_complains(screen));
	screen_close(screen);
}

TEST(a_hidden_lane_keeps_its_misses_in_the_overview_and_returns_for_one)
{
	struct screen *screen = open_named_sample("biglittle.json");

	screen_enter(screen, ":hide T1");
	assert_contains(row_with(screen, "  trace "), "✗");
	screen_press(screen, "e");
	assert_contains(screen_row(screen, 3), "  T1 ");
	screen_close(screen);
}

TEST(search_goes_through_spans_and_markers_in_order_of_time)
{
	struct screen *screen =
		open_text("find.json",
			  "[{\"ph\":\"X\",\"name\":\"load a\",\"tid\":1,\"ts\":30,\"dur\":5},"
			  "{\"ph\":\"X\",\"name\":\"other\",\"tid\":1,\"ts\":0,\"dur\":5},"
			  "{\"ph\":\"X\",\"name\":\"load b\",\"tid\":2,\"ts\":10,\"dur\":5},"
			  "{\"ph\":\"X\",\"name\":\"load c\",\"tid\":3,\"ts\":10,\"dur\":5},"
			  "{\"ph\":\"i\",\"name\":\"loaded\",\"tid\":2,\"ts\":20}]",
			  NULL);
	static const char *const titles[] = { "─ load b ", "─ load c ", "─ loaded ", "─ load a ",
					      "─ load b " };

	screen_enter(screen, "/load");
	for (size_t i = 0; i < SV_COUNT(titles); i++) {
		assert_shows(screen, titles[i]);
		screen_press(screen, "n");
	}
	screen_press(screen, "N N");
	assert_shows(screen, "─ load a ");
	screen_close(screen);
}

TEST(search_finds_an_interrupt)
{
	struct screen *screen = open_named_sample("linux/irqoff.txt.gz");

	screen_enter(screen, "/softirq SCHED");
	assert_shows(screen, "─ softirq SCHED ");
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(two_runs_share_one_frequency_scale),
		cmocka_unit_test(frequency_levels_are_evenly_spaced_until_there_are_too_many),
		cmocka_unit_test(a_plain_cbs_budget_drains_only_while_its_task_runs),
		cmocka_unit_test(throttled_and_stalled_have_their_own_shapes),
		cmocka_unit_test(state_d_is_drawn_and_a_sleep_between_jobs_is_not),
		cmocka_unit_test(blocks_have_an_edge_and_their_names_never_meet),
		cmocka_unit_test(lanes_move_and_hide),
		cmocka_unit_test(
			a_hidden_lane_keeps_its_misses_in_the_overview_and_returns_for_one),
		cmocka_unit_test(search_goes_through_spans_and_markers_in_order_of_time),
		cmocka_unit_test(search_finds_an_interrupt),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
