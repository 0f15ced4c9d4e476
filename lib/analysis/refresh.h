/* Makes and frees all that a run derives from its trace. */
#ifndef SV_ANALYSIS_REFRESH_H
#define SV_ANALYSIS_REFRESH_H

#include "analysis/metrics/accumulator.h"
#include "analysis/run.h"

/* Applies the selection and the deadlines to what has been read, and computes the metrics.
 * With `whole`, reading is over, and a selector that matches nothing is an error. */
bool sv_run_refresh(struct sv_run *run, struct sv_accumulator *accumulator,
		    const struct sv_timing *timing, bool whole, struct sv_error *error);
/* The first part of that: the names, the scope and the parameters. Its cost is that of the
 * registry. */
bool sv_run_resolve(struct sv_run *run, const struct sv_timing *timing, bool whole,
		    struct sv_error *error);
/* The last part: the metrics, for a resolved run that has none. */
bool sv_run_measure(struct sv_run *run, struct sv_accumulator *accumulator,
		    const struct sv_timing *timing, struct sv_error *error);
/* Frees what the run has learnt, and leaves it ready to start again. */
void sv_run_clear(struct sv_run *run);

/* Makes a copy for another thread to work out metrics and findings in. It shares all that was read
 * and resolved, which must not change meanwhile, and has none of the members from `metrics` on.
 * False when memory runs out. End the sharing in either case. */
bool sv_run_share(struct sv_run *copy, const struct sv_run *run);
/* Gives the run the copy's metrics, its findings and what its explanations share. The run keeps its
 * own warnings. */
void sv_run_take_results(struct sv_run *run, struct sv_run *copy);
void sv_run_end_sharing(struct sv_run *copy);

#endif
