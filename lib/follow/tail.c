#include "follow/tail.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
	PIPE_BLOCK = 64 << 10,
	BLOCKS_A_LOOK = 16,
	/* A write dates a file before it lengthens it, by less than this. */
	LONGEST_WRITE_MS = 150,
};

/* The kernel's files, trace_pipe among them, claim to be empty and are read like pipes. */
static bool is_stored_file(int fd)
{
	struct stat status;
	struct statfs system;

	return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && fstatfs(fd, &system) == 0 &&
	       system.f_type != TRACEFS_MAGIC && system.f_type != DEBUGFS_MAGIC &&
	       system.f_type != PROC_SUPER_MAGIC && system.f_type != SYSFS_MAGIC;
}

void sv_tail_start(struct sv_tail *tail, struct sv_source *source, const char *path)
{
	*tail = (struct sv_tail){ .source = source,
				  .path = strcmp(path, "-") == 0 ? NULL : path,
				  .is_pipe = !is_stored_file(source->fd) };
	source->never_block = true;
	if (tail->is_pipe)
		sv_spool_append(&source->copy, "", 0);
}

static enum sv_input_change drain_pipe(struct sv_tail *tail, struct sv_error *error)
{
	struct sv_source *source = tail->source;
	const int64_t before = tail->size;
	char block[PIPE_BLOCK];
	ptrdiff_t count = 1;

	for (int i = 0; i < BLOCKS_A_LOOK && count > 0; i++)
		count = sv_source_read(source, source->piped, block, sizeof(block), error);
	if (count == SV_READ_FAILED)
		return SV_CHANGE_FAILED;
	if (source->copy.failure) {
		sv_error_set_system(error, "cannot keep the copy in $TMPDIR that following needs",
				    source->copy.failure);
		return SV_CHANGE_FAILED;
	}
	tail->size = source->piped;
	return tail->size > before ? SV_CHANGE_GROWN : SV_CHANGE_NONE;
}

/* Of the file as it would be at that size. False if it is now shorter. */
static bool take_samples(const struct sv_tail *tail, int64_t size, char samples[2][SV_TAIL_SAMPLE])
{
	const struct sv_source *source = tail->source;
	const int64_t length = sv_min(size, SV_TAIL_SAMPLE);

	memset(samples, 0, sizeof(tail->samples));
	return pread(source->fd, samples[0], (size_t)length, source->file_start) == length &&
	       pread(source->fd, samples[1], (size_t)length, source->file_start + size - length) ==
		       length;
}

static enum sv_input_change look_at_file(struct sv_tail *tail, int64_t now_ms,
					 struct sv_error *error)
{
	char samples[2][SV_TAIL_SAMPLE];
	struct stat opened, named;

	if (fstat(tail->source->fd, &opened) != 0) {
		sv_error_set_system(error, "cannot read", errno);
		return SV_CHANGE_FAILED;
	}

	const int64_t size = sv_max(0, opened.st_size - tail->source->file_start);
	const bool has_name = tail->path && stat(tail->path, &named) == 0;

	tail->needs_polling = tail->path && !has_name;
	if ((has_name && (named.st_ino != opened.st_ino || named.st_dev != opened.st_dev)) ||
	    !take_samples(tail, tail->size, samples) ||
	    memcmp(samples, tail->samples, sizeof(samples)) != 0)
		return SV_CHANGE_RERUN;
	if (size > tail->size) {
		tail->size = size;
		tail->modified = opened.st_mtim;
		tail->touched_ms = 0;
		return take_samples(tail, size, tail->samples) ? SV_CHANGE_GROWN : SV_CHANGE_RERUN;
	}
	if (!size || (opened.st_mtim.tv_sec == tail->modified.tv_sec &&
		      opened.st_mtim.tv_nsec == tail->modified.tv_nsec))
		return SV_CHANGE_NONE;
	tail->needs_polling = true;
	if (!tail->touched_ms)
		tail->touched_ms = now_ms;
	return now_ms - tail->touched_ms >= LONGEST_WRITE_MS ? SV_CHANGE_RERUN : SV_CHANGE_NONE;
}

enum sv_input_change sv_tail_look(struct sv_tail *tail, int64_t now_ms, struct sv_error *error)
{
	return tail->is_pipe ? drain_pipe(tail, error) : look_at_file(tail, now_ms, error);
}

bool sv_tail_lend(const struct sv_tail *tail, struct sv_source *source, struct sv_error *error)
{
	const struct sv_source *own = tail->source;
	const int fd = fcntl(tail->is_pipe ? own->copy.fd : own->fd, F_DUPFD_CLOEXEC, 0);

	if (fd < 0)
		return sv_fail_system(error, "cannot open", errno);
	*source = (struct sv_source){ .kind = SV_SOURCE_FILE,
				      .fd = fd,
				      .size = tail->size,
				      .file_start = own->file_start,
				      .lent = true,
				      .growing = true,
				      .of_pipe = tail->is_pipe };
	return true;
}
