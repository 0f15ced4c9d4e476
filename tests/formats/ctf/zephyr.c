/* Zephyr's recordings: their schedule, their jobs, and the ways in which a capture goes wrong. */
#include "tests/support/ctf.h"
#include "tests/support/shell.h"

#define MS INT64_C(1000000)
/* Between one thread's switching out and the next one's switching in. */
#define GAP_NS INT64_C(10000)

static const struct ctf_thread idle = { "idle", 0x20000100, 0 }, hi = { "hi", 0x20000200, 0 },
			       lo = { "lo", (int)0x90000300, 0 };

struct style {
	enum ctf_tracer tracer;
	const char *ready, *pend; /* the names of those events, or NULL to leave them out */
	bool has_no_names;
};

static const struct style usual = { CTF_ZEPHYR, "thread_ready", "thread_pending", false };

static void say(struct ctf *ctf, struct style style, int64_t time_ns, const char *name,
		struct ctf_thread thread)
{
	thread.name = style.has_no_names ? "unknown" : thread.name;
	if (name)
		zephyr_event(ctf, time_ns, name, thread);
}

static void hand_over(struct ctf *ctf, struct style style, int64_t time_ns, struct ctf_thread from,
		      struct ctf_thread to)
{
	say(ctf, style, time_ns, "thread_switched_out", from);
	say(ctf, style, time_ns + GAP_NS, "thread_switched_in", to);
}

static void tick(struct ctf *ctf, struct style style, int64_t time_ns, struct ctf_thread woken)
{
	ctf_event(ctf, 0, time_ns, "isr_enter");
	say(ctf, style, time_ns, style.ready, woken);
	ctf_event(ctf, 0, time_ns, "isr_exit");
}

/* Every 100 ms for 6 s, so that the stamps wrap: lo works for 20 ms, and after 5 ms hi preempts it
 * for 10 ms, or in every tenth period for 40 ms. */
static void record(const char *name, struct style style)
{
	struct ctf ctf = { scratch_path(name), .tracer = style.tracer };

	say(&ctf, style, 0, "thread_switched_in", idle);
	for (int64_t period = 1; period <= 60; period++) {
		const int64_t at_ns = period * 100 * MS,
			      back_ns = at_ns + (period % 10 == 5 ? 45 : 15) * MS;

		tick(&ctf, style, at_ns, lo);
		hand_over(&ctf, style, at_ns, idle, lo);
		tick(&ctf, style, at_ns + 5 * MS, hi);
		hand_over(&ctf, style, at_ns + 5 * MS, lo, hi);
		say(&ctf, style, back_ns, style.pend, hi);
		hand_over(&ctf, style, back_ns, hi, lo);
		say(&ctf, style, back_ns + 15 * MS, style.pend, lo);
		hand_over(&ctf, style, back_ns + 15 * MS, lo, idle);
		ctf_event(&ctf, 0, back_ns + 16 * MS, "idle");
	}
	ctf_finish(&ctf);
}

TEST(each_version_gives_the_same_jobs)
{
	const struct style styles[] = {
		usual,
		{ CTF_ZEPHYR_4, "thread_sched_ready", "thread_sched_pend", false },
		{ CTF_ZEPHYR, "thread_ready", NULL, false }, /* as with an untraced k_sleep() */
		{ CTF_ZEPHYR, "thread_ready", "thread_pending", true },
	};

	for (size_t i = 0; i < SV_COUNT(styles); i++) {
		record("board", styles[i]);

		const json_t *summary =
			json_of("schedview --format json --deadline 2415919872=50ms board");

		assert_equal(ns_at(summary, "duration"), 6031 * MS);
		assert_equal(integer_at(summary, "context_switches"), 240);
		assert_equal(json_object_size(member_at(summary, "tasks")), 2);
		assert_equal(ns_at(summary, "tasks/task_2415919872/run_time"),
			     60 * (20 * MS - 2 * GAP_NS));
		assert_equal(integer_at(summary, "tasks/task_2415919872/jobs"), 60);
		assert_equal(integer_at(summary, "deadline_misses"), 6);
		assert_equal(ns_at(summary, "response_times/task_2415919872/max"), 60 * MS);
		/* With no word of a sleep, the last two switches are taken for preemptions. */
		assert_equal(integer_at(summary, "preemptions"), styles[i].pend ? 60 : 62);
	}
}

