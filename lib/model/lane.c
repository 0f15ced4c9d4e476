#include "model/lane.h"

#include <stdlib.h>
#include <string.h>

/* A query adds under two fanouts of nodes at each height; the slots stay under half full. */
enum {
	MOST_SHARES = 2 * SV_LANE_FANOUT * SV_LANE_LEADERS * SV_LANE_HEIGHTS,
	SLOTS = 2 * MOST_SHARES,
	FEW_SHARES = 16,
	SLICES_A_SUM = 8,
};

struct shares {
	size_t count;
	uint32_t who[MOST_SHARES];
	double held_ns[MOST_SHARES];
	uint16_t slots[SLOTS]; /* a hash of one more than each index, once there are over a few */
};

static uint16_t *slot_of(struct shares *shares, uint32_t who)
{
	size_t at = (who * 2654435761U >> 16) % SLOTS;

	while (shares->slots[at] && shares->who[shares->slots[at] - 1] != who)
		at = (at + 1) % SLOTS;
	return &shares->slots[at];
}

static size_t find_share(struct shares *shares, uint32_t who)
{
	size_t index = 0;

	if (shares->count > FEW_SHARES) {
		const uint16_t found = *slot_of(shares, who);

		return found ? found - 1U : shares->count;
	}
	while (index < shares->count && shares->who[index] != who)
		index++;
	return index;
}

static void add_share(struct shares *shares, uint32_t who, double held_ns)
{
	const size_t index = find_share(shares, who);

	if (index < shares->count) {
		shares->held_ns[index] += held_ns;
		return;
	}
	if (index == MOST_SHARES)
		return;
	shares->who[index] = who;
	shares->held_ns[index] = held_ns;
	shares->count++;
	if (index == FEW_SHARES)
		memset(shares->slots, 0, sizeof(shares->slots));
	for (size_t i = index == FEW_SHARES ? 0 : index; index >= FEW_SHARES && i <= index; i++)
		*slot_of(shares, shares->who[i]) = (uint16_t)(i + 1);
}

/* Height 0 is the slices themselves. */
static void add_items(struct shares *shares, const struct sv_lane *lane, size_t height,
		      size_t first, size_t last)
{
	for (size_t i = first; i < last; i++) {
		if (height == 0) {
			const struct sv_lane_slice slice = sv_lane_slice(lane, i);

			add_share(shares, slice.who, (double)(slice.stop_ns - slice.start_ns));
			continue;
		}

		const struct sv_lane_node *node = &lane->index->nodes[height - 1].items[i];

		for (size_t k = 0; k < SV_LANE_LEADERS && node->held_ns[k] > 0; k++)
			add_share(shares, node->who[k], node->held_ns[k]);
	}
}

static size_t largest_share(const struct shares *shares)
{
	size_t best = 0;

	for (size_t i = 1; i < shares->count; i++)
		if (shares->held_ns[i] > shares->held_ns[best])
			best = i;
	return best;
}

static struct sv_lane_node summarise(const struct sv_lane *lane, size_t height, size_t first)
{
	struct sv_lane_node node = { 0 };
	struct shares shares;

	shares.count = 0;
	add_items(&shares, lane, height, first, first + SV_LANE_FANOUT);
	for (size_t k = 0; k < SV_LANE_LEADERS && k < shares.count; k++) {
		const size_t best = largest_share(&shares);

		node.who[k] = shares.who[best];
		node.held_ns[k] = (float)shares.held_ns[best];
		shares.held_ns[best] = 0;
	}
	return node;
}

bool sv_lane_update_index(struct sv_lane *lane)
{
	size_t below = lane->slices.count;

	if (below >= SV_LANE_FANOUT && !lane->index)
		lane->index = calloc(1, sizeof(*lane->index));
	for (size_t height = 0; height < SV_LANE_HEIGHTS && below >= SV_LANE_FANOUT; height++) {
		if (!lane->index)
			return false;
		below /= SV_LANE_FANOUT;
		for (size_t i = lane->index->nodes[height].count; i < below; i++) {
			const struct sv_lane_node node =
				summarise(lane, height, i * SV_LANE_FANOUT);

			if (!SV_APPEND(lane->index->nodes[height], node))
				return false;
		}
	}
	return true;
}

static int64_t length_of(const struct sv_lane *lane, size_t index)
{
	const struct sv_lane_slice slice = sv_lane_slice(lane, index);

	return slice.stop_ns - slice.start_ns;
}

