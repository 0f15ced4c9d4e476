/* Merges streams that are each in time order, such as the buffers of several processors.
 *
 * It is a heap that holds the time of each stream's next record, and no records. Add each stream
 * that has one. Then take the record of sv_merge_first(), and either advance or remove that stream.
 * Each record costs the logarithm of the number of streams. */
#ifndef SV_INPUT_MERGE_H
#define SV_INPUT_MERGE_H

#include "base/array.h"

struct sv_merge_head {
	int64_t time_ns; /* above INT64_MIN */
	int64_t stream;  /* at equal times, the lower comes first */
	void *cursor;    /* the caller's own, and may be NULL */
};

/* A zeroed merge is empty. */
struct sv_merge {
	SV_ARRAY(struct sv_merge_head) heads;
};

/* False when memory runs out. */
bool sv_merge_add(struct sv_merge *merge, struct sv_merge_head head);
/* Removes the first stream, which has no more records. */
void sv_merge_remove(struct sv_merge *merge);
/* Leaves an empty merge. */
void sv_merge_free(struct sv_merge *merge);

/* The lower stream wins a tie as one nanosecond would, which takes no branch. */
static inline bool sv_merge_precedes(const struct sv_merge_head *a, const struct sv_merge_head *b)
{
	return a->time_ns - (a->stream < b->stream) < b->time_ns;
}

/* The stream whose record is next, or NULL if no stream is left. */
static inline const struct sv_merge_head *sv_merge_first(const struct sv_merge *merge)
{
	return merge->heads.count ? merge->heads.items : NULL;
}

/* Replaces the head of the first stream by that of its next record. */
static inline void sv_merge_advance(struct sv_merge *merge, struct sv_merge_head next)
{
	struct sv_merge_head *heap = merge->heads.items;
	const size_t count = merge->heads.count;
	size_t at = 0;

	for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
		child += child + 1 < count && sv_merge_precedes(&heap[child + 1], &heap[child]);
		if (!sv_merge_precedes(&heap[child], &next))
			break;
		heap[at] = heap[child];
	}
	heap[at] = next;
}

#endif
