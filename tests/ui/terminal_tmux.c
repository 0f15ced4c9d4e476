/* The built program as a user sees it: in a real terminal, started from a shell. */
#include "tests/support/fixture.h"
#include "tests/support/tmux.h"
#include "tests/support/unit.h"

#include "base/unicode.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define SAMPLE "\"$TRACES/biglittle.json\""
#define LOADED "102 jobs   4 missed"
#define KEYS "? help  q quit"
#define MODES "#{alternate_on}#{mouse_button_flag}#{mouse_sgr_flag}#{keypad_flag}#{cursor_flag}"
#define VIEWING "11110"
#define AT_REST "00001"

static int begin(void **state)
{
	(void)state;
	tmux_start(80, 24);
	return 0;
}

static void open_sample(void)
{
	tmux_enter("\"$SV\" " SAMPLE);
	tmux_wait_for(LOADED);
	tmux_wait_for(KEYS);
}

/* The line is typed only at a prompt, and so is spoilt by any stray answer that the shell read. */
static void assert_status(const char *status)
{
	char line[32];

	tmux_wait_state(MODES, AT_REST);
	tmux_wait_state("#{pane_current_command}", "bash");
	tmux_enter("echo \"status $?.\"");
	snprintf(line, sizeof(line), "status %s.\n", status);
	tmux_wait_for(line);
}

static void quit(void)
{
	tmux_type("q");
	assert_status("0");
}

TEST(a_sample_opens_and_e_explains_a_miss)
{
	tmux_enter("echo before; \"$SV\" --scenario \"$TRACES/biglittle.scenario.json\" " SAMPLE);
	tmux_wait_for("biglittle.json  schedsim  8 cpus  10 tasks  " LOADED);
	tmux_wait_state(MODES, VIEWING);
	tmux_type("e");
	tmux_wait_for("✗ T1 job 1 missed by 6.882 ms");
	tmux_wait_for("It overran");
	quit();
	assert_contains(tmux_screen(), "\nbefore\n");
	assert_null(strstr(tmux_screen(), "missed"));
}

TEST(two_runs_open_side_by_side_and_one_may_be_a_pipe)
{
	tmux_enter("\"$SV\" --diff - \"$TRACES/backlog.json\" < <(cat \"$TRACES/stopped.json\")");
	tmux_wait_for("3 tasks miss more in B; in all, 15 misses against 1 in A");
	tmux_type("e");
	tmux_wait_for("T1 job 1 missed only in B");
	tmux_wait_for("A  It finished in 14.47 ms");
	tmux_type("d");
	tmux_wait_for("The schedules part at the start");
	quit();
}

TEST(the_trace_may_come_on_standard_input)
{
	tmux_enter("gzip -c " SAMPLE " | \"$SV\" -");
	tmux_wait_for(LOADED);
	tmux_type("e");
	tmux_wait_for("✗ T1 job 1");
	TMUX("send-keys", "Down", "Down", "Down");
	tmux_wait_for("cpu 0: ");
	quit();
}

TEST(stale_lines_and_columns_are_ignored)
{
	tmux_enter("LINES=5 COLUMNS=20 \"$SV\" " SAMPLE);
	tmux_wait_for(LOADED);
	assert_string_equal(strstr(tmux_wait_for(KEYS), KEYS), KEYS "\n");
	quit();
}

TEST(the_screen_comes_back_from_any_size)
{
	static const int sizes[][2] = { { 1, 1 }, { 200, 2 }, { 2, 60 }, { 17, 7 } };

	open_sample();
	tmux_type("g");
	tmux_wait_for("▼ 0.000 ms");
	tmux_type("j");

	char *first = strdup(tmux_wait_for("T1: has no job"));

	for (size_t i = 0; i < SV_COUNT(sizes); i++) {
		tmux_resize(sizes[i][0], sizes[i][1]);
		for (const char *view = "2345?1"; *view; view++)
			tmux_type((const char[]){ *view, '\0' });
	}
	tmux_resize(130, 30);
	tmux_wait_for("5 Events\n  ms");
	tmux_resize(80, 24);
	tmux_type(":lane cpu 0\rg\033[B\033[H");
	tmux_wait_for(first);
	free(first);
	quit();
}

static void enter_loading(void)
{
	feed_open(&feed, "biglittle.json");
	tmux_enter("\"$SV\" '%s'", feed.path.text);
	tmux_wait_for("loading, 0 records");
	feed_up_to(&feed, 30);
	tmux_wait_for(" 1 missed   loading, 9");
}

TEST(a_load_goes_on_through_resizes)
{
	enter_loading();
	tmux_resize(1, 1);
	feed_up_to(&feed, 60);
	tmux_resize(100, 30);
	tmux_wait_for(" 2 missed   loading");
	feed_up_to(&feed, 100);
	feed_close(&feed);
	tmux_wait_for(LOADED "\n");
	quit();
}

