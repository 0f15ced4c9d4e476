/* Reads Trace Event JSON into a track store that grows. Its origin is the earliest time so far,
 * which moves back when a long span ends. */
#include "formats/chrome/reader.h"

#include "formats/chrome/collect.h"
#include "formats/chrome/notes.h"
#include "formats/chrome/probe.h"
#include "formats/chrome/records.h"

#include <stdlib.h>

enum {
	EVENTS_A_STEP = 4096,
	WINDOW_WORTH = 512, /* passing over a window of another key counts as this many events */
	NOTES_A_STEP = 65536,
	LEAST_CHAIN_EVENTS = 4096, /* in a search */
	/* Threads race to write, so their events step back a little. More shows that each thread
	 * has a buffer of its own, and then one thread's time says nothing of another's. */
	MOST_JITTER_NS = 1000000,
};

enum phase {
	STARTING,
	READING,
	PAIRING,
	IN_KERNEL_TEXT,
	FINISHING,
	TELLING,
	DONE,
};

/* What outlasts a restart. */
struct learnt {
	int64_t origin_ns; /* INT64_MAX until there is a time */
	bool sorts_edges, has_flows, has_kernel_text;
	bool has_ended; /* so nothing need be shown early */
};

struct reader {
	struct sv_chrome_file file;
	struct sv_chrome_collector collector;
	struct sv_chrome_notes notes;
	struct sv_tracker *tracker;

	enum phase phase;
	struct learnt learnt;
	int64_t window_origin_ns; /* that the tracker's window was placed from */
	int64_t foldable_to_ns;   /* no span that the track store may have folded ends later */
	int64_t latest_start_ns, lag_ns; /* and the most that an event has ended before that */
	struct sv_chrome_records records;
};

static void move_origin(struct reader *reader)
{
	const int64_t origin_ns = reader->learnt.origin_ns;

	sv_chrome_move_origin(&reader->collector, origin_ns);
	reader->tracker->registry->info.origin_ns = reader->records.origin_ns = origin_ns;
}

static void rewind_reader(void *self)
{
	struct reader *reader = self;

	sv_chrome_collector_free(&reader->collector);
	sv_chrome_notes_free(&reader->notes);
	sv_chrome_file_start(&reader->file);
	reader->latest_start_ns = INT64_MIN;
	reader->phase = STARTING;
}

static void close_reader(void *self)
{
	struct reader *reader = self;

	sv_chrome_collector_free(&reader->collector);
	sv_chrome_notes_free(&reader->notes);
	sv_chrome_file_free(&reader->file);
	sv_chrome_records_free(&reader->records);
	free(reader);
}

static bool check_chains(const struct sv_read_settings *settings, struct sv_error *error)
{
	struct sv_chain_search search = { 0 };
	struct sv_track_store track_store = { 0 };
	const bool ok = sv_chain_search_prepare(&search, settings, &track_store, error);

	sv_chain_search_free(&search);
	sv_track_store_free(&track_store);
	return ok;
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	struct reader *reader =
		check_chains(settings, error) ? sv_allocate(sizeof(*reader), error) : NULL;

	if (!reader)
		return NULL;
	reader->file.input = input;
	reader->file.settings = settings;
	reader->learnt.origin_ns = INT64_MAX;
	reader->latest_start_ns = INT64_MIN;
	sv_chrome_file_start(&reader->file);
	return reader;
}

static bool streams(const struct reader *reader)
{
	return !reader->learnt.sorts_edges && !reader->learnt.has_kernel_text;
}

/* Whether records and flows are shown before it is certain where they belong. */
static bool shows_early(const struct reader *reader)
{
	const struct sv_read_settings *settings = reader->file.settings;

	return settings->following && settings->keeps_schedule && streams(reader) &&
	       !reader->learnt.has_ended;
}

static enum sv_chrome_telling choose_telling(const struct reader *reader)
{
	if (reader->learnt.has_kernel_text)
		return SV_TELL_SORTED;
	if (!reader->file.settings->keeps_records)
		return SV_TELL_AT_ONCE;
	return shows_early(reader) ? SV_TELL_NO_EARLIER : SV_TELL_SORTED;
}

