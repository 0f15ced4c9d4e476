/* Reads a Linux trace as a stream. A second pass follows only if the first found what must be
 * known beforehand: jobs, the starts of losses, or frequency domains to draw. */
#include "formats/linux/reader.h"

#include "formats/linux/dat.h"
#include "formats/linux/sorter.h"
#include "formats/linux/survey.h"
#include "formats/linux/translate.h"

#include <stdlib.h>

enum {
	RECORDS_A_STEP = 4096,
	/* This many sched_waking with no sched_wakeup: the trace has none. */
	WAKINGS_TO_TELL = 256,
};

enum phase {
	CONVERTING,
	READING,
	COLLECTING,
	SURVEYING,
	ENDED,
};

struct reader {
	struct sv_input *input;
	struct sv_linux_dat dat;
	struct sv_linux_text text;
	struct sv_linux_sorter sorter;
	struct sv_linux_translator translator;
	struct sv_linux_survey survey;

	enum phase phase;
	bool sorted, saw_wakeups;
	bool origin_given;
	int64_t origin_ns, latest_ns;
	struct sv_faults faults;
};

static bool is_perf_data(const struct sv_window *head)
{
	return sv_linux_take(head->at, "PERFILE2") || sv_linux_take(head->at, "2ELIFREP");
}

static enum sv_match probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	const size_t left = sv_window_left(head);

	(void)error;
	if (sv_linux_take(head->at, SV_LINUX_DAT_MAGIC) || is_perf_data(head))
		return SV_MATCH_YES;
	if (!enough && left < strlen(SV_LINUX_DAT_MAGIC) &&
	    memcmp(head->at, SV_LINUX_DAT_MAGIC, left) == 0)
		return SV_MATCH_UNDECIDED;
	return sv_linux_text_probe(head, enough);
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	struct reader *reader = sv_allocate(sizeof(*reader), error);

	if (reader) {
		reader->input = reader->text.input = input;
		reader->translator.machine.settings = settings;
		reader->origin_ns = SV_UNKNOWN;
	}
	return reader;
}

static void close_reader(void *self)
{
	struct reader *reader = self;

	sv_linux_translator_restart(&reader->translator);
	sv_linux_machine_clear(&reader->translator.machine);
	sv_linux_survey_free(&reader->survey);
	sv_linux_sorter_free(&reader->sorter);
	sv_linux_text_free(&reader->text);
	sv_linux_dat_close(&reader->dat);
	free(reader);
}

/* The lines of a trace.dat are our own, so their numbers would tell nothing. */
static void locate(const struct reader *reader, struct sv_error *error, int64_t line)
{
	error->line = reader->dat.file || error->code == SV_ERROR_MEMORY ? SV_UNKNOWN : line;
	sv_error_locate(error, reader->input->name);
}

static enum sv_step fail(const struct reader *reader, struct sv_error *error, int64_t line)
{
	locate(reader, error, line);
	return SV_STEP_FAILED;
}

/* Tells text from the binary forms, and for a trace.dat starts to make text of it. */
static enum sv_step convert(struct reader *reader, struct sv_error *error)
{
	struct sv_input *input = reader->input;
	enum sv_step step = SV_STEP_END;

	if (!reader->dat.file && !input->ended &&
	    sv_window_left(&input->window) < strlen(SV_LINUX_DAT_MAGIC)) {
		step = sv_input_fill(input, error);
		step = step == SV_STEP_END ? SV_STEP_MORE : step;
	} else if (!reader->dat.file && is_perf_data(&input->window)) {
		sv_error_set(error, SV_ERROR_INPUT,
			     "this is a raw perf.data; convert it with: perf script --ns "
			     "--show-lost-events -i %s > perf.txt",
			     input->source.kind == SV_SOURCE_FILE ? input->name : "FILE");
		step = SV_STEP_FAILED;
	} else if (reader->dat.file || sv_linux_take(input->window.at, SV_LINUX_DAT_MAGIC)) {
		reader->dat.file = input;
		reader->text.input = &reader->dat.text;
		step = sv_linux_dat_start(&reader->dat, error);
	}
	if (step == SV_STEP_END)
		reader->phase = READING;
	return step == SV_STEP_FAILED ? fail(reader, error, SV_UNKNOWN)
	       : step == SV_STEP_END  ? SV_STEP_MORE
				      : step;
}

