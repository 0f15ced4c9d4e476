/* Works out the metrics of a range of a stored run on a thread of its own, since that takes time in
 * proportion to the range and the viewer must not wait. */
#ifndef SV_ANALYSIS_METRICS_RANGE_H
#define SV_ANALYSIS_METRICS_RANGE_H

#include "analysis/run.h"

enum sv_range_outcome {
	SV_RANGE_DONE,
	SV_RANGE_UNDER_WAY, /* ask again */
	SV_RANGE_NO_MEMORY,
};

/* Without `at_once`, it waits only a few milliseconds, and nothing in the run may change until the
 * thread is done or ended. The metrics last until the next call, or the end. */
enum sv_range_outcome sv_ask_range_metrics(struct sv_run *run, struct sv_range range, bool at_once,
					   const struct sv_metrics **metrics);
/* Waits for the thread, and forgets what it found. */
void sv_end_range_worker(struct sv_run *run);

#endif
