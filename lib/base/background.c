#include "base/background.h"

#include "base/runner.h"

#include <time.h>

enum {
	JOIN_TIMEOUT_NS = 4000000,
	SECOND_NS = 1000000000,
};

static void *run(void *self)
{
	struct sv_background *background = self;

	background->work(background->context);
	sem_post(&background->finished);
	return NULL;
}

void sv_background_begin(struct sv_background *background, void (*work)(void *), void *context)
{
	*background = (struct sv_background){ .work = work, .context = context };
	sem_init(&background->finished, 0, 0);
	background->under_way = sv_start_thread(&background->thread, run, background);
	if (!background->under_way) {
		sem_destroy(&background->finished);
		work(context);
	}
}

bool sv_background_try_join(struct sv_background *background)
{
	struct timespec until;

	clock_gettime(CLOCK_REALTIME, &until);
	until.tv_sec += (until.tv_nsec + JOIN_TIMEOUT_NS) / SECOND_NS;
	until.tv_nsec = (until.tv_nsec + JOIN_TIMEOUT_NS) % SECOND_NS;
	if (background->under_way && sem_timedwait(&background->finished, &until) == 0)
		sv_background_join(background);
	return !background->under_way;
}

void sv_background_join(struct sv_background *background)
{
	if (!background->under_way)
		return;
	pthread_join(background->thread, NULL);
	sem_destroy(&background->finished);
	background->under_way = false;
}
