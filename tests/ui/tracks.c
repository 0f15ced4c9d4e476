/* The viewer on spans, counters, flows and threads. */
#include "tests/support/screen.h"
#include "tests/support/shell.h"
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"
#include "ui/document/position.h"

#include <stdio.h>
#include <stdlib.h>

#define US INT64_C(1000)

static int64_t latency_ns(const struct screen *screen)
{
	const struct sv_job *wakeup = sv_selected_job(screen->viewer.doc, SV_LOCAL(sv_job));

	return wakeup->end_ns - wakeup->release_ns;
}

TEST(spans_are_drawn_by_depth_under_their_process_and_thread)
{
	struct screen *screen = open_frames();
	const int row = screen_find(screen, "main");

	assert_equal(screen_find(screen, "app"), row - 1);
	assert_contains(screen_row(screen, row), "Frame");
	assert_contains(screen_row(screen, row + 1), "Paint");
	assert_contains(screen_row(screen, row + 2), "◆vsync");
	assert_contains(screen_row(screen, screen_find(screen, "raster")), "Upload\\x1b[2J");
	assert_contains(screen_row(screen, screen_find(screen, "heap")), "34");
	screen_press(screen, "Space");
	assert_hides(screen, "Paint");
	assert_contains(screen_row(screen, row), "Frame");
	screen_press(screen, "k Space");
	assert_hides(screen, "raster");
	screen_close(screen);
}

TEST(w_steps_through_spans_and_the_pane_gives_their_fields)
{
	struct screen *screen = open_frames();

	screen_press(screen, "j w w w");
	assert_equal(screen->viewer.doc->at.cursor_ns, 420 * US);
	assert_shows(screen, "self 240 us");
	assert_shows(screen, "depth 1");
	assert_shows(screen, "1 flow out");
	assert_shows(screen, "args={\"tiles\": 9}");
	screen_close(screen);
}

TEST(o_follows_a_flow_either_way)
{
	struct screen *screen = open_frames();

	screen_press(screen, "o");
	assert_true(screen_complains(screen));
	screen_press(screen, "w w o");
	assert_equal(screen->viewer.doc->at.cursor_ns, 760 * US);
	assert_shows(screen, "hand-over");
	assert_shows(screen, "110 us");
	screen_press(screen, "O");
	assert_equal(screen->viewer.doc->at.cursor_ns, 650 * US);
	assert_shows(screen, "args={\"tiles\": 9}");
	screen_close(screen);
}

TEST(a_deadline_makes_the_selected_spans_jobs_and_e_names_the_child_that_grew)
{
	struct screen *screen = open_frames();

	screen_enter(screen, ":deadline 200us");
	assert_equal(screen_misses(screen), 1);
	screen_press(screen, "e");
	assert_job(screen, "Frame:3");
	assert_shows(screen, "100 us");
	assert_shows(screen, "Paint grew by 200 us");
	assert_contains(screen_row(screen, screen_find(screen, "main")), "✗");
	screen_enter(screen, ":deadline vsync=1us");
	assert_true(screen_complains(screen));
	screen_close(screen);
}

TEST(a_range_of_spans_gives_the_names_that_took_longest)
{
	struct screen *screen = open_frames();

	screen_enter(screen, ":range 0us 350us");
	assert_shows(screen, "Frame 200 us in 2   Paint 80 us in 2");
	screen_press(screen, "4");
	assert_hides(screen, "preemptions");
	screen_close(screen);
}

TEST(overlapping_requests_start_folded_and_say_how_many_are_open)
{
	struct screen *screen = screen_open(sample_path("qemu/trace-writes.gz").text, NULL);
	const int row = screen_find(screen, "▸qcow2_write");

	assert_contains(screen_row(screen, row + 1), "qcow2_part");
	assert_true(screen_find(screen, "thread_pool") > screen_find(screen, "events ─"));
	screen_enter(screen, ":10ms");
	assert_shows(screen, "qcow2_write: 8 open");
	screen_press(screen, "Space");
	assert_equal(screen_find(screen, "qcow2_part"), row + 8);
	screen_close(screen);
}

