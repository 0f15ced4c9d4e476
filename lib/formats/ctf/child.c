#include "formats/ctf/child.h"

#include "base/portable.h"
#include "formats/ctf/wire.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROGRAM "schedview-ctf"

enum {
	PIPE_SIZE = 1 << 20,
	MOMENT_MS = 4,           /* a key may have to wait this long */
	NOT_LOADED_STATUS = 127, /* the dynamic linker's, for a missing library */
};

static void find_program(char path[PATH_MAX])
{
	const char *given = secure_getenv("SCHEDVIEW_CTF");
	const ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - sizeof(PROGRAM));

	path[sv_max(length, 0)] = '\0';
	memcpy(path + (sv_file_name(path) - path), PROGRAM, sizeof(PROGRAM));
	if (given && *given)
		snprintf(path, PATH_MAX, "%s", given);
	else if (length <= 0 || access(path, X_OK) != 0)
		snprintf(path, PATH_MAX, "%s", SV_LIBEXEC_FOLDER "/" PROGRAM);
}

/* The child has a process group of its own, so that Ctrl-C and Ctrl-Z are the caller's to handle.
 * Returns an errno value. */
static int spawn(pid_t *pid, char *const *arguments, int output)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none;
	int failure = posix_spawn_file_actions_init(&actions);

	if (failure)
		return failure;
	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigmask(&attributes, &none);
	failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	if (!failure)
		failure = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null",
							   O_WRONLY, 0);
	if (!failure)
		failure = posix_spawn(pid, *arguments, &actions, &attributes, arguments, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

bool sv_ctf_child_start(struct sv_ctf_child *child, const char *trace, bool all_fields,
			struct sv_error *error)
{
	char program[PATH_MAX];
	const char *const arguments[] = { program, PACKAGE_VERSION,
					  all_fields ? SV_CTF_ALL_FIELDS : SV_CTF_SCALAR_FIELDS,
					  trace, NULL };
	int ends[2];

	find_program(program);
	if (pipe2(ends, O_CLOEXEC) != 0)
		return sv_fail_system(error, "cannot make a pipe", errno);
	fcntl(*ends, F_SETPIPE_SZ, PIPE_SIZE);

	const bool opened = sv_input_open_pipe(&child->output, trace, *ends, error);
	const int failure = opened ? spawn(&child->pid, (char *const *)arguments, ends[1]) : 0;

	close(ends[1]);
	child->output.source.never_block = true;
	if (!failure)
		return opened;
	child->pid = 0;
	if (failure != ENOENT)
		return sv_fail_system(error, "cannot run " PROGRAM, failure);
	return sv_fail(
		error, SV_ERROR_SYSTEM,
		"this is a CTF trace, which is read through libbabeltrace2, and there is no %s; install the package " PROGRAM
		", or build schedview again with that library (Debian: libbabeltrace2-dev)",
		program);
}

/* Its wait status, or 0 if the caller's own handling of SIGCHLD has taken that. */
static int reap(struct sv_ctf_child *child)
{
	int status = 0;

	if (child->pid)
		SV_RETRY(waitpid(child->pid, &status, 0));
	child->pid = 0;
	return status;
}

static void explain_end(struct sv_ctf_child *child, struct sv_error *error)
{
	const int status = reap(child), code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;

	if (code == SV_CTF_USAGE_STATUS)
		sv_error_set(error, SV_ERROR_SYSTEM,
			     PROGRAM " is of another version; install version " PACKAGE_VERSION);
	else if (code == NOT_LOADED_STATUS)
		sv_error_set(error, SV_ERROR_SYSTEM,
			     "this is a CTF trace, and " PROGRAM
			     " cannot start; install libbabeltrace2 (Debian: libbabeltrace2-0)");
	else
		sv_error_set(error, SV_ERROR_SYSTEM, PROGRAM " ended before the trace did%s%s",
			     WIFSIGNALED(status) ? ": " : "",
			     WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
}

enum sv_step sv_ctf_child_fill(struct sv_ctf_child *child, struct sv_error *error)
{
	enum sv_step step = sv_input_fill(&child->output, error);

	if (step == SV_STEP_WAIT &&
	    poll(&(struct pollfd){ .fd = child->output.source.fd, .events = POLLIN }, 1,
		 MOMENT_MS) > 0)
		step = sv_input_fill(&child->output, error);
	if (step == SV_STEP_END)
		explain_end(child, error);
	return step == SV_STEP_END ? SV_STEP_FAILED : step;
}

void sv_ctf_child_stop(struct sv_ctf_child *child)
{
	sv_input_close(&child->output);
	/* Until it has been waited for, its id can be no other process's. */
	if (child->pid && waitpid(child->pid, NULL, WNOHANG) == 0) {
		kill(child->pid, SIGTERM);
		kill(child->pid, SIGCONT);
		reap(child);
	}
	child->pid = 0;
}
