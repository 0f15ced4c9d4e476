/* One long piece of work on a thread of its own, which its owner looks in on between other things.
 */
#ifndef SV_BASE_BACKGROUND_H
#define SV_BASE_BACKGROUND_H

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

/* A zeroed one is done. It must not move while it is under way. */
struct sv_background {
	bool under_way;
	void (*work)(void *context);
	void *context;
	pthread_t thread;
	sem_t finished;
};

/* If no thread is to be had, the work is done at once. */
void sv_background_begin(struct sv_background *background, void (*work)(void *), void *context);
/* Waits a few milliseconds at most. Returns whether the work is done. */
bool sv_background_try_join(struct sv_background *background);
void sv_background_join(struct sv_background *background);

#endif
