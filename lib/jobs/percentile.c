#include "jobs/percentile.h"

/* Hoare's selection. Each value is copied to both sides and counted on one, since a branch on it
 * could not be predicted. */
int64_t sv_value_of_rank(const struct sv_wakeup_values *values, size_t rank)
{
	int64_t lesser[SV_MOST_WAKEUPS], greater[SV_MOST_WAKEUPS];
	const int64_t *items = values->items;

	for (size_t count = values->count; count > 1;) {
		const int64_t pivot = items[count / 2];
		size_t below = 0, above = 0;

		for (size_t i = 0; i < count; i++) {
			const int64_t value = items[i];

			lesser[below] = greater[above] = value;
			below += value < pivot;
			above += value > pivot;
		}
		if (rank < below) {
			items = lesser;
			count = below;
		} else if (rank >= count - above) {
			items = greater;
			rank -= count - above;
			count = above;
		} else {
			return pivot;
		}
	}
	return *items;
}

size_t sv_index_of_rank(const struct sv_wakeup_values *values, size_t rank)
{
	const int64_t value = sv_value_of_rank(values, rank);
	size_t index = 0;

	for (size_t i = 0; i < values->count; i++)
		rank -= values->items[i] < value;
	while (values->items[index] != value || rank--)
		index++;
	return index;
}
