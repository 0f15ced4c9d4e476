#include "input/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *sv_temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && *folder ? folder : "/tmp";
}

int sv_make_temporary_file(char *path)
{
	snprintf(path, PATH_MAX, "%s/schedview-XXXXXX", sv_temporary_folder());
	return mkostemp(path, O_CLOEXEC);
}

static void open_file(struct sv_spool *spool)
{
	char path[PATH_MAX];

	spool->fd = sv_make_temporary_file(path);
	spool->opened = spool->fd >= 0;
	if (spool->opened)
		unlink(path);
	else
		spool->failure = errno;
}

void sv_spool_append(struct sv_spool *spool, const char *bytes, size_t length)
{
	if (!spool->opened && !spool->failure)
		open_file(spool);
	while (length && !spool->failure) {
		const ssize_t written = write(spool->fd, bytes, length);

		if (written >= 0) {
			bytes += written;
			length -= (size_t)written;
			spool->size += written;
		} else if (errno != EINTR) {
			/* A partial copy is of no use, and it has filled someone's disk. */
			const int failure = errno;

			sv_spool_close(spool);
			spool->failure = failure;
		}
	}
}

ptrdiff_t sv_spool_read(const struct sv_spool *spool, int64_t offset, char *bytes, size_t length,
			struct sv_error *error)
{
	const ssize_t count = spool->opened ? pread(spool->fd, bytes, length, offset) : 0;

	if (count >= 0 && !spool->failure)
		return count;
	sv_error_set(
		error, SV_ERROR_SYSTEM,
		"must be read a second time, but no copy could be kept in %s (%s); save it to a plain file, or set TMPDIR",
		sv_temporary_folder(), strerror(spool->failure ? spool->failure : errno));
	return -1;
}

bool sv_spool_forget(struct sv_spool *spool, int64_t offset, struct sv_error *error)
{
	return !spool->opened ||
	       fallocate(spool->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, offset) == 0 ||
	       sv_fail(error, SV_ERROR_SYSTEM,
		       "the oldest part of its copy in %s cannot be freed (%s); set TMPDIR to another file system",
		       sv_temporary_folder(), strerror(errno));
}

void sv_spool_close(struct sv_spool *spool)
{
	if (spool->opened)
		close(spool->fd);
	*spool = (struct sv_spool){ 0 };
}