static bool start_pass(struct reader *reader, struct sv_tracker *tracker, struct sv_error *error)
{
	const struct learnt *learnt = &reader->learnt;
	struct sv_track_store *track_store = tracker->track_store;

	reader->tracker = tracker;
	reader->notes.telling = choose_telling(reader);
	/* Beside a kernel's text, the origin and the names are known only at the end. */
	track_store->grows = !learnt->has_kernel_text;
	reader->window_origin_ns =
		learnt->origin_ns == INT64_MAX ? INT64_MAX : tracker->registry->info.origin_ns;
	track_store->needs_all |= learnt->has_flows || learnt->sorts_edges;
	reader->foldable_to_ns = INT64_MIN;
	if (!sv_chrome_collector_start(&reader->collector, &reader->file.decoder, track_store,
				       reader->file.settings, error))
		return false;
	reader->collector.edges.sorts = learnt->sorts_edges;
	if (learnt->origin_ns != INT64_MAX && !learnt->has_kernel_text)
		move_origin(reader);
	reader->phase = READING;
	return true;
}

static enum sv_step restart(struct reader *reader)
{
	const int64_t origin_ns = reader->learnt.origin_ns;

	reader->tracker->registry->info.origin_ns = origin_ns == INT64_MAX ? 0 : origin_ns;
	return SV_STEP_RESTART;
}

/* Learns from the last step, and returns whether what was read must be read again. */
static bool must_restart(struct reader *reader, enum sv_step step)
{
	struct sv_chrome_collector *collector = &reader->collector;
	struct learnt *learnt = &reader->learnt;
	const bool can_go_back =
		!reader->file.input->source.lost_start && !collector->track_store->forgets;
	bool must = collector->edges.out_of_order;

	learnt->sorts_edges |= must;
	if (!learnt->has_kernel_text && sv_chrome_kernel_has_text(&reader->file.kernel))
		must = learnt->has_kernel_text = true;
	/* A point needs the spans that last until its time. */
	learnt->has_flows |= collector->first_point_ns != INT64_MAX;
	collector->track_store->needs_all |= learnt->has_flows;
	if (collector->track_store->folded && collector->first_point_ns <= reader->foldable_to_ns)
		*(can_go_back ? &must : &collector->flows.unsure) = true;
	/* A window is placed at the first time, and again only once no more can be read. */
	if (reader->file.settings->windowed && !learnt->has_kernel_text)
		must |= learnt->origin_ns != reader->window_origin_ns &&
			(step != SV_STEP_MORE || reader->window_origin_ns == INT64_MAX);
	if (step == SV_STEP_END && shows_early(reader) && can_go_back)
		must = learnt->has_ended = true;
	return must;
}

/* Each search goes over all that is undecided, so it waits for as much again, or for a pause. */
static bool search_chains(struct sv_chrome_collector *collector, bool paused)
{
	struct sv_chain_search *chains = &collector->chains;
	const size_t unsearched = chains->symbols.count - chains->searched;

	return collector->edges.sorts ||
	       unsearched < (paused ? 1 : chains->searched + LEAST_CHAIN_EVENTS) ||
	       sv_chain_search_run(chains, collector->origin_ns, true);
}

static bool take(struct reader *reader, const struct sv_chrome_event *event, struct sv_error *error)
{
	struct sv_chrome_collector *collector = &reader->collector;
	struct learnt *learnt = &reader->learnt;

	if (event->time_ns != SV_UNKNOWN) {
		const bool first = learnt->origin_ns == INT64_MAX;

		learnt->origin_ns = sv_min(learnt->origin_ns, event->time_ns);
		if (first && !learnt->has_kernel_text)
			move_origin(reader);
		if (!sv_chrome_check_extent(&reader->file.extent, error))
			return false;
		reader->latest_start_ns = sv_max(reader->latest_start_ns, event->time_ns);
		reader->lag_ns =
			sv_max(reader->lag_ns,
			       reader->latest_start_ns - sv_max(event->time_ns, event->stop_ns));
	}
	return sv_chrome_note(&reader->notes, &reader->file.decoder, event, reader->tracker,
			      error) &&
	       sv_chrome_collect(collector, event, error);
}

