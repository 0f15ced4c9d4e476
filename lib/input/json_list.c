#include "input/json_list.h"

#include "input/json_text.h"

#include <stdio.h>
#include <string.h>

/* Damaged compressed data decodes to nonsense long before its checksum is reached. */
static bool compression_is_damaged(struct sv_input *input, struct sv_error *error)
{
	enum sv_step step = input->codec ? SV_STEP_MORE : SV_STEP_END;

	while (step == SV_STEP_MORE) {
		input->window.at = input->window.end;
		step = sv_input_fill(input, error);
	}
	return step == SV_STEP_FAILED;
}

static void set_fault(const struct sv_window *window, const char *at, const char *expected,
		      struct sv_error *error)
{
	char found[32] = "a zero byte";
	int length = 0;

	while (length < 24 && at + length < window->end && !strchr("\r\n", at[length]))
		length++;
	if (*at)
		snprintf(found, sizeof(found), length ? "'%.*s'" : "the end of the line%.*s",
			 length, at);
	sv_error_set(error, SV_ERROR_INPUT, "broken JSON: expected %s, but found %s", expected,
		     found);
	error->offset = sv_window_offset(window, at);
}

enum sv_step sv_json_refuse(struct sv_input *input, struct sv_error *error)
{
	struct sv_error damage;

	if (!compression_is_damaged(input, &damage))
		return sv_input_fail_at(input, error->offset, error);
	*error = damage;
	return SV_STEP_FAILED;
}

enum sv_step sv_json_fail_at(struct sv_input *input, const char *at, const char *expected,
			     struct sv_error *error)
{
	set_fault(&input->window, at, expected, error);
	return sv_json_refuse(input, error);
}

static bool has_left_list(const struct sv_json_list *list)
{
	return list->nested && list->state == SV_LIST_CLOSED;
}

/* Takes punctuation up to the next value, and returns what was expected if something else
 * stands there. The window is left at the value, the fault, or its end. */
static const char *find_item(struct sv_json_list *list)
{
	struct sv_window *window = &list->input->window;

	for (;; window->at++) {
		window->at = sv_json_skip_space(window->at);
		if (window->at == window->end || has_left_list(list))
			return NULL;

		const char byte = *window->at;

		switch (list->state) {
		case SV_LIST_START:
			if (byte != '[' && byte != '{')
				return "'[' or '{'";
			list->state = byte == '[' ? SV_LIST_BEFORE_ITEM : SV_LIST_LINES;
			if (byte == '{')
				return NULL;
			break;
		case SV_LIST_BEFORE_ITEM:
		case SV_LIST_AFTER_ITEM:
			if (byte != ',' && byte != ']')
				return list->state == SV_LIST_AFTER_ITEM ? "',' or ']'" : NULL;
			list->state = byte == ',' ? SV_LIST_BEFORE_ITEM : SV_LIST_CLOSED;
			break;
		case SV_LIST_LINES:
			if (byte != ',')
				return byte == '{' ? NULL : "'{'";
			break;
		case SV_LIST_CLOSED:
			return "nothing after the closing ']'";
		}
	}
}

/* Takes a value, and returns SV_STEP_MORE; or SV_STEP_WAIT if only more bytes can tell. */
static enum sv_step take_item(struct sv_json_list *list, struct sv_error *error)
{
	struct sv_window *window = &list->input->window;
	const char *expected = find_item(list), *fault = window->at;

	list->offset = sv_window_offset(window, window->at);
	list->cut_in_item = false;
	if (has_left_list(list))
		return SV_STEP_END;
	if (window->at == window->end)
		return SV_STEP_WAIT;
	if (!expected) {
		const enum sv_json_result result =
			sv_json_scan(&list->scan, window->at, window->end);

		if (result == SV_JSON_WHOLE) {
			window->at = list->scan.stop;
			if (list->state == SV_LIST_BEFORE_ITEM)
				list->state = SV_LIST_AFTER_ITEM;
			return SV_STEP_MORE;
		}
		if (result == SV_JSON_NO_MEMORY) {
			sv_fail_memory(error);
			return sv_input_fail_at(list->input, SV_UNKNOWN, error);
		}
		list->cut_in_item = result == SV_JSON_UNFINISHED || *window->at == '{';
		if (result == SV_JSON_UNFINISHED)
			return SV_STEP_WAIT;
		expected = list->scan.expected;
		fault = list->scan.stop;
		if (list->scan.past_limit)
			return sv_json_fail_at(list->input, fault, expected, error);
	}
	/* Text is no fault if nothing else follows it, even where it follows half a record. */
	if (list->state != SV_LIST_START &&
	    sv_json_skip_text(list->cut_in_item ? fault : window->at, window->end) == window->end)
		return SV_STEP_WAIT;
	list->broken = true;
	list->cut_in_item = false;
	set_fault(window, fault, expected, error);
	return SV_STEP_FAILED;
}

enum sv_step sv_json_list_next(struct sv_json_list *list, struct sv_error *error)
{
	enum sv_step step = list->state == SV_LIST_START
				    ? sv_json_pass_leading_text(list->input, error)
				    : SV_STEP_MORE;

	list->broken = false;
	for (; step == SV_STEP_MORE; step = sv_input_fill(list->input, error))
		if ((step = take_item(list, error)) != SV_STEP_WAIT)
			break;
	return step;
}

bool sv_json_list_unclosed(const struct sv_json_list *list)
{
	return list->state == SV_LIST_BEFORE_ITEM || list->state == SV_LIST_AFTER_ITEM;
}

const char *sv_json_list_find_item(const char *at, const char *end)
{
	while ((at = memchr(at, '}', (size_t)(end - at)))) {
		const char *const after = sv_json_skip_space(++at);

		if (*sv_json_skip_space(after + (*after == ',')) == '{')
			return at;
	}
	return NULL;
}

bool sv_json_list_reread(struct sv_json_list *list, struct sv_window *window, int64_t offset,
			 struct sv_json_scan *scan, struct sv_error *error)
{
	for (size_t length = 1;; length = 2 * sv_window_left(window)) {
		if (!sv_input_seek(list->input, window, offset, length, error))
			return false;

		const enum sv_json_result result = sv_json_scan(scan, window->at, window->end);

		if (result == SV_JSON_WHOLE)
			return true;
		if (result == SV_JSON_NO_MEMORY)
			return sv_fail_memory(error);
		if (result == SV_JSON_BROKEN || sv_window_left(window) < length ||
		    length > SV_RECORD_LIMIT)
			return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	}
}
