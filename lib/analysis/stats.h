/* Exact statistics of times. */
#ifndef SV_ANALYSIS_STATS_H
#define SV_ANALYSIS_STATS_H

#include "base/array.h"
#include "schedview.h"

/* A list of times, with the room that sorting it needs. A zeroed list is empty. */
struct sv_times {
	SV_ARRAY(int64_t) list, spare;
};

/* Both sort the list, in linear time, and return false when memory runs out. */
bool sv_times_sort(struct sv_times *times);
bool sv_times_stats(struct sv_times *times, struct sv_stats *stats);

/* How many of a sorted list are before a time. */
size_t sv_times_before(const struct sv_times *times, int64_t time_ns);
void sv_times_free(struct sv_times *times);

#endif