TEST(a_load_draws_as_it_goes_takes_keys_and_stops_on_ctrl_c)
{
	enter_loading();
	tmux_wait_for("cpu 3");
	tmux_type("e");
	tmux_wait_for("✗ T1 job 1");
	feed_up_to(&feed, 60);
	tmux_wait_for(" 2 missed   loading, 1,9");
	tmux_type("\003");
	tmux_wait_for("Loading stopped");
	tmux_wait_for(" 2 missed   partial");
	tmux_type("3");
	tmux_wait_for("root cause");
	tmux_type("\003");
	assert_status("0");
}

static void suspend(void)
{
	tmux_type("\032");
	tmux_wait_for("Stopped");
	assert_status("148");
	tmux_enter("clear");
	tmux_wait_without("Stopped");
}

static void resume(const char *text)
{
	tmux_enter("fg");
	tmux_wait_for(text);
	tmux_wait_state(MODES, VIEWING);
}

TEST(ctrl_z_gives_the_shell_its_terminal_and_fg_takes_it_back)
{
	open_sample();
	tmux_type("e");
	tmux_wait_for("✗ T1 job 1");
	suspend();
	resume("✗ T1 job 1");
	suspend();
	tmux_resize(130, 30);
	resume("5 Events\n  ms");
	tmux_type("e");
	tmux_wait_for("✗ T1 job 3");
	quit();
}

TEST(in_the_background_it_waits_for_the_terminal)
{
	open_sample();
	suspend();
	tmux_enter("set -b; bg");
	tmux_wait_for("Stopped");
	tmux_wait_state(MODES, AT_REST);
	resume(LOADED);
	quit();
}

TEST(a_suspended_viewer_can_be_killed)
{
	open_sample();
	suspend();
	/* bash does not always report the job's end at once. */
	tmux_enter(
		"p=$(jobs -p); kill %%1; while kill -0 $p; do sleep 0.01; done; echo \"gone $?.\"");
	tmux_wait_for("gone 0.");
	tmux_wait_state(MODES, AT_REST);
}

/* The shell puts its own modes back, and the viewer has had no say. */
TEST(keys_work_again_after_sigstop)
{
	tmux_enter("sh -c 'echo $$ >pid; exec \"$SV\" " SAMPLE "'");
	tmux_wait_for(KEYS);

	struct sv_text pid = read_file(scratch_path("pid").text);

	kill((pid_t)strtol(sv_text_string(&pid), NULL, 10), SIGSTOP);
	sv_text_free(&pid);
	tmux_wait_for("Stopped");
	tmux_wait_for(TMUX_PROMPT);
	tmux_enter("\025fg");
	tmux_wait_without("Stopped");
	tmux_type("e");
	tmux_wait_for("✗ T1 job 1");
	quit();
}

TEST(wide_and_combining_characters_are_clipped_by_width)
{
	const struct path scenario = scratch_file(
		"wide.json",
		"{\"tasks\": ["
		"{\"id\": 1, \"name\": \"制御制御制御制御制御制御制御制御制御制御ループ\", \"period\": 0.02},"
		"{\"id\": 2, \"name\": \"re\\u0301sume\\u0301-e\\u0301e\\u0301e\\u0301e\\u0301-of-a-very-long-"
		"name-that-ends-in-e\\u0301\", \"period\": 0.008}]}");

	tmux_enter("\"$SV\" --scenario '%s' -c tasks " SAMPLE, scenario.text);
	/* At odd and even widths, so that a wide character straddles the edge in one of them. */
	for (int columns = 80; columns < 84; columns++) {
		tmux_resize(columns, 24);
		tmux_type("2");
		tmux_wait_for("min slack");
		tmux_wait_for(KEYS);

		const char *screen = tmux_screen();
		const char *const rows[] = { "  T4  ", "✗ 制御", "✗ re\u0301sume\u0301" };
		int widths[SV_COUNT(rows)];

		for (size_t i = 0; i < SV_COUNT(rows); i++) {
			char row[512];

			assert_contains(screen, rows[i]);
			assert_equal(sscanf(strstr(screen, rows[i]), "%511[^\n]", row), 1);
			if (i > 0)
				assert_contains(row, "…");
			widths[i] = sv_printable_width(row);
			assert_equal(widths[i], widths[0]);
		}
		tmux_type("1");
		tmux_wait_for("cpu 0");
	}
	tmux_type(":1:1\r");
	tmux_wait_for("ループ");
	tmux_wait_for(KEYS);
	quit();
}

/* Columns and rows count from 1, as in the reports. */
static void mouse(int button, int x, int y, char action)
{
	char report[32];

	snprintf(report, sizeof(report), "\033[<%d;%d;%d%c", button, x, y, action);
	tmux_type(report);
}

