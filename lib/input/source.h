/* The raw bytes of a file, a pipe or a buffer, readable again at any offset already passed.
 * Files are read, not mapped, because a rerun may overwrite a trace while it is open. */
#ifndef SV_INPUT_SOURCE_H
#define SV_INPUT_SOURCE_H

#include "input/spool.h"

#include <sys/stat.h>

/* What a read returns instead of a count; 0 is the end. */
enum {
	SV_READ_FAILED = -1,
	SV_READ_WAIT = -2, /* there is nothing yet, and the source is not to block */
};

enum sv_source_kind {
	SV_SOURCE_MEMORY,
	SV_SOURCE_FILE,
	SV_SOURCE_PIPE,
};

struct sv_source {
	enum sv_source_kind kind;
	bool never_block;
	int fd;
	int64_t size; /* when opened; SV_UNKNOWN for a pipe */

	const char *memory;

	int64_t file_start; /* standard input may have been read from already */
	struct timespec modified;
	char last_read[1024]; /* these bytes tell a file that grew from one rewritten */
	int64_t last_read_start;
	size_t last_read_length;

	/* A file that is lent by a tail is read only up to `size`, which its borrower may raise. */
	bool lent;
	bool growing;    /* at `size` it waits instead of ending */
	bool of_pipe;    /* it is a pipe's copy, which nobody rewrites */
	bool lost_start; /* so it cannot be read a second time */

	struct sv_spool copy;
	int64_t piped;
	bool pipe_ended;
};

bool sv_source_open(struct sv_source *source, const char *path, struct sv_error *error);
/* The bytes are borrowed. */
void sv_source_open_memory(struct sv_source *source, const char *bytes, size_t length);
ptrdiff_t sv_source_read(struct sv_source *source, int64_t offset, char *bytes, size_t length,
			 struct sv_error *error);
/* Whether a file has been written to since it was opened. A lent one leaves that to its tail. */
bool sv_source_changed(const struct sv_source *source);
void sv_source_close(struct sv_source *source);

#endif
