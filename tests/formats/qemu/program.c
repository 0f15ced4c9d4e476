/* The program on QEMU logs, and docs/formats/qemu.md held to what it prints. */
#include "tests/support/qemu_load.h"
#include "tests/support/shell.h"

static int copy_sample(void **state)
{
	return hide_installed_qemu(state) ||
	       shell("mkdir qemu && cp '%s'/* qemu && gzip -dc qemu/trace-writes.gz >alone",
		     sample_path("qemu").text)
		       .status;
}

static int64_t writes_in(const json_t *summary)
{
	return integer_at(summary, "spans/by_name/qcow2_write/count");
}

TEST(declarations_are_found_beside_the_log_or_where_installed)
{
	static const char *const positions[] = { "trace-events-all", "trace/trace-events-all",
						 "share/qemu/trace-events-all",
						 "share/qemu-kvm/trace-events-all" };
	const int64_t writes = integer_at(json_of("schedview --format json qemu/trace-writes.gz"),
					  "event_counts/qcow2_writev_done_req");

	expect_failure(0, "no trace-events-all was found", "schedview -s alone");
	for (size_t i = 0; i < SV_COUNT(positions); i++)
		assert_equal(
			writes_in(json_of(
				"install -D qemu/trace-events-all %s && XDG_DATA_DIRS=/absent:$XDG_DATA_DIRS schedview --format json alone && rm %s",
				positions[i], positions[i])),
			writes);
}

TEST(broken_declarations_stop_the_reading_only_if_they_were_given)
{
	output_of("mkdir broken && cp alone broken/log && echo what >broken/trace-events-all");
	expect_failure(0, "broken/trace-events-all: line 1: not a QEMU", "schedview -s broken/log");
	expect_failure(1, "broken/trace-events-all: line 1: not a QEMU",
		       "schedview -s --trace-events broken/trace-events-all alone");
	expect_failure(1, "absent: ", "schedview -s --trace-events absent alone");
}

TEST(declarations_are_no_trace_and_a_batch_passes_over_them)
{
	expect_failure(1, "give them with --trace-events", "schedview -s qemu/trace-events-all");

	const struct result batch = shell("schedview -d qemu --format csv");

	assert_equal(batch.status, 0);
	assert_equal(count_of(batch.out, "\n"), 2);
}

TEST(a_pipe_gives_the_same_listing)
{
	const char *listing =
		output_of("schedview --table events --format simpletrace qemu/trace-writes.gz");

	assert_equal(
		count_of(listing, "\n"),
		integer_at(json_of("schedview --format json qemu/trace-writes.gz"), "records"));
	assert_string_equal(
		output_of(
			"cat alone | schedview --table events --format simpletrace --trace-events qemu/trace-events-all -"),
		listing);
	expect_failure(
		1, "No space left",
		"schedview --table events --format simpletrace qemu/trace-writes.gz >/dev/full");
}

TEST(statuses_tell_cuts_misses_and_bad_pairs)
{
	expect_failure(2, "cut short in the middle of a record",
		       "head -c -3 alone | schedview -s -");
	expect_failure(2, "cut short", "head -c 9000 qemu/trace-writes.gz | schedview -s -");
	expect_failure(64, "is not a pair", "schedview -s --pair x alone");
	assert_equal(
		shell("schedview --fail-on-miss --deadline qcow2_write=2ms qemu/trace-writes.gz")
			.status,
		3);
	assert_equal(
		shell("schedview --fail-on-miss --deadline qcow2_write=10ms qemu/trace-writes.gz")
			.status,
		0);
}

TEST(control_bytes_in_strings_reach_no_terminal)
{
	static const char *const forms[] = { "text", "csv", "json", "simpletrace" };
	struct qemu_log log = { 0 };

	qemu_start(&log);
	qemu_event(&log, Q_OPEN, 0, "s", "a\x1b[2J\xff");
	qemu_save(&log, "strings");
	scratch_file("events", qemu_declarations);
	for (size_t i = 0; i < SV_COUNT(forms); i++) {
		const char *out = output_of(
			"schedview --table events --format %s --trace-events events strings",
			forms[i]);

		assert_contains(out, "[2J");
		assert_null(strpbrk(out, "\x1b\xff"));
	}
}

