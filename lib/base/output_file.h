/* An output file that appears whole or not at all, and never in the place of an input. */
#ifndef SV_BASE_OUTPUT_FILE_H
#define SV_BASE_OUTPUT_FILE_H

#include "base/error.h"

#include <stdio.h>

struct sv_output_file {
	FILE *stream;
	const char *name;
	char *target;    /* with links followed */
	char *temporary; /* beside it; NULL for a device or pipe, which is written directly */
};

/* Whether both name one regular file. "-" is standard input. */
bool sv_same_file(const char *path, const char *input);
/* Fails if `path` is that input, which may be NULL. */
bool sv_output_spares(const char *path, const char *input, struct sv_error *error);

bool sv_output_open(struct sv_output_file *file, const char *path, struct sv_error *error);
/* With `keep`, puts the file in its place, and fails, with errno, if any write did.
 * Without, discards it. */
bool sv_output_close(struct sv_output_file *file, bool keep, struct sv_error *error);

#endif
