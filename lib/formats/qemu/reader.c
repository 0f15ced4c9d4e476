/* Reads a log of QEMU's simple trace backend: pairs in file order, and records in time order
 * where they are kept. */
#include "formats/qemu/reader.h"

#include "formats/qemu/listing.h"
#include "formats/qemu/tracks.h"
#include "formats/qemu/warnings.h"
#include "input/sorter.h"

#include <stdlib.h>

enum {
	RECORDS_A_STEP = 4096
};

/* What a type of the log is called in the registry and the track store, once it has occurred. */
struct known_type {
	bool known;
	uint32_t in_registry;
	uint32_t track, name; /* the track is SV_NONE if it is not drawn */
};

/* A record of the sorter. */
struct entry {
	int64_t time_ns, position;
	uint32_t type;
};

/* All that a restart forgets. */
struct progress {
	SV_ARRAY(struct known_type) types;
	struct sv_idmap vcpu_tracks;
	struct sv_qemu_spans spans;
	int64_t lost_events;
	int64_t latest_ns; /* on the recorded clock */
	int64_t told_ns;
	bool misplaced; /* a record was told at the wrong time, or the origin has moved */
	bool late;      /* a record came too late for the sorter, and was left out */
	bool at_end, finished;
};

struct reader {
	const struct sv_read_settings *settings;
	struct sv_qemu_declarations declarations;
	struct sv_error unread;
	struct sv_qemu_log log;
	struct sv_sorter sorter;
	/* These outlast a restart. */
	int64_t earliest_ns;
	bool cautious;  /* a loss has reached spans that had been given early */
	bool has_ended; /* so nothing need be shown early */
	struct progress progress;
	struct sv_window back_window;
};

static enum sv_match probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	const enum sv_match match = sv_qemu_match_header(head, enough);

	if (match != SV_MATCH_NO || !sv_qemu_starts_declarations(head->at, head->end))
		return match;
	sv_error_set(
		error, SV_ERROR_COMPANION,
		"these are QEMU's event declarations, not a trace; give them with --trace-events, beside a log");
	return SV_MATCH_COMPANION;
}

static void rewind_reader(void *self)
{
	struct reader *reader = self;
	struct progress *progress = &reader->progress;

	sv_qemu_log_start(&reader->log);
	sv_sorter_clear(&reader->sorter);
	free(progress->types.items);
	sv_idmap_free(&progress->vcpu_tracks);
	sv_qemu_spans_free(&progress->spans);
	*progress = (struct progress){ 0 };
}

static void close_reader(void *self)
{
	struct reader *reader = self;

	rewind_reader(reader);
	sv_qemu_log_close(&reader->log);
	sv_qemu_declarations_free(&reader->declarations);
	free(reader->back_window.bytes);
	free(reader);
}

/* A file that nobody asked for may be broken without keeping the log from being read. */
static bool load_declarations(struct reader *reader, const struct sv_input *input,
			      struct sv_error *error)
{
	if (reader->settings->trace_events)
		return sv_qemu_declarations_load(&reader->declarations,
						 reader->settings->trace_events, error);
	if (sv_qemu_declarations_find(&reader->declarations, input, &reader->unread) ||
	    reader->unread.code != SV_ERROR_MEMORY)
		return true;
	*error = reader->unread;
	return false;
}

static bool make_pairs(struct reader *reader, struct sv_error *error)
{
	reader->progress.spans.settings = reader->settings;
	return sv_qemu_pairs_make(&reader->progress.spans.pairs, &reader->settings->pairs,
				  &reader->declarations, error);
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	struct reader *reader = sv_allocate(sizeof(*reader), error);

	if (!reader)
		return NULL;
	reader->settings = settings;
	reader->earliest_ns = INT64_MAX;
	/* A report of losses may be dated long after its neighbours, so no time is too long. */
	reader->sorter = sv_sorter_new(sizeof(struct entry), INT64_MAX, SV_HOLD_UNTIL_PAUSE);
	if (load_declarations(reader, input, error) &&
	    sv_qemu_log_open(&reader->log, input, &reader->declarations, settings->no_header,
			     error) &&
	    make_pairs(reader, error))
		return reader;
	close_reader(reader);
	return NULL;
}

