/* Reads a Linux trace in one pass. It starts again only if the first wake-ups show that there is no
 * sched_wakeup, or if the lines must be sorted. */
#include "formats/linux/reader.h"

#include "formats/linux/careers.h"
#include "formats/linux/dat.h"
#include "formats/linux/doubts.h"
#include "formats/linux/sorter.h"
#include "formats/linux/translate.h"

#include <stdlib.h>

enum {
	RECORDS_A_STEP = 4096,
	/* This many sched_waking with no sched_wakeup: the trace has none. */
	WAKINGS_TO_TELL = 32,
};

enum phase {
	CONVERTING,
	READING,
	COLLECTING,
	ENDING,
	ENDED,
};

struct reader {
	struct sv_input *input;
	struct sv_linux_dat dat;
	struct sv_linux_text text;
	struct sv_linux_sorter sorter;
	struct sv_linux_translator translator;

	enum phase phase;
	bool sorted, lacks_wakeups;
	bool origin_given;
	int64_t origin_ns, latest_ns;
	struct sv_warnings warnings;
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

	sv_linux_translator_clear(&reader->translator);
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
	const char *const warning = reader->dat.file ? sv_linux_dat_warning(&reader->dat) : NULL;

	if (warning)
		sv_error_set(error, SV_ERROR_INPUT, "the trace.dat is damaged or cut short: %s",
			     warning);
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
	const char *const warning = reader->dat.file ? sv_linux_dat_warning(&reader->dat) : NULL;
	struct sv_warnings *warnings = &reader->warnings;

	if (warning) {
		sv_error_set(&warnings->list[warnings->count], SV_ERROR_PARTIAL,
			     "the trace.dat is damaged or cut short: %s; %s %s read", warning,
			     sv_count(read->usable).text,
			     sv_plural(read->usable, "record was", "records were"));
		locate(reader, &warnings->list[warnings->count++], SV_UNKNOWN);
	} else if (read->cut_in_line || reader->input->cut_short ||
		   read->section == SV_LINUX_IN_BLOCK) {
		sv_warning_set_cut(&warnings->list[warnings->count],
				   read->cut_in_line          ? "in the middle of a line"
				   : reader->input->cut_short ? "in its compressed data"
							      : "before the closing </script>",
				   read->usable);
		locate(reader, &warnings->list[warnings->count++], read->lines + 1);
	}
	if (read->damaged) {
		sv_error_set(&warnings->list[warnings->count], SV_ERROR_PARTIAL, "skipped %s %s",
			     sv_count(read->damaged).text,
			     reader->dat.file
				     ? sv_plural(read->damaged, "damaged record", "damaged records")
				     : sv_plural(read->damaged, "line that does not parse",
						 "lines that do not parse; this is the first"));
		locate(reader, &warnings->list[warnings->count++], read->first_damaged_line);
	}
}

static void add_notes(struct reader *reader)
{
	const struct sv_linux_machine *machine = &reader->translator.machine;
	struct sv_warnings *warnings = &reader->warnings;

	if (machine->counts.surprises && warnings->count < SV_MOST_WARNINGS)
		sv_error_set(
			&warnings->list[warnings->count++], SV_ERROR_NOTE,
			"%s %s away from a thread that was not known to run: events were filtered "
			"out or lost, so run times may be wrong",
			sv_count(machine->counts.surprises).text,
			sv_plural(machine->counts.surprises, "switch is", "switches are"));
	if (reader->dat.file && reader->dat.outcome->instances > 0 &&
	    warnings->count < SV_MOST_WARNINGS)
		sv_error_set(&warnings->list[warnings->count++], SV_ERROR_NOTE,
			     "only its main buffer is read; for the named ones, convert it with: "
			     "trace-cmd report -t -l");
	if (machine->counts.unflagged_wakers && machine->counts.jobs &&
	    machine->settings->keeps_schedule && warnings->count < SV_MOST_WARNINGS)
		sv_error_set(
			&warnings->list[warnings->count++], SV_ERROR_NOTE,
			"the lines have no flags, so a timer's wake-up may be put down to the thread "
			"that it interrupted");
}

static enum sv_step end(struct reader *reader)
{
	reader->phase = ENDED;
	add_damage(reader);

	const size_t located = reader->warnings.count;

	sv_linux_add_doubts(&reader->translator.machine, &reader->warnings);
	add_notes(reader);
	for (size_t i = located; i < reader->warnings.count; i++)
		locate(reader, &reader->warnings.list[i], SV_UNKNOWN);
	return SV_STEP_END;
}

