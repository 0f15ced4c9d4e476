/* Reads a Linux trace in one pass. It starts again only if the lines must be sorted. */
#include "formats/kernel/reader.h"

#include "formats/kernel/sorter.h"
#include "linux/history.h"
#include "linux/inconclusive.h"
#include "linux/push.h"

#include <stdlib.h>

enum {
	RECORDS_A_STEP = 4096,
};

enum phase {
	READING,
	COLLECTING,
	ENDING,
	ENDED,
};

struct reader {
	struct sv_input *input;
	const struct sv_read_settings *settings;
	const struct sv_kernel_decoder *decoder;
	void *decoding; /* the decoder's state */
	struct sv_kernel_sorter sorter;
	struct sv_linux_kernel kernel;

	enum phase phase;
	bool sorted;
	bool origin_given;
	int64_t origin_ns, latest_ns;
	struct sv_warnings warnings;
};

void *sv_kernel_open(const struct sv_kernel_decoder *decoder, struct sv_input *input,
		     const struct sv_read_settings *settings, struct sv_error *error)
{
	struct reader *reader = sv_allocate(sizeof(*reader), error);

	if (!reader)
		return NULL;
	*reader = (struct reader){ input, settings, decoder, decoder->open(input, settings, error),
				   .origin_ns = SV_UNKNOWN };
	if (reader->decoding)
		return reader;
	free(reader);
	return NULL;
}

void sv_kernel_close(void *self)
{
	struct reader *reader = self;

	sv_linux_kernel_clear(&reader->kernel);
	sv_kernel_sorter_free(&reader->sorter);
	reader->decoder->close(reader->decoding);
	free(reader);
}

static enum sv_step fail(const struct reader *reader, struct sv_error *error)
{
	sv_error_locate(error, reader->input->name);
	return SV_STEP_FAILED;
}

static void add_notes(struct reader *reader)
{
	const struct sv_linux_counts *counts = &reader->kernel.counts;
	struct sv_warning_list *warnings = reader->settings->warnings;

	if (counts->surprises)
		sv_warn(warnings, SV_WARN_NOTE,
			"%s %s away from a thread that was not known to run: events were filtered "
			"out or lost, so run times may be wrong",
			sv_count(counts->surprises).text,
			sv_plural(counts->surprises, "switch is", "switches are"));
	if (counts->unflagged_wakers && counts->jobs && reader->settings->keeps_schedule)
		sv_warn(warnings, SV_WARN_NOTE,
			"the lines have no flags, so a timer's wake-up may be put down to the thread "
			"that it interrupted");
}

static enum sv_step end(struct reader *reader)
{
	reader->phase = ENDED;
	reader->decoder->add_warnings(reader->decoding, &reader->warnings);
	sv_linux_warn_of_jobs(&reader->kernel, reader->settings->warnings);
	add_notes(reader);
	return SV_STEP_END;
}

static enum sv_step restart(struct reader *reader, enum phase phase, struct sv_error *error)
{
	sv_linux_kernel_clear(&reader->kernel);
	if (!reader->sorted) {
		sv_input_rewind(reader->input);

		void *fresh = reader->decoder->open(reader->input, reader->settings, error);

		if (!fresh)
			return fail(reader, error);
		reader->decoder->close(reader->decoding);
		reader->decoding = fresh;
	}
	reader->sorter.given = 0;
	reader->latest_ns = 0;
	reader->phase = phase;
	return SV_STEP_RESTART;
}

static enum sv_step collect(struct reader *reader, struct sv_error *error)
{
	struct sv_linux_event event;
	const enum sv_step step = reader->decoder->next(reader->decoding, &event, error);

	if (step == SV_STEP_MORE && !sv_kernel_sorter_add(&reader->sorter, &event)) {
		sv_fail_memory(error);
		return fail(reader, error);
	}
	if (step != SV_STEP_END)
		return step;
	sv_kernel_sorter_sort(&reader->sorter);
	reader->sorted = true;
	reader->phase = READING;
	return SV_STEP_MORE;
}

static void set_options(struct reader *reader)
{
	const struct sv_kernel_stats stats = reader->decoder->stats(reader->decoding);

	reader->kernel.options =
		(struct sv_linux_options){ reader->settings->find_params,
					   reader->settings->params_context, stats.processors,
					   stats.may_start_late, stats.counts_offline };
}

/* Only a list of the records needs them all in order. */
static bool must_sort(const struct reader *reader, const struct sv_linux_event *event)
{
	const struct sv_read_settings *settings = reader->settings;

	return (settings->keeps_schedule && !settings->following) || reader->origin_given ||

	       !sv_linux_can_come_late(&reader->kernel, event, event->time_ns - reader->origin_ns);
}

static enum sv_step read_one(struct reader *reader, struct sv_error *error)
{
	struct sv_linux_kernel *kernel = &reader->kernel;
	struct sv_linux_event event;
	const enum sv_step step = !reader->sorted
					  ? reader->decoder->next(reader->decoding, &event, error)
				  : sv_kernel_sorter_next(&reader->sorter, &event) ? SV_STEP_MORE
										   : SV_STEP_END;

