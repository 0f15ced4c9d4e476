#include "model/store.h"

#include <stdlib.h>
#include <string.h>

/* One thing that a task was given after the checkpoint. */
struct sv_store_undo {
	enum {
		SLICE,
		JOB,
		POINT,
		COUNTER
	} kind;
	uint32_t task;
	union {
		uint32_t cpu, job;
		size_t point;
		struct {
			enum sv_counter_kind kind;
			struct sv_series_checkpoint before;
		} counter;
	};
};

#define LOG_UNDO(store, ...)                                                                       \
	(!(store)->checkpoint.active ||                                                            \
	 SV_APPEND((store)->checkpoint.undo_log, (struct sv_store_undo){ __VA_ARGS__ }))

static struct sv_stored_task *task_at(struct sv_store *store, uint32_t index)
{
	return SV_EXTEND(store->tasks, (size_t)index + 1) ? &store->tasks.items[index] : NULL;
}

static struct sv_stored_cpu *cpu_at(struct sv_store *store, uint32_t index)
{
	return SV_EXTEND(store->cpus, (size_t)index + 1) ? &store->cpus.items[index] : NULL;
}

static bool is_skipped(const struct sv_store *store, int64_t time_ns)
{
	return store->skips && time_ns < store->kept_from_ns;
}

/* Of the values that a counter is given for one time, a series keeps only the last. */
static int64_t time_of(const struct sv_store *store, const struct sv_counter *counter)
{
	return is_skipped(store, counter->time_ns) ? store->kept_from_ns : counter->time_ns;
}

void sv_store_keep_from(struct sv_store *store, int64_t time_ns)
{
	store->forgets = store->skips = true;
	store->kept_from_ns = time_ns;
}

static bool keep_record(void *self, const struct sv_record_note *note)
{
	return sv_log_append(&((struct sv_store *)self)->log, note);
}

static bool keep_slice(void *self, const struct sv_slice *slice)
{
	struct sv_store *store = self;

	if (is_skipped(store, slice->stop_ns))
		return true;

	struct sv_stored_task *task = task_at(store, slice->task);
	struct sv_stored_cpu *cpu = cpu_at(store, slice->cpu);

	return task && cpu &&
	       sv_lane_append(&task->lane, slice->start_ns, slice->stop_ns, slice->cpu,
			      slice->job) &&
	       sv_lane_append(&cpu->lane, slice->start_ns, slice->stop_ns, slice->task,
			      slice->job) &&
	       (cpu->lane.slices.count % SV_LANE_FANOUT || sv_lane_update_index(&cpu->lane)) &&
	       LOG_UNDO(store, SLICE, slice->task, .cpu = slice->cpu);
}

static bool number_claimed_slices(struct sv_store *store, const struct sv_job *job, uint32_t number)
{
	struct sv_lane *lane = &store->tasks.items[job->task].lane;

	if (!job->claims_slices || job->start_ns == SV_UNKNOWN)
		return true;
	for (size_t i = sv_lane_seek(lane, job->start_ns); i < lane->slices.count; i++) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, i);
		struct sv_lane *held = &store->cpus.items[slice.who].lane;

		if (slice.stop_ns > job->end_ns)
			break;
		if (!sv_lane_set_job(lane, i, number) ||
		    !sv_lane_set_job(held, sv_lane_seek(held, slice.start_ns), number))
			return false;
	}
	return true;
}

static bool keep_job(void *self, const struct sv_job *job)
{
	struct sv_store *store = self;
	struct sv_stored_task *task = task_at(store, job->task);

	if (store->forgets && job->release_ns < store->kept_from_ns)
		return task != NULL;
	if (!task || !sv_packed_append(&task->jobs, &sv_job_packing, job))
		return false;

	const size_t index = task->jobs.count - 1;

	if (task->sorted_jobs == index &&
	    (!index || sv_stored_job(task, index - 1).number <= job->number))
		task->sorted_jobs++;
	return number_claimed_slices(store, job, job->number) &&
	       LOG_UNDO(store, JOB, job->task, .job = job->number);
}

