/* What the processors that a job could use were doing while it waited. */
#ifndef SV_ANALYSIS_EXPLAIN_WAITS_H
#define SV_ANALYSIS_EXPLAIN_WAITS_H

#include "analysis/explain/wait_pieces.h"

struct sv_ranges {
	SV_ARRAY(struct sv_range) list;
};

/* When any of a set of processors was idle; idle or asleep; and idle or busy. */
struct sv_cpu_set {
	struct sv_lane idle, free, awake;
};

/* Zero it once; each analysis, of the same run, replaces the last and reuses its memory. */
struct sv_wait_analysis {
	struct sv_wait_pieces pieces;
	int64_t idle_ns, asleep_ns; /* as in struct sv_explanation */
	/* The wait that the budget's exhaustions brought about. It is the time after the first when
	 * a processor was free, or was running a task that the earlier server deadline would have
	 * come before. */
	int64_t throttled_ns;
	/* The rest of the wait when some processor was busy and none was idle. */
	int64_t behind_ns;
	int64_t first_server_deadline_ns, last_server_deadline_ns;

	struct sv_ranges idle, free, awake, throttled;
	/* Long waits that overlap would be walked over again and again. Once that has cost as much
	 * as indexing the processors would, they are indexed. */
	int64_t slices_walked, slices_in_all;
	SV_ARRAY(struct sv_cpu_set) cpu_sets;
	struct sv_idmap cpu_set_of_affinity;
};

/* False when memory runs out. */
bool sv_analyse_waits(const struct sv_run *run, const struct sv_job *job,
		      struct sv_wait_analysis *waits);
void sv_wait_analysis_free(struct sv_wait_analysis *waits);

#endif
