/* A radix sort from the highest digit. A large part is swapped into its buckets, so that it needs
 * no second array: the spans of a large trace are most of its memory. */
#include "base/time_sort.h"

#include <string.h>

enum {
	WORD = sizeof(int64_t),
	DIGIT_BITS = 8,
	DIGITS = 1 << DIGIT_BITS,
	MOST_PASSES = 64 / DIGIT_BITS,
	FEW = 24,
	SMALL_BYTES = 1 << 15,
	MOST_SMALL_DIGIT_BITS = 11,
};

struct part {
	char *items;
	size_t count;
};

struct sorter {
	size_t size;
	int (*compare_ties)(const void *, const void *);
	struct part pending[MOST_PASSES * DIGITS];
	size_t pending_count;
};

static inline int64_t time_of(const char *item)
{
	int64_t time_ns;

	memcpy(&time_ns, item, WORD);
	return time_ns;
}

int sv_compare_positions(const void *left, const void *right)
{
	return sv_compare(time_of((const char *)left + WORD), time_of((const char *)right + WORD));
}

static inline void swap(char *a, char *b, size_t size)
{
	for (size_t at = 0; at < size; at += WORD) {
		const int64_t held = time_of(a + at);

		memmove(a + at, b + at, WORD);
		memcpy(b + at, &held, WORD);
	}
}

static void insertion_sort(struct part part, size_t size)
{
	for (char *next = part.items + size; next < part.items + part.count * size; next += size)
		for (char *at = next; at > part.items && time_of(at - size) > time_of(at);
		     at -= size)
			swap(at - size, at, size);
}

/* Of a number that is not 0. */
static int bits_of(uint64_t number)
{
	return 64 - __builtin_clzll(number);
}

#define DIGIT_OF(item) (((uint64_t)time_of(item) - (uint64_t)least) >> shift)

static void finish_bucket(struct sorter *sorter, struct part bucket)
{
	if (bucket.count > FEW)
		sorter->pending[sorter->pending_count++] = bucket;
	else if (bucket.count > 1)
		insertion_sort(bucket, sorter->size);
}

/* A small part is copied into about one bucket for each item. That keeps the order within a bucket,
 * so a part that was nearly sorted leaves little to do. */
static void distribute_small(struct sorter *sorter, struct part part, int64_t least, uint64_t range)
{
	const int64_t digit_bits = sv_min(bits_of(part.count), MOST_SMALL_DIGIT_BITS);
	const unsigned shift = (unsigned)sv_max(0, bits_of(range) - digit_bits);
	const size_t size = sorter->size, digits = (size_t)(range >> shift) + 1;
	uint16_t starts[(1 << MOST_SMALL_DIGIT_BITS) + 1], fullest = 0;
	char copy[SMALL_BYTES];

	memcpy(copy, part.items, part.count * size);
	memset(starts, 0, (digits + 1) * sizeof(*starts));
	for (size_t i = 0; i < part.count; i++)
		starts[DIGIT_OF(copy + i * size)]++;
	for (size_t digit = 0, end = 0; digit <= digits; digit++) {
		fullest = (uint16_t)sv_max(fullest, starts[digit]);
		starts[digit] = (uint16_t)(end += starts[digit]);
	}
	for (size_t i = part.count; i-- > 0;) {
		const char *const from = copy + i * size;
		char *const to = part.items + --starts[DIGIT_OF(from)] * size;

		for (size_t at = 0; at < size; at += WORD)
			memcpy(to + at, from + at, WORD);
	}
	if (fullest <= FEW)
		insertion_sort(part, size);
	for (size_t digit = 0; fullest > FEW && digit < digits; digit++)
		finish_bucket(sorter, (struct part){ part.items + starts[digit] * size,
						     (size_t)(starts[digit + 1] - starts[digit]) });
}

static void distribute_in_place(struct sorter *sorter, struct part part, int64_t least,
				uint64_t range)
{
	const unsigned shift = (unsigned)sv_max(0, bits_of(range) - DIGIT_BITS);
	const size_t size = sorter->size, digits = (size_t)(range >> shift) + 1;
	size_t counts[DIGITS];
	char *next[DIGITS], *ends[DIGITS], *at = part.items;

	memset(counts, 0, digits * sizeof(*counts));
	for (size_t i = 0; i < part.count; i++)
		counts[DIGIT_OF(part.items + i * size)]++;
	for (size_t digit = 0; digit < digits; digit++) {
		next[digit] = at;
		ends[digit] = at += counts[digit] * size;
	}
	/* Each swap puts one item in its bucket. Sweeping on, instead of following the item that
	 * came back, keeps the swaps independent, so that their cache misses overlap. */
	for (bool unfinished = true; unfinished;) {
		unfinished = false;
		for (size_t digit = 0; digit < digits; digit++) {
			for (at = next[digit]; at < ends[digit]; at += size) {
				char **home = &next[DIGIT_OF(at)];

				swap(at, *home, size);
				*home += size;
			}
			unfinished |= next[digit] < ends[digit];
		}
	}
	for (size_t digit = 0; shift && digit < digits; digit++)
		finish_bucket(sorter,
			      (struct part){ ends[digit] - counts[digit] * size, counts[digit] });
}

static void sort_part(struct sorter *sorter, struct part part)
{
	int64_t least = INT64_MAX, most = INT64_MIN;
	bool sorted = true;

	for (size_t i = 0; i < part.count; i++) {
		const int64_t time_ns = time_of(part.items + i * sorter->size);

		sorted &= time_ns >= most;
		least = sv_min(least, time_ns);
		most = sv_max(most, time_ns);
	}
	if (sorted)
		return;
	if (part.count * sorter->size <= SMALL_BYTES)
		distribute_small(sorter, part, least, (uint64_t)most - (uint64_t)least);
	else
		distribute_in_place(sorter, part, least, (uint64_t)most - (uint64_t)least);
}

static void sort_ties(const struct sorter *sorter, struct part all)
{
	const size_t size = sorter->size;
	const char *const end = all.items + all.count * size;

	for (char *first = all.items, *at; first < end; first = at) {
		bool sorted = true;

		for (at = first + size; at < end && time_of(at) == time_of(first); at += size)
			sorted = sorted && sorter->compare_ties(at - size, at) <= 0;
		if (!sorted)
			sv_sort(first, (size_t)(at - first) / size, size, sorter->compare_ties);
	}
}

void sv_time_sort(void *items, size_t count, size_t item_size,
		  int (*compare_ties)(const void *, const void *))
{
	const struct part all = { items, count };
	struct sorter sorter;

	if (count < 2)
		return;
	sorter.size = item_size;
	sorter.compare_ties = compare_ties;
	sorter.pending_count = 0;
	finish_bucket(&sorter, all);
	while (sorter.pending_count)
		sort_part(&sorter, sorter.pending[--sorter.pending_count]);
	if (compare_ties)
		sort_ties(&sorter, all);
}
