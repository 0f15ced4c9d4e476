/* A second thread that runs one short function at a time. A NULL runner runs none. */
#ifndef SV_BASE_RUNNER_H
#define SV_BASE_RUNNER_H

#include <pthread.h>
#include <stdbool.h>

/* The cores that this process may use. */
unsigned sv_core_count(void);

/* The new thread takes no signals, and starts on another core than the caller's. */
bool sv_start_thread(pthread_t *thread, void *(*work)(void *), void *context);

/* NULL if there is no second core, or no thread to be had. */
struct sv_runner *sv_runner_new(void);
void sv_runner_begin(struct sv_runner *runner, void (*work)(void *), void *context);
/* Waits for the work. Returns false if it had not started: it is then cancelled, and the caller
 * must do it, which is quicker on a busy machine. */
bool sv_runner_join(struct sv_runner *runner);
void sv_runner_free(struct sv_runner *runner);

#endif
