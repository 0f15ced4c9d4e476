/* LITMUS^RT files that are cut, damaged or something else altogether. */
#include "analysis/metrics/metrics.h"
#include "export/schedsim/export.h"
#include "formats/litmus/detect.h"
#include "tests/support/recording.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum {
	SIZE = SV_LITMUS_RECORD_SIZE
};

static struct sv_text sample(void)
{
	return read_file(sample_path("litmus/pfp/st-pfp-0.bin").text);
}

static struct sv_trace *load(const struct sv_text *text, const struct sv_options *options)
{
	struct sv_error error;
	struct sv_trace *trace =
		try_load_bytes(text->bytes.items, text->bytes.count, options, &error);

	if (!trace)
		FAIL("%s", error.text);
	return trace;
}

TEST(damaged_records_are_skipped_and_counted)
{
	static const struct {
		size_t at, length;
		int byte;
		const char *words;
	} cases[] = {
		{ 0, SIZE, 0, "byte 240: skipped 1 damaged record, which is zeroed" },
		{ 0, 1, 14, "byte 240: skipped 1 damaged record, which has an unknown type" },
		{ 15, 1, 0x40, "which has a time past" },
		{ 23, 1, 0xff, "which has a time past" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		struct sv_text text = sample();

		REQUIRE(text.bytes.items[240] == SV_LITMUS_RELEASE);
		memset(text.bytes.items + 240 + cases[i].at, cases[i].byte, cases[i].length);

		struct sv_trace *trace = load(&text, NULL);
		const struct sv_totals *totals = &trace->run.metrics->totals;

		assert_false(totals->complete);
		assert_equal(totals->skipped_records, 1);
		assert_equal(totals->records, text.bytes.count / SIZE - 1);
		assert_contains(sv_metrics_warning(trace->run.metrics, 0)->text, cases[i].words);
		sv_trace_free(trace);
		sv_text_free(&text);
	}
}

TEST(a_cut_at_any_offset_keeps_the_whole_records)
{
	struct sv_text text = sample();
	struct sv_error error;

	for (size_t length = 0; length <= text.bytes.count; length++) {
		struct sv_trace *trace = try_load_bytes(text.bytes.items, length, NULL, &error);

		assert_equal(trace != NULL, length >= SIZE);
		if (trace) {
			assert_equal(trace->run.metrics->totals.records, length / SIZE);
			assert_equal(trace->run.metrics->totals.skipped_records,
				     length % SIZE != 0);
			assert_equal(trace->run.metrics->totals.complete, length % SIZE == 0);
		}
		sv_trace_free(trace);
	}
	sv_text_free(&text);
}

static void check_sanity(struct sv_trace *trace, FILE *nowhere)
{
	const struct sv_run *run = &trace->run;
	struct sv_record record = { 0 };
	struct sv_error error;
	int64_t previous_ns = INT64_MIN;

	assert_equal(sv_log_count(&trace->store.log), run->metrics->totals.records);
	for (size_t i = 0; i < sv_log_count(&trace->store.log); i++) {
		assert_true(sv_log_read(&trace->store.log, i, &record, &error));
		assert_true(record.time_ns >= previous_ns);
		previous_ns = record.time_ns;
	}
	sv_record_release(&record);
	for (uint32_t task = 0; task < run->registry.tasks.count; task++) {
		for (size_t i = 0; i < sv_run_task(run, task)->jobs.count; i++) {
			const struct sv_job job = sv_stored_job(sv_run_task(run, task), i);

			assert_true(
				job.release_ns >=
				(i ? sv_stored_job(sv_run_task(run, task), i - 1).release_ns : 0));
			assert_true(job.running_ns >= 0);
			assert_true(job.backlog_ns >= 0);
			assert_true(job.blocked_ns >= 0);
			assert_true(sv_job_waiting_ns(&job) >= 0);
		}
	}
	assert_true(sv_trace_write_listing(trace, trace->reader->format, nowhere, &error));
	if (!sv_export_schedsim(trace, nowhere, &error))
		assert_equal(error.code, SV_ERROR_ARGUMENT);
}

static void mutate(struct sv_text *text, struct random *random)
{
	static const uint8_t edges[] = { 0, 1, 0x3f, 0x40, 0x7f, 0xff };
	char *record =
		text->bytes.items + (size_t)SIZE * random_below(random, text->bytes.count / SIZE);
	const char *other =
		text->bytes.items + (size_t)SIZE * random_below(random, text->bytes.count / SIZE);

	switch (random_below(random, 6)) {
	case 0:
		record[0] = (char)random_below(random, SV_LITMUS_TYPES + 1);
		break;
	case 1:
		record[4] = (char)(record[4] + random_between(random, -1, 1));
		break;
	case 2:
		memmove(record + 8, other + 8, 8);
		break;
	case 3:
		memmove(record, other, 8);
		break;
	case 4:
		memset(record + (size_t)4 * random_below(random, 6), RANDOM_PICK(random, edges), 4);
		break;
	default:
		record[random_below(random, SIZE)] = (char)random_next(random);
	}
}

TEST(mutated_recordings_give_sane_jobs)
{
	struct sv_options *options = OPTIONS("input-format", "litmus");
	struct sv_text second = read_file(sample_path("litmus/pfp/st-pfp-1.bin").text);
	struct random random = { 5 };
	FILE *nowhere = fopen("/dev/null", "w");

	REQUIRE(nowhere);
	for (int round = 0; round < 2000; round++) {
		struct sv_text text = sample();

		sv_text_add_bytes(&text, second.bytes.items, second.bytes.count);
		for (uint32_t left = random_below(&random, 40) + 1; left; left--)
			mutate(&text, &random);

		struct sv_trace *trace = load(&text, options);

		check_sanity(trace, nowhere);
		sv_trace_free(trace);
		sv_text_free(&text);
	}
	fclose(nowhere);
	sv_text_free(&second);
	sv_options_free(options);
}

static void expect_foreign(const void *bytes, size_t length)
{
	struct sv_error error;

	assert_null(try_load_bytes(bytes, length, NULL, &error));
	assert_equal(error.code, SV_ERROR_FOREIGN);
}

TEST(unrelated_binary_files_are_refused)
{
	enum {
		LENGTH = 100 * SIZE
	};
	struct random random = { 1 };
	uint8_t bytes[LENGTH];

	/* A program's relocations, which are 24 bytes each too: an address, a type and an addend.
	 */
	for (uint64_t i = 0; i < LENGTH / SIZE; i++) {
		const uint64_t relocation[] = { 0x40000 + 8 * i, 8,
						random_below(&random, 1 << 20) };

		memcpy(bytes + i * SIZE, relocation, SIZE);
	}
	for (size_t at = 0; at < SIZE; at += 8)
		expect_foreign(bytes + at, LENGTH - SIZE);
	for (int byte = 0; byte < '\t'; byte++)
		expect_foreign(memset(bytes, byte, LENGTH), LENGTH);
	/* Tables of small numbers, and noise, in which every record has a known type. */
	for (size_t width = 1; width <= 16; width *= 2) {
		for (size_t i = 0; i < LENGTH; i++)
			bytes[i] =
				(uint8_t)(width == 16 && i % SIZE   ? random_next(&random)
					  : width < 16 && i % width ? 0
								    : random_below(&random, 8) + 1);
		expect_foreign(bytes, LENGTH);
	}
}

TEST(a_file_that_is_rewritten_between_the_passes_is_noticed)
{
	struct recording recording = { 0 };
	struct sv_error error;
	enum sv_step step = SV_STEP_MORE;

	recording_simulate(
		&recording,
		&(struct gedf_plan){ .processors = 1, .tasks = 4, .load = 0.5, .records = 20000 },
		NULL);

	struct sv_trace *trace = sv_trace_begin(
		sv_reader_new(recording_save(&recording, "rerun", "x").text, NULL, &error), NULL,
		SV_KEEP_METRICS, &error);

	while (trace && !trace->restarts)
		REQUIRE(sv_trace_advance(trace, &error) == SV_STEP_MORE);
	recording.files[0].bytes.count /= 2;
	recording_save(&recording, "rerun", "x");
	while (step == SV_STEP_MORE)
		step = sv_trace_advance(trace, &error);
	assert_equal(step, SV_STEP_FAILED);
	assert_contains(error.text, "st-x-0.bin");
	sv_trace_free(trace);
	recording_free(&recording);
}

TEST(loading_can_be_stopped_at_any_step)
{
	const struct path folder = sample_path("litmus/gedf");
	struct sv_error error;
	enum sv_step step = SV_STEP_MORE;

	for (int steps = 0; step == SV_STEP_MORE; steps++) {
		struct sv_trace *trace = sv_trace_begin(sv_reader_new(folder.text, NULL, &error),
							NULL, SV_KEEP_RECORDS, &error);

		REQUIRE(trace);
		for (int i = 0; i < steps; i++)
			step = sv_trace_advance(trace, &error);
		if (step != SV_STEP_END)
			assert_true(sv_trace_stop(trace, &error));
		assert_true(sv_trace_refresh(trace, &error));
		assert_equal(trace->run.metrics->totals.complete, step == SV_STEP_END);
		sv_trace_free(trace);
	}
}

TEST(a_head_that_is_scored_as_it_grows_gives_the_evidence_of_the_whole)
{
	struct recording recording = { 0 };

	/* A repeat counts for nothing, and neither does a time far from the one before. */
	recording_script(&recording,
			 "0 to 1 7 2; 0 to 1 7 2; 0 away 99000000 7 2; 0 to 99000001 7 3");

	const char *const bytes = recording.files[0].bytes.items;
	const size_t length = recording.files[0].bytes.count;
	const struct sv_litmus_evidence whole =
		sv_litmus_score(&(struct sv_window){ .at = bytes, .end = bytes + length });
	struct sv_litmus_evidence grown =
		sv_litmus_score(&(struct sv_window){ .at = bytes, .end = bytes + 1 });

	for (size_t at = 0; at < length; at += SV_LITMUS_RECORD_SIZE)
		sv_litmus_score_more(&grown, bytes + at, SV_LITMUS_RECORD_SIZE);
	assert_equal(whole.sensible[0], 2);
	assert_equal(grown.sensible[0], whole.sensible[0]);
	assert_equal(grown.big_endian_lead, whole.big_endian_lead);
	recording_free(&recording);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(damaged_records_are_skipped_and_counted),
		cmocka_unit_test(a_cut_at_any_offset_keeps_the_whole_records),
		cmocka_unit_test(mutated_recordings_give_sane_jobs),
		cmocka_unit_test(unrelated_binary_files_are_refused),
		cmocka_unit_test(a_file_that_is_rewritten_between_the_passes_is_noticed),
		cmocka_unit_test(loading_can_be_stopped_at_any_step),
		cmocka_unit_test(a_head_that_is_scored_as_it_grows_gives_the_evidence_of_the_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
