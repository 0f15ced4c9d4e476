#include "export/chrome/lanes.h"

#include <stdlib.h>

static uint32_t reuse_lane(struct sv_lane_packer *packer, int64_t until_ns)
{
	struct sv_busy_lane *heap = packer->others.items;
	const struct sv_busy_lane moved = { until_ns, heap[0].lane };
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < packer->others.count; at = child) {
		child += child + 1 < packer->others.count &&
			 heap[child + 1].until_ns < heap[child].until_ns;
		if (heap[child].until_ns >= until_ns)
			break;
		heap[at] = heap[child];
	}
	heap[at] = moved;
	return moved.lane;
}

static uint32_t add_lane(struct sv_lane_packer *packer, int64_t until_ns)
{
	size_t at = packer->others.count;
	const struct sv_busy_lane added = { until_ns, (uint32_t)at + 1 };

	if (!SV_APPEND(packer->others, added))
		return SV_NONE;

	struct sv_busy_lane *heap = packer->others.items;

	for (; at && heap[(at - 1) / 2].until_ns > until_ns; at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = added;
	return added.lane;
}

uint32_t sv_pack_span(struct sv_lane_packer *packer, int64_t start_ns, int64_t stop_ns)
{
	while (packer->stops.count && packer->stops.items[packer->stops.count - 1] <= start_ns)
		packer->stops.count--;
	if (!packer->stops.count ||
	    (packer->nests && stop_ns <= packer->stops.items[packer->stops.count - 1]))
		return SV_APPEND(packer->stops, stop_ns) ? 0 : SV_NONE;
	return packer->others.count && packer->others.items[0].until_ns <= start_ns
		       ? reuse_lane(packer, stop_ns)
		       : add_lane(packer, stop_ns);
}

void sv_lane_packer_free(struct sv_lane_packer *packer)
{
	free(packer->stops.items);
	free(packer->others.items);
}
