#include "model/book.h"

#include "base/text.h"
#include "model/sink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Returns the key's index, which is `count` if it is new; and then `heading` has its id. */
static uint32_t find_or_admit(struct sv_names *keys, const char *key, const char *id, bool has_room,
			      struct sv_heading *heading, struct sv_error *error)
{
	uint32_t index = sv_names_find(keys, key, strlen(key));

	if (index != SV_NONE)
		return index;
	if (keys->list.count == SV_TRACK_LIMIT) {
		sv_error_set(error, SV_ERROR_INPUT,
			     "more processes, threads or counters than the limit of %d",
			     SV_TRACK_LIMIT);
		return SV_NONE;
	}
	*heading = (struct sv_heading){ .id = has_room ? strdup(id) : NULL };
	index = heading->id ? sv_names_add(keys, key, strlen(key)) : SV_NONE;
	if (index == SV_NONE) {
		free(heading->id);
		sv_fail_memory(error);
	}
	return index;
}

uint32_t sv_book_group(struct sv_book *book, const char *id, struct sv_error *error)
{
	struct sv_heading heading = { 0 };
	const uint32_t index =
		find_or_admit(&book->group_keys, id, id,
			      SV_RESERVE(book->groups, book->groups.count + 1), &heading, error);

	if (index != SV_NONE && heading.id)
		book->groups.items[book->groups.count++] = heading;
	return index;
}

uint32_t sv_book_track(struct sv_book *book, uint32_t group, enum sv_track_kind kind,
		       const char *id, struct sv_error *error)
{
	struct sv_track track = { .kind = kind, .group = group, .owner = SV_NONE };
	struct sv_text key = { 0 };

	sv_text_format(&key, "%" PRIu32 " %d %s", group, (int)kind, id);

	const uint32_t index =
		find_or_admit(&book->track_keys, sv_text_string(&key), id,
			      !key.failed && SV_RESERVE(book->tracks, book->tracks.count + 1),
			      &track.heading, error);

	if (index != SV_NONE && track.heading.id)
		book->tracks.items[book->tracks.count++] = track;
	sv_text_free(&key);
	return index;
}

bool sv_heading_rename(struct sv_heading *heading, const char *name, struct sv_error *error)
{
	char *copy = strdup(name);

	if (!copy)
		return sv_fail_memory(error);
	free(heading->name);
	heading->name = copy;
	return true;
}

void sv_book_shift(struct sv_book *book, int64_t by_ns)
{
	if (!by_ns)
		return;
	for (size_t index = 0; index < book->tracks.count; index++) {
		struct sv_track *track = &book->tracks.items[index];

		for (size_t i = 0; i < track->spans.count; i++) {
			track->spans.items[i].start_ns += by_ns;
			track->spans.items[i].stop_ns +=
				track->spans.items[i].stop_ns == SV_UNKNOWN ? 0 : by_ns;
		}
		for (size_t i = 0; i < track->moments.count; i++)
			track->moments.items[i].time_ns += by_ns;
		for (size_t i = 0; i < track->readings.count; i++)
			track->readings.items[i].time_ns += by_ns;
		for (size_t i = 0; i < track->shadows.count; i++) {
			track->shadows.items[i].start_ns += by_ns;
			track->shadows.items[i].stop_ns += by_ns;
		}
		track->drawn_spans = track->drawn_readings = 0;
	}
	for (size_t i = 0; i < book->links.count; i++) {
		struct sv_span_link *link = &book->links.items[i];

		link->from = sv_link_end_shifted(link->from, by_ns);
		link->to = sv_link_end_shifted(link->to, by_ns);
	}
	book->unchanged_ns = INT64_MIN;
	book->kept_from_ns += book->forgets ? by_ns : 0;
	for (size_t i = 0; i < book->flows.count; i++) {
		book->flows.items[i].from_ns += by_ns;
		book->flows.items[i].to_ns += by_ns;
	}
}

size_t sv_book_bytes(const struct sv_book *book)
{
	size_t bytes = SV_BYTES(book->links) + SV_BYTES(book->flows);

	for (size_t i = 0; i < book->tracks.count; i++) {
		const struct sv_track *track = &book->tracks.items[i];

		bytes += SV_BYTES(track->spans) + SV_BYTES(track->moments) +
			 SV_BYTES(track->readings);
	}
	return bytes;
}

static void free_heading(struct sv_heading *heading)
{
	free(heading->id);
	free(heading->name);
}

void sv_book_free(struct sv_book *book)
{
	for (size_t i = 0; i < book->groups.count; i++)
		free_heading(&book->groups.items[i]);
	for (size_t i = 0; i < book->tracks.count; i++) {
		free_heading(&book->tracks.items[i].heading);
		free(book->tracks.items[i].spans.items);
		free(book->tracks.items[i].moments.items);
		free(book->tracks.items[i].readings.items);
		free(book->tracks.items[i].shadows.items);
	}
	free(book->groups.items);
	free(book->tracks.items);
	free(book->flows.items);
	free(book->links.items);
	free(book->begun.items);
	sv_names_free(&book->names);
	sv_names_free(&book->group_keys);
	sv_names_free(&book->track_keys);
	*book = (struct sv_book){ 0 };
}
