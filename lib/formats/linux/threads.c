#include "formats/linux/threads.h"

#include "formats/linux/agenda.h"

enum {
	/* With no jobs to find, a history serves only to show a period. */
	ACTS_FOR_A_PERIOD = 1 << 15,
};

static void add_act(struct sv_linux_machine *machine, struct sv_linux_thread *thread,
		    struct sv_linux_act act)
{
	struct sv_linux_history *history = &thread->history;
	const size_t count = history->acts.count;

	if (machine->surveyed || !thread->now.has_slept || history->exited)
		return;
	if (!machine->settings->find_terms &&
	    (act.kind > SV_LINUX_SLEPT || count >= ACTS_FOR_A_PERIOD))
		return;
	/* A wake-up may begin while its thread is still on the way to sleep. */
	if (count)
		act.time_ns = sv_max(act.time_ns, history->acts.items[count - 1].time_ns);
	if (!SV_APPEND(history->acts, act))
		machine->tracker->out_of_memory = true;
}

static void add_act_now(struct sv_linux_machine *machine, struct sv_linux_thread *thread,
			enum sv_linux_act_kind kind)
{
	add_act(machine, thread,
		(struct sv_linux_act){ machine->tracker->now_ns, kind, SV_LINUX_BY_EITHER });
}

void sv_linux_call(struct sv_linux_machine *machine, uint32_t thread)
{
	add_act_now(machine, &machine->threads.items[thread], SV_LINUX_CALLED);
}

void sv_linux_exit(struct sv_linux_machine *machine, uint32_t thread)
{
	struct sv_linux_history *history = &machine->threads.items[thread].history;

	if (history->acts.count > history->to_last_sleep)
		history->exiting_ns = machine->tracker->now_ns -
				      history->acts.items[history->to_last_sleep].time_ns;
	history->exited = true;
	history->acts.count = history->to_last_sleep;
}

static void set_priority(struct sv_tracker *tracker, struct sv_linux_thread_state *now,
			 int64_t priority)
{
	if (priority == now->priority)
		return;
	now->priority = priority;
	sv_track_level(tracker, SV_LEVEL_PRIORITY, now->task, (double)priority);
	if (now->boosted && priority >= now->own_priority) {
		now->boosted = false;
		sv_track_level(tracker, SV_LEVEL_BOOSTED, now->task, 0);
	}
	now->real_time |= !now->boosted && priority < SV_LINUX_FIRST_NORMAL_PRIORITY;
}

/* Sets *index to the party's thread, or to SV_NONE for the idle task. */
static bool meet(struct sv_linux_machine *machine, const struct sv_linux_party *party,
		 uint32_t *index, struct sv_error *error)
{
	*index = party->tid ? sv_linux_thread(machine, party->tid, error) : SV_NONE;
	if (*index == SV_NONE)
		return !party->tid;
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

	struct sv_linux_thread_state *now = &machine->threads.items[index].now;

	if (!now->boosted && line->subject.priority < line->value) {
		now->boosted = true;
		now->own_priority = line->value;
		sv_track_level(machine->tracker, SV_LEVEL_BOOSTED, now->task, 1);
	}
	set_priority(machine->tracker, now, line->subject.priority);
	return true;
}

void sv_linux_vacate(struct sv_linux_machine *machine, struct sv_linux_cpu *cpu)
{
	if (cpu->now.thread == SV_NONE)
		return;

	struct sv_linux_thread_state *now = &machine->threads.items[cpu->now.thread].now;

	now->ran_ns += machine->tracker->now_ns - cpu->now.switched_ns;
	now->cpu = cpu->now.thread = SV_NONE;
	sv_track_idle(machine->tracker, cpu->now.processor);
}

/* The thread turns out to be on this processor, where the trace did not show it arriving. */
static void find_running(struct sv_linux_machine *machine, struct sv_linux_thread *thread)
{
	struct sv_linux_thread_state *now = &thread->now;

	if (now->cpu != SV_NONE)
		sv_linux_vacate(machine, &machine->cpus.items[now->cpu]);
	thread->events_missing |= now->has_slept;
	now->asleep = false;
	now->woken_ns = SV_UNKNOWN;
	sv_track_ready(machine->tracker, now->task);
}

