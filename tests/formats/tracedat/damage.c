/* A trace.dat that is cut short or damaged gives what is whole, or says where it went wrong. */
#include "tests/formats/tracedat/decode.h"

#include "analysis/metrics/metrics.h"

#include <endian.h>
#include <zstd.h>

enum {
	PAGE = 256,
	COMMIT = 8,       /* in a page */
	FIRST_RECORD = 20 /* likewise */
};

/* Processor 0 has pages of one event at 10, 20 ... 60, and processor 1 at 15, 25 ... 65. */
static struct dat six_pages_each(int version, const char *compression)
{
	struct dat dat = { .layout = { version, .page_size = PAGE, .compression = compression } };

	for (int i = 0; i < 12; i++) {
		tick(&dat, i % 2, 10 + 5 * (uint64_t)i);
		dat_new_page(&dat, 0);
	}
	dat_finish(&dat);
	return dat;
}

static size_t page_offset(const struct dat *dat, int cpu, size_t page)
{
	return dat->offsets[0][cpu] + page * PAGE;
}

static void check_partial(struct dat *dat, const char *times, int64_t skipped, size_t offset)
{
	assert_string_equal(times_of(dat), times);
	assert_false(totals_of(dat, NULL)->complete);
	assert_equal(totals_of(dat, NULL)->skipped_records, skipped);
	assert_equal(warning_about(dat).offset, offset);
	dat_free(dat);
}

TEST(a_cut_ends_all_processors_at_the_last_whole_page)
{
	struct dat dat = six_pages_each(6, NULL);

	dat.file.bytes.count = page_offset(&dat, 1, 2) + 100;
	check_partial(&dat, "10 15 20 25 ", 0, dat.file.bytes.count);
}

TEST(a_cut_before_a_processor_starts_is_refused)
{
	for (int version = 6; version <= 7; version++) {
		struct dat dat = six_pages_each(version, NULL);

		dat.file.bytes.count = page_offset(&dat, 0, 3);
		assert_equal(refusal_of(&dat).offset, dat.file.bytes.count);
		dat_free(&dat);
	}
}

TEST(a_cut_in_a_later_buffer_leaves_the_earlier)
{
	struct dat dat = { .layout.version = 7 };

	tick(&dat, 0, 1);
	dat.buffer = 1;
	tick(&dat, 1, 2);
	dat_finish(&dat);
	dat.file.bytes.count -= 10;
	check_partial(&dat, "1 ", 0, dat.file.bytes.count);
}

TEST(a_damaged_page_is_a_gap)
{
	/* Too many bytes; a record that is longer than they are; a time in 150 years. */
	static const struct {
		size_t at;
		char byte;
	} changes[] = { { COMMIT + 1, 1 }, { FIRST_RECORD - 4, 28 }, { 7, 0x42 } };

	for (size_t i = 0; i < SV_COUNT(changes); i++) {
		struct dat dat = six_pages_each(6, NULL);
		const size_t page = page_offset(&dat, 0, 1);

		dat.file.bytes.items[page + changes[i].at] = changes[i].byte;
		check_partial(&dat, "10 15 25 30! 35 40 45 50 55 60 65 ", 1, page);
	}
}

TEST(a_time_that_leaps_and_comes_back_is_noticed)
{
	struct dat dat = six_pages_each(6, NULL);

	dat.file.bytes.items[page_offset(&dat, 0, 1) + 5] = 1;
	assert_false(totals_of(&dat, NULL)->complete);
	dat_free(&dat);
}

TEST(damage_to_a_last_page_ends_the_trace)
{
	struct dat dat = six_pages_each(6, NULL);
	const size_t page = page_offset(&dat, 0, 5);

	dat.file.bytes.items[page + COMMIT + 1] = 1;
	check_partial(&dat, "10 15 20 25 30 35 40 45 50 ", 1, page);
}

TEST(a_record_of_no_known_event_is_skipped)
{
	struct dat dat = six_pages_each(6, NULL);
	const size_t page = page_offset(&dat, 1, 0);

	dat.file.bytes.items[page + FIRST_RECORD + 1] = 99;
	check_partial(&dat, "10 20 25 30 35 40 45 50 55 60 65 ", 1, page);
}

TEST(a_switch_without_one_of_its_fields_is_damaged)
{
	struct dat dat = { 0 };

	tick(&dat, 0, 1);
	dat_event(&dat, 2, "sched_switch|a|7|9|1|b|8|9");
	dat_finish(&dat);
	*(char *)memmem(dat.file.bytes.items, dat.file.bytes.count, "next_pid", 8) = 'x';
	check_partial(&dat, "1 ", 1, dat.offsets[0][0]);
}

TEST(a_chunk_that_will_not_decompress_is_a_gap)
{
	static const char *const compressions[] = { "zlib", "zstd" };

	for (size_t i = 0; i < SV_COUNT(compressions); i++) {
		struct dat dat = six_pages_each(7, compressions[i]);
		const size_t chunk = dat.offsets[0][1] + 4;

		dat.file.bytes.items[chunk + 8] ^= 1;
		check_partial(&dat, "10 20 30 35! 40 45 50 55 60 65 ", 1, chunk);
	}
}

