/* Reads Trace Event JSON in one pass. Files are seldom sorted, so the events are gathered first,
 * and the tracker hears of them once the origin and their order are known. */
#include "formats/chrome/reader.h"

#include "base/units.h"
#include "formats/chrome/collect.h"
#include "formats/chrome/document.h"
#include "formats/chrome/notes.h"

#include <stdlib.h>

enum {
	RECORDS_A_STEP = 4096,
	/* Passing over a window of another key counts as this many records. */
	WINDOW_WORTH = 512,
};

enum phase {
	GATHERING,
	ASSEMBLING,
	TELLING,
	DONE,
};

/* A second way into the input. */
struct look_back {
	struct sv_window window;
	struct sv_json_scan scan;
	struct sv_chrome_event event;
};

struct reader {
	struct sv_input *input;
	const struct sv_read_settings *settings;
	struct sv_chrome_document document;
	struct sv_chrome_decoder decoder;
	struct sv_chrome_collector collector;
	struct sv_chrome_notes notes;
	enum phase phase;

	int64_t usable, skipped;
	int64_t first_skipped_at;
	const char *first_lack;
	int64_t earliest_ns, latest_ns, origin_ns; /* on the recorded clock */
	struct sv_faults faults;

	struct look_back back, back_at_end;
};

static void close_reader(void *self)
{
	struct reader *reader = self;

	sv_chrome_document_free(&reader->document);
	sv_chrome_decoder_free(&reader->decoder);
	sv_chrome_collector_free(&reader->collector);
	sv_chrome_notes_free(&reader->notes);
	free(reader->back.window.bytes);
	free(reader->back.scan.members.items);
	free(reader->back_at_end.window.bytes);
	free(reader->back_at_end.scan.members.items);
	free(reader);
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	struct reader *reader = sv_allocate(sizeof(*reader), error);

	if (!reader)
		return NULL;
	reader->input = input;
	reader->settings = settings;
	reader->decoder.unit =
		settings->given & SV_TAKES_TIME_UNIT ? settings->time_unit : SV_UNIT_US;
	reader->notes.timed = settings->keeps_records || settings->windowed;
	reader->earliest_ns = INT64_MAX;
	reader->latest_ns = INT64_MIN;
	sv_chrome_document_start(&reader->document, input, NULL);
	if (sv_chrome_collector_start(&reader->collector, &reader->decoder, settings, error))
		return reader;
	close_reader(reader);
	return NULL;
}

static enum sv_step fail_at(struct reader *reader, int64_t offset, struct sv_error *error)
{
	error->offset = error->code == SV_ERROR_MEMORY ? SV_UNKNOWN : offset;
	sv_input_locate_line(reader->input, error);
	return SV_STEP_FAILED;
}

static bool check_decoder(struct sv_chrome_decoder *decoder, struct sv_error *error)
{
	const bool out_of_memory = decoder->out_of_memory, too_wide = decoder->too_wide;

	decoder->out_of_memory = decoder->too_wide = false;
	if (out_of_memory)
		return sv_fail_memory(error);
	return !too_wide || sv_fail(error, SV_ERROR_INPUT, "more args than the limit of %d",
				    SV_JSON_MEMBER_LIMIT);
}

/* Takes an event, which *usable may refuse, or passes over something else. */
static enum sv_step next_event(struct reader *reader, struct sv_chrome_event *event, bool *usable,
			       struct sv_error *error)
{
	const struct sv_json_list *list = &reader->document.list;
	const enum sv_step step = sv_chrome_document_next(&reader->document, usable, error);

	if (!*usable)
		return step;

	const char *lack = sv_chrome_decode(&reader->decoder, &list->scan, event);

	event->place = sv_chrome_place(list->offset);
	*usable = !lack;
	reader->usable += !lack;
	if (lack && reader->skipped++ == 0) {
		reader->first_skipped_at = list->offset;
		reader->first_lack = lack;
	}
	if (!lack && event->time_ns != SV_UNKNOWN) {
		reader->earliest_ns = sv_min(reader->earliest_ns, event->time_ns);
		reader->latest_ns = sv_max(reader->latest_ns, event->time_ns);
	}
	return step;
}

