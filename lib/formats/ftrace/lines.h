/* Cuts an input into lines that scan.h can read. A line has no tabs, which become spaces, and no
 * white space at its end. The caller gives an error its line. */
#ifndef SV_FTRACE_LINES_H
#define SV_FTRACE_LINES_H

#include "base/text.h"
#include "formats/ftrace/scan.h"
#include "input/input.h"

struct sv_ftrace_line {
	struct sv_substring text;
	int64_t position;
	bool unterminated; /* the input ends in it, with no newline */
};

/* Zero it and set the input. */
struct sv_ftrace_lines {
	struct sv_input *input;
	int64_t count;
	int64_t plain_until; /* no line that ends before this offset needs a copy */
	struct sv_text copy;
	struct sv_window back_window;
	struct sv_text back_copy;
};

/* The text lasts until the next call. Part of a line is given only once the input has ended. */
enum sv_step sv_ftrace_next_line(struct sv_ftrace_lines *lines, struct sv_ftrace_line *line,
				 struct sv_error *error);
/* The text of a line that was given earlier. It lasts until the next call of this. *position
 * moves on to the next line, or stays if this one has no newline. */
bool sv_ftrace_line_at(struct sv_ftrace_lines *lines, int64_t *position, struct sv_substring *text,
		       struct sv_error *error);
void sv_ftrace_lines_free(struct sv_ftrace_lines *lines);

static inline struct sv_substring sv_ftrace_trim(const char *start, const char *end)
{
	while (end > start && (end[-1] == ' ' || end[-1] == '\r'))
		end--;
	return sv_substring_between(start, end);
}

/* Makes such a line of any bytes, in a buffer with room for 1 + SV_PADDING more. */
struct sv_substring sv_ftrace_copy_line(char *buffer, struct sv_substring bytes);

#endif