static bool keep_task_counter(struct sv_store *store, const struct sv_counter *counter)
{
	struct sv_stored_task *task = task_at(store, counter->owner);

	if (!task)
		return false;

	struct sv_series *series = &task->counters[counter->kind];

	store->raised[counter->kind] |= counter->value > 0;
	return LOG_UNDO(store, COUNTER, counter->owner,
			.counter = { counter->kind, sv_series_checkpoint(series) }) &&
	       sv_series_set(series, time_of(store, counter), counter->value);
}

static bool keep_counter(void *self, const struct sv_counter *counter)
{
	struct sv_store *store = self;

	if ((int)counter->kind < SV_TASK_COUNTERS)
		return keep_task_counter(store, counter);
	if (store->checkpoint.active)
		return true;
	if (counter->kind == SV_COUNTER_FREQUENCY) {
		if (!SV_EXTEND(store->clusters, (size_t)counter->owner + 1))
			return false;

		struct sv_stored_cluster *cluster = &store->clusters.items[counter->owner];

		sv_levels_add(&cluster->levels, counter->value);
		return sv_gauge_set(&cluster->frequency, time_of(store, counter), counter->value);
	}

	struct sv_stored_cpu *cpu = cpu_at(store, counter->owner);

	if (!cpu)
		return false;
	if (counter->kind != SV_COUNTER_ASLEEP)
		return sv_series_set(counter->kind == SV_COUNTER_LOST ? &cpu->lost : &cpu->stalled,
				     time_of(store, counter), counter->value);
	return sv_gauge_set(&cpu->asleep, time_of(store, counter), counter->value) &&
	       (store->skips ||
		sv_packed_append(&store->sleep_changes, &sv_sleep_packing,
				 &(struct sv_sleep_change){ counter->time_ns, counter->owner,
							    counter->value > 0 }));
}

/* Sets `index` to where it went. */
static bool insert_point(struct sv_point_events *points, const struct sv_point_event *point,
			 size_t *index)
{
	const struct sv_stored_point_event stored = { point->time_ns, point->kind, point->where };
	const size_t last = points->list.count;

	for (*index = last; *index && sv_stored_point(points, *index - 1).time_ns > stored.time_ns;)
		--*index;
	if (!sv_packed_append(&points->list, &sv_point_packing, &stored))
		return false;
	if (*index == last)
		return true;

	struct sv_stored_point_event *at =
		sv_packed_unseal(&points->list, &sv_point_packing, *index);

	if (!at) {
		sv_packed_truncate(&points->list, &sv_point_packing, last);
		return false;
	}
	memmove(at + 1, at, (last - *index) * sizeof(*at));
	*at = stored;
	return true;
}

static bool keep_task_point(struct sv_store *store, const struct sv_point_event *point)
{
	struct sv_stored_task *task = task_at(store, point->task);
	size_t index;

	if (!task || !insert_point(&task->points, point, &index))
		return false;
	store->has_actions |= point->kind == SV_POINT_ACTION;
	task->has_lone_misses |= point->kind == SV_POINT_LONE_MISS;
	return LOG_UNDO(store, POINT, point->task, .point = index);
}

static bool keep_point(void *self, const struct sv_point_event *point)
{
	struct sv_store *store = self;
	size_t index;

	if (is_skipped(store, point->time_ns))
		return true;
	if (point->task != SV_NONE)
		return keep_task_point(store, point);
	if (store->checkpoint.active)
		return true;
	if (point->kind == SV_POINT_CORE_STATE)
		return insert_point(&store->points, point, &index);
	return SV_EXTEND(store->clusters, (size_t)point->where + 1) &&
	       insert_point(&store->clusters.items[point->where].points, point, &index);
}

