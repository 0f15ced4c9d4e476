#include "formats/perf/reader.h"

#include "base/packed.h"
#include "formats/kernel/reader.h"
#include "formats/perf/names.h"
#include "formats/perf/order.h"
#include "formats/tracefs/repeats.h"

#include <stdlib.h>

/* Of the index, which finds a record again by its position: its number in time order. */
struct index_row {
	int64_t address;
	uint32_t comm;
};

static const struct sv_packing index_packing =
	SV_PACKING(index_row, SV_PACKED_COLUMN(index_row, address, SV_AS_IS),
		   SV_PACKED_COLUMN(index_row, comm, SV_AS_IS));

enum {
	MOST_COPIES = 64 /* of a tracepoint, that can be told to be the same */
};

struct decoder {
	const struct sv_read_settings *settings;
	struct sv_perf_headers headers;
	struct sv_perf_stream stream;
	struct sv_perf_order order;
	struct sv_perf_names names;
	struct sv_tracefs_repeats repeats;
	struct sv_packed index;
	bool started;

	struct sv_perf_item item; /* of the latest event, */
	uint32_t comm;            /* and its thread's name */
	struct sv_idmap unseen;   /* by processor: whether a gap began at its latest event */
	int64_t events, lost_events;
	int64_t unplaced;              /* samples with no time or no processor */
	char record_bytes[UINT16_MAX]; /* of one that is read back */
};

static void *open_decoder(struct sv_input *input, const struct sv_read_settings *settings,
			  struct sv_error *error)
{
	struct decoder *decoder = sv_allocate(sizeof(*decoder), error);

	if (!decoder)
		return NULL;
	decoder->settings = settings;
	decoder->stream.file = (struct sv_tracefs_file){ input, .kind = "perf.data" };
	decoder->order.headers = &decoder->headers;
	decoder->order.stream = &decoder->stream;
	return decoder;
}

static void close_decoder(void *self)
{
	struct decoder *decoder = self;

	sv_idmap_free(&decoder->unseen);
	sv_packed_free(&decoder->index);
	sv_tracefs_repeats_free(&decoder->repeats);
	sv_perf_names_free(&decoder->names);
	sv_perf_order_free(&decoder->order);
	sv_perf_stream_free(&decoder->stream);
	sv_perf_headers_free(&decoder->headers);
	free(decoder);
}

/* Returns SV_STEP_END once it has. */
static enum sv_step start(struct decoder *decoder, struct sv_error *error)
{
	struct sv_tracefs_file *file = &decoder->stream.file;
	const enum sv_step step = sv_input_make_seekable(file->input, &file->size, error);

	if (step != SV_STEP_END)
		return step;
	if (!sv_perf_read_headers(&decoder->headers, file, error))
		return SV_STEP_FAILED;
	decoder->stream.offset = decoder->headers.data_start;
	decoder->stream.end = decoder->headers.data_end;
	decoder->order.keeps_records = decoder->settings->keeps_records;
	decoder->started = true;
	return step;
}

static int64_t end_offset(const struct decoder *decoder)
{
	return decoder->order.end == SV_TRACEFS_CUT ? decoder->stream.file.size
						    : decoder->stream.record_offset;
}

static enum sv_step fail_as_empty(const struct decoder *decoder, struct sv_error *error)
{
	const struct sv_perf_order *order = &decoder->order;

	if (decoder->unplaced) {
		sv_error_set(error, SV_ERROR_INPUT,
			     "its samples do not say when and on which processor they were taken; "
			     "for a schedule, use: perf sched record");
	} else if (order->end != SV_TRACEFS_OK) {
		sv_error_set(error, SV_ERROR_INPUT,
			     "the perf.data is %s before the first events of all its processors",
			     order->end == SV_TRACEFS_CUT ? "cut short" : "damaged");
		error->offset = end_offset(decoder);
	} else if (order->damage.count) {
		sv_error_set(error, SV_ERROR_INPUT, "all its events are damaged; the first %s",
			     order->damage.first_cause);
		error->offset = order->damage.first_offset;
	} else {
		sv_error_set(
			error, SV_ERROR_INPUT,
			"the perf.data has no events%s; for a schedule, use: perf sched record",
			decoder->headers.is_pipe ? ", or is cut short before them" : "");
	}
	return SV_STEP_FAILED;
}

