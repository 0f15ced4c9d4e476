#include "linux/sched.h"

#include "linux/jobs.h"
#include "linux/losses.h"
#include "linux/wakers.h"

enum {
	MOST_DEFERRED = 256
};

static void add_event_now(struct sv_linux_kernel *kernel, uint32_t index,
			  enum sv_thread_event_kind kind)
{
	sv_linux_add_thread_event(
		kernel, index, &(struct sv_thread_event){ kernel->tracker->now_ns, .kind = kind });
}

/* A job may end at an event of a running thread, so the slice does. */
static void add_running_event(struct sv_linux_kernel *kernel, uint32_t index,
			      struct sv_thread_event event)
{
	struct sv_tracker *tracker = kernel->tracker;
	const struct sv_linux_thread *thread = &kernel->threads.items[index];
	const int64_t now_ns = tracker->now_ns;

	if (sv_linux_wants_jobs(kernel, index) && !thread->exited) {
		sv_tracker_time(tracker, sv_max(event.time_ns, thread->inference.finder.latest_ns));
		sv_tracker_run_on(tracker, thread->task, SV_NO_JOB);
		sv_tracker_time(tracker, now_ns);
	}
	sv_linux_add_thread_event(kernel, index, &event);
}

void sv_linux_call(struct sv_linux_kernel *kernel, uint32_t thread, enum sv_linux_event_kind call)
{
	const bool yields = call == SV_LINUX_SCHED_YIELD;

	sv_linux_flush_waking(kernel, thread, kernel->threads.items[thread].cpu);
	add_running_event(kernel, thread,
			  (struct sv_thread_event){ kernel->tracker->now_ns,
						    .kind = yields ? SV_THREAD_CALLS_YIELD
								   : SV_THREAD_CALLS_SLEEP });
}

void sv_linux_timer_event(struct sv_linux_kernel *kernel, uint32_t cpu, uint32_t writer,
			  const struct sv_linux_event *event)
{
	struct sv_thread_event shown;

	if (!sv_linux_take_timer(kernel, cpu, writer, event, &shown))
		return;
	add_running_event(kernel, writer, shown);
	if (shown.kind == SV_THREAD_WOKEN)
		kernel->threads.items[writer].last_woken_ns = shown.time_ns;
}

void sv_linux_run_deferred(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_cpu *cpu = &kernel->cpus.items[index];

	for (size_t i = 0; i < cpu->deferred.count; i++) {
		const struct sv_linux_deferred *deferred = &cpu->deferred.items[i];

		if (deferred->is_latency)
			sv_tracker_sample(
				kernel->tracker,
				&(struct sv_sample){ deferred->wakeup.time_ns,
						     SV_SAMPLE_WAKEUP_LATENCY,
						     kernel->threads.items[deferred->thread].task,
						     .duration_ns = deferred->latency_ns });
		else if (cpu->thread == deferred->thread)
			add_running_event(kernel, deferred->thread, deferred->wakeup);
	}
	cpu->deferred.count = 0;
}

/* A processor that stays silent for very long is taken not to be traced. */
static void add_deferred(struct sv_linux_kernel *kernel, uint32_t index,
			 struct sv_linux_deferred deferred)
{
	if (kernel->cpus.items[index].deferred.count == MOST_DEFERRED)
		sv_linux_run_deferred(kernel, index);
	if (!SV_APPEND(kernel->cpus.items[index].deferred, deferred))
		kernel->tracker->out_of_memory = true;
}

/* Ends the thread's pending wake-up at the tracker's time. `cpu` logged the event in hand. */
static void wake_up(struct sv_linux_kernel *kernel, uint32_t index, uint32_t cpu)
{
	struct sv_tracker *tracker = kernel->tracker;
	struct sv_linux_thread *thread = &kernel->threads.items[index];
	struct sv_thread_event wakeup = thread->waking;

	wakeup.delay_ns = (uint32_t)sv_min(tracker->now_ns - wakeup.time_ns, UINT32_MAX);
	if (thread->cpu == SV_NONE)
		sv_linux_add_thread_event(kernel, index, &wakeup);
	else if (thread->cpu == cpu)
		add_running_event(kernel, index, wakeup);
	else
		add_deferred(kernel, thread->cpu,
			     (struct sv_linux_deferred){ index, .wakeup = wakeup });
	if (kernel->chains.count)
		sv_linux_hand_over(kernel, index);
	thread->waking.time_ns = SV_UNKNOWN;
	thread->last_woken_ns = tracker->now_ns;
	if (!thread->seen) {
		sv_tracker_counter_since(tracker, kernel->start_ns, SV_COUNTER_BLOCKED,
					 thread->task, SV_BLOCKED);
		sv_tracker_block(tracker, thread->task, SV_BLOCKED);
		thread->seen = thread->asleep = true;
	}
	if (thread->asleep) {
		sv_tracker_wake(tracker, thread->task, thread->waker_task);
		if (thread->timer_task != SV_NONE)
			sv_tracker_point_event(tracker, SV_POINT_DEFERRED_TIMER, thread->task,
					       thread->timer_task);
		thread->asleep = false;
		thread->woken_ns = tracker->now_ns;
	}
}

