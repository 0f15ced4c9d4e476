/* However the built program ends, it leaves the terminal as it found it. */
#include "tests/support/fixture.h"
#include "tests/support/sanitizer.h"
#include "tests/support/unit.h"

#include <limits.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define SMALL_BLOCKS "allocator_may_return_null=1:max_allocation_size_mb=1"

enum {
	/* There and back, to the other side of the world. */
	LINK_DELAY_MS = 300
};

static const char *last_of(const char *part)
{
	const char *last = NULL;

	for (const char *at = pty_output(&pty); (at = strstr(at, part)); at++)
		last = at;
	return last;
}

/* What the shell would read next, whole lines or not. */
static int bytes_left_to_read(void)
{
	struct termios modes = pty.first_modes;
	char bytes[64];

	cfmakeraw(&modes);
	modes.c_cc[VMIN] = 0;
	REQUIRE(tcsetattr(pty.slave, TCSANOW, &modes) == 0);
	return (int)read(pty.slave, bytes, sizeof(bytes));
}

static void assert_restored(void)
{
	static const char *const switches[][2] = {
		{ "\033[?1049h", "\033[?1049l" }, { "\033[?25l", "\033[?25h" },
		{ "\033[?1000h", "\033[?1000l" }, { "\033[?1002h", "\033[?1002l" },
		{ "\033[?1006h", "\033[?1006l" }, { "\033[?1h", "\033[?1l" },
	};
	struct termios modes;

	for (size_t i = 0; i < SV_COUNT(switches); i++) {
		const char *on = last_of(switches[i][0]), *off = last_of(switches[i][1]);

		if (!on || !off || off < on)
			FAIL("mode %s was not set and then reset", switches[i][0] + 1);
	}
	REQUIRE(tcgetattr(pty.slave, &modes) == 0);
	assert_equal(modes.c_iflag, pty.first_modes.c_iflag);
	assert_equal(modes.c_oflag, pty.first_modes.c_oflag);
	assert_equal(modes.c_lflag, pty.first_modes.c_lflag);
	assert_memory_equal(modes.c_cc, pty.first_modes.c_cc, sizeof(modes.c_cc));
	assert_equal(bytes_left_to_read(), 0);
}

static int finish_over_slow_link(void)
{
	assert_true(pty.unanswered > 0);
	pty_pass_time(&pty, LINK_DELAY_MS);
	pty.withholds_answers = false;
	pty_answer(&pty);
	return pty_wait_exit(&pty);
}

/* Each way out is taken while the answer to the last frame is still on its way. */
static void check_way_out(const char *key, int number, int expected_status)
{
	start_on_sample((struct pty_plan){ 0 });
	pty.withholds_answers = true;
	pty_send(&pty, "e");
	pty_wait_idle(&pty);
	if (key)
		pty_send(&pty, key);
	else
		kill(pty.pid, number);
	assert_equal(finish_over_slow_link() & ~WCOREFLAG, expected_status);
	assert_restored();
}

TEST(q_restores_the_terminal)
{
	check_way_out("q", 0, 0);
}

TEST(ctrl_c_restores_the_terminal)
{
	check_way_out("\003", 0, 0);
}

TEST(sigterm_restores_the_terminal)
{
	check_way_out(NULL, SIGTERM, SIGTERM);
}

TEST(sigquit_restores_the_terminal)
{
	check_way_out("\034", 0, SIGQUIT);
}

TEST(an_abort_restores_the_terminal)
{
	check_way_out(NULL, SIGABRT, SIGABRT);
}

TEST(a_trace_that_turns_out_broken_is_reported_on_the_restored_screen)
{
	start_loading((struct pty_plan){ .withholds_answers = true });
	feed_text(&feed, "{\"time\": what}, {\"time\": 1}]\n");
	feed_close(&feed);
	assert_equal(finish_over_slow_link(), 1 << 8);
	assert_restored();
	assert_contains(last_of("\033[?1049l"), "schedview: ");
}