static enum sv_step take_some(struct reader *reader, struct sv_error *error)
{
	struct sv_chrome_file *file = &reader->file;
	enum sv_step step = SV_STEP_MORE;

	for (int work = 0; work < EVENTS_A_STEP && step == SV_STEP_MORE;) {
		const struct sv_chrome_event *event;

		step = sv_chrome_file_next(file, &event, error);
		work += event ? 1 : WINDOW_WORTH;
		if ((event && !take(reader, event, error)) ||
		    !sv_chrome_check_decoder(&file->decoder, error))
			return sv_input_fail_at(file->input, file->document.list.offset, error);
	}
	return step;
}

static enum sv_step read_on(struct reader *reader, struct sv_error *error)
{
	if (!reader->collector.track_store->needs_all)
		reader->foldable_to_ns = reader->file.extent.latest_ns;

	const enum sv_step step = take_some(reader, error);

	if (step == SV_STEP_FAILED)
		return step;
	if (must_restart(reader, step))
		return restart(reader);
	if (!search_chains(&reader->collector, step == SV_STEP_WAIT))
		return sv_step_of(sv_fail_memory(error));
	if (step != SV_STEP_END)
		return step;
	sv_chrome_note_warnings(&reader->file);
	reader->phase = PAIRING;
	return SV_STEP_MORE;
}

/* Tells the tracker of notes up to a time: SV_STEP_END once there is none, else _MORE or _FAILED.
 */
static enum sv_step tell_notes(struct reader *reader, int64_t up_to_ns, struct sv_error *error)
{
	struct sv_record_note note;
	enum sv_step step = SV_STEP_MORE;

	for (int i = 0; i < NOTES_A_STEP && step == SV_STEP_MORE; i++) {
		step = sv_chrome_next_note(&reader->notes, up_to_ns, reader->tracker->registry,
					   &note, error);
		if (step == SV_STEP_MORE)
			sv_tracker_record(reader->tracker, &note);
	}
	return step;
}

/* The kernel's first event has fixed the origin, which its markers and the spans then share. */
static bool catch_up(void *self, int64_t time_ns, struct sv_error *error)
{
	struct reader *reader = self;
	enum sv_step step;

	sv_chrome_move_origin(&reader->collector, reader->tracker->registry->info.origin_ns);
	while ((step = tell_notes(reader, time_ns, error)) == SV_STEP_MORE)
		;
	return step == SV_STEP_END;
}

static enum sv_step pair(struct reader *reader, bool giving_up, struct sv_error *error)
{
	struct sv_chrome_edges *edges = &reader->collector.edges;
	struct sv_chrome_file *file = &reader->file;

	if (edges->paired < edges->gathered.count)
		return sv_step_of(sv_chrome_pair_gathered(edges) || sv_fail_memory(error));
	reader->phase = FINISHING;
	if (giving_up || !sv_chrome_kernel_has_text(&file->kernel))
		return SV_STEP_MORE;
	if (!sv_chrome_kernel_open(&file->kernel, file->input->name, file->settings, error))
		return SV_STEP_FAILED;
	if (file->kernel.reader) {
		sv_kernel_set_host(
			file->kernel.reader,
			(struct sv_kernel_host){ reader, file->extent.earliest_ns, catch_up });
		if (!sv_chrome_notes_end(&reader->notes, SV_UNKNOWN))
			return sv_step_of(sv_fail_memory(error));
		reader->phase = IN_KERNEL_TEXT;
	}
	return SV_STEP_MORE;
}

/* False until the first event of a kernel's text has been read in this pass. */
static bool has_kernel_events(const struct reader *reader)
{
	return reader->file.kernel.reader && sv_kernel_stats(reader->file.kernel.reader).events;
}

static enum sv_step track_kernel(struct reader *reader, bool giving_up, struct sv_error *error)
{
	const struct sv_trace_info *info = &reader->tracker->registry->info;
	struct sv_chrome_kernel *kernel = &reader->file.kernel;
	const enum sv_step step =
		giving_up ? SV_STEP_END : sv_kernel_track(kernel->reader, reader->tracker, error);

