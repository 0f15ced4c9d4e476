#include "linux/irq.h"

#include <inttypes.h>
#include <string.h>

static void add_name(struct sv_text *text, const struct sv_linux_event *event)
{
	static const char *const softirqs[] = { "HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
						"IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU" };

	if (event->kind == SV_LINUX_HRTIMER_EXPIRE_ENTRY) {
		sv_text_add(text, "hrtimer");
	} else if (event->kind == SV_LINUX_IRQ_ENTRY) {
		sv_text_format(text, "irq %" PRId64 " ", event->irq.number);
		sv_text_add_bytes(text, event->irq.name.at, event->irq.name.length);
	} else {
		sv_text_add(text, "softirq ");
		sv_text_add(text, (uint64_t)event->irq.number < SV_COUNT(softirqs)
					  ? softirqs[event->irq.number]
					  : sv_plain_integer(event->irq.number).text);
	}
}

/* Several handlers may share one interrupt line, so a name that is found by number is checked. */
static bool is_named(const char *name, const struct sv_linux_event *event)
{
	if (event->kind != SV_LINUX_IRQ_ENTRY)
		return true;

	const char *const handler = strchr(name + strlen("irq "), ' ') + 1;

	return strlen(handler) == event->irq.name.length &&
	       memcmp(handler, event->irq.name.at, event->irq.name.length) == 0;
}

/* SV_NONE when memory runs out. */
static uint32_t find_name(struct sv_linux_kernel *kernel, const struct sv_linux_event *event)
{
	struct sv_names *names = &kernel->tracker->track_store->names;
	const uint32_t number =
		event->kind == SV_LINUX_HRTIMER_EXPIRE_ENTRY ? 0 : (uint32_t)event->irq.number;
	const int64_t key = (int64_t)event->kind << 32 | number;
	uint32_t name = sv_idmap_find(&kernel->interrupt_names, key);
	struct sv_text text = { 0 };

	if (name != SV_NONE && is_named(sv_names_text(names, name), event))
		return name;
	add_name(&text, event);
	name = text.failed ? SV_NONE : sv_names_add(names, text.bytes.items, text.bytes.count);
	sv_text_free(&text);
	return name != SV_NONE && sv_idmap_put(&kernel->interrupt_names, key, name) ? name
										    : SV_NONE;
}

bool sv_linux_enter_interrupt(struct sv_linux_kernel *kernel, const struct sv_linux_cpu *cpu,
			      const struct sv_linux_event *event, struct sv_error *error)
{
	const uint32_t name = find_name(kernel, event);

	if (name == SV_NONE)
		return sv_fail_memory(error);
	sv_tracker_enter_interrupt(kernel->tracker, cpu->processor, name, event->position);
	return true;
}
