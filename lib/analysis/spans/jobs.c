#include "analysis/spans/jobs.h"

#include "analysis/sampling.h"
#include "analysis/spans/metrics.h"
#include "base/parallel.h"
#include "base/time_sort.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* Above any thread's, since threads may come after the spans. */
	IDS_BESIDE_TASKS = 10000000
};

static size_t seek(const struct sv_span_task *own, int64_t time_ns)
{
	return SV_COUNT_BELOW(own->spans, start_ns, time_ns);
}

const struct sv_job_timing *sv_timing_of_span(const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_track_store *store = &run->track_store;

	return store->tracks.items[ref.track].kind == SV_TRACK_JOBS
		       ? &store->job_timings.items[sv_track_store_span(store, ref).number]
		       : NULL;
}

static int64_t after_release(const struct sv_job *job, int64_t time_ns)
{
	return time_ns == SV_UNKNOWN ? SV_UNKNOWN : job->release_ns + time_ns;
}

struct sv_job sv_span_job_at(const struct sv_run *run, uint32_t task, size_t index)
{
	const struct sv_span_task *own = &run->span_tasks.items[task];
	const struct sv_span_ref ref = own->spans.items[index].ref;
	const struct sv_span span = sv_track_store_span(&run->track_store, ref);
	const struct sv_job_timing *timing = sv_timing_of_span(run, ref);
	const uint32_t earlier_number =
		span.start_ns < run->track_store.kept_from_ns
			? sv_idmap_find(&own->carried_numbers, span.position)
			: SV_NONE;
	struct sv_job job = {
		.release_ns = span.start_ns,
		.end_ns = sv_span_end(&span, run->registry.info.end_ns),
		.deadline_ns = SV_UNKNOWN,
		.start_ns = SV_UNKNOWN,
		.reported_ns = SV_UNKNOWN,
		.task = task,
		.number = earlier_number != SV_NONE ? earlier_number
						    : own->retired + (uint32_t)index + 1,
		.status = span.stop_ns == SV_UNKNOWN ? SV_JOB_PENDING : SV_JOB_FINISHED,
		.estimated = run->track_store.tracks.items[ref.track].kind == SV_TRACK_CHAINS &&
			     span.estimated,
	};

	if (timing) {
		job.deadline_ns = after_release(&job, timing->deadline_ns);
		job.start_ns = after_release(&job, timing->start_ns);
		job.reported_ns = timing->reported_late ? job.end_ns : SV_UNKNOWN;
		job.estimated = timing->estimated;
	}
	return job;
}

/* The accumulator holds a task's spans from the start of its window, and the store from this. */
static size_t first_stored(const struct sv_run *run, const struct sv_span_task *own)
{
	return run->track_store.forgets ? seek(own, run->track_store.kept_from_ns) : 0;
}

/* Takes back the jobs released from that time on. */
static void withdraw(struct sv_run *run, struct sv_accumulator *accumulator, uint32_t task,
		     int64_t time_ns)
{
	struct sv_span_task *own = &run->span_tasks.items[task];

	own->spans.count = seek(own, time_ns);
	own->typical.number = SV_NO_JOB;
	while (own->open.count && own->open.items[own->open.count - 1] >= own->spans.count)
		own->open.count--;
	sv_accumulator_truncate_jobs(accumulator, task,
				     seek(own, accumulator->window.to_ns) -
					     seek(own, accumulator->window.from_ns));
	if (run->store)
		sv_store_truncate_jobs(run->store, task, own->spans.count - first_stored(run, own),
				       time_ns);
}

/* Open jobs last to the end of the trace, which moves. */
static bool extend_open_jobs(struct sv_run *run, struct sv_accumulator *accumulator, uint32_t task)
{
	const struct sv_span_task *own = &run->span_tasks.items[task];
	const size_t counted = seek(own, accumulator->window.from_ns),
		     stored = first_stored(run, own);

	for (size_t i = 0; i < own->open.count; i++) {
		const size_t index = own->open.items[i];
		const struct sv_job job = sv_span_job_at(run, task, index);

		if (sv_range_holds(accumulator->window, job.release_ns))
			accumulator->tasks.items[task].samples.items[index - counted].elapsed_ns =
				job.end_ns - job.release_ns;
		if (run->store && index >= stored &&
		    !sv_store_move_job_end(&run->store->tasks.items[task], index - stored,
					   job.end_ns))
			return false;
	}
	return true;
}