	if (step == SV_STEP_FAILED) {
		const bool must_restart =
			has_kernel_events(reader) || reader->file.settings->windowed;

		reader->phase = FINISHING;
		return !sv_chrome_kernel_give_up(kernel, error) ? step
		       : must_restart                           ? restart(reader)
								: SV_STEP_MORE;
	}
	if (step != SV_STEP_END)
		return step;
	reader->phase = FINISHING;
	return sv_step_of(
		sv_kernel_flush(kernel->reader, reader->tracker, error) &&
		sv_chrome_close_extent(&reader->file.extent, info->origin_ns, info->end_ns, error));
}

static bool add_warnings(struct reader *reader, struct sv_error *error)
{
	const struct sv_chrome_collector *collector = &reader->collector;
	const struct sv_read_settings *settings = reader->file.settings;

	if (reader->file.kernel.failure.code != SV_OK)
		sv_chrome_kernel_warn(&reader->file.kernel, settings->warnings);
	if (collector->flows.unsure)
		sv_warn(settings->warnings, SV_WARN_NOTE,
			"some flows reach further back than --keep, so their count may be wrong");
	return sv_chrome_warn_of_lone_ends(&collector->edges, settings, reader->file.input,
					   error) &&
	       sv_chain_search_warn(&collector->chains, settings, error);
}

static enum sv_step finish(struct reader *reader, struct sv_error *error)
{
	struct sv_chrome_collector *collector = &reader->collector;

	if (!sv_chrome_close_extent(&reader->file.extent, SV_UNKNOWN, 0, error) ||
	    !sv_chrome_name_tracks(&collector->threads, error))
		return SV_STEP_FAILED;
	reader->learnt.origin_ns = reader->file.extent.earliest_ns;
	move_origin(reader);
	if (!sv_chain_search_run(&collector->chains, collector->origin_ns, false) ||
	    !sv_chrome_join_flows(&collector->flows, &collector->threads, collector->origin_ns,
				  INT64_MAX, false))
		return sv_step_of(sv_fail_memory(error));
	if (!add_warnings(reader, error))
		return SV_STEP_FAILED;
	sv_chrome_collector_trim(collector);
	if (!has_kernel_events(reader) &&
	    !sv_chrome_notes_end(&reader->notes, collector->origin_ns))
		return sv_step_of(sv_fail_memory(error));
	reader->phase = TELLING;
	return SV_STEP_MORE;
}

static enum sv_step tell_the_rest(struct reader *reader, struct sv_error *error)
{
	const enum sv_step step = tell_notes(reader, INT64_MAX, error);

	if (step == SV_STEP_END) {
		sv_chrome_notes_free(&reader->notes);
		reader->phase = DONE;
	}
	return step;
}

static enum sv_step advance(struct reader *reader, struct sv_tracker *tracker, bool giving_up,
			    struct sv_error *error)
{
	if (reader->phase == STARTING && !start_pass(reader, tracker, error))
		return SV_STEP_FAILED;
	if (reader->phase == READING && giving_up)
		reader->phase = PAIRING;
	switch (reader->phase) {
	case READING:
		return read_on(reader, error);
	case PAIRING:
		return pair(reader, giving_up, error);
	case IN_KERNEL_TEXT:
		return track_kernel(reader, giving_up, error);
	case FINISHING:
		return finish(reader, error);
	case TELLING:
		return tell_the_rest(reader, error);
	default:
		return SV_STEP_END;
	}
}

static void track_time(const struct reader *reader, struct sv_tracker *tracker)
{
	if (reader->file.extent.latest_ns != INT64_MIN && reader->phase != STARTING &&
	    (!reader->learnt.has_kernel_text || reader->phase == DONE))
		sv_tracker_time(tracker,
				reader->file.extent.latest_ns - reader->collector.origin_ns);
}

static struct sv_stream_status stream_status(const struct reader *reader)
{
	const struct sv_chrome_document *document = &reader->file.document;
	const bool in_order =
		reader->latest_start_ns != INT64_MIN && reader->lag_ns <= MOST_JITTER_NS;

