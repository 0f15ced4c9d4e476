/* Reads a CTF trace: a kernel's through lib/linux, Zephyr's through zephyr.h, and any other as a
 * list of events. Spans are made alike in all three. */
#include "formats/ctf/reader.h"

#include "formats/ctf/folder.h"
#include "formats/ctf/kernel.h"
#include "formats/ctf/paired_spans.h"
#include "formats/ctf/ros2.h"
#include "formats/ctf/zephyr.h"

#include <stdlib.h>
#include <string.h>

enum {
	EVENTS_A_STEP = 4096
};

/* What a type is called in the registry and the track store, once it has occurred. */
struct known_type {
	bool known;
	uint32_t in_registry;
	uint32_t track, name; /* the track is SV_NONE if it is not drawn */
};

/* All that a restart forgets. */
struct pass {
	enum {
		UNKNOWN,
		OF_KERNEL,
		OF_ZEPHYR,
		OF_OTHER,
	} kind;
	bool finished;
	struct known_type *types;
	bool *makes_spans; /* by type */
	struct sv_zephyr zephyr;
	struct sv_ros2 ros2;
	struct sv_ctf_pairs pairs;
};

struct reader {
	const struct sv_read_settings *settings;
	struct sv_ctf_events events;
	struct sv_ctf_kernel kernel;
	void *kernel_reader; /* NULL until it is needed */
	struct sv_zephyr_traits zephyr_traits;
	struct pass pass;
};

static enum sv_match probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	const enum sv_ctf_file_kind kind = sv_ctf_kind_of(
		head->at, (size_t)sv_min((int64_t)sv_window_left(head), SV_CTF_HEAD_SIZE));

	(void)enough;
	(void)error;
	return kind == SV_CTF_OTHER_FILE || kind == SV_CTF_BINARY ? SV_MATCH_NO : SV_MATCH_YES;
}

/* The loader has found no trace that the input is a part of. */
static void refuse_lone_file(const struct sv_input *input, struct sv_error *error)
{
	const struct sv_window *head = &input->window;
	const enum sv_ctf_file_kind kind = sv_ctf_kind_of(head->at, sv_window_left(head));

	if (input->codec || input->source.kind != SV_SOURCE_FILE)
		sv_error_set(
			error, SV_ERROR_INPUT,
			"a CTF trace cannot be read compressed or from a pipe; give a folder that has its streams and its file 'metadata'");
	else if (kind == SV_CTF_ZEPHYR_STREAM)
		sv_error_set(
			error, SV_ERROR_INPUT,
			"this is a CTF stream of Zephyr's, and its metadata is not beside it; copy subsys/tracing/ctf/tsdl/metadata there, from the Zephyr tree that the firmware was built from");
	else
		sv_error_set(
			error, SV_ERROR_INPUT,
			"this is not a whole CTF trace; give a folder that has its streams and a file named 'metadata'");
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	struct reader *reader = settings->files.whole ? sv_allocate(sizeof(*reader), error) : NULL;

	if (!settings->files.whole)
		refuse_lone_file(input, error);
	if (!reader)
		return NULL;
	reader->settings = settings;
	reader->events.trace = settings->files.whole;
	reader->kernel.events = &reader->events;
	if (sv_input_open_memory(&reader->kernel.input, input->name, "", 0, error))
		return reader;
	sv_input_close(&reader->kernel.input);
	free(reader);
	return NULL;
}

static void rewind_reader(void *self)
{
	struct reader *reader = self;
	struct pass *pass = &reader->pass;

	if (reader->kernel_reader)
		sv_kernel_rewind(reader->kernel_reader);
	sv_ctf_kernel_clear(&reader->kernel);
	sv_zephyr_free(&pass->zephyr);
	sv_ros2_free(&pass->ros2);
	sv_ctf_pairs_free(&pass->pairs);
	free(pass->types);
	free(pass->makes_spans);
	*pass = (struct pass){ 0 };
	sv_ctf_events_rewind(&reader->events);
}

