/* The rules of Trace Event JSON, and the quirks of those who write it. */
#include "tests/support/shell.h"
#include "tests/support/trace_events.h"

#include <stdlib.h>

static const struct sv_span_metrics *figures(const struct sv_trace *trace)
{
	return &trace->run.metrics->spans;
}

TEST(times_are_exact_in_every_spelling)
{
	check_threads("[{'ph':'X','name':'a','ts':1750000000123456.001,'dur':0.1}]",
		      "a 1750000000123456.001-1750000000123456.101/0.1@0");
	check_threads("[{'ph':'X','name':'a','ts':'-1.5e1','dur':'2.0005'}]",
		      "a -15--12.999/2.001@0");
	check_threads("[{'ph':'X','name':'a','ts':456424.24799999996,'dur':1}]",
		      "a 456424.248-456425.248/1@0");
	check_threads(
		"{'displayTimeUnit':'ns','traceEvents':[{'ph':'X','name':'a','ts':1,'dur':2}]}",
		"a 1-3/2@0");

	struct sv_options *options = OPTIONS("time-unit", "ms");
	struct sv_trace *trace = load_events("[{'ph':'X','name':'a','ts':1,'dur':2}]", options);

	assert_string_equal(spans_of(trace, SV_TRACK_THREAD), "a 1000-3000/2000@0");
	sv_trace_free(trace);
	sv_options_free(options);
}

TEST(the_trace_runs_from_the_earliest_event_to_the_latest_end)
{
	struct sv_trace *trace =
		load_events("[{'ph':'M','name':'x','ts':0},{'ph':'M','ts':9999},"
			    "{'ph':'b','ts':1},{'ph':'i','ts':30},{'ph':'X','ts':20,'dur':50}]",
			    NULL);
	const struct sv_totals *totals = sv_metrics_totals(trace->run.metrics);

	assert_equal(totals->origin_ns, 20000);
	assert_equal(totals->duration_ns, 50000);
	assert_equal(totals->deadline_misses, SV_UNKNOWN);
	assert_equal(totals->context_switches, SV_UNKNOWN);
	sv_trace_free(trace);
}

TEST(useless_records_are_skipped_and_are_no_damage)
{
	struct sv_trace *trace = load_events(
		"[{},{'ph':'?','ts':1},{'ph':'odd','ts':1},{'ph':'X'},{'ph':'X','ts':NaN},7,{'ph':1,'ts':1},"
		"{'ph':'s','ts':1},{'ph':'e','ts':1,'id2':{}},{'ph':'M'},{'ph':'N','ts':1},{'ph':'P','ts':1}]",
		NULL);
	const struct sv_metrics *metrics = trace->run.metrics;

	assert_equal(metrics->totals.records, 12);
	assert_equal(metrics->totals.skipped_records, 7);
	assert_true(metrics->totals.complete);
	assert_equal(metrics->event_counts.count, 5);
	assert_equal(trace->run.track_store.tracks.count, 0);
	sv_trace_free(trace);
}

TEST(threads_are_told_apart_as_text)
{
	check_events(
		"[{'ph':'B','ts':1},{'ph':'B','ts':1,'pid':7},{'ph':'B','ts':1,'pid':'7','tid':'\\u0037'},"
		"{'ph':'B','ts':1,'pid':7,'tid':0},{'ph':'B','ts':1,'pid':7,'tid':'07'},"
		"{'ph':'B','ts':1,'pid':'','tid':-1},{'ph':'B','ts':1,'pid':7,'tid':18446744073709551615}]",
		"0/0, 7/7, 7/0, 7/07, /-1, 7/18446744073709551615", tracks_of);
}

TEST(a_whole_number_is_one_id_however_it_is_written)
{
	check_events(
		"[{'ph':'B','ts':1,'pid':10,'tid':-2},{'ph':'B','ts':1,'pid':1E+1,'tid':-2.0},"
		"{'ph':'B','ts':1,'pid':10,'tid':'-2.0'},{'ph':'B','ts':1,'pid':10,'tid':2.5}]",
		"10/-2, 10/-2.0, 10/2.5", tracks_of);
	check_events("[{'ph':'b','name':'a','id':7,'ts':0},{'ph':'e','id':7.0,'ts':1}]", "a 0-1",
		     spans_of, SV_TRACK_ASYNC);
}

