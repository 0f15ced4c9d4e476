/* Where the fields of a tracepoint's records lie, as the kernel says in events/SYSTEM/NAME/format.
 * Nothing in that text is trusted: a field is always checked against the record in hand. */
#ifndef SV_TRACEFS_EVENT_FORMAT_H
#define SV_TRACEFS_EVENT_FORMAT_H

#include "formats/tracefs/bytes.h"
#include "linux/event.h"

enum {
	SV_TRACEFS_FIELD_LIMIT = 512 /* of one format */
};

/* What one hit of a tracepoint wrote, from its common_type on. */
struct sv_tracefs_record {
	const char *bytes;
	uint32_t size;
	bool big_endian;
};

enum sv_tracefs_value {
	/* These three are integers of 1, 2, 4 or 8 bytes. */
	SV_TRACEFS_UNSIGNED,
	SV_TRACEFS_SIGNED,
	SV_TRACEFS_POINTER,
	SV_TRACEFS_STRING,
	SV_TRACEFS_BYTES,
};

enum sv_tracefs_storage {
	SV_TRACEFS_IN_PLACE,
	SV_TRACEFS_TO_THE_END, /* a flexible array member */
	SV_TRACEFS_DATA_LOC,   /* the field holds a length, and an offset in the record */
	SV_TRACEFS_REL_LOC,    /* likewise, but the offset counts from the field's end */
};

struct sv_tracefs_field {
	const char *name;
	uint32_t offset, size;
	enum sv_tracefs_value value;
	enum sv_tracefs_storage storage;
};

struct sv_tracefs_format {
	char *text;       /* owns the strings */
	const char *name; /* NULL if the text has none, as in events/header_page */
	int64_t id;       /* the common_type of its records, or -1 */
	SV_ARRAY(struct sv_tracefs_field) fields;
	const char *print_format; /* empty if it has none */
};

/* False when memory runs out. Text that is not well formed gives a format with no fields.
 * Free the format either way. */
bool sv_tracefs_format_parse(struct sv_tracefs_format *format, const char *text, size_t length);
void sv_tracefs_format_free(struct sv_tracefs_format *format);
/* NULL if it has no such field. */
const struct sv_tracefs_field *sv_tracefs_field_named(const struct sv_tracefs_format *format,
						      const char *name);

/* The part of a field's value that lies in the record; a string ends before its first NUL. `at` is
 * NULL if the record ends before the value starts, or inside an integer. */
struct sv_substring sv_tracefs_field_bytes(const struct sv_tracefs_field *field,
					   const struct sv_tracefs_record *record);

static inline bool sv_tracefs_is_integer(const struct sv_tracefs_field *field)
{
	return field->value <= SV_TRACEFS_POINTER;
}

#endif
