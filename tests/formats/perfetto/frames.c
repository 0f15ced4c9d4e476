/* Android's frames as jobs, and their explanations. */
#include "tests/formats/perfetto/saved.h"

#include "tests/support/screen.h"

#include <inttypes.h>

struct frame {
	int64_t expected_ms, actual_ms, finish_ms; /* 0 for none; it is due 16 ms after the first */
	const char *verdict;
};

static void save_frames(const struct frame *frames, size_t count)
{
	struct sv_text file = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct frame *frame = &frames[i];

		if (frame->expected_ms)
			protobuf(&file,
				 "1{8=%" PRId64 "000000 76{3{1=%zu 2=%zu 4=9 5'L'}}} 1{8=%" PRId64
				 "000000 76{5{1=%zu}}}",
				 frame->expected_ms, 100 + i, i, frame->expected_ms + 16, 100 + i);
		protobuf(&file, "1{8=%" PRId64 "000000 76{4{1=%zu 2=%zu 4=9 5'L' %s}}}",
			 frame->actual_ms, 200 + i, i, frame->verdict);
		if (frame->finish_ms)
			protobuf(&file, "1{8=%" PRId64 "000000 76{5{1=%zu}}}", frame->finish_ms,
				 200 + i);
	}
	/* The compositor's are no jobs. */
	protobuf(&file, "1{8=400000000 76{2{1=1 2=1 3=5 7=16}}} 1{8=500000000 76{5{1=1}}}");
	save(file);
}

static const json_t *explained(int number)
{
	return member_at(json_of("schedview --explain=Feed:%d --format json t", number),
			 "explanations/0");
}

TEST(android_has_the_last_word_on_a_miss)
{
	static const struct frame frames[] = {
		{ 100, 101, 110, "7=1 9=1" },   /* in time */
		{ 120, 121, 140, "9=4" },       /* late */
		{ 150, 151, 170, "7=1 9=128" }, /* it only queued */
		{ 180, 181, 190, "9=64" },      /* reported */
		{ 0, 200, 250, "9=4" },         /* its prediction had expired */
		{ 300, 301, 0, "7=1" },         /* it has no end */
	};

	save_frames(frames, SV_COUNT(frames));
	assert_string_equal(columns("--absolute --table jobs", "4-8,11"),
			    "finished,0.100000000,0.116000000,0.101000000,0.110000000,0 "
			    "finished,0.120000000,0.136000000,0.121000000,0.140000000,1 "
			    "finished,0.150000000,,0.151000000,0.170000000,0 "
			    "finished,0.180000000,0.196000000,0.181000000,0.190000000,1 "
			    "finished,0.200000000,,0.200000000,0.250000000,0 "
			    "pending,0.300000000,,0.301000000,,0 ");
	assert_equal(integer_at(json_of("schedview --format json t"), "spans/count"), 0);
}

TEST(the_gate_judges_frames_with_no_option)
{
	save(app_trace((struct app_plan){ .markers = true }));
	assert_equal(shell("schedview --fail-on-miss t").status, 3);
	assert_equal(shell("schedview --fail-on-miss --absolute --to 1.06 t").status, 0);
	assert_string_equal(columns("--table misses", "2,3,10"),
			    "Feed,3,0.005600000 Feed,5,0.002600000 Feed,7,0.001600000 ");
}

TEST(layers_get_short_names_of_their_own)
{
	static const char *const layers[] = {
		"TX - com.a.b/com.a.b.Main#12",
		"TX - com.a.b/com.a.b.Main#13",
		"TX - SurfaceView[com.a/com.a.Game]#0",
		"TX - Surface(name=Task=1)/@0x5 - animation-leash of app_transition#0",
		"",
	};
	struct sv_text file = { 0 };

	for (size_t i = 0; i < SV_COUNT(layers); i++)
		protobuf(&file, "1{8=%zu 76{4{1=%zu 2=1 4=9 5'%s'}}}", i, i, layers[i]);
	save(file);
	assert_string_equal(columns("--table tasks", "2"),
			    "Main Main (2) SurfaceView[Game] app_transition frames ");
}

