/* What keys and commands do. */
#include "tests/support/screen.h"
#include "tests/support/shell.h"
#include "tests/support/simulator.h"
#include "tests/support/sketch.h"
#include "tests/support/unit.h"
#include "ui/control/actions.h"
#include "ui/document/position.h"

#include <stdio.h>
#include <stdlib.h>
#include <wordexp.h>

#define MS INT64_C(1000000)

static struct screen *open_sample(void)
{
	return screen_open(sample_path("biglittle.json").text, OPTIONS("implicit-deadlines", ""));
}

static struct screen *open_sketch(const char *records)
{
	return screen_open(scratch_file("sketch.json", sketch(records)).text, NULL);
}

/* What a search would see in the selected row. */
static const char *selected_row(struct screen *screen)
{
	struct sv_view *view = screen->viewer.view;

	sv_text_clear(&screen->text);
	view->type->add_row_text(view, view->selected, &screen->text);
	return sv_text_string(&screen->text);
}

static int64_t lateness_ns(const struct screen *screen)
{
	const struct sv_document *doc = screen->viewer.doc;

	return sv_run_judge(doc->run, sv_selected_job(doc, SV_LOCAL(sv_job))).lateness_ns;
}

TEST(e_steps_through_the_misses_framing_each_from_release_to_end)
{
	struct screen *screen = open_sample();
	const struct sv_view_position *at = &screen->viewer.doc->at;

	screen_press(screen, "e");
	assert_job(screen, "T1:1");
	assert_shows(screen, "6.882 ms");
	assert_equal(at->cursor_ns, 29408000);
	assert_in_range(at->window.from_ns, 0, 9408000 - 1);
	assert_in_range(at->window.to_ns, 36289594 + 1, 40 * MS);
	screen_press(screen, "e e");
	assert_job(screen, "T2:12");
	assert_shows(screen, "2.505 ms");
	assert_equal(sv_selected_miss(screen->viewer.doc), 2);
	screen_press(screen, "E");
	assert_job(screen, "T1:3");
	screen_press(screen, "E E");

	assert_equal(sv_selected_miss(screen->viewer.doc), 3);
	screen_close(screen);
}

TEST(e_reaches_every_one_of_several_misses_in_an_instant)
{
	struct screen *screen = open_sketch(
		"0 job_arrival tid=1 deadline=1; 0 job_arrival tid=1 deadline=1; 0 job_arrival tid=2 deadline=1;"
		"1 queued_deadline_miss tid=3; 2 resched");
	/* The fourth has no job. */
	static const struct {
		int64_t task;
		const char *job;
	} misses[] = { { 1, "T1:1" }, { 1, "T1:2" }, { 2, "T2:1" }, { 3, "" }, { 1, "T1:1" } };

	for (size_t i = 0; i < SV_COUNT(misses); i++) {
		screen_press(screen, "e");
		assert_equal(screen->viewer.doc->at.lane.id, misses[i].task);
		assert_job(screen, misses[i].job);
	}
	screen_close(screen);
}

TEST(zoom_keeps_the_cursor_in_its_column_and_stops_at_the_whole_trace)
{
	struct screen *screen = open_sample();
	const struct sv_viewer *viewer = &screen->viewer;

	screen_enter(screen, ":100");

	const int column = sv_scale_column(sv_window_scale(viewer->doc), 100 * MS);
	const int64_t whole_ns = sv_range_length(viewer->doc->at.window);

	screen_press(screen, "+ +");
	assert_true(llabs(sv_range_length(viewer->doc->at.window) - whole_ns / 4) <= 1);
	assert_equal(viewer->doc->at.cursor_ns, 100 * MS);
	assert_equal(sv_scale_column(sv_window_scale(viewer->doc), 100 * MS), column);
	screen_press(screen, "- - - -");
	assert_equal(sv_range_length(viewer->doc->at.window), whole_ns);
	screen_close(screen);
}

TEST(w_and_b_step_by_slice_job_and_change)
{
	struct screen *screen = open_sample();

	screen_enter(screen, ":lane cpu 3");
	screen_press(screen, "w w");
	assert_equal(screen->viewer.doc->at.cursor_ns, 3192000);
	assert_shows(screen, "430 us");
	assert_shows(screen, "3.622 ms");
	screen_press(screen, "b");
	assert_equal(screen->viewer.doc->at.cursor_ns, 2463000);
	screen_enter(screen, ":lane T1");
	screen_press(screen, "w w");
	/* Job 2 is released while job 1 still runs. */
	assert_job(screen, "T1:2");
	assert_equal(screen->viewer.doc->at.cursor_ns, 34228000);
	screen_enter(screen, ":lane frequency 0");
	screen_press(screen, "Home w w");
	assert_equal(screen->viewer.doc->at.cursor_ns, 7874000);
	assert_shows(screen, "MHz: 1600");
	assert_shows(screen, "220.5 us");
	screen_close(screen);
}

