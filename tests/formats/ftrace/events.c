/* What each line of text is decoded to. */
#include "formats/ftrace/reader.h"
#include "tests/support/unit.h"

#include <unistd.h>

#define HEAD "a-7 [001] 5.000001: "

static struct {
	struct sv_text text;
	struct sv_input input;
	void *decoder;
	struct sv_linux_event event;
} decoding;

static int forget(void **state)
{
	(void)state;
	if (decoding.decoder) {
		sv_ftrace_decoder.close(decoding.decoder);
		sv_input_close(&decoding.input);
	}
	sv_text_free(&decoding.text);
	decoding.decoder = NULL;
	return 0;
}

static const struct sv_linux_event *next_event(void)
{
	struct sv_error error = { 0 };

	if (sv_ftrace_decoder.next(decoding.decoder, &decoding.event, &error) != SV_STEP_MORE)
		FAIL("no event in '%s': %s", sv_text_string(&decoding.text), error.text);
	return &decoding.event;
}

/* The first event of the lines, which are given their last newline. */
static SV_PRINTF(1, 2) const struct sv_linux_event *decode(const char *format, ...)
{
	static const struct sv_read_settings settings;
	struct sv_error error;
	va_list arguments;

	forget(NULL);
	va_start(arguments, format);
	sv_text_vformat(&decoding.text, format, arguments);
	va_end(arguments);
	sv_text_add(&decoding.text, "\n");
	assert_true(sv_input_open_memory(&decoding.input, "trace", decoding.text.bytes.items,
					 decoding.text.bytes.count, &error));
	decoding.decoder = sv_ftrace_decoder.open(&decoding.input, &settings, &error);
	assert_non_null(decoding.decoder);
	return next_event();
}

static const char *string_of(struct sv_substring text)
{
	static char string[200];

	snprintf(string, sizeof(string), "%.*s", (int)text.length, text.at);
	return string;
}

TEST(interrupt_context)
{
	static const struct {
		const char *cpu_and_flags;
		enum sv_linux_context context;
	} cases[] = {
		{ "[001]", SV_LINUX_CONTEXT_UNKNOWN },    { "[001] d..2", SV_LINUX_IN_THREAD },
		{ "[001] dNh2", SV_LINUX_IN_HARDIRQ },    { "[001] ..s1.", SV_LINUX_IN_SOFTIRQ },
		{ "[001] d.H1.", SV_LINUX_IN_HARDIRQ },   { "[001] d.Z1.", SV_LINUX_IN_HARDIRQ },
		{ "[001] d.z1.", SV_LINUX_IN_HARDIRQ },   { "[001] d.Lh.11", SV_LINUX_IN_HARDIRQ },
		{ "[001] b..s.12", SV_LINUX_IN_SOFTIRQ }, { "[001] dNL.a1f", SV_LINUX_IN_THREAD },
		{ "1d.h3.", SV_LINUX_IN_HARDIRQ },        { "1d.h1.0", SV_LINUX_IN_HARDIRQ },
		{ "1..s1.0", SV_LINUX_IN_SOFTIRQ },       { "1d..1.0", SV_LINUX_IN_THREAD },
		{ "[001]-0x9", SV_LINUX_IN_HARDIRQ },     { "[001]-0x11", SV_LINUX_IN_SOFTIRQ },
		{ "[001]-0x19", SV_LINUX_IN_HARDIRQ },    { "[001]-0x41", SV_LINUX_IN_HARDIRQ },
		{ "[001]-0x25", SV_LINUX_IN_THREAD },     { "[001] K", SV_LINUX_CONTEXT_UNKNOWN },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++)
		assert_equal(decode("a-7 %s 5.000001: e: ", cases[i].cpu_and_flags)->context,
			     cases[i].context);
}

TEST(states)
{
	static const char *const states[][14] = {
		[SV_LINUX_RUNNABLE] = { "R", "R+", "0", "256", "1024", "2048", "4096", "0x0",
					"0x100", "0x100 (256)" },
		[SV_LINUX_INTERRUPTIBLE] = { "S", "1", "0x1", "0x1 (1)" },
		[SV_LINUX_UNINTERRUPTIBLE] = { "D", "D|K", "D|W", "2", "130", "0x2", "0x82" },
		[SV_LINUX_INACTIVE] = { "I", "W", "P", "T", "t", "D|N", "4", "8", "64", "128",
					"1026", "0x80" },
		[SV_LINUX_DEAD] = { "X", "Z", "x", "16", "32", "0x10" },
	};

	for (size_t meaning = 0; meaning < SV_COUNT(states); meaning++)
		for (const char *const *written = states[meaning]; *written; written++)
			assert_equal(decode(HEAD
					    "sched_switch: prev_comm=a prev_pid=7 prev_prio=120 "
					    "prev_state=%s next_comm=b next_pid=8 next_prio=9",
					    *written)
					     ->sched_switch.prev_state,
				     meaning);
}

