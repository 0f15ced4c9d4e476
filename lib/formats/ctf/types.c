#include "formats/ctf/types.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct sv_ctf_value missing = { SV_UNKNOWN, "", 0 };

struct cursor {
	const char *at, *end;
};

static inline uint64_t take_number(struct cursor *cursor)
{
	uint64_t number = 0;

	if (cursor->at < cursor->end && !(*cursor->at & 0x80))
		return (uint64_t)*cursor->at++;
	for (unsigned shift = 0; cursor->at < cursor->end && shift < 64; shift += 7) {
		const unsigned char byte = (unsigned char)*cursor->at++;

		number |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			break;
	}
	return number;
}

static inline struct sv_ctf_value take_text(struct cursor *cursor)
{
	const char *const start = cursor->at, *const stop = memchr(start, '\0',
								   (size_t)(cursor->end - start));

	cursor->at = stop ? stop + 1 : cursor->end;
	return stop ? (struct sv_ctf_value){ SV_UNKNOWN, start, (size_t)(stop - start) } : missing;
}

static inline struct sv_ctf_value take_value(struct cursor *cursor, enum sv_ctf_field_kind kind)
{
	if (kind >= SV_CTF_STRING)
		return take_text(cursor);

	const uint64_t bits = take_number(cursor);
	struct sv_ctf_value value = kind == SV_CTF_LABELLED ? take_text(cursor) : missing;

	value.number =
		(int64_t)(kind == SV_CTF_SIGNED || kind == SV_CTF_LABELLED ? bits >> 1 ^ -(bits & 1)
									   : bits);
	return value;
}

bool sv_ctf_add_type(struct sv_ctf_types *types, const struct sv_ctf_head *head, const char *body)
{
	char *copy = calloc(1, (size_t)head->size + 1);

	if (!copy || !SV_APPEND(types->list, (struct sv_ctf_type){ .name = copy })) {
		free(copy);
		return false;
	}

	struct sv_ctf_type *type = &types->list.items[types->list.count - 1];
	struct cursor cursor = { memcpy(copy, body, head->size), copy + head->size };

	take_text(&cursor);
	type->tracer_minor = (int64_t)(take_number(&cursor) - 1);
	type->is_kernel = type->tracer_minor >= 0;
	type->clock_offset_ns = head->value;
	while (cursor.at < cursor.end) {
		const enum sv_ctf_field_kind kind = (enum sv_ctf_field_kind)take_number(&cursor);
		const struct sv_ctf_field field = { take_text(&cursor).text, kind };

		if (!SV_APPEND(type->fields, field))
			return false;
	}
	return true;
}

void sv_ctf_types_free(struct sv_ctf_types *types)
{
	for (size_t i = 0; i < types->list.count; i++) {
		free(types->list.items[i].name);
		free(types->list.items[i].fields.items);
	}
	free(types->list.items);
	*types = (struct sv_ctf_types){ 0 };
}

/* A kernel declares over a thousand types, and most patterns are plain names. */
static bool fits(const char *pattern, const char *name)
{
	return (*pattern == '*' || *pattern == *name) &&
	       (strchr(pattern, '*') ? fnmatch(pattern, name, 0) : strcmp(pattern, name)) == 0;
}

const struct sv_ctf_type *sv_ctf_find_type(const struct sv_ctf_types *types, const char *pattern)
{
	for (size_t i = 0; i < types->list.count; i++)
		if (fits(pattern, types->list.items[i].name))
			return &types->list.items[i];
	return NULL;
}

uint32_t sv_ctf_find_field(const struct sv_ctf_type *type, const char *name)
{
	for (uint32_t i = 0; i < type->fields.count; i++)
		if (strcmp(type->fields.items[i].name, name) == 0)
			return i;
	return SV_NONE;
}

struct sv_ctf_value sv_ctf_value_of(const struct sv_ctf_type *type,
				    const struct sv_ctf_event *event, uint32_t field)
{
	struct cursor cursor = { event->body, event->body + event->size };
	struct sv_ctf_value value = missing;

	for (uint32_t i = 0; field != SV_NONE && i <= field; i++)
		value = take_value(&cursor, type->fields.items[i].kind);
	return value;
}