TEST(views_share_the_cursor_and_enter_goes_to_the_timeline)
{
	struct screen *screen = open_sample();
	const struct sv_view_position *at = &screen->viewer.doc->at;

	screen_press(screen, "e e e 2");
	assert_string_equal(selected_row(screen), "T2");
	screen_press(screen, "3");
	assert_equal(screen->viewer.view->selected, 2);
	screen_press(screen, "k 5");
	assert_shows(screen, "tid=1   job_id=3");
	screen_press(screen, "2 Enter");
	assert_equal(screen->viewer.view->id, SV_VIEW_TIMELINE);
	assert_job(screen, "T1:1");
	screen_press(screen, "5 g j j Enter");
	assert_equal(screen->viewer.view->id, SV_VIEW_TIMELINE);
	assert_equal(at->cursor_ns, 2463000);
	screen_press(screen, "4");
	screen_enter(screen, "/cluster migr");
	screen_press(screen, "Enter");
	assert_equal(at->cursor_ns, 10562000);
	assert_equal(at->lane.id, 5);
	screen_close(screen);
}

TEST(a_range_has_the_metrics_of_the_same_window_in_a_report)
{
	struct screen *screen = open_sample();
	struct sv_options *options =
		OPTIONS("from", "50ms", "to", "130ms", "implicit-deadlines", "");
	struct sv_error error;
	struct sv_metrics *metrics =
		sv_metrics_of_file(sample_path("biglittle.json").text, options, &error);

	screen_enter(screen, ":50");
	screen_press(screen, "v");
	screen_enter(screen, ":130");

	const struct sv_totals *shown = &sv_range_metrics(screen->viewer.doc, true).own->totals;

	assert_shows(screen, " 80 ms ");
	assert_equal(shown->deadline_misses, 2);
	assert_equal(shown->total_jobs, metrics->totals.total_jobs);
	assert_shows(screen, sv_percent(metrics->totals.average_utilization).text);
	screen_press(screen, "v l l 4");
	assert_shows(screen, "50.000 ms");
	assert_shows(screen, "130.000 ms");
	screen_press(screen, "Esc");
	assert_shows(screen, "231.6 ms");
	sv_metrics_free(metrics);
	sv_options_free(options);
	screen_close(screen);
}

TEST(search_finds_lanes_rows_and_fields)
{
	struct screen *screen = open_sample();

	screen_enter(screen, "/t1");
	assert_equal(screen->viewer.doc->at.lane.id, 1);
	screen_press(screen, "n");
	assert_equal(screen->viewer.doc->at.lane.id, 10);
	screen_press(screen, "N 5");
	screen_enter(screen, "/energy_mj=13.96");
	assert_shows(screen, "proc=6   energy_mj=13.964758302465");
	screen_enter(screen, "/no such thing");
	assert_true(screen_complains(screen));
	screen_close(screen);
}

TEST(a_long_search_goes_on_between_keys_and_any_key_stops_it)
{
	const struct simulation simulation = {
		.seed = 3, .processors = 2, .tasks = 6, .load = 1, .bytes = 2000000
	};
	struct screen *screen =
		screen_open(simulate_file(&simulation, "long.json", NULL).text, NULL);
	struct sv_viewer *viewer = &screen->viewer;
	struct sv_error error;

	screen_press(screen, "5");
	assert_true(sv_run_command(viewer, "search sim_finished", &error));
	assert_in_range(viewer->search.rows_left, 1, viewer->view->count - 1);
	screen_press(screen, "Ctrl-L");
	assert_in_range(viewer->view->selected, 0, 100);
	screen_press(screen, "n");
	assert_contains(selected_row(screen), "sim_finished");
	screen_close(screen);
}

TEST(a_filter_narrows_the_lanes_by_task_and_processor)
{
	struct screen *screen = open_sample();

	screen_enter(screen, "&T7 cpu:2");
	assert_shows(screen, "\n  T7 ");
	assert_hides(screen, "\n  T1 ");
	assert_hides(screen, "\n  cpu 0");
	/* A filter gives way to a miss. */
	screen_press(screen, "e");
	assert_shows(screen, "\n  T1 ");
	screen_close(screen);
}

