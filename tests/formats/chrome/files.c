/* The containers of Trace Event JSON: detection, large keys, cuts, damage and the kernel's text. */
#include "input/json_object.h"
#include "tests/support/shell.h"
#include "tests/support/trace_events.h"

#include <stdio.h>
#include <stdlib.h>

#define EVENT "{'ph':'X','name':'a','ts':1,'dur':2}"
#define SWITCH(time, from, to)                                                                     \
	"   t-" from " [000] " time ": sched_switch: prev_comm=t prev_pid=" from                   \
	" prev_prio=120 prev_state=S ==> next_comm=t next_pid=" to " next_prio=120\\n"
#define KERNEL_TEXT                                                                                \
	"'systemTraceEvents':'# tracer: nop\\n" SWITCH(                                            \
		"2.000000", "0", "7") "   t-7 [000] 2.000010: tracing_mark_write: B|7|marked\\n"   \
				      "   t-7 [000] 2.000020: tracing_mark_write: E|7\\n" SWITCH(  \
					      "2.000100", "7", "0") "'"

static void check_format(const char *text, const char *format, int64_t records)
{
	struct sv_trace *trace = load_events(text, NULL);

	assert_string_equal(trace->run.metrics->totals.format, format);
	assert_equal(trace->run.metrics->totals.records, records);
	assert_true(trace->run.metrics->totals.complete);
	sv_trace_free(trace);
}

static void check_refused(const char *text, enum sv_error_code code, const char *message)
{
	struct sv_error error;

	assert_null(try_load_bytes(quoted(text), strlen(text), NULL, &error));
	assert_contains(error.text, message);
	assert_equal(error.code, code);
}

TEST(the_containers_are_recognised)
{
	check_format("[" EVENT "]", "chrome", 1);
	check_format("\xef\xbb\xbf [,{},," EVENT ",]", "chrome", 2);
	check_format("[" EVENT ",\n", "chrome", 1);
	check_format("[" EVENT, "chrome", 1);
	check_format("[" EVENT "\n" EVENT "]", "chrome", 2);
	check_format(EVENT, "chrome", 1);
	check_format(EVENT "\r\n" EVENT ",\n" EVENT EVENT "\n", "chrome", 4);
	check_format("{'version':2}\n" EVENT "\n", "chrome", 2);
	check_format("{'time':0,'type':'x','tasks':[],'traceEvents':[" EVENT "]}", "chrome", 1);
	check_format("\xef\xbb\xbf{'traceEvents' : []}", "chrome", 0);
	check_format("{'a':1,'b':{'traceEvents':[" EVENT "]},'c':'\\'}',,'traceEvents':[" EVENT
		     "],'d':null}\n",
		     "chrome", 1);
	check_format("{'traceEvents':[" EVENT "],'systemTraceEvents':''}", "chrome", 1);
	check_format("{'systemTraceEvents':[],'traceEvents':[" EVENT
		     "],'systemTraceEvents':{'a':'# tracer'}}",
		     "chrome", 1);
}

TEST(a_simulators_files_are_left_alone)
{
	check_format("[]", "schedsim", 0);
	check_format("[{'time':0,'type':'x','ph':7}]", "schedsim", 1);
	check_format("[{'time':0,'type':'x','ph':'X','args':{}}]", "schedsim", 1);
	check_format("{'time':0,'type':'x'}\n", "schedsim", 1);
	check_refused("{'tasks':[]}", SV_ERROR_COMPANION, "scenario");
}

TEST(an_event_that_another_trace_quotes_is_left_to_it)
{
	struct sv_error error;
	const char *text = quoted("t-7 [000] 2.000010: tracing_mark_write: sent\n" EVENT "\n");
	struct sv_trace *trace = try_load_bytes(text, strlen(text), NULL, &error);

	assert_non_null(trace);
	assert_string_equal(trace->run.metrics->totals.format, "linux");
	sv_trace_free(trace);
}

