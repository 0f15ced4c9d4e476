#include "formats/kernel/reader.h"

#include "formats/kernel/batch.h"
#include "input/pipeline.h"
#include "input/sorter.h"
#include "linux/inconclusive.h"
#include "linux/jobs.h"
#include "linux/losses.h"
#include "linux/push.h"

#include <stdlib.h>

enum {
	EVENTS_A_STEP = 4096,
	/* trace_pipe gives an event late if it was still being written when a later one was read.
	 */
	RECENT_NS = 100000000,
};

enum phase {
	REWOUND, /* the decoder is still that of the last pass */
	READING,
	ENDING,
	ENDED,
};

/* A record of the sorter. */
struct held_event {
	int64_t time_ns, number;
	struct sv_linux_event *event; /* one allocation, with its texts */
};

struct reader {
	struct sv_input *input;
	const struct sv_read_settings *settings;
	const struct sv_kernel_decoder *decoder;
	void *decoding; /* the decoder's state */
	struct sv_kernel_batch batches[2];
	struct sv_pipeline pipeline;

	/* The rest belongs to the caller's thread, which takes the batches. */
	struct sv_kernel_stats stats; /* as of the batch that was last taken */
	bool lost_start;              /* of the input, likewise */
	int64_t failed_at;            /* the position of an event that could not be pushed */
	struct sv_kernel_host host;
	struct sv_sorter sorter;
	struct sv_linux_kernel kernel;
	struct sv_idmap untraced; /* processors; like the sorter's hold, it outlasts a restart */

	enum phase phase;
	int64_t origin_ns;
	int64_t held;     /* events, ever */
	int64_t moved_ns; /* the most that a late event had to be moved */
};

void sv_kernel_set_host(void *self, struct sv_kernel_host host)
{
	((struct reader *)self)->host = host;
}

static void drop_held(struct sv_sorter *sorter)
{
	const struct held_event *held = sorter->records;

	for (size_t i = sorter->taken; i < sorter->count; i++)
		free(held[i].event);
	sv_sorter_clear(sorter);
}

void sv_kernel_rewind(void *self)
{
	struct reader *reader = self;

	sv_pipeline_stop(&reader->pipeline);
	drop_held(&reader->sorter);
	sv_linux_kernel_clear(&reader->kernel);
	reader->stats = (struct sv_kernel_stats){ 0 };
	reader->phase = REWOUND;
	reader->origin_ns = SV_UNKNOWN;
}

void sv_kernel_close(void *self)
{
	struct reader *reader = self;

	sv_kernel_rewind(reader);
	reader->decoder->close(reader->decoding);
	for (size_t i = 0; i < SV_COUNT(reader->batches); i++)
		free(reader->batches[i].texts.items);
	sv_idmap_free(&reader->untraced);
	free(reader);
}

static bool renew_decoder(struct reader *reader, struct sv_error *error)
{
	if (reader->decoder->rewind) {
		reader->decoder->rewind(reader->decoding);
	} else {
		void *fresh = reader->decoder->open(reader->input, reader->settings, error);

		if (!fresh)
			return false;
		reader->decoder->close(reader->decoding);
		reader->decoding = fresh;
	}
	reader->phase = READING;
	return true;
}

static void add_notes(struct reader *reader)
{
	const struct sv_linux_counts *counts = &reader->kernel.counts;
	struct sv_warning_list *warnings = reader->settings->warnings;

	if (reader->moved_ns)
		sv_warn(warnings, SV_WARN_INCONCLUSIVE,
			"an event came late once the start of the pipe was no longer kept, so its "
			"time is up to %s too late; raise --keep, or follow a file",
			sv_duration(reader->moved_ns).text);
	if (counts->unexpected_switches)
		sv_warn(warnings, SV_WARN_NOTE,
			"%s %s away from a thread that was not known to run: events were filtered "
			"out or lost, so run times may be wrong",
			sv_count(counts->unexpected_switches).text,
			sv_plural(counts->unexpected_switches, "switch is", "switches are"));
	if (counts->unflagged_wakers && counts->jobs && reader->settings->keeps_schedule)
		sv_warn(warnings, SV_WARN_NOTE,
			"the events have no flags, so a timer's wake-up may be put down to the thread "
			"that it interrupted");
}

static enum sv_step end(struct reader *reader)
{
	struct sv_warning_list *warnings = reader->settings->warnings;
	const size_t first = warnings->list.count;

	reader->phase = ENDED;
	reader->decoder->add_warnings(reader->decoding, warnings);
	sv_linux_warn_of_jobs(&reader->kernel, warnings);
	add_notes(reader);
	/* In a host's file, the input has a name and lines of its own. */
	for (size_t i = first; i < warnings->list.count; i++)
		warnings->list.items[i].file = reader->input->name;
	return SV_STEP_END;
}

