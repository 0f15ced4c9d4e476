/* One event of a Linux kernel, as every kernel format's decoder gives it. Names follow the
 * kernel's tracepoints. Thread 0 is the idle task, and a thread id of -1 is unknown. */
#ifndef SV_LINUX_EVENT_H
#define SV_LINUX_EVENT_H

#include "base/array.h"
#include "base/substring.h"
#include "schedview.h"

#include <string.h>

enum sv_linux_event_kind {
	SV_LINUX_OTHER, /* counted and listed, but not interpreted */
	SV_LINUX_SWITCH,
	SV_LINUX_WAKING,
	SV_LINUX_WAKEUP,
	SV_LINUX_WAKEUP_NEW,
	SV_LINUX_MIGRATION,
	SV_LINUX_PROCESS_EXIT,
	SV_LINUX_RENAME,
	SV_LINUX_PI_SETPRIO,
	SV_LINUX_CPU_IDLE,
	SV_LINUX_CPU_FREQUENCY,
	SV_LINUX_IRQ_ENTRY,
	SV_LINUX_SOFTIRQ_ENTRY,
	SV_LINUX_HRTIMER_EXPIRE_ENTRY,
	SV_LINUX_INTERRUPT_EXIT, /* the end of any of the three above */
	SV_LINUX_HRTIMER_START,
	SV_LINUX_TIMERLAT,
	SV_LINUX_SCHED_YIELD, /* the entry of that system call */
	SV_LINUX_NANOSLEEP,   /* the entry of nanosleep or clock_nanosleep */
	SV_LINUX_MARKER,
	SV_LINUX_CALLBACK, /* its thread, an executor, starts a callback that is a job by itself */
	SV_LINUX_PAGE_FAULT,
	SV_LINUX_BLOCK_REQUEST,
	SV_LINUX_BLOCKED_REASON, /* Android's, logged as a thread is woken from state D */
	SV_LINUX_FOREIGN, /* no kernel's, but a record beside them that only its decoder understands
			   */
	SV_LINUX_FACT, /* no record, but what a recorder found out; it has the next record's time */
};

/* What the processor was executing when it logged an event. */
enum sv_linux_context {
	SV_LINUX_CONTEXT_UNKNOWN, /* the format has no flags */
	SV_LINUX_IN_THREAD,
	SV_LINUX_IN_SOFTIRQ,
	SV_LINUX_IN_HARDIRQ, /* or in an NMI */
};

enum sv_linux_state {
	SV_LINUX_RUNNABLE,        /* R or R+ */
	SV_LINUX_INTERRUPTIBLE,   /* S */
	SV_LINUX_UNINTERRUPTIBLE, /* D, killable or not */
	SV_LINUX_INACTIVE,        /* an idle or parked kernel thread, or a stopped one */
	SV_LINUX_DEAD,
};

/* The kernel's priorities: the lower, the more urgent. */
enum {
	SV_LINUX_DEADLINE_PRIO = -1,
	SV_LINUX_FIRST_NORMAL_PRIO = 100,
	SV_LINUX_NICE_0_PRIO = 120,
};

struct sv_linux_task {
	struct sv_substring comm;
	int64_t tid;
	int64_t prio; /* or SV_UNKNOWN */
};

struct sv_linux_switch {
	struct sv_linux_task prev, next;
	enum sv_linux_state prev_state;
};

struct sv_linux_wakeup {
	struct sv_linux_task task;
	int64_t target_cpu;
};

struct sv_linux_migration {
	int64_t tid, dest_cpu;
};

struct sv_linux_pi_setprio {
	struct sv_linux_task task; /* with its new priority */
	int64_t old_prio;
};

struct sv_linux_power {
	int64_t cpu;
	int64_t state; /* kHz; or an idle state, with -1 or UINT32_MAX for leaving idle */
};

struct sv_linux_irq {
	int64_t number;           /* an interrupt line, or a softirq's vector */
	struct sv_substring name; /* empty for a softirq */
};

/* Times are on the timer's own clock, and SV_UNKNOWN where the event lacks them. */
struct sv_linux_hrtimer {
	struct sv_substring function; /* such as hrtimer_wakeup; empty if it is unknown */
	int64_t soft_expires_ns;      /* of a start: the time that was asked for */
	int64_t now_ns;               /* of an expiry */
};