static bool keep_sample(void *self, const struct sv_sample *sample)
{
	struct sv_store *store = self;

	if (is_skipped(store, sample->time_ns))
		return true;
	if (sample->kind != SV_SAMPLE_RESPONSE)
		return sv_packed_append(&store->samples, &sv_sample_packing, sample);

	const struct sv_range response = { sample->time_ns - sample->duration_ns, sample->time_ns };
	struct sv_stored_task *task = task_at(store, sample->owner);

	if (store->forgets && response.from_ns < store->kept_from_ns)
		return task != NULL;
	return task && SV_APPEND(task->responses, response);
}

static bool checkpoint(void *self)
{
	struct sv_store *store = self;

	store->checkpoint.records = sv_log_count(&store->log);
	store->checkpoint.samples = store->samples.count;
	return store->checkpoint.active = true;
}

/* Undoing opens only rows that have been open before, and so needs no memory. */
static void remove_row(struct sv_packed *table, const struct sv_packing *packing, size_t row)
{
	if (sv_packed_unseal(table, packing, row))
		sv_packed_remove(table, packing, row);
}

/* Refreshing may have sorted the job in, but seldom far from the end. */
static void remove_job(struct sv_store *store, struct sv_stored_task *task, uint32_t number)
{
	size_t index = task->jobs.count - 1;

	while (sv_stored_job(task, index).number != number)
		index--;
	number_claimed_slices(store, SV_COPIED(sv_stored_job(task, index)), SV_NO_JOB);
	remove_row(&task->jobs, &sv_job_packing, index);
	task->sorted_jobs -= index < task->sorted_jobs;
}

static void undo(struct sv_store *store, const struct sv_store_undo *entry)
{
	struct sv_stored_task *task = &store->tasks.items[entry->task];

	switch (entry->kind) {
	case SLICE:
		sv_lane_drop_last(&task->lane);
		sv_lane_drop_last(&store->cpus.items[entry->cpu].lane);
		break;
	case JOB:
		remove_job(store, task, entry->job);
		break;
	case POINT:
		remove_row(&task->points.list, &sv_point_packing, entry->point);
		break;
	case COUNTER:
		sv_series_rollback(&task->counters[entry->counter.kind], entry->counter.before);
		break;
	}
}

static void rollback(void *self)
{
	struct sv_store *store = self;
	struct sv_store_checkpoint *saved = &store->checkpoint;

	while (saved->undo_log.count)
		undo(store, &saved->undo_log.items[--saved->undo_log.count]);
	sv_log_truncate(&store->log, saved->records);
	sv_packed_truncate(&store->samples, &sv_sample_packing, saved->samples);
	saved->active = false;
}

struct sv_sink sv_store_sink(struct sv_store *store)
{
	return (struct sv_sink){ store,
				 keep_record,
				 keep_slice,
				 keep_job,
				 keep_counter,
				 keep_point,
				 keep_sample,
				 .checkpoint = checkpoint,
				 .rollback = rollback };
}

void sv_store_truncate_jobs(struct sv_store *store, uint32_t task, size_t count, int64_t time_ns)
{
	if (task >= store->tasks.count)
		return;

	struct sv_stored_task *stored = &store->tasks.items[task];
	struct sv_series *current = &stored->counters[SV_COUNTER_CURRENT_JOB];

	sv_packed_truncate(&stored->jobs, &sv_job_packing, count);
	if (stored->sorted_jobs > count)
		stored->sorted_jobs = count;
	sv_series_truncate(current,
			   time_ns == INT64_MIN ? 0 : sv_series_count_up_to(current, time_ns - 1));
}

bool sv_store_move_job_end(struct sv_stored_task *task, size_t index, int64_t end_ns)
{
	if (sv_stored_job(task, index).end_ns == end_ns)
		return true;

	struct sv_job *job = sv_packed_unseal(&task->jobs, &sv_job_packing, index);

	if (job)
		job->end_ns = end_ns;
	return job != NULL;
}

/* Returns whether any has changed its cluster. Until one is named, all count for the first, so that
 * a trace which names none need not be counted all at once at its end. */