struct sv_kernel_stats sv_kernel_stats(const void *self)
{
	const struct reader *reader = self;

	return reader->phase == REWOUND ? (struct sv_kernel_stats){ 0 }
					: reader->decoder->stats(reader->decoding);
}

static void set_options(struct reader *reader)
{
	const struct sv_read_settings *settings = reader->settings;
	const struct sv_kernel_stats stats = reader->stats;

	reader->kernel.options = (struct sv_linux_options){
		settings->find_params, settings->params_context, stats.processors,
		stats.may_start_late, stats.counts_offline, settings->following,
		/* A host's chains are of its own events. */
		reader->host.self ? NULL : &settings->chains, &reader->untraced
	};
}

/* Takes the time of the first event. False if the sinks were started with another origin, and have
 * a window that depends on it. */
static bool begin(struct reader *reader, int64_t first_ns)
{
	struct sv_trace_info *info = &reader->kernel.tracker->registry->info;
	const int64_t assumed_ns = info->origin_ns;

	set_options(reader);
	info->origin_ns = reader->origin_ns = sv_min(first_ns, reader->host.earliest_ns);
	return info->origin_ns == assumed_ns || !reader->settings->windowed;
}

static inline bool give(struct reader *reader, const struct sv_linux_event *event, int64_t time_ns,
			struct sv_error *error)
{
	const struct sv_kernel_host *host = &reader->host;
	const struct sv_kernel_decoder *decoder = reader->decoder;

	return (!host->catch_up || host->catch_up(host->self, time_ns, error)) &&
	       (!decoder->take ||
		decoder->take(reader->decoding, event, time_ns, reader->kernel.tracker, error)) &&
	       (event->kind == SV_LINUX_FOREIGN ||
		sv_linux_push(&reader->kernel, event, time_ns, error));
}

static inline enum sv_step push(struct reader *reader, const struct sv_linux_event *event,
				struct sv_error *error)
{
	if (reader->origin_ns == SV_UNKNOWN && !begin(reader, event->time_ns))
		return SV_STEP_RESTART;
	if (event->time_ns - SV_TIME_LIMIT_NS >= reader->origin_ns)
		sv_error_set(error, SV_ERROR_INPUT,
			     "its time is too far from the start of the trace");
	else if (give(reader, event, event->time_ns - reader->origin_ns, error))
		return SV_STEP_MORE;
	reader->failed_at = reader->decoder->streams ? event->position : SV_UNKNOWN;
	return SV_STEP_FAILED;
}

static enum sv_step push_released(struct reader *reader, struct sv_error *error)
{
	const struct held_event *held;
	enum sv_step step = SV_STEP_MORE;

	for (int i = 0;
	     i < EVENTS_A_STEP && step == SV_STEP_MORE && (held = sv_sorter_take(&reader->sorter));
	     i++) {
		step = push(reader, held->event, error);
		free(held->event);
	}
	return step;
}

static bool hold(struct reader *reader, const struct sv_linux_event *event, struct sv_error *error)
{
	struct sv_linux_event *copy = sv_kernel_copy_event(event);
	struct held_event *held = copy ? sv_sorter_add(&reader->sorter, event->time_ns) : NULL;

	if (!held) {
		free(copy);
		return sv_fail_memory(error);
	}
	*held = (struct held_event){ event->time_ns, reader->held++, copy };
	return true;
}

/* A pipe whose start is lost cannot be read again. An event that is only slightly late is then
 * moved to the watermark, and recent events are held from there on. */
static bool move_late_event(struct reader *reader, struct sv_linux_event *event)
{
	struct sv_sorter *sorter = &reader->sorter;

	if (!reader->lost_start || sorter->latest_ns - event->time_ns > RECENT_NS)
		return false;
	reader->moved_ns = sv_max(reader->moved_ns, sorter->watermark_ns - event->time_ns);
	event->time_ns = sorter->watermark_ns;
	sorter->hold = SV_HOLD_RECENT;
	return true;
}

static enum sv_step take(struct reader *reader, struct sv_linux_event *event,
			 struct sv_error *error)
{
	struct sv_sorter *sorter = &reader->sorter;

	if (sv_sorter_is_late(sorter, event->time_ns) && !move_late_event(reader, event)) {
		sv_sorter_hold_more(sorter, event->time_ns);
		return SV_STEP_RESTART;
	}
	return sv_sorter_passes(sorter, event->time_ns) ? push(reader, event, error)
							: sv_step_of(hold(reader, event, error));
}

static enum sv_step fill_batch(void *self, unsigned index, struct sv_error *error)
{
	struct reader *reader = self;

