#include "linux/push.h"

#include "linux/cpufreq.h"
#include "linux/facts.h"
#include "linux/io.h"
#include "linux/irq.h"
#include "linux/jobs.h"
#include "linux/losses.h"
#include "linux/sched.h"

#include <string.h>

enum {
	THREADS_A_STEP = 64,
};

static void take_loss(struct sv_linux_kernel *kernel, struct sv_linux_cpu *cpu)
{
	cpu->deferred.count = 0;
	cpu->known = false;
	sv_tracker_leave_interrupts(kernel->tracker, cpu->processor, cpu->last_ns);
	sv_linux_lose_track(kernel, cpu);
	sv_linux_note_loss(kernel, cpu);
}

static __attribute__((cold)) bool begin(struct sv_linux_kernel *kernel, int64_t time_ns,
					struct sv_error *error)
{
	kernel->begun = true;
	kernel->start_ns = kernel->end_ns = time_ns;
	kernel->clocks_due_ns = INT64_MAX;

	kernel->tracker->registry->info.scheduler =
		(struct sv_scheduler_traits){ .interrupts_wake = true,
					      .throttles = true,
					      .lacks_job_deadlines = true,
					      .has_run_queues = true,
					      .class_of = sv_linux_class_of };
	sv_tracker_time(kernel->tracker, time_ns);
	if (kernel->options.processors > SV_PROCESSOR_LIMIT)
		return sv_fail(error, SV_ERROR_INPUT, "more processors than the limit of %d",
			       SV_PROCESSOR_LIMIT);
	return sv_linux_begin_chains(kernel, error);
}

/* A processor that a thread is woken for is online, and may have lost its events so far. */
static bool add_target_cpu(struct sv_linux_kernel *kernel, int64_t id, struct sv_error *error)
{
	return !sv_linux_lacks_cpus(kernel) || id < 0 || sv_linux_cpu(kernel, id, error) != SV_NONE;
}

/* Online processors that no event names get the lowest free ids. */
static bool add_silent_cpus(struct sv_linux_kernel *kernel, struct sv_error *error)
{
	for (int64_t id = 0; sv_linux_lacks_cpus(kernel); id++)
		if (sv_linux_cpu(kernel, id, error) == SV_NONE)
			return false;
	return true;
}

static uint32_t registry_type(struct sv_linux_kernel *kernel, const struct sv_linux_event *event,
			      struct sv_error *error)
{
	if (!SV_EXTEND(kernel->types, (size_t)event->type + 1)) {
		sv_fail_memory(error);
		return SV_NONE;
	}

	uint32_t *known = &kernel->types.items[event->type];
	const char *name = event->type_name;

	if (!*known)
		*known = sv_registry_type(kernel->tracker->registry, name, strlen(name), error) + 1;
	return *known - 1;
}

static int64_t writer_of(const struct sv_linux_event *event)
{
	return event->kind == SV_LINUX_SWITCH ? event->sched_switch.prev.tid : event->tid;
}

/* Sets *index to the thread that wrote the event, or to SV_NONE. A head's name may be stale, cut
 * or a placeholder, so it stands only until an event gives one. */
static bool find_writer(struct sv_linux_kernel *kernel, const struct sv_linux_event *event,
			uint32_t *index, struct sv_error *error)
{
	const int64_t tid = writer_of(event);

	*index = tid > 0 ? sv_linux_thread(kernel, tid, error) : SV_NONE;
	if (*index == SV_NONE)
		return tid <= 0;

	struct sv_linux_thread *thread = &kernel->threads.items[*index];

	if (event->tgid > 0 && event->tid == tid)
		kernel->tracker->registry->tasks.items[thread->task].process = event->tgid;
	if (thread->name_length || !event->comm.length)
		return true;
	return sv_linux_name_thread(kernel, thread, event->comm, false, error);
}

static uint32_t subject_of(const struct sv_linux_event *event)
{
	const int64_t tid = sv_linux_event_subject(event);

	return tid > 0 && tid <= UINT32_MAX ? (uint32_t)tid : 0;
}

static bool rename_thread(struct sv_linux_kernel *kernel, const struct sv_linux_task *task,
			  struct sv_error *error)
{
	if (task->tid <= 0)
		return true;

	const uint32_t index = sv_linux_thread(kernel, task->tid, error);

	if (index == SV_NONE)
		return false;
	sv_inference_start_up(&kernel->threads.items[index].inference);
	return sv_linux_name_thread(kernel, &kernel->threads.items[index], task->comm, true, error);
}