/* SCHED_DEADLINE gives way to a lesser class only when it yields or its budget is spent.
 * The stopper threads, which outrank it, are recorded at priority 0. */
static void note_giving_way(struct sv_tracker *tracker, struct sv_linux_thread *thread,
			    const struct sv_linux_line *line)
{
	if (line->subject.priority != SV_LINUX_DEADLINE_PRIORITY || line->next.priority <= 0)
		return;
	thread->now.yields++;
	if (sv_linux_current_job(thread) != SV_NO_JOB && thread->plan.rule != SV_LINUX_YIELD_LOOP)
		sv_track_mark(tracker, SV_MARK_THROTTLED, thread->now.task, SV_NONE);
}

static void switch_out(struct sv_linux_machine *machine, const struct sv_linux_cpu *cpu,
		       uint32_t index, bool expected, const struct sv_linux_line *line)
{
	struct sv_tracker *tracker = machine->tracker;
	struct sv_linux_thread *thread = &machine->threads.items[index];
	struct sv_linux_thread_state *now = &thread->now;

	now->seen = true;
	set_priority(tracker, now, line->subject.priority);
	if (!expected)
		find_running(machine, thread);
	if (line->state == SV_LINUX_RUNNABLE) {
		if (expected)
			sv_track_stop(tracker, now->task, SV_STOP_PREEMPTED);
		else
			sv_track_mark(tracker, SV_MARK_PREEMPTION, now->task, cpu->now.processor);
		note_giving_way(tracker, thread, line);
		add_act_now(machine, thread, SV_LINUX_LEFT);
		return;
	}
	sv_track_block(tracker, now->task);
	now->asleep = true;
	if (line->state == SV_LINUX_DEAD) {
		now->dead = true;
		sv_linux_exit(machine, index);
		return;
	}
	if (line->state == SV_LINUX_SLEEPING && !now->has_slept) {
		now->has_slept = true;
		now->only_cpu = SV_NONE;
		now->roams = false;
	}
	add_act_now(machine, thread, SV_LINUX_SLEPT);
	if (line->state == SV_LINUX_SLEEPING)
		thread->history.to_last_sleep = thread->history.acts.count;
}

/* Whether the dispatch that ended the thread's latency may be among the events that were lost. */
static bool latency_is_unknown(const struct sv_linux_machine *machine,
			       const struct sv_linux_thread_state *now,
			       const struct sv_linux_cpu *cpu)
{
	if (!machine->counts.losses || now->woken_ns == SV_UNKNOWN)
		return false;

	const uint32_t target = sv_idmap_find(&machine->cpu_ids, now->woken_for_cpu);

	return cpu->now.lost_until_ns > now->woken_ns ||
	       (target != SV_NONE && machine->cpus.items[target].now.lost_until_ns > now->woken_ns);
}

static void switch_in(struct sv_linux_machine *machine, uint32_t cpu_index, uint32_t index,
		      int64_t priority)
{
	struct sv_linux_cpu *cpu = &machine->cpus.items[cpu_index];
	struct sv_linux_thread *thread = &machine->threads.items[index];
	struct sv_linux_thread_state *now = &thread->now;

	set_priority(machine->tracker, now, priority);
	if (now->cpu != SV_NONE)
		find_running(machine, thread);
	if (now->asleep)
		add_act_now(machine, thread, SV_LINUX_WOKEN);
	if (latency_is_unknown(machine, now, cpu))
		sv_track_ready(machine->tracker, now->task);
	sv_track_run(machine->tracker, now->task, cpu->now.processor, sv_linux_current_job(thread));
	thread->id_reused |= now->dead;
	now->roams |= now->only_cpu != SV_NONE && now->only_cpu != cpu_index;
	now->only_cpu = now->cpu = cpu_index;
	now->seen = true;
	now->asleep = now->dead = false;
	now->woken_ns = now->waking_ns = SV_UNKNOWN;
	cpu->now.thread = index;
}

