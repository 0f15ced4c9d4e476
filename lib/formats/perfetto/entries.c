#include "formats/perfetto/entries.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum event_field {
	CATEGORY_IDS = 3,
	LEGACY_EVENT = 6,
	TYPE = 9,
	NAME_ID = 10,
	TRACK = 11,
	CATEGORIES = 22,
	NAME = 23,
	INTEGER_VALUE = 30,
	REAL_VALUE = 44,
};

enum legacy_field {
	LEGACY_NAME_ID = 1,
	PHASE,
	DURATION_US,
	UNSCOPED_ID = 6,
	SCOPE,
	LOCAL_ID = 10,
	GLOBAL_ID,
	LEGACY_FIELDS,
};

/* The compositor's frames have no layer, and the fields from their pid on come earlier. */
enum frame_field {
	COOKIE = 1,
	TOKEN,
	PID = 4,
	LAYER,
	PRESENT,
	ON_TIME,
	JANK = 9,
	FRAME_FIELDS,
};

struct sorted_entries {
	size_t taken, count;
	struct sv_perfetto_entry items[];
};

enum outcome {
	DECODED,
	MALFORMED,
	NO_MEMORY,
};

struct sv_perfetto_entries sv_perfetto_entries_new(const struct sv_perfetto_prescan *prescan,
						   struct sv_names *names)
{
	return (struct sv_perfetto_entries){
		.scan = { prescan, .part = SV_PERFETTO_ENTRIES },
		.sequences = { &prescan->clocks, .names = names },
	};
}

static bool intern(struct sv_perfetto_entries *entries, struct sv_wire_value text, uint32_t *name)
{
	return !text.bytes ||
	       (*name = sv_perfetto_intern(entries->sequences.names, text)) != SV_NONE;
}

static enum outcome decode_legacy(struct sv_perfetto_entries *entries,
				  const struct sv_perfetto_sequence *sequence,
				  struct sv_wire_value message, struct sv_perfetto_entry *entry)
{
	struct sv_wire_value fields[LEGACY_FIELDS];

	if (!sv_wire_unpack(message, fields, LEGACY_FIELDS))
		return MALFORMED;
	entry->phase = (char)(fields[PHASE].number & 0x7f);
	entry->id = fields[UNSCOPED_ID].number | fields[LOCAL_ID].number | fields[GLOBAL_ID].number;
	entry->id_is_local = fields[LOCAL_ID].number;
	if (entry->phase == 'X')
		entry->duration_ns =
			fields[DURATION_US].number <
					(uint64_t)(SV_TIME_LIMIT_NS - entry->time_ns) / 1000
				? (int64_t)fields[DURATION_US].number * 1000
				: SV_UNKNOWN;
	if (entry->name == SV_NONE)
		entry->name = sv_idmap_find(&sequence->event_names,
					    (int64_t)fields[LEGACY_NAME_ID].number);
	return intern(entries, fields[SCOPE], &entry->scope) ? DECODED : NO_MEMORY;
}

/* A counter's descriptor may say that its values are scaled, or are steps. */
static enum outcome find_level(const struct sv_perfetto_prescan *prescan,
			       struct sv_perfetto_sequence *sequence,
			       struct sv_perfetto_entry *entry)
{
	const struct sv_perfetto_descriptor *track = sv_perfetto_descriptor(prescan, entry->track);
	uint32_t sum = sv_idmap_find(&sequence->sum_of_track, (int64_t)entry->track);

	if (track && track->multiplier)
		entry->value *= (double)track->multiplier;
	if (track && track->incremental) {
		sum = sum == SV_NONE ? (uint32_t)sequence->sums.count : sum;
		if (!SV_EXTEND(sequence->sums, (size_t)sum + 1) ||
		    !sv_idmap_put(&sequence->sum_of_track, (int64_t)entry->track, sum))
			return NO_MEMORY;
		entry->value = sequence->sums.items[sum] += entry->value;
	}
	return DECODED;
}

/* Of several categories, the first stands for all. */
static enum outcome decode_track_event(struct sv_perfetto_entries *entries,
				       struct sv_perfetto_sequence *sequence,
				       struct sv_wire_value message,
				       struct sv_perfetto_entry *entry)
{
	struct sv_wire wire = sv_wire_of(message), ids;
	struct sv_wire_value value, legacy = { 0 };
	bool ok = true;

