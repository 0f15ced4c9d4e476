#include "load/preview.h"

#include <stdlib.h>
#include <string.h>

/* What it takes to get something of a task out of the store again. */
struct sv_loan {
	enum {
		SLICE,
		JOB,
		LEVEL,
		MARK
	} kind;
	uint32_t task;
	union {
		uint32_t cpu, job;
		struct sv_stored_mark mark;
		struct {
			enum sv_level_kind kind;
			size_t count;
			struct sv_point last;
		} level; /* as it was before */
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

static bool lend_amount(void *self, const struct sv_amount *amount)
{
	return TELL_BOTH((struct sv_preview *)self, amount, amount);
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

static bool lend_level(void *self, const struct sv_level *level)
{
	struct sv_preview *preview = self;

	if ((int)level->kind >= SV_TASK_LEVELS)
		return true;

	const struct sv_series *series =
		&preview->store->tasks.items[level->owner].levels[level->kind];
	struct sv_loan loan = { LEVEL, level->owner,
				.level = { .kind = level->kind, .count = series->points.count } };

	if (loan.level.count)
		loan.level.last = sv_series_point(series, loan.level.count - 1);
	return SV_APPEND(preview->loans, loan) && TELL_BOTH(preview, level, level);
}

static bool lend_mark(void *self, const struct sv_mark *mark)
{
	struct sv_preview *preview = self;

	return mark->task == SV_NONE ||
	       (TELL_BOTH(preview, mark, mark) &&
		SV_APPEND(preview->loans,
			  (struct sv_loan){ MARK, mark->task,
					    .mark = { mark->time_ns, mark->kind, mark->where } }));
}

static bool rehearse(const struct sv_reader *reader, const struct sv_tracker *tracker,
		     const struct sv_sink *sink, struct sv_book *book)
{
	struct sv_tracker copy;
	bool sound = sv_tracker_copy(&copy, tracker, sink);

	copy.book = book;
	sound = sound && (!reader->state || !reader->format->rehearse ||
			  reader->format->rehearse(reader->state, &copy));
	if (sound)
		sv_tracker_finish(&copy);
	sound = sound && !copy.out_of_memory;
	sv_tracker_free(&copy);
	return sound;
}

bool sv_rehearse_ending(const struct sv_reader *reader, const struct sv_tracker *tracker,
			const struct sv_sink *sink)
{
	const int64_t end_ns = tracker->roster->facts.end_ns;
	const bool sound = rehearse(reader, tracker, sink, NULL);

	tracker->roster->facts.end_ns = end_ns;
	return sound;
}

static bool note_before(struct sv_preview *preview, const struct sv_tracker *tracker)
{
	const struct sv_tally *tally = preview->tally;

	preview->records_before = sv_log_count(&preview->store->log);
	preview->amounts_before = preview->store->amounts.count;
	preview->end_before_ns = tracker->roster->facts.end_ns;
	preview->lent_spans.count = 0;
	for (size_t i = 0; i < tracker->book->tracks.count; i++)
		if (!SV_APPEND(preview->lent_spans, tracker->book->tracks.items[i].spans.count))
			return false;
	return SV_EXTEND(preview->store->tasks, tracker->roster->tasks.count) &&
	       sv_tally_settle(preview->tally) && SV_COPY(preview->tasks_before, tally->tasks) &&
	       SV_COPY(preview->cpus_before, tally->cpus) &&
	       SV_COPY(preview->types_before, tally->types);
}

bool sv_preview_add(struct sv_preview *preview, const struct sv_reader *reader,
		    const struct sv_tracker *tracker, struct sv_tally *tally,
		    struct sv_store *store)
{
	const struct sv_book *book = tracker->book;

	if (preview->tracker)
		return true;
	preview->tally = tally;
	preview->store = store;
	if (!note_before(preview, tracker))
		return false;
	preview->tracker = tracker;

	const bool sound =
		rehearse(reader, tracker,
			 &(struct sv_sink){ preview, .record = lend_record, .slice = lend_slice,
					    .job = lend_job, .level = lend_level, .mark = lend_mark,
					    .amount = lend_amount },
			 tracker->book) &&
		SV_EXTEND(preview->lent_spans, book->tracks.count);

	for (size_t i = 0; i < preview->lent_spans.count; i++)
		preview->lent_spans.items[i] =
			book->tracks.items[i].spans.count - preview->lent_spans.items[i];
	return sound;
}

/* Its arrays may have moved. */
static void restore_task(struct sv_task_tally *task, struct sv_task_tally before)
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
	} else if (loan->kind == MARK) {
		struct sv_stored_mark *mark = &task->marks.list.items[task->marks.list.count - 1];

		while (mark->time_ns != loan->mark.time_ns)
			mark--;
		REMOVE(task->marks.list, mark);
	} else {
		struct sv_series *series = &task->levels[loan->level.kind];

		sv_series_truncate(series, loan->level.count - (loan->level.count > 0));
		if (loan->level.count)
			sv_series_set(series, loan->level.last.time_ns, loan->level.last.value);
	}
}

/* The lent ones are those whose end the tracker has yet to pass. */
static void take_back_spans(struct sv_book *book, uint32_t index, size_t count, int64_t now_ns)
{
	const struct sv_track *track = &book->tracks.items[index];

	for (size_t i = track->spans.count; count && i-- > 0;) {
		if (track->spans.items[i].stop_ns >= now_ns) {
			sv_book_cancel_closed(book, (struct sv_span_ref){ index, (uint32_t)i });
			count--;
		}
	}
}

void sv_preview_withdraw(struct sv_preview *preview)
{
	const struct sv_tracker *tracker = preview->tracker;
	struct sv_tally *tally = preview->tally;

	if (!tracker)
		return;
	for (size_t i = 0; i < preview->tasks_before.count; i++)
		if (!tracker->roster->tasks.items[i].of_spans)
			restore_task(&tally->tasks.items[i], preview->tasks_before.items[i]);
	for (size_t i = 0; i < preview->cpus_before.count; i++)
		tally->cpus.items[i] = preview->cpus_before.items[i];
	for (size_t i = 0; i < preview->types_before.count; i++)
		tally->types.items[i] = preview->types_before.items[i];
	while (preview->loans.count)
		take_back(preview->store, &preview->loans.items[--preview->loans.count]);
	for (uint32_t i = 0; i < preview->lent_spans.count; i++)
		take_back_spans(tracker->book, i, preview->lent_spans.items[i], tracker->now_ns);
	sv_log_truncate(&preview->store->log, preview->records_before);
	preview->store->amounts.count = preview->amounts_before;
	tracker->roster->facts.end_ns = preview->end_before_ns;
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
