#include "analysis/metrics/range.h"

#include "analysis/metrics/metrics.h"
#include "base/runner.h"

#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

enum {
	PATIENCE_NS = 4000000,
	SECOND_NS = 1000000000,
};

struct sv_range_worker {
	const struct sv_run *run;
	struct sv_range range;
	struct sv_metrics *metrics;
	bool under_way;
	pthread_t thread;
	sem_t finished;
};

static void *measure(void *self)
{
	struct sv_range_worker *worker = self;
	struct sv_error error;

	worker->metrics = sv_metrics_of_range(worker->run, worker->range, &error);
	sem_post(&worker->finished);
	return NULL;
}

static bool finishes_soon(struct sv_range_worker *worker)
{
	struct timespec until;

	clock_gettime(CLOCK_REALTIME, &until);
	until.tv_sec += (until.tv_nsec + PATIENCE_NS) / SECOND_NS;
	until.tv_nsec = (until.tv_nsec + PATIENCE_NS) % SECOND_NS;
	if (sem_timedwait(&worker->finished, &until) != 0)
		return false;
	pthread_join(worker->thread, NULL);
	worker->under_way = false;
	return true;
}

static bool begin(struct sv_run *run, struct sv_range range, bool at_once)
{
	sv_end_range_worker(run);

	struct sv_range_worker *worker = run->range_worker = calloc(1, sizeof(*worker));

	if (!worker)
		return false;
	worker->run = run;
	worker->range = range;
	sem_init(&worker->finished, 0, 0);
	worker->under_way = !at_once && sv_start_thread(&worker->thread, measure, worker);
	if (!worker->under_way)
		measure(worker);
	return true;
}

enum sv_range_outcome sv_ask_range_metrics(struct sv_run *run, struct sv_range range, bool at_once,
					   const struct sv_metrics **metrics)
{
	struct sv_range_worker *worker = run->range_worker;

	*metrics = NULL;
	if (worker && worker->under_way && !at_once && !finishes_soon(worker))
		return SV_RANGE_UNDER_WAY;
	if ((!worker || worker->under_way || !sv_same_range(worker->range, range)) &&
	    !begin(run, range, at_once))
		return SV_RANGE_NO_MEMORY;
	worker = run->range_worker;
	if (worker->under_way && !finishes_soon(worker))
		return SV_RANGE_UNDER_WAY;
	*metrics = worker->metrics;
	return *metrics ? SV_RANGE_DONE : SV_RANGE_NO_MEMORY;
}

void sv_end_range_worker(struct sv_run *run)
{
	struct sv_range_worker *worker = run->range_worker;

	if (!worker)
		return;
	if (worker->under_way)
		pthread_join(worker->thread, NULL);
	sem_destroy(&worker->finished);
	sv_metrics_free(worker->metrics);
	free(worker);
	run->range_worker = NULL;
}
