/* The event vocabulary, and the one tracker that turns it into slices, jobs and counts.
 *
 * A reader calls sv_tracker_record() for each record in time order, then the events that the
 * record stands for, which happen at that time. The reader decides which job is meant, what was
 * aborted and why a task stopped. The tracker knows no format, and never takes back what it told
 * its sinks. */
#ifndef SV_MODEL_TRACKER_H
#define SV_MODEL_TRACKER_H

#include "model/registry.h"
#include "model/sink.h"
#include "model/track_store.h"

enum {
	SV_MOST_SINKS = 4,
	/* Handlers that are nested deeper than this have lost their exits, and are ignored. */
	SV_MOST_NESTED_INTERRUPTS = 8,
};

struct sv_tracked_task;
struct sv_tracked_cpu;
struct sv_open_job;

/* The handlers that a processor is running, the outermost first. */
struct sv_interrupt_stack {
	uint32_t depth;
	int64_t starts_ns[SV_MOST_NESTED_INTERRUPTS];
	uint32_t names[SV_MOST_NESTED_INTERRUPTS];
	uint32_t spans[SV_MOST_NESTED_INTERRUPTS]; /* the track store's handles, or SV_NONE */
};

/* The sinks that have one call, up to a NULL one. */
#define SV_LISTENERS(call)                                                                         \
	struct {                                                                                   \
		typeof(((struct sv_sink *)NULL)->call) tell;                                       \
		void *self;                                                                        \
	} call[SV_MOST_SINKS + 1]

struct sv_listeners {
	SV_LISTENERS(record);
	SV_LISTENERS(slice);
	SV_LISTENERS(job);
	SV_LISTENERS(counter);
	SV_LISTENERS(point);
	SV_LISTENERS(sample);
	SV_LISTENERS(interrupt);
};

/* Set the registry of a zeroed tracker, and call sv_tracker_set_sinks(). */
struct sv_tracker {
	struct sv_registry *registry;
	struct sv_track_store *track_store; /* readers write to it directly */
	struct sv_sink sinks[SV_MOST_SINKS];
	size_t sink_count;
	struct sv_listeners listeners;
	bool keeps_interrupts; /* each processor's then get a track, from the next member on */
	int64_t interrupts_from_ns;
	bool out_of_memory; /* events do nothing once this is set */

	int64_t now_ns;
	SV_ARRAY(struct sv_tracked_task) tasks;
	SV_ARRAY(struct sv_tracked_cpu) cpus;
	SV_ARRAY(struct sv_interrupt_stack) interrupts; /* by processor */
	SV_ARRAY(double) cluster_mhz;                   /* NAN until it is recorded */
	SV_ARRAY(struct sv_open_job) jobs;
	uint32_t free_job; /* one more than the index of the first unused job, or 0 */

	bool has_checkpoint;
	int64_t checkpoint_end_ns; /* the trace's end */
};

/* For the tracker's own files. */
#define SV_TELL_SINKS(tracker, call, event)                                                        \
	do {                                                                                       \
		for (size_t i = 0; (tracker)->listeners.call[i].tell; i++)                         \
			if (!(tracker)->listeners.call[i].tell((tracker)->listeners.call[i].self,  \
							       event))                             \
				(tracker)->out_of_memory = true;                                   \
	} while (0)

struct sv_release {
	int64_t time_ns; /* now, or earlier if it was only learnt now */
	int64_t deadline_ns;
	uint32_t job; /* above the task's earlier numbers */
	bool estimated;
};

enum sv_stop_reason {
	SV_STOP_PREEMPTED,
	SV_STOP_OTHER,
};

/* At most SV_MOST_SINKS, which are told in that order. */
void sv_tracker_set_sinks(struct sv_tracker *tracker, const struct sv_sink *sinks, size_t count);

/* Sets the time of the events that follow. It may be put back for a moment, but not before the
 * last event of a task or a processor that is then spoken of. The latest is the trace's end. */
static inline void sv_tracker_time(struct sv_tracker *tracker, int64_t time_ns)
{
	tracker->now_ns = time_ns;
	tracker->registry->info.end_ns = time_ns;
}

/* Sets the time to the record's, and tells the sinks of the record. */
static inline void sv_tracker_record(struct sv_tracker *tracker, const struct sv_record_note *note)
{
	sv_tracker_time(tracker, note->time_ns);
	SV_TELL_SINKS(tracker, record, note);
}

void sv_tracker_release(struct sv_tracker *tracker, uint32_t task,
			const struct sv_release *release);
/* Leaves the task running. For a job that was never released, these two count a lone point event.
 */
void sv_tracker_end(struct sv_tracker *tracker, uint32_t task, uint32_t job,
		    enum sv_job_status status, bool forced);
/* A task has one relative deadline, so a job that is left pending at a greater age than this one's
 * has missed too, unless it has a deadline of its own. */
void sv_tracker_miss(struct sv_tracker *tracker, uint32_t task, uint32_t job);

