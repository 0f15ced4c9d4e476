/* The Tasks view. */
#include "tests/support/shell.h"
#include "tests/support/sketch.h"
#include "tests/support/unit.h"
#include "tests/ui/fixtures.h"

#include <stdio.h>

#define US INT64_C(1000)

#define SWITCH(time, prev, prev_prio, state, next, next_prio)                                      \
	"x-0 [000] d..2. " time ": sched_switch: prev_comm=" prev " prev_prio=" prev_prio          \
	" prev_state=" state " ==> next_comm=" next " next_prio=" next_prio "\n"

/* `loop` works for 5 ms at FIFO 90, and ends with 1 ms at nice 0. `holder` works for 1 ms at nice
 * 0, and for 3 ms at the FIFO 50 that it inherits. */
/* clang-format off */
static const char priorities[] =
	SWITCH("1.000000", "swapper/0 prev_pid=0", "120", "R", "loop next_pid=5", "9")
	SWITCH("1.005000", "loop prev_pid=5", "9", "R", "holder next_pid=6", "120")
	"x-6 [000] d..2. 1.006000: sched_pi_setprio: comm=holder pid=6 oldprio=120 newprio=49\n"
	SWITCH("1.009000", "holder prev_pid=6", "49", "R", "loop next_pid=5", "120")
	SWITCH("1.010000", "loop prev_pid=5", "120", "S", "swapper/0 next_pid=0", "120");

/* `io` sleeps for 2 ms in S and 3 ms in D, and waits 1 ms behind `hog` after each. */
static const char states[] =
	SWITCH("1.000000", "swapper/0 prev_pid=0", "120", "R", "io next_pid=5", "120")
	SWITCH("1.000500", "io prev_pid=5", "120", "S", "hog next_pid=6", "120")
	"x-6 [000] d..2. 1.002500: sched_wakeup: comm=io pid=5 prio=120 target_cpu=000\n"
	SWITCH("1.003500", "hog prev_pid=6", "120", "R", "io next_pid=5", "120")
	SWITCH("1.004000", "io prev_pid=5", "120", "D", "hog next_pid=6", "120")
	"x-6 [000] d..2. 1.007000: sched_wakeup: comm=io pid=5 prio=120 target_cpu=000\n"
	SWITCH("1.008000", "hog prev_pid=6", "120", "R", "io next_pid=5", "120")
	SWITCH("1.008500", "io prev_pid=5", "120", "X", "hog next_pid=6", "120")
	SWITCH("1.010000", "hog prev_pid=6", "120", "S", "swapper/0 next_pid=0", "120");
/* clang-format on */

static struct screen *open_sample(void)
{
	return screen_open(sample_path("biglittle.json").text, OPTIONS("implicit-deadlines", ""));
}

TEST(tasks_sort_by_any_column)
{
	struct screen *screen = open_sample();

	screen_press(screen, "2");
	assert_contains(screen_row(screen, 3), "T1 ");
	screen_enter(screen, ":sort jobs");
	assert_contains(screen_row(screen, 3), "T5 ");
	screen_press(screen, "S");
	assert_contains(screen_row(screen, 3), "T4 ");
	/* A column that does not fit takes another's place while it is the one sorted by. */
	screen_enter(screen, ":sort run time");
	assert_contains(screen_row(screen, 2), "run time");
	assert_contains(screen_row(screen, 3), "108.5 ms");
	screen_close(screen);
}

TEST(the_tasks_view_ranks_span_names_by_total_or_self_time)
{
	struct screen *screen = open_frames();

	screen_press(screen, "2");
	assert_true(screen_find(screen, "Frame") < screen_find(screen, "Paint"));
	assert_contains(screen_row(screen, screen_find(screen, "Frame")), "3    500 us    180 us");
	screen_enter(screen, ":sort self");
	assert_true(screen_find(screen, "Paint") < screen_find(screen, "Frame"));
	screen_press(screen, "g Enter");
	assert_equal(screen->viewer.view->id, SV_VIEW_TIMELINE);
	assert_equal(screen->viewer.doc->at.cursor_ns, 420 * US);
	screen_close(screen);
}

