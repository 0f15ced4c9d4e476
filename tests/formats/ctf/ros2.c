/* The callbacks of ROS 2, and the releases of its timers. */
#include "tests/support/ctf.h"
#include "tests/support/shell.h"

#define MS INT64_C(1000000)

enum {
	PROMPT_NS = 50000,
	TIMER = 1,
};

/* With a timer of 10 ms, made at the origin. */
static struct ctf begin_node(const char *folder)
{
	struct ctf ctf = { scratch_path(folder), CTF_PROGRAMS, .pid = 7, .tid = 7 };

	ros2_make_timer(&ctf, 0, "ctl", TIMER, 10 * MS);
	return ctf;
}

/* Calls that are on time, and take 2 ms. */
static void fire(struct ctf *ctf, int64_t first_ms, int64_t last_ms)
{
	for (int64_t at_ms = first_ms; at_ms <= last_ms; at_ms += 10)
		ros2_call(ctf, 0, TIMER, at_ms * MS + PROMPT_NS, (at_ms + 2) * MS);
}

static const json_t *misses_of(const char *folder)
{
	return json_of("schedview --table misses --implicit-deadlines --format json %s", folder);
}

TEST(a_callback_is_named_by_its_node_and_its_source)
{
	struct ctf ctf = begin_node("names");

	ros2_make_timer(&ctf, 0, "ctl", 2, 10 * MS);
	/* Another process has the same addresses. */
	ctf.pid = ctf.tid = 8;
	ctf_event(&ctf, 0, 0, "ros2:rcl_node_init node_handle:x node_name:s namespace:s",
		  INT64_C(5), "arm", "/robot");
	ctf_event(&ctf, 0, 0,
		  "ros2:rcl_subscription_init subscription_handle:x node_handle:x topic_name:s",
		  INT64_C(6), INT64_C(5), "/cmd");
	ctf_event(&ctf, 0, 0, "ros2:rclcpp_subscription_init subscription_handle:x subscription:x",
		  INT64_C(6), INT64_C(9));
	ctf_event(&ctf, 0, 0, "ros2:rclcpp_subscription_callback_added subscription:x callback:x",
		  INT64_C(9), INT64_C(1));
	ctf_event(&ctf, 0, 0, "ros2:rcl_service_init service_handle:x node_handle:x service_name:s",
		  INT64_C(4), INT64_C(5), "/home");
	ctf_event(&ctf, 0, 0, "ros2:rclcpp_service_callback_added service_handle:x callback:x",
		  INT64_C(4), INT64_C(2));
	for (int64_t callback = 1; callback <= 3; callback++)
		ros2_call(&ctf, 1, callback, callback * MS, callback * MS + 1000);
	ctf.pid = ctf.tid = 7;
	ros2_call(&ctf, 0, 1, 10 * MS, 11 * MS);
	ros2_call(&ctf, 0, 2, 11 * MS, 12 * MS);
	ctf_finish(&ctf);

	const struct result result =
		shell("schedview --table spans --format csv names | cut -d, -f2,4");

	assert_string_equal(result.out,
			    "tid,name\n8,/robot/arm /cmd\n8,/robot/arm /home\n8,node 0x3\n"
			    "7,/ctl timer 10ms\n7,/ctl timer 10ms #2\n");
	assert_contains(result.err, "start tracing before");
}

TEST(a_late_call_keeps_the_first_release_that_it_missed)
{
	struct ctf ctf = begin_node("stall");

	fire(&ctf, 10, 100);
	ros2_call(&ctf, 0, TIMER, 134 * MS, 136 * MS);
	fire(&ctf, 140, 200);
	ctf_finish(&ctf);

	const json_t *misses = misses_of("stall");

	assert_equal(json_array_size(misses), 1);
	assert_equal(ns_at(misses, "0/release"), 110 * MS);
	assert_equal(ns_at(misses, "0/finish"), 136 * MS);
	/* Without a kernel's events, nothing says why it waited. */
	assert_string_equal(string_at(json_of("schedview --table findings --format json stall"),
				      "0/root_cause"),
			    "unknown");
	assert_equal(integer_at(json_of("schedview --format json stall"), "total_jobs"), 18);
	assert_string_equal(
		string_at(json_of("schedview --table findings --format json stall"), "0/kind"),
		"late");
}

TEST(the_wait_for_the_first_spin_is_no_miss)
{
	struct ctf ctf = begin_node("slow-start");

	ros2_call(&ctf, 0, TIMER, 503 * MS, 505 * MS);
	fire(&ctf, 510, 700);
	ctf_finish(&ctf);
	output_of("schedview -s --implicit-deadlines --fail-on-miss slow-start");
}

TEST(a_reset_is_no_miss_and_no_pass)
{
	struct ctf ctf = begin_node("reset");

	fire(&ctf, 10, 100);
	fire(&ctf, 1004, 5004);
	ctf_finish(&ctf);
	assert_contains(
		expect_failure(2, "left its grid",
			       "schedview --format csv --implicit-deadlines --fail-on-miss reset")
			.out,
		"deadline_misses,0\n");
}

/* rcl read the clock just before 120 ms, so the timer was then due again at once. */
TEST(a_call_on_the_edge_of_a_period_may_be_followed_at_once)
{
	struct ctf ctf = begin_node("edge");

	fire(&ctf, 10, 100);
	ros2_call(&ctf, 0, TIMER, 120 * MS + 2000, 122 * MS);
	ros2_call(&ctf, 0, TIMER, 122 * MS + PROMPT_NS, 124 * MS);
	fire(&ctf, 130, 200);
	ctf_finish(&ctf);

	const json_t *jobs = json_of("schedview --table jobs --format json edge");

	assert_equal(ns_at(jobs, "10/release"), 110 * MS);
	assert_equal(ns_at(jobs, "11/release"), 120 * MS);
	assert_equal(ns_at(jobs, "12/release"), 130 * MS);
}

