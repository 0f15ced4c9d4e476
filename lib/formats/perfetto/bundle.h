/* One processor's kernel events over a short time. They are three lists, each in time order: plain
 * events, and the wakings and switches of the compact form, which are parallel arrays. */
#ifndef SV_PERFETTO_BUNDLE_H
#define SV_PERFETTO_BUNDLE_H

#include "formats/perfetto/tracepoints.h"

enum {
	SV_PERFETTO_FTRACE_RAW = 4, /* a bundle's clock; it is 0 for BOOTTIME */
	SV_PERFETTO_MOST_COLUMNS = 6,
};

/* At equal times, in this order. */
enum sv_perfetto_list {
	SV_PERFETTO_PLAIN,
	SV_PERFETTO_WAKINGS,
	SV_PERFETTO_SWITCHES,
	SV_PERFETTO_LISTS,
};

struct sv_perfetto_bundle {
	int64_t cpu;
	bool after_loss;
	uint64_t clock;
	int64_t boot_ahead_ns; /* of that clock, if the bundle says */
	struct sv_wire events;
	struct sv_wire_value compact;
};

/* False if it is malformed. */
bool sv_perfetto_open_bundle(struct sv_perfetto_bundle *bundle, struct sv_wire_value message);
/* The time of its first event, or INT64_MAX. */
int64_t sv_perfetto_bundle_start_ns(const struct sv_perfetto_bundle *bundle);

struct sv_perfetto_cursor {
	int64_t times_ns[SV_PERFETTO_LISTS]; /* of each list's next event, or INT64_MAX */
	enum sv_perfetto_list next;
	bool malformed; /* and so it has ended early */

	struct sv_wire events;
	struct sv_perfetto_plain plain; /* the next of those */
	struct sv_wire_numbers wakings[SV_PERFETTO_MOST_COLUMNS],
		switches[SV_PERFETTO_MOST_COLUMNS];
	SV_ARRAY(struct sv_wire_value) comms;
};

/* False when memory runs out. Free `comms.items` in any case. */
bool sv_perfetto_start_cursor(struct sv_perfetto_cursor *cursor,
			      const struct sv_perfetto_bundle *bundle);
/* Takes the next event, which there must be. One of the compact form lacks what the processor's
 * last switch tells: its tid and the first three fields of a switch. False if it is malformed. */
bool sv_perfetto_take_event(struct sv_perfetto_cursor *cursor, struct sv_perfetto_raw *raw);

static inline int64_t sv_perfetto_cursor_ns(const struct sv_perfetto_cursor *cursor)
{
	return cursor->times_ns[cursor->next];
}

#endif
