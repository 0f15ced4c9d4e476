/* Growable arrays. A zeroed array is empty; free its items with free(). */
#ifndef SV_BASE_ARRAY_H
#define SV_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SV_COUNT(fixed) (sizeof(fixed) / sizeof((fixed)[0]))

#define SV_ALWAYS_INLINE static inline __attribute__((always_inline))

/* The index that refers to nothing. */
#define SV_NONE UINT32_MAX

/* Room for a struct, and the address of a copy of a value. Each lasts to the end of its block. */
#define SV_LOCAL(tag) (&(struct tag){ 0 })
#define SV_COPIED(value) ((const typeof(value)[]){ (value) })

#define SV_ARRAY(type)                                                                             \
	struct {                                                                                   \
		typeof(type) *items;                                                               \
		size_t count, capacity;                                                            \
	}

#define SV_BYTES(array) ((array).count * sizeof(*(array).items))

/* Each of these returns false, and leaves the array as it was, when memory runs out. */
#define SV_RESERVE(array, wanted)                                                                  \
	((wanted) <= (array).capacity || sv_array_grow(&(array).items, &(array).capacity,          \
						       (wanted), sizeof(typeof(*(array).items))))

#define SV_APPEND(array, ...)                                                                      \
	(SV_RESERVE(array, (array).count + 1) &&                                                   \
	 ((array).items[(array).count++] = (__VA_ARGS__), true))

/* Lengthens the array to at least `wanted` items; the new ones are zeroed. */
#define SV_EXTEND(array, wanted)                                                                   \
	((wanted) <= (array).count ||                                                              \
	 (SV_RESERVE(array, wanted) && sv_array_zero_to((array).items, &(array).count, (wanted),   \
							sizeof(typeof(*(array).items)))))

#define SV_SORT(array, compare)                                                                    \
	sv_sort((array).items, (array).count, sizeof(typeof(*(array).items)), (compare))

#define SV_COPY(to, from)                                                                          \
	(SV_RESERVE(to, (from).count) && sv_array_copy((to).items, &(to).count, (from).items,      \
						       (from).count, sizeof(typeof(*(to).items))))

/* Removes that many items from the front. */
#define SV_DROP_FIRST(array, dropped)                                                              \
	sv_array_drop_first((array).items, &(array).count, (dropped),                              \
			    sizeof(typeof(*(array).items)))

bool sv_array_copy(void *items, size_t *count, const void *from, size_t wanted, size_t item_size);
void sv_array_drop_first(void *items, size_t *count, size_t dropped, size_t item_size);
bool sv_array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size);
bool sv_array_zero_to(void *items, size_t *count, size_t wanted, size_t item_size);

/* qsort, for arrays that may be empty and so NULL. */
void sv_sort(void *items, size_t count, size_t item_size,
	     int (*compare)(const void *, const void *));

/* How many items have an int64 key, at `key_offset`, of at most `key`. They are sorted by it. */
size_t sv_count_up_to(const void *items, size_t count, size_t item_size, size_t key_offset,
		      int64_t key);

/* The same for keys below `key`: the index of the first item at or after it. */
static inline size_t sv_count_below(const void *items, size_t count, size_t item_size,
				    size_t key_offset, int64_t key)
{
	return key == INT64_MIN ? 0 : sv_count_up_to(items, count, item_size, key_offset, key - 1);
}

#define SV_COUNT_BELOW(array, member, key)                                                         \
	sv_count_below((array).items, (array).count, sizeof(*(array).items),                       \
		       offsetof(typeof(*(array).items), member), (key))

#define SV_COUNT_UP_TO(array, member, key)                                                         \
	sv_count_up_to((array).items, (array).count, sizeof(*(array).items),                       \
		       offsetof(typeof(*(array).items), member), (key))

/* Copies a struct of 32-bit and 64-bit members. Reading it in wider pieces than it has just been
 * written in would stall the processor. */
SV_ALWAYS_INLINE void sv_copy_just_written(void *restrict to, const void *restrict from,
					   size_t size)
{
#pragma GCC unroll 24
	for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
		uint32_t word;

		memcpy(&word, (const char *)from + at, sizeof(word));
		__asm__("" : "+r"(word)); /* This keeps the compiler from joining the reads. */
		memcpy((char *)to + at, &word, sizeof(word));
	}
}

static inline int sv_compare(int64_t a, int64_t b)
{
	return (a > b) - (a < b);
}

static inline int64_t sv_min(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static inline int64_t sv_max(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

static inline int64_t sv_clamp(int64_t value, int64_t lowest, int64_t highest)
{
	return sv_max(lowest, sv_min(value, highest));
}

#define SV_SWAP(a, b)                                                                              \
	do {                                                                                       \
		const typeof(a) swapped = (a);                                                     \
		(a) = (b);                                                                         \
		(b) = swapped;                                                                     \
	} while (0)

#endif