static enum sv_step restart(struct reader *reader, enum phase phase)
{
	sv_linux_translator_clear(&reader->translator);
	reader->translator.machine.wakes_by_waking = reader->lacks_wakeups;
	if (!reader->sorted)
		sv_linux_text_rewind(&reader->text);
	reader->sorter.given = 0;
	reader->latest_ns = 0;
	reader->phase = phase;
	return SV_STEP_RESTART;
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

static bool awaits_wakeups(const struct reader *reader)
{
	return !reader->lacks_wakeups && !reader->translator.machine.counts.wakeups;
}

/* Only a list of the records needs them all in order. */
static bool must_sort(const struct reader *reader, const struct sv_linux_entry *entry)
{
	const struct sv_read_settings *settings = reader->translator.machine.settings;
	/* The first sched_wakeup changes what every later sched_waking means. */
	const bool wakeups_began =
		reader->lacks_wakeups &&
		(reader->translator.machine.counts.wakeups || entry->line.kind == SV_LINUX_WAKEUP);

	return (settings->keeps_schedule && !settings->following) || reader->origin_given ||
	       wakeups_began ||
	       !sv_linux_can_come_late(&reader->translator, entry,
				       entry->line.stamp_ns - reader->origin_ns);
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
	if (awaits_wakeups(reader) &&
	    machine->counts.wakings >= (step == SV_STEP_END ? 1 : WAKINGS_TO_TELL)) {
		reader->lacks_wakeups = true;
		return restart(reader, READING);
	}
	if (step == SV_STEP_END) {
		reader->phase = ENDING;
		return SV_STEP_MORE;
	}

	const int64_t stamp_ns = entry.line.stamp_ns;

	if (stamp_ns < reader->latest_ns && must_sort(reader, &entry)) {
		reader->lacks_wakeups = false;
		return restart(reader, COLLECTING);
	}
	reader->latest_ns = sv_max(reader->latest_ns, stamp_ns);
	if (!reader->origin_given && stamp_ns != reader->origin_ns && !reader->translator.begun) {
		machine->tracker->registry->info.origin_ns = reader->origin_ns = stamp_ns;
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

static void set_trace_info(const struct reader *reader, struct sv_trace_info *info)
{
	const struct sv_linux_progress *read = &reader->text.read;
	const struct sv_linux_counts *counts = &reader->translator.machine.counts;

	info->records = read->usable + read->damaged;
	info->skipped_records = read->damaged;
	info->lost_events =
		read->lost_uncounted && !read->lost_events ? SV_UNKNOWN : read->lost_events;
	info->hides_running = !counts->switches;
	info->hides_frequency = !counts->frequencies;
	info->hides_sleep = !counts->idles;
}

static void attach(struct reader *reader, struct sv_tracker *tracker)
{
	reader->translator.machine.tracker = reader->translator.machine.outlet.tracker = tracker;
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	enum sv_step step = SV_STEP_MORE;

	attach(reader, tracker);
	if (reader->origin_ns == SV_UNKNOWN && tracker->registry->info.origin_imposed) {
		reader->origin_ns = tracker->registry->info.origin_ns;
		reader->origin_given = true;
	}
	/* The reader of a file that carries this one has its own use for the track store. */
	tracker->track_store->grows = !reader->origin_given;
	if (reader->phase == CONVERTING)
		return convert(reader, error);
	if (reader->phase == ENDING)
		return sv_linux_translate_end(&reader->translator) ? SV_STEP_MORE : end(reader);
	if (reader->phase == ENDED)
		return SV_STEP_END;
	for (int i = 0; i < RECORDS_A_STEP && step == SV_STEP_MORE && reader->phase != ENDING; i++)
		step = reader->phase == COLLECTING ? collect(reader, error)
						   : read_one(reader, error);
	set_trace_info(reader, &tracker->registry->info);
	return step;
}

static void flush(void *self, struct sv_tracker *tracker)
{
	struct reader *reader = self;

	attach(reader, tracker);
	while (sv_linux_translate_end(&reader->translator))
		;
	sv_linux_translator_publish(&reader->translator);
	sv_linux_sorter_free(&reader->sorter);
}

/* With no schedule, nothing looks at names or standings before the end. */
static bool publish(void *self, struct sv_tracker *tracker, int64_t forget_before_ns,
		    struct sv_error *error)
{
	struct reader *reader = self;

	(void)forget_before_ns;
	attach(reader, tracker);
	if (reader->translator.machine.settings->keeps_schedule && !reader->translator.finished)
		sv_linux_translator_publish(&reader->translator);
	return !tracker->out_of_memory || sv_fail_memory(error);
}

static bool trial_flush(void *self, struct sv_tracker *copy)
{
	const struct sv_linux_machine *machine = &((struct reader *)self)->translator.machine;

	return !machine->settings->find_params || ((struct reader *)self)->phase != READING ||
	       sv_linux_rehearse_jobs(machine, copy);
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

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_linux_entry entry;

	if (sv_linux_text_reread(&reader->text, position, &entry, error) &&
	    fill_record(reader, &entry, record, error))
		return true;
	locate(reader, error, SV_UNKNOWN);
	return false;
}

static const struct sv_warnings *warnings(const void *self)
{
	return &((const struct reader *)self)->warnings;
}

/* The tracker is given no job that could still change, but for a new start, until it is
 * told that the input has ended. */
static struct sv_stream_status stream_status(const void *self)
{
	const struct reader *reader = self;
	const bool out_of_order = reader->sorted || reader->phase == COLLECTING;
	const bool streams = !out_of_order && !reader->dat.file;
	const bool may_restart =
		awaits_wakeups(reader) && reader->translator.machine.counts.wakings;

	return (struct sv_stream_status){
		.streams = streams,
		.out_of_order = out_of_order,
		.final_ns =
			streams && !may_restart && reader->phase == READING ? INT64_MAX : INT64_MIN,
		.provisional =
			streams ? "its thread's releases are still being learnt, or the thread has "
				  "yet to sleep and wake again, or a processor has yet to show that "
				  "it lost no events"
				: "this trace can only be read whole",
	};
}

const struct sv_format sv_linux_format = {
	.name = "linux",
	.jobs_depend_on_params = true,
	.probe = probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.flush = flush,
	.next_record = next_record,
	.read_back = read_back,
	.warnings = warnings,
	.publish = publish,
	.trial_flush = trial_flush,
	.stream_status = stream_status,
};
