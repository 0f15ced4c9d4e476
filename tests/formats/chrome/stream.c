/* Reading Trace Event JSON as it comes, held to the slower ways that see all of it. */
#include "formats/chrome/chains.h"
#include "formats/chrome/file.h"
#include "tests/support/shell.h"
#include "tests/support/trace_events.h"

#include <stdlib.h>

typedef enum sv_step event_taker(struct sv_chrome_file *file, const struct sv_chrome_event **event,
				 struct sv_error *error);

/* Every field of every event, then how the reading ended. */
static struct sv_text describe_events(const char *text, size_t length, event_taker *take)
{
	const struct sv_read_settings settings = { 0 };
	struct sv_input input;
	struct sv_chrome_file file = { &input, .settings = &settings };
	struct sv_error error = { 0 };
	struct sv_text found = { 0 };
	enum sv_step step = SV_STEP_MORE;

	REQUIRE(sv_input_open_memory(&input, "trace", text, length, &error));
	sv_chrome_file_start(&file);
	while (step == SV_STEP_MORE) {
		const struct sv_chrome_event *event;

		step = take(&file, &event, &error);
		for (enum sv_chrome_field i = 0; event && i < SV_CHROME_NO_FIELD; i++)
			if (sv_chrome_field(event, i))
				sv_text_format(&found, "%d:%d:%.*s ", (int)i,
					       (int)event->fields[i].kind,
					       (int)event->fields[i].length, event->fields[i].text);
		if (event)
			sv_text_format(&found, "%" PRId64 "\n", event->position);
	}
	sv_text_format(&found, "%" PRId64 " skipped; %s", file.extent.skipped, error.text);
	sv_chrome_file_free(&file);
	sv_input_close(&input);
	return found;
}

TEST(layouts_give_what_the_scanner_does)
{
	static const char bytes[] = "{}[]\",:\\ \n0019-.eE\0";
	struct random random = { 1 };

	for (int round = 0; round < 600; round++) {
		char *text = strdup(random_events(&random, 20));
		const size_t whole = strlen(text);
		const size_t length = round % 4 ? whole : random_below(&random, whole);

		for (int i = 0; i < round % 3; i++)
			text[random_below(&random, whole)] = RANDOM_PICK(&random, bytes);

		struct sv_text quick = describe_events(text, length, sv_chrome_file_next),
			       slow = describe_events(text, length, sv_chrome_file_scan);

		assert_string_equal(sv_text_string(&quick), sv_text_string(&slow));
		sv_text_free(&quick);
		sv_text_free(&slow);
		free(text);
	}
}

TEST(more_layouts_than_can_be_learnt_are_still_read)
{
	struct sv_text text = { 0 };

	for (int i = 0; i < 600; i++)
		sv_text_format(&text, "%s{'ph':'X',%*s'key%d':0,'ts':%d,'dur':1}", i ? "," : "[",
			       i % 40, "", i % 300, i);

	struct sv_trace *trace = load_events(sv_text_string(&text), NULL);

	assert_equal(trace->run.metrics->spans.count, 600);
	sv_trace_free(trace);
	sv_text_free(&text);
}

/* Edges in time order, which close out of turn. Most async ids are used once, and some stay open
 * while thousands of others come and go. */
static void add_edges(struct sv_text *text, int count)
{
	static const char *const names[] = { "a", "b", "c", "" };
	struct random random = { 2 };

	for (int i = 0; i < count; i++) {
		sv_text_format(
			text, "{'ph':'%c','name':'%s','ts':%d,'id':%" PRIu32 ",'tid':%" PRIu32 "},",
			"BEbe"[random_below(&random, 4)], RANDOM_PICK(&random, names), i / 2,
			random_below(&random, 3), random_below(&random, 3));
		for (int j = 0; j < 10; j++)
			sv_text_format(text, "{'ph':'%c','ts':%d,'id':'%d.%d'},", j ? 'e' : 'b',
				       i / 2, i, j / 2);
	}
}

TEST(pairing_as_edges_come_agrees_with_sorting_them)
{
	struct sv_text text = { 0 };

	sv_text_add(&text, "[");
	add_edges(&text, 4000);

	struct sv_trace *streamed = load_events(sv_text_string(&text), NULL);

	sv_text_add(&text, "{'ph':'E','ts':9,'tid':9},{'ph':'E','ts':8,'tid':9}");

	struct sv_trace *sorted = load_events(sv_text_string(&text), NULL);

	assert_equal(streamed->restarts, 0);
	assert_equal(sorted->restarts, 1);
	assert_true(strcmp(spans_of(streamed, SV_TRACK_THREAD),
			   spans_of(sorted, SV_TRACK_THREAD)) == 0);
	assert_true(strcmp(spans_of(streamed, SV_TRACK_ASYNC), spans_of(sorted, SV_TRACK_ASYNC)) ==
		    0);
	sv_trace_free(streamed);
	sv_trace_free(sorted);
	sv_text_free(&text);
}

