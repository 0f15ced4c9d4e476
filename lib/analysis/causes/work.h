/* A job's work is its running time, less interrupts and spinning, at its cluster's highest
 * frequency. */
#ifndef SV_ANALYSIS_CAUSES_WORK_H
#define SV_ANALYSIS_CAUSES_WORK_H

#include "analysis/run.h"

/* The frequencies that a job ran at. All are NAN if any of them is. */
struct sv_speed {
	double lowest_mhz, mean_mhz, highest_mhz, top_mhz;
};

struct sv_work {
	int64_t work_ns;
	int64_t interrupted_ns; /* of its running time */
	int64_t spun_ns;        /* likewise, on locks */
	int64_t slowed_ns;      /* likewise: what a frequency below the highest added */
	int64_t asleep_ns;      /* since it first ran, with its spinning */
	int64_t faults;
	struct sv_speed speed;
};

/* The medians of some of a task's jobs. With a count of 0 the rest are 0 too. */
struct sv_usual {
	int64_t count;
	int64_t work_ns, asleep_ns, faults;
	/* Most were behind the one before, and even those of usual work then took over a period. */
	bool falls_behind;
};

/* A job's work against its task's usual work and WCET. */
struct sv_excess {
	struct sv_work work;
	struct sv_usual usual;
	int64_t wcet_ns;  /* SV_UNKNOWN unless the job passed it */
	int64_t due_ns;   /* its work, up to the usual and to that WCET */
	int64_t extra_ns; /* the rest, at the speed that it ran at */
	bool overran;     /* it passed its WCET, or is well above the usual */
};

/* A job with no number, for any stretch of a task's time. It is taken to be behind the task's
 * earlier work until `eligible_ns`. */
struct sv_job sv_job_of_stretch(const struct sv_run *run, uint32_t task, struct sv_range range,
				int64_t eligible_ns);

/* Cuts a range of a slice short where its task starts or stops spinning. Returns whether it spins.
 */
bool sv_cut_at_spin(const struct sv_stored_task *task, struct sv_range *range);

struct sv_work sv_measure_work(const struct sv_run *run, const struct sv_job *job);
/* When the job had done that much work; INT64_MAX if it never did. */
int64_t sv_time_of_work(const struct sv_run *run, const struct sv_job *job, int64_t work_ns);
/* The task's WCET, if the job's work is known to be measured at the speed that it is stated for;
 * or SV_UNKNOWN. */
int64_t sv_comparable_wcet_ns(const struct sv_run *run, const struct sv_job *job,
			      const struct sv_work *work);
struct sv_excess sv_measure_excess(const struct sv_run *run, const struct sv_job *job,
				   struct sv_usual usual);

/* How many point events of a kind the task has in a range. */
int64_t sv_count_points(const struct sv_stored_task *task, enum sv_point_kind kind,
			struct sv_range range);

/* How long the task slept in the range. */
int64_t sv_blocked_ns(const struct sv_stored_task *task, struct sv_range range);

#endif
