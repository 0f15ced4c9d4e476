#include "formats/tracefs/describe.h"

#include "linux/brief.h"

#include <inttypes.h>

/* Leaves out the newlines at the end, and makes spaces of the others. */
static void add_one_line(struct sv_text *text, struct sv_substring string)
{
	while (string.length && string.at[string.length - 1] == '\n')
		string.length--;
	for (const char *newline; (newline = memchr(string.at, '\n', string.length));) {
		sv_text_add_bytes(text, string.at, (size_t)(newline - string.at));
		sv_text_add(text, " ");
		string.length -= (size_t)(newline + 1 - string.at);
		string.at = newline + 1;
	}
	sv_text_add_bytes(text, string.at, string.length);
}

static void add_hex(struct sv_text *text, struct sv_substring bytes)
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < bytes.length; i++) {
		const unsigned char byte = (unsigned char)bytes.at[i];

		sv_text_add_bytes(text, (const char[]){ digits[byte >> 4], digits[byte & 15] }, 2);
	}
}

static void add_integer(struct sv_record *record, const struct sv_tracefs_field *field,
			const struct sv_tracefs_record *raw, bool as_string)
{
	const char *const at = raw->bytes + field->offset;
	const uint64_t bits = sv_load_unsigned(at, field->size, raw->big_endian);
	const int64_t value = sv_load_signed(at, field->size, raw->big_endian);

	if (field->value == SV_TRACEFS_POINTER)
		sv_text_format(sv_record_begin_string(record, field->name), "0x%" PRIx64, bits);
	else if (field->value == SV_TRACEFS_UNSIGNED && (as_string || bits > SV_LARGEST_NUMBER))
		sv_text_format(sv_record_begin_string(record, field->name), "%" PRIu64, bits);
	else if (field->value == SV_TRACEFS_UNSIGNED)
		sv_record_add_integer(record, field->name, (int64_t)bits);
	else if (as_string || value > SV_LARGEST_NUMBER || value < -SV_LARGEST_NUMBER)
		sv_text_format(sv_record_begin_string(record, field->name), "%" PRId64, value);
	else
		sv_record_add_integer(record, field->name, value);
}

/* Scheduler events get the same fields, of the same types, as they do from a text trace. */
static void add_field(struct sv_record *record, const struct sv_tracepoint *point,
		      const struct sv_tracefs_field *field, const struct sv_tracefs_record *raw)
{
	const struct sv_substring bytes = sv_tracefs_field_bytes(field, raw);
	const bool wakes = point->kind == SV_LINUX_WAKING || point->kind == SV_LINUX_WAKEUP ||
			   point->kind == SV_LINUX_WAKEUP_NEW;

	if (!bytes.at || strncmp(field->name, "common_", strlen("common_")) == 0 ||
	    (wakes && strcmp(field->name, "success") == 0))
		return;
	if (field->value == SV_TRACEFS_STRING)
		add_one_line(sv_record_begin_string(record, field->name), bytes);
	else if (field->value == SV_TRACEFS_BYTES)
		add_hex(sv_record_begin_string(record, field->name), bytes);
	else
		add_integer(record, field, raw,
			    point->kind == SV_LINUX_SWITCH && field == point->state);
}

void sv_tracefs_finish_record(struct sv_record *record, const struct sv_linux_event *event)
{
	struct sv_text *comm = sv_record_begin_string(record, "common_comm");

	if (event->comm.length)
		sv_text_add_bytes(comm, event->comm.at, event->comm.length);
	else
		sv_text_add(comm, event->tid ? "<...>" : "<idle>");
	sv_record_add_integer(record, "common_pid", event->tid);
	if (event->tgid > 0)
		sv_record_add_integer(record, "common_tgid", event->tgid);
	sv_record_add_integer(record, "common_cpu", event->cpu);
	sv_linux_add_flags(record, event);
	if (record->brief)
		sv_linux_write_brief(record, event);
}

bool sv_tracepoints_describe(const struct sv_tracepoints *tracepoints,
			     const struct sv_tracefs_record *raw,
			     const struct sv_linux_event *event, struct sv_record *record)
{
	const struct sv_tracepoint *point = &tracepoints->list.items[event->type];

	sv_record_start(record, event->time_ns, event->type_name);
	if (point->kind == SV_LINUX_MARKER)
		add_one_line(sv_record_begin_string(record, "text"),
			     sv_tracefs_field_bytes(point->text, raw));
	else
		for (size_t i = 0; i < point->format.fields.count; i++)
			add_field(record, point, &point->format.fields.items[i], raw);
	sv_tracefs_finish_record(record, event);
	return !record->text.failed;
}
