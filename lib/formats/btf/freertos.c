#include "formats/btf/freertos.h"

static struct sv_substring join(char *name, const char *prefix, struct sv_substring digits)
{
	const size_t length = strlen(prefix);

	memcpy(name, prefix, length + 1);
	memcpy(name + length, digits.at, digits.length);
	return (struct sv_substring){ name, length + digits.length };
}

static bool take_digits(struct sv_substring *text, struct sv_substring *digits)
{
	int64_t number;

	digits->at = text->at;
	if (!sv_btf_take_number(text, &number))
		return false;
	digits->length = (size_t)(text->at - digits->at);
	return true;
}

/* The number after the last `key`, which may be anywhere in the text; or SV_UNKNOWN. */
static int64_t number_after(struct sv_substring text, const char *key)
{
	int64_t number = SV_UNKNOWN;

	for (const char *at; (at = memmem(text.at, text.length, key, strlen(key)));) {
		text = (struct sv_substring){ at + strlen(key),
					      text.length - (size_t)(at - text.at) - strlen(key) };
		sv_btf_take_number(&text, &number);
	}
	return number;
}

/* "[CORE/ID]NAME"; or "(ID)NAME" from the older writer, which has only Core_1. */
static bool decode_switch(struct sv_substring note, struct sv_btf_entry *entry,
			  struct sv_substring *source, struct sv_substring *target, char *name)
{
	struct sv_substring core = { "1", 1 };
	const bool has_core = sv_substring_take(target, "[");

	if (!(has_core ? take_digits(target, &core) && sv_substring_take(target, "/")
		       : sv_substring_take(target, "(")) ||
	    !sv_btf_take_number(target, &entry->instance) ||
	    !sv_substring_take(target, has_core ? "]" : ")"))
		return false;
	*source = join(name, "Core_", core);
	entry->value = number_after(note, "pri:");
	entry->kind = entry->kind == SV_BTF_RESUME         ? SV_BTF_SWITCH_IN
		      : sv_substring_take(&note, "create") ? SV_BTF_CREATE
							   : SV_BTF_SWITCH_OUT;
	return true;
}

static void decode_trigger(struct sv_substring note, struct sv_btf_entry *entry,
			   struct sv_substring *target, char *name)
{
	const bool starts = sv_substring_is(*target, "interval_start");
	struct sv_substring tag = *target, digits;

	if ((starts || sv_substring_is(*target, "interval_stop")) && take_digits(&note, &digits)) {
		entry->kind = starts ? SV_BTF_INTERVAL_START : SV_BTF_INTERVAL_STOP;
		entry->instance = number_after(note, "tid:");
		*target = join(name, "interval_", digits);
	} else if (sv_substring_is(*target, "task") && number_after(note, " pri:") != SV_UNKNOWN) {
		entry->instance = number_after(note, "[");
		entry->value = number_after(note, " pri:");
		entry->kind = sv_substring_take(&note, "priority_inherit ") ? SV_BTF_INHERIT
									    : SV_BTF_PRIORITY;
	} else if (sv_substring_take(&tag, "tag") &&
		   sv_decimal_to_integer(note.at, note.length, &entry->value)) {
		entry->kind = SV_BTF_TAG;
	}
}

bool sv_freertos_decode(const struct sv_btf_line *line, struct sv_btf_entry *entry,
			struct sv_substring *source, struct sv_substring *target,
			char name[SV_FREERTOS_NAME_SIZE])
{
	if (entry->kind == SV_BTF_RESUME || entry->kind == SV_BTF_PREEMPT)
		return decode_switch(line->note, entry, source, target, name);
	if (entry->kind == SV_BTF_TRIGGER)
		decode_trigger(line->note, entry, target, name);
	else if (entry->kind != SV_BTF_FREQUENCY)
		entry->kind = SV_BTF_OTHER;
	return true;
}

bool sv_freertos_is_idle(const char *name)
{
	const size_t length = strlen("IDLE");

	return strncmp(name, "IDLE", length) == 0 &&
	       !name[length + strspn(name + length, "0123456789")];
}
