/* The timeline around a miss or a finding. */
#include "analysis/explain/breakdown.h"
#include "tests/support/shell.h"
#include "tests/support/sketch.h"
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"

static struct screen *open_first(const char *sample)
{
	struct screen *screen = open_named_sample(sample);

	screen_press(screen, "e");
	return screen;
}

TEST(the_bar_shows_the_cause_against_the_usual_job)
{
	struct screen *screen = open_first("linux/irqoff.txt.gz");

	assert_contains(row_with(screen, "this time"), "11.39 ms");
	assert_contains(row_with(screen, "this time"), "interrupts off: logger 8.275 ms");
	assert_contains(row_with(screen, "usually"), "3.058 ms");
	screen_close(screen);
}

TEST(the_bar_has_the_deadline_where_it_falls)
{
	struct screen *screen = open_text(
		"late.json",
		sketch("0 job_arrival tid=1; 0 job_arrival tid=2; 0 task_scheduled tid=2 cpu=0; 3 job_finished tid=2;"
		       "3 task_scheduled tid=1 cpu=0; 4 job_finished tid=1"),
		OPTIONS("deadline", "1=1s"));

	sv_viewer_set_capabilities(&screen->viewer, IN_ASCII);
	screen_press(screen, "e");

	const char *row = row_with(screen, "this job"), *start = strchr(row, '['),
		   *work = strrchr(row, '[');
	const ptrdiff_t length = strchr(row, '\n') - start;

	assert_contains(row, " preempted: T2 3 s ");
	assert_in_range(4 * (strchr(row, '!') - start), length - 2, length + 2);
	assert_in_range(4 * (work - start), 3 * length - 2, 3 * length + 2);
	screen_close(screen);
}

TEST(the_parts_of_every_job_add_up_to_its_length)
{
	static const char *const samples[] = { "biglittle.json", "backlog.json", "litmus/pfp",
					       "litmus/gedf" };
	size_t inherited = 0;

	for (size_t i = 0; i < SV_COUNT(samples); i++) {
		struct screen *screen = open_named_sample(samples[i]);
		struct sv_run *run = screen->viewer.doc->run;

		for (uint32_t task = 0; task < run->registry.tasks.count; task++) {
			for (size_t job = 0; job < sv_run_task(run, task)->jobs.count; job++) {
				const struct sv_job own =
					sv_stored_job(sv_run_task(run, task), job);
				struct sv_root root;
				struct sv_breakdown breakdown;
				int64_t sum_ns = 0;

				REQUIRE(sv_find_root(run, &own, &root) &&
					sv_break_down_job(run, &own, &root, &breakdown));
				for (size_t part = 0; part < breakdown.own.count; part++)
					sum_ns += breakdown.own.list[part].time_ns;
				assert_equal(sum_ns, breakdown.own.length_ns);
				inherited += breakdown.origin.count > 0;
			}
		}
		screen_close(screen);
	}
	assert_true(inherited > 0);
}

TEST(a_late_span_is_parted_into_its_children)
{
	struct screen *screen = screen_open(sample_path("chrome/control-loop.json").text,
					    OPTIONS("deadline", "cycle=150us"));

	screen_press(screen, "e");
	assert_contains(row_with(screen, "this job"), "read_sensor");
	screen_close(screen);
}

static struct sv_style ink_of_lane(struct screen *screen, const char *label)
{
	const int y = screen_find(screen, label);

	for (int x = screen->viewer.doc->lanes.plot_x; x < screen->grid.columns; x++)
		if (sv_grid_cell(&screen->grid, x, y)->code == screen->grid.glyphs->running)
			return sv_grid_cell(&screen->grid, x, y)->style;
	FAIL("%s does not run", label);
	return SV_PLAIN;
}

