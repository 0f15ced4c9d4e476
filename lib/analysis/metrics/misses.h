/* Where a stored run's misses and deadlines are, for listing and drawing them. */
#ifndef SV_ANALYSIS_METRICS_MISSES_H
#define SV_ANALYSIS_METRICS_MISSES_H

#include "analysis/metrics/stats.h"
#include "analysis/run.h"

struct sv_miss {
	int64_t time_ns;               /* the verdict's miss_ns */
	const struct sv_job *unstored; /* a stretch, or a job that is in no store; or NULL */
	uint32_t task;
	uint32_t job_index; /* in the store, or SV_NONE */
	uint32_t cpu;       /* that it was running on then, or SV_NONE */
};

enum {
	SV_NEAREST_MISSES = 100
};

/* The jobs that were in time with the least slack, in that order. They have no processor. */
struct sv_near_misses {
	size_t count;
	struct sv_miss list[SV_NEAREST_MISSES + 1];
	int64_t lateness_ns[SV_NEAREST_MISSES + 1];
};

struct sv_task_misses {
	struct sv_times misses;
	struct sv_packed deadlines; /* in order of time */
	struct sv_series late;      /* 1 while a missed job of the task has yet to end */

	/* What has been judged, and by which deadline. */
	size_t jobs, lone_misses;
	int64_t deadline_ns;
};

/* The misses of a track's spans, and of those on each row that it is drawn in. */
struct sv_track_misses {
	struct sv_times all;
	SV_ARRAY(struct sv_times) rows;
};

/* Of the scope's tasks and window. It lasts until the store grows. */
struct sv_misses {
	SV_ARRAY(struct sv_miss) list; /* by time, then task */
	SV_ARRAY(struct sv_task_misses) tasks;
	SV_ARRAY(struct sv_times) cpus;
	SV_ARRAY(struct sv_track_misses) tracks; /* see sv_place_misses() */
	size_t placed;                           /* how many of the list are in `tracks` */
	struct sv_near_misses nearest;
	/* A cache for whoever finds root causes, by miss: 0, or one more than its enum
	 * sv_root_cause. It may be shorter than the list, and is emptied when that changes. */
	SV_ARRAY(uint8_t) causes;
};

/* NULL when memory runs out. */
const struct sv_misses *sv_run_misses(struct sv_run *run);
/* The same for the jobs released in any window, to be freed by the caller. A picture of a window
 * wants those of all time, since an earlier job may be late within it. */
struct sv_misses *sv_find_misses(const struct sv_run *run, struct sv_range window);
/* Catches up with a store that has only grown, at the cost of what is new, or else starts afresh.
 * What a later record changes about an earlier miss is left out, so it is only for showing a trace
 * while it loads. Frees them and returns NULL when memory runs out. */
struct sv_misses *sv_extend_misses(struct sv_misses *misses, const struct sv_run *run);
void sv_misses_free(struct sv_misses *misses);

void sv_offer_near_miss(struct sv_near_misses *nearest, const struct sv_run *run,
			const struct sv_job *job);

/* Its job or its stretch; NULL if its release is not in the trace. */
static inline const struct sv_job *sv_job_of_miss(const struct sv_run *run,
						  const struct sv_miss *miss, struct sv_job *copy)
{
	return miss->unstored ? miss->unstored
			      : sv_run_job_at(run, miss->task, miss->job_index, copy);
}

static inline bool sv_miss_has_job(const struct sv_miss *miss)
{
	return miss->unstored || miss->job_index != SV_NONE;
}

static inline bool sv_same_job_missed(const struct sv_miss *a, const struct sv_miss *b)
{
	return a->unstored == b->unstored && a->task == b->task && a->job_index == b->job_index;
}

/* Any stored job or stretch, as a miss at that time on no processor. */
struct sv_miss sv_miss_at(const struct sv_run *run, const struct sv_job *job, int64_t time_ns);
/* Of a task's deadlines: how many come before a time, and one by its index. */
size_t sv_deadlines_before(const struct sv_task_misses *task, int64_t time_ns);
int64_t sv_deadline_at(const struct sv_task_misses *task, size_t index);

/* The first miss at or after a time, or the count. */
size_t sv_misses_seek(const struct sv_misses *misses, int64_t time_ns);
/* How long a job went on after its miss: its lateness, or the least that can have been. */
int64_t sv_time_past_miss_ns(const struct sv_run *run, const struct sv_miss *miss);
/* Copies misses that are in order of time into order of rank: dropped jobs first, then those
 * that were the latest. False when memory runs out. */
bool sv_rank_misses(const struct sv_run *run, const struct sv_miss *misses, size_t count,
		    struct sv_miss *ranked);

#endif
