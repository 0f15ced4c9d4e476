#include "model/track_store.h"

#include "base/string_list.h"
#include "base/text.h"
#include "base/units.h"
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

uint32_t sv_track_store_group(struct sv_track_store *track_store, const char *id,
			      struct sv_error *error)
{
	struct sv_heading heading = { 0 };
	const uint32_t index = find_or_admit(
		&track_store->group_keys, id, id,
		SV_RESERVE(track_store->groups, track_store->groups.count + 1), &heading, error);

	if (index != SV_NONE && heading.id)
		track_store->groups.items[track_store->groups.count++] = heading;
	return index;
}

uint32_t sv_track_store_track(struct sv_track_store *track_store, uint32_t group,
			      enum sv_track_kind kind, const char *id, struct sv_error *error)
{
	struct sv_track track = { .kind = kind, .group = group, .owner = SV_NONE };
	struct sv_text key = { 0 };

	sv_text_format(&key, "%" PRIu32 " %d %s", group, (int)kind, id);

	const uint32_t index = find_or_admit(
		&track_store->track_keys, sv_text_string(&key), id,
		!key.failed && SV_RESERVE(track_store->tracks, track_store->tracks.count + 1),
		&track.heading, error);

	if (index != SV_NONE && track.heading.id)
		track_store->tracks.items[track_store->tracks.count++] = track;
	sv_text_free(&key);
	return index;
}

bool sv_heading_rename(struct sv_heading *heading, const char *name, struct sv_error *error)
{
	return sv_replace_string(&heading->name, name, error);
}

const struct sv_track *sv_thread_track(const struct sv_track_store *track_store, uint32_t group,
				       uint32_t id)
{
	const struct sv_figure text = sv_plain_integer(id);

	for (size_t i = 0; i < track_store->tracks.count; i++) {
		const struct sv_track *track = &track_store->tracks.items[i];

		if (track->kind == SV_TRACK_THREAD && (group == SV_NONE || track->group == group) &&
		    strcmp(track->heading.id, text.text) == 0)
			return track;
	}
	return NULL;
}

void sv_track_store_shift(struct sv_track_store *track_store, int64_t by_ns)
{
	if (!by_ns)
		return;
	for (size_t index = 0; index < track_store->tracks.count; index++) {
		struct sv_track *track = &track_store->tracks.items[index];

		sv_packed_shift(&track->spans, &sv_span_packing, by_ns);
		sv_packed_shift(&track->instants, &sv_instant_packing, by_ns);
		sv_packed_shift(&track->samples, &sv_counter_packing, by_ns);
		for (size_t i = 0; i < track->forgotten.count; i++) {
			track->forgotten.items[i].start_ns += by_ns;
			track->forgotten.items[i].stop_ns += by_ns;
		}
		track->drawn_spans = track->drawn_samples = 0;
	}
	for (size_t i = 0; i < track_store->links.count; i++) {
		struct sv_span_link *link = &track_store->links.items[i];

		link->from = sv_link_end_shifted(link->from, by_ns);
		link->to = sv_link_end_shifted(link->to, by_ns);
	}
	track_store->unchanged_ns = INT64_MIN;
	track_store->kept_from_ns += track_store->forgets ? by_ns : 0;
	for (size_t i = 0; i < track_store->flows.count; i++) {
		track_store->flows.items[i].from_ns += by_ns;
		track_store->flows.items[i].to_ns += by_ns;
	}
}

size_t sv_track_store_bytes(const struct sv_track_store *track_store)
{
	size_t bytes = SV_BYTES(track_store->links) + SV_BYTES(track_store->flows);

	for (size_t i = 0; i < track_store->tracks.count; i++) {
		const struct sv_track *track = &track_store->tracks.items[i];

		bytes += sv_packed_bytes(&track->spans, &sv_span_packing) +
			 sv_packed_bytes(&track->instants, &sv_instant_packing) +
			 sv_packed_bytes(&track->samples, &sv_counter_packing);
	}
	return bytes;
}

static void free_heading(struct sv_heading *heading)
{
	free(heading->id);
	free(heading->name);
}

void sv_track_store_free(struct sv_track_store *track_store)
{
	for (size_t i = 0; i < track_store->groups.count; i++)
		free_heading(&track_store->groups.items[i]);
	for (size_t i = 0; i < track_store->tracks.count; i++) {
		free_heading(&track_store->tracks.items[i].heading);
		sv_packed_free(&track_store->tracks.items[i].spans);
		sv_packed_free(&track_store->tracks.items[i].instants);
		sv_packed_free(&track_store->tracks.items[i].samples);
		free(track_store->tracks.items[i].forgotten.items);
	}
	free(track_store->groups.items);
	free(track_store->tracks.items);
	free(track_store->flows.items);
	free(track_store->links.items);
	free(track_store->job_timings.items);
	free(track_store->begun.items);
	sv_names_free(&track_store->names);
	sv_names_free(&track_store->group_keys);
	sv_names_free(&track_store->track_keys);
	*track_store = (struct sv_track_store){ 0 };
}
