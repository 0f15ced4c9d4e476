/* Copies of kernel events that own their texts, and so outlast the decoder's next call. */
#ifndef SV_KERNEL_BATCH_H
#define SV_KERNEL_BATCH_H

#include "formats/kernel/decoder.h"

enum {
	SV_KERNEL_BATCH_EVENTS = 2048
};

/* Zero it at first, and free `texts.items` at last. */
struct sv_kernel_batch {
	struct sv_linux_event events[SV_KERNEL_BATCH_EVENTS];
	size_t count;
	SV_ARRAY(char) texts;
	/* How decoding stood after the last event. */
	enum sv_step outcome;
	struct sv_kernel_stats stats;
};

/* Empties the batch, and decodes until it is full or `next` gives no event. Returns the outcome. */
enum sv_step sv_kernel_batch_fill(struct sv_kernel_batch *batch,
				  const struct sv_kernel_decoder *decoder, void *decoding,
				  struct sv_error *error);
/* One allocation with the event and its texts, or NULL. */
struct sv_linux_event *sv_kernel_copy_event(const struct sv_linux_event *event);

#endif