static bool store_pause(struct sv_run *run, uint32_t task, size_t index)
{
	const struct sv_span_task *own = &run->span_tasks.items[task];
	const struct sv_span_entry *entry = &own->spans.items[index];

	return entry->reached_ns == INT64_MAX ||
	       (index + 1 < own->spans.count && entry[1].start_ns <= entry->reached_ns) ||
	       sv_store_sink(run->store)
		       .counter(run->store,
				&(struct sv_counter){ entry->reached_ns, SV_COUNTER_CURRENT_JOB,
						      task, SV_NO_JOB });
}

static bool store_job(struct sv_run *run, const struct sv_job *job, size_t index)
{
	const struct sv_sink sink = sv_store_sink(run->store);

	return sink.job(sink.self, job) &&
	       sink.counter(sink.self,
			    &(struct sv_counter){ job->release_ns, SV_COUNTER_CURRENT_JOB,
						  job->task, job->number }) &&
	       store_pause(run, job->task, index);
}

static int compare_entries(const void *left, const void *right)
{
	const struct sv_span_entry *a = left, *b = right;

	return a->ref.track != b->ref.track ? sv_compare(a->ref.track, b->ref.track)
					    : sv_compare(a->ref.span, b->ref.span);
}

static bool give_jobs(struct sv_run *run, uint32_t task, int64_t from_ns,
		      struct sv_accumulator *accumulator, const struct sv_sink *listener)
{
	struct sv_span_task *own = &run->span_tasks.items[task];
	struct sv_span_entry *entries = own->spans.items;
	const size_t first = seek(own, from_ns), count = own->spans.count;

	if (first < count)
		sv_time_sort(entries + first, count - first, sizeof(*entries), compare_entries);
	/* Whether the task is idle after a job depends on the next one. */
	if (run->store && first > first_stored(run, own) && !store_pause(run, task, first - 1))
		return false;
	for (size_t i = first, stored = first_stored(run, own); i < count; i++) {
		const struct sv_job job = sv_span_job_at(run, task, i);
		const bool open = job.status == SV_JOB_PENDING;

		entries[i].reached_ns = open ? INT64_MAX
					: i  ? sv_max(entries[i - 1].reached_ns, job.end_ns)
					     : job.end_ns;
		if (!sv_accumulator_job(accumulator, &job) ||
		    (run->store && i >= stored && !store_job(run, &job, i)) ||
		    (open && !SV_APPEND(own->open, (uint32_t)i)) ||
		    (!open && listener->span_job &&
		     !listener->span_job(
			     listener->self, &job,
			     sv_track_store_span(&run->track_store, entries[i].ref).position)))
			return false;
	}
	return extend_open_jobs(run, accumulator, task);
}

/* A selector is tried as an id before it is tried as a name. */
static bool is_free_id(const struct sv_run *run, int64_t id)
{
	const struct sv_figure text = sv_plain_integer(id);

	return sv_idmap_find(&run->registry.task_ids, id) == SV_NONE &&
	       sv_names_find(&run->track_store.names, text.text, strlen(text.text)) == SV_NONE;
}

/* A task's id comes from the order of the trace's names, and so not from how it was read. */
static uint32_t add_task(struct sv_run *run, uint32_t name, struct sv_error *error)
{
	int64_t id = (int64_t)name + 1 + (sv_run_schedules(run) ? IDS_BESIDE_TASKS : 0);

	while (!is_free_id(run, id))
		id += IDS_BESIDE_TASKS;

	const uint32_t task = sv_registry_task(&run->registry, id, error);

	if (task == SV_NONE ||
	    !sv_registry_name_task(&run->registry, task,
				   sv_names_text(&run->track_store.names, name), error))
		return SV_NONE;

	struct sv_task *added = &run->registry.tasks.items[task];

	added->has_slices = added->has_recorded_id = false;
	added->jobs_are_spans = true;
	if (SV_EXTEND(run->span_tasks, (size_t)task + 1) &&
	    sv_idmap_put(&run->task_of_span_name, name, task))
		return task;
	sv_fail_memory(error);
	return SV_NONE;
}

static bool is_span_task(const struct sv_run *run, uint32_t task)
{
	return run->registry.tasks.items[task].jobs_are_spans;
}

/* What a name stands for. Where it fits several, the later is meant. */
enum meaning {
	NOT_CHOSEN,
	SPANS,
	CHAINS,
	RECORDED_JOBS,
};

