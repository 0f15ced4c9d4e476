/* Switches, wake-ups and priorities: each is told to the tracker, at its time, and becomes an act
 * of its thread. Threads and processors are the machine's indices. */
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
/* The processor's thread, if it has one, is not known to have run after its last record. */
void sv_linux_lose_track(struct sv_linux_machine *machine, struct sv_linux_cpu *cpu);
/* The processor has lost no events since its last record. */
void sv_linux_meet_provisos(struct sv_linux_machine *machine, uint32_t index);

#endif
