#include "model/sink_queue.h"

#include <stdlib.h>

enum {
	/* A small trace is read before a thread would have paid for itself. */
	CALLS_ALONE = 1 << 16
};

#define FOR_EACH_CALL(apply)                                                                       \
	apply(record) apply(slice) apply(job) apply(counter) apply(point) apply(sample)

#define DEFINE_QUEUEING(call)                                                                      \
	static bool queue_##call(                                                                  \
		void *self, const typeof(*((struct sv_queued_calls *)NULL)->call.items) *argument) \
	{                                                                                          \
		struct sv_sink_queue *queue = self;                                                \
		struct sv_queued_calls *calls = &queue->filling;                                   \
                                                                                                   \
		if (!queue->runner.thread) {                                                       \
			queue->told_alone++;                                                       \
			return queue->target.call(queue->target.self, argument);                   \
		}                                                                                  \
		if (!SV_RESERVE(calls->call, calls->call.count + 1))                               \
			return false;                                                              \
		sv_prepare_to_write(&calls->call.items[calls->call.count], sizeof(*argument));     \
		sv_copy_just_written(&calls->call.items[calls->call.count++], argument,            \
				     sizeof(*argument));                                           \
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

void sv_sink_queue_begin(struct sv_sink_queue *queue, unsigned busy_cores)
{
	if (queue->told_alone >= CALLS_ALONE) {
		if (sv_core_count() > busy_cores)
			sv_runner_start(&queue->runner);
		queue->told_alone = 0;
	}
	swap(queue);
	sv_runner_begin(&queue->runner, tell, queue);
}

bool sv_sink_queue_join(struct sv_sink_queue *queue)
{
	sv_runner_join(&queue->runner);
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
	sv_runner_stop(&queue->runner);
	FOR_EACH_CALL(FREE)
	*queue = (struct sv_sink_queue){ .target = queue->target };
}
