/* Spans in the reports: deadlines, explanations, tables and selections. */
#include "analysis/spans/drawn_tracks.h"
#include "tests/support/shell.h"
#include "tests/support/trace_events.h"

enum {
	DEEP = 100000
};

/* Five frames 20 ms apart, of 10 ms but for the fourth: its Paint and a new GC make it 18 ms. */
static void write_frames(void)
{
	struct sv_text text = { 0 };

	sv_text_add(&text,
		    "[{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'main'}}");
	for (int i = 0; i < 5; i++) {
		const int at = 20000 * i;

		sv_text_format(&text, ",{'ph':'B','name':'Frame','pid':1,'tid':2,'ts':%d}", at);
		sv_text_format(&text,
			       ",{'ph':'X','name':'Layout','pid':1,'tid':2,'ts':%d,'dur':3000}",
			       at);
		sv_text_format(&text, ",{'ph':'X','name':'Paint','pid':1,'tid':2,'ts':%d,'dur':%d}",
			       at + 3000, i == 3 ? 12000 : 6000);
		sv_text_format(&text,
			       ",{'ph':'X','name':'Raster','pid':1,'tid':2,'ts':%d,'dur':%d}",
			       at + 3000, i == 3 ? 11000 : 1000);
		sv_text_format(&text, ",{'ph':'E','name':'Frame','pid':1,'tid':2,'ts':%d}",
			       at + (i == 3 ? 18000 : 10000));
		sv_text_format(&text, ",{'ph':'i','name':'Shown','pid':1,'tid':3,'ts':%d}",
			       at + 19000 + i);
		sv_text_format(&text,
			       ",{'ph':'C','name':'heap','pid':1,'ts':%d,'args':{'heap':%d.5}}", at,
			       i);
	}
	sv_text_add(
		&text,
		",{'ph':'X','name':'GC','pid':1,'tid':2,'ts':75000,'dur':2000},"
		"{'ph':'s','name':'go','id':1,'pid':1,'tid':2,'ts':1},{'ph':'f','name':'go','id':1,'pid':1,'tid':2,'ts':70000}]");
	scratch_file("frames.json", quoted(sv_text_string(&text)));
	sv_text_free(&text);
}

TEST(a_deadline_makes_spans_jobs)
{
	write_frames();

	const json_t *summary =
		json_of("schedview --format json --deadline 'Frame*=16.7ms' frames.json");

	assert_equal(integer_at(summary, "total_jobs"), 5);
	assert_equal(integer_at(summary, "deadline_misses"), 1);
	assert_equal(ns_at(summary, "tasks/task_1/min_slack"), -1300000);
	assert_equal(ns_at(summary, "response_times/task_1/median"), 10000000);
	assert_contains(
		output_of(
			"schedview --table misses --format csv --deadline Frame=16.7ms frames.json"),
		"1,Frame,4,finished,0.060000000,0.076700000,,0.078000000,0.018000000,0.001300000,1,");
}

TEST(the_gate_judges_spans)
{
	write_frames();
	assert_equal(
		shell("schedview --fail-on-miss --deadline Frame=17.999999ms frames.json").status,
		3);
	assert_equal(shell("schedview --fail-on-miss --deadline Frame=18ms frames.json").status, 0);
	assert_equal(shell("schedview --fail-on-miss --deadline Frame=11ms --to 60ms frames.json")
			     .status,
		     0);
	assert_equal(shell("schedview --fail-on-miss frames.json").status, 2);
	expect_failure(64, "Shown", "schedview --fail-on-miss --deadline Shown=1ms frames.json");
	scratch_file("hung.json", quoted("[{'ph':'B','name':'a','ts':0},{'ph':'i','ts':50}]"));
	assert_equal(shell("schedview --fail-on-miss --deadline a=10us hung.json").status, 3);
}

TEST(a_name_that_is_a_number_keeps_its_own_deadline)
{
	scratch_file(
		"numbers.json",
		quoted("[{'ph':'X','name':'2','ts':0,'dur':9},{'ph':'X','name':'a','ts':10,'dur':1}]"));
	assert_equal(
		integer_at(
			json_of("schedview --format json --deadline a=5us --deadline 2=5us numbers.json"),
			"deadline_misses"),
		1);
}

