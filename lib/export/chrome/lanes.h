/* The spans of one thread must nest for Perfetto, so those that do not go to further lanes. */
#ifndef SV_EXPORT_CHROME_LANES_H
#define SV_EXPORT_CHROME_LANES_H

#include "base/array.h"

struct sv_busy_lane {
	int64_t until_ns;
	uint32_t lane;
};

/* Zero it, and set `nests` if lane 0 may hold spans within each other. */
struct sv_lane_packer {
	bool nests;
	SV_ARRAY(int64_t) stops;              /* of what is open on lane 0 */
	SV_ARRAY(struct sv_busy_lane) others; /* a heap, with the first to be free on top */
};

/* Spans come by start, the longer first. Returns a lane that is at most one above any so far, or
 * SV_NONE when memory runs out. */
uint32_t sv_pack_span(struct sv_lane_packer *packer, int64_t start_ns, int64_t stop_ns);
void sv_lane_packer_free(struct sv_lane_packer *packer);

#endif
