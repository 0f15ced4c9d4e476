/* The built program over a link: what it makes of the bytes that come, and when it sends. */
#include "tests/support/fixture.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum {
	FRAMES_IN_FLIGHT = 2,
	HELD_KEYS = 30,
	/* Longer than Esc waits, and shorter than a sequence that has begun does. */
	SPLIT_MS = 40,
};

#define CLEAR_SCREEN "\033[2J"

static const char *screen_after(const char *keys)
{
	pty_press(&pty, keys);
	return pty_repaint(&pty);
}

static int64_t count_of(const char *text, const char *part)
{
	int64_t count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

/* Waiting for idleness has shown a sleep with no timeout; this shows that nothing else ends it. */
static void assert_idle(void)
{
	pty_pass_time(&pty, 20);

	const int64_t switches = process_switches(pty.pid);

	pty_forget(&pty);
	pty_pass_time(&pty, 250);
	assert_true(process_sleep(pty.pid).for_ever);
	assert_equal(process_switches(pty.pid), switches);
	assert_equal(process_figure(pty.pid, "Threads"), 1);
	assert_string_equal(pty_output(&pty), "");
}

TEST(idle_means_no_wake_ups_and_no_output)
{
	start_on_sample((struct pty_plan){ 0 });
	pty_press(&pty, "e");
	assert_idle();
}

TEST(so_does_a_silent_pipe)
{
	start_loading((struct pty_plan){ 0 });
	assert_contains(pty_repaint(&pty), "loading");
	assert_idle();
}

/* curses would wait an hour for the rest of a sequence, if it were left to this setting. */
TEST(esc_does_not_wait_for_escdelay)
{
	start_on_sample((struct pty_plan){ .environment = ARGUMENTS("ESCDELAY=3600000") });
	assert_contains(screen_after("?"), "Reading the timeline");
	assert_contains(pty_press(&pty, "\033"), "cluster");
}

TEST(esc_never_quits_and_takes_no_key_with_it)
{
	start_on_sample((struct pty_plan){ 0 });
	assert_contains(screen_after("\033\033\033"), "T1 (every");
	assert_contains(screen_after("?\033e"), "T1 job 1");
}

TEST(the_bytes_of_an_unknown_sequence_are_not_keys)
{
	static const char *const sequences[] = { "\033[27;5;50~", "\033[?1;2q", "\033Oe" };

	start_on_sample((struct pty_plan){ 0 });
	pty_press(&pty, "?");
	for (size_t i = 0; i < SV_COUNT(sequences); i++)
		assert_string_equal(pty_press(&pty, sequences[i]), "");
}

TEST(a_key_or_ctrl_c_stops_an_endless_query)
{
	static const char *const keys[] = { "x", "\003" };

	start_on_sample((struct pty_plan){ 0 });
	for (size_t i = 0; i < SV_COUNT(keys); i++) {
		pty_forget(&pty);
		pty_send(
			&pty,
			":query with recursive n(i) as (select 0 union all select i + 1 from n) select max(i) from n\r");
		pty_wait_for(&pty, "stops.");
		assert_contains(screen_after(keys[i]), "the query was stopped");
	}
	assert_idle();
}

TEST(the_keypad_types_what_is_printed_on_it)
{
	start_on_sample((struct pty_plan){ 0 });
	assert_contains(screen_after(":\033Oq\033On\033Oy\033Ok\033Om"), "1.9+-");
}

TEST(a_byte_that_is_no_character_takes_no_key_with_it)
{
	static const char *const locales[] = { "LANG=C", "LANG=C.UTF-8" };

	for (size_t i = 0; i < SV_COUNT(locales); i++) {
		start_on_sample((struct pty_plan){ .environment = ARGUMENTS(locales[i]) });
		assert_contains(screen_after("\xe9?"), "Reading the timeline");
		pty_close(&pty);
	}
}

TEST(a_character_may_come_in_pieces)
{
	start_on_sample((struct pty_plan){ 0 });
	pty_press(&pty, "/caf\xc3");
	assert_contains(screen_after("\xa9!"), "café!");
}

static void hold_key(const char *key)
{
	for (int i = 0; i < HELD_KEYS; i++) {
		pty_send(&pty, key);
		pty_wait_asleep(&pty);
	}
}

TEST(held_keys_queue_no_frames_on_a_slow_link)
{
	start_on_sample((struct pty_plan){ 0 });
	pty_press(&pty, ":");
	pty.withholds_answers = true;
	hold_key("z");
	assert_equal(pty.unanswered, FRAMES_IN_FLIGHT);

	const int64_t queries = pty.queries;

	pty_forget(&pty);
	pty_answer(&pty);
	pty_wait_idle(&pty);
	assert_equal(pty.queries, queries + 1);
	assert_in_range(count_of(pty_output(&pty), "z"), HELD_KEYS - FRAMES_IN_FLIGHT, HELD_KEYS);
}

TEST(nor_does_dragging_the_window_larger)
{
	start_on_sample((struct pty_plan){ 0 });
	pty.withholds_answers = true;
	pty_forget(&pty);
	for (int columns = 81; columns < 100; columns++) {
		pty_resize(&pty, columns, 24);
		pty_wait_asleep(&pty);
	}
	assert_equal(count_of(pty_output(&pty), CLEAR_SCREEN), FRAMES_IN_FLIGHT);
	assert_equal(count_of(pty_output(&pty), "Timeline"), FRAMES_IN_FLIGHT);
}

TEST(a_terminal_that_never_answers_is_asked_once_and_gets_every_frame)
{
	start_on_sample((struct pty_plan){ .withholds_answers = true });
	pty_press(&pty, ":x");
	for (int i = 0; i < HELD_KEYS; i++)
		assert_contains(pty_press(&pty, "x"), "x");
	assert_equal(pty.queries, 1);
}

TEST(a_lost_answer_holds_the_screen_only_for_a_while)
{
	start_on_sample((struct pty_plan){ 0 });
	pty.withholds_answers = true;
	hold_key("l");
	pty_send(&pty, "?");
	pty_wait_for(&pty, "Reading the timeline");
}

/* A busy machine may stretch a pause beyond what any sequence may take, so it has some tries. */
TEST(an_answer_or_an_arrow_may_come_in_pieces)
{
	bool counted = false, moved = false;

	for (int try = 0; try < 5 && !(counted && moved); try++) {
		pty_close(&pty);
		start_on_sample((struct pty_plan){ .withholds_answers = true });
		pty_send(&pty, "\033[0");
		pty_pass_time(&pty, SPLIT_MS);
		pty_press(&pty, "n");
		pty_send(&pty, "\033[");
		pty_pass_time(&pty, SPLIT_MS);
		pty_press(&pty, "B");
		counted = pty.queries == 2;
		moved = strstr(pty_repaint(&pty), "T2: has no job") != NULL;
	}
	assert_true(counted);
	assert_true(moved);
}

/* By default a terminal's driver throws away what is queued either way. */
TEST(ctrl_c_loses_no_answer_and_no_key)
{
	start_on_sample((struct pty_plan){ 0 });
	pty.withholds_answers = true;
	pty_press(&pty, "l");
	pty_press(&pty, ":");
	pty_forget(&pty);
	pty_send(&pty, STATUS_ANSWER STATUS_ANSWER "\003");
	pty_wait_asleep(&pty);
	assert_contains(pty_output(&pty), "zoom");
}

TEST(y_puts_the_command_on_the_clipboard)
{
	/* One for each kind of padding. */
	static const char *const filters[] = { "T1", "T1*", "T1**" };
	char *trace = realpath(sample_path("biglittle.json").text, NULL);
	struct sv_text decoded = { 0 }, keys = { 0 };

	start_on_sample((struct pty_plan){ 0 });
	for (size_t i = 0; i < SV_COUNT(filters); i++) {
		sv_text_clear(&keys);
		sv_text_format(&keys, ":filter %s\ry", filters[i]);
		assert_contains(pty_press(&pty, sv_text_string(&keys)), "\033]52;c;");

		const char *digits = strstr(pty_output(&pty), "\033]52;c;") + strlen("\033]52;c;");
		const size_t length = strcspn(digits, "\a\033");

		assert_equal(digits[length], '\a');
		sv_text_clear(&decoded);
		assert_true(process_run(
			ARGUMENTS("base64", "-d", scratch_bytes("digits", digits, length).text),
			&decoded));

		const char *line = sv_text_string(&decoded);

		assert_equal(strlen(line), decoded.bytes.count);
		assert_memory_equal(line, "schedview -c 'filter ", 21);
		assert_memory_equal(line + 21, filters[i], strlen(filters[i]));
		assert_contains(line, trace);
		assert_in_range(strlen(strstr(line, trace)), strlen(trace), strlen(trace) + 1);
	}
	sv_text_free(&decoded);
	sv_text_free(&keys);
	free(trace);
}

/* The reader and the viewer would each take some of the keys. */
TEST(the_keyboard_cannot_be_the_trace_too)
{
	pty_start(&pty, &(struct pty_plan){ .arguments = ARGUMENTS(built_program, "-") });
	assert_equal(pty_wait_exit(&pty), 64 << 8);
	assert_contains(pty_output(&pty), "standard input is the terminal");
}

TEST(the_mouse_may_speak_the_old_form)
{
	start_on_sample((struct pty_plan){ .columns = 200 });
	/* On the tab of the events, at column 195 of row 1. */
	assert_contains(screen_after("\033[M \xe3!"), "task_placed");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(idle_means_no_wake_ups_and_no_output, end_pty),
		cmocka_unit_test_teardown(so_does_a_silent_pipe, end_pty),
		cmocka_unit_test_teardown(esc_does_not_wait_for_escdelay, end_pty),
		cmocka_unit_test_teardown(esc_never_quits_and_takes_no_key_with_it, end_pty),
		cmocka_unit_test_teardown(the_bytes_of_an_unknown_sequence_are_not_keys, end_pty),
		cmocka_unit_test_teardown(a_key_or_ctrl_c_stops_an_endless_query, end_pty),
		cmocka_unit_test_teardown(the_keypad_types_what_is_printed_on_it, end_pty),
		cmocka_unit_test_teardown(a_byte_that_is_no_character_takes_no_key_with_it,
					  end_pty),
		cmocka_unit_test_teardown(a_character_may_come_in_pieces, end_pty),
		cmocka_unit_test_teardown(held_keys_queue_no_frames_on_a_slow_link, end_pty),
		cmocka_unit_test_teardown(nor_does_dragging_the_window_larger, end_pty),
		cmocka_unit_test_teardown(
			a_terminal_that_never_answers_is_asked_once_and_gets_every_frame, end_pty),
		cmocka_unit_test_teardown(a_lost_answer_holds_the_screen_only_for_a_while, end_pty),
		cmocka_unit_test_teardown(an_answer_or_an_arrow_may_come_in_pieces, end_pty),
		cmocka_unit_test_teardown(ctrl_c_loses_no_answer_and_no_key, end_pty),
		cmocka_unit_test_teardown(y_puts_the_command_on_the_clipboard, end_pty),
		cmocka_unit_test_teardown(the_keyboard_cannot_be_the_trace_too, end_pty),
		cmocka_unit_test_teardown(the_mouse_may_speak_the_old_form, end_pty),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
