#include "linux/brief.h"

#include <inttypes.h>
#include <string.h>

bool sv_linux_is_stack(const char *type_name)
{
	return strcmp(type_name, "stack") == 0 || strcmp(type_name, "kernel_stack") == 0 ||
	       strcmp(type_name, "user_stack") == 0;
}

static void add_task(struct sv_text *text, const struct sv_linux_task *task)
{
	if (task->tid <= 0) {
		sv_text_add(text, task->tid ? "unknown" : "idle");
		return;
	}
	sv_text_add_bytes(text, task->comm.at, task->comm.length);
	sv_text_format(text, "/%" PRId64, task->tid);
}

/* The event does not tell a stopped or parked thread from an idle one, but a text's letter does. */
static char state_letter(const struct sv_record *record, enum sv_linux_state state)
{
	static const char letters[] = { [SV_LINUX_RUNNABLE] = 'R',
					[SV_LINUX_INTERRUPTIBLE] = 'S',
					[SV_LINUX_UNINTERRUPTIBLE] = 'D',
					[SV_LINUX_INACTIVE] = 'I',
					[SV_LINUX_DEAD] = 'X' };
	struct sv_field written;

	if (state == SV_LINUX_INACTIVE && sv_record_field(record, "prev_state", &written) &&
	    strspn(written.text, "TtP") > 0)
		return *written.text;
	return letters[state];
}

/* Those that every event has are left out, and a lone text needs no name. */
static void add_own_fields(struct sv_text *text, const struct sv_record *record)
{
	struct sv_field field;

	for (size_t i = 0; sv_record_field_at(record, i, &field); i++) {
		if (strncmp(field.name, "common_", strlen("common_")) == 0)
			continue;
		if (!i && strcmp(field.name, "text") == 0)
			sv_text_add(text, field.text);
		else
			sv_text_format(text, "%s%s=%s", i ? " " : "", field.name, field.text);
	}
}

void sv_linux_write_brief(const struct sv_record *record, const struct sv_linux_event *event)
{
	struct sv_record_brief *brief = record->brief;

	brief->is_written = true;
	brief->is_stack = sv_linux_is_stack(event->type_name);
	switch (event->kind) {
	case SV_LINUX_SWITCH:
		brief->names_task = true;
		add_task(&brief->from, &event->sched_switch.prev);
		if (event->sched_switch.prev.tid)
			sv_text_format(&brief->from, " %c",
				       state_letter(record, event->sched_switch.prev_state));
		add_task(&brief->to, &event->sched_switch.next);
		break;
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		add_task(&brief->from, &event->wakeup.task);
		if (event->wakeup.target_cpu >= 0)
			sv_text_format(&brief->to, "cpu %" PRId64, event->wakeup.target_cpu);
		break;
	default:
		if (!brief->is_stack)
			add_own_fields(&brief->from, record);
	}
}

void sv_linux_add_frame(struct sv_record_brief *brief, struct sv_substring frame)
{
	size_t name_length = 0;

	sv_text_add_bytes(&brief->stack, frame.at, frame.length);
	sv_text_add(&brief->stack, "\n");
	if (!brief->is_stack)
		return;
	while (name_length < frame.length && !strchr(" +", frame.at[name_length]))
		name_length++;
	sv_text_add(&brief->from, brief->from.bytes.count ? " < " : "");
	sv_text_add_bytes(&brief->from, frame.at, name_length);
}

void sv_linux_add_flags(struct sv_record *record, const struct sv_linux_event *event)
{
	if (event->context != SV_LINUX_CONTEXT_UNKNOWN)
		sv_record_add_string(record, "common_flags",
				     event->context == SV_LINUX_IN_HARDIRQ   ? "..h."
				     : event->context == SV_LINUX_IN_SOFTIRQ ? "..s."
									     : "....");
}