TEST(running_out_of_memory_is_reported_on_the_restored_screen)
{
	/* A sanitizer has its address space already, and needs a limit of its own. */
	start_loading((struct pty_plan){ .environment = ARGUMENTS("ASAN_OPTIONS=" SMALL_BLOCKS,
								  "TSAN_OPTIONS=" SMALL_BLOCKS) });

	const rlim_t size = (rlim_t)process_figure(pty.pid, "VmSize") * 1024;
	struct sv_text records = { 0 };

	REQUIRE(SANITIZED ||
		prlimit(pty.pid, RLIMIT_AS, &(struct rlimit){ size, size }, NULL) == 0);
	/* Short enough for a pipe to take whole, or not at all. */
	while (records.bytes.count < PIPE_BUF - 100)
		sv_text_add(&records, "{\"time\": 9, \"type\": \"job_arrival\", \"tid\": 1},\n");
	for (const int64_t end_us = patience_end_us(); !last_of("schedview: ");) {
		assert_true(clock_us() < end_us);
		while (write(feed.fd, records.bytes.items, records.bytes.count) > 0 &&
		       clock_us() < end_us)
			;
		pty_pass_time(&pty, 1);
	}
	sv_text_free(&records);
	assert_equal(pty_wait_exit(&pty), 1 << 8);
	assert_restored();
	assert_contains(last_of("\033[?1049l"), "out of memory");
}

TEST(a_terminal_that_never_answers_does_not_keep_the_program)
{
	start_on_sample((struct pty_plan){ .withholds_answers = true });
	/* The key is held down. */
	for (const int64_t end_us = patience_end_us();
	     !last_of("\033[?1049l") && clock_us() < end_us; pty_pass_time(&pty, 30))
		pty_send(&pty, "q");
	assert_non_null(last_of("\033[?1049l"));
	assert_equal(pty_wait_exit(&pty), 0);
}

TEST(a_dropped_connection_ends_the_program)
{
	start_on_sample((struct pty_plan){ 0 });
	pty_hang_up(&pty);
	assert_true(WIFSIGNALED(pty_wait_exit(&pty)) ? WTERMSIG(pty.status) == SIGHUP
						     : pty.status == 0);
}

TEST(it_does_so_with_sighup_ignored)
{
	start_on_sample((struct pty_plan){ .ignores_hangup = true });
	pty_hang_up(&pty);
	assert_equal(pty_wait_exit(&pty), 0);
}

TEST(it_does_so_while_loading_and_owed_an_answer)
{
	start_loading((struct pty_plan){ .ignores_hangup = true, .withholds_answers = true });
	pty_hang_up(&pty);
	assert_equal(pty_wait_exit(&pty), 0);
}

TEST(it_does_so_in_the_middle_of_a_frame)
{
	start_on_sample((struct pty_plan){ .ignores_hangup = true });
	REQUIRE(tcflow(pty.slave, TCOOFF) == 0);
	pty_send(&pty, "e");
	for (const int64_t end_us = patience_end_us(); process_sleep(pty.pid).in_poll;)
		REQUIRE(clock_us() < end_us);
	pty_hang_up(&pty);
	assert_equal(pty_wait_exit(&pty), 0);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(q_restores_the_terminal, end_pty),
		cmocka_unit_test_teardown(ctrl_c_restores_the_terminal, end_pty),
		cmocka_unit_test_teardown(sigterm_restores_the_terminal, end_pty),
		cmocka_unit_test_teardown(sigquit_restores_the_terminal, end_pty),
		cmocka_unit_test_teardown(an_abort_restores_the_terminal, end_pty),
		cmocka_unit_test_teardown(
			a_trace_that_turns_out_broken_is_reported_on_the_restored_screen, end_pty),
		cmocka_unit_test_teardown(running_out_of_memory_is_reported_on_the_restored_screen,
					  end_pty),
		cmocka_unit_test_teardown(a_terminal_that_never_answers_does_not_keep_the_program,
					  end_pty),
		cmocka_unit_test_teardown(a_dropped_connection_ends_the_program, end_pty),
		cmocka_unit_test_teardown(it_does_so_with_sighup_ignored, end_pty),
		cmocka_unit_test_teardown(it_does_so_while_loading_and_owed_an_answer, end_pty),
		cmocka_unit_test_teardown(it_does_so_in_the_middle_of_a_frame, end_pty),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
