#include "formats/tracefs/tracepoints.h"

#include "model/registry.h"

#include <stdlib.h>

/* In timerlat's context field. */
enum {
	THREAD_CONTEXT = 1
};

/* ---- Finding the fields ---- */

static const struct sv_tracefs_field *optional_integer(struct sv_tracepoint *tracepoint,
						       const char *name)
{
	const struct sv_tracefs_field *field = sv_tracefs_field_named(&tracepoint->format, name);

	if (!field || !sv_tracefs_is_integer(field))
		return NULL;
	tracepoint->least_size =
		(uint32_t)sv_max(tracepoint->least_size, field->offset + field->size);
	return field;
}

static const struct sv_tracefs_field *optional_string(const struct sv_tracepoint *tracepoint,
						      const char *name)
{
	const struct sv_tracefs_field *field = sv_tracefs_field_named(&tracepoint->format, name);

	return field && field->value == SV_TRACEFS_STRING ? field : NULL;
}

static const struct sv_tracefs_field *require(struct sv_tracepoint *tracepoint,
					      const struct sv_tracefs_field *field)
{
	if (!field)
		tracepoint->least_size = UINT32_MAX;
	return field;
}

static const struct sv_tracefs_field *integer(struct sv_tracepoint *tracepoint, const char *name)
{
	return require(tracepoint, optional_integer(tracepoint, name));
}

static const struct sv_tracefs_field *string(struct sv_tracepoint *tracepoint, const char *name)
{
	return require(tracepoint, optional_string(tracepoint, name));
}

static struct sv_tracepoint_task_fields
task_fields(struct sv_tracepoint *tracepoint, const char *comm, const char *pid, const char *prio)
{
	return (struct sv_tracepoint_task_fields){ string(tracepoint, comm),
						   integer(tracepoint, pid),
						   integer(tracepoint, prio) };
}

/* Scheduler events that are only listed, such as sched_stat_runtime, name a thread like this. */
static const struct sv_tracefs_field *subject_field(struct sv_tracepoint *tracepoint)
{
	const struct sv_tracefs_field *child = optional_integer(tracepoint, "child_pid");

	if (child || !optional_string(tracepoint, "comm"))
		return child;
	return optional_integer(tracepoint, "pid");
}

static void find_fields(struct sv_tracepoint *point)
{
	point->common_flags = integer(point, "common_flags");
	point->common_pid = integer(point, "common_pid");
	switch (point->kind) {
	case SV_LINUX_SWITCH:
		point->task = task_fields(point, "prev_comm", "prev_pid", "prev_prio");
		point->next = task_fields(point, "next_comm", "next_pid", "next_prio");
		point->state = integer(point, "prev_state");
		point->state_bits = sv_task_state_bits_of(point->format.print_format);
		break;
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		point->task = task_fields(point, "comm", "pid", "prio");
		point->cpu = integer(point, "target_cpu");
		break;
	case SV_LINUX_MIGRATION:
		point->task.pid = integer(point, "pid");
		point->cpu = integer(point, "dest_cpu");
		break;
	case SV_LINUX_RENAME:
		point->task.comm = string(point, "newcomm");
		point->task.pid = optional_integer(point, "pid");
		break;
	case SV_LINUX_PI_SETPRIO:
		point->task = task_fields(point, "comm", "pid", "newprio");
		point->number = integer(point, "oldprio");
		break;
	case SV_LINUX_CPU_IDLE:
	case SV_LINUX_CPU_FREQUENCY:
		point->state = integer(point, "state");
		point->cpu = integer(point, "cpu_id");
		break;
	case SV_LINUX_IRQ_ENTRY:
		point->number = integer(point, "irq");
		point->text = string(point, "name");
		break;
	case SV_LINUX_SOFTIRQ_ENTRY:
		point->number = integer(point, "vec");
		break;
	case SV_LINUX_HRTIMER_START:
	case SV_LINUX_HRTIMER_EXPIRE_ENTRY:
		point->function = optional_integer(point, "function");
		point->soft_expires = optional_integer(point, "softexpires");
		point->now = optional_integer(point, "now");
		break;
	case SV_LINUX_TIMERLAT:
		point->state = integer(point, "context");
		point->number = integer(point, "timer_latency");
		break;
	case SV_LINUX_MARKER:
		/* Some drivers give this name to a tracepoint with fields of their own. */
		point->text = optional_string(point, "buf");
		if (!point->text)
			point->kind = SV_LINUX_OTHER;
		break;
	case SV_LINUX_BLOCK_REQUEST:
		point->number = integer(point, "dev");
		break;
	case SV_LINUX_BLOCKED_REASON:
		point->number = integer(point, "pid");
		point->function = optional_integer(point, "caller");
		point->state = optional_integer(point, "io_wait");
		break;
	case SV_LINUX_OTHER:
		point->task.pid = subject_field(point);
		break;
	default:
		break;
	}
}

