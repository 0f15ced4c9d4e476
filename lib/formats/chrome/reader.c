/* Reads Trace Event JSON in one pass. Files are seldom sorted, so the events are gathered first,
 * and the tracker hears of them once the origin and their order are known. */
#include "formats/chrome/reader.h"

#include "base/units.h"
#include "formats/chrome/collect.h"
#include "formats/chrome/document.h"
#include "formats/chrome/kernel.h"
#include "formats/linux/reader.h"

#include <stdlib.h>

enum {
	RECORDS_A_STEP = 4096,
	/* Passing over a window of another key counts as this many records. */
	WINDOW_WORTH = 512,
};

enum phase {
	GATHERING,
	IN_KERNEL_TEXT,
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

	struct sv_chrome_kernel kernel;
	int64_t kernel_records, kernel_skipped;
	int64_t kernel_shift_ns; /* to add to the times of its `next_record` */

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
	sv_chrome_kernel_free(&reader->kernel);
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
	sv_chrome_document_start(&reader->document, input, &reader->kernel.text);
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

/* Takes in the times of the kernel's text, if the first is known. */
static bool find_origin(struct reader *reader, int64_t first_ns, int64_t length_ns,
			struct sv_error *error)
{
	if (first_ns != SV_UNKNOWN) {
		reader->earliest_ns = sv_min(reader->earliest_ns, first_ns);
		reader->latest_ns = sv_max(reader->latest_ns, first_ns + length_ns);
	}
	if (reader->earliest_ns == INT64_MAX)
		reader->earliest_ns = reader->latest_ns = 0;
	reader->origin_ns = reader->earliest_ns;
	reader->latest_ns = sv_max(reader->latest_ns, reader->collector.last_stop_ns);
	return (reader->latest_ns < SV_TIME_LIMIT_NS &&
		reader->latest_ns - reader->origin_ns < SV_TIME_LIMIT_NS) ||
	       sv_fail(error, SV_ERROR_INPUT,
		       "its times reach past the limit of 146 years; if they are not microseconds, give --time-unit");
}

static enum sv_step open_kernel(struct reader *reader, enum sv_step step, struct sv_error *error)
{
	sv_chrome_notes_rewind(&reader->notes);
	reader->phase = IN_KERNEL_TEXT;
	return sv_chrome_kernel_open(&reader->kernel, reader->input->name, reader->settings, error)
		       ? step
		       : fail_at(reader, SV_UNKNOWN, error);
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
	if (!sv_chrome_kernel_has_text(&reader->kernel)) {
		sv_chrome_kernel_free(&reader->kernel);
		reader->phase = ASSEMBLING;
		return SV_STEP_MORE;
	}
	sv_chrome_notes_sort(&reader->notes, SV_UNKNOWN);
	return open_kernel(reader, SV_STEP_MORE, error);
}

static void add_fault(struct reader *reader, const struct sv_error *fault)
{
	if (reader->faults.count < SV_MOST_FAULTS)
		reader->faults.list[reader->faults.count++] = *fault;
}

static void add_kernel_faults(struct reader *reader)
{
	const struct sv_faults *faults = sv_linux_format.faults(reader->kernel.reader);

	for (size_t i = 0; i < faults->count; i++)
		add_fault(reader, &faults->list[i]);
}

/* The other events are still of use, and a text with only its header is no damage. */
static void give_up_kernel(struct reader *reader, struct sv_error *error)
{
	error->code = error->code == SV_ERROR_INPUT && error->line == SV_UNKNOWN ? SV_ERROR_NOTE
										 : SV_ERROR_PARTIAL;
	add_fault(reader, error);
	sv_chrome_kernel_free(&reader->kernel);
}

static enum sv_step end_kernel(struct reader *reader, struct sv_tracker *tracker,
			       struct sv_error *error)
{
	const struct sv_facts *facts = &tracker->roster->facts;