#define RAW(state)                                                                                 \
	HEAD "sched_switch: prev_comm=a prev_pid=7 prev_prio=120 prev_state=" state                \
	     " next_comm=b next_pid=8 next_prio=9"
#define PLUGIN(state) HEAD "sched_switch: a:7 [120] " state " ==> b:8 [9]"

TEST(two_bits_depend_on_what_shows_the_age_of_the_kernel)
{
	static const struct {
		const char *before, *line;
		enum sv_linux_state state;
	} cases[] = {
		{ RAW("256"), RAW("64"), SV_LINUX_INACTIVE },
		{ RAW("2048"), RAW("64"), SV_LINUX_DEAD },
		{ RAW("130"), RAW("64"), SV_LINUX_DEAD },
		{ PLUGIN("D"), PLUGIN("x"), SV_LINUX_INACTIVE },
		{ PLUGIN("D|W"), PLUGIN("x"), SV_LINUX_DEAD },
		{ HEAD "sched_process_exit: comm=a pid=7 prio=120", PLUGIN("x"), SV_LINUX_DEAD },
		{ "c-9 [001] 5.000000: sched_process_exit: comm=c pid=9", PLUGIN("x"),
		  SV_LINUX_INACTIVE },
		{ RAW("0"), RAW("512"), SV_LINUX_RUNNABLE },
		{ RAW("1024"), RAW("512"), SV_LINUX_INACTIVE },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		decode("%s\n%s", cases[i].before, cases[i].line);
		assert_equal(next_event()->sched_switch.prev_state, cases[i].state);
	}
}

TEST(the_thread_of_a_head)
{
	static const struct {
		const char *head, *comm;
		int64_t tid, tgid;
	} cases[] = {
		{ "            pump-41    [000]", "pump", 41, -1 },
		{ "probe:             pump-41    [000]", "pump", 41, -1 },
		{ "        rt:        cam: rx-2-41    [000]", "cam: rx-2", 41, -1 },
		{ "rt:     pump-41      0d.h1.", "pump", 41, -1 },
		{ "       cam: rx-2-41    [000]", "cam: rx-2", 41, -1 },
		{ "\tpump-41\t(\t40)\t[000]\td..2.", "pump", 41, 40 },
		{ "            init-1     [000]", "init", 1, -1 },
		{ "              a--1     [000]", "a-", 1, -1 },
		{ "           <...>-41    [000]", "", 41, -1 },
		{ "            pump    41 [000]", "pump", 41, -1 },
		{ "             :41    41 [000]", "", 41, -1 },
		{ "            init     1/1     [000]", "init", 1, 1 },
		{ "             :-1    -1 [000]", ":-1", -1, -1 },
		{ "             :-1   700/-1    [000]", ":-1", -1, 700 },
		{ "             :-1    -1/-1    [000]", ":-1", -1, -1 },
	};

	/* A line is read in two ways: by a search, and by the layout of an earlier one. */
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		const char *const head = cases[i].head;
		const struct sv_linux_event *event = decode(
			"%s 5.000001: e: \n%s 5.000002: e: \n%s 5.000003: e: ", head, head, head);

		for (int line = 1; line <= 3; line++) {
			if (line > 1)
				event = next_event();
			assert_string_equal(string_of(event->comm), cases[i].comm);
			assert_equal(event->tid, cases[i].tid);
			assert_equal(event->tgid, cases[i].tgid);
			assert_equal(event->time_ns, 5000000000 + 1000 * (int64_t)line);
		}
	}
}

TEST(latency_format_counts_microseconds)
{
	for (const char *mark = " +!#*@$"; *mark; mark++) {
		const struct sv_linux_event *event =
			decode("    pump-41     12d.h2. 1010us%c: e: ", *mark);

		assert_equal(event->time_ns, 1010000);
		assert_equal(event->cpu, 12);
		assert_equal(event->context, SV_LINUX_IN_HARDIRQ);
	}
}