static bool learn_type(struct reader *reader, uint32_t index, struct sv_tracker *tracker,
		       struct sv_error *error)
{
	const struct sv_qemu_type *type = &reader->log.types.items[index];
	struct known_type known = {
		true, sv_registry_type(tracker->registry, type->name, strlen(type->name), error),
		SV_NONE, SV_NONE
	};

	if (known.in_registry == SV_NONE)
		return false;
	/* The ids of span tasks come from the track store's names, which are the same in every
	 * report. */
	if (index != SV_QEMU_DROPPED) {
		known.name =
			sv_names_add(&tracker->track_store->names, type->name, strlen(type->name));
		if (known.name == SV_NONE)
			return sv_fail_memory(error);
	}
	if (reader->settings->keeps_schedule && index != SV_QEMU_DROPPED) {
		known.track = sv_qemu_family_track(tracker->track_store, type->name, error);
		if (known.track == SV_NONE)
			return false;
	}
	if (!SV_EXTEND(reader->progress.types, (size_t)index + 1))
		return sv_fail_memory(error);
	reader->progress.types.items[index] = known;
	return true;
}

static inline bool know_type(struct reader *reader, uint32_t index, struct sv_tracker *tracker,
			     struct sv_error *error)
{
	return (index < reader->progress.types.count &&
		reader->progress.types.items[index].known) ||
	       learn_type(reader, index, tracker, error);
}

static bool count_loss(struct reader *reader, const struct sv_qemu_event *event,
		       struct sv_track_store *track_store, struct sv_error *error)
{
	const uint64_t reported = event->declaration ? event->values[0].number : 0;
	const int64_t count = reported > INT64_MAX ? INT64_MAX : (int64_t)reported;
	int64_t *const lost = &reader->progress.lost_events;

	*lost += sv_min(count, INT64_MAX - *lost);
	return sv_qemu_mark_loss(track_store, event->time_ns - reader->log.origin_ns,
				 event->position, count, error);
}

/* While a log is followed, its records are listed as they come. */
static inline bool sorts(const struct reader *reader)
{
	return reader->settings->keeps_records &&
	       (!reader->settings->following || reader->has_ended);
}

static bool draw_event(struct reader *reader, const struct sv_qemu_event *event, uint32_t vcpu,
		       struct sv_track_store *track_store, struct sv_error *error)
{
	const struct known_type *type = &reader->progress.types.items[event->type];
	const struct sv_instant instant = { event->time_ns - reader->log.origin_ns, event->position,
					    type->name };

	if (!sv_track_add_instant(&track_store->tracks.items[type->track], instant))
		return sv_fail_memory(error);
	if (vcpu == SV_NONE)
		return true;

	const uint32_t track = sv_qemu_vcpu_track(track_store, &reader->progress.vcpu_tracks,
						  SV_TRACK_DENSITY, vcpu, error);

	return track != SV_NONE &&
	       (sv_track_add_instant(&track_store->tracks.items[track], instant) ||
		sv_fail_memory(error));
}

static inline void tell(struct reader *reader, const struct entry *entry,
			struct sv_tracker *tracker)
{
	struct progress *progress = &reader->progress;
	struct sv_record_note note = { entry->time_ns - reader->log.origin_ns,
				       entry->position,
				       progress->types.items[entry->type].in_registry,
				       SV_NONE,
				       SV_NONE,
				       .about = 0 };

	if (reader->settings->keeps_records) {
		progress->misplaced |= note.time_ns < progress->told_ns;
		note.time_ns = progress->told_ns = sv_max(progress->told_ns, note.time_ns);
	}
	sv_tracker_record(tracker, &note);
}