static void note_faults(struct reader *reader)
{
	const struct sv_window *window = &reader->input->window;
	const char *where = sv_chrome_document_cut(&reader->document);
	struct sv_faults *faults = &reader->faults;

	if (where) {
		struct sv_error *cut = &faults->list[faults->count++];

		sv_error_set(
			cut, SV_ERROR_PARTIAL, "cut short %s; the %s whole %s used", where,
			sv_count(reader->usable).text,
			sv_plural(reader->usable, "record before it is", "records before it are"));
		cut->offset = sv_window_offset(window, window->at);
	}
	/* The format's writers leave a few such records, so they are news only if nothing is left.
	 */
	if (reader->skipped && !reader->usable) {
		struct sv_error *note = &faults->list[faults->count++];

		sv_error_set(note, SV_ERROR_NOTE, "no record can be used, and the first %s",
			     reader->first_lack);
		note->offset = reader->first_skipped_at;
	}
	for (size_t i = 0; i < faults->count; i++)
		sv_input_locate_line(reader->input, &faults->list[i]);
}

static bool find_origin(struct reader *reader, struct sv_error *error)
{
	reader->latest_ns = sv_max(reader->latest_ns, reader->collector.last_stop_ns);
	if (reader->earliest_ns == INT64_MAX)
		reader->earliest_ns = reader->latest_ns = 0;
	reader->origin_ns = reader->earliest_ns;
	return (reader->latest_ns < SV_TIME_LIMIT_NS &&
		reader->latest_ns - reader->origin_ns < SV_TIME_LIMIT_NS) ||
	       sv_fail(error, SV_ERROR_INPUT,
		       "its times reach past the limit of 146 years; if they are not microseconds, give --time-unit");
}

static enum sv_step gather(struct reader *reader, struct sv_error *error)
{
	enum sv_step step = SV_STEP_MORE;

	for (int work = 0; work < RECORDS_A_STEP && step == SV_STEP_MORE;) {
		struct sv_chrome_event event;
		bool usable;

		step = next_event(reader, &event, &usable, error);
		work += usable ? 1 : WINDOW_WORTH;
		if ((usable && (!sv_chrome_note(&reader->notes, &reader->decoder, &event, error) ||
				!sv_chrome_collect(&reader->collector, &event, error))) ||
		    !check_decoder(&reader->decoder, error))
			return fail_at(reader, reader->document.list.offset, error);
	}
	if (step != SV_STEP_END)
		return step;
	note_faults(reader);
	reader->phase = ASSEMBLING;
	return SV_STEP_MORE;
}

static enum sv_step assemble(struct reader *reader, struct sv_facts *facts, struct sv_error *error)
{
	const enum sv_step step = sv_chrome_assemble(&reader->collector, error);

	if (step == SV_STEP_MORE)
		return step;
	if (step == SV_STEP_FAILED || !find_origin(reader, error))
		return fail_at(reader, SV_UNKNOWN, error);
	sv_book_shift(&reader->collector.book, -reader->origin_ns);
	sv_chrome_notes_sort(&reader->notes, reader->origin_ns);
	facts->origin_ns = reader->origin_ns;
	reader->phase = TELLING;
	/* The tracker is still empty: this only lets a window be placed from the origin. */
	return reader->settings->windowed ? SV_STEP_RESTART : SV_STEP_MORE;
}

static enum sv_step tell(struct reader *reader, struct sv_tracker *tracker, struct sv_error *error)
{
	struct sv_record_note note;
	enum sv_step step = SV_STEP_MORE;

	for (int i = 0; i < 16 * RECORDS_A_STEP && step == SV_STEP_MORE; i++) {
		step = sv_chrome_next_note(&reader->notes, INT64_MAX, tracker->roster, &note,
					   error);
		if (step == SV_STEP_MORE)
			sv_track_record(tracker, &note);
	}
	if (step != SV_STEP_END)
		return step == SV_STEP_FAILED ? fail_at(reader, SV_UNKNOWN, error) : step;
	sv_chrome_notes_free(&reader->notes);
	sv_track_time(tracker, reader->latest_ns - reader->origin_ns);
	*tracker->book = reader->collector.book;
	reader->collector.book = (struct sv_book){ 0 };
	reader->phase = DONE;
	return SV_STEP_END;
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_facts *facts = &tracker->roster->facts;
	const enum sv_step step = reader->phase == GATHERING    ? gather(reader, error)
				  : reader->phase == ASSEMBLING ? assemble(reader, facts, error)
				  : reader->phase == TELLING    ? tell(reader, tracker, error)
								: SV_STEP_END;

