/* Picks a percentile from a few values without sorting them. */
#ifndef SV_JOBS_PERCENTILE_H
#define SV_JOBS_PERCENTILE_H

#include "jobs/grid.h"

/* One value for each of a search's wake-ups, at most. Set only the count at first. */
struct sv_wakeup_values {
	int64_t items[SV_MOST_WAKEUPS];
	size_t count;
};

/* The value that would have that index if they were sorted. */
int64_t sv_value_of_rank(const struct sv_wakeup_values *values, size_t rank);
/* Where that value is now. Equal values rank in the order that they have. */
size_t sv_index_of_rank(const struct sv_wakeup_values *values, size_t rank);

/* It is 0 if there are no values. */
static inline int64_t sv_percentile_of(const struct sv_wakeup_values *values, size_t percent)
{
	return values->count ? sv_value_of_rank(values, (values->count - 1) * percent / 100) : 0;
}

#endif
