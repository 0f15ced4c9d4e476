#include "linux/markers.h"

#include "base/decimal.h"
#include "linux/kernel.h"

#include <stdlib.h>
#include <string.h>

enum kind {
	FREE_TEXT,
	BEGIN,         /* B|PID|NAME */
	END,           /* E */
	INSTANT,       /* I|PID|NAME */
	COUNTER,       /* C|PID|NAME|VALUE, and perhaps |CATEGORY */
	ASYNC_BEGIN,   /* S|PID|NAME|COOKIE or G|PID|TRACK|NAME|COOKIE */
	ASYNC_END,     /* F|PID|NAME|COOKIE or H|PID|TRACK|COOKIE */
	TRACK_INSTANT, /* N|PID|TRACK|NAME */
};

struct marker {
	enum kind kind;
	int64_t pid;
	struct sv_substring name, cookie;
	struct sv_substring
		track; /* of the last four kinds: the name, unless the marker has its own */
	double value;
};

/* Takes what precedes the next bar, and that bar, off the front of a text. */
static struct sv_substring take_field(struct sv_substring *text)
{
	const char *const bar = memchr(text->at, '|', text->length);
	const struct sv_substring field = { text->at,
					    bar ? (size_t)(bar - text->at) : text->length };

	text->at += field.length + (bar != NULL);
	text->length -= field.length + (bar != NULL);
	return field;
}

/* The same from the end, since a name may hold bars. False if there is no bar. */
static bool take_last_field(struct sv_substring *text, struct sv_substring *field)
{
	const char *const bar = memrchr(text->at, '|', text->length);

	if (!bar)
		return false;
	*field = sv_substring_between(bar + 1, sv_substring_end(*text));
	text->length = (size_t)(bar - text->at);
	return true;
}

static bool take_value(struct marker *marker)
{
	struct sv_substring field;

	return take_last_field(&marker->name, &field) &&
	       sv_decimal_to_real(field.at, field.length, &marker->value);
}

/* Takes the fields out of the name, which so far is all that follows the pid. */
static enum kind parse_fields(char letter, struct marker *marker)
{
	switch (letter) {
	case 'B':
		return BEGIN;
	case 'I':
		return INSTANT;
	case 'C':
		/* The last field is the value, or else a category. */
		for (int tries = 0; tries < 2; tries++) {
			if (take_value(marker)) {
				marker->track = marker->name;
				return COUNTER;
			}
		}
		return FREE_TEXT;
	case 'S':
	case 'F':
	case 'G':
	case 'H':
		if (!take_last_field(&marker->name, &marker->cookie))
			return FREE_TEXT;
		/* Some versions of Android repeat the span's name in an H. */
		marker->track =
			letter == 'S' || letter == 'F' ? marker->name : take_field(&marker->name);
		return letter == 'S' || letter == 'G' ? ASYNC_BEGIN : ASYNC_END;
	case 'N':
		marker->track = take_field(&marker->name);
		return marker->name.length ? TRACK_INSTANT : FREE_TEXT;
	default:
		return FREE_TEXT;
	}
}

static struct marker parse_marker(struct sv_substring text)
{
	const struct marker free_text = { .name = text };
	const struct sv_substring letter = take_field(&text), pid = take_field(&text);
	struct marker marker = { .name = text, .cookie = { "", 0 } };

	if (letter.length != 1)
		return free_text;
	if (*letter.at == 'E')
		return (struct marker){ .kind = END };
	if (text.at != pid.at + pid.length &&
	    sv_decimal_to_integer(pid.at, pid.length, &marker.pid))
		marker.kind = parse_fields(*letter.at, &marker);
	return marker.kind == FREE_TEXT ? free_text : marker;
}

static uint32_t find_track(struct sv_track_store *track_store, int64_t pid, enum sv_track_kind kind,
			   const char *id, struct sv_error *error)
{
	const uint32_t group = sv_track_store_group(track_store, sv_plain_integer(pid).text, error);

	return group == SV_NONE ? SV_NONE
				: sv_track_store_track(track_store, group, kind, id, error);
}

