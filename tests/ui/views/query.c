/* The Query view, :query and :plot. */
#include "tests/support/shell.h"
#include "tests/ui/fixtures.h"

#define NUMBERS "with recursive n(i) as (select 0 union all select i + 1 from n) "

static struct screen *open_sample(void)
{
	return screen_open(sample_path("biglittle.json").text,
			   OPTIONS("scenario", sample_path("biglittle.scenario.json").text));
}

TEST(a_result_is_a_list_that_sorts_with_unknown_last)
{
	struct screen *screen = open_sample();

	assert_hides(screen, "6 Query");
	screen_enter(
		screen,
		":query with t(who, x) as (values ('T10', 0.5), ('T2', null), (null, -2.5), ('T1', -1)) select * from t");
	assert_shows(screen, "6 Query");
	assert_shows(screen, "4 rows");
	assert_equal(screen_find(screen, "T10"), 3);
	screen_press(screen, "s");
	assert_string_equal(screen_row(screen, 3), "  T1            -1\n");
	assert_string_equal(screen_row(screen, 5), "  T10          0.5\n");
	assert_string_equal(screen_row(screen, 6), "  unknown     -2.5\n");
	screen_enter(screen, ":sort x");
	assert_contains(screen_row(screen, 3), "-2.5");
	assert_contains(screen_row(screen, 5), "0.5");
	screen_press(screen, "S");
	assert_contains(screen_row(screen, 3), "0.5");
	assert_contains(screen_row(screen, 6), "T2");
	screen_press(screen, "Tab");
	assert_equal(screen->viewer.view->id, SV_VIEW_TIMELINE);
	screen_press(screen, "6");
	assert_contains(screen_row(screen, 3), "0.5");
	screen_close(screen);
}

TEST(a_wide_result_scrolls_to_the_sorted_column)
{
	struct screen *screen = open_sample();

	screen_enter(screen, ":query select * from jobs");
	assert_null(strstr(screen_row(screen, 2), "migrations"));
	assert_shows(screen, "migrations=");
	screen_enter(screen, ":sort migrations");
	assert_contains(screen_row(screen, 2), "migrations▲");
	screen_enter(screen, ":sort run");
	assert_contains(screen_row(screen, 2), "run▲");
	screen_close(screen);
}

TEST(a_row_opens_at_its_job_or_its_time)
{
	struct screen *screen = open_sample();

	screen_enter(screen, ":query select name, job from misses where name = 'T2'");
	screen_press(screen, "Enter");
	assert_equal(screen->viewer.view->id, SV_VIEW_TIMELINE);
	assert_job(screen, "T2:12");
	screen_enter(screen, ":query select 2 as cpu, 50000000 as start_ns");
	screen_press(screen, "Enter");
	assert_equal(screen->viewer.doc->at.cursor_ns, 50000000);
	assert_equal(screen->viewer.doc->at.lane.kind, SV_LANE_CPU);
	assert_equal(screen->viewer.doc->at.lane.id, 2);
	screen_press(screen, "u");
	assert_equal(screen->viewer.view->id, SV_VIEW_QUERY);
	screen_enter(screen, ":query select count(*) from jobs");
	screen_press(screen, "Enter");
	assert_true(screen_complains(screen));
	assert_equal(screen->viewer.view->id, SV_VIEW_QUERY);
	screen_close(screen);
}

TEST(a_recorded_clock_is_taken_off_a_row_s_time)
{
	struct screen *screens[] = { screen_open(sample_path("linux/irqoff.txt.gz").text, NULL),
				     screen_open(sample_path("linux/irqoff.txt.gz").text,
						 OPTIONS("absolute", "")) };

	for (size_t i = 0; i < SV_COUNT(screens); i++) {
		screen_enter(screens[i], ":query select start_ns from slices limit 1 offset 100");
		screen_press(screens[i], "Enter");
	}
	assert_true(screens[0]->viewer.doc->at.cursor_ns > 0);
	assert_equal(screens[1]->viewer.doc->at.cursor_ns, screens[0]->viewer.doc->at.cursor_ns);
	screen_close(screens[0]);
	screen_close(screens[1]);
}

