/* What is done differently for a large trace gives what the plain way does. */
#include "tests/support/large.h"
#include "analysis/causes/history.h"
#include "analysis/explain/causes.h"
#include "tests/support/unit.h"
#include "ui/control/actions.h"
#include "ui/document/position.h"
#include "ui/views/ranks.h"

#include <stdlib.h>

TEST(frames_during_a_load_count_every_miss_and_the_last_has_every_figure)
{
	struct screen *screen = screen_begin(large_trace().text, OPTIONS("implicit-deadlines", ""));
	struct sv_viewer *viewer = &screen->viewer;
	int partial_frames = 0;

	while (sv_viewer_work(viewer) == SV_STEP_MORE) {
		assert_true(sv_viewer_refresh(viewer));
		if (!viewer->doc->run->maxima_only || sv_run_is_being_judged(viewer->doc->run))
			continue;
		check_against_fresh_misses(viewer);
		assert_equal(viewer->doc->run->metrics->tasks.items[0].figures.response.median_ns,
			     SV_UNKNOWN);
		assert_true(viewer->doc->run->metrics->tasks.items[0].figures.response.max_ns > 0);
		if (++partial_frames == 3)
			screen_enter(screen, ":deadline 1=2ms");
	}
	assert_true(partial_frames > 5);

	struct sv_trace *at_once = load_file(large_trace().text, screen->options);

	check_same_tasks(viewer->doc->run->metrics, at_once->run.metrics);
	sv_trace_free(at_once);
	screen_close(screen);
}

static struct screen *open_until_finishing(void)
{
	struct screen *screen = screen_begin(large_trace().text, OPTIONS("implicit-deadlines", ""));

	while (!screen->viewer.doc->finishing)
		assert_equal(sv_viewer_work(&screen->viewer), SV_STEP_MORE);
	return screen;
}

/* The keys are taken while the other thread works, and the later ones end or drop its work. */
TEST(keys_at_the_end_of_a_load_leave_the_figures_of_a_plain_one)
{
	for (int way = 0; way < 4; way++) {
		struct screen *screen = open_until_finishing();
		struct sv_viewer *viewer = &screen->viewer;

		screen_press(screen, "e e 2 j 3 s s 4 5 G 1 v l l Esc");
		if (way == 1)
			screen_enter(screen, ":deadline 1=2ms");
		if (way == 2)
			sv_viewer_interrupt(viewer);
		while (way < 3 && sv_viewer_work(viewer) == SV_STEP_MORE)
			;
		if (way < 3)
			check_against_plain_load(viewer, large_trace());
		assert_false(viewer->done);
		screen_close(screen);
	}
}

TEST(a_long_sort_is_done_in_steps_and_is_stable)
{
	struct sv_ranks ranks = { 0 };
	int steps = 0;

	for (size_t i = 0; i < 30001; i++)
		assert_true(
			SV_APPEND(ranks.list, (struct sv_rank){ (int64_t)(i * 7919 % 1000), i }));
	for (double before = 0, done; (done = sv_sort_more(&ranks, NULL, NULL)) < 1;
	     before = done, steps++)
		assert_true(done > before);
	assert_true(steps > 100);
	assert_equal(ranks.list.count, 30001);
	for (const struct sv_rank *rank = ranks.list.items + 1; rank < ranks.list.items + 30001;
	     rank++) {
		assert_equal(rank->key, rank->index * 7919 % 1000);
		assert_true(rank[-1].key < rank->key ||
			    (rank[-1].key == rank->key && rank[-1].index < rank->index));
	}
	sv_ranks_free(&ranks);
}

static int64_t hasty_clock_ms(void)
{
	static int64_t now_ms;

	return now_ms += SV_STEP_MS;
}

TEST(keys_are_taken_while_a_list_is_being_sorted)
{
	struct screen *screen = screen_open(large_trace().text, OPTIONS("implicit-deadlines", ""));
	struct sv_viewer *viewer = &screen->viewer;
	struct sv_error error;

	screen_press(screen, "3 s s");

	char *sorted = strdup(screen_text(screen));

	screen_enter(screen, ":sort time");
	screen->host.now_ms = hasty_clock_ms;
	assert_true(sv_run_command(viewer, "sort root cause", &error));
	assert_shows(screen, "% done");
	assert_true(sv_run_command(viewer, "last", &error) &&
		    sv_run_command(viewer, "open", &error));
	while (sv_viewer_work(viewer) == SV_STEP_MORE)
		;
	assert_string_equal(screen_text(screen), sorted);
	free(sorted);
	screen_close(screen);
}