bool sv_linux_switch(struct sv_linux_machine *machine, uint32_t cpu_index,
		     const struct sv_linux_line *line, struct sv_error *error)
{
	struct sv_linux_cpu *cpu = &machine->cpus.items[cpu_index];
	uint32_t previous, next;

	if (!meet(machine, &line->subject, &previous, error) ||
	    !meet(machine, &line->next, &next, error))
		return false;

	const bool expected = previous == cpu->now.thread;

	machine->counts.switches++;
	machine->counts.surprises += !expected && cpu->now.known;
	if (!expected && cpu->now.thread != SV_NONE)
		machine->threads.items[cpu->now.thread].events_missing = true;
	sv_linux_vacate(machine, cpu);
	if (previous != SV_NONE)
		switch_out(machine, cpu, previous, expected, line);
	if (next != SV_NONE)
		switch_in(machine, cpu_index, next, line->next.priority);
	/* The idle task is no task here, so a switch to it counts for the thread that leaves. */
	else if (previous != SV_NONE)
		sv_track_mark(machine->tracker, SV_MARK_DISPATCH,
			      machine->threads.items[previous].now.task, cpu->now.processor);
	cpu->now.known = true;
	cpu->now.switched_ns = machine->tracker->now_ns;
	return true;
}

static bool runs_timers(const struct sv_linux_thread *thread)
{
	return sv_linux_take(thread->now.name, "ktimer") ||
	       sv_linux_take(thread->now.name, "ksoftirqd/");
}

static void note_waker(struct sv_linux_machine *machine, struct sv_linux_thread_state *now,
		       uint32_t cpu, uint32_t writer, const struct sv_linux_line *line)
{
	const bool interrupt = line->tid == 0 || sv_linux_flags_interrupt(line->flags) ||
			       machine->cpus.items[cpu].now.interrupt_depth > 0;

	now->waking_ns = machine->tracker->now_ns;
	now->waker =
		interrupt || writer == SV_NONE ? SV_NONE : machine->threads.items[writer].now.task;
	now->waker_kind = interrupt            ? SV_LINUX_BY_INTERRUPT
			  : line->flags.length ? SV_LINUX_BY_THREAD
					       : SV_LINUX_BY_EITHER;
	now->deferred_wakeups += writer != SV_NONE &&
				 runs_timers(&machine->threads.items[writer]) &&
				 now->priority >= SV_LINUX_FIRST_NORMAL_PRIORITY;
	machine->counts.unflagged_wakers += now->waker_kind == SV_LINUX_BY_EITHER;
}

static void wake_up(struct sv_linux_machine *machine, struct sv_linux_thread *thread,
		    int64_t target_cpu)
{
	struct sv_tracker *tracker = machine->tracker;
	struct sv_linux_thread_state *now = &thread->now;

	add_act(machine, thread,
		(struct sv_linux_act){ now->waking_ns, SV_LINUX_WOKEN, now->waker_kind });
	now->waking_ns = SV_UNKNOWN;
	now->wakeups++;
	if (!now->seen) {
		sv_track_level_since(tracker, machine->start_ns, SV_LEVEL_BLOCKED, now->task, 1);
		sv_track_block(tracker, now->task);
		now->seen = now->asleep = true;
	}
	if (now->asleep) {
		sv_track_wake(tracker, now->task, now->waker);
		now->asleep = false;
		now->woken_ns = tracker->now_ns;
		now->woken_for_cpu = target_cpu;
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
	struct sv_linux_thread_state *now = &thread->now;

	set_priority(machine->tracker, now, line->subject.priority);
	if (line->kind == SV_LINUX_BIRTH) {
		if (!now->seen)
			sv_track_level_since(machine->tracker, machine->start_ns, SV_LEVEL_BLOCKED,
					     now->task, 1);
		sv_track_block(machine->tracker, now->task);
		sv_track_ready(machine->tracker, now->task);
		now->seen = true;
		now->asleep = false;
		return true;
	}
	*(line->kind == SV_LINUX_WAKING ? &machine->counts.wakings : &machine->counts.wakeups) += 1;
	if (line->kind == SV_LINUX_WAKING || now->waking_ns == SV_UNKNOWN)
		note_waker(machine, now, cpu, writer, line);
	if (line->kind == SV_LINUX_WAKEUP || machine->wakes_by_waking)
		wake_up(machine, thread, line->target_cpu);
	return true;
}
