/* Reads a schedsim trace as a stream, and falls back on sorting it if its times step back. */
#include "formats/schedsim/reader.h"

#include "base/units.h"
#include "formats/schedsim/translate.h"
#include "input/json_list.h"

#include <stdlib.h>

enum {
	RECORDS_A_STEP = 4096,
	/* This many unusable records before any usable one: it is some other kind of file. */
	FOREIGN_AFTER = 1000,
};

enum phase {
	STREAMING,
	COLLECTING,
	REPLAYING,
};

struct reader {
	struct sv_json_list list;
	struct sv_schedsim_decoder decoder;
	struct sv_schedsim_translator translator;

	enum phase phase;
	int64_t latest_ns;
	SV_ARRAY(struct sv_schedsim_entry) sorted;
	size_t replayed;

	int64_t usable, damaged;
	int64_t first_damage_at;
	const char *first_lack;
	bool ended;
	struct sv_faults faults;

	struct sv_window back_window;
	struct sv_json_scan back_scan;
};

static bool has_key(const struct sv_json_scan *scan, const char *key)
{
	for (size_t i = 0; i < scan->members.count; i++)
		if (sv_json_token_is(&scan->members.items[i].key, key))
			return true;
	return false;
}

static enum sv_match match_first_object(const struct sv_json_scan *scan, bool in_array,
					struct sv_error *error)
{
	const bool platform = has_key(scan, "clock_domains") || has_key(scan, "clusters") ||
			      has_key(scan, "processor_types");

	if (has_key(scan, "time") && has_key(scan, "type"))
		return SV_MATCH_YES;
	if (in_array || !(platform || has_key(scan, "tasks")))
		return SV_MATCH_UNDECIDED;
	sv_error_set(
		error, SV_ERROR_COMPANION,
		"this is a schedsim %s, not a trace; give it with --%s, beside the trace of a run",
		platform ? "platform" : "scenario", platform ? "platform" : "scenario");
	return SV_MATCH_COMPANION;
}

/* Any list of objects is taken: if its records are of no use, reading it says which and why. */
static enum sv_match probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	const char *at = sv_json_skip_preamble(head->at);
	const bool in_array = *at == '[';
	struct sv_json_scan scan = { 0 };

	if (in_array)
		at = sv_json_skip_space(at + 1);
	if (at == head->end)
		return !enough ? SV_MATCH_UNDECIDED : in_array ? SV_MATCH_YES : SV_MATCH_NO;
	if (*at != '{')
		return in_array && (*at == ']' || *at == ',') ? SV_MATCH_YES : SV_MATCH_NO;

	const bool unfinished = sv_json_scan(&scan, at, head->end) == SV_JSON_UNFINISHED;
	enum sv_match match = match_first_object(&scan, in_array, error);

	if (match == SV_MATCH_UNDECIDED && (enough || !unfinished))
		match = in_array || !unfinished || has_key(&scan, "time") ? SV_MATCH_YES
									  : SV_MATCH_NO;
	free(scan.members.items);
	return match;
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	struct reader *reader = sv_allocate(sizeof(*reader), error);

	if (reader) {
		reader->list.input = input;
		reader->decoder.unit =
			settings->given & SV_TAKES_TIME_UNIT ? settings->time_unit : SV_UNIT_S;
		reader->latest_ns = INT64_MIN;
	}
	return reader;
}

static void close_reader(void *self)
{
	struct reader *reader = self;

	free(reader->list.scan.members.items);
	sv_schedsim_decoder_free(&reader->decoder);
	sv_schedsim_translator_reset(&reader->translator);
	free(reader->sorted.items);
	free(reader->back_window.bytes);
	free(reader->back_scan.members.items);
	free(reader);
}

static enum sv_step fail_at(struct reader *reader, int64_t offset, struct sv_error *error)
{
	error->offset = error->code == SV_ERROR_MEMORY ? SV_UNKNOWN : offset;
	sv_input_locate_line(reader->list.input, error);
	return SV_STEP_FAILED;
}

