#include "formats/chrome/kernel.h"

#include <string.h>

/* Stands between the tracker and its sinks, to slip notes in before later records. */
struct splice {
	struct sv_sink sinks[SV_MOST_SINKS];
	size_t count;
	struct sv_registry *registry;
	struct sv_chrome_notes *notes;
	struct sv_error *error;
	bool failed;
};

#define DEFINE_FORWARD(call, type)                                                                 \
	static bool forward_##call(void *self, const type *fact)                                   \
	{                                                                                          \
		const struct splice *splice = self;                                                \
                                                                                                   \
		for (size_t i = 0; i < splice->count; i++)                                         \
			if (splice->sinks[i].call &&                                               \
			    !splice->sinks[i].call(splice->sinks[i].self, fact))                   \
				return false;                                                      \
		return true;                                                                       \
	}

DEFINE_FORWARD(record, struct sv_record_note)
DEFINE_FORWARD(slice, struct sv_slice)
DEFINE_FORWARD(job, struct sv_job)
DEFINE_FORWARD(counter, struct sv_counter)
DEFINE_FORWARD(point, struct sv_point_event)
DEFINE_FORWARD(sample, struct sv_sample)

static bool splice_record(void *self, const struct sv_record_note *note)
{
	struct splice *splice = self;
	struct sv_record_note earlier;
	enum sv_step step = splice->failed ? SV_STEP_FAILED : SV_STEP_MORE;

	while (step == SV_STEP_MORE) {
		step = sv_chrome_next_note(splice->notes, note->time_ns, splice->registry, &earlier,
					   splice->error);
		if (step == SV_STEP_MORE && !forward_record(splice, &earlier))
			return false;
	}
	splice->failed = step == SV_STEP_FAILED;
	return forward_record(splice, note);
}

bool sv_chrome_kernel_has_text(const struct sv_chrome_kernel *kernel)
{
	static const char mark[] = "# tracer";

	/* If memory ran out, opening it says so. */
	return kernel->text.failed ||
	       strncmp(sv_text_string(&kernel->text), mark, strlen(mark)) == 0;
}

static void close_text(struct sv_chrome_kernel *kernel)
{
	if (kernel->reader)
		kernel->format->close(kernel->reader);
	kernel->reader = NULL;
	if (kernel->input.name)
		sv_input_close(&kernel->input);
}

bool sv_chrome_kernel_open(struct sv_chrome_kernel *kernel, const char *file,
			   const struct sv_read_settings *settings, struct sv_error *error)
{
	struct sv_text name = { 0 };

	close_text(kernel);
	sv_text_format(&name, "%s: systemTraceEvents", file);
	kernel->format = sv_format_named("linux", error);
	if (name.failed || kernel->text.failed)
		sv_fail_memory(error);
	else if (kernel->format && sv_input_open_memory(&kernel->input, sv_text_string(&name),
							sv_text_string(&kernel->text),
							kernel->text.bytes.count, error))
		kernel->reader = kernel->format->open(&kernel->input, settings, error);
	sv_text_free(&name);
	return kernel->reader != NULL;
}

enum sv_step sv_chrome_kernel_track(struct sv_chrome_kernel *kernel, struct sv_tracker *tracker,
				    struct sv_chrome_notes *notes, struct sv_error *error)
{
	struct splice splice = { .count = tracker->sink_count,
				 .registry = tracker->registry,
				 .notes = notes,
				 .error = error };

	memcpy(splice.sinks, tracker->sinks, sizeof(splice.sinks));
	tracker->sinks[0] = (struct sv_sink){
		&splice,         splice_record, forward_slice,           forward_job,
		forward_counter, forward_point, .sample = forward_sample
	};
	tracker->sink_count = 1;

	const enum sv_step step = kernel->format->track(kernel->reader, tracker, error);

	memcpy(tracker->sinks, splice.sinks, sizeof(splice.sinks));
	tracker->sink_count = splice.count;
	return splice.failed ? SV_STEP_FAILED : step;
}

