#include "tests/support/pty.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	GLANCE_MS = 1,
	SHOWN_BYTES = 6000
};

static _Noreturn void give_up_waiting(const struct pty *pty, const char *what)
{
	const size_t count = pty->output.bytes.count;
	struct sv_text shown = { 0 };

	sv_text_add_printable(&shown,
			      pty_output(pty) + (count > SHOWN_BYTES ? count - SHOWN_BYTES : 0));
	fprintf(stderr, "The program %s, and last sent:\n%s\n", pty->pid ? "runs" : "has ended",
		sv_text_string(&shown));
	sv_text_clear(&shown);
	sv_text_add(&shown, "waited in vain for ");
	sv_text_add_printable(&shown, what);
	give_up(sv_text_string(&shown));
}

static _Noreturn void become_program(const struct pty *pty, const struct pty_plan *plan)
{
	REQUIRE(setsid() > 0 && ioctl(pty->slave, TIOCSCTTY, 0) == 0);
	REQUIRE(dup2(pty->slave, STDIN_FILENO) >= 0 && dup2(pty->slave, STDOUT_FILENO) >= 0 &&
		dup2(pty->slave, STDERR_FILENO) >= 0);
	if (plan->ignores_hangup)
		signal(SIGHUP, SIG_IGN);
	process_become(plan->arguments, plan->environment);
}

void pty_start(struct pty *pty, const struct pty_plan *plan)
{
	*pty = (struct pty){ .master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK),
			     .withholds_answers = plan->withholds_answers };
	REQUIRE(pty->master >= 0 && grantpt(pty->master) == 0 && unlockpt(pty->master) == 0);
	pty->slave = open(ptsname(pty->master), O_RDWR | O_NOCTTY | O_CLOEXEC);
	REQUIRE(pty->slave >= 0 && tcgetattr(pty->slave, &pty->first_modes) == 0);
	pty_resize(pty, plan->columns ? plan->columns : 80, plan->rows ? plan->rows : 24);
	pty->pid = process_fork();
	if (pty->pid == 0)
		become_program(pty, plan);
}

void pty_close(struct pty *pty)
{
	if (pty->pid) {
		kill(pty->pid, SIGKILL);
		waitpid(pty->pid, NULL, 0);
	}
	if (pty->master > 0)
		close(pty->master);
	if (pty->slave > 0)
		close(pty->slave);
	sv_text_free(&pty->output);
	*pty = (struct pty){ 0 };
}

void pty_send(struct pty *pty, const char *keys)
{
	REQUIRE(write(pty->master, keys, strlen(keys)) == (ssize_t)strlen(keys));
}

void pty_answer(struct pty *pty)
{
	for (; pty->unanswered; pty->unanswered--)
		pty_send(pty, STATUS_ANSWER);
}

void pty_resize(struct pty *pty, int columns, int rows)
{
	const struct winsize size = { .ws_row = (uint16_t)rows, .ws_col = (uint16_t)columns };

	REQUIRE(ioctl(pty->master, TIOCSWINSZ, &size) == 0);
}

void pty_hang_up(struct pty *pty)
{
	close(pty->master);
	pty->master = -1;
}

static void take_byte(struct pty *pty, char byte)
{
	pty->query_matched =
		byte == STATUS_QUERY[pty->query_matched] ? pty->query_matched + 1 : byte == '\033';
	if (pty->query_matched == strlen(STATUS_QUERY)) {
		pty->query_matched = 0;
		pty->queries++;
		pty->unanswered++;
		pty->last_query_us = clock_us();
	}
	/* Padding, which would end the string. */
	if (byte)
		sv_text_add_bytes(&pty->output, &byte, 1);
}

/* Returns whether anything came. */
static bool take_output(struct pty *pty, int timeout_ms)
{
	char block[4096];
	bool came = false;

	if (pty->pid && waitpid(pty->pid, &pty->status, WNOHANG) == pty->pid)
		pty->pid = 0;
	poll(&(struct pollfd){ pty->master, POLLIN, 0 }, 1, timeout_ms);
	for (ssize_t length; (length = read(pty->master, block, sizeof(block))) > 0; came = true)
		for (ssize_t i = 0; i < length; i++)
			take_byte(pty, block[i]);
	if (came && !pty->withholds_answers)
		pty_answer(pty);
	return came;
}

void pty_pass_time(struct pty *pty, int milliseconds)
{
	for (const int64_t end_us = clock_us() + milliseconds * INT64_C(1000); clock_us() < end_us;)
		take_output(pty, GLANCE_MS);
}

void pty_wait_for(struct pty *pty, const char *bytes)
{
	for (const int64_t end_us = patience_end_us(); !strstr(pty_output(pty), bytes);) {
		if (!pty->pid || clock_us() > end_us)
			give_up_waiting(pty, bytes);
		take_output(pty, GLANCE_MS);
	}
}

/* The order matters: once the keys are gone, a sleep comes after them, and so does the output. */
static void wait_for_sleep(struct pty *pty, bool for_ever)
{
	for (const int64_t end_us = patience_end_us(); pty->pid && clock_us() < end_us;) {
		const bool keys_read = poll(&(struct pollfd){ pty->slave, POLLIN, 0 }, 1, 0) == 0;
		const struct sleep sleep = process_sleep(pty->pid);
		const bool quiet = keys_read && sleep.in_poll && (sleep.for_ever || !for_ever);

		if (!take_output(pty, quiet ? 0 : GLANCE_MS) && quiet)
			return;
	}
	give_up_waiting(pty, "it to sleep");
}

void pty_wait_asleep(struct pty *pty)
{
	wait_for_sleep(pty, false);
}

void pty_wait_idle(struct pty *pty)
{
	wait_for_sleep(pty, true);
}

int pty_wait_exit(struct pty *pty)
{
	for (const int64_t end_us = patience_end_us(); pty->pid; take_output(pty, GLANCE_MS))
		if (clock_us() > end_us)
			give_up_waiting(pty, "it to end");
	return pty->status;
}

const char *pty_output(const struct pty *pty)
{
	return sv_text_string(&pty->output);
}

void pty_forget(struct pty *pty)
{
	sv_text_clear(&pty->output);
}

const char *pty_press(struct pty *pty, const char *keys)
{
	pty_forget(pty);
	pty_send(pty, keys);
	pty_wait_idle(pty);
	return pty_output(pty);
}

const char *pty_repaint(struct pty *pty)
{
	pty_forget(pty);
	REQUIRE(pty->pid && kill(pty->pid, SIGWINCH) == 0);
	pty_wait_idle(pty);
	return pty_output(pty);
}
