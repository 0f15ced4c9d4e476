/* -f with a summary, the table of misses and the gate, as a script would use them. */
#include "tests/support/script.h"
#include "tests/support/shell.h"
#include "tests/support/simulator.h"

#include <stdlib.h>

/* A mistake must fail the test, not hang it. */
#define LIMITED "timeout --foreground -s KILL 60 "
#define FOLLOW_ANY LIMITED "schedview -f "
#define FOLLOW FOLLOW_ANY "--time-unit ms "
#define AWAIT(text, file)                                                                          \
	"for i in $(seq 3000); do grep -q '" text "' " file " && break; sleep 0.02; done; "
/* Starts it in the background, with its output in `out` and `err` and its id in `pid`. A signal
 * must go to that id, since `timeout` passes on none that comes just after its fork. */
#define START_ANY(arguments)                                                                       \
	": >out; : >err; " LIMITED "sh -c 'echo $$ >pid; exec schedview -f \"$@\"' - " arguments   \
	" >out 2>err & "
#define START(arguments) START_ANY("--time-unit ms " arguments)
#define COLLECT "wait $!; status=$?; cat out; cat err >&2; exit $status"

TEST(an_input_that_ends_gives_what_the_whole_does)
{
	assert_string_equal(output_of("cat backlog.json | schedview -f --format json -"),
			    output_of("schedview --format json backlog.json"));
	assert_string_equal(output_of("schedview -f -s biglittle.json"),
			    output_of("schedview -s biglittle.json"));
	assert_string_equal(
		output_of("schedview -f --table misses --format csv dropped.json.gz | sort"),
		output_of("schedview --table misses --format csv dropped.json.gz | sort"));
	assert_equal(json_array_size(
			     json_of("schedview -f --table misses --format json biglittle.json")),
		     4);
	assert_contains(
		output_of(
			"cat biglittle.json | schedview -f --fail-on-miss --from 20ms --to 40ms -"),
		"no deadline was missed");
}

TEST(a_gate_says_so_if_its_file_was_already_complete)
{
	const struct simulation simulation = {
		.seed = 1, .processors = 2, .tasks = 4, .load = 1.5, .bytes = 1 << 20
	};

	simulate_file(&simulation, "long.json", NULL);
	expect_failure(3, "already complete", FOLLOW_ANY "--fail-on-miss long.json");
	expect_failure(3, "already complete", FOLLOW_ANY "--fail-on-miss dropped.json.gz");

	/* This one is completed while it is followed. */
	scratch_file("run.json", SCRIPT("[", ARRIVE(0, 1), ",", FINISH(1, 1)));
	scratch_file("more.json", SCRIPT(",", ARRIVE(2, 2), ",", FINISH(3, 2), "]"));
	assert_equal(count_of(expect_failure(
				      0, "so far",
				      START("--fail-on-miss --deadline 2=2ms run.json") AWAIT(
					      "so far", "err") "cat more.json >>run.json; " COLLECT)
				      .err,
			      "already complete"),
		     0);
}

TEST(a_miss_is_printed_while_the_file_is_still_open)
{
	scratch_file("run.json", SCRIPT(JOB(0, 5, 1), JOB(10, 11, 1)));
	scratch_file("more.json", SCRIPT(JOB(20, 27, 1), ARRIVE(30, 1)));

	const struct result result =
		expect_failure(2, "stopped following before its end",
			       START("--deadline 1=2ms --table misses run.json")
				       AWAIT("finished", "out") "cat more.json >>run.json; " AWAIT(
					       "27.000000", "out") "kill $(cat pid); " COLLECT);

	assert_equal(count_of(result.out, "finished"), 2);
	assert_contains(result.out, "Times are in ms.");
}

TEST(a_rerun_is_listed_from_its_start)
{
	scratch_file("run.json", SCRIPT(JOB(0, 5, 1)));
	scratch_file("next.json", SCRIPT(JOB(0, 7, 1)));
	assert_equal(
		count_of(expect_failure(
				 2, "is read again from its start",
				 START("--deadline 1=2ms --table misses run.json")
					 AWAIT("finished", "out") "mv next.json run.json; " AWAIT(
						 "7.000000", "out") "kill $(cat pid); " COLLECT)
				 .out,
			 "finished"),
		2);
}

