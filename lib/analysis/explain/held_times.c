#include "analysis/explain/held_times.h"

#include <stdlib.h>

enum {
	/* With no more slices than this for each processor, a wait is sooner counted afresh. */
	FEW_SLICES = 4
};

struct pieces {
	const struct sv_wait_piece *next, *end;
};

#define PIECES_OF(array)                                                                           \
	((struct pieces){ (array).items,                                                           \
			  (array).count ? (array).items + (array).count : (array).items })

static bool is_longer(struct sv_held_time a, struct sv_held_time b)
{
	return a.held_ns != b.held_ns ? a.held_ns > b.held_ns : a.task < b.task;
}

static void put(struct sv_held_times *times, size_t at, struct sv_held_time time)
{
	times->heap.items[at] = time;
	times->place_of_task.items[time.task] = (uint32_t)at + 1;
}

/* Puts a time at that index of the heap, or as far above or below it as it belongs. */
static void sift(struct sv_held_times *times, size_t at, struct sv_held_time time)
{
	const struct sv_held_time *const heap = times->heap.items;

	for (; at && is_longer(time, heap[(at - 1) / 2]); at = (at - 1) / 2)
		put(times, at, heap[(at - 1) / 2]);
	for (size_t child; (child = 2 * at + 1) < times->heap.count; at = child) {
		child += child + 1 < times->heap.count && is_longer(heap[child + 1], heap[child]);
		if (!is_longer(heap[child], time))
			break;
		put(times, at, heap[child]);
	}
	put(times, at, time);
}

/* The time may be negative. A task that is left with none leaves the heap. */
static void add_time(struct sv_held_times *times, uint32_t task, int64_t time_ns)
{
	const uint32_t place = times->place_of_task.items[task];
	const size_t at = place ? place - 1 : times->heap.count++;
	const int64_t held_ns = time_ns + (place ? times->heap.items[at].held_ns : 0);

	if (held_ns) {
		sift(times, at, (struct sv_held_time){ held_ns, task });
		return;
	}
	times->place_of_task.items[task] = 0;
	if (at < --times->heap.count)
		sift(times, at, times->heap.items[times->heap.count]);
}

static void add_piece(const struct sv_run *run, struct sv_wait_piece piece, int sign,
		      struct sv_held_times *times)
{
	const struct sv_range range = piece.range;

	for (uint32_t cpu = sv_next_allowed_cpu(run, piece.affinity, 0); cpu != SV_NONE;
	     cpu = sv_next_allowed_cpu(run, piece.affinity, cpu + 1)) {
		const struct sv_lane *lane = &sv_run_cpu(run, cpu)->lane;

		for (size_t i = sv_lane_seek(lane, range.from_ns); i < lane->slices.count; i++) {
			const struct sv_lane_slice slice = sv_lane_slice(lane, i);

			if (slice.start_ns >= range.to_ns)
				break;
			add_time(times, slice.who,
				 sign * sv_range_overlap(range, slice.start_ns, slice.stop_ns));
			times->slices += slice.start_ns >= range.from_ns ? sign : 0;
			if (slice.stop_ns >= range.to_ns)
				break;
		}
	}
}

/* Takes the next part of `rest` that none of `others` covers with the same affinity. `rest` is what
 * is left of a piece, and the pieces must be given in order. */
static bool take_uncovered(struct sv_wait_piece *rest, struct pieces *others,
			   struct sv_wait_piece *part)
{
	struct sv_range *const range = &rest->range;

	*part = *rest;
	for (; others->next != others->end && range->from_ns < range->to_ns; others->next++) {
		const struct sv_range other = others->next->range;

		if (other.to_ns <= range->from_ns)
			continue;
		if (other.from_ns > range->from_ns || others->next->affinity != rest->affinity) {
			part->range.to_ns =
				sv_min(range->to_ns, other.from_ns > range->from_ns ? other.from_ns
										    : other.to_ns);
			break;
		}
		range->from_ns = other.to_ns;
		if (other.to_ns > range->to_ns)
			break;
	}
	part->range.from_ns = range->from_ns;
	range->from_ns = part->range.to_ns;
	return part->range.from_ns < part->range.to_ns;
}

static void add_difference(const struct sv_run *run, struct pieces own, struct pieces others,
			   int sign, struct sv_held_times *times)
{
	for (; own.next != own.end; own.next++)
		for (struct sv_wait_piece rest = *own.next, part;
		     take_uncovered(&rest, &others, &part);)
			add_piece(run, part, sign, times);
}

static bool mostly_covers(struct pieces others, struct pieces own)
{
	int64_t whole_ns = 0, uncovered_ns = 0;

	for (; own.next != own.end; own.next++) {
		whole_ns += sv_range_length(own.next->range);
		for (struct sv_wait_piece rest = *own.next, part;
		     take_uncovered(&rest, &others, &part);)
			uncovered_ns += sv_range_length(part.range);
	}
	return uncovered_ns < whole_ns / 2;
}

static void clear(struct sv_held_times *times)
{
	for (size_t i = 0; i < times->heap.count; i++)
		times->place_of_task.items[times->heap.items[i].task] = 0;
	times->heap.count = times->counted.count = 0;
	times->slices = 0;
}

bool sv_count_held_times(const struct sv_run *run, const struct sv_wait_pieces *wait,
			 struct sv_held_times *times)
{
	const size_t tasks = run->registry.tasks.count;

	if (!SV_EXTEND(times->place_of_task, tasks) || !SV_RESERVE(times->heap, tasks) ||
	    !SV_RESERVE(times->counted, wait->list.count))
		return false;
	if (times->slices <= FEW_SLICES * (int64_t)run->registry.processors.count ||
	    !mostly_covers(PIECES_OF(wait->list), PIECES_OF(times->counted)))
		clear(times);
	add_difference(run, PIECES_OF(times->counted), PIECES_OF(wait->list), -1, times);
	add_difference(run, PIECES_OF(wait->list), PIECES_OF(times->counted), 1, times);
	return SV_COPY(times->counted, wait->list);
}

struct sv_longest_holders sv_longest_holders(const struct sv_held_times *times)
{
	/* The nth longest is within the heap's first n levels. */
	const size_t candidates = (1 << SV_NAMED_HOLDERS) - 1;
	struct sv_longest_holders longest = { .count = times->heap.count };

	for (size_t i = 0; i < times->heap.count && i < candidates; i++) {
		struct sv_held_time time = times->heap.items[i];

		for (size_t rank = 0; rank < SV_NAMED_HOLDERS && time.held_ns; rank++) {
			const struct sv_held_time other = longest.list[rank];

			if (is_longer(time, other)) {
				longest.list[rank] = time;
				time = other;
			}
		}
	}
	return longest;
}

static int compare_longest_first(const void *left, const void *right)
{
	const struct sv_held_time *a = left, *b = right;

	return is_longer(*b, *a) - is_longer(*a, *b);
}

void sv_sort_held_times(struct sv_held_time *list, size_t count)
{
	sv_sort(list, count, sizeof(*list), compare_longest_first);
}

void sv_held_times_free(struct sv_held_times *times)
{
	free(times->heap.items);
	free(times->place_of_task.items);
	free(times->counted.items);
	*times = (struct sv_held_times){ 0 };
}
