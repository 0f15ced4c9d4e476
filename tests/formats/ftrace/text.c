/* Whole traces of text: their records, clocks, headers and markers. */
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

/* The type and fields of the first record. */
static const char *first_record(const char *line)
{
	static struct sv_text words;
	struct sv_error error;
	struct sv_field field;
	struct sv_reader *reader = sv_reader_open(scratch_file("line", line).text, NULL, &error);
	const struct sv_record *record = reader ? sv_reader_next(reader, &error) : NULL;

	if (!record)
		FAIL("%s", error.text);
	sv_text_clear(&words);
	sv_text_add(&words, sv_record_type(record));
	for (size_t i = 0; sv_record_field_at(record, i, &field); i++)
		sv_text_format(&words, field.kind == SV_FIELD_STRING ? " %s='%s'" : " %s=%s",
			       field.name, field.text);
	sv_reader_free(reader);
	return sv_text_string(&words);
}

#define TWO_SWITCHES                                                                               \
	"<idle>-0 [000] 5.000000: sched_switch: swapper/0:0 [120] R ==> a:7 [120]\n"               \
	"a-7 [000] 5.000100: sched_switch: a:7 [120] S ==> swapper/0:0 [120]\n"

TEST(every_head)
{
	static const char *const cases[][2] = {
		{ "   a b-7   [001] d..2.  5.000001: e: \n",
		  "e common_comm='a b' common_pid=7 common_cpu=1 common_flags='d..2.'" },
		{ "a-7 (    159) [001] d..h.11 5.000001: e: \n",
		  "e common_comm='a' common_pid=7 common_tgid=159 common_cpu=1 common_flags='d..h.11'" },
		{ "<7952>-7952  (-----) [006] d..2   5.000001: e: \n",
		  "e common_comm='<7952>' common_pid=7952 common_cpu=6 common_flags='d..2'" },
		{ "version = 6\ncpus=2\n <...>-7 [001] 5.000000001: e:    \n",
		  "e common_comm='<...>' common_pid=7 common_cpu=1" },
		{ "cpus=13\n my task--7      12d.h3.  5.000001: e: \n",
		  "e common_comm='my task-' common_pid=7 common_cpu=12 common_flags='d.h3.'" },
		{ "   cam: rx-2   131 [001]    5.000001:   sched:e: \n",
		  "e common_comm='cam: rx-2' common_pid=131 common_cpu=1" },
		{ "a 130/131 [001] 5.000001:     1 sched:e: \n",
		  "e common_comm='a' common_pid=131 common_tgid=130 common_cpu=1" },
		{ "     :-1    -1 [001] 5.000001: sched:e: \n",
		  "e common_comm=':-1' common_pid=-1 common_cpu=1" },
		{ "\xef\xbb\xbf   a-7 [001] 5.000001: e: \n",
		  "e common_comm='a' common_pid=7 common_cpu=1" },
		{ "[002] 1.000000:-7 [001] 5.000001: e: \r\n",
		  "e common_comm='[002] 1.000000:' common_pid=7 common_cpu=1" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++)
		assert_string_equal(first_record(cases[i][0]), cases[i][1]);
}

TEST(every_body)
{
	static const char *const cases[][2] = {
		{ "sched_wakeup: comm=a pid=1 prio=2 pid=9 prio=-1 target_cpu=003",
		  "sched_wakeup comm='a pid=1 prio=2' pid=9 prio=-1 target_cpu=3" },
		{ "sched_wakeup: comm=b pid=9 prio=120 success=1 target_cpu=3",
		  "sched_wakeup comm='b' pid=9 prio=120 target_cpu=3" },
		{ "sched_wakeup: b:1 [x]:9 [120] success=1 CPU:003",
		  "sched_wakeup comm='b:1 [x]' pid=9 prio=120 target_cpu=3" },
		{ "sched_migrate_task: comm=my task pid=9 orig_cpu=001",
		  "sched_migrate_task comm='my task' pid=9 orig_cpu=1" },
		{ "softirq_entry: vec=7 [action=SCHED]", "softirq_entry vec=7 action='SCHED'" },
		{ "sched_stat_runtime: comm=12 runtime=5 [ns]",
		  "sched_stat_runtime comm='12' runtime=5" },
		{ "sched_waking: comm=b pid=9 target_cpu=3",
		  "sched_waking comm='b' pid=9 target_cpu=3" },
		{ "e: pid=0xc8 (200) prio=0xffffffff (-1) mask=0x10",
		  "e pid=200 prio=-1 mask='0x10'" },
		{ "twice: a=1 a=2", "twice a='1 a=2'" },
		{ "print: 0xffff00000819ff24s: go: now", "print text='go: now'" },
		{ "sys_sched_yield()", "sys_enter_sched_yield text='()'" },
		{ "sys_sched_yield -> 0x0", "sys_exit_sched_yield text='-> 0x0'" },
		{ "schedule <-do_nanosleep", "function text='schedule <-do_nanosleep'" },
	};
	char line[200];

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		snprintf(line, sizeof(line), "a-7 [001] 5.000001: %s\n", cases[i][0]);

		const char *const record = first_record(line);

		assert_contains(record, " common_comm");
		snprintf(line, sizeof(line), "%.*s", (int)(strstr(record, " common_comm") - record),
			 record);
		assert_string_equal(line, cases[i][1]);
	}
}