static bool take_power(struct sv_linux_kernel *kernel, const struct sv_linux_event *event,
		       struct sv_error *error)
{
	const uint32_t index = sv_linux_cpu(kernel, event->power.cpu, error);
	struct sv_tracker *tracker = kernel->tracker;

	if (index == SV_NONE)
		return false;

	struct sv_linux_cpu *cpu = &kernel->cpus.items[index];

	if (event->kind == SV_LINUX_CPU_IDLE) {
		kernel->counts.idles++;
		/* Idle injection enters these states from a thread, which keeps the processor. */
		if (cpu->thread == SV_NONE)
			sv_tracker_power(tracker, cpu->processor,
					 event->power.state >= 0 &&
						 event->power.state != UINT32_MAX);
		return true;
	}
	kernel->counts.frequencies++;
	return sv_linux_take_frequency(kernel, index, event->power.state, error);
}

/* A thread that can be preempted leaves at once when a switch is due, or when an interrupt ends.
 * One that runs on, well after the first sign and well before the switch, could not be. */
static void note_resched(struct sv_linux_kernel *kernel, struct sv_linux_cpu *cpu,
			 const struct sv_linux_event *event)
{
	enum {
		RESCHED_NS = 100000
	};

	if (event->kind == SV_LINUX_SWITCH) {
		if (cpu->ran_on_ns > cpu->switched_ns &&
		    cpu->last_ns - cpu->ran_on_ns > RESCHED_NS && cpu->thread != SV_NONE)
			sv_tracker_point_event_since(
				kernel->tracker, cpu->ran_on_ns, SV_POINT_RAN_ON,
				kernel->threads.items[cpu->thread].task, SV_NONE);
	} else if (cpu->resched_due_ns <= cpu->switched_ns) {
		cpu->resched_due_ns = cpu->last_ns;
	} else if (event->context == SV_LINUX_IN_THREAD && cpu->ran_on_ns <= cpu->switched_ns &&
		   cpu->last_ns - cpu->resched_due_ns > RESCHED_NS) {
		cpu->ran_on_ns = cpu->last_ns;
	}
}

static bool take_body(struct sv_linux_kernel *kernel, const struct sv_linux_event *event,
		      uint32_t cpu_index, uint32_t writer, struct sv_error *error)
{
	struct sv_linux_cpu *cpu = &kernel->cpus.items[cpu_index];

	switch (event->kind) {
	case SV_LINUX_SWITCH:
		/* PREEMPT_RT may switch in a softirq; what follows is no part of it. */
		sv_tracker_leave_interrupts(kernel->tracker, cpu->processor, cpu->last_ns);
		return sv_linux_switch(kernel, cpu_index, event, error);
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		return add_target_cpu(kernel, event->wakeup.target_cpu, error) &&
		       sv_linux_wake(kernel, cpu_index, writer, event, error);
	case SV_LINUX_MIGRATION:
		sv_linux_migrate(kernel, &event->migration);
		break;
	case SV_LINUX_PI_SETPRIO:
		return sv_linux_inherit(kernel, &event->pi_setprio, error);
	case SV_LINUX_RENAME:
		return rename_thread(kernel, &event->rename, error);
	case SV_LINUX_CPU_IDLE:
	case SV_LINUX_CPU_FREQUENCY:
		return take_power(kernel, event, error);
	case SV_LINUX_IRQ_ENTRY:
	case SV_LINUX_SOFTIRQ_ENTRY:
		return sv_linux_enter_interrupt(kernel, cpu, event, error);
	case SV_LINUX_HRTIMER_EXPIRE_ENTRY:
		sv_linux_timer_event(kernel, cpu_index, writer, event);
		return sv_linux_enter_interrupt(kernel, cpu, event, error);
	case SV_LINUX_INTERRUPT_EXIT:
		sv_tracker_leave_interrupt(kernel->tracker, cpu->processor);
		break;
	case SV_LINUX_MARKER:
		return writer == SV_NONE || sv_linux_take_marker(kernel, writer, event, error);
	case SV_LINUX_CALLBACK:
		if (writer != SV_NONE)
			sv_linux_note_executor(&kernel->threads.items[writer]);
		break;
	case SV_LINUX_SCHED_YIELD:
	case SV_LINUX_NANOSLEEP:
		if (writer != SV_NONE)
			sv_linux_call(kernel, writer, event->kind);
		break;
	case SV_LINUX_PROCESS_EXIT:
		if (writer != SV_NONE)
			sv_linux_exit(kernel, writer);
		break;
	case SV_LINUX_HRTIMER_START:
	case SV_LINUX_TIMERLAT:
		sv_linux_timer_event(kernel, cpu_index, writer, event);
		break;
	case SV_LINUX_PAGE_FAULT:
	case SV_LINUX_BLOCK_REQUEST:
	case SV_LINUX_BLOCKED_REASON:
		sv_linux_take_io(kernel, writer, event);
		break;
	case SV_LINUX_OTHER:
	case SV_LINUX_FOREIGN:
	case SV_LINUX_FACT:
		break;
	}
	return true;
}