	return sv_kernel_batch_fill(&reader->batches[index], reader->decoder, reader->decoding,
				    error);
}

static bool sync_stages(void *self, unsigned index, struct sv_error *error)
{
	struct reader *reader = self;

	(void)error;
	reader->stats = reader->batches[index].stats;
	reader->lost_start = reader->input->source.lost_start;
	return true;
}

/* Pushes what need no longer be held, now that decoding has come out as `outcome`. */
static enum sv_step release(struct reader *reader, enum sv_step outcome, struct sv_error *error)
{
	struct sv_sorter *sorter = &reader->sorter;

	if (outcome == SV_STEP_FAILED)
		return SV_STEP_MORE;
	if (reader->lost_start && sorter->hold == SV_HOLD_UNTIL_PAUSE)
		sorter->hold = SV_HOLD_RECENT;
	sv_sorter_release(sorter, outcome);
	return push_released(reader, error);
}

static enum sv_step take_batch(void *self, unsigned index, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_kernel_batch *batch = &reader->batches[index];
	enum sv_step step = SV_STEP_MORE;

	for (size_t i = 0; i < batch->count && step == SV_STEP_MORE; i++)
		step = take(reader, &batch->events[i], error);
	return step == SV_STEP_MORE ? release(reader, batch->outcome, error) : step;
}

/* Takes each event as it comes, which saves copying its texts. */
static enum sv_step take_directly(struct reader *reader, struct sv_error *error)
{
	enum sv_step outcome = SV_STEP_MORE, step = SV_STEP_MORE;

	reader->lost_start = reader->input->source.lost_start;
	for (int i = 0; i < EVENTS_A_STEP && step == SV_STEP_MORE; i++) {
		struct sv_linux_event event;

		outcome = reader->decoder->next(reader->decoding, &event, error);
		if (outcome != SV_STEP_MORE)
			break;
		if (!reader->stats.events)
			reader->stats = reader->decoder->stats(reader->decoding);
		step = take(reader, &event, error);
	}
	reader->stats = reader->decoder->stats(reader->decoding);
	if (step == SV_STEP_MORE)
		step = release(reader, outcome, error);
	return step == SV_STEP_MORE ? outcome : step;
}

static enum sv_step decode(struct reader *reader, struct sv_error *error)
{
	/* An input that is decoded in chunks has its other cores at work already. */
	const enum sv_step step = reader->input->chunk_decoder
					  ? take_directly(reader, error)
					  : sv_pipeline_step(&reader->pipeline, error);

	if (step == SV_STEP_END)
		reader->phase = ENDING;
	return step == SV_STEP_END ||
			       (step == SV_STEP_WAIT && sv_sorter_has_released(&reader->sorter))
		       ? SV_STEP_MORE
		       : step;
}

void *sv_kernel_open(const struct sv_kernel_decoder *decoder, struct sv_input *input,
		     const struct sv_read_settings *settings, struct sv_error *error)
{
	static const struct sv_pipeline_stages stages = { fill_batch, sync_stages, take_batch };
	struct reader *reader = sv_allocate(sizeof(*reader), error);

	if (!reader)
		return NULL;
	reader->input = input;
	reader->settings = settings;
	reader->decoder = decoder;
	reader->pipeline =
		(struct sv_pipeline){ &stages, reader, .reads_ahead = !input->source.lent };
	reader->host.earliest_ns = INT64_MAX;
	reader->sorter = sv_sorter_new(sizeof(struct held_event), RECENT_NS, SV_HOLD_NOTHING);
	reader->phase = READING;
	reader->origin_ns = SV_UNKNOWN;
	reader->decoding = decoder->open(input, settings, error);
	if (reader->decoding)
		return reader;
	free(reader);
	return NULL;
}

static void set_trace_info(const struct reader *reader, struct sv_trace_info *info)
{
	const struct sv_kernel_stats stats = reader->stats;
	const struct sv_linux_counts *counts = &reader->kernel.counts;
	const bool out_of_order = reader->sorter.hold == SV_HOLD_ALL;

	/* Until the input ends, the tracker is given no job that could still change. */
	info->stream = (struct sv_stream_status){
		.needs_whole_input = out_of_order || !reader->decoder->streams,
		.out_of_order = out_of_order,
		.closed = stats.closed,
		.provisional = reader->phase >= ENDING
				       ? "the input ended before its thread's next job"
				       : NULL,
	};
	info->records = stats.events + stats.damaged;
	info->skipped_records = stats.damaged;
	info->lost_events = stats.lost_events;
	info->hides_running = !counts->switches;
	info->dispatch_record = "sched_switch";
	info->hides_frequency = !counts->frequencies;
	info->hides_sleep = !counts->idles;
}