static enum meaning meaning_of(const struct sv_track *track)
{
	return track->kind == SV_TRACK_JOBS            ? RECORDED_JOBS
	       : track->kind == SV_TRACK_CHAINS        ? CHAINS
	       : sv_family_of(track) != SV_FAMILY_NONE ? SPANS
						       : NOT_CHOSEN;
}

static bool gather(struct sv_run *run, uint32_t index, struct sv_range starts,
		   struct sv_error *error)
{
	const struct sv_track *track = &run->track_store.tracks.items[index];
	const enum meaning wanted = meaning_of(track);

	for (size_t i = sv_span_seek(track, starts.from_ns),
		    end = sv_span_seek(track, starts.to_ns);
	     wanted != NOT_CHOSEN && i < end; i++) {
		if (run->span_meanings.items[sv_track_span(track, i).name] != wanted)
			continue;

		const struct sv_span span = sv_track_span(track, i);
		uint32_t task = sv_idmap_find(&run->task_of_span_name, span.name);

		task = task == SV_NONE ? add_task(run, span.name, error) : task;
		if (task == SV_NONE)
			return false;
		if (wanted == RECORDED_JOBS)
			run->registry.tasks.items[task].period_ns = track->period_ns;
		if (!SV_APPEND(
			    run->span_tasks.items[task].spans,
			    (struct sv_span_entry){ span.start_ns, .ref = { index, (uint32_t)i } }))
			return sv_fail_memory(error);
	}
	return true;
}

static bool matches_own_task(const struct sv_run *run, const char *selector, bool *chosen)
{
	struct sv_error unmatched;
	bool found = false;

	sv_choose_tasks(&run->registry, selector, chosen, &unmatched);
	for (uint32_t task = 0; task < run->registry.tasks.count; task++) {
		found |= chosen[task] && !is_span_task(run, task);
		chosen[task] = false;
	}
	return found;
}

/* `chosen` has room for the names, and then for the tasks. */
static void choose_names(const struct sv_run *run, const struct sv_timing *timing, bool *chosen)
{
	const struct sv_names *names = &run->track_store.names;

	for (size_t i = 0; i < timing->rules.count; i++)
		if (!matches_own_task(run, timing->rules.items[i].selector,
				      chosen + names->list.count))
			sv_choose_names(names, timing->rules.items[i].selector, chosen);
	for (size_t i = 0; (!run->registry.tasks.count || is_span_task(run, 0)) &&
			   i < timing->scenario.tasks.count;
	     i++) {
		const char *name = timing->scenario.tasks.items[i].name;
		const uint32_t found = name ? sv_names_find(names, name, strlen(name)) : SV_NONE;

		if (found != SV_NONE)
			chosen[found] = true;
	}
}

/* If a name has changed its meaning, all jobs have to be given again. */
static bool find_meanings(struct sv_run *run, const struct sv_timing *timing)
{
	struct sv_track_store *track_store = &run->track_store;
	const size_t count = track_store->names.list.count, known = run->span_meanings.count;
	uint8_t *best = calloc(count, sizeof(*best));
	bool *chosen = calloc(count + run->registry.tasks.count, sizeof(*chosen));
	const bool ok = best && chosen && SV_EXTEND(run->span_meanings, count);

	if (ok)
		choose_names(run, timing, chosen);
	/* A chain that is named after a span is meant instead of it, even if it was not found. */
	for (size_t i = 0; ok && i < track_store->tracks.count; i++) {
		const struct sv_track *track = &track_store->tracks.items[i];
		const char *id = track->heading.id;
		const uint32_t name = meaning_of(track) > SPANS
					      ? sv_names_find(&track_store->names, id, strlen(id))
					      : SV_NONE;

		if (name != SV_NONE)
			best[name] = (uint8_t)sv_max(best[name], meaning_of(track));
	}
	for (size_t name = 0; ok && name < count; name++) {
		const uint8_t meaning = chosen[name] || best[name] == RECORDED_JOBS
						? (uint8_t)sv_max(best[name], SPANS)
						: NOT_CHOSEN;

		if (name < known && meaning != run->span_meanings.items[name])
			track_store->unchanged_ns = INT64_MIN;
		run->span_meanings.items[name] = meaning;
	}
	free(best);
	free(chosen);
	return ok;
}