static bool regroup_processors(struct sv_store *store, const struct sv_registry *registry)
{
	bool changed = false;

	for (uint32_t i = 0; i < store->cpus.count; i++) {
		struct sv_stored_cpu *cpu = &store->cpus.items[i];
		const uint32_t cluster =
			registry->clusters.count ? sv_registry_cluster_of(registry, i) : 0;

		changed |= cpu->counted_in != cluster;
		cpu->counted_in = cluster;
	}
	return changed;
}

static bool count_sleepers(struct sv_store *store, const struct sv_registry *registry)
{
	if (store->sleep_changes.count && !SV_EXTEND(store->clusters, 1))
		return false;
	if (regroup_processors(store, registry)) {
		for (size_t i = 0; i < store->clusters.count; i++)
			sv_gauge_free(&store->clusters.items[i].sleeping);
		store->sleep_changes_counted = 0;
	}
	for (; store->sleep_changes_counted < store->sleep_changes.count;
	     store->sleep_changes_counted++) {
		const struct sv_sleep_change change =
			sv_stored_sleep_change(store, store->sleep_changes_counted);
		const uint32_t cluster = store->cpus.items[change.cpu].counted_in;

		if (cluster == SV_NONE)
			continue;

		struct sv_gauge *sleeping = &store->clusters.items[cluster].sleeping;
		const size_t points = sleeping->series.points.count;
		const double before =
			points ? sv_series_point(&sleeping->series, points - 1).value : 0;

		if (!sv_gauge_set(sleeping, change.time_ns, before + (change.asleep ? 1 : -1)))
			return false;
	}
	return true;
}

static int compare_jobs(const void *left, const void *right)
{
	return sv_compare(((const struct sv_job *)left)->number,
			  ((const struct sv_job *)right)->number);
}

/* How many of the jobs that are in order have a lower number. Numbers seldom have gaps. */
static size_t count_jobs_below(const struct sv_stored_task *task, int64_t number)
{
	size_t lo = 0, hi = task->sorted_jobs;

	if (!hi || number <= sv_stored_job(task, 0).number)
		return 0;

	const int64_t guess = number - sv_stored_job(task, 0).number;

	if (guess < (int64_t)hi && sv_stored_job(task, (size_t)guess).number == number)
		return (size_t)guess;
	while (lo < hi) {
		const size_t mid = lo + (hi - lo) / 2;

		if (sv_stored_job(task, mid).number < number)
			lo = mid + 1;
		else
			hi = mid;
	}
	return lo;
}

bool sv_store_sort_jobs(struct sv_stored_task *task)
{
	int64_t least = INT64_MAX;

	if (task->sorted_jobs == task->jobs.count)
		return true;
	for (size_t i = task->sorted_jobs; i < task->jobs.count; i++)
		least = sv_min(least, sv_stored_job(task, i).number);

	const size_t first = count_jobs_below(task, least);
	struct sv_job *jobs = sv_packed_unseal(&task->jobs, &sv_job_packing, first);

	if (!jobs)
		return false;
	sv_sort(jobs, task->jobs.count - first, sizeof(*jobs), compare_jobs);
	task->sorted_jobs = task->jobs.count;
	return true;
}

bool sv_store_refresh(struct sv_store *store, const struct sv_registry *registry)
{
	if (!SV_EXTEND(store->tasks, registry->tasks.count) ||
	    !SV_EXTEND(store->cpus, registry->processors.count) ||
	    !SV_EXTEND(store->clusters, registry->clusters.count))
		return false;
	for (size_t i = 0; i < store->tasks.count; i++)
		if (!sv_store_sort_jobs(&store->tasks.items[i]))
			return false;
	for (size_t i = 0; i < store->clusters.count; i++)
		store->clusters.items[i].processors = 0;
	for (uint32_t cpu = 0; cpu < store->cpus.count; cpu++) {
		const uint32_t cluster = sv_registry_cluster_of(registry, cpu);

		if (cluster != SV_NONE)
			store->clusters.items[cluster].processors++;
		if (!sv_lane_update_index(&store->cpus.items[cpu].lane))
			return false;
	}
	return count_sleepers(store, registry);
}

size_t sv_stored_job_seek(const struct sv_stored_task *task, int64_t time_ns)
{
	return sv_packed_count_below(&task->jobs, &sv_job_packing, time_ns);
}

