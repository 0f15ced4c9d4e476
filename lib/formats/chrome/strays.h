/* Notices a few events that lie far from all the rest, such as one at time 0 among epoch times.
 * Times are counted by their power of two, so memory does not grow with the trace. */
#ifndef SV_CHROME_STRAYS_H
#define SV_CHROME_STRAYS_H

#include "formats/warnings.h"

struct sv_time_bucket {
	int64_t count, earliest_ns, latest_ns;
	int64_t first_offset;
};

/* Zeroed, it has counted nothing. The first bucket has the times up to 1 ns. */
struct sv_chrome_strays {
	struct sv_time_bucket buckets[63];
};

static inline void sv_chrome_count_time(struct sv_chrome_strays *strays, int64_t start_ns,
					int64_t stop_ns, int64_t offset)
{
	struct sv_time_bucket *bucket =
		&strays->buckets[63 - __builtin_clzll((uint64_t)sv_max(start_ns, 1))];

	if (!bucket->count++)
		*bucket = (struct sv_time_bucket){ 1, start_ns, stop_ns, offset };
	bucket->earliest_ns = sv_min(bucket->earliest_ns, start_ns);
	bucket->latest_ns = sv_max(bucket->latest_ns, stop_ns);
}

struct sv_stray_summary {
	int64_t count;
	int64_t first_offset, first_gap_ns;
	struct sv_time_bucket bulk; /* the other events */
};

struct sv_stray_summary sv_chrome_find_strays(const struct sv_chrome_strays *strays);
/* If there are strays, adds a warning at the first. */
void sv_chrome_warn_of_strays(const struct sv_chrome_strays *strays, struct sv_input *input,
			      struct sv_warning_list *warnings);

#endif