TEST(a_threads_priority_is_the_one_that_it_ran_longest_at_without_inheritance)
{
	struct screen *screen = screen_open(scratch_file("priorities.txt", priorities).text, NULL);

	screen_press(screen, "2");
	assert_contains(row_with(screen, "loop  "), "FIFO 90");
	assert_contains(row_with(screen, "holder  "), "nice 0");
	screen_close(screen);
}

TEST(a_threads_time_is_parted_into_running_runnable_and_the_states_s_and_d)
{
	struct screen *screen = screen_open(scratch_file("states.txt", states).text, NULL);

	sv_viewer_resize(&screen->viewer, 120, 24);
	screen_press(screen, "2 g");
	assert_contains(screen_row(screen, 1),
			"run time  runnable         S         D    util  preemptions");
	assert_contains(row_with(screen, "io  "),
			"1.5 ms      2 ms      2 ms      3 ms   15.0%            0");
	assert_contains(row_with(screen, "hog  "),
			"8.5 ms      1 ms         0         0   85.0%            2");
	assert_shows(
		screen,
		"▆ running 1.5 ms  ─ runnable 2 ms  ┄ S 2 ms  ≡ D 3 ms  ▆▆▆▆▆▆▆─────────┄┄┄┄┄┄┄┄┄≡≡≡≡≡≡≡≡≡≡≡≡≡≡≡\n");
	assert_shows(screen, "io latencies of 2 wake-ups");
	screen_enter(screen, ":sort util");
	assert_contains(screen_row(screen, 2), "hog");
	screen_close(screen);
}

/* The trace of the states, with the line or lines that hold `text` replaced. */
static struct screen *open_states_with(const char *text, const char *replacement)
{
	SV_LOCAL_TEXT(trace);

	for (const char *line = states, *end; (end = strchr(line, '\n')); line = end + 1) {
		const char *found = strstr(line, text);

		if (found && found < end)
			sv_text_add(&trace, replacement);
		else
			sv_text_add_bytes(&trace, line, (size_t)(end + 1 - line));
	}
	return screen_open(scratch_file("changed.txt", sv_string(&trace)).text, NULL);
}

TEST(states_that_the_trace_cannot_tell_are_not_counted)
{
	struct screen *screen = open_states_with("sched_wakeup", "");

	screen_press(screen, "2");
	screen_enter(screen, "/io");
	assert_shows(screen, "running 1.5 ms  ─ runnable unknown  ┄ S unknown  ≡ D unknown");
	screen_close(screen);
	screen = open_states_with("1.007000", "CPU:0 [LOST 9 EVENTS]\n");
	screen_press(screen, "2");
	screen_enter(screen, "/io");
	assert_shows(screen, "running 1.5 ms  ─ runnable 1 ms  ┄ S 2 ms  ≡ D 0");
	screen_close(screen);
}

TEST(the_pane_has_a_tasks_parameters_and_three_charts_at_80x24)
{
	struct screen *screen =
		screen_open(sample_path("biglittle.json").text,
			    OPTIONS("scenario", sample_path("biglittle.scenario.json").text));

	screen_press(screen, "2 g");
	assert_shows(
		screen,
		"period 20 ms  deadline 20 ms  WCET 8.99 ms  utilization 46.8%  preemptions 4");

	const int titles = screen_find(screen, "longest over time");

	assert_contains(screen_row(screen, titles), "histogram                 CDF");
	assert_contains(screen_row(screen, titles + 1), "26.88 ms");
	assert_contains(screen_row(screen, titles + 2), "20 ms│█────█───────█────");
	/* Three misses over time, and two bars of the histogram. */
	assert_equal(count_of(screen_row(screen, 21), "✗"), 3 + 2);
	assert_equal(count_of(screen_row(screen, 21), "↓"), 2);
	screen_close(screen);
}