static void tell_released(struct reader *reader, struct sv_tracker *tracker)
{
	const struct entry *entry;

	for (int i = 0; i < RECORDS_A_STEP && (entry = sv_sorter_take(&reader->sorter)); i++)
		tell(reader, entry, tracker);
}

/* After a late record the pass goes on, so that the next one knows the origin too. */
static bool hold(struct reader *reader, const struct entry *entry, struct sv_error *error)
{
	if (sv_sorter_is_late(&reader->sorter, entry->time_ns)) {
		reader->progress.late = true;
		return true;
	}

	struct entry *held = sv_sorter_add(&reader->sorter, entry->time_ns);

	if (held)
		*held = *entry;
	return held || sv_fail_memory(error);
}

static bool take_event(struct reader *reader, const struct sv_qemu_event *event,
		       struct sv_tracker *tracker, struct sv_error *error)
{
	const struct entry entry = { event->time_ns, event->position, event->type };
	const uint32_t vcpu = sv_qemu_event_vcpu(event);
	struct progress *progress = &reader->progress;

	reader->earliest_ns = sv_min(reader->earliest_ns, event->time_ns);
	progress->latest_ns = sv_max(progress->latest_ns, event->time_ns);
	if (vcpu != SV_NONE && vcpu >= tracker->registry->info.guest_cpus)
		tracker->registry->info.guest_cpus = vcpu + 1;
	if (!know_type(reader, event->type, tracker, error) ||
	    (event->type == SV_QEMU_DROPPED &&
	     !count_loss(reader, event, tracker->track_store, error)))
		return false;
	if (!sv_qemu_spans_add(&progress->spans, &reader->log, event))
		return sv_fail_memory(error);
	if (!sv_qemu_selects(reader->settings, vcpu))
		return true;
	if (progress->types.items[event->type].track != SV_NONE &&
	    !draw_event(reader, event, vcpu, tracker->track_store, error))
		return false;
	if (sorts(reader))
		return hold(reader, &entry, error);
	tell(reader, &entry, tracker);
	return true;
}

static enum sv_step take_some(struct reader *reader, struct sv_tracker *tracker,
			      struct sv_error *error)
{
	struct sv_trace_info *info = &tracker->registry->info;
	enum sv_step step = SV_STEP_MORE;

	for (int i = 0; i < RECORDS_A_STEP && step == SV_STEP_MORE; i++) {
		struct sv_qemu_event room;
		const struct sv_qemu_event *event = sv_qemu_log_take_usual(&reader->log, &room);

		if (!event) {
			step = sv_qemu_log_next(&reader->log, &room, error);
			event = &room;
		}
		if (event->type != SV_NONE) {
			if (!take_event(reader, event, tracker, error))
				return SV_STEP_FAILED;
		} else if (reader->log.origin_ns != SV_UNKNOWN &&
			   info->origin_ns != reader->log.origin_ns) {
			/* It is found before the first event, so no event is read again. */
			info->origin_ns = reader->log.origin_ns;
			if (reader->settings->windowed)
				return SV_STEP_RESTART;
		}
	}
	return step;
}

static void track_time(const struct reader *reader, struct sv_tracker *tracker)
{
	if (reader->log.pass.events)
		sv_tracker_time(tracker, reader->progress.latest_ns - reader->log.origin_ns);
}

static void move_origin(struct reader *reader, struct sv_tracker *tracker)
{
	if (reader->earliest_ns >= reader->log.origin_ns)
		return;
	sv_track_store_shift(tracker->track_store, reader->log.origin_ns - reader->earliest_ns);
	tracker->registry->info.origin_ns = reader->log.origin_ns = reader->earliest_ns;
	reader->progress.misplaced = true;
	track_time(reader, tracker);
}