bool sv_linux_push(struct sv_linux_kernel *kernel, const struct sv_linux_event *event,
		   int64_t time_ns, struct sv_error *error)
{
	uint32_t writer;

	if (!kernel->begun && !begin(kernel, time_ns, error))
		return false;
	if (event->kind == SV_LINUX_FACT) {
		sv_tracker_time(kernel->tracker, sv_max(kernel->end_ns, time_ns));
		return sv_linux_take_fact(kernel, event->fact, error);
	}

	const uint32_t type = registry_type(kernel, event, error);
	const uint32_t index = type == SV_NONE ? SV_NONE : sv_linux_cpu(kernel, event->cpu, error);

	if (index == SV_NONE || !find_writer(kernel, event, &writer, error))
		return false;
	if (time_ns >= kernel->clocks_due_ns) {
		sv_tracker_time(kernel->tracker, time_ns);
		if (!sv_linux_pass_clocks(kernel, time_ns, error))
			return false;
	}

	struct sv_linux_cpu *cpu = &kernel->cpus.items[index];

	kernel->end_ns = sv_max(kernel->end_ns, time_ns);
	sv_tracker_record(kernel->tracker,
			  &(struct sv_record_note){
				  time_ns, event->position, type,
				  writer == SV_NONE ? SV_NONE : kernel->threads.items[writer].task,
				  cpu->processor, subject_of(event) });
	if (event->after_loss)
		take_loss(kernel, cpu);
	kernel->unheard -= !cpu->heard;
	cpu->heard = true;
	cpu->last_ns = time_ns;
	if (cpu->deferred.count)
		sv_linux_run_deferred(kernel, index);
	if (event->kind == SV_LINUX_SWITCH || (event->context && event->needs_resched))
		note_resched(kernel, cpu, event);
	if (!take_body(kernel, event, index, writer, error))
		return false;
	if (time_ns < kernel->end_ns)
		sv_tracker_time(kernel->tracker, kernel->end_ns);
	if (kernel->queue.count)
		sv_linux_serve_queue(kernel, false);
	if (kernel->options.following && time_ns >= kernel->overdue_check_ns)
		sv_linux_find_overdue(kernel);
	return true;
}

bool sv_linux_finish_step(struct sv_linux_kernel *kernel, struct sv_error *error)
{
	kernel->finished |= !kernel->begun;
	if (kernel->finished)
		return true;
	if (!kernel->options.counts_offline && !add_silent_cpus(kernel, error))
		return false;
	for (uint32_t i = 0; !kernel->ended_threads && i < kernel->threads.count; i++)
		sv_linux_flush_waking(kernel, i, SV_NONE);
	for (uint32_t i = 0; !kernel->ended_threads && i < kernel->cpus.count; i++) {
		sv_linux_run_deferred(kernel, i);
		sv_tracker_idle(kernel->tracker, kernel->cpus.items[i].processor);
	}
	for (int i = 0; i < THREADS_A_STEP && kernel->ended_threads < kernel->threads.count; i++)
		sv_linux_end_jobs(kernel, (uint32_t)kernel->ended_threads++);
	if (kernel->ended_threads < kernel->threads.count)
		return true;
	sv_linux_serve_queue(kernel, true);
	kernel->finished = true;
	for (size_t i = 0; i < kernel->chains.count; i++)
		if (!sv_chain_end(&kernel->chains.items[i], error))
			return false;
	return sv_linux_pass_clocks(kernel, INT64_MAX, error);
}

void sv_linux_publish(struct sv_linux_kernel *kernel)
{
	sv_linux_describe_threads(kernel);
	sv_linux_describe_clusters(kernel);
	kernel->tracker->out_of_memory |= !sv_linux_name_tracks(kernel);
}
