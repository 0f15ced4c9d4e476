/* Finds the kernel's text in a page of systrace HTML. */
#ifndef SV_FTRACE_SYSTRACE_H
#define SV_FTRACE_SYSTRACE_H

#include "formats/ftrace/scan.h"

enum sv_ftrace_section {
	SV_FTRACE_AT_START,
	SV_FTRACE_NOT_HTML,
	SV_FTRACE_IN_PAGE,
	SV_FTRACE_AT_BLOCK, /* of trace data, which may not be the kernel's */
	SV_FTRACE_IN_BLOCK,
};

/* Whether an input that starts with this line, after any blank ones, is HTML. */
bool sv_ftrace_starts_page(struct sv_substring line);
/* The section that a line is in, given that of the line before it. */
enum sv_ftrace_section sv_ftrace_section_of(struct sv_substring line,
					    enum sv_ftrace_section before);

#endif
