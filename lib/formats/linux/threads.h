/* Switches, wake-ups and priorities: each is told to the tracker, at its time, and in a first
 * pass added to the thread's history. Threads and processors are the machine's indices. */
#ifndef SV_LINUX_THREADS_H
#define SV_LINUX_THREADS_H

#include "formats/linux/machine.h"

bool sv_linux_switch(struct sv_linux_machine *machine, uint32_t cpu,
		     const struct sv_linux_line *line, struct sv_error *error);
/* sched_waking, sched_wakeup or sched_wakeup_new. The writer may be SV_NONE. */
bool sv_linux_wake(struct sv_linux_machine *machine, uint32_t cpu, uint32_t writer,
		   const struct sv_linux_line *line, struct sv_error *error);
bool sv_linux_inherit(struct sv_linux_machine *machine, const struct sv_linux_line *line,
		      struct sv_error *error);
void sv_linux_call(struct sv_linux_machine *machine, uint32_t thread);
void sv_linux_exit(struct sv_linux_machine *machine, uint32_t thread);
/* The processor's thread, if it has one, is no longer known to run. */
void sv_linux_vacate(struct sv_linux_machine *machine, struct sv_linux_cpu *cpu);

#endif
