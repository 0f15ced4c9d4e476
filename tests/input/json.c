/* The JSON scanner and list, held to jansson. It is built once for each string search. */
#include "input/json_list.h"
#include "tests/support/unit.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	ANY_VALUE = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL
};

static void add_space(struct sv_text *text, struct random *random)
{
	static const char *const spaces[] = { "", "", "", " ", "\n", "\r\n\t " };

	sv_text_add(text, RANDOM_PICK(random, spaces));
}

static void add_string(struct sv_text *text, struct random *random)
{
	static const char *const pieces[] = {
		"a",  "time", "\\\"",    "\\\\",           "\\/", "\\b\\f\\n\\r\\t", "\\u00E9",
		"é😀", "}],:", "\\u001b", "\\ud83d\\ude00", " ",   "0123456789abc"
	};

	sv_text_add(text, "\"");
	for (uint32_t left = random_below(random, 5); left; left--)
		sv_text_add(text, RANDOM_PICK(random, pieces));
	sv_text_add(text, "\"");
}

static void add_scalar(struct sv_text *text, struct random *random)
{
	static const char *const bare[] = { "true", "false", "null",    "0",     "-0",
					    "12",   "-3.25", "8.7e-05", "1E+10", "0.5e3" };

	if (random_chance(random, 0.4))
		add_string(text, random);
	else
		sv_text_add(text, RANDOM_PICK(random, bare));
}

/* An array or an object, of up to four counters. */
static void add_document(struct sv_text *text, struct random *random, bool object)
{
	bool in_object[4] = { object }, first = true;
	size_t depth = 1;

	sv_text_add(text, object ? "{" : "[");
	while (depth) {
		add_space(text, random);
		if (random_chance(random, 0.3)) {
			sv_text_add(text, in_object[--depth] ? "}" : "]");
			first = false;
			continue;
		}
		sv_text_add(text, first ? "" : ",");
		add_space(text, random);
		if (in_object[depth - 1]) {
			add_string(text, random);
			add_space(text, random);
			sv_text_add(text, ":");
			add_space(text, random);
		}
		first = depth < SV_COUNT(in_object) && random_chance(random, 0.25);
		if (first) {
			in_object[depth] = random_chance(random, 0.5);
			sv_text_add(text, in_object[depth++] ? "{" : "[");
		} else {
			add_scalar(text, random);
		}
	}
}

static json_t *value_of(const struct sv_json_token *token)
{
	struct sv_text strict = { 0 };

	sv_json_add_strict(&strict, token);

	json_t *value = json_loads(sv_text_string(&strict), ANY_VALUE, NULL);

	sv_text_free(&strict);
	return value;
}

/* An object is put together from its members, as a reader sees it. */
static json_t *scanned_value(const struct sv_json_scan *scan)
{
	if (scan->value.kind != SV_JSON_OBJECT)
		return value_of(&scan->value);

	json_t *object = json_object();

	for (size_t i = 0; i < scan->members.count; i++) {
		struct sv_text key = { 0 };

		sv_json_add_string(&key, &scan->members.items[i].key);
		json_object_set_new(object, sv_text_string(&key),
				    value_of(&scan->members.items[i].value));
		sv_text_free(&key);
	}
	return object;
}

struct outcome {
	enum sv_json_result result;
	size_t stop;
	json_t *value; /* if it is whole, and was asked for */
};

/* The copy has no byte to spare, so that a sanitizer sees any read past the padding. */
static struct outcome scan_bytes(const char *text, size_t length, bool wants_value)
{
	char *copy = malloc(length + SV_PADDING);
	struct sv_json_scan scan = { 0 };
	struct outcome outcome = { 0 };

	REQUIRE(copy);
	memset(copy + length, '"', SV_PADDING);
	memcpy(copy, text, length);
	outcome.result = sv_json_scan(&scan, copy, copy + length);
	outcome.stop = (size_t)(scan.stop - copy);
	if (wants_value && outcome.result == SV_JSON_WHOLE)
		outcome.value = scanned_value(&scan);
	free(scan.members.items);
	free(copy);
	return outcome;
}

