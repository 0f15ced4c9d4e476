/* The sink that tells, in memory that does not grow with a trace, whether anything in it stands out
 * and where the worst of it is. */
#ifndef SV_ANALYSIS_FINDINGS_OUTLIERS_H
#define SV_ANALYSIS_FINDINGS_OUTLIERS_H

#include "model/sink.h"

/* Counts of times, in buckets that are each about a tenth wider than the last. */
struct sv_time_histogram {
	SV_ARRAY(int64_t) buckets;
	int64_t count;
	struct sv_range longest;
};

struct sv_task_outliers {
	struct sv_time_histogram responses, latencies;
	struct sv_range stuck; /* empty unless it is */
	bool has_jobs;
	struct sv_job latest_job; /* against its own deadline, or else the longest */
};

struct sv_outliers {
	struct sv_range window;
	bool in_trial; /* what it is told will be rolled back, and is left out */
	SV_ARRAY(struct sv_task_outliers) tasks; /* it may end before the registry's do */
};

/* Starts zeroed outliers of what begins in the window. */
struct sv_sink sv_outliers_sink(struct sv_outliers *outliers, struct sv_range window);
/* The sink is not told of jobs that are spans. False when memory runs out. */
bool sv_add_span_job_outlier(struct sv_task_outliers *task, const struct sv_job *job);
void sv_outliers_free(struct sv_outliers *outliers);

/* The lower quartile, rounded up to the end of its bucket. There must be some times. */
int64_t sv_rough_quartile_ns(const struct sv_time_histogram *times);
/* Rounds *least_ns up to the start of a bucket, and returns just how many times are that long. */
int64_t sv_count_at_least(const struct sv_time_histogram *times, int64_t *least_ns);

#endif