void sv_linux_flush_waking(struct sv_linux_kernel *kernel, uint32_t index, uint32_t cpu)
{
	const struct sv_linux_thread *thread = &kernel->threads.items[index];
	const int64_t now_ns = kernel->tracker->now_ns;

	if (thread->waking.time_ns == SV_UNKNOWN || kernel->counts.wakeups)
		return;
	sv_tracker_time(kernel->tracker, thread->waking.time_ns);
	wake_up(kernel, index, cpu);
	sv_tracker_time(kernel->tracker, now_ns);
}

/* The thread shows up again, so what it did on a processor that is not traced stays unknown. */
static void leave_silent_cpu(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	if (sv_linux_is_unrecorded(kernel, thread)) {
		sv_linux_flush_waking(kernel, index, SV_NONE);
		sv_linux_note_unrecorded(kernel, thread);
		if (thread->seen)
			sv_linux_add_thread_event(
				kernel, index,
				&(struct sv_thread_event){ thread->inference.finder.latest_ns,
							   .kind = SV_THREAD_LOST });
		sv_tracker_ready(kernel->tracker, thread->task);
		sv_tracker_counter(kernel->tracker, SV_COUNTER_BLOCKED, thread->task,
				   SV_NOT_BLOCKED);
		thread->seen = true;
		thread->asleep = thread->blocked = false;
		thread->woken_ns = SV_UNKNOWN;
	} else {
		sv_linux_doubt_silent_cpu(kernel, thread);
	}
	thread->silent_cpu = -1;
}

/* The thread is put on the run queue of the processor with that id. */
static inline void enqueue(struct sv_linux_kernel *kernel, uint32_t index, int64_t id)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	if (id < 0 || id == thread->silent_cpu || thread->cpu != SV_NONE)
		return;
	if (thread->silent_cpu >= 0)
		leave_silent_cpu(kernel, index);
	if (sv_linux_is_silent(kernel, id)) {
		thread->silent_cpu = id;
		thread->queued_ns = kernel->tracker->now_ns;
	}
}

void sv_linux_migrate(struct sv_linux_kernel *kernel, const struct sv_linux_migration *migration)
{
	const uint32_t index = sv_idmap_find(&kernel->thread_ids, migration->tid);

	if (index != SV_NONE)
		enqueue(kernel, index, migration->dest_cpu);
}

static inline void set_priority(struct sv_tracker *tracker, struct sv_linux_thread *thread,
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
	thread->inference.lookahead.is_normal = !thread->real_time;
}

/* Sets *index to the task's thread, or to SV_NONE for the idle task or one that is unknown. */
static inline bool find_task(struct sv_linux_kernel *kernel, const struct sv_linux_task *task,
			     uint32_t *index, struct sv_error *error)
{
	*index = task->tid > 0 ? sv_linux_thread(kernel, task->tid, error) : SV_NONE;
	if (*index == SV_NONE)
		return task->tid <= 0;
	return !task->comm.length || sv_linux_name_thread(kernel, &kernel->threads.items[*index],
							  task->comm, true, error);
}

bool sv_linux_inherit(struct sv_linux_kernel *kernel, const struct sv_linux_pi_setprio *change,
		      struct sv_error *error)
{
	uint32_t index;

	if (!find_task(kernel, &change->task, &index, error))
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
	sv_tracker_time(tracker, sv_max(cpu->last_ns,
					kernel->threads.items[index].inference.finder.latest_ns));
	vacate(kernel, cpu);
	add_event_now(kernel, index, SV_THREAD_LOST);
	sv_tracker_time(tracker, now_ns);
}

