/* Holds the lines of a trace whose times step back, and gives them again in time order. */
#ifndef SV_LINUX_SORTER_H
#define SV_LINUX_SORTER_H

#include "formats/linux/text.h"

struct sv_linux_held_line {
	int64_t stamp_ns, position;
	size_t at;
	uint32_t length;
	bool after_loss;
};

/* A zeroed sorter is empty. */
struct sv_linux_sorter {
	struct sv_text bytes;
	SV_ARRAY(struct sv_linux_held_line) lines;
	size_t given;
};

/* These return false when memory runs out. */
bool sv_linux_sorter_add(struct sv_linux_sorter *sorter, const struct sv_linux_entry *entry);
bool sv_linux_sorter_sort(struct sv_linux_sorter *sorter);

enum sv_step sv_linux_sorter_next(struct sv_linux_sorter *sorter, struct sv_linux_text *text,
				  struct sv_linux_entry *entry, struct sv_error *error);
void sv_linux_sorter_free(struct sv_linux_sorter *sorter);

#endif
