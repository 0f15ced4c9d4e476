#include "load/preview.h"

#include <stdlib.h>
#include <string.h>

/* What it takes to get something of a task out of the store again. */
struct sv_loan {
	enum {
		SLICE,
		JOB,
		COUNTER,
		POINT
	} kind;
	uint32_t task;
	union {
		uint32_t cpu, job;
		struct sv_stored_point_event point;
		struct {
			enum sv_counter_kind kind;
			size_t count;
			struct sv_series_point last;
		} counter; /* as it was before */
	};
};

#define TELL(sink, call, fact) (!(sink).call || (sink).call((sink).self, fact))
#define TELL_BOTH(preview, call, fact)                                                             \
	(TELL((preview)->tracker->sinks[0], call, fact) &&                                         \
	 TELL((preview)->tracker->sinks[1], call, fact))

static bool lend_record(void *self, const struct sv_record_note *note)
{
	return TELL_BOTH((struct sv_preview *)self, record, note);
}

static bool lend_sample(void *self, const struct sv_sample *sample)
{
	return TELL_BOTH((struct sv_preview *)self, sample, sample);
}

static bool lend_slice(void *self, const struct sv_slice *slice)
{
	struct sv_preview *preview = self;

	return TELL_BOTH(preview, slice, slice) &&
	       SV_APPEND(preview->loans, (struct sv_loan){ SLICE, slice->task, .cpu = slice->cpu });
}

static bool lend_job(void *self, const struct sv_job *job)
{
	struct sv_preview *preview = self;
	const struct sv_stored_task *task = &preview->store->tasks.items[job->task];
	const size_t count = task->jobs.count;

	return TELL_BOTH(preview, job, job) &&
	       (task->jobs.count == count ||
		SV_APPEND(preview->loans, (struct sv_loan){ JOB, job->task, .job = job->number }));
}

static bool lend_counter(void *self, const struct sv_counter *counter)
{
	struct sv_preview *preview = self;

	if ((int)counter->kind >= SV_TASK_COUNTERS)
		return true;

	const struct sv_series *series =
		&preview->store->tasks.items[counter->owner].counters[counter->kind];
	struct sv_loan loan = { COUNTER, counter->owner,
				.counter = { .kind = counter->kind,
					     .count = series->points.count } };

	if (loan.counter.count)
		loan.counter.last = sv_series_point(series, loan.counter.count - 1);
	return SV_APPEND(preview->loans, loan) && TELL_BOTH(preview, counter, counter);
}

static bool lend_point(void *self, const struct sv_point_event *point)
{
	struct sv_preview *preview = self;

	return point->task == SV_NONE ||
	       (TELL_BOTH(preview, point, point) &&
		SV_APPEND(preview->loans, (struct sv_loan){ POINT, point->task,
							    .point = { point->time_ns, point->kind,
								       point->where } }));
}

static bool trial_flush(const struct sv_reader *reader, const struct sv_tracker *tracker,
			const struct sv_sink *sink, struct sv_track_store *track_store)
{
	struct sv_tracker copy;
	bool ok = sv_tracker_copy(&copy, tracker, sink);

	copy.track_store = track_store;
	ok = ok && (!reader->state || !reader->format->trial_flush ||
		    reader->format->trial_flush(reader->state, &copy));
	if (ok)
		sv_tracker_finish(&copy);
	ok = ok && !copy.out_of_memory;
	sv_tracker_free(&copy);
	return ok;
}

bool sv_trial_flush(const struct sv_reader *reader, const struct sv_tracker *tracker,
		    const struct sv_sink *sink)
{
	const int64_t end_ns = tracker->registry->info.end_ns;
	const bool ok = trial_flush(reader, tracker, sink, NULL);

	tracker->registry->info.end_ns = end_ns;
	return ok;
}

static bool note_before(struct sv_preview *preview, const struct sv_tracker *tracker)
{
	const struct sv_accumulator *accumulator = preview->accumulator;

	preview->records_before = sv_log_count(&preview->store->log);
	preview->samples_before = preview->store->samples.count;
	preview->end_before_ns = tracker->registry->info.end_ns;
	preview->lent_spans.count = 0;
	for (size_t i = 0; i < tracker->track_store->tracks.count; i++)
		if (!SV_APPEND(preview->lent_spans,
			       tracker->track_store->tracks.items[i].spans.count))
			return false;
	return SV_EXTEND(preview->store->tasks, tracker->registry->tasks.count) &&
	       sv_accumulator_refresh(preview->accumulator) &&
	       SV_COPY(preview->tasks_before, accumulator->tasks) &&
	       SV_COPY(preview->cpus_before, accumulator->cpus) &&
	       SV_COPY(preview->types_before, accumulator->types);
}