static void add_field(struct sv_record *record, const struct sv_ctf_field *field,
		      struct sv_ctf_value value)
{
	const enum sv_ctf_field_kind kind = field->kind;
	const int64_t least = kind == SV_CTF_SIGNED ? -SV_LARGEST_NUMBER : 0;
	double real;

	if (kind == SV_CTF_REAL) {
		memcpy(&real, &value.number, sizeof(real));
		sv_record_add_real(record, field->name, real);
		return;
	}
	if (kind <= SV_CTF_UNSIGNED && value.number >= least && value.number <= SV_LARGEST_NUMBER) {
		sv_record_add_integer(record, field->name, value.number);
		return;
	}
	sv_text_add(sv_record_begin_name(record,
					 kind == SV_CTF_COMPOUND ? SV_FIELD_JSON : SV_FIELD_STRING),
		    field->name);

	struct sv_text *text = sv_record_begin_value(record);

	if (kind >= SV_CTF_STRING || value.length)
		sv_text_add_bytes(text, value.text, value.length);
	else if (kind == SV_CTF_ADDRESS)
		sv_text_format(text, "0x%" PRIx64, (uint64_t)value.number);
	else if (kind == SV_CTF_UNSIGNED)
		sv_text_format(text, "%" PRIu64, (uint64_t)value.number);
	else
		sv_text_format(text, "%" PRId64, value.number);
}

bool sv_ctf_describe(const struct sv_ctf_type *type, const struct sv_ctf_event *event,
		     struct sv_record *record)
{
	struct cursor cursor = { event->body, event->body + event->size };

	sv_record_start(record, event->time_ns, type->name);
	for (size_t i = 0; i < type->fields.count; i++)
		add_field(record, &type->fields.items[i],
			  take_value(&cursor, type->fields.items[i].kind));
	if (event->cpu >= 0)
		sv_record_add_integer(record, SV_CTF_CONTEXT_PREFIX "cpu", event->cpu);
	return !record->text.failed;
}

static struct sv_ctf_binding bind(const struct sv_ctf_type *type, const struct sv_ctf_rule *rule)
{
	struct sv_ctf_binding binding = { .role = rule->role };

	for (; binding.count < SV_CTF_MOST_BOUND && rule->fields[binding.count]; binding.count++) {
		const char *name = rule->fields[binding.count];
		const uint32_t index = sv_ctf_find_field(type, name + (*name == '?'));
		uint32_t at = binding.count;

		if (index == SV_NONE && *name != '?')
			return (struct sv_ctf_binding){ 0 };
		for (; at && binding.fields[at - 1].index > index; at--)
			binding.fields[at] = binding.fields[at - 1];
		binding.fields[at].index = index;
		binding.fields[at].place = binding.count;
	}
	return binding;
}

struct sv_ctf_binding *sv_ctf_bind(const struct sv_ctf_types *types,
				   const struct sv_ctf_rule *rules, size_t count)
{
	struct sv_ctf_binding *bindings = calloc(types->list.count + 1, sizeof(*bindings));

	for (size_t type = 0; bindings && type < types->list.count; type++)
		for (size_t i = 0; i < count && !bindings[type].role; i++)
			if (fits(rules[i].pattern, types->list.items[type].name))
				bindings[type] = bind(&types->list.items[type], &rules[i]);
	return bindings;
}

void sv_ctf_get_values(const struct sv_ctf_type *type, const struct sv_ctf_binding *binding,
		       const struct sv_ctf_event *event,
		       struct sv_ctf_value values[SV_CTF_MOST_BOUND])
{
	struct cursor cursor = { event->body, event->body + event->size };

	for (uint32_t i = 0, next = 0; i < binding->count; i++) {
		const uint32_t index = binding->fields[i].index;
		struct sv_ctf_value value = missing;

		while (index != SV_NONE && next <= index)
			value = take_value(&cursor, type->fields.items[next++].kind);
		values[binding->fields[i].place] = value;
	}
}