static enum sv_step fail_as_empty(const struct reader *reader, struct sv_error *error)
{
	const struct sv_linux_progress *read = &reader->text.read;
	const char *const fault = reader->dat.file ? sv_linux_dat_fault(&reader->dat) : NULL;

	if (fault)
		sv_error_set(error, SV_ERROR_INPUT, "the trace.dat is damaged or cut short: %s",
			     fault);
	else if (reader->dat.file && reader->dat.outcome->instances > 0)
		sv_error_set(
			error, SV_ERROR_INPUT,
			"its events are in a named buffer; convert it with: trace-cmd report -t -l");
	else if (read->damaged)
		sv_error_set(
			error, SV_ERROR_FOREIGN,
			"no line is an event of ftrace, trace-cmd or perf, with a processor and a "
			"time in seconds");
	else if (read->section == SV_LINUX_IN_PAGE)
		sv_error_set(error, SV_ERROR_FOREIGN, "HTML, but with no kernel trace in it");
	else if (read->cut_in_line || reader->input->cut_short)
		sv_error_set(error, SV_ERROR_INPUT, "cut short before the end of its first event");
	else
		sv_error_set(error, SV_ERROR_INPUT,
			     "the trace has no events: were any enabled, and was tracing on?");
	return fail(reader, error, read->damaged ? read->first_damaged_line : SV_UNKNOWN);
}

static enum sv_step next_in_file(struct reader *reader, struct sv_linux_entry *entry,
				 struct sv_error *error)
{
	const enum sv_step step = sv_linux_text_next(&reader->text, entry, error);

	if (step == SV_STEP_FAILED)
		return fail(reader, error, SV_UNKNOWN);
	return step == SV_STEP_END && !reader->text.read.usable ? fail_as_empty(reader, error)
								: step;
}

static void add_damage(struct reader *reader)
{
	const struct sv_linux_progress *read = &reader->text.read;
	const char *const fault = reader->dat.file ? sv_linux_dat_fault(&reader->dat) : NULL;
	const char *const used =
		sv_plural(read->usable, "record before it is", "records before it are");
	struct sv_faults *faults = &reader->faults;

	if (fault) {
		sv_error_set(&faults->list[faults->count], SV_ERROR_PARTIAL,
			     "the trace.dat is damaged or cut short: %s; %s %s read", fault,
			     sv_count(read->usable).text,
			     sv_plural(read->usable, "record was", "records were"));
		locate(reader, &faults->list[faults->count++], SV_UNKNOWN);
	} else if (read->cut_in_line || reader->input->cut_short ||
		   read->section == SV_LINUX_IN_BLOCK) {
		sv_error_set(&faults->list[faults->count], SV_ERROR_PARTIAL,
			     "cut short %s; the %s whole %s used",
			     read->cut_in_line          ? "in the middle of a line"
			     : reader->input->cut_short ? "in its compressed data"
							: "before the closing </script>",
			     sv_count(read->usable).text, used);
		locate(reader, &faults->list[faults->count++], read->lines + 1);
	}
	if (read->damaged) {
		sv_error_set(&faults->list[faults->count], SV_ERROR_PARTIAL, "skipped %s %s",
			     sv_count(read->damaged).text,
			     reader->dat.file
				     ? sv_plural(read->damaged, "damaged record", "damaged records")
				     : sv_plural(read->damaged, "line that does not parse",
						 "lines that do not parse; this is the first"));
		locate(reader, &faults->list[faults->count++], read->first_damaged_line);
	}
}

static void add_notes(struct reader *reader)
{
	const struct sv_linux_machine *machine = &reader->translator.machine;
	struct sv_faults *faults = &reader->faults;

	if (machine->counts.surprises && faults->count < SV_MOST_FAULTS)
		sv_error_set(
			&faults->list[faults->count++], SV_ERROR_NOTE,
			"%s %s away from a thread that was not known to run: events were filtered "
			"out or lost, so run times may be wrong",
			sv_count(machine->counts.surprises).text,
			sv_plural(machine->counts.surprises, "switch is", "switches are"));
	if (reader->dat.file && reader->dat.outcome->instances > 0 &&
	    faults->count < SV_MOST_FAULTS)
		sv_error_set(&faults->list[faults->count++], SV_ERROR_NOTE,
			     "only its main buffer is read; for the named ones, convert it with: "
			     "trace-cmd report -t -l");
	if (machine->counts.unflagged_wakers && reader->survey.has_jobs &&
	    machine->settings->keeps_schedule && faults->count < SV_MOST_FAULTS)
		sv_error_set(
			&faults->list[faults->count++], SV_ERROR_NOTE,
			"the lines have no flags, so a timer's wake-up may be put down to the thread "
			"that it interrupted");
}

