#include "formats/qemu/arguments.h"

#include <inttypes.h>

bool sv_qemu_split(struct sv_qemu_event *event, const struct sv_qemu_declaration *declaration,
		   bool swapped)
{
	const char *at = event->payload, *const end = at + event->size;

	for (size_t i = 0; i < declaration->arguments.count; i++) {
		const struct sv_qemu_argument *argument = &declaration->arguments.items[i];
		struct sv_qemu_value *value = &event->values[i];

		if (end - at < (argument->kind == SV_QEMU_STRING ? 4 : 8))
			return false;
		if (argument->kind == SV_QEMU_STRING) {
			*value = (struct sv_qemu_value){ sv_qemu_u32(at, swapped), at + 4 };
			if (value->number > (size_t)(end - value->string) ||
			    memchr(value->string, '\0', value->number))
				return false;
			at = value->string + value->number;
		} else {
			*value = (struct sv_qemu_value){ sv_qemu_u64(at, swapped), NULL };
			if (value->number - argument->lowest > argument->range)
				return false;
			at += 8;
		}
	}
	return at == end;
}

char *sv_qemu_put_hex_bytes(char *to, const char *bytes, size_t length)
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < length; i++) {
		*to++ = digits[(unsigned char)bytes[i] >> 4];
		*to++ = digits[bytes[i] & 15];
	}
	return to;
}

static void add_payload(struct sv_record *record, const struct sv_qemu_event *event)
{
	struct sv_text *text = sv_record_begin_string(record, "payload");

	for (size_t i = 0; i < event->size; i++) {
		char digits[2];

		sv_qemu_put_hex_bytes(digits, event->payload + i, 1);
		sv_text_add_bytes(text, digits, sizeof(digits));
	}
}

static void add_argument(struct sv_record *record, const struct sv_qemu_argument *argument,
			 struct sv_qemu_value value)
{
	static const enum sv_field_kind kinds[] = {
		[SV_QEMU_UNSIGNED] = SV_FIELD_NUMBER, [SV_QEMU_SIGNED] = SV_FIELD_NUMBER,
		[SV_QEMU_BOOL] = SV_FIELD_JSON,       [SV_QEMU_ADDRESS] = SV_FIELD_STRING,
		[SV_QEMU_STRING] = SV_FIELD_STRING,
	};

	sv_text_add(sv_record_begin_name(record, kinds[argument->kind]),
		    strcmp(argument->name, "pid") == 0 ? "arg_pid" : argument->name);

	struct sv_text *text = sv_record_begin_value(record);

	switch (argument->kind) {
	case SV_QEMU_UNSIGNED:
		sv_text_format(text, "%" PRIu64, value.number);
		break;
	case SV_QEMU_SIGNED:
		sv_text_format(text, "%" PRId64, (int64_t)value.number);
		break;
	case SV_QEMU_BOOL:
		sv_text_add(text, value.number ? "true" : "false");
		break;
	case SV_QEMU_ADDRESS:
		sv_text_format(text, "0x%" PRIx64, value.number);
		break;
	case SV_QEMU_STRING:
		sv_text_add_bytes(text, value.string, value.number);
		break;
	}
}

void sv_qemu_add_fields(struct sv_record *record, const struct sv_qemu_event *event)
{
	sv_record_add_integer(record, "pid", event->pid);
	if (!event->declaration && event->size)
		add_payload(record, event);
	for (size_t i = 0; event->declaration && i < event->declaration->arguments.count; i++)
		add_argument(record, &event->declaration->arguments.items[i], event->values[i]);
}