static void check_same(json_t *found, json_t *expected, const char *text)
{
	if (!json_equal(found, expected))
		FAIL("misread: %s", text);
	json_decref(found);
	json_decref(expected);
}

static void check_every_prefix_is_unfinished(const char *text)
{
	for (size_t length = 0; text[length]; length++)
		if (scan_bytes(text, length, false).result != SV_JSON_UNFINISHED)
			FAIL("not unfinished: %.*s", (int)length, text);
}

TEST(random_documents_match_jansson)
{
	struct random random = { 1 };

	for (int i = 0; i < 1500; i++) {
		struct sv_text document = { 0 };

		add_document(&document, &random, i % 4);

		const char *text = sv_text_string(&document);
		const struct outcome outcome = scan_bytes(text, strlen(text), true);

		assert_equal(outcome.stop, strlen(text));
		check_same(outcome.value, json_loads(text, ANY_VALUE, NULL), text);
		check_every_prefix_is_unfinished(text);
		sv_text_free(&document);
	}
}

/* Whether jansson's complaint is about one of the scanner's leniencies. */
static bool is_tolerated(const char *text, const json_error_t *fault)
{
	static const char *const complaints[] = { "control character", "unexpected newline",
						  "unable to decode",  "invalid escape",
						  "invalid Unicode",   "\\u0000",
						  "NUL byte",          "real number overflow" };
	const char *token = text + fault->position - 1, *before = token - 1;

	for (size_t i = 0; i < SV_COUNT(complaints); i++)
		if (strstr(fault->text, complaints[i]))
			return true;
	while (before > text && strchr(" \t\r\n", *before))
		before--;
	return (*token == ',' && strchr(",[{", *before)) ||
	       (*before == ',' && strchr("]}", *token));
}

TEST(mutated_documents_are_judged_as_jansson_judges_them)
{
	static const char bytes[] = "\"\\{}[]:, \n0159.-+eEtu\x01\xff";
	struct random random = { 2 };
	int taken = 0, refused = 0;

	for (int i = 0; i < 20000; i++) {
		struct sv_text document = { 0 };
		json_error_t fault;

		add_document(&document, &random, i % 4);

		char *const text = document.bytes.items;
		char *const at = text + 1 + random_below(&random, strlen(text) - 1);

		if (random_chance(&random, 0.3))
			memmove(at, at + 1, strlen(at));
		else
			*at = bytes[random_below(&random, strlen(bytes))];

		json_t *expected = json_loads(text, ANY_VALUE | JSON_DISABLE_EOF_CHECK, &fault);
		const struct outcome outcome = scan_bytes(text, strlen(text), expected != NULL);

		if (expected)
			check_same(outcome.value, expected, text);
		else if (outcome.result == SV_JSON_WHOLE && !is_tolerated(text, &fault))
			FAIL("took %s, though: %s", text, fault.text);
		taken += expected != NULL;
		refused += outcome.result == SV_JSON_BROKEN;
		sv_text_free(&document);
	}
	assert_true(taken > 2000);
	assert_true(refused > 2000);
}

TEST(what_real_traces_hold_is_taken)
{
	static const char *const cases[][2] = {
		{ "[NaN, -Infinity, inf, -nan]", "[null, null, null, null]" },
		{ "{,\"a\": [,1,,2,],, \"b\": {\"c\": NaN,},}",
		  "{\"a\": [1, 2], \"b\": {\"c\": null}}" },
		{ "[\"\t\n\x01\xff\"]", "[\"\\t\\n\\u0001\\ufffd\"]" },
		{ "[\"C:\\data \\u12\"]", "[\"C:\\\\data \\\\u12\"]" },
		{ "[\"\\u0000 \\ud83d \\ude00\"]", "[\"\\ufffd \\ufffd \\ufffd\"]" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		check_same(scan_bytes(cases[i][0], strlen(cases[i][0]), true).value,
			   json_loads(cases[i][1], ANY_VALUE, NULL), cases[i][0]);
		check_every_prefix_is_unfinished(cases[i][0]);
	}
}

TEST(a_fault_is_placed_at_its_byte)
{
	static const char *const cases[][2] = {
		{ "{\"a\" ", "1}" },  { "{", "a: 1}" },     { "{\"a\": 1", "]" }, { "[1 ", "2]" },
		{ "[0", "1]" },       { "[1.", "]" },       { "[1e+", "]" },      { "[", "-true]" },
		{ "[", "nullable]" }, { "[{\"a\":", "}]" }, { "[[1", "}]" },      { "[", "+1]" },
	};

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		char text[32];
		const int length = sprintf(text, "%s%s", cases[i][0], cases[i][1]);
		const struct outcome outcome = scan_bytes(text, (size_t)length, false);

		assert_equal(outcome.result, SV_JSON_BROKEN);
		assert_equal(outcome.stop, strlen(cases[i][0]));
	}
}