TEST(spans_nest_whatever_their_order_in_the_file)
{
	check_threads(
		"[{'ph':'X','name':'tail','ts':70,'dur':30},{'ph':'X','name':'head','ts':0,'dur':2},"
		"{'ph':'E','ts':100},{'ph':'B','name':'whole','ts':0}]",
		"whole 0-100/68@0 head 0-2/2@1 tail 70-100/30@1");
	check_threads("[{'ph':'X','name':'b','ts':0,'dur':5},{'ph':'X','name':'a','ts':0,'dur':5}]",
		      "b 0-5/0@0 a 0-5/5@1");
}

TEST(overlapping_spans_stay_whole)
{
	check_threads("[{'ph':'X','name':'p','ts':0,'dur':20},{'ph':'X','name':'a','ts':1,'dur':9},"
		      "{'ph':'X','name':'b','ts':5,'dur':10}]",
		      "p 0-20/6@0 a 1-10/9@1 b 5-15/10@1");
}

TEST(an_end_closes_by_name_or_else_the_latest)
{
	check_threads(
		"[{'ph':'B','name':'a','ts':0},{'ph':'B','name':'b','ts':1,'cat':'x'},"
		"{'ph':'B','name':'c','ts':2},{'ph':'E','name':'linux:schedule','ts':3},"
		"{'ph':'E','name':'b','ts':4,'cat':'y'},{'ph':'E','ts':5},{'ph':'E','ts':6},{'ph':'E','ts':7}]",
		"a 0-6/2@0 b 1-4/3@1 c 2-5/3@1");
	check_threads(
		"[{'ph':'E','name':'a','ts':1},{'ph':'B','name':'a','ts':1},{'ph':'B','name':'a','ts':2},"
		"{'ph':'E','name':'a','ts':2},{'ph':'E','name':'a','ts':3,'tid':9}]",
		"a 1-?/?@0 a 2-2/0@0");
}

TEST(unclosed_spans_are_left_out_of_the_figures)
{
	struct sv_trace *trace = load_events(
		"[{'ph':'X','name':'a','ts':0},{'ph':'X','name':'a','ts':1,'dur':-1},{'ph':'E','name':'a','ts':2},"
		"{'ph':'B','name':'a','ts':0,'dur':0,'tid':2},{'ph':'X','name':'a','ts':3,'dur':4}]",
		NULL);

	assert_equal(figures(trace)->unclosed, 3);
	assert_equal(figures(trace)->count, 1);
	assert_equal(figures(trace)->threads, 2);
	assert_equal(figures(trace)->rows.items[0].total_ns, 4000);
	sv_trace_free(trace);
}

TEST(instants_go_by_their_scope)
{
	struct sv_trace *trace = load_events(
		"[{'ph':'i','ts':0,'pid':1,'tid':2},{'ph':'I','ts':0,'pid':1,'s':'p'},{'ph':'R','ts':0,'pid':1,'tid':2},"
		"{'ph':'i','ts':0,'s':'g'},{'ph':'n','ts':0,'id':1,'pid':1,'cat':'net'},{'ph':'T','ts':0,'id':1,'pid':1,'cat':'net'}]",
		NULL);

	assert_string_equal(tracks_of(trace),
			    "1/2, 1/process instants, /global instants, 1/net steps");
	assert_equal(figures(trace)->instants, 4);
	assert_equal(figures(trace)->threads, 0);
	sv_trace_free(trace);
}

#define check_async(text, expected) check_events(text, expected, spans_of, SV_TRACK_ASYNC)

