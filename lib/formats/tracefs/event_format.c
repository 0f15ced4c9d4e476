#include "formats/tracefs/event_format.h"

#include <ctype.h>
#include <stdlib.h>

/* Far past any record, and low enough that sums cannot overflow. */
enum {
	LARGEST_NUMBER = 1 << 30
};

/* What follows `prefix` at the start of the text, or NULL. */
static char *after(char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* The number after the first `key` in the text, or -1. */
static int64_t number_after(const char *text, const char *key)
{
	const char *const at = strstr(text, key);
	char *end;

	if (!at)
		return -1;

	const long long number = strtoll(at + strlen(key), &end, 10);

	return end == at + strlen(key) || number < 0 || number > LARGEST_NUMBER ? -1 : number;
}

static enum sv_tracefs_storage storage_of(const char *type, int64_t size)
{
	if (size == sizeof(uint32_t) && strstr(type, "__data_loc"))
		return SV_TRACEFS_DATA_LOC;
	if (size == sizeof(uint32_t) && strstr(type, "__rel_loc"))
		return SV_TRACEFS_REL_LOC;
	return size ? SV_TRACEFS_IN_PLACE : SV_TRACEFS_TO_THE_END;
}

static enum sv_tracefs_value value_of(struct sv_substring type, uint32_t size, bool is_array,
				      bool is_signed)
{
	const bool is_pointer = memchr(type.at, '*', type.length);

	if (is_array)
		return !is_pointer && memmem(type.at, type.length, "char", strlen("char"))
			       ? SV_TRACEFS_STRING
			       : SV_TRACEFS_BYTES;
	if (size > sizeof(uint64_t) || size & (size - 1))
		return SV_TRACEFS_BYTES;
	return is_pointer  ? SV_TRACEFS_POINTER
	       : is_signed ? SV_TRACEFS_SIGNED
			   : SV_TRACEFS_UNSIGNED;
}

/* Cuts the name out of a declaration such as "char comm[16]" or "__data_loc char[] name". */
static const char *cut_name(char *declaration)
{
	char *end = declaration + strlen(declaration);

	if (end > declaration && end[-1] == ']')
		end = strchrnul(declaration, '[');
	*end = '\0';
	while (end > declaration && (isalnum((unsigned char)end[-1]) || end[-1] == '_'))
		end--;
	return end;
}

/* Parses "DECLARATION; offset:N; size:N; signed:N;". Old kernels leave out the last. */
static bool parse_field(char *declaration, struct sv_tracefs_field *field)
{
	char *const end = strchr(declaration, ';');

	if (!end)
		return false;

	const int64_t offset = number_after(end, "offset:"), size = number_after(end, "size:");
	const bool is_signed = number_after(end, "signed:") > 0;

	*end = '\0';
	*field = (struct sv_tracefs_field){ .offset = (uint32_t)offset,
					    .size = (uint32_t)size,
					    .storage = storage_of(declaration, size) };

	const bool is_array = field->storage != SV_TRACEFS_IN_PLACE || strchr(declaration, '[');

	field->name = cut_name(declaration);
	field->value = value_of(sv_substring_between(declaration, field->name), field->size,
				is_array, is_signed);
	return offset >= 0 && size >= 0 && *field->name;
}

bool sv_tracefs_format_parse(struct sv_tracefs_format *format, const char *text, size_t length)
{
	*format = (struct sv_tracefs_format){ strndup(text, length), .id = -1, .print_format = "" };

	for (char *rest = format->text, *value; rest;) {
		struct sv_tracefs_field field;

		/* The print format comes last, and may have several lines. */
		if ((value = after(rest, "print fmt:"))) {
			format->print_format = value;
			break;
		}

		char *line = strsep(&rest, "\n");

		line += strspn(line, " \t");
		if ((value = after(line, "name: "))) {
			format->name = value;
		} else if (after(line, "ID:")) {
			format->id = number_after(line, "ID:");
		} else if ((value = after(line, "field:")) ||
			   (value = after(line, "field special:"))) {
			if (format->fields.count == SV_TRACEFS_FIELD_LIMIT ||
			    !parse_field(value, &field)) {
				format->fields.count = 0;
				break;
			}
			if (!SV_APPEND(format->fields, field))
				return false;
		}
	}
	return format->text != NULL;
}

void sv_tracefs_format_free(struct sv_tracefs_format *format)
{
	free(format->text);
	free(format->fields.items);
}

const struct sv_tracefs_field *sv_tracefs_field_named(const struct sv_tracefs_format *format,
						      const char *name)
{
	for (size_t i = 0; i < format->fields.count; i++)
		if (strcmp(format->fields.items[i].name, name) == 0)
			return &format->fields.items[i];
	return NULL;
}

struct sv_substring sv_tracefs_field_bytes(const struct sv_tracefs_field *field,
					   const struct sv_tracefs_record *record)
{
	const bool located =
		field->storage == SV_TRACEFS_DATA_LOC || field->storage == SV_TRACEFS_REL_LOC;
	uint32_t offset = field->offset;
	uint32_t size = field->storage == SV_TRACEFS_TO_THE_END ? record->size : field->size;

	if ((located || sv_tracefs_is_integer(field)) && offset + size > record->size)
		return (struct sv_substring){ 0 };
	if (located) {
		const uint32_t location = (uint32_t)sv_load_unsigned(record->bytes + offset, size,
								     record->big_endian);

		offset = (location & 0xffff) +
			 (field->storage == SV_TRACEFS_REL_LOC ? offset + size : 0);
		size = location >> 16;
	}
	if (offset > record->size)
		return (struct sv_substring){ 0 };

	/* An array may be shorter than it is declared, as a stack trace is. */
	const char *const at = record->bytes + offset;
	const size_t length = (size_t)sv_min(size, record->size - offset);

	return (struct sv_substring){ at, field->value == SV_TRACEFS_STRING ? strnlen(at, length)
									    : length };
}
