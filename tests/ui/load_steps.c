/* A change of deadlines, a reload and Ctrl-C, while a large trace is loaded in steps. */
#include "tests/support/large.h"
#include "tests/support/unit.h"
#include "ui/control/actions.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void run_command(struct screen *screen, const char *command)
{
	struct sv_error error;

	if (!sv_run_command(&screen->viewer, command, &error))
		FAIL("%s: %s", command, error.text);
}

/* Draws a frame after each step, and returns how many of them had only a part of the misses. */
static int work_in_steps(struct screen *screen)
{
	int partial_frames = 0;

	while (sv_viewer_work(&screen->viewer) == SV_STEP_MORE) {
		screen_text(screen);
		partial_frames += sv_run_is_being_judged(screen->viewer.doc->run);
	}
	assert_false(screen->viewer.done);
	return partial_frames;
}

TEST(a_new_deadline_is_applied_in_steps_with_the_figures_of_a_plain_load)
{
	const struct path paths[] = { large_trace(), many_spans() };
	const char *const commands[][2] = { { "deadline *=2ms", "deadline 1=1ms" },
					    { "deadline paint=35us", "deadline paint=30us" } };

	for (size_t i = 0; i < SV_COUNT(paths); i++) {
		struct screen *screen = screen_open(paths[i].text, NULL);
		const struct sv_document *doc = screen->viewer.doc;

		for (size_t change = 0; change < SV_COUNT(commands[i]); change++) {
			const int64_t before = doc->run->metrics->totals.deadline_misses;
			char outcome[128];

			run_command(screen, commands[i][change]);
			assert_equal(doc->misses->list.count, 0);
			assert_shows(screen, "loading 99%");
			assert_true(work_in_steps(screen) > 3);
			check_against_plain_load(&screen->viewer, paths[i]);
			snprintf(outcome, sizeof(outcome),
				 "Judged again: %s missed, and %s before.",
				 sv_count((int64_t)doc->misses->list.count).text,
				 sv_count(before).text);
			assert_shows(screen, outcome);
		}
		screen_close(screen);
	}
}

TEST(a_deadline_that_fails_at_the_last_step_is_taken_back)
{
	const struct path path = many_spans();

	for (int loaded = 0; loaded < 2; loaded++) {
		struct screen *screen = (loaded ? screen_open : screen_begin)(
			path.text, OPTIONS("deadline", "paint=35us"));

		sv_viewer_work(&screen->viewer);
		assert_true(sv_viewer_refresh(&screen->viewer));
		run_command(screen, "implicit-deadlines");
		work_in_steps(screen);
		assert_shows(screen, "Taken back: ");
		assert_false(screen->options->timing.implicit);
		check_against_plain_load(&screen->viewer, path);
		screen_close(screen);
	}
}

TEST(a_reload_keeps_the_old_figures_until_all_the_new_ones_are_ready)
{
	for (int changes = 0; changes < 2; changes++) {
		const struct path path = many_spans();
		struct screen *screen = screen_open(path.text, OPTIONS("deadline", "*=2ms"));
		struct sv_viewer *viewer = &screen->viewer;

		REQUIRE(unlink(path.text) == 0 && link(large_trace().text, path.text) == 0);
		run_command(screen, "reload");
		while (!viewer->doc->replacement->finishing)
			assert_equal(sv_viewer_work(viewer), SV_STEP_MORE);
		assert_shows(screen, "150,000 spans");
		if (changes)
			run_command(screen, "deadline *=3ms");
		work_in_steps(screen);
		assert_shows(screen, "Reloaded.");
		check_against_plain_load(viewer, path);
		screen_close(screen);
		REQUIRE(unlink(path.text) == 0);
	}
}

