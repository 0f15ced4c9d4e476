/* Spans as jobs. Each span name that a deadline selects, or that is a track of jobs, becomes a
 * task, and its spans that task's jobs, so that they are judged, counted and drawn as any others
 * are. */
#ifndef SV_ANALYSIS_SPANS_JOBS_H
#define SV_ANALYSIS_SPANS_JOBS_H

#include "analysis/metrics/accumulator.h"
#include "analysis/run.h"

/* Makes the tasks that the timing rules call for, and gives their jobs anew from the earliest span
 * of the arranged track store that has changed. A selector that matches a task of the trace's own
 * selects no spans. The jobs go to the accumulator, the run's store and the listener's `span_job`.
 * Spans that start at `judged_until_ns` or later are left for another call. */
bool sv_update_span_jobs(struct sv_run *run, const struct sv_timing *timing,
			 struct sv_accumulator *accumulator, const struct sv_sink *listener,
			 struct sv_error *error);
/* Leaves in the accumulator only the jobs whose spans are past at that time, ready to be folded.
 * Update them before, and again once the track store has forgotten. False when memory runs out. */
bool sv_retire_span_jobs(struct sv_run *run, struct sv_accumulator *accumulator, int64_t time_ns);
/* The jobs of spans that are not closed, as pending and ending now. `thread_ns` is the latest that
 * the span's own thread began a span or marked an instant, or INT64_MIN if it is on no thread. */
void sv_walk_open_span_jobs(const struct sv_run *run,
			    void (*visit)(const struct sv_job *job, int64_t thread_ns,
					  void *context),
			    void *context);

/* A task's job, by the index of its span in `span_tasks`. It needs no store. */
struct sv_job sv_span_job_at(const struct sv_run *run, uint32_t task, size_t index);
/* NULL unless the span is on a track of jobs. */
const struct sv_job_timing *sv_timing_of_span(const struct sv_run *run, struct sv_span_ref ref);
/* The span that a stored job stands for, or NULL. */
const struct sv_span_ref *sv_span_of_job(const struct sv_run *run, const struct sv_job *job);
/* Whether it stands for a span on a track of jobs. */
bool sv_is_recorded_job(const struct sv_run *run, const struct sv_job *job);
/* The job that a span has become, or NULL. It needs a store. */
const struct sv_job *sv_job_of_span(const struct sv_run *run, struct sv_span_ref ref,
				    struct sv_job *copy);
/* The task's finished job of median length, or the shorter of two; NULL if none finished. Those
 * that missed a deadline of their own count only if all did. False when memory runs out. */
bool sv_find_typical_span_job(struct sv_run *run, uint32_t index, const struct sv_job **typical);
/* Finds those of all tasks afresh, so that no key need wait for one. */
bool sv_renew_typical_span_jobs(struct sv_run *run);
/* The span to compare a job with, given that one; or NULL. */
const struct sv_span_ref *sv_typical_span(const struct sv_run *run, const struct sv_job *job,
					  const struct sv_job *typical);

void sv_span_jobs_free(struct sv_run *run);

#endif
