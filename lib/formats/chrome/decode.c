#include "formats/chrome/decode.h"

#include "base/unicode.h"
#include "input/simd.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* In the decoder's scratch. */
static const char *plain_text(struct sv_chrome_decoder *decoder, const struct sv_json_token *token)
{
	sv_text_clear(&decoder->scratch);
	sv_chrome_add_text(&decoder->scratch, token);
	decoder->out_of_memory |= decoder->scratch.failed;
	return sv_text_string(&decoder->scratch);
}

enum sv_chrome_field sv_chrome_field_of(struct sv_chrome_decoder *decoder,
					const struct sv_json_token *key)
{
	static const char names[SV_CHROME_NO_FIELD][sizeof("flow_out")] = {
		[SV_CHROME_PH] = "ph",
		[SV_CHROME_TS] = "ts",
		[SV_CHROME_DUR] = "dur",
		[SV_CHROME_NAME] = "name",
		[SV_CHROME_PID] = "pid",
		[SV_CHROME_TID] = "tid",
		[SV_CHROME_ARGS] = "args",
		[SV_CHROME_CAT] = "cat",
		[SV_CHROME_ID] = "id",
		[SV_CHROME_ID2] = "id2",
		[SV_CHROME_SCOPE] = "scope",
		[SV_CHROME_S] = "s",
		[SV_CHROME_BP] = "bp",
		[SV_CHROME_BIND_ID] = "bind_id",
		[SV_CHROME_FLOW_IN] = "flow_in",
		[SV_CHROME_FLOW_OUT] = "flow_out",
		[SV_CHROME_OWN_PID] = "sv_pid",
		[SV_CHROME_OWN_TID] = "sv_tid",
		[SV_CHROME_OWN_SELF] = "sv_self",
	};
	const char *text = key->kind == SV_JSON_STRING ? key->text : plain_text(decoder, key);
	const size_t length = key->kind == SV_JSON_STRING ? key->length : strlen(text);

	for (enum sv_chrome_field field = 0;
	     field < SV_CHROME_NO_FIELD && length && length < sizeof(names[0]); field++)
		if (names[field][0] == text[0] && names[field][length - 1] &&
		    !names[field][length] && memcmp(names[field], text, length) == 0)
			return field;
	return SV_CHROME_NO_FIELD;
}

void sv_chrome_open(struct sv_chrome_decoder *decoder, const struct sv_json_token *object)
{
	decoder->inner.members.count = 0;
	if (!object || object->kind != SV_JSON_OBJECT)
		return;

	const enum sv_json_result result =
		sv_json_scan(&decoder->inner, object->text, object->text + object->length);

	decoder->out_of_memory |= result == SV_JSON_NO_MEMORY;
	decoder->too_wide |= result == SV_JSON_BROKEN;
	if (result != SV_JSON_WHOLE)
		decoder->inner.members.count = 0;
}

const struct sv_json_token *sv_chrome_member(const struct sv_chrome_decoder *decoder,
					     const char *key)
{
	for (size_t i = decoder->inner.members.count; i-- > 0;) {
		const struct sv_json_member *member = &decoder->inner.members.items[i];

		if (sv_json_token_is(&member->key, key))
			return member->value.kind <= SV_JSON_ESCAPED_STRING ? &member->value : NULL;
	}
	return NULL;
}

static bool find_id(struct sv_chrome_decoder *decoder, struct sv_chrome_event *event)
{
	const struct sv_json_token *id = sv_chrome_scalar(event, SV_CHROME_ID);

	event->id_is_local = false;
	if (!id) {
		sv_chrome_open(decoder, sv_chrome_field(event, SV_CHROME_ID2));
		id = sv_chrome_member(decoder, "global");
		event->id_is_local = !id;
		id = id ? id : sv_chrome_member(decoder, "local");
	}
	event->present &= ~(1U << SV_CHROME_ID);
	if (!id)
		return false;
	event->fields[SV_CHROME_ID] = *id;
	event->present |= 1U << SV_CHROME_ID;
	return true;
}

/* A length that is missing, negative or no value leaves the span unclosed. One that is too long, or
 * is no number, may be any length at all, so then it returns false. */
static bool find_stop(struct sv_tick tick, struct sv_chrome_event *event)
{
	const struct sv_json_token *length = sv_chrome_field(event, SV_CHROME_DUR);
	int64_t length_ns;

	if (!length)
		return true;
	if (!sv_decimal_ticks_to_ns(length->text, length->length, tick, &length_ns))
		return length->kind == SV_JSON_NOT_FINITE || sv_json_token_is(length, "null") ||
		       (length->kind == SV_JSON_NUMBER && *length->text == '-');
	if (length_ns >= 0)
		event->stop_ns = event->time_ns + length_ns;
	return true;
}