/* The thread turns out to be on this processor, where the trace did not show it arriving. */
static void find_running(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	if (thread->cpu != SV_NONE)
		sv_linux_lose_track(kernel, &kernel->cpus.items[thread->cpu]);
	else if (thread->seen)
		add_event_now(kernel, index, SV_THREAD_LOST);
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
	sv_linux_add_thread_event(
		kernel, index,
		&(struct sv_thread_event){ time_ns, SV_THREAD_RUNS, .cpu = cpu->processor });
}

static void preempt(struct sv_linux_kernel *kernel, const struct sv_linux_cpu *cpu, uint32_t index,
		    bool expected, const struct sv_linux_switch *change)
{
	struct sv_tracker *tracker = kernel->tracker;
	const uint32_t task = kernel->threads.items[index].task;

	if (expected)
		sv_tracker_stop(tracker, task, SV_STOP_PREEMPTED);
	else
		sv_tracker_point_event(tracker, SV_POINT_PREEMPTION, task, cpu->processor);
	sv_linux_add_thread_event(
		kernel, index,
		&(struct sv_thread_event){
			tracker->now_ns,
			gives_way(change) ? SV_THREAD_THROTTLED : SV_THREAD_PREEMPTED,
			.has_budget = change->prev.prio == SV_LINUX_DEADLINE_PRIO });
}

static void switch_out(struct sv_linux_kernel *kernel, const struct sv_linux_cpu *cpu,
		       uint32_t index, bool expected, const struct sv_linux_switch *change)
{
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	set_priority(kernel->tracker, thread, change->prev.prio);
	/* A processor's first switch shows who has held it since switches were first recorded. */
	if (!thread->seen && !cpu->known && !cpu->gaps.list.count &&
	    !kernel->options.may_start_late)
		add_run(kernel, index, cpu, kernel->first_switch_ns);
	if (!expected) {
		leave_silent_cpu(kernel, index);
		find_running(kernel, index);
	}
	thread->seen = true;
	thread->left_ns = kernel->tracker->now_ns;
	if (change->prev_state == SV_LINUX_RUNNABLE) {
		preempt(kernel, cpu, index, expected, change);
		return;
	}
	thread->asleep = true;
	thread->blocked = change->prev_state == SV_LINUX_UNINTERRUPTIBLE;
	sv_tracker_block(kernel->tracker, thread->task,
			 thread->blocked ? SV_BLOCKED_UNINTERRUPTIBLY : SV_BLOCKED);
	if (change->prev_state == SV_LINUX_DEAD) {
		thread->dead = true;
		sv_linux_exit(kernel, index);
	}
	if (change->prev_state == SV_LINUX_INTERRUPTIBLE && !thread->has_slept) {
		thread->has_slept = true;
		thread->only_cpu = SV_NONE;
		thread->roams = false;
	}
	add_event_now(kernel, index, thread->blocked ? SV_THREAD_BLOCKS : SV_THREAD_SLEEPS);
}

/* The dispatch that ended the thread's latency may be among events that were lost: here, or on the
 * processor that it was woken for, which may not be traced at all. Then the tracker is not to
 * measure it. */
static void check_latency(struct sv_linux_kernel *kernel, uint32_t index,
			  const struct sv_linux_cpu *cpu)
{
	const struct sv_linux_thread *thread = &kernel->threads.items[index];
	const int64_t now_ns = kernel->tracker->now_ns;
	const uint32_t target = thread->woken_for_cpu == cpu->id
					? SV_NONE
					: sv_idmap_find(&kernel->cpu_ids, thread->woken_for_cpu);
	const struct sv_linux_cpu *other = target == SV_NONE ? cpu : &kernel->cpus.items[target];

	if (sv_linux_woken_for_unnamed(kernel, thread) ||
	    sv_linux_lost_since(cpu, thread->woken_ns) ||
	    sv_linux_lost_since(other, thread->woken_ns)) {
		sv_tracker_ready(kernel->tracker, thread->task);
	} else if (other != cpu) {
		sv_tracker_ready(kernel->tracker, thread->task);
		add_deferred(kernel, target,
			     (struct sv_linux_deferred){ index, true, now_ns - thread->woken_ns,
							 .wakeup.time_ns = now_ns });
	}
}