TEST(the_waker_and_the_culprit_stand_out_and_others_recede)
{
	struct screen *screen = open_first("linux/inversion.txt.gz");

	sv_viewer_resize(&screen->viewer, 160, 48);

	const int y = screen_find(screen, "cause: priority inversion");
	const struct sv_style grey = sv_role(&screen->grid, SV_ROLE_LOAD);

	assert_contains(screen_row(screen, y + 1), "  lo ");
	assert_contains(screen_row(screen, y + 2), "  mid ");
	assert_false(sv_same_style(ink_of_lane(screen, "  mid  "), grey));
	assert_true(sv_same_style(ink_of_lane(screen, "  pi-lo  "), grey));
	screen_press(screen, "Esc");
	assert_false(sv_same_style(ink_of_lane(screen, "  pi-lo  "), grey));
	screen_close(screen);
}

TEST(an_interrupt_that_is_to_blame_is_in_sight_with_its_name)
{
	struct screen *screen = open_text(
		"irq.txt",
		"<idle>-0 [000] d.h3 1.000000: sched_wakeup: comm=ctl pid=7 prio=19 target_cpu=000\n"
		"<idle>-0 [000] d..3 1.000000: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=ctl next_pid=7 next_prio=19\n"
		"ctl-7 [000] d.h1 1.001000: irq_handler_entry: irq=3 name=slowdev\n"
		"ctl-7 [000] d.h1 1.010000: irq_handler_exit: irq=3 ret=handled\n"
		"ctl-7 [000] d..3 1.011000: sched_switch: prev_comm=ctl prev_pid=7 prev_prio=19 prev_state=S ==> next_comm=swapper next_pid=0 next_prio=120\n",
		OPTIONS("deadline", "ctl=5ms"));

	screen_press(screen, "e");
	assert_contains(screen_row(screen, screen_find(screen, "cause: interrupt") + 2), "slowdev");
	assert_contains(screen_row(screen, 3), "▆═");
	assert_shows(screen, "interrupted");
	screen_close(screen);
}

TEST(the_pane_takes_the_free_rows_and_a_key_shows_what_it_cuts)
{
	struct screen *screen = open_first("biglittle.json");

	assert_shows(screen, "It overran");
	assert_shows(screen, "z: all text");
	assert_hides(screen, "Bound that job's work");
	screen_press(screen, "z");
	assert_shows(screen, "Bound that job's work");
	screen_press(screen, "Esc");
	assert_shows(screen, "could use");
	sv_viewer_resize(&screen->viewer, 160, 48);
	assert_shows(screen, "Bound that job's work");
	assert_hides(screen, "all text");
	assert_equal(screen_find(screen, "T1 job 1 missed"), screen_find(screen, "✗ miss  ") + 1);
	screen_close(screen);
}

TEST(the_axis_has_the_windows_unit_and_the_overview_is_away_from_it)
{
	struct screen *screen = open_first("linux/irqoff.txt.gz");

	assert_contains(screen_row(screen, 2), "  ms ");
	assert_contains(screen_row(screen, 2), "╷445 ");
	assert_equal(screen_find(screen, "  trace "), 22);
	screen_close(screen);
}

TEST(a_chains_bar_has_the_delayed_stage_in_its_place)
{
	struct screen *screen =
		screen_open(sample_path("linux/pipeline.txt.gz").text,
			    OPTIONS("chain", "loop=sensor>filter>act", "deadline", "loop=10ms"));

	screen_press(screen, "e");

	const char *before = strstr(row_with(screen, "this job"), "before");

	assert_non_null(before);
	assert_contains(before, "preempted: hog");
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_bar_shows_the_cause_against_the_usual_job),
		cmocka_unit_test(the_bar_has_the_deadline_where_it_falls),
		cmocka_unit_test(the_parts_of_every_job_add_up_to_its_length),
		cmocka_unit_test(a_late_span_is_parted_into_its_children),
		cmocka_unit_test(the_waker_and_the_culprit_stand_out_and_others_recede),
		cmocka_unit_test(an_interrupt_that_is_to_blame_is_in_sight_with_its_name),
		cmocka_unit_test(the_pane_takes_the_free_rows_and_a_key_shows_what_it_cuts),
		cmocka_unit_test(the_axis_has_the_windows_unit_and_the_overview_is_away_from_it),
		cmocka_unit_test(a_chains_bar_has_the_delayed_stage_in_its_place),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
