#include "formats/ctf/lttng.h"

#include "linux/brief.h"

#include <stdlib.h>
#include <string.h>

enum {
	PRIO_OFFSET = 100, /* LTTng's priorities are this much lower than the kernel's */
	DEEPEST = 8,       /* of nested handlers */
	MOST_SLEEP_FUNCTIONS = 8,
	TIMER_SOFTIRQ = 1,
	HRTIMER_SOFTIRQ = 8,
};

/* The lower roles are the kinds of lib/linux. */
enum role {
	ROLE_TIMER_EXIT = 100,
	ROLE_VECTOR_ENTRY, /* x86's own interrupts, which only give the context */
	ROLE_VECTOR_EXIT,
	ROLE_PROCESS,  /* it tells a thread's process */
	ROLE_ABOUT,    /* it is about a thread */
	ROLE_PROGRAM,  /* a program logged it */
	ROLE_CALLBACK, /* likewise */
};

#define WAKEUP_FIELDS "comm", "tid", "?prio", "?target_cpu"

/* Up to LTTng 2.5, timers and softirqs have no prefix, and system calls have sys_. */
static const struct sv_ctf_rule rules[] = {
	{ "sched_switch",
	  SV_LINUX_SWITCH,
	  { "prev_comm", "prev_tid", "?prev_prio", "next_comm", "next_tid", "?next_prio",
	    "prev_state" } },
	{ "sched_waking", SV_LINUX_WAKING, { WAKEUP_FIELDS } },
	{ "sched_wakeup", SV_LINUX_WAKEUP, { WAKEUP_FIELDS } },
	{ "sched_wakeup_new", SV_LINUX_WAKEUP_NEW, { WAKEUP_FIELDS } },
	{ "sched_migrate_task", SV_LINUX_MIGRATION, { "tid", "?dest_cpu" } },
	{ "sched_pi_setprio", SV_LINUX_PI_SETPRIO, { "comm", "tid", "newprio", "oldprio" } },
	{ "sched_process_exit", SV_LINUX_PROCESS_EXIT, { "tid" } },
	{ "sched_process_fork", ROLE_PROCESS, { "child_tid", "?child_pid" } },
	{ "lttng_statedump_process_state", ROLE_PROCESS, { "tid", "pid" } },
	{ "sched_*", ROLE_ABOUT, { "tid" } },
	{ "power_cpu_idle", SV_LINUX_CPU_IDLE, { "cpu_id", "state" } },
	{ "power_cpu_frequency", SV_LINUX_CPU_FREQUENCY, { "cpu_id", "state" } },
	{ "irq_handler_entry", SV_LINUX_IRQ_ENTRY, { "irq", "name" } },
	{ "irq_handler_exit", SV_LINUX_INTERRUPT_EXIT, { NULL } },
	{ "*softirq_entry", SV_LINUX_SOFTIRQ_ENTRY, { "vec" } },
	{ "*softirq_exit", SV_LINUX_INTERRUPT_EXIT, { NULL } },
	{ "*hrtimer_start", SV_LINUX_HRTIMER_START, { "hrtimer", "function", "softexpires" } },
	{ "*hrtimer_expire_entry",
	  SV_LINUX_HRTIMER_EXPIRE_ENTRY,
	  { "hrtimer", "function", "now" } },
	{ "*hrtimer_expire_exit", ROLE_TIMER_EXIT, { NULL } },
	{ "x86_irq_vectors_*_entry", ROLE_VECTOR_ENTRY, { NULL } },
	{ "x86_irq_vectors_*_exit", ROLE_VECTOR_EXIT, { NULL } },
	{ "*syscall_entry_nanosleep*", SV_LINUX_NANOSLEEP, { NULL } },
	{ "*syscall_entry_clock_nanosleep*", SV_LINUX_NANOSLEEP, { NULL } },
	{ "*sys_nanosleep", SV_LINUX_NANOSLEEP, { NULL } },
	{ "*sys_clock_nanosleep", SV_LINUX_NANOSLEEP, { NULL } },
	{ "*syscall_entry_sched_yield", SV_LINUX_SCHED_YIELD, { NULL } },
	{ "*sys_sched_yield", SV_LINUX_SCHED_YIELD, { NULL } },
	{ "lttng_logger", SV_LINUX_MARKER, { "msg" } },
	{ "x86_exceptions_page_fault_user", SV_LINUX_PAGE_FAULT, { NULL } },
	{ "block_rq_insert", SV_LINUX_BLOCK_REQUEST, { "dev" } },
	{ "block_rq_issue", SV_LINUX_BLOCK_REQUEST, { "dev" } },
	{ "ros2:callback_start", ROLE_CALLBACK, { "?common_vtid" } },
	{ "*:*", ROLE_PROGRAM, { "?common_vtid" } },
};

