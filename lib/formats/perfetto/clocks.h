/* Converts times to the trace's clock, by the snapshots that read several clocks at one instant. */
#ifndef SV_PERFETTO_CLOCKS_H
#define SV_PERFETTO_CLOCKS_H

#include "base/idmap.h"
#include "formats/perfetto/wire.h"

enum {
	SV_PERFETTO_MONOTONIC_RAW = 5,
	SV_PERFETTO_BOOTTIME = 6,
};

struct sv_perfetto_sync_point {
	int64_t time_ns, offset_ns; /* the trace's clock was that far ahead */
};

struct sv_perfetto_clock {
	SV_ARRAY(struct sv_perfetto_sync_point) sync_points;
};

/* Those that all sequences share. Zero it and set the trace's clock. */
struct sv_perfetto_clocks {
	uint32_t trace_clock;
	SV_ARRAY(struct sv_perfetto_clock) list;
	struct sv_idmap ids;
};

/* One that a sequence has to itself, as of its latest snapshot. */
struct sv_perfetto_private_clock {
	uint32_t id, base; /* `base` is a shared clock, or 0 if the snapshot read none */
	bool incremental;
	int64_t unit_ns, sum_ns, offset_ns;
};

struct sv_perfetto_private_clocks {
	SV_ARRAY(struct sv_perfetto_private_clock) list;
};

/* Both return false when memory runs out. */
bool sv_perfetto_share_snapshot(struct sv_perfetto_clocks *clocks, struct sv_wire_value snapshot);
bool sv_perfetto_set_private_clocks(struct sv_perfetto_private_clocks *own, uint32_t trace_clock,
				    struct sv_wire_value snapshot);
/* Once all snapshots have been shared. */
void sv_perfetto_sort_clocks(struct sv_perfetto_clocks *clocks);

/* These give SV_UNKNOWN for a time that is out of range, or on a clock that cannot be converted. */
int64_t sv_perfetto_convert(const struct sv_perfetto_clocks *clocks, uint32_t clock,
			    int64_t time_ns);
/* It advances an incremental clock. */
int64_t sv_perfetto_read_clock(const struct sv_perfetto_clocks *clocks,
			       struct sv_perfetto_private_clocks *own, uint32_t clock,
			       uint64_t time);

void sv_perfetto_clocks_free(struct sv_perfetto_clocks *clocks);

#endif
