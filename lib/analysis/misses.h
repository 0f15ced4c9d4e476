/* Where a stored run's misses and deadlines are, for listing and drawing them. */
#ifndef SV_ANALYSIS_MISSES_H
#define SV_ANALYSIS_MISSES_H

#include "analysis/run.h"
#include "analysis/stats.h"

struct sv_miss {
	int64_t time_ns;          /* the verdict's miss_ns */
	const struct sv_job *job; /* NULL if its release is not in the trace */
	uint32_t task;
	uint32_t cpu; /* that it was running on then, or SV_NONE */
};

struct sv_task_misses {
	struct sv_times misses, deadlines;
	struct sv_series late; /* 1 while a missed job of the task has yet to end */
};

/* Of the scope's tasks and window. It points into the store, so it lasts until that grows. */
struct sv_misses {
	SV_ARRAY(struct sv_miss) list; /* by time, then task */
	SV_ARRAY(struct sv_task_misses) tasks;
	SV_ARRAY(struct sv_times) cpus;
};

/* NULL when memory runs out. */
const struct sv_misses *sv_run_misses(struct sv_run *run);
/* The same for the jobs released in any window, to be freed by the caller. A picture of a window
 * wants those of all time, since an earlier job may be late within it. */
struct sv_misses *sv_find_misses(const struct sv_run *run, struct sv_range window);
void sv_misses_free(struct sv_misses *misses);

/* The first miss at or after a time, or the count. */
size_t sv_misses_seek(const struct sv_misses *misses, int64_t time_ns);
/* How long a job went on after its miss: its lateness, or the least that can have been. */
int64_t sv_miss_overrun_ns(const struct sv_miss *miss);
/* For qsort of misses: dropped jobs, then the latest. */
int sv_compare_worst_miss_first(const void *left, const void *right);

#endif
