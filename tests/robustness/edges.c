/* Ids and times at the edge of their types, through every report and view. They must be read
 * exactly and take no more memory than small ones; UBSan sees any overflow. */
#include "tests/support/allocations.h"
#include "tests/support/exercise.h"
#include "tests/support/qemu_log.h"
#include "tests/support/recording.h"
#include "tests/support/screen.h"
#include "tests/support/sketch.h"
#include "tests/support/unit.h"
#include "ui/document/position.h"

#include <stdlib.h>

#define LAST_NS (SV_TIME_LIMIT_NS - 1)
#define LAST_S "4611686018.427387903"

enum {
	LARGEST_BLOCK = 4 << 20
};

static void use_every_way(struct subject subject, struct setting one, struct setting other)
{
	size_t count = 0;

	while (subject.settings[count].text)
		count++;
	subject.settings[count] = one;
	subject.settings[count + 1] = other;
	summarise_both_ways(&subject);
	for (size_t i = 0; use_at(i); i++) {
		const struct outcome outcome = exercise(&subject, use_at(i));

		/* Not every table or export is for every format. */
		if (!outcome.ok && (use_at(i)->kind >= USE_VIEWER || !use_at(i)->detail ||
				    outcome.error.code != SV_ERROR_ARGUMENT))
			FAIL("use %zu: %s", i, outcome.error.text);
	}
	exercise(&subject,
		 &(struct use){ USE_VIEWER, .detail = "End - L f + H v Home v 2 G 3 Enter" });
}

/* The summary must hold those two. */
static void check(struct subject subject, const char *id, const char *duration)
{
	const struct setting none = { 0 }, absolute = { SV_OPTION_ABSOLUTE, "" };
	const struct outcome outcome = summarise_both_ways(&subject);

	if (!outcome.ok)
		FAIL("%s", outcome.error.text);
	assert_contains(outcome.text, id);
	assert_contains(outcome.text, duration);
	use_every_way(subject, (struct setting){ SV_OPTION_PERIOD, "*=" LAST_S }, absolute);
	use_every_way(subject, (struct setting){ SV_OPTION_DEADLINE, "*=1ns" }, none);
	use_every_way(subject, (struct setting){ SV_OPTION_FROM, "-" LAST_S },
		      (struct setting){ SV_OPTION_TO, LAST_S });
	assert_in_range(allocations_largest(), 1, LARGEST_BLOCK);
}

#define BIG "9223372036854775807"
#define SMALL "-9223372036854775807"

TEST(schedsim_reads_its_extremes)
{
	check(
		(struct subject){
			.path = scratch_file(
				"trace",
				sketch("0 frequency_update cluster_id=" BIG " frequency=1e308;"
				       "0 proc_activated cpu=" BIG " cluster_id=" BIG ";"
				       "0 job_arrival tid=" BIG
				       " deadline=1e-9; 0 job_arrival tid=" BIG ";"
				       "0 job_arrival tid=" BIG "; 0 job_arrival tid=" SMALL
				       " deadline=-" LAST_S ";"
				       "0 job_arrival tid=1; 0 job_arrival tid=2; 0 job_arrival tid=3;"
				       "0 serv_ready tid=" BIG " deadline=" LAST_S
				       " utilization=1e308;"
				       "0 serv_budget_replenished tid=" BIG " budget=" LAST_S ";"
				       "0 task_scheduled tid=" BIG " cpu=" BIG
				       "; 0 task_scheduled tid=1 cpu=1;"
				       "0 task_scheduled tid=2 cpu=2; 0 task_scheduled tid=3 cpu=" SMALL
				       ";"
				       "1 frequency_update cluster_id=" BIG " frequency=1e-308;"
				       "1 energy proc=1 energy_mj=1e308; 1 energy proc=1 energy_mj=1e308;"
				       "4e9 serv_budget_exhausted tid=" BIG
				       "; 4e9 job_finished tid=" BIG ";"
				       "4e9 task_scheduled tid=" BIG " cpu=" BIG
				       "; 4.5e9 job_finished tid=" BIG ";"
				       "4.5e9 task_scheduled tid=" SMALL " cpu=1;" LAST_S
				       " job_finished tid=" BIG ";" LAST_S
				       " job_finished tid=" SMALL ";" LAST_S
				       " job_arrival tid=" SMALL)) },
		"\"task_" BIG "\"", "\"duration\": " LAST_S);
}

