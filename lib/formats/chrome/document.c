#include "formats/chrome/document.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* An object that is still open after this much is not merely a small file cut short. */
	LARGE_HEAD = 32 << 10
};

#define HAS_ANY(scan, ...) has_any(scan, (const char *const[]){ __VA_ARGS__, NULL })

static bool has_any(const struct sv_json_scan *scan, const char *const *keys)
{
	for (; *keys; keys++)
		if (sv_json_has_key(scan, *keys))
			return true;
	return false;
}

/* The first object that has a phase, or a simulator's time, decides. */
static enum sv_match match_array(struct sv_json_scan *scan, const char *at, const char *end,
				 bool enough)
{
	for (;; at = scan->stop) {
		at += strspn(at, ", \t\r\n");
		if (at == end)
			return enough ? SV_MATCH_NO : SV_MATCH_UNDECIDED;
		if (*at != '{')
			return SV_MATCH_NO;

		const enum sv_json_result result = sv_json_scan(scan, at, end);

		if (result == SV_JSON_NO_MEMORY)
			return SV_MATCH_COMPANION;
		if (HAS_ANY(scan, "time") && HAS_ANY(scan, "type"))
			return SV_MATCH_NO;
		if (result == SV_JSON_UNFINISHED && !enough)
			return SV_MATCH_UNDECIDED;
		if (HAS_ANY(scan, "ph"))
			return SV_MATCH_YES;
		if (result != SV_JSON_WHOLE)
			return HAS_ANY(scan, "args", "cat", "ts") && !HAS_ANY(scan, "time", "type")
				       ? SV_MATCH_YES
				       : SV_MATCH_NO;
	}
}

/* The events may follow a key of any size, so a large object is taken unless it shows that it is
 * a simulator's record, scenario or platform. */
static enum sv_match match_object(struct sv_json_scan *scan, const char *at, const char *end,
				  bool enough)
{
	const enum sv_json_result result = sv_json_scan(scan, at, end);

	if (HAS_ANY(scan, "traceEvents", "systemTraceEvents"))
		return SV_MATCH_YES;
	if (result == SV_JSON_NO_MEMORY)
		return SV_MATCH_COMPANION;
	if (result != SV_JSON_UNFINISHED)
		return SV_MATCH_NO;
	if (!enough)
		return SV_MATCH_UNDECIDED;
	if (HAS_ANY(scan, "displayTimeUnit", "otherData", "stackFrames", "deviceProperties"))
		return SV_MATCH_YES;
	return end - at >= LARGE_HEAD && !HAS_ANY(scan, "time", "type", "tasks", "clock_domains",
						  "clusters", "processor_types")
		       ? SV_MATCH_YES
		       : SV_MATCH_NO;
}

enum sv_match sv_chrome_probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	const char *at = sv_json_skip_preamble(head->at);
	struct sv_json_scan scan = { 0 };
	const enum sv_match match = *at == '['   ? match_array(&scan, at + 1, head->end, enough)
				    : *at == '{' ? match_object(&scan, at, head->end, enough)
						 : SV_MATCH_NO;

	/* That is the one answer that ends detection with an error. */
	if (match == SV_MATCH_COMPANION)
		sv_fail_memory(error);
	free(scan.members.items);
	return match;
}

void sv_chrome_document_start(struct sv_chrome_document *document, struct sv_input *input,
			      struct sv_text *system_text)
{
	sv_chrome_document_free(document);
	sv_input_rewind(input);
	*document = (struct sv_chrome_document){ .list.input = input,
						 .object.input = input,
						 .system_text = system_text };
}

static void enter_events(struct sv_chrome_document *document)
{
	document->list.input->window.at++;
	document->list.state = SV_LIST_BEFORE_ITEM;
	document->part = SV_CHROME_IN_EVENTS;
	document->has_events = true;
}

static enum sv_step open_container(struct sv_chrome_document *document, struct sv_error *error)
{
	struct sv_input *input = document->list.input;
	struct sv_window *window = &input->window;
	const bool at_start = sv_window_offset(window, window->at) == 0;
	const bool maybe_half_a_mark = at_start && sv_window_left(window) < 3 && !input->ended;

	if (!maybe_half_a_mark)
		window->at = (at_start ? sv_json_skip_preamble : sv_json_skip_space)(window->at);
	if (maybe_half_a_mark || (window->at == window->end && !input->ended)) {
		const enum sv_step step = sv_input_fill(input, error);

		if (step == SV_STEP_FAILED)
			sv_error_locate(error, input->name);
		return step == SV_STEP_END ? SV_STEP_MORE : step;
	}
	if (*window->at == '[') {
		enter_events(document);
	} else if (*window->at == '{') {
		window->at++;
		document->list.nested = true;
		document->part = SV_CHROME_BETWEEN_KEYS;
	} else {
		return sv_json_fail_at(input, window->at, "'[' or '{'", error);
	}
	return SV_STEP_MORE;
}

static enum sv_step take_key(struct sv_chrome_document *document, struct sv_error *error)
{
	const struct sv_input *input = document->list.input;
	const enum sv_step step = sv_json_object_next(&document->object, error);
	const char *key = sv_text_string(&document->object.key);

	if (step == SV_STEP_END && document->object.state == SV_OBJECT_CLOSED &&
	    !document->has_events) {
		sv_error_set(error, SV_ERROR_FOREIGN,
			     "JSON, but not a trace: the object has no \"traceEvents\" array");
		sv_error_locate(error, input->name);
		return SV_STEP_FAILED;
	}
	if (step != SV_STEP_MORE)
		return step;
	document->part = SV_CHROME_IN_OTHER_KEY;
	if (*input->window.at == '[' && strcmp(key, "traceEvents") == 0) {
		enter_events(document);
	} else if (*input->window.at == '"' && strcmp(key, "systemTraceEvents") == 0) {
		document->part = SV_CHROME_IN_SYSTEM_TEXT;
		document->has_events = true;
	}
	return step;
}

enum sv_step sv_chrome_document_next(struct sv_chrome_document *document, bool *found,
				     struct sv_error *error)
{
	enum sv_step step;

	*found = false;
	switch (document->part) {
	case SV_CHROME_AT_START:
		return open_container(document, error);
	case SV_CHROME_BETWEEN_KEYS:
		return take_key(document, error);
	case SV_CHROME_IN_EVENTS:
		step = sv_json_list_next(&document->list, error);
		*found = step == SV_STEP_MORE;
		if (step != SV_STEP_END || !document->list.nested ||
		    document->list.state != SV_LIST_CLOSED)
			return step;
		document->part = SV_CHROME_BETWEEN_KEYS;
		return SV_STEP_MORE;
	default:
		step = sv_json_object_pass(
			&document->object,
			document->part == SV_CHROME_IN_SYSTEM_TEXT ? document->system_text : NULL,
			error);
		if (document->object.passed)
			document->part = SV_CHROME_BETWEEN_KEYS;
		return step;
	}
}

const char *sv_chrome_document_cut(const struct sv_chrome_document *document)
{
	if (document->list.cut_in_item)
		return "in the middle of a record";
	/* The format lets a bare array end without its ']'. */
	if (document->list.nested && document->object.state != SV_OBJECT_CLOSED)
		return document->part == SV_CHROME_IN_EVENTS ? "before the closing ']'"
							     : "before the closing '}'";
	return document->list.input->cut_short ? "in its compressed data" : NULL;
}

void sv_chrome_document_free(struct sv_chrome_document *document)
{
	free(document->list.scan.members.items);
	sv_text_free(&document->object.key);
}