static enum sv_step fail_as_foreign(struct reader *reader, struct sv_error *error)
{
	sv_error_set(error, SV_ERROR_FOREIGN,
		     "JSON, but not a schedsim trace: no record can be used, and the first %s",
		     reader->first_lack);
	return fail_at(reader, reader->first_damage_at, error);
}

static void note_faults(struct reader *reader)
{
	struct sv_json_list *list = &reader->list;
	struct sv_faults *faults = &reader->faults;

	reader->ended = true;
	if (list->cut_in_item || sv_json_list_unclosed(list) || list->input->cut_short) {
		struct sv_error *cut = &faults->list[faults->count++];

		sv_error_set(
			cut, SV_ERROR_PARTIAL, "cut short %s; the %s whole %s used",
			list->cut_in_item             ? "in the middle of a record"
			: sv_json_list_unclosed(list) ? "before the closing ']'"
						      : "in its compressed data",
			sv_count(reader->usable).text,
			sv_plural(reader->usable, "record before it is", "records before it are"));
		cut->offset = list->offset;
	}
	if (reader->damaged) {
		struct sv_error *damage = &faults->list[faults->count++];

		sv_error_set(damage, SV_ERROR_PARTIAL, "skipped %s damaged %s %s",
			     sv_count(reader->damaged).text,
			     sv_plural(reader->damaged, "record, which", "records; the first"),
			     reader->first_lack);
		damage->offset = reader->first_damage_at;
	}
	for (size_t i = 0; i < faults->count; i++)
		sv_input_locate_line(list->input, &faults->list[i]);
}

static enum sv_step next_entry(struct reader *reader, struct sv_schedsim_entry *entry,
			       struct sv_error *error)
{
	enum sv_step step = SV_STEP_END;

	while (!reader->ended && (step = sv_json_list_next(&reader->list, error)) == SV_STEP_MORE) {
		const char *lack;
		const enum sv_decoded decoded = sv_schedsim_decode(
			&reader->decoder, &reader->list.scan, entry, &lack, error);

		entry->place = reader->list.offset;
		if (decoded == SV_DECODED) {
			reader->usable++;
			return SV_STEP_MORE;
		}
		if (decoded == SV_DECODE_FAILED)
			return fail_at(reader, entry->place, error);
		if (reader->damaged++ == 0) {
			reader->first_damage_at = entry->place;
			reader->first_lack = lack;
		}
		if (!reader->usable && reader->damaged == FOREIGN_AFTER)
			return fail_as_foreign(reader, error);
	}
	if (step != SV_STEP_END || reader->ended)
		return step;
	if (!reader->usable && reader->damaged)
		return fail_as_foreign(reader, error);
	note_faults(reader);
	return SV_STEP_END;
}

static enum sv_step restart(struct reader *reader, enum phase phase)
{
	sv_schedsim_translator_reset(&reader->translator);
	reader->phase = phase;
	reader->replayed = 0;
	if (phase != REPLAYING) {
		sv_input_rewind(reader->list.input);
		reader->list.state = SV_LIST_START;
		reader->usable = reader->damaged = 0;
		reader->latest_ns = INT64_MIN;
	}
	return SV_STEP_RESTART;
}

static int compare_entries(const void *left, const void *right)
{
	const struct sv_schedsim_entry *a = left, *b = right;

	return a->time_ns != b->time_ns ? sv_compare(a->time_ns, b->time_ns)
					: sv_compare(a->place, b->place);
}

static enum sv_step collect(struct reader *reader, struct sv_error *error)
{
	struct sv_schedsim_entry entry;
	const enum sv_step step = next_entry(reader, &entry, error);

	if (step == SV_STEP_MORE && !SV_APPEND(reader->sorted, entry)) {
		sv_fail_memory(error);
		return fail_at(reader, SV_UNKNOWN, error);
	}
	if (step != SV_STEP_END)
		return step;
	SV_SORT(reader->sorted, compare_entries);
	reader->phase = REPLAYING;
	return SV_STEP_MORE;
}