/* A tracepoint that perf was asked for twice writes two samples. False when memory runs out. */
static bool find_repeat(struct decoder *decoder, const struct sv_tracefs_record *raw,
			const struct sv_linux_event *event, bool *repeated)
{
	const struct sv_perf_headers *headers = &decoder->headers;

	return !headers->has_copies || !raw->bytes ||
	       sv_tracefs_repeats_take(
		       &decoder->repeats,
		       &headers->kernel.tracepoints.list.items[event->type].format, raw, event,
		       headers->attrs.list.items[decoder->item.stamp.source.attr].copy %
			       MOST_COPIES,
		       repeated);
}

/* Where perf did not record all that happened, no record says so. Of buffers that were overwritten,
 * each starts at a time of its own; and nothing is seen of what follows a thread that is recorded
 * alone. False when memory runs out. */
static bool find_gap(struct decoder *decoder, struct sv_linux_event *event)
{
	const struct sv_perf_headers *headers = &decoder->headers;

	if (!headers->overwrites && !headers->per_thread)
		return true;

	const uint32_t unseen = sv_idmap_find(&decoder->unseen, event->cpu);

	event->after_loss |= unseen == SV_NONE ? headers->overwrites && decoder->events : unseen;
	return sv_idmap_put(&decoder->unseen, event->cpu,
			    headers->per_thread && event->kind == SV_LINUX_SWITCH);
}

/* Takes the latest item, and sets *given if that is an event. False when memory runs out. */
static bool take_item(struct decoder *decoder, struct sv_linux_event *event, bool *given)
{
	const struct sv_perf_item *item = &decoder->item;
	struct sv_perf_event own;
	bool repeated = false;

	if (item->record.type == SV_PERF_COMM || item->record.type == SV_PERF_FORK)
		return sv_perf_names_take(&decoder->names, &item->record);

	const char *const damage = sv_perf_decode(&decoder->headers, item, &own, event);

	if (damage) {
		sv_perf_count_damage(&decoder->order, item->address, damage);
		return true;
	}
	decoder->lost_events += sv_min(own.lost, INT64_MAX - decoder->lost_events);
	if (!item->stamp.time_ns || item->stamp.source.cpu == SV_NONE) {
		decoder->unplaced += item->record.type == SV_PERF_SAMPLE;
		return true;
	}
	if (!find_repeat(decoder, &own.payload.raw, event, &repeated))
		return false;
	if (repeated)
		return true;
	*given = true;
	decoder->comm = sv_idmap_find(&decoder->names.by_tid, own.tid);
	sv_perf_name_writer(&decoder->names, decoder->comm, event);
	return find_gap(decoder, event) &&
	       (!decoder->headers.is_pipe || event->kind != SV_LINUX_SWITCH ||
		sv_perf_watch_switch(&decoder->order.ending, event)) &&
	       (!decoder->headers.kernel.tracepoints.names_functions ||
		sv_perf_name_timer(&decoder->names, &decoder->headers.kernel.tracepoints,
				   &own.payload.raw, event)) &&
	       (!decoder->order.keeps_records ||
		sv_packed_append(&decoder->index, &index_packing,
				 &(struct index_row){ item->address, decoder->comm }));
}

static enum sv_step next(void *self, struct sv_linux_event *event, struct sv_error *error)
{
	struct decoder *decoder = self;
	enum sv_step step;

	if (!decoder->started && (step = start(decoder, error)) != SV_STEP_END)
		return step;
	for (bool given = false; !given;) {
		step = sv_perf_order_next(&decoder->order, &decoder->item, error);
		if (step != SV_STEP_MORE)
			return step == SV_STEP_END && !decoder->events
				       ? fail_as_empty(decoder, error)
				       : step;
		if (!take_item(decoder, event, &given))
			return sv_step_of(sv_fail_memory(error));
	}
	event->position = decoder->events++;
	return SV_STEP_MORE;
}

static bool describe_item(const struct decoder *decoder, const struct sv_perf_item *item,
			  uint32_t comm, struct sv_record *record, struct sv_error *error)
{
	struct sv_perf_event own;
	struct sv_linux_event event;

	if (sv_perf_decode(&decoder->headers, item, &own, &event))
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	sv_perf_name_writer(&decoder->names, comm, &event);
	return sv_perf_describe(&decoder->headers, item, &own, &event, record) ||
	       sv_fail_memory(error);
}