TEST(the_names_of_events)
{
	static const char *const cases[][2] = {
		{ "my_probe.isra.0: reached", "my_probe.isra.0" },
		{ "my_probe+0x1f/0x80: reached", "my_probe" },
		{ "my_probe <ffffffff81000010>: reached", "my_probe" },
		{ "(+26)    irq_noise: local_timer:236", "irq_noise" },
		{ "  250000 cpu-clock:  ffffffff81000010 spin+0x10 ([kernel.kallsyms])",
		  "cpu-clock" },
		{ "  250000 cycles:ppp: ", "cycles" },
		{ "  250000 cpu/cycles,period=9/P: ", "cpu/cycles,period=9/P" },
		{ "block:block_rq_issue/call-graph=no/: 8,0 R", "block_rq_issue" },
		{ "PERF_RECORD_COMM exec: load:228/228", "PERF_RECORD_COMM" },
		{ "PERF_RECORD_EXIT(228:228):(227:227)", "PERF_RECORD_EXIT" },
		{ "<stack trace>", "stack" },
		{ "sched_tick <-update_process_times", "function" },
		{ "sched_tick", "unnamed" },
		{ "UNKNOWN TYPE 5", "unnamed" },
		{ "#1     inner/outer(us):   11/12    ts:1.000000001 count:2", "unnamed" },
		{ "1000000        190  99.98100       9     18      0   1007", "unnamed" },
	};

	/* The second line has a name that is known by then. */
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		assert_string_equal(
			decode(HEAD "%s\n" HEAD "%s", cases[i][0], cases[i][0])->type_name,
			cases[i][1]);
		assert_string_equal(next_event()->type_name, cases[i][1]);
		assert_equal(decoding.event.kind, sv_linux_kind_of(cases[i][1]));
	}
}

#define SYMBOL " ffffffff81a00010 __schedule ([kernel.kallsyms])"

TEST(every_form_of_a_switch)
{
	static const char *const lines[] = {
		"sched_switch: prev_comm=a b prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=c:1 next_pid=8 next_prio=-1",
		"sched_switch:\tprev_comm=a b\tprev_pid=7\tprev_prio=120\tprev_state=S\t==>\tnext_comm=c:1\tnext_pid=8\tnext_prio=-1\t\r",
		"sched_switch: prev_comm=a b prev_pid=0x7 (7) prev_prio=0x78 (120) prev_state=0x1 (1) next_comm=c:1 next_pid=0x8 (8) next_prio=0xffffffff (-1)",
		"sched_switch: [FAILED TO PARSE] prev_comm=a b prev_pid=7 prev_prio=120 prev_state=1 next_comm=c:1 next_pid=8 next_prio=4294967295",
		"sched_switch:     a b:7 [120] S ==> c:1:8 [4294967295]",
		"sched:sched_switch: a b:7 [120] S ==> c:1:8 [-1]" SYMBOL,
		"1 sched:sched_switch/call-graph=no/: prev_comm=a b prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=c:1 next_pid=8 next_prio=-1" SYMBOL,
	};

	for (size_t i = 0; i < SV_COUNT(lines); i++) {
		const struct sv_linux_switch *change = &decode(HEAD "%s", lines[i])->sched_switch;

		assert_equal(decoding.event.kind, SV_LINUX_SWITCH);
		assert_string_equal(string_of(change->prev.comm), "a b");
		assert_equal(change->prev.tid, 7);
		assert_equal(change->prev.prio, 120);
		assert_equal(change->prev_state, SV_LINUX_INTERRUPTIBLE);
		assert_string_equal(string_of(change->next.comm), "c:1");
		assert_equal(change->next.tid, 8);
		assert_equal(change->next.prio, SV_LINUX_DEADLINE_PRIO);
	}
}

TEST(every_form_of_a_wakeup)
{
	static const struct {
		const char *body;
		int64_t prio;
	} cases[] = {
		{ "comm=a b pid=200 prio=19 target_cpu=012", 19 },
		{ "comm=a b pid=200 prio=19 success=0 target_cpu=012", 19 },
		{ "comm=a b pid=0xc8 (200) prio=0x13 (19) target_cpu=0xc (12)", 19 },
		{ "comm=a b pid=200 target_cpu=12", SV_UNKNOWN },
		{ "a b:200 [19] CPU:012" SYMBOL, 19 },
		{ "a b:200 [19]<CANT FIND FIELD success> CPU:012", 19 },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		const struct sv_linux_wakeup *wakeup =
			&decode(HEAD "sched_wakeup: %s", cases[i].body)->wakeup;

		assert_string_equal(string_of(wakeup->task.comm), "a b");
		assert_equal(wakeup->task.tid, 200);
		assert_equal(wakeup->task.prio, cases[i].prio);
		assert_equal(wakeup->target_cpu, 12);
	}
}

