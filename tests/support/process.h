/* Starts programs in a known environment, and sees from /proc what they are doing. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include "tests/support/support.h"

#include <sys/types.h>

#define ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

extern const char built_program[];

/* Microseconds on the monotonic clock. */
int64_t clock_us(void);
/* When to take a wait to have failed. Only a failing test takes that long. */
int64_t patience_end_us(void);

/* Forks a child that dies with its parent, dumps no core, and has every signal at its default. */
pid_t process_fork(void);
/* Becomes the program, with an empty home, TERM=xterm-256color and a UTF-8 locale. Each of the
 * `changes`, which may be NULL, is NAME=VALUE, or a NAME to unset. */
_Noreturn void process_become(const char *const *arguments, const char *const *changes);
/* Runs a program to its end, adding what it prints to `output`. True if it succeeded. */
bool process_run(const char *const *arguments, struct sv_text *output);

/* A figure from /proc/PID/status, such as "VmHWM". */
int64_t process_figure(pid_t pid, const char *name);
/* How often it has given up the processor, willingly or not. */
int64_t process_switches(pid_t pid);

struct sleep {
	bool in_poll, for_ever;
};

struct sleep process_sleep(pid_t pid);

#endif
