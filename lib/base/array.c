#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool sv_array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size)
{
	size_t grown = *capacity + *capacity / 2 + 2;
	void *items;

	if (grown < wanted)
		grown = wanted;
	memcpy(&items, items_address, sizeof(items));
	items = reallocarray(items, grown, item_size);
	if (!items)
		return false;
	memcpy(items_address, &items, sizeof(items));
	*capacity = grown;
	return true;
}

bool sv_array_zero_to(void *items, size_t *count, size_t wanted, size_t item_size)
{
	memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
	*count = wanted;
	return true;
}

void sv_sort(void *items, size_t count, size_t item_size,
	     int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, item_size, compare);
}

size_t sv_count_up_to(const void *items, size_t count, size_t item_size, size_t key_offset,
		      int64_t key)
{
	size_t lo = 0, hi = count;

	while (lo < hi) {
		const size_t mid = lo + (hi - lo) / 2;
		int64_t found;

		memcpy(&found, (const char *)items + mid * item_size + key_offset, sizeof(found));
		if (found <= key)
			lo = mid + 1;
		else
			hi = mid;
	}
	return lo;
}

void sv_array_drop_first(void *items, size_t *count, size_t dropped, size_t item_size)
{
	*count -= dropped;
	if (dropped)
		memmove(items, (char *)items + dropped * item_size, *count * item_size);
}

bool sv_array_copy(void *items, size_t *count, const void *from, size_t wanted, size_t item_size)
{
	*count = wanted;
	if (wanted)
		memcpy(items, from, wanted * item_size);
	return true;
}
