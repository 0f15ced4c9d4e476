/* --export chrome and the trace builder: what Perfetto needs, and reading back. */
#include "tests/support/shell.h"
#include "tests/support/sketch.h"
#include "tests/support/trace_events.h"

#include <math.h>

static bool is_phase(const json_t *event, const char *phases)
{
	return strstr(phases, string_at(event, "ph")) != NULL;
}

static int64_t us_at(const json_t *event, const char *key)
{
	assert_true(json_is_number(json_object_get(event, key)));
	return llround(1000 * json_number_value(json_object_get(event, key)));
}

static int64_t stop_of(const json_t *event)
{
	return is_phase(event, "B") ? INT64_MAX : us_at(event, "ts") + us_at(event, "dur");
}

/* An earlier span of the thread must end before this one, or hold it. */
static void check_nesting(const json_t *events, size_t index)
{
	const json_t *event = json_array_get(events, index);

	for (size_t i = 0; i < index; i++) {
		const json_t *earlier = json_array_get(events, i);

		if (is_phase(earlier, "XB") &&
		    integer_at(earlier, "tid") == integer_at(event, "tid") &&
		    integer_at(earlier, "pid") == integer_at(event, "pid")) {
			assert_true(us_at(earlier, "ts") <= us_at(event, "ts"));
			if (stop_of(earlier) > us_at(event, "ts"))
				assert_true(stop_of(earlier) >= stop_of(event));
		}
	}
}

/* Exports to out.json, and returns its events. jansson takes only strict JSON in UTF-8. */
static const json_t *export_checked(const char *arguments)
{
	const json_t *events = member_at(
		json_of("schedview --export chrome %s | tee out.json", arguments), "traceEvents");

	assert_string_equal(output_of("head -c 16 out.json"), "{\"traceEvents\":[");
	for (size_t i = 0; i < json_array_size(events); i++) {
		const json_t *event = json_array_get(events, i),
			     *args = json_object_get(event, "args");

		assert_in_range(integer_at(event, "pid"), 0, INT32_MAX);
		assert_in_range(integer_at(event, "tid"), 1, INT32_MAX);
		assert_true(!args || json_is_object(args));
		assert_true(is_phase(event, "M") || us_at(event, "ts") >= 0);
		assert_true(!is_phase(event, "X") || us_at(event, "dur") >= 0);
		assert_true(!is_phase(event, "i") || strstr("t p g", string_at(event, "s")));
		assert_true(!is_phase(event, "C") || json_is_number(member_at(args, "value")));
		if (is_phase(event, "bensf")) {
			assert_string_not_equal(string_at(event, "cat"), "");
			assert_true(integer_at(event, "id") > 0);
		}
		if (is_phase(event, "XB"))
			check_nesting(events, i);
	}
	return events;
}

static size_t count_named(const json_t *events, const char *phase, const char *name)
{
	size_t count = 0;

	for (size_t i = 0; i < json_array_size(events); i++)
		count += is_phase(json_array_get(events, i), phase) &&
			 strcmp(string_at(json_array_get(events, i), "name"), name) == 0;
	return count;
}

TEST(any_spans_read_back_the_same)
{
	struct random random = { 1 };

	for (int round = 0; round < 12; round++) {
		scratch_file("in.json", random_events(&random, 30 + 40 * (size_t)round));
		export_checked("in.json");
		assert_string_equal(
			output_of("schedview --table spans --format csv out.json | sort"),
			output_of("schedview --table spans --format csv in.json | sort"));
		assert_true(
			json_equal(member_at(json_of("schedview --format json out.json"), "spans"),
				   member_at(json_of("schedview --format json in.json"), "spans")));
	}
}

TEST(flows_counters_and_names_read_back)
{
	static const char *const tables[] = { "spans", "flows", "counters" };

	output_of("cp '%s' loop.json", sample_path("chrome/control-loop.json").text);
	export_checked("--absolute loop.json");
	for (size_t i = 0; i < SV_COUNT(tables); i++)
		assert_string_equal(
			output_of("schedview --absolute --table %s --format csv out.json | sort",
				  tables[i]),
			output_of("schedview --absolute --table %s --format csv loop.json | sort",
				  tables[i]));
}

TEST(spans_keep_their_args_and_chains_and_misses_are_added)
{
	scratch_file(
		"in.json",
		quoted("[{'ph':'B','name':'a','cat':'c','ts':0,'args':{'x':1,'y':2}},"
		       "{'ph':'E','ts':5,'args':{'y':inf}},{'ph':'X','name':'b','ts':7,'dur':1}]"));

	const json_t *events = export_checked("--chain 'both=a+*b!' --deadline a=1us in.json");

	assert_contains(output_of("cat out.json"),
			quoted("'dur':5,'cat':'c','args':{'y': null, 'x': 1}"));
	assert_equal(count_named(events, "be", "both"), 2);
	assert_equal(count_named(events, "i", "deadline miss"), 1);
	events = export_checked("--task b in.json");
	assert_equal(count_named(events, "X", "a"), 0);
	assert_equal(count_named(events, "X", "b"), 1);
}