TEST(declarations_that_were_found_are_not_written_over)
{
	static const char *const reports[] = { "-s", "-s alone", "--diff -s alone" };

	for (size_t i = 0; i < SV_COUNT(reports); i++)
		expect_failure(64, "will not be written over",
			       "schedview %s qemu/trace-writes.gz -o qemu/trace-events-all",
			       reports[i]);
}

TEST(cpu_selects_vcpus)
{
	struct qemu_log log = { 0 };

	qemu_start(&log);
	for (int vcpu = 0; vcpu < 3; vcpu++) {
		qemu_event(&log, Q_IOCTL, 0, "iii", vcpu, 0xae80, 0);
		qemu_event(&log, Q_TICK, 0, "");
		qemu_event(&log, Q_EXIT, 1000U << vcpu, "ii", vcpu, 2);
	}
	qemu_save(&log, "guest");
	scratch_file("events", qemu_declarations);
#define GUEST "schedview --trace-events events guest "
	assert_equal(ns_at(json_of(GUEST "--format json --cpu 1-2"), "spans/by_name/guest/total"),
		     6000);
	assert_equal(shell(GUEST "--fail-on-miss --deadline guest=3us --cpu 0,1").status, 0);
	assert_equal(shell(GUEST "--fail-on-miss --deadline guest=3us --cpu 2").status, 3);
	assert_equal(count_of(output_of(GUEST "--table events --format csv --cpu 1"), "\n"), 3);
	assert_equal(count_of(output_of(GUEST "--table events --format simpletrace --cpu 1"), "\n"),
		     2);
	assert_contains(output_of(GUEST "-p --cpu 1"), "vCPU 1");
	assert_null(strstr(output_of(GUEST "-p --cpu 1"), "vCPU 2"));
	expect_failure(64, "there is no vCPU 3", GUEST "-s --cpu 1,3");
}

TEST(an_analyser_is_told_of_declarations_that_do_not_fit)
{
	output_of("mkdir other && cp qemu/trace-writes.gz other && "
		  "sed 's/, int ret)/)/' qemu/trace-events-all > other/trace-events-all");
	expect_failure(0, "warning: ", "qemu_writes other/trace-writes.gz");
}

TEST(the_manual_shows_what_is_printed)
{
	static const char command[] = "qemu_writes qemu/trace-writes.gz";

	assert_contains(output_of("cat '%s'", source_path("docs/formats/qemu.md").text),
			output_of("echo '$ %s'; %s; echo '```'", command, command));
	assert_contains(output_of("cat '%s'", source_path("docs/examples/qemu_writes.c").text),
			output_of("sed -n '/^```c$/,/^```$/p' '%s' | grep -v '```'",
				  source_path("docs/formats/qemu.md").text));
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(declarations_are_found_beside_the_log_or_where_installed),
		cmocka_unit_test(broken_declarations_stop_the_reading_only_if_they_were_given),
		cmocka_unit_test(declarations_are_no_trace_and_a_batch_passes_over_them),
		cmocka_unit_test(a_pipe_gives_the_same_listing),
		cmocka_unit_test(statuses_tell_cuts_misses_and_bad_pairs),
		cmocka_unit_test(control_bytes_in_strings_reach_no_terminal),
		cmocka_unit_test(declarations_that_were_found_are_not_written_over),
		cmocka_unit_test(cpu_selects_vcpus),
		cmocka_unit_test(an_analyser_is_told_of_declarations_that_do_not_fit),
		cmocka_unit_test(the_manual_shows_what_is_printed),
	};

	return cmocka_run_group_tests(tests, copy_sample, NULL);
}
