/* Threads, and running one function at a time beside the caller. */
#ifndef SV_BASE_RUNNER_H
#define SV_BASE_RUNNER_H

#include <pthread.h>
#include <stdbool.h>

/* The cores that this process may use. */
unsigned sv_core_count(void);

/* The new thread takes no signals, and starts on another core than the caller's. */
bool sv_start_thread(pthread_t *thread, void *(*work)(void *), void *context);

/* For a buffer that is filled in order, and that another core has read since it was last filled:
 * claims the cache lines of an item that lies a little way ahead of this one. */
static inline void sv_prepare_to_write(const void *item, size_t size)
{
	enum {
		CACHE_LINE = 64,
		AHEAD = 16 * CACHE_LINE
	};

	for (size_t at = 0; at < size; at += CACHE_LINE) {
#ifdef __x86_64__
		/* The builtin would only read them. */
		__asm__("prefetchw %c1(%0)" : : "r"((const char *)item + at), "i"(AHEAD));
#else
		__builtin_prefetch((const char *)item + AHEAD + at, 1);
#endif
	}
}

/* A zeroed runner has no thread, so that joining does the work. */
struct sv_runner {
	void (*work)(void *context); /* NULL unless it has been begun and not joined */
	void *context;
	struct sv_runner_thread *thread;
};

/* Gives it a thread, if one is to be had. */
void sv_runner_start(struct sv_runner *runner);
/* The same, for long work that must leave the caller a core whenever the caller wants one. */
void sv_runner_start_in_background(struct sv_runner *runner);
void sv_runner_begin(struct sv_runner *runner, void (*work)(void *), void *context);
/* Waits for the work. If the thread has not got to it, the caller does it, which is quicker on a
 * busy machine. */
void sv_runner_join(struct sv_runner *runner);
/* Waits a few milliseconds at most for the thread. Returns whether the work is done. */
bool sv_runner_try_join(struct sv_runner *runner);
/* Joins, and leaves a zeroed runner. */
void sv_runner_stop(struct sv_runner *runner);

#endif
