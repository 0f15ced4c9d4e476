/* Telling the format, compressed packets, and files that are cut short or damaged. */
#include "tests/formats/perfetto/saved.h"

#include "formats/perfetto/wire.h"

#define IDLE(time) "1{1{2{1=" #time " 13{}}}}"

static void expect_partial(const char *message, int records)
{
	const struct result result =
		expect_failure(2, message, "schedview --table events --format csv t");

	assert_equal(count_of(result.out, "\n") - 1, records);
}

TEST(a_varint_has_up_to_ten_bytes)
{
	for (int bits = 0; bits < 64; bits++) {
		const uint64_t number = UINT64_C(0xd6c5b4a392817f6e) >> bits;
		struct sv_text file = { 0 };

		protobuf(&file, "1=%llu", (unsigned long long)number);

		const size_t length = file.bytes.count;

		sv_text_format(&file, "%*s", SV_PADDING, "");
		assert_true(
			sv_wire_get((struct sv_wire_value){ length, file.bytes.items }, 1).number ==
			number);
		assert_false(sv_wire_unpack((struct sv_wire_value){ length - 1, file.bytes.items },
					    (struct sv_wire_value[2]){ 0 }, 2));
		sv_text_free(&file);
	}
}

TEST(a_trace_may_begin_with_a_newline_and_a_bracket)
{
	struct sv_text file = { 0 };

	sv_text_add(&file, "\n[");
	protobuf(&file, "3'%87s' 10=1", "");
	protobuf(&file, IDLE(1) IDLE(2));
	save(file);
	assert_string_equal(string_at(json_of("schedview --format json t"), "format"), "perfetto");
	assert_string_equal(
		string_at(
			json_of("printf '\\n[{\"ph\":\"i\",\"ts\":1,\"name\":\"a\"}]' | schedview --format json -"),
			"format"),
		"chrome");
}

TEST(compressed_packets_are_read_in_their_place)
{
	save_packets("1{13=1 12{2{1=1 2'a'}}} 1{50{1{8=2 11{9=3 10=1}}" IDLE(3) "}}" IDLE(
		1) "1{133{1{8=4 11{9=3 10=1}}}}");
	assert_string_equal(columns("--table events", "3"), "cpu_idle instant cpu_idle instant ");
	assert_equal(count_of(output_of("xz <t | schedview --table events -"), "\"a\""), 2);
}

TEST(a_compressed_packet_may_be_broken_nested_or_too_large)
{
	struct sv_text file = { 0 };

	protobuf(&file, IDLE(1) "1{50{" IDLE(2) "}}");
	file.bytes.items[file.bytes.count - 1] ^= 1;
	protobuf(&file, IDLE(3));
	save(file);
	expect_partial("compressed packet", 2);
	save_packets(IDLE(1) "1{50{1{50{" IDLE(2) "}}}}");
	expect_partial("malformed packet", 1);
	file = (struct sv_text){ 0 };
	protobuf(&file, IDLE(1) "1{133{1{3'%*s'}}}", 4 << 20, "");
	save(file);
	expect_partial("past the limit", 1);
}

TEST(a_cut_file_gives_its_whole_packets)
{
	save_packets(IDLE(1) IDLE(2) IDLE(3) IDLE(4));
	output_of("truncate -s -2 t");
	expect_partial("byte 66: cut short", 3);
	save_packets("1{6{2=6}} 1{10=1} 1{10=1}" IDLE(1));
	expect_failure(1, "cut short before its first event", "head -c -2 t | schedview -");
}

TEST(nothing_is_read_after_a_bad_length)
{
	struct sv_text file = { 0 };

	protobuf(&file, IDLE(1) IDLE(2) IDLE(3));
	sv_text_add(&file, "\n\xff\xff\xff\xff\x7f");
	protobuf(&file, IDLE(4));
	save(file);
	expect_partial("byte 66: damaged", 3);
}

TEST(a_malformed_packet_or_bundle_is_skipped)
{
	static const struct {
		const char *packet;
		int records;
	} cases[] = {
		{ "1'\x0f'", 0 },
		{ "1{1'\x12\x7f'}", 0 },
		{ "1{1{2{1=4 13{}} 2{1=5 13'\x08'} 2{1=6 13{}}}}", 1 },
		{ "1{1{4{5'a' 1[4 1] 2[0] 3[7] 4[120] 6[0]}}}", 1 },
		{ "1{1{4{5'a' 1[4] 2[0] 3[7 8] 4[120] 6[0]}}}", 1 },
		{ "1{1{4{5'a' 1[4] 2[0] 3[7] 4[120] 6[1]}}}", 0 },
		{ "1{1{2{1=-1 13{}}}}", 0 },
		{ "1{11{9=3}}", 0 },
		{ "1{8=5 58=64 11{9=3}}", 0 },
		{ "1{8=5 76{}}", 0 },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		struct sv_text file = { 0 };

		protobuf(&file, IDLE(1) IDLE(2) IDLE(3) "%s" IDLE(9), cases[i].packet);
		save(file);
		expect_partial("skipped", 4 + cases[i].records);
	}
}

TEST(overwritten_buffers_keep_the_gate_from_passing)
{
	struct sv_text file = app_trace((struct app_plan){ .compact = true });

	protobuf(&file, "1{35{1{3=12}}}");
	save(file);
	expect_failure(2, "dropped packets", "schedview --fail-on-miss --absolute --to 1.06 t");
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_varint_has_up_to_ten_bytes),
		cmocka_unit_test(a_trace_may_begin_with_a_newline_and_a_bracket),
		cmocka_unit_test(compressed_packets_are_read_in_their_place),
		cmocka_unit_test(a_compressed_packet_may_be_broken_nested_or_too_large),
		cmocka_unit_test(a_cut_file_gives_its_whole_packets),
		cmocka_unit_test(nothing_is_read_after_a_bad_length),
		cmocka_unit_test(a_malformed_packet_or_bundle_is_skipped),
		cmocka_unit_test(overwritten_buffers_keep_the_gate_from_passing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