TEST(a_filter_that_is_applied_in_steps_keeps_every_record_that_matches)
{
	struct screen *screen = screen_open(large_trace().text, NULL);
	struct sv_viewer *viewer = &screen->viewer;
	struct sv_error error;

	screen_press(screen, "5");
	screen->host.now_ms = hasty_clock_ms;
	assert_true(sv_run_command(viewer, "filter job_finished", &error));
	assert_shows(screen, "% done");
	while (sv_viewer_work(viewer) == SV_STEP_MORE)
		;
	assert_equal(viewer->view->count, viewer->doc->run->metrics->totals.completed_jobs);
	screen_close(screen);
}

TEST(a_range_is_measured_beside_the_keys)
{
	struct screen *screen = screen_open(large_trace().text, NULL);
	struct sv_viewer *viewer = &screen->viewer;
	struct sv_error error;

	screen_press(screen, "Home v End");
	for (int i = 0; i < 5; i++) {
		screen_press(screen, i % 2 ? "h" : "h 4 1");
		screen_text(screen);
	}
	while (sv_viewer_work(viewer) == SV_STEP_MORE)
		;

	struct sv_metrics *plain =
		sv_metrics_of_range(viewer->doc->run, sv_chosen_range(viewer->doc), &error);

	assert_shows(screen, sv_count(plain->totals.context_switches).text);
	check_same_tasks(sv_range_metrics(viewer->doc, false).own, plain);
	sv_metrics_free(plain);
	/* These end one that is under way. */
	screen_press(screen, "h");
	screen_text(screen);
	screen_enter(screen, ":deadline *=1ms");
	screen_press(screen, "h");
	screen_text(screen);
	screen_close(screen);
}

TEST(a_command_after_a_search_starts_from_what_it_found)
{
	struct screen *screen = screen_begin(large_trace().text, NULL);
	const char *commands[] = { "events", "search sim_finished", "timeline" };

	screen->settings.commands.items = commands;
	screen->settings.commands.count = SV_COUNT(commands);
	while (sv_viewer_work(&screen->viewer) == SV_STEP_MORE)
		;
	assert_equal(screen->viewer.doc->at.cursor_ns,
		     screen->viewer.doc->run->registry.info.end_ns);
	screen_close(screen);
}

TEST(causes_that_were_prepared_or_indexed_are_those_of_a_walk)
{
	struct sv_trace *prepared = load_file(large_trace().text, NULL),
			*plain = load_file(large_trace().text, NULL);
	struct sv_wait_analysis indexed = { .slices_walked = INT64_MAX / 2 };
	bool ready = false;

	while (!ready)
		assert_true(sv_prepare_causes(&prepared->run, &ready));
	for (uint32_t task = 0; task < plain->store.tasks.count; task++) {
		for (size_t i = 0; i < plain->store.tasks.items[task].jobs.count; i += 3) {
			const struct sv_job job = sv_stored_job(&plain->store.tasks.items[task], i);
			struct sv_evidence walked, early;

			assert_true(sv_gather_evidence(&plain->run, &job, &walked));
			assert_true(sv_gather_evidence(
				&prepared->run,
				sv_run_job(&prepared->run, task, job.number, SV_LOCAL(sv_job)),
				&early));
			assert_equal(early.median_ns, walked.median_ns);
			assert_equal(sv_largest_cause(&early), sv_largest_cause(&walked));
			assert_true(sv_analyse_waits(&plain->run, &job, &indexed));
			assert_equal(indexed.idle_ns, walked.waits->idle_ns);
			assert_equal(indexed.asleep_ns, walked.waits->asleep_ns);
			assert_equal(indexed.behind_ns, walked.waits->behind_ns);
			assert_equal(indexed.throttled_ns, walked.waits->throttled_ns);
		}
	}
	assert_equal(indexed.cpu_sets.count, 2);
	sv_wait_analysis_free(&indexed);
	sv_trace_free(prepared);
	sv_trace_free(plain);
}

TEST(keys_are_taken_while_the_charts_of_a_task_are_gathered)
{
	struct sv_text text = { 0 };

	for (int i = 0; i < 3 * 40000; i++)
		sv_text_format(&text, "{\"time\": %d, \"type\": \"%s\", \"tid\": 1, \"cpu\": 0}\n",
			       i,
			       i % 3 == 0   ? "job_arrival"
			       : i % 3 == 1 ? "task_scheduled"
					    : "job_finished");

	struct screen *screen =
		screen_open(scratch_file("jobs.json", sv_text_string(&text)).text, NULL);
	struct sv_error error;

	screen->host.now_ms = hasty_clock_ms;
	assert_true(sv_run_command(&screen->viewer, "tasks", &error));
	assert_shows(screen, "Drawing the charts.");
	while (sv_viewer_work(&screen->viewer) == SV_STEP_MORE)
		;

	char *drawn = strdup(screen_text(screen));

	assert_shows(screen, "response times of 40,000 jobs");
	assert_shows(screen, "histogram");
	assert_string_equal(screen_text(screen), drawn);
	free(drawn);
	sv_text_free(&text);
	screen_close(screen);
}