void sv_chrome_find_fields(struct sv_chrome_decoder *decoder, const struct sv_json_scan *scan,
			   struct sv_chrome_event *event)
{
	event->present = 0;
	for (size_t i = 0; i < scan->members.count; i++) {
		const struct sv_json_member *member = &scan->members.items[i];
		const enum sv_chrome_field field = sv_chrome_field_of(decoder, &member->key);

		event->fields[field] = member->value;
		event->present |= 1U << field;
	}
}

/* Up to 9 plain digits as their value, which is below 2^30; else -1. */
static inline int64_t short_id(const struct sv_json_token *token)
{
	int64_t value = 0;

	if (token->length - 1 >= 9 || (token->text[0] == '0' && token->length > 1))
		return -1;
	for (uint32_t i = 0; i < token->length; i++) {
		const unsigned digit = (unsigned)(token->text[i] - '0');

		if (digit > 9)
			return -1;
		value = value * 10 + digit;
	}
	return value;
}

const char *sv_chrome_decode_numbers(struct sv_tick tick, struct sv_chrome_event *event)
{
	const struct sv_json_token *time = sv_chrome_field(event, SV_CHROME_TS);
	const int64_t pid = short_id(sv_chrome_pid(event)), tid = short_id(sv_chrome_tid(event));

	/* A map folds a key's halves together, so the pid is kept out of step with them. */
	event->short_ids = pid < 0 || tid < 0 ? -1 : pid << 30 | tid;
	event->time_ns = event->stop_ns = SV_UNKNOWN;
	if (event->phase == 'M')
		return NULL;
	if (!time || !sv_decimal_ticks_to_ns(time->text, time->length, tick, &event->time_ns))
		return "has no usable \"ts\"";
	return event->phase != 'X' || find_stop(tick, event) ? NULL : "has no usable \"dur\"";
}

const char *sv_chrome_decode_id(struct sv_chrome_decoder *decoder, struct sv_chrome_event *event)
{
	switch (event->phase) {
	case 'C':
		find_id(decoder, event);
		return NULL;
	case 'b':
	case 'e':
	case 'n':
	case 'S':
	case 'T':
	case 'p':
	case 'F':
	case 's':
	case 't':
	case 'f':
		return find_id(decoder, event) ? NULL : "has no \"id\"";
	default:
		return NULL;
	}
}

const char *sv_chrome_decode(struct sv_chrome_decoder *decoder, struct sv_chrome_event *event)
{
	const struct sv_json_token *phase = sv_chrome_field(event, SV_CHROME_PH);

	if (!phase || !sv_json_is_string(phase) || !phase->length)
		return "has no \"ph\"";
	if (!sv_chrome_take_plain_phase(event)) {
		const char *plain = plain_text(decoder, phase);

		event->phase = (char)(plain[0] && !plain[1] ? plain[0] : 0);
	}

	const char *const lack = sv_chrome_decode_numbers(decoder->tick, event);

	return lack ? lack : sv_chrome_decode_id(decoder, event);
}

bool sv_chrome_decoder_fail(struct sv_chrome_decoder *decoder, struct sv_error *error)
{
	const bool out_of_memory = decoder->out_of_memory;

	decoder->out_of_memory = decoder->too_wide = false;
	return out_of_memory ? sv_fail_memory(error)
			     : sv_fail(error, SV_ERROR_INPUT, "more args than the limit of %d",
				       SV_JSON_MEMBER_LIMIT);
}

void sv_chrome_decoder_free(struct sv_chrome_decoder *decoder)
{
	free(decoder->inner.members.items);
	sv_text_free(&decoder->scratch);
}

void sv_chrome_add_text(struct sv_text *text, const struct sv_json_token *token)
{
	const size_t start = text->bytes.count;
	size_t ascii = start;

	if (token)
		sv_json_add_string(text, token);
	while (ascii < text->bytes.count && (unsigned char)text->bytes.items[ascii] < 0x80)
		ascii++;
	if (ascii == text->bytes.count)
		return;

	char *rest = strdup(text->bytes.items + ascii);

	text->failed |= !rest;
	text->bytes.count = ascii;
	for (const char *at = rest; at && *at;)
		sv_text_add_code(text, sv_utf8_next(&at));
	free(rest);
}

