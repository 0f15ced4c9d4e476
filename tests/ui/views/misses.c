/* The Misses view. */
#include "tests/support/shell.h"
#include "tests/support/sketch.h"
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"
#include "ui/document/position.h"

/* T1's job 1 is 1 s late by its own work. T2's job 1, and then T3's, wait for it and are 2 s and
 * 1.5 s late. T2's job 2 has 0.5 s to spare. */
static struct screen *open_misses(void)
{
	struct screen *screen = screen_open(
		scratch_file(
			"misses.json",
			sketch("0 job_arrival tid=1 deadline=3; 0 task_scheduled tid=1 cpu=0;"
			       "1 job_arrival tid=2 deadline=2.5; 2 job_arrival tid=3 deadline=3.5;"
			       "4 job_finished tid=1; 4 task_scheduled tid=2 cpu=0;"
			       "4.5 job_finished tid=2; 4.5 task_scheduled tid=3 cpu=0; 5 job_finished tid=3;"
			       "6 job_arrival tid=2 deadline=7; 6 task_scheduled tid=2 cpu=0; 6.5 job_finished tid=2"))
			.text,
		NULL);

	screen_press(screen, "3");
	return screen;
}

/* The tasks of the missed rows, from the top. */
static const char *missed_tasks(struct screen *screen)
{
	static char tasks[64];
	size_t length = 0;

	for (int y = 3; y < 12; y++) {
		const char *row = screen_row(screen, y);

		if (strncmp(row, "✗ ", strlen("✗ ")) == 0)
			tasks[length++] = row[strlen("✗ T")];
	}
	tasks[length] = '\0';
	return tasks;
}

TEST(misses_sort_by_every_column_either_way)
{
	static const char *const cases[][3] = {
		{ ":sort time", "213", "312" },     { ":sort slack", "231", "132" },
		{ ":sort task", "123", "321" },     { ":sort released", "123", "321" },
		{ ":sort response", "123", "321" }, { ":sort root cause", "231", "123" },
		{ ":sort job", "213", "213" },
	};
	struct screen *screen = open_misses();

	assert_contains(screen_row(screen, 3),
			"T2            1    1.000 s       3.5 s         -2 s  preempted");
	assert_contains(screen_row(screen, 4),
			"T1            1    0.000 s         4 s         -1 s  its usual work");
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		screen_enter(screen, cases[i][0]);
		assert_false(screen_complains(screen));
		assert_string_equal(missed_tasks(screen), cases[i][1]);
		screen_press(screen, "S");
		assert_string_equal(missed_tasks(screen), cases[i][2]);
	}
	screen_point(screen, SV_MOUSE_PRESS, 60, 2);
	assert_contains(screen_row(screen, 2), "root cause▼");
	screen_press(screen, "Left");
	assert_contains(screen_row(screen, 2), "slack▲");
	screen_press(screen, "Enter");
	assert_job(screen, "T2:1");
	screen_close(screen);
}

TEST(misses_are_filtered_by_every_column)
{
	static const char *const cases[][2] = {
		{ "&cause:preempt", "23" },
		{ "&cause:own_work cause:preempted", "213" },
		{ "&cause:usual", "1" },
		{ "&slack<-1s", "23" },
		{ "&slack<=-1s", "213" },
		{ "&slack>-2s slack<-1000", "3" },
		{ "&response>=3.5s", "21" },
		{ "&released>0 T3", "3" },
		{ "&job=2", "" },
	};
	static const char *const wrong[] = { ":filter cause:gremlins", ":filter slack<soon",
					     ":filter job>-1", ":filter slack<" };
	struct screen *screen = open_misses();

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		screen_enter(screen, cases[i][0]);
		assert_false(screen_complains(screen));
		assert_string_equal(missed_tasks(screen), cases[i][1]);
		if (i + 1 < SV_COUNT(cases))
			screen_press(screen, "Esc");
	}
	assert_contains(screen_row(screen, 3), "0 of 3 misses");
	assert_contains(screen_row(screen, 5),
			"T2            2    6.000 s      500 ms       500 ms");
	for (size_t i = 0; i < SV_COUNT(wrong); i++) {
		screen_enter(screen, wrong[i]);
		assert_true(screen_complains(screen));
		assert_equal(screen->viewer.view->count, 1);
	}
	screen_close(screen);
}