TEST(the_gate_ends_at_the_first_miss_even_of_a_job_that_never_does)
{
	scratch_file("run.json", SCRIPT(JOB(0, 1, 1), ARRIVE(10, 1), ARRIVE(13, 2)));
	expect_failure(3, "job 2 of T1 missed its deadline",
		       FOLLOW "--fail-on-miss --deadline 1=2ms run.json");
	scratch_file("run.json", SCRIPT(ARRIVE(0, 1), RUN(0, 1, 0), LATE(4, 1)));
	expect_failure(3, "job 1 of T1", FOLLOW "--fail-on-miss --table misses run.json");
	expect_failure(3, "missed its deadline",
		       "timeout -s KILL 60 schedview -f --fail-on-miss '%s'",
		       sample_path("litmus/gedf").text);
}

TEST(the_gate_trips_on_threads_and_spans_while_their_files_are_open)
{
	expect_failure(3, "missed",
		       "timeout -s KILL 60 schedview -f --fail-on-miss --scenario '%s' '%s'",
		       sample_path("linux/inversion.scenario.json").text,
		       sample_path("linux/inversion.txt.gz").text);
	expect_failure(3, "missed its deadline",
		       "timeout -s KILL 60 schedview -f --fail-on-miss --deadline '*=1us' '%s'",
		       sample_path("qemu/trace-writes.gz").text);
}

#define FRAME(from, length)                                                                        \
	"{\"ph\":\"X\",\"name\":\"f\",\"pid\":1,\"ts\":" #from ",\"dur\":" #length "},\n"

TEST(a_span_that_comes_late_is_said_to_renumber_the_rows_before_it)
{
	scratch_file("run.json", "[" FRAME(0, 1) FRAME(10, 5));
	scratch_file("more.json", FRAME(9, 17) "]");

	const struct result result = expect_failure(
		0, "job numbers or times of rows above are not final",
		START("--deadline f=2ms --table misses run.json")
			AWAIT("finished", "out") "cat more.json >>run.json; " COLLECT);

	assert_equal(count_of(result.out, "finished"), 2);
}

TEST(a_miss_waits_while_an_earlier_event_could_put_it_past_the_window)
{
	scratch_file("run.json", "[" FRAME(10, 1) FRAME(15, 5));
	scratch_file("more.json", FRAME(2, 1) "]");
	expect_failure(0, "--to counts from the earliest event",
		       START("--fail-on-miss --deadline f=2ms --to 10ms run.json")
			       AWAIT("held back", "err") "cat more.json >>run.json; " COLLECT);

	scratch_file("run.json", "[" FRAME(10, 1) FRAME(15, 5));
	scratch_file("more.json", FRAME(12, 1) "]");

	const struct result result = expect_failure(
		0, "held back",
		START("--table misses --format csv --deadline f=2ms --to 10ms run.json")
			AWAIT("held back", "err") "cat more.json >>run.json; " COLLECT);

	assert_equal(count_of(result.out, "finished"), 1);
	assert_contains(result.out, ",f,3,finished");
}

TEST(the_gate_does_not_fail_on_a_miss_that_the_whole_would_not_show)
{
	/* Once the trace shows that late jobs are dropped, T1's job ended at 1 ms. */
	scratch_file("run.json",
		     SCRIPT("[", ARRIVE(0, 1), ",", RECORD(1, "serv_inactive", FIELD(tid, 1)), ",",
			    FINISH(9, 1)));
	scratch_file("more.json", SCRIPT(",", ARRIVE(10, 2), ",", LATE(11, 2), ",",
					 RECORD(11, "serv_inactive", FIELD(tid, 2)), "]"));
	assert_equal(shell(START("--fail-on-miss --task 1 --deadline 1=2ms run.json")
				   AWAIT("held back", "err") "cat more.json >>run.json; " COLLECT)
			     .status,
		     0);

	/* The finish comes later in the file, and earlier in time. */
	scratch_file("run.json", SCRIPT("[", ARRIVE(0, 1), ",", END(9), ",", FINISH(1, 1), "]"));
	assert_contains(expect_failure(0, "already complete",
				       FOLLOW "--fail-on-miss --deadline 1=2ms run.json")
				.out,
			"no deadline was missed");
}

