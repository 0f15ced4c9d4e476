#include "base/packed.h"

#include <stdlib.h>
#include <string.h>

enum {
	SPARE_WORDS = 2
};

static struct sv_strip measure(const int64_t *cells, size_t columns)
{
	int64_t least = cells[0], most = cells[0];
	uint64_t differing = 0;

	for (size_t row = 1; row < SV_BLOCK_ROWS; row++) {
		least = sv_min(least, cells[row * columns]);
		most = sv_max(most, cells[row * columns]);
		differing |= (uint64_t)(cells[row * columns] ^ cells[0]);
	}
	if (!differing)
		return (struct sv_strip){ .least = least };

	const int shift = __builtin_ctzll(differing);
	const int width = 64 - __builtin_clzll((uint64_t)most - (uint64_t)least);

	return (struct sv_strip){ least, 0, (uint8_t)(width - shift), (uint8_t)shift };
}

static void pack(const struct sv_strip *strip, const int64_t *cells, size_t columns,
		 uint64_t *words)
{
	uint64_t word = 0;
	unsigned filled = 0;

	for (size_t row = 0; row < SV_BLOCK_ROWS; row++) {
		const uint64_t bits =
			((uint64_t)cells[row * columns] - (uint64_t)strip->least) >> strip->shift;

		word |= bits << filled;
		filled += strip->bits;
		if (filled >= 64) {
			*words++ = word;
			filled -= 64;
			word = filled ? bits >> (strip->bits - filled) : 0;
		}
	}
	memset(words, 0, SPARE_WORDS * sizeof(*words));
}

static bool seal(struct sv_packed *table, size_t columns)
{
	if (!table->sealed)
		table->sealed = calloc(1, sizeof(*table->sealed));

	struct sv_sealed *sealed = table->sealed;
	struct sv_strip strips[SV_MOST_PACKED_COLUMNS];
	size_t words = sealed ? sealed->words.count : 0;

	for (size_t column = 0; column < columns; column++) {
		strips[column] = measure(table->recent + column, columns);
		strips[column].first_word = words & ((UINT64_C(1) << 48) - 1);
		words += strips[column].bits;
	}
	if (!sealed || !SV_RESERVE(sealed->words, words + SPARE_WORDS) ||
	    !SV_RESERVE(sealed->strips, sealed->strips.count + columns))
		return false;
	for (size_t column = 0; column < columns; column++) {
		pack(&strips[column], table->recent + column, columns,
		     &sealed->words.items[strips[column].first_word]);
		sealed->strips.items[sealed->strips.count++] = strips[column];
	}
	sealed->words.count = words;
	sealed->rows += SV_BLOCK_ROWS;
	return true;
}

bool sv_packed_append(struct sv_packed *table, size_t columns, const int64_t *row)
{
	size_t recent = table->count - sv_sealed_count(table);

	if (recent == SV_BLOCK_ROWS) {
		if (!seal(table, columns))
			return false;
		recent = 0;
	}
	if (recent == table->capacity &&
	    !sv_array_grow(&table->recent, &table->capacity, recent + 1, columns * sizeof(*row)))
		return false;
	for (size_t column = 0; column < columns; column++)
		table->recent[recent * columns + column] = row[column];
	table->count++;
	return true;
}

/* There are no recent rows, and room for a block of them. */
static void unseal(struct sv_packed *table, size_t columns)
{
	struct sv_sealed *sealed = table->sealed;
	const size_t rows = (size_t)sv_min(SV_BLOCK_ROWS, (int64_t)table->count);

	for (size_t i = 0; i < rows * columns; i++)
		table->recent[i] = sv_packed_cell(table, columns, table->count - rows + i / columns,
						  i % columns);
	sealed->strips.count -= columns;
	sealed->words.count = (size_t)sealed->strips.items[sealed->strips.count].first_word;
	sealed->rows -= SV_BLOCK_ROWS;
	sealed->dropped = sealed->rows ? sealed->dropped : 0;
}

void sv_packed_truncate(struct sv_packed *table, size_t columns, size_t count)
{
	while (sv_sealed_count(table) > count) {
		table->count = sv_sealed_count(table);
		unseal(table, columns);
	}
	table->count = count < table->count ? count : table->count;
}