TEST(while_a_trace_grows_only_some_causes_are_found_and_the_view_says_so)
{
	SV_LOCAL_TEXT(trace);

	for (int job = 0; job < 20000; job++)
		sv_text_format(
			&trace,
			"{\"time\":%d,\"type\":\"job_arrival\",\"tid\":1,\"deadline\":%d.25}\n"
			"{\"time\":%d,\"type\":\"task_scheduled\",\"tid\":1,\"cpu\":0}\n"
			"{\"time\":%d.5,\"type\":\"job_finished\",\"tid\":1}\n",
			job, job, job, job);

	struct screen *screen =
		screen_begin(scratch_file("late.json", sv_string(&trace)).text, NULL);
	struct sv_viewer *viewer = &screen->viewer;

	while (sv_viewer_refresh(viewer) && screen_misses(screen) < 3000)
		assert_equal(sv_viewer_work(viewer), SV_STEP_MORE);
	screen_press(screen, "3");
	screen_enter(screen, "&cause:usual");
	assert_shows(screen, "causes are not found yet");
	assert_in_range(viewer->view->count, 1000, screen_misses(screen) - 1);
	while (sv_viewer_work(viewer) == SV_STEP_MORE)
		;
	assert_hides(screen, "not found yet");
	assert_equal(viewer->view->count, 20000);
	screen_close(screen);
}

TEST(with_no_misses_the_findings_come_before_the_worst_wake_ups)
{
	struct screen *screen = screen_open(sample_path("linux/irqoff.txt.gz").text, NULL);
	const struct sv_document *doc = screen->viewer.doc;
	const struct sv_finding *first = &doc->findings->list.items[0];
	const int findings = (int)doc->findings->list.count;

	screen_press(screen, "3");
	assert_contains(screen_row(screen, 3), "finding");
	assert_contains(screen_row(screen, 4), "  ctl ");
	assert_contains(screen_row(screen, 4), "interrupts off");
	assert_contains(screen_row(screen, 4),
			sv_duration(first->worst.job.end_ns - first->worst.job.release_ns).text);
	assert_contains(screen_row(screen, 4 + findings), "wake-up latencies");
	assert_equal(screen->viewer.view->count, doc->findings->list.count + doc->wakeups.count);
	screen_press(screen, "Enter");
	assert_equal(screen->viewer.view->id, SV_VIEW_TIMELINE);
	assert_ptr_equal(sv_selected_job(doc, SV_LOCAL(sv_job)), &first->worst.job);
	screen_close(screen);
}

TEST(a_finding_with_no_job_has_its_sentence_in_the_pane)
{
	struct screen *screen = screen_open(
		scratch_file(
			"rejected.json",
			sketch("0 job_arrival tid=1; 0 task_scheduled tid=1 cpu=0; 1 job_finished tid=1;"
			       "1 task_rejected tid=2; 2 task_rejected tid=2"))
			.text,
		NULL);

	screen_press(screen, "3");
	assert_contains(screen_row(screen, 4), "T2 ");
	assert_contains(screen_row(screen, 4), "rejected, 2 times");
	assert_shows(screen, screen->viewer.doc->findings->list.items[0].info.summary);
	screen_press(screen, "Enter");
	assert_equal(screen->viewer.doc->at.lane.id, 2);
	screen_close(screen);
}

TEST(the_pane_numbers_the_miss_that_it_shows)
{
	assert_contains(
		output_of("schedview -p -c next-miss -c misses -c 'filter T6' backlog.json"),
		"miss 5 of 15");
}

TEST(a_trace_that_is_cut_short_gives_no_all_clear)
{
	output_of("head -c 20000 biglittle.json >start.json");
	assert_contains(shell("schedview -p -c misses start.json").out, "no miss seen; ");

	struct screen *screen = screen_open(scratch_path("start.json").text, NULL);

	screen_press(screen, "e");
	assert_shows(screen, "the trace may hide one");
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(misses_sort_by_every_column_either_way),
		cmocka_unit_test(misses_are_filtered_by_every_column),
		cmocka_unit_test(
			while_a_trace_grows_only_some_causes_are_found_and_the_view_says_so),
		cmocka_unit_test(with_no_misses_the_findings_come_before_the_worst_wake_ups),
		cmocka_unit_test(a_finding_with_no_job_has_its_sentence_in_the_pane),
		cmocka_unit_test(the_pane_numbers_the_miss_that_it_shows),
		cmocka_unit_test(a_trace_that_is_cut_short_gives_no_all_clear),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