TEST(a_wait_behind_another_callback_names_it)
{
	struct ctf ctf = begin_node("behind");

	ros2_make_timer(&ctf, 5 * MS, "map", 2, 100 * MS);
	fire(&ctf, 10, 100);
	ros2_call(&ctf, 0, 2, 105 * MS, 123 * MS);
	ros2_call(&ctf, 0, TIMER, 123 * MS + PROMPT_NS, 125 * MS);
	fire(&ctf, 130, 200);
	ctf_finish(&ctf);
	assert_equal(json_array_size(misses_of("behind")), 1);
	assert_contains(
		output_of("schedview -s --implicit-deadlines behind | head -3 | tr -s '\\n ' ' '"),
		"/map timer 100ms");
}

TEST(lost_events_make_no_span_and_no_miss)
{
	struct ctf ctf = begin_node("lost");

	ctf_end_packet(&ctf, 0, 0);
	fire(&ctf, 10, 100);
	ros2_call(&ctf, 0, TIMER, 110 * MS, SV_UNKNOWN);
	ctf_end_packet(&ctf, 0, 20);
	ros2_call(&ctf, 0, TIMER, SV_UNKNOWN, 212 * MS);
	fire(&ctf, 220, 300);
	ctf_finish(&ctf);

	const json_t *summary = json_of("schedview --format json --implicit-deadlines lost");

	assert_equal(integer_at(summary, "spans/count"), 19);
	assert_equal(integer_at(summary, "deadline_misses"), 0);
	expect_failure(2, "lost", "schedview -s --implicit-deadlines --fail-on-miss lost");
}

TEST(a_callback_that_never_ends_misses)
{
	struct ctf ctf = begin_node("hung");

	fire(&ctf, 10, 100);
	ros2_call(&ctf, 0, TIMER, 110 * MS, SV_UNKNOWN);
	ctf_event(&ctf, 1, 500 * MS, "ros2:rcl_publish message:x", INT64_C(1));
	ctf_finish(&ctf);
	assert_equal(integer_at(json_of("schedview --format json --implicit-deadlines hung"),
				"unfinished_misses"),
		     1);
}

/* The node is in a container, and the two tracers disagree on the clock's offset. */
TEST(a_kernel_trace_beside_it_gives_the_root_cause)
{
	const struct ctf_thread idle = { "swapper", 0, 120 }, node = { "node", 4007, 49 },
				hog = { "hog", 900, 9 };
	struct ctf programs = { scratch_path("both/ust/uid/0/64-bit"), CTF_PROGRAMS,
				.clock_error_ns = -300000, .pid = 7, .tid = 7 };
	struct ctf kernel = { scratch_path("both/kernel"), .tracer = CTF_KERNEL };

	ctf_switch(&kernel, 0, MS, idle, 0, node);
	ros2_make_timer(&programs, 10 * MS, "ctl", TIMER, 10 * MS);
	ctf_switch(&kernel, 0, 11 * MS, node, 1, idle);
	for (int64_t due_ns = 20 * MS; due_ns <= 300 * MS; due_ns += 10 * MS) {
		const bool is_late = due_ns == 150 * MS;
		const int64_t start_ns = due_ns + (is_late ? 7 * MS : PROMPT_NS);

		if (is_late)
			ctf_switch(&kernel, 0, due_ns - MS, idle, 0, hog);
		ctf_wake(&kernel, 0, due_ns + 1000, node);
		ctf_switch(&kernel, 0, start_ns - 1000, is_late ? hog : idle, is_late, node);
		ros2_call(&programs, 0, TIMER, start_ns, start_ns + 2 * MS);
		ctf_switch(&kernel, 0, start_ns + 2 * MS + 1000, node, 1, idle);
	}
	ctf_finish(&programs);
	ctf_finish(&kernel);

	const json_t *misses =
		json_of("schedview --table misses --deadline '/ctl*=5ms' --format json both");

	assert_equal(json_array_size(misses), 1);
	assert_equal(ns_at(misses, "0/release"), 149 * MS);
	assert_string_equal(
		string_at(
			json_of("schedview --table findings --deadline '/ctl*=5ms' --format json both"),
			"0/root_cause"),
		"preempted");
	assert_contains(output_of("schedview --explain --deadline '/ctl*=5ms' both"), "hog");
	assert_equal(integer_at(json_of("schedview --table spans --format json both"), "0/tid"),
		     4007);
}

TEST(an_executors_thread_is_not_judged_beside_its_timers)
{
	const json_t *summary = json_of("schedview --format json --implicit-deadlines %s",
					sample_path("ctf/robot").text);

	assert_equal(integer_at(summary, "deadline_misses"), 3);
	assert_true(json_is_null(member_at(summary, "tasks/task_168/deadline_misses")));
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_executors_thread_is_not_judged_beside_its_timers),
		cmocka_unit_test(a_callback_is_named_by_its_node_and_its_source),
		cmocka_unit_test(a_late_call_keeps_the_first_release_that_it_missed),
		cmocka_unit_test(the_wait_for_the_first_spin_is_no_miss),
		cmocka_unit_test(a_reset_is_no_miss_and_no_pass),
		cmocka_unit_test(a_call_on_the_edge_of_a_period_may_be_followed_at_once),
		cmocka_unit_test(a_wait_behind_another_callback_names_it),
		cmocka_unit_test(lost_events_make_no_span_and_no_miss),
		cmocka_unit_test(a_callback_that_never_ends_misses),
		cmocka_unit_test(a_kernel_trace_beside_it_gives_the_root_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