TEST(an_explanation_names_the_children_that_grew)
{
	write_frames();

	const json_t *why =
		json_of("schedview --explain --format json --deadline Frame=16.7ms frames.json");

	assert_equal(json_array_size(member_at(why, "explanations")), 1);
	assert_string_equal(
		string_at(why, "explanations/0/summary"),
		"It took 18 ms, against 10 ms for a typical one: Paint grew by 6 ms, and GC is new, and took 2 ms.");
	assert_contains(
		output_of("schedview --explain=Frame:1 --deadline Frame=16.7ms frames.json"),
		"no more than is usual");
}

TEST(a_child_is_found_behind_many_descendants)
{
	struct sv_text text = { 0 };

	sv_text_add(
		&text,
		"[{'ph':'X','name':'p','ts':0,'dur':5000},{'ph':'X','name':'busy','ts':0,'dur':1000},"
		"{'ph':'X','name':'overlapping','ts':900,'dur':4000}");
	for (int i = 0; i < 600; i++)
		sv_text_format(&text, ",{'ph':'X','name':'leaf','ts':%d,'dur':1}", i);
	scratch_file("busy.json", quoted(sv_text_string(&text)));
	assert_contains(
		string_at(json_of("schedview --explain --format json --deadline p=1ms busy.json"),
			  "explanations/0/summary"),
		"overlapping took 4 ms, and busy took 1 ms");
	sv_text_free(&text);
}

TEST(chains_take_deadlines_instead_of_the_spans_of_their_name)
{
	write_frames();

	const json_t *summary = json_of(
		"schedview --format json --chain 'Frame=Frame+*Shown!' --deadline Frame=19.002ms frames.json");

	assert_equal(integer_at(summary, "total_jobs"), 5);
	assert_equal(integer_at(summary, "deadline_misses"), 2);
	assert_string_equal(
		output_of(
			"schedview --table chains --format csv --chain 'c=Frame+*Shown!' --min-duration 19.004ms frames.json"),
		"name,start,stop,events\nc,0.080000000,0.099004000,6\n");
}

TEST(the_tables_list_what_is_selected)
{
	write_frames();
	assert_string_equal(
		output_of(
			"schedview --table spans --format csv --from 60ms --to 75ms --min-duration 4ms frames.json"),
		"pid,tid,thread,name,start,stop,depth,self\n1,2,main,Frame,0.060000000,0.078000000,0,0.001000000\n"
		"1,2,main,Paint,0.063000000,0.075000000,1,0.001000000\n1,2,main,Raster,0.063000000,0.074000000,2,0.011000000\n");
	assert_string_equal(
		output_of("schedview --table counters --format csv --from 70ms frames.json"),
		"pid,name,time,value\n1,heap,0.080000000,4.5\n");
	assert_string_equal(
		output_of("schedview --table flows --format csv --task GC frames.json"),
		"name,from_span,from_time,to_span,to_time\ngo,Layout,0.000001000,GC,0.075000000\n");
	assert_equal(integer_at(json_of("schedview --format json --task main frames.json"),
				"spans/count"),
		     21);
	assert_equal(integer_at(json_of("schedview --format json --task 'Pa*' frames.json"),
				"spans/count"),
		     5);
	assert_equal(integer_at(json_of("schedview --format json --task Shown frames.json"),
				"spans/instants"),
		     5);
	expect_failure(64, "no task, thread or span matches",
		       "schedview -s --task absent frames.json");
}

TEST(deep_nesting_is_read_explained_and_exported)
{
	struct sv_text text = { 0 };

	for (int i = 0; i < 2 * DEEP; i++)
		sv_text_format(&text, "%c{'ph':'%c','name':'f','ts':%d}", i ? ',' : '[',
			       i < DEEP ? 'B' : 'E', i);
	scratch_file("deep.json", quoted(sv_text_string(&text)));
	sv_text_free(&text);

	const json_t *summary =
		json_of("schedview --export chrome deep.json | schedview --format json -");

	assert_equal(integer_at(summary, "spans/count"), DEEP);
	assert_equal(ns_at(summary, "spans/by_name/f/self"), (2 * DEEP - 1) * 1000);
	assert_contains(output_of("schedview --table spans --format csv deep.json | tail -1"),
			",99999,");
	assert_string_equal(
		output_of(
			"schedview --explain --format csv --deadline f=1ns deep.json | grep -c 'It took'"),
		"100000\n");
}

