/* The longest holders in each long wait of a list of misses. A report takes the misses by rank, in
 * which neighbours may share no slice. These are found beforehand, in an order in which each wait
 * differs little from the last. */
#ifndef SV_ANALYSIS_EXPLAIN_LONG_WAITS_H
#define SV_ANALYSIS_EXPLAIN_LONG_WAITS_H

#include "analysis/explain/held_times.h"
#include "analysis/metrics/misses.h"

/* A zeroed one has none. */
struct sv_long_waits {
	SV_ARRAY(struct sv_longest_holders) list;
	SV_ARRAY(uint32_t) place_of_miss; /* 0, or one more than its index in the list */
};

/* False when memory runs out. */
bool sv_find_long_waits(const struct sv_run *run, const struct sv_miss *misses, size_t count,
			struct sv_long_waits *waits);
/* Of the miss with that index; NULL if its wait is short. */
const struct sv_longest_holders *sv_long_wait_of(const struct sv_long_waits *waits, size_t miss);
void sv_long_waits_free(struct sv_long_waits *waits);

#endif