TEST(a_large_load_that_is_stopped_still_gets_every_figure)
{
	for (int interrupts = 1; interrupts <= 2; interrupts++) {
		struct screen *screen =
			screen_begin(large_trace().text, OPTIONS("implicit-deadlines", ""));
		struct sv_viewer *viewer = &screen->viewer;

		while (!sv_is_large(viewer->doc->run))
			sv_viewer_work(viewer);
		for (int i = 0; i < interrupts; i++)
			sv_viewer_interrupt(viewer);
		assert_equal(viewer->done, interrupts == 2);
		if (!viewer->done) {
			work_in_steps(screen);
			assert_shows(screen, "Loading stopped");
			assert_shows(screen, " partial");
			assert_true(viewer->doc->run->metrics->tasks.items[0]
					    .figures.response.median_ns > 0);
			check_against_fresh_misses(viewer);
		}
		screen_close(screen);
	}
}

TEST(a_deadline_that_is_given_before_a_reload_has_read_anything_makes_jobs)
{
	struct screen *screen = screen_open(sample_path("linux/timers.dat").text, NULL);

	run_command(screen, "reload");
	run_command(screen, "deadline ctl=5ms");
	work_in_steps(screen);
	assert_shows(screen, "Reloaded.");
	assert_equal(screen->viewer.doc->run->metrics->totals.deadline_misses, 2);
	screen_close(screen);
}

/* WALK_SEEDS=N runs it N times. */
TEST(commands_at_any_step_of_a_load_leave_the_figures_of_a_plain_one)
{
	static const char *const commands[] = {
		"deadline *=3ms", "deadline *=30us", "implicit-deadlines",
		"reload",         "next-miss",       "tasks",
		"misses",         "metrics",         "timeline",
		"other-run"
	};
	const struct path paths[] = { large_trace(), many_spans(), large_kernel_trace() };
	const char *const times = getenv("WALK_SEEDS");

	for (uint64_t seed = 0;
	     seed < (SV_COUNT(paths) + 1) * (times ? strtoull(times, NULL, 10) : 1); seed++) {
		const struct path path = paths[seed % SV_COUNT(paths)];
		struct screen *screen = seed % (SV_COUNT(paths) + 1) == SV_COUNT(paths)
						? screen_begin_pair(path.text, path.text, NULL)
						: screen_begin(path.text, NULL);
		struct random random = { seed + 1 };
		struct sv_error refusal;

		for (int i = 0; i < 30; i++) {
			for (int steps = 1 << random_below(&random, 7); steps > 0; steps--)
				sv_viewer_work(&screen->viewer);
			screen_text(screen);
			sv_run_command(&screen->viewer,
				       commands[random_below(&random, SV_COUNT(commands))],
				       &refusal);
		}
		work_in_steps(screen);
		run_command(screen,
			    seed % SV_COUNT(paths) == 1 ? "deadline *=30us" : "deadline *=2ms");
		work_in_steps(screen);
		check_against_plain_load(&screen->viewer, path);
		screen_close(screen);
	}
}

TEST(the_first_commands_wait_for_the_comparison_of_large_traces)
{
	struct screen *screen = screen_begin_pair(large_trace().text, large_trace().text, NULL);
	const char *commands[] = { "deadline *=2ms", "other-run" };

	screen->settings.commands.items = commands;
	screen->settings.commands.count = SV_COUNT(commands);
	work_in_steps(screen);
	assert_equal(screen->viewer.doc->side, SV_A);
	assert_equal(screen->viewer.doc->comparison->divergence.kind, SV_DIVERGENCE_NEVER);
	check_against_plain_load(&screen->viewer, large_trace());
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			a_new_deadline_is_applied_in_steps_with_the_figures_of_a_plain_load),
		cmocka_unit_test(a_deadline_that_fails_at_the_last_step_is_taken_back),
		cmocka_unit_test(a_reload_keeps_the_old_figures_until_all_the_new_ones_are_ready),
		cmocka_unit_test(a_large_load_that_is_stopped_still_gets_every_figure),
		cmocka_unit_test(
			a_deadline_that_is_given_before_a_reload_has_read_anything_makes_jobs),
		cmocka_unit_test(commands_at_any_step_of_a_load_leave_the_figures_of_a_plain_one),
		cmocka_unit_test(the_first_commands_wait_for_the_comparison_of_large_traces),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
