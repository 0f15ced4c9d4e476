/* The sink behind every figure. It keeps counts and 17 bytes a job, and no slices.
 * Counts are kept by task and processor, and jobs that have no deadline of their own are kept
 * unjudged, because selectors can only be matched once the whole registry is known. */
#ifndef SV_ANALYSIS_METRICS_ACCUMULATOR_H
#define SV_ANALYSIS_METRICS_ACCUMULATOR_H

#include "analysis/deadlines.h"
#include "analysis/metrics/stats.h"
#include "analysis/selection.h"

enum sv_job_sample_flag {
	SV_JOB_SAMPLE_STATUS = 3, /* the bits that hold an enum sv_job_status */
	SV_JOB_SAMPLE_REPORTED = 4,
	SV_JOB_SAMPLE_ESTIMATED = 8,
	SV_JOB_SAMPLE_JUDGED = 16,
};

struct sv_job_sample {
	int64_t elapsed_ns;  /* from release to end */
	int64_t to_start_ns; /* from release to first dispatch, or SV_UNKNOWN */
};

/* What a task's verdicts come to. */
struct sv_verdict_sums {
	int64_t with_deadline, misses, unfinished_misses, estimated_misses;
	int64_t most_late_ns;
	int64_t deadline_ns; /* relative, if all have the same */
};

#define SV_NO_VERDICTS                                                                             \
	((struct sv_verdict_sums){ .most_late_ns = SV_UNKNOWN, .deadline_ns = SV_UNKNOWN })

/* What some jobs of one task come to. */
struct sv_job_sums {
	int64_t count, estimated;
	int64_t by_status[SV_JOB_SAMPLE_STATUS + 1];
	int64_t longest_response_ns, longest_wait_ns;
	struct sv_verdict_sums verdicts;
};

struct sv_task_accumulator {
	SV_ARRAY(struct sv_job_sample) samples;
	SV_ARRAY(uint8_t) flags;
	/* Of the jobs whose samples were dropped by sv_accumulator_fold(). */
	struct sv_job_sums folded;
	struct sv_digest folded_responses, folded_waits;
	/* A cache: of those and the first samples, under one deadline. */
	struct sv_job_sums summed;
	size_t summed_samples;
	int64_t summed_deadline_ns;
	struct sv_verdict_sums
		judged; /* of the jobs with their own deadlines, which the sums leave out */
	bool has_own_deadlines;
	int64_t points[SV_TASK_POINT_KINDS];
	int64_t run_ns, max_wakeup_latency_ns;
};

struct sv_cpu_accumulator {
	bool selected;
	int64_t busy_ns, stated_busy_ns, core_states;
	double energy_mj;
};

struct sv_cluster_accumulator {
	int64_t requests, transitions;
};

/* The runs of one interrupt handler. */
struct sv_handler_sums {
	int64_t count, total_ns, longest_ns;
};

struct sv_accumulator {
	const struct sv_registry *registry;
	const struct sv_selection *selection;
	struct sv_range window;

	SV_ARRAY(struct sv_task_accumulator) tasks;
	SV_ARRAY(struct sv_cpu_accumulator) cpus;
	SV_ARRAY(struct sv_cluster_accumulator) clusters;
	SV_ARRAY(int64_t) types;
	SV_ARRAY(struct sv_handler_sums) handlers; /* by name */
	bool states_busy_time, folded;
	struct sv_accumulator
		*checkpoint; /* a copy of the counts, which owns no samples; or NULL */
};

/* Starts a zeroed accumulator of what falls in the window, on the selection's processors. */
struct sv_sink sv_accumulator_sink(struct sv_accumulator *accumulator,
				   const struct sv_registry *registry,
				   const struct sv_selection *selection, struct sv_range window);
/* What its sink does with a job. False when memory runs out. */
bool sv_accumulator_job(struct sv_accumulator *accumulator, const struct sv_job *job);
/* Keeps the samples of a task's first jobs, so that the rest can be given anew. None of the rest
 * may have had a deadline of its own. */
void sv_accumulator_truncate_jobs(struct sv_accumulator *accumulator, uint32_t task, size_t count);
/* Makes an entry for each task, processor, cluster and type of the registry. */
bool sv_accumulator_refresh(struct sv_accumulator *accumulator);
/* Of the task's jobs, with that relative deadline for those that have none. While it stays the
 * same, the cost is that of the new jobs. No new job after the first `most` is added. */
struct sv_job_sums sv_accumulator_sums(struct sv_task_accumulator *task,
				       int64_t relative_deadline_ns, size_t most);
/* Judges every job so far for good, by the parameters of its task, and keeps only their sums. */
void sv_accumulator_fold(struct sv_accumulator *accumulator, const struct sv_task_params *params);
/* The size of what folding would drop. */
size_t sv_accumulator_bytes(const struct sv_accumulator *accumulator);
void sv_accumulator_free(struct sv_accumulator *accumulator);

#endif
