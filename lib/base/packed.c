#include "base/packed.h"

#include <stdlib.h>

enum {
	WORD = sizeof(uint64_t),
	/* A cell is read as one word from its first byte, so a wider one must start on a byte. */
	MOST_UNALIGNED_BITS = 56,
	/* Appending leaves at least half of these unsealed, for what comes a little late. */
	LEAST_UNSEALED_ROWS = 2 * SV_BLOCK_ROWS,
	MOST_SPARE_BYTES = 4 << 20,
};

static int64_t key_of(const void *row)
{
	return sv_get_member(row, (struct sv_packed_column){ 0, WORD, SV_AS_IS });
}

/* See sv_decode_cell(). */
SV_ALWAYS_INLINE int64_t encode_cell(const void *row, struct sv_packed_column column)
{
	const int64_t value = sv_get_member(row, column);
	const uint64_t difference = (uint64_t)value - (uint64_t)key_of(row);

	if (column.coding == SV_AS_IS)
		return value;
	if (column.coding == SV_RELATIVE)
		return (int64_t)difference;
	return value == INT64_MIN ? -1 : (int64_t)(difference - (difference >> 63));
}

/* Encodes a column of a block's rows, and finds the segment that holds those cells. */
SV_ALWAYS_INLINE struct sv_segment measure_as(const char *rows, size_t row_size,
					      struct sv_packed_column column, int64_t *cells)
{
	const int64_t first = encode_cell(rows, column);
	int64_t least = first, most = first;
	uint64_t differing = 0;

#pragma GCC unroll 8
	for (size_t row = 0; row < SV_BLOCK_ROWS; row++) {
		const int64_t cell = cells[row] = encode_cell(rows + row * row_size, column);

		least = sv_min(least, cell);
		most = sv_max(most, cell);
		differing |= (uint64_t)(cell ^ first);
	}
	if (!differing)
		return (struct sv_segment){ .base = least };

	const int shift = __builtin_ctzll(differing);
	const int bits = 64 - __builtin_clzll((uint64_t)most - (uint64_t)least) - shift;

	return (struct sv_segment){ least, 0, (uint8_t)(bits > MOST_UNALIGNED_BITS ? 64 : bits),
				    (uint8_t)shift };
}

/* Each kind of column gets a loop of its own. */
static struct sv_segment measure(const char *rows, size_t row_size, struct sv_packed_column column,
				 int64_t *cells)
{
#define MEASURE_AS(size, coding)                                                                   \
	measure_as(rows, row_size, (struct sv_packed_column){ column.offset, size, coding }, cells)
	if (column.coding == SV_RELATIVE)
		return MEASURE_AS(WORD, SV_RELATIVE);
	if (column.coding == SV_RELATIVE_OR_UNKNOWN)
		return MEASURE_AS(WORD, SV_RELATIVE_OR_UNKNOWN);
	if (column.size == WORD)
		return MEASURE_AS(WORD, SV_AS_IS);
	if (column.size == sizeof(int32_t))
		return MEASURE_AS(sizeof(int32_t), SV_AS_IS);
	return MEASURE_AS(1, SV_AS_IS);
#undef MEASURE_AS
}

static void put_word(char *bytes, uint64_t word)
{
	word = htole64(word);
	memcpy(bytes, &word, WORD);
}

/* Writes the cells' bits in whole words, after joining them in runs that fit in one. */
SV_ALWAYS_INLINE void pack_in_runs(struct sv_segment segment, const int64_t *cells, unsigned run,
				   char *bytes)
{
	const unsigned bits = run * segment.bits;
	const uint64_t scale = UINT64_C(1) << segment.bits % 64;
	uint64_t word = 0;
	unsigned filled = 0;

	for (const int64_t *cell = cells; cell < cells + SV_BLOCK_ROWS; cell += run) {
		uint64_t joined = 0;

#pragma GCC unroll 8
		for (unsigned i = run; i-- > 0;)
			joined = joined * scale +
				 (((uint64_t)cell[i] - (uint64_t)segment.base) >> segment.shift);
		word |= joined << filled;
		filled += bits;
		if (filled >= 64) {
			put_word(bytes, word);
			bytes += WORD;
			filled -= 64;
			word = filled ? joined >> (bits - filled) : 0;
		}
	}
}

static void pack(struct sv_segment segment, const int64_t *cells, char *bytes)
{
	if (segment.bits > 32)
		pack_in_runs(segment, cells, 1, bytes);
	else if (segment.bits > 16)
		pack_in_runs(segment, cells, 2, bytes);
	else if (segment.bits > 8)
		pack_in_runs(segment, cells, 4, bytes);
	else if (segment.bits)
		pack_in_runs(segment, cells, 8, bytes);
}