static uint32_t same_name(struct sv_track_store *track_store, const struct sv_track_store *source,
			  uint32_t name)
{
	const char *text = sv_names_text(&source->names, name);

	return sv_names_add(&track_store->names, text, strlen(text));
}

static bool copy_items(struct sv_track_store *track_store, struct sv_track *to,
		       const struct sv_track_store *source, const struct sv_track *from)
{
	for (size_t i = 0; i < from->spans.count; i++) {
		struct sv_span span = from->spans.items[i];

		span.name = same_name(track_store, source, span.name);
		span.self_ns = SV_UNKNOWN;
		if (span.name == SV_NONE || !SV_APPEND(to->spans, span))
			return false;
	}
	for (size_t i = 0; i < from->instants.count; i++) {
		struct sv_instant instant = from->instants.items[i];

		instant.name = same_name(track_store, source, instant.name);
		if (instant.name == SV_NONE || !SV_APPEND(to->instants, instant))
			return false;
	}
	for (size_t i = 0; i < from->samples.count; i++)
		if (!SV_APPEND(to->samples, from->samples.items[i]))
			return false;
	return true;
}

static bool copy_heading(struct sv_heading *to, const struct sv_heading *from,
			 struct sv_error *error)
{
	to->order = from->order;
	return !from->name || sv_heading_rename(to, from->name, error);
}

/* A thread that both kinds of event speak of has one track. */
static bool copy_track(struct sv_track_store *track_store, const struct sv_track_store *source,
		       const struct sv_track *from, struct sv_error *error)
{
	uint32_t group = from->group;

	if (group != SV_NONE) {
		const struct sv_heading *heading = &source->groups.items[group];

		group = sv_track_store_group(track_store, heading->id, error);
		if (group == SV_NONE ||
		    !copy_heading(&track_store->groups.items[group], heading, error))
			return false;
	}

	const uint32_t index =
		sv_track_store_track(track_store, group, from->kind, from->heading.id, error);

	if (index == SV_NONE)
		return false;

	struct sv_track *to = &track_store->tracks.items[index];

	to->owner = from->owner;
	to->uncounted = from->uncounted;
	return copy_heading(&to->heading, &from->heading, error) &&
	       (copy_items(track_store, to, source, from) || sv_fail_memory(error));
}

bool sv_chrome_kernel_end(struct sv_chrome_kernel *kernel, struct sv_tracker *tracker,
			  struct sv_track_store *track_store, struct sv_error *error)
{
	bool ok = true;

	kernel->format->flush(kernel->reader, tracker);
	sv_track_store_shift(tracker->track_store, tracker->registry->info.origin_ns);
	for (size_t i = 0; ok && i < tracker->track_store->tracks.count; i++)
		ok = copy_track(track_store, tracker->track_store,
				&tracker->track_store->tracks.items[i], error);
	sv_track_store_free(tracker->track_store);
	return ok;
}

bool sv_chrome_kernel_peek(struct sv_chrome_kernel *kernel, const char *file,
			   const struct sv_read_settings *settings, int64_t *first_ns,
			   struct sv_error *error)
{
	struct sv_registry registry = { 0 };
	struct sv_track_store track_store = { 0 };
	struct sv_tracker tracker = { .registry = &registry, .track_store = &track_store };
	enum sv_step step = sv_chrome_kernel_open(kernel, file, settings, error) ? SV_STEP_MORE
										 : SV_STEP_FAILED;

	while (step == SV_STEP_MORE && !registry.info.records)
		step = kernel->format->track(kernel->reader, &tracker, error);
	*first_ns = step == SV_STEP_FAILED ? SV_UNKNOWN : registry.info.origin_ns;
	close_text(kernel);
	sv_tracker_free(&tracker);
	sv_track_store_free(&track_store);
	sv_registry_free(&registry);
	if (step == SV_STEP_FAILED)
		return error->code != SV_ERROR_MEMORY;
	return sv_chrome_kernel_open(kernel, file, settings, error);
}

void sv_chrome_kernel_free(struct sv_chrome_kernel *kernel)
{
	close_text(kernel);
	sv_text_free(&kernel->text);
}