bool sv_preview_add(struct sv_preview *preview, const struct sv_reader *reader,
		    const struct sv_tracker *tracker, struct sv_accumulator *accumulator,
		    struct sv_store *store)
{
	const struct sv_track_store *track_store = tracker->track_store;

	if (preview->tracker)
		return true;
	preview->accumulator = accumulator;
	preview->store = store;
	if (!note_before(preview, tracker))
		return false;
	preview->tracker = tracker;

	const bool ok =
		trial_flush(reader, tracker,
			    &(struct sv_sink){ preview, .record = lend_record, .slice = lend_slice,
					       .job = lend_job, .counter = lend_counter,
					       .point = lend_point, .sample = lend_sample },
			    tracker->track_store) &&
		SV_EXTEND(preview->lent_spans, track_store->tracks.count);

	for (size_t i = 0; i < preview->lent_spans.count; i++)
		preview->lent_spans.items[i] =
			track_store->tracks.items[i].spans.count - preview->lent_spans.items[i];
	return ok;
}

/* Its arrays may have moved. */
static void restore_task(struct sv_task_accumulator *task, struct sv_task_accumulator before)
{
	task->samples.count = before.samples.count;
	task->flags.count = before.flags.count;
	before.samples = task->samples;
	before.flags = task->flags;
	*task = before;
}

#define REMOVE(array, at)                                                                          \
	memmove((at), (at) + 1, (size_t)((array).items + --(array).count - (at)) * sizeof(*(at)))

/* Jobs and marks have been sorted in since, but seldom far from the end. */
static void take_back(struct sv_store *store, const struct sv_loan *loan)
{
	struct sv_stored_task *task = &store->tasks.items[loan->task];

	if (loan->kind == SLICE) {
		sv_lane_drop_last(&task->lane);
		sv_lane_drop_last(&store->cpus.items[loan->cpu].lane);
	} else if (loan->kind == JOB) {
		struct sv_job *job = &task->jobs.items[task->jobs.count - 1];

		while (job->number != loan->job)
			job--;
		sv_store_number_slices(store, job, SV_NO_JOB);
		REMOVE(task->jobs, job);
	} else if (loan->kind == POINT) {
		struct sv_stored_point_event *point =
			&task->points.list.items[task->points.list.count - 1];

		while (point->time_ns != loan->point.time_ns)
			point--;
		REMOVE(task->points.list, point);
	} else {
		struct sv_series *series = &task->counters[loan->counter.kind];

		sv_series_truncate(series, loan->counter.count - (loan->counter.count > 0));
		if (loan->counter.count)
			sv_series_set(series, loan->counter.last.time_ns, loan->counter.last.value);
	}
}

/* The lent ones are those whose end the tracker has yet to pass. */
static void take_back_spans(struct sv_track_store *track_store, uint32_t index, size_t count,
			    int64_t now_ns)
{
	const struct sv_track *track = &track_store->tracks.items[index];

	for (size_t i = track->spans.count; count && i-- > 0;) {
		if (track->spans.items[i].stop_ns >= now_ns) {
			sv_track_store_cancel_closed(track_store,
						     (struct sv_span_ref){ index, (uint32_t)i });
			count--;
		}
	}
}

void sv_preview_withdraw(struct sv_preview *preview)
{
	const struct sv_tracker *tracker = preview->tracker;
	struct sv_accumulator *accumulator = preview->accumulator;

	if (!tracker)
		return;
	for (size_t i = 0; i < preview->tasks_before.count; i++)
		if (!tracker->registry->tasks.items[i].jobs_are_spans)
			restore_task(&accumulator->tasks.items[i], preview->tasks_before.items[i]);
	for (size_t i = 0; i < preview->cpus_before.count; i++)
		accumulator->cpus.items[i] = preview->cpus_before.items[i];
	for (size_t i = 0; i < preview->types_before.count; i++)
		accumulator->types.items[i] = preview->types_before.items[i];
	while (preview->loans.count)
		take_back(preview->store, &preview->loans.items[--preview->loans.count]);
	for (uint32_t i = 0; i < preview->lent_spans.count; i++)
		take_back_spans(tracker->track_store, i, preview->lent_spans.items[i],
				tracker->now_ns);
	sv_log_truncate(&preview->store->log, preview->records_before);
	preview->store->samples.count = preview->samples_before;
	tracker->registry->info.end_ns = preview->end_before_ns;
	preview->tracker = NULL;
}

void sv_preview_free(struct sv_preview *preview)
{
	free(preview->loans.items);
	free(preview->lent_spans.items);
	free(preview->tasks_before.items);
	free(preview->cpus_before.items);
	free(preview->types_before.items);
	*preview = (struct sv_preview){ 0 };
}
