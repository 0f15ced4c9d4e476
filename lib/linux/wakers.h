/* Works out what woke a thread: a timer, with its expiry if that is recorded; a device; or another
 * thread. Threads and processors are the kernel's indices. */
#ifndef SV_LINUX_WAKERS_H
#define SV_LINUX_WAKERS_H

#include "linux/kernel.h"

/* The event is hrtimer_start, hrtimer_expire_entry or timerlat's. The writer may be SV_NONE.
 * Returns whether it shows that the writer passes to an overdue job, as the event that is then in
 * `shown` would. */
bool sv_linux_take_timer(struct sv_linux_kernel *kernel, uint32_t cpu, uint32_t writer,
			 const struct sv_linux_event *event, struct sv_thread_event *shown);
/* Fills in the woken thread's `waking` from the first event of its wake-up. */
void sv_linux_begin_wakeup(struct sv_linux_kernel *kernel, uint32_t woken, uint32_t cpu,
			   uint32_t writer, const struct sv_linux_event *event);

#endif