static void check_schedule(const char *selection)
{
	const char *arguments = output_of(
		"printf %%s '%s --scenario biglittle.scenario.json biglittle.json'", selection);
	const json_t *events = export_checked(arguments),
		     *summary = json_of("schedview --format json %s", arguments),
		     *back = json_of("schedview --format json out.json");

	assert_equal(
		count_named(events, "X", "running"),
		json_array_size(json_of("schedview --table slices --format json %s", arguments)));
	assert_equal(ns_at(back, "spans/by_name/T2/total"),
		     ns_at(summary, "tasks/task_2/run_time"));
	assert_equal(count_named(events, "b", "T2"), integer_at(summary, "tasks/task_2/jobs"));
	assert_equal(count_named(events, "i", "deadline miss"),
		     integer_at(summary, "deadline_misses"));
	assert_equal(
		integer_at(back, "spans/counter_samples"),
		json_array_size(json_of("schedview --table frequency --format json %s 2>/dev/null",
					arguments)) +
			json_array_size(
				json_of("schedview --table cores --format json %s 2>/dev/null",
					arguments)));
}

TEST(a_schedule_is_exported_as_selected)
{
	check_schedule("");
	check_schedule("--from 100ms --to 135ms --task T2");
}

static int64_t time_of(const json_t *events, const char *name)
{
	for (size_t i = 0; i < json_array_size(events); i++)
		if (strcmp(string_at(json_array_get(events, i), "name"), name) == 0 &&
		    !is_phase(json_array_get(events, i), "M"))
			return us_at(json_array_get(events, i), "ts");
	FAIL("no event is named %s", name);
}

TEST(times_before_zero_move_everything_later)
{
	scratch_file("early.json", sketch("-3 job_arrival tid=1; -2 task_scheduled tid=1 cpu=0;"
					  "1 job_finished tid=1"));

	const json_t *events = export_checked("early.json");

	assert_equal(time_of(events, "running"), 1000000000);
	assert_equal(time_of(events, "clock_sync"), 3000000000);
	assert_equal(time_of(export_checked("--from -1s early.json"), "clock_sync"), 1000000000);
	assert_equal(count_named(export_checked("--from 0 early.json"), "c", "clock_sync"), 0);
	scratch_file("lone.json", sketch("-2 deadline_miss tid=1; 1 resched"));
	assert_equal(time_of(export_checked("lone.json"), "deadline miss"), 0);
	scratch_file("clock.json",
		     quoted("[{'ph':'i','name':'a','ts':-5},{'ph':'i','name':'b','ts':2}]"));
	assert_equal(time_of(export_checked("--absolute clock.json"), "b"), 7000);
}

TEST(an_export_with_negative_times_opens_whole)
{
	check_threads("{'traceEvents':[\n"
		      "{'ph':'X','name':'running','pid':1,'tid':2,'ts':-7,'dur':3},\n"
		      "{'ph':'X','name':'running','pid':1,'tid':2,'ts':1,'dur':2}\n"
		      "],'displayTimeUnit':'ns'}\n",
		      "running -7--4/3@0 running 1-3/2@0");
}

TEST(the_builder_refuses_what_cannot_be_written)
{
	const struct sv_thread thread = { 1, 1 };
	struct sv_error error;
	struct sv_builder *builder = sv_builder_new(&error);

	assert_true(sv_builder_begin(builder, thread, 5, "a", NULL, &error));
	assert_true(sv_builder_begin(builder, thread, 2, "b", NULL, &error));
	assert_true(sv_builder_end(builder, thread, 9, "a", NULL, &error));
	assert_false(sv_builder_begin(builder, thread, 0, "", NULL, &error));
	assert_false(sv_builder_begin(builder, thread, SV_UNKNOWN, "a", NULL, &error));
	assert_false(sv_builder_end(builder, (struct sv_thread){ 1, -1 }, 0, "a", NULL, &error));
	assert_false(sv_builder_counter(builder, thread, 0, "a", NAN, &error));
	assert_false(sv_builder_instant(builder, thread, 0, "a", (enum sv_instant_scope)3, NULL,
					&error));
	assert_false(sv_builder_name_process(builder, 1, NULL, &error));
	assert_false(sv_builder_add_chain(builder, thread, &(struct sv_chain){ 0, 0, 1, INT64_MAX },
					  "c", &error));
	assert_false(sv_builder_flow(builder, "f", 0, 2, &error));
	assert_false(sv_builder_flow(builder, "f", 0, 3, &error));
	assert_false(sv_builder_flow(builder, "f", 0, 1, &error));
	assert_contains(error.text, "back in time");
	assert_null(sv_chains_of_builder(builder, "a", false, &error));
	assert_equal(sv_builder_count(builder), 3);
	assert_false(sv_builder_write(builder, "/dev/full", &error));
	assert_contains(error.text, "/dev/full: cannot write: No space left");
	sv_builder_free(builder);
}