/* Its handle, or SV_NONE when memory runs out. */
static uint32_t open_span(const struct sv_tracker *tracker, uint32_t track,
			  struct sv_substring name, int64_t position)
{
	struct sv_track_store *track_store = tracker->track_store;
	const struct sv_span span = { .start_ns = tracker->now_ns,
				      .position = position,
				      .name = sv_names_add(&track_store->names, name.at,
							   name.length) };

	return span.name == SV_NONE ? SV_NONE : sv_track_store_begin(track_store, track, span);
}

static bool add_instant(const struct sv_tracker *tracker, uint32_t track, struct sv_substring name,
			int64_t position)
{
	struct sv_track_store *track_store = tracker->track_store;
	const struct sv_instant instant = {
		tracker->now_ns, position, sv_names_add(&track_store->names, name.at, name.length)
	};

	return instant.name != SV_NONE &&
	       sv_track_add_instant(&track_store->tracks.items[track], instant);
}

/* Each async span may have a key of its own, so only those of open ones are kept for long. */
static bool drop_closed_keys(struct sv_linux_markers *markers)
{
	enum {
		FEW_KEYS = 4096
	};
	struct sv_names keys = { 0 };
	bool ok = true;

	if (markers->keyed.count < FEW_KEYS + 2 * markers->keys_kept)
		return true;
	for (size_t i = 0; ok && i < markers->keyed.count; i++) {
		const struct sv_name *key = &markers->keys.list.items[i];

		if (markers->keyed.items[i].handle == SV_NONE)
			continue;
		markers->keyed.items[keys.list.count] = markers->keyed.items[i];
		ok = sv_names_add(&keys, key->text, key->key.length) != SV_NONE;
	}
	sv_names_free(&markers->keys);
	markers->keys = keys;
	markers->keyed.count = markers->keys_kept = keys.list.count;
	return ok;
}

static struct sv_linux_keyed *keyed_entry(struct sv_linux_markers *markers,
					  const struct marker *marker)
{
	struct sv_text *key = &markers->scratch;

	sv_text_clear(key);
	sv_text_add(key, marker->kind == COUNTER ? "C" : marker->kind == TRACK_INSTANT ? "N" : "S");
	sv_text_add_bytes(key, (const char *)&marker->pid, sizeof(marker->pid));
	sv_text_add_bytes(key, marker->track.at, marker->track.length);
	sv_text_add(key, "|");
	sv_text_add_bytes(key, marker->cookie.at, marker->cookie.length);

	const uint32_t index =
		key->failed || !drop_closed_keys(markers) ||
				!SV_RESERVE(markers->keyed, markers->keyed.count + 1)
			? SV_NONE
			: sv_names_add(&markers->keys, key->bytes.items, key->bytes.count);

	if (index == markers->keyed.count)
		markers->keyed.items[markers->keyed.count++] =
			(struct sv_linux_keyed){ SV_NONE, SV_NONE };
	return index == SV_NONE ? NULL : &markers->keyed.items[index];
}

static bool take_keyed(struct sv_linux_markers *markers, const struct sv_tracker *tracker,
		       const struct marker *marker, int64_t position, struct sv_error *error)
{
	struct sv_linux_keyed *entry = keyed_entry(markers, marker);

	if (!entry)
		return sv_fail_memory(error);
	if (entry->handle != SV_NONE)
		sv_track_store_end(tracker->track_store, entry->handle,
				   marker->kind == ASYNC_END ? tracker->now_ns : SV_UNKNOWN);
	entry->handle = SV_NONE;
	if (marker->kind == ASYNC_END)
		return true;
	if (entry->track == SV_NONE) {
		sv_text_clear(&markers->scratch);
		sv_text_add_bytes(&markers->scratch, marker->track.at, marker->track.length);
		entry->track =
			find_track(tracker->track_store, marker->pid,
				   marker->kind == COUNTER ? SV_TRACK_COUNTER : SV_TRACK_ASYNC,
				   sv_text_string(&markers->scratch), error);
		if (entry->track == SV_NONE)
			return false;
	}
	if (marker->kind == TRACK_INSTANT)
		return add_instant(tracker, entry->track, marker->name, position) ||
		       sv_fail_memory(error);
	if (marker->kind == ASYNC_BEGIN) {
		entry->handle = open_span(tracker, entry->track, marker->name, position);
		return entry->handle != SV_NONE || sv_fail_memory(error);
	}
	return sv_track_add_sample(
		       &tracker->track_store->tracks.items[entry->track],
		       (struct sv_counter_sample){ tracker->now_ns, position, marker->value }) ||
	       sv_fail_memory(error);
}

