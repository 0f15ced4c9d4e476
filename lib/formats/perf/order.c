#include "formats/perf/order.h"

#include "base/time_sort.h"

#include <stdlib.h>

enum {
	BLOCK_SIZE = 64 << 10,
	FORGET_EVERY = 4 << 20,  /* decompressed bytes */
	MISC_FILTERED = 1 << 15, /* of lost samples that the user's BPF filter dropped */
};

struct entry {
	int64_t time_ns;
	uint32_t start; /* in the block */
	uint16_t attr, cpu;
};

struct sv_perf_block {
	int64_t address, earliest_ns;
	uint32_t size, count; /* of its bytes; and of its entries */
	uint32_t taken;
	struct entry *entries; /* NULL until it is read again; its bytes follow them */
};

static size_t held_by(const struct sv_perf_block *block)
{
	return block->count * sizeof(struct entry) + block->size;
}

static void free_block(struct sv_perf_order *order, struct sv_perf_block *block)
{
	if (block && block->entries) {
		order->held -= (int64_t)held_by(block);
		free(block->entries);
	}
	free(block);
}

void sv_perf_count_damage(struct sv_perf_order *order, int64_t address, const char *cause)
{
	sv_note_damage(&order->damage, sv_perf_offset_of(order->stream, address), cause);
}

/* ---- The scan ---- */

static void count_lost_samples(struct sv_perf_order *order, const struct sv_perf_record *record)
{
	if (record->size < SV_PERF_HEADER_SIZE + SV_PERF_WORD ||
	    sv_perf_number(record, sizeof(uint32_t), sizeof(uint16_t)) & MISC_FILTERED)
		return;
	order->lost_samples +=
		sv_clamp((int64_t)sv_perf_number(record, SV_PERF_HEADER_SIZE, SV_PERF_WORD), 0,
			 INT64_MAX - order->lost_samples);
}

static void end_round(struct sv_perf_order *order)
{
	order->safe_ns = order->round_ns;
	order->round_ns = order->latest_ns;
	order->has_rounds = true;
	order->in_round = false;
}

/* False when memory runs out. */
static bool note_record(struct sv_perf_order *order, const struct sv_perf_record *record,
			int64_t address, struct sv_perf_block *block)
{
	struct sv_perf_stamp stamp;

	if (order->headers->is_pipe)
		sv_perf_watch_record(&order->ending, record);
	if (record->type == SV_PERF_FINISHED_ROUND)
		end_round(order);
	else if (record->type == SV_PERF_LOST_SAMPLES)
		count_lost_samples(order, record);
	if (!sv_perf_is_ordered(record))
		return true;
	if (!sv_perf_stamp_of(&order->headers->attrs, record, &stamp)) {
		sv_perf_count_damage(order, address, "has an impossible id, time or processor");
		return true;
	}
	if (!block->count++)
		*block = (struct sv_perf_block){ address, stamp.time_ns, .count = 1 };
	block->size = (uint32_t)(address - block->address) + record->size;
	block->earliest_ns = sv_min(block->earliest_ns, stamp.time_ns);
	if (!stamp.time_ns || stamp.source.cpu == SV_NONE)
		return true;
	if (!SV_EXTEND(order->cpu_latest_ns, (size_t)stamp.source.cpu + 1))
		return false;
	order->cpu_latest_ns.items[stamp.source.cpu] = stamp.time_ns;
	order->latest_ns = sv_max(order->latest_ns, stamp.time_ns);
	order->in_round = true;
	return true;
}

static bool add_block(struct sv_perf_order *order, const struct sv_perf_block *found)
{
	if (!found->count)
		return true;

	struct sv_perf_block *block = malloc(sizeof(*block));

	if (!block ||
	    !sv_merge_add(&order->merge,
			  (struct sv_merge_head){ found->earliest_ns, found->address, block })) {
		free(block);
		return false;
	}
	*block = *found;
	return true;
}

/* The time up to which every processor's records were written. One that has none at all is taken to
 * have been silent until the last round ended. */
static int64_t all_known_ns(const struct sv_perf_order *order)
{
	int64_t known_ns = order->latest_ns, heard = 0;

	for (size_t cpu = 0; cpu < order->cpu_latest_ns.count; cpu++) {
		if (!order->cpu_latest_ns.items[cpu])
			continue;
		known_ns = sv_min(known_ns, order->cpu_latest_ns.items[cpu]);
		heard++;
	}
	if (heard < order->headers->processors)
		known_ns = sv_min(known_ns, order->round_ns);
	return sv_max(known_ns, order->safe_ns);
}

static void end_scan(struct sv_perf_order *order, enum sv_tracefs_outcome outcome)
{
	const struct sv_perf_headers *headers = order->headers;
	const bool stops_midway = headers->is_unfinished ||
				  (headers->is_pipe && order->has_rounds && order->in_round);

	order->end = outcome == SV_TRACEFS_OK && stops_midway ? SV_TRACEFS_CUT : outcome;
	order->safe_ns = order->end == SV_TRACEFS_OK ? INT64_MAX : all_known_ns(order);
}

/* Where the file system cannot do this, the temporary file only grows. */
static void forget_unpacked(struct sv_perf_order *order)
{
	struct sv_perf_stream *stream = order->stream;
	int64_t oldest =
		stream->file.size + stream->unpacked_size - (int64_t)stream->unpacked.count;
	struct sv_error ignored;

	for (size_t i = 0; i < order->merge.heads.count; i++)
		if (order->merge.heads.items[i].stream >= stream->file.size)
			oldest = sv_min(oldest, order->merge.heads.items[i].stream);
	sv_spool_forget(&stream->spool, oldest - stream->file.size, &ignored);
	order->forgotten_size = stream->unpacked_size;
}

