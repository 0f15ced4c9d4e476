#include "input/json_list.h"

#include "base/unicode.h"

#include <stdio.h>
#include <string.h>

static const char byte_order_mark[] = SV_BYTE_ORDER_MARK;

const char *sv_json_skip_preamble(const char *at)
{
	return sv_json_skip_space(strncmp(at, byte_order_mark, 3) == 0 ? at + 3 : at);
}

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

enum sv_step sv_json_fail_at(struct sv_input *input, const char *at, const char *expected,
			     struct sv_error *error)
{
	const struct sv_window *window = &input->window;
	const int64_t offset = sv_window_offset(window, at);
	char found[32] = "a zero byte";
	int length = 0;

	while (length < 24 && at + length < window->end && !strchr("\r\n", at[length]))
		length++;
	if (*at)
		snprintf(found, sizeof(found), length ? "'%.*s'" : "the end of the line%.*s",
			 length, at);
	if (compression_is_damaged(input, error)) {
		sv_error_locate(error, input->name);
		return SV_STEP_FAILED;
	}
	sv_error_set(error, SV_ERROR_INPUT, "broken JSON: expected %s, but found %s", expected,
		     found);
	return sv_input_fail_at(input, offset, error);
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

	if (list->state == SV_LIST_START && sv_window_offset(window, window->at) == 0)
		window->at = sv_json_skip_preamble(window->at);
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

enum sv_step sv_json_list_next(struct sv_json_list *list, struct sv_error *error)
{
	struct sv_window *window = &list->input->window;

	for (;;) {
		const bool maybe_half_a_mark = list->state == SV_LIST_START &&
					       sv_window_left(window) < 3 &&
					       *window->at == byte_order_mark[0];
		const char *expected = maybe_half_a_mark ? NULL : find_item(list);

		if (expected)
			return sv_json_fail_at(list->input, window->at, expected, error);
		list->offset = sv_window_offset(window, window->at);
		if (has_left_list(list))
			return SV_STEP_END;

		const enum sv_json_result result =
			window->at < window->end && !maybe_half_a_mark
				? sv_json_scan(&list->scan, window->at, window->end)
				: SV_JSON_UNFINISHED;

		if (result == SV_JSON_WHOLE) {
			window->at = list->scan.stop;
			if (list->state == SV_LIST_BEFORE_ITEM)
				list->state = SV_LIST_AFTER_ITEM;
			return SV_STEP_MORE;
		}
		/* A file cut mid-token is still cut after an editor has added a newline. */
		if (result == SV_JSON_BROKEN && sv_json_skip_space(list->scan.stop) < window->end)
			return sv_json_fail_at(list->input, list->scan.stop, list->scan.expected,
					       error);

		enum sv_step step = SV_STEP_FAILED;

		if (result == SV_JSON_NO_MEMORY)
			sv_fail_memory(error);
		else
			step = sv_input_fill(list->input, error);
		if (step == SV_STEP_FAILED)
			sv_error_locate(error, list->input->name);
		list->cut_in_item = step == SV_STEP_END && window->at < window->end;
		if (step != SV_STEP_MORE)
			return step;
	}
}

bool sv_json_list_unclosed(const struct sv_json_list *list)
{
	return list->state == SV_LIST_BEFORE_ITEM || list->state == SV_LIST_AFTER_ITEM;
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
