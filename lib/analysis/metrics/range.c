#include "analysis/metrics/range.h"

#include "analysis/metrics/metrics.h"
#include "base/background.h"

#include <stdlib.h>

struct sv_range_worker {
	const struct sv_run *run;
	struct sv_range range;
	struct sv_metrics *metrics;
	struct sv_background background;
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
	if (at_once)
		measure(worker);
	else
		sv_background_begin(&worker->background, measure, worker);
	return true;
}

enum sv_range_outcome sv_ask_range_metrics(struct sv_run *run, struct sv_range range, bool at_once,
					   const struct sv_metrics **metrics)
{
	struct sv_range_worker *worker = run->range_worker;

	*metrics = NULL;
	if (worker && !at_once && !sv_background_try_join(&worker->background))
		return SV_RANGE_UNDER_WAY;
	if ((!worker || worker->background.under_way || !sv_same_range(worker->range, range)) &&
	    !begin(run, range, at_once))
		return SV_RANGE_NO_MEMORY;
	worker = run->range_worker;
	if (!sv_background_try_join(&worker->background))
		return SV_RANGE_UNDER_WAY;
	*metrics = worker->metrics;
	return *metrics ? SV_RANGE_DONE : SV_RANGE_NO_MEMORY;
}

void sv_end_range_worker(struct sv_run *run)
{
	struct sv_range_worker *worker = run->range_worker;

	if (!worker)
		return;
	sv_background_join(&worker->background);
	sv_metrics_free(worker->metrics);
	free(worker);
	run->range_worker = NULL;
}
