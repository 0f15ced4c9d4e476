/* Tells a sink, on a second thread, what the tracker said during the step before. That thread works
 * only between sv_sink_queue_begin() and sv_sink_queue_join(), so between steps nothing is shared.
 * Each kind of call keeps its order, and jobs come after slices. Until there is a thread, the sink
 * is told at once. */
#ifndef SV_MODEL_SINK_QUEUE_H
#define SV_MODEL_SINK_QUEUE_H

#include "base/runner.h"
#include "model/sink.h"

struct sv_queued_calls {
	SV_ARRAY(struct sv_record_note) record;
	SV_ARRAY(struct sv_slice) slice;
	SV_ARRAY(struct sv_job) job;
	SV_ARRAY(struct sv_counter) counter;
	SV_ARRAY(struct sv_point_event) point;
	SV_ARRAY(struct sv_sample) sample;
};

/* A zeroed queue is empty, and stays so until it is given a sink. */
struct sv_sink_queue {
	struct sv_queued_calls filling;
	struct sv_sink target;
	struct sv_runner runner;
	size_t told_alone; /* calls since a thread was last considered */
	char apart[128];   /* so that the two threads share no cache line */
	struct sv_queued_calls telling;
	bool failed;
};

/* Returns the sink that stands in for the target, which must take checkpoints. */
struct sv_sink sv_sink_queue_for(struct sv_sink_queue *queue, struct sv_sink target);
/* A thread is started only if there are more cores than the reading keeps busy. */
void sv_sink_queue_begin(struct sv_sink_queue *queue, unsigned busy_cores);
/* These two return false when the target's memory has run out. */
bool sv_sink_queue_join(struct sv_sink_queue *queue);
/* Tells the target all the rest, on this thread. */
bool sv_sink_queue_drain(struct sv_sink_queue *queue);
/* Drops what is untold, ends the thread, and leaves a queue that is zeroed but for its target. */
void sv_sink_queue_clear(struct sv_sink_queue *queue);

#endif