static enum sv_step next_in_order(struct reader *reader, struct sv_schedsim_entry *entry,
				  struct sv_error *error)
{
	if (reader->phase == REPLAYING) {
		if (reader->replayed == reader->sorted.count)
			return SV_STEP_END;
		*entry = reader->sorted.items[reader->replayed++];
		return SV_STEP_MORE;
	}

	const enum sv_step step = next_entry(reader, entry, error);

	if (step != SV_STEP_MORE)
		return step;
	if (entry->time_ns < reader->latest_ns) {
		/* What was inferred from records in the wrong order may be wrong too. */
		reader->translator.policy = SV_LATE_UNKNOWN;
		return restart(reader, COLLECTING);
	}
	reader->latest_ns = entry->time_ns;
	return SV_STEP_MORE;
}

static enum sv_step track_one(struct reader *reader, struct sv_tracker *tracker,
			      struct sv_error *error)
{
	struct sv_schedsim_entry entry;
	enum sv_step step = next_in_order(reader, &entry, error);

	if (step != SV_STEP_MORE)
		return step;
	step = sv_schedsim_translate(&reader->translator, &entry, &reader->decoder.types, tracker,
				     error);
	if (step == SV_STEP_FAILED)
		return fail_at(reader, entry.place, error);
	return step == SV_STEP_RESTART ? restart(reader, reader->phase) : step;
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_facts *facts = &tracker->roster->facts;
	enum sv_step step = SV_STEP_MORE;

	for (int i = 0; i < RECORDS_A_STEP && step == SV_STEP_MORE; i++)
		step = reader->phase == COLLECTING ? collect(reader, error)
						   : track_one(reader, tracker, error);
	facts->reports_misses = true;
	facts->hides_running = reader->translator.saw_work && !reader->translator.saw_dispatch;
	facts->records = reader->usable + reader->damaged;
	facts->skipped_records = reader->damaged;
	return step;
}

static void flush(void *self, struct sv_tracker *tracker)
{
	struct reader *reader = self;

	sv_schedsim_translate_end(&reader->translator, tracker);
	free(reader->sorted.items);
	reader->sorted = (typeof(reader->sorted)){ 0 };
}

static enum sv_step next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_schedsim_entry entry;
	const enum sv_step step = next_entry(reader, &entry, error);

	if (step == SV_STEP_MORE &&
	    !sv_schedsim_fill_record(&reader->decoder, &reader->list.scan, &entry, record, error))
		return fail_at(reader, SV_UNKNOWN, error);
	return step;
}

static bool reread(struct reader *reader, int64_t place, struct sv_record *record,
		   struct sv_error *error)
{
	struct sv_schedsim_entry entry;
	const char *lack;

	if (!sv_json_list_reread(&reader->list, &reader->back_window, place, &reader->back_scan,
				 error))
		return false;

	const enum sv_decoded decoded =
		sv_schedsim_decode(&reader->decoder, &reader->back_scan, &entry, &lack, error);

	if (decoded == SV_DECODED_DAMAGED)
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	return decoded == SV_DECODED &&
	       sv_schedsim_fill_record(&reader->decoder, &reader->back_scan, &entry, record, error);
}

static bool read_back(void *self, int64_t place, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;

	if (reread(reader, place, record, error))
		return true;
	sv_error_locate(error, reader->list.input->name);
	return false;
}

static const struct sv_faults *faults(const void *self)
{
	return &((const struct reader *)self)->faults;
}

static struct sv_outlook outlook(const void *self)
{
	const struct reader *reader = self;
	const bool in_order = reader->phase == STREAMING;
	const bool may_restart =
		reader->translator.policy == SV_LATE_UNKNOWN && reader->translator.spared_a_job;

	return (struct sv_outlook){
		.streams = in_order,
		.closed = reader->list.state == SV_LIST_CLOSED,
		.out_of_order = !in_order,
		.settled_ns = in_order && !may_restart ? INT64_MAX : INT64_MIN,
		.unsettled = in_order ? "the trace has yet to show whether late jobs are dropped"
				      : "the records are out of order",
	};
}

const struct sv_format sv_schedsim_format = {
	.name = "schedsim",
	.takes = SV_TAKES_TIME_UNIT,
	.settles_misses = true,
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