TEST(a_frame_is_explained_by_its_threads_with_or_without_markers)
{
	for (int markers = 0; markers < 2; markers++) {
		save(app_trace((struct app_plan){ .compact = true, .markers = markers }));
		assert_string_equal(string_at(explained(3), "root_cause"), "overrun");
		assert_string_equal(string_at(explained(3), "culprit"), "demo.app");
		assert_contains(string_at(explained(3), "summary"),
				markers ? "the main thread grew by 15 ms, of which 15 ms in layout"
					: "the main thread grew by 15 ms;");
		assert_contains(string_at(explained(3), "running_text"),
				"demo.app (nice 0) ran for 17.95 ms at 1800 of 1800 MHz");
		assert_string_equal(string_at(explained(5), "root_cause"), "preempted");
		assert_string_equal(string_at(explained(5), "culprit"), "hog");
		assert_contains(string_at(explained(5), "running_text"), "waited 12 ms behind hog");
		assert_string_equal(string_at(explained(7), "root_cause"), "unknown");
		assert_contains(string_at(explained(7), "summary"), "the GPU grew by 11 ms");
		assert_equal(count_of(string_at(explained(7), "running_text"), "inferred"),
			     !markers);
	}
}

static void add_actual(struct sv_text *file, int token, int64_t start_ms, int64_t finish_ms)
{
	protobuf(file,
		 "1{8=%" PRId64 "000000 76{4{1=%d 2=%d 4=100 5'Feed'}}} 1{8=%" PRId64
		 "000000 76{5{1=%d}}}",
		 start_ms, token, token, finish_ms, token);
}

/* The main thread works until RenderThread, which then works for 2 ms, wakes it. */
static void add_drawing(struct bundle *cpu, int64_t from_ms, int64_t handed_ms)
{
	const int64_t handed_ns = handed_ms * 1000000;

	bundle_switch(cpu, from_ms * 1000000, 0, THREAD_APP);
	bundle_waking(cpu, handed_ns - 2, THREAD_RENDER, 0);
	bundle_switch(cpu, handed_ns - 1, 1, THREAD_RENDER);
	bundle_waking(cpu, handed_ns, THREAD_APP, 0);
	bundle_switch(cpu, handed_ns + 2000000, 1, THREAD_APP);
	bundle_switch(cpu, handed_ns + 2000001, 1, 0);
}

/* Android 12 starts each frame at its vsync. The third starts before the second is handed over, and
 * the fourth is an animation of RenderThread's. */
TEST(handovers_go_to_frames_in_their_order)
{
	struct sv_text file = { 0 };
	struct bundle cpu = { 0, .compact = true };

	bundle_switch(&cpu, 0, 0, 0);
	add_drawing(&cpu, 11, 14);
	add_drawing(&cpu, 31, 60);
	add_drawing(&cpu, 63, 66);
	bundle_switch(&cpu, 81000000, 0, THREAD_RENDER);
	bundle_switch(&cpu, 85000000, 1, 0);
	bundle_switch(&cpu, 99000000, 0, 0);
	bundle_flush(&cpu, &file, "");
	add_actual(&file, 1, 10, 17);
	add_actual(&file, 2, 30, 63);
	add_actual(&file, 3, 46, 69);
	add_actual(&file, 4, 80, 86);
	save(file);
	assert_contains(string_at(explained(2), "running_text"), "The main thread took 30 ms");
	assert_contains(string_at(explained(3), "running_text"), "The main thread took 20 ms");
	assert_contains(string_at(explained(3), "running_text"), "RenderThread took 2 ms");
	assert_contains(string_at(explained(4), "running_text"), "RenderThread took 5 ms");
}

/* The only frame is 2 ms late. Its main thread works for 14 ms, and is preempted for 1 ms. */
TEST(a_delay_that_is_less_than_the_lateness_and_the_work_is_no_cause)
{
	struct sv_text file = { 0 };
	struct bundle cpu = { 0, .compact = true };

	bundle_switch(&cpu, 0, 0, 0);
	bundle_switch(&cpu, 10000000, 0, THREAD_APP);
	bundle_switch(&cpu, 15000000, 0, THREAD_HOG);
	add_drawing(&cpu, 16, 25);
	bundle_switch(&cpu, 99000000, 0, 0);
	bundle_flush(&cpu, &file, "");
	protobuf(&file, "1{8=10000000 76{3{1=7 2=1 4=100 5'Feed'}}} 1{8=26000000 76{5{1=7}}}");
	add_actual(&file, 1, 10, 28);
	save(file);
	assert_string_equal(string_at(explained(1), "root_cause"), "own_work");
}

