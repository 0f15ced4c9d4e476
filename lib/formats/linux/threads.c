#include "formats/linux/threads.h"

#include "formats/linux/careers.h"
#include "formats/linux/losses.h"

enum {
	MOST_PROVISOS = 256
};

static void add_act(struct sv_linux_machine *machine, uint32_t index, struct sv_linux_act act)
{
	if (machine->threads.items[index].has_slept)
		sv_linux_add_act(machine, index, act);
}

static void add_act_now(struct sv_linux_machine *machine, uint32_t index,
			enum sv_linux_act_kind kind)
{
	add_act(machine, index,
		(struct sv_linux_act){ machine->tracker->now_ns, .kind = kind,
				       .waker = SV_LINUX_BY_EITHER });
}

/* A job may end at such an act, so the slice does. */
static void add_running_act(struct sv_linux_machine *machine, uint32_t index,
			    struct sv_linux_act act)
{
	struct sv_tracker *tracker = machine->tracker;
	const struct sv_linux_thread *thread = &machine->threads.items[index];
	const int64_t now_ns = tracker->now_ns;

	if (thread->career.study && !thread->career.ended) {
		sv_tracker_time(tracker, sv_max(act.time_ns, thread->career.acted_ns));
		sv_tracker_run_on(tracker, thread->task, SV_NO_JOB);
		sv_tracker_time(tracker, now_ns);
	}
	add_act(machine, index, act);
}

void sv_linux_call(struct sv_linux_machine *machine, uint32_t thread)
{
	add_running_act(machine, thread,
			(struct sv_linux_act){ machine->tracker->now_ns, .kind = SV_LINUX_CALLED });
}

void sv_linux_meet_provisos(struct sv_linux_machine *machine, uint32_t index)
{
	struct sv_linux_cpu *cpu = &machine->cpus.items[index];

	for (size_t i = 0; i < cpu->provisos.count; i++) {
		const struct sv_linux_proviso *proviso = &cpu->provisos.items[i];

		if (proviso->is_latency)
			sv_tracker_sample(
				machine->tracker,
				&(struct sv_sample){ proviso->act.time_ns, SV_SAMPLE_WAKEUP_LATENCY,
						     machine->threads.items[proviso->thread].task,
						     .duration_ns = proviso->latency_ns });
		else if (cpu->thread == proviso->thread)
			add_running_act(machine, proviso->thread, proviso->act);
	}
	cpu->provisos.count = 0;
}

/* A processor that stays silent for very long is taken not to be traced. */
static void add_proviso(struct sv_linux_machine *machine, uint32_t index,
			struct sv_linux_proviso proviso)
{
	if (machine->cpus.items[index].provisos.count == MOST_PROVISOS)
		sv_linux_meet_provisos(machine, index);
	if (!SV_APPEND(machine->cpus.items[index].provisos, proviso))
		machine->tracker->out_of_memory = true;
}

static void set_priority(struct sv_tracker *tracker, struct sv_linux_thread *thread,
			 int64_t priority)
{
	if (priority == thread->priority)
		return;
	thread->priority = priority;
	sv_tracker_counter(tracker, SV_COUNTER_PRIORITY, thread->task, (double)priority);
	if (thread->boosted && priority >= thread->own_priority) {
		thread->boosted = false;
		sv_tracker_counter(tracker, SV_COUNTER_BOOSTED, thread->task, 0);
	}
	thread->real_time |= !thread->boosted && priority < SV_LINUX_FIRST_NORMAL_PRIORITY;
}

/* Sets *index to the party's thread, or to SV_NONE for the idle task. */
static bool meet(struct sv_linux_machine *machine, const struct sv_linux_party *party,
		 uint32_t *index, struct sv_error *error)
{
	*index = party->tid ? sv_linux_thread(machine, party->tid, error) : SV_NONE;
	if (*index == SV_NONE)
		return !party->tid;
	machine->threads.items[*index].last_ns = machine->tracker->now_ns;
	return sv_linux_name_thread(machine, &machine->threads.items[*index], party->comm, error);
}

bool sv_linux_inherit(struct sv_linux_machine *machine, const struct sv_linux_line *line,
		      struct sv_error *error)
{
	uint32_t index;