/* The name that lib/linux knows a timer's function by, once that has woken the timer's thread. */
static const struct sv_substring sleep_function = { "hrtimer_wakeup", 14 };

struct sv_lttng_cpu {
	bool is_known;
	uint32_t thread; /* that runs there, or SV_NONE */
	uint32_t depth;
	uint8_t contexts[DEEPEST]; /* enum sv_linux_context, of each handler that has begun */
	int64_t softirq;           /* the latest one's vector */
	int64_t timer, function;   /* that is expiring, or 0 */
};

struct sv_lttng_thread {
	int64_t tid, tgid;
	int64_t woken_ns; /* or SV_UNKNOWN */
	int64_t timer;    /* the address of the last that it started */
	bool is_running, has_exited;
};

bool sv_lttng_schedules(const struct sv_ctf_types *types)
{
	const struct sv_ctf_type *type = sv_ctf_find_type(types, "sched_switch");

	return type && type->is_kernel;
}

bool sv_lttng_start(struct sv_lttng *lttng, const struct sv_ctf_types *types,
		    struct sv_idmap *sleep_functions)
{
	/* LTTng declares the events that were enabled. Without sched_waking, a wake-up may be
	 * logged in an interrupt between processors. */
	*lttng = (struct sv_lttng){ types, sv_ctf_bind(types, rules, SV_COUNT(rules)),
				    .shows_context =
					    sv_ctf_find_type(types, "irq_handler_entry") &&
					    sv_ctf_find_type(types, "*softirq_entry") &&
					    sv_ctf_find_type(types, "*hrtimer_expire_entry") &&
					    sv_ctf_find_type(types, "sched_waking"),
				    .sleep_functions = sleep_functions };
	return lttng->bindings != NULL;
}

void sv_lttng_free(struct sv_lttng *lttng)
{
	free(lttng->bindings);
	free(lttng->cpus.items);
	free(lttng->threads.items);
	sv_idmap_free(&lttng->thread_ids);
	*lttng = (struct sv_lttng){ 0 };
}

static inline struct sv_substring text_of(struct sv_ctf_value value)
{
	return (struct sv_substring){ value.text, value.length };
}

static inline int64_t id_of(struct sv_ctf_value value)
{
	return value.number >= 0 && value.number <= INT32_MAX ? value.number : -1;
}

static inline int64_t prio_of(struct sv_ctf_value value)
{
	return value.number >= SV_LINUX_DEADLINE_PRIO - PRIO_OFFSET && value.number < PRIO_OFFSET
		       ? value.number + PRIO_OFFSET
		       : SV_UNKNOWN;
}

static inline struct sv_linux_task task_of(const struct sv_ctf_value *values)
{
	return (struct sv_linux_task){ text_of(values[0]), sv_max(0, id_of(values[1])),
				       prio_of(values[2]) };
}

/* The kernel's bits have moved, but these hold in all. 64 and 128 are each a dead thread in some
 * versions, and a parked or an idle one in others. */