	entry->track = sequence->default_track;
	entry->category = entry->scope = SV_NONE;
	entry->after_loss = sequence->after_loss;
	sequence->after_loss = false;
	for (uint64_t field; ok && sv_wire_next(&wire, &field, &value);) {
		if (field == TYPE) {
			entry->kind =
				value.number <= SV_PERFETTO_COUNTER ? (uint8_t)value.number : 0;
		} else if (field == NAME_ID) {
			entry->name = sv_idmap_find(&sequence->event_names, (int64_t)value.number);
		} else if (field == TRACK) {
			entry->track = value.number;
		} else if (field == CATEGORY_IDS && entry->category == SV_NONE) {
			ids = sv_wire_of(value);
			entry->category = sv_idmap_find(
				&sequence->categories,
				(int64_t)(value.bytes ? sv_wire_varint(&ids) : value.number));
		} else if (field == NAME) {
			ok = intern(entries, value, &entry->name);
		} else if (field == CATEGORIES && entry->category == SV_NONE) {
			ok = intern(entries, value, &entry->category);
		} else if (field == INTEGER_VALUE) {
			entry->value = (double)(int64_t)value.number;
		} else if (field == REAL_VALUE) {
			entry->id = value.number;
		} else if (field == LEGACY_EVENT) {
			legacy = value;
		}
	}
	if (!ok || !sv_wire_ended(&wire))
		return ok ? MALFORMED : NO_MEMORY;
	return entry->kind == SV_PERFETTO_LEGACY ? decode_legacy(entries, sequence, legacy, entry)
	       : entry->kind == SV_PERFETTO_COUNTER
		       ? find_level(entries->scan.prescan, sequence, entry)
		       : DECODED;
}

static enum outcome decode_frame(struct sv_perfetto_entries *entries, struct sv_wire_value message,
				 struct sv_perfetto_entry *entry)
{
	struct sv_wire wire = sv_wire_of(message);
	struct sv_wire_value edge, fields[FRAME_FIELDS];
	uint64_t field;

	do {
		if (!sv_wire_next(&wire, &field, &edge))
			return MALFORMED;
	} while (field > SV_PERFETTO_FRAME_END - SV_PERFETTO_COUNTER);
	if (!sv_wire_unpack(edge, fields, FRAME_FIELDS))
		return MALFORMED;
	entry->kind = (uint8_t)(SV_PERFETTO_COUNTER + field);

	const bool of_display = entry->kind < SV_PERFETTO_EXPECTED_FRAME;
	const size_t earlier = of_display ? 2 : 0;

	entry->cookie = fields[COOKIE].number;
	entry->token = fields[TOKEN].number;
	entry->pid = (int32_t)fields[PID - of_display].number;
	entry->present = (uint8_t)fields[PRESENT - earlier].number;
	entry->on_time = fields[ON_TIME - earlier].number;
	entry->jank = (uint32_t)fields[JANK - earlier].number;
	return intern(entries, fields[LAYER], &entry->name) ? DECODED : NO_MEMORY;
}

/* These two return false when memory runs out. */
static bool end_run(struct sv_perfetto_entries *entries)
{
	if (!entries->run.count)
		return true;

	struct sorted_entries *run = malloc(sizeof(*run) + SV_BYTES(entries->run));

	if (!run)
		return false;
	*run = (struct sorted_entries){ .count = entries->run.count };
	memcpy(run->items, entries->run.items, SV_BYTES(entries->run));
	entries->run.count = 0;
	if (sv_merge_add(&entries->merge,
			 (struct sv_merge_head){ run->items->time_ns, run->items->address, run }))
		return true;
	free(run);
	return false;
}

static bool take_packet(struct sv_perfetto_entries *entries,
			const struct sv_perfetto_packet *packet)
{
	struct sv_perfetto_entry entry = { .name = SV_NONE };
	struct sv_perfetto_sequence *sequence =
		sv_perfetto_follow(&entries->sequences, packet, &entry.time_ns);
	enum outcome outcome = MALFORMED;

	if (!sequence || sv_perfetto_lacks_state(sequence, packet) ||
	    (packet->kind != SV_PERFETTO_TRACK_EVENT && packet->kind != SV_PERFETTO_FRAME))
		return sequence != NULL;
	entry.address = sv_perfetto_address(&entries->scan, packet->payload.bytes);
	if (entry.time_ns != SV_UNKNOWN)
		outcome = packet->kind == SV_PERFETTO_FRAME
				  ? decode_frame(entries, packet->payload, &entry)
				  : decode_track_event(entries, sequence, packet->payload, &entry);
	if (outcome == MALFORMED)
		sv_note_damage(
			&entries->damage, sv_perfetto_offset(entries->scan.prescan, entry.address),
			!packet->has_time
				? "is an event with no timestamp, as old Chrome wrote them"
			: entry.time_ns == SV_UNKNOWN
				? "has a time that is out of range, or on a clock that no snapshot reads"
				: "is a malformed event");
	if (outcome != DECODED)
		return outcome == MALFORMED;

	return (!entries->run.count ||
		entries->run.items[entries->run.count - 1].time_ns <= entry.time_ns ||
		end_run(entries)) &&
	       SV_APPEND(entries->run, entry);
}