	if (!meet(machine, &line->subject, &index, error))
		return false;
	if (index == SV_NONE)
		return true;

	struct sv_linux_thread *thread = &machine->threads.items[index];

	if (!thread->boosted && line->subject.priority < line->value) {
		thread->boosted = true;
		thread->own_priority = line->value;
		sv_tracker_counter(machine->tracker, SV_COUNTER_BOOSTED, thread->task, 1);
	}
	set_priority(machine->tracker, thread, line->subject.priority);
	return true;
}

static void vacate(struct sv_linux_machine *machine, struct sv_linux_cpu *cpu)
{
	if (cpu->thread == SV_NONE)
		return;

	struct sv_linux_thread *thread = &machine->threads.items[cpu->thread];

	thread->ran_ns += machine->tracker->now_ns - cpu->switched_ns;
	thread->cpu = cpu->thread = SV_NONE;
	sv_tracker_idle(machine->tracker, cpu->processor);
}

void sv_linux_lose_track(struct sv_linux_machine *machine, struct sv_linux_cpu *cpu)
{
	struct sv_tracker *tracker = machine->tracker;
	const int64_t now_ns = tracker->now_ns;
	const uint32_t index = cpu->thread;

	if (index == SV_NONE)
		return;
	cpu->touched_ns = machine->threads.items[index].last_ns = now_ns;
	sv_tracker_time(tracker,
			sv_max(cpu->last_ns, machine->threads.items[index].career.acted_ns));
	vacate(machine, cpu);
	add_act_now(machine, index, SV_LINUX_VANISHED);
	sv_tracker_time(tracker, now_ns);
}

/* The thread turns out to be on this processor, where the trace did not show it arriving. */
static void find_running(struct sv_linux_machine *machine, uint32_t index)
{
	struct sv_linux_thread *thread = &machine->threads.items[index];

	if (thread->cpu != SV_NONE)
		sv_linux_lose_track(machine, &machine->cpus.items[thread->cpu]);
	else if (thread->asleep)
		add_act_now(machine, index, SV_LINUX_VANISHED);
	thread->events_missing |= thread->has_slept;
	thread->asleep = false;
	thread->woken_ns = SV_UNKNOWN;
	sv_tracker_ready(machine->tracker, thread->task);
}

/* SCHED_DEADLINE gives way to a lesser class only when it yields or its budget is spent.
 * The stopper threads, which outrank it, are recorded at priority 0. */
static bool gives_way(const struct sv_linux_line *line)
{
	return line->subject.priority == SV_LINUX_DEADLINE_PRIORITY && line->next.priority > 0;
}

static void add_run(struct sv_linux_machine *machine, uint32_t index,
		    const struct sv_linux_cpu *cpu, int64_t time_ns)
{
	add_act(machine, index,
		(struct sv_linux_act){ time_ns, .processor = cpu->processor,
				       .kind = SV_LINUX_RAN });
}

static void switch_out(struct sv_linux_machine *machine, const struct sv_linux_cpu *cpu,
		       uint32_t index, bool expected, const struct sv_linux_line *line)
{
	struct sv_tracker *tracker = machine->tracker;
	struct sv_linux_thread *thread = &machine->threads.items[index];

	thread->seen = true;
	set_priority(tracker, thread, line->subject.priority);
	if (!expected)
		find_running(machine, index);
	if (line->state == SV_LINUX_RUNNABLE) {
		if (expected)
			sv_tracker_stop(tracker, thread->task, SV_STOP_PREEMPTED);
		else
			sv_tracker_point_event(tracker, SV_POINT_PREEMPTION, thread->task,
					       cpu->processor);
		add_act_now(machine, index, gives_way(line) ? SV_LINUX_YIELDED : SV_LINUX_LEFT);
		return;
	}
	sv_tracker_block(tracker, thread->task);
	thread->asleep = true;
	if (line->state == SV_LINUX_DEAD) {
		thread->dead = true;
		sv_linux_exit(machine, index);
	}
	if (line->state == SV_LINUX_SLEEPING && !thread->has_slept) {
		thread->has_slept = true;
		thread->only_cpu = SV_NONE;
		thread->roams = false;
		/* Its next slice may be a migration from this one. */
		if (expected)
			add_run(machine, index, cpu, cpu->switched_ns);
	}
	add_act_now(machine, index,
		    line->state == SV_LINUX_SLEEPING ? SV_LINUX_SLEPT : SV_LINUX_STALLED);
}

