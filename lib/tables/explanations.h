/* The table `explanations`: each miss with its explanation, worst first. */
#ifndef SV_TABLES_EXPLANATIONS_H
#define SV_TABLES_EXPLANATIONS_H

#include "tables/cursor.h"
#include "tables/findings.h"
#include "tables/jobs.h"

/* For a miss whose job is not in the trace, all of the explanation is unknown. */
struct sv_explanation_row {
	struct sv_job_row job;
	struct sv_explanation why;
	struct sv_diagnosis_row diagnosis;
	const char *cause, *first_cause, *holders;
};

/* Opens a cursor on the same rows, which another thread may read in its own copy of the run. Close
 * it first, and even if this fails for lack of memory. */
bool sv_share_explanations(struct sv_cursor *copy, const struct sv_cursor *cursor,
			   struct sv_run *run);
/* What a row explains, without the cost of reading it. */
const struct sv_miss *sv_explained_miss(const struct sv_cursor *cursor, size_t number);

#endif
