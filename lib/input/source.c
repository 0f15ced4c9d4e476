#include "input/source.h"

#include "base/array.h"
#include "base/portable.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

bool sv_source_open(struct sv_source *source, const char *path, struct sv_error *error)
{
	const int fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
					      : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	struct stat status;

	*source = (struct sv_source){ 0 };
	if (fd < 0)
		return sv_fail_system(error, "cannot open", errno);
	*source = (struct sv_source){ .kind = SV_SOURCE_PIPE, .fd = fd, .size = SV_UNKNOWN };
	if (fstat(fd, &status) != 0)
		return sv_fail_system(error, "cannot open", errno);
	if (S_ISDIR(status.st_mode))
		return sv_fail(error, SV_ERROR_SYSTEM, "is a folder, not a file");
	/* Files under /proc and /sys claim to be empty, and cannot be read twice. */
	if (S_ISREG(status.st_mode) && status.st_size > 0) {
		source->kind = SV_SOURCE_FILE;
		source->file_start = sv_max(0, lseek(fd, 0, SEEK_CUR));
		source->size = status.st_size - source->file_start;
		source->modified = status.st_mtim;
	}
	return true;
}

void sv_source_open_memory(struct sv_source *source, const char *bytes, size_t length)
{
	*source = (struct sv_source){ .kind = SV_SOURCE_MEMORY,
				      .memory = bytes,
				      .size = (int64_t)length };
}

static ptrdiff_t read_pipe(struct sv_source *source, char *bytes, size_t length)
{
	struct pollfd readable = { .fd = source->fd, .events = POLLIN };

	while (!source->pipe_ended) {
		const int ready = poll(&readable, 1, source->never_block ? 0 : -1);

		if (ready == 0)
			return SV_READ_WAIT;

		const ssize_t count = ready > 0 ? read(source->fd, bytes, length) : -1;

		if (count > 0) {
			sv_spool_append(&source->copy, bytes, (size_t)count);
			source->piped += count;
			return count;
		}
		if (count < 0 && errno != EINTR && errno != EAGAIN)
			return SV_READ_FAILED;
		source->pipe_ended = count == 0;
	}
	return 0;
}

static ptrdiff_t read_file(const struct sv_source *source, int64_t offset, char *bytes,
			   size_t length)
{
	return SV_RETRY(pread(source->fd, bytes, length, source->file_start + offset));
}

/* False if the bytes just read are of another run than those before: their mixture might well
 * read as one valid trace. */
static bool check_continuity(struct sv_source *source, int64_t offset, const char *bytes,
			     ptrdiff_t count)
{
	const size_t length = source->last_read_length;
	char now[sizeof(source->last_read)];

	if (length && (source->lent ? !source->of_pipe : sv_source_changed(source)) &&
	    (read_file(source, source->last_read_start, now, length) != (ptrdiff_t)length ||
	     memcmp(now, source->last_read, length) != 0))
		return false;
	if (count) {
		const int64_t kept = sv_min(count, sizeof(source->last_read));

		source->last_read_start = offset + count - kept;
		source->last_read_length = (size_t)kept;
		memcpy(source->last_read, bytes + count - kept, source->last_read_length);
	}
	return true;
}

ptrdiff_t sv_source_read(struct sv_source *source, int64_t offset, char *bytes, size_t length,
			 struct sv_error *error)
{
	ptrdiff_t count = 0;

	switch (source->kind) {
	case SV_SOURCE_MEMORY:
		count = (ptrdiff_t)sv_clamp(source->size - offset, 0, (int64_t)length);
		if (count)
			memcpy(bytes, source->memory + offset, (size_t)count);
		break;
	case SV_SOURCE_FILE:
		if (source->lent && offset >= source->size)
			return source->growing ? SV_READ_WAIT : 0;
		if (source->lent)
			length = (size_t)sv_min((int64_t)length, source->size - offset);
		count = read_file(source, offset, bytes, length);
		if ((count == 0 && source->lent) ||
		    (count >= 0 && !check_continuity(source, offset, bytes, count))) {
			sv_error_set(error, SV_ERROR_INPUT,
				     "was overwritten while it was being read");
			return SV_READ_FAILED;
		}
		break;
	case SV_SOURCE_PIPE:
		if (offset < source->piped)
			return sv_spool_read(&source->copy, offset, bytes, length, error);
		count = read_pipe(source, bytes, length);
		break;
	}
	if (count == SV_READ_FAILED)
		sv_error_set_system(error, "cannot read", errno);
	return count;
}

bool sv_source_changed(const struct sv_source *source)
{
	struct stat now;

	return source->kind == SV_SOURCE_FILE && !source->lent &&
	       (fstat(source->fd, &now) != 0 || now.st_size != source->file_start + source->size ||
		now.st_mtim.tv_sec != source->modified.tv_sec ||
		now.st_mtim.tv_nsec != source->modified.tv_nsec);
}

void sv_source_close(struct sv_source *source)
{
	if (source->kind != SV_SOURCE_MEMORY)
		close(source->fd);
	sv_spool_close(&source->copy);
	*source = (struct sv_source){ 0 };
}
