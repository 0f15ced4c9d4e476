/* Explains why a job took as long as it did, in figures and in sentences. */
#ifndef SV_ANALYSIS_EXPLAIN_EXPLAIN_H
#define SV_ANALYSIS_EXPLAIN_EXPLAIN_H

#include "analysis/causes/root.h"
#include "analysis/explain/interferers.h"
#include "analysis/metrics/misses.h"
#include "base/text.h"

/* Its figures are unknown, its texts NULL and its job zeroed. */
extern const struct sv_explanation sv_unknown_explanation;

/* Free the result with sv_explanation_free(). */
struct sv_explanation *sv_explain(struct sv_run *run, const struct sv_job *job,
				  struct sv_error *error);
/* Replaces an explanation, or NULL, with one of that job, and reuses its memory. Its `holders` are
 * NULL if the request does not list them all. It is to be freed after a failure too. */
bool sv_explain_again(struct sv_run *run, const struct sv_job *job,
		      struct sv_interferer_request request, struct sv_explanation **explanation,
		      struct sv_error *error);
/* For a caller that has found the job's root cause already, and needs only the figures and words.
 */
struct sv_explanation *sv_explain_from_root(struct sv_run *run, const struct sv_job *job,
					    const struct sv_root *root, struct sv_error *error);

/* How the job ended: "missed by 2.505 ms", "finished with 1 ms to spare". */
void sv_describe_outcome(struct sv_text *text, const struct sv_run *run, const struct sv_job *job);
/* The task and job, then the outcome. The miss need not have missed, or have a job. */
void sv_describe_miss(struct sv_text *text, const struct sv_run *run, const struct sv_miss *miss);
/* Its release, deadline and end, with `gap` between them. */
void sv_describe_times(struct sv_text *text, const struct sv_run *run, const struct sv_job *job,
		       const char *gap);

#endif