	add_kernel_faults(reader);
	reader->phase = ASSEMBLING;
	return sv_chrome_kernel_end(&reader->kernel, tracker, &reader->collector.book, error) &&
			       find_origin(reader, facts->origin_ns, facts->end_ns, error)
		       ? SV_STEP_MORE
		       : fail_at(reader, SV_UNKNOWN, error);
}

/* The text finds its own origin. If another event turns out to be earlier, it is read again. */
static enum sv_step track_kernel(struct reader *reader, struct sv_tracker *tracker,
				 struct sv_error *error)
{
	struct sv_facts *facts = &tracker->roster->facts;
	const enum sv_step step =
		sv_chrome_kernel_track(&reader->kernel, tracker, &reader->notes, error);

	if (step == SV_STEP_RESTART)
		sv_chrome_notes_rewind(&reader->notes);
	if (step == SV_STEP_FAILED && error->code != SV_ERROR_MEMORY) {
		give_up_kernel(reader, error);
		sv_chrome_notes_rewind(&reader->notes);
		reader->phase = ASSEMBLING;
		return SV_STEP_RESTART;
	}
	if (step != SV_STEP_END)
		return step;
	if (facts->origin_ns <= reader->earliest_ns)
		return end_kernel(reader, tracker, error);
	facts->origin_ns = reader->earliest_ns;
	facts->origin_imposed = true;
	return open_kernel(reader, SV_STEP_RESTART, error);
}

static enum sv_step assemble(struct reader *reader, struct sv_facts *facts, struct sv_error *error)
{
	const enum sv_step step = sv_chrome_assemble(&reader->collector, error);

	if (step == SV_STEP_MORE)
		return step;
	if (step == SV_STEP_FAILED || !find_origin(reader, SV_UNKNOWN, 0, error))
		return fail_at(reader, SV_UNKNOWN, error);
	sv_book_shift(&reader->collector.book, -reader->origin_ns);
	reader->phase = TELLING;
	if (reader->kernel.reader)
		return SV_STEP_MORE;
	sv_chrome_notes_sort(&reader->notes, reader->origin_ns);
	facts->origin_ns = reader->origin_ns;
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

static enum sv_step advance(struct reader *reader, struct sv_tracker *tracker,
			    struct sv_error *error)
{
	switch (reader->phase) {
	case GATHERING:
		return gather(reader, error);
	case IN_KERNEL_TEXT:
		return track_kernel(reader, tracker, error);
	case ASSEMBLING:
		return assemble(reader, &tracker->roster->facts, error);
	case TELLING:
		return tell(reader, tracker, error);
	default:
		return SV_STEP_END;
	}
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_facts *facts = &tracker->roster->facts;

	/* The Linux reader states its own counts, to which those of the other events are added. */
	facts->records = reader->kernel_records;
	facts->skipped_records = reader->kernel_skipped;

	const enum sv_step step = advance(reader, tracker, error);

	reader->kernel_records = reader->kernel.reader ? facts->records : 0;
	reader->kernel_skipped = reader->kernel.reader ? facts->skipped_records : 0;
	facts->records = reader->kernel_records + reader->usable + reader->skipped;
	facts->skipped_records = reader->kernel_skipped + reader->skipped;
	facts->has_spans = true;
	if (!reader->kernel.reader)
		facts->hides_running = facts->hides_frequency = facts->hides_sleep = true;
	if (step == SV_STEP_FAILED)
		reader->phase = DONE;
	return step;
}

/* Where reading is given up, what has been gathered makes the trace. */
static void flush(void *self, struct sv_tracker *tracker)
{
	struct reader *reader = self;
	struct sv_error error = { .code = SV_OK };
	enum sv_step step = SV_STEP_MORE;

	if (reader->phase == GATHERING)
		reader->phase = ASSEMBLING;
	if (reader->phase == IN_KERNEL_TEXT) {
		/* Without another pass, the origin can only be the text's. */
		reader->earliest_ns = tracker->roster->facts.origin_ns;
		step = end_kernel(reader, tracker, &error);
	}
	while (step != SV_STEP_FAILED && reader->phase != DONE)
		step = track(reader, tracker, &error);
	tracker->out_of_memory |= step == SV_STEP_FAILED && error.code == SV_ERROR_MEMORY;
}

/* Times count from the earliest, so the first call reads the whole input to find it. */
static enum sv_step survey(struct reader *reader, struct sv_error *error)
{
	struct sv_chrome_event event;
	int64_t first_ns = SV_UNKNOWN;
	enum sv_step step;
	bool usable;

