/* Sorts arrays by time, in place and in linear time. */
#ifndef SV_BASE_TIME_SORT_H
#define SV_BASE_TIME_SORT_H

#include "base/array.h"

/* Each item begins with its int64 time, and its size is a multiple of that. `compare_ties` orders
 * those of equal time, or is NULL if any order will do. */
void sv_time_sort(void *items, size_t count, size_t item_size,
		  int (*compare_ties)(const void *, const void *));

#define SV_TIME_SORT(array, compare_ties)                                                          \
	sv_time_sort((array).items, (array).count, sizeof(*(array).items), (compare_ties))

/* For items whose second member is their int64 position. */
int sv_compare_positions(const void *left, const void *right);

#endif