/* The busy time before slice `index`, which may be the count. */
static int64_t busy_before(const struct sv_lane *lane, size_t index)
{
	const size_t sums = index / SLICES_A_SUM;
	int64_t busy_ns = sums ? lane->busy_ns.items[sums - 1] : 0;

	for (size_t i = sums * SLICES_A_SUM; i < index; i++)
		busy_ns += length_of(lane, i);
	return busy_ns;
}

/* There is room for it. */
static void note_sum(struct sv_lane *lane, size_t count)
{
	if (count % SLICES_A_SUM == 0)
		lane->busy_ns.items[count / SLICES_A_SUM - 1] =
			busy_before(lane, count - 1) + length_of(lane, count - 1);
	lane->busy_ns.count = count / SLICES_A_SUM;
}

bool sv_lane_append(struct sv_lane *lane, int64_t start_ns, int64_t stop_ns, uint32_t who,
		    uint32_t job)
{
	if (!SV_RESERVE(lane->busy_ns, (lane->slices.count + 1) / SLICES_A_SUM) ||
	    !sv_packed_append(&lane->slices, &sv_slice_packing,
			      &(struct sv_lane_slice){ start_ns, stop_ns, who, job }))
		return false;
	note_sum(lane, lane->slices.count);
	return true;
}

bool sv_lane_set_job(struct sv_lane *lane, size_t index, uint32_t job)
{
	struct sv_lane_slice *slice = sv_packed_unseal(&lane->slices, &sv_slice_packing, index);

	if (slice)
		slice->job = job;
	return slice != NULL;
}

void sv_lane_drop_last(struct sv_lane *lane)
{
	size_t nodes = lane->slices.count - 1;

	sv_packed_truncate(&lane->slices, &sv_slice_packing, nodes);
	lane->busy_ns.count = lane->slices.count / SLICES_A_SUM;
	for (size_t height = 0; lane->index && height < SV_LANE_HEIGHTS; height++) {
		nodes /= SV_LANE_FANOUT;
		if (lane->index->nodes[height].count > nodes)
			lane->index->nodes[height].count = nodes;
	}
}

void sv_lane_forget(struct sv_lane *lane, int64_t time_ns)
{
	const size_t dropped = sv_lane_seek(lane, time_ns);

	sv_packed_drop_first(&lane->slices, &sv_slice_packing, dropped);
	lane->busy_ns.count = 0;
	for (size_t count = 1; count <= lane->slices.count; count++)
		note_sum(lane, count);
	for (size_t height = 0; lane->index && height < SV_LANE_HEIGHTS; height++)
		lane->index->nodes[height].count = 0;
}

size_t sv_lane_bytes(const struct sv_lane *lane)
{
	return sv_packed_bytes(&lane->slices, &sv_slice_packing) + SV_BYTES(lane->busy_ns);
}

void sv_lane_free(struct sv_lane *lane)
{
	for (size_t height = 0; lane->index && height < SV_LANE_HEIGHTS; height++)
		free(lane->index->nodes[height].items);
	free(lane->index);
	sv_packed_free(&lane->slices);
	free(lane->busy_ns.items);
	*lane = (struct sv_lane){ 0 };
}

size_t sv_lane_started_before(const struct sv_lane *lane, int64_t time_ns)
{
	return sv_packed_count_below(&lane->slices, &sv_slice_packing, time_ns);
}

size_t sv_lane_seek(const struct sv_lane *lane, int64_t time_ns)
{
	const size_t begun = sv_packed_count_up_to(&lane->slices, &sv_slice_packing, time_ns);

	return begun - (begun && sv_lane_slice(lane, begun - 1).stop_ns > time_ns);
}

size_t sv_lane_count(const struct sv_lane *lane, struct sv_range range)
{
	return sv_lane_seek(lane, range.to_ns) - sv_lane_seek(lane, range.from_ns);
}

/* Slice `index`, which may be the count, if it starts by then. */
static const struct sv_lane_slice *started(const struct sv_lane *lane, size_t index,
					   int64_t time_ns, struct sv_lane_slice *copy)
{
	if (index >= lane->slices.count || sv_lane_slice(lane, index).start_ns > time_ns)
		return NULL;
	*copy = sv_lane_slice(lane, index);
	return copy;
}

const struct sv_lane_slice *sv_lane_at(const struct sv_lane *lane, int64_t time_ns,
				       struct sv_lane_slice *copy)
{
	return started(lane, sv_lane_seek(lane, time_ns), time_ns, copy);
}

bool sv_lane_holds(const struct sv_lane *lane, int64_t time_ns)
{
	return sv_lane_at(lane, time_ns, SV_LOCAL(sv_lane_slice)) != NULL;
}

