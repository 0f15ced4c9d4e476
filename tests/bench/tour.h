/* Opens a trace in the viewer at 200x50, and times the load and a tour of the keys. */
#ifndef BENCH_TOUR_H
#define BENCH_TOUR_H

#include "tests/support/support.h"

enum {
	MOST_STOPS = 256
};

/* Times are to the first frame that answers. Zero it; each tour then keeps the least. */
struct tour_times {
	int64_t first_frame_us, loaded_us, peak_kib;
	int64_t loading_key_us;           /* the slowest while it loads */
	int64_t judging_us, reloading_us; /* the same for a change of deadlines, and for a reload */
	int64_t key_us[MOST_STOPS];
};

/* The arguments are the program and its own. */
void take_tour(const char *const *arguments, struct tour_times *times);
/* The slowest key of each part of the tour, beside the same key on a small trace. */
void print_tour(const struct tour_times *times, const struct tour_times *small);
/* Of all parts, and of the load. */
int64_t slowest_key_us(const struct tour_times *times);

#endif