TEST(async_spans_pair_by_key_and_name)
{
	check_async(
		"[{'ph':'b','name':'a','id':'0x0','ts':0},{'ph':'b','name':'b','id':'0x0','ts':1},"
		"{'ph':'b','name':'c','id':'0x0','ts':2},{'ph':'e','name':'b','id':0,'ts':4,'pid':5},"
		"{'ph':'e','name':'a','id':'0','ts':3}]",
		"a 0-3 b 1-4 c 2-?");
	check_async("[{'ph':'b','name':'a','id':'0xFFFFFFFFFFFFFFFF','cat':'x','ts':0},"
		    "{'ph':'e','id':18446744073709551615,'cat':'y','ts':1},"
		    "{'ph':'e','id':18446744073709551615,'cat':'x','scope':'s','ts':2},"
		    "{'ph':'F','id':18446744073709551615,'cat':'x','ts':3},"
		    "{'ph':'e','id':'0x1FFFFFFFFFFFFFFFF','cat':'x','ts':4},"
		    "{'ph':'e','id2':{'global':18446744073709551615},'cat':'x','ts':5}]",
		    "a 0-5");
	check_async(
		"[{'ph':'S','name':'a','id2':{'local':1},'pid':1,'ts':0},{'ph':'F','id2':{'local':1},'pid':2,'ts':1},"
		"{'ph':'F','id':1,'pid':1,'ts':2},{'ph':'F','id2':{'local':1},'pid':1,'tid':3,'ts':3}]",
		"a 0-3");
}

static int64_t async_self_us(const char *file, const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "spans/async_by_name/%s/self", name);
	return ns_at(json_of("schedview --format json %s", file), path) / 1000;
}

/* Each is a phase, a name and a time in microseconds, such as "ba0"; a capital name has another id.
 */
static int64_t self_of_a(const char *edges)
{
	struct sv_text text = { 0 };

	for (const char *at = edges; *at; at += strspn(at, " ")) {
		const int digits = (int)strspn(at + 2, "0123456789");

		sv_text_format(&text, "{'ph':'%c','name':'%c','id':%d,'ts':%.*s}\n", at[0], at[1],
			       at[1] < 'a', digits, at + 2);
		at += 2 + digits;
	}
	scratch_file("async.json", quoted(sv_text_string(&text)));
	sv_text_free(&text);
	return async_self_us("async.json", "a");
}

TEST(async_spans_of_one_key_nest)
{
	assert_equal(self_of_a("ba2 ea5 ba1 ea7 ba0 ea10"), 10);
	assert_equal(self_of_a("ba0 bb1 bc2 ec3 eb4 bb6 eb8 ea10"), 5);
	assert_equal(self_of_a("ba0 bB1 eB4 ea10"), 10);
	assert_equal(self_of_a("bb0 ba1 bc2 ec3 ea5"), 3);
	/* Overlapping children, and a span that outlasts it. */
	assert_equal(self_of_a("ba0 bb1 bc2 eb4 ec6 ea10"), 5);
	assert_equal(self_of_a("ba0 bb5 ea10 eb12"), 10);
	/* Equal times, in either order. */
	assert_equal(self_of_a("bb0 eb4 ba0 ea10"), 6);
	assert_equal(self_of_a("ba0 ea10 bb0 eb4"), 6);
	assert_equal(self_of_a("ba0 bb6 eb10 ea10"), 6);
	assert_equal(self_of_a("ba0 ea10 bb6 eb10"), 6);
	assert_equal(self_of_a("bb0 eb10 ba3 ea10 bc8 ec10"), 5);
}

/* Fills [start, stop) with nested calls, as X events and as async ones, each parent first. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes five deep */
static void add_calls(struct sv_text *text, struct random *random, int depth, int64_t start_us,
		      int64_t stop_us)
{
	for (int64_t from_us = start_us, to_us; depth < 5 && from_us < stop_us; from_us = to_us) {
		to_us = random_between(random, from_us + 1, sv_min(stop_us, from_us + 40));
		if (random_chance(random, 0.3) || to_us - from_us == stop_us - start_us)
			continue;
		sv_text_format(text,
			       "{'ph':'X','name':'d%d','ts':%" PRId64 ",'dur':%" PRId64 "}\n"
			       "{'ph':'b','name':'d%d','id':1,'ts':%" PRId64 "}\n"
			       "{'ph':'e','name':'d%d','id':1,'ts':%" PRId64 "}\n",
			       depth, from_us, to_us - from_us, depth, from_us, depth, to_us);
		add_calls(text, random, depth + 1, from_us, to_us);
	}
}

TEST(async_self_times_are_those_of_the_same_spans_on_a_thread)
{
	struct sv_text text = { 0 };

	add_calls(&text, &(struct random){ 1 }, 0, 0, 100000);
	scratch_file("calls.json", quoted(sv_text_string(&text)));

	const json_t *spans = member_at(json_of("schedview --format json calls.json"), "spans");

	assert_true(integer_at(spans, "async") > 16384);
	assert_true(json_equal(member_at(spans, "async_by_name"), member_at(spans, "by_name")));
	sv_text_free(&text);
}

