#include "formats/live/reader.h"

#include "formats/kernel/reader.h"
#include "formats/live/frames.h"
#include "formats/tracefs/describe.h"
#include "formats/tracefs/tracing_data.h"

#include <stdlib.h>

enum {
	LARGEST_RECORD = 1 << 20
};

enum ending {
	NOT_ENDED,
	MARKED,
	CUT,
	BROKEN, /* nothing tells where the next frame starts */
};

struct name {
	char text[16];
};

struct decoder {
	struct sv_input *input;
	struct sv_window back_window;
	bool has_kernel;
	struct sv_tracing_data kernel;
	SV_ARRAY(bool) lost; /* by processor: events, since its last record */
	/* The stream has no list of threads, so their names are taken from the switches. */
	SV_ARRAY(struct name) names;
	struct sv_idmap name_of_thread;

	const char *latest; /* the frame of the last event, in the input's window */
	struct sv_kernel_stats stats;
	struct sv_damage damage;
	int64_t end_offset;
	enum ending ending;
};

static void *open_decoder(struct sv_input *input, const struct sv_read_settings *settings,
			  struct sv_error *error)
{
	struct decoder *decoder = sv_allocate(sizeof(*decoder), error);

	(void)settings;
	if (decoder) {
		decoder->input = input;
		decoder->stats.counts_offline = true;
	}
	return decoder;
}

static void close_decoder(void *self)
{
	struct decoder *decoder = self;

	free(decoder->back_window.bytes);
	sv_tracepoints_free(&decoder->kernel.tracepoints);
	free(decoder->lost.items);
	free(decoder->names.items);
	sv_idmap_free(&decoder->name_of_thread);
	free(decoder);
}

static enum sv_step end_as(struct decoder *decoder, enum ending ending)
{
	const struct sv_window *window = &decoder->input->window;

	decoder->ending = ending;
	decoder->end_offset = sv_window_offset(window, ending == CUT ? window->end : window->at);
	return SV_STEP_END;
}

static enum sv_step fill(struct decoder *decoder, size_t length, struct sv_error *error)
{
	enum sv_step step = SV_STEP_MORE;

	while (step == SV_STEP_MORE && sv_window_left(&decoder->input->window) < length)
		step = sv_input_fill(decoder->input, error);
	if (step != SV_STEP_END)
		return step;
	return end_as(decoder, decoder->stats.closed && !decoder->input->cut_short ? MARKED : CUT);
}

static bool is_sound(const struct decoder *decoder, struct sv_frame frame)
{
	if (!decoder->has_kernel)
		return frame.kind == SV_FRAME_KERNEL && frame.size <= SV_RECORD_LIMIT / 2 &&
		       frame.cpu <= SV_PROCESSOR_LIMIT && (frame.value == 0 || frame.value == 1);
	return frame.kind > SV_FRAME_KERNEL && frame.kind <= SV_FRAME_END &&
	       frame.size <= LARGEST_RECORD && frame.cpu < decoder->lost.count &&
	       frame.value >= 0 && frame.value < SV_TIME_LIMIT_NS;
}

/* Moves past the next frame, which is then the latest. */
static enum sv_step take_frame(struct decoder *decoder, struct sv_frame *frame,
			       struct sv_error *error)
{
	struct sv_window *window = &decoder->input->window;
	const size_t magic = decoder->has_kernel ? 0 : strlen(SV_LIVE_MAGIC);
	enum sv_step step = fill(decoder, decoder->stats.closed ? 1 : magic + SV_FRAME_HEAD, error);

	if (step != SV_STEP_MORE)
		return step;
	if (decoder->stats.closed)
		return end_as(decoder, BROKEN);
	*frame = sv_load_frame(window->at + magic);
	if (!is_sound(decoder, *frame))
		return end_as(decoder, BROKEN);
	step = fill(decoder, magic + SV_FRAME_HEAD + frame->size, error);
	if (step == SV_STEP_MORE) {
		decoder->latest = window->at + magic;
		window->at = decoder->latest + SV_FRAME_HEAD + frame->size;
	}
	return step;
}