static enum sv_step end(struct reader *reader)
{
	reader->phase = ENDED;
	add_damage(reader);

	const size_t located = reader->faults.count;

	sv_linux_add_doubts(&reader->translator.machine, &reader->faults);
	add_notes(reader);
	for (size_t i = located; i < reader->faults.count; i++)
		locate(reader, &reader->faults.list[i], SV_UNKNOWN);
	return SV_STEP_END;
}

static enum sv_step restart(struct reader *reader, enum phase phase)
{
	sv_linux_translator_restart(&reader->translator);
	if (!reader->sorted)
		sv_linux_text_rewind(&reader->text);
	reader->sorter.given = 0;
	reader->latest_ns = 0;
	reader->phase = phase;
	return SV_STEP_RESTART;
}

static enum sv_step begin_survey_again(struct reader *reader, enum phase phase,
				       bool wakes_by_waking)
{
	sv_linux_machine_clear(&reader->translator.machine);
	reader->translator.machine.wakes_by_waking = wakes_by_waking;
	return restart(reader, phase);
}

static enum sv_step collect(struct reader *reader, struct sv_error *error)
{
	struct sv_linux_entry entry;
	const enum sv_step step = next_in_file(reader, &entry, error);

	if (step != SV_STEP_MORE && step != SV_STEP_END)
		return step;
	if (step == SV_STEP_MORE ? !sv_linux_sorter_add(&reader->sorter, &entry)
				 : !sv_linux_sorter_sort(&reader->sorter)) {
		sv_fail_memory(error);
		return fail(reader, error, SV_UNKNOWN);
	}
	if (step == SV_STEP_END) {
		reader->sorted = true;
		reader->phase = READING;
	}
	return SV_STEP_MORE;
}

static enum sv_step survey(struct reader *reader, struct sv_error *error)
{
	struct sv_linux_machine *machine = &reader->translator.machine;
	const enum sv_step step = sv_linux_survey_step(&reader->survey, machine, error);

	if (step != SV_STEP_END)
		return step == SV_STEP_FAILED ? fail(reader, error, SV_UNKNOWN) : step;
	machine->surveyed = true;
	if (!sv_linux_find_domains(machine)) {
		sv_fail_memory(error);
		return fail(reader, error, SV_UNKNOWN);
	}
	if (reader->survey.has_jobs || machine->counts.losses ||
	    (machine->counts.frequencies && machine->settings->keeps_schedule))
		return restart(reader, READING);
	return sv_linux_translate_clocks(&reader->translator, error)
		       ? end(reader)
		       : fail(reader, error, SV_UNKNOWN);
}

/* Whether wake-ups are being taken from the wrong one of the two events. */
static bool misreads_wakeups(struct reader *reader, bool at_end)
{
	const struct sv_linux_machine *machine = &reader->translator.machine;

	reader->saw_wakeups |= machine->counts.wakeups > 0;
	if (machine->wakes_by_waking)
		return reader->saw_wakeups;
	return !reader->saw_wakeups && machine->counts.wakings >= (at_end ? 1 : WAKINGS_TO_TELL);
}

static enum sv_step read_one(struct reader *reader, struct sv_error *error)
{
	struct sv_linux_machine *machine = &reader->translator.machine;
	struct sv_linux_entry entry;
	const enum sv_step step =
		reader->sorted ? sv_linux_sorter_next(&reader->sorter, &reader->text, &entry, error)
			       : next_in_file(reader, &entry, error);

	if (step != SV_STEP_MORE && step != SV_STEP_END)
		return step;
	if (misreads_wakeups(reader, step == SV_STEP_END))
		return begin_survey_again(reader, READING, !machine->wakes_by_waking);
	if (step == SV_STEP_END && machine->surveyed)
		return end(reader);
	if (step == SV_STEP_END) {
		reader->phase = SURVEYING;
		return SV_STEP_MORE;
	}

	const int64_t stamp_ns = entry.line.stamp_ns;

