#include "formats/perfetto/tracepoints.h"

#include "linux/brief.h"
#include "model/registry.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define WAKEUP "comm pid prio - target_cpu "
#define REQUEST "dev sector nr_sector bytes rwbs comm cmd "

/* Those that are interpreted, and others that most traces have. A field named "-" is left out. */
static const struct {
	uint16_t number;
	const char *name, *fields;
	uint8_t subject, symbol;
} known[] = {
	{ 3, "print", "- text ", 0, 0 },
	{ 4, "sched_switch",
	  "prev_comm prev_pid prev_prio prev_state next_comm next_pid next_prio ", 0, 0 },
	{ 11, "cpu_frequency", "state cpu_id ", 0, 0 },
	{ 12, "cpu_frequency_limits", "", 0, 0 },
	{ 13, "cpu_idle", "state cpu_id ", 0, 0 },
	{ 16, "clock_set_rate", "name state cpu_id ", 0, 0 },
	{ 17, "sched_wakeup", WAKEUP, 0, 0 },
	{ 18, "sched_blocked_reason", "pid caller io_wait ", 0, 2 },
	{ 20, "sched_waking", WAKEUP, 0, 0 },
	{ 24, "softirq_entry", "vec ", 0, 0 },
	{ 25, "softirq_exit", "vec ", 0, 0 },
	{ 26, "softirq_raise", "vec ", 0, 0 },
	{ 36, "irq_handler_entry", "irq name ", 0, 0 },
	{ 37, "irq_handler_exit", "irq ret ", 0, 0 },
	{ 45, "block_rq_issue", REQUEST, 0, 0 },
	{ 50, "binder_transaction", "", 0, 0 },
	{ 51, "binder_transaction_received", "", 0, 0 },
	{ 52, "binder_set_priority", "", 0, 0 },
	{ 113, "suspend_resume", "", 0, 0 },
	{ 114, "sched_wakeup_new", WAKEUP, 0, 0 },
	{ 126, "block_rq_insert", REQUEST, 0, 0 },
	{ 235, "task_newtask", "pid comm ", 1, 0 },
	{ 236, "task_rename", "pid oldcomm newcomm ", 0, 0 },
	{ 237, "sched_process_exec", "filename pid old_pid ", 2, 0 },
	{ 238, "sched_process_exit", "comm pid tgid prio ", 0, 0 },
	{ 239, "sched_process_fork", "parent_comm parent_pid child_comm child_pid ", 4, 0 },
	{ 240, "sched_process_free", "comm pid prio ", 2, 0 },
	{ 313, "rss_stat", "", 0, 0 },
	{ 323, "binder_transaction_alloc_buf", "", 0, 0 },
	{ 326, "oom_score_adj_update", "comm oom_score_adj pid ", 3, 0 },
	{ 332, "gpu_frequency", "", 0, 0 },
	{ 353, "sched_pi_setprio", "comm newprio oldprio pid ", 0, 0 },
	{ 491, "sched_migrate_task", "comm pid prio orig_cpu dest_cpu running load ", 0, 0 },
	{ 551, "hrtimer_start", "hrtimer function expires softexpires mode ", 0, 2 },
	{ 553, "hrtimer_expire_entry", "hrtimer now function ", 0, 3 },
	{ 554, "hrtimer_expire_exit", "hrtimer ", 0, 0 },
};

enum generic_field {
	GENERIC_NAME = 1,
	GENERIC_FIELDS = 2,
	GENERIC_KEY = 1,
	GENERIC_TEXT = 3,
	GENERIC_SIGNED,
	GENERIC_UNSIGNED,
	GENERIC_VALUES,
};

static uint32_t type_named(struct sv_perfetto_types *types, struct sv_substring name,
			   struct sv_error *error)
{
	const size_t count = types->list.count;
	const uint32_t index = SV_RESERVE(types->list, count + 1)
				       ? sv_names_add(&types->names, name.at, name.length)
				       : SV_NONE;