TEST(a_rename_with_no_pid_may_be_about_another_thread)
{
	assert_equal(
		decode(HEAD "task_rename: pid=9 oldcomm=a newcomm=b oom_score_adj=0")->rename.tid,
		9);
	assert_equal(decode(HEAD "task_rename: oldcomm=a newcomm=b oom_score_adj=0")->rename.tid,
		     -1);
	assert_equal(decode(HEAD "task_rename: oldcomm=sh newcomm=a oom_score_adj=0")->rename.tid,
		     7);
}

TEST(the_option_fields)
{
	assert_equal(decode(HEAD "cpu_idle: state=0xffffffff (-1) cpu_id=0x1 (1)")->power.state,
		     -1);
	assert_equal(decode(HEAD "softirq_entry: vec=0x7 (7)")->irq.number, 7);
	assert_string_equal(
		string_of(decode(HEAD "irq_handler_entry: irq=0x18 (24) name=eth0")->irq.name),
		"eth0");
	assert_equal(
		decode(HEAD
		       "sched_process_fork: parent_comm=a parent_pid=0x7 (7) child_comm=a child_pid=0xa2 (162)")
			->other_tid,
		162);
	assert_equal(
		decode(HEAD
		       "hrtimer_start: hrtimer=0xffffc90000433e40 (-60473135120832) function=0xffffffff811b11f0 (-2128932368) "
		       "expires=0x1857ab9b6 (6534379958) softexpires=0x18579f666 (6534329958) mode=0x1 (1)")
			->hrtimer.soft_expires_ns,
		6534329958);
}

TEST(every_name_of_a_marker)
{
	static const char *const starts[] = {
		"tracing_mark_write: ",
		"tracing_mark_write.llvm.1234: ",
		"tracing_mark_write+0xdf/0x280: ",
		"tracing_mark_write <ffffffff812347ef>: ",
		"0: ",
		"0xffffffff812347ef: ",
		"print:    tracing_mark_write: ",
		"print:    tracing_mark_write.llvm.1234: ",
		"print:     ip=tracing_mark_write buf=",
	};

	for (size_t i = 0; i < SV_COUNT(starts); i++) {
		assert_equal(decode(HEAD "%sB|7|fill: a", starts[i])->kind, SV_LINUX_MARKER);
		assert_string_equal(string_of(decoding.event.marker), "B|7|fill: a");
	}
}

TEST(a_loss_marks_the_next_event_of_its_processor)
{
	static const char *const losses[] = {
		"CPU:1 [LOST 5 EVENTS]",           "CPU:1 [EVENTS DROPPED]",
		"rt: CPU:1 [5 EVENTS DROPPED]",    "     CPU:1 [5 EVENTS DROPPED]",
		"##### CPU 1 buffer started ####", "\t##### CPU 1 buffer started ####",
	};

	for (size_t i = 0; i < SV_COUNT(losses); i++) {
		assert_false(
			decode("%s\na-7 [000] 5.000000: e: \n" HEAD "e: \n" HEAD "e: ", losses[i])
				->after_loss);
		assert_true(next_event()->after_loss);
		assert_false(next_event()->after_loss);
	}
}

TEST(perf_describes_old_threads_at_no_time)
{
	assert_equal(
		decode("init 0 [000] 0.000000: PERF_RECORD_COMM: init:1/1\n" HEAD "e: ")->time_ns,
		5000001000);
}

TEST(a_half_written_line_waits)
{
	static const struct sv_read_settings settings = { .following = true };
	static const char half[] = HEAD "sched_wakeup: comm=b pid=8 prio=9 target_cpu=1";
	struct sv_error error;
	int ends[2];

	assert_equal(pipe(ends), 0);
	assert_true(sv_input_open_pipe(&decoding.input, "pipe", ends[0], &error));
	decoding.input.source.never_block = true;
	decoding.decoder = sv_ftrace_decoder.open(&decoding.input, &settings, &error);
	assert_equal(write(ends[1], half, strlen(half)), strlen(half));
	assert_equal(sv_ftrace_decoder.next(decoding.decoder, &decoding.event, &error),
		     SV_STEP_WAIT);
	assert_equal(write(ends[1], "2\n", 2), 2);
	close(ends[1]);
	assert_equal(next_event()->wakeup.target_cpu, 12);
}

