/* One trace with all that is known about it: what reports and views are made from. */
#ifndef SV_ANALYSIS_RUN_H
#define SV_ANALYSIS_RUN_H

#include "analysis/deadlines.h"
#include "analysis/selection.h"
#include "analysis/spans/fold.h"
#include "base/units.h"
#include "model/store.h"

struct sv_misses;
struct sv_explainer;
struct sv_findings;
struct sv_histories;
struct sv_outliers;
struct sv_range_worker;

/* How much of a trace a run holds. */
enum sv_keep {
	SV_KEEP_METRICS,  /* only what the figures need */
	SV_KEEP_TRACKS,   /* every span, but no slices, jobs or records */
	SV_KEEP_SCHEDULE, /* a store */
	SV_KEEP_RECORDS,  /* a store, and the means to read each record back */
};

struct sv_span_entry {
	int64_t start_ns;
	int64_t reached_ns; /* the latest end so far */
	struct sv_span_ref ref;
};

/* A task that stands for spans. Its jobs are numbered in their order, after the retired ones. */
struct sv_span_task {
	SV_ARRAY(struct sv_span_entry) spans;
	SV_ARRAY(uint32_t) open; /* the indices of those that are not closed */
	uint32_t retired;
	struct sv_idmap
		carried_numbers; /* by record position, of spans that began among the retired */
	struct sv_job
		typical; /* its number is SV_NO_JOB until it is needed, and SV_NONE for none */
};

struct sv_run {
	const char *name;
	const struct sv_selection *selection;
	struct sv_registry registry;
	struct sv_track_store track_store;
	struct sv_store *store; /* NULL if the trace was only streamed */
	const struct sv_outliers *outliers;
	SV_ARRAY(struct sv_span_task) span_tasks; /* by task */
	struct sv_idmap task_of_span_name;
	SV_ARRAY(uint8_t) span_meanings; /* by name; see analysis/spans/jobs.c */
	int64_t span_jobs_until_ns;      /* what sv_update_span_jobs() left as unchanged */
	struct sv_folded_spans folded_spans;
	/* While a large trace is shown as it loads, a refresh computes maxima but no percentiles.
	 */
	bool maxima_only;
	/* INT64_MAX, unless a large trace is being judged a step at a time. A refresh then leaves
	 * out the later jobs, apart from those that it has judged already. */
	int64_t judged_until_ns;

	/* sv_run_refresh() makes these. */
	struct sv_registry_order order;
	struct sv_scope scope;
	SV_ARRAY(struct sv_task_params) params;
	SV_ARRAY(char *) shared_labels; /* of the tasks whose names do not tell them apart */
	struct sv_metrics *metrics;
	/* These are made on demand. */
	struct sv_misses *misses;
	struct sv_histories *histories;
	struct sv_explainer *explainer;
	struct sv_findings *findings[2]; /* by enum sv_extent */
	struct sv_range_worker *range_worker;
};

/* The task's name, with its id if another task has the same name. */
const char *sv_run_label(const struct sv_run *run, uint32_t task);
/* What is added to a time to print it. */
int64_t sv_run_origin(const struct sv_run *run);
struct sv_clock sv_run_clock(const struct sv_run *run, int64_t span_ns);

static inline struct sv_verdict sv_run_judge(const struct sv_run *run, const struct sv_job *job)
{
	return sv_judge(job, run->params.items[job->task].deadline_ns);
}

static inline const struct sv_stored_task *sv_run_task(const struct sv_run *run, uint32_t task)
{
	return &run->store->tasks.items[task];
}

static inline bool sv_run_is_being_judged(const struct sv_run *run)
{
	return run->judged_until_ns != INT64_MAX;
}

/* How many of the task's jobs a refresh judges, at most. */
static inline size_t sv_run_jobs_to_judge(const struct sv_run *run, uint32_t task)
{
	return sv_run_is_being_judged(run)
		       ? sv_stored_job_seek(sv_run_task(run, task), run->judged_until_ns)
		       : SIZE_MAX;
}

static inline const struct sv_stored_cpu *sv_run_cpu(const struct sv_run *run, uint32_t cpu)
{
	return &run->store->cpus.items[cpu];
}

static inline const struct sv_stored_cluster *sv_run_cluster(const struct sv_run *run,
							     uint32_t cluster)
{
	return &run->store->clusters.items[cluster];
}

static inline struct sv_range sv_span_extent(const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_span span = sv_track_store_span(&run->track_store, ref);

	return (struct sv_range){ span.start_ns, sv_span_end(&span, run->registry.info.end_ns) };
}

/* Whether the trace is of a scheduler, and not just of spans or events. */
static inline bool sv_run_schedules(const struct sv_run *run)
{
	const struct sv_registry *registry = &run->registry;

	return !registry->info.has_spans || registry->processors.count ||
	       (registry->tasks.count && registry->tasks.items[0].has_slices);
}

/* Whether the trace leaves out when the task's jobs ran. */
static inline bool sv_run_hides_running(const struct sv_run *run, uint32_t task)
{
	return run->registry.info.hides_running || !run->registry.tasks.items[task].has_slices;
}

/* The store has no job to point to, so a function that finds one fills `copy` and returns that.
 * These give the job with that index, which may be SV_NONE, or with that number; or NULL. */
const struct sv_job *sv_run_job_at(const struct sv_run *run, uint32_t task, uint32_t index,
				   struct sv_job *copy);
const struct sv_job *sv_run_job(const struct sv_run *run, uint32_t task, int64_t number,
				struct sv_job *copy);

/* Of a job that is in the store. */
static inline uint32_t sv_run_job_index(const struct sv_run *run, const struct sv_job *job)
{
	return sv_stored_job_index(sv_run_task(run, job->task), job->number);
}

/* The one task that a selector matches, or SV_NONE; and the job that TASK:JOB names, or NULL. */
uint32_t sv_run_task_named(const struct sv_run *run, const char *selector, struct sv_error *error);
const struct sv_job *sv_run_job_named(const struct sv_run *run, const char *text,
				      struct sv_error *error, struct sv_job *copy);
struct sv_job_info sv_run_job_info(const struct sv_run *run, const struct sv_job *job);
/* The jobs in the scope, by task and number. */
void sv_run_walk_jobs(const struct sv_run *run, sv_job_visitor *visit, void *context);
/* Whether the task may be dispatched to the processor at that time, as far as the trace tells. */
bool sv_run_may_use(const struct sv_run *run, uint32_t task, uint32_t cpu, int64_t time_ns);
/* A key for the set of processors that it may use then: equal keys mean the same set. */
int64_t sv_run_affinity(const struct sv_run *run, uint32_t task, int64_t time_ns);

static inline bool sv_affinity_has_cpu(const struct sv_run *run, int64_t affinity, uint32_t cpu)
{
	return affinity < 0 ? cpu == -1 - affinity
			    : affinity == SV_NONE ||
				      sv_registry_cluster_of(&run->registry, cpu) == affinity;
}

/* The first processor that the affinity allows, from that index on, or SV_NONE. */
static inline uint32_t sv_next_allowed_cpu(const struct sv_run *run, int64_t affinity, uint32_t cpu)
{
	if (affinity < 0)
		return cpu <= -1 - affinity ? (uint32_t)(-1 - affinity) : SV_NONE;
	while (cpu < run->registry.processors.count && !sv_affinity_has_cpu(run, affinity, cpu))
		cpu++;
	return cpu < run->registry.processors.count ? cpu : SV_NONE;
}

#endif