TEST(a_wrong_count_of_chunks_is_noticed)
{
	for (char count = 2; count <= 4; count += 2) {
		struct dat dat = six_pages_each(7, "zstd");

		dat.file.bytes.items[dat.offsets[0][0]] = count;
		assert_false(totals_of(&dat, NULL)->complete);
		dat_free(&dat);
	}
}

TEST(processors_may_not_share_pages)
{
	struct dat dat = six_pages_each(6, NULL);
	char *table = memmem(dat.file.bytes.items, dat.file.bytes.count, "flyrecord", 10);

	memcpy(table + 10 + 16, table + 10, 8);
	assert_equal(refusal_of(&dat).offset, dat.offsets[0][0]);
	dat_free(&dat);
}

TEST(options_may_not_lead_back_to_themselves)
{
	struct dat dat = six_pages_each(7, NULL);
	const size_t first_link = sizeof("\x17\x08\x44tracing7") + 6 + sizeof("none") + 1;

	memcpy(dat.file.bytes.items + dat.file.bytes.count - 8, dat.file.bytes.items + first_link,
	       8);
	assert_equal(refusal_of(&dat).offset, dat.file.bytes.count);
	dat_free(&dat);
}

TEST(another_version_or_compression_is_named)
{
	struct dat dat = six_pages_each(7, "lz4");

	assert_contains(refusal_of(&dat).text, "'lz4'");
	dat.file.bytes.items[strlen("\x17\x08\x44tracing")] = '8';
	assert_contains(refusal_of(&dat).text, "'8'");
	dat_free(&dat);
}

/* Each of these chunks claims 60 MiB. */
TEST(sizes_that_add_up_past_the_limit_on_growth_are_refused)
{
	struct dat dat = { .layout = { 7, .page_size = PAGE, .compression = "zstd" } };
	const uint32_t magic = htole32(ZSTD_MAGICNUMBER), claim = htole32(60 << 20);

	for (uint64_t time = 0; time < 200; time++)
		tick(&dat, 0, time);
	dat_finish(&dat);

	char *const end = dat.file.bytes.items + dat.file.bytes.count;

	for (char *at = dat.file.bytes.items + dat.offsets[0][0];
	     (at = memmem(at + 1, (size_t)(end - at - 1), &magic, sizeof(magic)));)
		memcpy(at - sizeof(claim), &claim, sizeof(claim));
	assert_contains(refusal_of(&dat).text, "1,000 times");
	dat_free(&dat);
}

/* The format has no checksums, so a changed value may pass, and so may a record whose length
 * grows to cover the next ones exactly. */
TEST(no_damaged_byte_crashes_and_none_in_the_headers_loses_events_silently)
{
	static const struct dat_layout layouts[] = {
		{ 6, true, 4, PAGE, .compression = NULL },
		{ 7, false, 8, PAGE, .compression = "zlib" },
	};

	for (size_t i = 0; i < SV_COUNT(layouts); i++) {
		struct dat dat = { .layout = layouts[i] };
		int noticed = 0;

		dat_add_every_kind(&dat);
		dat_finish(&dat);
		for (size_t at = 10; at < dat.file.bytes.count; at++) {
			struct sv_error error;

			dat.file.bytes.items[at] ^= -1;

			struct sv_trace *trace = try_load_bytes(dat.file.bytes.items,
								dat.file.bytes.count, NULL, &error);

			if (!trace || !trace->run.metrics->totals.complete)
				noticed++;
			else if (trace->run.metrics->totals.records != 29 && at < dat.offsets[0][0])
				FAIL("a change at %zu of layout %zu went unnoticed", at, i);
			sv_trace_free(trace);
			dat.file.bytes.items[at] ^= -1;
		}
		assert_true(noticed > 1000);
		dat_free(&dat);
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_cut_ends_all_processors_at_the_last_whole_page),
		cmocka_unit_test(a_cut_before_a_processor_starts_is_refused),
		cmocka_unit_test(a_cut_in_a_later_buffer_leaves_the_earlier),
		cmocka_unit_test(a_damaged_page_is_a_gap),
		cmocka_unit_test(a_time_that_leaps_and_comes_back_is_noticed),
		cmocka_unit_test(damage_to_a_last_page_ends_the_trace),
		cmocka_unit_test(a_record_of_no_known_event_is_skipped),
		cmocka_unit_test(a_switch_without_one_of_its_fields_is_damaged),
		cmocka_unit_test(a_chunk_that_will_not_decompress_is_a_gap),
		cmocka_unit_test(a_wrong_count_of_chunks_is_noticed),
		cmocka_unit_test(processors_may_not_share_pages),
		cmocka_unit_test(options_may_not_lead_back_to_themselves),
		cmocka_unit_test(another_version_or_compression_is_named),
		cmocka_unit_test(sizes_that_add_up_past_the_limit_on_growth_are_refused),
		cmocka_unit_test(
			no_damaged_byte_crashes_and_none_in_the_headers_loses_events_silently),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