/* The dispatch that ended the thread's latency may be among events that were lost: here, or on the
 * processor that it was woken for. Then the tracker is not to measure it. */
static void check_latency(struct sv_linux_machine *machine, uint32_t index,
			  const struct sv_linux_cpu *cpu)
{
	const struct sv_linux_thread *thread = &machine->threads.items[index];
	const int64_t now_ns = machine->tracker->now_ns;
	const uint32_t target = thread->woken_for_cpu == cpu->id
					? SV_NONE
					: sv_idmap_find(&machine->cpu_ids, thread->woken_for_cpu);
	const struct sv_linux_cpu *other = target == SV_NONE ? cpu : &machine->cpus.items[target];

	if (sv_linux_lost_since(cpu, thread->woken_ns) ||
	    sv_linux_lost_since(other, thread->woken_ns)) {
		sv_tracker_ready(machine->tracker, thread->task);
	} else if (other != cpu) {
		sv_tracker_ready(machine->tracker, thread->task);
		add_proviso(machine, target,
			    (struct sv_linux_proviso){ index, true, now_ns - thread->woken_ns,
						       .act.time_ns = now_ns });
	}
}

static void switch_in(struct sv_linux_machine *machine, uint32_t cpu_index, uint32_t index,
		      int64_t priority)
{
	struct sv_linux_cpu *cpu = &machine->cpus.items[cpu_index];
	struct sv_linux_thread *thread = &machine->threads.items[index];

	set_priority(machine->tracker, thread, priority);
	if (thread->cpu != SV_NONE)
		find_running(machine, index);
	if (thread->asleep)
		add_act_now(machine, index, SV_LINUX_WOKEN);
	if (thread->woken_ns != SV_UNKNOWN)
		check_latency(machine, index, cpu);
	sv_tracker_run(machine->tracker, thread->task, cpu->processor, SV_NO_JOB);
	thread->id_reused |= thread->dead;
	thread->roams |= thread->only_cpu != SV_NONE && thread->only_cpu != cpu_index;
	thread->only_cpu = thread->cpu = cpu_index;
	thread->seen = true;
	thread->asleep = thread->dead = thread->woken_by_waking = false;
	thread->woken_ns = thread->waking_ns = SV_UNKNOWN;
	cpu->thread = index;
	add_run(machine, index, cpu, machine->tracker->now_ns);
}

bool sv_linux_switch(struct sv_linux_machine *machine, uint32_t cpu_index,
		     const struct sv_linux_line *line, struct sv_error *error)
{
	struct sv_linux_cpu *cpu = &machine->cpus.items[cpu_index];
	uint32_t previous, next;

	if (!meet(machine, &line->subject, &previous, error) ||
	    !meet(machine, &line->next, &next, error))
		return false;

	const bool expected = previous == cpu->thread;

	machine->counts.switches++;
	machine->counts.surprises += !expected && cpu->known;
	if (!expected && cpu->thread != SV_NONE) {
		machine->threads.items[cpu->thread].events_missing = true;
		sv_linux_lose_track(machine, cpu);
	}
	vacate(machine, cpu);
	if (previous != SV_NONE)
		switch_out(machine, cpu, previous, expected, line);
	if (next != SV_NONE)
		switch_in(machine, cpu_index, next, line->next.priority);
	/* The idle task is no task here, so a switch to it counts for the thread that leaves. */
	else if (previous != SV_NONE)
		sv_tracker_point_event(machine->tracker, SV_POINT_DISPATCH,
				       machine->threads.items[previous].task, cpu->processor);
	cpu->known = true;
	cpu->switched_ns = machine->tracker->now_ns;
	return true;
}

static bool runs_timers(const struct sv_linux_thread *thread)
{
	return sv_linux_take(thread->name, "ktimer") || sv_linux_take(thread->name, "ksoftirqd/");
}

