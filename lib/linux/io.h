/* Takes the events that say what a thread waits for: page faults, disk requests and the function
 * that it slept in. Running out of memory shows in the tracker. */
#ifndef SV_LINUX_IO_H
#define SV_LINUX_IO_H

#include "linux/kernel.h"

/* `writer` is the thread that logged the event, or SV_NONE. */
void sv_linux_take_io(struct sv_linux_kernel *kernel, uint32_t writer,
		      const struct sv_linux_event *event);

#endif