bool sv_update_span_jobs(struct sv_run *run, const struct sv_timing *timing,
			 struct sv_accumulator *accumulator, const struct sv_sink *listener,
			 struct sv_error *error)
{
	struct sv_track_store *track_store = &run->track_store;
	bool ok = true;

	if (!track_store->arranged || !track_store->names.list.count ||
	    (!timing->rules.count && !timing->scenario.tasks.count && !run->span_tasks.count &&
	     !track_store->job_timings.count))
		return true;
	if (!find_meanings(run, timing))
		return sv_fail_memory(error);
	/* The verdicts on jobs with their own deadlines can only be withdrawn all together. */
	if (track_store->job_timings.count && track_store->unchanged_ns != run->span_jobs_until_ns)
		track_store->unchanged_ns = INT64_MIN;
	for (uint32_t task = 0; task < run->span_tasks.count; task++)
		if (is_span_task(run, task))
			withdraw(run, accumulator, task, track_store->unchanged_ns);
	for (uint32_t track = 0; ok && track < track_store->tracks.count; track++)
		ok = gather(run, track,
			    (struct sv_range){ track_store->unchanged_ns, run->judged_until_ns },
			    error);
	for (uint32_t task = 0; ok && task < run->span_tasks.count; task++)
		ok = !is_span_task(run, task) ||
		     give_jobs(run, task, track_store->unchanged_ns, accumulator, listener) ||
		     sv_fail_memory(error);
	track_store->unchanged_ns = run->span_jobs_until_ns =
		sv_max(track_store->unchanged_ns, run->judged_until_ns);
	return ok;
}

static bool retire(struct sv_run *run, struct sv_accumulator *accumulator, uint32_t task,
		   int64_t time_ns)
{
	struct sv_span_task *own = &run->span_tasks.items[task];
	const size_t count = seek(own, time_ns);
	struct sv_idmap carried = { 0 };
	uint32_t past = 0;
	bool ok = true;

	/* The entries stay readable. */
	withdraw(run, accumulator, task, INT64_MIN);
	for (size_t i = 0; ok && i < count; i++) {
		const struct sv_span span =
			sv_track_store_span(&run->track_store, own->spans.items[i].ref);
		const struct sv_job job = sv_span_job_at(run, task, i);

		past += sv_span_is_past(&span, time_ns);
		ok = sv_span_is_past(&span, time_ns)
			     ? sv_accumulator_job(accumulator, &job)
			     : sv_idmap_put(&carried, span.position, job.number);
	}
	own->retired += past;
	sv_idmap_free(&own->carried_numbers);
	own->carried_numbers = carried;
	return ok;
}

bool sv_retire_span_jobs(struct sv_run *run, struct sv_accumulator *accumulator, int64_t time_ns)
{
	for (uint32_t task = 0; task < run->span_tasks.count; task++)
		if (is_span_task(run, task) && !retire(run, accumulator, task, time_ns))
			return false;
	return true;
}

static int64_t latest_on_thread(const struct sv_track *track)
{
	if (track->kind != SV_TRACK_THREAD)
		return INT64_MIN;
	return sv_max(sv_track_span(track, track->spans.count - 1).start_ns,
		      track->instants.count
			      ? sv_track_instant(track, track->instants.count - 1).time_ns
			      : INT64_MIN);
}

void sv_walk_open_span_jobs(const struct sv_run *run,
			    void (*visit)(const struct sv_job *job, int64_t thread_ns,
					  void *context),
			    void *context)
{
	for (uint32_t task = 0; task < run->span_tasks.count; task++) {
		const struct sv_span_task *own = &run->span_tasks.items[task];

		for (size_t i = 0; i < own->open.count; i++) {
			const uint32_t track = own->spans.items[own->open.items[i]].ref.track;
			const struct sv_job job = sv_span_job_at(run, task, own->open.items[i]);

			visit(&job, latest_on_thread(&run->track_store.tracks.items[track]),
			      context);
		}
	}
}

const struct sv_span_ref *sv_span_of_job(const struct sv_run *run, const struct sv_job *job)
{
	if (!is_span_task(run, job->task))
		return NULL;

	const struct sv_span_task *own = &run->span_tasks.items[job->task];

	return &own->spans.items[job->number - 1 - own->retired].ref;
}

bool sv_is_recorded_job(const struct sv_run *run, const struct sv_job *job)
{
	const struct sv_span_ref *span = job->task == SV_NONE ? NULL : sv_span_of_job(run, job);

	return span && sv_timing_of_span(run, *span);
}

