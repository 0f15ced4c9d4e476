/* Damaged traces, and a decoder that is missing or goes wrong. */
#include "tests/support/ctf.h"
#include "tests/support/shell.h"

enum {
	EVENTS_A_PACKET = 10,
	PACKET_SIZE = 84 + EVENTS_A_PACKET * 34,
};

/* Two streams of five packets, whose events take turns. */
static void write_packets(const char *name)
{
	struct ctf ctf = { scratch_path(name), .tracer = CTF_PROGRAMS };

	for (int i = 0; i < 2 * 5 * EVENTS_A_PACKET; i++) {
		ctf_event(&ctf, i % 2, INT64_C(1000000) * i, "app:tick n:i", i);
		if (i / 2 % EVENTS_A_PACKET == EVENTS_A_PACKET - 1)
			ctf_end_packet(&ctf, i % 2, 0);
	}
	ctf_finish(&ctf);
}

static void expect_records(int count, const char *message, const char *folder)
{
	char row[32];

	snprintf(row, sizeof(row), "records,%d\n", count);
	assert_contains(expect_failure(2, message, "schedview --format csv %s", folder).out, row);
}

static void spoil(const char *file, int offset)
{
	output_of("printf '\\377\\377\\377\\177' | dd of=%s bs=1 seek=%d conv=notrunc status=none",
		  file, offset);
}

TEST(a_cut_stream_ends_the_trace_at_its_last_whole_packet)
{
	static const int extras[] = { 3, 19, 40, 84, 200 };

	for (size_t i = 0; i < SV_COUNT(extras); i++) {
		write_packets("cut");
		output_of("truncate -s %d cut/channel0_1", 3 * PACKET_SIZE + extras[i]);
		expect_records(60, "channel0_1 is cut short", "cut");
	}
}

TEST(a_stream_with_nothing_whole_is_left_out)
{
	write_packets("short");
	output_of("truncate -s 100 short/channel0_1");
	expect_records(50, "channel0_1", "short");
	output_of("truncate -s 100 short/channel0_0");
	expect_failure(1, "no event is whole", "schedview -s short");
	write_packets("short");
	output_of("gzip short/channel0_1");
	expect_records(50, "compressed", "short");
}

TEST(a_missing_kernel_stream_makes_no_schedule_and_no_false_cause)
{
	for (int size = 0; size <= 40963; size += 40963) {
		output_of(
			"rm -rf robot && cp -r %s robot && chmod -R u+w robot && truncate -s %d robot/kernel/kernel_1",
			sample_path("ctf/robot").text, size);

		const char *misses =
			expect_failure(
				2, "stream for processor 1 is missing",
				"schedview --implicit-deadlines --table misses --format csv robot")
				.out;

		assert_equal(count_of(misses, "/control timer 10ms"), 3);
		assert_equal(count_of(misses, "\n"), 4);
		assert_equal(
			count_of(expect_failure(2, "missing", "schedview -s robot").out, "quota"),
			0);
	}
}

TEST(only_the_index_tells_a_cut_between_packets)
{
	static const unsigned char index[16 + 56] = {
		0xc1,
		0xf1,
		0xdc,
		0xc1,
		[7] = 1,
		[15] = 56,
		[22] = 4 * PACKET_SIZE >> 8,
		4 * PACKET_SIZE & 0xff,
		[30] = 8 * PACKET_SIZE >> 8,
		8 * PACKET_SIZE & 0xff,
	};

	write_packets("indexed");
	output_of("mkdir indexed/index");
	scratch_bytes("indexed/index/channel0_1.idx", index, sizeof(index));
	output_of("schedview -s indexed; truncate -s %d indexed/channel0_1", 2 * PACKET_SIZE);
	expect_records(40, "channel0_1 is cut short", "indexed");
}

TEST(a_rotated_stream_is_joined_and_may_be_cut)
{
	write_packets("rotated");
	output_of("cd rotated; for f in channel0_?; do split -d -a1 -b %d $f ${f}_; rm $f; done",
		  2 * PACKET_SIZE);
	assert_equal(integer_at(json_of("schedview --format json rotated"), "records"), 100);
	output_of("truncate -s 100 rotated/channel0_0_2");
	expect_records(79, "channel0_0_2 is cut short", "rotated");
}