TEST(a_late_begin_finds_an_end_whose_key_was_let_go)
{
	struct sv_text text = { 0 };

	sv_text_add(&text, "[{'ph':'e','name':'late','ts':1,'id':'x'},");
	add_edges(&text, 4000);
	sv_text_add(&text, "{'ph':'b','name':'late','ts':0,'id':'x'}");

	struct sv_trace *trace = load_events(sv_text_string(&text), NULL);

	assert_contains(spans_of(trace, SV_TRACK_ASYNC), "late 0-1");
	sv_trace_free(trace);
	sv_text_free(&text);
}

TEST(many_records_are_listed_by_time_and_then_by_place)
{
	struct random random = { 4 };
	struct sv_text text = { 0 };
	struct sv_record record = { 0 };
	struct sv_error error;
	int64_t time_ns = 0, position = 0;

	for (int i = 0; i < 150000; i++)
		sv_text_format(&text, "%c{'ph':'N','ts':%" PRIu32 "}", i ? ',' : '[',
			       i % 2 ? 7 : random_below(&random, 1000));

	struct sv_trace *trace = load_events(sv_text_string(&text), NULL);
	const struct sv_record_log *log = &trace->store.log;

	assert_equal(sv_log_count(log), 150000);
	for (size_t i = 0; i < 150000; i += 37) {
		assert_true(sv_log_read(log, i, &record, &error));
		assert_true(record.time_ns > time_ns ||
			    (record.time_ns == time_ns && sv_log_note(log, i).position > position));
		time_ns = record.time_ns;
		position = sv_log_note(log, i).position;
	}
	sv_record_release(&record);
	sv_trace_free(trace);
	sv_text_free(&text);
}

/* Of random events, searched after every so many. */
static struct sv_text find_chains(const struct sv_read_settings *settings, struct random random,
				  int64_t every)
{
	struct sv_chain_search search = { 0 };
	struct sv_track_store track_store = { 0 };
	struct sv_text found = { 0 };
	struct sv_error error;

	REQUIRE(sv_chain_search_prepare(&search, settings, &track_store, &error));
	for (int64_t i = 1; i <= 60; i++) {
		const uint32_t name =
			sv_names_add(&track_store.names, &"abc"[random_below(&random, 3)], 1);

		REQUIRE(sv_chain_search_add(
			&search, (struct sv_chain_link){ i, i },
			sv_symbol(name, (enum sv_event_mark)random_below(&random, 2))));
		REQUIRE(i % every || sv_chain_search_run(&search, 0, true));
	}
	REQUIRE(sv_chain_search_run(&search, 0, false));
	for (size_t track = 0; track < track_store.tracks.count; track++)
		for (size_t i = 0; i < track_store.tracks.items[track].spans.count; i++)
			sv_text_format(&found, "%zu:%" PRId64 "-%" PRId64 " ", track,
				       sv_track_span(&track_store.tracks.items[track], i).start_ns,
				       sv_track_span(&track_store.tracks.items[track], i).stop_ns);
	sv_chain_search_free(&search);
	sv_track_store_free(&track_store);
	return found;
}

TEST(chains_are_the_same_however_the_events_come)
{
	static const char *const patterns[] = { "a+*a-",   "a+*b-",   "a+*b+*c-", "a+a+a-",    "a+",
						"a+*b-b-", "b+a+*a-", "a+*c+*a-", "a-*a-*b+b-" };
	struct random random = { 3 };
	size_t bytes = 0;

	for (int round = 0; round < 1000; round++) {
		struct sv_options *options = NULL;

		for (int rule = 0; rule <= round % 3; rule++) {
			char text[32];

			snprintf(text, sizeof(text), "r%d=%s", rule,
				 RANDOM_PICK(&random, patterns));
			options = with_chain(options, text);
		}
		options->reading.chain_skip_any = round % 2;

		struct sv_text whole = find_chains(&options->reading, random, 1000),
			       pieces = find_chains(&options->reading, random, 1 + round % 7);

		assert_string_equal(sv_text_string(&pieces), sv_text_string(&whole));
		bytes += whole.bytes.count;
		sv_text_free(&whole);
		sv_text_free(&pieces);
		sv_options_free(options);
	}
	assert_true(bytes > 10000);
}

/* Calls on two threads, written as they end, with an arrow from one thread's to the other's. */
static void write_calls(const char *name, int count, const char *last)
{
	FILE *file = fopen(scratch_path(name).text, "w");

	REQUIRE(file && fputs("[", file) >= 0);
	for (int i = 0; i < count; i++)
		fprintf(file,
			"{\"ph\":\"%c\",\"id\":%d,\"ts\":%d,\"tid\":%d},"
			"{\"ph\":\"X\",\"name\":\"a\",\"ts\":%d,\"dur\":%d,\"tid\":%d},\n",
			"sf"[i % 2], i / 2, 10 * i + (i ? 10 : 5), i % 2, 10 * i + 10, i % 7,
			i % 2);
	REQUIRE(fprintf(file, "%s]", quoted(last)) > 0 && fclose(file) == 0);
}

