/* Drops the oldest part of a store, so that an endless trace fits in memory. */
#include "model/store.h"

#include <stdlib.h>

static void forget_points(struct sv_point_events *points, int64_t time_ns)
{
	sv_packed_drop_first(&points->list, &sv_point_packing,
			     sv_point_events_seek(points, time_ns));
}

static bool forget_task(struct sv_stored_task *task, int64_t time_ns)
{
	if (!sv_store_sort_jobs(task))
		return false;
	sv_packed_drop_first(&task->jobs, &sv_job_packing, sv_stored_job_seek(task, time_ns));
	task->sorted_jobs = task->jobs.count;
	SV_DROP_FIRST(task->responses, SV_COUNT_BELOW(task->responses, from_ns, time_ns));
	sv_lane_forget(&task->lane, time_ns);
	forget_points(&task->points, time_ns);
	for (size_t kind = 0; kind < SV_TASK_COUNTERS; kind++)
		sv_series_forget(&task->counters[kind], time_ns);
	return true;
}

/* The sleepers are counted again, from a change for each processor that was asleep then. */
static bool forget_sleep(struct sv_store *store, int64_t time_ns)
{
	const size_t past =
		sv_packed_count_up_to(&store->sleep_changes, &sv_sleep_packing, time_ns);
	bool *asleep = calloc(store->cpus.count + 1, sizeof(*asleep));
	struct sv_packed kept = { 0 };
	bool ok = asleep != NULL;

	for (size_t i = 0; ok && i < past; i++)
		asleep[sv_stored_sleep_change(store, i).cpu] =
			sv_stored_sleep_change(store, i).asleep;
	for (uint32_t cpu = 0; ok && cpu < store->cpus.count; cpu++)
		ok = !asleep[cpu] ||
		     sv_packed_append(&kept, &sv_sleep_packing,
				      &(struct sv_sleep_change){ time_ns, cpu, true });
	for (size_t i = past; ok && i < store->sleep_changes.count; i++)
		ok = sv_packed_append(&kept, &sv_sleep_packing,
				      SV_COPIED(sv_stored_sleep_change(store, i)));
	free(asleep);
	sv_packed_free(ok ? &store->sleep_changes : &kept);
	if (!ok)
		return false;
	store->sleep_changes = kept;
	store->sleep_changes_counted = 0;
	for (size_t i = 0; i < store->clusters.count; i++)
		sv_gauge_free(&store->clusters.items[i].sleeping);
	return true;
}

bool sv_store_forget(struct sv_store *store, int64_t time_ns, size_t records)
{
	store->forgets = true;
	store->kept_from_ns = time_ns;
	for (size_t i = 0; i < store->tasks.count; i++)
		if (!forget_task(&store->tasks.items[i], time_ns))
			return false;
	for (size_t i = 0; i < store->cpus.count; i++) {
		sv_lane_forget(&store->cpus.items[i].lane, time_ns);
		sv_gauge_forget(&store->cpus.items[i].asleep, time_ns);
		sv_series_forget(&store->cpus.items[i].lost, time_ns);
		sv_series_forget(&store->cpus.items[i].stalled, time_ns);
	}
	for (size_t i = 0; i < store->clusters.count; i++) {
		sv_gauge_forget(&store->clusters.items[i].frequency, time_ns);
		forget_points(&store->clusters.items[i].points, time_ns);
	}
	forget_points(&store->points, time_ns);
	sv_packed_drop_first(&store->samples, &sv_sample_packing,
			     sv_packed_count_below(&store->samples, &sv_sample_packing, time_ns));
	sv_log_forget(&store->log, records);
	return forget_sleep(store, time_ns);
}

static size_t gauge_bytes(const struct sv_gauge *gauge)
{
	return sv_series_bytes(&gauge->series) + SV_BYTES(gauge->area_before);
}

size_t sv_store_bytes(const struct sv_store *store)
{
	const struct sv_record_log *log = &store->log;
	size_t bytes = sv_packed_bytes(&log->notes, &sv_log_packing) +
		       sv_packed_bytes(&store->points.list, &sv_point_packing) +
		       sv_packed_bytes(&store->samples, &sv_sample_packing) +
		       sv_packed_bytes(&store->sleep_changes, &sv_sleep_packing);

	for (size_t i = 0; i < store->tasks.count; i++) {
		const struct sv_stored_task *task = &store->tasks.items[i];

		bytes += sv_lane_bytes(&task->lane) +
			 sv_packed_bytes(&task->jobs, &sv_job_packing) + SV_BYTES(task->responses) +
			 sv_packed_bytes(&task->points.list, &sv_point_packing);
		for (size_t kind = 0; kind < SV_TASK_COUNTERS; kind++)
			bytes += sv_series_bytes(&task->counters[kind]);
	}
	for (size_t i = 0; i < store->cpus.count; i++)
		bytes += sv_lane_bytes(&store->cpus.items[i].lane) +
			 gauge_bytes(&store->cpus.items[i].asleep) +
			 sv_series_bytes(&store->cpus.items[i].lost) +
			 sv_series_bytes(&store->cpus.items[i].stalled);
	for (size_t i = 0; i < store->clusters.count; i++)
		bytes += gauge_bytes(&store->clusters.items[i].frequency) +
			 gauge_bytes(&store->clusters.items[i].sleeping);
	return bytes;
}
