/* Spans as jobs. Each span name that a deadline selects becomes a task, and its spans that
 * task's jobs, so that they are judged, counted and drawn as any others are. */
#ifndef SV_ANALYSIS_SPAN_JOBS_H
#define SV_ANALYSIS_SPAN_JOBS_H

#include "analysis/run.h"

/* Makes the tasks that the timing rules call for and that there are not yet, and gives their
 * jobs to the sinks. A selector that matches a task of the trace's own selects no spans. */
bool sv_make_span_jobs(struct sv_run *run, const struct sv_timing *timing,
		       const struct sv_sink *sinks, size_t sink_count, struct sv_error *error);

/* The span that a job stands for, or NULL. */
const struct sv_span_ref *sv_span_of_job(const struct sv_run *run, const struct sv_job *job);
/* The job that a span has become, or NULL. It needs a store. */
const struct sv_job *sv_job_of_span(const struct sv_run *run, struct sv_span_ref ref);

#endif