TEST(a_large_first_object_is_told_by_its_keys)
{
	static const struct {
		const char *before, *after, *format;
		int64_t records;
	} cases[] = {
		{ "{'args':[],'notes':'", "','traceEvents':[" EVENT "]}", "chrome", 1 },
		{ "{'args':{'picture':'", "'},'ph':'i','ts':1}\n" EVENT, "chrome", 2 },
		{ "{'time':0,'type':'x','notes':'", "'}", "schedsim", 1 },
		{ "{'tasks':[{'name':'", "'}]}", NULL, 0 },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		struct sv_text text = { 0 };

		sv_text_format(&text, "%s%300000s%s", cases[i].before, "", cases[i].after);
		if (cases[i].format)
			check_format(sv_text_string(&text), cases[i].format, cases[i].records);
		else
			check_refused(sv_text_string(&text), SV_ERROR_COMPANION, "--scenario");
		sv_text_free(&text);
	}
}

/* The line of the warning about ten events from `bulk_us` on and one at `stray_us`, or 0. */
static int64_t line_of_stray(int64_t bulk_us, int64_t step_us, int64_t stray_us)
{
	struct sv_text text = { 0 };

	for (int i = 0; i <= 10; i++)
		sv_text_format(&text, "{'ph':'i','ts':%" PRId64 "}\n",
			       i == 4 ? stray_us : bulk_us + i * step_us);

	struct sv_trace *trace = load_events(sv_text_string(&text), NULL);
	const struct sv_error *warning = sv_metrics_warning(trace->run.metrics, 0);
	const int64_t line = warning ? warning->line : 0;

	assert_true(trace->run.metrics->totals.complete);
	sv_trace_free(trace);
	sv_text_free(&text);
	return line;
}

TEST(an_event_far_from_the_rest_gets_a_warning)
{
	const int64_t epoch_us = INT64_C(1700000000000000);

	assert_equal(line_of_stray(epoch_us, 1000, 0), 5);
	assert_equal(line_of_stray(epoch_us, 1000, -1), 5);
	assert_equal(line_of_stray(0, 1000, epoch_us), 5);
	assert_equal(line_of_stray(5000000, 1, 0), 0);
	assert_equal(line_of_stray(1000000000, 10000000, 0), 0);
}

TEST(a_broken_container_is_refused_with_its_line)
{
	check_refused("[" EVENT "]\n[" EVENT "]", SV_ERROR_INPUT, "line 2: broken JSON");
	check_refused("{'traceEvents':[]\n'a':1}", SV_ERROR_INPUT,
		      "line 2: broken JSON: expected ',' or '}'");
	check_refused("{'traceEvents':[],'a' 1}", SV_ERROR_INPUT, "expected ':'");
	check_refused("{'traceEvents':[],'a':}", SV_ERROR_INPUT, "expected a value");
	check_refused("{'traceEvents':[]} {", SV_ERROR_INPUT, "nothing after the closing '}'");
	check_refused("{'traceEvents':7}", SV_ERROR_FOREIGN, "no \"traceEvents\" array");
}

TEST(limits_are_refused_in_words)
{
	struct sv_text text = { 0 };

	check_refused("[{'ph':'i','ts':-4e15},{'ph':'i','ts':4e15}]", SV_ERROR_INPUT, "146 years");
	check_refused("[{'ph':'X','ts':4e15,'dur':4e15}]", SV_ERROR_INPUT, "146 years");
	check_refused("[{'ph':'X','ts':4e15,'dur':4e15},{'ph':'i','ts':-4e15}]", SV_ERROR_INPUT,
		      "146 years");
	sv_text_add(&text, "[{'ph':'C','ts':0,'args':{");
	for (int i = 0; i <= SV_JSON_MEMBER_LIMIT; i++)
		sv_text_add(&text, "'a':1,");
	sv_text_add(&text, "}}]");
	check_refused(sv_text_string(&text), SV_ERROR_INPUT, "more args than the limit");
	sv_text_free(&text);
}

