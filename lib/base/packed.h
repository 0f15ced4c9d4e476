/* A growing table of structs that takes few bits for each, and can still be read anywhere.
 * The latest rows are unsealed: they are a plain array, which may be changed in place. Earlier rows
 * are sealed in blocks, in which each column keeps only the bits that differ. */
#ifndef SV_BASE_PACKED_H
#define SV_BASE_PACKED_H

#include "base/array.h"

#include <endian.h>
#include <string.h>

enum {
	SV_BLOCK_ROWS = 64,
	SV_MOST_PACKED_COLUMNS = 16,
};

enum sv_coding {
	SV_AS_IS,
	SV_RELATIVE,            /* an int64 that is close to the row's first column */
	SV_RELATIVE_OR_UNKNOWN, /* likewise, within 2^63; or else INT64_MIN */
};

/* A member of 1, 4 or 8 bytes. It is read as signed, so that SV_NONE lies next to 0. */
struct sv_packed_column {
	size_t offset, size;
	enum sv_coding coding;
};

#define SV_PACKED_COLUMN(tag, member, coding)                                                      \
	{                                                                                          \
		offsetof(struct tag, member), sizeof(((struct tag *)NULL)->member), coding         \
	}

/* Two columns for an int64 whose high and low bits vary apart, such as a file and a place in it. */
#define SV_PACKED_HALVES(tag, member)                                                              \
	{ offsetof(struct tag, member), 4, SV_AS_IS },                                             \
	{                                                                                          \
		offsetof(struct tag, member) + 4, 4, SV_AS_IS                                      \
	}

/* How a struct is packed. Searches and relative columns need the first column to be its first
 * member, an int64. Define it as a static constant where it is read: the compiler then decodes only
 * the columns that are used. */
struct sv_packing {
	size_t row_size, column_count;
	struct sv_packed_column columns[SV_MOST_PACKED_COLUMNS];
};

#define SV_PACKING(tag, ...)                                                                       \
	{                                                                                          \
		sizeof(struct tag), SV_COUNT(((struct sv_packed_column[]){ __VA_ARGS__ })),        \
		{                                                                                  \
			__VA_ARGS__                                                                \
		}                                                                                  \
	}

/* One column of one block: a cell is base + (its bits << shift). */
struct sv_segment {
	int64_t base;
	uint16_t first_byte; /* from the block's first segment */
	uint8_t bits, shift;
} __attribute__((packed, aligned(4)));

struct sv_packed_block {
	int64_t first_key; /* the first column of its first row */
	size_t offset;     /* of its bytes: a segment for each column, and then their bits */
};

struct sv_sealed {
	SV_ARRAY(struct sv_packed_block) blocks;
	SV_ARRAY(char) bytes; /* a spare word follows them, which reading the last cells touches */
	size_t dropped;       /* rows at the front of the first block */
};

/* A zeroed table is empty. Every call on it must give the same packing. */
struct sv_packed {
	size_t count, sealed_count;
	void *unsealed;
	size_t unsealed_capacity;
	struct sv_sealed *sealed;
};

/* These return false or NULL, with the rows as they were, when memory runs out. */

/* Unseals a row and all after it, and returns it. That needs no memory if as many rows have been
 * unsealed before, or if the row is the last. */
void *sv_packed_unseal(struct sv_packed *table, const struct sv_packing *packing, size_t row);
/* Seals the whole blocks among the first rows, and gives back any large space that they leave. */
bool sv_packed_seal(struct sv_packed *table, const struct sv_packing *packing, size_t rows);
/* These make room for one more row: the first by growing, and the second by sealing if it can. */
bool sv_packed_grow(struct sv_packed *table, const struct sv_packing *packing);
bool sv_packed_make_room(struct sv_packed *table, const struct sv_packing *packing);

/* Keeps that many rows, at most. Putting back a row that it drops needs no memory. */
void sv_packed_truncate(struct sv_packed *table, const struct sv_packing *packing, size_t count);
/* Drops a row that is unsealed. */
void sv_packed_remove(struct sv_packed *table, const struct sv_packing *packing, size_t row);
void sv_packed_drop_first(struct sv_packed *table, const struct sv_packing *packing, size_t rows);
/* Adds to the first column, and to those that are relative to it. */
void sv_packed_shift(struct sv_packed *table, const struct sv_packing *packing, int64_t by);
size_t sv_packed_bytes(const struct sv_packed *table, const struct sv_packing *packing);
void sv_packed_free(struct sv_packed *table);

/* How many of the first rows have a first column of at most `key`. Those rows are sorted by it, and
 * include all that are sealed. */
size_t sv_packed_search(const struct sv_packed *table, const struct sv_packing *packing,
			size_t rows, int64_t key);
/* Reads a plain column from a row on, for up to SV_BLOCK_ROWS rows, and returns how many. */
size_t sv_packed_read(const struct sv_packed *table, const struct sv_packing *packing, size_t row,
		      size_t column, int64_t *cells);

