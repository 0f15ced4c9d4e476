#include "linux/io.h"

#include <inttypes.h>
#include <stdio.h>

static void add_named_point(struct sv_tracker *tracker, enum sv_point_kind kind,
			    const struct sv_linux_thread *thread, struct sv_substring name)
{
	const uint32_t index = sv_names_add(&tracker->track_store->names, name.at, name.length);

	if (index == SV_NONE)
		tracker->out_of_memory = true;
	else
		sv_tracker_point_event(tracker, kind, thread->task, index);
}

static void take_request(struct sv_tracker *tracker, const struct sv_linux_thread *thread,
			 struct sv_linux_device device)
{
	struct sv_figure name;
	const int length = snprintf(name.text, sizeof(name.text), "%" PRIu32 ",%" PRIu32,
				    (uint32_t)device.major, (uint32_t)device.minor);

	add_named_point(tracker, SV_POINT_DISK_REQUEST, thread,
			(struct sv_substring){ name.text, (size_t)length });
}

static void take_reason(struct sv_linux_kernel *kernel,
			const struct sv_linux_blocked_reason *reason)
{
	const uint32_t index = sv_idmap_find(&kernel->thread_ids, reason->tid);

	if (index != SV_NONE)
		add_named_point(kernel->tracker,
				reason->io_wait ? SV_POINT_SLEPT_IN_IO : SV_POINT_SLEPT_IN,
				&kernel->threads.items[index], reason->caller);
}

void sv_linux_take_io(struct sv_linux_kernel *kernel, uint32_t writer,
		      const struct sv_linux_event *event)
{
	/* An interrupt that completes one request may issue the next, which is another thread's. */
	const bool is_own = writer != SV_NONE && event->context < SV_LINUX_IN_SOFTIRQ;

	if (event->kind == SV_LINUX_BLOCKED_REASON)
		take_reason(kernel, &event->blocked_reason);
	else if (is_own && event->kind == SV_LINUX_BLOCK_REQUEST)
		take_request(kernel->tracker, &kernel->threads.items[writer], event->device);
	else if (is_own)
		sv_tracker_point_event(kernel->tracker, SV_POINT_PAGE_FAULT,
				       kernel->threads.items[writer].task, SV_NONE);
}