struct sv_linux_timerlat {
	int64_t latency_ns; /* since the timer was due */
	bool in_thread;     /* else it was measured in the interrupt, or in user space */
};

struct sv_linux_device {
	int64_t major, minor;
};

struct sv_linux_blocked_reason {
	int64_t tid;
	struct sv_substring caller; /* empty if it is unknown */
	bool io_wait;
};

struct sv_linux_event {
	int64_t time_ns;  /* on the recorded clock */
	int64_t position; /* see sv_record_note */
	int64_t cpu;
	int64_t tid, tgid;        /* of the thread that logged it; each may be -1 */
	struct sv_substring comm; /* of that thread, perhaps stale or cut; empty if it is unknown */
	/* The event's name, which lasts as long as its decoder, and a small index for that name. */
	const char *type_name;
	uint32_t type;
	enum sv_linux_context context;
	bool needs_resched; /* the flags, where there is a context, say that a switch is due */
	bool after_loss;    /* its processor's events were dropped just before it */

	enum sv_linux_event_kind kind;
	union {
		int64_t other_tid; /* the thread that it is about, or -1 */
		struct sv_linux_switch sched_switch;
		struct sv_linux_wakeup wakeup;
		struct sv_linux_migration migration;
		struct sv_linux_task rename;
		struct sv_linux_pi_setprio pi_setprio;
		struct sv_linux_power power;
		struct sv_linux_irq irq;
		struct sv_linux_hrtimer hrtimer;
		struct sv_linux_timerlat timerlat;
		struct sv_substring marker, foreign, fact;
		struct sv_linux_device device;
		struct sv_linux_blocked_reason blocked_reason;
	};
};

static inline struct sv_linux_event sv_linux_fact_event(int64_t time_ns, int64_t position,
							struct sv_substring fact)
{
	return (struct sv_linux_event){ time_ns, position, .kind = SV_LINUX_FACT, .fact = fact };
}

/* From the kernel's own dev_t, which is not that of user space. */
static inline struct sv_linux_device sv_linux_device_of(uint32_t dev)
{
	return (struct sv_linux_device){ dev >> 20, dev & 0xfffff };
}

enum {
	SV_LINUX_MOST_TEXTS = 3
};

/* The kind of the event that the kernel names so, without its subsystem. */
enum sv_linux_event_kind sv_linux_kind_of(const char *type_name);
/* Lists an event's borrowed texts, for a holder that must copy them, and returns how many. */
size_t sv_linux_event_texts(struct sv_linux_event *event,
			    struct sv_substring *texts[SV_LINUX_MOST_TEXTS]);

/* The thread that an event is about, other than by having logged it; or -1. */
static inline int64_t sv_linux_event_subject(const struct sv_linux_event *event)
{
	switch (event->kind) {
	case SV_LINUX_SWITCH:
		return event->sched_switch.next.tid;
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		return event->wakeup.task.tid;
	case SV_LINUX_MIGRATION:
		return event->migration.tid;
	case SV_LINUX_RENAME:
		return event->rename.tid;
	case SV_LINUX_PI_SETPRIO:
		return event->pi_setprio.task.tid;
	case SV_LINUX_BLOCKED_REASON:
		return event->blocked_reason.tid;
	case SV_LINUX_OTHER:
		return event->other_tid;
	default:
		return -1;
	}
}

/* The bits of an event's common_flags. */
enum {
	SV_LINUX_FLAG_NEED_RESCHED = 0x04,
	SV_LINUX_FLAG_HARDIRQ = 0x08,
	SV_LINUX_FLAG_SOFTIRQ = 0x10,
	SV_LINUX_FLAG_NMI = 0x40,
};

static inline enum sv_linux_context sv_linux_context_of(uint64_t flags)
{
	return flags & (SV_LINUX_FLAG_HARDIRQ | SV_LINUX_FLAG_NMI) ? SV_LINUX_IN_HARDIRQ
	       : flags & SV_LINUX_FLAG_SOFTIRQ                     ? SV_LINUX_IN_SOFTIRQ
								   : SV_LINUX_IN_THREAD;
}

/* The letters that perf may put after an event's name and a colon. */
#define SV_PERF_MODIFIERS "ukhIGHpPSDW"

#endif