	return (struct sv_stream_status){
		.needs_whole_input = !streams(reader),
		.closed = document->list.nested ? document->object.state == SV_OBJECT_CLOSED
						: document->list.state == SV_LIST_CLOSED,
		.out_of_order = reader->learnt.sorts_edges,
		.origin_may_move = true,
		.provisional = streams(reader) ? "its thread's events may be written late" : NULL,
		.known_to_ns = in_order ? reader->latest_start_ns - reader->lag_ns -
						  reader->learnt.origin_ns
					: INT64_MIN,
	};
}

static void note_strays(const struct reader *reader, struct sv_trace_info *info)
{
	const struct sv_stray_summary found = sv_chrome_find_strays(&reader->file.strays);

	info->strays = found.count;
	if (!found.count)
		return;
	info->bulk_from_ns = found.bulk.earliest_ns - info->origin_ns;
	info->bulk_to_ns = found.bulk.latest_ns - info->origin_ns;
}

static enum sv_step step_on(struct reader *reader, struct sv_tracker *tracker, bool giving_up,
			    struct sv_error *error)
{
	const struct sv_chrome_extent *extent = &reader->file.extent;
	struct sv_trace_info *info = &tracker->registry->info;
	const enum sv_step step = advance(reader, tracker, giving_up, error);
	const bool of_kernel = has_kernel_events(reader);
	const struct sv_kernel_stats kernel = of_kernel
						      ? sv_kernel_stats(reader->file.kernel.reader)
						      : (struct sv_kernel_stats){ 0 };
	const int64_t skipped = extent->skipped + reader->file.document.resync.broken;

	info->records = kernel.events + kernel.damaged + extent->usable + skipped;
	info->skipped_records = kernel.damaged + skipped;
	info->has_spans = true;
	info->stream = stream_status(reader);
	if (!of_kernel) {
		info->hides_running = info->hides_frequency = info->hides_sleep = true;
		info->lost_events = 0;
	}
	if (step == SV_STEP_END)
		note_strays(reader, info);
	if (step == SV_STEP_FAILED)
		reader->phase = DONE;
	else
		track_time(reader, tracker);
	return step;
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	return step_on(self, tracker, false, error);
}

/* Where reading is given up, what has been taken makes the trace. */
static bool flush(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;

	while (reader->phase != DONE)
		if (step_on(reader, tracker, true, error) == SV_STEP_FAILED)
			return false;
	return true;
}

static bool publish(void *self, struct sv_tracker *tracker, int64_t forget_before_ns,
		    struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_chrome_collector *collector = &reader->collector;

	if ((reader->phase != READING && reader->phase != PAIRING) ||
	    reader->learnt.has_kernel_text || reader->learnt.origin_ns == INT64_MAX)
		return true;

	const bool forgets = forget_before_ns != INT64_MIN;
	const int64_t final_ns = forgets ? collector->origin_ns + forget_before_ns : INT64_MIN;

	move_origin(reader);
	track_time(reader, tracker);
	return sv_chrome_name_tracks(&collector->threads, error) &&
	       ((sv_chrome_join_flows(&collector->flows, &collector->threads, collector->origin_ns,
				      final_ns, shows_early(reader)) &&
		 (!forgets || sv_chrome_forget_ends(&collector->edges, final_ns))) ||
		sv_fail_memory(error));
}

static enum sv_step next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;

	return sv_chrome_next_record(&reader->records, &reader->file, record, error);
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_chrome_file *file = &reader->file;

	if (!(position & SV_CHROME_POSITION_MARK) && file->kernel.reader)
		return sv_kernel_read_back(file->kernel.reader, position, record, error);
	return sv_chrome_reread(&reader->records, file, position,
				sv_chrome_merged_end(&reader->collector.edges, position), record,
				error);
}

const struct sv_format sv_chrome_format = {
	.name = "chrome",
	.takes = SV_TAKES_TIME_UNIT | SV_TAKES_CHAINS,
	.jobs_depend_on_params = true,
	.probe = sv_chrome_probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.rewind = rewind_reader,
	.flush = flush,
	.publish = publish,
	.next_record = next_record,
	.read_back = read_back,
};
