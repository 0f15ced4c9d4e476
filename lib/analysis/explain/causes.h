/* A job's largest cause: what took most of its time, whatever brought that about. */
#ifndef SV_ANALYSIS_EXPLAIN_CAUSES_H
#define SV_ANALYSIS_EXPLAIN_CAUSES_H

#include "analysis/explain/evidence.h"

/* It can follow "which": "waited behind others". */
const char *sv_cause_phrase(enum sv_cause cause);
enum sv_cause sv_largest_cause(const struct sv_evidence *evidence);
/* Of any job with a number, a span's too. It is worked out once. False when memory runs out. */
bool sv_find_largest_cause(struct sv_run *run, const struct sv_job *job, enum sv_cause *cause);

#endif