/* Only the end shows that a processor was not traced. The trace is then read again, if it can be.
 */
static enum sv_step finish(struct reader *reader, struct sv_error *error)
{
	const size_t known = reader->untraced.count;

	if (reader->kernel.finished)
		return end(reader);
	if (reader->kernel.begun && !reader->kernel.ended_threads &&
	    !reader->input->source.lost_start)
		sv_linux_find_untraced(&reader->kernel, &reader->untraced);
	return reader->untraced.count > known
		       ? SV_STEP_RESTART
		       : sv_step_of(sv_linux_finish_step(&reader->kernel, error));
}

static void attach(struct reader *reader, struct sv_tracker *tracker)
{
	reader->kernel.tracker = reader->kernel.output.tracker = tracker;
}

enum sv_step sv_kernel_track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	enum sv_step step = SV_STEP_END;

	if (reader->phase == REWOUND && !renew_decoder(reader, error))
		return SV_STEP_FAILED;
	attach(reader, tracker);
	reader->failed_at = SV_UNKNOWN;
	tracker->track_store->grows = !reader->host.self;
	if (sv_sorter_has_released(&reader->sorter))
		step = push_released(reader, error);
	else if (reader->phase == READING)
		step = decode(reader, error);
	else if (reader->phase == ENDING)
		step = finish(reader, error);
	set_trace_info(reader, &tracker->registry->info);
	return reader->failed_at == SV_UNKNOWN
		       ? step
		       : sv_input_fail_at(reader->input, reader->failed_at, error);
}

static bool publish(struct reader *reader, bool ended, struct sv_error *error)
{
	sv_linux_publish(&reader->kernel);
	return !reader->decoder->publish || reader->phase == REWOUND ||
	       reader->decoder->publish(reader->decoding, reader->kernel.tracker, ended, error);
}

bool sv_kernel_flush(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_sorter *sorter = &reader->sorter;
	enum sv_step step = SV_STEP_MORE;

	attach(reader, tracker);
	sv_pipeline_stop(&reader->pipeline);
	/* Recent events are few, but a user who gives up should not have to wait for all. */
	sv_sorter_release(sorter, sorter->hold == SV_HOLD_ALL ? SV_STEP_MORE : SV_STEP_END);
	while (step == SV_STEP_MORE && sorter->hold != SV_HOLD_ALL &&
	       sv_sorter_has_released(sorter))
		step = push_released(reader, error);
	drop_held(sorter);
	while (step != SV_STEP_FAILED && !reader->kernel.finished)
		step = sv_step_of(sv_linux_finish_step(&reader->kernel, error));
	return step != SV_STEP_FAILED && publish(reader, true, error);
}

/* With no schedule, nothing looks at names or kinds of task before the end. */
bool sv_kernel_publish(void *self, struct sv_tracker *tracker, int64_t forget_before_ns,
		       struct sv_error *error)
{
	struct reader *reader = self;

	(void)forget_before_ns;
	attach(reader, tracker);
	if (reader->settings->keeps_schedule && !reader->kernel.finished &&
	    !publish(reader, false, error))
		return false;
	return !tracker->out_of_memory || sv_fail_memory(error);
}

bool sv_kernel_trial_flush(void *self, struct sv_tracker *copy)
{
	const struct sv_linux_kernel *kernel = &((struct reader *)self)->kernel;

	return !sv_linux_may_have_jobs(kernel) || ((struct reader *)self)->phase != READING ||
	       sv_linux_trial_flush_jobs(kernel, copy);
}

enum sv_step sv_kernel_next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_linux_event event;

	if (reader->phase == ENDED)
		return SV_STEP_END;
	if (reader->phase == REWOUND && !renew_decoder(reader, error))
		return SV_STEP_FAILED;

	enum sv_step step;

	do
		step = reader->decoder->next(reader->decoding, &event, error);
	while (step == SV_STEP_MORE && event.kind == SV_LINUX_FACT);
	if (step != SV_STEP_MORE)
		return step == SV_STEP_END ? end(reader) : step;
	if (reader->origin_ns == SV_UNKNOWN)
		reader->origin_ns = sv_min(event.time_ns, reader->host.earliest_ns);
	if (!reader->decoder->describe(reader->decoding, record, error))
		return SV_STEP_FAILED;
	record->time_ns -= reader->origin_ns;
	return step;
}

bool sv_kernel_read_back(void *self, int64_t position, struct sv_record *record,
			 struct sv_error *error)
{
	struct reader *reader = self;

	if (!reader->decoder->read_back(reader->decoding, position, record, error))
		return false;
	record->time_ns -= reader->origin_ns;
	return true;
}