/* Adds a block of the file's own records, and one of decompressed ones. Neither ends in a loss,
 * whose time depends on the record after it. */
static bool scan(struct sv_perf_order *order, struct sv_error *error)
{
	struct sv_perf_stream *stream = order->stream;
	struct sv_perf_block blocks[2] = { 0 };
	const int64_t start = stream->offset;
	int64_t size = 0, most = BLOCK_SIZE;

	if (!order->keeps_records && stream->unpacked_size - order->forgotten_size > FORGET_EVERY)
		forget_unpacked(order);
	while (size < most) {
		struct sv_perf_record record;
		int64_t address;
		const enum sv_tracefs_outcome outcome =
			sv_perf_stream_next(stream, &record, &address, error);

		if (outcome == SV_TRACEFS_FAILED)
			return false;
		if (stream->ended) {
			end_scan(order, outcome);
			break;
		}
		if (!note_record(order, &record, address, &blocks[address >= stream->file.size]))
			return sv_fail_memory(error);
		size = sv_max(stream->offset - start, size + record.size);
		most = record.type == SV_PERF_LOST ? 2 * BLOCK_SIZE : BLOCK_SIZE;
	}
	return (add_block(order, &blocks[0]) && add_block(order, &blocks[1])) ||
	       sv_fail_memory(error);
}

/* ---- The blocks ---- */

static int compare_starts(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return sv_compare(a->start, b->start);
}

/* False unless it finds as many records as the scan did. */
static bool list_entries(const struct sv_perf_order *order, struct sv_perf_block *block)
{
	const char *const bytes = (const char *)(block->entries + block->count);
	struct entry *loss = NULL;
	uint32_t count = 0;

	for (int64_t start = 0; block->size - start >= SV_PERF_HEADER_SIZE;) {
		const struct sv_perf_record record =
			sv_perf_record_at(bytes + start, order->stream->file.big_endian);
		struct sv_perf_stamp stamp;

		if (!sv_perf_is_record(&record) || record.size > block->size - start)
			return false;
		if (sv_perf_is_ordered(&record) &&
		    sv_perf_stamp_of(&order->headers->attrs, &record, &stamp)) {
			if (count == block->count)
				return false;
			block->entries[count] = (struct entry){ stamp.time_ns, (uint32_t)start,
								(uint16_t)stamp.source.attr,
								(uint16_t)stamp.source.cpu };
			/* Older kernels stamp a loss later than the record that ends it. */
			if (loss && loss->cpu == stamp.source.cpu)
				loss->time_ns = sv_min(loss->time_ns, stamp.time_ns);
			loss = record.type == SV_PERF_LOST ? &block->entries[count] : NULL;
			count++;
		}
		start += sv_perf_record_span(&record);
	}
	return count == block->count;
}

static bool load(struct sv_perf_order *order, struct sv_perf_block *block, struct sv_error *error)
{
	if (order->held + (int64_t)held_by(block) > SV_PERF_HELD_LIMIT)
		return sv_fail(
			error, SV_ERROR_INPUT,
			"putting its records in order needs more memory than the limit of %d GiB",
			SV_PERF_HELD_LIMIT >> 30);
	block->entries = malloc(held_by(block));
	if (!block->entries)
		return sv_fail_memory(error);
	order->held += (int64_t)held_by(block);
	if (!sv_perf_stream_read(order->stream, block->address,
				 (char *)(block->entries + block->count), block->size, error))
		return false;
	if (!list_entries(order, block))
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	sv_time_sort(block->entries, block->count, sizeof(struct entry), compare_starts);
	return true;
}

static void take(struct sv_perf_order *order, struct sv_perf_block *block,
		 struct sv_perf_item *item)
{
	const struct entry *entry = &block->entries[block->taken++];
	const char *const bytes = (const char *)(block->entries + block->count);

	item->record = sv_perf_record_at(bytes + entry->start, order->stream->file.big_endian);
	item->stamp = (struct sv_perf_stamp){
		entry->time_ns, { entry->attr, entry->cpu == UINT16_MAX ? SV_NONE : entry->cpu }
	};
	item->address = block->address + entry->start;
	if (block->taken < block->count) {
		sv_merge_advance(&order->merge,
				 (struct sv_merge_head){ entry[1].time_ns, block->address, block });
	} else {
		sv_merge_remove(&order->merge);
		order->spent = block;
	}
}

enum sv_step sv_perf_order_next(struct sv_perf_order *order, struct sv_perf_item *item,
				struct sv_error *error)
{
	if (order->spent) {
		free_block(order, order->spent);
		order->spent = NULL;
	}
	while (!order->merge.heads.count ||
	       sv_merge_first(&order->merge)->time_ns > order->safe_ns) {
		if (order->stream->ended)
			return SV_STEP_END;
		if (!scan(order, error))
			return SV_STEP_FAILED;
	}

	struct sv_perf_block *block = sv_merge_first(&order->merge)->cursor;

	if (!block->entries && !load(order, block, error))
		return SV_STEP_FAILED;
	take(order, block, item);
	return SV_STEP_MORE;
}

void sv_perf_order_free(struct sv_perf_order *order)
{
	for (size_t i = 0; i < order->merge.heads.count; i++)
		free_block(order, order->merge.heads.items[i].cursor);
	free_block(order, order->spent);
	sv_merge_free(&order->merge);
	free(order->cpu_latest_ns.items);
	sv_idmap_free(&order->ending.runs_perf);
}
