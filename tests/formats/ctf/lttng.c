/* The events of LTTng's kernel tracer. */
#include "tests/support/ctf.h"
#include "tests/support/shell.h"

#define MS INT64_C(1000000)

static const struct ctf_thread idle = { "swapper", 0, 120 }, ctl = { "ctl", 10, 19 },
			       other = { "other", 11, 120 };

TEST(a_switch_gives_times_priorities_and_states)
{
	/* Runnable in each version, then asleep, blocked, idle in two ways, and parked. */
	static const int64_t states[] = { 0, 256, 1024, 2048, 4096, 1, 2, 130, 258, 1026, 128, 64 };
	struct ctf ctf = { scratch_path("states"), .tracer = CTF_KERNEL };

	for (int64_t i = 0; i < (int64_t)SV_COUNT(states); i++) {
		ctf_switch(&ctf, 1, (10 + 10 * i) * MS, other, 0, ctl);
		ctf_switch(&ctf, 1, (13 + 10 * i) * MS, ctl, states[i], other);
		if (states[i] & 0xff)
			ctf_wake(&ctf, 1, (19 + 10 * i) * MS, ctl);
	}
	ctf_finish(&ctf);

	const json_t *summary = json_of("schedview --format json states");
	const char *const count = "schedview --format json --task ctl states";

	assert_string_equal(string_at(summary, "format"), "ctf");
	assert_equal(integer_at(summary, "context_switches"), 24);
	assert_equal(ns_at(summary, "tasks/task_10/run_time"), 36 * MS);
	assert_equal(ns_at(summary, "tasks/task_10/max_wakeup_latency"), MS);
	assert_equal(integer_at(json_of("%s", count), "preemptions"), 5);
	assert_contains(shell("schedview -s --deadline ctl=1ms states").out, "FIFO 80");
	assert_contains(output_of("schedview --table events --format csv states"),
			"\"\"prev_state\"\": 1026,");
}

/* Its timer fires on time at first, and 4 ms late for the 15th job. */
static void write_sleeper(const char *name)
{
	const int64_t timer = 0xabc0, function = INT64_C(-0x7f000000);
	struct ctf ctf = { scratch_path(name), .tracer = CTF_KERNEL };

	ctf_switch(&ctf, 0, MS, idle, 0, ctl);
	for (int64_t job = 1, end_ns = 2 * MS; job <= 30; job++) {
		const int64_t due_ns = job * 10 * MS,
			      fired_ns = due_ns + (job == 15 ? 4 * MS : 5000);

		ctf_event(&ctf, 0, end_ns,
			  "timer_hrtimer_start hrtimer:x function:x expires:l softexpires:l", timer,
			  function, due_ns, due_ns);
		ctf_switch(&ctf, 0, end_ns, ctl, 1, idle);
		ctf_event(&ctf, 0, fired_ns,
			  "timer_hrtimer_expire_entry hrtimer:x now:l function:x", timer, fired_ns,
			  function);
		ctf_wake(&ctf, 0, fired_ns, ctl);
		ctf_event(&ctf, 0, fired_ns, "timer_hrtimer_expire_exit hrtimer:x", timer);
		ctf_switch(&ctf, 0, fired_ns, idle, 0, ctl);
		end_ns = fired_ns + 2 * MS;
	}
	ctf_finish(&ctf);
}

TEST(a_timer_known_only_by_its_address_gives_exact_releases)
{
	write_sleeper("sleeper");

	const json_t *misses =
		json_of("schedview --table misses --deadline ctl=5ms --format json sleeper");

	assert_equal(json_array_size(misses), 1);
	assert_equal(ns_at(misses, "0/release"), 149 * MS);
	assert_equal(ns_at(misses, "0/finish"), 155 * MS);
	assert_equal(shell("schedview -s --deadline ctl=5ms --fail-on-miss sleeper").status, 3);
	assert_equal(shell("schedview -s --deadline ctl=7ms --fail-on-miss sleeper").status, 0);
}

TEST(a_window_and_the_absolute_clock_hold)
{
	write_sleeper("window");

	const json_t *slices =
		json_of("schedview --table slices --from 18ms --to 25ms --format json window");

	assert_equal(json_array_size(slices), 1);
	assert_equal(ns_at(slices, "0/start"), 19 * MS + 5000);
	assert_contains(output_of("schedview --table events --absolute --format csv window"),
			"1700000000.020005");
}