TEST(schedsim_reads_times_before_0)
{
	check((struct subject){ .path = scratch_file(
					"trace",
					sketch("-" LAST_S " job_arrival tid=1 deadline=" LAST_S ";"
					       "-" LAST_S " job_arrival tid=2;"
					       "-" LAST_S " task_scheduled tid=1 cpu=0;" LAST_S
					       " job_finished tid=1;" LAST_S
					       " job_finished tid=2")) },
	      "\"task_1\"", "\"completed_jobs\": 2");
}

static void put(struct recording *recording, enum sv_litmus_type type, int64_t time_ns,
		uint16_t pid, uint32_t job, uint64_t word)
{
	recording_put(recording, (struct sv_litmus_entry){ .type = (uint8_t)type,
							   .time_ns = time_ns,
							   .pid = pid,
							   .job = job,
							   .word = word });
}

TEST(litmus_reads_its_extremes)
{
	struct recording recording = { 0 };

	put(&recording, SV_LITMUS_RELEASE, 1, UINT16_MAX, 2, 2);
	put(&recording, SV_LITMUS_RELEASE, 1, 1, UINT32_MAX, LAST_NS);
	put(&recording, SV_LITMUS_SWITCH_TO, 2, UINT16_MAX, 2, 0);
	put(&recording, SV_LITMUS_COMPLETION, LAST_NS - 3, UINT16_MAX, 2, UINT64_MAX - 1);
	put(&recording, SV_LITMUS_SWITCH_AWAY, LAST_NS - 3, UINT16_MAX, 2, 0);
	put(&recording, SV_LITMUS_RELEASE, LAST_NS - 2, UINT16_MAX, UINT32_MAX - 1, LAST_NS);
	put(&recording, SV_LITMUS_SWITCH_TO, LAST_NS, 1, UINT32_MAX, 0);
	for (size_t at = 1; at < recording.files[0].bytes.count; at += SV_LITMUS_RECORD_SIZE)
		recording.files[0].bytes.items[at] = (char)UINT8_MAX;
	check((struct subject){ recording_save(&recording, "set", "edge"),
				.settings = { { SV_OPTION_INPUT_FORMAT, "litmus" } } },
	      "\"task_65535\"", "\"duration\": 4611686018.427387902");
	recording_free(&recording);
}

#define LAST_US "4611686018427387.903"
#define ON_BIG "\"pid\":" BIG ",\"tid\":18446744073709551615,"

TEST(chrome_reads_its_extremes)
{
	check(
		(struct subject){
			scratch_file(
				"trace",
				"[{" ON_BIG "\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":" LAST_US
				"},"
				"{" ON_BIG "\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":" LAST_US
				"},"
				"{" ON_BIG "\"ph\":\"X\",\"name\":\"b\",\"ts\":1,\"dur\":4e15},"
				"{\"tid\":" SMALL
				",\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":" LAST_US "},"
				"{" ON_BIG
				"\"ph\":\"s\",\"name\":\"f\",\"ts\":1,\"id\":18446744073709551615},"
				"{\"tid\":" SMALL
				",\"ph\":\"f\",\"bp\":\"e\",\"name\":\"f\",\"ts\":4e15,"
				"\"id\":18446744073709551615},"
				"{" ON_BIG
				"\"ph\":\"C\",\"name\":\"c\",\"ts\":0,\"args\":{\"v\":-1.7e308}},"
				"{" ON_BIG
				"\"ph\":\"C\",\"name\":\"c\",\"ts\":4e15,\"args\":{\"v\":1.7e308}},"
				"{\"tid\":1,\"ph\":\"B\",\"name\":\"a\",\"ts\":0},"
				"{\"tid\":1,\"ph\":\"E\",\"name\":\"a\",\"ts\":4e15},"
				"{" ON_BIG "\"ph\":\"B\",\"name\":\"a\",\"ts\":" LAST_US "}]"),
			.settings = { { SV_OPTION_CHAIN, "whole=a+*a-" } } },
		"\"threads\": 3", "\"duration\": " LAST_S);
}

