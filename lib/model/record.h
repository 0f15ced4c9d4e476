/* A record with all its fields, owning its text. The public half is in schedview.h. */
#ifndef SV_MODEL_RECORD_H
#define SV_MODEL_RECORD_H

#include "base/text.h"

/* A field with more than 18 digits is an address or a mask, and is given as a string. */
#define SV_LARGEST_NUMBER INT64_C(999999999999999999)

struct sv_stored_field {
	size_t name_at, text_at;
	enum sv_field_kind kind;
};

/* A record as people would list it, from a reader that can say it in fewer words than its fields.
 */
struct sv_record_brief {
	bool is_written;
	struct sv_text from, to; /* unless `to` is empty, an arrow goes between them */
	bool names_task;         /* `from` starts with the record's own task */
	struct sv_text stack;    /* each frame and a newline, from the innermost */
	bool is_stack;           /* the record is only the stack of the one before it */
};

/* A zeroed record is ready to be started. */
struct sv_record {
	int64_t time_ns;
	struct sv_text text; /* the type, then each name and value, with NULs between */
	SV_ARRAY(struct sv_stored_field) fields;
	struct sv_record_brief *brief; /* whoever wants one lends it, empty, to each read */
};

/* A reader adds a field in two steps, writing first the name and then the value to the text
 * that each returns. */
struct sv_text *sv_record_begin_name(struct sv_record *record, enum sv_field_kind kind);
struct sv_text *sv_record_begin_value(struct sv_record *record);

/* Both steps, for a field that is a string. */
static inline struct sv_text *sv_record_begin_string(struct sv_record *record, const char *name)
{
	sv_text_add(sv_record_begin_name(record, SV_FIELD_STRING), name);
	return sv_record_begin_value(record);
}

/* Adds name=value for each field, with `gap` between. */
void sv_record_describe(struct sv_text *text, const struct sv_record *record, const char *gap);
/* Adds `"name": value` to a JSON object that is being written. */
void sv_field_add_json(struct sv_text *text, const struct sv_field *field);
/* Adds an object of all the fields, with `gap` between them. */
void sv_record_add_json(struct sv_text *text, const struct sv_record *record, const char *gap);
/* Into a zeroed record, which is to be released even if memory runs out. */
bool sv_record_copy(struct sv_record *copy, const struct sv_record *record);
/* Frees what a record holds, but not the record. */
void sv_record_release(struct sv_record *record);

#endif
