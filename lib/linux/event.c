#include "linux/event.h"

#include <string.h>

enum sv_linux_event_kind sv_linux_kind_of(const char *type_name)
{
	static const struct {
		const char *name;
		enum sv_linux_event_kind kind;
	} kinds[] = {
		{ "sched_switch", SV_LINUX_SWITCH },
		{ "sched_waking", SV_LINUX_WAKING },
		{ "sched_wakeup", SV_LINUX_WAKEUP },
		{ "sched_wakeup_new", SV_LINUX_WAKEUP_NEW },
		{ "sched_migrate_task", SV_LINUX_MIGRATION },
		{ "sched_process_exit", SV_LINUX_PROCESS_EXIT },
		{ "task_rename", SV_LINUX_RENAME },
		{ "sched_pi_setprio", SV_LINUX_PI_SETPRIO },
		{ "cpu_idle", SV_LINUX_CPU_IDLE },
		{ "cpu_frequency", SV_LINUX_CPU_FREQUENCY },
		{ "irq_handler_entry", SV_LINUX_IRQ_ENTRY },
		{ "irq_handler_exit", SV_LINUX_INTERRUPT_EXIT },
		{ "softirq_entry", SV_LINUX_SOFTIRQ_ENTRY },
		{ "softirq_exit", SV_LINUX_INTERRUPT_EXIT },
		{ "hrtimer_expire_entry", SV_LINUX_HRTIMER_EXPIRE_ENTRY },
		{ "hrtimer_expire_exit", SV_LINUX_INTERRUPT_EXIT },
		{ "hrtimer_start", SV_LINUX_HRTIMER_START },
		{ "timerlat", SV_LINUX_TIMERLAT },
		{ "tracing_mark_write", SV_LINUX_MARKER },
		{ "print", SV_LINUX_MARKER },
		{ "page_fault_user", SV_LINUX_PAGE_FAULT },
		{ "block_rq_insert", SV_LINUX_BLOCK_REQUEST },
		{ "block_rq_issue", SV_LINUX_BLOCK_REQUEST },
		{ "sched_blocked_reason", SV_LINUX_BLOCKED_REASON },
		{ "sys_enter_sched_yield", SV_LINUX_SCHED_YIELD },
		{ "sys_enter_nanosleep", SV_LINUX_NANOSLEEP },
		{ "sys_enter_clock_nanosleep", SV_LINUX_NANOSLEEP },
		/* A 32-bit kernel has these for programs whose time_t has 32 bits. */
		{ "sys_enter_nanosleep_time32", SV_LINUX_NANOSLEEP },
		{ "sys_enter_clock_nanosleep_time32", SV_LINUX_NANOSLEEP },
	};

	for (size_t i = 0; i < SV_COUNT(kinds); i++)
		if (strcmp(kinds[i].name, type_name) == 0)
			return kinds[i].kind;
	return SV_LINUX_OTHER;
}

size_t sv_linux_event_texts(struct sv_linux_event *event,
			    struct sv_substring *texts[SV_LINUX_MOST_TEXTS])
{
	size_t count = 0;

	texts[count++] = &event->comm;
	switch (event->kind) {
	case SV_LINUX_SWITCH:
		texts[count++] = &event->sched_switch.prev.comm;
		texts[count++] = &event->sched_switch.next.comm;
		break;
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		texts[count++] = &event->wakeup.task.comm;
		break;
	case SV_LINUX_RENAME:
		texts[count++] = &event->rename.comm;
		break;
	case SV_LINUX_PI_SETPRIO:
		texts[count++] = &event->pi_setprio.task.comm;
		break;
	case SV_LINUX_IRQ_ENTRY:
		texts[count++] = &event->irq.name;
		break;
	case SV_LINUX_HRTIMER_START:
	case SV_LINUX_HRTIMER_EXPIRE_ENTRY:
		texts[count++] = &event->hrtimer.function;
		break;
	case SV_LINUX_MARKER:
	case SV_LINUX_FOREIGN:
		texts[count++] = &event->marker;
		break;
	case SV_LINUX_FACT:
		texts[count++] = &event->fact;
		break;
	case SV_LINUX_BLOCKED_REASON:
		texts[count++] = &event->blocked_reason.caller;
		break;
	default:
		break;
	}
	return count;
}
