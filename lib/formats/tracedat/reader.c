#include "formats/tracedat/reader.h"

#include "formats/kernel/reader.h"
#include "formats/tracedat/index.h"
#include "formats/tracedat/records.h"
#include "formats/tracefs/describe.h"
#include "formats/tracefs/stack.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct decoder {
	const struct sv_read_settings *settings;
	struct sv_tracedat_file file;
	struct sv_tracedat_headers headers;
	struct sv_tracedat_records records;
	struct sv_tracedat_index index;
	const char *clock; /* that of the buffers that are read; NULL until it has started */
	int64_t events;
	const char *fact; /* the rest of the next one's line, after its time */
	int64_t fact_ns;
	bool holds_event; /* this one, until the facts before it have been given */
	struct sv_linux_event event;
	/* The kernel's functions take long to read, and few traces have a stack that needs them. */
	struct sv_tracefs_name_table stack_functions;
	bool sought_stack_functions;
};

static void *open_decoder(struct sv_input *input, const struct sv_read_settings *settings,
			  struct sv_error *error)
{
	struct decoder *decoder = sv_allocate(sizeof(*decoder), error);

	if (!decoder)
		return NULL;
	decoder->settings = settings;
	decoder->file.raw = (struct sv_tracefs_file){ input, .kind = "trace.dat" };
	decoder->records.file = &decoder->file;
	decoder->records.headers = decoder->index.headers = &decoder->headers;
	return decoder;
}

static void close_decoder(void *self)
{
	struct decoder *decoder = self;

	sv_tracefs_name_table_free(&decoder->stack_functions);
	sv_tracedat_index_free(&decoder->index);
	sv_tracedat_records_free(&decoder->records);
	sv_tracedat_headers_free(&decoder->headers);
	sv_tracedat_file_close(&decoder->file);
	free(decoder);
}

static bool fail_as_empty(const struct decoder *decoder, struct sv_error *error)
{
	const struct sv_tracedat_records *records = &decoder->records;
	const struct sv_input *input = decoder->file.raw.input;

	if (records->cut) {
		sv_error_set(
			error, SV_ERROR_INPUT,
			"the trace.dat is cut short before the first events of processor %" PRIu32,
			records->broken->stream.extent->cpu);
		error->offset = decoder->file.raw.size;
	} else if (records->damage.count) {
		sv_error_set(error, SV_ERROR_INPUT,
			     "the trace.dat is damaged from the start of its events");
		error->offset = records->damage.first_offset;
	} else if (decoder->headers.has_text) {
		sv_error_set(error, SV_ERROR_INPUT,
			     "this trace.dat holds a latency tracer's text, and no binary events; "
			     "convert it with: trace-cmd report -i %s > trace.txt",
			     input->source.kind == SV_SOURCE_FILE && !input->codec ? input->name
										   : "FILE");
	} else {
		sv_error_set(error, SV_ERROR_INPUT,
			     "the trace has no events: were any enabled, and was tracing on?");
	}
	return false;
}

static void move_to_fact(struct decoder *decoder, const char *line)
{
	char *rest;

	decoder->fact_ns = strtoll(line, &rest, 10);
	decoder->fact = rest + (*rest == ' ');
	if (!*line)
		decoder->fact_ns = INT64_MAX;
}

/* Times on different clocks cannot be merged, so the first buffer with events sets the clock. */
static bool start(struct decoder *decoder, struct sv_error *error)
{
	const struct sv_read_settings *settings = decoder->settings;
	struct sv_tracedat_headers *headers = &decoder->headers;

	if (!sv_tracedat_read_headers(headers, &decoder->file, error))
		return false;
	if (!headers->buffers.count)
		return fail_as_empty(decoder, error);
	move_to_fact(decoder, sv_text_string(&headers->facts));
	decoder->clock = headers->buffers.items->clock.text;
	decoder->index.file = sv_tracedat_file_again(&decoder->file);
	return sv_tracedat_clock_choose_tick(
		       &headers->clock, decoder->clock,
		       settings->given & SV_TAKES_TIME_UNIT ? &settings->tick : NULL, error) &&
	       sv_tracedat_records_start(&decoder->records, decoder->clock, error);
}

