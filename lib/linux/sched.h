/* Switches, wake-ups, priorities and the calls that end a job. Each is told to the tracker at its
 * time, and to its thread's job inference. Threads and processors are the kernel's indices. */
#ifndef SV_LINUX_SCHED_H
#define SV_LINUX_SCHED_H

#include "linux/kernel.h"

bool sv_linux_switch(struct sv_linux_kernel *kernel, uint32_t cpu,
		     const struct sv_linux_event *event, struct sv_error *error);
/* The event is sched_waking, sched_wakeup or sched_wakeup_new. The writer may be SV_NONE. */
bool sv_linux_wake(struct sv_linux_kernel *kernel, uint32_t cpu, uint32_t writer,
		   const struct sv_linux_event *event, struct sv_error *error);
void sv_linux_migrate(struct sv_linux_kernel *kernel, const struct sv_linux_migration *migration);
bool sv_linux_inherit(struct sv_linux_kernel *kernel, const struct sv_linux_pi_setprio *change,
		      struct sv_error *error);
/* The thread enters sched_yield or a timed sleep. */
void sv_linux_call(struct sv_linux_kernel *kernel, uint32_t thread, enum sv_linux_event_kind call);
/* For hrtimer_start, hrtimer_expire_entry and timerlat's event. The writer may be SV_NONE. */
void sv_linux_timer_event(struct sv_linux_kernel *kernel, uint32_t cpu, uint32_t writer,
			  const struct sv_linux_event *event);

/* In a trace with no sched_wakeup, ends the wake-up that the thread's last sched_waking began.
 * `cpu` logged the event in hand, and may be SV_NONE. */
void sv_linux_flush_waking(struct sv_linux_kernel *kernel, uint32_t index, uint32_t cpu);
/* The processor's thread, if it has one, is not known to have run after the processor's last event.
 */
void sv_linux_lose_track(struct sv_linux_kernel *kernel, struct sv_linux_cpu *cpu);
/* Acts on what was deferred until the processor showed that it had lost no events. */
void sv_linux_run_deferred(struct sv_linux_kernel *kernel, uint32_t index);

#endif
