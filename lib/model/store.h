/* The sink that keeps a whole schedule, in tables sorted by time. */
#ifndef SV_MODEL_STORE_H
#define SV_MODEL_STORE_H

#include "model/lane.h"
#include "model/levels.h"
#include "model/record_log.h"
#include "model/registry.h"
#include "model/series.h"

struct sv_stored_point_event {
	int64_t time_ns;
	enum sv_point_kind kind;
	uint32_t where;
};

static const struct sv_packing sv_point_packing = SV_PACKING(
	sv_stored_point_event, SV_PACKED_COLUMN(sv_stored_point_event, time_ns, SV_AS_IS),
	SV_PACKED_COLUMN(sv_stored_point_event, kind, SV_AS_IS),
	SV_PACKED_COLUMN(sv_stored_point_event, where, SV_AS_IS));

static const struct sv_packing sv_sample_packing = SV_PACKING(
	sv_sample, SV_PACKED_COLUMN(sv_sample, time_ns, SV_AS_IS),
	SV_PACKED_COLUMN(sv_sample, kind, SV_AS_IS), SV_PACKED_COLUMN(sv_sample, owner, SV_AS_IS),
	SV_PACKED_COLUMN(sv_sample, duration_ns, SV_AS_IS));

/* The flags make one column. */
static const struct sv_packing sv_job_packing = SV_PACKING(
	sv_job, SV_PACKED_COLUMN(sv_job, release_ns, SV_AS_IS),
	SV_PACKED_COLUMN(sv_job, end_ns, SV_RELATIVE),
	SV_PACKED_COLUMN(sv_job, deadline_ns, SV_RELATIVE_OR_UNKNOWN),
	SV_PACKED_COLUMN(sv_job, start_ns, SV_RELATIVE_OR_UNKNOWN),
	SV_PACKED_COLUMN(sv_job, reported_ns, SV_RELATIVE_OR_UNKNOWN),
	SV_PACKED_COLUMN(sv_job, running_ns, SV_AS_IS),
	SV_PACKED_COLUMN(sv_job, backlog_ns, SV_AS_IS),
	SV_PACKED_COLUMN(sv_job, blocked_ns, SV_AS_IS), SV_PACKED_COLUMN(sv_job, task, SV_AS_IS),
	SV_PACKED_COLUMN(sv_job, number, SV_AS_IS), SV_PACKED_COLUMN(sv_job, preemptions, SV_AS_IS),
	SV_PACKED_COLUMN(sv_job, effective_preemptions, SV_AS_IS),
	SV_PACKED_COLUMN(sv_job, migrations, SV_AS_IS), SV_PACKED_COLUMN(sv_job, status, SV_AS_IS),
	{ offsetof(struct sv_job, estimated), 4, SV_AS_IS });
_Static_assert(offsetof(struct sv_job, estimated) == 88 && sizeof(struct sv_job) <= 96,
	       "each member of a job needs a column");

struct sv_point_events {
	struct sv_packed list;
};

struct sv_stored_task {
	struct sv_lane lane;
	struct sv_packed jobs;               /* once refreshed: by number, and so by release */
	SV_ARRAY(struct sv_range) responses; /* see SV_SAMPLE_RESPONSE; in order */
	struct sv_point_events points;
	struct sv_series counters[SV_TASK_COUNTERS];
	size_t sorted_jobs; /* how many of the first are in order */
	bool has_lone_misses;
};

struct sv_stored_cpu {
	struct sv_lane lane;
	struct sv_gauge asleep;
	struct sv_series lost, stalled;
	uint32_t counted_in; /* the cluster whose sleepers include it, or SV_NONE */
};

struct sv_stored_cluster {
	struct sv_gauge frequency;
	struct sv_levels levels;       /* of the frequency */
	struct sv_point_events points; /* apart from the processors', since they may come late */
	/* How many processors sleep. Those awake cannot be counted until all are named. */
	struct sv_gauge sleeping;
	uint32_t processors;
};

struct sv_sleep_change {
	int64_t time_ns;
	uint32_t cpu;
	bool asleep;
};

