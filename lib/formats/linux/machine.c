#include "formats/linux/machine.h"

#include "formats/linux/domains.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	/* A kernel thread that ran for less than this part of the trace is in the background. */
	HARDLY_RAN = 100,
};

uint32_t sv_linux_add_thread(struct sv_linux_machine *machine, int64_t tid, struct sv_error *error)
{
	const uint32_t index = (uint32_t)machine->threads.count;
	const struct sv_linux_thread thread = {
		.task = sv_registry_task(machine->tracker->registry, tid, error),
		.cpu = SV_NONE,
		.last_ns = INT64_MIN,
		.head_named_ns = INT64_MIN,
		.priority = SV_UNKNOWN,
		.only_cpu = SV_NONE,
		.waking_ns = SV_UNKNOWN,
		.woken_ns = SV_UNKNOWN,
		.career = { .acted_ns = INT64_MIN, .slept_ns = INT64_MIN, .roused_ns = SV_UNKNOWN },
		.tid = tid,
	};

	if (thread.task == SV_NONE)
		return SV_NONE;
	if (SV_APPEND(machine->threads, thread) && sv_idmap_put(&machine->thread_ids, tid, index))
		return index;
	sv_fail_memory(error);
	return SV_NONE;
}

uint32_t sv_linux_add_cpu(struct sv_linux_machine *machine, int64_t id, struct sv_error *error)
{
	const uint32_t index = (uint32_t)machine->cpus.count;
	const struct sv_linux_cpu cpu = {
		.id = id,
		.processor = sv_registry_processor(machine->tracker->registry, id, error),
		.thread = SV_NONE,
		.touched_ns = machine->start_ns,
		.last_ns = machine->start_ns,
		.domain = SV_NONE,
		.interrupts_track = SV_NONE,
	};

	if (cpu.processor == SV_NONE)
		return SV_NONE;
	if (!SV_APPEND(machine->cpus, cpu) || !sv_idmap_put(&machine->cpu_ids, id, index)) {
		sv_fail_memory(error);
		return SV_NONE;
	}
	machine->unheard++;
	machine->laggard = index;
	machine->laggard_ns = cpu.last_ns;
	return !machine->domains.count || sv_linux_place_cpu(machine, index, error) ? index
										    : SV_NONE;
}

/* A trace does not say which threads are the kernel's, but their names do. */
static bool is_kernel_thread(const char *name)
{
	static const char *const starts[] = {
		"kworker/",   "ksoftirqd/",  "ktimers/", "ktimersoftd/",  "migration/",
		"irq/",       "irq_work/",   "cpuhp/",   "watchdog/",     "idle_inject/",
		"rcu_",       "rcuc/",       "rcub/",    "rcuo",          "kthreadd",
		"kcompactd",  "khugepaged",  "kswapd",   "kauditd",       "khungtaskd",
		"kdevtmpfs",  "jbd2/",       "sugov:",   "cfinteractive", "mmcqd/",
		"kschedfreq", "posixcputmr", "pr/",
	};

	for (size_t i = 0; i < SV_COUNT(starts); i++)
		if (strncmp(name, starts[i], strlen(starts[i])) == 0)
			return true;
	return false;
}

bool sv_linux_name_thread(struct sv_linux_machine *machine, struct sv_linux_thread *thread,
			  struct sv_linux_words name, struct sv_error *error)
{
	const size_t length = (size_t)sv_min((int64_t)name.length, SV_LINUX_NAME_SIZE - 1);

	if (length == thread->name_length && memcmp(thread->name, name.at, length) == 0)
		return true;
	memcpy(thread->name, name.at, length);
	thread->name[length] = '\0';
	thread->name_length = length;
	thread->of_kernel = is_kernel_thread(thread->name);
	thread->career.asked = false;
	return sv_registry_name_task(machine->tracker->registry, thread->task, thread->name, error);
}

static enum sv_standing standing_of(const struct sv_linux_machine *machine,
				    const struct sv_linux_thread *thread)
{
	const int64_t running_ns =
		thread->cpu == SV_NONE
			? 0
			: machine->end_ns - machine->cpus.items[thread->cpu].switched_ns;

	if (!thread->career.jobs && thread->of_kernel &&
	    thread->ran_ns + running_ns <= (machine->end_ns - machine->start_ns) / HARDLY_RAN)
		return SV_STANDING_BACKGROUND;
	return thread->real_time ? SV_STANDING_REAL_TIME : SV_STANDING_ORDINARY;
}

void sv_linux_describe_threads(struct sv_linux_machine *machine)
{
	for (size_t i = 0; i < machine->threads.count; i++) {
		struct sv_linux_thread *thread = &machine->threads.items[i];
		const struct sv_linux_study *study = thread->career.study;
		const double period_ns = thread->career.pace.grid.period_ns;
		const uint32_t home = sv_linux_home(thread);
		struct sv_task *task = &machine->tracker->registry->tasks.items[thread->task];

		task->standing = standing_of(machine, thread);
		task->job_rule = study ? sv_linux_rule_words(study->cutter.rule) : NULL;
		task->period_ns = period_ns > 0 ? llround(period_ns) : SV_UNKNOWN;
		thread->has_home |= home != SV_NONE;
		if (thread->has_home)
			sv_tracker_counter_since(
				machine->tracker, machine->start_ns, SV_COUNTER_HOME_CPU,
				thread->task,
				home == SV_NONE ? SV_NONE : machine->cpus.items[home].processor);
	}
}

void sv_linux_machine_clear(struct sv_linux_machine *machine)
{
	for (size_t i = 0; i < machine->threads.count; i++) {
		struct sv_linux_career *career = &machine->threads.items[i].career;

		sv_linux_study_free(career->study);
		free(career->pace.list.items);
		free(career->early.items);
	}
	for (size_t i = 0; i < machine->cpus.count; i++) {
		free(machine->cpus.items[i].gaps.list.items);
		free(machine->cpus.items[i].provisos.items);
		free(machine->cpus.items[i].clock.items);
		free(machine->cpus.items[i].interrupts.items);
	}
	free(machine->threads.items);
	free(machine->cpus.items);
	sv_idmap_free(&machine->thread_ids);
	sv_idmap_free(&machine->cpu_ids);
	free(machine->outlet.jobs.items);
	free(machine->queue.items);
	free(machine->gaps.list.items);
	free(machine->domains.items);
	*machine = (struct sv_linux_machine){ .settings = machine->settings };
}

/* SCHED_RR is recorded just as SCHED_FIFO is. */
struct sv_figure sv_linux_priority_name(double priority)
{
	struct sv_figure name = { "deadline" };

	if (priority >= SV_LINUX_FIRST_NORMAL_PRIORITY)
		snprintf(name.text, sizeof(name.text), "nice %.0f",
			 priority - SV_LINUX_NICE_0_PRIORITY);
	else if (priority > SV_LINUX_DEADLINE_PRIORITY)
		snprintf(name.text, sizeof(name.text), "FIFO %.0f",
			 SV_LINUX_FIRST_NORMAL_PRIORITY - 1 - priority);
	return name;
}