TEST(pinned_lanes_stay_and_folded_ones_keep_their_misses)
{
	struct screen *screen = open_sample();

	screen_enter(screen, ":pin T9");
	screen_press(screen, "G");
	assert_contains(screen_row(screen, 4), "  T9 ");
	screen_enter(screen, ":pin T9");
	screen_enter(screen, ":lane cpu 0");
	screen_press(screen, "Space");
	assert_contains(screen_row(screen, screen_find(screen, "▸ cluster 0")), "✗");
	assert_hides(screen, "\n  cpu 0");
	screen_enter(screen, ":fold tasks");
	assert_contains(screen_row(screen, screen_find(screen, "▸ tasks")), "✗");
	screen_close(screen);
}

TEST(marks_and_back_return_to_a_position)
{
	struct screen *screen = open_sample();

	screen_press(screen, "e m a e e");
	screen_press(screen, "' a");
	assert_equal(sv_selected_miss(screen->viewer.doc), 0);
	screen_press(screen, "u");
	assert_equal(sv_selected_miss(screen->viewer.doc), 2);
	screen_press(screen, "u u u");
	assert_true(screen->viewer.doc->at.whole);
	screen_press(screen, "' z");
	assert_true(screen_complains(screen));
	screen_close(screen);
}

TEST(the_command_line_completes_edits_and_recalls)
{
	struct screen *screen = open_sample();

	screen_press(screen, ": z o Tab");
	assert_shows(screen, "zoom-in  zoom-out");
	assert_contains(screen_row(screen, 23), ":zoom-\n");
	screen_press(screen, "Ctrl-U t h Tab d e Tab");
	assert_contains(screen_row(screen, 23), ":theme default\n");
	screen_press(screen, "Esc");
	screen_enter(screen, ":T2:12");
	screen_press(screen, ": Up Left Backspace Enter");
	assert_job(screen, "T2:2");
	screen_enter(screen, ":T2:99");
	assert_true(screen_complains(screen));
	assert_job(screen, "T2:2");
	screen_enter(screen, ":frobnicate");
	assert_true(screen_complains(screen));
	screen_close(screen);
}

TEST(a_deadline_changes_the_misses_at_once)
{
	struct screen *screen = screen_open(sample_path("biglittle.json").text, NULL);

	/* T6's six responses run from 8.07 to 10.67 ms. */
	screen_enter(screen, ":deadline T6=8ms");
	assert_equal(screen_misses(screen), 10);
	screen_enter(screen, ":lane T6");
	screen_enter(screen, ":deadline 10.669189");
	assert_equal(screen_misses(screen), 4);
	screen_enter(screen, ":deadline 10.669188");
	assert_equal(screen_misses(screen), 5);
	screen_enter(screen, ":deadline nobody=1ms");
	assert_true(screen_complains(screen));
	assert_equal(screen_misses(screen), 5);
	screen_close(screen);
}

static struct screen *reopen(const char *line)
{
	struct sv_options *options = OPTIONS("implicit-deadlines", "");
	struct sv_error error;
	wordexp_t words;

	assert_equal(wordexp(line, &words, WRDE_NOCMD), 0);
	for (size_t i = 1; i < words.we_wordc; i++)
		if (strcmp(words.we_wordv[i], "--deadline") == 0)
			assert_true(sv_options_set(options, SV_OPTION_DEADLINE,
						   words.we_wordv[i + 1], &error));

	struct screen *screen = screen_open(words.we_wordv[words.we_wordc - 1], options);

	for (size_t i = 1; i < words.we_wordc; i++)
		if (strcmp(words.we_wordv[i], "-c") == 0 &&
		    !sv_run_command(&screen->viewer, words.we_wordv[i + 1], &error))
			FAIL("%s: %s", line, error.text);
	wordfree(&words);
	return screen;
}

TEST(y_gives_a_command_line_that_reopens_the_view)
{
	static const char *const walks[] = {
		"J J j j K j X",
		"",
		"e e + l l j j",
		"e e e",
		"j j p + + L v L v",
		"e Space 3",
		"2 s S j j",
		"e 5 & j o b Enter",
		"j Space",
		"& T 1 Enter w",
		": d e a d l i n e Space * = 5 Enter e e",
		"e Esc",
		": l a n e Space T 1 Enter w w",
	};
	struct sv_text sample = read_file(sample_path("biglittle.json").text);
	const struct path path = scratch_file("it's a $trace.json", sv_text_string(&sample));

	for (size_t i = 0; i < SV_COUNT(walks); i++) {
		struct screen *first = screen_open(path.text, OPTIONS("implicit-deadlines", ""));

		screen_press(first, walks[i]);
		screen_press(first, "y");
		assert_shows(first, "schedview --implicit-deadlines");
		screen_press(first, "Esc");

		struct screen *second = reopen(sv_text_string(&first->viewer.clipboard));

		if (strcmp(screen_text(first), screen_text(second)) != 0) {
			fprintf(stderr, "%s%s", screen_text(first), screen_text(second));
			FAIL("after '%s', %s", walks[i], sv_text_string(&first->viewer.clipboard));
		}
		screen_close(first);
		screen_close(second);
	}
	sv_text_free(&sample);
}