TEST(a_gate_that_is_stopped_does_not_pass)
{
	scratch_file("run.json", SCRIPT(JOB(0, 1, 1)));
	scratch_file("next.json", SCRIPT(JOB(0, 2, 1)));
	expect_failure(
		2, "stopped following before its end",
		START("--fail-on-miss run.json") "for i in $(seq 3000); do grep -q again err && break; "
						 "cp next.json new; mv new run.json; sleep 0.02; done; kill $(cat pid); " COLLECT);
	expect_failure(2, "cut short",
		       "head -c 2000 biglittle.json | schedview -f --fail-on-miss -");
}

TEST(stopping_prints_the_misses_that_were_held_back)
{
	const struct path recording = sample_path("litmus/pfp");
	const char *whole =
		output_of("schedview --table misses --format csv '%s' | sort", recording.text);
	const struct result result = expect_failure(
		2, "the last misses were not settled",
		START_ANY("--table misses --format csv '%s'") AWAIT(
			"finished",
			"out") "kill $(cat pid); wait $!; status=$?; sort out; cat err >&2; exit $status",
		recording.text);

	assert_contains(whole, "pending");
	assert_string_equal(result.out, whole);
}

TEST(options_under_which_nothing_can_miss_are_told_of_before_the_end)
{
	scratch_file("run.json", "[" FRAME(0, 1));
	expect_failure(2, "nothing can miss: no deadline is known",
		       START("--table misses run.json")
			       AWAIT("nothing", "err") "kill $(cat pid); " COLLECT);
	expect_failure(2, "nothing can miss: no deadline is known",
		       START_ANY("--fail-on-miss '%s'")
			       AWAIT("nothing", "err") "kill $(cat pid); " COLLECT,
		       sample_path("linux/inversion.txt.gz").text);
	expect_failure(2, "so far, no span or chain named 'g'",
		       START("--fail-on-miss --deadline g=2ms run.json")
			       AWAIT("so far", "err") "kill $(cat pid); " COLLECT);
}

TEST(rows_that_a_step_back_in_time_puts_in_doubt_are_disowned)
{
	scratch_file("run.json", SCRIPT(JOB(0, 5, 1)));
	scratch_file("more.json", SCRIPT(FINISH(1, 1)));
	expect_failure(1, "the misses printed so far may be wrong",
		       START("--deadline 1=2ms --table misses run.json")
			       AWAIT("finished", "out") "cat more.json >>run.json; " COLLECT);
}

TEST(a_long_pipe_says_what_the_limit_cost)
{
	const struct simulation simulation = {
		.seed = 1, .processors = 2, .tasks = 4, .load = 0.7, .bytes = 3 << 20
	};

	simulate_file(&simulation, "long.json", NULL);
	assert_contains(expect_failure(0, "percentiles are unknown",
				       "cat long.json | schedview -f --keep 1M --format json -")
				.out,
			"\"p99\": null");
	expect_failure(
		2, "it has grown past --keep",
		"{ echo '{\"time\": 1, \"type\": \"x\"}'; yes '{\"time\": 0, \"type\": \"x\"}'; } 2>/dev/null | " FOLLOW
		"-s --keep 1M -");
	expect_failure(1, "no longer kept",
		       "{ sed '$d' long.json; echo ',{\"time\": 0, \"type\": \"x\"}]'; } | "
		       "schedview -f -s --keep 1M -");
}

TEST(a_pipe_fails_if_it_shows_too_late_that_it_dropped_a_job)
{
	scratch_file("run.json",
		     SCRIPT(ARRIVE(0, 1), RECORD(0, "queued_deadline_miss", FIELD(tid, 1))));
	scratch_file("more.json", SCRIPT(FINISH(3, 1)));
	expect_failure(
		1, "no longer kept",
		"{ cat run.json; yes '{\"time\": 0, \"type\": \"x\"}' 2>/dev/null | head -n 200000; cat more.json; } | " FOLLOW
		"--keep 1M -s -");
}

