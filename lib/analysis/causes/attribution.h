/* The state of attributing one job's time to root causes. */
#ifndef SV_ANALYSIS_CAUSES_ATTRIBUTION_H
#define SV_ANALYSIS_CAUSES_ATTRIBUTION_H

#include "analysis/causes/history.h"
#include "analysis/causes/shares.h"

/* A stretch of the job's own time, or of the time of a task that it slept for. */
struct sv_task_stretch {
	uint32_t task;
	struct sv_range range;
	enum sv_state state; /* the job's, where the task is a waker */
	unsigned depth;      /* how many wakers lead from the job to the task */
	uint32_t lock; /* with a depth: the name of the one that the job waited for, or SV_NONE */
	/* A sleep on the way here was uninterruptible. That I/O is blamed if this task was also
	 * only sleeping.
	 */
	bool has_io;
	struct sv_share io;
};

struct sv_attribution {
	const struct sv_run *run;
	const struct sv_job *job;
	const struct sv_history *history; /* that it is of, or NULL */
	const struct sv_excess *excess;
	int64_t overran_at_ns; /* when it had done its due work; INT64_MAX unless it overran */
	double priority;       /* the job's, or NAN */
	struct sv_shares *shares;
};

static inline double sv_counter_at(const struct sv_run *run, uint32_t task,
				   enum sv_counter_kind kind, int64_t time_ns)
{
	return sv_series_at(&sv_run_task(run, task)->counters[kind], time_ns);
}

static inline enum sv_sched_class sv_class_at(const struct sv_run *run, uint32_t task,
					      int64_t time_ns)
{
	const struct sv_scheduler_traits *traits = &run->registry.info.scheduler;

	return traits->class_of
		       ? traits->class_of(sv_counter_at(run, task, SV_COUNTER_PRIORITY, time_ns))
		       : SV_CLASS_UNKNOWN;
}

/* As of its first dispatch, or else of its end: its release may precede the record of it. */
static inline double sv_job_priority(const struct sv_run *run, const struct sv_job *job)
{
	return sv_counter_at(run, job->task, SV_COUNTER_PRIORITY,
			     job->start_ns == SV_UNKNOWN ? job->end_ns : job->start_ns);
}

#endif
