#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool sv_same_file(const char *path, const char *input)
{
	struct stat a, b;

	return stat(path, &a) == 0 &&
	       (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &b) : stat(input, &b)) == 0 &&
	       S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool sv_output_spares(const char *path, const char *input, struct sv_error *error)
{
	return !input || !sv_same_file(path, input) ||
	       sv_fail(error, SV_ERROR_ARGUMENT,
		       "%s: this is an input, so it will not be written over", path);
}

/* O_EXCL with a counter, not mkstemp, so that a new file's mode follows the umask. */
static int create_temporary(struct sv_output_file *file)
{
	const char *name = basename(file->target);

	for (unsigned attempt = 0;; attempt++) {
		free(file->temporary);
		if (asprintf(&file->temporary, "%.*s.schedview-%ld-%u", (int)(name - file->target),
			     file->target, (long)getpid(), attempt) < 0) {
			file->temporary = NULL;
			return -1;
		}

		const int fd = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

		if (fd >= 0 || errno != EEXIST)
			return fd;
	}
}

/* Such a name may be a link to a log that the shell is adding to. */
static bool names_descriptor(const char *path)
{
	return fnmatch("/@(dev/stdout|dev/stderr|dev/fd/*|proc/*/fd/*)", path, FNM_EXTMATCH) == 0;
}

static int open_descriptor(struct sv_output_file *file, const char *path)
{
	struct stat status;
	const bool exists = stat(path, &status) == 0;

	if (exists && (!S_ISREG(status.st_mode) || names_descriptor(path)))
		return open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
	if (exists && access(path, W_OK) != 0)
		return -1;
	file->target = exists ? realpath(path, NULL) : strdup(path);

	const int fd = file->target ? create_temporary(file) : -1;

	if (fd >= 0 && exists)
		fchmod(fd, status.st_mode & 0777);
	return fd;
}

static bool release(struct sv_output_file *file, int failure, struct sv_error *error)
{
	if (failure) {
		sv_error_set_system(error, "cannot write", failure);
		sv_error_locate(error, file->name);
	}
	free(file->temporary);
	free(file->target);
	*file = (struct sv_output_file){ 0 };
	errno = failure;
	return !failure;
}

bool sv_output_open(struct sv_output_file *file, const char *path, struct sv_error *error)
{
	*file = (struct sv_output_file){ .name = path };

	const int fd = open_descriptor(file, path);

	file->stream = fd >= 0 ? fdopen(fd, "w") : NULL;
	if (file->stream)
		return true;

	const int failure = errno;

	if (fd >= 0) {
		close(fd);
		if (file->temporary)
			unlink(file->temporary);
	}
	release(file, failure, error);
	return false;
}

bool sv_output_close(struct sv_output_file *file, bool keep, struct sv_error *error)
{
	int failure = 0;

	if (fflush(file->stream) != 0 || ferror(file->stream) ||
	    (keep && file->temporary && fsync(fileno(file->stream)) != 0))
		failure = errno ? errno : EIO;
	if (fclose(file->stream) != 0 && !failure)
		failure = errno;
	if (file->temporary && keep && !failure && rename(file->temporary, file->target) != 0)
		failure = errno;
	if (file->temporary && (failure || !keep))
		unlink(file->temporary);
	return release(file, keep ? failure : 0, error);
}
