#include "formats/ctf/decoder/zephyr.h"

#include <endian.h>
#include <string.h>

enum {
	STRING_SIZE = 20,
	LONGEST_EVENT = 96,
};

/* The library does not tell how long an array of characters is, but most are of one size. */
static int64_t payload_size(const bt_event *event)
{
	const bt_field *payload = bt_event_borrow_payload_field_const(event);
	const uint64_t count = payload ? bt_field_class_structure_get_member_count(
						 bt_field_borrow_class_const(payload))
				       : 0;
	uint64_t size = 0;

	for (uint64_t i = 0; i < count; i++) {
		const bt_field *field =
			bt_field_structure_borrow_member_field_by_index_const(payload, i);
		const bt_field_class_type type = bt_field_get_class_type(field);

		if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_INTEGER))
			size += bt_field_class_integer_get_field_value_range(
					bt_field_borrow_class_const(field)) /
				8;
		else if (type == BT_FIELD_CLASS_TYPE_STRING)
			size += (uint64_t)sv_max((int64_t)bt_field_string_get_length(field),
						 STRING_SIZE);
	}
	return (int64_t)size;
}

/* Nor does it tell where an event is. The last one is found by its stamp and its id, which may have
 * one byte or two. Returns where it ends, or SV_UNKNOWN. */
static int64_t find_last_event(const struct stream *stream, const char *bytes, int64_t size)
{
	const bt_event *event = bt_message_event_borrow_event_const(stream->event);
	const uint64_t id = bt_event_class_get_id(bt_event_borrow_class_const(event));
	const uint64_t stamp = htole64(bt_clock_snapshot_get_value(
		bt_message_event_borrow_default_clock_snapshot_const(stream->event)));

	for (int64_t at = size - 5; at >= 0; at--)
		for (int64_t width = 4; width <= 8 && at + width < size; width += 4)
			if (bytes[at + width] == (char)id &&
			    memcmp(bytes + at, &stamp, (size_t)width) == 0)
				return sv_min(at + width + 1 + payload_size(event), size);
	return SV_UNKNOWN;
}

struct remainder find_remainder(const struct stream *stream)
{
	const int64_t size = stream->file->size;
	const char *const bytes = map_file(stream->file);
	const int64_t end = stream->event && stream->has_clock
				    ? find_last_event(stream, bytes, size)
				    : SV_UNKNOWN;
	int64_t used = size;

	while (used && !bytes[used - 1])
		used--;
	if (end == SV_UNKNOWN)
		return (struct remainder){ "damaged", SV_UNKNOWN };
	/* One byte more allows for an id of two. */
	if (used <= end + 1 && size - end > 4)
		return (struct remainder){ NULL, end };
	return (struct remainder){ size - end < LONGEST_EVENT ? "cut short" : "damaged", end };
}
