/* Finds the root cause of a job's delay. docs/guide/explanations.md gives the method. The job may
 * be a task's own, stand for a span, or have no number: see sv_job_of_stretch(). */
#ifndef SV_ANALYSIS_CAUSES_ROOT_H
#define SV_ANALYSIS_CAUSES_ROOT_H

#include "analysis/causes/shares.h"

struct sv_root {
	/* Where it began: the job itself, an earlier one whose backlog it inherited, or a span's or
	 * a chain's stretch of one thread. All that follows is of this one. */
	struct sv_job origin;
	bool inherited;
	struct sv_excess excess;
	int64_t allowed_ns; /* from its release to its deadline, or SV_UNKNOWN */
	struct sv_share share;
	struct sv_share second; /* it costs 0 if no other cause comes near */
	bool sampled;           /* the costs are rough */
};

/* False when memory runs out, as for the others that return a bool. */
bool sv_find_root(struct sv_run *run, const struct sv_job *job, struct sv_root *root);
/* Against a typical span of its name, or NULL. Unless the trace shows when the span's thread ran,
 * the origin has no task. */
void sv_find_root_of_span(struct sv_run *run, struct sv_span_ref span,
			  const struct sv_span_ref *typical, int64_t allowed_ns,
			  struct sv_root *root);
/* Of a task's job, against the task's usual work. */
bool sv_find_excess(struct sv_run *run, const struct sv_job *job, struct sv_excess *excess);
/* That, and all the job's shares, whatever backlog it had. */
bool sv_share_out(struct sv_run *run, const struct sv_job *job, struct sv_excess *excess,
		  struct sv_shares *shares);

/* From a job's release to its deadline, or else to the report of its miss; or SV_UNKNOWN. */
int64_t sv_allowed_ns(const struct sv_run *run, const struct sv_job *job);

#endif