static const struct sv_packing sv_sleep_packing =
	SV_PACKING(sv_sleep_change, SV_PACKED_COLUMN(sv_sleep_change, time_ns, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_sleep_change, cpu, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_sleep_change, asleep, SV_AS_IS));

struct sv_store_undo;

/* While it is active, the store leaves out the counters and point events that are not a task's. */
struct sv_store_checkpoint {
	bool active;
	size_t records, samples;
	SV_ARRAY(struct sv_store_undo) undo_log;
};

/* A zeroed store is empty. */
struct sv_store {
	SV_ARRAY(struct sv_stored_task) tasks;
	SV_ARRAY(struct sv_stored_cpu) cpus;
	SV_ARRAY(struct sv_stored_cluster) clusters;
	struct sv_point_events points; /* those of processors */
	struct sv_packed samples;      /* but for responses */
	struct sv_record_log log;
	bool raised[SV_TASK_COUNTERS]; /* above 0, for any task at any time */
	bool has_actions;

	struct sv_packed sleep_changes;
	size_t sleep_changes_counted;

	bool forgets;
	bool skips; /* see sv_store_keep_from(); it then does not count its clusters' sleepers */
	int64_t kept_from_ns; /* if it forgets */
	struct sv_store_checkpoint checkpoint;
};

struct sv_sink sv_store_sink(struct sv_store *store);
/* Makes an entry for each of the registry's, and updates the indexes. Call it before reading a
 * store that has grown. */
bool sv_store_refresh(struct sv_store *store, const struct sv_registry *registry);
/* Tells a sink of the slices that overlap a range, the jobs that are released and the point events
 * that lie in it, and all samples but responses. It gives no counters. */
bool sv_store_replay(const struct sv_store *store, struct sv_range range,
		     const struct sv_sink *sink);
/* For an empty store: it is to keep nothing from before that time but the counters' last values. */
void sv_store_keep_from(struct sv_store *store, int64_t time_ns);
/* Drops what came before a time, and the first records. A job released earlier is not kept from
 * here on either, since it could not be explained. Refresh it again. False when memory runs out. */
bool sv_store_forget(struct sv_store *store, int64_t time_ns, size_t records);
/* Keeps a task's first jobs, and which was current before that time, so that the rest can be given
 * anew. */
void sv_store_truncate_jobs(struct sv_store *store, uint32_t task, size_t count, int64_t time_ns);
/* For a job that is pending. These two return false when memory runs out. */
bool sv_store_move_job_end(struct sv_stored_task *task, size_t index, int64_t end_ns);
bool sv_store_sort_jobs(struct sv_stored_task *task);
/* The size of what forgetting could drop. */
size_t sv_store_bytes(const struct sv_store *store);
void sv_store_free(struct sv_store *store);

SV_ALWAYS_INLINE struct sv_job sv_stored_job(const struct sv_stored_task *task, size_t index)
{
	return SV_PACKED_ROW(sv_job, &task->jobs, &sv_job_packing, index);
}

SV_ALWAYS_INLINE struct sv_stored_point_event sv_stored_point(const struct sv_point_events *points,
							      size_t index)
{
	return SV_PACKED_ROW(sv_stored_point_event, &points->list, &sv_point_packing, index);
}

SV_ALWAYS_INLINE struct sv_sample sv_stored_sample(const struct sv_store *store, size_t index)
{
	return SV_PACKED_ROW(sv_sample, &store->samples, &sv_sample_packing, index);
}

SV_ALWAYS_INLINE struct sv_sleep_change sv_stored_sleep_change(const struct sv_store *store,
							       size_t index)
{
	return SV_PACKED_ROW(sv_sleep_change, &store->sleep_changes, &sv_sleep_packing, index);
}

/* The index of the job with that number, or SV_NONE. */
uint32_t sv_stored_job_index(const struct sv_stored_task *task, int64_t number);
/* The first job released, or point event made, at or after a time; or the count. */
size_t sv_stored_job_seek(const struct sv_stored_task *task, int64_t time_ns);
size_t sv_point_events_seek(const struct sv_point_events *points, int64_t time_ns);

#endif
