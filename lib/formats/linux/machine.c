#include "formats/linux/machine.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	/* A kernel thread that ran for less than this part of the trace is in the background. */
	HARDLY_RAN = 100,
};

static bool enter_thread(const struct sv_linux_machine *machine, struct sv_linux_thread *thread,
			 struct sv_error *error)
{
	thread->now = (struct sv_linux_thread_state){
		.task = sv_roster_task(machine->tracker->roster, thread->tid, error),
		.cpu = SV_NONE,
		.priority = SV_UNKNOWN,
		.only_cpu = SV_NONE,
		.waking_ns = SV_UNKNOWN,
		.woken_ns = SV_UNKNOWN,
	};
	return thread->now.task != SV_NONE;
}

static bool enter_cpu(const struct sv_linux_machine *machine, struct sv_linux_cpu *cpu,
		      struct sv_error *error)
{
	free(cpu->now.interrupts.items);
	cpu->now = (struct sv_linux_cpu_state){
		.processor = sv_roster_processor(machine->tracker->roster, cpu->id, error),
		.cluster = SV_NONE,
		.thread = SV_NONE,
		.last_place = SV_UNKNOWN,
		.lost_until_ns = INT64_MIN,
		.interrupts_track = SV_NONE,
	};
	return cpu->now.processor != SV_NONE;
}

uint32_t sv_linux_add_thread(struct sv_linux_machine *machine, int64_t tid, struct sv_error *error)
{
	const uint32_t index = (uint32_t)machine->threads.count;
	struct sv_linux_thread thread = { .tid = tid };

	if (!enter_thread(machine, &thread, error))
		return SV_NONE;
	if (SV_APPEND(machine->threads, thread) && sv_idmap_put(&machine->thread_ids, tid, index))
		return index;
	sv_fail_memory(error);
	return SV_NONE;
}

uint32_t sv_linux_add_cpu(struct sv_linux_machine *machine, int64_t id, struct sv_error *error)
{
	const uint32_t index = (uint32_t)machine->cpus.count;
	struct sv_linux_cpu cpu = { .id = id };

	if (!enter_cpu(machine, &cpu, error))
		return SV_NONE;
	if (SV_APPEND(machine->cpus, cpu) && sv_idmap_put(&machine->cpu_ids, id, index))
		return index;
	sv_fail_memory(error);
	return SV_NONE;
}

bool sv_linux_name_thread(struct sv_linux_machine *machine, struct sv_linux_thread *thread,
			  struct sv_linux_words name, struct sv_error *error)
{
	struct sv_linux_thread_state *now = &thread->now;
	const size_t length = (size_t)sv_min((int64_t)name.length, SV_LINUX_NAME_SIZE - 1);

	if (length == now->name_length && memcmp(now->name, name.at, length) == 0)
		return true;
	memcpy(now->name, name.at, length);
	now->name[length] = '\0';
	now->name_length = length;
	return sv_roster_name_task(machine->tracker->roster, now->task, now->name, error);
}

bool sv_linux_machine_begin_again(struct sv_linux_machine *machine, struct sv_error *error)
{
	machine->counts = (struct sv_linux_counts){ 0 };
	for (size_t i = 0; i < machine->threads.count; i++)
		if (!enter_thread(machine, &machine->threads.items[i], error))
			return false;
	for (size_t i = 0; i < machine->cpus.count; i++)
		if (!enter_cpu(machine, &machine->cpus.items[i], error))
			return false;
	return sv_linux_place_cpus(machine, error);
}

/* A trace does not say which threads are the kernel's, but their names do. */
bool sv_linux_is_kernel_thread(const char *name)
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

static enum sv_standing standing_of(const struct sv_linux_machine *machine,
				    const struct sv_linux_thread *thread)
{
	const struct sv_linux_thread_state *now = &thread->now;
	const int64_t running_ns =
		now->cpu == SV_NONE
			? 0
			: machine->end_ns - machine->cpus.items[now->cpu].now.switched_ns;

	if (!thread->plan.jobs.count && sv_linux_is_kernel_thread(now->name) &&
	    now->ran_ns + running_ns <= (machine->end_ns - machine->start_ns) / HARDLY_RAN)
		return SV_STANDING_BACKGROUND;
	return now->real_time ? SV_STANDING_REAL_TIME : SV_STANDING_ORDINARY;
}

void sv_linux_describe_threads(const struct sv_linux_machine *machine)
{
	for (size_t i = 0; i < machine->threads.count; i++) {
		const struct sv_linux_thread *thread = &machine->threads.items[i];
		struct sv_task *task = &machine->tracker->roster->tasks.items[thread->now.task];

		task->standing = standing_of(machine, thread);
		task->job_rule = sv_linux_rule_words(thread->plan.rule);
		if (thread->found.period_ns > 0)
			task->period_ns = llround(thread->found.period_ns);
		if (thread->now.only_cpu != SV_NONE && !thread->now.roams)
			sv_track_level_since(
				machine->tracker, machine->start_ns, SV_LEVEL_HOME_CPU,
				thread->now.task,
				machine->cpus.items[thread->now.only_cpu].now.processor);
	}
}

void sv_linux_machine_clear(struct sv_linux_machine *machine)
{
	for (size_t i = 0; i < machine->threads.count; i++) {
		free(machine->threads.items[i].history.acts.items);
		free(machine->threads.items[i].plan.jobs.items);
	}
	for (size_t i = 0; i < machine->cpus.count; i++) {
		free(machine->cpus.items[i].clock.items);
		free(machine->cpus.items[i].losses.items);
		free(machine->cpus.items[i].now.interrupts.items);
	}
	free(machine->threads.items);
	free(machine->cpus.items);
	sv_idmap_free(&machine->thread_ids);
	sv_idmap_free(&machine->cpu_ids);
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
