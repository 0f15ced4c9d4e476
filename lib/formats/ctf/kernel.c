#include "formats/ctf/kernel.h"

#include <stdlib.h>
#include <string.h>

/* The state is the reader's, and outlives the decoder. */
static void *open_decoder(struct sv_input *input, const struct sv_read_settings *settings,
			  struct sv_error *error)
{
	(void)settings;
	(void)error;
	return (char *)input - offsetof(struct sv_ctf_kernel, input);
}

static void close_decoder(void *self)
{
	(void)self;
}

static bool keep(struct sv_ctf_kernel *kernel, const struct sv_ctf_event *event)
{
	if (kernel->taken > kernel->kept.count / 2) {
		SV_DROP_FIRST(kernel->kept, kernel->taken);
		kernel->taken = 0;
	}
	if (!SV_RESERVE(kernel->kept, kernel->kept.count + sizeof(*event) + event->size))
		return false;

	char *const to = kernel->kept.items + kernel->kept.count;

	memcpy(to, event, sizeof(*event));
	memcpy(to + sizeof(*event), event->body, event->size);
	kernel->kept.count += sizeof(*event) + event->size;
	return true;
}

bool sv_ctf_kernel_take(struct sv_ctf_kernel *kernel, int64_t until_ns, struct sv_ctf_event *event)
{
	if (kernel->taken == kernel->kept.count)
		return false;
	memcpy(event, kernel->kept.items + kernel->taken, sizeof(*event));
	if (event->time_ns > until_ns)
		return false;
	event->body = kernel->kept.items + kernel->taken + sizeof(*event);
	kernel->taken += sizeof(*event) + event->size;
	return true;
}

void sv_ctf_kernel_clear(struct sv_ctf_kernel *kernel)
{
	sv_lttng_free(&kernel->lttng);
	free(kernel->kept.items);
	kernel->kept = (typeof(kernel->kept)){ 0 };
	kernel->taken = 0;
}

static enum sv_step next(void *self, struct sv_linux_event *event, struct sv_error *error)
{
	struct sv_ctf_kernel *kernel = self;
	const size_t known = kernel->sleep_functions.count;
	struct sv_ctf_event own;
	const enum sv_step step = sv_ctf_events_next(kernel->events, &own, error);

	if (step != SV_STEP_MORE)
		return step;
	if (!sv_lttng_translate(&kernel->lttng, &own, event) ||
	    (kernel->keeps[own.type] && !keep(kernel, &own)))
		return sv_step_of(sv_fail_memory(error));
	/* The timers that were started with a function before it was known are to count too. */
	return kernel->sleep_functions.count > known ? SV_STEP_RESTART : step;
}

static struct sv_kernel_stats stats(const void *self)
{
	const struct sv_ctf_events *events = ((const struct sv_ctf_kernel *)self)->events;

	/* Nothing says that a processor with no events was traced, so they are counted only where
	 * some have yet to be heard from. */
	return (struct sv_kernel_stats){ .events = events->pass.events,
					 .lost_events = events->pass.lost_events,
					 .processors = events->pass.starts_with_loss
							       ? events->pass.kernel_cpus
							       : 0,
					 .may_start_late = events->pass.starts_with_loss,
					 .counts_offline = true };
}

static void add_warnings(const void *self, struct sv_warning_list *warnings)
{
	sv_ctf_add_warnings(((const struct sv_ctf_kernel *)self)->events, warnings);
}

/* Records are described by the reader, in the same way for every kind of trace. */
const struct sv_kernel_decoder sv_ctf_kernel_decoder = {
	.open = open_decoder,
	.close = close_decoder,
	.next = next,
	.stats = stats,
	.add_warnings = add_warnings,
};
