/* The built program on a terminal, while its trace is being written. */
#include "tests/support/fixture.h"
#include "tests/support/simulator.h"
#include "tests/support/tmux.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define RECORD(time, type, fields) "{\"time\": " #time ", \"type\": \"" type "\"" fields "}\n"
#define BEGIN(time)                                                                                \
	RECORD(time, "job_arrival", ", \"tid\": 1")                                                \
	RECORD(time, "task_scheduled", ", \"tid\": 1, \"cpu\": 0")
#define JOB(from, to) BEGIN(from) RECORD(to, "job_finished", ", \"tid\": 1")
#define SWITCH(time, from, to)                                                                     \
	"  t-" #from " [000] d..2. " #time ": sched_switch: prev_comm=t" #from " prev_pid=" #from  \
	" prev_prio=120 prev_state=S ==> next_comm=t" #to " next_pid=" #to " next_prio=120\n"

#define FOLLOWING "following, provisional"

static int begin(void **state)
{
	(void)state;
	tmux_start(100, 24);
	return 0;
}

static void append(const char *name, const char *text)
{
	FILE *file = fopen(scratch_path(name).text, "ae");

	REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void open_run(const char *options, const char *text)
{
	tmux_enter("\"$SV\" %s --deadline 1=2s '%s'", options, scratch_file("run.json", text).text);
}

TEST(the_view_keeps_to_the_newest_data_until_the_user_moves)
{
	open_run("-f", "");
	tmux_wait_for("waiting for data");
	append("run.json", JOB(0, 1) "{\"time\": 2, \"ty");
	assert_contains(tmux_wait_for("1 job  no miss seen"), FOLLOWING);
	append("run.json", "pe\": \"x\"}\n" JOB(10, 13));
	tmux_wait_for("1 missed, 1 new");
	tmux_wait_for("▼ 13.000 s");

	tmux_type(":goto 10.5s\r");
	tmux_wait_for("F newest");
	tmux_wait_without("1 new");
	append("run.json", JOB(20, 23) JOB(30, 33));
	assert_contains(tmux_wait_for("3 missed, 2 new"), "▼ 10.500 s");
	tmux_type("F");
	assert_contains(tmux_wait_for("▼ 33.000 s"), FOLLOWING);
}

TEST(a_job_that_is_still_running_counts_once_it_is_late)
{
	open_run("-f", BEGIN(0) RECORD(1, "x", ""));
	tmux_wait_for("1 job  no miss seen");
	append("run.json", RECORD(3, "x", ""));
	tmux_wait_for("1 missed, 1 new");
	append("run.json", RECORD(4, "job_finished", ", \"tid\": 1") JOB(5, 6));
	tmux_wait_for("2 jobs   1 missed, 1 new");
}

TEST(a_rerun_is_loaded_again_with_the_view_kept)
{
	open_run("", JOB(0, 1) JOB(10, 13) JOB(20, 21));
	tmux_wait_for("3 jobs   1 missed");
	tmux_type("F");
	tmux_wait_for(FOLLOWING);
	tmux_type(":window 9s 14s\r:goto 10.5s\r");
	tmux_wait_for("▼ 10.500 s");

	scratch_file("run.json", JOB(0, 1));
	tmux_wait_for("1 job  no miss seen");
	append("run.json", JOB(10, 14) JOB(20, 24));
	assert_contains(tmux_wait_for("3 jobs   2 missed"), "▼ 10.500 s");

	REQUIRE(rename(scratch_file("next.json", JOB(0, 3) JOB(10, 15) JOB(20, 25) JOB(30, 31))
			       .text,
		       scratch_path("run.json").text) == 0);
	assert_contains(tmux_wait_for("4 jobs   3 missed"), "▼ 10.500 s");
}

TEST(a_file_that_breaks_stays_on_screen_until_it_is_written_anew)
{
	open_run("-f", JOB(0, 3));
	tmux_wait_for("1 missed");
	append("run.json", "{oops}\n" JOB(4, 5));
	assert_contains(tmux_wait_for("broken JSON"), "1 missed   broken, waiting for a rerun");
	scratch_file("run.json", JOB(0, 1) JOB(2, 3));
	assert_contains(tmux_wait_for("2 jobs  no miss seen"), FOLLOWING);
}

TEST(a_pipe_is_provisional_until_it_ends)
{
	feed_open(&feed, "biglittle.json");
	tmux_enter("cat '%s' | \"$SV\" -f -", feed.path.text);
	feed_up_to(&feed, 50);
	tmux_wait_for(FOLLOWING);
	feed_up_to(&feed, 100);
	assert_contains(tmux_wait_for("102 jobs   4 missed"), FOLLOWING);
	feed_close(&feed);
	assert_contains(tmux_wait_without("provisional"), "102 jobs   4 missed");
}

TEST(a_kernel_trace_shows_from_a_pipe_that_falls_silent)
{
	feed_open(&feed, "stopped.json");
	tmux_enter("\"$SV\" -f '%s'", feed.path.text);
	feed_text(&feed, SWITCH(5.000000, 0, 7) SWITCH(5.001000, 7, 8));
	assert_contains(tmux_wait_for("linux  1 cpu  2 tasks"), FOLLOWING);
	tmux_type(":period t7=0\r");
	feed_text(&feed, SWITCH(5.002000, 8, 9));
	tmux_wait_for("3 tasks");
	tmux_type("\003");
	tmux_wait_for("partial");
}

TEST(the_files_of_a_recording_are_followed_together)
{
	tmux_enter("cd '%s'; : >st-0.bin; : >st-1.bin; \"$SV\" -f st-0.bin st-1.bin",
		   scratch_path(".").text);
	tmux_wait_for("waiting for data");
	for (int cpu = 1; cpu >= 0; cpu--) {
		struct sv_text bytes = read_file(
			sample_path(cpu ? "litmus/pfp/st-pfp-1.bin" : "litmus/pfp/st-pfp-0.bin")
				.text);

		scratch_bytes(cpu ? "st-1.bin" : "st-0.bin", bytes.bytes.items, bytes.bytes.count);
		sv_text_free(&bytes);
		assert_contains(tmux_wait_for(cpu ? "litmus  1 cpu" : "litmus  2 cpus"), FOLLOWING);
	}
}

#define SPAN(name, from, length)                                                                   \
	"{\"ph\":\"X\",\"name\":\"" name "\",\"pid\":1,\"tid\":1,\"ts\":" #from                    \
	",\"dur\":" #length "},\n"

TEST(spans_are_drawn_and_judged_as_they_come)
{
	feed_open(&feed, "stopped.json");
	tmux_enter("\"$SV\" -f --deadline frame=2ms '%s'", feed.path.text);
	feed_text(&feed, "[" SPAN("frame", 0, 1000));
	assert_contains(tmux_wait_for("1 span"), FOLLOWING);
	feed_text(&feed, SPAN("layout", 2500, 2000) SPAN("frame", 2000, 3000));
	tmux_wait_for("1 missed, 1 new");
	tmux_wait_for("layout");
	feed_text(&feed, "{\"ph\":\"B\",\"name\":\"frame\",\"pid\":1,\"tid\":1,\"ts\":6000}," SPAN(
				 "paint", 7000, 2000));
	tmux_wait_for("2 missed, 2 new");
}

TEST(the_screen_says_that_detail_has_gone)
{
	const struct simulation simulation = {
		.seed = 1, .processors = 2, .tasks = 4, .load = 0.7, .bytes = 3 << 20
	};

	tmux_enter("cat '%s' | \"$SV\" -f --keep 1M -",
		   simulate_file(&simulation, "long.json", NULL).text);
	tmux_wait_for("kept from");
	tmux_wait_for("Counts stay exact; percentiles are unknown.");
	tmux_wait_without("provisional");
	tmux_type(":deadline *=1ms\r");
	tmux_wait_for("cannot be judged again");
	tmux_type(":export chrome x.json\r");
	tmux_wait_for("only svg can be exported");
}

static void assert_quiet(const char *path)
{
	pty_start(&pty, &(struct pty_plan){ .arguments = ARGUMENTS(built_program, "-f", path) });
	pty_wait_for(&pty, FOLLOWING);
	pty_wait_asleep(&pty);
	pty_pass_time(&pty, 300);

	/* On a file system that tells of no changes, it has to look. */
	const bool hears = process_sleep(pty.pid).for_ever;
	const int64_t switches = process_switches(pty.pid);

	pty_forget(&pty);
	pty_pass_time(&pty, 400);
	assert_string_equal(pty_output(&pty), "");
	assert_true(process_switches(pty.pid) - switches <= (hears ? 0 : 16));
	pty_close(&pty);
}

TEST(a_quiet_input_draws_nothing)
{
	assert_quiet(scratch_file("quiet.json", JOB(0, 1) "{\"time\"").text);
	assert_quiet(sample_path("litmus/gedf").text);
	assert_quiet(sample_path("linux/inversion.txt.gz").text);
	assert_quiet(scratch_file("spans.json", "[" SPAN("a", 0, 1)).text);
	feed_open(&feed, "biglittle.json");
	feed_up_to(&feed, 50);
	assert_quiet(feed.path.text);
}

#define IN_TMUX(test) cmocka_unit_test_setup_teardown(test, begin, end_tmux)

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		IN_TMUX(the_view_keeps_to_the_newest_data_until_the_user_moves),
		IN_TMUX(a_job_that_is_still_running_counts_once_it_is_late),
		IN_TMUX(a_rerun_is_loaded_again_with_the_view_kept),
		IN_TMUX(a_file_that_breaks_stays_on_screen_until_it_is_written_anew),
		IN_TMUX(a_pipe_is_provisional_until_it_ends),
		IN_TMUX(a_kernel_trace_shows_from_a_pipe_that_falls_silent),
		IN_TMUX(the_files_of_a_recording_are_followed_together),
		IN_TMUX(spans_are_drawn_and_judged_as_they_come),
		IN_TMUX(the_screen_says_that_detail_has_gone),
		cmocka_unit_test_teardown(a_quiet_input_draws_nothing, end_pty),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
