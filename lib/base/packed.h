/* A growing table of int64 cells that takes few bits for each, and can still be read anywhere.
 * Rows are sealed in blocks, in which each column keeps only the bits that differ. */
#ifndef SV_BASE_PACKED_H
#define SV_BASE_PACKED_H

#include "base/array.h"

enum {
	SV_BLOCK_ROWS = 64,
	SV_MOST_PACKED_COLUMNS = 5,
};

/* One column of one block: a cell is least + (its bits << shift). They fill `bits` words. */
struct sv_strip {
	int64_t least;
	uint64_t first_word : 48, bits : 8, shift : 8;
};

struct sv_sealed {
	SV_ARRAY(struct sv_strip) strips; /* by block, then column */
	SV_ARRAY(uint64_t) words;         /* with room for two more, which a read may touch */
	size_t rows, dropped;             /* in the blocks; and of those, at the front */
};

/* A zeroed table is empty. Every call on it must give the same number of columns. */
struct sv_packed {
	size_t count;
	int64_t *recent; /* the rows after the sealed ones */
	size_t capacity;
	struct sv_sealed *sealed;
};

/* False, with the rows as they were, when memory runs out. */
bool sv_packed_append(struct sv_packed *table, size_t columns, const int64_t *row);
/* Keeps that many rows, at most. Putting back a row that it drops needs no memory. */
void sv_packed_truncate(struct sv_packed *table, size_t columns, size_t count);
void sv_packed_drop_first(struct sv_packed *table, size_t columns, size_t rows);
size_t sv_packed_bytes(const struct sv_packed *table, size_t columns);
void sv_packed_free(struct sv_packed *table);

/* How many rows have a first cell of at most `key`. They are sorted by it. */
size_t sv_packed_count_up_to(const struct sv_packed *table, size_t columns, int64_t key);
/* Reads a column from a row on, for up to SV_BLOCK_ROWS rows, and returns how many. */
size_t sv_packed_read(const struct sv_packed *table, size_t columns, size_t row, size_t column,
		      int64_t *cells);

static inline int64_t sv_strip_cell(const struct sv_strip *strip, const uint64_t *words, size_t row)
{
	const size_t bit = row * strip->bits;
	const uint64_t *const word = &words[strip->first_word + bit / 64];
	const uint64_t bits = word[0] >> bit % 64 | word[1] << 1 << (63 - bit % 64);
	const uint64_t mask = strip->bits ? UINT64_MAX >> (64 - strip->bits) : 0;

	return (int64_t)((uint64_t)strip->least + ((bits & mask) << strip->shift));
}

static inline size_t sv_sealed_count(const struct sv_packed *table)
{
	return table->sealed ? table->sealed->rows - table->sealed->dropped : 0;
}

static inline int64_t sv_packed_cell(const struct sv_packed *table, size_t columns, size_t row,
				     size_t column)
{
	const struct sv_sealed *sealed = table->sealed;

	if (row >= sv_sealed_count(table))
		return table->recent[(row - sv_sealed_count(table)) * columns + column];
	row += sealed->dropped;
	return sv_strip_cell(&sealed->strips.items[row / SV_BLOCK_ROWS * columns + column],
			     sealed->words.items, row % SV_BLOCK_ROWS);
}

#endif
