/* Puts events in time order, then file order, by holding the latest of them back.
 *
 * An event that comes too late even for that is a straggler. It is left out of this pass and kept
 * for the next, which gives it at its time. So memory grows only with the stragglers, and a log
 * needs two passes at most. */
#ifndef SV_QEMU_ORDER_H
#define SV_QEMU_ORDER_H

#include "base/array.h"

enum {
	SV_QEMU_HELD = 1 << 16
};

struct sv_qemu_entry {
	int64_t time_ns, position; /* neither is negative */
	uint32_t type;
};

/* A zeroed order is empty. */
struct sv_qemu_order {
	/* A ring of the entries that came in order, and a heap of the others. */
	SV_ARRAY(struct sv_qemu_entry) ring, heap;
	size_t ring_first, ring_length;
	int64_t given_ns;

	SV_ARRAY(struct sv_qemu_entry) stragglers; /* those of earlier passes first, by time */
	SV_ARRAY(int64_t) known_positions;         /* of those, rising */
	size_t known_given, known_passed;
};

/* Entries come in file order, and only while sv_qemu_order_take() has none to give.
 * False when memory runs out. */
bool sv_qemu_order_add(struct sv_qemu_order *order, const struct sv_qemu_entry *entry);
/* Gives the earliest entry, if there is no room to hold it, or with `all` if there is one. */
bool sv_qemu_order_take(struct sv_qemu_order *order, bool all, struct sv_qemu_entry *entry);

static inline bool sv_qemu_order_left_some_out(const struct sv_qemu_order *order)
{
	return order->stragglers.count > order->known_positions.count;
}

/* Starts another pass. False when memory runs out. */
bool sv_qemu_order_restart(struct sv_qemu_order *order);
/* Leaves a zeroed order. */
void sv_qemu_order_free(struct sv_qemu_order *order);

#endif
