/* What the results of a trace must be read with. A warning holds its cause and its position apart;
 * the loader makes a line of them. */
#ifndef SV_BASE_WARNINGS_H
#define SV_BASE_WARNINGS_H

#include "base/error.h"
#include "base/names.h"

enum sv_warning_kind {
	SV_WARN_PARTIAL = SV_ERROR_PARTIAL,    /* the input is cut short or damaged */
	SV_WARN_INCONCLUSIVE = SV_ERROR_DOUBT, /* misses may have gone unseen */
	SV_WARN_NOTE = SV_ERROR_NOTE,
};

struct sv_warning {
	enum sv_warning_kind kind;
	const char *text;
	const char *file;     /* borrowed; NULL for the trace's own name */
	int64_t line, offset; /* each may be SV_UNKNOWN */
	/* The registry's index of the task that it is about, or SV_NONE for the whole trace. It is
	 * neither shown nor held against the gate unless that task is selected. */
	uint32_t task;
	/* Warnings about tasks with the same kind and reason are shown as the first of them, with a
	 * count of the others. The numbers are the caller's own. */
	unsigned reason;
};

/* A zeroed list is empty. Once memory runs out it stays `failed`, which the loader reports. */
struct sv_warning_list {
	SV_ARRAY(struct sv_warning) list;
	struct sv_names texts;
	bool failed;
	struct sv_warning spare; /* stands in for one that could not be added */
};

/* Adds a warning about the whole trace, at no position. The result is never NULL, and the caller
 * may set its other members before the list next changes. */
struct sv_warning *sv_warn(struct sv_warning_list *warnings, enum sv_warning_kind kind,
			   const char *format, ...) SV_PRINTF(3, 4);
/* Leaves an empty list. */
void sv_warnings_free(struct sv_warning_list *warnings);

#endif