TEST(flows_are_counted_past_the_limit_of_a_followed_pipe)
{
	write_calls("calls.json", 30000, "");

	const json_t *whole = json_of("schedview --format json calls.json");
	const struct result followed =
		shell("cat calls.json | schedview -f --keep 1M --format json -");

	assert_equal(integer_at(whole, "spans/flows"), 14999);
	assert_contains(followed.out, "\"flows\": 14999");
	assert_contains(followed.err, "percentiles are unknown");
	assert_null(strstr(followed.err, "flows"));
	/* The first point lies in this span alone. */
	write_calls("calls.json", 30000, "{'ph':'X','name':'main','ts':0,'dur':400000}");
	expect_failure(0, "some flows reach further back than --keep",
		       "cat calls.json | schedview -f --keep 1M -s -");
}

TEST(a_late_first_flow_finds_spans_that_were_folded)
{
	struct sv_text text = { 0 };

	for (int i = 0; i < 50000; i++)
		sv_text_format(&text, "%c{'ph':'X','ts':%d,'dur':1}", i ? ',' : '[', 2 * i);
	sv_text_add(&text, ",{'ph':'s','id':1,'ts':0},{'ph':'f','id':1,'ts':2}]");
	scratch_file("late.json", quoted(sv_text_string(&text)));
	assert_equal(integer_at(json_of("schedview --format json late.json"), "spans/flows"), 1);
	sv_text_free(&text);
}

#define FRAME "{'ph':'X','name':'frame','ts':0,'dur':5}"
#define GATE "schedview --fail-on-miss --deadline frame=1ms "

static const char *with_frame(const char *event)
{
	struct sv_text text = { 0 };

	sv_text_format(&text, "[" FRAME ",\n%s]", event);
	scratch_file("gate.json", quoted(sv_text_string(&text)));
	sv_text_free(&text);
	return "gate.json";
}

TEST(an_end_with_no_begin_stops_the_gate_if_it_may_have_a_deadline)
{
	static const char *const doubtful[] = { "{'ph':'E','name':'frame','ts':9}",
						"{'ph':'E','ts':9}",
						"{'ph':'e','name':'frame','id':1,'ts':9}" };

	for (size_t i = 0; i < SV_COUNT(doubtful); i++) {
		expect_failure(2, "line 2: misses may go unseen: this end has no begin", GATE "%s",
			       with_frame(doubtful[i]));
		assert_string_equal(shell("schedview -s gate.json").err, "");
	}
	output_of(GATE "%s", with_frame("{'ph':'E','name':'linux:schedule','ts':9}"));
}

TEST(a_length_that_cannot_be_read_stops_the_gate)
{
	static const char *const unusable[] = { "1e30", "18446744073709551615", "'5ms'", "[1]" },
				 *const unclosed[] = { "-1", "-1e30", "NaN", "null" };
	char event[100];

	for (size_t i = 0; i < SV_COUNT(unusable); i++) {
		snprintf(event, sizeof(event), "{'ph':'X','name':'frame','ts':1,'dur':%s}",
			 unusable[i]);
		expect_failure(2, "1 unusable record was skipped", GATE "%s", with_frame(event));
		snprintf(event, sizeof(event), "{'ph':'X','name':'frame','ts':1,'dur':%s}",
			 unclosed[i]);
		assert_equal(integer_at(json_of("schedview --format json %s", with_frame(event)),
					"spans/unclosed"),
			     1);
	}
}

TEST(a_chain_that_finds_nothing_says_why)
{
	with_frame("{'ph':'B','name':'a','ts':1},{'ph':'E','ts':2}");
	expect_failure(0, "--chain c found nothing, since no event is b-",
		       "schedview -s --chain 'c=a+*b-' --task c gate.json");
	expect_failure(0, "no event is frame+ (a complete event or an instant is frame!)",
		       "schedview -s --chain 'c=frame+*a-' gate.json");
	expect_failure(2, "misses may go unseen: --chain c found nothing\n",
		       "schedview --fail-on-miss --chain 'c=a-*a+' --deadline '*=1ms' gate.json");
	expect_failure(64, "no span or chain named 'd' was found",
		       "schedview -s --chain 'c=a+*a-' --deadline d=1ms gate.json");
	assert_string_equal(shell("schedview -s --chain 'c=a+*a-' gate.json").err, "");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(layouts_give_what_the_scanner_does),
		cmocka_unit_test(more_layouts_than_can_be_learnt_are_still_read),
		cmocka_unit_test(pairing_as_edges_come_agrees_with_sorting_them),
		cmocka_unit_test(a_late_begin_finds_an_end_whose_key_was_let_go),
		cmocka_unit_test(many_records_are_listed_by_time_and_then_by_place),
		cmocka_unit_test(chains_are_the_same_however_the_events_come),
		cmocka_unit_test(flows_are_counted_past_the_limit_of_a_followed_pipe),
		cmocka_unit_test(a_late_first_flow_finds_spans_that_were_folded),
		cmocka_unit_test(an_end_with_no_begin_stops_the_gate_if_it_may_have_a_deadline),
		cmocka_unit_test(a_length_that_cannot_be_read_stops_the_gate),
		cmocka_unit_test(a_chain_that_finds_nothing_says_why),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
