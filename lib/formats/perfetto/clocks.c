#include "formats/perfetto/clocks.h"

#include "base/decimal.h"

#include <stdlib.h>

enum {
	FIRST_PRIVATE = 64,
	LAST_PRIVATE = 127,
	SNAPSHOT_CLOCKS = 1,
};

enum clock_field {
	ID = 1,
	READING,
	INCREMENTAL,
	UNIT,
	CLOCK_FIELDS,
};

static bool is_private(uint32_t clock)
{
	return clock >= FIRST_PRIVATE && clock <= LAST_PRIVATE;
}

static int64_t in_range(int64_t time_ns)
{
	return time_ns >= 0 && time_ns < SV_TIME_LIMIT_NS ? time_ns : SV_UNKNOWN;
}

static int64_t scaled(uint64_t time, int64_t unit_ns)
{
	int64_t time_ns;

	return __builtin_mul_overflow(time, unit_ns, &time_ns) ? SV_UNKNOWN : in_range(time_ns);
}

/* The snapshot's next clock that has a usable reading, which is put in `sum_ns`. */
static bool next_clock(struct sv_wire *snapshot, struct sv_perfetto_private_clock *clock)
{
	struct sv_wire_value message, fields[CLOCK_FIELDS];

	while (sv_wire_find(snapshot, SNAPSHOT_CLOCKS, &message)) {
		sv_wire_unpack(message, fields, CLOCK_FIELDS);
		*clock = (struct sv_perfetto_private_clock){
			.id = (uint32_t)fields[ID].number,
			.incremental = fields[INCREMENTAL].number,
			.unit_ns = sv_max(1, (int64_t)fields[UNIT].number),
		};
		clock->sum_ns = scaled(fields[READING].number, clock->unit_ns);
		if (clock->sum_ns != SV_UNKNOWN)
			return true;
	}
	return false;
}

/* The trace's clock, or else the first shared one; with an id of 0 if the snapshot has neither. */
static struct sv_perfetto_private_clock find_base(struct sv_wire_value snapshot,
						  uint32_t trace_clock)
{
	struct sv_perfetto_private_clock base = { 0 }, clock;

	for (struct sv_wire wire = sv_wire_of(snapshot); next_clock(&wire, &clock);)
		if (clock.id == trace_clock || (!base.id && !is_private(clock.id)))
			base = clock;
	return base;
}

bool sv_perfetto_share_snapshot(struct sv_perfetto_clocks *clocks, struct sv_wire_value snapshot)
{
	const struct sv_perfetto_private_clock base = find_base(snapshot, clocks->trace_clock);
	const int64_t now_ns = base.id == clocks->trace_clock || clocks->list.count
				       ? sv_perfetto_convert(clocks, base.id, base.sum_ns)
				       : SV_UNKNOWN;
	struct sv_perfetto_private_clock clock;

	for (struct sv_wire wire = sv_wire_of(snapshot);
	     now_ns != SV_UNKNOWN && next_clock(&wire, &clock);) {
		if (is_private(clock.id) || clock.id == base.id)
			continue;

		uint32_t index = sv_idmap_find(&clocks->ids, clock.id);

		if (index == SV_NONE) {
			index = (uint32_t)clocks->list.count;
			if (!SV_EXTEND(clocks->list, (size_t)index + 1) ||
			    !sv_idmap_put(&clocks->ids, clock.id, index))
				return false;
		}
		if (!SV_APPEND(
			    clocks->list.items[index].sync_points,
			    (struct sv_perfetto_sync_point){ clock.sum_ns, now_ns - clock.sum_ns }))
			return false;
	}
	return true;
}

static struct sv_perfetto_private_clock *find_private(struct sv_perfetto_private_clocks *own,
						      uint32_t id)
{
	for (size_t i = 0; i < own->list.count; i++)
		if (own->list.items[i].id == id)
			return &own->list.items[i];
	return NULL;
}

bool sv_perfetto_set_private_clocks(struct sv_perfetto_private_clocks *own, uint32_t trace_clock,
				    struct sv_wire_value snapshot)
{
	const struct sv_perfetto_private_clock base = find_base(snapshot, trace_clock);
	struct sv_perfetto_private_clock clock;

	for (struct sv_wire wire = sv_wire_of(snapshot); next_clock(&wire, &clock);) {
		struct sv_perfetto_private_clock *known = find_private(own, clock.id);

		clock.base = base.id;
		clock.offset_ns = base.sum_ns - clock.sum_ns;
		if (known)
			*known = clock;
		else if (is_private(clock.id) && !SV_APPEND(own->list, clock))
			return false;
	}
	return true;
}

static int compare_sync_points(const void *left, const void *right)
{
	const struct sv_perfetto_sync_point *a = left, *b = right;

	return a->time_ns != b->time_ns ? sv_compare(a->time_ns, b->time_ns)
					: sv_compare(a->offset_ns, b->offset_ns);
}

void sv_perfetto_sort_clocks(struct sv_perfetto_clocks *clocks)
{
	for (size_t i = 0; i < clocks->list.count; i++)
		SV_SORT(clocks->list.items[i].sync_points, compare_sync_points);
}

int64_t sv_perfetto_convert(const struct sv_perfetto_clocks *clocks, uint32_t clock,
			    int64_t time_ns)
{
	/* With no snapshot to go by, all clocks are taken to be one. */
	if (in_range(time_ns) == SV_UNKNOWN || clock == clocks->trace_clock || !clocks->list.count)
		return in_range(time_ns);

	const uint32_t index = sv_idmap_find(&clocks->ids, clock);

	if (index == SV_NONE)
		return SV_UNKNOWN;

	const struct sv_perfetto_clock *known = &clocks->list.items[index];
	const size_t earlier = SV_COUNT_UP_TO(known->sync_points, time_ns, time_ns);

	return in_range(time_ns + known->sync_points.items[earlier ? earlier - 1 : 0].offset_ns);
}

int64_t sv_perfetto_read_clock(const struct sv_perfetto_clocks *clocks,
			       struct sv_perfetto_private_clocks *own, uint32_t clock,
			       uint64_t time)
{
	if (!is_private(clock))
		return sv_perfetto_convert(clocks, clock, (int64_t)time);

	struct sv_perfetto_private_clock *known = find_private(own, clock);
	int64_t time_ns = known ? scaled(time, known->unit_ns) : SV_UNKNOWN;

	if (time_ns != SV_UNKNOWN && known->incremental)
		time_ns = known->sum_ns = in_range(known->sum_ns + time_ns);
	return time_ns == SV_UNKNOWN
		       ? SV_UNKNOWN
		       : sv_perfetto_convert(clocks, known->base, time_ns + known->offset_ns);
}

void sv_perfetto_clocks_free(struct sv_perfetto_clocks *clocks)
{
	for (size_t i = 0; i < clocks->list.count; i++)
		free(clocks->list.items[i].sync_points.items);
	free(clocks->list.items);
	sv_idmap_free(&clocks->ids);
}
