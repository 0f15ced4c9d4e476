/* Holds the events of a trace whose times step back, and gives them again in time order. */
#ifndef SV_KERNEL_SORTER_H
#define SV_KERNEL_SORTER_H

#include "base/text.h"
#include "linux/event.h"

struct sv_kernel_held_event {
	struct sv_linux_event event;
	size_t texts_at;
};

/* A zeroed sorter is empty. */
struct sv_kernel_sorter {
	struct sv_text texts;
	SV_ARRAY(struct sv_kernel_held_event) events;
	size_t given;
};

/* False when memory runs out. */
bool sv_kernel_sorter_add(struct sv_kernel_sorter *sorter, struct sv_linux_event *event);
void sv_kernel_sorter_sort(struct sv_kernel_sorter *sorter);
bool sv_kernel_sorter_next(struct sv_kernel_sorter *sorter, struct sv_linux_event *event);
void sv_kernel_sorter_free(struct sv_kernel_sorter *sorter);

#endif
