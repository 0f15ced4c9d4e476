#include "formats/ftrace/lines.h"

#include "base/unicode.h"

#include <stdlib.h>

enum {
	USUAL_LINE = 512
};

struct sv_substring sv_ftrace_copy_line(char *buffer, struct sv_substring bytes)
{
	char *const end = buffer + bytes.length;

	memcpy(buffer, bytes.at, bytes.length);
	memset(end, '\n', 1 + SV_PADDING);
	for (char *tab = buffer; (tab = memchr(tab, '\t', (size_t)(end - tab)));)
		*tab = ' ';
	return sv_ftrace_trim(buffer, end);
}

/* The line that the window is at. Without a newline, it runs to the window's end. */
static bool copy_line(struct sv_text *copy, const struct sv_window *window, const char *newline,
		      struct sv_substring *text, struct sv_error *error)
{
	const char *const start = sv_window_offset(window, window->at)
					  ? window->at
					  : sv_ftrace_take_optional(window->at, SV_BYTE_ORDER_MARK);
	const struct sv_substring bytes =
		sv_substring_between(start, newline ? newline : window->end);

	if (!SV_RESERVE(copy->bytes, bytes.length + 1 + SV_PADDING))
		return sv_fail_memory(error);
	*text = sv_ftrace_copy_line(copy->bytes.items, bytes);
	return true;
}

/* Tabs are rare, so the whole window is searched for the next one, and not each line. */
static void find_next_tab(struct sv_ftrace_lines *lines)
{
	const struct sv_window *window = &lines->input->window;
	const char *const tab = memchr(window->at, '\t', sv_window_left(window));

	lines->plain_until = sv_window_offset(window, tab ? tab : window->end);
}

/* The line is not whole in the window, may have a tab, or is the first. */
static __attribute__((noinline)) enum sv_step next_line_by_copy(struct sv_ftrace_lines *lines,
								struct sv_ftrace_line *line,
								struct sv_error *error)
{
	struct sv_window *window = &lines->input->window;
	const char *newline;

	while (!(newline = memchr(window->at, '\n', sv_window_left(window)))) {
		const enum sv_step step = sv_input_fill(lines->input, error);

		if (step == SV_STEP_END && sv_window_left(window))
			break;
		if (step != SV_STEP_MORE)
			return step;
	}
	if (!copy_line(&lines->copy, window, newline, &line->text, error))
		return SV_STEP_FAILED;
	line->position = sv_window_offset(window, window->at);
	line->unterminated = !newline;
	window->at = newline ? newline + 1 : window->end;
	find_next_tab(lines);
	lines->count++;
	return SV_STEP_MORE;
}

enum sv_step sv_ftrace_next_line(struct sv_ftrace_lines *lines, struct sv_ftrace_line *line,
				 struct sv_error *error)
{
	struct sv_window *window = &lines->input->window;
	const char *const start = window->at;
	const char *const newline = memchr(start, '\n', sv_window_left(window));

	if (!newline || sv_window_offset(window, newline) >= lines->plain_until)
		return next_line_by_copy(lines, line, error);
	*line = (struct sv_ftrace_line){ sv_ftrace_trim(start, newline),
					 sv_window_offset(window, start), false };
	window->at = newline + 1;
	lines->count++;
	return SV_STEP_MORE;
}

bool sv_ftrace_line_at(struct sv_ftrace_lines *lines, int64_t *position, struct sv_substring *text,
		       struct sv_error *error)
{
	struct sv_window *window = &lines->back_window;

	for (size_t length = USUAL_LINE; length <= SV_RECORD_LIMIT; length *= 2) {
		if (!sv_input_seek(lines->input, window, *position, length, error))
			return false;

		const char *const newline = memchr(window->at, '\n', sv_window_left(window));

		if (newline)
			*position = sv_window_offset(window, newline + 1);
		if (newline || sv_window_left(window) < length)
			return copy_line(&lines->back_copy, window, newline, text, error);
	}
	return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
}

void sv_ftrace_lines_free(struct sv_ftrace_lines *lines)
{
	sv_text_free(&lines->copy);
	sv_text_free(&lines->back_copy);
	free(lines->back_window.bytes);
}
