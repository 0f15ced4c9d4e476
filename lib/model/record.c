#include "model/record.h"

#include "base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct sv_record *sv_record_new(struct sv_error *error)
{
	return sv_allocate(sizeof(struct sv_record), error);
}

bool sv_record_copy(struct sv_record *copy, const struct sv_record *record)
{
	copy->time_ns = record->time_ns;
	sv_text_add_bytes(&copy->text, sv_text_string(&record->text), record->text.bytes.count);
	return !copy->text.failed && SV_COPY(copy->fields, record->fields);
}

void sv_record_release(struct sv_record *record)
{
	sv_text_free(&record->text);
	free(record->fields.items);
	*record = (struct sv_record){ 0 };
}

void sv_record_free(struct sv_record *record)
{
	if (record)
		sv_record_release(record);
	free(record);
}

void sv_record_start(struct sv_record *record, int64_t time_ns, const char *type)
{
	record->time_ns = time_ns;
	record->fields.count = 0;
	sv_text_clear(&record->text);
	sv_text_add(&record->text, type);
}

struct sv_text *sv_record_begin_name(struct sv_record *record, enum sv_field_kind kind)
{
	struct sv_text *text = &record->text;

	sv_text_add_bytes(text, "", 1);
	if (!text->failed &&
	    !SV_APPEND(record->fields,
		       (struct sv_stored_field){ text->bytes.count, text->bytes.count, kind }))
		text->failed = true;
	return text;
}

struct sv_text *sv_record_begin_value(struct sv_record *record)
{
	struct sv_text *text = &record->text;

	sv_text_add_bytes(text, "", 1);
	if (!text->failed)
		record->fields.items[record->fields.count - 1].text_at = text->bytes.count;
	return text;
}

static void add(struct sv_record *record, const char *name, enum sv_field_kind kind,
		const char *value)
{
	sv_text_add(sv_record_begin_name(record, kind), name);
	sv_text_add(sv_record_begin_value(record), value);
}

void sv_record_add_integer(struct sv_record *record, const char *name, int64_t value)
{
	add(record, name, SV_FIELD_NUMBER, sv_plain_integer(value).text);
}

void sv_record_add_real(struct sv_record *record, const char *name, double value)
{
	if (isfinite(value))
		add(record, name, SV_FIELD_NUMBER, sv_shortest_real(value).text);
	else
		add(record, name, SV_FIELD_JSON, "null");
}

void sv_record_add_seconds(struct sv_record *record, const char *name, int64_t value_ns)
{
	if (value_ns != SV_UNKNOWN)
		add(record, name, SV_FIELD_NUMBER, sv_exactly_in_unit(value_ns, SV_UNIT_S).text);
	else
		add(record, name, SV_FIELD_JSON, "null");
}

void sv_record_add_string(struct sv_record *record, const char *name, const char *value)
{
	add(record, name, SV_FIELD_STRING, value);
}

int64_t sv_record_time(const struct sv_record *record)
{
	return record->time_ns;
}

const char *sv_record_type(const struct sv_record *record)
{
	return sv_text_string(&record->text);
}

size_t sv_record_field_count(const struct sv_record *record)
{
	return record->fields.count;
}

bool sv_record_field_at(const struct sv_record *record, size_t index, struct sv_field *field)
{
	if (index >= record->fields.count)
		return false;

	const struct sv_stored_field *stored = &record->fields.items[index];
	const char *text = record->text.bytes.items;

	*field = (struct sv_field){ text + stored->name_at, text + stored->text_at, stored->kind };
	return true;
}

bool sv_record_field(const struct sv_record *record, const char *name, struct sv_field *field)
{
	/* From the end, because the last of a repeated key counts. */
	for (size_t i = record->fields.count; i-- > 0;)
		if (strcmp(record->text.bytes.items + record->fields.items[i].name_at, name) == 0)
			return sv_record_field_at(record, i, field);
	return false;
}

bool sv_record_integer(const struct sv_record *record, const char *name, int64_t *value)
{
	struct sv_field field;

	return sv_record_field(record, name, &field) &&
	       sv_decimal_to_integer(field.text, strlen(field.text), value);
}

bool sv_record_real(const struct sv_record *record, const char *name, double *value)
{
	struct sv_field field;

	return sv_record_field(record, name, &field) &&
	       sv_decimal_to_real(field.text, strlen(field.text), value);
}

bool sv_record_seconds(const struct sv_record *record, const char *name, int64_t *value_ns)
{
	struct sv_field field;

	return sv_record_field(record, name, &field) &&
	       sv_decimal_to_ns(field.text, strlen(field.text), SV_UNIT_S, value_ns);
}

void sv_record_describe(struct sv_text *text, const struct sv_record *record, const char *gap)
{
	struct sv_field field;

	for (size_t i = 0; sv_record_field_at(record, i, &field); i++)
		sv_text_format(text, "%s%s=%s", i ? gap : "", field.name, field.text);
}

void sv_field_add_json(struct sv_text *text, const struct sv_field *field)
{
	sv_text_add_json(text, field->name);
	sv_text_add(text, ": ");
	if (field->kind == SV_FIELD_STRING)
		sv_text_add_json(text, field->text);
	else
		sv_text_add(text, field->text);
}

void sv_record_add_json(struct sv_text *text, const struct sv_record *record, const char *gap)
{
	struct sv_field field;

	sv_text_add(text, "{");
	for (size_t i = 0; sv_record_field_at(record, i, &field); i++) {
		sv_text_add(text, i ? gap : "");
		sv_field_add_json(text, &field);
	}
	sv_text_add(text, "}");
}
