#include "base/output_file.h"

#include "base/array.h"
#include "base/portable.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

bool sv_same_file(const char *path, const char *input)
{
	struct stat a, b;

	return stat(path, &a) == 0 &&
	       (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &b) : stat(input, &b)) == 0 &&
	       S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool sv_is_written_directly(const char *path)
{
	/* Such a name may be a link to a log that the shell is adding to. */
	static const char *const descriptors[] = { "/dev/stdout", "/dev/stderr", "/dev/fd/*",
						   "/proc/*/fd/*" };
	struct stat status;

	if (stat(path, &status) != 0)
		return false;
	for (size_t i = 0; i < SV_COUNT(descriptors); i++)
		if (fnmatch(descriptors[i], path, 0) == 0)
			return true;
	return !S_ISREG(status.st_mode);
}

/* ---- Signals ---- */

/* The paths are never freed, since any thread may run the handler at any time. */
static char guarded_paths[SV_MOST_GUARDED][PATH_MAX];
static volatile sig_atomic_t guarded_count;
static struct sigaction usual_actions[NSIG];

static void remove_guarded(void)
{
	for (int i = 0; i < guarded_count; i++)
		unlink(guarded_paths[i]);
}

static void remove_and_raise(int number)
{
	const int saved = errno;

	remove_guarded();
	sigaction(number, &usual_actions[number], NULL);
	raise(number);
	errno = saved;
}

static bool ends_process(int number)
{
	static const int harmless[] = { SIGCHLD, SIGCONT, SIGURG, SIGWINCH,
					SIGTSTP, SIGTTIN, SIGTTOU };

	for (size_t i = 0; i < SV_COUNT(harmless); i++)
		if (number == harmless[i])
			return false;
	return true;
}

/* sigaction() refuses the signals that cannot be caught, and those that libc keeps for itself. */
static void guard(const char *path)
{
	const struct sigaction removal = { .sa_handler = remove_and_raise, .sa_flags = SA_RESTART };

	if (!*guarded_paths[0])
		atexit(remove_guarded);
	snprintf(guarded_paths[guarded_count], PATH_MAX, "%s", path);
	if (guarded_count++)
		return;
	for (int number = 1; number < NSIG; number++)
		if (sigaction(number, NULL, &usual_actions[number]) == 0 &&
		    usual_actions[number].sa_handler != SIG_IGN && ends_process(number))
			sigaction(number, &removal, NULL);
}

static void end_guard(void)
{
	if (--guarded_count)
		return;
	for (int number = 1; number < NSIG; number++)
		if (ends_process(number))
			sigaction(number, &usual_actions[number], NULL);
}

/* Returns the mask to go back to. */
static sigset_t block_signals(void)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	return before;
}

/* ---- Opening ---- */

/* O_EXCL with a counter, not mkstemp, so that a new file's mode follows the umask. */
static int create_temporary(struct sv_output_file *file, mode_t mode)
{
	const int folder_length = (int)(sv_file_name(file->target) - file->target);

	for (unsigned attempt = 0;; attempt++) {
		free(file->temporary);
		if (asprintf(&file->temporary, "%.*s.schedview-%ld-%u", folder_length, file->target,
			     (long)getpid(), attempt) < 0) {
			file->temporary = NULL;
			return -1;
		}

		const int fd = open(file->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);

		if (fd >= 0 || errno != EEXIST)
			return fd;
	}
}

static int open_descriptor(struct sv_output_file *file, const char *path)
{
	struct stat status;
	const bool exists = stat(path, &status) == 0;

	if (sv_is_written_directly(path))
		return open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
	if (exists && access(path, W_OK) != 0)
		return -1;
	file->target = exists ? realpath(path, NULL) : strdup(path);

	const int fd = file->target ? create_temporary(file, exists ? 0600 : 0666) : -1;

	if (fd >= 0 && exists) {
		file->copies = fchown(fd, status.st_uid, status.st_gid) != 0;
		if (!file->copies)
			fchmod(fd, status.st_mode & 0777);
	}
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

bool sv_output_open_guarded(struct sv_output_file *file, const char *path, struct sv_error *error)
{
	/* Opening a pipe waits for its reader, and Ctrl-C must be able to end that. */
	if (sv_is_written_directly(path))
		return sv_output_open(file, path, error);

	const sigset_t before = block_signals();
	const bool ok = sv_output_open(file, path, error);

	file->guarded = ok && file->temporary && guarded_count < SV_MOST_GUARDED;
	if (file->guarded)
		guard(file->temporary);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return ok;
}

/* ---- Closing ---- */

/* Returns 0 or an errno value. Space is taken first, so that a full disk leaves the old content. */
static int copy_bytes(int from, int to)
{
	const off_t size = lseek(from, 0, SEEK_END), old_size = lseek(to, 0, SEEK_END);
	const int failure = size > old_size ? posix_fallocate(to, old_size, size - old_size) : 0;

	if (failure)
		return ftruncate(to, old_size) == 0 ? failure : errno;
	lseek(to, 0, SEEK_SET);
	for (off_t offset = 0; offset < size;)
		if (sendfile(to, from, &offset, (size_t)sv_min(size - offset, INT32_MAX)) <= 0)
			return errno ? errno : EIO;
	return ftruncate(to, size) == 0 && fsync(to) == 0 ? 0 : errno;
}

/* Only root can give a file away, so others keep the owner by writing into the old file. */
static int copy_to_target(const struct sv_output_file *file)
{
	const int to = open(file->target, O_WRONLY | O_CLOEXEC);

	if (to < 0)
		return errno;

	const sigset_t before = block_signals();
	const int failure = copy_bytes(fileno(file->stream), to);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	close(to);
	return failure;
}

bool sv_output_close(struct sv_output_file *file, bool keep, struct sv_error *error)
{
	const bool renames = keep && file->temporary && !file->copies;
	int failure = 0;

	if (fflush(file->stream) != 0 || ferror(file->stream) ||
	    (renames && fsync(fileno(file->stream)) != 0))
		failure = errno ? errno : EIO;
	if (keep && file->copies && !failure)
		failure = copy_to_target(file);
	if (fclose(file->stream) != 0 && !failure)
		failure = errno;
	if (renames && !failure && rename(file->temporary, file->target) != 0)
		failure = errno;
	if (file->temporary && (failure || !renames))
		unlink(file->temporary);
	if (file->guarded)
		end_guard();
	return release(file, keep ? failure : 0, error);
}
