/* A second thread that runs one short function at a time. A NULL runner runs none. */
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

/* NULL if there is no second core, or no thread to be had. */
struct sv_runner *sv_runner_new(void);
void sv_runner_begin(struct sv_runner *runner, void (*work)(void *), void *context);
/* Waits for the work. Returns false if it had not started: it is then cancelled, and the caller
 * must do it, which is quicker on a busy machine. */
bool sv_runner_join(struct sv_runner *runner);
void sv_runner_free(struct sv_runner *runner);

#endif