static inline enum sv_linux_state state_of(int64_t bits)
{
	enum {
		INTERRUPTIBLE = 0x1,
		UNINTERRUPTIBLE = 0x2,
		EXITED = 0x30,
		ASLEEP = 0xff,
		NO_LOAD = 0x400,
	};

	if (!(bits & ASLEEP))
		return SV_LINUX_RUNNABLE;
	if (bits & INTERRUPTIBLE)
		return SV_LINUX_INTERRUPTIBLE;
	if (bits & UNINTERRUPTIBLE)
		return bits & NO_LOAD ? SV_LINUX_INACTIVE : SV_LINUX_UNINTERRUPTIBLE;
	return bits & EXITED ? SV_LINUX_DEAD : SV_LINUX_INACTIVE;
}

/* From the monotonic clock to the recorded one. A time near the latter is of CLOCK_REALTIME, which
 * may have been set since. */
static int64_t timer_time_of(const struct sv_ctf_type *type, struct sv_ctf_value value)
{
	const int64_t offset_ns = type->clock_offset_ns;

	return value.number >= 0 && (!offset_ns || value.number < offset_ns / 2)
		       ? value.number + offset_ns
		       : SV_UNKNOWN;
}

/* Sets what follows from the event alone. */
static inline void decode(const struct sv_ctf_type *type, unsigned role,
			  const struct sv_ctf_value *values, struct sv_linux_event *event)
{
	event->kind = role < ROLE_TIMER_EXIT ? role : SV_LINUX_OTHER;
	event->other_tid = -1;
	switch (role) {
	case SV_LINUX_SWITCH:
		event->sched_switch =
			(struct sv_linux_switch){ task_of(values), task_of(values + 3),
						  state_of(values[6].number) };
		break;
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		event->wakeup = (struct sv_linux_wakeup){ task_of(values), id_of(values[3]) };
		/* Some versions before 2.8 do not lower this one. */
		if (type->tracer_minor < 8)
			event->wakeup.task.prio = SV_UNKNOWN;
		break;
	case SV_LINUX_MIGRATION:
		event->migration =
			(struct sv_linux_migration){ id_of(values[0]), id_of(values[1]) };
		break;
	case SV_LINUX_PI_SETPRIO:
		event->pi_setprio =
			(struct sv_linux_pi_setprio){ task_of(values), prio_of(values[3]) };
		break;
	case SV_LINUX_CPU_IDLE:
	case SV_LINUX_CPU_FREQUENCY:
		event->power = (struct sv_linux_power){ values[0].number, values[1].number };
		break;
	case SV_LINUX_IRQ_ENTRY:
		event->irq = (struct sv_linux_irq){ values[0].number, text_of(values[1]) };
		break;
	case SV_LINUX_SOFTIRQ_ENTRY:
		event->irq = (struct sv_linux_irq){ values[0].number, { "", 0 } };
		break;
	case SV_LINUX_HRTIMER_START:
		event->hrtimer = (struct sv_linux_hrtimer){ { "", 0 },
							    timer_time_of(type, values[2]),
							    SV_UNKNOWN };
		break;
	case SV_LINUX_HRTIMER_EXPIRE_ENTRY:
		event->hrtimer = (struct sv_linux_hrtimer){ { "", 0 },
							    SV_UNKNOWN,
							    timer_time_of(type, values[2]) };
		break;
	case ROLE_TIMER_EXIT:
		event->kind = SV_LINUX_INTERRUPT_EXIT;
		break;
	case ROLE_CALLBACK:
		event->kind = SV_LINUX_CALLBACK;
		break;
	case SV_LINUX_MARKER:
		event->marker = text_of(*values);
		while (event->marker.length && event->marker.at[event->marker.length - 1] == '\n')
			event->marker.length--;
		break;
	case SV_LINUX_BLOCK_REQUEST:
		event->device = sv_linux_device_of((uint32_t)values->number);
		break;
	case ROLE_ABOUT:
		event->other_tid = id_of(*values);
		break;
	default:
		break;
	}
}

void sv_lttng_write_brief(const struct sv_lttng *lttng, const struct sv_ctf_event *from,
			  struct sv_record *record)
{
	const struct sv_ctf_type *type = &lttng->types->list.items[from->type];
	struct sv_linux_event event = { .type_name = type->name };
	struct sv_ctf_value values[SV_CTF_MOST_BOUND];

