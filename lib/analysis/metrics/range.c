#include "analysis/metrics/range.h"

#include "analysis/metrics/metrics.h"
#include "base/runner.h"

#include <stdlib.h>

struct sv_range_worker {
	const struct sv_run *run;
	struct sv_range range;
	struct sv_metrics *metrics;
	struct sv_runner runner;
};

static void measure(void *self)
{
	struct sv_range_worker *worker = self;
	struct sv_error error;

	worker->metrics = sv_metrics_of_range(worker->run, worker->range, &error);
}

static bool begin(struct sv_run *run, struct sv_range range, bool at_once)
{
	sv_end_range_worker(run);

	struct sv_range_worker *worker = run->range_worker = calloc(1, sizeof(*worker));

	if (!worker)
		return false;
	worker->run = run;
	worker->range = range;
	if (!at_once)
		sv_runner_start_in_background(&worker->runner);
	sv_runner_begin(&worker->runner, measure, worker);
	return true;
}

enum sv_range_outcome sv_ask_range_metrics(struct sv_run *run, struct sv_range range, bool at_once,
					   const struct sv_metrics **metrics)
{
	struct sv_range_worker *worker = run->range_worker;

	*metrics = NULL;
	if (worker && !at_once && !sv_runner_try_join(&worker->runner))
		return SV_RANGE_UNDER_WAY;
	if ((!worker || worker->runner.work || !sv_same_range(worker->range, range)) &&
	    !begin(run, range, at_once))
		return SV_RANGE_NO_MEMORY;
	worker = run->range_worker;
	if (!sv_runner_try_join(&worker->runner))
		return SV_RANGE_UNDER_WAY;
	*metrics = worker->metrics;
	return *metrics ? SV_RANGE_DONE : SV_RANGE_NO_MEMORY;
}

void sv_end_range_worker(struct sv_run *run)
{
	struct sv_range_worker *worker = run->range_worker;

	if (!worker)
		return;
	sv_runner_stop(&worker->runner);
	sv_metrics_free(worker->metrics);
	free(worker);
	run->range_worker = NULL;
}
