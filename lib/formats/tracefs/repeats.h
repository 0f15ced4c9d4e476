/* A tracepoint that is enabled in several buffers writes a record to each, one after the other.
 * This tells the later ones, so that the event counts once. */
#ifndef SV_TRACEFS_REPEATS_H
#define SV_TRACEFS_REPEATS_H

#include "base/idmap.h"
#include "formats/tracefs/event_format.h"

/* The latest hit of one tracepoint on one processor. */
struct sv_tracefs_hit {
	uint64_t digest;  /* of its fields */
	uint64_t buffers; /* a bit for each that has given its record */
};

/* A zeroed one has seen no record. */
struct sv_tracefs_repeats {
	struct sv_idmap by_cpu_and_type;
	SV_ARRAY(struct sv_tracefs_hit) hits;
};

/* Takes the next record in time order, and the event that it was decoded to. Sets *repeated if
 * another buffer gave that event. False when memory runs out. */
bool sv_tracefs_repeats_take(struct sv_tracefs_repeats *repeats,
			     const struct sv_tracefs_format *format,
			     const struct sv_tracefs_record *record,
			     const struct sv_linux_event *event, uint32_t buffer, bool *repeated);
void sv_tracefs_repeats_free(struct sv_tracefs_repeats *repeats);

#endif