TEST(a_periodic_thread_with_no_deadline_has_its_responses_charted)
{
	struct screen *screen = screen_open(sample_path("linux/irqoff.txt.gz").text, NULL);
	const struct sv_run *run = screen->viewer.doc->run;
	struct sv_error error;
	const struct sv_stored_task *task = sv_run_task(run, sv_run_task_named(run, "ctl", &error));
	int64_t longest_ns = 0;
	char title[80];

	for (size_t i = 0; i < task->responses.count; i++)
		longest_ns = sv_max(longest_ns, sv_range_length(task->responses.items[i]));
	assert_true(task->responses.count > 10);
	snprintf(title, sizeof(title), "ctl response times of %zu releases", task->responses.count);
	screen_press(screen, "2");
	screen_enter(screen, "/ctl");
	assert_shows(screen, title);
	assert_contains(screen_row(screen, screen_find(screen, "longest over time") + 1),
			sv_duration(longest_ns).text);
	screen_close(screen);
}

TEST(tasks_that_were_rejected_come_first_with_their_count)
{
	struct screen *screen = screen_open(
		scratch_file(
			"rejected.json",
			sketch("0 job_arrival tid=1; 0 task_scheduled tid=1 cpu=0; 1 job_finished tid=1;"
			       "1 task_rejected tid=2; 2 task_rejected tid=2"))
			.text,
		NULL);

	screen_press(screen, "2 g");
	assert_contains(screen_row(screen, 2), "missed▼ rejected");
	assert_contains(screen_row(screen, 3), "T2            0        0         2         -");
	assert_contains(screen_row(screen, 4), "T1            1        0         0       1 s");
	assert_shows(screen, "rejected 2");
	screen_close(screen);
	screen = open_sample();
	screen_press(screen, "2");
	assert_hides(screen, "rejected");
	screen_close(screen);
}

TEST(the_start_delay_is_sorted_by_under_its_earlier_name_too)
{
	struct screen *screen = open_sample();
	const struct sv_view *view = &screen->viewer.views[SV_VIEW_TASKS];

	screen_press(screen, "2");
	screen_enter(screen, ":sort max wait");
	assert_contains(screen_row(screen, 2), "max start delay▼");
	assert_contains(screen_row(screen, 3), "2.062 ms");
	screen_press(screen, "Left");
	assert_string_equal(view->type->sort_name(view, view->sort_column), "max");
	screen_press(screen, "s");
	assert_string_equal(view->type->sort_name(view, view->sort_column), "max start delay");
	screen_close(screen);
}

TEST(the_charts_are_of_the_jobs_of_the_window)
{
	const char *const screen =
		output_of("schedview -p --from 10ms --to 40ms -c tasks backlog.json");

	assert_contains(screen, "T1 response times of 1 job");
	assert_equal(count_of(screen, "never finished"), 0);
}

TEST(the_key_that_sorts_passes_over_empty_columns_as_an_arrow_does)
{
	struct screen *by_key = screen_open(sample_path("backlog.json").text, NULL),
		      *by_arrow = screen_open(sample_path("backlog.json").text, NULL);

	screen_press(by_key, "2");
	screen_press(by_arrow, "2");
	for (int i = 0; i < 25; i++) {
		screen_press(by_key, "s");
		screen_press(by_arrow, "Right");
		assert_equal(by_key->viewer.view->sort_column, by_arrow->viewer.view->sort_column);
	}
	screen_close(by_key);
	screen_close(by_arrow);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tasks_sort_by_any_column),
		cmocka_unit_test(the_tasks_view_ranks_span_names_by_total_or_self_time),
		cmocka_unit_test(
			a_threads_priority_is_the_one_that_it_ran_longest_at_without_inheritance),
		cmocka_unit_test(
			a_threads_time_is_parted_into_running_runnable_and_the_states_s_and_d),
		cmocka_unit_test(states_that_the_trace_cannot_tell_are_not_counted),
		cmocka_unit_test(the_pane_has_a_tasks_parameters_and_three_charts_at_80x24),
		cmocka_unit_test(a_periodic_thread_with_no_deadline_has_its_responses_charted),
		cmocka_unit_test(tasks_that_were_rejected_come_first_with_their_count),
		cmocka_unit_test(the_start_delay_is_sorted_by_under_its_earlier_name_too),
		cmocka_unit_test(the_charts_are_of_the_jobs_of_the_window),
		cmocka_unit_test(the_key_that_sorts_passes_over_empty_columns_as_an_arrow_does),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