TEST(a_marker_belongs_to_the_thread_that_was_switched_in)
{
	struct ctf ctf = { scratch_path("marked"), .tracer = CTF_KERNEL };

	ctf_switch(&ctf, 0, MS, idle, 0, ctl);
	ctf_switch(&ctf, 1, MS, idle, 0, other);
	ctf_event(&ctf, 1, 2 * MS, "lttng_logger msg:s", "B|11|draw\n");
	ctf_event(&ctf, 1, 5 * MS, "lttng_logger msg:s", "E\n");
	ctf_finish(&ctf);

	const json_t *spans = json_of("schedview --table spans --format json marked");

	assert_string_equal(string_at(spans, "0/name"), "draw");
	assert_equal(integer_at(spans, "0/tid"), 11);
	assert_equal(ns_at(spans, "0/stop"), 4 * MS);
}

/* The loss follows the packet's last event, although the library announces it before the packet. */
TEST(discarded_events_leave_a_gap_after_their_packet)
{
	struct ctf ctf = { scratch_path("lossy"), .tracer = CTF_KERNEL };

	for (int64_t i = 0; i < 4; i++) {
		ctf_switch(&ctf, 0, (10 + 100 * i) * MS, idle, 0, other);
		ctf_switch(&ctf, 0, (12 + 100 * i) * MS, other, 0, ctl);
		if (i != 1)
			ctf_switch(&ctf, 0, (13 + 100 * i) * MS, ctl, 1, idle);
		ctf_end_packet(&ctf, 0, i == 1 ? 7 : 0);
	}
	ctf_finish(&ctf);

	const json_t *summary = json_of("schedview --format json lossy");

	assert_equal(integer_at(summary, "lost_events"), 7);
	assert_equal(ns_at(summary, "tasks/task_10/run_time"), 3 * MS);
	assert_equal(ns_at(summary, "tasks/task_11/run_time"), 8 * MS);
	expect_failure(2, "lost", "schedview -s --deadline ctl=50ms --fail-on-miss lossy");
}

TEST(a_missing_packet_or_a_late_ring_loses_an_unknown_number)
{
	for (int is_snapshot = 0; is_snapshot < 2; is_snapshot++) {
		struct ctf ctf = { scratch_path("ring"), CTF_KERNEL, .starts_late = is_snapshot };

		ctf_switch(&ctf, 0, MS, idle, 0, ctl);
		ctf_end_packet(&ctf, 0, 0);
		ctf.streams[0].number += !is_snapshot;
		ctf_switch(&ctf, 0, 60 * MS, ctl, 1, idle);
		ctf_switch(&ctf, 1, 50 * MS, idle, 0, other);
		ctf_finish(&ctf);
		assert_true(json_is_null(
			member_at(json_of("schedview --format json ring"), "lost_events")));
	}
}

TEST(a_thread_woken_for_an_untraced_processor_is_neither_stuck_nor_late)
{
	struct ctf ctf = { scratch_path("part"), .tracer = CTF_KERNEL };

	ctf_switch(&ctf, 0, MS, idle, 0, ctl);
	ctf_switch(&ctf, 0, 2 * MS, ctl, 1, idle);
	ctf_event(&ctf, 0, 3 * MS, "sched_wakeup comm:c tid:i prio:i target_cpu:i", "ctl", 10, -81,
		  9);
	ctf_event(&ctf, 0, 3 * MS, "sched_wakeup comm:c tid:i prio:i target_cpu:i", "other", 11, 20,
		  9);
	ctf_switch(&ctf, 0, 3000 * MS, idle, 0, other);
	ctf_finish(&ctf);
	assert_equal(json_array_size(json_of("schedview --table findings --format json part")), 0);
	assert_true(json_is_null(member_at(json_of("schedview --format json part"),
					   "tasks/task_11/max_wakeup_latency")));
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_switch_gives_times_priorities_and_states),
		cmocka_unit_test(a_timer_known_only_by_its_address_gives_exact_releases),
		cmocka_unit_test(a_window_and_the_absolute_clock_hold),
		cmocka_unit_test(a_marker_belongs_to_the_thread_that_was_switched_in),
		cmocka_unit_test(discarded_events_leave_a_gap_after_their_packet),
		cmocka_unit_test(a_missing_packet_or_a_late_ring_loses_an_unknown_number),
		cmocka_unit_test(
			a_thread_woken_for_an_untraced_processor_is_neither_stuck_nor_late),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
