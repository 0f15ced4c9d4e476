/* Works out what woke a thread: a timer, with its expiry if that is recorded; a device; or another
 * thread. Threads and processors are the kernel's indices. */
#ifndef SV_LINUX_WAKERS_H
#define SV_LINUX_WAKERS_H

#include "linux/kernel.h"

/* The event is hrtimer_start, hrtimer_expire_entry or timerlat's. The writer may be SV_NONE.
 * If it shows that the writer begins an overdue job with no wake-up, returns that job's release,
 * and otherwise SV_UNKNOWN. */
int64_t sv_linux_take_timer(struct sv_linux_kernel *kernel, uint32_t cpu, uint32_t writer,
			    const struct sv_linux_event *event);
/* Fills in the woken thread's `waking` from the first event of its wake-up. */
void sv_linux_begin_wakeup(struct sv_linux_kernel *kernel, uint32_t woken, uint32_t cpu,
			   uint32_t writer, const struct sv_linux_event *event);

#endif
