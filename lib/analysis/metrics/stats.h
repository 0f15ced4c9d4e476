/* Exact statistics of times. */
#ifndef SV_ANALYSIS_METRICS_STATS_H
#define SV_ANALYSIS_METRICS_STATS_H

#include "base/array.h"
#include "schedview.h"

/* A time of up to this many times the median is ordinary variation, not an overrun. */
#define SV_USUAL_VARIATION 1.1

#define SV_NO_STATS                                                                                \
	((struct sv_stats){ 0, SV_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN,         \
			    SV_UNKNOWN, SV_UNKNOWN })

/* A zeroed list is empty. */
struct sv_times {
	SV_ARRAY(int64_t) list;
};

/* These take linear time, may reorder the list, and return false when memory runs out. */
bool sv_times_stats(struct sv_times *times, struct sv_stats *stats);
/* Finds the times that would have these indices if the list were sorted. */
bool sv_times_select(struct sv_times *times, const size_t *ranks, size_t count, int64_t *found_ns);

enum sv_quantile {
	SV_MEDIAN = 2,
	SV_LOWER_QUARTILE = 4,
};

/* The time at or just below a quantile, of a list that is not empty. */
static inline bool sv_times_quantile(struct sv_times *times, enum sv_quantile quantile,
				     int64_t *found_ns)
{
	return sv_times_select(times, &(size_t){ (times->list.count - 1) / quantile }, 1, found_ns);
}

/* How many of a sorted list are before a time. */
size_t sv_times_before(const struct sv_times *times, int64_t time_ns);

/* The count, extremes and moments of times that are no longer kept. A zeroed digest is empty. */
struct sv_digest {
	int64_t count, min_ns, max_ns;
	long double sum_ns, squares; /* the squares are of deviations from the mean */
};

void sv_digest_add(struct sv_digest *digest, int64_t time_ns);
void sv_digest_join(struct sv_digest *digest, const struct sv_digest *other);
/* Of those times and these together. Unless the digest is empty, percentiles are unknown. */
bool sv_digest_stats(struct sv_digest digest, struct sv_times *times, struct sv_stats *stats);

void sv_times_free(struct sv_times *times);

#endif
