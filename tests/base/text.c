/* UTF-8, what may reach a terminal, and the tables that hold names and ids. */
#include "base/unicode.h"
#include "output/prose.h"
#include "tests/support/unit.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

TEST(every_character_survives_encoding)
{
	for (uint32_t code = 1; code <= 0x10ffff; code = code == 0xd7ff ? 0xe000 : code + 1) {
		char bytes[SV_UTF8_MAX + 1] = "";
		const size_t length = sv_utf8_encode(code, bytes);
		const char *at = bytes;

		assert_equal(sv_utf8_next(&at), code);
		assert_equal(at - bytes, length);
	}
}

TEST(an_invalid_sequence_is_replaced_a_byte_at_a_time)
{
	static const char *const bad[] = {
		"\x80",         "\xc0\xaf", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf4\x90\x80\x80",
		"\xf0\x9f\x98", "\xff",     "\xc3("
	};

	for (size_t i = 0; i < SV_COUNT(bad); i++) {
		const char *at = bad[i];

		assert_equal(sv_utf8_next(&at), SV_REPLACEMENT);
		assert_ptr_equal(at, bad[i] + 1);
	}
}

TEST(controls_become_visible)
{
	static const char name[] = "a\x1b[2J\xc2\x9b\xe2\x80\xa8";
	char copy[32];

	sv_copy_printable(copy, sizeof(copy), name);
	assert_string_equal(copy, "a\\x1b[2J\\x9b\\u2028");
	assert_equal(sv_printable_width(name), strlen(copy));
	sv_copy_printable(copy, 4, "aéé");
	assert_string_equal(copy, "aé");
}

TEST(any_bytes_make_a_json_string_and_valid_ones_keep_their_value)
{
	static const char *const pieces[] = { "a",    "\"",   "\\",   "\n",           "\x7f", "é",
					      "\xff", "\xc3", "\xa9", "\xe2\x80\xa8", "😀" };
	struct random random = { 1 };

	for (int i = 0; i < 5000; i++) {
		struct sv_text raw = { 0 }, quoted = { 0 };

		for (uint32_t left = random_below(&random, 6); left; left--)
			sv_text_add(&raw, RANDOM_PICK(&random, pieces));
		sv_text_add_json(&quoted, sv_text_string(&raw));

		json_t *read = json_loads(sv_text_string(&quoted), JSON_DECODE_ANY, NULL);
		json_t *valid = json_string(sv_text_string(&raw));

		assert_non_null(read);
		assert_true(!valid || json_equal(read, valid));
		json_decref(read);
		json_decref(valid);
		sv_text_free(&raw);
		sv_text_free(&quoted);
	}
}

TEST(lines_wrap_at_spaces_but_not_before_a_unit)
{
	assert_equal(sv_line_length("one two three", 13), 13);
	assert_equal(sv_line_length("one two three", 7), 7);
	assert_equal(sv_line_length("one two three", 6), 3);
	assert_equal(sv_line_length("took 25 ms.", 8), 4);
	assert_equal(sv_line_length("unbroken", 3), 3);
	assert_equal(sv_line_length("é", 0), 2);
}

TEST(any_byte_at_any_place_ends_plain_text_unless_it_is_plain)
{
	char bytes[20];

	for (size_t at = 0; at < sizeof(bytes); at++) {
		for (int byte = 0; byte < 256; byte++) {
			memset(bytes, byte % 2 ? ' ' : '~', sizeof(bytes));
			bytes[at] = (char)byte;
			assert_equal(sv_plain_length(bytes, sizeof(bytes)),
				     sv_is_plain(bytes[at]) ? sizeof(bytes) : at);
		}
	}
}

TEST(a_format_gives_what_printf_does)
{
	struct sv_text text = { 0 };

	sv_text_format(&text, "%s%" PRId64 " %" PRIu32 "%s, %.1f%% %s %3d", "a", INT64_MIN,
		       UINT32_MAX, "", 0.5, "b", 7);
	assert_string_equal(sv_text_string(&text), "a-9223372036854775808 4294967295, 0.5% b   7");
	sv_text_free(&text);
}

TEST(an_error_keeps_its_cause_after_a_long_path)
{
	char path[3000] = "";
	struct sv_error error;

	memset(path, 'p', sizeof(path) - 1);
	sv_error_set(&error, SV_ERROR_INPUT, "the\ncause");
	error.line = 7;
	sv_error_locate(&error, path);
	assert_contains(error.text, "ppp: line 7: the\\x0acause");
	assert_equal(error.line, 7);
}

TEST(names_that_differ_in_any_one_byte_are_told_apart)
{
	struct sv_names names = { 0 };

	for (int pass = 0; pass < 2; pass++) {
		uint32_t expected = 0;

		for (size_t length = 0; length < 50; length++) {
			for (size_t odd = 0; odd <= length; odd++) {
				char name[50];

				memset(name, 'a', sizeof(name));
				name[odd] = 'b';
				assert_equal(sv_names_find(&names, name, length),
					     pass ? expected : SV_NONE);
				assert_equal(sv_names_add(&names, name, length), expected++);
			}
		}
	}
	sv_names_free(&names);
}

TEST(ids_of_any_size_are_mapped)
{
	struct sv_idmap map = { 0 };

	assert_equal(sv_idmap_find(&map, 0), SV_NONE);
	for (uint32_t i = 0; i < 4096; i++)
		assert_true(sv_idmap_put(&map, (int64_t)((uint64_t)i << 52), i));
	assert_true(sv_idmap_put(&map, -1, 1));
	assert_true(sv_idmap_put(&map, -1, 2));
	for (uint32_t i = 0; i < 4096; i++)
		assert_equal(sv_idmap_find(&map, (int64_t)((uint64_t)i << 52)), i);
	assert_equal(sv_idmap_find(&map, -1), 2);
	assert_equal(sv_idmap_find(&map, 1), SV_NONE);
	assert_equal(map.count, 4097);
	sv_idmap_free(&map);
}

TEST(a_report_breaks_no_word)
{
	struct sv_text text = { 0 };

	sv_text_add_wrapped(&text, "in /a/long/path/name: two misses", 70);
	assert_contains(sv_text_string(&text), " /a/long/path/name:\n");
	sv_text_free(&text);
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_report_breaks_no_word),
		cmocka_unit_test(every_character_survives_encoding),
		cmocka_unit_test(an_invalid_sequence_is_replaced_a_byte_at_a_time),
		cmocka_unit_test(controls_become_visible),
		cmocka_unit_test(any_bytes_make_a_json_string_and_valid_ones_keep_their_value),
		cmocka_unit_test(lines_wrap_at_spaces_but_not_before_a_unit),
		cmocka_unit_test(any_byte_at_any_place_ends_plain_text_unless_it_is_plain),
		cmocka_unit_test(a_format_gives_what_printf_does),
		cmocka_unit_test(an_error_keeps_its_cause_after_a_long_path),
		cmocka_unit_test(names_that_differ_in_any_one_byte_are_told_apart),
		cmocka_unit_test(ids_of_any_size_are_mapped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
