#include "linux/losses.h"

enum {
	MOST_GAPS = 1 << 16,
	/* An idle processor that is traced logs a switch within this long of being given a thread.
	 */
	LONGEST_DISPATCH_NS = 1000000,
};

/* How long a miss waits for a processor that is silent. */
#define PATIENCE_NS INT64_C(5000000000)

/* At the limit, the older half become one. */
static bool add_gap(struct sv_linux_gaps *gaps, struct sv_range gap)
{
	while (gaps->list.count && gaps->list.items[gaps->list.count - 1].to_ns >= gap.from_ns)
		gap.from_ns = sv_min(gap.from_ns, gaps->list.items[--gaps->list.count].from_ns);
	if (gaps->list.count == MOST_GAPS) {
		gaps->list.items[MOST_GAPS / 2].from_ns = gaps->list.items[0].from_ns;
		SV_DROP_FIRST(gaps->list, MOST_GAPS / 2);
	}
	return SV_APPEND(gaps->list, gap);
}

void sv_linux_note_loss(struct sv_linux_kernel *kernel, struct sv_linux_cpu *cpu)
{
	struct sv_tracker *tracker = kernel->tracker;
	const struct sv_range gap = { cpu->last_ns, tracker->now_ns };

	sv_tracker_counter_since(tracker, gap.from_ns, SV_COUNTER_LOST, cpu->processor, true);
	sv_tracker_gap(tracker, cpu->processor, false);
	tracker->out_of_memory |= !add_gap(&cpu->gaps, gap) || !add_gap(&kernel->gaps, gap);
	if (!cpu->heard)
		kernel->blind_until_ns = gap.to_ns;
	kernel->counts.losses++;
}

bool sv_linux_lost_since(const struct sv_linux_cpu *cpu, int64_t time_ns)
{
	return cpu->gaps.list.count &&
	       cpu->gaps.list.items[cpu->gaps.list.count - 1].to_ns > time_ns;
}

void sv_linux_note_unrecorded(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread)
{
	struct sv_tracker *tracker = kernel->tracker;

	sv_tracker_counter_since(tracker, sv_max(thread->queued_ns, thread->woken_ns),
				 SV_COUNTER_BLOCKED, thread->task, SV_UNRECORDED);
	tracker->out_of_memory |=
		!add_gap(&thread->gaps, (struct sv_range){ thread->queued_ns, tracker->now_ns });
}

void sv_linux_doubt_silent_cpu(struct sv_linux_kernel *kernel, const struct sv_linux_thread *thread)
{
	if (thread->silent_cpu < 0 || kernel->end_ns - thread->queued_ns < LONGEST_DISPATCH_NS ||
	    !sv_linux_is_silent(kernel, thread->silent_cpu) ||
	    kernel->doubted.count == SV_PROCESSOR_LIMIT)
		return;
	for (size_t i = 0; i < kernel->doubted.count; i++)
		if (kernel->doubted.items[i] == thread->silent_cpu)
			return;
	kernel->tracker->out_of_memory |= !SV_APPEND(kernel->doubted, thread->silent_cpu);
}

void sv_linux_find_untraced(struct sv_linux_kernel *kernel, struct sv_idmap *untraced)
{
	for (size_t i = 0; i < kernel->threads.count; i++)
		sv_linux_doubt_silent_cpu(kernel, &kernel->threads.items[i]);
	for (size_t i = 0; i < kernel->doubted.count; i++)
		if (sv_linux_is_silent(kernel, kernel->doubted.items[i]))
			kernel->tracker->out_of_memory |=
				!sv_idmap_put(untraced, kernel->doubted.items[i], 0);
}

static bool overlaps(const struct sv_linux_gaps *gaps, struct sv_range range)
{
	const size_t next = SV_COUNT_UP_TO(gaps->list, to_ns, range.from_ns);

	return next < gaps->list.count && gaps->list.items[next].from_ns < range.to_ns;
}

bool sv_linux_touches_gap(const struct sv_linux_kernel *kernel,
			  const struct sv_linux_thread *thread, struct sv_range range)
{
	const uint32_t pinned_cpu = sv_linux_pinned_cpu(thread);

	return (sv_linux_is_unrecorded(kernel, thread) && range.to_ns > thread->queued_ns) ||
	       overlaps(&thread->gaps, range) ||
	       (kernel->counts.losses &&
		overlaps(pinned_cpu == SV_NONE ? &kernel->gaps
					       : &kernel->cpus.items[pinned_cpu].gaps,
			 range));
}