TEST(a_bare_value_at_the_edge_may_go_on)
{
	assert_equal(scan_bytes("12", 2, false).result, SV_JSON_UNFINISHED);
	assert_equal(scan_bytes("inf", 3, false).result, SV_JSON_UNFINISHED);
	assert_equal(scan_bytes("12,", 3, false).result, SV_JSON_WHOLE);
	assert_equal(scan_bytes("\"a\"", 3, false).result, SV_JSON_WHOLE);
}

static enum sv_json_result scan_repeated(const char *start, const char *open, const char *close,
					 int count, const char *end)
{
	struct sv_text text = { 0 };

	sv_text_add(&text, start);
	for (int i = 0; i < 2 * count; i++)
		sv_text_add(&text, i < count ? open : close);
	sv_text_add(&text, end);

	const struct outcome outcome = scan_bytes(sv_text_string(&text), text.bytes.count, false);

	sv_text_free(&text);
	return outcome.result;
}

TEST(depth_and_members_are_limited)
{
	assert_equal(scan_repeated("", "[", "]", SV_JSON_DEPTH_LIMIT, ""), SV_JSON_WHOLE);
	assert_equal(scan_repeated("", "[", "]", SV_JSON_DEPTH_LIMIT + 1, ""), SV_JSON_BROKEN);
	assert_equal(scan_repeated("{", "\"\":0,", "", SV_JSON_MEMBER_LIMIT, "}"), SV_JSON_WHOLE);
	assert_equal(scan_repeated("{", "\"\":0,", "", SV_JSON_MEMBER_LIMIT + 1, "}"),
		     SV_JSON_BROKEN);
}

static enum sv_step take_values(struct sv_json_list *list, json_t *values, struct sv_error *error)
{
	enum sv_step step;

	while ((step = sv_json_list_next(list, error)) == SV_STEP_MORE)
		json_array_append_new(values, scanned_value(&list->scan));
	return list->broken ? sv_json_refuse(list->input, error) : step;
}

/* Reads a list from a pipe that falls silent after `edge` bytes. NULL if it fails. */
static json_t *read_in_two_parts(const char *text, size_t edge, struct sv_error *error)
{
	struct sv_input input;
	struct sv_json_list list = { .input = &input };
	json_t *values = json_array();
	char path[32];
	int ends[2];

	REQUIRE(pipe(ends) == 0);
	sprintf(path, "/dev/fd/%d", ends[0]);
	assert_true(sv_input_open(&input, path, error));
	input.source.never_block = true;
	assert_equal(write(ends[1], text, edge), edge);

	enum sv_step step = take_values(&list, values, error);

	assert_equal(write(ends[1], text + edge, strlen(text + edge)), strlen(text + edge));
	close(ends[1]);
	if (step == SV_STEP_WAIT)
		step = take_values(&list, values, error);
	assert_true(step == SV_STEP_FAILED || !(list.cut_in_item || sv_json_list_unclosed(&list)));
	close(ends[0]);
	free(list.scan.members.items);
	sv_input_close(&input);
	if (step == SV_STEP_END)
		return values;
	sv_error_locate(error, "list");
	json_decref(values);
	return NULL;
}

TEST(a_refill_at_any_offset_gives_the_same_values)
{
	struct random random = { 3 };
	struct sv_error error;

	for (int i = 0; i < 40; i++) {
		const char *const mark = i % 3 ? "" : "\xef\xbb\xbf";
		struct sv_text document = { 0 };

		sv_text_add(&document, mark);
		add_document(&document, &random, false);

		const char *text = sv_text_string(&document);

		for (size_t edge = 0; text[edge]; edge++)
			check_same(read_in_two_parts(text, edge, &error),
				   json_loads(text + strlen(mark), ANY_VALUE, NULL), text);
		sv_text_free(&document);
	}
}