static void drop_sealed(struct sv_sealed *sealed, size_t columns, size_t rows)
{
	const size_t blocks = (sealed->dropped + rows) / SV_BLOCK_ROWS;

	sealed->dropped = (sealed->dropped + rows) % SV_BLOCK_ROWS;
	sealed->rows -= blocks * SV_BLOCK_ROWS;
	SV_DROP_FIRST(sealed->strips, blocks * columns);

	const size_t words =
		sealed->rows ? (size_t)sealed->strips.items[0].first_word : sealed->words.count;

	SV_DROP_FIRST(sealed->words, words);
	for (size_t i = 0; i < sealed->strips.count; i++)
		sealed->strips.items[i].first_word =
			(sealed->strips.items[i].first_word - words) & ((UINT64_C(1) << 48) - 1);
}

void sv_packed_drop_first(struct sv_packed *table, size_t columns, size_t rows)
{
	const size_t sealed = (size_t)sv_min((int64_t)rows, (int64_t)sv_sealed_count(table));
	size_t recent = table->count - sv_sealed_count(table);

	if (sealed)
		drop_sealed(table->sealed, columns, sealed);
	sv_array_drop_first(table->recent, &recent, rows - sealed,
			    columns * sizeof(*table->recent));
	table->count -= rows;
}

size_t sv_packed_bytes(const struct sv_packed *table, size_t columns)
{
	const struct sv_sealed *sealed = table->sealed;

	return (table->count - sv_sealed_count(table)) * columns * sizeof(*table->recent) +
	       (sealed ? sealed->words.count * sizeof(uint64_t) +
				 sealed->strips.count * sizeof(struct sv_strip)
		       : 0);
}

void sv_packed_free(struct sv_packed *table)
{
	if (table->sealed) {
		free(table->sealed->strips.items);
		free(table->sealed->words.items);
	}
	free(table->sealed);
	free(table->recent);
	*table = (struct sv_packed){ 0 };
}

/* With the dropped ones. A sorted strip's least is its first. */
static size_t count_sealed_up_to(const struct sv_sealed *sealed, size_t columns, int64_t key)
{
	const size_t blocks = sv_count_up_to(sealed->strips.items, sealed->rows / SV_BLOCK_ROWS,
					     columns * sizeof(struct sv_strip), 0, key);
	size_t last = 0;

	if (!blocks)
		return 0;

	const struct sv_strip strip = sealed->strips.items[(blocks - 1) * columns];

	for (size_t step = SV_BLOCK_ROWS / 2; step; step /= 2)
		last += sv_strip_cell(&strip, sealed->words.items, last + step) <= key ? step : 0;
	return (blocks - 1) * SV_BLOCK_ROWS + last + 1;
}

size_t sv_packed_count_up_to(const struct sv_packed *table, size_t columns, int64_t key)
{
	const size_t sealed = sv_sealed_count(table);

	if (!sealed || (table->count > sealed && table->recent[0] <= key))
		return sealed + sv_count_up_to(table->recent, table->count - sealed,
					       columns * sizeof(*table->recent), 0, key);

	const size_t count = count_sealed_up_to(table->sealed, columns, key);

	return count > table->sealed->dropped ? count - table->sealed->dropped : 0;
}

size_t sv_packed_read(const struct sv_packed *table, size_t columns, size_t row, size_t column,
		      int64_t *cells)
{
	const struct sv_sealed *sealed = table->sealed;

	if (row >= sv_sealed_count(table)) {
		for (size_t i = row; i < table->count; i++)
			cells[i - row] = sv_packed_cell(table, columns, i, column);
		return table->count - row;
	}
	row += sealed->dropped;

	const struct sv_strip strip = sealed->strips.items[row / SV_BLOCK_ROWS * columns + column];

	for (size_t i = row % SV_BLOCK_ROWS; i < SV_BLOCK_ROWS; i++)
		*cells++ = sv_strip_cell(&strip, sealed->words.items, i);
	return SV_BLOCK_ROWS - row % SV_BLOCK_ROWS;
}