bool sv_linux_give_job(const struct sv_linux_kernel *kernel, const struct sv_linux_thread *thread,
		       struct sv_job job, uint32_t *given, struct sv_tracker *tracker)
{
	if (sv_linux_touches_gap(kernel, thread, (struct sv_range){ job.release_ns, job.end_ns }))
		return false;
	job.number = ++*given;
	if (thread->inference.request.reported)
		sv_tracker_whole_job(tracker, &job);
	return true;
}

static bool is_late(const struct sv_job *job)
{
	return job->deadline_ns != SV_UNKNOWN && job->end_ns > job->deadline_ns;
}

static void give(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread,
		 const struct sv_job *job)
{
	if (!sv_linux_give_job(kernel, thread, *job, &thread->jobs_given, kernel->tracker))
		return;
	kernel->counts.jobs++;
	for (size_t i = 0; i < kernel->chains.count; i++)
		sv_chain_add_job(&kernel->chains.items[i], job);
}

/* The time up to which every processor's events are known. */
static int64_t all_heard_ns(struct sv_linux_kernel *kernel)
{
	const struct sv_linux_cpu *cpus = kernel->cpus.items;

	if (cpus[kernel->laggard].last_ns == kernel->laggard_ns)
		return kernel->laggard_ns;
	for (uint32_t i = 0; i < kernel->cpus.count; i++)
		if (cpus[i].last_ns < cpus[kernel->laggard].last_ns)
			kernel->laggard = i;
	return kernel->laggard_ns = cpus[kernel->laggard].last_ns;
}

/* Where some processors start late, a thread is not taken to be pinned until all have been seen
 * for a while. */
bool sv_linux_may_prove_lost(struct sv_linux_kernel *kernel, const struct sv_linux_thread *thread,
			     struct sv_range range)
{
	const uint32_t pinned_cpu = sv_linux_pinned_cpu(thread);

	if (kernel->options.may_start_late && (kernel->unheard || sv_linux_lacks_cpus(kernel)))
		return true;
	if (pinned_cpu != SV_NONE && kernel->counts.losses &&
	    range.from_ns < kernel->blind_until_ns &&
	    kernel->end_ns - kernel->blind_until_ns < PATIENCE_NS)
		return true;
	return kernel->end_ns - range.to_ns < PATIENCE_NS &&
	       (pinned_cpu == SV_NONE ? all_heard_ns(kernel)
				      : kernel->cpus.items[pinned_cpu].last_ns) < range.to_ns;
}

/* Lost events can make a job look late, but not in time. */
static bool must_wait(struct sv_linux_kernel *kernel, const struct sv_linux_thread *thread,
		      const struct sv_job *job)
{
	return is_late(job) &&
	       sv_linux_may_prove_lost(kernel, thread,
				       (struct sv_range){ job->release_ns, job->end_ns });
}

static void offer(struct sv_linux_kernel *kernel, uint32_t index, const struct sv_job *job)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	if (!thread->jobs_queued && !must_wait(kernel, thread, job))
		give(kernel, thread, job);
	else if (SV_APPEND(kernel->queue, (struct sv_linux_queued_job){ *job, index }))
		thread->jobs_queued++;
	else
		kernel->tracker->out_of_memory = true;
}

void sv_linux_collect_jobs(struct sv_linux_kernel *kernel, uint32_t thread)
{
	for (size_t i = 0; i < kernel->output.jobs.count; i++)
		offer(kernel, thread, &kernel->output.jobs.items[i]);
	kernel->output.jobs.count = 0;
}

void sv_linux_serve_queue(struct sv_linux_kernel *kernel, bool all)
{
	for (; kernel->queue_head < kernel->queue.count; kernel->queue_head++) {
		const struct sv_linux_queued_job *first = &kernel->queue.items[kernel->queue_head];
		struct sv_linux_thread *thread = &kernel->threads.items[first->thread];

		if (!all && must_wait(kernel, thread, &first->job))
			break;
		thread->jobs_queued--;
		give(kernel, thread, &first->job);
	}
	if (kernel->queue_head > kernel->queue.count / 2) {
		SV_DROP_FIRST(kernel->queue, kernel->queue_head);
		kernel->queue_head = 0;
	}
}