#define SPANS                                                                                      \
	"{'ph':'X','name':'outer','ts':0,'dur':20},{'ph':'X','name':'inner','ts':0,'dur':10},"     \
	"{'ph':'X','name':'next','ts':30,'dur':10},{'ph':'X','name':'child','ts':30,'dur':5},"     \
	"{'ph':'X','name':'last','ts':50,'dur':10}]"

TEST(flows_bind_to_spans)
{
	check_events("[{'ph':'f','id':1,'ts':25},{'ph':'s','id':1,'ts':10}," SPANS, "inner>next",
		     flows_of);
	check_events(
		"[{'ph':'s','id':1,'ts':11},{'ph':'t','id':1,'ts':30},{'ph':'f','bp':'e','id':1,'ts':60}," SPANS,
		"outer>child child>last", flows_of);
	check_events("[{'ph':'s','id':1,'ts':0},{'ph':'f','id':1,'ts':29.999999}," SPANS,
		     "inner>next", flows_of);
	check_events(
		"[{'ph':'s','id':1,'ts':0},{'ph':'t','id':1,'ts':25},{'ph':'f','id':1,'ts':50}," SPANS,
		"", flows_of);
}

TEST(flow_keys_are_freed_and_replaced)
{
	check_events(
		"[{'ph':'t','id':1,'ts':0},{'ph':'f','id':1,'ts':1},{'ph':'s','id':1,'ts':2},{'ph':'s','id':1,'ts':15},"
		"{'ph':'f','id':1,'name':'other','ts':16},{'ph':'f','id':1,'cat':'other','ts':16},"
		"{'ph':'f','id':1,'ts':45},{'ph':'f','id':1,'ts':46}," SPANS,
		"outer>last", flows_of);
}

TEST(spans_are_joined_by_bind_id)
{
	check_events(
		"[{'ph':'X','name':'d','ts':9,'dur':1,'bind_id':16,'flow_in':true},"
		"{'ph':'X','name':'z','ts':0,'dur':1,'bind_id':16,'flow_in':true},"
		"{'ph':'X','name':'a','ts':1,'dur':1,'bind_id':'0x10','flow_out':true},"
		"{'ph':'B','name':'b','ts':3,'bind_id':16,'flow_in':true,'flow_out':true},{'ph':'E','ts':4,'args':{'a':1}},"
		"{'ph':'X','name':'c','ts':5,'dur':1,'bind_id':16,'flow_in':true,'flow_out':false}]",
		"a>b b>c b>d", flows_of);
}

TEST(each_numeric_member_of_a_counter_is_a_series)
{
	struct sv_trace *trace = load_events(
		"[{'ph':'C','name':'m','ts':2,'tid':1,'args':{'m':1,'used':'2.5','word':'x','no':nan,'yes':true}},"
		"{'ph':'C','name':'m','ts':1,'tid':2,'args':{'m':3,'value':4}},"
		"{'ph':'C','name':'m','ts':1,'id':'0xa','args':{'used':5}},{'ph':'C','name':'m','ts':1,'args':[1]}]",
		NULL);
	const struct sv_track *tracks = trace->run.track_store.tracks.items;

	assert_string_equal(tracks_of(trace), "0/m, 0/m used, 0/m #2, 0/m[10] used");
	assert_equal(figures(trace)->counter_samples, 5);
	assert_true(sv_track_sample(&tracks[0], 0).value == 3);
	assert_true(sv_track_sample(&tracks[1], 0).value == 2.5);
	sv_trace_free(trace);
}

TEST(the_last_metadata_wins_wherever_it_stands)
{
	struct sv_trace *trace = load_events(
		"[{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'old'}},{'ph':'B','ts':1,'pid':1,'tid':2},"
		"{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'new'}},"
		"{'ph':'M','name':'thread_name','pid':1,'tid':3,'args':{'name':'idle'}},"
		"{'ph':'M','name':'process_name','pid':1,'args':{'name':'python'}},"
		"{'ph':'M','name':'process_labels','pid':1,'args':{'labels':'GPU 0'}},"
		"{'ph':'M','name':'process_sort_index','pid':1,'args':{'sort_index':-4}},"
		"{'ph':'M','name':'thread_sort_index','pid':1,'tid':2,'args':{'sort_index':'7'}},{'ph':'M','name':'thread_name'}]",
		NULL);

	assert_string_equal(tracks_of(trace), "python (GPU 0)/new");
	assert_equal(trace->run.track_store.groups.items[0].order, -4);
	assert_equal(trace->run.track_store.tracks.items[0].heading.order, 7);
	sv_trace_free(trace);
}