TEST(e_steps_through_wake_up_latencies_worst_first)
{
	struct screen *screen = open_threads();

	assert_equal(screen->viewer.doc->wakeups.count, 3);
	screen_press(screen, "e");
	assert_job(screen, "worker:0");
	assert_equal(latency_ns(screen), 3000 * US);
	assert_shows(screen, "hog (FIFO 90)");
	screen_press(screen, "e");
	assert_job(screen, "worker:0");
	assert_equal(latency_ns(screen), 1000 * US);
	screen_press(screen, "O");
	assert_equal(screen->viewer.doc->at.lane.id, 5);
	assert_equal(screen->viewer.doc->at.cursor_ns, 11000 * US);
	screen_close(screen);
}

TEST(a_deadline_given_in_the_viewer_finds_a_threads_jobs)
{
	struct screen *screen = open_threads();

	screen_enter(screen, ":deadline worker=1500us");
	assert_true(screen_complains(screen));
	screen_enter(screen, ":period worker=0");
	assert_equal(screen_misses(screen), 2);
	screen_press(screen, "e");
	assert_job(screen, "worker:1");
	assert_shows(screen, "~2.5 ms");
	screen_close(screen);
}

TEST(a_deadline_that_proves_wrong_at_the_end_of_a_load_is_taken_back)
{
	struct screen *screen = screen_begin(frames_file().text, NULL);

	screen_enter(screen, ":implicit-deadlines");
	while (sv_viewer_work(&screen->viewer) == SV_STEP_MORE)
		;
	assert_true(screen_complains(screen));
	assert_equal(screen->viewer.doc->run->metrics->spans.count, 7);
	assert_false(screen->viewer.done);
	assert_false(screen->options->timing.implicit);
	screen_close(screen);
}

TEST(commands_after_one_that_reads_the_trace_again_see_its_result)
{
	const struct path path = threads_file();
	const char *out = output_of(
		"schedview -p -c 'period worker=0' -c 'deadline worker=1500us' -c next-miss %s",
		path.text);

	assert_contains(out, "~2.5 ms");
}

TEST(svg_draws_spans_as_text_that_stays_text)
{
	const char *svg =
		output_of("schedview --export svg --deadline Frame=200us %s", frames_file().text);

	assert_equal(count_of(svg, ">Frame</text>"), 1 + 3);
	assert_contains(svg, ">Upload\\x1b[2J<");
	assert_contains(svg, ">heap<");
	/* On the job, on its span, and in the legend. */
	assert_equal(count_of(svg, "\"#miss\""), 3);
}

TEST(a_key_that_0_1_0_bound_to_a_lane_of_moments_selects_those_instants)
{
	struct screen *screen = open_frames();
	char configuration[96];

	screen_enter(screen, "/vsync");

	const struct sv_lane_key lane = screen->viewer.doc->at.lane;

	screen_close(screen);
	snprintf(configuration, sizeof(configuration),
		 "{\"version\": 1, \"keys\": {\"x\": \"lane moments %" PRId64 "\"}}", lane.id);

	const struct path path = scratch_file("schedview/config.json", configuration);

	screen = open_frames();
	REQUIRE(remove(path.text) == 0);
	screen_press(screen, "g x");
	assert_equal(screen->viewer.doc->at.lane.kind, SV_LANE_INSTANTS);
	assert_equal(screen->viewer.doc->at.lane.id, lane.id);
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(spans_are_drawn_by_depth_under_their_process_and_thread),
		cmocka_unit_test(w_steps_through_spans_and_the_pane_gives_their_fields),
		cmocka_unit_test(o_follows_a_flow_either_way),
		cmocka_unit_test(
			a_deadline_makes_the_selected_spans_jobs_and_e_names_the_child_that_grew),
		cmocka_unit_test(a_range_of_spans_gives_the_names_that_took_longest),
		cmocka_unit_test(overlapping_requests_start_folded_and_say_how_many_are_open),
		cmocka_unit_test(e_steps_through_wake_up_latencies_worst_first),
		cmocka_unit_test(a_deadline_given_in_the_viewer_finds_a_threads_jobs),
		cmocka_unit_test(a_deadline_that_proves_wrong_at_the_end_of_a_load_is_taken_back),
		cmocka_unit_test(commands_after_one_that_reads_the_trace_again_see_its_result),
		cmocka_unit_test(svg_draws_spans_as_text_that_stays_text),
		cmocka_unit_test(
			a_key_that_0_1_0_bound_to_a_lane_of_moments_selects_those_instants),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
