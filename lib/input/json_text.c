#include "input/json_text.h"

#include "base/decimal.h"
#include "base/unicode.h"
#include "input/json.h"

#include <string.h>

const char *sv_json_skip_blank(const char *at)
{
	at = sv_json_skip_space(at);
	return sv_json_skip_space(strncmp(at, SV_BYTE_ORDER_MARK, 3) == 0 ? at + 3 : at);
}

static const char *skip_spaces_in_line(const char *at)
{
	return at + strspn(at, " \t");
}

/* Prompts and boot messages start with '[' too, but close it before any comma. */
static bool starts_like_data(const char *at, const char *end)
{
	if (*at != '[')
		return strchr("{}],\"<", *at) != NULL;
	at = skip_spaces_in_line(at + 1);
	if (at < end && strchr("{[]\"", *at))
		return true;
	while (at < end && !strchr("],\r\n", *at))
		at++;
	return at < end && *at != ']';
}

/* Whether a key starts here, or ends here and has a value. */
static bool is_at_key(const char *at, const char *end)
{
	if (*at != '{' && *at != '"')
		return false;

	const char *next = skip_spaces_in_line(at + 1);

	if (*at == '{')
		return next < end && *next == '"';
	if (*next != ':')
		return false;
	next = skip_spaces_in_line(next + 1);
	return next < end && (sv_is_digit(*next) || strchr("\"-{[", *next));
}

/* Such as the ".000012:" in a line of another tracer. */
static bool is_at_timestamp(const char *at)
{
	const size_t digits = *at == '.' ? strspn(at + 1, "0123456789") : 0;

	return digits >= 6 && at[1 + digits] == ':';
}

/* The end of the line, or NULL if the line is not text. */
static const char *end_of_text(const char *at, const char *end)
{
	bool ends_object = false;

	if (starts_like_data(at, end))
		return NULL;
	for (; at < end && *at != '\n' && *at != '\r'; at++) {
		if (!*at || is_at_key(at, end) || is_at_timestamp(at))
			return NULL;
		if (!strchr(",] \t", *at))
			ends_object = *at == '}';
	}
	return ends_object ? NULL : at;
}

const char *sv_json_skip_text(const char *at, const char *end)
{
	while ((at = sv_json_skip_blank(at)) < end) {
		const char *const stop = end_of_text(at, end);

		if (!stop)
			return at;
		at = stop;
	}
	return end;
}

enum sv_step sv_json_pass_leading_text(struct sv_input *input, struct sv_error *error)
{
	struct sv_window *window = &input->window;
	const char *start;

	while ((start = sv_json_skip_text(window->at, window->end)) == window->end) {
		const enum sv_step step = sv_input_fill(input, error);

		if (step == SV_STEP_END) {
			start = sv_json_skip_blank(window->at);
			break;
		}
		if (step != SV_STEP_MORE)
			return step;
	}
	window->at = start;
	return SV_STEP_MORE;
}
