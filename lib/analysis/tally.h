/* The sink behind every figure. It keeps counts and 17 bytes a job, and no slices.
 * Counts are kept by task and processor, and jobs that have no deadline of their own are kept
 * unjudged, because selectors can only be matched once the whole roster is known. */
#ifndef SV_ANALYSIS_TALLY_H
#define SV_ANALYSIS_TALLY_H

#include "analysis/deadlines.h"
#include "analysis/selection.h"
#include "analysis/stats.h"

enum sv_sample_flag {
	SV_SAMPLE_STATUS = 3, /* the bits that hold an enum sv_job_status */
	SV_SAMPLE_REPORTED = 4,
	SV_SAMPLE_ESTIMATED = 8,
	SV_SAMPLE_JUDGED = 16,
};

struct sv_sample {
	int64_t elapsed_ns;  /* from release to end */
	int64_t to_start_ns; /* from release to first dispatch, or SV_UNKNOWN */
};

/* What a task's verdicts come to. */
struct sv_score {
	int64_t with_deadline, misses, unfinished_misses, estimated_misses;
	int64_t most_late_ns;
	int64_t deadline_ns; /* relative, if all have the same */
};

#define SV_NO_SCORE ((struct sv_score){ .most_late_ns = SV_UNKNOWN, .deadline_ns = SV_UNKNOWN })

/* The jobs whose samples have been given up. */
struct sv_folded_jobs {
	int64_t count, estimated;
	int64_t by_status[SV_SAMPLE_STATUS + 1];
	struct sv_digest response, waiting;
};

struct sv_task_tally {
	SV_ARRAY(struct sv_sample) samples;
	SV_ARRAY(uint8_t) flags;
	struct sv_folded_jobs folded;
	struct sv_score judged; /* of the folded jobs, and those with their own deadlines */
	bool has_own_deadlines;
	int64_t marks[SV_TASK_MARKS];
	int64_t run_ns, max_wakeup_latency_ns;
};

struct sv_cpu_tally {
	bool selected;
	int64_t busy_ns, stated_busy_ns, core_states;
	double energy_mj;
};

struct sv_cluster_tally {
	int64_t requests, transitions;
};

struct sv_tally {
	const struct sv_roster *roster;
	const struct sv_selection *selection;
	struct sv_range window;

	SV_ARRAY(struct sv_task_tally) tasks;
	SV_ARRAY(struct sv_cpu_tally) cpus;
	SV_ARRAY(struct sv_cluster_tally) clusters;
	SV_ARRAY(int64_t) types;
	bool states_busy_time, folded;
};

/* Starts a zeroed tally of what falls in the window, on the selection's processors. */
struct sv_sink sv_tally_sink(struct sv_tally *tally, const struct sv_roster *roster,
			     const struct sv_selection *selection, struct sv_range window);
/* Gives every roster entry its place. */
bool sv_tally_settle(struct sv_tally *tally);
/* The task's verdicts, with that relative deadline for the jobs that have none. */
struct sv_score sv_tally_score(const struct sv_task_tally *task, int64_t relative_deadline_ns);
/* Judges every job so far for good, by the terms of its task, and keeps only their sums. */
void sv_tally_fold(struct sv_tally *tally, const struct sv_terms *terms);
void sv_tally_free(struct sv_tally *tally);

#endif