TEST(reload_keeps_the_view_and_keeps_the_old_trace_if_the_new_is_broken)
{
	struct screen *screen = open_sketch(
		"0 job_arrival tid=7 deadline=1; 0 task_scheduled tid=7 cpu=0; 2 job_finished tid=7; 9 resched");

	screen_press(screen, "e");
	scratch_file("sketch.json", "[{\"time\": 0, \"type\": \"x\"} {]");
	screen_press(screen, "r");
	assert_true(screen_complains(screen));
	assert_equal(lateness_ns(screen), 1000 * MS);
	screen_press(screen, "5");
	assert_shows(screen, "has changed");
	scratch_file(
		"sketch.json",
		sketch("0 job_arrival tid=3; 0 job_arrival tid=7 deadline=1; 0 task_scheduled tid=7 cpu=0; 1.5 job_finished tid=7; 9 resched"));
	screen_press(screen, "1 r");
	assert_equal(lateness_ns(screen), 500 * MS);
	assert_false(screen->viewer.doc->at.whole);
	screen_close(screen);
}

TEST(a_load_is_drawn_as_it_goes_takes_keys_and_can_be_stopped)
{
	const struct simulation simulation = {
		.seed = 3, .processors = 2, .tasks = 6, .load = 1, .overruns = 0.2, .bytes = 2000000
	};
	struct screen *screen =
		screen_begin(simulate_file(&simulation, "long.json", NULL).text, NULL);

	assert_shows(screen, "loading 0%");
	assert_equal(sv_viewer_work(&screen->viewer), SV_STEP_MORE);
	assert_shows(screen, "cpu 1");
	screen_press(screen, "e");
	assert_equal(sv_selected_miss(screen->viewer.doc), 0);
	assert_equal(sv_viewer_work(&screen->viewer), SV_STEP_MORE);
	assert_true(sv_viewer_refresh(&screen->viewer));
	assert_equal(sv_selected_miss(screen->viewer.doc), 0);
	assert_true(screen->viewer.doc->growing);
	sv_viewer_interrupt(&screen->viewer);
	assert_true(sv_viewer_refresh(&screen->viewer));
	assert_false(screen->viewer.doc->run->metrics->totals.complete);
	assert_equal(sv_viewer_work(&screen->viewer), SV_STEP_END);
	assert_false(screen->viewer.done);
	sv_viewer_interrupt(&screen->viewer);
	assert_true(screen->viewer.done);
	screen_close(screen);
}

static int64_t size_of(struct path path)
{
	struct stat status;

	REQUIRE(stat(path.text, &status) == 0);
	return status.st_size;
}

TEST(export_writes_the_window_and_never_over_a_trace)
{
	struct screen *screen = open_sample();
	char command[1200];

	snprintf(command, sizeof(command), ":export svg %s", scratch_path("figure.svg").text);
	screen_press(screen, "e");
	screen_enter(screen, command);

	struct sv_text figure = read_file(scratch_path("figure.svg").text);

	assert_contains(sv_text_string(&figure), ">35</text>");
	assert_null(strstr(sv_text_string(&figure), ">100</text>"));

	const struct path trace = scratch_file("other.txt", "# tracer: nop\n");

	snprintf(command, sizeof(command), ":export svg %s", trace.text);
	screen_enter(screen, command);
	assert_equal(size_of(trace), strlen("# tracer: nop\n"));
	snprintf(command, sizeof(command), ":export svg --force %s", trace.text);
	screen_enter(screen, command);
	assert_equal(size_of(trace), figure.bytes.count);
	sv_text_free(&figure);
	screen_close(screen);
}