static bool add_block(struct sv_sealed *sealed, const struct sv_packing *packing, const char *rows)
{
	int64_t cells[SV_MOST_PACKED_COLUMNS][SV_BLOCK_ROWS];
	struct sv_segment segments[SV_MOST_PACKED_COLUMNS];
	size_t size = packing->column_count * sizeof(*segments);

	for (size_t i = 0; i < packing->column_count; i++) {
		segments[i] = measure(rows, packing->row_size, packing->columns[i], cells[i]);
		segments[i].first_byte = (uint16_t)size;
		size += segments[i].bits * (size_t)WORD;
	}

	const struct sv_packed_block block = { key_of(rows), sealed->bytes.count };

	if (!SV_RESERVE(sealed->bytes, block.offset + size + WORD) ||
	    !SV_APPEND(sealed->blocks, block))
		return false;

	char *const bytes = sealed->bytes.items + block.offset;

	memcpy(bytes, segments, packing->column_count * sizeof(*segments));
	for (size_t i = 0; i < packing->column_count; i++)
		pack(segments[i], cells[i], bytes + segments[i].first_byte);
	put_word(bytes + size, 0);
	sealed->bytes.count += size;
	return true;
}

static size_t unsealed_count(const struct sv_packed *table)
{
	return table->count - table->sealed_count;
}

static bool seal_blocks(struct sv_packed *table, const struct sv_packing *packing, size_t blocks)
{
	size_t done = 0, unsealed = unsealed_count(table);

	if (!table->sealed)
		table->sealed = calloc(1, sizeof(*table->sealed));
	while (table->sealed && done < blocks &&
	       add_block(
		       table->sealed, packing,
		       sv_unsealed_row(table, packing, table->sealed_count + done * SV_BLOCK_ROWS)))
		done++;
	sv_array_drop_first(table->unsealed, &unsealed, done * SV_BLOCK_ROWS, packing->row_size);
	table->sealed_count += done * SV_BLOCK_ROWS;
	return done == blocks;
}

static bool resize_unsealed(struct sv_packed *table, const struct sv_packing *packing,
			    size_t capacity)
{
	void *unsealed = reallocarray(table->unsealed, capacity, packing->row_size);

	if (!unsealed)
		return false;
	table->unsealed = unsealed;
	table->unsealed_capacity = capacity;
	return true;
}

bool sv_packed_seal(struct sv_packed *table, const struct sv_packing *packing, size_t rows)
{
	if (rows < table->sealed_count + SV_BLOCK_ROWS)
		return true;
	if (!seal_blocks(table, packing, (rows - table->sealed_count) / SV_BLOCK_ROWS))
		return false;
	return (table->unsealed_capacity - unsealed_count(table)) * packing->row_size <=
		       MOST_SPARE_BYTES ||
	       resize_unsealed(table, packing, unsealed_count(table) + LEAST_UNSEALED_ROWS);
}

bool sv_packed_grow(struct sv_packed *table, const struct sv_packing *packing)
{
	return resize_unsealed(table, packing,
			       table->unsealed_capacity ? 2 * table->unsealed_capacity : 2);
}

bool sv_packed_make_room(struct sv_packed *table, const struct sv_packing *packing)
{
	return table->unsealed_capacity < LEAST_UNSEALED_ROWS
		       ? sv_packed_grow(table, packing)
		       : seal_blocks(table, packing,
				     table->unsealed_capacity / LEAST_UNSEALED_ROWS);
}

/* The block may be the count. */
static size_t bytes_before(const struct sv_sealed *sealed, size_t block)
{
	return block < sealed->blocks.count ? sealed->blocks.items[block].offset
					    : sealed->bytes.count;
}

static void drop_blocks(struct sv_sealed *sealed, size_t blocks)
{
	const size_t bytes = bytes_before(sealed, blocks);

	SV_DROP_FIRST(sealed->blocks, blocks);
	SV_DROP_FIRST(sealed->bytes, bytes);
	for (size_t i = 0; i < sealed->blocks.count; i++)
		sealed->blocks.items[i].offset -= bytes;
}

/* The first row of a sealed row's block. */
static size_t block_start(const struct sv_packed *table, size_t row)
{
	const size_t into_block = (row + table->sealed->dropped) % SV_BLOCK_ROWS;

	return row > into_block ? row - into_block : 0;
}

/* Unseals the rows from the start of a block on, and keeps `count` in all. There is room for them.
 */
static void unseal(struct sv_packed *table, const struct sv_packing *packing, size_t first,
		   size_t count)
{
	struct sv_sealed *sealed = table->sealed;
	char *const rows = table->unsealed;
	const size_t blocks = (first + sealed->dropped) / SV_BLOCK_ROWS;

	if (count > table->sealed_count)
		memmove(rows + (table->sealed_count - first) * packing->row_size, rows,
			(count - table->sealed_count) * packing->row_size);
	for (size_t row = first; row < count && row < table->sealed_count; row++)
		sv_packed_get(table, packing, row, rows + (row - first) * packing->row_size);
	sealed->bytes.count = bytes_before(sealed, blocks);
	sealed->blocks.count = blocks;
	sealed->dropped = first ? sealed->dropped : 0;
	table->sealed_count = first;
	table->count = count;
}

