/* The processes that run beside the recorder: the user's command, and those that follow the stream.
 * A follower is a process so that its memory, its signals and its death are its own. */
#ifndef SCHEDVIEW_RECORD_CHILDREN_H
#define SCHEDVIEW_RECORD_CHILDREN_H

#include "schedview/options.h"

#include <sched.h>
#include <signal.h>

/* Zeroed, it was never started. */
struct child {
	pid_t pid;
	bool is_running;
	int status; /* from waitpid(), once it has ended */
};

/* Runs the arguments on those processors, with no shell. If `quiet`, it gets no terminal. */
bool child_run_command(struct child *child, char *const *arguments, const cpu_set_t *cpus,
		       bool quiet, struct sv_error *error);
/* Starts the viewer, or with --fail-on-miss a gate. Returns the pipe that it reads, or -1. */
int child_follow(struct child *child, struct command *command, struct sv_error *error);

/* A reader of the recording at that path, under a name that the user knows. */
struct sv_reader *open_recording(const char *path, const struct command *command,
				 struct sv_error *error);

/* Returns whether it is still running. */
bool child_look(struct child *child);
/* Waits for at most that long, or with -1 for ever. Returns whether it has ended. */
bool child_wait(struct child *child, int64_t timeout_ms);

/* The signal that has asked the recording to stop, or 0. */
extern volatile sig_atomic_t stopping_signal;
/* While these are caught, they set `stopping_signal`. Those that are ignored stay so. */
void catch_stopping_signals(bool catches);

#endif
