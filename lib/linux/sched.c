#include "linux/sched.h"

#include "linux/history.h"
#include "linux/losses.h"

#include <string.h>

enum {
	MOST_DEFERRED = 256
};

static void add_step(struct sv_linux_kernel *kernel, uint32_t index, struct sv_jobs_event step)
{
	if (kernel->threads.items[index].has_slept)
		sv_linux_add_step(kernel, index, step);
}

static void add_step_now(struct sv_linux_kernel *kernel, uint32_t index,
			 enum sv_jobs_event_kind kind)
{
	add_step(kernel, index,
		 (struct sv_jobs_event){ kernel->tracker->now_ns, .kind = kind,
					 .waker = SV_JOBS_BY_EITHER });
}

/* A job may end at such an step, so the slice does. */
static void add_running_step(struct sv_linux_kernel *kernel, uint32_t index,
			     struct sv_jobs_event step)
{
	struct sv_tracker *tracker = kernel->tracker;
	const struct sv_linux_thread *thread = &kernel->threads.items[index];
	const int64_t now_ns = tracker->now_ns;

	if (thread->history.inference && !thread->history.ended) {
		sv_tracker_time(tracker, sv_max(step.time_ns, thread->history.acted_ns));
		sv_tracker_run_on(tracker, thread->task, SV_NO_JOB);
		sv_tracker_time(tracker, now_ns);
	}
	add_step(kernel, index, step);
}

void sv_linux_call(struct sv_linux_kernel *kernel, uint32_t thread)
{
	sv_linux_flush_waking(kernel, thread, kernel->threads.items[thread].cpu);
	add_running_step(kernel, thread,
			 (struct sv_jobs_event){ kernel->tracker->now_ns, .kind = SV_JOBS_CALLED });
}

void sv_linux_meet_deferred(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_cpu *cpu = &kernel->cpus.items[index];

	for (size_t i = 0; i < cpu->deferred.count; i++) {
		const struct sv_linux_deferred *deferred = &cpu->deferred.items[i];

		if (deferred->is_latency)
			sv_tracker_sample(kernel->tracker,
					  &(struct sv_sample){
						  deferred->step.time_ns, SV_SAMPLE_WAKEUP_LATENCY,
						  kernel->threads.items[deferred->thread].task,
						  .duration_ns = deferred->latency_ns });
		else if (cpu->thread == deferred->thread)
			add_running_step(kernel, deferred->thread, deferred->step);
	}
	cpu->deferred.count = 0;
}

/* A processor that stays silent for very long is taken not to be traced. */
static void add_deferred(struct sv_linux_kernel *kernel, uint32_t index,
			 struct sv_linux_deferred deferred)
{
	if (kernel->cpus.items[index].deferred.count == MOST_DEFERRED)
		sv_linux_meet_deferred(kernel, index);
	if (!SV_APPEND(kernel->cpus.items[index].deferred, deferred))
		kernel->tracker->out_of_memory = true;
}

/* Ends the thread's pending wake-up at the tracker's time. `cpu` logged the event in hand. */
static void wake_up(struct sv_linux_kernel *kernel, uint32_t index, uint32_t cpu)
{
	struct sv_tracker *tracker = kernel->tracker;
	struct sv_linux_thread *thread = &kernel->threads.items[index];
	const struct sv_jobs_event step = {
		thread->waking_ns,
		.delay_ns = (uint32_t)sv_min(tracker->now_ns - thread->waking_ns, UINT32_MAX),
		.kind = SV_JOBS_WOKEN,
		.waker = thread->waker_kind,
	};

	if (thread->cpu == SV_NONE)
		add_step(kernel, index, step);
	else if (thread->cpu == cpu)
		add_running_step(kernel, index, step);
	else
		add_deferred(kernel, thread->cpu,
			     (struct sv_linux_deferred){ index, .step = step });
	thread->waking_ns = SV_UNKNOWN;
	thread->wakeups++;
	if (!thread->seen) {
		sv_tracker_counter_since(tracker, kernel->start_ns, SV_COUNTER_BLOCKED,
					 thread->task, 1);
		sv_tracker_block(tracker, thread->task);
		thread->seen = thread->asleep = true;
	}
	if (thread->asleep) {
		sv_tracker_wake(tracker, thread->task, thread->waker);
		thread->asleep = false;
		thread->woken_ns = tracker->now_ns;
	}
}

