#include "formats/ctf/decoder/fields.h"

#include "base/text.h"
#include "formats/ctf/decoder/output.h"

#include <math.h>

enum scope {
	PAYLOAD,
	COMMON_CONTEXT,
	SPECIFIC_CONTEXT,
	SCOPES,
};

enum {
	DEEPEST_NESTING = 32
};

/* The library aborts if it is asked for a value of the wrong type, so this is found once. */
enum access {
	AS_SIGNED,
	AS_UNSIGNED,
	AS_STRING,
	AS_SIGNED_ENUMERATION,
	AS_UNSIGNED_ENUMERATION,
	AS_FLOAT,
	AS_DOUBLE,
	AS_COMPOUND,
};

struct event_layout {
	uint32_t type;
	uint32_t counts[SCOPES];
	SV_ARRAY(uint8_t) accesses; /* of each scope's fields in turn */
};

static enum access access_of(bt_field_class_type type)
{
	switch (type) {
	case BT_FIELD_CLASS_TYPE_SIGNED_INTEGER:
		return AS_SIGNED;
	case BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER:
		return AS_UNSIGNED;
	case BT_FIELD_CLASS_TYPE_STRING:
		return AS_STRING;
	case BT_FIELD_CLASS_TYPE_SIGNED_ENUMERATION:
		return AS_SIGNED_ENUMERATION;
	case BT_FIELD_CLASS_TYPE_UNSIGNED_ENUMERATION:
		return AS_UNSIGNED_ENUMERATION;
	case BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL:
		return AS_FLOAT;
	case BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL:
		return AS_DOUBLE;
	default:
		return AS_COMPOUND;
	}
}

static enum sv_ctf_field_kind kind_of(const bt_field_class *class)
{
	static const enum sv_ctf_field_kind kinds[] = {
		[AS_SIGNED] = SV_CTF_SIGNED,
		[AS_UNSIGNED] = SV_CTF_UNSIGNED,
		[AS_STRING] = SV_CTF_STRING,
		[AS_SIGNED_ENUMERATION] = SV_CTF_LABELLED,
		[AS_UNSIGNED_ENUMERATION] = SV_CTF_LABELLED,
		[AS_FLOAT] = SV_CTF_REAL,
		[AS_DOUBLE] = SV_CTF_REAL,
		[AS_COMPOUND] = SV_CTF_COMPOUND,
	};
	const enum access access = access_of(bt_field_class_get_type(class));

	return access == AS_UNSIGNED &&
			       bt_field_class_integer_get_preferred_display_base(class) ==
				       BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL
		       ? SV_CTF_ADDRESS
		       : kinds[access];
}

uint64_t kernel_tracer_of(const bt_stream *stream)
{
	const bt_trace *trace = bt_stream_borrow_trace_const(stream);
	const bt_value *name =
		bt_trace_borrow_environment_entry_value_by_name_const(trace, "tracer_name");
	const bt_value *minor =
		bt_trace_borrow_environment_entry_value_by_name_const(trace, "tracer_minor");

	if (!name || !bt_value_is_string(name) ||
	    strcmp(bt_value_string_get(name), "lttng-modules") != 0)
		return 0;
	return 1 + (minor && bt_value_is_signed_integer(minor)
			    ? (uint64_t)sv_clamp(bt_value_integer_signed_get(minor), 0, UINT16_MAX)
			    : 0);
}

static void put_scope(struct event_layout *layout, enum scope scope, const bt_field_class *class)
{
	layout->counts[scope] =
		class ? (uint32_t)bt_field_class_structure_get_member_count(class) : 0;
	for (uint32_t i = 0; i < layout->counts[scope]; i++) {
		const bt_field_class_structure_member *member =
			bt_field_class_structure_borrow_member_by_index_const(class, i);
		const bt_field_class *own =
			bt_field_class_structure_member_borrow_field_class_const(member);

		need_memory(SV_APPEND(layout->accesses,
				      (uint8_t)access_of(bt_field_class_get_type(own))));
		put_number(kind_of(own));
		if (scope != PAYLOAD)
			put_bytes(SV_CTF_CONTEXT_PREFIX, strlen(SV_CTF_CONTEXT_PREFIX));
		put_text(bt_field_class_structure_member_get_name(member));
	}
}