TEST(other_keys_may_be_larger_than_a_record)
{
	const json_t *summary = json_of(
		"big() { printf '\"%%s\":[\"' $1; head -c %d /dev/zero | tr '\\0' ']'; printf '\"]'; }; "
		"{ echo '{'; big before; echo ',\"traceEvents\":[%s],'; big after; echo '}'; } | "
		"schedview --format json -",
		SV_RECORD_LIMIT + 1, quoted(EVENT));

	assert_equal(integer_at(summary, "spans/count"), 1);
}

TEST(a_string_is_unescaped_alike_wherever_a_window_ends)
{
	static const char written[] = "\\ud83d\\ude00\\\\\\\"\\u00e9\\n",
			  meant[] = "\xf0\x9f\x98\x80\\\"\xc3\xa9\n";

	for (size_t shift = 0; shift < strlen(written); shift++) {
		struct sv_text file = { 0 }, expected = { 0 }, found = { 0 };
		struct sv_input input;
		struct sv_json_object object = { .input = &input };
		struct sv_error error;

		sv_text_format(&file, "%*s\"key\":\"", (int)shift, "");
		while (file.bytes.count < 300000) {
			sv_text_add(&file, written);
			sv_text_add(&expected, meant);
		}
		sv_text_add(&file, "\"}");
		REQUIRE(sv_input_open_memory(&input, "text", file.bytes.items, file.bytes.count,
					     &error));
		assert_equal(sv_json_object_next(&object, &error), SV_STEP_MORE);
		while (!object.passed)
			assert_equal(sv_json_object_pass(&object, &found, &error), SV_STEP_MORE);
		assert_true(strcmp(sv_text_string(&found), sv_text_string(&expected)) == 0);
		assert_equal(sv_json_object_next(&object, &error), SV_STEP_END);
		assert_equal(object.state, SV_OBJECT_CLOSED);
		sv_input_close(&input);
		sv_text_free(&object.key);
		sv_text_free(&file);
		sv_text_free(&expected);
		sv_text_free(&found);
	}
}

TEST(a_file_cut_anywhere_gives_every_whole_event)
{
	const char *const text = random_events(&(struct random){ 1 }, 12);
	const char *const events = strstr(text, "traceEvents\":") + strlen("traceEvents\":");
	int64_t whole = 0;

	for (const char *end = events; *end; end++) {
		struct sv_error error;
		struct sv_trace *trace = try_load_bytes(text, (size_t)(end - text), NULL, &error);

		whole += end[-1] == '}' && (strncmp(end, ",\n", 2) == 0 || *end == ']');
		if (!trace)
			FAIL("%s", error.text);
		assert_equal(trace->run.metrics->totals.records, whole);
		assert_false(trace->run.metrics->totals.complete);
		assert_contains(sv_metrics_warning(trace->run.metrics, 0)->text, "cut short");
		sv_trace_free(trace);
	}
	assert_equal(whole, 12);
	scratch_file("early.json", quoted("{'otherData':{'a"));
	expect_failure(2, "cut short before the closing '}'", "schedview -s early.json");
	scratch_file("cut.json", quoted("[" EVENT ",{'ph':'X'"));
	expect_failure(2, "in the middle of a record; the 1 whole record", "schedview -s cut.json");
}

TEST(a_damaged_file_is_read_or_refused)
{
	static const char bytes[] = "{}[]\",:\\ 0-e9XBEM\0\xff";
	struct sv_options *options = with_chain(OPTIONS("input-format", "chrome"), "c=a+*b-");
	struct random random = { 2 };
	int read = 0, refused = 0;

	for (int round = 0; round < 2000; round++) {
		char *text =
			strdup(round % 4 ? random_events(&random, 30)
					 : quoted("{'traceEvents':[" EVENT "]," KERNEL_TEXT "}"));
		const size_t length = strlen(text);
		struct sv_error error = { 0 };

		for (int i = 0; i <= round % 3; i++)
			text[random_below(&random, length)] = RANDOM_PICK(&random, bytes);

		struct sv_trace *trace = try_load_bytes(text, length, options, &error);

		if (trace)
			assert_true(trace->run.metrics->spans.count <=
				    trace->run.metrics->totals.records);
		else
			assert_contains(error.text, "trace: ");
		++*(trace ? &read : &refused);
		sv_trace_free(trace);
		free(text);
	}
	assert_true(read > 100);
	assert_true(refused > 10);
	sv_options_free(options);
}