TEST(a_miss_has_its_cause_and_periods_are_found)
{
	record("cause", usual);

	const json_t *misses =
		json_of("schedview --table findings --format json --deadline lo=50ms cause");

	assert_string_equal(string_at(misses, "0/root_cause"), "preempted");
	assert_string_equal(string_at(misses, "0/culprit"), "hi");
	assert_equal(
		ns_at(json_of("schedview --table tasks --task hi --format json cause"), "0/period"),
		100 * MS);
	assert_equal(shell("schedview -s --implicit-deadlines --fail-on-miss cause").status, 0);
}

/* In its 20th job, hi waits 6 ms for a mutex that lo holds. */
TEST(a_wait_for_a_mutex_is_within_a_job_and_names_its_holder)
{
	struct ctf ctf = { scratch_path("mutex"), .tracer = CTF_ZEPHYR };

	say(&ctf, usual, 0, "thread_switched_in", lo);
	for (int64_t job = 1; job <= 40; job++) {
		int64_t now_ns = job * 20 * MS;

		tick(&ctf, usual, now_ns, hi);
		hand_over(&ctf, usual, now_ns, lo, hi);
		if (job == 20) {
			ctf_event(&ctf, 0, now_ns += MS, "mutex_lock_blocking id:u timeout:u",
				  0x2000ab00, -1);
			say(&ctf, usual, now_ns, "thread_pending", hi);
			hand_over(&ctf, usual, now_ns, hi, lo);
			say(&ctf, usual, now_ns += 6 * MS, "thread_ready", hi);
			hand_over(&ctf, usual, now_ns, lo, hi);
		}
		say(&ctf, usual, now_ns += 2 * MS, "thread_pending", hi);
		hand_over(&ctf, usual, now_ns, hi, lo);
	}
	ctf_finish(&ctf);

	const json_t *report = json_of("schedview --explain --format json --deadline hi=5ms mutex");

	assert_equal(json_array_size(member_at(report, "groups")), 1);
	assert_equal(ns_at(report, "explanations/0/response"), 9 * MS);
	assert_string_equal(string_at(report, "explanations/0/culprit"), "lo");
	assert_contains(string_at(report, "explanations/0/summary"), "0x2000ab00");
}

TEST(what_a_recording_lacks_is_unknown)
{
	record("terse", (struct style){ CTF_ZEPHYR, NULL, NULL, false });

	const json_t *summary = json_of("schedview --format json terse");

	assert_true(json_is_null(member_at(summary, "preemptions")));
	assert_true(json_is_null(member_at(summary, "total_jobs")));
	assert_true(json_is_null(member_at(summary, "completed_jobs")));
	assert_true(json_is_null(member_at(summary, "tasks/task_536871424/jobs")));
	assert_true(json_is_null(member_at(summary, "tasks/task_536871424/max_wakeup_latency")));
	assert_equal(ns_at(summary, "tasks/task_536871424/run_time"), 780 * MS - 60 * GAP_NS);
	assert_contains(
		expect_failure(2, "thread_ready",
			       "schedview --format csv --period lo=100ms --fail-on-miss terse")
			.out,
		"deadline_misses,\n");
}

