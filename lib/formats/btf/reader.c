/* Reads a BTF file as a stream, and falls back on sorting it if its times step back. */
#include "formats/btf/reader.h"

#include "base/unicode.h"
#include "formats/btf/decode.h"
#include "formats/btf/translate.h"
#include "input/pipeline.h"
#include "input/sorter.h"

#include <stdlib.h>

enum {
	RECORDS_A_STEP = 4096
};

struct batch {
	size_t count;
	struct sv_btf_entry entries[RECORDS_A_STEP];
};

struct reader {
	struct sv_btf_decoder decoder;
	struct batch batches[2];
	struct sv_pipeline pipeline;

	/* The rest is the second stage's. */
	const struct sv_read_settings *settings;
	struct sv_btf_system system;
	struct sv_sorter sorter;
	int64_t origin_ns;
	int64_t failed_at; /* the position of an entry that could not be translated */
	bool decoded, ended;
};

/* Only #timeScale is peculiar to BTF; with another of its headers, a record must follow. */
static enum sv_match probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	const char *at = head->at + sv_byte_order_mark_in(head->at, sv_window_left(head)), *newline;
	bool has_header = false;

	(void)error;
	for (; (newline = memchr(at, '\n', (size_t)(head->end - at))); at = newline + 1) {
		const struct sv_substring text = { at, (size_t)(newline - at) },
					  trimmed = sv_substring_trim(text);
		struct sv_substring value;
		struct sv_btf_line line;

		if (sv_btf_header(trimmed, "timeScale", &value))
			return SV_MATCH_YES;
		if (trimmed.length && *trimmed.at != '#')
			return has_header && sv_btf_parse(text, &line) ? SV_MATCH_YES : SV_MATCH_NO;
		has_header |= sv_btf_header(trimmed, "version", &value) ||
			      sv_btf_header(trimmed, "creator", &value);
	}
	/* Reading it says what to do about lines that end with CR alone. */
	if (*at == '#' &&
	    memmem(at, (size_t)(head->end - at), "\r#timeScale ", strlen("\r#timeScale ")))
		return SV_MATCH_YES;
	return has_header && !enough ? SV_MATCH_UNDECIDED : SV_MATCH_NO;
}

static enum sv_step fill(void *self, unsigned index, struct sv_error *error)
{
	struct reader *reader = self;
	struct batch *batch = &reader->batches[index];
	enum sv_step step = SV_STEP_MORE;
	size_t count = 0;

	while (count < RECORDS_A_STEP &&
	       (step = sv_btf_next(&reader->decoder, &batch->entries[count], error)) ==
		       SV_STEP_MORE)
		count++;
	batch->count = count;
	return step;
}

/* The registry gets the decoder's types in their order, so that both number them alike. */
static bool sync_stages(void *self, unsigned batch, struct sv_error *error)
{
	struct reader *reader = self;
	const struct sv_btf_decoder *decoder = &reader->decoder;
	struct sv_registry *registry = reader->system.tracker->registry;

	(void)batch;
	registry->info.records = decoder->usable + decoder->damaged;
	registry->info.skipped_records = decoder->damaged;
	for (size_t i = registry->types.list.count; i < decoder->types.list.count; i++) {
		const struct sv_name *type = &decoder->types.list.items[i];

		if (sv_registry_type(registry, type->text, type->key.length, error) == SV_NONE)
			return false;
	}
	return sv_btf_add_entities(&reader->system, &decoder->names) || sv_fail_memory(error);
}

static enum sv_step translate(struct reader *reader, const struct sv_btf_entry *entry,
			      struct sv_error *error)
{
	struct sv_btf_system *system = &reader->system;
	struct sv_registry *registry = system->tracker->registry;

	if (reader->origin_ns == SV_UNKNOWN) {
		const int64_t assumed_ns = registry->info.origin_ns;

		registry->info.origin_ns = reader->origin_ns = entry->time_ns;
		/* The sinks were started with a window that depends on the origin. */
		if (assumed_ns != entry->time_ns && reader->settings->windowed)
			return SV_STEP_RESTART;
	}
	if (sv_btf_translate(system, entry, entry->time_ns - reader->origin_ns, error))
		return SV_STEP_MORE;
	reader->failed_at = entry->position;
	return SV_STEP_FAILED;
}

static enum sv_step take_entry(struct reader *reader, const struct sv_btf_entry *entry,
			       struct sv_error *error)
{
	if (sv_sorter_is_late(&reader->sorter, entry->time_ns)) {
		sv_sorter_hold_more(&reader->sorter, entry->time_ns);
		return SV_STEP_RESTART;
	}
	if (sv_sorter_passes(&reader->sorter, entry->time_ns))
		return translate(reader, entry, error);

	struct sv_btf_entry *held = sv_sorter_add(&reader->sorter, entry->time_ns);

	if (held)
		*held = *entry;
	return sv_step_of(held || sv_fail_memory(error));
}

static enum sv_step take(void *self, unsigned index, struct sv_error *error)
{
	struct reader *reader = self;
	const struct batch *batch = &reader->batches[index];
	enum sv_step step = SV_STEP_MORE;

	for (size_t i = 0; i < batch->count && step == SV_STEP_MORE; i++)
		step = take_entry(reader, &batch->entries[i], error);
	return step;
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	static const struct sv_pipeline_stages stages = { fill, sync_stages, take };
	struct reader *reader = sv_allocate(sizeof(*reader), error);

