/* The table of causes, and their ranking. docs/guide/explanations.md gives the method. A new cause
 * is a value of enum sv_cause, a struct sv_cause_rule in one file, and a row in causes.c. */
#ifndef SV_ANALYSIS_EXPLAIN_CAUSES_H
#define SV_ANALYSIS_EXPLAIN_CAUSES_H

#include "analysis/explain/evidence.h"
#include "base/text.h"

struct sv_cause_rule {
	const char *name;   /* in CSV and JSON */
	const char *phrase; /* for a list: "waited behind others" */
	/* How much of the job's time the evidence puts down to it. */
	int64_t (*cost_ns)(const struct sv_evidence *evidence);
	/* What follows "It" in the summary. */
	void (*add_clause)(struct sv_text *text, const struct sv_evidence *evidence);
	bool passive; /* the clause starts with "was", so that as the second it follows "and" */
};

extern const struct sv_cause_rule sv_own_work_cause, sv_overrun_cause, sv_low_frequency_cause,
	sv_interference_cause, sv_throttled_cause, sv_undispatched_cause, sv_backlog_cause,
	sv_blocked_cause;

const char *sv_cause_phrase(enum sv_cause cause);
void sv_rank_causes(struct sv_evidence *evidence);
/* Of any job, a span's too. It is worked out once. False when memory runs out. */
bool sv_find_largest_cause(struct sv_run *run, const struct sv_job *job, enum sv_cause *cause);
/* One sentence that names the ranked causes. */
void sv_write_summary(struct sv_text *text, const struct sv_evidence *evidence);

#endif
