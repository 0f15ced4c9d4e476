#include "input/json_object.h"

#include "input/json_text.h"
#include "input/simd.h"

#include <string.h>

enum {
	LONGEST_ESCAPE = sizeof("\\ud83d\\ude00") - 1
};

/* False if the window ends first. */
static bool take_key(struct sv_json_object *object)
{
	struct sv_window *window = &object->input->window;
	struct sv_json_scan scan = { 0 };

	if (sv_json_scan(&scan, window->at, window->end) != SV_JSON_WHOLE)
		return false;
	sv_text_clear(&object->key);
	sv_json_add_string(&object->key, &scan.value);
	window->at = scan.stop;
	return true;
}

/* Takes all up to the next value, and returns what was expected if something else stands there. */
static const char *find_value(struct sv_json_object *object)
{
	struct sv_window *window = &object->input->window;

	while ((window->at = sv_json_skip_space(window->at)) < window->end) {
		const char byte = *window->at;

		if (object->state == SV_OBJECT_CLOSED)
			return "nothing after the closing '}'";
		if (object->state == SV_OBJECT_BEFORE_VALUE)
			return strchr(",:]}", byte) ? "a value" : NULL;
		if (object->state == SV_OBJECT_BEFORE_COLON) {
			if (byte != ':')
				return "':'";
			object->state = SV_OBJECT_BEFORE_VALUE;
			window->at++;
		} else if (byte == ',' || byte == '}') {
			object->state = byte == ',' ? SV_OBJECT_BEFORE_KEY : SV_OBJECT_CLOSED;
			window->at++;
		} else if (object->state == SV_OBJECT_AFTER_VALUE) {
			return "',' or '}'";
		} else if (byte != '"') {
			return "a key in quotes, or '}'";
		} else if (take_key(object)) {
			object->state = SV_OBJECT_BEFORE_COLON;
		} else {
			break;
		}
	}
	return NULL;
}

enum sv_step sv_json_object_next(struct sv_json_object *object, struct sv_error *error)
{
	const struct sv_window *window = &object->input->window;
	enum sv_step step = SV_STEP_MORE;

	while (step == SV_STEP_MORE) {
		const char *expected = find_value(object);

		/* Text is no fault if nothing else follows it. */
		if (expected && sv_json_skip_text(window->at, window->end) < window->end)
			return sv_json_fail_at(object->input, window->at, expected, error);
		if (object->key.failed) {
			sv_fail_memory(error);
			return SV_STEP_FAILED;
		}
		if (!expected && object->state == SV_OBJECT_BEFORE_VALUE &&
		    window->at < window->end) {
			object->state = SV_OBJECT_AFTER_VALUE;
			object->passed = false;
			break;
		}
		step = sv_input_fill(object->input, error);
	}
	return step;
}

/* The bytes that must stay together from a backslash, or 0 if the window may end among them. */
static size_t escape_length(const char *at, const char *end)
{
	const size_t left = (size_t)(end - at);

	if (left < 2 || (at[1] == 'u' && left < LONGEST_ESCAPE && !memchr(at, '"', left)))
		return 0;

	const bool pair = at[1] == 'u' && (at[2] | 0x20) == 'd' && at[3] &&
			  strchr("89abAB", at[3]) && !memchr(at, '"', 6) &&
			  !memchr(at + 1, '\\', 5) && at[6] == '\\' && at[7] == 'u';

	return pair ? 8 : 2;
}

/* Stops at the closing quote, or where more bytes are needed. */
static const char *pass_string(const char *start, const char *end, struct sv_text *text)
{
	const char *at = start;
	size_t length;

	while (*(at = sv_find_either(at, '"', '\\')) == '\\' && (length = escape_length(at, end)))
		at += length;
	if (text)
		sv_json_add_string(text, &(struct sv_json_token){ start, (uint32_t)(at - start),
								  SV_JSON_ESCAPED_STRING });
	return at;
}

enum sv_step sv_json_object_pass(struct sv_json_object *object, struct sv_text *text,
				 struct sv_error *error)
{
	struct sv_window *window = &object->input->window;

	for (; window->at < window->end && !object->passed; window->at++) {
		if (object->in_string) {
			window->at =
				pass_string(window->at, window->end, object->depth ? NULL : text);
			if (window->at == window->end || *window->at != '"')
				break;
		}

		const char byte = *window->at;

		if (byte == '"') {
			object->in_string = !object->in_string;
			object->passed = !object->in_string && !object->depth;
		} else if (byte == '{' || byte == '[') {
			object->depth++;
		} else if (object->depth && (byte == '}' || byte == ']')) {
			object->passed = --object->depth == 0;
		} else if (!object->depth && strchr(",} \t\r\n", byte)) {
			object->passed = true;
			break;
		}
	}
	return object->passed ? SV_STEP_MORE : sv_input_fill(object->input, error);
}