TEST(markers_alone_name_the_span_that_grew)
{
	save(app_trace((struct app_plan){ .markers = true, .no_schedule = true }));
	assert_contains(string_at(explained(3), "summary"), "of which 15 ms in layout");
	assert_equal(integer_at(explained(3), "certain"), 0);
	assert_contains(string_at(explained(5), "summary"),
			"RenderThread grew by 12 ms, of which 12 ms in DrawFrames 505");
}

TEST(a_late_start_is_followed_back_to_the_frame_ahead)
{
	static const struct frame frames[] = {
		{ 100, 100, 105, "7=1" }, { 120, 120, 180, "9=64" }, { 136, 180, 185, "9=64" },
		{ 200, 200, 205, "7=1" }, { 220, 260, 265, "9=64" },
	};

	save_frames(frames, SV_COUNT(frames));
	assert_string_equal(
		output_of(
			"schedview --explain --format json t | grep '\"culprit_job\"' | grep -o 'culprit_job\": [0-9]*' | cut -d' ' -f2 | xargs"),
		"2 2 5\n");
}

TEST(a_summary_gives_each_cause_with_no_store)
{
	save(app_trace((struct app_plan){ .markers = true }));

	const json_t *findings = json_of("schedview --table findings --format json t");

	assert_string_equal(string_at(findings, "0/culprit"), "demo.app");
	assert_string_equal(string_at(findings, "1/culprit"), "hog");
	assert_contains(string_at(findings, "2/summary"), "the GPU grew by 11 ms");
	assert_contains(output_of("schedview -s t | xargs"), "hog (FIFO 50) outranked it");
}

TEST(runs_are_compared_and_exported_by_their_frames)
{
	save(app_trace((struct app_plan){ .markers = true }));
	output_of("cp t before");
	save(app_trace((struct app_plan){ .compact = true }));
	assert_contains(output_of("schedview --diff before t --format csv"),
			"deadline_misses,Feed,3,3,0");
	assert_contains(output_of("schedview --export svg t"), "Feed");
	assert_equal(integer_at(json_of("schedview --export chrome t | schedview --format json -"),
				"spans/async_by_name/Feed/count"),
		     APP_FRAMES);
}

TEST(one_key_goes_to_the_first_late_frame)
{
	struct screen *screen = screen_open(sample_path("perfetto/app.perfetto-trace").text, NULL);

	screen_press(screen, "e");
	assert_shows(screen, "Feed job 3 missed by 5.6 ms");
	screen_press(screen, "e");
	assert_shows(screen, "cause: preempted");
	screen_press(screen, "e");
	assert_shows(screen, "Feed stages");
	screen_close(screen);
}

TEST(the_sample_is_the_one_that_is_written_here)
{
	save(app_trace((struct app_plan){ .compact = true, .markers = true }));
	output_of("cmp t '%s'", sample_path("perfetto/app.perfetto-trace").text);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(android_has_the_last_word_on_a_miss),
		cmocka_unit_test(the_gate_judges_frames_with_no_option),
		cmocka_unit_test(layers_get_short_names_of_their_own),
		cmocka_unit_test(a_frame_is_explained_by_its_threads_with_or_without_markers),
		cmocka_unit_test(handovers_go_to_frames_in_their_order),
		cmocka_unit_test(a_delay_that_is_less_than_the_lateness_and_the_work_is_no_cause),
		cmocka_unit_test(markers_alone_name_the_span_that_grew),
		cmocka_unit_test(a_late_start_is_followed_back_to_the_frame_ahead),
		cmocka_unit_test(a_summary_gives_each_cause_with_no_store),
		cmocka_unit_test(runs_are_compared_and_exported_by_their_frames),
		cmocka_unit_test(one_key_goes_to_the_first_late_frame),
		cmocka_unit_test(the_sample_is_the_one_that_is_written_here),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