static void switch_in(struct sv_linux_kernel *kernel, uint32_t cpu_index, uint32_t index,
		      int64_t priority)
{
	struct sv_linux_cpu *cpu = &kernel->cpus.items[cpu_index];
	struct sv_linux_thread *thread = &kernel->threads.items[index];

	set_priority(kernel->tracker, thread, priority);
	if (thread->dead)
		thread->dead = thread->exited = thread->asleep = false;
	if (thread->silent_cpu >= 0)
		leave_silent_cpu(kernel, index);
	if (thread->cpu != SV_NONE)
		find_running(kernel, index);
	thread->unseen_wakeups += thread->asleep;
	if (thread->asleep)
		sv_linux_add_thread_event(
			kernel, index,
			&(struct sv_thread_event){ kernel->tracker->now_ns, SV_THREAD_WOKEN,
						   .waker = { SV_WAKER_UNKNOWN, SV_NONE },
						   .expiry_ns = SV_UNKNOWN });
	if (thread->woken_ns != SV_UNKNOWN)
		check_latency(kernel, index, cpu);
	sv_tracker_run(kernel->tracker, thread->task, cpu->processor, SV_NO_JOB);
	thread->roams |= thread->only_cpu != SV_NONE && thread->only_cpu != cpu_index;
	thread->only_cpu = thread->cpu = cpu_index;
	thread->seen = true;
	thread->asleep = thread->blocked = false;
	thread->woken_ns = thread->waking.time_ns = SV_UNKNOWN;
	cpu->thread = index;
	add_run(kernel, index, cpu, kernel->tracker->now_ns);
}

bool sv_linux_switch(struct sv_linux_kernel *kernel, uint32_t cpu_index,
		     const struct sv_linux_event *event, struct sv_error *error)
{
	const struct sv_linux_switch *change = &event->sched_switch;
	struct sv_linux_cpu *cpu = &kernel->cpus.items[cpu_index];
	uint32_t previous, next;

	if (!find_task(kernel, &change->prev, &previous, error) ||
	    !find_task(kernel, &change->next, &next, error))
		return false;

	const bool expected = previous == cpu->thread;

	if (previous != SV_NONE)
		sv_linux_flush_waking(kernel, previous, cpu_index);
	if (next != SV_NONE)
		sv_linux_flush_waking(kernel, next, cpu_index);
	if (!kernel->counts.switches++)
		kernel->first_switch_ns = kernel->tracker->now_ns;
	kernel->counts.unexpected_switches += !expected && cpu->known;
	if (!expected && cpu->thread != SV_NONE) {
		kernel->threads.items[cpu->thread].events_missing = true;
		sv_linux_lose_track(kernel, cpu);
	}
	vacate(kernel, cpu);
	if (previous != SV_NONE)
		switch_out(kernel, cpu, previous, expected, change);
	if (kernel->chains.count && previous != SV_NONE &&
	    change->prev_state == SV_LINUX_INTERRUPTIBLE)
		sv_linux_hand_over_unseen(kernel, previous, event->position);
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

bool sv_linux_wake(struct sv_linux_kernel *kernel, uint32_t cpu, uint32_t writer,
		   const struct sv_linux_event *event, struct sv_error *error)
{
	uint32_t index;

	if (!find_task(kernel, &event->wakeup.task, &index, error))
		return false;
	if (index == SV_NONE)
		return true;

	struct sv_linux_thread *thread = &kernel->threads.items[index];

	set_priority(kernel->tracker, thread, event->wakeup.task.prio);
	/* The processor that sched_waking names is only the thread's last. */
	if (event->kind != SV_LINUX_WAKING)
		enqueue(kernel, index, event->wakeup.target_cpu);
	if (event->kind == SV_LINUX_WAKEUP_NEW) {
		if (!thread->seen)
			sv_tracker_counter_since(kernel->tracker, kernel->start_ns,
						 SV_COUNTER_BLOCKED, thread->task, SV_BLOCKED);
		sv_tracker_block(kernel->tracker, thread->task, SV_BLOCKED);
		sv_tracker_ready(kernel->tracker, thread->task);
		thread->seen = true;
		thread->asleep = thread->dead = thread->exited = false;
		sv_inference_start_up(&thread->inference);
		return true;
	}
	*(event->kind == SV_LINUX_WAKING ? &kernel->counts.wakings : &kernel->counts.wakeups) += 1;
	if (event->kind == SV_LINUX_WAKING)
		sv_linux_flush_waking(kernel, index, cpu);
	if (event->kind == SV_LINUX_WAKING || thread->waking.time_ns == SV_UNKNOWN)
		sv_linux_begin_wakeup(kernel, index, cpu, writer, event);
	if (thread->asleep || !thread->seen)
		thread->woken_for_cpu = event->wakeup.target_cpu;
	if (event->kind == SV_LINUX_WAKEUP)
		wake_up(kernel, index, cpu);
	return true;
}
