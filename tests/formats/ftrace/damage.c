/* Text that is cut, damaged or foreign, and text that only looks so. */
#include "analysis/metrics/metrics.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"

static struct kernel kernel;

static int forget(void **state)
{
	(void)state;
	kernel_free(&kernel);
	return 0;
}

static const struct sv_totals *load(const char *text)
{
	kernel_free(&kernel);
	sv_text_add(&kernel.text, text);
	return sv_metrics_totals(sv_trace_metrics(kernel_load(&kernel, NULL)));
}

static struct sv_error refusal(const char *text)
{
	struct sv_error error;

	assert_null(try_load_bytes(text, strlen(text), NULL, &error));
	return error;
}

#define TWO_SWITCHES                                                                               \
	"<idle>-0 [000] 5.000000: sched_switch: swapper/0:0 [120] R ==> a:7 [120]\n"               \
	"a-7 [000] 5.000100: sched_switch: a:7 [120] S ==> swapper/0:0 [120]\n"

#define LATER "     a-7       [000] d..2.   5.000200: "
#define SWITCH                                                                                     \
	"sched_switch: prev_comm=a prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=b next_pid=8 next_prio=120"

static SV_PRINTF(1, 2) const struct sv_totals *load_format(const char *format, ...)
{
	va_list arguments;

	kernel_free(&kernel);
	va_start(arguments, format);
	sv_text_vformat(&kernel.text, format, arguments);
	va_end(arguments);
	return sv_metrics_totals(sv_trace_metrics(kernel_load(&kernel, NULL)));
}

TEST(other_text_is_no_damage_wherever_it_stands)
{
	static const char *const lines[] = {
		"root@board:~# trace-cmd record -e sched:sched_switch -f 'next_pid==7'",
		"root@board:~# grep sched_switch: /sys/kernel/tracing/trace",
		"Script started on 2024-03-01 10:15:02+01:00 [TERM=\"xterm\" TTY=\"/dev/pts/1\"]",
		"[    1.100000] usb 1-1: new high-speed USB device number 2 using ehci",
		"[    0.412000] pci 0000:00:01.0: [8086:7000] type 00 class 0x060100",
		"Connection to 10.0.0.2 closed.",
		"print fmt: \"prev_comm=%s prev_pid=%d prev_prio=%d\"",
		" valve=open",
		" => __schedule",
		"=> do_idle (ffffffff81100020)",
		"\tffffffff8111b568 ttwu_do_activate+0x118 ([kernel.kallsyms])",
		"PERF_RECORD_FINISHED_ROUND",
		("# " LATER SWITCH),
	};

	for (size_t i = 0; i < SV_COUNT(lines); i++) {
		const struct sv_totals *totals = load_format(
			"%s\n" TWO_SWITCHES "%s\n" LATER "e: \n%s\n", lines[i], lines[i], lines[i]);

		assert_equal(totals->records, 3);
		assert_true(totals->complete);
	}
}

TEST(what_is_left_of_an_event_is_damage_however_it_is_indented)
{
	static const char *const indents[] = { "", "\t", "    ", " => " };
	static const char *const lines[] = {
		LATER "sched_switch: prev_comm=a prev_pid=7",
		LATER "sched_wakeup: b:8 [120]",
		LATER "sched_switch prev_comm=a prev_pid=7 prev_prio=120",
		LATER "sched:sched_wak",
		LATER,
		LATER "\033[01;31msched_\033[mwaking: comm=b pid=8 prio=9 target_cpu=000",
		LATER "sched_waking: comm=b pid=8 prio=9 target_cpu=0[    1.100000] usb 1-1: reset",
		LATER "sched_switch: prev_comm=c pr" LATER SWITCH,
		LATER SWITCH LATER SWITCH,
		("a-7 [000] d..2. 5000200: " SWITCH),
		"a-7 [000] d..2. : e: ",
		"a-7 (    7) [00",
		"  <idle>-0",
		"a-7     0d..2.   5.00",
		"rio=120 prev_state=S ==> next_comm=b next_pid=8 next_prio=120",
		"S ==> b:8 [120]",
	};

	for (size_t indent = 0; indent < SV_COUNT(indents); indent++) {
		for (size_t i = 0; i < SV_COUNT(lines); i++) {
			const struct sv_totals *totals =
				load_format(TWO_SWITCHES "%s%s\n", indents[indent], lines[i]);

			assert_equal(totals->skipped_records, 1);
			assert_equal(totals->records, 3);
			assert_false(totals->complete);
		}
	}
}

