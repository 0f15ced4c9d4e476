#include "analysis/range_study.h"

#include "analysis/metrics.h"
#include "base/runner.h"

#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

enum {
	PATIENCE_NS = 4000000,
	SECOND_NS = 1000000000,
};

struct sv_range_study {
	const struct sv_run *run;
	struct sv_range range;
	struct sv_metrics *metrics;
	bool under_way;
	pthread_t thread;
	sem_t finished;
};

static void *measure(void *self)
{
	struct sv_range_study *study = self;
	struct sv_error error;

	study->metrics = sv_metrics_of_range(study->run, study->range, &error);
	sem_post(&study->finished);
	return NULL;
}

static bool finishes_soon(struct sv_range_study *study)
{
	struct timespec until;

	clock_gettime(CLOCK_REALTIME, &until);
	until.tv_sec += (until.tv_nsec + PATIENCE_NS) / SECOND_NS;
	until.tv_nsec = (until.tv_nsec + PATIENCE_NS) % SECOND_NS;
	if (sem_timedwait(&study->finished, &until) != 0)
		return false;
	pthread_join(study->thread, NULL);
	study->under_way = false;
	return true;
}

static bool begin(struct sv_run *run, struct sv_range range, bool at_once)
{
	sv_end_range_study(run);

	struct sv_range_study *study = run->range_study = calloc(1, sizeof(*study));

	if (!study)
		return false;
	study->run = run;
	study->range = range;
	sem_init(&study->finished, 0, 0);
	study->under_way = !at_once && sv_start_thread(&study->thread, measure, study);
	if (!study->under_way)
		measure(study);
	return true;
}

enum sv_study_outcome sv_study_range(struct sv_run *run, struct sv_range range, bool at_once,
				     const struct sv_metrics **metrics)
{
	struct sv_range_study *study = run->range_study;

	*metrics = NULL;
	if (study && study->under_way && !at_once && !finishes_soon(study))
		return SV_STUDY_UNDER_WAY;
	if ((!study || study->under_way || !sv_same_range(study->range, range)) &&
	    !begin(run, range, at_once))
		return SV_STUDY_NO_MEMORY;
	study = run->range_study;
	if (study->under_way && !finishes_soon(study))
		return SV_STUDY_UNDER_WAY;
	*metrics = study->metrics;
	return *metrics ? SV_STUDY_DONE : SV_STUDY_NO_MEMORY;
}

void sv_end_range_study(struct sv_run *run)
{
	struct sv_range_study *study = run->range_study;

	if (!study)
		return;
	if (study->under_way)
		pthread_join(study->thread, NULL);
	sem_destroy(&study->finished);
	sv_metrics_free(study->metrics);
	free(study);
	run->range_study = NULL;
}
