/* When the gate trips on a job or a span that is still open. */
#include "tests/support/following.h"
#include "tests/support/kernel.h"
#include "tests/support/qemu_log.h"
#include "tests/support/recording.h"
#include "tests/support/script.h"
#include "tests/support/unit.h"

enum {
	NOT_TRIPPED = -1
};

/* The number of the job that trips the gate on the files that are followed. Takes the options over.
 */
static int64_t tripping_job(struct following *following, struct sv_options *options)
{
	feed_at_once(following,
		     &(struct sv_follow_plan){ options, SV_KEEP_METRICS, 0, &following->gate });

	const int64_t job = following->gate.tripped ? (int64_t)following->gate.job : NOT_TRIPPED;

	assert_false(following->follower->trace->ended);
	clear_following(following);
	sv_options_free(options);
	return job;
}

static int64_t in_file(struct path path, struct sv_options *options)
{
	struct following following = { 0 };

	add_writer(&following, path.text, BY_FILE);
	return tripping_job(&following, options);
}

static int64_t in_schedsim(const char *records)
{
	return in_file(scratch_file("run.json", records),
		       OPTIONS("time-unit", "ms", "deadline", "1=2ms"));
}

TEST(a_schedsim_job_is_late_once_any_record_is_past_its_deadline)
{
	assert_equal(in_schedsim(SCRIPT(JOB(0, 1, 1), ARRIVE(10, 1), ARRIVE(12, 2))), NOT_TRIPPED);
	assert_equal(in_schedsim(SCRIPT(JOB(0, 1, 1), ARRIVE(10, 1), ARRIVE(12.001, 2))), 2);
}

/* Job 2 of task 7 is released at 0, dispatched on processor 0, and due at 10 ms. */
static int64_t in_litmus(const char *script)
{
	struct recording recording = { 0 };
	struct following following = { 0 };

	recording_script(&recording,
			 "0 name 7 a; 0 params 7 5 10 0; 1 name 8 b; 1 params 8 5 100 1;"
			 "1 sys -1 0; 0 release 0 7 2 10; 0 to 0 7 2;"
			 "1 release 0 8 2 100; 1 to 1 8 2");
	recording_script(&recording, script);
	recording_save(&recording, "open", "x");
	recording_free(&recording);
	add_writer(&following, scratch_path("open/st-x-0.bin").text, BY_FILE);
	add_writer(&following, scratch_path("open/st-x-1.bin").text, BY_FILE);
	return tripping_job(&following, NULL);
}

TEST(a_litmus_job_is_late_once_no_file_can_hold_a_timely_completion)
{
	/* Processor 0's file may only be lagging. */
	assert_equal(in_litmus("1 done 20 8 2"), NOT_TRIPPED);
	/* Every file has passed the deadline. */
	assert_equal(in_litmus("0 away 2 7 2; 1 away 11 8 2; 0 to 12 8 2"), 2);
	assert_equal(in_litmus("0 away 2 7 2; 1 away 9 8 2; 0 to 12 8 2"), NOT_TRIPPED);
	/* The job itself is seen after it, while processor 1 is quiet. */
	assert_equal(in_litmus("0 away 11 7 2"), 2);
	/* Its task is seen after it, but in the next job. */
	assert_equal(in_litmus("0 away 2 7 2; 0 release 10 7 3 20; 0 to 11 7 3"), NOT_TRIPPED);
}

#define EVENT(phase, name, thread, us, more)                                                       \
	"{\"ph\":\"" phase "\",\"name\":\"" name "\",\"pid\":1,\"tid\":" #thread                   \
	",\"ts\":" #us more "},\n"
#define BEGIN_FRAME(thread, us) EVENT("B", "frame", thread, us, "")
#define WORK(thread, us, length) EVENT("X", "work", thread, us, ",\"dur\":" #length)

static int64_t in_chrome(const char *events)
{
	return in_file(scratch_file("run.json", events), OPTIONS("deadline", "frame=10ms"));
}