const struct sv_job *sv_job_of_span(const struct sv_run *run, struct sv_span_ref ref,
				    struct sv_job *copy)
{
	const struct sv_span span = sv_track_store_span(&run->track_store, ref);
	const uint32_t index = sv_idmap_find(&run->task_of_span_name, span.name);
	const struct sv_stored_task *task = index == SV_NONE ? NULL : sv_run_task(run, index);

	for (size_t i = task ? sv_stored_job_seek(task, span.start_ns) : 0;
	     task && i < task->jobs.count && sv_stored_job(task, i).release_ns == span.start_ns;
	     i++) {
		const struct sv_span_ref *own =
			sv_span_of_job(run, sv_run_job_at(run, index, (uint32_t)i, copy));

		if (own->track == ref.track && own->span == ref.span)
			return copy;
	}
	return NULL;
}

/* A trace's own deadlines say what is normal, even if few jobs meet them. */
static int fitness(const struct sv_job *job)
{
	const bool in_time = !sv_judge(job, SV_UNKNOWN).missed;

	return job->status != SV_JOB_FINISHED
		       ? 0
		       : 1 + in_time + (in_time && job->deadline_ns != SV_UNKNOWN);
}

static bool find_typical(const struct sv_stored_task *task, struct sv_sampling sampling,
			 struct sv_job *typical)
{
	struct sv_times times = { 0 };
	int64_t median_ns = 0;
	int best = 1;
	bool ok = true;

	for (size_t nth = 0; ok && nth < sampling.count; nth++) {
		const struct sv_job job = sv_stored_job(task, sv_sampled_index(sampling, nth));

		if (fitness(&job) > best) {
			best = fitness(&job);
			times.list.count = 0;
		}
		ok = fitness(&job) < best || SV_APPEND(times.list, job.end_ns - job.release_ns);
	}
	if (ok && !times.list.count)
		typical->number = SV_NONE;
	else
		ok = ok && sv_times_quantile(&times, SV_MEDIAN, &median_ns);
	for (size_t nth = 0; ok && typical->number == SV_NO_JOB; nth++) {
		const struct sv_job job = sv_stored_job(task, sv_sampled_index(sampling, nth));

		if (fitness(&job) == best && job.end_ns - job.release_ns == median_ns)
			*typical = job;
	}
	sv_times_free(&times);
	return ok;
}

bool sv_find_typical_span_job(struct sv_run *run, uint32_t index, const struct sv_job **typical)
{
	struct sv_job *kept = &run->span_tasks.items[index].typical;
	const struct sv_stored_task *task = sv_run_task(run, index);

	if (kept->number == SV_NO_JOB &&
	    !find_typical(task, sv_sampling_for_median(run, index), kept))
		return false;
	*typical = kept->number == SV_NONE ? NULL : kept;
	return true;
}

static bool renew_typical(void *self, size_t task)
{
	struct sv_run *run = self;
	const struct sv_job *typical;

	run->span_tasks.items[task].typical.number = SV_NO_JOB;
	return !is_span_task(run, (uint32_t)task) ||
	       sv_find_typical_span_job(run, (uint32_t)task, &typical);
}

bool sv_renew_typical_span_jobs(struct sv_run *run)
{
	return sv_for_each(run->span_tasks.count, (size_t)run->registry.info.records, renew_typical,
			   run);
}

/* Nothing has grown in a recorded job that is no longer than the typical one. */
const struct sv_span_ref *sv_typical_span(const struct sv_run *run, const struct sv_job *job,
					  const struct sv_job *typical)
{
	const struct sv_span_ref *span = typical ? sv_span_of_job(run, typical) : NULL;

	return span && typical->end_ns - typical->release_ns >= job->end_ns - job->release_ns &&
			       sv_timing_of_span(run, *span)
		       ? NULL
		       : span;
}

void sv_span_jobs_free(struct sv_run *run)
{
	for (size_t i = 0; i < run->span_tasks.count; i++) {
		free(run->span_tasks.items[i].spans.items);
		free(run->span_tasks.items[i].open.items);
		sv_idmap_free(&run->span_tasks.items[i].carried_numbers);
	}
	free(run->span_tasks.items);
	free(run->span_meanings.items);
	sv_idmap_free(&run->task_of_span_name);
}
