/* What a trace shows about one job: its work against the task's usual work, the frequencies that it
 * ran at, and what it waited for. The job may not be a span. */
#ifndef SV_ANALYSIS_EXPLAIN_EVIDENCE_H
#define SV_ANALYSIS_EXPLAIN_EVIDENCE_H

#include "analysis/explain/blame.h"

enum {
	SV_MOST_CAUSES = 32 /* so that a set of them fits an unsigned */
};

/* The frequencies that a job ran at. All are unknown if any of them is. */
struct sv_speed {
	double lowest_mhz, mean_mhz, highest_mhz, top_mhz;
	int64_t at_top_ns;
};

/* How much to gather. */
enum sv_depth {
	SV_CAUSES_ONLY, /* enough to rank the causes */
	SV_WITH_BLAME,
	SV_WITH_INTERFERERS, /* and the blame */
};

struct sv_evidence {
	const struct sv_run *run;
	const struct sv_job *job;
	enum sv_depth depth;

	struct sv_speed speed;
	/* Work is running time at the top frequency: a slow clock is not more work. */
	int64_t work_ns, median_work_ns, median_running_ns;
	int64_t usual_work_ns; /* its work, up to the median and any WCET that it passed */
	int64_t extra_ns;      /* the rest, at the speed that the job ran at */
	int64_t finished_jobs; /* that the medians are of */
	bool past_wcet;        /* its work is, and the WCET is known to hold at that speed */
	bool overran;          /* that, or its work is well above the median */
	/* From its release to its deadline, or else to the report of its miss; or SV_UNKNOWN. */
	int64_t allowed_ns;
	int64_t median_response_ns; /* only where running is hidden */
	/* These are valid until evidence is next gathered from the run. */
	const struct sv_waits *waits;
	const struct sv_blame *blame; /* NULL with SV_CAUSES_ONLY */

	/* sv_rank_causes() sets these. */
	int64_t cost_ns[SV_MOST_CAUSES];
	enum sv_cause cause;
	enum sv_cause second_cause; /* SV_CAUSE_UNKNOWN if no other comes near */
	/* For sentences only: the explanation that they are for, all but its texts. */
	const struct sv_explanation *figures;
};

/* These return false, or NULL, when memory runs out. */
bool sv_gather_evidence(struct sv_run *run, const struct sv_job *job, enum sv_depth depth,
			struct sv_evidence *evidence);
/* The first late job in the unbroken backlog that this one queued behind, or else the job that
 * began the backlog. */
bool sv_find_first_in_backlog(struct sv_run *run, const struct sv_job *job,
			      const struct sv_job **first);
/* Where one more than the job's largest cause is kept. It starts as 0. */
uint8_t *sv_cached_cause(struct sv_run *run, const struct sv_job *job);
/* Spends a millisecond or so on the medians that the first explanation of each task would have to
 * work out, and sets *ready once none is left. */
bool sv_prepare_causes(struct sv_run *run, bool *ready);

void sv_explainer_free(struct sv_explainer *explainer);

#endif