/* Learns from the last step, and returns whether what was read must be read again. */
static bool must_restart(struct reader *reader, enum sv_step step,
			 const struct sv_track_store *track_store)
{
	const struct sv_read_settings *settings = reader->settings;
	const bool lost_start = reader->log.input->source.lost_start;
	const bool misplaced =
		reader->progress.misplaced || reader->earliest_ns < reader->log.origin_ns;

	if (!reader->cautious && sv_qemu_spans_given_too_early(&reader->progress.spans)) {
		reader->cautious = true;
		reader->progress.spans.kept_affected = lost_start;
		if (!lost_start)
			return true;
	}
	if (step != SV_STEP_END)
		return step == SV_STEP_WAIT && settings->windowed && !settings->keeps_records &&
		       misplaced;
	if (settings->keeps_records && !sorts(reader))
		return reader->has_ended = misplaced && !lost_start && !track_store->forgets;
	return reader->progress.late ||
	       (misplaced && (settings->windowed || settings->keeps_records));
}

static bool finish(struct reader *reader, struct sv_tracker *tracker, struct sv_error *error)
{
	struct sv_qemu_spans *spans = &reader->progress.spans;

	reader->progress.finished = true;
	move_origin(reader, tracker);
	track_time(reader, tracker);
	if (!sv_qemu_spans_give(spans, &reader->log, true, error) ||
	    !sv_qemu_spans_show_open(spans, &reader->log, error))
		return false;
	sv_qemu_warn_of_log(reader->settings->warnings, &reader->log, &reader->unread);
	if (!sv_qemu_warn_of_spans(spans, reader->settings, error))
		return false;
	sv_qemu_spans_free(spans);
	sv_sorter_clear(&reader->sorter);
	return true;
}

static enum sv_step read_on(struct reader *reader, struct sv_tracker *tracker,
			    struct sv_error *error)
{
	struct sv_qemu_spans *spans = &reader->progress.spans;
	const enum sv_step step = take_some(reader, tracker, error);
	/* While the input is silent, what it has sent is shown. */
	const bool silent = step == SV_STEP_WAIT;

	if (step == SV_STEP_FAILED || step == SV_STEP_RESTART)
		return step;
	if (step == SV_STEP_END && !sv_qemu_spans_end(spans, &reader->log))
		return sv_step_of(sv_fail_memory(error));
	if (must_restart(reader, step, tracker->track_store)) {
		if (reader->progress.late)
			sv_sorter_hold_more(&reader->sorter, reader->earliest_ns);
		reader->log.origin_ns = sv_min(reader->earliest_ns, reader->log.origin_ns);
		tracker->registry->info.origin_ns = reader->log.origin_ns;
		return SV_STEP_RESTART;
	}
	if (!sv_qemu_spans_give(spans, &reader->log, silent && !reader->cautious, error) ||
	    (silent && !sv_qemu_spans_show_open(spans, &reader->log, error)))
		return SV_STEP_FAILED;
	sv_sorter_release(&reader->sorter, step);
	reader->progress.at_end = step == SV_STEP_END;
	return silent && !sv_sorter_has_released(&reader->sorter) ? step : SV_STEP_MORE;
}

/* A restart has freed the pairs. */
static bool attach(struct reader *reader, struct sv_tracker *tracker, struct sv_error *error)
{
	tracker->track_store->grows = true;
	reader->progress.spans.track_store = tracker->track_store;
	return reader->progress.spans.settings || make_pairs(reader, error);
}

static enum sv_step advance(struct reader *reader, struct sv_tracker *tracker,
			    struct sv_error *error)
{
	if (!attach(reader, tracker, error))
		return SV_STEP_FAILED;
	if (sv_sorter_has_released(&reader->sorter)) {
		tell_released(reader, tracker);
		return SV_STEP_MORE;
	}
	if (!reader->progress.at_end)
		return read_on(reader, tracker, error);
	return sv_qemu_pairs_check(&reader->progress.spans.pairs, &reader->log, error) &&
			       finish(reader, tracker, error)
		       ? SV_STEP_END
		       : SV_STEP_FAILED;
}