TEST(names_may_hold_spaces_colons_and_brackets)
{
	static const char *const names[] = { "my task-1: io", "[a]:1 [2]", "a ==> b", " next_pid=1",
					     "a prev_pid=1",  "x:5 [1] R", "(7)",     "\"q\"" };
	static const char *const forms[] = {
		"sched_switch: prev_comm=%s prev_pid=7 prev_prio=120 prev_state=R+ ==> next_comm=%s next_pid=8 next_prio=120",
		"sched_switch: prev_comm=%s prev_pid=7 prev_prio=120 prev_state=4096 next_comm=%s next_pid=8 next_prio=120",
		"sched_switch:     %s:7 [120] R ==> %s:8 [120]",
	};

	for (size_t name = 0; name < SV_COUNT(names); name++) {
		for (size_t form = 0; form < SV_COUNT(forms); form++) {
			kernel_free(&kernel);
			kernel.running[0] = &(struct thread){ names[name], 7, 120 };
			kernel_event(&kernel, 1, 0, forms[form], names[name], names[name]);
			assert_string_equal(thread_metrics(kernel_load(&kernel, NULL), 8)->name,
					    names[name]);
			assert_equal(kernel.trace->run.metrics->totals.preemptions, 1);
			assert_true(kernel.trace->run.metrics->totals.complete);
		}
	}
}

TEST(times_keep_their_nanoseconds)
{
	const struct sv_totals *totals =
		load("a-7 [000] 1695835535.123456789: e: \na-7 [000] 1695835536.000001: e: \n");

	assert_equal(totals->origin_ns, 1695835535123456789);
	assert_equal(totals->duration_ns, 876544211);
}

TEST(nuttx_priorities_are_not_read_as_those_of_linux)
{
	struct sv_error error;

	load("ctl-3 [0] 1.000000000: sched_waking: comm=ctl pid=3 target_cpu=0\n"
	     "ctl-3 [0] 1.000010000: sched_switch: prev_comm=Idle prev_pid=0 prev_prio=0 prev_state=R ==> next_comm=ctl next_pid=3 next_prio=100\n"
	     "ctl-3 [0] 1.000500000: sched_switch: prev_comm=ctl prev_pid=3 prev_prio=100 prev_state=R ==> next_comm=hog next_pid=4 next_prio=224\n"
	     "hog-4 [0] 1.009500000: sched_switch: prev_comm=hog prev_pid=4 prev_prio=224 prev_state=S ==> next_comm=ctl next_pid=3 next_prio=100\n"
	     "ctl-3 [0] 1.011000000: sched_switch: prev_comm=ctl prev_pid=3 prev_prio=100 prev_state=S ==> next_comm=Idle next_pid=0 next_prio=0\n");

	struct sv_explanation *why = sv_explanation_of_job(
		kernel_load(&kernel, OPTIONS("deadline", "ctl=5ms")), 3, 1, &error);

	assert_non_null(why);
	assert_equal(why->diagnosis->root_cause, SV_ROOT_PREEMPTED);
	assert_string_equal(why->diagnosis->culprit, "hog");
	assert_null(strstr(why->summary, "nice"));
	sv_explanation_free(why);
	assert_contains(
		first_record(
			"a-3 [0] 1.000000000: sched_switch: prev_comm=a prev_pid=3 prev_prio=100 prev_state=R ==> next_comm=b next_pid=4 next_prio=224\n"),
		" next_prio=224");
}

