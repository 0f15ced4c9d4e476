/* The sink that keeps a whole schedule, in arrays sorted by time. */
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

struct sv_point_events {
	SV_ARRAY(struct sv_stored_point_event) list;
};

struct sv_stored_task {
	struct sv_lane lane;
	SV_ARRAY(struct sv_job) jobs;        /* once refreshed: by number, and so by release */
	SV_ARRAY(struct sv_range) responses; /* see SV_SAMPLE_RESPONSE; in order */
	struct sv_point_events points;
	struct sv_series counters[SV_TASK_COUNTERS];
	bool has_lone_misses, has_unsorted_jobs;
};

struct sv_stored_cpu {
	struct sv_lane lane;
	struct sv_gauge asleep;
	struct sv_series lost, stalled;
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
	struct sv_point_events points;      /* those of processors */
	SV_ARRAY(struct sv_sample) samples; /* but for responses */
	struct sv_record_log log;
	bool raised[SV_TASK_COUNTERS]; /* above 0, for any task at any time */
	bool has_actions;

	SV_ARRAY(struct sv_sleep_change) sleep_changes;
	size_t sleep_changes_counted;
	uint32_t layout_version;

	bool forgets;
	bool skips; /* see sv_store_keep_from(); it then does not count its clusters' sleepers */
	int64_t kept_from_ns; /* if it forgets */
	struct sv_store_checkpoint checkpoint;
};

struct sv_sink sv_store_sink(struct sv_store *store);
/* Makes an entry for each of the registry's, and updates the indexes. Call it before reading a
 * store that has grown. */
bool sv_store_refresh(struct sv_store *store, const struct sv_registry *registry);
/* Tells a sink of the slices, jobs, point events and samples that touch a range. */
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
/* The size of what forgetting could drop. */
size_t sv_store_bytes(const struct sv_store *store);
void sv_store_free(struct sv_store *store);

static inline struct sv_job sv_stored_job(const struct sv_stored_task *task, size_t index)
{
	return task->jobs.items[index];
}

static inline struct sv_stored_point_event sv_stored_point(const struct sv_point_events *points,
							   size_t index)
{
	return points->list.items[index];
}

static inline struct sv_sample sv_stored_sample(const struct sv_store *store, size_t index)
{
	return store->samples.items[index];
}

/* The index of the job with that number, or SV_NONE. */
uint32_t sv_stored_job_index(const struct sv_stored_task *task, int64_t number);
/* The first job released, or point event made, at or after a time; or the count. */
size_t sv_stored_job_seek(const struct sv_stored_task *task, int64_t time_ns);
size_t sv_point_events_seek(const struct sv_point_events *points, int64_t time_ns);

#endif
