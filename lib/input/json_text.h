/* Tells JSON from the text that a terminal's log has around it, such as a prompt or "Connection
 * closed". A line is text only if nothing in it looks like a piece of JSON, markup or
 * another trace. */
#ifndef SV_INPUT_JSON_TEXT_H
#define SV_INPUT_JSON_TEXT_H

#include "input/input.h"

/* The first byte of the first line that is not such text, or `end`. `at` counts as a line's start.
 */
const char *sv_json_skip_text(const char *at, const char *end);
/* Past a UTF-8 byte order mark and white space. */
const char *sv_json_skip_blank(const char *at);
/* Moves the window past any text before the JSON, and returns SV_STEP_MORE. If all is text, it
 * passes over only the blanks. */
enum sv_step sv_json_pass_leading_text(struct sv_input *input, struct sv_error *error);

#endif
