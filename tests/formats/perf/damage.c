/* Files that are cut short, killed or damaged. */
#include "tests/formats/tracedat/decode.h"

#include "formats/perf/headers.h"
#include "tests/support/perf_data.h"

enum {
	SAMPLE_SIZE = 80,
	ROUND_MARK_SIZE = 8,
};

/* Each round has two events of each processor: 10 20, 11 21, 12 22; then 30 40, 31 41, 32 42. */
static struct perf_data rounds(struct perf_layout layout, uint64_t count)
{
	struct perf_data perf = perf_begin(layout);

	for (uint64_t round = 0; round < count; round++) {
		for (int cpu = 0; cpu < DAT_CPUS; cpu++) {
			perf.dat.cpu = cpu;
			dat_event(&perf.dat, 20 * round + 10 + (uint64_t)cpu, "cpu_idle|1|0");
			dat_event(&perf.dat, 20 * round + 20 + (uint64_t)cpu, "cpu_idle|1|0");
		}
		perf_end_round(&perf);
	}
	perf_finish(&perf);
	return perf;
}

/* Where a record of the last round starts, counting back from its end. */
static size_t last_but(const struct perf_data *perf, size_t records)
{
	return perf->data_end - ROUND_MARK_SIZE - (records + 1) * SAMPLE_SIZE;
}

static void expect_partial(struct dat *dat, const char *times, const char *cause, size_t offset)
{
	assert_string_equal(times_of(dat), times);
	assert_false(totals_of(dat, NULL)->complete);
	assert_contains(warning_about(dat).text, cause);
	assert_equal(warning_about(dat).offset, offset);
	dat_free(dat);
}

TEST(a_cut_pipe_ends_where_all_processors_are_known)
{
	struct perf_data perf = rounds((struct perf_layout){ .pipe = true }, 2);

	perf.dat.file.bytes.count = last_but(&perf, 0) + 9;
	expect_partial(&perf.dat, "10 11 12 20 21 22 30 31 32 ", "cut short",
		       perf.dat.file.bytes.count);

	/* Even between records, a round that has no end shows the cut. */
	perf = rounds((struct perf_layout){ .pipe = true }, 2);
	perf.dat.file.bytes.count = last_but(&perf, 1);
	expect_partial(&perf.dat, "10 11 12 20 21 22 ", "cut short", perf.dat.file.bytes.count);
}

TEST(a_pipe_that_is_cut_before_a_processors_first_events_is_refused)
{
	struct perf_data perf = rounds((struct perf_layout){ .pipe = true }, 1);

	perf.dat.file.bytes.count = last_but(&perf, 2) + 9;
	assert_contains(refusal_of(&perf.dat).text, "cut short");
	dat_free(&perf.dat);
}

enum ending {
	KILLED,
	COMMAND_EXITS,
	INTERRUPTED,
	HAS_NO_COMMAND,
	ENDINGS,
};

TEST(a_pipe_was_killed_if_neither_its_command_nor_perf_is_seen_to_end)
{
	for (enum ending ending = KILLED; ending < ENDINGS; ending++) {
		struct perf_data perf = perf_begin((struct perf_layout){ .pipe = true });

		perf.dat.pid = 70;
		perf_comm(&perf, 0, ending == HAS_NO_COMMAND ? "bash" : "perf-exec");
		for (int cpu = 0; cpu < DAT_CPUS; cpu++) {
			perf.dat.cpu = cpu;
			dat_event(&perf.dat, 10 + (uint64_t)cpu,
				  "sched_switch|perf|60|120|1|idle|0|120");
			if (ending == INTERRUPTED || !cpu)
				dat_event(&perf.dat, 20 + (uint64_t)cpu,
					  "sched_switch|idle|0|120|0|perf|60|120");
		}
		perf.dat.pid = ending == COMMAND_EXITS ? 70 : 80;
		perf_exit(&perf, 30);
		perf_finish(&perf);
		assert_equal(totals_of(&perf.dat, NULL)->complete, ending != KILLED);
		if (ending == KILLED)
			expect_partial(&perf.dat, "10 11 12 20 ", "killed",
				       perf.dat.file.bytes.count);
		else
			dat_free(&perf.dat);
	}
}

