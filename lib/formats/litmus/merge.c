#include "formats/litmus/merge.h"

#include <stdlib.h>

enum {
	MOST_BLOCKS_A_STEP = 64
};

static inline struct sv_merge_head head_at(struct sv_litmus_entry *entry)
{
	return (struct sv_merge_head){ entry->time_ns, entry->position, entry };
}

/* A sorted block ends with an entry of type 0, whose `job` is the number of entries before it. */
static void free_block(struct sv_litmus_entry *entry)
{
	while (entry->type)
		entry++;
	free(entry - entry->job);
}

/* By insertion, since few records move, and none further than the length of a block. */
static void sort_block(const struct sv_litmus_block *block, bool big_endian,
		       struct sv_litmus_entry *entries)
{
	struct sv_litmus_entry *end = entries;

	for (size_t i = 0; i < block->count; i++) {
		struct sv_litmus_entry entry = { .position = block->position + (int64_t)i };

		if (!sv_litmus_decode(block->bytes + i * SV_LITMUS_RECORD_SIZE, big_endian,
				      &entry) ||
		    !sv_litmus_is_timed(&entry))
			continue;

		struct sv_litmus_entry *at = end++;

		for (; at > entries && at[-1].time_ns > entry.time_ns; at--)
			at[0] = at[-1];
		*at = entry;
	}
	*end = (struct sv_litmus_entry){ .job = (uint32_t)(end - entries) };
}

/* Sets `first` to the block's head, if it has a timed record. False when memory runs out. */
static bool add_block(struct sv_litmus_merge *merge, const struct sv_litmus_block *block,
		      struct sv_merge_head *first)
{
	struct sv_litmus_entry *entries = malloc((block->count + 1) * sizeof(*entries));

	if (!entries)
		return false;
	sort_block(block, merge->prescan->dialect.big_endian, entries);

	const bool empty = !entries->type;

	if (!empty)
		*first = head_at(entries);
	if (!empty && sv_merge_add(&merge->blocks, *first))
		return true;
	free(entries);
	return empty;
}

static void find_horizon(struct sv_litmus_merge *merge)
{
	merge->horizon = (struct sv_merge_head){ .time_ns = INT64_MAX };
	for (size_t i = 0; i < merge->prescan->file_count; i++) {
		const struct sv_litmus_file *file = &merge->prescan->files[i];

		if (merge->floors_ns[i] < merge->horizon.time_ns &&
		    file->taken < file->extent.records)
			merge->horizon =
				(struct sv_merge_head){ merge->floors_ns[i],
							file->first_position + file->taken, NULL };
	}
}

enum sv_step sv_litmus_merge_read(struct sv_litmus_merge *merge, struct sv_error *error)
{
	if (merge->horizon.time_ns == INT64_MAX)
		return SV_STEP_END;

	const int64_t index = merge->horizon.stream >> SV_LITMUS_INDEX_BITS;
	struct sv_litmus_file *file = &merge->prescan->files[index];
	struct sv_merge_head first = merge->horizon;
	struct sv_litmus_block block;
	const enum sv_step step = sv_litmus_retake_block(file, &block, error);

	if (step != SV_STEP_MORE)
		return step;
	if (!add_block(merge, &block, &first))
		return sv_step_of(sv_fail_memory(error));
	if (first.time_ns < merge->horizon.time_ns)
		return sv_litmus_fail_changed(file, error);
	merge->floors_ns[index] =
		sv_max(merge->floors_ns[index], first.time_ns - file->extent.lag_ns);
	find_horizon(merge);
	return SV_STEP_MORE;
}

enum sv_step sv_litmus_merge_add(struct sv_litmus_merge *merge, const struct sv_litmus_block *block,
				 struct sv_error *error)
{
	struct sv_merge_head first = merge->last_given;

	if (!add_block(merge, block, &first))
		return sv_step_of(sv_fail_memory(error));
	return sv_merge_precedes(&first, &merge->last_given) ? SV_STEP_RESTART : SV_STEP_MORE;
}

void sv_litmus_merge_begin(struct sv_litmus_merge *merge, struct sv_litmus_prescan *prescan)
{
	*merge = (struct sv_litmus_merge){ .prescan = prescan };
	for (size_t i = 0; i < prescan->file_count; i++)
		sv_litmus_rewind(&prescan->files[i]);
	find_horizon(merge);
}

