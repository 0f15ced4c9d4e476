/* Protobuf's wire format. A message is a run of fields, each a tag and a value. Every buffer that
 * is read here is followed by SV_PADDING bytes, so a field is checked against its end only once. */
#ifndef SV_PERFETTO_WIRE_H
#define SV_PERFETTO_WIRE_H

#include "linux/event.h"

#include <endian.h>
#include <string.h>

/* The rest of a message. `at` is past `end` once it has proved malformed. */
struct sv_wire {
	const char *at, *end;
};

/* An absent field is zeroed. */
struct sv_wire_value {
	uint64_t number;   /* or the length of the bytes */
	const char *bytes; /* NULL unless it is a text, a message or packed numbers */
};

enum sv_wire_type {
	SV_WIRE_VARINT = 0,
	SV_WIRE_FIXED_64 = 1,
	SV_WIRE_BYTES = 2,
	SV_WIRE_FIXED_32 = 5,
};

static inline struct sv_wire sv_wire_of(struct sv_wire_value value)
{
	return value.bytes ? (struct sv_wire){ value.bytes, value.bytes + value.number }
			   : (struct sv_wire){ 0 };
}

static inline struct sv_substring sv_wire_text(struct sv_wire_value value)
{
	return value.bytes ? (struct sv_substring){ value.bytes, value.number }
			   : (struct sv_substring){ "", 0 };
}

/* Once sv_wire_next() has returned false: whether that was at the end. */
static inline bool sv_wire_ended(const struct sv_wire *wire)
{
	return wire->at == wire->end;
}

static inline uint64_t sv_wire_load(const char *at)
{
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	return le64toh(word);
}

/* Joins the low seven bits of each byte. */
static inline uint64_t sv_wire_join(uint64_t word)
{
	word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
	word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
	return (word & 0x0fffffff) | (word >> 32 & 0x0fffffff) << 28;
}

SV_ALWAYS_INLINE uint64_t sv_wire_varint(struct sv_wire *wire)
{
	const uint8_t *const bytes = (const uint8_t *)wire->at;

	if (bytes[0] < 0x80) {
		wire->at++;
		return bytes[0];
	}
	if (bytes[1] < 0x80) {
		wire->at += 2;
		return (bytes[0] & 0x7fU) | (unsigned)bytes[1] << 7;
	}

	const uint64_t word = sv_wire_load(wire->at), last_bytes = ~word & 0x8080808080808080;

	if (last_bytes) {
		wire->at += __builtin_ctzll(last_bytes) / 8 + 1;
		return sv_wire_join(word & (last_bytes ^ (last_bytes - 1)));
	}
	wire->at = bytes[8] < 0x80 ? wire->at + 9 : bytes[9] < 0x80 ? wire->at + 10 : wire->end + 1;
	return sv_wire_join(word) | (uint64_t)(bytes[8] & 0x7f) << 56 |
	       (uint64_t)(bytes[8] >> 7 & bytes[9]) << 63;
}

/* The recorder pads most lengths to four bytes, and most are below 128. */
SV_ALWAYS_INLINE uint64_t sv_wire_length(struct sv_wire *wire)
{
	const uint32_t bytes = (uint32_t)sv_wire_load(wire->at);

	if ((bytes & ~0x7fU) != 0x808080)
		return sv_wire_varint(wire);
	wire->at += 4;
	return bytes & 0x7f;
}

/* False at the end, or at a field that is malformed or does not fit. */
SV_ALWAYS_INLINE bool sv_wire_next(struct sv_wire *wire, uint64_t *field,
				   struct sv_wire_value *value)
{
	if (wire->at >= wire->end)
		return false;

	const uint64_t tag = sv_wire_varint(wire);

	*field = tag >> 3;
	*value = (struct sv_wire_value){ 0 };
	if (tag % 8 == SV_WIRE_VARINT && tag) {
		value->number = sv_wire_varint(wire);
		return wire->at <= wire->end;
	}
	if (tag % 8 == SV_WIRE_BYTES && *field) {
		value->number = sv_wire_length(wire);
		value->bytes = wire->at;
		if (wire->at <= wire->end && value->number <= (size_t)(wire->end - wire->at)) {
			wire->at += value->number;
			return true;
		}
	} else if ((tag % 8 == SV_WIRE_FIXED_64 || tag % 8 == SV_WIRE_FIXED_32) && *field) {
		value->number = sv_wire_load(wire->at) &
				(tag % 8 == SV_WIRE_FIXED_64 ? UINT64_MAX : UINT32_MAX);
		wire->at += tag % 8 == SV_WIRE_FIXED_64 ? 8 : 4;
		return wire->at <= wire->end;
	}
	wire->at = wire->end + 1;
	return false;
}

/* Puts the last value of each field below `count` at its number. False if the message is malformed.
 */
SV_ALWAYS_INLINE bool sv_wire_unpack(struct sv_wire_value message, struct sv_wire_value *values,
				     size_t count)
{
	struct sv_wire wire = sv_wire_of(message);
	struct sv_wire_value value;

	memset(values, 0, count * sizeof(*values));
	for (uint64_t field; sv_wire_next(&wire, &field, &value);)
		if (field < count)
			values[field] = value;
	return sv_wire_ended(&wire);
}

/* The next value of a repeated field. False as for sv_wire_next(). */
SV_ALWAYS_INLINE bool sv_wire_find(struct sv_wire *wire, uint64_t wanted,
				   struct sv_wire_value *value)
{
	for (uint64_t field; sv_wire_next(wire, &field, value);)
		if (field == wanted)
			return true;
	return false;
}

/* The last value of one field, or an absent one. */
static inline struct sv_wire_value sv_wire_get(struct sv_wire_value message, uint64_t wanted)
{
	struct sv_wire_value value, last = { 0 };

	for (struct sv_wire wire = sv_wire_of(message); sv_wire_find(&wire, wanted, &value);)
		last = value;
	return last;
}

/* The numbers of a repeated field, whether they are packed or come one by one. */
struct sv_wire_numbers {
	struct sv_wire packed, message;
	uint64_t field;
};

SV_ALWAYS_INLINE bool sv_wire_next_packed(struct sv_wire *packed, uint64_t *number)
{
	*number = sv_wire_varint(packed);
	return packed->at <= packed->end;
}

/* The next number, once those that were packed together are used up. */
static inline bool sv_wire_find_numbers(struct sv_wire_numbers *numbers, uint64_t *number)
{
	for (struct sv_wire_value value; numbers->packed.at >= numbers->packed.end;) {
		if (!sv_wire_find(&numbers->message, numbers->field, &value))
			return false;
		*number = value.number;
		if (!value.bytes)
			return true;
		numbers->packed = sv_wire_of(value);
	}
	return sv_wire_next_packed(&numbers->packed, number);
}

SV_ALWAYS_INLINE bool sv_wire_next_number(struct sv_wire_numbers *numbers, uint64_t *number)
{
	return numbers->packed.at < numbers->packed.end
		       ? sv_wire_next_packed(&numbers->packed, number)
		       : sv_wire_find_numbers(numbers, number);
}

#endif
