/* Reads a schedsim trace as a stream, and falls back on sorting it if its times step back. */
#include "formats/schedsim/reader.h"

#include "formats/schedsim/entries.h"
#include "formats/schedsim/translate.h"
#include "input/json_text.h"
#include "input/relay.h"
#include "model/time_sort.h"

#include <stdlib.h>
#include <string.h>

enum {
	RECORDS_A_STEP = 4096
};

enum phase {
	STREAMING,
	COLLECTING,
	REPLAYING,
};

struct batch {
	size_t count;
	struct sv_schedsim_entry entries[RECORDS_A_STEP];
};

/* What takes the entries, while more are being read. */
struct taker {
	struct sv_schedsim_translator translator;
	struct sv_tracker *tracker;
	enum phase phase;
	int64_t latest_ns, failed_at;
	SV_ARRAY(struct sv_schedsim_entry) sorted;
	size_t replayed;
};

struct reader {
	struct sv_schedsim_entries entries;
	struct batch batches[2];
	struct taker taker;
	struct sv_relay relay;

	struct sv_window back_window;
	struct sv_json_scan back_scan;
};

static enum sv_match match_first_object(const struct sv_json_scan *scan, bool in_array,
					struct sv_error *error)
{
	const bool platform = sv_json_has_key(scan, "clock_domains") ||
			      sv_json_has_key(scan, "clusters") ||
			      sv_json_has_key(scan, "processor_types");

	if (sv_json_has_key(scan, "time") && sv_json_has_key(scan, "type"))
		return SV_MATCH_YES;
	if (in_array || !(platform || sv_json_has_key(scan, "tasks")))
		return SV_MATCH_POSSIBLE;
	sv_error_set(
		error, SV_ERROR_COMPANION,
		"this is a schedsim %s, not a trace; give it with --%s, beside the trace of a run",
		platform ? "platform" : "scenario", platform ? "platform" : "scenario");
	return SV_MATCH_COMPANION;
}

/* Any list of objects is possible: if its records are of no use, reading it says which and why. */
static enum sv_match match_json(const char *at, const char *end, bool enough,
				struct sv_error *error)
{
	const bool in_array = *at == '[';
	struct sv_json_scan scan = { 0 };

	if (in_array)
		at += 1 + strspn(at + 1, ", \t\r\n");
	if (*at != '{')
		return in_array && (at == end || *at == ']') ? SV_MATCH_POSSIBLE : SV_MATCH_NO;

	const bool unfinished = sv_json_scan(&scan, at, end) == SV_JSON_UNFINISHED;
	enum sv_match match = match_first_object(&scan, in_array, error);

	if (match == SV_MATCH_POSSIBLE && enough && unfinished && !in_array &&
	    !sv_json_has_key(&scan, "time"))
		match = SV_MATCH_NO;
	free(scan.members.items);
	return match;
}

static enum sv_match probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	const char *const first = sv_json_skip_blank(head->at);
	const char *const start = sv_json_skip_text(first, head->end);

	if (start == head->end)
		return enough ? match_json(first, head->end, enough, error) : SV_MATCH_POSSIBLE;

	const enum sv_match match = match_json(start, head->end, enough, error);

	/* Notes may quote JSON, so after text only a record will do. */
	if (start == first || match == SV_MATCH_YES)
		return match;
	return enough ? SV_MATCH_NO : SV_MATCH_POSSIBLE;
}

static enum sv_step fill(void *self, unsigned index, struct sv_error *error)
{
	struct reader *reader = self;
	struct batch *batch = &reader->batches[index];

	return sv_schedsim_read(&reader->entries, batch->entries, RECORDS_A_STEP, &batch->count,
				error);
}

static void count_records(const struct reader *reader)
{
	struct sv_trace_info *info = &reader->taker.tracker->registry->info;

	info->records = reader->entries.usable + reader->entries.damaged;
	info->skipped_records = reader->entries.damaged;
}

static bool hand_over(void *self, unsigned batch, struct sv_error *error)
{
	struct reader *reader = self;

	(void)batch;
	count_records(reader);
	if (sv_schedsim_name_types(&reader->taker.translator, &reader->entries.decoder.types))
		return true;
	reader->taker.failed_at = 0;
	return sv_fail_memory(error);
}

static enum sv_step translate(struct taker *taker, const struct sv_schedsim_entry *entries,
			      size_t count, struct sv_error *error)
{
	for (const struct sv_schedsim_entry *entry = entries; entry < entries + count; entry++) {
		if (entry->time_ns < taker->latest_ns) {
			/* What was inferred from records in the wrong order may be wrong too. */
			taker->translator.policy = SV_LATE_UNKNOWN;
			taker->phase = COLLECTING;
			return SV_STEP_RESTART;
		}
		taker->latest_ns = entry->time_ns;

		const enum sv_step step =
			sv_schedsim_translate(&taker->translator, entry, taker->tracker, error);

		if (step == SV_STEP_FAILED)
			taker->failed_at = entry->position;
		if (step != SV_STEP_MORE)
			return step;
	}
	return SV_STEP_MORE;
}

static enum sv_step take(void *self, unsigned index, struct sv_error *error)
{
	struct taker *taker = &((struct reader *)self)->taker;
	const struct batch *batch = &((struct reader *)self)->batches[index];

	if (taker->phase == STREAMING)
		return translate(taker, batch->entries, batch->count, error);
	for (size_t i = 0; i < batch->count; i++) {
		if (!SV_APPEND(taker->sorted, batch->entries[i])) {
			taker->failed_at = batch->entries[i].position;
			sv_fail_memory(error);
			return SV_STEP_FAILED;
		}
	}
	return SV_STEP_MORE;
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	static const struct sv_relay_halves halves = { fill, hand_over, take };
	struct reader *reader = sv_allocate(sizeof(*reader), error);