void sv_linux_flush_waking(struct sv_linux_kernel *kernel, uint32_t index, uint32_t cpu)
{
	const struct sv_linux_thread *thread = &kernel->threads.items[index];
	const int64_t now_ns = kernel->tracker->now_ns;

	if (thread->waking_ns == SV_UNKNOWN)
		return;
	sv_tracker_time(kernel->tracker, thread->waking_ns);
	wake_up(kernel, index, cpu);
	sv_tracker_time(kernel->tracker, now_ns);
}

static void set_priority(struct sv_tracker *tracker, struct sv_linux_thread *thread,
			 int64_t priority)
{
	if (priority == thread->priority || priority == SV_UNKNOWN)
		return;
	thread->priority = priority;
	sv_tracker_counter(tracker, SV_COUNTER_PRIORITY, thread->task, (double)priority);
	if (thread->boosted && priority >= thread->own_priority) {
		thread->boosted = false;
		sv_tracker_counter(tracker, SV_COUNTER_BOOSTED, thread->task, 0);
	}
	thread->real_time |= !thread->boosted && priority < SV_LINUX_FIRST_NORMAL_PRIO;
}

/* Sets *index to the task's thread, or to SV_NONE for the idle task. */
static bool meet(struct sv_linux_kernel *kernel, const struct sv_linux_task *task, uint32_t *index,
		 struct sv_error *error)
{
	*index = task->tid ? sv_linux_thread(kernel, task->tid, error) : SV_NONE;
	if (*index == SV_NONE)
		return !task->tid;
	kernel->threads.items[*index].last_ns = kernel->tracker->now_ns;
	return sv_linux_name_thread(kernel, &kernel->threads.items[*index], task->comm, error);
}

bool sv_linux_inherit(struct sv_linux_kernel *kernel, const struct sv_linux_pi_setprio *change,
		      struct sv_error *error)
{
	uint32_t index;

	if (!meet(kernel, &change->task, &index, error))
		return false;
	if (index == SV_NONE)
		return true;

	struct sv_linux_thread *thread = &kernel->threads.items[index];

	if (!thread->boosted && change->task.prio < change->old_prio) {
		thread->boosted = true;
		thread->own_priority = change->old_prio;
		sv_tracker_counter(kernel->tracker, SV_COUNTER_BOOSTED, thread->task, 1);
	}
	set_priority(kernel->tracker, thread, change->task.prio);
	return true;
}

static void vacate(struct sv_linux_kernel *kernel, struct sv_linux_cpu *cpu)
{
	if (cpu->thread == SV_NONE)
		return;

	struct sv_linux_thread *thread = &kernel->threads.items[cpu->thread];

	thread->ran_ns += kernel->tracker->now_ns - cpu->switched_ns;
	thread->cpu = cpu->thread = SV_NONE;
	sv_tracker_idle(kernel->tracker, cpu->processor);
}

void sv_linux_lose_track(struct sv_linux_kernel *kernel, struct sv_linux_cpu *cpu)
{
	struct sv_tracker *tracker = kernel->tracker;
	const int64_t now_ns = tracker->now_ns;
	const uint32_t index = cpu->thread;

	if (index == SV_NONE)
		return;
	cpu->touched_ns = kernel->threads.items[index].last_ns = now_ns;
	sv_tracker_time(tracker,
			sv_max(cpu->last_ns, kernel->threads.items[index].history.acted_ns));
	vacate(kernel, cpu);
	add_step_now(kernel, index, SV_JOBS_VANISHED);
	sv_tracker_time(tracker, now_ns);
}

/* The thread turns out to be on this processor, where the trace did not show it arriving. */
static void find_running(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	if (thread->cpu != SV_NONE)
		sv_linux_lose_track(kernel, &kernel->cpus.items[thread->cpu]);
	else if (thread->asleep)
		add_step_now(kernel, index, SV_JOBS_VANISHED);
	thread->events_missing |= thread->has_slept;
	thread->asleep = false;
	thread->woken_ns = SV_UNKNOWN;
	sv_tracker_ready(kernel->tracker, thread->task);
}

/* SCHED_DEADLINE gives way to a lesser class only when it yields or its budget is spent.
 * The stopper threads, which outrank it, are recorded at priority 0. */
static bool gives_way(const struct sv_linux_switch *change)
{
	return change->prev.prio == SV_LINUX_DEADLINE_PRIO && change->next.prio > 0;
}