TEST(pipes_and_compressed_files_give_the_same)
{
	static const char *const reports[] = { "-s --format json --from 5us --to 40us",
					       "--table events", "--export chrome" };

	scratch_file("all.json", random_events(&(struct random){ 3 }, 3000));
	for (size_t i = 0; i < SV_COUNT(reports); i++)
		assert_string_equal(output_of("gzip < all.json | schedview %s -", reports[i]),
				    output_of("schedview %s all.json", reports[i]));
}

TEST(a_window_counts_records_from_the_origin_or_on_the_clock)
{
	scratch_file(
		"window.json",
		quoted("[{'ph':'i','ts':130},{'ph':'i','ts':100},{'ph':'i','ts':110},{'ph':'i','ts':115}]"));
	assert_equal(
		integer_at(json_of("schedview --format json --from 10us --to 30us window.json"),
			   "event_counts/i"),
		2);
	assert_equal(
		integer_at(json_of("schedview --format json --absolute --to 111us window.json"),
			   "event_counts/i"),
		2);
}

static void check_records(const char *text, const char *expected)
{
	struct sv_error error;
	struct sv_reader *reader =
		sv_reader_open(scratch_file("records.json", quoted(text)).text, NULL, &error);
	struct sv_text found = { 0 };

	assert_non_null(reader);
	for (const struct sv_record *record; (record = sv_reader_next(reader, &error));)
		sv_text_format(&found, "%.7s@%" PRId64 " ", sv_record_type(record),
			       sv_record_time(record) / 1000);
	assert_equal(error.code, SV_OK);
	assert_null(sv_reader_next(reader, &error));
	assert_true(sv_reader_complete(reader, &error));
	assert_string_equal(sv_text_string(&found), expected);
	sv_text_free(&found);
	sv_reader_free(reader);
}

TEST(the_record_interface_gives_file_order_and_times_from_the_origin)
{
	check_records("[{'ph':'E','ts':30},{},{'ph':'M'},{'ph':'B','ts':10}]", "E@20 M@0 B@0 ");
	check_records("{" KERNEL_TEXT ",'traceEvents':[{'ph':'i','ts':1999990}]}",
		      "i@0 sched_s@10 tracing@20 tracing@30 sched_s@110 ");
}

TEST(the_kernels_text_shares_the_origin_and_the_threads)
{
	for (int start_us = 1999990; start_us < 2000010; start_us += 15) {
		struct sv_text text = { 0 };

		sv_text_format(
			&text,
			"{'traceEvents':[{'ph':'X','name':'own','pid':7,'ts':%d,'dur':50},{'ph':'M'},"
			"{'ph':'i','ts':2000050},{'ph':'i','ts':2000200}],%s}",
			start_us, KERNEL_TEXT);

		struct sv_trace *trace = load_events(sv_text_string(&text), NULL);
		const struct sv_totals *totals = &trace->run.metrics->totals;
		struct sv_record record = { 0 };
		struct sv_error error;
		int64_t latest_ns = 0;

		assert_equal(totals->origin_ns, sv_min(start_us, 2000000) * 1000);
		assert_equal(totals->origin_ns + totals->duration_ns, 2000200000);
		assert_equal(totals->records, 8);
		assert_equal(sv_metrics_processor(trace->run.metrics, 0)->busy_ns, 100000);
		assert_contains(spans_of(trace, SV_TRACK_THREAD),
				"/40@0 marked 2000010-2000020/10@1");
		assert_equal(sv_log_count(&trace->store.log), 8);
		for (size_t i = 0; i < 8; i++, latest_ns = record.time_ns) {
			assert_true(sv_log_read(&trace->store.log, i, &record, &error));
			assert_true(record.time_ns >= latest_ns);
		}
		assert_equal(latest_ns, totals->duration_ns);
		scratch_file("both.json", quoted(sv_text_string(&text)));

		const json_t *summary =
			json_of("schedview --format json --absolute --from 2.00004 both.json");

		assert_equal(integer_at(summary, "event_counts/i"), 2);
		assert_equal(integer_at(summary, "event_counts/sched_switch"), 1);
		sv_record_release(&record);
		sv_trace_free(trace);
		sv_text_free(&text);
	}
}