static bool take_kernel(struct decoder *decoder, struct sv_frame frame, struct sv_error *error)
{
	struct sv_tracefs_file file = { .kind = "recording", .big_endian = frame.value };
	struct sv_tracefs_cursor cursor = { &file, error, .end = frame.size,
					    .memory = decoder->latest + SV_FRAME_HEAD,
					    .memory_origin = strlen(SV_LIVE_MAGIC) };

	for (enum sv_tracing_part part = 0; part <= SV_TRACING_KALLSYMS; part++)
		sv_tracing_data_take(&decoder->kernel, part, &cursor);
	decoder->has_kernel = true;
	decoder->stats.processors = frame.cpu;
	return !cursor.failed && (SV_EXTEND(decoder->lost, frame.cpu) || sv_fail_memory(error));
}

static bool name_thread(struct decoder *decoder, const struct sv_linux_task *task)
{
	uint32_t index = sv_idmap_find(&decoder->name_of_thread, task->tid);
	struct name name = { "" };

	if (!task->tid)
		return true;
	if (index == SV_NONE) {
		index = (uint32_t)decoder->names.count;
		if (!SV_APPEND(decoder->names, name) ||
		    !sv_idmap_put(&decoder->name_of_thread, task->tid, index))
			return false;
	}
	memcpy(name.text, task->comm.at,
	       (size_t)sv_min((int64_t)task->comm.length, sizeof(name.text) - 1));
	decoder->names.items[index] = name;
	return true;
}

static struct sv_tracefs_record record_in(const struct decoder *decoder, const char *frame)
{
	return (struct sv_tracefs_record){ frame + SV_FRAME_HEAD, sv_load_frame(frame).size,
					   decoder->kernel.layout.big_endian };
}

static bool decode(const struct decoder *decoder, const char *frame, struct sv_linux_event *event)
{
	const struct sv_tracefs_record record = record_in(decoder, frame);

	event->time_ns = sv_load_frame(frame).value;
	event->cpu = sv_load_frame(frame).cpu;
	return sv_tracepoints_decode(&decoder->kernel.tracepoints, &record, event);
}

static void take_loss(struct decoder *decoder, struct sv_frame frame)
{
	decoder->lost.items[frame.cpu] = true;
	sv_count_lost(&decoder->stats.lost_events, frame.value);
}

static enum sv_step next_event(struct decoder *decoder, struct sv_linux_event *event,
			       struct sv_error *error)
{
	struct sv_frame frame;
	enum sv_step step;

	while ((step = take_frame(decoder, &frame, error)) == SV_STEP_MORE) {
		const int64_t position = sv_window_offset(&decoder->input->window, decoder->latest);

		if (frame.kind == SV_FRAME_FACT) {
			*event = sv_linux_fact_event(
				frame.value, position,
				(struct sv_substring){ decoder->latest + SV_FRAME_HEAD,
						       frame.size });
			break;
		}
		if (frame.kind == SV_FRAME_END) {
			decoder->stats.closed = true;
		} else if (frame.kind == SV_FRAME_LOSS) {
			take_loss(decoder, frame);
		} else if (frame.kind == SV_FRAME_KERNEL) {
			if (!take_kernel(decoder, frame, error))
				return SV_STEP_FAILED;
		} else if (decode(decoder, decoder->latest, event)) {
			event->position = position;
			event->after_loss = decoder->lost.items[frame.cpu];
			decoder->lost.items[frame.cpu] = false;
			decoder->stats.events++;
			return sv_step_of(event->kind != SV_LINUX_SWITCH ||
					  (name_thread(decoder, &event->sched_switch.prev) &&
					   name_thread(decoder, &event->sched_switch.next)) ||
					  sv_fail_memory(error));
		} else {
			sv_note_damage(&decoder->damage, position,
				       "is of an unknown event, or lacks its fields");
		}
	}
	return step;
}