#define IN_TICKS "a-7 [000] d..2.  2372: e: \na-7 [000] d..2.  2375: e: \n"

static int64_t duration_in(const char *unit, const char *text)
{
	kernel_free(&kernel);
	sv_text_add(&kernel.text, text);
	return sv_metrics_totals(sv_trace_metrics(kernel_load(&kernel, OPTIONS("time-unit", unit))))
		->duration_ns;
}

TEST(ticks_need_a_unit)
{
	const struct sv_error error = refusal("# tracer: nop\n" IN_TICKS);

	assert_equal(error.code, SV_ERROR_INPUT);
	assert_equal(error.line, 2);
	assert_contains(error.text, "--time-unit");
	assert_equal(duration_in("us", IN_TICKS), 3000);
	assert_equal(
		duration_in(
			"ns",
			"a-7 0d..2. 1700000000000000000: e: \na-7 0d..2. 1700000000000000012: e: \n"),
		12);
}

TEST(times_that_have_a_unit_keep_it)
{
	assert_equal(duration_in("ms", TWO_SWITCHES), US(100));
}

TEST(lost_events)
{
	assert_equal(load("# entries-in-buffer/entries-written: 869/2443   #P:4\n" TWO_SWITCHES)
			     ->lost_events,
		     1574);
	assert_equal(kernel.trace->run.registry.processors.count, 4);
	assert_true(load("# entries-in-buffer/entries-written: 900/900\n" TWO_SWITCHES)->complete);
	assert_equal(load("CPU:0 [LOST 326 EVENTS]\nCPU:1 [100 EVENTS DROPPED]\n" TWO_SWITCHES)
			     ->lost_events,
		     426);
	assert_equal(
		load(TWO_SWITCHES "a 7 [000] 6.000000: PERF_RECORD_LOST lost 12\n")->lost_events,
		12);
	assert_equal(
		load("# latency: 0 us, #869/2443, CPU#0 | (M:preempt VP:0, KP:0, SP:0 HP:0 #P:2)\n" TWO_SWITCHES)
			->lost_events,
		1574);
	assert_equal(load(TWO_SWITCHES "rt: CPU:0 [50 EVENTS DROPPED]\n")->lost_events, 50);
	assert_equal(load("CPU:0 [LOST 18446744073709551615 EVENTS]\n" TWO_SWITCHES)->lost_events,
		     SV_UNKNOWN);
	assert_equal(load("CPU:0 [EVENTS DROPPED]\n" TWO_SWITCHES)->lost_events, SV_UNKNOWN);
}

static const char *processor_ids(const char *text)
{
	static char ids[40];
	size_t length = 0;

	load(text);
	for (int id = 0; id < 10; id++)
		if (sv_idmap_find(&kernel.trace->run.registry.processor_ids, id) != SV_NONE)
			ids[length++] = (char)('0' + id);
	ids[length] = '\0';
	return ids;
}

#define ONLINE(count) "# entries-in-buffer/entries-written: 3/3   #P:" #count "\n"
#define ON_CPU_5 "b-8 [005] 5.000200: e: \n"

TEST(offline_processors_are_not_counted)
{
	assert_string_equal(processor_ids(ONLINE(2) TWO_SWITCHES ON_CPU_5), "05");
	assert_string_equal(processor_ids(ONLINE(4) TWO_SWITCHES ON_CPU_5), "0125");
	assert_string_equal(processor_ids("cpus=8\n" TWO_SWITCHES ON_CPU_5), "05");
	assert_string_equal(processor_ids("cpus=8\n" TWO_SWITCHES
					  "b-8 [000] 5.000200: sched_wakeup: a:7 [120] CPU:003\n"),
			    "03");
}

TEST(systrace_html)
{
	const struct sv_totals *totals = load(
		"<!DOCTYPE html>\n<script>\na-7 [000] 1.000000: quoted: \n</script>\n"
		"  <script class=\"trace-data\" type=\"application/text\">\nPROCESS DUMP\n  </script>\n"
		"  <script class=\"trace-data\" type=\"application/text\">\n# tracer: nop\n" TWO_SWITCHES
		"  </script>\n  <script class=\"trace-data\" type=\"application/text\">\n"
		"{\"traceEvents\": []}  </script>\n</html>");

	assert_equal(totals->records, 2);
	assert_true(totals->complete);
	assert_false(load("<html>\n<script class=\"trace-data\">\n" TWO_SWITCHES)->complete);
	assert_equal(refusal("<html>\n<p>Not found</p>\n</html>\n").code, SV_ERROR_FOREIGN);
}