	if (!record->brief)
		return;
	sv_ctf_get_values(type, &lttng->bindings[from->type], from, values);
	decode(type, lttng->bindings[from->type].role, values, &event);
	sv_linux_write_brief(record, &event);
}

static inline struct sv_lttng_thread *find_thread(const struct sv_lttng *lttng, int64_t tid)
{
	const uint32_t index = sv_idmap_find(&lttng->thread_ids, tid);

	return index == SV_NONE ? NULL : &lttng->threads.items[index];
}

/* Finds or adds one, which moves the others. NULL when memory runs out. */
static inline struct sv_lttng_thread *need_thread(struct sv_lttng *lttng, int64_t tid)
{
	const uint32_t index = sv_idmap_find(&lttng->thread_ids, tid);

	if (index < lttng->threads.count)
		return &lttng->threads.items[index];
	if (!SV_APPEND(
		    lttng->threads,
		    (struct sv_lttng_thread){ .tid = tid, .tgid = -1, .woken_ns = SV_UNKNOWN }) ||
	    !sv_idmap_put(&lttng->thread_ids, tid, (uint32_t)lttng->threads.count - 1))
		return NULL;
	return &lttng->threads.items[lttng->threads.count - 1];
}

static bool take_switch(struct sv_lttng *lttng, struct sv_lttng_cpu *cpu,
			struct sv_linux_switch *change)
{
	const uint32_t prev = sv_idmap_find(&lttng->thread_ids, change->prev.tid);
	struct sv_lttng_thread *thread;

	if (prev != SV_NONE) {
		thread = &lttng->threads.items[prev];
		thread->is_running = false;
		if (thread->has_exited && change->prev_state == SV_LINUX_INACTIVE)
			change->prev_state = SV_LINUX_DEAD;
		thread->has_exited &= change->prev_state != SV_LINUX_DEAD;
	}
	thread = need_thread(lttng, change->next.tid);
	if (!thread)
		return false;
	thread->is_running = true;
	*cpu = (struct sv_lttng_cpu){ true, (uint32_t)(thread - lttng->threads.items), .depth = 0 };
	return true;
}

/* A function that wakes the thread that started its timer is one that threads sleep on. */
static bool take_wakeup(struct sv_lttng *lttng, const struct sv_lttng_cpu *cpu,
			const struct sv_linux_event *event)
{
	struct sv_lttng_thread *thread = need_thread(lttng, event->wakeup.task.tid);

	if (!thread)
		return false;
	thread->woken_ns = event->time_ns;
	return !cpu->timer || cpu->timer != thread->timer ||
	       lttng->sleep_functions->count == MOST_SLEEP_FUNCTIONS ||
	       sv_idmap_put(lttng->sleep_functions, cpu->function, 0);
}

static void enter(struct sv_lttng_cpu *cpu, enum sv_linux_context context)
{
	if (cpu->depth < DEEPEST)
		cpu->contexts[cpu->depth++] = (uint8_t)context;
}

static enum sv_linux_context context_of(const struct sv_lttng *lttng,
					const struct sv_lttng_cpu *cpu)
{
	return cpu->depth             ? cpu->contexts[cpu->depth - 1]
	       : lttng->shows_context ? SV_LINUX_IN_THREAD
				      : SV_LINUX_CONTEXT_UNKNOWN;
}

static void take_expiry(struct sv_lttng_cpu *cpu, enum sv_linux_context around,
			const struct sv_ctf_value *values)
{
	const bool is_soft = around == SV_LINUX_IN_SOFTIRQ &&
			     (cpu->softirq == TIMER_SOFTIRQ || cpu->softirq == HRTIMER_SOFTIRQ);

	enter(cpu, is_soft ? SV_LINUX_IN_SOFTIRQ : SV_LINUX_IN_HARDIRQ);
	cpu->timer = values[0].number;
	cpu->function = values[1].number;
}