static bool describe_span(const struct sv_span_info *span, void *text)
{
	sv_text_format(text, "%s on %s %" PRId64 "-%" PRId64 "; ", span->name, span->track,
		       span->start_ns, span->stop_ns);
	if (span->kind == SV_SPAN_CHAIN)
		sv_text_format(text, "%" PRId64 " events", span->events);
	return true;
}

TEST(what_is_built_reads_back_through_the_public_interface)
{
	const struct sv_thread one = { 1, 1 }, two = { 1, 2 };
	const struct path path = scratch_path("built.json");
	struct sv_options *options = with_chain(NULL, "c=a+*b-");
	struct sv_error error;
	struct sv_builder *builder = sv_builder_new(&error);
	struct sv_record *args = sv_record_new(&error);
	struct sv_built_event event;
	struct sv_span_totals totals;
	struct sv_text spans = { 0 };

	assert_true(sv_builder_write(builder, path.text, &error));
	assert_equal(json_array_size(member_at(json_of("cat built.json"), "traceEvents")), 0);
	sv_record_start(args, 0, "");
	sv_record_add_string(args, "path", "\"\x1b\xff");
	assert_true(sv_builder_begin(builder, one, 0, "a", args, &error));
	assert_true(sv_builder_end(builder, one, 1001, "a", NULL, &error));
	assert_true(sv_builder_begin(builder, two, 2000, "b", NULL, &error));
	assert_true(sv_builder_instant(builder, two, 2500, "x", SV_INSTANT_GLOBAL, args, &error));
	assert_true(sv_builder_counter(builder, two, 2500, "n", 0.1, &error));
	assert_true(sv_builder_end(builder, two, 3000, "b", NULL, &error));
	assert_true(sv_builder_flow(builder, "f", 0, 2, &error));
	assert_true(sv_builder_name_thread(builder, two, "second", &error));
	assert_true(sv_builder_write(builder, path.text, &error));
	assert_true(sv_builder_event(builder, 7, &event));
	assert_false(sv_builder_event(builder, 8, &event));
	assert_equal(event.phase, 'f');
	assert_equal(event.time_ns, 2000);
	assert_equal(event.thread.tid, 2);
	assert_string_equal(event.name, "f");
	assert_string_equal(string_at(json_of("cat built.json"), "traceEvents/0/args/path"),
			    "\"\x1b\xef\xbf\xbd");

	struct sv_trace *trace = sv_trace_load(path.text, options, &error);

	sv_trace_walk_spans(trace, describe_span, &spans);
	assert_string_equal(sv_text_string(&spans),
			    "c on c 0-3000; 6 eventsa on 1 0-1001; b on second 2000-3000; ");
	assert_string_equal(flows_of(trace), "a>b");
	assert_true(sv_metrics_span_totals(sv_trace_metrics(trace), &totals));
	assert_memory_equal(&totals,
			    (&(struct sv_span_totals){ .count = 2,
						       .chains = 1,
						       .threads = 2,
						       .instants = 1,
						       .counter_samples = 1,
						       .flows = 1 }),
			    sizeof(totals));
	sv_trace_free(trace);
	trace = sv_trace_load(sample_path("stopped.json").text, NULL, &error);
	assert_false(sv_metrics_span_totals(sv_trace_metrics(trace), &totals));
	assert_equal(totals.count, SV_UNKNOWN);
	sv_trace_free(trace);
	sv_text_free(&spans);
	sv_record_free(args);
	sv_builder_free(builder);
	sv_options_free(options);
}

TEST(the_example_prints_what_the_manual_shows)
{
	const char *shown =
		output_of("echo '$ build_trace requests.json'; build_trace requests.json");

	assert_contains(shown, "request: 3 spans, the longest 6 ms\n");
	assert_contains(output_of("cat '%s'", source_path("docs/guide/library.md").text), shown);
	expect_failure(1, "No space left", "build_trace /dev/full");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_spans_read_back_the_same),
		cmocka_unit_test(flows_counters_and_names_read_back),
		cmocka_unit_test(spans_keep_their_args_and_chains_and_misses_are_added),
		cmocka_unit_test(a_schedule_is_exported_as_selected),
		cmocka_unit_test(times_before_zero_move_everything_later),
		cmocka_unit_test(an_export_with_negative_times_opens_whole),
		cmocka_unit_test(the_builder_refuses_what_cannot_be_written),
		cmocka_unit_test(what_is_built_reads_back_through_the_public_interface),
		cmocka_unit_test(the_example_prints_what_the_manual_shows),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
