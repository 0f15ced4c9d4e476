#include "ui/views/ranks.h"

#include "ui/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	MERGED_AT_ONCE = 4096
};

void sv_ranks_clear(struct sv_ranks *ranks)
{
	ranks->list.count = ranks->run = ranks->merged = ranks->from_left = 0;
}

static void merge_some(struct sv_ranks *ranks, sv_compare_indices *compare, const void *context)
{
	const struct sv_rank *items = ranks->list.items;
	const size_t count = ranks->list.count, run = ranks->run;
	const size_t stop =
		count - ranks->merged > MERGED_AT_ONCE ? ranks->merged + MERGED_AT_ONCE : count;

	while (ranks->merged < stop) {
		const size_t first = ranks->merged & ~(2 * run - 1),
			     middle = count - first > run ? first + run : count,
			     end = count - middle > run ? middle + run : count;
		size_t out = ranks->merged, left = first + ranks->from_left,
		       right = middle + (out - left);

		for (; out < end && out < stop; out++) {
			const bool takes_left =
				right == end ||
				(left < middle &&
				 (items[left].key != items[right].key
					  ? items[left].key < items[right].key
					  : !compare || compare(items[left].index,
								items[right].index, context) <= 0));

			ranks->spare.items[out] = items[takes_left ? left++ : right++];
		}
		ranks->merged = out;
		ranks->from_left = out < end ? left - first : 0;
	}
}

double sv_sort_more(struct sv_ranks *ranks, sv_compare_indices *compare, const void *context)
{
	const size_t count = ranks->list.count;

	ranks->run += !ranks->run;
	if (ranks->run >= count)
		return 1;
	sv_must(SV_RESERVE(ranks->spare, count));
	merge_some(ranks, compare, context);
	if (ranks->merged == count) {
		const typeof(ranks->list) before = ranks->list;

		ranks->list = ranks->spare;
		ranks->list.count = count;
		ranks->spare = before;
		ranks->run *= 2;
		ranks->merged = 0;
	}
	if (ranks->run < count)
		return (log2((double)ranks->run) + (double)ranks->merged / (double)count) /
		       ceil(log2((double)count));
	free(ranks->spare.items);
	ranks->spare = (typeof(ranks->spare)){ 0 };
	return 1;
}

void sv_ranks_free(struct sv_ranks *ranks)
{
	free(ranks->list.items);
	free(ranks->spare.items);
}

int64_t sv_rank_key(int64_t value, bool descending)
{
	return value == SV_UNKNOWN ? INT64_MAX : descending ? ~value : value - 1;
}

int64_t sv_key_of_value(struct sv_value value)
{
	int64_t bits;

	if (!sv_value_is_known(value))
		return SV_UNKNOWN;
	if (value.kind < SV_VALUE_REAL || value.kind == SV_VALUE_STRING)
		return value.kind == SV_VALUE_STRING ? 0 : value.integer;
	memcpy(&bits, &value.real, sizeof(bits));
	return bits < 0 ? -(bits & INT64_MAX) : bits;
}