	facts->has_spans = facts->hides_running = facts->hides_frequency = facts->hides_sleep =
		true;
	facts->records = reader->usable + reader->skipped;
	facts->skipped_records = reader->skipped;
	if (step == SV_STEP_FAILED)
		reader->phase = DONE;
	return step;
}

/* Where reading is given up, what has been gathered makes the trace. */
static void flush(void *self, struct sv_tracker *tracker)
{
	struct reader *reader = self;
	struct sv_error error;

	if (reader->phase == GATHERING)
		reader->phase = ASSEMBLING;
	while (reader->phase != DONE)
		if (track(reader, tracker, &error) == SV_STEP_FAILED)
			tracker->out_of_memory |= error.code == SV_ERROR_MEMORY;
}

/* Times count from the earliest, so the first call reads the whole input to find it. */
static enum sv_step survey(struct reader *reader, struct sv_error *error)
{
	struct sv_chrome_event event;
	enum sv_step step;
	bool usable;

	while ((step = next_event(reader, &event, &usable, error)) == SV_STEP_MORE)
		;
	if (step != SV_STEP_END)
		return step;
	note_faults(reader);
	if (!find_origin(reader, error))
		return fail_at(reader, SV_UNKNOWN, error);
	sv_chrome_document_start(&reader->document, reader->input, NULL);
	reader->phase = TELLING;
	return SV_STEP_MORE;
}

static enum sv_step next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	enum sv_step step = reader->phase == GATHERING ? survey(reader, error)
			    : reader->phase == DONE    ? SV_STEP_END
						       : SV_STEP_MORE;
	struct sv_chrome_event event;
	bool usable = false;

	while (step == SV_STEP_MORE && !usable)
		step = next_event(reader, &event, &usable, error);
	if (step == SV_STEP_END)
		reader->phase = DONE;
	if (!usable)
		return step;
	sv_chrome_fill_record(&reader->decoder, &reader->document.list.scan, &event,
			      reader->origin_ns, NULL, record);
	return check_decoder(&reader->decoder, error)
		       ? step
		       : fail_at(reader, reader->document.list.offset, error);
}

static bool look_back(struct reader *reader, struct look_back *back, int64_t place,
		      struct sv_error *error)
{
	return sv_json_list_reread(&reader->document.list, &back->window, sv_chrome_offset(place),
				   &back->scan, error) &&
	       (!sv_chrome_decode(&reader->decoder, &back->scan, &back->event) ||
		sv_fail(error, SV_ERROR_INPUT, SV_CHANGED));
}

static bool reread(struct reader *reader, int64_t place, struct sv_record *record,
		   struct sv_error *error)
{
	const struct sv_chrome_collector *collector = &reader->collector;
	const uint32_t end = sv_idmap_find(&collector->end_of_begin, place);

	if (!look_back(reader, &reader->back, place, error) ||
	    (end != SV_NONE &&
	     !look_back(reader, &reader->back_at_end, collector->end_places.items[end], error)))
		return false;
	sv_chrome_fill_record(
		&reader->decoder, &reader->back.scan, &reader->back.event, reader->origin_ns,
		end == SV_NONE ? NULL : sv_chrome_field(&reader->back_at_end.event, SV_CHROME_ARGS),
		record);
	return check_decoder(&reader->decoder, error);
}

static bool read_back(void *self, int64_t place, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;

	if (reread(reader, place, record, error))
		return true;
	sv_error_locate(error, reader->input->name);
	return false;
}

static const struct sv_faults *faults(const void *self)
{
	return &((const struct reader *)self)->faults;
}

const struct sv_format sv_chrome_format = {
	.name = "chrome",
	.takes = SV_TAKES_TIME_UNIT | SV_TAKES_CHAINS,
	.probe = sv_chrome_probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.flush = flush,
	.next_record = next_record,
	.read_back = read_back,
	.faults = faults,
};