/* Sets what follows from the events before it, and learns from it. */
static inline bool follow(struct sv_lttng *lttng, struct sv_lttng_cpu *cpu, unsigned role,
			  const struct sv_ctf_value *values, struct sv_linux_event *event)
{
	struct sv_lttng_thread *thread;

	switch (role) {
	case SV_LINUX_SWITCH:
		event->tid = event->sched_switch.prev.tid;
		return take_switch(lttng, cpu, &event->sched_switch);
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
		return take_wakeup(lttng, cpu, event);
	case SV_LINUX_PROCESS_EXIT:
	case ROLE_PROCESS:
		thread = need_thread(lttng, id_of(*values));
		if (!thread)
			return false;
		thread->has_exited = role == SV_LINUX_PROCESS_EXIT;
		if (thread->has_exited)
			event->tid = thread->tid;
		else
			thread->tgid = id_of(values[1]);
		break;
	case SV_LINUX_IRQ_ENTRY:
	case ROLE_VECTOR_ENTRY:
		enter(cpu, SV_LINUX_IN_HARDIRQ);
		break;
	case SV_LINUX_SOFTIRQ_ENTRY:
		enter(cpu, SV_LINUX_IN_SOFTIRQ);
		cpu->softirq = event->irq.number;
		break;
	case SV_LINUX_HRTIMER_EXPIRE_ENTRY:
		take_expiry(cpu, event->context, values);
		break;
	case ROLE_TIMER_EXIT:
	case SV_LINUX_INTERRUPT_EXIT:
	case ROLE_VECTOR_EXIT:
		cpu->timer = role == ROLE_TIMER_EXIT ? 0 : cpu->timer;
		cpu->depth -= cpu->depth > 0;
		break;
	case SV_LINUX_HRTIMER_START:
		if (cpu->is_known && !cpu->depth && event->tid > 0)
			lttng->threads.items[cpu->thread].timer = values->number;
		if (sv_idmap_find(lttng->sleep_functions, values[1].number) != SV_NONE)
			event->hrtimer.function = sleep_function;
		break;
	default:
		break;
	}
	return true;
}

/* A program knows its thread by the id in its own namespace, which in a container is not the
 * kernel's. Its processor may be one that the thread has just left. */
static const struct sv_lttng_thread *find_writer(const struct sv_lttng *lttng,
						 const struct sv_lttng_cpu *cpu, int64_t own_tid)
{
	const struct sv_lttng_thread *named = own_tid > 0 ? find_thread(lttng, own_tid) : NULL;

	return named && named->is_running ? named
	       : cpu->is_known            ? &lttng->threads.items[cpu->thread]
					  : NULL;
}

bool sv_lttng_translate(struct sv_lttng *lttng, struct sv_ctf_event *from,
			struct sv_linux_event *event)
{
	const struct sv_ctf_type *type = &lttng->types->list.items[from->type];
	const struct sv_ctf_binding *binding = &lttng->bindings[from->type];
	const unsigned role = type->is_kernel || binding->role >= ROLE_PROGRAM ? binding->role : 0;
	const size_t id = (size_t)sv_max(from->cpu, 0);
	struct sv_ctf_value values[SV_CTF_MOST_BOUND];

	if (!SV_EXTEND(lttng->cpus, id + 1))
		return false;

	struct sv_lttng_cpu *cpu = &lttng->cpus.items[id];

	if (from->after_loss)
		*cpu = (struct sv_lttng_cpu){ 0 };
	if (role)
		sv_ctf_get_values(type, binding, from, values);

	const struct sv_lttng_thread *writer =
		find_writer(lttng, cpu, role >= ROLE_PROGRAM ? values->number : SV_UNKNOWN);

	event->time_ns = from->time_ns;
	event->position = from->position;
	event->cpu = (int64_t)id;
	event->tid = writer ? writer->tid : -1;
	event->tgid = writer ? writer->tgid : -1;
	event->comm = (struct sv_substring){ "", 0 };
	event->type_name = type->name;
	event->type = from->type;
	event->context = context_of(lttng, cpu);
	event->needs_resched = false;
	event->after_loss = from->after_loss;
	if (event->tid > 0) {
		from->tid = writer->tid;
		from->woken_ns = writer->woken_ns;
	}
	decode(type, role, values, event);
	return !role || follow(lttng, cpu, role, values, event);
}
