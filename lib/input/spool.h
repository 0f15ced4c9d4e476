/* An unlinked temporary file that keeps bytes which could not otherwise be read again. */
#ifndef SV_INPUT_SPOOL_H
#define SV_INPUT_SPOOL_H

#include "base/error.h"

/* A zeroed spool is empty, and makes its file when it is first written to. */
struct sv_spool {
	bool opened;
	int fd;
	int64_t size;
	int failure; /* the errno that stopped it from growing, or 0 */
};

/* $TMPDIR, or else /tmp. */
const char *sv_temporary_folder(void);
/* Opens a new file in TMPDIR, and gives its path, of up to PATH_MAX bytes. -1 leaves errno. */
int sv_make_temporary_file(char *path);

/* Never fails: a spool with no room is emptied, and every read of it then fails. */
void sv_spool_append(struct sv_spool *spool, const char *bytes, size_t length);
/* The bytes read, at most those it holds, or -1. */
ptrdiff_t sv_spool_read(const struct sv_spool *spool, int64_t offset, char *bytes, size_t length,
			struct sv_error *error);
/* Gives back the room of the bytes before that offset, which then read as zeros. */
bool sv_spool_forget(struct sv_spool *spool, int64_t offset, struct sv_error *error);
void sv_spool_close(struct sv_spool *spool);

#endif