TEST(a_gate_trips_on_a_miss_long_after_the_start_has_gone)
{
	scratch_file("more.json",
		     SCRIPT(ARRIVE(1, 1), RECORD(2, "queued_deadline_miss", FIELD(tid, 1)),
			    FINISH(3, 1)));
	expect_failure(
		3, "job 1 of T1 missed",
		"{ yes '{\"time\": 0, \"type\": \"x\"}' 2>/dev/null | head -n 200000; cat more.json; } | " FOLLOW
		"--keep 1M --fail-on-miss -");
}

TEST(a_long_kernel_trace_keeps_its_counts)
{
	output_of(
		"awk 'BEGIN { for (i = 0; i < 40000; i++) printf \"t-%%d [000] d..2. %%.6f: sched_switch: "
		"prev_comm=t prev_pid=%%d prev_prio=120 prev_state=S ==> next_comm=t next_pid=%%d next_prio=120\\n\", "
		"1 + i %% 5, 9 + i / 1000, 1 + i %% 5, 1 + (i + 1) %% 5 }' >long.txt");
	assert_string_equal(expect_failure(0, "percentiles are unknown",
					   "cat long.txt | schedview -f --keep 1M --format json -")
				    .out,
			    output_of("schedview --format json long.txt"));
}

TEST(what_cannot_be_followed_is_refused)
{
	expect_failure(64, "does not go with --diff",
		       "schedview -f --diff backlog.json backlog.json");
	expect_failure(64, "does not go with a batch", "schedview -f -d .");
	expect_failure(64, "does not go with a batch", "schedview -f -s backlog.json stopped.json");
	expect_failure(64, "does not go with --table jobs",
		       "schedview -f --table jobs backlog.json");
	expect_failure(64, "redirect standard output", "schedview -f -o x backlog.json");
	expect_failure(64, "--keep goes with --follow", "schedview -s --keep 1M backlog.json");
	expect_failure(64, "cannot follow its trace", "schedview -p -c live backlog.json");
	expect_failure(64, "such as 64M", "schedview -f --keep 12 backlog.json");
	expect_failure(1, "not a trace in a known format", "seq 100 | schedview -f -s -");
	expect_failure(1, "is empty", ": | schedview -f -s -");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_input_that_ends_gives_what_the_whole_does),
		cmocka_unit_test(a_gate_says_so_if_its_file_was_already_complete),
		cmocka_unit_test(a_miss_is_printed_while_the_file_is_still_open),
		cmocka_unit_test(a_rerun_is_listed_from_its_start),
		cmocka_unit_test(the_gate_ends_at_the_first_miss_even_of_a_job_that_never_does),
		cmocka_unit_test(the_gate_trips_on_threads_and_spans_while_their_files_are_open),
		cmocka_unit_test(a_span_that_comes_late_is_said_to_renumber_the_rows_before_it),
		cmocka_unit_test(a_miss_waits_while_an_earlier_event_could_put_it_past_the_window),
		cmocka_unit_test(the_gate_does_not_fail_on_a_miss_that_the_whole_would_not_show),
		cmocka_unit_test(a_gate_that_is_stopped_does_not_pass),
		cmocka_unit_test(stopping_prints_the_misses_that_were_held_back),
		cmocka_unit_test(options_under_which_nothing_can_miss_are_told_of_before_the_end),
		cmocka_unit_test(rows_that_a_step_back_in_time_puts_in_doubt_are_disowned),
		cmocka_unit_test(a_long_pipe_says_what_the_limit_cost),
		cmocka_unit_test(a_pipe_fails_if_it_shows_too_late_that_it_dropped_a_job),
		cmocka_unit_test(a_gate_trips_on_a_miss_long_after_the_start_has_gone),
		cmocka_unit_test(a_long_kernel_trace_keeps_its_counts),
		cmocka_unit_test(what_cannot_be_followed_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