TEST(events_from_time_zero_keep_their_times_beside_a_kernels_text)
{
	check_threads("{'traceEvents':[{'ph':'X','name':'own','ts':0,'dur':5}]," KERNEL_TEXT "}",
		      "own 0-5/5@0 | marked 2000010-2000020/10@0");
}

TEST(a_useless_kernel_text_leaves_the_other_events)
{
	check_format("{'traceEvents':[" EVENT "],'systemTraceEvents':'# tracer: nop\\n#\\n'}",
		     "chrome", 1);
	scratch_file("junk.json", quoted("{'traceEvents':[" EVENT
					 "],'systemTraceEvents':'# tracer: nop\\njunk\\n'}"));
	assert_contains(expect_failure(2, "junk.json: systemTraceEvents: line 2",
				       "schedview --table spans --format csv junk.json")
				.out,
			",a,");
}

TEST(a_load_that_is_stopped_keeps_what_was_read)
{
	const char *text = random_events(&(struct random){ 4 }, 10000);
	struct sv_error error;
	struct sv_trace *trace =
		sv_trace_begin(sv_reader_new_memory("trace", text, strlen(text), NULL, &error),
			       NULL, SV_KEEP_RECORDS, &error);

	while (!trace->run.registry.info.records)
		assert_equal(sv_trace_advance(trace, &error), SV_STEP_MORE);
	assert_true(sv_trace_stop(trace, &error));
	assert_true(sv_trace_refresh(trace, &error));
	assert_in_range(trace->run.metrics->totals.records, 1, 9999);
	assert_equal(sv_log_count(&trace->store.log), trace->run.metrics->totals.records);
	assert_true(trace->run.metrics->spans.count > 0);
	assert_false(trace->run.metrics->totals.complete);
	sv_trace_free(trace);
}

TEST(the_samples_open)
{
	assert_equal(integer_at(json_of("schedview --format json '%s'",
					sample_path("chrome/control-loop.json").text),
				"spans/flows"),
		     16);
	assert_true(ns_at(json_of("schedview --format json '%s'",
				  sample_path("chrome/compile.json.gz").text),
			  "spans/by_name/Frontend/total") > 0);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_containers_are_recognised),
		cmocka_unit_test(a_simulators_files_are_left_alone),
		cmocka_unit_test(a_broken_container_is_refused_with_its_line),
		cmocka_unit_test(an_event_that_another_trace_quotes_is_left_to_it),
		cmocka_unit_test(a_large_first_object_is_told_by_its_keys),
		cmocka_unit_test(an_event_far_from_the_rest_gets_a_warning),
		cmocka_unit_test(limits_are_refused_in_words),
		cmocka_unit_test(other_keys_may_be_larger_than_a_record),
		cmocka_unit_test(a_string_is_unescaped_alike_wherever_a_window_ends),
		cmocka_unit_test(a_file_cut_anywhere_gives_every_whole_event),
		cmocka_unit_test(a_damaged_file_is_read_or_refused),
		cmocka_unit_test(pipes_and_compressed_files_give_the_same),
		cmocka_unit_test(a_window_counts_records_from_the_origin_or_on_the_clock),
		cmocka_unit_test(the_record_interface_gives_file_order_and_times_from_the_origin),
		cmocka_unit_test(the_kernels_text_shares_the_origin_and_the_threads),
		cmocka_unit_test(events_from_time_zero_keep_their_times_beside_a_kernels_text),
		cmocka_unit_test(a_useless_kernel_text_leaves_the_other_events),
		cmocka_unit_test(a_load_that_is_stopped_keeps_what_was_read),
		cmocka_unit_test(the_samples_open),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