TEST(a_json_span_is_late_once_an_event_begins_past_its_deadline)
{
	assert_equal(in_chrome("[" BEGIN_FRAME(1, 0) WORK(2, 10000, 1)), NOT_TRIPPED);
	assert_equal(in_chrome("[" BEGIN_FRAME(1, 0) WORK(2, 10001, 1)), 1);
	/* A file that is sorted by starts has yet to get to the frame's end. */
	assert_equal(in_chrome("[" BEGIN_FRAME(1, 0) WORK(2, 5, 50000)), NOT_TRIPPED);
	/* A parent that is written at its end is no step back, and a small one is a race. */
	assert_equal(in_chrome("[" BEGIN_FRAME(1, 0) WORK(2, 20000, 1) WORK(2, 5, 20000)), 1);
	assert_equal(in_chrome("[" BEGIN_FRAME(1, 0) WORK(2, 20000, 1) WORK(3, 19900, 1)), 1);
}

TEST(where_each_thread_has_a_buffer_only_its_own_events_make_a_span_late)
{
	assert_equal(in_chrome("[" BEGIN_FRAME(1, 5000) WORK(2, 0, 1) WORK(2, 90000, 1)),
		     NOT_TRIPPED);
	assert_equal(in_chrome("[" BEGIN_FRAME(1, 5000) WORK(2, 0, 1) WORK(1, 15001, 1)), 1);
}

static void tick_until(struct qemu_log *log, uint64_t time_ns, size_t bytes)
{
	do
		qemu_event(log, Q_TICK, time_ns, "");
	while (log->text.bytes.count < bytes);
}

/* The second request is due at 13 us. The log has that size when it gets there, and when it stops.
 */
static int64_t in_qemu(uint64_t last_ns, size_t due_kib, size_t last_kib, bool drops)
{
	struct qemu_log log = { 0 };

	scratch_file("trace-events-all", qemu_declarations);
	qemu_start(&log);
	qemu_event(&log, Q_WRITE, 1000, "qqq", UINT64_C(1), UINT64_C(0), UINT64_C(512));
	qemu_event(&log, Q_WRITE_DONE, 2000, "qi", UINT64_C(1), 0);
	qemu_event(&log, Q_WRITE, 3000, "qqq", UINT64_C(1), UINT64_C(0), UINT64_C(512));
	tick_until(&log, 4000, due_kib << 10);
	if (drops)
		qemu_dropped(&log, last_ns, 5);
	tick_until(&log, last_ns, last_kib << 10);
	return in_file(qemu_save(&log, "trace-1"), OPTIONS("deadline", "*=10us"));
}

TEST(a_qemu_span_is_late_unless_its_end_may_have_been_dropped)
{
	assert_equal(in_qemu(13000, 0, 0, false), NOT_TRIPPED);
	assert_equal(in_qemu(13001, 0, 0, false), 2);
	assert_equal(in_qemu(13001, 0, 0, true), NOT_TRIPPED);
	assert_equal(in_qemu(13001, 300, 600, false), NOT_TRIPPED);
	assert_equal(in_qemu(13001, 300, 900, false), 2);
}

static int64_t in_markers(int64_t last_us)
{
	static const struct thread loop = { "loop", 7, 49 }, other = { "other", 8, 120 };
	struct kernel kernel = { 0 };

	kernel_switch(&kernel, 0, 0, "R", &loop);
	kernel_event(&kernel, 10, 0, "tracing_mark_write: B|7|step");
	kernel_switch(&kernel, last_us, 1, "R", &other);

	const struct path path = scratch_file("trace.txt", sv_text_string(&kernel.text));

	kernel_free(&kernel);
	return in_file(path, OPTIONS("deadline", "step=400us"));
}

TEST(a_linux_marker_is_late_once_any_line_is_past_its_deadline)
{
	assert_equal(in_markers(410), NOT_TRIPPED);
	assert_equal(in_markers(411), 1);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_schedsim_job_is_late_once_any_record_is_past_its_deadline),
		cmocka_unit_test(a_litmus_job_is_late_once_no_file_can_hold_a_timely_completion),
		cmocka_unit_test(a_json_span_is_late_once_an_event_begins_past_its_deadline),
		cmocka_unit_test(
			where_each_thread_has_a_buffer_only_its_own_events_make_a_span_late),
		cmocka_unit_test(a_qemu_span_is_late_unless_its_end_may_have_been_dropped),
		cmocka_unit_test(a_linux_marker_is_late_once_any_line_is_past_its_deadline),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