TEST(the_mouse_selects_zooms_and_drags_a_range)
{
	struct screen *screen = open_sample();
	const struct sv_viewer *viewer = &screen->viewer;

	screen_point(screen, SV_MOUSE_PRESS, 19, 8);
	assert_job(screen, "T1:1");
	screen_point(screen, SV_MOUSE_DRAG, 29, 8);
	assert_equal(sv_range_length(sv_chosen_range(viewer->doc)) / MS, 33);
	screen_point(screen, SV_MOUSE_WHEEL_UP, 40, 8);
	assert_equal(sv_range_length(viewer->doc->at.window) / MS, 115);
	screen_point(screen, SV_MOUSE_PRESS, 15, 1);
	assert_equal(viewer->view->id, SV_VIEW_TASKS);
	screen_point(screen, SV_MOUSE_PRESS, 16, 2);
	assert_contains(screen_row(screen, 3), "T5 ");
	screen_close(screen);
}

TEST(escape_never_quits)
{
	struct screen *screen = open_sample();

	screen_press(screen, "e v 2 ? Esc");
	assert_equal(screen->viewer.view->id, SV_VIEW_TASKS);
	screen_press(screen, "Esc Esc Esc Esc Esc");
	assert_equal(screen->viewer.view->id, SV_VIEW_TIMELINE);
	assert_false(screen->viewer.doc->range.active);
	assert_false(screen->viewer.doc->lanes.focused);
	assert_false(screen->viewer.done);
	screen_press(screen, "q");
	assert_true(screen->viewer.done);
	screen_close(screen);
}

TEST(tasks_with_misses_come_first_and_shared_names_show_their_ids)
{
	const struct path names = scratch_file(
		"names.json",
		"{\"tasks\": [{\"id\": 1, \"name\": \"io\", \"period\": 9}, {\"id\": 2, \"name\": \"ui\", \"period\": 9},"
		"{\"id\": 3, \"name\": \"io\", \"period\": 1}]}");
	struct screen *screen = screen_open(
		scratch_file(
			"named.json",
			sketch("0 job_arrival tid=1; 0 job_arrival tid=2; 0 job_arrival tid=3; 2 resched"))
			.text,
		OPTIONS("scenario", names.text));

	assert_contains(screen_row(screen, 4), "  io/3 ");
	assert_contains(screen_row(screen, 6), "  io/1 ");
	assert_contains(screen_row(screen, 7), "  ui ");
	screen_close(screen);
}

TEST(print_shows_the_screen_at_which_a_command_quit)
{
	assert_string_equal(output_of("schedview -p -c tasks -c quit -c events biglittle.json"),
			    output_of("schedview -p -c tasks biglittle.json"));
}

TEST(the_help_lists_each_symbol_once_at_any_width)
{
	for (int width = 60; width < 80; width += 4)
		assert_equal(
			count_of(
				output_of(
					"schedview -p --ascii --width %d -c help backlog.json | grep -o ' instant\\b' | head -2",
					width),
				"instant"),
			1);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(print_shows_the_screen_at_which_a_command_quit),
		cmocka_unit_test(e_steps_through_the_misses_framing_each_from_release_to_end),
		cmocka_unit_test(e_reaches_every_one_of_several_misses_in_an_instant),
		cmocka_unit_test(zoom_keeps_the_cursor_in_its_column_and_stops_at_the_whole_trace),
		cmocka_unit_test(w_and_b_step_by_slice_job_and_change),
		cmocka_unit_test(views_share_the_cursor_and_enter_goes_to_the_timeline),
		cmocka_unit_test(a_range_has_the_metrics_of_the_same_window_in_a_report),
		cmocka_unit_test(search_finds_lanes_rows_and_fields),
		cmocka_unit_test(a_long_search_goes_on_between_keys_and_any_key_stops_it),
		cmocka_unit_test(a_filter_narrows_the_lanes_by_task_and_processor),
		cmocka_unit_test(pinned_lanes_stay_and_folded_ones_keep_their_misses),
		cmocka_unit_test(marks_and_back_return_to_a_position),
		cmocka_unit_test(the_command_line_completes_edits_and_recalls),
		cmocka_unit_test(a_deadline_changes_the_misses_at_once),
		cmocka_unit_test(y_gives_a_command_line_that_reopens_the_view),
		cmocka_unit_test(
			reload_keeps_the_view_and_keeps_the_old_trace_if_the_new_is_broken),
		cmocka_unit_test(a_load_is_drawn_as_it_goes_takes_keys_and_can_be_stopped),
		cmocka_unit_test(export_writes_the_window_and_never_over_a_trace),
		cmocka_unit_test(the_mouse_selects_zooms_and_drags_a_range),
		cmocka_unit_test(escape_never_quits),
		cmocka_unit_test(tasks_with_misses_come_first_and_shared_names_show_their_ids),
		cmocka_unit_test(the_help_lists_each_symbol_once_at_any_width),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