TEST(damage_in_a_packet_or_in_an_event_ends_the_trace_there)
{
	write_packets("header");
	spoil("header/channel0_1", 2 * PACKET_SIZE + 56);
	expect_records(40, "channel0_1 is damaged", "header");
	write_packets("event");
	spoil("event/channel0_1", 2 * PACKET_SIZE + 84 + 34);
	expect_records(42, "channel0_1 is damaged", "event");
}

TEST(random_damage_gives_a_status_and_leaves_no_files)
{
	struct random random = { 21 };

	output_of("mkdir temporary");
	for (int round = 0; round < 30; round++) {
		write_packets("random");
		spoil(round % 5 ? "random/channel0_0" : "random/metadata",
		      (int)random_below(&random, 1800));
		assert_in_range(
			shell("TMPDIR=$PWD/temporary timeout 60 schedview -s random").status, 0, 2);
	}
	assert_string_equal(output_of("ls -A temporary"), "");
}

TEST(metadata_that_cannot_be_used_is_refused)
{
	write_packets("meta");
	output_of("truncate -s 900 meta/metadata");
	expect_failure(1, "metadata is damaged", "schedview -s meta");
	/* The library spins on this packet, whose content is cut. */
	output_of(
		"(printf '\\127\\35\\321\\165'; head -c 20 /dev/zero; printf '\\0\\200\\0\\0\\0\\200\\0\\0\\0\\0\\0\\1\\10/* CTF') >meta/metadata");
	expect_failure(1, "metadata is cut short", "timeout 60 schedview -s meta");
	output_of("printf '\\36{\"type\": \"preamble\", \"version\": 2}' >meta/metadata");

	const struct result result = shell("schedview -s meta");

	assert_equal(result.status, 1);
	assert_true(strstr(result.err, "--trace-format=ctf-1.8") || strstr(result.err, "damaged"));
}

TEST(a_part_without_its_metadata_is_left_out_with_a_warning)
{
	write_packets("session/kernel");
	write_packets("session/ust/pid/a");
	spoil("session/kernel/metadata", 0);
	expect_records(100, "metadata of session/kernel", "session");
	output_of("rm session/kernel/metadata");
	expect_records(100, "metadata of session/kernel", "session");
}

TEST(a_missing_or_failing_decoder_is_named)
{
	write_packets("good");
	expect_failure(1, "libbabeltrace2", "SCHEDVIEW_CTF=/nowhere schedview -s good");
	output_of(
		"echo '#!/bin/sh\nexit 64' >older; echo '#!/bin/sh\nschedview-ctf \"$@\" | head -c 900' >dying; chmod +x older dying");
	expect_failure(1, "another version", "SCHEDVIEW_CTF=$PWD/older schedview -s good");
	expect_failure(1, "ended before the trace", "SCHEDVIEW_CTF=$PWD/dying schedview -s good");
	expect_failure(1, "TMPDIR", "TMPDIR=/nowhere schedview -s good");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_cut_stream_ends_the_trace_at_its_last_whole_packet),
		cmocka_unit_test(a_stream_with_nothing_whole_is_left_out),
		cmocka_unit_test(a_missing_kernel_stream_makes_no_schedule_and_no_false_cause),
		cmocka_unit_test(only_the_index_tells_a_cut_between_packets),
		cmocka_unit_test(a_rotated_stream_is_joined_and_may_be_cut),
		cmocka_unit_test(damage_in_a_packet_or_in_an_event_ends_the_trace_there),
		cmocka_unit_test(random_damage_gives_a_status_and_leaves_no_files),
		cmocka_unit_test(metadata_that_cannot_be_used_is_refused),
		cmocka_unit_test(a_part_without_its_metadata_is_left_out_with_a_warning),
		cmocka_unit_test(a_missing_or_failing_decoder_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