TEST(a_span_can_be_given_a_deadline_while_it_is_being_read)
{
	struct sv_text text = { 0 };
	struct sv_error error;

	sv_text_add(&text, "[");
	for (int i = 0; i < 150000; i++)
		sv_text_format(&text, "{\"ph\":\"X\",\"name\":\"paint\",\"ts\":%d,\"dur\":%d},\n",
			       10 * i, i % 1000 ? 2 : 8);

	struct screen *screen =
		screen_begin(scratch_file("spans.json", sv_text_string(&text)).text, NULL);

	while (!screen->viewer.doc->finishing)
		assert_equal(sv_viewer_work(&screen->viewer), SV_STEP_MORE);
	assert_false(sv_run_command(&screen->viewer, "deadline layout=5us", &error));
	assert_true(sv_run_command(&screen->viewer, "deadline paint=5us", &error));
	while (sv_viewer_work(&screen->viewer) == SV_STEP_MORE)
		;
	assert_equal(screen->viewer.doc->run->metrics->totals.deadline_misses, 150);
	sv_text_free(&text);
	screen_close(screen);
}

TEST(spans_become_jobs_in_steps_with_the_figures_of_a_plain_load)
{
	const struct path path = many_spans();

	for (int interrupts = 0; interrupts < 2; interrupts++) {
		struct screen *screen = screen_begin(
			path.text, OPTIONS("deadline", "paint=35us", "deadline", "layout=30us"));
		struct sv_viewer *viewer = &screen->viewer;
		struct sv_trace *plain = load_file(path.text, screen->options);

		while (!viewer->doc->trace->ended || !viewer->doc->run->span_tasks.count)
			assert_equal(sv_viewer_work(viewer), SV_STEP_MORE);
		assert_in_range(viewer->doc->run->metrics->totals.total_jobs, 1, 100000);
		screen_press(screen, "e 2 3 1");
		if (interrupts)
			sv_viewer_interrupt(viewer);
		while (sv_viewer_work(viewer) == SV_STEP_MORE)
			;
		assert_true(sv_viewer_refresh(viewer));
		assert_equal(viewer->doc->run->metrics->totals.total_jobs, 150000);
		check_same_tasks(viewer->doc->run->metrics, plain->run.metrics);
		check_against_fresh_misses(viewer);
		sv_trace_free(plain);
		screen_close(screen);
	}
}

TEST(the_end_of_a_load_leaves_no_cause_to_prepare)
{
	struct screen *screen = open_until_finishing();
	struct sv_document *doc = screen->viewer.doc;
	struct sv_trace *plain = load_file(large_trace().text, screen->options);
	struct sv_usual usual, expected;
	bool ready = false;

	while (doc->growing)
		sv_viewer_work(&screen->viewer);
	assert_true(sv_prepare_causes(doc->run, &ready));
	assert_true(ready);
	for (uint32_t task = 0; task < plain->store.tasks.count; task++) {
		struct sv_history *history = sv_history_of(doc->run, task, true);

		assert_ptr_equal(history->run, doc->run);
		assert_true(sv_history_usual(history, &usual));
		assert_true(sv_history_usual(sv_history_of(&plain->run, task, true), &expected));
		assert_equal(usual.work_ns, expected.work_ns);
	}
	sv_trace_free(plain);
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(spans_become_jobs_in_steps_with_the_figures_of_a_plain_load),
		cmocka_unit_test(
			frames_during_a_load_count_every_miss_and_the_last_has_every_figure),
		cmocka_unit_test(keys_at_the_end_of_a_load_leave_the_figures_of_a_plain_one),
		cmocka_unit_test(a_long_sort_is_done_in_steps_and_is_stable),
		cmocka_unit_test(keys_are_taken_while_a_list_is_being_sorted),
		cmocka_unit_test(a_filter_that_is_applied_in_steps_keeps_every_record_that_matches),
		cmocka_unit_test(a_range_is_measured_beside_the_keys),
		cmocka_unit_test(a_command_after_a_search_starts_from_what_it_found),
		cmocka_unit_test(causes_that_were_prepared_or_indexed_are_those_of_a_walk),
		cmocka_unit_test(keys_are_taken_while_the_charts_of_a_task_are_gathered),
		cmocka_unit_test(a_span_can_be_given_a_deadline_while_it_is_being_read),
		cmocka_unit_test(the_end_of_a_load_leaves_no_cause_to_prepare),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
