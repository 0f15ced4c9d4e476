/* The one owner of the terminal, and the only file that knows curses. A process has one. */
#ifndef SV_UI_TERMINAL_H
#define SV_UI_TERMINAL_H

#include "ui/screen/grid.h"
#include "ui/screen/keys.h"

enum sv_terminal_event {
	SV_TERMINAL_NONE,
	SV_TERMINAL_INPUT,
	SV_TERMINAL_RESIZED,     /* or resumed: it needs a frame */
	SV_TERMINAL_INTERRUPTED, /* Ctrl-C */
	SV_TERMINAL_GONE,        /* hung up, or the process was told to end */
};

struct sv_terminal_info {
	struct sv_capabilities capabilities;
	const char *fallback; /* the type that it is driven as, if TERM is not in terminfo */
};

/* Keys come from /dev/tty when standard input is not a terminal. */
bool sv_terminal_open(const struct sv_ui_settings *settings, struct sv_terminal_info *info,
		      struct sv_error *error);
/* Restores the terminal. If a signal ended the viewer, the process then dies of it. */
void sv_terminal_close(void);

void sv_terminal_size(int *columns, int *rows);
/* Sleeps until there is an event, `other_fd` can be read, or the time is up. Either may be -1. */
void sv_terminal_wait(int other_fd, int timeout_ms);
/* Takes the next event. It blocks only to tell Esc from the start of a sequence. */
enum sv_terminal_event sv_terminal_next(struct sv_input_event *event);

/* False while the far end has yet to show the frames that it was sent. Waiting for it keeps held
 * keys from piling frames up in the buffers of a slow link. */
bool sv_terminal_ready(void);
/* Takes the far end to have caught up, when its answers seem to have been lost. */
void sv_terminal_stop_waiting(void);
/* Sends what differs from the last frame; with `repaint`, all of it. */
void sv_terminal_show(const struct sv_grid *grid, bool repaint);
/* Puts text on the clipboard of the user's own machine, where the terminal allows it. */
void sv_terminal_copy(const char *text);

#endif