TEST(a_file_without_its_formats_is_refused)
{
	struct perf_data perf = rounds((struct perf_layout){ .killed = true }, 2);

	assert_contains(refusal_of(&perf.dat).text, "killed");
	dat_free(&perf.dat);
	perf = rounds((struct perf_layout){ 0 }, 2);
	for (size_t length = perf.data_end + 400; length > 8; length -= 1 + length / 20) {
		perf.dat.file.bytes.count = length;
		assert_contains(refusal_of(&perf.dat).text, "cut short");
	}
	dat_free(&perf.dat);
}

TEST(a_killed_profile_needs_no_formats)
{
	struct perf_data perf = perf_begin((struct perf_layout){ .killed = true });

	perf_sample(&perf, 10);
	perf_sample(&perf, 20);
	perf_finish(&perf);
	expect_partial(&perf.dat, "10 20 ", "cut short", perf.data_end);
}

TEST(a_cut_after_the_formats_leaves_every_event)
{
	struct perf_data perf = rounds((struct perf_layout){ 0 }, 1);

	expect_partial(&perf.dat, "10 11 12 20 21 22 ", "cut short", --perf.dat.file.bytes.count);
}

TEST(nothing_can_be_found_after_a_record_of_no_size)
{
	struct perf_data perf = rounds((struct perf_layout){ 0 }, 2);

	perf.dat.file.bytes.items[last_but(&perf, 0) + 6] = 0;
	expect_partial(&perf.dat, "10 11 12 20 21 22 30 31 32 ", "damaged", last_but(&perf, 0));
}

TEST(a_sample_with_an_impossible_field_is_skipped)
{
	/* The top bytes of its id, time, processor, raw size and tracepoint. */
	static const size_t offsets[] = { 15, 39, 43, 59, 61 };

	for (size_t i = 0; i < SV_COUNT(offsets); i++) {
		struct perf_data perf = rounds((struct perf_layout){ 0 }, 1);

		perf.dat.file.bytes.items[last_but(&perf, 1) + offsets[i]] = 0x7f;
		assert_equal(totals_of(&perf.dat, NULL)->skipped_records, 1);
		expect_partial(&perf.dat, "10 11 20 21 22 ", "damaged", last_but(&perf, 1));
	}
}

TEST(damaged_compression_ends_the_events)
{
	struct perf_data perf = rounds((struct perf_layout){ .compressed = 81 }, 2);
	char *const file = perf.dat.file.bytes.items;
	const char *const mark =
		memmem(file, perf.data_end, "\x44\0\0\0\0\0\x08\0", ROUND_MARK_SIZE);
	const size_t second = (size_t)(mark - file) + ROUND_MARK_SIZE;

	file[second + SV_PERF_HEADER_SIZE] = 7; /* a kind of block that zstd has not */
	expect_partial(&perf.dat, "10 11 12 20 ", "damaged", second);
}

TEST(no_count_in_the_header_is_trusted)
{
	/* The size of an attribute's entry, and the places and sizes of the attributes and the
	 * data. */
	for (size_t offset = 16; offset < 56; offset += 8) {
		struct perf_data perf = rounds((struct perf_layout){ 0 }, 1);

		perf.dat.file.bytes.items[offset + 6] = 1;
		assert_equal(refusal_of(&perf.dat).code, SV_ERROR_INPUT);
		dat_free(&perf.dat);
	}
}

TEST(a_recording_in_several_files_says_how_to_convert_it)
{
	struct perf_data perf = rounds((struct perf_layout){ 0 }, 1);

	perf.dat.file.bytes.items[72 + 3] |= 1;
	assert_contains(refusal_of(&perf.dat).text, "--threads");
	dat_free(&perf.dat);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_cut_pipe_ends_where_all_processors_are_known),
		cmocka_unit_test(a_pipe_that_is_cut_before_a_processors_first_events_is_refused),
		cmocka_unit_test(a_pipe_was_killed_if_neither_its_command_nor_perf_is_seen_to_end),
		cmocka_unit_test(a_file_without_its_formats_is_refused),
		cmocka_unit_test(a_killed_profile_needs_no_formats),
		cmocka_unit_test(a_cut_after_the_formats_leaves_every_event),
		cmocka_unit_test(nothing_can_be_found_after_a_record_of_no_size),
		cmocka_unit_test(a_sample_with_an_impossible_field_is_skipped),
		cmocka_unit_test(damaged_compression_ends_the_events),
		cmocka_unit_test(no_count_in_the_header_is_trusted),
		cmocka_unit_test(a_recording_in_several_files_says_how_to_convert_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
