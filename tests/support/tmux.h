/* A private tmux with one pane, for when the rendered screen matters. The pane runs an
 * interactive bash, in which $SV is the built program and $TRACES the folder of samples.
 * A wait that fails aborts, and shows the screen. */
#ifndef TESTS_TMUX_H
#define TESTS_TMUX_H

#include "tests/support/process.h"

#define TMUX_PROMPT "ready>"

/* Runs a tmux command. What it printed is valid until the next call of anything here. */
#define TMUX(...) tmux_command(ARGUMENTS(__VA_ARGS__))

const char *tmux_command(const char *const *arguments);

void tmux_start(int columns, int rows);
void tmux_stop(void);

/* Sends the bytes as they are. */
void tmux_type(const char *keys);
/* Types a line at the shell. */
void tmux_enter(const char *format, ...) SV_PRINTF(1, 2);
/* Returns once the pane's terminal has that size. */
void tmux_resize(int columns, int rows);

/* Each returns the screen, as TMUX() does. */
const char *tmux_screen(void);
const char *tmux_wait_for(const char *text);
const char *tmux_wait_without(const char *text);
/* Until a format, such as "#{alternate_on}", has that value. */
void tmux_wait_state(const char *format, const char *value);

#endif
