#include "formats/ctf/decoder/merge.h"

#include "base/portable.h"
#include "formats/ctf/decoder/guard.h"
#include "formats/ctf/decoder/output.h"
#include "formats/ctf/decoder/sources.h"
#include "formats/ctf/decoder/zephyr.h"
#include "input/merge.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	/* Bytes that are read out of step, or by the wrong metadata, fail within so many events. */
	TRIAL_EVENTS = 40
};

struct merger {
	struct stream_context context;
	size_t count;
	bt_self_component_port_input **ports;
	struct stream *streams;
	struct sv_merge merge;
	void (*work)(struct merger *merger);
	bool starts_well;
};

static bt_component_class_initialize_method_status
add_ports(bt_self_component_sink *self, bt_self_component_sink_configuration *configuration,
	  const bt_value *parameters, void *data)
{
	struct merger *merger = data;

	(void)configuration;
	(void)parameters;
	bt_self_component_set_data(bt_self_component_sink_as_self_component(self), merger);
	for (size_t i = 0; i < merger->count; i++)
		need_memory(!bt_self_component_sink_add_input_port(
			self, sv_plain_integer((int64_t)i).text, NULL, &merger->ports[i]));
	return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static bt_component_class_sink_consume_method_status consume(bt_self_component_sink *self)
{
	struct merger *merger =
		bt_self_component_get_data(bt_self_component_sink_as_self_component(self));

	for (size_t i = 0; i < merger->count; i++) {
		merger->streams[i].context = &merger->context;
		if (bt_message_iterator_create_from_sink_component(self, merger->ports[i],
								   &merger->streams[i].iterator))
			fail(SV_ERROR_SYSTEM, "libbabeltrace2 cannot open its %zu streams at once",
			     merger->count);
	}
	merger->work(merger);
	return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_END;
}

/* The graph is left for the end of the program to free, which is much quicker. */
static void run(struct merger *merger, struct staging *staging)
{
	const struct sources sources = open_sources(staging);
	bt_component_class_sink *class = bt_component_class_sink_create("merge", consume);
	const bt_component_sink *component;

	merger->context.staging = staging;
	merger->count = sources.ports.count;
	merger->ports = calloc(merger->count + 1, sizeof(*merger->ports));
	merger->streams = calloc(merger->count + 1, sizeof(*merger->streams));
	need_memory(class && merger->ports && merger->streams &&
		    !bt_component_class_sink_set_initialize_method(class, add_ports) &&
		    !bt_graph_add_sink_component_with_initialize_method_data(
			    sources.graph, class, "merge", NULL, merger, BT_LOGGING_LEVEL_NONE,
			    &component));
	for (size_t i = 0; i < merger->count; i++)
		need_memory(!bt_graph_connect_ports(
			sources.graph, sources.ports.items[i],
			bt_component_sink_borrow_input_port_by_index_const(component, i), NULL));
	need_memory(bt_graph_run(sources.graph) == BT_GRAPH_RUN_STATUS_OK);
}

static void try_start(struct merger *merger)
{
	struct stream *stream = merger->streams;
	enum stream_state state = merger->count ? STREAM_AT_EVENT : STREAM_BROKEN;

	while (state == STREAM_AT_EVENT && stream->events < TRIAL_EVENTS)
		state = advance_stream(stream);

	const char *problem = state != STREAM_BROKEN ? NULL
			      : stream->file         ? find_remainder(stream).problem
						     : "damaged";

	merger->starts_well = !problem || strcmp(problem, "damaged") != 0;
}

bool starts_well(struct staging *staging)
{
	struct merger merger = { .work = try_start };

	run(&merger, staging);
	return merger.starts_well;
}

/* LTTng rotates a stream through the files CHANNEL_CPU_0, CHANNEL_CPU_1 and so on. */
static bool are_rotated(const struct staged_file *first, const struct staged_file *other)
{
	const char *const last = strrchr(first->name, '_');

	return fnmatch("*_[0-9]*_[0-9]*", sv_file_name(first->name), 0) == 0 &&
	       strncmp(first->name, other->name, (size_t)(last + 1 - first->name)) == 0;
}

static bool starts_a_stream(const struct merger *merger, const struct staged_file *file)
{
	for (size_t i = 0; i < merger->count; i++)
		if (merger->streams[i].file == file)
			return true;
	return false;
}

static bool is_rotated(const struct merger *merger, const struct staged_file *first)
{
	for (size_t i = 0; i < merger->count; i++)
		if (merger->streams[i].file && merger->streams[i].file != first &&
		    are_rotated(first, merger->streams[i].file))
			return false;
	return true;
}

/* A file of the stream's that is known not to be whole, or NULL. */
static struct staged_file *find_short_file(const struct merger *merger, const struct stream *stream)
{
	const struct staging *staging = merger->context.staging;

	for (size_t i = 0; stream->file && i < staging->streams.count; i++) {
		struct staged_file *file = &staging->streams.items[i];

		if (file->problem && (file == stream->file || (are_rotated(stream->file, file) &&
							       is_rotated(merger, stream->file) &&
							       !starts_a_stream(merger, file))))
			return file;
	}
	return NULL;
}

/* What the other streams tell beyond the end of a broken one would be misread: a thread would seem
 * to run on, or a timer to stop. So it returns false if the trace is to end here. */
static bool end_stream(struct merger *merger, struct stream *stream, enum stream_state state,
		       int64_t events)
{
	const struct staging *staging = merger->context.staging;
	struct staged_file *cut = state == STREAM_ENDED ? find_short_file(merger, stream) : NULL;
	struct remainder rest = { state == STREAM_BROKEN ? "damaged" : NULL, SV_UNKNOWN };
	const struct staged_file *file = cut ? cut : stream->file;
	char place[48] = "";

	send_resumption(stream);
	if (cut) {
		rest = (struct remainder){ cut->problem, cut->whole_size };
		cut->problem = NULL;
	} else if (rest.problem && file &&
		   staging->parts.list.items[file->part].stream_kind != SV_CTF_PACKET_STREAM) {
		rest = find_remainder(stream);
	}
	if (!rest.problem)
		return true;
	if (rest.offset != SV_UNKNOWN)
		snprintf(place, sizeof(place), " after byte %lld", (long long)rest.offset);
	if (stream->events)
		warn(SV_WARN_PARTIAL, "%s is %s%s, so the trace ends there, after %s %s",
		     file ? file->name : "a stream", rest.problem, place, sv_count(events).text,
		     events == 1 ? "record" : "records");
	else
		warn(SV_WARN_PARTIAL, "%s is %s before its first event, and is left out",
		     file ? file->name : "a stream", rest.problem);
	return !stream->events;
}

/* In a snapshot, the ring of a busy processor reaches less far back than the others'. Otherwise
 * each has begun a packet by the first event. Returns how many processors have events. */
static int64_t find_late_cpus(struct merger *merger)
{
	struct stream *const end = merger->streams + merger->count;
	struct sv_idmap earliest = { 0 }; /* by processor: a stream */
	int64_t first_ns = INT64_MAX;

	for (struct stream *stream = merger->streams; stream < end; stream++) {
		const uint32_t other = sv_idmap_find(&earliest, stream->cpu);

		if (!stream->is_kernel || !stream->events)
			continue;
		first_ns = sv_min(first_ns, stream->time_ns);
		if (other == SV_NONE || stream->begin_ns < merger->streams[other].begin_ns)
			need_memory(sv_idmap_put(&earliest, stream->cpu,
						 (uint32_t)(stream - merger->streams)));
	}
	for (struct stream *stream = merger->streams; stream < end; stream++)
		if (sv_idmap_find(&earliest, stream->cpu) == (uint32_t)(stream - merger->streams) &&
		    stream->begin_ns > first_ns)
			send_loss(stream, SV_UNKNOWN);

	const int64_t count = (int64_t)earliest.count;

	sv_idmap_free(&earliest);
	return count;
}

/* The kernel's tracer writes a packet even for a processor with no events. So if a program logged
 * on one that has none, its stream is missing, and threads would seem to stall whenever they ran
 * there. */
static bool lacks_a_cpu(const struct merger *merger)
{
	const struct stream *const end = merger->streams + merger->count;
	struct sv_idmap cpus = { 0 };
	unsigned missing = SV_CTF_NO_CPU;

	for (const struct stream *stream = merger->streams; stream < end; stream++)
		need_memory(!stream->is_kernel || sv_idmap_put(&cpus, stream->cpu, 0));
	for (const struct stream *stream = merger->streams;
	     stream < end && missing == SV_CTF_NO_CPU; stream++)
		if (cpus.count && stream->events && sv_idmap_find(&cpus, stream->cpu) == SV_NONE)
			missing = stream->cpu;
	sv_idmap_free(&cpus);
	if (missing != SV_CTF_NO_CPU)
		warn(SV_WARN_PARTIAL,
		     "the kernel's stream for processor %u is missing, so no schedule is made of the others",
		     missing);
	return missing != SV_CTF_NO_CPU;
}

/* Equal times go by the order of the files, which the library's order of streams does not follow.
 */
static struct sv_merge_head head_of(const struct merger *merger, struct stream *stream)
{
	return (struct sv_merge_head){
		stream->time_ns,
		stream->file ? stream->file - merger->context.staging->streams.items : 0, stream
	};
}

static void start_streams(struct merger *merger)
{
	enum stream_state *states = calloc(merger->count + 1, sizeof(*states));

	need_memory(states != NULL);
	for (size_t i = 0; i < merger->count; i++)
		states[i] = advance_stream(&merger->streams[i]);
	for (size_t i = 0; i < merger->count; i++)
		if (states[i] == STREAM_AT_EVENT)
			need_memory(
				sv_merge_add(&merger->merge, head_of(merger, &merger->streams[i])));
		else
			end_stream(merger, &merger->streams[i], states[i], 0);
	free(states);
	send_message(SV_CTF_START, SV_CTF_NO_CPU, lacks_a_cpu(merger) ? 0 : find_late_cpus(merger));
}

static void send_events(struct merger *merger)
{
	/* Metadata may declare an event of no bits, which the library then gives for ever. */
	const int64_t most_events = 8 * merger->context.staging->bytes;
	const struct sv_merge_head *first;

	start_streams(merger);
	for (int64_t events = 1; (first = sv_merge_first(&merger->merge)); events++) {
		struct stream *stream = first->cursor;

		if (stream->is_losing)
			send_resumption(stream);
		send_event(merger->context.types,
			   bt_message_event_borrow_event_const(stream->event), stream->cpu,
			   stream->time_ns);
		note_progress();

		const enum stream_state state =
			events < most_events ? advance_stream(stream) : STREAM_BROKEN;

		if (state == STREAM_AT_EVENT)
			sv_merge_advance(
				&merger->merge,
				(struct sv_merge_head){ stream->time_ns, first->stream, stream });
		else if (end_stream(merger, stream, state, events))
			sv_merge_remove(&merger->merge);
		else
			break;
	}
}

void send_trace(struct staging *staging, bool sends_compounds)
{
	struct event_types types = { .sends_compounds = sends_compounds };
	struct merger merger = { .context.types = &types, .work = send_events };
	const struct stream_context *context = &merger.context;

	run(&merger, staging);
	for (size_t i = 0; i < staging->streams.count; i++) {
		const struct staged_file *file = &staging->streams.items[i];

		if (file->problem)
			warn(SV_WARN_PARTIAL, "%s is %s%s", file->name, file->problem,
			     file->whole_size ? " too" : " in its first packet, and is left out");
	}
	if (context->steps_back)
		warn(SV_WARN_NOTE,
		     "%s %s stamped up to 1 ms before the one before it, and given that one's time",
		     sv_count(context->steps_back).text,
		     context->steps_back == 1 ? "event was" : "events were");
	if (context->lacks_clock)
		warn(SV_WARN_NOTE, "a stream has no clock, so its events are all at time 0");
}
