/* The model of the kernel's scheduler. It takes events in time order, and tells the tracker what
 * they mean. Errors are not yet located. */
#ifndef SV_LINUX_PUSH_H
#define SV_LINUX_PUSH_H

#include "linux/kernel.h"

/* `time_ns` is the event's time, from the trace's origin. */
bool sv_linux_push(struct sv_linux_kernel *kernel, const struct sv_linux_event *event,
		   int64_t time_ns, struct sv_error *error);
/* Does a share of what follows the last event. It is to be called until `finished` is set. */
bool sv_linux_finish_step(struct sv_linux_kernel *kernel, struct sv_error *error);
/* Names and describes what is in the registry and the track store. */
void sv_linux_publish(struct sv_linux_kernel *kernel);

#endif
