#include "ui/document/finishing.h"

#include "analysis/explain/evidence.h"
#include "analysis/findings/findings.h"
#include "analysis/refresh.h"
#include "analysis/spans/jobs.h"
#include "base/runner.h"
#include "ui/memory.h"

#include <stdlib.h>

struct sv_finishing {
	struct sv_runner runner;
	struct sv_trace *trace;
	const struct sv_drawn_tracks *tracks;
	struct sv_run copy;
	/* If memory ran out, one of these is false. */
	bool measured, placed;
	struct sv_misses *misses;
};

static void find_misses(void *self)
{
	struct sv_finishing *finishing = self;

	finishing->misses = sv_find_misses(&finishing->copy, SV_ALL_TIME);
	finishing->placed = finishing->misses &&
			    sv_place_misses(finishing->misses, &finishing->copy, finishing->tracks);
}

static bool prepare_causes(struct sv_run *run)
{
	for (bool ready = false; !ready;)
		if (!sv_prepare_causes(run, &ready))
			return false;
	return true;
}

static void finish(void *self)
{
	struct sv_finishing *finishing = self;
	struct sv_trace *trace = finishing->trace;
	struct sv_run *copy = &finishing->copy;
	struct sv_runner beside = { 0 };
	struct sv_error error;

	sv_runner_start(&beside);
	sv_runner_begin(&beside, find_misses, finishing);
	finishing->measured =
		sv_run_measure(copy, &trace->accumulator, &trace->options->timing, &error) &&
		sv_renew_typical_span_jobs(copy) && prepare_causes(copy) &&
		sv_run_findings(copy, SV_LEADING_FINDINGS);
	sv_runner_stop(&beside);
}

struct sv_finishing *sv_finishing_begin(struct sv_trace *trace,
					const struct sv_drawn_tracks *tracks)
{
	struct sv_finishing *finishing = calloc(1, sizeof(*finishing));

	sv_must(finishing && sv_run_share(&finishing->copy, &trace->run));
	finishing->trace = trace;
	finishing->copy.maxima_only = false;
	finishing->tracks = tracks;
	sv_runner_start_in_background(&finishing->runner);
	sv_runner_begin(&finishing->runner, finish, finishing);
	return finishing;
}

bool sv_finishing_try_join(struct sv_finishing *finishing)
{
	return sv_runner_try_join(&finishing->runner);
}

struct sv_misses *sv_finishing_take(struct sv_finishing *finishing)
{
	sv_runner_stop(&finishing->runner);

	struct sv_misses *misses = finishing->misses;

	sv_must(finishing->measured && finishing->placed);
	sv_run_take_results(&finishing->trace->run, &finishing->copy);
	finishing->misses = NULL;
	sv_finishing_drop(finishing);
	return misses;
}

void sv_finishing_drop(struct sv_finishing *finishing)
{
	if (!finishing)
		return;
	sv_runner_stop(&finishing->runner);
	sv_misses_free(finishing->misses);
	sv_run_end_sharing(&finishing->copy);
	free(finishing);
}
