#include "formats/chrome/layouts.h"

#include "base/decimal.h"
#include "input/json_list.h"
#include "input/simd.h"

#include <string.h>

enum {
	PIECE = 2 * sizeof(uint64_t),
	MORE_TEXT = SV_CHROME_FIELDS,
	OBJECT_ENDS,
};

static inline bool stands_at(const struct sv_layout_piece *piece, const char *at)
{
	uint64_t words[2];

	memcpy(words, at, PIECE);
	return !(((words[0] ^ piece->words[0]) & piece->masks[0]) |
		 ((words[1] ^ piece->words[1]) & piece->masks[1]));
}

/* Finds or adds the pieces of some text after the given one, and returns the last; or 0. */
static uint8_t add_text(struct sv_chrome_layouts *layouts, uint8_t last, const char *at,
			const char *end, uint8_t then)
{
	do {
		const size_t length = (size_t)sv_min(end - at, PIECE);
		uint8_t *link = &layouts->pieces[last].next;

		while (*link && (layouts->pieces[*link].length != length ||
				 !stands_at(&layouts->pieces[*link], at)))
			link = &layouts->pieces[*link].other;
		if (!*link && layouts->count < UINT8_MAX) {
			struct sv_layout_piece *piece = &layouts->pieces[++layouts->count];

			memcpy(piece->words, at, length);
			memset(piece->masks, 0xff, length);
			piece->length = (uint8_t)length;
			piece->then = at + length < end ? MORE_TEXT : then;
			*link = layouts->count;
		}
		last = *link;
		at += length;
	} while (last && at < end);
	return last && layouts->pieces[last].then == then ? last : 0;
}

void sv_chrome_learn_layout(struct sv_chrome_layouts *layouts, struct sv_chrome_decoder *decoder,
			    const struct sv_json_scan *scan)
{
	const char *from = scan->value.text;
	uint8_t last = 0;

	if (scan->value.kind != SV_JSON_OBJECT || layouts->count == UINT8_MAX)
		return;
	for (size_t i = 0; i < scan->members.count; i++) {
		const struct sv_json_member *member = &scan->members.items[i];
		const bool quoted = sv_json_is_string(&member->value);

		last = add_text(layouts, last, from, member->value.text - quoted,
				(uint8_t)sv_chrome_field_of(decoder, &member->key));
		if (!last)
			return;
		from = member->value.text + member->value.length + quoted;
	}
	add_text(layouts, last, from, scan->stop, OBJECT_ENDS);
}

static const char *scan_value(const char *at, const char *end, struct sv_json_token *value)
{
	return at < end ? sv_json_take_value(at, end, value) : NULL;
}

/* Plain strings and numbers are taken here. */
static inline const char *take_value(const char *at, const char *end, struct sv_json_token *value)
{
	const char *stop;

	if (*at == '"') {
		stop = sv_find_either(at + 1, '"', '\\');
		*value =
			(struct sv_json_token){ at + 1, (uint32_t)(stop - at - 1), SV_JSON_STRING };
		return *stop == '"' ? stop + 1 : scan_value(at, end, value);
	}
	if (*at < '1' || *at > '9')
		return scan_value(at, end, value);
	stop = sv_skip_digits(at);
	if (*stop == '.' && sv_is_digit(stop[1]))
		stop = sv_skip_digits(stop + 1);
	*value = (struct sv_json_token){ at, (uint32_t)(stop - at), SV_JSON_NUMBER };
	return (*stop | 0x20) == 'e' ? scan_value(at, end, value) : stop;
}

/* Finds the fields of an object, and returns the byte after it; or NULL. */
static inline const char *take_fields(const struct sv_chrome_layouts *layouts, const char *at,
				      const char *end, struct sv_chrome_event *event)
{
	uint32_t present = 0;

	for (uint8_t index = layouts->pieces[0].next; index && at;) {
		const struct sv_layout_piece *piece = &layouts->pieces[index];

		if (!stands_at(piece, at)) {
			index = piece->other;
			continue;
		}
		at += piece->length;
		index = piece->next;
		if (piece->then == OBJECT_ENDS) {
			event->present = present;
			return at;
		}
		if (piece->then != MORE_TEXT) {
			present |= 1U << piece->then;
			at = take_value(at, end, &event->fields[piece->then]);
		}
	}
	return NULL;
}

static bool decode_known(void *state, struct sv_window *window, void *record)
{
	const struct sv_chrome_layouts *layouts = state;
	struct sv_chrome_event *event = record;
	const char *const start = sv_json_skip_space(window->at + (*window->at == ','));
	const char *const stop = take_fields(layouts, start, window->end, event);

	if (!stop || !sv_chrome_take_plain_phase(event) ||
	    sv_chrome_decode_numbers(layouts->tick, event))
		return false;
	event->position = sv_chrome_position(sv_window_offset(window, start));
	window->at = stop;
	return true;
}

const struct sv_chunk_decoder sv_chrome_chunk_decoder = { sizeof(struct sv_chrome_layouts),
							  sizeof(struct sv_chrome_event),
							  sv_json_list_find_item, decode_known };