TEST(a_thread_name_may_be_filed_under_its_tid)
{
	check_events(
		"[{'ph':'M','name':'thread_name','pid':9,'args':{'name':'work'}},{'ph':'B','ts':1,'pid':1,'tid':9}]",
		"1/work", tracks_of);
}

TEST(names_become_valid_text)
{
	check_threads("[{'ph':'X','name':'a\xff\x01\\q\\u0000\\ud83d\\ude00','ts':0,'dur':1}]",
		      "a\xef\xbf\xbd\x01\\q\xef\xbf\xbd\xf0\x9f\x98\x80 0-1/1@0");

	struct sv_trace *trace = load_events(
		"[{'ph':'X','name':'\xfe','ts':0,'dur':1},{'p\\u0068':'\\u0058','name':'\xff','ts':2,'dur':1}]",
		NULL);

	assert_equal(figures(trace)->rows.count, 1);
	assert_equal(figures(trace)->rows.items[0].durations.count, 2);
	sv_trace_free(trace);
}

TEST(records_are_read_back_in_time_order)
{
	struct sv_trace *trace = load_events(
		"[{'ph':'E','ts':7,'args':{'b':3,'c':4}},{'ph':'B','ts':5,'args':{'a':1,'b':2}},{'ph':'M','ts':99}]",
		NULL);
	const struct sv_record_log *log = &trace->store.log;
	struct sv_record record = { 0 };
	struct sv_field args;
	struct sv_error error;

	assert_equal(sv_log_count(log), 3);
	for (size_t i = 3; i-- > 0;) {
		assert_true(sv_log_read(log, i, &record, &error));
		assert_equal(*sv_record_type(&record), "BME"[i]);
		assert_equal(sv_record_time(&record), i == 2 ? 2000 : 0);
	}
	assert_true(sv_record_field(&record, "args", &args));
	assert_string_equal(args.text, quoted("{'a': 1, 'b': 2}"));
	assert_true(log->read_back(
		log->source, sv_track_span(&trace->run.track_store.tracks.items[0], 0).position,
		&record, &error));
	assert_true(sv_record_field(&record, "args", &args));
	assert_string_equal(args.text, quoted("{'b': 3, 'c': 4, 'a': 1}"));
	sv_record_release(&record);
	sv_trace_free(trace);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(times_are_exact_in_every_spelling),
		cmocka_unit_test(the_trace_runs_from_the_earliest_event_to_the_latest_end),
		cmocka_unit_test(useless_records_are_skipped_and_are_no_damage),
		cmocka_unit_test(threads_are_told_apart_as_text),
		cmocka_unit_test(a_whole_number_is_one_id_however_it_is_written),
		cmocka_unit_test(spans_nest_whatever_their_order_in_the_file),
		cmocka_unit_test(overlapping_spans_stay_whole),
		cmocka_unit_test(an_end_closes_by_name_or_else_the_latest),
		cmocka_unit_test(unclosed_spans_are_left_out_of_the_figures),
		cmocka_unit_test(instants_go_by_their_scope),
		cmocka_unit_test(async_spans_pair_by_key_and_name),
		cmocka_unit_test(async_spans_of_one_key_nest),
		cmocka_unit_test(async_self_times_are_those_of_the_same_spans_on_a_thread),
		cmocka_unit_test(flows_bind_to_spans),
		cmocka_unit_test(flow_keys_are_freed_and_replaced),
		cmocka_unit_test(spans_are_joined_by_bind_id),
		cmocka_unit_test(each_numeric_member_of_a_counter_is_a_series),
		cmocka_unit_test(the_last_metadata_wins_wherever_it_stands),
		cmocka_unit_test(a_thread_name_may_be_filed_under_its_tid),
		cmocka_unit_test(names_become_valid_text),
		cmocka_unit_test(records_are_read_back_in_time_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