/* On the lane of cpu 2, in row 7. */
static void wait_for_cursor(int x)
{
	for (const int64_t end_us = patience_end_us(); clock_us() < end_us;) {
		const char *at = TMUX("capture-pane", "-p", "-S", "6", "-E", "6"),
			   *cursor = strstr(at, "│");
		int column = 1;

		for (; cursor && at < cursor; column++)
			sv_utf8_next(&at);
		if (column == x)
			return;
	}
	FAIL("the cursor is not in column %d of:\n%s", x, tmux_screen());
}

TEST(the_mouse_clicks_scrolls_and_drags_beyond_column_223)
{
	enum {
		LEFT = 0,
		DRAG = 32,
		WHEEL_UP = 64,
		WHEEL_DOWN
	};

	tmux_resize(300, 30);
	open_sample();
	mouse(LEFT, 250, 7, 'M');
	mouse(LEFT, 250, 7, 'm');
	tmux_wait_for("cpu 0: ");
	wait_for_cursor(250);
	mouse(WHEEL_UP, 250, 7, 'M');
	tmux_wait_without("╷20 ");
	mouse(WHEEL_DOWN, 250, 7, 'M');
	tmux_wait_for("╷20 ");
	mouse(LEFT, 230, 7, 'M');
	mouse(DRAG, 280, 7, 'M');
	mouse(LEFT, 280, 7, 'm');
	tmux_wait_for("Released in it");
	wait_for_cursor(280);
	mouse(LEFT, 295, 1, 'M');
	tmux_wait_for("fields");
	quit();
}

TEST(no_mouse_leaves_it_to_the_terminal)
{
	tmux_enter("\"$SV\" --no-mouse " SAMPLE);
	tmux_wait_for(LOADED);
	assert_string_equal(TMUX("display-message", "-p", "#{alternate_on}#{mouse_any_flag}"),
			    "10\n");
	quit();
}

static void replace_trace(const char *text)
{
	REQUIRE(rename(scratch_file("next.json", text).text, scratch_path("run.json").text) == 0);
}

TEST(r_reads_a_file_that_was_replaced)
{
	struct sv_text stopped = read_file(sample_path("stopped.json").text);

	tmux_enter("cp " SAMPLE " run.json && \"$SV\" run.json");
	tmux_wait_for(LOADED);
	replace_trace("not a trace");
	tmux_type("r");
	assert_contains(tmux_wait_for("Not reloaded"), LOADED);
	replace_trace(sv_text_string(&stopped));
	sv_text_free(&stopped);
	tmux_type("r");
	tmux_wait_for("Reloaded.");
	tmux_wait_for("run.json  schedsim  2 cpus");
	quit();
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_sample_opens_and_e_explains_a_miss, begin,
						end_tmux),
		cmocka_unit_test_setup_teardown(the_trace_may_come_on_standard_input, begin,
						end_tmux),
		cmocka_unit_test_setup_teardown(stale_lines_and_columns_are_ignored, begin,
						end_tmux),
		cmocka_unit_test_setup_teardown(two_runs_open_side_by_side_and_one_may_be_a_pipe,
						begin, end_tmux),
		cmocka_unit_test_setup_teardown(the_screen_comes_back_from_any_size, begin,
						end_tmux),
		cmocka_unit_test_setup_teardown(a_load_goes_on_through_resizes, begin, end_tmux),
		cmocka_unit_test_setup_teardown(
			a_load_draws_as_it_goes_takes_keys_and_stops_on_ctrl_c, begin, end_tmux),
		cmocka_unit_test_setup_teardown(
			ctrl_z_gives_the_shell_its_terminal_and_fg_takes_it_back, begin, end_tmux),
		cmocka_unit_test_setup_teardown(in_the_background_it_waits_for_the_terminal, begin,
						end_tmux),
		cmocka_unit_test_setup_teardown(a_suspended_viewer_can_be_killed, begin, end_tmux),
		cmocka_unit_test_setup_teardown(keys_work_again_after_sigstop, begin, end_tmux),
		cmocka_unit_test_setup_teardown(wide_and_combining_characters_are_clipped_by_width,
						begin, end_tmux),
		cmocka_unit_test_setup_teardown(
			the_mouse_clicks_scrolls_and_drags_beyond_column_223, begin, end_tmux),
		cmocka_unit_test_setup_teardown(no_mouse_leaves_it_to_the_terminal, begin,
						end_tmux),
		cmocka_unit_test_setup_teardown(r_reads_a_file_that_was_replaced, begin, end_tmux),
	};

	/* For the widths of characters. */
	setlocale(LC_CTYPE, "C.UTF-8");
	return cmocka_run_group_tests(tests, NULL, NULL);
}
