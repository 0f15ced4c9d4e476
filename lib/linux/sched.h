/* Switches, wake-ups and priorities: each is told to the tracker, at its time, and becomes an step
 * of its thread. Threads and processors are the kernel's indices. */
#ifndef SV_LINUX_SCHED_H
#define SV_LINUX_SCHED_H

#include "linux/kernel.h"

bool sv_linux_switch(struct sv_linux_kernel *kernel, uint32_t cpu,
		     const struct sv_linux_switch *change, struct sv_error *error);
/* sched_waking, sched_wakeup or sched_wakeup_new. The writer may be SV_NONE. */
bool sv_linux_wake(struct sv_linux_kernel *kernel, uint32_t cpu, uint32_t writer,
		   const struct sv_linux_event *event, struct sv_error *error);
bool sv_linux_inherit(struct sv_linux_kernel *kernel, const struct sv_linux_pi_setprio *change,
		      struct sv_error *error);
/* Ends a wake-up that had its sched_waking and will have no sched_wakeup. `cpu` logged the event in
 * hand. */
void sv_linux_flush_waking(struct sv_linux_kernel *kernel, uint32_t thread, uint32_t cpu);
void sv_linux_call(struct sv_linux_kernel *kernel, uint32_t thread);
/* The processor's thread, if it has one, is not known to have run after its last record. */
void sv_linux_lose_track(struct sv_linux_kernel *kernel, struct sv_linux_cpu *cpu);
/* The processor has lost no events since its last record. */
void sv_linux_meet_deferred(struct sv_linux_kernel *kernel, uint32_t index);

#endif
