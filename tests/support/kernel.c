#include "tests/support/kernel.h"

#include <inttypes.h>

static const struct thread *or_idle(const struct thread *thread)
{
	static const struct thread idle = { "swapper", 0, 120 };

	return thread ? thread : &idle;
}

void kernel_add_head(struct kernel *kernel, int64_t us, int cpu, const char *flags)
{
	const struct thread *thread = kernel->running[cpu];

	if (!kernel->text.bytes.count)
		sv_text_format(&kernel->text,
			       "# tracer: nop\n<idle>-0 [000] ..... %d.000000: start: \n",
			       KERNEL_ORIGIN_S);
	sv_text_format(&kernel->text, "%16s-%-7d [%03d] %s %5" PRId64 ".%06" PRId64 ": ",
		       thread ? thread->name : "<idle>", or_idle(thread)->tid, cpu, flags,
		       KERNEL_ORIGIN_S + us / 1000000, us % 1000000);
}

void kernel_event(struct kernel *kernel, int64_t us, int cpu, const char *format, ...)
{
	va_list arguments;

	kernel_add_head(kernel, us, cpu, "d..2.");
	va_start(arguments, format);
	sv_text_vformat(&kernel->text, format, arguments);
	va_end(arguments);
	sv_text_add(&kernel->text, "\n");
}

void kernel_switch(struct kernel *kernel, int64_t us, int cpu, const char *state,
		   const struct thread *next)
{
	const struct thread *from = or_idle(kernel->running[cpu]), *to = or_idle(next);

	kernel_event(kernel, us, cpu,
		     "sched_switch: prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%s ==> "
		     "next_comm=%s next_pid=%d next_prio=%d",
		     from->name, from->tid, from->priority, state, to->name, to->tid, to->priority);
	kernel->running[cpu] = next;
}

static void add_wake(struct kernel *kernel, int64_t us, int cpu, const char *flags,
		     const struct thread *woken)
{
	for (int i = 0; i < (kernel->only_waking ? 1 : 2); i++) {
		kernel_add_head(kernel, us, cpu, flags);
		sv_text_format(&kernel->text, "%s: comm=%s pid=%d prio=%d target_cpu=%03d\n",
			       i ? "sched_wakeup" : "sched_waking", woken->name, woken->tid,
			       woken->priority, cpu);
	}
}

void kernel_timer(struct kernel *kernel, int64_t us, int cpu, const struct thread *woken)
{
	add_wake(kernel, us, cpu, "d.h3.", woken);
}

void kernel_softirq(struct kernel *kernel, int64_t us, int cpu, const struct thread *woken)
{
	add_wake(kernel, us, cpu, "d.s3.", woken);
}

void kernel_wake(struct kernel *kernel, int64_t us, int cpu, const struct thread *woken)
{
	add_wake(kernel, us, cpu, "d..3.", woken);
}

void kernel_burst(struct kernel *kernel, int64_t from_us, int64_t to_us,
		  const struct thread *thread)
{
	kernel_timer(kernel, from_us, 0, thread);
	kernel_switch(kernel, from_us, 0, "R", thread);
	kernel_switch(kernel, to_us, 0, "S", NULL);
}

struct sv_trace *kernel_load(struct kernel *kernel, struct sv_options *options)
{
	sv_trace_free(kernel->trace);
	sv_options_free(kernel->options);
	kernel->options = options;
	kernel->trace = load_text(sv_text_string(&kernel->text), options);
	return kernel->trace;
}

void kernel_free(struct kernel *kernel)
{
	sv_trace_free(kernel->trace);
	sv_options_free(kernel->options);
	sv_text_free(&kernel->text);
	*kernel = (struct kernel){ 0 };
}

const struct sv_task_metrics *thread_metrics(const struct sv_trace *trace, int64_t tid)
{
	const struct sv_task_metrics *task;

	for (size_t i = 0; (task = sv_metrics_task(sv_trace_metrics(trace), i)); i++)
		if (task->id == tid)
			return task;
	give_up("no such thread");
}

const char *warning_of(const struct sv_trace *trace, enum sv_error_code code)
{
	const struct sv_error *warning;

	for (size_t i = 0; (warning = sv_metrics_warning(sv_trace_metrics(trace), i)); i++)
		if (warning->code == code)
			return warning->text;
	return "";
}