/* Takes over the format, unless it fails. */
static bool add_format(struct sv_tracepoints *tracepoints, const struct sv_tracefs_format *format,
		       struct sv_error *error)
{
	const size_t index = tracepoints->list.count;
	struct sv_tracepoint point = { *format, sv_linux_kind_of(format->name), .least_size = 0 };

	if (index == SV_TYPE_LIMIT) {
		sv_error_set_type_limit(error);
		return false;
	}
	find_fields(&point);
	tracepoints->names_functions |= point.function != NULL;
	return (SV_RESERVE(tracepoints->list, index + 1) &&
		sv_idmap_put(&tracepoints->by_id, format->id, (uint32_t)index) &&
		SV_APPEND(tracepoints->list, point)) ||
	       sv_fail_memory(error);
}

bool sv_tracepoints_add(struct sv_tracepoints *tracepoints, const char *format, size_t length,
			struct sv_error *error)
{
	struct sv_tracefs_format parsed;
	bool ok = sv_tracefs_format_parse(&parsed, format, length) || sv_fail_memory(error);

	if (ok && parsed.name && *parsed.name && parsed.id >= 0 && parsed.fields.count &&
	    sv_idmap_find(&tracepoints->by_id, parsed.id) == SV_NONE) {
		if (add_format(tracepoints, &parsed, error))
			return true;
		ok = false;
	}
	sv_tracefs_format_free(&parsed);
	return ok;
}

void sv_tracepoints_free(struct sv_tracepoints *tracepoints)
{
	for (size_t i = 0; i < tracepoints->list.count; i++)
		sv_tracefs_format_free(&tracepoints->list.items[i].format);
	free(tracepoints->list.items);
	sv_idmap_free(&tracepoints->by_id);
	sv_tracefs_name_table_free(&tracepoints->comms);
	sv_tracefs_name_table_free(&tracepoints->functions);
}

/* ---- Decoding a record ---- */

static inline uint64_t bits_of(const struct sv_tracefs_field *field,
			       const struct sv_tracefs_record *record)
{
	return sv_load_unsigned(record->bytes + field->offset, field->size, record->big_endian);
}

/* Ids and priorities are ints in every kernel, though old formats do not call them signed. */
static inline int32_t int_of(const struct sv_tracefs_field *field,
			     const struct sv_tracefs_record *record)
{
	return (int32_t)bits_of(field, record);
}

static int64_t time_of(const struct sv_tracefs_field *field, const struct sv_tracefs_record *record)
{
	const int64_t time_ns = field ? (int64_t)bits_of(field, record) : -1;

	return time_ns < 0 ? SV_UNKNOWN : time_ns;
}

static inline bool decode_task(const struct sv_tracepoint_task_fields *fields,
			       const struct sv_tracefs_record *record, struct sv_linux_task *task)
{
	*task = (struct sv_linux_task){ sv_tracefs_field_bytes(fields->comm, record),
					int_of(fields->pid, record), int_of(fields->prio, record) };
	return task->comm.at && task->tid >= 0;
}

/* Some kernels leave out the pid, though one thread may rename another. Then the event is about its
 * writer if that ended up with the new name, and otherwise a later event will give the name. */
static bool decode_rename(const struct sv_tracepoint_task_fields *fields,
			  const struct sv_tracefs_record *record, struct sv_linux_event *event)
{
	const struct sv_substring name = sv_tracefs_field_bytes(fields->comm, record);

	if (!name.at)
		return false;
	event->rename = (struct sv_linux_task){ name, -1, SV_UNKNOWN };
	if (fields->pid)
		event->rename.tid = int_of(fields->pid, record);
	else if (name.length == event->comm.length && !memcmp(name.at, event->comm.at, name.length))
		event->rename.tid = event->tid;
	return true;
}

static struct sv_substring function_of(const struct sv_tracepoints *tracepoints,
				       const struct sv_tracefs_field *field,
				       const struct sv_tracefs_record *record)
{
	const int64_t address = field ? (int64_t)bits_of(field, record) : 0;
	const struct sv_substring name = sv_tracefs_name_of(&tracepoints->functions, address);

	/* A pointer to a Thumb function has its lowest bit set. */
	return name.length ? name : sv_tracefs_name_of(&tracepoints->functions, address & ~1);
}