	if (index == SV_NONE) {
		sv_fail_memory(error);
	} else if (index >= SV_TYPE_LIMIT) {
		sv_error_set_type_limit(error);
		return SV_NONE;
	} else if (index == count) {
		const char *const text = sv_names_text(&types->names, index);

		types->list.items[types->list.count++] =
			(struct sv_perfetto_type){ text, "", .kind = sv_linux_kind_of(text) };
	}
	return index;
}

static uint32_t add_numbered(struct sv_perfetto_types *types, uint64_t number,
			     struct sv_error *error)
{
	size_t row = 0;
	char name[48];

	while (row < SV_COUNT(known) && known[row].number != number)
		row++;
	if (row < SV_COUNT(known))
		snprintf(name, sizeof(name), "%s", known[row].name);
	else
		snprintf(name, sizeof(name), "ftrace_%" PRIu64, number);

	const uint32_t index =
		type_named(types, (struct sv_substring){ name, strlen(name) }, error);

	if (index == SV_NONE)
		return SV_NONE;
	if (row < SV_COUNT(known)) {
		types->list.items[index].fields = known[row].fields;
		types->list.items[index].subject = known[row].subject;
		types->list.items[index].symbol = known[row].symbol;
	}
	return sv_idmap_put(&types->by_number, (int64_t)number, index) || sv_fail_memory(error)
		       ? index
		       : SV_NONE;
}

uint32_t sv_perfetto_type_of(struct sv_perfetto_types *types, const struct sv_perfetto_raw *raw,
			     struct sv_error *error)
{
	const uint32_t index = sv_idmap_find(&types->by_number, (int64_t)raw->plain.type);

	if (index != SV_NONE)
		return index;
	return raw->plain.type == SV_PERFETTO_GENERIC
		       ? type_named(types, sv_wire_text(raw->fields[GENERIC_NAME]), error)
		       : add_numbered(types, raw->plain.type, error);
}

void sv_perfetto_types_free(struct sv_perfetto_types *types)
{
	sv_names_free(&types->names);
	free(types->list.items);
	sv_idmap_free(&types->by_number);
}

/* A trace has no table of the states, whose bits vary by kernel and by writer. These do not. */
static enum sv_linux_state state_of(uint64_t state)
{
	enum {
		SLEEPING = 0x01,
		DISK_SLEEP = 0x02,
		EXITED = 0x30,
		OTHER_SLEEPS = 0xcc,
		WAKING = 0x200,
		NO_LOAD = 0x400,
	};

	if (state & EXITED)
		return SV_LINUX_DEAD;
	if (state & (SLEEPING | WAKING))
		return SV_LINUX_INTERRUPTIBLE;
	if (state & DISK_SLEEP)
		return state & NO_LOAD ? SV_LINUX_INACTIVE : SV_LINUX_UNINTERRUPTIBLE;
	return state & OTHER_SLEEPS ? SV_LINUX_INACTIVE : SV_LINUX_RUNNABLE;
}

static int64_t int_at(const struct sv_wire_value *fields, size_t field)
{
	return (int32_t)fields[field].number;
}

static struct sv_linux_task task_in(const struct sv_wire_value *fields)
{
	return (struct sv_linux_task){ sv_wire_text(fields[SV_PERFETTO_COMM]),
				       int_at(fields, SV_PERFETTO_PID),
				       int_at(fields, SV_PERFETTO_PRIO) };
}

static struct sv_substring without_newlines(struct sv_substring text)
{
	while (text.length && (text.at[text.length - 1] == '\n' || !text.at[text.length - 1]))
		text.length--;
	return text;
}

/* A generic event's fields go by name, and are not sought. */
static bool needs_no_fields(enum sv_linux_event_kind kind)
{
	return kind == SV_LINUX_PAGE_FAULT || kind == SV_LINUX_HRTIMER_EXPIRE_ENTRY ||
	       kind == SV_LINUX_INTERRUPT_EXIT || kind == SV_LINUX_SCHED_YIELD ||
	       kind == SV_LINUX_NANOSLEEP;
}

