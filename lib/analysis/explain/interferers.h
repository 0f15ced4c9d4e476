/* The tasks that ran, while a job waited, on processors that the job could use. */
#ifndef SV_ANALYSIS_EXPLAIN_INTERFERERS_H
#define SV_ANALYSIS_EXPLAIN_INTERFERERS_H

#include "analysis/explain/held_times.h"

struct sv_interferer {
	uint32_t task;
	int64_t held_ns;
	int64_t server_deadline_ns; /* the earliest that it ran by, or SV_UNKNOWN */
	bool deadline_moved;        /* it ran by a later deadline too */
	/* These are as of its longest stretch, and only the first SV_NAMED_HOLDERS have them. */
	int64_t job_deadline_ns; /* the trace's own, or SV_UNKNOWN */
	double priority;         /* or NAN */
	bool boosted, non_preemptive;
};

/* How many to list. The SV_NAMED_HOLDERS longest always are. */
struct sv_interferer_request {
	size_t most_listed;                       /* all are listed if they are no more than this */
	const struct sv_longest_holders *longest; /* NULL unless they are known already */
};

#define SV_NAMED_INTERFERERS ((struct sv_interferer_request){ .most_listed = 0 })
#define SV_ALL_INTERFERERS ((struct sv_interferer_request){ .most_listed = SIZE_MAX })

struct sv_slice_block;

/* Zero it once; each search, of the same run, replaces the last and reuses its work. */
struct sv_interferers {
	SV_ARRAY(struct sv_interferer) list; /* longest first */
	size_t count;                        /* with those that are not listed */

	struct sv_wait_pieces pieces;
	struct sv_held_times times;
	SV_ARRAY(struct sv_held_time) sorted;
	SV_ARRAY(struct sv_slice_block) blocks;
	struct sv_idmap block_of_key;
};

/* False when memory runs out. */
bool sv_find_interferers(const struct sv_run *run, const struct sv_job *job,
			 struct sv_interferer_request request, struct sv_interferers *found);
void sv_interferers_free(struct sv_interferers *found);

#endif
