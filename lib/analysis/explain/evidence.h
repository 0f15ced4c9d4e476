/* What a trace shows about each of the four parts of one job's time. The job may not be a span. */
#ifndef SV_ANALYSIS_EXPLAIN_EVIDENCE_H
#define SV_ANALYSIS_EXPLAIN_EVIDENCE_H

#include "analysis/causes/root.h"
#include "analysis/explain/blame.h"
#include "analysis/explain/waits.h"

struct sv_evidence {
	const struct sv_run *run;
	const struct sv_job *job;

	int64_t finished_jobs;
	int64_t median_ns; /* of their running times; or of their responses, where running is hidden
			    */
	int64_t allowed_ns; /* see sv_allowed_ns() */
	bool has_handlers;  /* the trace records some */
	/* These are 0 where running is hidden. */
	struct sv_excess excess;
	int64_t interrupted_ns, release_delay_ns, stalled_ns;
	int64_t idle_ns, behind_ns; /* those of `waits`, without handlers */
	/* These are valid until evidence is next gathered from the run. */
	const struct sv_wait_analysis *waits;
	const struct sv_blame *blame; /* this and the next are NULL without the details */
	const struct sv_interferers *interferers;

	/* For sentences only: the explanation that they are for, all but its texts. */
	const struct sv_explanation *figures;
};

/* These return false, or NULL, when memory runs out. */

/* Enough to rank the causes. */
bool sv_gather_evidence(struct sv_run *run, const struct sv_job *job, struct sv_evidence *evidence);
/* Adds who woke the job, and who held the processors. */
bool sv_gather_details(struct sv_run *run, struct sv_interferer_request request,
		       struct sv_evidence *evidence);
/* The first late job in the unbroken backlog that this one queued behind, or else the job that
 * began the backlog. */
bool sv_find_first_in_backlog(struct sv_run *run, const struct sv_job *job, struct sv_job *first);
/* The job's slot in the cache: 0 until it is filled, and then its enum sv_cause plus 1. */
uint8_t *sv_cached_cause(struct sv_run *run, const struct sv_job *job);
/* Each call finds what is usual for one large task, which its first explanation would wait for. It
 * sets *ready when none is left. */
bool sv_prepare_causes(struct sv_run *run, bool *ready);

void sv_explainer_free(struct sv_explainer *explainer);

#endif