	if (reader) {
		reader->entries.list.input = input;
		reader->entries.decoder.tick = sv_schedsim_tick(settings);
		reader->taker.latest_ns = INT64_MIN;
		reader->relay =
			(struct sv_relay){ &halves, reader, .reads_ahead = !input->source.lent };
	}
	return reader;
}

static void close_reader(void *self)
{
	struct reader *reader = self;

	sv_relay_stop(&reader->relay);
	sv_schedsim_entries_free(&reader->entries);
	sv_schedsim_translator_reset(&reader->taker.translator);
	free(reader->taker.sorted.items);
	free(reader->back_window.bytes);
	free(reader->back_scan.members.items);
	free(reader);
}

static void restart(struct reader *reader)
{
	sv_schedsim_translator_reset(&reader->taker.translator);
	reader->taker.replayed = 0;
	reader->taker.latest_ns = INT64_MIN;
	if (reader->taker.phase != REPLAYING)
		sv_schedsim_rewind(&reader->entries);
}

static enum sv_step replay(struct reader *reader, struct sv_error *error)
{
	struct taker *taker = &reader->taker;
	const size_t first = taker->replayed;
	const size_t count = (size_t)sv_min(RECORDS_A_STEP, (int64_t)(taker->sorted.count - first));

	if (!hand_over(reader, 0, error))
		return SV_STEP_FAILED;
	taker->replayed += count;
	return count ? translate(taker, taker->sorted.items + first, count, error) : SV_STEP_END;
}

static struct sv_stream_status stream_status(const struct reader *reader)
{
	const struct sv_schedsim_translator *translator = &reader->taker.translator;
	const bool in_order = reader->taker.phase == STREAMING;
	const bool may_restart = translator->policy == SV_LATE_UNKNOWN && translator->spared_a_job;

	return (struct sv_stream_status){
		.needs_whole_input = !in_order,
		.closed = reader->entries.list.state == SV_LIST_CLOSED,
		.out_of_order = !in_order,
		.provisional = !in_order ? "the records are out of order"
			       : may_restart
				       ? "the trace has yet to show whether late jobs are dropped"
				       : NULL,
	};
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	struct taker *taker = &reader->taker;

	taker->tracker = tracker;
	taker->failed_at = SV_UNKNOWN;

	const enum sv_step step = taker->phase == REPLAYING ? replay(reader, error)
							    : sv_relay_step(&reader->relay, error);

	/* What has come is shown at once, if it can be read again should that prove wrong. */
	if (step == SV_STEP_END ||
	    (step == SV_STEP_WAIT && !reader->entries.list.input->source.lost_start))
		sv_schedsim_translate_held(&taker->translator, tracker);
	tracker->registry->info.stream = stream_status(reader);
	tracker->registry->info.reports_misses = true;
	tracker->registry->info.hides_running =
		taker->translator.saw_work && !taker->translator.saw_dispatch;
	if (taker->failed_at != SV_UNKNOWN)
		return sv_input_fail_at(reader->entries.list.input, taker->failed_at, error);
	if (step == SV_STEP_RESTART)
		restart(reader);
	if (step != SV_STEP_END || taker->phase != COLLECTING)
		return step;
	SV_TIME_SORT(taker->sorted, sv_compare_positions);
	taker->phase = REPLAYING;
	return SV_STEP_MORE;
}

static void flush(void *self, struct sv_tracker *tracker)
{
	struct reader *reader = self;
	struct taker *taker = &reader->taker;

	sv_relay_stop(&reader->relay);
	sv_schedsim_translate_end(&taker->translator, tracker);
	free(taker->sorted.items);
	taker->sorted = (typeof(taker->sorted)){ 0 };
}

static enum sv_step next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_schedsim_entry entry;
	const enum sv_step step = sv_schedsim_next(&reader->entries, &entry, error);

	if (step == SV_STEP_MORE &&
	    !sv_schedsim_fill_record(&reader->entries.decoder, &reader->entries.list.scan, &entry,
				     record, error))
		return sv_input_fail_at(reader->entries.list.input, SV_UNKNOWN, error);
	return step;
}

static bool reread(struct reader *reader, int64_t position, struct sv_record *record,
		   struct sv_error *error)
{
	struct sv_schedsim_entry entry;
	const char *lack;

	if (!sv_json_list_reread(&reader->entries.list, &reader->back_window, position,
				 &reader->back_scan, error))
		return false;

	const enum sv_decoded decoded = sv_schedsim_decode(
		&reader->entries.decoder, &reader->back_scan, &entry, &lack, error);

	if (decoded == SV_DECODED_DAMAGED)
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	return decoded == SV_DECODED &&
	       sv_schedsim_fill_record(&reader->entries.decoder, &reader->back_scan, &entry, record,
				       error);
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct reader *reader = self;

	if (reread(reader, position, record, error))
		return true;
	sv_error_locate(error, reader->entries.list.input->name);
	return false;
}

static const struct sv_warnings *warnings(const void *self)
{
	return &((const struct reader *)self)->entries.warnings;
}

const struct sv_format sv_schedsim_format = {
	.name = "schedsim",
	.takes = SV_TAKES_TIME_UNIT,
	.probe = probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.flush = flush,
	.next_record = next_record,
	.read_back = read_back,
	.warnings = warnings,
};
