/* Reads a schedsim trace as a stream, and falls back on sorting it if its times step back. */
#include "formats/schedsim/reader.h"

#include "formats/schedsim/entries.h"
#include "formats/schedsim/translate.h"
#include "input/json_text.h"
#include "input/sorter.h"

#include <stdlib.h>
#include <string.h>

enum {
	RECORDS_A_STEP = 4096
};

struct reader {
	struct sv_schedsim_entries entries;
	struct sv_sorter sorter;
	struct sv_schedsim_translator translator;
	struct sv_tracker *tracker;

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

static inline enum sv_step translate(struct reader *reader, const struct sv_schedsim_entry *entry,
				     struct sv_error *error)
{
	const enum sv_step step =
		sv_schedsim_translate(&reader->translator, entry, reader->tracker, error);

	return step == SV_STEP_FAILED
		       ? sv_input_fail_at(reader->entries.list.input, entry->position, error)
		       : step;
}

static inline enum sv_step take_entry(struct reader *reader, const struct sv_schedsim_entry *entry,
				      struct sv_error *error)
{
	if (sv_sorter_is_late(&reader->sorter, entry->time_ns)) {
		/* What was inferred from records in the wrong order may be wrong too. */
		reader->translator.policy = SV_LATE_UNKNOWN;
		sv_sorter_hold_more(&reader->sorter, entry->time_ns);
		return SV_STEP_RESTART;
	}
	if (sv_sorter_passes(&reader->sorter, entry->time_ns))
		return translate(reader, entry, error);

	struct sv_schedsim_entry *held = sv_sorter_add(&reader->sorter, entry->time_ns);

	if (held)
		*held = *entry;
	return sv_step_of(held || sv_fail_memory(error));
}

static enum sv_step take_some(struct reader *reader, struct sv_error *error)
{
	enum sv_step step = SV_STEP_MORE;

	for (int i = 0; i < RECORDS_A_STEP && step == SV_STEP_MORE; i++) {
		struct sv_schedsim_entry room;
		const struct sv_schedsim_entry *entry;

		step = sv_schedsim_read(&reader->entries, &room, &entry, error);
		if (step == SV_STEP_MORE)
			step = take_entry(reader, entry, error);
	}
	return step;
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	struct reader *reader = sv_allocate(sizeof(*reader), error);

	if (reader) {
		reader->entries.list.input = input;
		reader->entries.decoder.style.tick = sv_schedsim_tick(settings);
		reader->entries.warnings = settings->warnings;
		reader->translator.type_names = &reader->entries.decoder.types;
		/* A simulator has no reason to write a record slightly late, so none is recent. */
		reader->sorter =
			sv_sorter_new(sizeof(struct sv_schedsim_entry), 0, SV_HOLD_NOTHING);
	}
	return reader;
}

static void rewind_reader(void *self)
{
	struct reader *reader = self;

	sv_schedsim_rewind(&reader->entries);
	sv_schedsim_translator_reset(&reader->translator);
	sv_sorter_clear(&reader->sorter);
}

static void close_reader(void *self)
{
	struct reader *reader = self;

	rewind_reader(reader);
	sv_schedsim_entries_free(&reader->entries);
	free(reader->back_window.bytes);
	free(reader->back_scan.members.items);
	free(reader);
}

static enum sv_step read_on(struct reader *reader, struct sv_error *error)
{
	struct sv_sorter *sorter = &reader->sorter;
	enum sv_step step = SV_STEP_MORE;

	if (!sv_sorter_has_released(sorter)) {
		step = take_some(reader, error);
		sv_sorter_release(sorter, step);
		return sv_sorter_has_released(sorter) ? SV_STEP_MORE : step;
	}
	for (int i = 0;
	     i < RECORDS_A_STEP && step == SV_STEP_MORE && sv_sorter_has_released(sorter); i++)
		step = translate(reader, sv_sorter_take(sorter), error);
	return step;
}

static struct sv_stream_status stream_status(const struct reader *reader)
{
	const struct sv_schedsim_translator *translator = &reader->translator;
	const bool in_order = reader->sorter.hold == SV_HOLD_NOTHING;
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

/* The simulator records every miss and every change of power. An export has only what its source
 * had. */
static void set_trace_info(const struct reader *reader, struct sv_trace_info *info)
{
	const struct sv_schedsim_translator *translator = &reader->translator;

	info->stream = stream_status(reader);
	info->records = reader->entries.usable + reader->entries.damaged;
	info->skipped_records = reader->entries.damaged;
	info->lost_events = translator->saw_loss ? SV_UNKNOWN : 0;
	info->reports_misses = info->is_simulated = !translator->is_export;
	info->hides_frequency = translator->is_export && !translator->saw_frequency;
	info->hides_sleep = translator->is_export && !translator->saw_sleep;
	info->hides_running = translator->saw_work && !translator->saw_dispatch;
	info->dispatch_record = "task_scheduled";
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;

	reader->tracker = tracker;

	const enum sv_step step = read_on(reader, error);

	/* What has come is shown at once, if it can be read again should that prove wrong. */
	if (step == SV_STEP_END ||
	    (step == SV_STEP_WAIT && !reader->entries.list.input->source.lost_start))
		sv_schedsim_translate_held(&reader->translator, tracker);
	set_trace_info(reader, &tracker->registry->info);
	return step;
}

static bool flush(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;

	sv_schedsim_translate_end(&reader->translator, tracker);
	sv_sorter_clear(&reader->sorter);
	return !tracker->out_of_memory || sv_fail_memory(error);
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

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct reader *reader = self;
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

struct saved {
	int64_t offset, usable, damaged;
	enum sv_json_list_state state;
	struct sv_schedsim_translator translator; /* its arrays have only their counts */
	struct sv_schedsim_task tasks[];
};

static void *save(void *self)
{
	const struct reader *reader = self;
	const struct sv_schedsim_entries *entries = &reader->entries;
	const struct sv_schedsim_translator *translator = &reader->translator;
	const struct sv_window *window = &entries->list.input->window;

	if (reader->sorter.hold != SV_HOLD_NOTHING || translator->held.count)
		return NULL;

	struct saved *saved = malloc(sizeof(*saved) + SV_BYTES(translator->tasks));

	if (saved) {
		*saved = (struct saved){ sv_window_offset(window, window->at), entries->usable,
					 entries->damaged, entries->list.state, *translator };
		sv_array_copy(saved->tasks, &saved->translator.tasks.count, translator->tasks.items,
			      translator->tasks.count, sizeof(*saved->tasks));
	}
	return saved;
}

static bool restore(void *self, const void *block, struct sv_error *error)
{
	struct reader *reader = self;
	const struct saved *saved = block;
	struct sv_schedsim_translator translator = saved->translator;

	rewind_reader(reader);
	reader->entries.list.state = saved->state;
	reader->entries.usable = saved->usable;
	reader->entries.damaged = saved->damaged;
	translator.tasks.items = (struct sv_schedsim_task *)saved->tasks;
	return (sv_schedsim_translator_copy(&reader->translator, &translator) ||
		sv_fail_memory(error)) &&
	       sv_input_go_to(reader->entries.list.input, saved->offset, error);
}

const struct sv_format sv_schedsim_format = {
	.name = "schedsim",
	.takes = SV_TAKES_TIME_UNIT,
	.decoding_fills_a_core = true,
	.probe = probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.rewind = rewind_reader,
	.flush = flush,
	.next_record = next_record,
	.read_back = read_back,
	.save = save,
	.restore = restore,
};