static void add_run(struct sv_linux_kernel *kernel, uint32_t index, const struct sv_linux_cpu *cpu,
		    int64_t time_ns)
{
	add_step(kernel, index,
		 (struct sv_jobs_event){ time_ns, .processor = cpu->processor,
					 .kind = SV_JOBS_RAN });
}

static void switch_out(struct sv_linux_kernel *kernel, const struct sv_linux_cpu *cpu,
		       uint32_t index, bool expected, const struct sv_linux_switch *change)
{
	struct sv_tracker *tracker = kernel->tracker;
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	thread->seen = true;
	set_priority(tracker, thread, change->prev.prio);
	if (!expected)
		find_running(kernel, index);
	if (change->prev_state == SV_LINUX_RUNNABLE) {
		if (expected)
			sv_tracker_stop(tracker, thread->task, SV_STOP_PREEMPTED);
		else
			sv_tracker_point_event(tracker, SV_POINT_PREEMPTION, thread->task,
					       cpu->processor);
		add_step_now(kernel, index, gives_way(change) ? SV_JOBS_YIELDED : SV_JOBS_LEFT);
		return;
	}
	sv_tracker_block(tracker, thread->task);
	thread->asleep = true;
	if (change->prev_state == SV_LINUX_DEAD) {
		thread->dead = true;
		sv_linux_exit(kernel, index);
	}
	if (change->prev_state == SV_LINUX_INTERRUPTIBLE && !thread->has_slept) {
		thread->has_slept = true;
		thread->only_cpu = SV_NONE;
		thread->roams = false;
		/* Its next slice may be a migration from this one. */
		if (expected)
			add_run(kernel, index, cpu, cpu->switched_ns);
	}
	add_step_now(kernel, index,
		     change->prev_state == SV_LINUX_INTERRUPTIBLE ? SV_JOBS_SLEPT
								  : SV_JOBS_STALLED);
}

/* The dispatch that ended the thread's latency may be among events that were lost: here, or on the
 * processor that it was woken for. Then the tracker is not to measure it. */
static void check_latency(struct sv_linux_kernel *kernel, uint32_t index,
			  const struct sv_linux_cpu *cpu)
{
	const struct sv_linux_thread *thread = &kernel->threads.items[index];
	const int64_t now_ns = kernel->tracker->now_ns;
	const uint32_t target = thread->woken_for_cpu == cpu->id
					? SV_NONE
					: sv_idmap_find(&kernel->cpu_ids, thread->woken_for_cpu);
	const struct sv_linux_cpu *other = target == SV_NONE ? cpu : &kernel->cpus.items[target];

	if (sv_linux_lost_since(cpu, thread->woken_ns) ||
	    sv_linux_lost_since(other, thread->woken_ns)) {
		sv_tracker_ready(kernel->tracker, thread->task);
	} else if (other != cpu) {
		sv_tracker_ready(kernel->tracker, thread->task);
		add_deferred(kernel, target,
			     (struct sv_linux_deferred){ index, true, now_ns - thread->woken_ns,
							 .step.time_ns = now_ns });
	}
}

static void switch_in(struct sv_linux_kernel *kernel, uint32_t cpu_index, uint32_t index,
		      int64_t priority)
{
	struct sv_linux_cpu *cpu = &kernel->cpus.items[cpu_index];
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	set_priority(kernel->tracker, thread, priority);
	if (thread->cpu != SV_NONE)
		find_running(kernel, index);
	if (thread->asleep)
		add_step_now(kernel, index, SV_JOBS_WOKEN);
	if (thread->woken_ns != SV_UNKNOWN)
		check_latency(kernel, index, cpu);
	sv_tracker_run(kernel->tracker, thread->task, cpu->processor, SV_NO_JOB);
	thread->id_reused |= thread->dead;
	thread->roams |= thread->only_cpu != SV_NONE && thread->only_cpu != cpu_index;
	thread->only_cpu = thread->cpu = cpu_index;
	thread->seen = true;
	thread->asleep = thread->dead = false;
	thread->woken_ns = thread->waking_ns = SV_UNKNOWN;
	cpu->thread = index;
	add_run(kernel, index, cpu, kernel->tracker->now_ns);
}

