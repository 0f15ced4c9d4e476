/* What the bits of sched_switch's prev_state mean. That has changed between kernels: 64 was a dead
 * task, and is now a parked one. */
#ifndef SV_TRACEFS_TASK_STATE_H
#define SV_TRACEFS_TASK_STATE_H

#include "linux/event.h"

struct sv_task_state_bits {
	uint32_t named; /* all that have a letter, which the bit for a preemption has not */
	uint32_t interruptible, uninterruptible, no_load, dead;
};

/* Takes them from the pairs such as { 0x02, "D" } in sched_switch's print format. If that has none,
 * they are those of Linux 4.14 and later. */
struct sv_task_state_bits sv_task_state_bits_of(const char *print_format);
enum sv_linux_state sv_task_state_of(const struct sv_task_state_bits *bits, uint32_t state);

#endif
