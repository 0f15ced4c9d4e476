#include "formats/chrome/document.h"

#include "formats/chrome/probe.h"
#include "input/json_text.h"

#include <stdlib.h>
#include <string.h>

enum {
	ENOUGH_FOR_AN_EVENT = 64 << 10
};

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

static enum sv_step fail_memory(struct sv_chrome_document *document, struct sv_error *error)
{
	sv_fail_memory(error);
	return sv_input_fail_at(document->list.input, SV_UNKNOWN, error);
}

/* The end of the input is news to the step that asked for more, so that step is taken again. */
static enum sv_step read_on(struct sv_input *input, struct sv_error *error)
{
	const enum sv_step step = sv_input_fill(input, error);

	return step == SV_STEP_END ? SV_STEP_MORE : step;
}

static enum sv_step open_container(struct sv_chrome_document *document, struct sv_error *error)
{
	struct sv_input *input = document->list.input;
	struct sv_window *window = &input->window;
	const enum sv_step step = sv_json_pass_leading_text(input, error);

	if (step != SV_STEP_MORE)
		return step;
	if (*window->at != '[' && *window->at != '{')
		return sv_json_fail_at(input, window->at, "'[' or '{'", error);
	switch (sv_chrome_container_of(window, input->ended || sv_window_left(window) >=
								       ENOUGH_FOR_AN_EVENT)) {
	case SV_CHROME_ARRAY:
		enter_events(document);
		break;
	case SV_CHROME_OBJECT:
		window->at++;
		document->list.nested = true;
		document->part = SV_CHROME_BETWEEN_KEYS;
		break;
	case SV_CHROME_LINES:
		document->list.state = SV_LIST_LINES;
		document->part = SV_CHROME_IN_EVENTS;
		document->has_events = true;
		break;
	case SV_CHROME_UNDECIDED:
		return read_on(input, error);
	case SV_CHROME_NO_MEMORY:
		return fail_memory(document, error);
	}
	return SV_STEP_MORE;
}

static enum sv_step resync(struct sv_chrome_document *document, struct sv_error *error)
{
	struct sv_input *input = document->list.input;

	switch (sv_chrome_resync(&document->resync, &input->window, input->ended)) {
	case SV_RESYNC_EVENT:
		if (document->list.state != SV_LIST_LINES)
			document->list.state = SV_LIST_BEFORE_ITEM;
		document->part = SV_CHROME_IN_EVENTS;
		return SV_STEP_MORE;
	case SV_RESYNC_SYSTEM_TEXT:
		document->list.state = SV_LIST_CLOSED;
		document->list.nested = true;
		document->object.state = SV_OBJECT_BEFORE_KEY;
		document->part = SV_CHROME_BETWEEN_KEYS;
		return SV_STEP_MORE;
	case SV_RESYNC_NOTHING:
		return input->ended ? SV_STEP_END : read_on(input, error);
	default:
		return fail_memory(document, error);
	}
}

static enum sv_step skip_broken(struct sv_chrome_document *document, const struct sv_error *fault)
{
	if (!document->resync.broken)
		document->first_fault = *fault;
	sv_chrome_resync_start(&document->resync, fault->offset);
	document->list.cut_in_item = false;
	document->part = SV_CHROME_IN_BROKEN_EVENT;
	return SV_STEP_MORE;
}

/* For an event that reaches the end of the input or the limit of its length. If it holds other
 * events, it has only left a bracket open. Otherwise `step` stands. */
static enum sv_step skip_if_left_open(struct sv_chrome_document *document, enum sv_step step,
				      struct sv_error *error)
{
	struct sv_window rest = document->list.input->window;
	struct sv_chrome_resync trial = { .bytes_tried = document->resync.bytes_tried };
	const enum sv_resync_result found = sv_chrome_resync(&trial, &rest, true);
	struct sv_error fault;

	free(trial.scan.members.items);
	if (found == SV_RESYNC_NO_MEMORY)
		return fail_memory(document, error);
	if (found == SV_RESYNC_NOTHING)
		return step;
	sv_error_set(&fault, SV_ERROR_INPUT, "broken JSON: a bracket is never closed");
	fault.offset = document->list.offset;
	return skip_broken(document, &fault);
}

/* A key whose event has lost its '{' is counted with the rest of that event. So a value that is no
 * object is put back until what follows it has come. */
static enum sv_step take_other_value(struct sv_json_list *list, bool *found, struct sv_error *error)
{
	struct sv_window *window = &list->input->window;
	const char *const next = sv_json_skip_space(window->at);

	if (next < window->end || list->input->ended ||
	    sv_window_offset(window, next) - list->offset >= SV_RECORD_LIMIT) {
		*found = *next != ':';
		return SV_STEP_MORE;
	}
	window->at -= sv_window_offset(window, window->at) - list->offset;
	list->state = SV_LIST_BEFORE_ITEM;
	return read_on(list->input, error);
}

static enum sv_step take_event(struct sv_chrome_document *document, bool *found,
			       struct sv_error *error)
{
	struct sv_json_list *list = &document->list;
	const struct sv_window *window = &list->input->window;
	struct sv_error failure;
	const enum sv_step step = sv_json_list_next(list, &failure);

	if (step == SV_STEP_MORE) {
		*found = list->scan.value.kind == SV_JSON_OBJECT;
		return *found ? step : take_other_value(list, found, error);
	}
	/* A missing comma loses nothing. */
	if (list->broken && list->state == SV_LIST_AFTER_ITEM && *window->at == '{') {
		list->state = SV_LIST_BEFORE_ITEM;
		return SV_STEP_MORE;
	}
	if (list->broken && list->state != SV_LIST_CLOSED)
		return skip_broken(document, &failure);
	if (step == SV_STEP_FAILED)
		*error = failure;
	if (list->broken)
		return sv_json_refuse(list->input, error);
	if (list->cut_in_item && (step == SV_STEP_END || sv_window_left(window) >= SV_RECORD_LIMIT))
		return skip_if_left_open(document, step, error);
	if (step != SV_STEP_END || !list->nested || list->state != SV_LIST_CLOSED)
		return step;
	document->part = SV_CHROME_BETWEEN_KEYS;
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
		return take_event(document, found, error);
	case SV_CHROME_IN_BROKEN_EVENT:
		return resync(document, error);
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
	/* The format lets a bare array end without its ']', and a broken last event hides it. */
	if (document->list.nested && document->part != SV_CHROME_IN_BROKEN_EVENT &&
	    document->object.state != SV_OBJECT_CLOSED)
		return document->part == SV_CHROME_IN_EVENTS ? "before the closing ']'"
							     : "before the closing '}'";
	return document->list.input->cut_short ? "in its compressed data" : NULL;
}

void sv_chrome_document_free(struct sv_chrome_document *document)
{
	free(document->list.scan.members.items);
	free(document->resync.scan.members.items);
	sv_text_free(&document->object.key);
}
