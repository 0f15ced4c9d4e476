#include "tests/support/process.h"

#include "base/clock.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifndef BUILT_PROGRAM
#define BUILT_PROGRAM "schedview/schedview"
#endif

enum {
	PATIENCE_S = 60
};

const char built_program[] = BUILT_PROGRAM;

int64_t clock_us(void)
{
	return sv_now_ns() / 1000;
}

int64_t patience_end_us(void)
{
	return clock_us() + PATIENCE_S * INT64_C(1000000);
}

pid_t process_fork(void)
{
	/* So that the child does not make a scratch folder of its own. */
	scratch_path("");

	const pid_t child = fork();
	sigset_t none;

	REQUIRE(child >= 0);
	if (child == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
		for (int number = 1; number < NSIG; number++)
			signal(number, SIG_DFL);
		sigemptyset(&none);
		sigprocmask(SIG_SETMASK, &none, NULL);
	}
	return child;
}

void process_become(const char *const *arguments, const char *const *changes)
{
	const char *path = getenv("PATH");
	char *const kept_path = strdup(path ? path : "/usr/bin:/bin");

	REQUIRE(kept_path);
	clearenv();
	setenv("PATH", kept_path, 1);
	setenv("HOME", scratch_path("home").text, 1);
	setenv("XDG_CONFIG_HOME", scratch_path("home/configuration").text, 1);
	setenv("TMPDIR", scratch_path("").text, 1);
	setenv("TERM", "xterm-256color", 1);
	setenv("LANG", "C.UTF-8", 1);
	/* Given a bare name, putenv removes it. */
	for (; changes && *changes; changes++)
		putenv((char *)*changes);
	execvp(arguments[0], (char *const *)arguments);
	perror(arguments[0]);
	_exit(127);
}

bool process_run(const char *const *arguments, struct sv_text *output)
{
	char block[4096];
	int ends[2], status;

	REQUIRE(pipe2(ends, O_CLOEXEC) == 0);

	const pid_t child = process_fork();

	if (child == 0) {
		dup2(ends[1], STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		process_become(arguments, NULL);
	}
	close(ends[1]);
	for (ssize_t length; (length = read(ends[0], block, sizeof(block))) > 0;)
		sv_text_add_bytes(output, block, (size_t)length);
	close(ends[0]);
	REQUIRE(waitpid(child, &status, 0) == child);
	return status == 0;
}

static struct sv_text read_about(pid_t pid, const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", (int)pid, name);
	return read_file(path);
}

int64_t process_figure(pid_t pid, const char *name)
{
	struct sv_text status = read_about(pid, "status");
	char label[64];

	snprintf(label, sizeof(label), "\n%s:", name);

	const char *line = strstr(sv_text_string(&status), label);

	REQUIRE(line);

	const int64_t figure = strtoll(line + strlen(label), NULL, 10);

	sv_text_free(&status);
	return figure;
}

int64_t process_switches(pid_t pid)
{
	return process_figure(pid, "voluntary_ctxt_switches") +
	       process_figure(pid, "nonvoluntary_ctxt_switches");
}

static bool is_asleep(pid_t pid)
{
	struct sv_text status = read_about(pid, "status");
	const bool asleep = strstr(sv_text_string(&status), "\nState:\tS") != NULL;

	sv_text_free(&status);
	return asleep;
}

struct sleep process_sleep(pid_t pid)
{
	struct sleep found = { 0 };

	if (!is_asleep(pid))
		return found;

	/* The call's number, then its arguments. */
	struct sv_text call = read_about(pid, "syscall");
	char *at = (char *)sv_text_string(&call);
	uint64_t words[4];

	for (size_t i = 0; i < SV_COUNT(words); i++)
		words[i] = strtoull(at, &at, 0);
	sv_text_free(&call);
	if (words[0] == SYS_ppoll)
		found = (struct sleep){ true, words[3] == 0 };
#ifdef SYS_poll
	if (words[0] == SYS_poll)
		found = (struct sleep){ true, (int32_t)words[3] < 0 };
#endif
	return found;
}