static bool take_block(struct sv_perfetto_entries *entries, struct sv_error *error)
{
	struct sv_perfetto_packet packet;

	if (!sv_perfetto_scan_on(&entries->scan, error))
		return false;
	while (sv_perfetto_next_packet(&entries->scan.buffer.packets, &packet))
		if (!packet.malformed && !take_packet(entries, &packet))
			return sv_fail_memory(error);
	return end_run(entries) || sv_fail_memory(error);
}

bool sv_perfetto_peek_entry(struct sv_perfetto_entries *entries, int64_t *time_ns,
			    struct sv_error *error)
{
	while (sv_perfetto_must_scan_on(&entries->scan, &entries->merge, time_ns))
		if (!take_block(entries, error))
			return false;
	return true;
}

struct sv_perfetto_entry sv_perfetto_take_entry(struct sv_perfetto_entries *entries)
{
	struct sv_merge_head head = *sv_merge_first(&entries->merge);
	struct sorted_entries *run = head.cursor;
	const struct sv_perfetto_entry entry = run->items[run->taken++];

	if (run->taken < run->count) {
		head.time_ns = run->items[run->taken].time_ns;
		sv_merge_advance(&entries->merge, head);
	} else {
		sv_merge_remove(&entries->merge);
		free(run);
	}
	return entry;
}

void sv_perfetto_entries_free(struct sv_perfetto_entries *entries)
{
	for (size_t i = 0; i < entries->merge.heads.count; i++)
		free(entries->merge.heads.items[i].cursor);
	sv_merge_free(&entries->merge);
	free(entries->run.items);
	sv_perfetto_buffer_free(&entries->scan.buffer);
	sv_perfetto_sequences_free(&entries->sequences);
}

static const char *text_of(const struct sv_names *names, uint32_t name)
{
	return name == SV_NONE ? NULL : sv_names_text(names, name);
}

struct sv_perfetto_named_entry sv_perfetto_name_entry(const struct sv_perfetto_entry *entry,
						      const struct sv_names *names)
{
	return (struct sv_perfetto_named_entry){ *entry, text_of(names, entry->name),
						 sv_perfetto_is_frame(entry)
							 ? NULL
							 : text_of(names, entry->category) };
}

const char *sv_perfetto_entry_type(const struct sv_perfetto_entry *entry)
{
	static const char *const names[SV_PERFETTO_ENTRY_KINDS] = {
		"legacy_event",
		"slice_begin",
		"slice_end",
		"instant",
		"counter",
		"expected_display_frame",
		"actual_display_frame",
		"expected_frame",
		"actual_frame",
		"frame_end",
	};

	return names[entry->kind];
}

static void describe_frame(const struct sv_perfetto_named_entry *named, struct sv_record *record)
{
	const struct sv_perfetto_entry *entry = &named->entry;

	sv_record_add_integer(record, "cookie", (int64_t)entry->cookie);
	if (entry->kind == SV_PERFETTO_FRAME_END)
		return;
	sv_record_add_integer(record, "token", (int64_t)entry->token);
	sv_record_add_integer(record, "pid", entry->pid);
	if (entry->kind == SV_PERFETTO_ACTUAL_DISPLAY || entry->kind == SV_PERFETTO_ACTUAL_FRAME) {
		sv_record_add_integer(record, "present_type", entry->present);
		sv_record_add_integer(record, "on_time_finish", entry->on_time);
		sv_record_add_integer(record, "jank_type", entry->jank);
	}
	if (named->name)
		sv_record_add_string(record, "layer_name", named->name);
}

static void add_id(struct sv_record *record, const char *name, uint64_t id)
{
	sv_text_format(sv_record_begin_string(record, name), "0x%" PRIx64, id);
}

void sv_perfetto_describe_entry(const struct sv_perfetto_prescan *prescan,
				const struct sv_perfetto_named_entry *named,
				struct sv_record *record)
{
	const struct sv_perfetto_entry *entry = &named->entry;
	const struct sv_perfetto_descriptor *track = sv_perfetto_descriptor(prescan, entry->track);

	sv_record_start(record, entry->time_ns, sv_perfetto_entry_type(entry));
	if (sv_perfetto_is_frame(entry)) {
		describe_frame(named, record);
		return;
	}
	if (named->name)
		sv_record_add_string(record, "name", named->name);
	if (named->category)
		sv_record_add_string(record, "cat", named->category);
	if (entry->kind == SV_PERFETTO_COUNTER && isfinite(entry->value))
		sv_record_add_real(record, "value", entry->value);
	if (entry->phase)
		sv_record_add_string(record, "ph", (const char[]){ entry->phase, '\0' });
	if (entry->phase && entry->phase != 'X' && entry->id)
		add_id(record, "id", entry->id);
	if (track && track->tid != SV_UNKNOWN) {
		sv_record_add_integer(record, "pid", track->pid);
		sv_record_add_integer(record, "tid", track->tid);
	} else {
		add_id(record, "track", entry->track);
	}
}