TEST(qemu_reads_its_extremes)
{
	const struct path declarations = scratch_file("declarations", qemu_declarations);
	struct qemu_log log = { .pid = UINT32_MAX };

	qemu_start(&log);
	qemu_mapping(&log, UINT32_MAX, "far");
	for (int i = 0; i < 3; i++)
		qemu_dropped(&log, 0, UINT32_MAX);
	for (uint64_t co = 0; co < 3; co++)
		qemu_event(&log, Q_WRITE, 1, "qqq", UINT64_MAX - co, UINT64_MAX, UINT64_MAX);
	qemu_event(&log, Q_IOCTL, 1, "iii", INT32_MAX, 0xae80, 0);
	qemu_event(&log, UINT32_MAX, 2, "");
	qemu_event(&log, Q_EXIT, LAST_NS, "ii", INT32_MAX, 0);
	for (uint64_t co = 0; co < 3; co++)
		qemu_event(&log, Q_WRITE_DONE, LAST_NS, "qi", UINT64_MAX - co, 0);
	check((struct subject){ qemu_save(&log, "log"),
				.settings = { { SV_OPTION_TRACE_EVENTS, declarations.text } } },
	      "\"lost_events\": 12884901885", "\"duration\": " LAST_S);
}

#define SWITCH(time, from, state, to)                                                              \
	"a-" from " [64999] d... " time ": sched_switch: prev_comm=a prev_pid=" from               \
	" prev_prio=-1 prev_state=" state " ==> next_comm=a next_pid=" to                          \
	" next_prio=2147483647\n"
#define WAKE(time)                                                                                 \
	"a-0 [64999] d.h. " time ": sched_wakeup: comm=a pid=" TID " prio=9 target_cpu=64999\n"
#define TID "2147483647"

TEST(linux_reads_its_extremes)
{
	static const char *const lines[] = {
		SWITCH("0.000000000", TID, "S", "0"),
		"a-0 [64999] .... 0.000000000: cpu_frequency: state=4294967295 cpu_id=64999\n",
		WAKE("0.000000001"),
		SWITCH("1.000000000", "0", "R", TID),
		"a-" TID " [64999] .... 1.000000000: tracing_mark_write: B|" TID "|a\n",
		SWITCH("2000000000.000000000", TID, "S", "0"),
		WAKE("2000000001.000000000"),
		SWITCH("4000000000.000000000", "0", "R", TID),
		"a-" TID " [64999] .... 4000000000.000000000: tracing_mark_write: E\n",
		SWITCH("4000000001.000000000", TID, "S", "0"),
		WAKE("4611686017.000000000"),
	};
	struct sv_text text = { 0 };

	for (size_t i = 0; i < SV_COUNT(lines); i++)
		sv_text_add(&text, lines[i]);
	check((struct subject){ .path = scratch_file("trace", sv_text_string(&text)) },
	      "\"task_" TID "\"", "\"duration\": 4611686017");
	sv_text_free(&text);
}

/* A wake-up latency of a century is framed with as much again on each side. */
TEST(a_range_far_longer_than_the_trace_frames_the_trace)
{
	struct screen *screen = screen_open(sample_path("biglittle.json").text, NULL);
	const struct sv_range extent = sv_trace_extent(screen->viewer.doc);

	sv_zoom_to_range(screen->viewer.doc, (struct sv_range){ -LAST_NS, 2 * LAST_NS });
	assert_equal(screen->viewer.doc->at.window.from_ns, extent.from_ns);
	assert_equal(screen->viewer.doc->at.window.to_ns, extent.to_ns);
	screen_close(screen);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(schedsim_reads_its_extremes),
		cmocka_unit_test(schedsim_reads_times_before_0),
		cmocka_unit_test(litmus_reads_its_extremes),
		cmocka_unit_test(chrome_reads_its_extremes),
		cmocka_unit_test(qemu_reads_its_extremes),
		cmocka_unit_test(linux_reads_its_extremes),
		cmocka_unit_test(a_range_far_longer_than_the_trace_frames_the_trace),
	};

	screen_prepare();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
