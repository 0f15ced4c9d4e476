#include "formats/litmus/merge.h"

#include <stdlib.h>

enum {
	MOST_BLOCKS_A_STEP = 32
};

struct sv_litmus_run {
	size_t next, count;
	struct sv_litmus_entry entries[SV_LITMUS_BLOCK_RECORDS];
};

static inline bool precedes(const struct sv_litmus_head *a, const struct sv_litmus_head *b)
{
	return (a->time_ns < b->time_ns) | ((a->time_ns == b->time_ns) & (a->place < b->place));
}

static inline void replace_top(struct sv_litmus_merge *merge, struct sv_litmus_head head)
{
	struct sv_litmus_head *heap = merge->heap.items;
	const size_t count = merge->heap.count;
	size_t at = 0;

	for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
		child += child + 1 < count && precedes(&heap[child + 1], &heap[child]);
		if (!precedes(&heap[child], &head))
			break;
		heap[at] = heap[child];
	}
	heap[at] = head;
}

static void remove_top(struct sv_litmus_merge *merge)
{
	free(merge->heap.items[0].run);
	replace_top(merge, merge->heap.items[--merge->heap.count]);
}

static bool push(struct sv_litmus_merge *merge, struct sv_litmus_head head)
{
	size_t at = merge->heap.count;

	if (!SV_APPEND(merge->heap, head))
		return false;
	for (; at && precedes(&head, &merge->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
		merge->heap.items[at] = merge->heap.items[(at - 1) / 2];
	merge->heap.items[at] = head;
	return true;
}

static struct sv_litmus_head head_of(struct sv_litmus_run *run)
{
	return (struct sv_litmus_head){ run->entries[run->next].time_ns,
					run->entries[run->next].place, run };
}

/* By insertion, since few records move, and none further than the length of a block. */
static void sort_block(const struct sv_litmus_block *block, bool big_endian,
		       struct sv_litmus_run *run)
{
	size_t count = 0;

	for (size_t i = 0; i < block->count; i++) {
		struct sv_litmus_entry entry = { .place = block->place + (int64_t)i };

		if (!sv_litmus_decode(block->bytes + i * SV_LITMUS_RECORD_SIZE, big_endian,
				      &entry) ||
		    !sv_litmus_is_timed(&entry))
			continue;

		struct sv_litmus_entry *at = &run->entries[count++];

		for (; at > run->entries && at[-1].time_ns > entry.time_ns; at--)
			at[0] = at[-1];
		*at = entry;
	}
	run->next = 0;
	run->count = count;
}

static enum sv_step read_top(struct sv_litmus_merge *merge, struct sv_error *error)
{
	struct sv_litmus_head unread = merge->heap.items[0];
	struct sv_litmus_file *file = &merge->survey->files[unread.place >> SV_LITMUS_INDEX_BITS];
	struct sv_litmus_block block;
	const enum sv_step step = sv_litmus_retake_block(file, &block, error);

	if (step == SV_STEP_END)
		remove_top(merge);
	if (step != SV_STEP_MORE)
		return step == SV_STEP_END ? SV_STEP_MORE : step;

	struct sv_litmus_run *run = malloc(sizeof(*run));

	if (!run)
		return sv_litmus_fail_memory(file->name, error);
	sort_block(&block, merge->survey->dialect.big_endian, run);

	const bool changed = run->count && run->entries[0].time_ns < unread.time_ns;

	if (run->count)
		unread.time_ns = sv_max(unread.time_ns, run->entries[0].time_ns - file->lag_ns);
	unread.place = block.place + (int64_t)block.count;
	replace_top(merge, unread);
	if (run->count && !changed && push(merge, head_of(run)))
		return SV_STEP_MORE;

	const bool empty = run->count == 0;

	free(run);
	if (empty)
		return SV_STEP_MORE;
	return (changed ? sv_litmus_fail_changed : sv_litmus_fail_memory)(file->name, error);
}

bool sv_litmus_merge_begin(struct sv_litmus_merge *merge, struct sv_litmus_survey *survey)
{
	*merge = (struct sv_litmus_merge){ .survey = survey };
	for (size_t i = 0; i < survey->file_count; i++) {
		sv_litmus_rewind(&survey->files[i]);
		if (!push(merge, (struct sv_litmus_head){ survey->dialect.earliest_ns,
							  survey->files[i].first_place, NULL }))
			return false;
	}
	return true;
}

enum sv_step sv_litmus_merge_on(struct sv_litmus_merge *merge, struct sv_litmus_entry *entries,
				size_t most, size_t *count, struct sv_error *error)
{
	enum sv_step step = SV_STEP_MORE;
	size_t given = 0;

	for (int blocks = 0; step == SV_STEP_MORE && given < most && merge->heap.count &&
			     blocks < MOST_BLOCKS_A_STEP;) {
		struct sv_litmus_run *run = merge->heap.items[0].run;

		if (!run) {
			step = read_top(merge, error);
			blocks++;
			continue;
		}
		/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a freed run has left the heap. */
		entries[given++] = run->entries[run->next++];
		if (run->next < run->count) {
			replace_top(merge, head_of(run));
		} else {
			remove_top(merge);
		}
	}
	*count = given;
	return merge->heap.count ? step : SV_STEP_END;
}

void sv_litmus_merge_free(struct sv_litmus_merge *merge)
{
	for (size_t i = 0; i < merge->heap.count; i++)
		free(merge->heap.items[i].run);
	free(merge->heap.items);
	*merge = (struct sv_litmus_merge){ 0 };
}
