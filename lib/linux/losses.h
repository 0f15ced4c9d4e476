/* Lost events, and the jobs that wait to see whether there were any. A loss begins at its
 * processor's last record, but is reported only at the next. */
#ifndef SV_LINUX_LOSSES_H
#define SV_LINUX_LOSSES_H

#include "linux/kernel.h"

/* From the processor's last record to the tracker's time. */
void sv_linux_note_loss(struct sv_linux_kernel *kernel, struct sv_linux_cpu *cpu);
bool sv_linux_lost_since(const struct sv_linux_cpu *cpu, int64_t time_ns);
/* Whether the processor with that id has had no record so far. It may not be traced at all. */
static inline bool sv_linux_is_silent(const struct sv_linux_kernel *kernel, int64_t id)
{
	const uint32_t index = sv_idmap_find(&kernel->cpu_ids, id);

	return index == SV_NONE || !kernel->cpus.items[index].heard;
}

/* Whether the thread was last queued on a processor that is known not to be traced. */
static inline bool sv_linux_is_unrecorded(const struct sv_linux_kernel *kernel,
					  const struct sv_linux_thread *thread)
{
	return thread->silent_cpu >= 0 &&
	       sv_idmap_find(kernel->options.untraced, thread->silent_cpu) != SV_NONE;
}

/* Whether the thread was last woken for a processor that the trace has not named so far. That is
 * enough to leave a wait unmeasured, even where the trace cannot be read again. */
static inline bool sv_linux_woken_for_unnamed(const struct sv_linux_kernel *kernel,
					      const struct sv_linux_thread *thread)
{
	return thread->woken_ns != SV_UNKNOWN && thread->woken_for_cpu >= 0 &&
	       sv_idmap_find(&kernel->cpu_ids, thread->woken_for_cpu) == SV_NONE;
}

/* An unrecorded thread has a gap of its own, from its queueing to the tracker's time. */
void sv_linux_note_unrecorded(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread);
/* For a thread that leaves the processor that it was queued on. That is taken to be traced, since
 * an isolated one may be silent for long, but it is in doubt if it kept the thread for a while. */
void sv_linux_doubt_silent_cpu(struct sv_linux_kernel *kernel,
			       const struct sv_linux_thread *thread);
/* After the last event: adds the processors in doubt that are still silent. If that adds any, the
 * trace must be read again. */
void sv_linux_find_untraced(struct sv_linux_kernel *kernel, struct sv_idmap *untraced);
/* Whether events that may have been the thread's are known to be missing in that time. */
bool sv_linux_touches_gap(const struct sv_linux_kernel *kernel,
			  const struct sv_linux_thread *thread, struct sv_range range);
/* Whether a processor that the thread may use could still report such a loss. */
bool sv_linux_may_prove_lost(struct sv_linux_kernel *kernel, const struct sv_linux_thread *thread,
			     struct sv_range range);

/* Takes the thread's jobs out of the output, for the tracker or the queue. */
void sv_linux_collect_jobs(struct sv_linux_kernel *kernel, uint32_t thread);
/* Gives what has waited long enough; or with `all`, everything. */
void sv_linux_serve_queue(struct sv_linux_kernel *kernel, bool all);

/* Gives a tracker the job as the one after `*given`, unless it touches a gap. */
bool sv_linux_give_job(const struct sv_linux_kernel *kernel, const struct sv_linux_thread *thread,
		       struct sv_job job, uint32_t *given, struct sv_tracker *tracker);

#endif