TEST(the_warning_gives_the_first_damaged_line)
{
	assert_equal(
		load("# tracer: nop\n" TWO_SWITCHES "\nnoise\n" LATER "sched_switch: \n" LATER "\n")
			->skipped_records,
		2);
	assert_contains(warning_of(kernel.trace, SV_ERROR_PARTIAL), "trace: line 6: ");
}

TEST(a_block_of_zeros_is_damage_even_in_an_unknown_event)
{
	static const char zeros[512];

	sv_text_add(&kernel.text, TWO_SWITCHES LATER "e: x=");
	sv_text_add_bytes(&kernel.text, zeros, sizeof(zeros));
	sv_text_add(&kernel.text, "1\n");

	struct sv_error error;

	kernel.trace =
		try_load_bytes(kernel.text.bytes.items, kernel.text.bytes.count, NULL, &error);
	assert_non_null(kernel.trace);
	assert_equal(kernel.trace->run.metrics->totals.skipped_records, 1);
}

TEST(a_last_line_with_no_newline)
{
	static const struct {
		const char *line;
		int records;
		bool complete;
	} cases[] = {
		{ LATER SWITCH, 2, true },
		{ LATER SWITCH "\r", 2, true },
		{ LATER "e: x=3 y=4", 2, true },
		{ LATER "tracing_mark_write: E", 2, true },
		{ "root@board:~# ", 1, true },
		{ "logout", 1, true },
		{ LATER "sys_enter_sched_yield: ", 2, true },
		{ LATER "e: x=3 y=", 1, false },
		{ LATER "tracing_mark_write: ", 1, false },
		{ LATER "cpu_id", 1, false },
		{ LATER "softirq_exit: vec=7 [action=SC", 1, false },
		{ LATER "sys_clock_nanosleep(which_clock: 1, fl", 1, false },
		{ LATER "e: x=3 y=4\r" LATER SWITCH "\r", 1, false },
		{ LATER "sched_wakeup: comm=b pid=8 prio=9", 1, false },
		{ "     a-", 1, false },
		{ "   ", 1, false },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		const struct sv_totals *totals = load_format(LATER "e: x=1 y=2\n%s", cases[i].line);

		assert_equal(totals->records, cases[i].records);
		assert_equal(totals->complete, cases[i].complete);
	}
	assert_false(load(TWO_SWITCHES "a-")->complete);
	assert_true(load(TWO_SWITCHES "root@board:~# ")->complete);
	assert_equal(load(LATER SWITCH)->records, 1);
}

TEST(long_text_before_the_first_record)
{
	for (int i = 0; i < 9000; i++)
		sv_text_format(&kernel.text, "[    1.%06d] usb 1-1: new device number %d\n", i, i);
	sv_text_add(&kernel.text, TWO_SWITCHES);
	assert_equal(kernel_load(&kernel, NULL)->run.metrics->totals.records, 2);
	assert_true(kernel.trace->run.metrics->totals.complete);
}

TEST(switches_of_the_oldest_kernels_are_refused)
{
	static const char *const lines[] = {
		"sched_switch: task a:7 [120] (R) ==> b:8 [120]",
		"sched_switch: task a:7 [120] ==> b:8 [120]",
		"     7:120:R ==> [000]     8: 98:R b",
	};
	char text[200];

	for (size_t i = 0; i < SV_COUNT(lines); i++) {
		snprintf(text, sizeof(text), "a-7 [000] 5.000000: e: \na-7 [000] 5.000001: %s\n",
			 lines[i]);
		assert_contains(refusal(text).text, "2.6.32");
		assert_equal(refusal(text).line, 2);
	}
	assert_true(load("a-7 0d..2. 1us : 7:120:R ==> [000]     8: 98:R b\n")->complete);
}

/* A batch passes over only what is foreign. */
TEST(a_trace_with_no_usable_event_is_not_foreign)
{
	assert_equal(refusal("# tracer: nop\n#\n").code, SV_ERROR_INPUT);
	assert_equal(refusal("$ cat trace\n# tracer: nop\n#\n").line, SV_UNKNOWN);
	assert_equal(refusal("# tracer: nop\na-7 [000] : " SWITCH "\n").code, SV_ERROR_INPUT);
	assert_equal(refusal("# tracer: function_graph\n 0)   0.5 us | f();\n").line, 2);
	assert_equal(refusal("Notes on the run of 3 March\n").code, SV_ERROR_FOREIGN);
}

TEST(numbers_past_their_limits)
{
	assert_equal(load(TWO_SWITCHES
			  "a-7 [000] 4611686019.000000: e: \n"
			  "a-99999999999999999999 [000] 6.000000: e: \n"
			  "a-7 [000] 6.000000: cpu_idle: state=1 cpu_id=99999999999999999999\n")
			     ->skipped_records,
		     3);
	assert_contains(
		refusal("# entries-in-buffer/entries-written: 2/2 #P:999999999999\n" TWO_SWITCHES)
			.text,
		"more processors than the limit");
}

