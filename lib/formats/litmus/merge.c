#include "formats/litmus/merge.h"

#include <stdlib.h>

enum {
	MOST_BLOCKS_A_STEP = 64
};

struct sv_litmus_run {
	const struct sv_litmus_entry *end;
	struct sv_litmus_entry entries[];
};

/* An earlier place wins a tie as one nanosecond would, and takes no branch. */
static inline bool precedes(struct sv_litmus_key a, struct sv_litmus_key b)
{
	return a.time_ns - (a.position < b.position) < b.time_ns;
}

static inline void replace_top(struct sv_litmus_merge *merge, struct sv_litmus_head head)
{
	struct sv_litmus_head *heap = merge->heap.items;
	const size_t count = merge->heap.count;
	size_t at = 0;

	for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
		child += child + 1 < count && precedes(heap[child + 1].key, heap[child].key);
		if (!precedes(heap[child].key, head.key))
			break;
		heap[at] = heap[child];
	}
	heap[at] = head;
}

static bool push(struct sv_litmus_merge *merge, struct sv_litmus_head head)
{
	size_t at = merge->heap.count;

	if (!SV_APPEND(merge->heap, head))
		return false;
	for (; at && precedes(head.key, merge->heap.items[(at - 1) / 2].key); at = (at - 1) / 2)
		merge->heap.items[at] = merge->heap.items[(at - 1) / 2];
	merge->heap.items[at] = head;
	return true;
}

static inline struct sv_litmus_head head_at(struct sv_litmus_run *run,
					    const struct sv_litmus_entry *next)
{
	return (struct sv_litmus_head){ { next->time_ns, next->position }, next, run };
}

/* By insertion, since few records move, and none further than the length of a block. */
static void sort_block(const struct sv_litmus_block *block, bool big_endian,
		       struct sv_litmus_run *run)
{
	struct sv_litmus_entry *end = run->entries;

	for (size_t i = 0; i < block->count; i++) {
		struct sv_litmus_entry entry = { .position = block->position + (int64_t)i };

		if (!sv_litmus_decode(block->bytes + i * SV_LITMUS_RECORD_SIZE, big_endian,
				      &entry) ||
		    !sv_litmus_is_timed(&entry))
			continue;

		struct sv_litmus_entry *at = end++;

		for (; at > run->entries && at[-1].time_ns > entry.time_ns; at--)
			at[0] = at[-1];
		*at = entry;
	}
	run->end = end;
}

/* Sets the block's first key, if it has a timed record. False when memory runs out. */
static bool add_block(struct sv_litmus_merge *merge, const struct sv_litmus_block *block,
		      struct sv_litmus_key *first)
{
	struct sv_litmus_run *run = malloc(sizeof(*run) + block->count * sizeof(run->entries[0]));

	if (!run)
		return false;
	sort_block(block, merge->prescan->dialect.big_endian, run);

	const bool empty = run->end == run->entries;

	if (!empty)
		*first = head_at(run, run->entries).key;
	if (!empty && push(merge, head_at(run, run->entries)))
		return true;
	free(run);
	return empty;
}

static void find_horizon(struct sv_litmus_merge *merge)
{
	merge->horizon = (struct sv_litmus_key){ INT64_MAX, 0 };
	for (size_t i = 0; i < merge->prescan->file_count; i++) {
		const struct sv_litmus_file *file = &merge->prescan->files[i];

		if (merge->floors_ns[i] < merge->horizon.time_ns &&
		    file->taken < file->extent.records)
			merge->horizon =
				(struct sv_litmus_key){ merge->floors_ns[i],
							file->first_position + file->taken };
	}
}

enum sv_step sv_litmus_merge_read(struct sv_litmus_merge *merge, struct sv_error *error)
{
	if (merge->horizon.time_ns == INT64_MAX)
		return SV_STEP_END;

	const int64_t index = merge->horizon.position >> SV_LITMUS_INDEX_BITS;
	struct sv_litmus_file *file = &merge->prescan->files[index];
	struct sv_litmus_key first = merge->horizon;
	struct sv_litmus_block block;
	const enum sv_step step = sv_litmus_retake_block(file, &block, error);

	if (step != SV_STEP_MORE)
		return step;
	if (!add_block(merge, &block, &first))
		return sv_litmus_fail_memory(file->name, error);
	if (first.time_ns < merge->horizon.time_ns)
		return sv_litmus_fail_changed(file->name, error);
	merge->floors_ns[index] =
		sv_max(merge->floors_ns[index], first.time_ns - file->extent.lag_ns);
	find_horizon(merge);
	return SV_STEP_MORE;
}

enum sv_step sv_litmus_merge_add(struct sv_litmus_merge *merge, const struct sv_litmus_block *block,
				 struct sv_error *error)
{
	struct sv_litmus_key first = merge->last_given;

	if (!add_block(merge, block, &first))
		return sv_litmus_fail_memory(merge->prescan->name, error);
	return precedes(first, merge->last_given) ? SV_STEP_RESTART : SV_STEP_MORE;
}

void sv_litmus_merge_begin(struct sv_litmus_merge *merge, struct sv_litmus_prescan *prescan)
{
	*merge = (struct sv_litmus_merge){ .prescan = prescan };
	for (size_t i = 0; i < prescan->file_count; i++)
		sv_litmus_rewind(&prescan->files[i]);
	find_horizon(merge);
}

/* Gives entries that precede the key, and returns how many. */
static size_t give(struct sv_litmus_merge *merge, struct sv_litmus_key before, size_t most,
		   struct sv_litmus_entry *entries)
{
	size_t count = 0;

	while (count < most && merge->heap.count && precedes(merge->heap.items[0].key, before)) {
		const struct sv_litmus_head top = merge->heap.items[0];

		entries[count++] = *top.next;
		/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a freed run has left the heap. */
		if (top.next + 1 < top.run->end) {
			replace_top(merge, head_at(top.run, top.next + 1));
			continue;
		}
		if (!merge->borrows)
			free(top.run);
		replace_top(merge, merge->heap.items[--merge->heap.count]);
	}
	if (count)
		merge->last_given = head_at(NULL, &entries[count - 1]).key;
	merge->given += (int64_t)count;
	return count;
}

enum sv_step sv_litmus_merge_on(struct sv_litmus_merge *merge, struct sv_litmus_bound bound,
				struct sv_litmus_entry *entries, size_t *count,
				struct sv_error *error)
{
	const struct sv_litmus_key limit = { bound.before_ns, 0 };
	enum sv_step step = SV_STEP_MORE;

	*count = 0;
	for (int blocks = 0; step == SV_STEP_MORE && blocks < MOST_BLOCKS_A_STEP; blocks++) {
		const bool at_limit = !precedes(merge->horizon, limit);

		*count += give(merge, at_limit ? limit : merge->horizon, bound.most - *count,
			       entries + *count);
		if (*count == bound.most)
			break;
		step = at_limit ? SV_STEP_END : sv_litmus_merge_read(merge, error);
	}
	return step;
}

bool sv_litmus_merge_borrow(struct sv_litmus_merge *copy, const struct sv_litmus_merge *merge)
{
	*copy = *merge;
	copy->borrows = true;
	copy->heap = (typeof(copy->heap)){ 0 };
	return SV_COPY(copy->heap, merge->heap);
}

void sv_litmus_merge_free(struct sv_litmus_merge *merge)
{
	for (size_t i = 0; i < merge->heap.count && !merge->borrows; i++)
		free(merge->heap.items[i].run);
	free(merge->heap.items);
	*merge = (struct sv_litmus_merge){ 0 };
}
