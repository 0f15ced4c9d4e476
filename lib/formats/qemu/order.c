#include "formats/qemu/order.h"

#include <stdlib.h>

static bool precedes(const struct sv_qemu_entry *a, const struct sv_qemu_entry *b)
{
	return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->position < b->position;
}

static struct sv_qemu_entry *in_ring(const struct sv_qemu_order *order, size_t index)
{
	return &order->ring.items[(order->ring_first + index) % SV_QEMU_HELD];
}

static bool push_heap(struct sv_qemu_order *order, const struct sv_qemu_entry *entry)
{
	if (!SV_RESERVE(order->heap, order->heap.count + 1))
		return false;

	struct sv_qemu_entry *const items = order->heap.items;
	size_t at = order->heap.count++;

	for (; at && precedes(entry, &items[(at - 1) / 2]); at = (at - 1) / 2)
		items[at] = items[(at - 1) / 2];
	items[at] = *entry;
	return true;
}

static void pop_heap(struct sv_qemu_order *order)
{
	struct sv_qemu_entry *const items = order->heap.items;
	const size_t count = --order->heap.count;
	size_t at = 0;

	for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
		child += child + 1 < count && precedes(&items[child + 1], &items[child]);
		if (!precedes(&items[child], &items[count]))
			break;
		items[at] = items[child];
	}
	items[at] = items[count];
}

bool sv_qemu_order_add(struct sv_qemu_order *order, const struct sv_qemu_entry *entry)
{
	if (order->known_passed < order->known_positions.count &&
	    order->known_positions.items[order->known_passed] == entry->position) {
		order->known_passed++;
		return true;
	}
	if (entry->time_ns < order->given_ns)
		return SV_APPEND(order->stragglers, *entry);
	if (order->ring_length && entry->time_ns < in_ring(order, order->ring_length - 1)->time_ns)
		return push_heap(order, entry);
	if (!SV_RESERVE(order->ring, (size_t)SV_QEMU_HELD))
		return false;
	*in_ring(order, order->ring_length++) = *entry;
	return true;
}

bool sv_qemu_order_take(struct sv_qemu_order *order, bool all, struct sv_qemu_entry *entry)
{
	if (!all && order->ring_length + order->heap.count < SV_QEMU_HELD)
		return false;

	const struct sv_qemu_entry *held = order->ring_length ? in_ring(order, 0) : NULL;
	const bool from_heap = order->heap.count && (!held || precedes(order->heap.items, held));

	if (from_heap)
		held = order->heap.items;
	if (!held)
		return false;
	/* A straggler is always earlier than some entry that is not one. */
	if (order->known_given < order->known_positions.count &&
	    precedes(&order->stragglers.items[order->known_given], held)) {
		*entry = order->stragglers.items[order->known_given++];
	} else if (from_heap) {
		*entry = *held;
		pop_heap(order);
	} else {
		*entry = *held;
		order->ring_first++;
		order->ring_length--;
	}
	order->given_ns = entry->time_ns;
	return true;
}

static int compare_entries(const void *a, const void *b)
{
	return precedes(b, a) - precedes(a, b);
}

static int compare_positions(const void *a, const void *b)
{
	return sv_compare(*(const int64_t *)a, *(const int64_t *)b);
}

bool sv_qemu_order_restart(struct sv_qemu_order *order)
{
	for (size_t i = order->known_positions.count; i < order->stragglers.count; i++)
		if (!SV_APPEND(order->known_positions, order->stragglers.items[i].position))
			return false;
	SV_SORT(order->known_positions, compare_positions);
	SV_SORT(order->stragglers, compare_entries);
	order->ring_length = order->heap.count = order->known_given = order->known_passed = 0;
	order->given_ns = 0;
	return true;
}

void sv_qemu_order_free(struct sv_qemu_order *order)
{
	free(order->ring.items);
	free(order->heap.items);
	free(order->stragglers.items);
	free(order->known_positions.items);
	*order = (struct sv_qemu_order){ 0 };
}