/* Gives entries that precede the key, and returns how many. */
static size_t give(struct sv_litmus_merge *merge, struct sv_merge_head before, size_t most,
		   struct sv_litmus_entry *entries)
{
	const struct sv_merge_head *first;
	size_t count = 0;

	while (count < most && (first = sv_merge_first(&merge->blocks)) &&
	       sv_merge_precedes(first, &before)) {
		struct sv_litmus_entry *entry = first->cursor;

		entries[count++] = *entry++;
		if (entry->type) {
			sv_merge_advance(&merge->blocks, head_at(entry));
			continue;
		}
		if (!merge->borrows)
			free_block(entry);
		sv_merge_remove(&merge->blocks);
	}
	if (count)
		merge->last_given = head_at(&entries[count - 1]);
	merge->given += (int64_t)count;
	return count;
}

enum sv_step sv_litmus_merge_on(struct sv_litmus_merge *merge, struct sv_litmus_bound bound,
				struct sv_litmus_entry *entries, size_t *count,
				struct sv_error *error)
{
	const struct sv_merge_head limit = { .time_ns = bound.before_ns };
	enum sv_step step = SV_STEP_MORE;

	*count = 0;
	for (int blocks = 0; step == SV_STEP_MORE && blocks < MOST_BLOCKS_A_STEP; blocks++) {
		const bool at_limit = !sv_merge_precedes(&merge->horizon, &limit);

		*count += give(merge, at_limit ? limit : merge->horizon, bound.most - *count,
			       entries + *count);
		if (*count == bound.most)
			break;
		step = at_limit ? SV_STEP_END : sv_litmus_merge_read(merge, error);
	}
	return step;
}

static void need_position(struct sv_litmus_merge_place *place, int64_t position)
{
	int64_t *const first = &place->first_needed[position >> SV_LITMUS_INDEX_BITS];

	*first = sv_min(*first, position & ((INT64_C(1) << SV_LITMUS_INDEX_BITS) - 1));
}

void sv_litmus_merge_find_place(const struct sv_litmus_merge *merge,
				const struct sv_litmus_entry *last_used,
				const struct sv_litmus_entry *unused, size_t unused_count,
				struct sv_litmus_merge_place *place)
{
	place->last_used = (struct sv_merge_head){ last_used->time_ns, last_used->position, NULL };
	place->used = merge->given - (int64_t)unused_count;
	for (size_t i = 0; i < merge->prescan->file_count; i++)
		place->first_needed[i] = merge->prescan->files[i].taken;
	for (size_t i = 0; i < merge->blocks.heads.count; i++)
		need_position(place, merge->blocks.heads.items[i].stream);
	for (size_t i = 0; i < unused_count; i++)
		need_position(place, unused[i].position);
}

bool sv_litmus_merge_go_to(struct sv_litmus_merge *merge, const struct sv_litmus_merge_place *place,
			   struct sv_error *error)
{
	const struct sv_merge_head next = { place->last_used.time_ns, place->last_used.stream + 1,
					    NULL };
	struct sv_litmus_entry used[SV_LITMUS_BLOCK_RECORDS];

	for (size_t i = 0; i < merge->prescan->file_count; i++)
		if (!sv_litmus_go_to_block(&merge->prescan->files[i], place->first_needed[i],
					   error))
			return false;
	for (find_horizon(merge); sv_merge_precedes(&merge->horizon, &next);)
		if (sv_litmus_merge_read(merge, error) == SV_STEP_FAILED)
			return false;
	while (give(merge, next, SV_COUNT(used), used))
		;
	merge->given = place->used;
	return true;
}

bool sv_litmus_merge_borrow(struct sv_litmus_merge *copy, const struct sv_litmus_merge *merge)
{
	*copy = *merge;
	copy->borrows = true;
	copy->blocks = (struct sv_merge){ 0 };
	return SV_COPY(copy->blocks.heads, merge->blocks.heads);
}

void sv_litmus_merge_free(struct sv_litmus_merge *merge)
{
	for (size_t i = 0; i < merge->blocks.heads.count && !merge->borrows; i++)
		free_block(merge->blocks.heads.items[i].cursor);
	sv_merge_free(&merge->blocks);
	*merge = (struct sv_litmus_merge){ 0 };
}
