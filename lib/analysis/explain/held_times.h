/* How long each task held the processors during one job's wait. Where thousands wait together, one
 * wait is much like the last, so only the slices by which the two differ are walked. */
#ifndef SV_ANALYSIS_EXPLAIN_HELD_TIMES_H
#define SV_ANALYSIS_EXPLAIN_HELD_TIMES_H

#include "analysis/explain/wait_pieces.h"

enum {
	SV_NAMED_HOLDERS = 4 /* in an explanation's sentences */
};

struct sv_held_time {
	int64_t held_ns;
	uint32_t task;
};

/* Zero it once, and use it for one run. */
struct sv_held_times {
	SV_ARRAY(struct sv_held_time) heap; /* a binary one, with the longest at its root */
	SV_ARRAY(uint32_t) place_of_task;   /* 0, or one more than its index in the heap */
	SV_ARRAY(struct sv_wait_piece) counted;
	int64_t slices; /* that start within those pieces */
};

struct sv_longest_holders {
	size_t count; /* of all the holders, and so it may be more than the list has */
	struct sv_held_time list[SV_NAMED_HOLDERS];
};

/* Replaces the times with those of another wait. False when memory runs out. */
bool sv_count_held_times(const struct sv_run *run, const struct sv_wait_pieces *wait,
			 struct sv_held_times *times);
struct sv_longest_holders sv_longest_holders(const struct sv_held_times *times);
/* The longest come first, and equal times go by task. */
void sv_sort_held_times(struct sv_held_time *list, size_t count);
void sv_held_times_free(struct sv_held_times *times);

#endif
