#include "formats/btf/translate.h"

#include "formats/btf/freertos.h"
#include "formats/btf/tracks.h"

#include <stdio.h>

enum {
	/* An instance that is not where counting puts it is sought among this many open jobs at
	 * each end of its task's. */
	MOST_SOUGHT = 16
};

/* ---- Jobs ---- */

static bool activate(struct sv_btf_system *system, uint32_t index, int64_t instance)
{
	struct sv_btf_task *task = &system->tasks.items[index];
	const int64_t now_ns = system->tracker->now_ns;

	if (task->released++) {
		task->least_gap_ns = sv_min(task->least_gap_ns, now_ns - task->last_release_ns);
		task->most_gap_ns = sv_max(task->most_gap_ns, now_ns - task->last_release_ns);
	} else {
		task->first_release_ns = now_ns;
	}
	task->last_release_ns = now_ns;
	sv_tracker_release(system->tracker, index,
			   &(struct sv_release){ now_ns, SV_UNKNOWN, task->released, false });
	return SV_APPEND(task->jobs, (struct sv_btf_job){ instance, task->released, false });
}

/* Where instances are not numbered, a task's jobs run in the order of their activations. */
static bool is_meant(const struct sv_btf_job *job, const struct sv_btf_entry *entry)
{
	if (job->number == SV_NO_JOB || job->instance != entry->instance)
		return false;
	return entry->kind == SV_BTF_START ? !job->started
					   : job->started || entry->instance != SV_BTF_NO_INSTANCE;
}

/* NULL for a job that was activated before the trace began. */
static struct sv_btf_job *find_job(const struct sv_btf_task *task, const struct sv_btf_entry *entry)
{
	const int64_t count = (int64_t)(task->jobs.count - task->oldest);
	struct sv_btf_job *const jobs = count ? task->jobs.items + task->oldest : NULL;

	for (int64_t i = 0; i < count;
	     i = i + 1 == MOST_SOUGHT ? sv_max(i + 1, count - MOST_SOUGHT) : i + 1)
		if (is_meant(&jobs[i], entry))
			return &jobs[i];

	const int64_t counted = count ? entry->instance - jobs->instance : -1;

	return counted >= 0 && counted < count && is_meant(&jobs[counted], entry) ? &jobs[counted]
										  : NULL;
}

static void end_job(struct sv_btf_system *system, uint32_t index, struct sv_btf_job *job,
		    enum sv_job_status status)
{
	struct sv_btf_task *task = &system->tasks.items[index];

	sv_tracker_end(system->tracker, index, job ? job->number : SV_NO_JOB, status, false);
	if (job)
		job->number = SV_NO_JOB;
	while (task->oldest < task->jobs.count &&
	       task->jobs.items[task->oldest].number == SV_NO_JOB)
		task->oldest++;
	if (task->oldest > task->jobs.count / 2) {
		SV_DROP_FIRST(task->jobs, task->oldest);
		task->oldest = 0;
	}
}

/* Some writers record the activation first, and that job never runs. */
static void reject(struct sv_btf_system *system, uint32_t index, const struct sv_btf_entry *entry)
{
	struct sv_btf_task *task = &system->tasks.items[index];
	struct sv_btf_job *last = task->jobs.count > task->oldest + 1
					  ? &task->jobs.items[task->jobs.count - 1]
					  : NULL;

	if (last && last->number != SV_NO_JOB && !last->started &&
	    last->instance == entry->instance && task->last_release_ns == system->tracker->now_ns)
		end_job(system, index, last, SV_JOB_ABORTED);
	sv_tracker_point_event(system->tracker, SV_POINT_REJECTION, index, SV_NONE);
	system->rejections++;
}

/* ---- Waits ---- */

static void begin_wait(struct sv_btf_system *system, uint32_t task, enum sv_block how)
{
	system->tasks.items[task].waits_since_ns = system->tracker->now_ns;
	sv_tracker_block(system->tracker, task, how);
}

/* The waker is whoever gave up or set what the task asked for. If that has yet to be recorded, it
 * is the holder. False when memory runs out. */
static bool end_wait(struct sv_btf_system *system, uint32_t index)
{
	struct sv_btf_task *task = &system->tasks.items[index];
	const struct sv_btf_entity *awaited =
		task->awaited == SV_NONE ? NULL : &system->entities.items[task->awaited];
	const uint32_t waker = !awaited                                    ? SV_NONE
			       : awaited->given_ns >= task->waits_since_ns ? awaited->giver
									   : awaited->holder;

	if (task->waits_since_ns == SV_UNKNOWN)
		return true;
	sv_tracker_wake(system->tracker, index, waker == index ? SV_NONE : waker);
	if (awaited && awaited->is_lock) {
		const uint32_t label = sv_btf_label(system, task->awaited);

		if (label == SV_NONE)
			return false;
		sv_tracker_point_event(system->tracker, SV_POINT_AWAITED_LOCK, index, label);
	}
	task->awaited = SV_NONE;
	task->waits_since_ns = SV_UNKNOWN;
	return true;
}