static inline size_t sv_packed_count_up_to(const struct sv_packed *table,
					   const struct sv_packing *packing, int64_t key)
{
	return sv_packed_search(table, packing, table->count, key);
}

static inline size_t sv_packed_count_below(const struct sv_packed *table,
					   const struct sv_packing *packing, int64_t key)
{
	return key == INT64_MIN ? 0 : sv_packed_count_up_to(table, packing, key - 1);
}

/* The row must be unsealed. */
SV_ALWAYS_INLINE void *sv_unsealed_row(const struct sv_packed *table,
				       const struct sv_packing *packing, size_t row)
{
	return (char *)table->unsealed + (row - table->sealed_count) * packing->row_size;
}

static inline bool sv_packed_has_room(const struct sv_packed *table)
{
	return table->count - table->sealed_count < table->unsealed_capacity;
}

SV_ALWAYS_INLINE int64_t sv_get_member(const void *row, struct sv_packed_column column)
{
	const signed char *const member = (const signed char *)row + column.offset;
	int64_t wide;
	int32_t narrow;

	if (column.size == sizeof(wide)) {
		memcpy(&wide, member, sizeof(wide));
		return wide;
	}
	if (column.size == sizeof(narrow)) {
		memcpy(&narrow, member, sizeof(narrow));
		return narrow;
	}
	return *member;
}

SV_ALWAYS_INLINE void sv_put_member(void *row, const struct sv_packed_column *column, int64_t value)
{
	char *const member = (char *)row + column->offset;

	if (column->size == sizeof(int64_t))
		memcpy(member, &value, sizeof(int64_t));
	else if (column->size == sizeof(int32_t))
		memcpy(member, &(int32_t){ (int32_t)value }, sizeof(int32_t));
	else
		*member = (char)value;
}

/* Adds a row and seals none, for a table whose owner calls sv_packed_seal(). */
SV_ALWAYS_INLINE bool sv_packed_push(struct sv_packed *table, const struct sv_packing *packing,
				     const void *row)
{
	if (!sv_packed_has_room(table) && !sv_packed_grow(table, packing))
		return false;
	sv_copy_just_written(sv_unsealed_row(table, packing, table->count++), row,
			     packing->row_size);
	return true;
}

/* Adds a row, and seals earlier ones from time to time. */
SV_ALWAYS_INLINE bool sv_packed_append(struct sv_packed *table, const struct sv_packing *packing,
				       const void *row)
{
	return (sv_packed_has_room(table) || sv_packed_make_room(table, packing)) &&
	       sv_packed_push(table, packing, row);
}

SV_ALWAYS_INLINE struct sv_segment *sv_block_segments(const struct sv_sealed *sealed, size_t block)
{
	return (void *)(sealed->bytes.items + sealed->blocks.items[block].offset);
}

SV_ALWAYS_INLINE int64_t sv_segment_cell(const struct sv_segment *segments, size_t column,
					 size_t row)
{
	const struct sv_segment *segment = &segments[column];
	const size_t bit = row * segment->bits;
	const uint64_t mask = segment->bits < 64 ? (UINT64_C(1) << segment->bits) - 1 : UINT64_MAX;
	uint64_t word;

	memcpy(&word, (const char *)segments + segment->first_byte + bit / 8, sizeof(word));
	return (int64_t)((uint64_t)segment->base +
			 ((le64toh(word) >> bit % 8 & mask) << segment->shift));
}

/* A cell of -1 stands for the unknown, so the differences below 0 are kept as one less. */
SV_ALWAYS_INLINE int64_t sv_decode_cell(int64_t cell, int64_t key, enum sv_coding coding)
{
	if (coding == SV_AS_IS)
		return cell;
	if (coding == SV_RELATIVE_OR_UNKNOWN && cell < 0)
		return cell == -1 ? INT64_MIN : (int64_t)((uint64_t)key + (uint64_t)cell + 1);
	return (int64_t)((uint64_t)key + (uint64_t)cell);
}

/* Fills in the members of a struct from a row. */
SV_ALWAYS_INLINE void sv_packed_get(const struct sv_packed *table, const struct sv_packing *packing,
				    size_t row, void *to)
{
	if (row >= table->sealed_count) {
		memcpy(to, sv_unsealed_row(table, packing, row), packing->row_size);
		return;
	}
	row += table->sealed->dropped;

	const struct sv_segment *segments = sv_block_segments(table->sealed, row / SV_BLOCK_ROWS);
	const int64_t key = sv_segment_cell(segments, 0, row % SV_BLOCK_ROWS);

#pragma GCC unroll 16
	for (size_t i = 0; i < packing->column_count; i++)
		sv_put_member(to, &packing->columns[i],
			      sv_decode_cell(sv_segment_cell(segments, i, row % SV_BLOCK_ROWS), key,
					     packing->columns[i].coding));
}

/* A row, as a value. */
#define SV_PACKED_ROW(tag, table, packing, row)                                                    \
	__extension__({                                                                            \
		struct tag sv_row = { 0 };                                                         \
		sv_packed_get((table), (packing), (row), &sv_row);                                 \
		sv_row;                                                                            \
	})

#endif
