/* Puts track events, which come in time order, in the track store. */
#ifndef SV_PERFETTO_TRACKS_H
#define SV_PERFETTO_TRACKS_H

#include "formats/pairing.h"
#include "formats/perfetto/entries.h"
#include "formats/self_times.h"

struct sv_perfetto_track;

/* Zero it and set the prescan. */
struct sv_perfetto_tracks {
	const struct sv_perfetto_prescan *prescan;
	SV_ARRAY(struct sv_perfetto_track) list;
	struct sv_idmap by_uuid;
	SV_ARRAY(uint32_t) names; /* by the reader's index: one more than the track store's, or 0 */
	struct sv_names shared_keys; /* of the track store's tracks that several uuids may share */
	SV_ARRAY(uint32_t) shared;

	struct sv_pairing by_track, by_id; /* the second is for legacy async events */
	struct sv_names id_keys;
	size_t id_keys_kept; /* when they were last pruned */
	struct sv_self_times self_times;
	struct sv_text label;
};

/* The event happens at the tracker's time. */
bool sv_perfetto_take_track_event(struct sv_perfetto_tracks *tracks, struct sv_tracker *tracker,
				  const struct sv_perfetto_named_entry *named, int64_t position,
				  struct sv_error *error);
/* Gives threads, processes and their tracks the names and the owners that the prescan found. */
bool sv_perfetto_name_tasks(const struct sv_perfetto_prescan *prescan, struct sv_tracker *tracker,
			    struct sv_error *error);
void sv_perfetto_tracks_free(struct sv_perfetto_tracks *tracks);

/* The track store's group of a process, or SV_NONE on failure. */
static inline uint32_t sv_perfetto_group(struct sv_track_store *track_store, int64_t pid,
					 struct sv_error *error)
{
	return sv_track_store_group(track_store, sv_plain_integer(pid).text, error);
}

#endif