/* Open spans are checked against the losses so far only when the log falls silent. */
static void set_stream_status(struct reader *reader, bool silent, struct sv_tracker *tracker)
{
	const struct sv_window *window = &reader->log.input->window;
	const struct sv_qemu_progress now = { sv_window_offset(window, window->at),
					      reader->progress.latest_ns };
	int64_t safe_ns = INT64_MIN;

	if (reader->log.pass.events &&
	    !sv_qemu_losses_advance(&reader->progress.spans.losses, now, &safe_ns))
		tracker->out_of_memory = true;
	tracker->registry->info.stream = (struct sv_stream_status){
		.out_of_order = reader->cautious,
		.provisional = "the log may have dropped its end",
		.known_to_ns =
			silent && safe_ns != INT64_MIN ? safe_ns - reader->earliest_ns : INT64_MIN,
	};
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_trace_info *info = &tracker->registry->info;
	const enum sv_step step =
		reader->progress.finished ? SV_STEP_END : advance(reader, tracker, error);

	track_time(reader, tracker);
	info->has_spans = info->hides_running = info->hides_frequency = info->hides_sleep = true;
	info->records = reader->log.pass.events + reader->log.pass.damaged;
	info->skipped_records = reader->log.pass.damaged;
	info->lost_events = reader->progress.lost_events;
	if (reader->settings->following && !reader->progress.finished)
		set_stream_status(reader, step == SV_STEP_WAIT, tracker);
	return step;
}

static bool flush(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;

	if (reader->progress.finished)
		return true;
	sv_sorter_release(&reader->sorter, SV_STEP_END);
	while (sv_sorter_has_released(&reader->sorter))
		tell_released(reader, tracker);
	return attach(reader, tracker, error) &&
	       (sv_qemu_spans_end(&reader->progress.spans, &reader->log) ||
		sv_fail_memory(error)) &&
	       finish(reader, tracker, error);
}

static bool publish(void *self, struct sv_tracker *tracker, int64_t forget_before_ns,
		    struct sv_error *error)
{
	(void)forget_before_ns;
	(void)error;
	move_origin(self, tracker);
	return true;
}

static bool fill_record(const struct sv_qemu_log *log, const struct sv_qemu_event *event,
			struct sv_record *record, struct sv_error *error)
{
	sv_record_start(record, event->time_ns - log->origin_ns,
			log->types.items[event->type].name);
	sv_qemu_add_fields(record, event);
	return !record->text.failed || sv_fail_memory(error);
}

static enum sv_step next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_qemu_event event;
	enum sv_step step;

	if (reader->progress.finished)
		return SV_STEP_END;
	do
		step = sv_qemu_log_next(&reader->log, &event, error);
	while (step == SV_STEP_MORE && event.type == SV_NONE);
	if (step == SV_STEP_MORE && !fill_record(&reader->log, &event, record, error))
		return SV_STEP_FAILED;
	if (step == SV_STEP_END) {
		reader->progress.finished = true;
		sv_qemu_warn_of_log(reader->settings->warnings, &reader->log, &reader->unread);
	}
	return step;
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_qemu_event event;

	return sv_qemu_log_reread(&reader->log, &reader->back_window, position, &event, error) &&
	       fill_record(&reader->log, &event, record, error);
}

static bool write_listing(void *self, const struct sv_listing_filter *filter, FILE *out,
			  struct sv_error *error)
{
	struct reader *reader = self;

	return sv_qemu_write_listing(&reader->log, reader->settings, filter, out, error);
}

const struct sv_format sv_qemu_format = {
	.name = "qemu",
	.takes = SV_TAKES_PAIRS | SV_TAKES_DECLARATIONS,
	.listing = { "simpletrace", "events", write_listing },
	.probe = probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.rewind = rewind_reader,
	.flush = flush,
	.next_record = next_record,
	.read_back = read_back,
	.publish = publish,
	.find_companion = sv_qemu_locate_declarations,
};