/* The numbers of the fields are their places in `known`. */
static void read_body(const struct sv_perfetto_type *type, const struct sv_wire_value *fields,
		      struct sv_linux_event *event)
{
	switch (event->kind) {
	case SV_LINUX_SWITCH:
		event->sched_switch =
			(struct sv_linux_switch){ task_in(fields),
						  task_in(fields + SV_PERFETTO_NEXT_TASK),
						  state_of(fields[SV_PERFETTO_PREV_STATE].number) };
		break;
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		event->wakeup = (struct sv_linux_wakeup){ task_in(fields),
							  int_at(fields, SV_PERFETTO_TARGET_CPU) };
		break;
	case SV_LINUX_MIGRATION:
		event->migration = (struct sv_linux_migration){ .tid = int_at(fields, 2),
								.dest_cpu = int_at(fields, 5) };
		break;
	case SV_LINUX_RENAME:
		event->rename = (struct sv_linux_task){ sv_wire_text(fields[3]), int_at(fields, 1),
							SV_UNKNOWN };
		break;
	case SV_LINUX_PI_SETPRIO:
		event->pi_setprio =
			(struct sv_linux_pi_setprio){ { sv_wire_text(fields[1]), int_at(fields, 4),
							int_at(fields, 2) },
						      int_at(fields, 3) };
		break;
	case SV_LINUX_CPU_IDLE:
	case SV_LINUX_CPU_FREQUENCY:
		event->power = (struct sv_linux_power){ (uint32_t)fields[2].number,
							(uint32_t)fields[1].number };
		break;
	case SV_LINUX_IRQ_ENTRY:
	case SV_LINUX_SOFTIRQ_ENTRY:
		event->irq = (struct sv_linux_irq){ int_at(fields, 1), sv_wire_text(fields[2]) };
		break;
	case SV_LINUX_HRTIMER_START:
		event->hrtimer = (struct sv_linux_hrtimer){ sv_wire_text(fields[2]),
							    (int64_t)fields[4].number, SV_UNKNOWN };
		break;
	case SV_LINUX_HRTIMER_EXPIRE_ENTRY:
		event->hrtimer = (struct sv_linux_hrtimer){ sv_wire_text(fields[3]), SV_UNKNOWN,
							    (int64_t)fields[2].number };
		break;
	case SV_LINUX_MARKER:
		event->marker = without_newlines(sv_wire_text(fields[2]));
		break;
	case SV_LINUX_BLOCK_REQUEST:
		event->device = sv_linux_device_of((uint32_t)fields[1].number);
		break;
	case SV_LINUX_BLOCKED_REASON:
		event->blocked_reason = (struct sv_linux_blocked_reason){ int_at(fields, 1),
									  sv_wire_text(fields[2]),
									  fields[3].number };
		break;
	default:
		event->other_tid = type->subject ? int_at(fields, type->subject) : -1;
	}
}

void sv_perfetto_interpret(const struct sv_perfetto_types *types, uint32_t type,
			   const struct sv_perfetto_raw *raw, struct sv_linux_event *event)
{
	static const struct sv_wire_value no_fields[SV_PERFETTO_FIELDS];
	const struct sv_perfetto_type *own = &types->list.items[type];
	const int32_t flags = raw->plain.flags;
	const bool is_generic = raw->plain.type == SV_PERFETTO_GENERIC;

	event->tid = raw->plain.tid;
	event->tgid = -1;
	event->comm = (struct sv_substring){ "", 0 };
	event->type_name = own->name;
	event->type = type;
	event->context = flags == SV_PERFETTO_NO_FLAGS ? SV_LINUX_CONTEXT_UNKNOWN
						       : sv_linux_context_of((uint64_t)flags);
	event->needs_resched = flags != SV_PERFETTO_NO_FLAGS && flags & SV_LINUX_FLAG_NEED_RESCHED;
	event->kind = !is_generic || needs_no_fields(own->kind) ? own->kind : SV_LINUX_OTHER;
	read_body(own, is_generic ? no_fields : raw->fields, event);
	if (event->kind == SV_LINUX_SWITCH && !raw->plain.body.bytes)
		event->sched_switch.prev.prio = SV_UNKNOWN;
}