/* The source is a task, unless the semaphore is speaking of itself. */
static bool take_signal(struct sv_btf_system *system, uint32_t index,
			const struct sv_btf_entry *entry, struct sv_error *error)
{
	struct sv_btf_entity *target = &system->entities.items[entry->target];

	if (index == SV_NONE)
		return true;

	struct sv_btf_task *task = &system->tasks.items[index];

	if (entry->kind == SV_BTF_AWAIT) {
		task->awaited = entry->target;
		return true;
	}
	if (entry->kind == SV_BTF_TAKE) {
		if (task->waits_since_ns == SV_UNKNOWN)
			task->awaited = SV_NONE;
		return target->holder == index || sv_btf_set_holder(system, index, entry, error);
	}
	target->giver = index;
	target->given_ns = system->tracker->now_ns;
	return entry->kind == SV_BTF_SET_EVENT ||
	       (target->holder != index && target->holder != SV_NONE) ||
	       sv_btf_set_holder(system, SV_NONE, entry, error);
}

/* ---- Tasks ---- */

static void dispatch(struct sv_btf_system *system, uint32_t task, uint32_t cpu,
		     const struct sv_btf_entry *entry)
{
	struct sv_btf_job *job = find_job(&system->tasks.items[task], entry);

	if (job)
		job->started = true;
	sv_btf_run(system, task, cpu, job ? job->number : SV_NO_JOB);
	system->tasks.items[task].waits_since_ns = SV_UNKNOWN;
}

/* A task that is parked waits for its core first, and for the lock only once it is back. */
static void preempt(struct sv_btf_system *system, uint32_t task, uint32_t cpu)
{
	if (system->tasks.items[task].cpu == SV_NONE)
		sv_tracker_point_event(system->tracker, SV_POINT_PREEMPTION, task, cpu);
	else
		sv_btf_stop(system, task, SV_STOP_PREEMPTED);
	sv_tracker_ready(system->tracker, task);
}

/* False when memory runs out. */
static bool take_task_event(struct sv_btf_system *system, uint32_t task, uint32_t cpu,
			    const struct sv_btf_entry *entry)
{
	switch (entry->kind) {
	case SV_BTF_ACTIVATE:
		return activate(system, task, entry->instance);
	case SV_BTF_REJECT:
		reject(system, task, entry);
		break;
	case SV_BTF_START:
	case SV_BTF_RESUME:
		dispatch(system, task, cpu, entry);
		break;
	case SV_BTF_PREEMPT:
		preempt(system, task, cpu);
		break;
	case SV_BTF_WAIT:
		sv_btf_stop(system, task, SV_STOP_OTHER);
		begin_wait(system, task, SV_BLOCKED);
		break;
	case SV_BTF_POLL_PARKING:
		dispatch(system, task, cpu, entry);
		begin_wait(system, task, SV_SPINNING);
		break;
	case SV_BTF_POLL:
		begin_wait(system, task, SV_SPINNING);
		break;
	case SV_BTF_RELEASE:
	case SV_BTF_RUN:
	case SV_BTF_RELEASE_PARKING:
		return end_wait(system, task);
	case SV_BTF_TERMINATE:
		sv_btf_end_all_calls(system, task);
		sv_btf_stop(system, task, SV_STOP_OTHER);
		sv_tracker_ready(system->tracker, task);
		end_job(system, task, find_job(&system->tasks.items[task], entry), SV_JOB_FINISHED);
		break;
	default:
		break;
	}
	return true;
}

/* ---- FreeRTOS ---- */

static struct sv_figure freertos_priority_name(double priority)
{
	struct sv_figure name;

	snprintf(name.text, sizeof(name.text), "priority %.0f", 0 - priority);
	return name;
}

/* A higher number is more urgent there, and a lower one in the tracker. */
static void set_priority(struct sv_tracker *tracker, uint32_t task,
			 const struct sv_btf_entry *entry)
{
	if (task == SV_NONE || entry->value == SV_UNKNOWN)
		return;
	tracker->registry->tasks.items[task].priority_name = freertos_priority_name;
	sv_tracker_counter(tracker, SV_COUNTER_PRIORITY, task, (double)-entry->value);
	sv_tracker_counter(tracker, SV_COUNTER_BOOSTED, task, entry->kind == SV_BTF_INHERIT);
}

/* An idle task is no task here, so a switch to it counts for the one that last ran. */
static void switch_in(struct sv_btf_system *system, uint32_t task, uint32_t cpu)
{
	const uint32_t last = system->last_tasks.items[cpu];

	if (task != SV_NONE) {
		sv_btf_run(system, task, cpu, SV_NO_JOB);
		return;
	}
	if (last != SV_NONE && system->tasks.items[last].cpu == cpu)
		sv_btf_stop(system, last, SV_STOP_OTHER);
	if (system->tasks.count)
		sv_tracker_point_event(system->tracker, SV_POINT_DISPATCH,
				       last == SV_NONE ? 0 : last, cpu);
}