static void close_reader(void *self)
{
	struct reader *reader = self;

	rewind_reader(reader);
	if (reader->kernel_reader)
		sv_kernel_close(reader->kernel_reader);
	sv_idmap_free(&reader->kernel.sleep_functions);
	sv_ctf_events_close(&reader->events);
	sv_input_close(&reader->kernel.input);
	free(reader);
}

static bool start_spans(struct reader *reader, struct sv_tracker *tracker, struct sv_error *error)
{
	const struct sv_ctf_types *types = &reader->events.types;
	struct pass *pass = &reader->pass;

	pass->ros2 = (struct sv_ros2){ types, reader->settings, .tracker = tracker };
	pass->pairs = (struct sv_ctf_pairs){ types, reader->settings,
					     .track_store = tracker->track_store };
	pass->makes_spans = calloc(types->list.count + 1, sizeof(*pass->makes_spans));
	if (!pass->makes_spans || !sv_ros2_start(&pass->ros2))
		return sv_fail_memory(error);
	if (!sv_ctf_pairs_start(&pass->pairs, error))
		return false;
	for (uint32_t i = 0; i < types->list.count; i++)
		pass->makes_spans[i] =
			sv_ros2_wants(&pass->ros2, i) || sv_ctf_pairs_want(&pass->pairs, i);
	tracker->registry->info.has_spans = pass->pairs.list.count > 0;
	return true;
}

static bool start_kernel(struct reader *reader, struct sv_error *error)
{
	reader->kernel.keeps = reader->pass.makes_spans;
	if (!sv_lttng_start(&reader->kernel.lttng, &reader->events.types,
			    &reader->kernel.sleep_functions))
		return sv_fail_memory(error);
	if (!reader->kernel_reader)
		reader->kernel_reader = sv_kernel_open(
			&sv_ctf_kernel_decoder, &reader->kernel.input, reader->settings, error);
	if (reader->kernel_reader)
		reader->pass.kind = OF_KERNEL;
	return reader->kernel_reader != NULL;
}

static bool start(struct reader *reader, struct sv_tracker *tracker, struct sv_error *error)
{
	const struct sv_ctf_types *types = &reader->events.types;
	struct sv_trace_info *info = &tracker->registry->info;
	struct pass *pass = &reader->pass;

	if (!start_spans(reader, tracker, error))
		return false;
	if (sv_lttng_schedules(types) && reader->events.pass.kernel_cpus)
		return start_kernel(reader, error);
	if (reader->settings->chains.list.count)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--chain follows a kernel's threads, and this trace has no sched_switch that can be used");
	pass->types = sv_allocate((types->list.count + 1) * sizeof(*pass->types), error);
	pass->zephyr = (struct sv_zephyr){ types, reader->settings, tracker,
					   .traits = &reader->zephyr_traits };
	if (!pass->types || (sv_is_zephyr(types) && !sv_zephyr_start(&pass->zephyr, error)))
		return false;
	pass->kind = sv_is_zephyr(types) ? OF_ZEPHYR : OF_OTHER;
	info->hides_running = pass->kind == OF_OTHER;
	info->has_spans |= info->hides_running;
	info->hides_frequency = info->hides_sleep = tracker->track_store->grows = true;
	return true;
}

static bool make_spans(struct reader *reader, const struct sv_ctf_event *event,
		       struct sv_error *error)
{
	const int64_t time_ns = event->time_ns - reader->events.pass.first_ns;
	struct pass *pass = &reader->pass;

	return (!sv_ros2_wants(&pass->ros2, event->type) ||
		sv_ros2_take(&pass->ros2, event, time_ns, error)) &&
	       (!sv_ctf_pairs_want(&pass->pairs, event->type) ||
		sv_ctf_pairs_take(&pass->pairs, event, time_ns) || sv_fail_memory(error));
}