TEST(a_timer_is_started)
{
	static const char *const lines[] = {
		"hrtimer_start: hrtimer=(____ptrval____) function=hrtimer_wakeup expires=1700000000000050000 softexpires=1700000000000000000 mode=ABS was_armed=0",
		"hrtimer_start:   hrtimer=0xffffc900 function=hrtimer_wakeup/0x0 expires=1700000000000050000 softexpires=1700000000000000000",
		"timer:hrtimer_start: hrtimer=0xffffc900 function=hrtimer_wakeup expires=1700000000000050000 softexpires=1700000000000000000 mode=0x0",
	};

	for (size_t i = 0; i < SV_COUNT(lines); i++) {
		const struct sv_linux_event *event = decode(HEAD "%s", lines[i]);

		assert_equal(event->kind, SV_LINUX_HRTIMER_START);
		assert_string_equal(string_of(event->hrtimer.function), "hrtimer_wakeup");
		assert_equal(event->hrtimer.soft_expires_ns, 1700000000000000000);
		assert_equal(event->hrtimer.now_ns, SV_UNKNOWN);
	}
}

TEST(a_timer_expires)
{
	static const char *const cases[][2] = {
		{ "hrtimer=00000000a1b2c3d4 function=hrtimer_wakeup now=5000000900",
		  "hrtimer_wakeup" },
		{ "hrtimer=0xffffc900 now=5000000900 function=hrtimer_wakeup/0x0",
		  "hrtimer_wakeup" },
		{ "hrtimer=0xffffc900 now=5000000900 function=0xffffffff81000000", "" },
		{ "hrtimer=ffffc900 now=5000000900", "" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		const struct sv_linux_event *event =
			decode(HEAD "hrtimer_expire_entry: %s", cases[i][0]);

		assert_equal(event->kind, SV_LINUX_HRTIMER_EXPIRE_ENTRY);
		assert_string_equal(string_of(event->hrtimer.function), cases[i][1]);
		assert_equal(event->hrtimer.now_ns, 5000000900);
	}
}

TEST(timerlat)
{
	static const struct {
		const char *line;
		bool in_thread;
	} cases[] = {
		{ "#17    context    irq timer_latency       932 ns", false },
		{ "#123456 context thread timer_latency       932 ns", true },
		{ "#17    context user-ret timer_latency       932 ns", false },
		{ "timerlat:    seq:17\tcontext:0\ttimer_latency:932", false },
		{ "timerlat:    seq:17\tcontext:1\ttimer_latency:932", true },
		{ "timerlat:     seqnum=17 context=1 timer_latency=932", true },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		const struct sv_linux_event *event = decode(HEAD "%s", cases[i].line);

		assert_equal(event->kind, SV_LINUX_TIMERLAT);
		assert_equal(event->timerlat.latency_ns, 932);
		assert_equal(event->timerlat.in_thread, cases[i].in_thread);
	}
}

TEST(system_calls)
{
	static const struct {
		const char *line;
		enum sv_linux_event_kind kind;
	} cases[] = {
		{ "sys_nanosleep(rqtp: 7ffc, rmtp: 0)", SV_LINUX_NANOSLEEP },
		{ "sys_enter_nanosleep: rqtp: 0x7ffc, rmtp: 0x0", SV_LINUX_NANOSLEEP },
		{ "syscalls:sys_enter_clock_nanosleep: flags: 0x1", SV_LINUX_NANOSLEEP },
		{ "sys_clock_nanosleep_time32(which_clock: 1)", SV_LINUX_NANOSLEEP },
		{ "sys_sched_yield()", SV_LINUX_SCHED_YIELD },
		{ "sys_nanosleep -> 0x0", SV_LINUX_OTHER },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++)
		assert_equal(decode(HEAD "%s", cases[i].line)->kind, cases[i].kind);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(interrupt_context, forget),
		cmocka_unit_test_teardown(states, forget),
		cmocka_unit_test_teardown(two_bits_depend_on_what_shows_the_age_of_the_kernel,
					  forget),
		cmocka_unit_test_teardown(the_thread_of_a_head, forget),
		cmocka_unit_test_teardown(latency_format_counts_microseconds, forget),
		cmocka_unit_test_teardown(the_names_of_events, forget),
		cmocka_unit_test_teardown(every_form_of_a_switch, forget),
		cmocka_unit_test_teardown(every_form_of_a_wakeup, forget),
		cmocka_unit_test_teardown(a_rename_with_no_pid_may_be_about_another_thread, forget),
		cmocka_unit_test_teardown(the_option_fields, forget),
		cmocka_unit_test_teardown(every_name_of_a_marker, forget),
		cmocka_unit_test_teardown(a_loss_marks_the_next_event_of_its_processor, forget),
		cmocka_unit_test_teardown(perf_describes_old_threads_at_no_time, forget),
		cmocka_unit_test_teardown(a_half_written_line_waits, forget),
		cmocka_unit_test_teardown(a_timer_is_started, forget),
		cmocka_unit_test_teardown(a_timer_expires, forget),
		cmocka_unit_test_teardown(timerlat, forget),
		cmocka_unit_test_teardown(system_calls, forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
