/* Names the handlers of interrupts for the tracker. */
#ifndef SV_LINUX_IRQ_H
#define SV_LINUX_IRQ_H

#include "linux/kernel.h"

/* The event is the entry of a hard interrupt, a softirq or a timer's callback. */
bool sv_linux_enter_interrupt(struct sv_linux_kernel *kernel, const struct sv_linux_cpu *cpu,
			      const struct sv_linux_event *event, struct sv_error *error);

#endif