static bool make_kept_spans(struct reader *reader, const struct sv_tracker *tracker,
			    struct sv_error *error)
{
	const int64_t until_ns = reader->events.pass.first_ns + tracker->registry->info.end_ns;
	struct sv_ctf_event event;

	while (sv_ctf_kernel_take(&reader->kernel, until_ns, &event))
		if (!make_spans(reader, &event, error))
			return false;
	return true;
}

/* Where there is nothing else to draw, each type has a lane that shows how dense its events are. */
static bool learn_type(struct reader *reader, uint32_t index, struct sv_tracker *tracker,
		       struct sv_error *error)
{
	const char *name = reader->events.types.list.items[index].name;
	struct known_type *type = &reader->pass.types[index];
	struct sv_track_store *store = tracker->track_store;

	*type = (struct known_type){ true,
				     sv_registry_type(tracker->registry, name, strlen(name), error),
				     SV_NONE, SV_NONE };
	if (type->in_registry == SV_NONE || reader->pass.kind != OF_OTHER ||
	    reader->pass.ros2.bindings)
		return type->in_registry != SV_NONE;
	/* The ids of span tasks come from the names, which are therefore the same in every report.
	 */
	type->name = sv_names_add(&store->names, name, strlen(name));
	if (type->name == SV_NONE || !reader->settings->keeps_schedule)
		return type->name != SV_NONE || sv_fail_memory(error);

	const uint32_t group = sv_track_store_group(store, "events", error);

	if (group != SV_NONE)
		type->track = sv_track_store_track(store, group, SV_TRACK_DENSITY, name, error);
	return type->track != SV_NONE;
}

static enum sv_step take_event(struct reader *reader, const struct sv_ctf_event *event,
			       struct sv_tracker *tracker, struct sv_error *error)
{
	struct sv_trace_info *info = &tracker->registry->info;
	const struct known_type *type = &reader->pass.types[event->type];
	enum sv_step step = SV_STEP_MORE;

	if (info->origin_ns != reader->events.pass.first_ns) {
		info->origin_ns = reader->events.pass.first_ns;
		if (reader->settings->windowed)
			return SV_STEP_RESTART;
	}
	if (!type->known && !learn_type(reader, event->type, tracker, error))
		return SV_STEP_FAILED;

	struct sv_record_note note = { event->time_ns - info->origin_ns,
				       event->position,
				       type->in_registry,
				       SV_NONE,
				       SV_NONE,
				       .about = 0 };

	if (reader->pass.kind == OF_ZEPHYR)
		step = sv_zephyr_take(&reader->pass.zephyr, event, &note, error);
	else
		sv_tracker_record(tracker, &note);
	if (type->track != SV_NONE &&
	    !sv_track_add_instant(&tracker->track_store->tracks.items[type->track],
				  (struct sv_instant){ note.time_ns, note.position, type->name }))
		return sv_step_of(sv_fail_memory(error));
	return step == SV_STEP_MORE && reader->pass.makes_spans[event->type]
		       ? sv_step_of(make_spans(reader, event, error))
		       : step;
}

static enum sv_step track_events(struct reader *reader, struct sv_tracker *tracker,
				 struct sv_error *error)
{
	enum sv_step step = SV_STEP_MORE;

	for (int i = 0; i < EVENTS_A_STEP && step == SV_STEP_MORE; i++) {
		struct sv_ctf_event event;

		step = sv_ctf_events_next(&reader->events, &event, error);
		if (step == SV_STEP_MORE)
			step = take_event(reader, &event, tracker, error);
	}
	tracker->registry->info.records = reader->events.pass.events;
	tracker->registry->info.lost_events = reader->events.pass.lost_events;
	if (step == SV_STEP_END)
		sv_ctf_add_warnings(&reader->events, reader->settings->warnings);
	return step;
}

static enum sv_step track_kernel(struct reader *reader, struct sv_tracker *tracker,
				 struct sv_error *error)
{
	const enum sv_step step = sv_kernel_track(reader->kernel_reader, tracker, error);

