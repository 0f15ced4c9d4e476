/* A run's metrics: its totals, and a row for each task, processor, event type and span name. They
 * own their strings, so they can outlive the run. */
#ifndef SV_ANALYSIS_METRICS_METRICS_H
#define SV_ANALYSIS_METRICS_METRICS_H

#include "analysis/metrics/accumulator.h"
#include "analysis/metrics/intervals.h"
#include "analysis/metrics/threads.h"
#include "analysis/run.h"
#include "analysis/spans/metrics.h"

struct sv_task_row {
	struct sv_task_metrics figures;
	const char *label;
	const char *job_rule; /* or NULL */
	int64_t wcet_ns, effective_preemptions;
	double utilization; /* its run time over the duration */
	/* These two are known only with a store, and not with `maxima_only`. */
	int64_t priority;
	struct sv_state_times states;
	enum sv_task_kind kind;
	bool has_slices, is_kernel_worker;
	bool estimated;         /* some of its jobs are */
	uint32_t index;         /* in the registry */
	bool lacks_deadlines;   /* some job was judged without one */
	bool has_own_deadlines; /* the trace gives them */
};

struct sv_processor_row {
	struct sv_processor_metrics figures;
	uint32_t index;
};

struct sv_handler_row {
	const char *name;
	struct sv_handler_sums sums;
};

struct sv_cluster_residencies {
	struct sv_residencies frequency, cores;
};

struct sv_metrics {
	struct sv_totals totals;
	struct sv_range range; /* what `duration` is the length of */
	bool windowed;
	bool schedules;         /* the trace is of a scheduler, and not just of spans or events */
	int64_t origin_ns;      /* to add when printing a time */
	int64_t before_bulk_ns; /* the part of the range that only stray records add to the start */
	int64_t admitted_jobs, pending_jobs, lone_misses, clusters;
	struct sv_taskset taskset; /* of a refreshed run, and not of a range */
	SV_ARRAY(struct sv_task_row) tasks;
	SV_ARRAY(struct sv_processor_row) processors;
	SV_ARRAY(struct sv_event_count) event_counts;
	bool has_handlers;                        /* the trace records some */
	SV_ARRAY(struct sv_handler_row) handlers; /* by their longest run, longest first */
	struct sv_span_metrics spans;
	/* By cluster, of what is kept. It is empty without a store, and with only maxima. */
	SV_ARRAY(struct sv_cluster_residencies) residencies;
	SV_ARRAY(struct sv_error) warnings;
	struct sv_names strings;
};

struct sv_metrics *sv_metrics_from_accumulator(const struct sv_run *run,
					       struct sv_accumulator *accumulator,
					       struct sv_error *error);
/* The same for any range of a stored run, but with no event counts or handlers. */
struct sv_metrics *sv_metrics_of_range(const struct sv_run *run, struct sv_range range,
				       struct sv_error *error);

/* Whether a list of tasks is best led by their jobs, and not by their threads' figures. */
static inline bool sv_has_job_figures(const struct sv_metrics *metrics)
{
	return metrics->totals.deadline_misses != SV_UNKNOWN || metrics->totals.total_jobs > 0;
}

/* How many a second, rounded; unknown in no time. */
int64_t sv_rate_of(int64_t count, int64_t duration_ns);
/* Whether no miss can have gone unseen. */
bool sv_metrics_count_every_miss(const struct sv_metrics *metrics);
/* Whether --fail-on-miss may take "no miss" as a pass. */
bool sv_metrics_prove_no_miss(const struct sv_metrics *metrics);
/* For qsort of task rows: most misses, then least slack, then longest response, then wake-up
 * latency and run time, with the kernel's workers last. */
int sv_compare_worst_first(const void *left, const void *right);

#endif