TEST(lines_out_of_order_are_sorted)
{
	const struct sv_totals *totals =
		load("a-7 [000] 5.000100: sched_switch: a:7 [120] S ==> swapper/0:0 [120]\n"
		     "<idle>-0 [000] 5.000000: sched_switch: swapper/0:0 [120] R ==> a:7 [120]\n");

	assert_equal(totals->origin_ns, US(5000000));
	assert_equal(totals->records, 2);
	assert_equal(thread_metrics(kernel.trace, 7)->run_time_ns, US(100));
}

TEST(a_quoted_head_is_text_even_under_the_head_of_the_line_above)
{
	assert_equal(load("                            a-7 [000] 5.000100: note: x\n"
			  "b-8 [000] 5.000200: note:   a-7 [000] 5.000300: note: x\n")
			     ->duration_ns,
		     US(100));
}

TEST(a_header_among_the_records_adds_no_processors_even_if_they_are_sorted)
{
	load("a-7 [000] 5.000100: note: x\n"
	     "# entries-in-buffer/entries-written: 2/2   #P:3\n"
	     "a-7 [000] 5.000000: note: x\n");
	assert_equal(kernel.trace->run.registry.processors.count, 1);
}

TEST(a_window_on_the_recorded_clock)
{
	load(TWO_SWITCHES);
	assert_equal(
		thread_metrics(kernel_load(&kernel, OPTIONS("absolute", "", "from", "5.00006")), 7)
			->run_time_ns,
		US(40));
}

TEST(records_are_read_back)
{
	struct sv_record record = { 0 };
	struct sv_error error;
	struct sv_field field;

	kernel_event(&kernel, 7, 0, "tracing_mark_write: %0*d", 40000, 1);
	assert_true(sv_log_read(&kernel_load(&kernel, NULL)->store.log, 1, &record, &error));
	assert_equal(record.time_ns, US(7));
	assert_true(sv_record_field(&record, "text", &field));
	assert_equal(strlen(field.text), 40000);
	sv_record_release(&record);
}

TEST(a_last_line_with_tabs_and_no_newline_is_read_back)
{
	struct sv_record record = { 0 };
	struct sv_error error;
	struct sv_field field;

	load(TWO_SWITCHES "a-7\t[000]\t5.000200:\te:\tx=1\ty=2");
	assert_true(sv_log_read(&kernel.trace->store.log, 2, &record, &error));
	assert_true(sv_record_field(&record, "y", &field));
	assert_string_equal(field.text, "2");
	sv_record_release(&record);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(every_head, forget),
		cmocka_unit_test_teardown(every_body, forget),
		cmocka_unit_test_teardown(names_may_hold_spaces_colons_and_brackets, forget),
		cmocka_unit_test_teardown(times_keep_their_nanoseconds, forget),
		cmocka_unit_test_teardown(nuttx_priorities_are_not_read_as_those_of_linux, forget),
		cmocka_unit_test_teardown(ticks_need_a_unit, forget),
		cmocka_unit_test_teardown(times_that_have_a_unit_keep_it, forget),
		cmocka_unit_test_teardown(lost_events, forget),
		cmocka_unit_test_teardown(offline_processors_are_not_counted, forget),
		cmocka_unit_test_teardown(systrace_html, forget),
		cmocka_unit_test_teardown(lines_out_of_order_are_sorted, forget),
		cmocka_unit_test_teardown(
			a_quoted_head_is_text_even_under_the_head_of_the_line_above, forget),
		cmocka_unit_test_teardown(
			a_header_among_the_records_adds_no_processors_even_if_they_are_sorted,
			forget),
		cmocka_unit_test_teardown(a_window_on_the_recorded_clock, forget),
		cmocka_unit_test_teardown(records_are_read_back, forget),
		cmocka_unit_test_teardown(a_last_line_with_tabs_and_no_newline_is_read_back,
					  forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
