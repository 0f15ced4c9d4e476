#include "formats/kernel/batch.h"

#include "base/runner.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* A batch ends early once it has this much text, as long markers give. */
	MOST_TEXT = 1 << 20
};

/* The texts of one event. */
struct texts {
	struct sv_substring *items[SV_LINUX_MOST_TEXTS];
	size_t count, length;
};

static inline struct texts texts_of(struct sv_linux_event *event)
{
	struct texts texts = { .length = 0 };

	texts.count = sv_linux_event_texts(event, texts.items);
	for (size_t i = 0; i < texts.count; i++)
		texts.length += texts.items[i]->length;
	return texts;
}

/* Returns the end of the copies. */
static inline char *move_texts(const struct texts *texts, char *to)
{
	for (size_t i = 0; i < texts->count; i++) {
		struct sv_substring *text = texts->items[i];

		text->at = text->length ? memcpy(to, text->at, text->length) : "";
		to += text->length;
	}
	return to;
}

struct sv_linux_event *sv_kernel_copy_event(const struct sv_linux_event *event)
{
	struct sv_linux_event moved = *event;
	const struct texts texts = texts_of(&moved);
	struct sv_linux_event *copy = malloc(sizeof(*copy) + texts.length);

	if (copy) {
		move_texts(&texts, (char *)(copy + 1));
		*copy = moved;
	}
	return copy;
}

/* The events point into the old room, so they are moved before that is freed. */
static bool make_room(struct sv_kernel_batch *batch, size_t length)
{
	const size_t capacity = 2 * (batch->texts.count + length) + 1;
	char *const room = malloc(capacity);
	char *to = room;

	if (!room)
		return false;
	for (size_t i = 0; i < batch->count; i++) {
		const struct texts texts = texts_of(&batch->events[i]);

		to = move_texts(&texts, to);
	}
	free(batch->texts.items);
	batch->texts.items = room;
	batch->texts.capacity = capacity;
	return true;
}

/* Makes the event after the last a part of the batch. */
static inline bool keep_next(struct sv_kernel_batch *batch)
{
	const struct texts texts = texts_of(&batch->events[batch->count]);

	if (batch->texts.count + texts.length >= batch->texts.capacity &&
	    !make_room(batch, texts.length))
		return false;
	sv_prepare_to_write(batch->texts.items + batch->texts.count, texts.length);
	move_texts(&texts, batch->texts.items + batch->texts.count);
	batch->texts.count += texts.length;
	batch->count++;
	return true;
}

enum sv_step sv_kernel_batch_fill(struct sv_kernel_batch *batch,
				  const struct sv_kernel_decoder *decoder, void *decoding,
				  struct sv_error *error)
{
	enum sv_step step = SV_STEP_MORE;

	batch->count = batch->texts.count = 0;
	while (step == SV_STEP_MORE && batch->count < SV_KERNEL_BATCH_EVENTS &&
	       batch->texts.count < MOST_TEXT) {
		sv_prepare_to_write(&batch->events[batch->count], sizeof(*batch->events));
		step = decoder->next(decoding, &batch->events[batch->count], error);
		if (step == SV_STEP_MORE && !keep_next(batch))
			step = sv_step_of(sv_fail_memory(error));
	}
	batch->stats = decoder->stats(decoding);
	return batch->outcome = step;
}