void sv_chrome_add_plainly(struct sv_text *text, const struct sv_json_token *token)
{
	int64_t value;

	if (token && token->kind == SV_JSON_NUMBER &&
	    sv_skip_digits(token->text + 1) < token->text + token->length &&
	    sv_decimal_to_integer(token->text, token->length, &value))
		sv_text_format(text, "%" PRId64, value);
	else
		sv_chrome_add_text(text, token);
}

static bool read_hexadecimal(const struct sv_json_token *token, uint64_t *value)
{
	if (token->length < 3 || token->text[0] != '0' || (token->text[1] | 0x20) != 'x')
		return false;
	*value = 0;
	for (const char *at = token->text + 2; at < token->text + token->length; at++) {
		const bool digit = sv_is_digit(*at);
		const int letter = *at | 0x20;

		if (*value >> 60 || (!digit && (letter < 'a' || letter > 'f')))
			return false;
		*value = *value << 4 | (uint64_t)(digit ? *at - '0' : letter - 'a' + 10);
	}
	return true;
}

void sv_chrome_add_id(struct sv_text *text, const struct sv_json_token *token)
{
	char digits[20], *const end = digits + sizeof(digits), *at = end;
	uint64_t value;

	if (!token || !read_hexadecimal(token, &value)) {
		sv_chrome_add_plainly(text, token);
		return;
	}
	do
		*--at = (char)('0' + value % 10);
	while (value /= 10);
	sv_text_add_bytes(text, at, (size_t)(end - at));
}

uint32_t sv_chrome_intern(struct sv_chrome_decoder *decoder, struct sv_names *names,
			  const struct sv_json_token *token)
{
	/* The table holds only clean text, so bytes that are found in it need no cleaning. */
	const uint32_t known = token && token->kind != SV_JSON_ESCAPED_STRING
				       ? sv_names_find(names, token->text, token->length)
				       : SV_NONE;

	if (known != SV_NONE)
		return known;

	const char *text = plain_text(decoder, token);

	return decoder->scratch.failed ? SV_NONE : sv_names_add(names, text, strlen(text));
}

/* Adds the members whose keys are not among `taken`, and puts their keys there. */
static void add_new_members(struct sv_chrome_decoder *decoder, const struct sv_json_token *object,
			    struct sv_names *taken, struct sv_text *text)
{
	sv_chrome_open(decoder, object);
	for (size_t i = 0; i < decoder->inner.members.count; i++) {
		const struct sv_json_member *member = &decoder->inner.members.items[i];
		const size_t before = taken->list.count;

		text->failed |= sv_chrome_intern(decoder, taken, &member->key) == SV_NONE;
		if (taken->list.count == before)
			continue;
		sv_text_add(text, before ? ", " : "");
		sv_json_add_strict(text, &member->key);
		sv_text_add(text, ": ");
		sv_json_add_strict(text, &member->value);
	}
}

static void add_merged_args(struct sv_chrome_decoder *decoder, const struct sv_json_token *own,
			    const struct sv_json_token *winning, struct sv_record *record)
{
	struct sv_names taken = { 0 };

	sv_text_add(sv_record_begin_name(record, SV_FIELD_JSON), "args");

	struct sv_text *text = sv_record_begin_value(record);

	sv_text_add(text, "{");
	add_new_members(decoder, winning, &taken, text);
	add_new_members(decoder, own, &taken, text);
	sv_text_add(text, "}");
	sv_names_free(&taken);
}

void sv_chrome_fill_record(struct sv_chrome_decoder *decoder, const struct sv_json_scan *scan,
			   const struct sv_chrome_event *event, int64_t origin_ns,
			   const struct sv_json_token *end_args, struct sv_record *record)
{
	sv_record_start(record, event->time_ns == SV_UNKNOWN ? 0 : event->time_ns - origin_ns,
			plain_text(decoder, &event->fields[SV_CHROME_PH]));
	for (size_t i = 0; i < scan->members.count; i++) {
		const struct sv_json_member *member = &scan->members.items[i];
		const enum sv_chrome_field field = sv_chrome_field_of(decoder, &member->key);
		const bool string = sv_json_is_string(&member->value);

		if (field == SV_CHROME_PH || field == SV_CHROME_TS ||
		    (field == SV_CHROME_ARGS && end_args))
			continue;
		sv_chrome_add_text(sv_record_begin_name(record, sv_json_field_kind(&member->value)),
				   &member->key);
		(string ? sv_chrome_add_text : sv_json_add_strict)(sv_record_begin_value(record),
								   &member->value);
	}
	if (end_args)
		add_merged_args(decoder, sv_chrome_field(event, SV_CHROME_ARGS), end_args, record);
	decoder->out_of_memory |= record->text.failed;
}