static void add_value(struct sv_record *record, struct sv_substring name,
		      struct sv_wire_value value)
{
	const int64_t number = (int64_t)value.number;
	const bool is_number =
		!value.bytes && number >= -SV_LARGEST_NUMBER && number <= SV_LARGEST_NUMBER;
	const struct sv_substring text = without_newlines(sv_wire_text(value));

	sv_text_add_bytes(
		sv_record_begin_name(record, is_number ? SV_FIELD_NUMBER : SV_FIELD_STRING),
		name.at, strnlen(name.at, name.length));
	if (value.bytes)
		sv_text_add_bytes(sv_record_begin_value(record), text.at,
				  strnlen(text.at, text.length));
	else
		sv_text_format(sv_record_begin_value(record), is_number ? "%" PRId64 : "0x%" PRIx64,
			       number);
}

static void add_field(struct sv_record *record, const struct sv_perfetto_type *type, uint64_t field,
		      struct sv_wire_value value)
{
	const char *name = type->fields;
	char numbered[32];

	for (uint64_t i = 1; i < field && *name; i++)
		name = strchr(name, ' ') + 1;
	if (!*name) {
		snprintf(numbered, sizeof(numbered), "field_%" PRIu64, field);
		name = numbered;
	}
	/* Other formats give the state as a text, which may be letters. */
	if (type->kind == SV_LINUX_SWITCH && field == SV_PERFETTO_PREV_STATE)
		sv_record_add_string(record, "prev_state",
				     sv_plain_integer((int64_t)value.number).text);
	else if (*name != '-')
		add_value(record, (struct sv_substring){ name, strcspn(name, " ") }, value);
}

static void add_generic_field(struct sv_record *record, struct sv_wire_value message)
{
	struct sv_wire_value fields[GENERIC_VALUES];

	sv_wire_unpack(message, fields, GENERIC_VALUES);
	add_value(record, sv_wire_text(fields[GENERIC_KEY]),
		  fields[fields[GENERIC_TEXT].bytes      ? GENERIC_TEXT
			 : fields[GENERIC_SIGNED].number ? GENERIC_SIGNED
							 : GENERIC_UNSIGNED]);
}

static void add_fields(struct sv_record *record, const struct sv_perfetto_type *type,
		       const struct sv_perfetto_raw *raw)
{
	struct sv_wire body = sv_wire_of(raw->plain.body);
	struct sv_wire_value value;

	for (uint64_t field; sv_wire_next(&body, &field, &value);)
		if (raw->plain.type != SV_PERFETTO_GENERIC)
			add_field(record, type, field,
				  field == type->symbol ? raw->fields[field] : value);
		else if (field == GENERIC_FIELDS)
			add_generic_field(record, value);
	if (raw->plain.body.bytes)
		return;

	const bool switches = type->kind == SV_LINUX_SWITCH;

	for (uint64_t field = !switches || raw->plain.tid >= 0 ? 1 : SV_PERFETTO_PREV_STATE;
	     field < (switches ? SV_PERFETTO_FIELDS : SV_PERFETTO_TARGET_CPU + 1); field++)
		if (!switches || field != SV_PERFETTO_PRIO)
			add_field(record, type, field, raw->fields[field]);
}

void sv_perfetto_describe_raw(const struct sv_perfetto_type *type,
			      const struct sv_perfetto_raw *raw, const struct sv_linux_event *event,
			      struct sv_record *record)
{
	sv_record_start(record, event->time_ns, type->name);
	add_fields(record, type, raw);
	if (event->tid >= 0)
		sv_record_add_integer(record, "common_pid", event->tid);
	sv_record_add_integer(record, "common_cpu", event->cpu);
	sv_linux_add_flags(record, event);
	if (record->brief)
		sv_linux_write_brief(record, event);
}