static bool find_own_track(struct sv_track_store *track_store, struct sv_linux_writer *writer,
			   const struct sv_linux_thread *thread, int64_t pid,
			   struct sv_error *error)
{
	if (writer->has_track && writer->pid == pid)
		return true;
	writer->pid = pid;
	writer->track = find_track(track_store, pid, SV_TRACK_THREAD,
				   sv_plain_integer(thread->tid).text, error);
	writer->has_track = writer->track != SV_NONE;
	if (writer->has_track)
		track_store->tracks.items[writer->track].owner = thread->task;
	return writer->has_track;
}

bool sv_linux_take_marker(struct sv_linux_kernel *kernel, uint32_t thread,
			  const struct sv_linux_event *event, struct sv_error *error)
{
	struct sv_linux_markers *markers = &kernel->markers;
	const int64_t position = event->position;
	struct sv_tracker *tracker = kernel->tracker;
	struct sv_track_store *track_store = tracker->track_store;
	struct marker marker = parse_marker(event->marker);

	if (!SV_EXTEND(markers->writers, (size_t)thread + 1))
		return sv_fail_memory(error);

	struct sv_linux_writer *writer = &markers->writers.items[thread];

	if (marker.kind == END) {
		if (writer->open.count)
			sv_track_store_end(track_store, writer->open.items[--writer->open.count],
					   tracker->now_ns);
		return true;
	}
	tracker->registry->info.has_spans = true;
	if (marker.track.at)
		return take_keyed(markers, tracker, &marker, position, error);
	if (marker.kind == FREE_TEXT)
		marker.pid = writer->has_track ? writer->pid
			     : event->tgid > 0 ? event->tgid
					       : event->tid;
	if (!find_own_track(track_store, writer, &kernel->threads.items[thread], marker.pid, error))
		return false;
	if (marker.kind == BEGIN) {
		const uint32_t handle = open_span(tracker, writer->track, marker.name, position);

		return (handle != SV_NONE && SV_APPEND(writer->open, handle)) ||
		       sv_fail_memory(error);
	}
	return add_instant(tracker, writer->track, marker.name, position) || sv_fail_memory(error);
}

static bool set_name(struct sv_heading *heading, const char *name)
{
	struct sv_error error;

	return (heading->name && strcmp(heading->name, name) == 0) ||
	       sv_heading_rename(heading, name, &error);
}

bool sv_linux_name_tracks(const struct sv_linux_kernel *kernel)
{
	const struct sv_linux_markers *markers = &kernel->markers;
	const struct sv_registry *registry = kernel->tracker->registry;
	struct sv_track_store *track_store = kernel->tracker->track_store;
	bool ok = true;

	for (size_t i = 0; ok && markers->writers.count && i < track_store->tracks.count; i++) {
		struct sv_track *track = &track_store->tracks.items[i];

		if (track->kind == SV_TRACK_THREAD && track->owner != SV_NONE)
			ok = set_name(&track->heading, registry->tasks.items[track->owner].name);
	}
	for (size_t i = 0; ok && markers->writers.count && i < track_store->groups.count; i++) {
		struct sv_heading *group = &track_store->groups.items[i];
		int64_t pid;
		const uint32_t leader = sv_decimal_to_integer(group->id, strlen(group->id), &pid)
						? sv_idmap_find(&kernel->thread_ids, pid)
						: SV_NONE;

		if (leader != SV_NONE && *kernel->threads.items[leader].name)
			ok = set_name(group, kernel->threads.items[leader].name);
	}
	return ok;
}

void sv_linux_markers_free(struct sv_linux_markers *markers)
{
	for (size_t i = 0; i < markers->writers.count; i++)
		free(markers->writers.items[i].open.items);
	free(markers->writers.items);
	free(markers->keyed.items);
	sv_names_free(&markers->keys);
	sv_text_free(&markers->scratch);
	*markers = (struct sv_linux_markers){ 0 };
}
