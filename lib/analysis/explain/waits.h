/* What the processors that a job could use were doing while it waited. */
#ifndef SV_ANALYSIS_EXPLAIN_WAITS_H
#define SV_ANALYSIS_EXPLAIN_WAITS_H

#include "analysis/run.h"

/* A task that ran, while the job waited, on a processor that the job could use. */
struct sv_interferer {
	uint32_t task;
	int64_t held_ns;
	int64_t server_deadline_ns; /* the earliest that it ran by, or SV_UNKNOWN */
	bool deadline_moved;        /* it ran by a later deadline too */
	/* These are as of its longest stretch. */
	int64_t longest_ns;
	int64_t job_deadline_ns; /* the trace's own, or SV_UNKNOWN */
	double priority;         /* or NAN */
	bool boosted, non_preemptive;
};

struct sv_ranges {
	SV_ARRAY(struct sv_range) list;
};

/* When any of a set of processors was idle; idle or asleep; and idle or busy. */
struct sv_cpu_set {
	struct sv_lane idle, free, awake;
};

/* Zero it once; each analysis, of the same run, replaces the last and reuses its memory. */
struct sv_waits {
	SV_ARRAY(struct sv_interferer) interferers; /* longest first, if they were asked for */
	int64_t idle_ns, asleep_ns;                 /* as in struct sv_explanation */
	int64_t exhaustions, first_exhaustion_ns;
	/* The wait that the exhaustions brought about. It is the time after the first when a
	 * processor was free, or was running a task that the earlier server deadline would have
	 * come before. */
	int64_t throttled_ns;
	/* The rest of the wait when some processor was busy and none was idle. */
	int64_t behind_ns;
	int64_t first_server_deadline_ns, last_server_deadline_ns;

	struct sv_ranges idle, free, awake, throttled;
	SV_ARRAY(uint32_t) interferer_of_task; /* one more than its index in `interferers` */
	/* Long waits that overlap would be walked over again and again. Once that has cost as much
	 * as indexing the processors would, they are indexed. */
	int64_t slices_walked;
	SV_ARRAY(struct sv_cpu_set) cpu_sets;
	struct sv_idmap cpu_set_of_home;
};

/* False when memory runs out. */
bool sv_analyse_waits(const struct sv_run *run, const struct sv_job *job, bool with_interferers,
		      struct sv_waits *waits);
/* The same for all that a task waited in a range, whatever its jobs. */
bool sv_analyse_task_waits(const struct sv_run *run, uint32_t task, struct sv_range range,
			   struct sv_waits *waits);
/* How many slices, of any processor, lie in the range: naming a wait's interferers costs that much.
 */
int64_t sv_slices_within(const struct sv_run *run, struct sv_range range);
void sv_waits_free(struct sv_waits *waits);

#endif