	while ((step = next_event(reader, &event, &usable, error)) == SV_STEP_MORE)
		;
	if (step != SV_STEP_END)
		return step;
	note_faults(reader);
	if (sv_chrome_kernel_has_text(&reader->kernel)) {
		if (!sv_chrome_kernel_peek(&reader->kernel, reader->input->name, reader->settings,
					   &first_ns, error))
			return SV_STEP_FAILED;
		if (first_ns == SV_UNKNOWN)
			give_up_kernel(reader, error);
	}
	if (!find_origin(reader, first_ns, 0, error))
		return fail_at(reader, SV_UNKNOWN, error);
	reader->kernel_shift_ns = first_ns == SV_UNKNOWN ? 0 : first_ns - reader->origin_ns;
	sv_chrome_document_start(&reader->document, reader->input, NULL);
	reader->phase = TELLING;
	return SV_STEP_MORE;
}

static enum sv_step next_own_record(struct reader *reader, struct sv_record *record,
				    struct sv_error *error)
{
	struct sv_chrome_event event;
	enum sv_step step = SV_STEP_MORE;
	bool usable = false;

	while (step == SV_STEP_MORE && !usable)
		step = next_event(reader, &event, &usable, error);
	if (step == SV_STEP_END)
		reader->phase = reader->kernel.reader ? IN_KERNEL_TEXT : DONE;
	if (!usable)
		return step;
	sv_chrome_fill_record(&reader->decoder, &reader->document.list.scan, &event,
			      reader->origin_ns, NULL, record);
	return check_decoder(&reader->decoder, error)
		       ? step
		       : fail_at(reader, reader->document.list.offset, error);
}

/* The kernel's records follow the others. */
static enum sv_step next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	enum sv_step step = reader->phase == GATHERING ? survey(reader, error) : SV_STEP_END;

	if (reader->phase == TELLING)
		step = next_own_record(reader, record, error);
	if (reader->phase != IN_KERNEL_TEXT)
		return step;
	step = sv_linux_format.next_record(reader->kernel.reader, record, error);
	if (step == SV_STEP_MORE)
		record->time_ns += reader->kernel_shift_ns;
	if (step == SV_STEP_END) {
		add_kernel_faults(reader);
		reader->phase = DONE;
	}
	return step;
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

	if (!(place & SV_CHROME_PLACE_MARK) && reader->kernel.reader)
		return sv_linux_format.read_back(reader->kernel.reader, place, record, error);
	if (reread(reader, place, record, error))
		return true;
	sv_error_locate(error, reader->input->name);
	return false;
}

static const struct sv_faults *faults(const void *self)
{
	return &((const struct reader *)self)->faults;
}

static struct sv_outlook outlook(const void *self)
{
	const struct sv_chrome_document *document = &((const struct reader *)self)->document;

	return (struct sv_outlook){
		.closed = document->list.nested ? document->object.state == SV_OBJECT_CLOSED
						: document->list.state == SV_LIST_CLOSED,
		.settled_ns = INT64_MIN,
	};
}

const struct sv_format sv_chrome_format = {
	.name = "chrome",
	.takes = SV_TAKES_TIME_UNIT | SV_TAKES_CHAINS,
	.jobs_depend_on_terms = true,
	.probe = sv_chrome_probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.flush = flush,
	.next_record = next_record,
	.read_back = read_back,
	.faults = faults,
	.outlook = outlook,
};
