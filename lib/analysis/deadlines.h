/* The deadlines that a user gives, and the one rule that judges a job. */
#ifndef SV_ANALYSIS_DEADLINES_H
#define SV_ANALYSIS_DEADLINES_H

#include "model/plan.h"
#include "model/sink.h"

struct sv_timing_rule {
	char *selector;
	int64_t time_ns;
	bool is_period, has_unit;
};

struct sv_timing {
	SV_ARRAY(struct sv_timing_rule) rules; /* a later one overrides an earlier */
	struct sv_scenario scenario;           /* the rules override it */
	bool implicit;                         /* for tasks that neither gives a deadline */
};

/* The text is SEL=TIME. */
bool sv_timing_add(struct sv_timing *timing, const char *text, bool is_period,
		   struct sv_error *error);
void sv_timing_remove_last(struct sv_timing *timing);
/* Fills `params` for each task. With `whole`, it is an error for anything given to match no task.
 */
bool sv_timing_resolve(const struct sv_timing *timing, const struct sv_registry *registry,
		       bool whole, struct sv_task_params *params, struct sv_error *error);

/* The sum and the largest of WCET over period; NAN unless every task has both. */
struct sv_taskset {
	double utilization, max_task_utilization;
};

/* Of the tasks that are `chosen`. With NULL it is of all, and of the scenario's other tasks too,
 * since a run may stop before they arrive. False when memory runs out. */
bool sv_measure_taskset(const struct sv_scenario *scenario, const struct sv_registry *registry,
			const struct sv_task_params *params, const bool *chosen,
			struct sv_taskset *taskset);
void sv_timing_free(struct sv_timing *timing);

/* Each time may be SV_UNKNOWN. */
struct sv_verdict {
	bool missed;
	int64_t deadline_ns;
	int64_t lateness_ns; /* of a finished job */
	int64_t miss_ns; /* where a miss is drawn: at the deadline, or else at its first record */
};

/* The job's own deadline comes before the relative one, which may be SV_UNKNOWN. */
static inline struct sv_verdict sv_judge(const struct sv_job *job, int64_t relative_deadline_ns)
{
	struct sv_verdict verdict = { job->reported_ns != SV_UNKNOWN, job->deadline_ns, SV_UNKNOWN,
				      job->reported_ns };

	if (verdict.deadline_ns == SV_UNKNOWN && relative_deadline_ns != SV_UNKNOWN)
		verdict.deadline_ns = job->release_ns + relative_deadline_ns;
	if (verdict.deadline_ns == SV_UNKNOWN)
		return verdict;
	if (job->status == SV_JOB_FINISHED)
		verdict.lateness_ns = job->end_ns - verdict.deadline_ns;
	verdict.missed |= job->end_ns > verdict.deadline_ns;
	if (verdict.missed && job->end_ns >= verdict.deadline_ns)
		verdict.miss_ns = verdict.deadline_ns;
	return verdict;
}

#endif