static enum sv_step next_record(struct decoder *decoder, struct sv_linux_event *event,
				struct sv_error *error)
{
	enum sv_step step;

	if (!decoder->clock) {
		step = sv_input_make_seekable(decoder->file.raw.input, &decoder->file.raw.size,
					      error);
		if (step != SV_STEP_END)
			return step;
		if (!start(decoder, error))
			return SV_STEP_FAILED;
	}
	step = sv_tracedat_records_next(&decoder->records, event, error);
	if (step == SV_STEP_END && !decoder->events) {
		fail_as_empty(decoder, error);
		return SV_STEP_FAILED;
	}
	if (step != SV_STEP_MORE)
		return step;
	event->position = decoder->events++;
	if (decoder->settings->keeps_records &&
	    !sv_tracedat_index_add(&decoder->index, &decoder->records.taken->stream)) {
		sv_fail_memory(error);
		return SV_STEP_FAILED;
	}
	return step;
}

static enum sv_step next(void *self, struct sv_linux_event *event, struct sv_error *error)
{
	struct decoder *decoder = self;
	const enum sv_step step =
		decoder->holds_event ? SV_STEP_MORE : next_record(decoder, event, error);

	if (decoder->holds_event)
		*event = decoder->event;
	decoder->holds_event = step == SV_STEP_MORE && decoder->fact_ns <= event->time_ns;
	if (!decoder->holds_event)
		return step;

	const struct sv_substring fact = { decoder->fact, strcspn(decoder->fact, "\n") };

	decoder->event = *event;
	*event = sv_linux_fact_event(event->time_ns, event->position, fact);
	move_to_fact(decoder, fact.at + fact.length + (fact.at[fact.length] == '\n'));
	return step;
}

static bool describe_latest(const struct decoder *decoder, const struct sv_tracedat_stream *stream,
			    struct sv_record *record, struct sv_error *error)
{
	const struct sv_tracedat_headers *headers = &decoder->headers;
	const struct sv_ring_page *page = &stream->page;
	struct sv_linux_event event = { .cpu = stream->extent->cpu };

	if (!sv_tracedat_clock_to_ns(&headers->clock, stream->extent->cpu, page->timestamp,
				     &event.time_ns) ||
	    !sv_tracepoints_decode(&headers->kernel.tracepoints, &page->record, &event))
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	return sv_tracepoints_describe(&headers->kernel.tracepoints, &page->record, &event,
				       record) ||
	       sv_fail_memory(error);
}

static bool describe(void *self, struct sv_record *record, struct sv_error *error)
{
	const struct decoder *decoder = self;

	return describe_latest(decoder, &decoder->records.taken->stream, record, error);
}

/* Reads the headers again, with the symbols. If those are damaged, frames stay addresses. */
static bool find_stack_functions(struct decoder *decoder, struct sv_error *error)
{
	struct sv_tracedat_file file = sv_tracedat_file_again(&decoder->file);
	struct sv_tracedat_headers headers = { .kernel.tracepoints.names_functions = true };
	const bool ok =
		sv_tracedat_read_headers(&headers, &file, error) || error->code != SV_ERROR_MEMORY;

	if (ok) {
		decoder->stack_functions = headers.kernel.tracepoints.functions;
		headers.kernel.tracepoints.functions = (struct sv_tracefs_name_table){ 0 };
	}
	decoder->sought_stack_functions = ok;
	sv_tracedat_headers_free(&headers);
	sv_tracedat_file_close(&file);
	return ok;
}

static bool add_frames(struct decoder *decoder, const struct sv_tracefs_record *raw,
		       struct sv_record_brief *brief, struct sv_error *error)
{
	const struct sv_tracepoint *point =
		sv_tracepoint_of(&decoder->headers.kernel.tracepoints, raw);

