/* An output file that appears whole or not at all, with the owner and mode of the one it replaces.
 */
#ifndef SV_BASE_OUTPUT_FILE_H
#define SV_BASE_OUTPUT_FILE_H

#include "base/error.h"

#include <stdio.h>

enum {
	SV_MOST_GUARDED = 2 /* a report, and an export that one of its commands asks for */
};

struct sv_output_file {
	FILE *stream;
	const char *name;
	char *target;    /* with links followed */
	char *temporary; /* beside it; NULL if the path is written directly */
	bool copies;     /* the temporary file could not be given the target's owner */
	bool guarded;
};

/* Whether both name one regular file. "-" is standard input. */
bool sv_same_file(const char *path, const char *input);
/* Whether output is added to what is at the path, and replaces nothing: a device, a pipe, or a
 * name such as /dev/stdout. */
bool sv_is_written_directly(const char *path);

bool sv_output_open(struct sv_output_file *file, const char *path, struct sv_error *error);
/* The same, but until it is closed, exit() or a signal that could end the process removes the
 * temporary file, and then has its usual effect. This takes over the process's handlers, so it is
 * for a program's main thread. Close such files in the reverse order of their opening. */
bool sv_output_open_guarded(struct sv_output_file *file, const char *path, struct sv_error *error);
/* With `keep`, puts the file in its place, and fails, with errno, if any write did.
 * Without, discards it. */
bool sv_output_close(struct sv_output_file *file, bool keep, struct sv_error *error);

#endif