bool sv_linux_switch(struct sv_linux_kernel *kernel, uint32_t cpu_index,
		     const struct sv_linux_switch *change, struct sv_error *error)
{
	struct sv_linux_cpu *cpu = &kernel->cpus.items[cpu_index];
	uint32_t previous, next;

	if (!meet(kernel, &change->prev, &previous, error) ||
	    !meet(kernel, &change->next, &next, error))
		return false;

	const bool expected = previous == cpu->thread;

	/* A sched_waking may come while its thread is still on the way to sleep. */
	if (previous != SV_NONE &&
	    (change->prev_state == SV_LINUX_RUNNABLE || !kernel->counts.wakeups))
		sv_linux_flush_waking(kernel, previous, cpu_index);
	if (next != SV_NONE)
		sv_linux_flush_waking(kernel, next, cpu_index);
	kernel->counts.switches++;
	kernel->counts.surprises += !expected && cpu->known;
	if (!expected && cpu->thread != SV_NONE) {
		kernel->threads.items[cpu->thread].events_missing = true;
		sv_linux_lose_track(kernel, cpu);
	}
	vacate(kernel, cpu);
	if (previous != SV_NONE)
		switch_out(kernel, cpu, previous, expected, change);
	if (next != SV_NONE)
		switch_in(kernel, cpu_index, next, change->next.prio);
	/* The idle task is no task here, so a switch to it counts for the thread that leaves. */
	else if (previous != SV_NONE)
		sv_tracker_point_event(kernel->tracker, SV_POINT_DISPATCH,
				       kernel->threads.items[previous].task, cpu->processor);
	cpu->known = true;
	cpu->switched_ns = kernel->tracker->now_ns;
	return true;
}

static bool runs_timers(const struct sv_linux_thread *thread)
{
	return strncmp(thread->name, "ktimer", strlen("ktimer")) == 0 ||
	       strncmp(thread->name, "ksoftirqd/", strlen("ksoftirqd/")) == 0;
}

static void note_waker(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread, uint32_t cpu,
		       uint32_t writer, const struct sv_linux_event *event)
{
	const bool interrupt =
		event->tid == 0 || event->context >= SV_LINUX_IN_SOFTIRQ ||
		sv_tracker_in_interrupt(kernel->tracker, kernel->cpus.items[cpu].processor);

	thread->waking_ns = kernel->tracker->now_ns;
	thread->waker =
		interrupt || writer == SV_NONE ? SV_NONE : kernel->threads.items[writer].task;
	thread->waker_kind = interrupt                              ? SV_JOBS_BY_INTERRUPT
			     : event->context == SV_LINUX_IN_THREAD ? SV_JOBS_BY_THREAD
								    : SV_JOBS_BY_EITHER;
	thread->deferred_wakeups += writer != SV_NONE &&
				    runs_timers(&kernel->threads.items[writer]) &&
				    thread->priority >= SV_LINUX_FIRST_NORMAL_PRIO;
	kernel->counts.unflagged_wakers += thread->waker_kind == SV_JOBS_BY_EITHER;
}

bool sv_linux_wake(struct sv_linux_kernel *kernel, uint32_t cpu, uint32_t writer,
		   const struct sv_linux_event *event, struct sv_error *error)
{
	uint32_t index;

	if (!meet(kernel, &event->wakeup.task, &index, error))
		return false;
	if (index == SV_NONE)
		return true;

	struct sv_linux_thread *thread = &kernel->threads.items[index];

	set_priority(kernel->tracker, thread, event->wakeup.task.prio);
	if (event->kind == SV_LINUX_WAKEUP_NEW) {
		if (!thread->seen)
			sv_tracker_counter_since(kernel->tracker, kernel->start_ns,
						 SV_COUNTER_BLOCKED, thread->task, 1);
		sv_tracker_block(kernel->tracker, thread->task);
		sv_tracker_ready(kernel->tracker, thread->task);
		thread->seen = true;
		thread->asleep = false;
		return true;
	}
	*(event->kind == SV_LINUX_WAKING ? &kernel->counts.wakings : &kernel->counts.wakeups) += 1;
	if (event->kind == SV_LINUX_WAKING)
		sv_linux_flush_waking(kernel, index, cpu);
	if (thread->waking_ns == SV_UNKNOWN)
		note_waker(kernel, thread, cpu, writer, event);
	if (thread->asleep || !thread->seen)
		thread->woken_for_cpu = event->wakeup.target_cpu;
	if (event->kind == SV_LINUX_WAKEUP)
		wake_up(kernel, index, cpu);
	return true;
}