	if (step != SV_STEP_MORE && step != SV_STEP_END)
		return step;
	if (step == SV_STEP_END) {
		reader->phase = ENDING;
		return SV_STEP_MORE;
	}

	const int64_t stamp_ns = event.time_ns;

	if (stamp_ns < reader->latest_ns && must_sort(reader, &event)) {
		return restart(reader, COLLECTING, error);
	}
	reader->latest_ns = sv_max(reader->latest_ns, stamp_ns);
	if (!reader->origin_given && stamp_ns != reader->origin_ns && !reader->kernel.begun) {
		kernel->tracker->registry->info.origin_ns = reader->origin_ns = stamp_ns;
		if (reader->settings->windowed)
			return restart(reader, READING, error);
	}
	if (!kernel->begun)
		set_options(reader);
	if (stamp_ns - SV_TIME_LIMIT_NS >= reader->origin_ns)
		sv_error_set(error, SV_ERROR_INPUT,
			     "its time is too far from the start of the trace");
	else if (sv_linux_push(kernel, &event, stamp_ns - reader->origin_ns, error))
		return SV_STEP_MORE;
	return sv_input_fail_at(reader->input,
				reader->decoder->streams ? event.position : SV_UNKNOWN, error);
}

static void set_trace_info(const struct reader *reader, struct sv_trace_info *info)
{
	const struct sv_kernel_stats stats = reader->decoder->stats(reader->decoding);
	const struct sv_linux_counts *counts = &reader->kernel.counts;
	const bool out_of_order = reader->sorted || reader->phase == COLLECTING;

	/* Until the input ends, the tracker is given no job that could still change. */
	info->stream = (struct sv_stream_status){
		.needs_whole_input = out_of_order || !reader->decoder->streams,
		.out_of_order = out_of_order,
		.provisional = reader->phase >= ENDING
				       ? "the input ended before its thread's next job"
				       : NULL,
	};
	info->records = stats.events + stats.damaged;
	info->skipped_records = stats.damaged;
	info->lost_events = stats.lost_events;
	info->hides_running = !counts->switches;
	info->hides_frequency = !counts->frequencies;
	info->hides_sleep = !counts->idles;
}

static void attach(struct reader *reader, struct sv_tracker *tracker)
{
	reader->kernel.tracker = reader->kernel.output.tracker = tracker;
}

enum sv_step sv_kernel_track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	enum sv_step step = SV_STEP_MORE;

	attach(reader, tracker);
	if (reader->origin_ns == SV_UNKNOWN && tracker->registry->info.origin_imposed) {
		reader->origin_ns = tracker->registry->info.origin_ns;
		reader->origin_given = true;
	}
	/* The reader of a file that carries this one has its own use for the track store. */
	tracker->track_store->grows = !reader->origin_given;
	if (reader->phase == ENDING)
		return sv_linux_finish_step(&reader->kernel) ? SV_STEP_MORE : end(reader);
	if (reader->phase == ENDED)
		return SV_STEP_END;
	for (int i = 0; i < RECORDS_A_STEP && step == SV_STEP_MORE && reader->phase != ENDING; i++)
		step = reader->phase == COLLECTING ? collect(reader, error)
						   : read_one(reader, error);
	set_trace_info(reader, &tracker->registry->info);
	return step;
}

void sv_kernel_flush(void *self, struct sv_tracker *tracker)
{
	struct reader *reader = self;

	attach(reader, tracker);
	while (sv_linux_finish_step(&reader->kernel))
		;
	sv_linux_publish(&reader->kernel);
	sv_kernel_sorter_free(&reader->sorter);
}

/* With no schedule, nothing looks at names or standings before the end. */
bool sv_kernel_publish(void *self, struct sv_tracker *tracker, int64_t forget_before_ns,
		       struct sv_error *error)
{
	struct reader *reader = self;

	(void)forget_before_ns;
	attach(reader, tracker);
	if (reader->settings->keeps_schedule && !reader->kernel.finished)
		sv_linux_publish(&reader->kernel);
	return !tracker->out_of_memory || sv_fail_memory(error);
}

bool sv_kernel_trial_flush(void *self, struct sv_tracker *copy)
{
	const struct sv_linux_kernel *kernel = &((struct reader *)self)->kernel;

	return !kernel->options.find_params || ((struct reader *)self)->phase != READING ||
	       sv_linux_trial_flush_jobs(kernel, copy);
}

enum sv_step sv_kernel_next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_linux_event event;

	if (reader->phase == ENDED)
		return SV_STEP_END;

	const enum sv_step step = reader->decoder->next(reader->decoding, &event, error);

	if (step != SV_STEP_MORE)
		return step == SV_STEP_END ? end(reader) : step;
	if (reader->origin_ns == SV_UNKNOWN)
		reader->origin_ns = event.time_ns;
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

const struct sv_warnings *sv_kernel_warnings(const void *self)
{
	return &((const struct reader *)self)->warnings;
}