size_t sv_point_events_seek(const struct sv_point_events *points, int64_t time_ns)
{
	return sv_packed_count_below(&points->list, &sv_point_packing, time_ns);
}

uint32_t sv_stored_job_index(const struct sv_stored_task *task, int64_t number)
{
	const size_t index = count_jobs_below(task, number);

	return index < task->jobs.count && sv_stored_job(task, index).number == number
		       ? (uint32_t)index
		       : SV_NONE;
}

static bool replay_points(const struct sv_point_events *points, uint32_t task,
			  struct sv_range range, const struct sv_sink *sink)
{
	for (size_t i = sv_point_events_seek(points, range.from_ns);
	     i < points->list.count && sv_stored_point(points, i).time_ns < range.to_ns; i++) {
		const struct sv_stored_point_event point = sv_stored_point(points, i);

		if (!sink->point(sink->self, &(struct sv_point_event){ point.time_ns, point.kind,
								       task, point.where }))
			return false;
	}
	return true;
}

static bool replay_task(const struct sv_stored_task *task, uint32_t index, struct sv_range range,
			const struct sv_sink *sink)
{
	const struct sv_lane *lane = &task->lane;

	for (size_t i = sv_lane_seek(lane, range.from_ns);
	     i < lane->slices.count && sv_lane_slice(lane, i).start_ns < range.to_ns; i++) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, i);

		if (!sink->slice(sink->self, &(struct sv_slice){ slice.start_ns, slice.stop_ns,
								 index, slice.who, slice.job }))
			return false;
	}
	for (size_t i = sv_stored_job_seek(task, range.from_ns);
	     i < task->jobs.count && sv_stored_job(task, i).release_ns < range.to_ns; i++)
		if (!sink->job(sink->self, SV_COPIED(sv_stored_job(task, i))))
			return false;
	return replay_points(&task->points, index, range, sink);
}

bool sv_store_replay(const struct sv_store *store, struct sv_range range,
		     const struct sv_sink *sink)
{
	for (uint32_t i = 0; i < store->tasks.count; i++)
		if (!replay_task(&store->tasks.items[i], i, range, sink))
			return false;
	for (size_t i = 0; i < store->samples.count; i++)
		if (!sink->sample(sink->self, SV_COPIED(sv_stored_sample(store, i))))
			return false;
	for (size_t i = 0; i < store->clusters.count; i++)
		if (!replay_points(&store->clusters.items[i].points, SV_NONE, range, sink))
			return false;
	return replay_points(&store->points, SV_NONE, range, sink);
}

void sv_store_free(struct sv_store *store)
{
	for (size_t i = 0; i < store->tasks.count; i++) {
		struct sv_stored_task *task = &store->tasks.items[i];

		sv_lane_free(&task->lane);
		sv_packed_free(&task->jobs);
		free(task->responses.items);
		sv_packed_free(&task->points.list);
		for (size_t kind = 0; kind < SV_TASK_COUNTERS; kind++)
			sv_series_free(&task->counters[kind]);
	}
	for (size_t i = 0; i < store->cpus.count; i++) {
		sv_lane_free(&store->cpus.items[i].lane);
		sv_gauge_free(&store->cpus.items[i].asleep);
		sv_series_free(&store->cpus.items[i].lost);
		sv_series_free(&store->cpus.items[i].stalled);
	}
	for (size_t i = 0; i < store->clusters.count; i++) {
		sv_gauge_free(&store->clusters.items[i].frequency);
		sv_packed_free(&store->clusters.items[i].points.list);
		sv_gauge_free(&store->clusters.items[i].sleeping);
	}
	free(store->tasks.items);
	free(store->cpus.items);
	free(store->clusters.items);
	sv_packed_free(&store->points.list);
	sv_packed_free(&store->samples);
	sv_packed_free(&store->sleep_changes);
	free(store->checkpoint.undo_log.items);
	sv_log_free(&store->log);
	*store = (struct sv_store){ 0 };
}
