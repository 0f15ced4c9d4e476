/* The name of a line's event, which each tool writes in its own way, and the types of event that a
 * trace has had so far. */
#ifndef SV_FTRACE_TYPES_H
#define SV_FTRACE_TYPES_H

#include "base/error.h"
#include "base/names.h"
#include "formats/ftrace/scan.h"

enum sv_ftrace_form {
	SV_FTRACE_PLAIN,
	SV_FTRACE_PRINT,       /* a marker whose body first names the function that logged it */
	SV_FTRACE_PERF_RECORD, /* perf's own bookkeeping, such as PERF_RECORD_LOST */
	SV_FTRACE_UNNAMED,     /* some tracer's output, or else a damaged line */
};

struct sv_ftrace_type {
	char *name; /* as the kernel has it */
	enum sv_linux_event_kind kind;
	enum sv_ftrace_form form;
	size_t fields; /* of its first line, by sv_ftrace_count_fields() */
};

/* Zero it. */
struct sv_ftrace_types {
	struct sv_names
		written; /* each with the character after it, which tells a call from its return */
	SV_ARRAY(struct sv_ftrace_type) list;
};

/* Takes the name off the front of what follows a head, which leaves the body. Returns the index of
 * its type, which may be new, or SV_NONE on failure. */
uint32_t sv_ftrace_take_type(struct sv_ftrace_types *types, struct sv_substring *rest,
			     struct sv_error *error);
void sv_ftrace_types_free(struct sv_ftrace_types *types);

/* From after a head to the first colon that ends a word, which is how most names are written. It is
 * empty if the line has no such colon. */
static inline struct sv_substring sv_ftrace_text_to_colon(const char *rest)
{
	const char *const name = sv_skip_spaces(rest);
	const char *colon = sv_find_either(name, ':', '\n');

	while (*colon == ':' && (unsigned char)colon[1] > ' ')
		colon = sv_find_either(colon + 1, ':', '\n');
	return sv_substring_between(name, *colon == ':' ? colon + 1 : name);
}

/* How many "key=value" a body has. */
size_t sv_ftrace_count_fields(struct sv_substring body);

#endif
