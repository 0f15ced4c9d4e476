/* What a recording's facts change, in stored samples and in traces that are made here. */
#include "tests/support/shell.h"
#include "tests/support/trace_dat.h"

#define FINDINGS "schedview --table findings --format json "
#define RESERVATION "thread tid=7 runtime_ns=3000000 deadline_ns=10000000 period_ns=20000000\n"

static struct dat dat;

static void at(uint64_t time_us, const char *format, ...) SV_PRINTF(2, 3);

static void at(uint64_t time_us, const char *format, ...)
{
	char event[128];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(event, sizeof(event), format, arguments);
	va_end(arguments);
	dat_event(&dat, time_us * 1000, event);
}

/* The facts' times are in nanoseconds. */
static void save(const char *facts)
{
	struct sv_text option = { 0 };

	sv_text_format(&option, "schedview facts 1\n%s", facts);
	dat_option(&dat, 2, option.bytes.items, option.bytes.count + 1);
	dat_finish(&dat);
	scratch_bytes("run.dat", dat.file.bytes.items, dat.file.bytes.count);
	sv_text_free(&option);
	dat_free(&dat);
}

static void add_job(uint64_t release_us, uint64_t wait_us, uint64_t work_us, int prio)
{
	at(release_us, "sched_wakeup|ctl|7|%d|1|0", prio);
	at(release_us + wait_us, "sched_switch|idle|0|120|0|ctl|7|%d", prio);
	at(release_us + wait_us + work_us, "sched_switch|ctl|7|%d|1|idle|0|120", prio);
}

static int64_t figure(const char *options, const char *name)
{
	return integer_at(json_of("schedview --format json %s run.dat", options), name);
}

static void expect_finding(const char *path, const char *cause, int certain, const char *words)
{
	const json_t *findings = json_of(FINDINGS "%s", path);

	assert_string_equal(string_at(findings, "0/name"), "ctl");
	assert_string_equal(string_at(findings, "0/root_cause"), cause);
	assert_equal(integer_at(findings, "0/certain"), certain);
	assert_contains(string_at(findings, "0/summary"), words);
}

/* The figures are from the programs' own logs. */
TEST(the_stored_recordings_still_read)
{
	const struct path file = sample_path("linux/recorded.dat.gz"),
			  stream = sample_path("linux/quota.live.gz");
	const json_t *summary = json_of("schedview --format json %s", file.text);

	assert_equal(integer_at(summary, "total_jobs"), 40);
	assert_equal(integer_at(summary, "deadline_misses"), 4);
	assert_equal(integer_at(summary, "estimated_jobs"), 0);
	expect_finding(file.text, "overrun", 1, "every 20 ms");
	assert_equal(
		integer_at(json_of("schedview --format json --deadline ctl=10ms %s", stream.text),
			   "deadline_misses"),
		2);
	expect_finding(stream.text, "cpu_quota", 1, "had spent");
}

TEST(a_reservation_gives_a_deadline_only_while_it_lasts)
{
	for (uint64_t job = 0; job < 90; job++)
		add_job(1000000 + job * 20000, 5, job % 30 == 20 ? 12000 : 2000,
			job / 30 == 1 ? -1 : 120);
	save("1 thread tid=7\n1600005000 " RESERVATION "2200005000 thread tid=7\n");
	assert_equal(figure("", "deadline_misses"), 1);
	assert_in_range(figure("", "total_jobs"), 29, 30);
	assert_equal(figure("--deadline ctl=11ms", "deadline_misses"), 3);
	assert_equal(figure("--deadline ctl=13ms", "deadline_misses"), 0);
}

/* Each job needs 4.5 ms of a budget of 3, so after its first sleep it catches up for ever. */
TEST(a_thread_that_is_always_over_budget_has_its_reservations_period)
{
	at(1000000, "sched_wakeup|ctl|7|-1|1|0");
	for (uint64_t period = 0; period < 60; period++) {
		const uint64_t start_us = 1000005 + period * 20000;

		dat.pid = 7;
		at(start_us, "sched_switch|idle|0|120|0|ctl|7|-1");
		if (period % 3)
			at(start_us + period % 3 * 1400, "sys_enter_clock_nanosleep|230");
		at(start_us + 3000, "sched_switch|ctl|7|-1|0|idle|0|120");
	}
	save("1 " RESERVATION);

	const char *const tasks = shell("schedview --table tasks --format json run.dat").out;

	assert_contains(tasks, "\"period\": 0.020000000");
	assert_equal(shell("schedview --fail-on-miss run.dat").status, 3);
	assert_contains(shell("schedview --explain run.dat").out, "its budget of 3 ms ran out");
}