	if (!point)
		return true;

	const bool of_kernel = strcmp(point->format.name, "kernel_stack") == 0;

	if (of_kernel && !decoder->sought_stack_functions && !find_stack_functions(decoder, error))
		return false;
	sv_tracefs_add_frames(brief, &point->format, raw, decoder->headers.kernel.layout.long_size,
			      of_kernel && decoder->stack_functions.names.count
				      ? &decoder->stack_functions
				      : NULL);
	return true;
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct decoder *decoder = self;
	const struct sv_tracedat_stream *stream =
		sv_tracedat_index_find(&decoder->index, position, error);

	return stream && describe_latest(decoder, stream, record, error) &&
	       (!record->brief || !record->brief->is_stack ||
		add_frames(decoder, &stream->page.record, record->brief, error));
}

static struct sv_kernel_stats stats(const void *self)
{
	const struct decoder *decoder = self;
	const struct sv_tracedat_records *records = &decoder->records;

	return (struct sv_kernel_stats){
		.events = decoder->events,
		.damaged = records->damage.count,
		.lost_events = records->lost_events,
		.processors = decoder->headers.cpu_count,
		.may_start_late = records->starts_with_loss,
		.counts_offline = true,
	};
}

static void warn_of_damage(const struct decoder *decoder, struct sv_warning_list *warnings)
{
	const struct sv_tracedat_records *records = &decoder->records;
	const struct sv_error *options = &decoder->headers.damage;

	if (records->broken) {
		struct sv_warning *warning =
			sv_warn(warnings, SV_WARN_PARTIAL,
				"%s in the events of processor %" PRIu32
				", so the trace ends at its last whole one, after %s %s",
				records->cut ? "cut short" : "damaged",
				records->broken->stream.extent->cpu, sv_count(decoder->events).text,
				sv_plural(decoder->events, "record", "records"));

		warning->offset = records->cut ? decoder->file.raw.size
					       : sv_tracedat_page_offset(&records->broken->stream);
	} else if (decoder->headers.lacks_options) {
		sv_warn(warnings, SV_WARN_PARTIAL, "%s, so a buffer may be missing", options->text)
			->offset = options->offset;
	} else if (decoder->file.raw.input->cut_short) {
		sv_warn_of_cut(warnings, "in its compressed data", decoder->events);
	}
	if (records->damage.count)
		sv_warn_of_damage(warnings, records->damage.count, records->damage.first_cause)
			->offset = records->damage.first_offset;
}

static void add_warnings(const void *self, struct sv_warning_list *warnings)
{
	const struct decoder *decoder = self;

	warn_of_damage(decoder, warnings);
	for (size_t i = 0; i < decoder->headers.buffers.count; i++) {
		const struct sv_tracedat_buffer *buffer = &decoder->headers.buffers.items[i];

		if (strcmp(buffer->clock.text, decoder->clock) == 0)
			continue;
		sv_warn(warnings, SV_WARN_NOTE,
			"the buffer '%s' is left out, since its clock is '%s' and not '%s'; "
			"record every buffer with -C mono",
			buffer->name.text, buffer->clock.text, decoder->clock);
	}
	if (decoder->headers.has_text)
		sv_warn(warnings, SV_WARN_NOTE, "a buffer of a latency tracer's text is left out");
}

const struct sv_kernel_decoder sv_tracedat_decoder = {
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
	return sv_tracefs_match_magic(head, SV_TRACING_MAGIC, enough);
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	return sv_kernel_open(&sv_tracedat_decoder, input, settings, error);
}

const struct sv_format sv_tracedat_format = {
	.name = "linux",
	.takes = SV_TAKES_TIME_UNIT | SV_TAKES_CHAINS,
	.probe = probe,
	.open = open_reader,
	SV_KERNEL_READER,
};
