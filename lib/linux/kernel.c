#include "linux/kernel.h"

#include "linux/cpufreq.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	/* A kernel thread that ran for less than this part of the trace is in the background. */
	HARDLY_RAN = 100,
};

uint32_t sv_linux_add_thread(struct sv_linux_kernel *kernel, int64_t tid, struct sv_error *error)
{
	const uint32_t index = (uint32_t)kernel->threads.count;
	const uint32_t task = sv_registry_task(kernel->tracker->registry, tid, error);
	const struct sv_linux_thread thread = {
		.task = task,
		.cpu = SV_NONE,
		.priority = SV_UNKNOWN,
		.only_cpu = SV_NONE,
		.timer_task = SV_NONE,
		.waking.time_ns = SV_UNKNOWN,
		.woken_ns = SV_UNKNOWN,
		.last_woken_ns = INT64_MIN,
		.silent_cpu = -1,
		.timer.expiry_ns = SV_UNKNOWN,
		.inference = sv_inference_begin(&kernel->output, task, kernel->start_ns,
						sv_linux_may_have_jobs(kernel)),
		.tid = tid,
	};

	if (thread.task == SV_NONE)
		return SV_NONE;
	kernel->tracker->registry->tasks.items[task].priority_name = sv_linux_priority_name;
	if (SV_APPEND(kernel->threads, thread) && sv_idmap_put(&kernel->thread_ids, tid, index))
		return index;
	sv_fail_memory(error);
	return SV_NONE;
}

