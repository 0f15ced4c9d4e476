/* Finds the self times of async spans as they end, since spans of many keys share a track. A
 * span's parent is the latest of its key that began no later and is still open when it ends. */
#ifndef SV_FORMATS_SELF_TIMES_H
#define SV_FORMATS_SELF_TIMES_H

#include "model/track_store.h"

struct sv_async_nest;

/* Zeroed, it has nothing open. Links are one more than an index, or 0. Spans are given by their
 * handles in the track store, and times are on the recorded clock. */
struct sv_self_times {
	SV_ARRAY(struct sv_async_nest) nests;
	SV_ARRAY(uint32_t) nest_of_span;
	uint32_t unused;
};

/* `outer` is the latest open span of the same key, or SV_NONE. False when memory runs out. */
bool sv_self_times_begin(struct sv_self_times *times, uint32_t span, uint32_t outer,
			 int64_t start_ns);
/* Returns the span's self time. Call it just before the span is ended in the track store. */
int64_t sv_self_times_end(struct sv_self_times *times, struct sv_track_store *track_store,
			  int64_t origin_ns, uint32_t span, int64_t stop_ns);
void sv_self_times_free(struct sv_self_times *times);

#endif
