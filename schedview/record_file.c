#include "schedview/record_file.h"

#include "base/portable.h"
#include "export/overwrite.h"
#include "follow/follower.h"
#include "record/header.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_piped(const struct command *command)
{
	return command->output ? sv_is_written_directly(command->output)
			       : command->recording.to_stdout;
}

bool record_file_check(const struct command *command, struct sv_error *error)
{
	const char *const path = command->output;

	if (!path)
		return !is_piped(command) || !isatty(STDOUT_FILENO) ||
		       sv_fail(error, SV_ERROR_ARGUMENT,
			       "a recording is not written to a terminal: pipe it into 'schedview -f -', and give ssh no -t");
	return sv_spares_options(path, command->options, error) &&
	       sv_spares_file(path,
			      command->recording.arguments ? *command->recording.arguments : NULL,
			      error) &&
	       ((!is_piped(command) && sv_is_recording(path)) ||
		sv_may_overwrite(path,
				 command->force ? SV_WRITING_FORCED_EXPORT : SV_WRITING_EXPORT,
				 error));
}

static bool fail_to_write(const struct command *command, int number, struct sv_error *error)
{
	sv_error_set_system(error, "cannot write", number);
	sv_error_locate(error, command->output && !is_piped(command) ? command->output
								     : "the recording in $TMPDIR");
	return false;
}

/* sudo names the user who ran it. */
static bool find_id(const char *variable, uint32_t *id)
{
	const char *const text = geteuid() == 0 ? getenv(variable) : NULL;
	int64_t number;

	if (!text || !sv_decimal_to_integer(text, strlen(text), &number) || number < 0 ||
	    number >= UINT32_MAX)
		return false;
	*id = (uint32_t)number;
	return true;
}

/* A recording shows what every user ran, and where the kernel is in memory. A file system with no
 * owners, as on a board's SD card, refuses both changes. */
static bool open_private(struct sv_output_file *output, const char *path, struct sv_error *error)
{
	const mode_t mask = umask(0077);
	const bool ok = sv_output_open(output, path, error);
	uint32_t user = geteuid(), group = getegid();

	umask(mask);
	if (!ok)
		return false;
	if (find_id("SUDO_UID", &user))
		find_id("SUDO_GID", &group);
	if (fchmod(fileno(output->stream), 0600) != 0 ||
	    fchown(fileno(output->stream), user, group) != 0)
		fprintf(stderr,
			"schedview: warning: cannot make the recording private to you: %s\n",
			strerror(errno));
	return !output->copies ||
	       sv_fail(error, SV_ERROR_SYSTEM, "%s is another user's: name another file", path);
}

static bool open_pipe(struct record_file *file, const char *path, struct sv_error *error)
{
	file->pipe = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY)
			  : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	file->has_pipe = file->pipe >= 0;
	if (!file->has_pipe)
		return sv_fail_system(error, path ? path : "standard output", errno);

	struct stat ours, out;

	if (fstat(file->pipe, &ours) == 0 && fstat(STDOUT_FILENO, &out) == 0 &&
	    ours.st_dev == out.st_dev && ours.st_ino == out.st_ino)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	return true;
}

bool record_file_open(struct record_file *file, const struct command *command,
		      const struct sv_description *description, size_t cpus, struct sv_error *error)
{
	const bool is_saved = command->output && !is_piped(command);
	const int64_t keep_bytes = command->ui.keep_bytes               ? command->ui.keep_bytes
				   : is_saved && !command->fail_on_miss ? 0
									: SV_DEFAULT_KEEP;

	if (is_saved ? !open_private(&file->output, command->output, error)
		     : is_piped(command) && !open_pipe(file, command->output, error))
		return false;
	if (!is_saved) {
		sv_spool_append(&file->spool, "", 0);
		if (!file->spool.opened)
			return fail_to_write(command, file->spool.failure, error);
		snprintf(file->path, sizeof(file->path), "/proc/self/fd/%d", file->spool.fd);
	}
	return sv_page_file_start(&file->pages,
				  is_saved ? fileno(file->output.stream) : file->spool.fd,
				  description, cpus, keep_bytes) ||
	       fail_to_write(command, errno, error);
}

static bool send_spool(const struct record_file *file, struct sv_error *error)
{
	FILE *const out = fdopen(fcntl(file->pipe, F_DUPFD_CLOEXEC, 0), "w");
	char block[64 << 10];
	ssize_t count = out ? 1 : -1;

	for (off_t at = 0; count > 0; at += count) {
		count = pread(file->spool.fd, block, sizeof(block), at);
		if (count > 0 && fwrite(block, (size_t)count, 1, out) != 1)
			count = -1;
	}
	return (out && fclose(out) == 0 && count == 0) ||
	       sv_fail_system(error, "cannot write the recording", errno);
}

bool record_file_finish(struct record_file *file, const struct command *command,
			struct sv_error *error)
{
	if (!sv_page_file_finish(&file->pages))
		return fail_to_write(command, errno, error);
	if (file->output.stream && !sv_output_close(&file->output, true, error))
		return false;
	file->is_readable = true;

	const bool sent = !file->has_pipe || send_spool(file, error);

	if (file->has_pipe)
		close(file->pipe);
	file->has_pipe = false;
	if (!sent || !file->pages.failure)
		return sent;
	fail_to_write(command, file->pages.failure, error);
	sv_error_set(error, error->code, "%s; the recording ends there, and can be read",
		     error->text);
	return false;
}

const char *record_file_path(const struct record_file *file, const struct command *command)
{
	return file->spool.opened ? file->path : command->output;
}

void record_file_close(struct record_file *file)
{
	struct sv_error ignored;

	if (file->output.stream)
		sv_output_close(&file->output, false, &ignored);
	if (file->has_pipe)
		close(file->pipe);
	sv_spool_close(&file->spool);
	sv_page_file_free(&file->pages);
}