struct sv_lane_range sv_lane_range_of(const struct sv_lane *lane, struct sv_range range)
{
	return (struct sv_lane_range){ lane, range, sv_lane_seek(lane, range.from_ns),
				       sv_lane_seek(lane, range.to_ns) };
}

void sv_lane_range_move(struct sv_lane_range *part, struct sv_range range)
{
	const struct sv_lane *lane = part->lane;

	part->first =
		range.from_ns == part->range.to_ns ? part->last : sv_lane_seek(lane, range.from_ns);
	part->last = sv_lane_seek(lane, range.to_ns);
	part->range = range;
}

const struct sv_lane_slice *sv_lane_range_left(const struct sv_lane_range *part,
					       struct sv_lane_slice *copy)
{
	return started(part->lane, part->first, part->range.from_ns, copy);
}

const struct sv_lane_slice *sv_lane_range_right(const struct sv_lane_range *part,
						struct sv_lane_slice *copy)
{
	const struct sv_lane *lane = part->lane;
	const int64_t to_ns = part->range.to_ns;
	const bool stops_with_it =
		part->last > part->first && sv_lane_slice(lane, part->last - 1).stop_ns == to_ns;

	return started(lane, part->last - stops_with_it, to_ns - 1, copy);
}

/* `index` is sv_lane_seek() of the time. */
static int64_t busy_up_to(const struct sv_lane *lane, size_t index, int64_t time_ns)
{
	const struct sv_lane_slice *slice = started(lane, index, time_ns, SV_LOCAL(sv_lane_slice));

	return busy_before(lane, index) + (slice ? time_ns - slice->start_ns : 0);
}

int64_t sv_lane_range_busy_ns(const struct sv_lane_range *part)
{
	return busy_up_to(part->lane, part->last, part->range.to_ns) -
	       busy_up_to(part->lane, part->first, part->range.from_ns);
}

/* Adds whole slices, climbing to the index wherever it has a node for a run of them. */
static void add_whole(struct shares *shares, const struct sv_lane *lane, size_t first, size_t last)
{
	for (size_t height = 0; first < last; height++) {
		const size_t nodes = lane->index && height < SV_LANE_HEIGHTS
					     ? lane->index->nodes[height].count
					     : 0;
		const size_t first_node = (first + SV_LANE_FANOUT - 1) / SV_LANE_FANOUT;
		const size_t last_node =
			last / SV_LANE_FANOUT < nodes ? last / SV_LANE_FANOUT : nodes;

		if (first_node >= last_node) {
			add_items(shares, lane, height, first, last);
			return;
		}
		add_items(shares, lane, height, first, first_node * SV_LANE_FANOUT);
		add_items(shares, lane, height, last_node * SV_LANE_FANOUT, last);
		first = first_node;
		last = last_node;
	}
}

static uint32_t find_leader(const struct sv_lane_range *part, double *held_ns)
{
	const struct sv_lane *lane = part->lane;
	const struct sv_range range = part->range;
	const size_t first = part->first;
	const size_t last = part->last + (started(lane, part->last, range.to_ns - 1,
						  SV_LOCAL(sv_lane_slice)) != NULL);
	struct shares shares;

	*held_ns = 0;
	if (first >= last)
		return SV_NONE;

	const struct sv_lane_slice left = sv_lane_slice(lane, first),
				   right = sv_lane_slice(lane, last - 1);

	*held_ns = (double)sv_range_overlap(range, left.start_ns, left.stop_ns);
	if (first == last - 1)
		return left.who;
	shares.count = 0;
	add_share(&shares, left.who, *held_ns);
	add_share(&shares, right.who,
		  (double)sv_range_overlap(range, right.start_ns, right.stop_ns));
	add_whole(&shares, lane, first + 1, last - 1);

	const size_t largest = largest_share(&shares);

	*held_ns = shares.held_ns[largest];
	return shares.who[largest];
}

uint32_t sv_lane_range_leader(const struct sv_lane_range *part)
{
	double held_ns;

	return find_leader(part, &held_ns);
}

uint32_t sv_lane_range_majority(const struct sv_lane_range *part)
{
	double held_ns;
	const uint32_t leader = find_leader(part, &held_ns);

	return 2 * held_ns > (double)sv_range_length(part->range) ? leader : SV_NONE;
}

int64_t sv_lane_busy_ns(const struct sv_lane *lane, struct sv_range range)
{
	const struct sv_lane_range part = sv_lane_range_of(lane, range);

	return sv_lane_range_busy_ns(&part);
}

uint32_t sv_lane_leader(const struct sv_lane *lane, struct sv_range range)
{
	const struct sv_lane_range part = sv_lane_range_of(lane, range);

	return sv_lane_range_leader(&part);
}