TEST(lines_and_stray_commas_make_a_list_too)
{
	static const char *const texts[] = { "{\"a\": 1}\r\n\n{\"b\": 2}",
					     "{\"a\": 1},{\"b\": 2},\n",
					     " [,{\"a\": 1},,{\"b\": 2},]\n" };
	struct sv_error error;

	for (size_t i = 0; i < SV_COUNT(texts); i++)
		for (size_t edge = 0; texts[i][edge]; edge++)
			check_same(read_in_two_parts(texts[i], edge, &error),
				   json_loads("[{\"a\": 1}, {\"b\": 2}]", ANY_VALUE, NULL),
				   texts[i]);
}

TEST(text_before_and_after_the_list_is_passed_over)
{
	static const char *const texts[][2] = {
		{ "$ cat trace.json\n", "user@board:~$ " },
		{ "[root@board ~]# cat \"trace.json\"\r\n",
		  "\r\n[root@board ~]# exit\r\nlogout\r\n" },
		{ "[    0.000000] Booting\n[  OK  ] Started\n\xef\xbb\xbf",
		  "\nConnection closed.\n" },
		{ "Script started [TERM=\"xterm\"]\n\x1b[?2004l\r",
		  "\nScript done [EXIT=\"0\"]\n" },
	};
	static const char *const lists[] = { "[{\"a\": 1},\n{\"b\": 2}]",
					     "{\"a\": 1}\n{\"b\": 2}" };
	struct sv_error error;

	for (size_t i = 0; i < 2 * SV_COUNT(texts); i++) {
		char text[200];

		snprintf(text, sizeof(text), "%s%s%s", texts[i / 2][0], lists[i % 2],
			 texts[i / 2][1]);
		for (size_t edge = 0; text[edge]; edge++)
			check_same(read_in_two_parts(text, edge, &error),
				   json_loads(lists[0], ANY_VALUE, NULL), text);
	}
}

TEST(a_broken_list_names_the_same_line_wherever_the_refill_is)
{
	static const char *const cases[][2] = {
		{ "[{},\n{}\n{}]", "line 3: broken JSON: expected ',' or ']'" },
		{ "[{}, {}]\n[]", "line 2: broken JSON: expected nothing after" },
		{ "{}\n{}\n\n7\n{}", "line 4: broken JSON: expected '{'" },
		{ "[\n{\"a\": 1.\n}]", "line 2: broken JSON: expected a digit" },
		{ "3},\n{}]", "line 1: broken JSON: expected '[' or '{'" },
		{ "{}\n\"a\": 1}\n", "line 2: broken JSON: expected '{'" },
		{ "{},\n{}\n]\n", "line 3: broken JSON: expected '{'" },
		{ "[{}]\nbye\nme\": 1, \"b", "line 2: broken JSON: expected nothing after" },
		{ "\n\nnumbers", "line 3: broken JSON: expected '[' or '{'" },
	};
	struct sv_error error;

	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		for (size_t edge = 0; cases[i][0][edge]; edge++) {
			assert_null(read_in_two_parts(cases[i][0], edge, &error));
			assert_contains(error.text, cases[i][1]);
		}
	}
}

TEST_GROUP()
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_documents_match_jansson),
		cmocka_unit_test(mutated_documents_are_judged_as_jansson_judges_them),
		cmocka_unit_test(what_real_traces_hold_is_taken),
		cmocka_unit_test(a_fault_is_placed_at_its_byte),
		cmocka_unit_test(a_bare_value_at_the_edge_may_go_on),
		cmocka_unit_test(depth_and_members_are_limited),
		cmocka_unit_test(a_refill_at_any_offset_gives_the_same_values),
		cmocka_unit_test(lines_and_stray_commas_make_a_list_too),
		cmocka_unit_test(text_before_and_after_the_list_is_passed_over),
		cmocka_unit_test(a_broken_list_names_the_same_line_wherever_the_refill_is),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
