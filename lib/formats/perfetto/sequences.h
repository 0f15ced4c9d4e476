/* The packets of one writer are a sequence. Later ones rely on what earlier ones have set: clocks,
 * defaults and interned names. */
#ifndef SV_PERFETTO_SEQUENCES_H
#define SV_PERFETTO_SEQUENCES_H

#include "formats/perfetto/clocks.h"
#include "formats/perfetto/packets.h"

enum {
	SV_PERFETTO_MOST_SYMBOLS = 1024 /* of the kernel, at one time */
};

struct sv_perfetto_sequence {
	struct sv_perfetto_private_clocks clocks;
	bool lost_state; /* until it is next cleared */
	bool after_loss; /* the caller resets this */

	/* A packet may clear the rest. Names are indices in the `names` that were given. */
	uint32_t default_clock;
	uint64_t default_track;
	struct sv_idmap categories, event_names;
	SV_ARRAY(uint32_t) symbols; /* one more than the name, or 0 */
	SV_ARRAY(double) sums;      /* of incremental counters */
	struct sv_idmap sum_of_track;
};

/* Zero it and set the first two. */
struct sv_perfetto_sequences {
	const struct sv_perfetto_clocks *clocks;
	struct sv_names *names; /* NULL if they are not wanted */
	SV_ARRAY(struct sv_perfetto_sequence) list;
	struct sv_idmap ids;
	int64_t losses;
};

/* Applies a packet to its sequence, and returns that; or NULL when memory runs out. Its time is on
 * the trace's clock, or SV_UNKNOWN. */
struct sv_perfetto_sequence *sv_perfetto_follow(struct sv_perfetto_sequences *sequences,
						const struct sv_perfetto_packet *packet,
						int64_t *time_ns);
void sv_perfetto_sequences_free(struct sv_perfetto_sequences *sequences);

/* Whether the packet cannot be understood, since what it relies on was lost. */
static inline bool sv_perfetto_lacks_state(const struct sv_perfetto_sequence *sequence,
					   const struct sv_perfetto_packet *packet)
{
	return sequence->lost_state && packet->needs_state;
}

/* SV_NONE when memory runs out. */
static inline uint32_t sv_perfetto_intern(struct sv_names *names, struct sv_wire_value value)
{
	const struct sv_substring text = sv_wire_text(value);

	return sv_names_add(names, text.at, text.length);
}

#endif