/* A marker is its text's first line, as it is in the kernel's own listing. */
static bool decode_marker(const struct sv_tracefs_field *field,
			  const struct sv_tracefs_record *record, struct sv_substring *marker)
{
	*marker = sv_tracefs_field_bytes(field, record);

	const char *const newline = marker->at ? memchr(marker->at, '\n', marker->length) : NULL;

	if (newline)
		marker->length = (size_t)(newline - marker->at);
	return marker->at != NULL;
}

static bool decode_body(const struct sv_tracepoints *tracepoints, const struct sv_tracepoint *point,
			const struct sv_tracefs_record *record, struct sv_linux_event *event)
{
	switch (point->kind) {
	case SV_LINUX_SWITCH:
		event->sched_switch.prev_state = sv_task_state_of(
			&point->state_bits, (uint32_t)bits_of(point->state, record));
		return decode_task(&point->task, record, &event->sched_switch.prev) &&
		       decode_task(&point->next, record, &event->sched_switch.next);
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		event->wakeup.target_cpu = int_of(point->cpu, record);
		return decode_task(&point->task, record, &event->wakeup.task);
	case SV_LINUX_MIGRATION:
		event->migration = (struct sv_linux_migration){ int_of(point->task.pid, record),
								int_of(point->cpu, record) };
		return true;
	case SV_LINUX_RENAME:
		return decode_rename(&point->task, record, event);
	case SV_LINUX_PI_SETPRIO:
		event->pi_setprio.old_prio = int_of(point->number, record);
		return decode_task(&point->task, record, &event->pi_setprio.task);
	case SV_LINUX_CPU_IDLE:
	case SV_LINUX_CPU_FREQUENCY:
		event->power = (struct sv_linux_power){ int_of(point->cpu, record),
							(uint32_t)bits_of(point->state, record) };
		return event->power.cpu >= 0;
	case SV_LINUX_IRQ_ENTRY:
		event->irq = (struct sv_linux_irq){ int_of(point->number, record),
						    sv_tracefs_field_bytes(point->text, record) };
		return event->irq.name.at != NULL;
	case SV_LINUX_SOFTIRQ_ENTRY:
		event->irq = (struct sv_linux_irq){ int_of(point->number, record), { "", 0 } };
		return true;
	case SV_LINUX_HRTIMER_START:
	case SV_LINUX_HRTIMER_EXPIRE_ENTRY:
		event->hrtimer = (struct sv_linux_hrtimer){
			function_of(tracepoints, point->function, record),
			time_of(point->soft_expires, record), time_of(point->now, record)
		};
		return true;
	case SV_LINUX_TIMERLAT:
		event->timerlat =
			(struct sv_linux_timerlat){ (int64_t)bits_of(point->number, record),
						    int_of(point->state, record) ==
							    THREAD_CONTEXT };
		return true;
	case SV_LINUX_MARKER:
		return decode_marker(point->text, record, &event->marker);
	case SV_LINUX_BLOCK_REQUEST:
		event->device = sv_linux_device_of((uint32_t)bits_of(point->number, record));
		return true;
	case SV_LINUX_BLOCKED_REASON:
		event->blocked_reason = (struct sv_linux_blocked_reason){
			int_of(point->number, record),
			function_of(tracepoints, point->function, record),
			point->state && bits_of(point->state, record)
		};
		return true;
	case SV_LINUX_OTHER:
		event->other_tid =
			point->task.pid ? sv_max(int_of(point->task.pid, record), -1) : -1;
		return true;
	default:
		return true;
	}
}

bool sv_tracepoints_decode(const struct sv_tracepoints *tracepoints,
			   const struct sv_tracefs_record *record, struct sv_linux_event *event)
{
	const struct sv_tracepoint *point = sv_tracepoint_of(tracepoints, record);

	if (!point || record->size < point->least_size)
		return false;

	const uint64_t flags = bits_of(point->common_flags, record);

	event->tid = sv_max(int_of(point->common_pid, record), -1);
	event->tgid = -1;
	event->comm = sv_tracefs_name_of(&tracepoints->comms, event->tid);
	event->type_name = point->format.name;
	event->type = (uint32_t)(point - tracepoints->list.items);
	event->context = sv_linux_context_of(flags);
	event->needs_resched = flags & SV_LINUX_FLAG_NEED_RESCHED;
	event->kind = point->kind;
	return decode_body(tracepoints, point, record, event);
}
