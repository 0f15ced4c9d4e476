#include "model/sink_queue.h"

#include "base/runner.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* A small trace is read before a thread would have paid for itself. */
	CALLS_ALONE = 1 << 16
};

#define FOR_EACH_CALL(apply)                                                                       \
	apply(record) apply(slice) apply(job) apply(counter) apply(point) apply(sample)

/* The other core has just read the queue's memory, so writes to it are slow to complete. A read of
 * the argument in wider pieces than it was written in would wait for them all. */
SV_ALWAYS_INLINE void copy_argument(char *restrict to, const char *restrict from, size_t size)
{
	sv_prepare_to_write(to, size);
#pragma GCC unroll 24
	for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
		uint32_t word;

		memcpy(&word, from + at, sizeof(word));
		__asm__("" : "+r"(word)); /* This keeps the compiler from joining the reads. */
		memcpy(to + at, &word, sizeof(word));
	}
}

#define DEFINE_QUEUEING(call)                                                                      \
	static bool queue_##call(                                                                  \
		void *self, const typeof(*((struct sv_queued_calls *)NULL)->call.items) *argument) \
	{                                                                                          \
		struct sv_queued_calls *calls = &((struct sv_sink_queue *)self)->filling;          \
                                                                                                   \
		if (!SV_RESERVE(calls->call, calls->call.count + 1))                               \
			return false;                                                              \
		copy_argument((char *)&calls->call.items[calls->call.count++],                     \
			      (const char *)argument, sizeof(*argument));                          \
		return true;                                                                       \
	}
FOR_EACH_CALL(DEFINE_QUEUEING)

static void tell(void *self)
{
	struct sv_sink_queue *queue = self;
	struct sv_queued_calls *calls = &queue->telling;
	const struct sv_sink target = queue->target;
	bool ok = !queue->failed;

#define TELL(call)                                                                                 \
	for (size_t i = 0; ok && i < calls->call.count; i++)                                       \
		ok = target.call(target.self, &calls->call.items[i]);                              \
	queue->told += calls->call.count;                                                          \
	calls->call.count = 0;
	FOR_EACH_CALL(TELL)
	queue->failed = !ok;
}

static void swap(struct sv_sink_queue *queue)
{
	const struct sv_queued_calls told = queue->telling;

	queue->telling = queue->filling;
	queue->filling = told;
}

void sv_sink_queue_begin(struct sv_sink_queue *queue)
{
	if (!queue->runner && queue->told >= CALLS_ALONE) {
		queue->runner = sv_runner_new();
		queue->told = 0;
	}
	swap(queue);
	sv_runner_begin(queue->runner, tell, queue);
}

bool sv_sink_queue_join(struct sv_sink_queue *queue)
{
	if (!sv_runner_join(queue->runner))
		tell(queue);
	return !queue->failed;
}

bool sv_sink_queue_drain(struct sv_sink_queue *queue)
{
	swap(queue);
	tell(queue);
	return !queue->failed;
}

static bool checkpoint(void *self)
{
	struct sv_sink_queue *queue = self;

	return sv_sink_queue_drain(queue) && queue->target.checkpoint(queue->target.self);
}

static void rollback(void *self)
{
	struct sv_sink_queue *queue = self;

#define DROP(call) queue->filling.call.count = 0;
	FOR_EACH_CALL(DROP)
	queue->target.rollback(queue->target.self);
}

struct sv_sink sv_sink_queue_for(struct sv_sink_queue *queue, struct sv_sink target)
{
#define STAND_IN(call) .call = target.call ? queue_##call : NULL,
	queue->target = target;
	return (struct sv_sink){ queue, .checkpoint = checkpoint, .rollback = rollback,
				 FOR_EACH_CALL(STAND_IN) };
}

void sv_sink_queue_clear(struct sv_sink_queue *queue)
{
#define FREE(call)                                                                                 \
	free(queue->filling.call.items);                                                           \
	free(queue->telling.call.items);
	sv_runner_free(queue->runner);
	FOR_EACH_CALL(FREE)
	*queue = (struct sv_sink_queue){ .target = queue->target };
}