	if (!reader)
		return NULL;
	reader->decoder.input = input;
	reader->decoder.settings = reader->settings = settings;
	reader->pipeline =
		(struct sv_pipeline){ &stages, reader, .reads_ahead = !input->source.lent };
	reader->sorter = sv_sorter_new(sizeof(struct sv_btf_entry), 0, SV_HOLD_NOTHING);
	reader->origin_ns = SV_UNKNOWN;
	return reader;
}

static void rewind_reader(void *self)
{
	struct reader *reader = self;

	sv_pipeline_stop(&reader->pipeline);
	sv_btf_decoder_clear(&reader->decoder);
	sv_btf_system_clear(&reader->system);
	sv_sorter_clear(&reader->sorter);
	reader->origin_ns = SV_UNKNOWN;
	reader->decoded = reader->ended = false;
}

static void close_reader(void *self)
{
	rewind_reader(self);
	free(self);
}

static enum sv_step end(struct reader *reader)
{
	const int64_t rejections = reader->system.rejections;

	if (reader->ended)
		return SV_STEP_END;
	reader->ended = true;
	sv_btf_add_warnings(&reader->decoder);
	if (rejections)
		sv_warn(reader->settings->warnings, SV_WARN_INCONCLUSIVE,
			"%s %s dropped because too many were queued, and no deadline can judge %s",
			sv_count(rejections).text,
			sv_plural(rejections, "activation was", "activations were"),
			sv_plural(rejections, "it", "them"));
	return SV_STEP_END;
}

static enum sv_step read_on(struct reader *reader, struct sv_error *error)
{
	struct sv_sorter *sorter = &reader->sorter;
	enum sv_step step = SV_STEP_MORE;

	if (sv_sorter_has_released(sorter)) {
		for (int i = 0;
		     i < RECORDS_A_STEP && step == SV_STEP_MORE && sv_sorter_has_released(sorter);
		     i++)
			step = translate(reader, sv_sorter_take(sorter), error);
		return step;
	}
	if (reader->decoded)
		return end(reader);
	step = sv_pipeline_step(&reader->pipeline, error);
	if (step == SV_STEP_FAILED || step == SV_STEP_RESTART)
		return step;
	sv_sorter_release(sorter, step);
	reader->decoded = step == SV_STEP_END;
	return reader->decoded || sv_sorter_has_released(sorter) ? SV_STEP_MORE : step;
}

static void set_trace_info(const struct reader *reader, struct sv_trace_info *info)
{
	const struct sv_btf_decoder *decoder = &reader->decoder;
	const bool in_order = reader->sorter.hold == SV_HOLD_NOTHING;

	info->stream = (struct sv_stream_status){
		.needs_whole_input = !in_order,
		.out_of_order = !in_order,
		.provisional = in_order ? NULL : "the records are out of order",
	};
	info->lost_events = decoder->overflowed ? SV_UNKNOWN : 0;
	info->hides_running = !reader->system.dispatches;
	info->dispatch_record = decoder->is_freertos ? "T.resume" : "T.start";
	info->hides_waits = decoder->is_freertos;
	info->hides_frequency = !reader->system.first_cores;
	info->hides_sleep = info->scheduler.lacks_job_deadlines = true;
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;

	reader->system.tracker = tracker;
	reader->system.keeps_schedule = reader->settings->keeps_schedule;
	reader->failed_at = SV_UNKNOWN;
	tracker->track_store->grows = true;

	const enum sv_step step = read_on(reader, error);

	set_trace_info(reader, &tracker->registry->info);
	return reader->failed_at == SV_UNKNOWN
		       ? step
		       : sv_input_fail_at(reader->decoder.input, reader->failed_at, error);
}

static bool flush(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;

	sv_pipeline_stop(&reader->pipeline);
	sv_sorter_clear(&reader->sorter);
	return !tracker->out_of_memory || sv_fail_memory(error);
}

static bool publish(void *self, struct sv_tracker *tracker, int64_t forget_before_ns,
		    struct sv_error *error)
{
	struct reader *reader = self;

	(void)forget_before_ns;
	reader->system.tracker = tracker;
	sv_btf_describe_tasks(&reader->system);
	return !tracker->out_of_memory || sv_fail_memory(error);
}

static enum sv_step next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_btf_entry entry;
	const enum sv_step step =
		reader->ended ? SV_STEP_END : sv_btf_next(&reader->decoder, &entry, error);

	if (step != SV_STEP_MORE)
		return step == SV_STEP_END ? end(reader) : step;
	if (reader->origin_ns == SV_UNKNOWN)
		reader->origin_ns = entry.time_ns;
	if (!sv_btf_describe(&reader->decoder, record, error))
		return SV_STEP_FAILED;
	record->time_ns -= reader->origin_ns;
	return step;
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct reader *reader = self;

	if (!sv_btf_read_back(&reader->decoder, position, record, error))
		return false;
	record->time_ns -= reader->origin_ns;
	return true;
}

const struct sv_format sv_btf_format = {
	.name = "btf",
	.takes = SV_TAKES_TIME_UNIT,
	.probe = probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.rewind = rewind_reader,
	.flush = flush,
	.next_record = next_record,
	.read_back = read_back,
	.publish = publish,
};