uint32_t sv_linux_add_cpu(struct sv_linux_kernel *kernel, int64_t id, struct sv_error *error)
{
	const uint32_t index = (uint32_t)kernel->cpus.count;
	const struct sv_linux_cpu cpu = {
		.id = id,
		.processor = sv_registry_processor(kernel->tracker->registry, id, error),
		.thread = SV_NONE,
		.timerlat_due_ns = SV_UNKNOWN,
		.last_ns = kernel->start_ns,
		.domain = SV_NONE,
	};

	if (cpu.processor == SV_NONE)
		return SV_NONE;
	if (!SV_APPEND(kernel->cpus, cpu) || !sv_idmap_put(&kernel->cpu_ids, id, index)) {
		sv_fail_memory(error);
		return SV_NONE;
	}
	kernel->unheard++;
	kernel->laggard = index;
	kernel->laggard_ns = cpu.last_ns;
	return !kernel->domains.count || sv_linux_place_cpu(kernel, index, error) ? index : SV_NONE;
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

bool sv_linux_name_thread(struct sv_linux_kernel *kernel, struct sv_linux_thread *thread,
			  struct sv_substring name, bool sure, struct sv_error *error)
{
	const size_t length = (size_t)sv_min((int64_t)name.length, SV_LINUX_NAME_SIZE - 1);
	const bool was_sure = thread->has_sure_name;

	thread->has_sure_name = sure;
	if (length == thread->name_length && memcmp(thread->name, name.at, length) == 0)
		return true;
	if (was_sure)
		sv_inference_start_up(&thread->inference);
	memcpy(thread->name, name.at, length);
	thread->name[length] = '\0';
	thread->name_length = length;
	thread->is_kthread = is_kernel_thread(thread->name);
	thread->asked = false;
	return sv_registry_name_task(kernel->tracker->registry, thread->task, thread->name, error);
}

static enum sv_task_kind kind_of(const struct sv_linux_kernel *kernel,
				 const struct sv_linux_thread *thread)
{
	const int64_t running_ns =
		thread->cpu == SV_NONE
			? 0
			: kernel->end_ns - kernel->cpus.items[thread->cpu].switched_ns;

	if (!thread->jobs_given && (thread->is_kthread || thread->is_recorder) &&
	    thread->ran_ns + running_ns <= (kernel->end_ns - kernel->start_ns) / HARDLY_RAN)
		return SV_TASK_BACKGROUND;
	return thread->real_time ? SV_TASK_REAL_TIME : SV_TASK_ORDINARY;
}

void sv_linux_describe_threads(struct sv_linux_kernel *kernel)
{
	for (size_t i = 0; i < kernel->threads.count; i++) {
		struct sv_linux_thread *thread = &kernel->threads.items[i];
		const double period_ns = thread->inference.lookahead.rhythm.grid.period_ns;
		const uint32_t pinned_cpu = sv_linux_pinned_cpu(thread);
		struct sv_task *task = &kernel->tracker->registry->tasks.items[thread->task];

		task->kind = kind_of(kernel, thread);
		task->is_kernel_worker =
			thread->is_recorder ||
			(thread->is_kthread && strncmp(thread->name, "irq/", strlen("irq/")) != 0);
		task->has_incidental_period = sv_linux_has_incidental_period(thread);
		task->job_rule = sv_inference_rule_words(&thread->inference);
		task->period_ns = period_ns > 0 ? llround(period_ns) : SV_UNKNOWN;
		if (task->period_ns == SV_UNKNOWN && thread->reservation.period_ns)
			task->period_ns = thread->reservation.period_ns;
		thread->was_pinned |= pinned_cpu != SV_NONE;
		if (thread->was_pinned)
			sv_tracker_counter_since(
				kernel->tracker, kernel->start_ns, SV_COUNTER_PINNED_CPU,
				thread->task,
				pinned_cpu == SV_NONE ? SV_NONE
						      : kernel->cpus.items[pinned_cpu].processor);
	}
}

void sv_linux_describe_clusters(const struct sv_linux_kernel *kernel)
{
	struct sv_cluster *const clusters = kernel->tracker->registry->clusters.items;

	for (size_t i = 0; i < kernel->cpus.count; i++) {
		const struct sv_linux_cpu *cpu = &kernel->cpus.items[i];

		if (cpu->top_khz && cpu->domain != SV_NONE)
			clusters[kernel->domains.items[cpu->domain].cluster].top_mhz =
				(double)cpu->top_khz / 1000;
	}
}

void sv_linux_kernel_clear(struct sv_linux_kernel *kernel)
{
	for (size_t i = 0; i < kernel->threads.count; i++) {
		sv_inference_free(&kernel->threads.items[i].inference);
		free(kernel->threads.items[i].gaps.list.items);
	}
	for (size_t i = 0; i < kernel->cpus.count; i++) {
		free(kernel->cpus.items[i].gaps.list.items);
		free(kernel->cpus.items[i].deferred.items);
		free(kernel->cpus.items[i].clock.items);
	}
	for (size_t i = 0; i < kernel->chains.count; i++)
		sv_chain_free(&kernel->chains.items[i]);
	free(kernel->chains.items);
	free(kernel->threads.items);
	free(kernel->cpus.items);
	sv_idmap_free(&kernel->thread_ids);
	sv_idmap_free(&kernel->cpu_ids);
	free(kernel->output.jobs.items);
	free(kernel->output.responses.items);
	free(kernel->queue.items);
	free(kernel->gaps.list.items);
	free(kernel->doubted.items);
	free(kernel->domains.items);
	sv_linux_markers_free(&kernel->markers);
	sv_idmap_free(&kernel->interrupt_names);
	free(kernel->types.items);
	*kernel = (struct sv_linux_kernel){ 0 };
}

enum sv_sched_class sv_linux_class_of(double priority)
{
	return priority >= SV_LINUX_FIRST_NORMAL_PRIO ? SV_CLASS_NORMAL
	       : priority > SV_LINUX_DEADLINE_PRIO    ? SV_CLASS_REAL_TIME
	       : isnan(priority)                      ? SV_CLASS_UNKNOWN
						      : SV_CLASS_DEADLINE;
}

static struct sv_figure priority_name(double priority, const char *real_time_policy)
{
	struct sv_figure name = { "deadline" };

	if (priority >= SV_LINUX_FIRST_NORMAL_PRIO)
		snprintf(name.text, sizeof(name.text), "nice %.0f",
			 priority - SV_LINUX_NICE_0_PRIO);
	else if (priority > SV_LINUX_DEADLINE_PRIO)
		snprintf(name.text, sizeof(name.text), "%s %.0f", real_time_policy,
			 SV_LINUX_FIRST_NORMAL_PRIO - 1 - priority);
	return name;
}

/* Events show SCHED_RR just as they show SCHED_FIFO. */
struct sv_figure sv_linux_priority_name(double priority)
{
	return priority_name(priority, "FIFO");
}

struct sv_figure sv_linux_round_robin_name(double priority)
{
	return priority_name(priority, "RR");
}