TEST(a_failed_query_or_plot_keeps_the_last_answer)
{
	struct screen *screen = open_sample();

	screen_press(screen, "6");
	assert_true(screen_complains(screen));
	screen_enter(screen, ":plot cdf select response_ns from jobs");
	assert_shows(screen, "response (ms)");
	screen_enter(screen, ":query select nonsense from jobs");
	assert_true(screen_complains(screen));
	screen_enter(screen, ":plot line");
	assert_true(screen_complains(screen));
	screen_press(screen, "Esc");
	assert_shows(screen, "cumulative share");
	screen_enter(screen, ":plot histogram");
	assert_hides(screen, "cumulative share");
	assert_shows(screen, "response (ms)");
	screen_enter(screen, ":plot");
	assert_hides(screen, "response (ms)");
	assert_shows(screen, "102 rows");
	screen_close(screen);
}

TEST(an_answer_says_when_it_is_out_of_date)
{
	struct screen *screen = open_sample();

	screen_enter(screen, ":query select count(*) from misses");
	assert_string_equal(screen_row(screen, 3), "         4\n");
	screen_enter(screen, ":deadline T5=100us");
	screen_press(screen, "Ctrl-L");
	assert_shows(screen, "out of date");
	screen_enter(screen, ":query");
	assert_string_equal(screen_row(screen, 3), "        29\n");
	assert_hides(screen, "out of date");
	screen_close(screen);
}

TEST(tables_columns_and_kinds_complete_and_q_still_quits)
{
	struct screen *screen = open_sample();

	screen_press(
		screen,
		": p l Tab h i Tab Space s e l e c t Space a b s ( l a t e n e Tab ) Space f r o m Space j o b s");
	assert_string_equal(sv_string(&screen->viewer.status.prompt.line),
			    "plot histogram select abs(lateness_ns) from jobs");
	screen_press(screen, "Esc : q u e Tab s l i Tab");
	assert_string_equal(sv_string(&screen->viewer.status.prompt.line), "query slices");
	screen_press(screen, "Esc : q Enter");
	assert_true(screen->viewer.done);
	screen_close(screen);
}

static bool stop_at_once(struct sv_host *host)
{
	(void)host;
	return true;
}

TEST(an_endless_query_is_stopped)
{
	struct screen *screen = open_sample();

	screen->host.wants_stop = stop_at_once;
	screen_enter(screen, ":query " NUMBERS "select count(*) from n");
	assert_shows(screen, "stopped");
	assert_equal(screen->viewer.view->id, SV_VIEW_TIMELINE);
	screen_close(screen);
}

TEST(a_plot_is_exported_and_reopened_by_the_copied_line)
{
	struct screen *screen = open_sample();
	SV_LOCAL_TEXT(command);

	screen_enter(screen, ":plot bars select name, count(*) from misses group by 1");
	sv_text_format(&command, ":export svg %s", scratch_path("plot.svg").text);
	screen_enter(screen, sv_string(&command));
	assert_contains(output_of("cat plot.svg"), "<title>Plot of count</title>");
	screen_press(screen, "s S y");

	const char *printed = output_of("%s -p --ascii", sv_string(&screen->viewer.clipboard));

	assert_contains(printed, "namev");
	assert_contains(printed, "T1|####");
	screen_close(screen);
}

TEST(every_size_of_screen_holds_a_plot)
{
	struct screen *screen = open_sample();

	for (int kind = 0; kind < 3; kind++) {
		screen_enter(
			screen,
			kind == 0
				? ":plot bars select name, avg(lateness_ns), job % 3, ci95(lateness_ns) from jobs group by 1, 3"
			: kind == 1 ? ":plot line select release_ns, response_ns, name from jobs"
				    : ":plot histogram select response_ns, name from jobs");
		for (int size = 0; size < 200; size++) {
			sv_viewer_resize(&screen->viewer, 1 + size * 7 % 90, 1 + size % 29);
			assert_equal(count_of(screen_text(screen), "\n"), 1 + size % 29);
		}
		sv_viewer_resize(&screen->viewer, 80, 24);
		assert_shows(screen, "(ms)");
	}
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_result_is_a_list_that_sorts_with_unknown_last),
		cmocka_unit_test(a_wide_result_scrolls_to_the_sorted_column),
		cmocka_unit_test(a_row_opens_at_its_job_or_its_time),
		cmocka_unit_test(a_recorded_clock_is_taken_off_a_row_s_time),
		cmocka_unit_test(a_failed_query_or_plot_keeps_the_last_answer),
		cmocka_unit_test(an_answer_says_when_it_is_out_of_date),
		cmocka_unit_test(tables_columns_and_kinds_complete_and_q_still_quits),
		cmocka_unit_test(an_endless_query_is_stopped),
		cmocka_unit_test(a_plot_is_exported_and_reopened_by_the_copied_line),
		cmocka_unit_test(every_size_of_screen_holds_a_plot),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
