/* Drops the oldest part of a store, so that an endless trace fits in memory. */
#include "model/store.h"

#include <stdlib.h>

static void forget_points(struct sv_point_events *points, int64_t time_ns)
{
	SV_DROP_FIRST(points->list, sv_point_events_seek(points, time_ns));
}

static void forget_task(struct sv_stored_task *task, int64_t time_ns)
{
	size_t kept = 0;

	/* They may have yet to be sorted. */
	for (size_t i = 0; i < task->jobs.count; i++)
		if (task->jobs.items[i].release_ns >= time_ns)
			task->jobs.items[kept++] = task->jobs.items[i];
	task->jobs.count = kept;
	SV_DROP_FIRST(task->responses, SV_COUNT_BELOW(task->responses, from_ns, time_ns));
	sv_lane_forget(&task->lane, time_ns);
	forget_points(&task->points, time_ns);
	for (size_t kind = 0; kind < SV_TASK_COUNTERS; kind++)
		sv_series_forget(&task->counters[kind], time_ns);
}

/* The sleepers are counted again, from a change for each processor that was asleep then. */
static bool forget_sleep(struct sv_store *store, int64_t time_ns)
{
	const size_t past = SV_COUNT_UP_TO(store->sleep_changes, time_ns, time_ns);
	bool *asleep = calloc(store->cpus.count + 1, sizeof(*asleep));
	size_t first = past;

	if (!asleep)
		return false;
	for (size_t i = 0; i < past; i++)
		asleep[store->sleep_changes.items[i].cpu] = store->sleep_changes.items[i].asleep;
	for (uint32_t cpu = 0; cpu < store->cpus.count; cpu++)
		if (asleep[cpu])
			store->sleep_changes.items[--first] =
				(struct sv_sleep_change){ time_ns, cpu, true };
	free(asleep);
	SV_DROP_FIRST(store->sleep_changes, first);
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
		forget_task(&store->tasks.items[i], time_ns);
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
	SV_DROP_FIRST(store->samples, SV_COUNT_BELOW(store->samples, time_ns, time_ns));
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
	size_t bytes = sv_packed_bytes(&log->notes, SV_LOG_COLUMNS) + SV_BYTES(store->points.list) +
		       SV_BYTES(store->samples) + SV_BYTES(store->sleep_changes);

	for (size_t i = 0; i < store->tasks.count; i++) {
		const struct sv_stored_task *task = &store->tasks.items[i];

		bytes += sv_lane_bytes(&task->lane) + SV_BYTES(task->jobs) +
			 SV_BYTES(task->responses) + SV_BYTES(task->points.list);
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
