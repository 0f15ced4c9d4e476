/* Weighs what made a job take as long as it did. docs/guide/explanations.md gives the method. */
#ifndef SV_ANALYSIS_EXPLAIN_CAUSES_H
#define SV_ANALYSIS_EXPLAIN_CAUSES_H

#include "analysis/explain/blame.h"

enum {
	SV_CAUSE_COUNT = SV_CAUSE_BLOCKED + 1
};

/* All unknown if the frequency is, for any of the job's running. */
struct sv_speed {
	double lowest_mhz, mean_mhz, highest_mhz, top_mhz;
	int64_t at_top_ns;
};

enum sv_depth {
	SV_CAUSES_ONLY,
	SV_WITH_BLAME,
	SV_WITH_HOLDS, /* and the blame */
};

struct sv_findings {
	enum sv_depth depth;
	const struct sv_job *job;
	enum sv_cause cause;
	enum sv_cause second_cause; /* SV_CAUSE_UNKNOWN if no other comes near */
	int64_t cost_ns[SV_CAUSE_COUNT];

	struct sv_speed speed;
	/* Work is running time at the top frequency: a slow clock is not more work. */
	int64_t work_ns, median_work_ns, median_running_ns;
	int64_t finished_jobs; /* that the medians are of */
	bool past_wcet;        /* its work is, and the WCET is known to hold at that speed */
	bool overran;          /* that, or its work is well above the median */
	/* From its release to its deadline, or else to the report of its miss; or SV_UNKNOWN. */
	int64_t allowed_ns;
	int64_t median_response_ns; /* only where running is hidden */
	/* These are valid until the next findings of the run. */
	const struct sv_waits *waits;
	const struct sv_blame *blame;
};

/* These return false when memory runs out. */
bool sv_find_causes(struct sv_run *run, const struct sv_job *job, enum sv_depth depth,
		    struct sv_findings *findings);
/* The findings' `cause` alone. It is worked out once for each job. */
bool sv_find_largest_cause(struct sv_run *run, const struct sv_job *job, enum sv_cause *cause);
/* The first late job in the unbroken run of jobs that this one queued behind, or else the job
 * that began the run. */
bool sv_find_first_in_run(struct sv_run *run, const struct sv_job *job,
			  const struct sv_job **first);

/* Works out for a millisecond or so what the first explanation of each task would have to, and
 * sets *ready once nothing is left. */
bool sv_prepare_causes(struct sv_run *run, bool *ready);

void sv_explainer_free(struct sv_explainer *explainer);

#endif