static void write_sample(void)
{
	static const struct thread thread = { "a b", 7, -1 };

	for (int64_t us = 0; us < 6000; us += 1000) {
		kernel_timer(&kernel, us, 0, &thread);
		kernel_switch(&kernel, us + 1, 0, "R", &thread);
		kernel_event(&kernel, us + 2, 0, us % 2000 ? "print: x: E" : "print: x: B|7|work");
		kernel_event(&kernel, us + 3, 0,
			     us % 3000 ? "softirq_entry: vec=1" : "sys_sched_yield()");
		kernel_event(&kernel, us + 4, 1, "cpu_frequency: state=%d cpu_id=1", (int)us);
		kernel_switch(&kernel, us + 500, 0, "S", NULL);
	}
}

/* A cut leaves every whole line, and at most the one that it is in. */
TEST(cut_at_every_offset)
{
	int64_t lines = 0;

	write_sample();
	for (size_t length = 1; length <= kernel.text.bytes.count; length++) {
		const char *const end = kernel.text.bytes.items + length;
		struct sv_error error;
		struct sv_trace *trace =
			try_load_bytes(kernel.text.bytes.items, length, NULL, &error);

		lines += end[-1] == '\n';
		if (lines > 1) {
			assert_non_null(trace);

			const struct sv_totals *totals = &trace->run.metrics->totals;

			assert_equal(totals->skipped_records, 0);
			assert_equal(totals->records,
				     lines - 1 + (end[-1] != '\n' && totals->complete));
			if (end[-1] == '\n')
				assert_true(totals->complete);
		}
		sv_trace_free(trace);
	}
}

static bool check_parts(const struct sv_job_info *job, void *trace)
{
	struct sv_error error;
	struct sv_explanation *why = sv_explanation_of_job(trace, job->task, job->job, &error);

	assert_non_null(why);
	assert_true(job->running_ns >= 0);
	assert_true(job->backlog_ns >= 0);
	assert_true(job->waiting_ns >= 0);
	assert_true(job->blocked_ns >= 0);
	sv_explanation_free(why);
	return true;
}

TEST(mutated)
{
	static const char bytes[] = "0123456789999 \t\n:=-[]|RSX\0\xff";
	struct sv_options *options[] = { OPTIONS("deadline", "*=1ms"), OPTIONS("period", "*=1ms"),
					 OPTIONS("period", "*=1ns"),
					 OPTIONS("period", "*=4000000000") };
	struct random random = { 8 };
	struct sv_text copy = { 0 };
	int loaded = 0;

	write_sample();
	sv_text_add(&kernel.text, "CPU:0 [LOST 3 EVENTS]\n");
	kernel_event(&kernel, 9000, 0, "end: ");
	for (int round = 0; round < 3000; round++) {
		struct sv_error error;

		sv_text_clear(&copy);
		sv_text_add(&copy, sv_text_string(&kernel.text));
		for (uint32_t changes = 1 + random_below(&random, 30); changes > 0; changes--)
			copy.bytes.items[random_below(&random, copy.bytes.count)] =
				RANDOM_PICK(&random, bytes);

		struct sv_trace *trace = try_load_bytes(copy.bytes.items, copy.bytes.count,
							RANDOM_PICK(&random, options), &error);

		if (trace)
			sv_trace_walk_jobs(trace, check_parts, trace);
		loaded += trace != NULL;
		sv_trace_free(trace);
	}
	assert_true(loaded > 2900);
	sv_text_free(&copy);
	for (size_t i = 0; i < SV_COUNT(options); i++)
		sv_options_free(options[i]);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(other_text_is_no_damage_wherever_it_stands, forget),
		cmocka_unit_test_teardown(what_is_left_of_an_event_is_damage_however_it_is_indented,
					  forget),
		cmocka_unit_test_teardown(the_warning_gives_the_first_damaged_line, forget),
		cmocka_unit_test_teardown(a_block_of_zeros_is_damage_even_in_an_unknown_event,
					  forget),
		cmocka_unit_test_teardown(a_last_line_with_no_newline, forget),
		cmocka_unit_test_teardown(long_text_before_the_first_record, forget),
		cmocka_unit_test_teardown(switches_of_the_oldest_kernels_are_refused, forget),
		cmocka_unit_test_teardown(a_trace_with_no_usable_event_is_not_foreign, forget),
		cmocka_unit_test_teardown(numbers_past_their_limits, forget),
		cmocka_unit_test_teardown(cut_at_every_offset, forget),
		cmocka_unit_test_teardown(mutated, forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