static enum sv_step next(void *self, struct sv_linux_event *event, struct sv_error *error)
{
	struct decoder *decoder = self;
	const enum sv_step step = decoder->ending ? SV_STEP_END : next_event(decoder, event, error);

	if (step != SV_STEP_END || decoder->stats.events)
		return step;
	sv_error_set(error, SV_ERROR_INPUT, "the recording %s before its first event",
		     decoder->ending == BROKEN || decoder->damage.count ? "is damaged"
		     : decoder->ending == CUT                           ? "is cut short"
									: "ends");
	error->offset = decoder->end_offset;
	return SV_STEP_FAILED;
}

static bool describe_frame(const struct decoder *decoder, const char *frame,
			   struct sv_record *record, struct sv_error *error)
{
	const struct sv_tracefs_record raw = record_in(decoder, frame);
	struct sv_linux_event event;

	if (!is_sound(decoder, sv_load_frame(frame)) || !decode(decoder, frame, &event))
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);

	const uint32_t name = sv_idmap_find(&decoder->name_of_thread, event.tid);

	if (name != SV_NONE)
		event.comm = (struct sv_substring){ decoder->names.items[name].text,
						    strlen(decoder->names.items[name].text) };
	return sv_tracepoints_describe(&decoder->kernel.tracepoints, &raw, &event, record) ||
	       sv_fail_memory(error);
}

static bool describe(void *self, struct sv_record *record, struct sv_error *error)
{
	const struct decoder *decoder = self;

	return describe_frame(decoder, decoder->latest, record, error);
}

static bool seek(struct decoder *decoder, int64_t position, size_t length, struct sv_error *error)
{
	return sv_input_seek(decoder->input, &decoder->back_window, position, length, error) &&
	       (sv_window_left(&decoder->back_window) >= length ||
		sv_fail(error, SV_ERROR_INPUT, SV_CHANGED));
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct decoder *decoder = self;
	const struct sv_window *window = &decoder->back_window;

	return seek(decoder, position, SV_FRAME_HEAD, error) &&
	       seek(decoder, position,
		    SV_FRAME_HEAD + (size_t)sv_min(sv_load_frame(window->at).size, LARGEST_RECORD),
		    error) &&
	       describe_frame(decoder, window->at, record, error);
}

static struct sv_kernel_stats stats(const void *self)
{
	const struct decoder *decoder = self;
	struct sv_kernel_stats stats = decoder->stats;

	stats.damaged = decoder->damage.count;
	return stats;
}

static void add_warnings(const void *self, struct sv_warning_list *warnings)
{
	const struct decoder *decoder = self;

	if (decoder->ending == CUT)
		sv_warn_of_cut(warnings,
			       decoder->stats.closed ? "in its compressed data"
						     : "before the recorder's mark of the end",
			       decoder->stats.events)
			->offset = decoder->end_offset;
	else if (decoder->ending == BROKEN)
		sv_warn(warnings, SV_WARN_PARTIAL, "damaged, so the trace ends here, after %s %s",
			sv_count(decoder->stats.events).text,
			sv_plural(decoder->stats.events, "record", "records"))
			->offset = decoder->end_offset;
	if (decoder->damage.count)
		sv_warn_of_damage(warnings, decoder->damage.count, decoder->damage.first_cause)
			->offset = decoder->damage.first_offset;
}

static const struct sv_kernel_decoder live_decoder = {
	.streams = true,
	.open = open_decoder,
	.close = close_decoder,
	.next = next,
	.describe = describe,
	.read_back = read_back,
	.stats = stats,
	.add_warnings = add_warnings,
};

static enum sv_match probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	(void)error;
	return sv_tracefs_match_magic(head, SV_LIVE_MAGIC, enough);
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	return sv_kernel_open(&live_decoder, input, settings, error);
}

const struct sv_format sv_live_format = {
	.name = "linux",
	.takes = SV_TAKES_CHAINS,
	.probe = probe,
	.open = open_reader,
	SV_KERNEL_READER,
};