	if (stamp_ns < reader->latest_ns)
		return begin_survey_again(reader, COLLECTING, machine->wakes_by_waking);
	reader->latest_ns = stamp_ns;
	if (!reader->origin_given && stamp_ns != reader->origin_ns && !reader->translator.begun) {
		machine->tracker->roster->facts.origin_ns = reader->origin_ns = stamp_ns;
		if (machine->settings->windowed)
			return restart(reader, READING);
	}
	if (stamp_ns - SV_TIME_LIMIT_NS >= reader->origin_ns)
		sv_error_set(error, SV_ERROR_INPUT,
			     "its time is too far from the start of the trace");
	else if (sv_linux_translate(&reader->translator, &reader->text, &entry,
				    stamp_ns - reader->origin_ns, error))
		return SV_STEP_MORE;
	return fail(reader, error, reader->sorted ? SV_UNKNOWN : reader->text.read.lines);
}

static void state_facts(const struct reader *reader, struct sv_facts *facts)
{
	const struct sv_linux_progress *read = &reader->text.read;
	const struct sv_linux_counts *counts = &reader->translator.machine.counts;

	facts->records = read->usable + read->damaged;
	facts->skipped_records = read->damaged;
	facts->lost_events =
		read->lost_uncounted && !read->lost_events ? SV_UNKNOWN : read->lost_events;
	facts->hides_running = !counts->switches;
	facts->hides_frequency = !counts->frequencies;
	facts->hides_sleep = !counts->idles;
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	enum sv_step step = SV_STEP_MORE;

	reader->translator.machine.tracker = tracker;
	if (reader->origin_ns == SV_UNKNOWN && tracker->roster->facts.origin_imposed) {
		reader->origin_ns = tracker->roster->facts.origin_ns;
		reader->origin_given = true;
	}
	if (reader->phase == CONVERTING)
		return convert(reader, error);
	if (reader->phase == SURVEYING)
		return survey(reader, error);
	if (reader->phase == ENDED)
		return SV_STEP_END;
	for (int i = 0; i < RECORDS_A_STEP && step == SV_STEP_MORE && reader->phase != SURVEYING;
	     i++)
		step = reader->phase == COLLECTING ? collect(reader, error)
						   : read_one(reader, error);
	state_facts(reader, &tracker->roster->facts);
	return step;
}

static void flush(void *self, struct sv_tracker *tracker)
{
	struct reader *reader = self;

	reader->translator.machine.tracker = tracker;
	sv_linux_translate_end(&reader->translator);
	sv_linux_sorter_free(&reader->sorter);
}

static bool fill_record(const struct reader *reader, const struct sv_linux_entry *entry,
			struct sv_record *record, struct sv_error *error)
{
	sv_record_start(record, entry->line.stamp_ns - reader->origin_ns,
			reader->text.types.items[entry->type].name);
	sv_linux_add_fields(record, &entry->line);
	return !record->text.failed || sv_fail_memory(error);
}

static enum sv_step next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_linux_entry entry;
	enum sv_step step = reader->phase == ENDED ? SV_STEP_END : SV_STEP_MORE;

	while (reader->phase == CONVERTING && step == SV_STEP_MORE)
		step = convert(reader, error);
	if (step != SV_STEP_MORE)
		return step;
	step = next_in_file(reader, &entry, error);
	if (step != SV_STEP_MORE)
		return step == SV_STEP_END ? end(reader) : step;
	if (reader->origin_ns == SV_UNKNOWN)
		reader->origin_ns = entry.line.stamp_ns;
	return fill_record(reader, &entry, record, error) ? step : fail(reader, error, SV_UNKNOWN);
}

static bool read_back(void *self, int64_t place, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_linux_entry entry;

	if (sv_linux_text_reread(&reader->text, place, &entry, error) &&
	    fill_record(reader, &entry, record, error))
		return true;
	locate(reader, error, SV_UNKNOWN);
	return false;
}

static const struct sv_faults *faults(const void *self)
{
	return &((const struct reader *)self)->faults;
}

/* Jobs, the starts of losses, frequencies and spans all reach the model only at the end. */
static struct sv_outlook outlook(const void *self)
{
	const struct reader *reader = self;
	const struct sv_linux_machine *machine = &reader->translator.machine;

	return (struct sv_outlook){
		.streams = reader->phase <= READING && !reader->sorted && !reader->dat.file &&
			   !machine->settings->find_terms && !machine->counts.losses &&
			   !machine->counts.frequencies &&
			   !(machine->tracker && machine->tracker->book->tracks.count),
		.settled_ns = INT64_MIN,
	};
}

const struct sv_format sv_linux_format = {
	.name = "linux",
	.jobs_depend_on_terms = true,
	.probe = probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.flush = flush,
	.next_record = next_record,
	.read_back = read_back,
	.faults = faults,
	.outlook = outlook,
};