static void save_idle_wait(const char *facts)
{
	for (uint64_t job = 0; job < 40; job++)
		add_job(1000000 + job * 20000, job == 30 ? 12000 : 5, 2000, 120);
	save(facts);
}

TEST(a_quota_is_certain_likely_or_ruled_out)
{
	save_idle_wait("");
	expect_finding("run.dat", "cpu_quota", 0, "had probably spent");
	save_idle_wait("1 thread tid=7 cgroup=9 quota_us=1 throttled_us=0\n"
		       "1600000000 quota cgroup=9 quota_us=1 throttled_us=12000\n"
		       "1650000000 quota cgroup=9 quota_us=1 throttled_us=0\n");
	expect_finding("run.dat", "cpu_quota", 1, "had spent");
	save_idle_wait("1 thread tid=7 cgroup=9\n");
	expect_finding("run.dat", "stalled", 0, "was idle");
}

TEST(the_recorders_threads_have_no_findings_and_no_jobs)
{
	save_idle_wait("1 thread tid=7 process=7 recorder=1\n");
	assert_equal(json_array_size(json_of(FINDINGS "run.dat")), 0);
	assert_equal(figure("--deadline '*=1ms'", "total_jobs"), 0);
}

/* The limit is reached as ctl goes to sleep, so batch is not the last to have run. */
static void save_throttling(const char *facts)
{
	at(990000, "sched_switch|idle|0|120|0|batch|8|89");
	for (uint64_t job = 0; job < 60; job++) {
		const uint64_t release_us = 1000000 + job * 20000, wait_us = job == 50 ? 12000 : 5;

		at(release_us, "sched_wakeup|ctl|7|19|1|0");
		at(release_us + wait_us, "sched_switch|%s|ctl|7|19",
		   job == 50 ? "idle|0|120|0" : "batch|8|89|0");
		at(release_us + wait_us + 2000, "sched_switch|ctl|7|19|1|%s",
		   job == 49 ? "idle|0|120" : "batch|8|89");
	}
	save(facts);
}

TEST(throttling_is_certain_where_the_limit_is_known)
{
	save_throttling("1 throttling rt_runtime_us=-1 rt_period_us=1000000\n");
	expect_finding("run.dat", "rt_throttling", 0, "probably throttled, after batch");
	save_throttling("1 throttling rt_runtime_us=980000 rt_period_us=1000000\n");
	expect_finding("run.dat", "rt_throttling", 1, "throttled to 98%, after batch");
}

TEST(a_frequency_that_never_changes_is_known)
{
	for (uint64_t job = 0; job < 40; job++)
		add_job(1000000 + job * 20000, 5, 12000, 19);
	save("1 frequency cpu=0 khz=600000 top_khz=1500000\n");
	expect_finding("--deadline ctl=10ms run.dat", "low_frequency", 1, "low frequency");
	assert_contains(output_of("schedview --explain=ctl:3 --deadline ctl=10ms run.dat"),
			"600 of 1500 MHz");
	assert_equal(figure("", "frequency_requests"), 0);
}

TEST(a_round_robin_thread_is_not_called_fifo)
{
	save_throttling("1 thread tid=7 policy=rr\n1 thread tid=8 policy=fifo\n");
	expect_finding("run.dat", "rt_throttling", 0, "ctl (RR 80,");
	expect_finding("run.dat", "rt_throttling", 0, "batch (FIFO 10)");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_stored_recordings_still_read),
		cmocka_unit_test(a_reservation_gives_a_deadline_only_while_it_lasts),
		cmocka_unit_test(a_thread_that_is_always_over_budget_has_its_reservations_period),
		cmocka_unit_test(a_quota_is_certain_likely_or_ruled_out),
		cmocka_unit_test(the_recorders_threads_have_no_findings_and_no_jobs),
		cmocka_unit_test(throttling_is_certain_where_the_limit_is_known),
		cmocka_unit_test(a_frequency_that_never_changes_is_known),
		cmocka_unit_test(a_round_robin_thread_is_not_called_fifo),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
