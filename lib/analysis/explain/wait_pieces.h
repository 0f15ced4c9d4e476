/* When a job waited for a processor: what is left of its own time beside running and sleeping. */
#ifndef SV_ANALYSIS_EXPLAIN_WAIT_PIECES_H
#define SV_ANALYSIS_EXPLAIN_WAIT_PIECES_H

#include "analysis/run.h"

/* Within a piece the job may use the same processors, and its budget does not first run out. */
struct sv_wait_piece {
	struct sv_range range;
	int64_t affinity; /* see sv_run_affinity() */
};

struct sv_wait_pieces {
	SV_ARRAY(struct sv_wait_piece) list;      /* in order of time */
	int64_t exhaustions, first_exhaustion_ns; /* of the job's budget */
};

/* Replaces the pieces with the job's. False when memory runs out. */
bool sv_find_wait_pieces(const struct sv_run *run, const struct sv_job *job,
			 struct sv_wait_pieces *pieces);

#endif