static void send_type(struct event_types *types, const bt_event_class *class,
		      const bt_stream *stream, int64_t clock_offset_ns)
{
	const char *name = bt_event_class_get_name(class);
	const size_t known = types->bodies.list.count;
	struct event_layout layout = { 0 };

	begin_message(SV_CTF_TYPE, SV_CTF_NO_CPU, clock_offset_ns);
	put_text(name && *name ? name : "unnamed");
	put_number(kernel_tracer_of(stream));
	put_scope(&layout, PAYLOAD, bt_event_class_borrow_payload_field_class_const(class));
	put_scope(&layout, COMMON_CONTEXT,
		  bt_stream_class_borrow_event_common_context_field_class_const(
			  bt_stream_borrow_class_const(stream)));
	put_scope(&layout, SPECIFIC_CONTEXT,
		  bt_event_class_borrow_specific_context_field_class_const(class));
	layout.type = sv_names_add(&types->bodies, output.bytes.items + output.whole,
				   output.bytes.count - output.whole);
	need_memory(
		layout.type != SV_NONE &&
		sv_idmap_put(&types->by_class, (intptr_t) class, (uint32_t)types->layouts.count) &&
		SV_APPEND(types->layouts, layout));
	if (layout.type >= SV_TYPE_LIMIT)
		fail(SV_ERROR_INPUT, "more types of event than the limit of %d", SV_TYPE_LIMIT);
	if (layout.type == known)
		end_message();
}

void send_types(struct event_types *types, const bt_stream *stream, int64_t clock_offset_ns)
{
	const bt_stream_class *stream_class = bt_stream_borrow_class_const(stream);

	for (uint64_t i = 0; i < bt_stream_class_get_event_class_count(stream_class); i++) {
		const bt_event_class *class =
			bt_stream_class_borrow_event_class_by_index_const(stream_class, i);

		if (sv_idmap_find(&types->by_class, (intptr_t) class) == SV_NONE)
			send_type(types, class, stream, clock_offset_ns);
	}
}

static double real_of(const bt_field *field, enum access access)
{
	return access == AS_FLOAT ? bt_field_real_single_precision_get_value(field)
				  : bt_field_real_double_precision_get_value(field);
}

/* What a variant or an option holds, which may be NULL; or any other field itself. */
static const bt_field *content_of(const bt_field *field)
{
	while (field) {
		const bt_field_class_type type = bt_field_get_class_type(field);

		if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_VARIANT))
			field = bt_field_variant_borrow_selected_option_field_const(field);
		else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_OPTION))
			field = bt_field_option_borrow_field_const(field);
		else
			break;
	}
	return field;
}

static void add_scalar(struct sv_text *json, const bt_field *field)
{
	const enum access access = field ? access_of(bt_field_get_class_type(field)) : AS_COMPOUND;

	if (access == AS_STRING)
		sv_text_add_json(json, bt_field_string_get_value(field));
	else if (access == AS_SIGNED || access == AS_SIGNED_ENUMERATION)
		sv_text_format(json, "%lld", (long long)bt_field_integer_signed_get_value(field));
	else if (access == AS_UNSIGNED || access == AS_UNSIGNED_ENUMERATION)
		sv_text_format(json, "%llu",
			       (unsigned long long)bt_field_integer_unsigned_get_value(field));
	else if (access != AS_COMPOUND && isfinite(real_of(field, access)))
		sv_text_add(json, sv_shortest_real(real_of(field, access)).text);
	else
		sv_text_add(json, "null");
}

/* A structure or an array whose members are being written. */
struct container {
	const bt_field *field;
	const bt_field_class *structure; /* NULL for an array */
	uint64_t next, count;
};