static bool describe(void *self, struct sv_record *record, struct sv_error *error)
{
	const struct decoder *decoder = self;

	return describe_item(decoder, &decoder->item, decoder->comm, record, error);
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct decoder *decoder = self;
	const size_t row = (size_t)position;
	char *const bytes = decoder->record_bytes;
	struct sv_perf_item item;

	if (row >= decoder->index.count)
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);

	const struct index_row found =
		SV_PACKED_ROW(index_row, &decoder->index, &index_packing, row);

	item.address = found.address;
	if (!sv_perf_stream_read(&decoder->stream, item.address, bytes, SV_PERF_HEADER_SIZE, error))
		return false;
	item.record = sv_perf_record_at(bytes, decoder->stream.file.big_endian);
	if (!sv_perf_stream_read(&decoder->stream, item.address, bytes, item.record.size, error))
		return false;
	if (!sv_perf_stamp_of(&decoder->headers.attrs, &item.record, &item.stamp))
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	return describe_item(decoder, &item, found.comm, record, error);
}

static struct sv_kernel_stats stats(const void *self)
{
	const struct decoder *decoder = self;
	/* The count at the end includes a last loss, which no record follows. */
	const int64_t lost = sv_max(decoder->lost_events, decoder->order.lost_samples);

	return (struct sv_kernel_stats){
		.events = decoder->events,
		.damaged = decoder->order.damage.count,
		.lost_events = (decoder->headers.overwrites || decoder->headers.per_thread) && !lost
				       ? SV_UNKNOWN
				       : lost,
		.processors = decoder->headers.processors,
		.may_start_late = decoder->headers.overwrites,
	};
}

static void add_warnings(const void *self, struct sv_warning_list *warnings)
{
	const struct decoder *decoder = self;
	const struct sv_perf_order *order = &decoder->order;
	const struct sv_error *features = &decoder->headers.damage;

	if (order->end != SV_TRACEFS_OK)
		sv_warn(warnings, SV_WARN_PARTIAL,
			"%s among its events, so the trace ends where those of all processors are whole, after %s %s",
			order->end == SV_TRACEFS_CUT ? "cut short" : "damaged",
			sv_count(decoder->events).text,
			sv_plural(decoder->events, "record", "records"))
			->offset = end_offset(decoder);
	else if (sv_perf_was_killed(&order->ending, &decoder->headers))
		sv_warn(warnings, SV_WARN_PARTIAL,
			"cut short after %s %s: perf was killed before its command ended, and its last events were never written",
			sv_count(decoder->events).text,
			sv_plural(decoder->events, "record", "records"))
			->offset = decoder->stream.file.size;
	else if (decoder->headers.lacks_features)
		sv_warn(warnings, SV_WARN_PARTIAL, "%s; its events are whole", features->text)
			->offset = features->offset;
	else if (decoder->stream.file.input->cut_short)
		sv_warn_of_cut(warnings, "in its compressed data", decoder->events);
	if (order->damage.count)
		sv_warn_of_damage(warnings, order->damage.count, order->damage.first_cause)
			->offset = order->damage.first_offset;
	if (decoder->headers.per_thread)
		sv_warn(warnings, SV_WARN_NOTE,
			"perf recorded only while certain threads ran, so it never saw them "
			"dispatched, and run times are too short; record with -a");
	if (decoder->unplaced)
		sv_warn(warnings, SV_WARN_NOTE,
			"%s %s no time or no processor, and %s left out; record with -T --sample-cpu",
			sv_count(decoder->unplaced).text,
			sv_plural(decoder->unplaced, "sample has", "samples have"),
			sv_plural(decoder->unplaced, "is", "are"));
}

const struct sv_kernel_decoder sv_perf_decoder = {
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
	const enum sv_match little = sv_tracefs_match_magic(head, SV_PERF_MAGIC, enough);

	(void)error;
	return little == SV_MATCH_NO
		       ? sv_tracefs_match_magic(head, SV_PERF_MAGIC_BIG_ENDIAN, enough)
		       : little;
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	return sv_kernel_open(&sv_perf_decoder, input, settings, error);
}

const struct sv_format sv_perf_format = {
	.name = "linux",
	.takes = SV_TAKES_TIME_UNIT | SV_TAKES_CHAINS,
	.probe = probe,
	.open = open_reader,
	SV_KERNEL_READER,
};