TEST(a_buffer_may_end_in_zeros_but_not_in_a_part_of_an_event)
{
	record("ram", usual);
	output_of("cp ram/channel0_0 whole; head -c 3000 /dev/zero >>ram/channel0_0");
	assert_equal(integer_at(json_of("schedview --format json ram"), "records"), 1021);
	output_of("head -c -8 whole >ram/channel0_0");
	assert_contains(expect_failure(2, "cut short", "schedview --format csv ram").out,
			"records,1019\n");
	output_of("(cat whole; yes | head -c 500) >ram/channel0_0");
	assert_contains(expect_failure(2, "damaged", "schedview --format csv ram").out,
			"records,1021\n");
}

TEST(a_capture_may_start_in_the_middle_of_an_event)
{
	record("uart", usual);
	output_of("tail -c +8 uart/channel0_0 >rest; mv rest uart/channel0_0");
	assert_contains(expect_failure(2, "first switch", "schedview --format csv uart").out,
			"records,1017\n");
}

TEST(missing_or_wrong_metadata_says_what_to_copy)
{
	record("old", usual);
	record("new",
	       (struct style){ CTF_ZEPHYR_4, "thread_sched_ready", "thread_sched_pend", false });
	output_of("cp old/metadata new; rm old/metadata");
	expect_failure(1, "subsys/tracing/ctf/tsdl/metadata", "schedview -s new");
	expect_failure(1, "subsys/tracing/ctf/tsdl/metadata", "schedview -s old/channel0_0");
	expect_failure(1, "subsys/tracing/ctf/tsdl/metadata", "schedview -s old");
	expect_failure(1, "subsys/tracing/ctf/tsdl/metadata", "schedview --table tasks old");
}

TEST(metadata_may_be_saved_on_windows_among_other_files)
{
	record("windows", usual);
	output_of(
		"cd windows; (printf '\\357\\273\\277'; sed 's/$/\\r/' metadata) >m; mv m metadata; "
		"echo notes >README; printf '\\177ELF\\0\\1' >zephyr.elf");
	assert_equal(integer_at(json_of("schedview --format json windows"), "records"), 1021);
}

TEST(recordings_that_share_metadata_are_not_merged)
{
	record("two", usual);
	output_of("cp two/channel0_0 two/second.ctf");
	assert_equal(integer_at(json_of("schedview --format json two/second.ctf"), "records"),
		     1021);
	assert_equal(json_array_size(json_of("schedview --format json two")), 2);
}

TEST(a_small_step_back_is_no_wrap_and_a_dropped_switch_is_noticed)
{
	struct ctf ctf = { scratch_path("swapped"), .tracer = CTF_ZEPHYR };

	hand_over(&ctf, usual, MS, idle, hi);
	ctf_event(&ctf, 0, 3 * MS, "named_event name:z arg0:u arg1:u", "step", 1, 2);
	ctf_event(&ctf, 0, 3 * MS - 500, "isr_enter");
	hand_over(&ctf, usual, 5 * MS, lo, idle);
	ctf_finish(&ctf);

	const struct result result = shell("schedview --format csv swapped");

	assert_equal(result.status, 0);
	assert_contains(result.out, "duration,0.004010000\n");
	assert_contains(result.out, "instants,1\n");
	assert_contains(result.err, "dropped");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_version_gives_the_same_jobs),
		cmocka_unit_test(a_miss_has_its_cause_and_periods_are_found),
		cmocka_unit_test(a_wait_for_a_mutex_is_within_a_job_and_names_its_holder),
		cmocka_unit_test(what_a_recording_lacks_is_unknown),
		cmocka_unit_test(a_buffer_may_end_in_zeros_but_not_in_a_part_of_an_event),
		cmocka_unit_test(a_capture_may_start_in_the_middle_of_an_event),
		cmocka_unit_test(missing_or_wrong_metadata_says_what_to_copy),
		cmocka_unit_test(metadata_may_be_saved_on_windows_among_other_files),
		cmocka_unit_test(recordings_that_share_metadata_are_not_merged),
		cmocka_unit_test(a_small_step_back_is_no_wrap_and_a_dropped_switch_is_noticed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
