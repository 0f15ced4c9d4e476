/* The body of a line: an event's own fields, as the kernel, trace-cmd's plugins or its raw mode
 * print them. */
#ifndef SV_FTRACE_BODY_H
#define SV_FTRACE_BODY_H

#include "formats/ftrace/state.h"
#include "formats/ftrace/types.h"

struct sv_ftrace_body {
	struct sv_substring text;
	struct sv_substring state; /* of a switch, as it is written */
};

/* Takes a body that has its text, and an event that has its head and its kind, and fills in the
 * rest of both. False if the body lacks a field that the kind needs. */
bool sv_ftrace_parse_body(struct sv_ftrace_body *body, enum sv_ftrace_form form,
			  struct sv_ftrace_states *states, struct sv_linux_event *event);

#endif
