#include "schedview/record_children.h"

#include "base/clock.h"
#include "base/portable.h"
#include "schedview/follow.h"
#include "schedview/report.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	WAIT_STEP_MS = 10,
	/* A gate needs no detail, and the recorder keeps the trace. */
	GATE_KEEP_BYTES = 16 << 20,
};

volatile sig_atomic_t stopping_signal;

static void note_signal(int number)
{
	stopping_signal = number;
}

static void handle_stopping_signals(void (*handler)(int))
{
	static const int numbers[] = { SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
				       SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU };
	struct sigaction before;

	for (size_t i = 0; i < SV_COUNT(numbers); i++)
		if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(numbers[i],
				  &(struct sigaction){ .sa_handler = handler,
						       .sa_flags = SA_RESTART },
				  NULL);
}

void catch_stopping_signals(bool catches)
{
	handle_stopping_signals(catches ? note_signal : SIG_DFL);
}

/* Forks, with a new pipe between the two. Returns what fork() does. */
static pid_t fork_with_pipe(struct child *child, int ends[2], struct sv_error *error)
{
	const bool has_pipe = pipe2(ends, O_CLOEXEC) == 0;

	/* If it is ignored, children leave no status. */
	signal(SIGCHLD, SIG_DFL);
	fflush(NULL);

	const pid_t pid = has_pipe ? fork() : -1;

	*child = (struct child){ pid > 0 ? pid : 0, .is_running = pid > 0 };
	if (pid < 0)
		sv_error_set_system(error, "cannot start a process", errno);
	for (size_t i = 0; pid < 0 && has_pipe && i < 2; i++)
		close(ends[i]);
	return pid;
}

/* Returns only if it fails, with errno. */
static void execute(char *const *arguments, const cpu_set_t *cpus, bool quiet)
{
	const int null = quiet ? open("/dev/null", O_RDWR | O_CLOEXEC) : -1;

	for (int fd = STDIN_FILENO; null >= 0 && fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	if (CPU_COUNT(cpus))
		sched_setaffinity(0, sizeof(*cpus), cpus);
	signal(SIGPIPE, SIG_DFL);
	if (quiet)
		signal(SIGTSTP, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
	execvp(*arguments, arguments);
}

bool child_run_command(struct child *child, char *const *arguments, const cpu_set_t *cpus,
		       bool quiet, struct sv_error *error)
{
	int ends[2], failure = 0;
	const pid_t pid = fork_with_pipe(child, ends, error);

	if (pid < 0)
		return false;
	if (pid == 0) {
		execute(arguments, cpus, quiet);
		failure = errno;
		_exit(write(ends[1], &failure, sizeof(failure)) < 0 ? 126 : 127);
	}
	close(ends[1]);

	const bool started = SV_RETRY(read(ends[0], &failure, sizeof(failure))) <= 0;

	close(ends[0]);
	return started ||
	       sv_fail(error, SV_ERROR_SYSTEM, "cannot run %s: %s", *arguments, strerror(failure));
}

/* A follower that held the recorder's files would keep its instance, or another's pipe, open. */
static void close_other_files(void)
{
	DIR *const folder = opendir("/proc/self/fd");

	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		const int fd = (int)strtol(entry->d_name, NULL, 10);

		if (fd > STDERR_FILENO && fd != dirfd(folder))
			close(fd);
	}
	if (folder)
		closedir(folder);
}

struct sv_reader *open_recording(const char *path, const struct command *command,
				 struct sv_error *error)
{
	struct sv_reader *reader = sv_reader_new(path, command->options, error);
	char *const name = reader && path != command->output ? strdup("recording") : NULL;

	if (name) {
		free(reader->input.name);
		reader->input.name = name;
	}
	return reader;
}

static enum status follow_input(struct command *command)
{
	struct sv_error error;
	struct sv_reader *reader = open_recording("-", command, &error);

	if (!reader)
		return status_of_error(&error);
	command->ui.follow = true;
	if (!command->fail_on_miss)
		return run_viewer(command, reader, NULL);
	command->ui.keep_bytes = GATE_KEEP_BYTES;
	return run_gate(command, reader);
}

int child_follow(struct child *child, struct command *command, struct sv_error *error)
{
	int ends[2];
	const pid_t pid = fork_with_pipe(child, ends, error);

	if (pid < 0)
		return -1;
	if (pid > 0) {
		close(ends[0]);
		return ends[1];
	}
	dup2(ends[0], STDIN_FILENO);
	close_other_files();
	/* A gate reads on to the end that the recorder gives it. */
	handle_stopping_signals(command->fail_on_miss ? SIG_IGN : SIG_DFL);
	signal(SIGTSTP, SIG_DFL);
	_exit((int)follow_input(command));
}

bool child_look(struct child *child)
{
	const pid_t found =
		child->is_running ? waitpid(child->pid, &child->status, WNOHANG | WUNTRACED) : -1;
	struct sigaction on_suspend;

	/* Ctrl-Z takes effect here only once the viewer has given the terminal back. */
	if (found > 0 && WIFSTOPPED(child->status)) {
		if (WSTOPSIG(child->status) != SIGSTOP &&
		    sigaction(SIGTSTP, NULL, &on_suspend) == 0 && on_suspend.sa_handler == SIG_IGN)
			raise(SIGSTOP);
		return true;
	}
	return child->is_running = found == 0;
}

bool child_wait(struct child *child, int64_t timeout_ms)
{
	for (const int64_t start_ms = sv_now_ms();
	     child_look(child) && (timeout_ms < 0 || sv_now_ms() - start_ms < timeout_ms);)
		poll(NULL, 0, WAIT_STEP_MS);
	return !child->is_running;
}