/* ---- Any entry ---- */

static bool is_from_core(enum sv_btf_kind kind)
{
	return kind == SV_BTF_START || kind == SV_BTF_RESUME || kind == SV_BTF_PREEMPT ||
	       kind == SV_BTF_POLL_PARKING || kind == SV_BTF_SWITCH_IN || kind == SV_BTF_SWITCH_OUT;
}

/* Sets the task that the entry is about, which may be SV_NONE. */
static bool find_task(struct sv_btf_system *system, const struct sv_btf_entry *entry,
		      uint32_t *task, struct sv_error *error)
{
	const struct sv_btf_entity *source = &system->entities.items[entry->source];

	*task = source->task != SV_NONE ? source->task : source->caller;
	if (entry->kind >= SV_BTF_ACTIVATE && entry->kind <= SV_BTF_TASK_OTHER)
		return (*task = sv_btf_task_named(system, entry->target, error)) != SV_NONE;
	if (entry->kind == SV_BTF_RUNNABLE_START && *task == SV_NONE)
		return (*task = sv_btf_task_named(system, entry->source, error)) != SV_NONE;
	if (entry->kind >= SV_BTF_SWITCH_IN && entry->kind <= SV_BTF_CREATE)
		return !entry->instance ||
		       sv_freertos_is_idle(system->entities.items[entry->target].name) ||
		       (*task = sv_btf_task_with_id(system, entry->instance, entry->target,
						    error)) != SV_NONE;
	if (entry->kind >= SV_BTF_PRIORITY && entry->kind <= SV_BTF_INTERVAL_STOP)
		*task = sv_idmap_find(&system->tracker->registry->task_ids, entry->instance);
	/* An interval that names no task is that of the one on its core. */
	if (entry->instance == SV_UNKNOWN && source->cpu != SV_NONE)
		*task = system->last_tasks.items[source->cpu];
	return true;
}

/* The same for its processor. */
static bool find_cpu(struct sv_btf_system *system, const struct sv_btf_entry *entry, uint32_t task,
		     uint32_t *cpu, struct sv_error *error)
{
	if (entry->kind == SV_BTF_FREQUENCY || entry->kind == SV_BTF_CORE_OTHER)
		return (*cpu = sv_btf_cpu_named(system, entry->target, error)) != SV_NONE;
	if (is_from_core(entry->kind))
		return (*cpu = sv_btf_cpu_named(system, entry->source, error)) != SV_NONE;
	*cpu = system->entities.items[entry->source].cpu;
	if (*cpu == SV_NONE && task != SV_NONE && entry->kind != SV_BTF_ACTIVATE)
		*cpu = system->tasks.items[task].cpu;
	return true;
}

bool sv_btf_translate(struct sv_btf_system *system, const struct sv_btf_entry *entry,
		      int64_t time_ns, struct sv_error *error)
{
	uint32_t task, cpu;

	if (!find_task(system, entry, &task, error) || !find_cpu(system, entry, task, &cpu, error))
		return false;
	sv_tracker_record(system->tracker, &(struct sv_record_note){ time_ns, entry->position,
								     entry->type, task, cpu, 0 });
	switch (entry->kind) {
	case SV_BTF_OTHER:
	case SV_BTF_CORE_OTHER:
		break;
	case SV_BTF_RUNNABLE_START:
	case SV_BTF_INTERVAL_START:
		return task == SV_NONE || sv_btf_begin_call(system, task, entry, error);
	case SV_BTF_RUNNABLE_END:
	case SV_BTF_INTERVAL_STOP:
		if (task != SV_NONE)
			sv_btf_end_call(system, task, entry);
		break;
	case SV_BTF_AWAIT:
	case SV_BTF_TAKE:
	case SV_BTF_GIVE:
	case SV_BTF_SET_EVENT:
		return take_signal(system, task, entry, error);
	case SV_BTF_TRIGGER:
		return sv_btf_add_stimulus(system, entry, error);
	case SV_BTF_TAG:
		return sv_btf_add_sample(system, entry, error);
	case SV_BTF_FREQUENCY:
		return sv_btf_set_frequency(system, cpu, entry->value, error);
	case SV_BTF_SWITCH_IN:
		switch_in(system, task, cpu);
		break;
	case SV_BTF_SWITCH_OUT:
		if (task != SV_NONE)
			sv_btf_stop(system, task, SV_STOP_OTHER);
		break;
	case SV_BTF_CREATE:
	case SV_BTF_PRIORITY:
	case SV_BTF_INHERIT:
		set_priority(system->tracker, task, entry);
		break;
	default:
		return take_task_event(system, task, cpu, entry) || sv_fail_memory(error);
	}
	return true;
}
