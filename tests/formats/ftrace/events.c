/* What each line of text is decoded to. */
#include "formats/ftrace/reader.h"
#include "tests/support/unit.h"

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

static const char *string_of(struct sv_linux_text text)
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
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++)
		assert_equal(decode("a-7 %s 5.000001: e: ", cases[i].cpu_and_flags)->context,
			     cases[i].context);
}

TEST(states)
{
	static const char *const states[][12] = {
		[SV_LINUX_RUNNABLE] = { "R", "R+", "0", "256", "1024", "2048", "4096" },
		[SV_LINUX_INTERRUPTIBLE] = { "S", "1" },
		[SV_LINUX_UNINTERRUPTIBLE] = { "D", "D|K", "D|W", "2", "130" },
		[SV_LINUX_INACTIVE] = { "I", "W", "P", "T", "t", "D|N", "4", "8", "128", "1026" },
		[SV_LINUX_DEAD] = { "X", "Z", "x", "16", "32" },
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
		assert_equal(event->hrtimer.expires_ns, 1700000000000050000);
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
		assert_equal(event->hrtimer.expires_ns, SV_UNKNOWN);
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
		cmocka_unit_test_teardown(a_timer_is_started, forget),
		cmocka_unit_test_teardown(a_timer_expires, forget),
		cmocka_unit_test_teardown(timerlat, forget),
		cmocka_unit_test_teardown(system_calls, forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
