/* A program on a bare pseudo-terminal, for when the bytes or the terminal's modes matter.
 * A wait that fails aborts, and shows what the program last sent. */
#ifndef TESTS_PTY_H
#define TESTS_PTY_H

#include "tests/support/process.h"

#include <termios.h>

#define STATUS_QUERY "\033[5n"
#define STATUS_ANSWER "\033[0n"

struct pty_plan {
	const char *const *arguments;
	const char *const *environment; /* as process_become() takes it */
	int columns, rows;              /* 0 for 80 by 24 */
	bool withholds_answers, ignores_hangup;
};

struct pty {
	pid_t pid; /* 0 once it has ended */
	int status;
	int master, slave;
	struct termios first_modes;
	struct sv_text output;  /* since pty_forget() */
	bool withholds_answers; /* status queries then wait for pty_answer() */
	int64_t queries, unanswered, last_query_us;
	size_t query_matched;
};

void pty_start(struct pty *pty, const struct pty_plan *plan);
/* Kills the program if it still runs. Harmless on a zeroed or closed pty. */
void pty_close(struct pty *pty);

void pty_send(struct pty *pty, const char *keys);
void pty_answer(struct pty *pty);
void pty_resize(struct pty *pty, int columns, int rows);
void pty_hang_up(struct pty *pty);
/* Goes on being a terminal for that long: for a link's delay, never to wait for the program. */
void pty_pass_time(struct pty *pty, int milliseconds);

void pty_wait_for(struct pty *pty, const char *bytes);
/* Until the program has read all that was sent, all its output is in, and it sleeps in poll. */
void pty_wait_asleep(struct pty *pty);
/* The same, for the viewer's main loop with no timeout: nothing more will come unprompted. */
void pty_wait_idle(struct pty *pty);
/* Returns the status, as waitpid() gives it. */
int pty_wait_exit(struct pty *pty);

const char *pty_output(const struct pty *pty);
void pty_forget(struct pty *pty);
/* Each of these forgets the output so far, waits until idle, and returns what came. */
const char *pty_press(struct pty *pty, const char *keys);
/* The whole screen is sent, so that words on it are not broken up. */
const char *pty_repaint(struct pty *pty);

#endif
