#include "formats/qemu/tracks.h"

#include <inttypes.h>
#include <stdio.h>

/* From the top of the timeline. */
enum group {
	SPANS,
	VCPUS,
	EVENTS,
};

static uint32_t track_in(struct sv_track_store *track_store, enum group which,
			 enum sv_track_kind kind, const char *id, int64_t order,
			 struct sv_error *error)
{
	static const char *const ids[] = { "spans", "vCPUs", "events" };
	const uint32_t group = sv_track_store_group(track_store, ids[which], error);
	const uint32_t track = group == SV_NONE
				       ? SV_NONE
				       : sv_track_store_track(track_store, group, kind, id, error);

	if (track != SV_NONE) {
		track_store->groups.items[group].order = which;
		track_store->tracks.items[track].heading.order = order;
	}
	return track;
}

uint32_t sv_qemu_span_track(struct sv_track_store *track_store, const char *name, int64_t order,
			    struct sv_error *error)
{
	return track_in(track_store, SPANS, SV_TRACK_REQUESTS, name, order, error);
}

/* A family is an event's first word, or its first two where the first says too little. */
uint32_t sv_qemu_family_track(struct sv_track_store *track_store, const char *event,
			      struct sv_error *error)
{
	static const char *const vague[] = { "qemu_", "virtio_", "thread_" };
	char family[SV_QEMU_LONGEST_NAME + 1];
	size_t length = strspn(event, "_");

	for (size_t i = 0; i < SV_COUNT(vague); i++)
		if (strncmp(event, vague[i], strlen(vague[i])) == 0)
			length = strlen(vague[i]);
	length += strcspn(event + length, "_");
	snprintf(family, sizeof(family), "%.*s", (int)length, event);
	return track_in(track_store, EVENTS, SV_TRACK_DENSITY, family, 0, error);
}

uint32_t sv_qemu_vcpu_track(struct sv_track_store *track_store, struct sv_idmap *known,
			    enum sv_track_kind kind, uint32_t vcpu, struct sv_error *error)
{
	uint32_t track = sv_idmap_find(known, vcpu);
	char id[32];

	if (track != SV_NONE)
		return track;
	snprintf(id, sizeof(id), "vCPU %" PRIu32 "%s", vcpu,
		 kind == SV_TRACK_DENSITY ? " events" : "");
	track = track_in(track_store, VCPUS, kind, id,
			 2 * (int64_t)vcpu + (kind == SV_TRACK_DENSITY), error);
	if (track == SV_NONE || sv_idmap_put(known, vcpu, track))
		return track;
	sv_fail_memory(error);
	return SV_NONE;
}

bool sv_qemu_mark_loss(struct sv_track_store *track_store, int64_t time_ns, int64_t position,
		       int64_t count, struct sv_error *error)
{
	const uint32_t track =
		sv_track_store_track(track_store, SV_NONE, SV_TRACK_LOSSES, "dropped", error);
	char name[64];

	if (track == SV_NONE)
		return false;
	snprintf(name, sizeof(name), "%s %s dropped", sv_count(count).text,
		 sv_plural(count, "event", "events"));

	const struct sv_instant instant = { time_ns, position,
					    sv_names_add(&track_store->names, name, strlen(name)) };

	return (instant.name != SV_NONE &&
		sv_track_add_instant(&track_store->tracks.items[track], instant)) ||
	       sv_fail_memory(error);
}
