/* Writes the text of a kernel's `trace` file. Calls are made in time order, and times are
 * microseconds after a first line at KERNEL_ORIGIN_S. */
#ifndef TESTS_KERNEL_H
#define TESTS_KERNEL_H

#include "tests/support/support.h"

enum {
	KERNEL_CPUS = 256,
	KERNEL_ORIGIN_S = 100,
};

#define US(count) ((int64_t)(count)*1000)

struct thread {
	const char *name;
	int tid, priority;
};

/* A zeroed kernel has written nothing, and its processors are idle. */
struct kernel {
	struct sv_text text;
	const struct thread *running[KERNEL_CPUS];
	bool only_waking; /* as `perf sched record` has it */

	struct sv_options *options;
	struct sv_trace *trace;
};

void kernel_event(struct kernel *kernel, int64_t us, int cpu, const char *format, ...)
	SV_PRINTF(4, 5);
/* The start of a line, up to the name of its event. */
void kernel_add_head(struct kernel *kernel, int64_t us, int cpu, const char *flags);
/* The running thread leaves in that state. NULL is the idle task. */
void kernel_switch(struct kernel *kernel, int64_t us, int cpu, const char *state,
		   const struct thread *next);
/* By an interrupt, by a softirq, and by the running thread. */
void kernel_timer(struct kernel *kernel, int64_t us, int cpu, const struct thread *woken);
void kernel_softirq(struct kernel *kernel, int64_t us, int cpu, const struct thread *woken);
void kernel_wake(struct kernel *kernel, int64_t us, int cpu, const struct thread *woken);
/* On an idle processor 0, a timer wakes the thread, which runs at once and then sleeps. */
void kernel_burst(struct kernel *kernel, int64_t from_us, int64_t to_us,
		  const struct thread *thread);

/* Takes over the options, which may be NULL. The result lasts until the next load. */
struct sv_trace *kernel_load(struct kernel *kernel, struct sv_options *options);
/* Leaves a zeroed kernel. */
void kernel_free(struct kernel *kernel);

/* The thread must be in the trace. */
const struct sv_task_metrics *thread_metrics(const struct sv_trace *trace, int64_t tid);
/* The text of the first warning with that code, or "". */
const char *warning_of(const struct sv_trace *trace, enum sv_error_code code);

#endif