	return step == SV_STEP_FAILED || step == SV_STEP_RESTART ||
			       make_kept_spans(reader, tracker, error)
		       ? step
		       : SV_STEP_FAILED;
}

static bool finish(struct reader *reader, struct sv_error *error)
{
	const struct sv_ctf_pass *events = &reader->events.pass;
	struct pass *pass = &reader->pass;

	if (pass->finished || pass->kind == UNKNOWN)
		return true;
	pass->finished = true;
	if (pass->kind == OF_ZEPHYR)
		sv_zephyr_finish(&pass->zephyr);
	return sv_ros2_finish(&pass->ros2, events->other_losses, error) &&
	       sv_ctf_pairs_finish(&pass->pairs, events->kernel_losses + events->other_losses,
				   error);
}

/* A wait for the child has already taken a moment, and there is no input for the caller to wait on.
 */
static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	const struct sv_read_settings *settings = reader->settings;
	enum sv_step step = SV_STEP_END;

	if (reader->pass.kind == UNKNOWN) {
		reader->events.all_fields = settings->keeps_records || settings->pairs.list.count;
		step = sv_ctf_events_start(&reader->events, error);
		if (step == SV_STEP_END)
			step = sv_step_of(start(reader, tracker, error));
	} else if (!reader->pass.finished) {
		step = (reader->pass.kind == OF_KERNEL ? track_kernel
						       : track_events)(reader, tracker, error);
		if (step == SV_STEP_END && !finish(reader, error))
			return SV_STEP_FAILED;
	}
	return step == SV_STEP_WAIT ? SV_STEP_MORE : step;
}

static bool flush(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;

	return (reader->pass.kind != OF_KERNEL ||
		sv_kernel_flush(reader->kernel_reader, tracker, error)) &&
	       finish(reader, error);
}

static bool publish(void *self, struct sv_tracker *tracker, int64_t forget_before_ns,
		    struct sv_error *error)
{
	struct reader *reader = self;

	return reader->pass.kind != OF_KERNEL ||
	       sv_kernel_publish(reader->kernel_reader, tracker, forget_before_ns, error);
}

static bool describe(const struct reader *reader, const struct sv_ctf_event *event,
		     struct sv_record *record, struct sv_error *error)
{
	const struct sv_ctf_type *type = sv_ctf_type_of(&reader->events, event);

	if (!sv_ctf_describe(type, event, record))
		return sv_fail_memory(error);
	record->time_ns -= reader->events.pass.first_ns;
	if (reader->pass.kind == OF_KERNEL)
		sv_lttng_write_brief(&reader->kernel.lttng, event, record);
	return true;
}

static enum sv_step next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_ctf_event event;
	enum sv_step step;

	if (reader->pass.finished)
		return SV_STEP_END;
	reader->events.all_fields = true;
	do
		step = sv_ctf_events_start(&reader->events, error);
	while (step == SV_STEP_WAIT);
	if (step != SV_STEP_END)
		return SV_STEP_FAILED;
	do
		step = sv_ctf_events_next(&reader->events, &event, error);
	while (step == SV_STEP_WAIT);
	if (step == SV_STEP_END) {
		reader->pass.finished = true;
		sv_ctf_add_warnings(&reader->events, reader->settings->warnings);
	}
	return step == SV_STEP_MORE ? sv_step_of(describe(reader, &event, record, error)) : step;
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_ctf_event event;

	return sv_ctf_events_read_back(&reader->events, position, &event, error) &&
	       describe(reader, &event, record, error);
}

const struct sv_format sv_ctf_format = {
	.name = "ctf",
	.takes = SV_TAKES_CHAINS | SV_TAKES_PAIRS,
	.jobs_depend_on_params = true,
	.probe = probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.rewind = rewind_reader,
	.flush = flush,
	.next_record = next_record,
	.read_back = read_back,
	.find_traces = sv_ctf_find_traces,
	.publish = publish,
};
