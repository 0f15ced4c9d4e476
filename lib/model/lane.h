/* The slices of one processor or one task, with an index that answers for any range of time
 * in logarithmic time. */
#ifndef SV_MODEL_LANE_H
#define SV_MODEL_LANE_H

#include "base/packed.h"
#include "model/sink.h"

enum {
	SV_LANE_FANOUT = 16,
	SV_LANE_HEIGHTS = 8,
	SV_LANE_LEADERS = 8,
};

struct sv_lane_slice {
	int64_t start_ns, stop_ns;
	uint32_t who; /* the task on a processor's lane; the processor on a task's */
	uint32_t job;
};

static const struct sv_packing sv_slice_packing =
	SV_PACKING(sv_lane_slice, SV_PACKED_COLUMN(sv_lane_slice, start_ns, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_lane_slice, stop_ns, SV_RELATIVE),
		   SV_PACKED_COLUMN(sv_lane_slice, who, SV_AS_IS),
		   SV_PACKED_COLUMN(sv_lane_slice, job, SV_AS_IS));

/* Who held the most of SV_LANE_FANOUT slices, or of as many nodes of the height below. */
struct sv_lane_node {
	uint32_t who[SV_LANE_LEADERS];
	float held_ns[SV_LANE_LEADERS];
};

struct sv_lane_index {
	SV_ARRAY(struct sv_lane_node) nodes[SV_LANE_HEIGHTS];
};

/* A zeroed lane is empty. Slices are never empty and never overlap, so their stops are sorted too.
 */
struct sv_lane {
	struct sv_packed slices;
	SV_ARRAY(int64_t) busy_ns; /* the sum of the first 8 slices, of the first 16, and so on */
	struct sv_lane_index *index;
};

SV_ALWAYS_INLINE struct sv_lane_slice sv_lane_slice(const struct sv_lane *lane, size_t index)
{
	return SV_PACKED_ROW(sv_lane_slice, &lane->slices, &sv_slice_packing, index);
}

bool sv_lane_append(struct sv_lane *lane, int64_t start_ns, int64_t stop_ns, uint32_t who,
		    uint32_t job);
/* False when memory runs out, which it cannot for a slice that has had its job set before. */
bool sv_lane_set_job(struct sv_lane *lane, size_t index, uint32_t job);
/* Brings the index up to date. Only leaders and majorities use it, and only for speed. */
bool sv_lane_update_index(struct sv_lane *lane);
void sv_lane_drop_last(struct sv_lane *lane);
/* Drops the slices that stop by that time, and the index. */
void sv_lane_forget(struct sv_lane *lane, int64_t time_ns);
size_t sv_lane_bytes(const struct sv_lane *lane);
void sv_lane_free(struct sv_lane *lane);

/* The first slice that stops after time_ns, or the count. */
size_t sv_lane_seek(const struct sv_lane *lane, int64_t time_ns);
/* How many slices start before a time. */
size_t sv_lane_started_before(const struct sv_lane *lane, int64_t time_ns);
/* How many slices stop within the range, or at its end. */
size_t sv_lane_count(const struct sv_lane *lane, struct sv_range range);
/* Fills `copy` with the slice that holds time_ns, and returns it; or returns NULL. */
const struct sv_lane_slice *sv_lane_at(const struct sv_lane *lane, int64_t time_ns,
				       struct sv_lane_slice *copy);
bool sv_lane_holds(const struct sv_lane *lane, int64_t time_ns);

/* A range of a lane, once it has been searched for. Asking about it needs no more searches. */
struct sv_lane_range {
	const struct sv_lane *lane;
	struct sv_range range;
	size_t first, last; /* sv_lane_seek() of each end */
};

struct sv_lane_range sv_lane_range_of(const struct sv_lane *lane, struct sv_range range);
/* Makes it another range of its lane. The one that follows it is the quickest to find. */
void sv_lane_range_move(struct sv_lane_range *part, struct sv_range range);
/* The slice that holds its first nanosecond, or its last; or NULL. */
const struct sv_lane_slice *sv_lane_range_left(const struct sv_lane_range *part,
					       struct sv_lane_slice *copy);
const struct sv_lane_slice *sv_lane_range_right(const struct sv_lane_range *part,
						struct sv_lane_slice *copy);
int64_t sv_lane_range_busy_ns(const struct sv_lane_range *part);
/* Who held the most of it, or SV_NONE. Where more than SV_LANE_LEADERS share a node, the least of
 * them are left out of the count, so it is sure only of one that held a large share. */
uint32_t sv_lane_range_leader(const struct sv_lane_range *part);

/* Who held more than half of it, or SV_NONE. */
uint32_t sv_lane_range_majority(const struct sv_lane_range *part);

/* sv_lane_range_busy_ns() and sv_lane_range_leader(), for a range that is asked about once. */
int64_t sv_lane_busy_ns(const struct sv_lane *lane, struct sv_range range);
uint32_t sv_lane_leader(const struct sv_lane *lane, struct sv_range range);

#endif