TEST(a_hostile_name_stays_text)
{
	static const char *const reports[] = { "-s",
					       "--table spans",
					       "--table counters",
					       "--table events",
					       "--table flows",
					       "--explain",
					       "-p",
					       "--format json",
					       "--table spans --format csv",
					       "--export chrome",
					       "--export svg" };

	scratch_file(
		"hostile.json",
		quoted("[{'ph':'X','name':'=1+1<b>\\u001b[2J\\u009b','ts':0,'dur':9},{'ph':'C','name':'@a\\u001b','ts':0,'args':{'\\u001b':1}},"
		       "{'ph':'s','name':'+x\\u001b','id':1,'ts':0},{'ph':'f','name':'+x\\u001b','id':1,'ts':0},"
		       "{'ph':'M','name':'thread_name','args':{'name':'-2+3<b>\\u001b'}}]"));
	for (size_t i = 0; i < SV_COUNT(reports); i++) {
		const char *out = output_of(
			"schedview --color never --deadline '*=1us' %s hostile.json", reports[i]);

		assert_null(strchr(out, '\x1b'));
		assert_null(strstr(out, "\xc2\x9b"));
		assert_true(*out);
		if (strstr(reports[i], "svg"))
			assert_null(strstr(out, "<b>"));
	}
	assert_contains(output_of("schedview --table spans --format csv hostile.json"),
			",'-2+3<b>\\x1b,'=1+1");
	assert_contains(output_of("schedview --table counters --format csv hostile.json"), ",'@a");
	assert_contains(output_of("schedview --table flows --format csv hostile.json"), "\n'+x");
}

/* Short deadlines and long ones alternate, so each step adds misses among the earlier ones. */
TEST(misses_that_are_placed_in_steps_are_each_on_their_own_row_once)
{
	enum {
		PAIRS = 200,
		PAIR_NS = 10000
	};
	struct sv_text json = { 0 };
	struct sv_drawn_tracks tracks = { 0 };
	struct sv_misses *misses = NULL;
	struct sv_error error;
	struct sv_options *options = sv_options_new(&error);

	for (int i = 0; i < 2 * PAIRS; i++)
		sv_text_format(
			&json,
			"%c{\"name\":\"%s\",\"ph\":\"X\",\"ts\":%d,\"dur\":%d,\"pid\":1,\"tid\":1}",
			i ? ',' : '[', i % 2 ? "inner" : "outer", i / 2 * 10 + i % 2,
			i % 2 ? 3 : 9);
	assert_true(sv_options_set(options, SV_OPTION_DEADLINE, "outer=8us", &error) &&
		    sv_options_set(options, SV_OPTION_DEADLINE, "inner=2us", &error));

	const struct path path = scratch_file("steps.json", sv_text_string(&json));
	struct sv_trace *trace = sv_trace_begin(sv_reader_new(path.text, options, &error), options,
						SV_KEEP_RECORDS, &error);

	while (sv_trace_advance(trace, &error) == SV_STEP_MORE)
		;
	for (int64_t until_ns = 0; until_ns <= (int64_t)PAIRS * PAIR_NS; until_ns += PAIR_NS / 20) {
		trace->run.judged_until_ns = until_ns;
		assert_true(sv_trace_refresh(trace, &error) &&
			    sv_update_tracks(&tracks, &trace->run));
		misses = sv_extend_misses(misses, &trace->run);
		assert_true(misses && sv_place_misses(misses, &trace->run, &tracks));
	}
	assert_equal(sv_misses_of_track(misses, 0)->list.count, 2 * PAIRS);
	for (uint32_t row = 0; row < 2; row++) {
		const struct sv_times *times = sv_misses_of_row(misses, 0, row);

		assert_equal(times->list.count, PAIRS);
		for (int64_t i = 0; i < PAIRS; i++)
			assert_equal(times->list.items[i], i * PAIR_NS + (row ? 3000 : 8000));
	}
	sv_misses_free(misses);
	sv_tracks_free(&tracks);
	sv_trace_free(trace);
	sv_options_free(options);
	sv_text_free(&json);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_deadline_makes_spans_jobs),
		cmocka_unit_test(the_gate_judges_spans),
		cmocka_unit_test(a_name_that_is_a_number_keeps_its_own_deadline),
		cmocka_unit_test(an_explanation_names_the_children_that_grew),
		cmocka_unit_test(a_child_is_found_behind_many_descendants),
		cmocka_unit_test(chains_take_deadlines_instead_of_the_spans_of_their_name),
		cmocka_unit_test(the_tables_list_what_is_selected),
		cmocka_unit_test(deep_nesting_is_read_explained_and_exported),
		cmocka_unit_test(a_hostile_name_stays_text),
		cmocka_unit_test(misses_that_are_placed_in_steps_are_each_on_their_own_row_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
