/* Delivers signals through a pipe, so that poll(2) can wait for them. */
#ifndef SV_UI_SIGNALS_H
#define SV_UI_SIGNALS_H

#include <stdbool.h>

/* Catches the signals that resize, stop, interrupt or end a process, unless they are ignored.
 * `restore` is called from the handler of one that cannot wait, such as SIGSEGV. */
bool sv_signals_catch(void (*restore)(void));
void sv_signals_release(void);
/* Readable when a signal has come. */
int sv_signals_fd(void);
/* The next signal that came, or 0. */
int sv_signals_next(void);
/* Stops as Ctrl-Z does, and returns once the process is in that terminal's foreground again.
 * Until then signals have their usual effect, so that `kill` ends it. */
void sv_signals_suspend(int terminal_fd);

#endif