static void note_waker(struct sv_linux_machine *machine, struct sv_linux_thread *thread,
		       uint32_t cpu, uint32_t writer, const struct sv_linux_line *line)
{
	const bool interrupt = line->tid == 0 || sv_linux_flags_interrupt(line->flags) ||
			       machine->cpus.items[cpu].interrupt_depth > 0;

	thread->waking_ns = machine->tracker->now_ns;
	thread->waker =
		interrupt || writer == SV_NONE ? SV_NONE : machine->threads.items[writer].task;
	thread->waker_kind = interrupt            ? SV_LINUX_BY_INTERRUPT
			     : line->flags.length ? SV_LINUX_BY_THREAD
						  : SV_LINUX_BY_EITHER;
	thread->deferred_wakeups += writer != SV_NONE &&
				    runs_timers(&machine->threads.items[writer]) &&
				    thread->priority >= SV_LINUX_FIRST_NORMAL_PRIORITY;
	machine->counts.unflagged_wakers += thread->waker_kind == SV_LINUX_BY_EITHER;
}

static void wake_up(struct sv_linux_machine *machine, uint32_t index, uint32_t cpu,
		    int64_t target_cpu)
{
	struct sv_tracker *tracker = machine->tracker;
	struct sv_linux_thread *thread = &machine->threads.items[index];
	const struct sv_linux_act act = {
		thread->waking_ns,
		.delay_ns = (uint32_t)sv_min(tracker->now_ns - thread->waking_ns, UINT32_MAX),
		.kind = SV_LINUX_WOKEN,
		.waker = thread->waker_kind,
	};

	if (thread->cpu == SV_NONE)
		add_act(machine, index, act);
	else if (thread->cpu == cpu)
		add_running_act(machine, index, act);
	else
		add_proviso(machine, thread->cpu, (struct sv_linux_proviso){ index, .act = act });
	thread->waking_ns = SV_UNKNOWN;
	thread->wakeups++;
	if (!thread->seen) {
		sv_tracker_counter_since(tracker, machine->start_ns, SV_COUNTER_BLOCKED,
					 thread->task, 1);
		sv_tracker_block(tracker, thread->task);
		thread->seen = thread->asleep = true;
	}
	if (thread->asleep) {
		sv_tracker_wake(tracker, thread->task, thread->waker);
		thread->asleep = false;
		thread->woken_ns = tracker->now_ns;
		thread->woken_for_cpu = target_cpu;
	}
}

bool sv_linux_wake(struct sv_linux_machine *machine, uint32_t cpu, uint32_t writer,
		   const struct sv_linux_line *line, struct sv_error *error)
{
	uint32_t index;

	if (!meet(machine, &line->subject, &index, error))
		return false;
	if (index == SV_NONE)
		return true;

	struct sv_linux_thread *thread = &machine->threads.items[index];

	set_priority(machine->tracker, thread, line->subject.priority);
	if (line->kind == SV_LINUX_BIRTH) {
		if (!thread->seen)
			sv_tracker_counter_since(machine->tracker, machine->start_ns,
						 SV_COUNTER_BLOCKED, thread->task, 1);
		sv_tracker_block(machine->tracker, thread->task);
		sv_tracker_ready(machine->tracker, thread->task);
		thread->seen = true;
		thread->asleep = false;
		return true;
	}
	*(line->kind == SV_LINUX_WAKING ? &machine->counts.wakings : &machine->counts.wakeups) += 1;
	/* Recording of sched_wakeup has begun, between the two lines of one wake-up. */
	if (line->kind == SV_LINUX_WAKEUP && thread->woken_by_waking) {
		machine->wakes_by_waking = thread->woken_by_waking = false;
		return true;
	}
	machine->wakes_by_waking &= line->kind == SV_LINUX_WAKING;
	thread->woken_by_waking = machine->wakes_by_waking;
	if (line->kind == SV_LINUX_WAKING || thread->waking_ns == SV_UNKNOWN)
		note_waker(machine, thread, cpu, writer, line);
	if (line->kind == SV_LINUX_WAKEUP || machine->wakes_by_waking)
		wake_up(machine, index, cpu, line->target_cpu);
	return true;
}