/* For a task whose jobs are told apart only in hindsight, by a tracker of their own. It runs here
 * with SV_NO_JOB, and its migrations are left to that one. Each job comes, in order, after its last
 * slice has ended; a store then numbers those slices. */
void sv_tracker_expect_whole_jobs(struct sv_tracker *tracker, uint32_t task);
void sv_tracker_whole_job(struct sv_tracker *tracker, const struct sv_job *job);

/* A dispatch. It wakes the processor, and ends the slice on it and the task's slice elsewhere. */
void sv_tracker_run(struct sv_tracker *tracker, uint32_t task, uint32_t cpu, uint32_t job);
/* A running task goes on to another job, with no dispatch. */
void sv_tracker_run_on(struct sv_tracker *tracker, uint32_t task, uint32_t job);
void sv_tracker_stop(struct sv_tracker *tracker, uint32_t task, enum sv_stop_reason reason);
void sv_tracker_idle(struct sv_tracker *tracker, uint32_t cpu);
/* The processor can run nothing until it is next idle, asleep, woken or dispatched to. */
void sv_tracker_stall(struct sv_tracker *tracker, uint32_t cpu);
void sv_tracker_block(struct sv_tracker *tracker, uint32_t task, enum sv_block how);
void sv_tracker_wake(struct sv_tracker *tracker, uint32_t task, uint32_t waker);
/* It is not blocked, but the trace does not show since when: there is no wake-up to measure. */
void sv_tracker_ready(struct sv_tracker *tracker, uint32_t task);

/* A handler begins, inside any that the processor is running. It does not end the slice. The name
 * is an index in the track store's names, and the position is its record's. */
void sv_tracker_enter_interrupt(struct sv_tracker *tracker, uint32_t cpu, uint32_t name,
				int64_t position);
/* The innermost handler ends, if there is one. */
void sv_tracker_leave_interrupt(struct sv_tracker *tracker, uint32_t cpu);
/* All the processor's handlers ended at that time. */
void sv_tracker_leave_interrupts(struct sv_tracker *tracker, uint32_t cpu, int64_t time_ns);
bool sv_tracker_in_interrupt(const struct sv_tracker *tracker, uint32_t cpu);
/* The name of the innermost handler, or SV_NONE. */
uint32_t sv_tracker_interrupt(const struct sv_tracker *tracker, uint32_t cpu);

/* Sleep ends the processor's slice. */
void sv_tracker_power(struct sv_tracker *tracker, uint32_t cpu, bool asleep);
void sv_tracker_frequency(struct sv_tracker *tracker, uint32_t cluster, double mhz);
/* The start or the end of an interval in which a processor's events were dropped. */
void sv_tracker_gap(struct sv_tracker *tracker, uint32_t cpu, bool lost);

/* These pass through to the sinks. */
void sv_tracker_counter(struct sv_tracker *tracker, enum sv_counter_kind kind, uint32_t owner,
			double value);
void sv_tracker_point_event(struct sv_tracker *tracker, enum sv_point_kind kind, uint32_t task,
			    uint32_t where);
void sv_tracker_sample(struct sv_tracker *tracker, const struct sv_sample *sample);

/* For what was only learnt now. The time is not before the counter's last change. */
void sv_tracker_counter_since(struct sv_tracker *tracker, int64_t time_ns,
			      enum sv_counter_kind kind, uint32_t owner, double value);
/* The task left its processor then, and is only now known to have been preempted. */
void sv_tracker_preempted_since(struct sv_tracker *tracker, uint32_t task, int64_t time_ns);
void sv_tracker_point_event_since(struct sv_tracker *tracker, int64_t time_ns,
				  enum sv_point_kind kind, uint32_t task, uint32_t where);
/* Unlike sv_tracker_frequency(), it counts no request. */
void sv_tracker_frequency_since(struct sv_tracker *tracker, int64_t time_ns, uint32_t cluster,
				double mhz);

/* Each job that is still open, as pending and ending now. Its parts are not up to date. */
void sv_tracker_walk_open(const struct sv_tracker *tracker,
			  void (*visit)(const struct sv_job *job, void *context), void *context);
/* Ends open slices, and gives open jobs to the sinks as pending. */
void sv_tracker_finish(struct sv_tracker *tracker);

/* A tracker in the same state, with the same registry. It tells that one sink and has no track
 * store; or with NULL, it shares the tracker's. Free it even if memory runs out. */
bool sv_tracker_copy(struct sv_tracker *copy, const struct sv_tracker *tracker,
		     const struct sv_sink *sink);
/* What a copy gives the sinks and the track store after a checkpoint, a rollback takes out again.
 * The tracker itself gets no event in between. False when memory runs out. */
bool sv_tracker_checkpoint(struct sv_tracker *tracker);
/* Does nothing if there is no checkpoint. */
void sv_tracker_rollback(struct sv_tracker *tracker);

/* Leaves a zeroed tracker. */
void sv_tracker_free(struct sv_tracker *tracker);

#endif