/* False if the field has no members. */
static bool enter(struct container *container, const bt_field *field)
{
	const bt_field_class *class = bt_field_borrow_class_const(field);
	const bt_field_class_type type = bt_field_class_get_type(class);

	if (type == BT_FIELD_CLASS_TYPE_STRUCTURE)
		*container = (struct container){ field, class, 0,
						 bt_field_class_structure_get_member_count(class) };
	else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ARRAY))
		*container = (struct container){ field, NULL, 0, bt_field_array_get_length(field) };
	else
		return false;
	return true;
}

static const bt_field *begin_member(struct sv_text *json, struct container *container)
{
	const uint64_t index = container->next++;

	sv_text_add(json, index ? "," : "");
	if (!container->structure)
		return bt_field_array_borrow_element_field_by_index_const(container->field, index);
	sv_text_add_json(json, bt_field_class_structure_member_get_name(
				       bt_field_class_structure_borrow_member_by_index_const(
					       container->structure, index)));
	sv_text_add(json, ":");
	return bt_field_structure_borrow_member_field_by_index_const(container->field, index);
}

static void put_compound(const bt_field *field)
{
	static struct sv_text json;
	struct container containers[DEEPEST_NESTING];
	size_t depth = 0;

	for (sv_text_clear(&json);; field = begin_member(&json, &containers[depth - 1])) {
		field = content_of(field);
		if (field && depth < DEEPEST_NESTING && enter(&containers[depth], field))
			sv_text_add(&json, containers[depth++].structure ? "{" : "[");
		else
			add_scalar(&json, field);
		while (depth && containers[depth - 1].next == containers[depth - 1].count)
			sv_text_add(&json, containers[--depth].structure ? "}" : "]");
		if (!depth)
			break;
	}
	need_memory(!json.failed);
	put_text(sv_text_string(&json));
}

static inline void put_signed(int64_t number)
{
	put_number((uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0));
}

static void put_enumeration(const bt_field *field, bool is_signed, bool with_label)
{
	bt_field_class_enumeration_mapping_label_array labels = NULL;
	uint64_t count = 0;

	put_signed(is_signed ? bt_field_integer_signed_get_value(field)
			     : (int64_t)bt_field_integer_unsigned_get_value(field));
	if (with_label)
		need_memory(!(is_signed ? bt_field_enumeration_signed_get_mapping_labels
					: bt_field_enumeration_unsigned_get_mapping_labels)(
			field, &labels, &count));
	put_text(count ? *labels : "");
}

static inline void put_field(const struct event_types *types, const bt_field *field,
			     enum access access)
{
	if (access == AS_SIGNED) {
		put_signed(bt_field_integer_signed_get_value(field));
	} else if (access == AS_UNSIGNED) {
		put_number(bt_field_integer_unsigned_get_value(field));
	} else if (access == AS_STRING) {
		put_text(bt_field_string_get_value(field));
	} else if (access == AS_FLOAT || access == AS_DOUBLE) {
		const union {
			double real;
			uint64_t bits;
		} value = { real_of(field, access) };

		put_number(value.bits);
	} else if (access != AS_COMPOUND) {
		put_enumeration(field, access == AS_SIGNED_ENUMERATION, types->sends_compounds);
	} else if (types->sends_compounds) {
		put_compound(field);
	} else {
		put_text("null");
	}
}

void send_event(struct event_types *types, const bt_event *event, unsigned cpu, int64_t time_ns)
{
	static const bt_field *(*const borrow[SCOPES])(const bt_event *) = {
		bt_event_borrow_payload_field_const,
		bt_event_borrow_common_context_field_const,
		bt_event_borrow_specific_context_field_const,
	};
	const struct event_layout *layout = &types->layouts.items[sv_idmap_find(
		&types->by_class, (intptr_t)bt_event_borrow_class_const(event))];
	size_t next = 0;

	begin_message(layout->type, cpu, time_ns);
	for (enum scope scope = PAYLOAD; scope < SCOPES; scope++) {
		const bt_field *fields = layout->counts[scope] ? borrow[scope](event) : NULL;

		for (uint32_t i = 0; i < layout->counts[scope]; i++)
			put_field(types,
				  bt_field_structure_borrow_member_field_by_index_const(fields, i),
				  layout->accesses.items[next++]);
	}
	end_message();
}