void *sv_packed_unseal(struct sv_packed *table, const struct sv_packing *packing, size_t row)
{
	if (row < table->sealed_count) {
		const size_t first = block_start(table, row), rows = table->count - first;

		/* With twice the room, appending leaves as many unsealed from now on. */
		if (rows > table->unsealed_capacity && !resize_unsealed(table, packing, 2 * rows))
			return NULL;
		unseal(table, packing, first, table->count);
	}
	return sv_unsealed_row(table, packing, row);
}

void sv_packed_truncate(struct sv_packed *table, const struct sv_packing *packing, size_t count)
{
	if (count < table->sealed_count)
		unseal(table, packing, block_start(table, count), count);
	else if (count < table->count)
		table->count = count;
}

void sv_packed_remove(struct sv_packed *table, const struct sv_packing *packing, size_t row)
{
	char *const at = sv_unsealed_row(table, packing, row);

	memmove(at, at + packing->row_size, (--table->count - row) * packing->row_size);
}

void sv_packed_drop_first(struct sv_packed *table, const struct sv_packing *packing, size_t rows)
{
	const size_t of_sealed = rows < table->sealed_count ? rows : table->sealed_count;
	struct sv_sealed *sealed = table->sealed;
	size_t unsealed = unsealed_count(table);

	if (of_sealed) {
		drop_blocks(sealed, (sealed->dropped + of_sealed) / SV_BLOCK_ROWS);
		sealed->dropped = (sealed->dropped + of_sealed) % SV_BLOCK_ROWS;
	}
	sv_array_drop_first(table->unsealed, &unsealed, rows - of_sealed, packing->row_size);
	table->sealed_count -= of_sealed;
	table->count -= rows;
}

void sv_packed_shift(struct sv_packed *table, const struct sv_packing *packing, int64_t by)
{
	for (size_t i = 0; table->sealed && i < table->sealed->blocks.count; i++) {
		table->sealed->blocks.items[i].first_key += by;
		sv_block_segments(table->sealed, i)->base += by;
	}
	for (size_t row = table->sealed_count; row < table->count; row++) {
		void *const at = sv_unsealed_row(table, packing, row);

		for (size_t i = 0; i < packing->column_count; i++) {
			const struct sv_packed_column *column = &packing->columns[i];
			const int64_t value = sv_get_member(at, *column);

			if (i == 0 || (column->coding != SV_AS_IS && value != INT64_MIN))
				sv_put_member(at, column, value + by);
		}
	}
}

size_t sv_packed_bytes(const struct sv_packed *table, const struct sv_packing *packing)
{
	const struct sv_sealed *sealed = table->sealed;

	return unsealed_count(table) * packing->row_size +
	       (sealed ? SV_BYTES(sealed->blocks) + sealed->bytes.count : 0);
}

void sv_packed_free(struct sv_packed *table)
{
	if (table->sealed) {
		free(table->sealed->bytes.items);
		free(table->sealed->blocks.items);
	}
	free(table->sealed);
	free(table->unsealed);
	*table = (struct sv_packed){ 0 };
}

/* The count includes the rows that were dropped from the first block. */
static size_t count_sealed_up_to(const struct sv_sealed *sealed, int64_t key)
{
	const size_t blocks = SV_COUNT_UP_TO(sealed->blocks, first_key, key);
	size_t last = 0;

	if (!blocks)
		return 0;

	const struct sv_segment *segments = sv_block_segments(sealed, blocks - 1);

	for (size_t step = SV_BLOCK_ROWS / 2; step; step /= 2)
		last += sv_segment_cell(segments, 0, last + step) <= key ? step : 0;
	return (blocks - 1) * SV_BLOCK_ROWS + last + 1;
}

size_t sv_packed_search(const struct sv_packed *table, const struct sv_packing *packing,
			size_t rows, int64_t key)
{
	const size_t sealed = table->sealed_count;

	if (!sealed || (rows > sealed && key_of(table->unsealed) <= key))
		return sealed +
		       sv_count_up_to(table->unsealed, rows - sealed, packing->row_size, 0, key);

	const size_t count = count_sealed_up_to(table->sealed, key);

	return count > table->sealed->dropped ? count - table->sealed->dropped : 0;
}

size_t sv_packed_read(const struct sv_packed *table, const struct sv_packing *packing, size_t row,
		      size_t column, int64_t *cells)
{
	if (row >= table->sealed_count) {
		const size_t count = (size_t)sv_min(SV_BLOCK_ROWS, (int64_t)(table->count - row));

		for (size_t i = 0; i < count; i++)
			cells[i] = sv_get_member(sv_unsealed_row(table, packing, row + i),
						 packing->columns[column]);
		return count;
	}
	row += table->sealed->dropped;

	const struct sv_segment *segments = sv_block_segments(table->sealed, row / SV_BLOCK_ROWS);

	for (size_t i = row % SV_BLOCK_ROWS; i < SV_BLOCK_ROWS; i++)
		*cells++ = sv_segment_cell(segments, column, i);
	return SV_BLOCK_ROWS - row % SV_BLOCK_ROWS;
}
