/* The order of a list's rows, sorted a little at a time so that no key waits for it. */
#ifndef SV_UI_RANKS_H
#define SV_UI_RANKS_H

#include "base/array.h"
#include "tables/value.h"

struct sv_rank {
	int64_t key;
	size_t index;
};

/* A zeroed one is empty. */
struct sv_ranks {
	SV_ARRAY(struct sv_rank) list, spare;
	/* Runs of this length in `list` are sorted, and are being merged in pairs into `spare`. */
	size_t run, merged, from_left;
};

/* For ranks that have the same key. */
typedef int sv_compare_indices(size_t a, size_t b, const void *context);

/* Empties them, for another sort. */
void sv_ranks_clear(struct sv_ranks *ranks);
/* Does a small part of the sort, which is stable. Returns the share that is done: 1 at the end.
 * `compare` may be NULL. */
double sv_sort_more(struct sv_ranks *ranks, sv_compare_indices *compare, const void *context);
void sv_ranks_free(struct sv_ranks *ranks);

/* A number that sorts as the value does, or SV_UNKNOWN. All text has one, and is compared on a tie.
 */
int64_t sv_key_of_value(struct sv_value value);
/* The key that puts a value in its place. SV_UNKNOWN comes last in either direction. */
int64_t sv_rank_key(int64_t value, bool descending);

#endif
