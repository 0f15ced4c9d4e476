/* The names are those of the kernel's include/linux/ring_buffer.h. */
#include "formats/tracefs/ring_page.h"

/* A page's commit field. */
#define MISSED_EVENTS (UINT64_C(1) << 31)
#define MISSED_STORED (UINT64_C(1) << 30) /* their count follows the records */
#define COMMIT_MASK (MISSED_STORED - 1)

/* An entry starts with a word that holds a type_len of 5 bits and a time_delta of 27. */
enum {
	WORD = sizeof(uint32_t),
	TYPE_BITS = 5,
	DELTA_BITS = 27,
	STAMP_BITS = DELTA_BITS + 32,
};

/* A type_len from 1 to 28 is a record's length in words. With any other, a second word follows. */
enum {
	LONG_RECORD = 0,
	PADDING = 29,
	TIME_EXTEND = 30,
	TIME_STAMP = 31,
};

bool sv_ring_layout_of(struct sv_ring_layout *layout, const struct sv_tracefs_format *header_page,
		       bool big_endian)
{
	const struct sv_tracefs_field *commit = sv_tracefs_field_named(header_page, "commit");
	const struct sv_tracefs_field *data = sv_tracefs_field_named(header_page, "data");

	if (!commit || !data)
		return false;
	*layout = (struct sv_ring_layout){ big_endian, commit->size, data->offset,
					   data->offset + data->size };
	return commit->offset == sizeof(uint64_t) && (commit->size == 4 || commit->size == 8) &&
	       data->offset >= commit->offset + commit->size;
}

bool sv_ring_page_open(struct sv_ring_page *page, const struct sv_ring_layout *layout,
		       const char *bytes, size_t size)
{
	const bool big_endian = layout->big_endian;

	*page = (struct sv_ring_page){ .big_endian = big_endian };
	if (size < layout->data_offset)
		return false;

	const uint64_t commit =
		sv_load_unsigned(bytes + sizeof(uint64_t), layout->long_size, big_endian);
	const size_t used = layout->data_offset + (size_t)(commit & COMMIT_MASK);

	if (used > size)
		return false;
	page->at = bytes + layout->data_offset;
	page->end = bytes + used;
	page->timestamp = sv_load_unsigned(bytes, sizeof(uint64_t), big_endian);
	if (commit & MISSED_EVENTS) {
		const int64_t count = commit & MISSED_STORED && size - used >= layout->long_size
					      ? (int64_t)sv_load_unsigned(
							page->end, layout->long_size, big_endian)
					      : 0;

		page->lost_events = count > 0 ? count : SV_UNKNOWN;
	}
	return true;
}

/* An absolute stamp lacks the top bits, which come from the time before it. */
static uint64_t complete_stamp(uint64_t stamp, uint64_t before)
{
	const uint64_t top = before >> STAMP_BITS << STAMP_BITS;

	return top && (top | stamp) < before ? (top | stamp) + (UINT64_C(1) << STAMP_BITS)
					     : top | stamp;
}

static bool take_word(struct sv_ring_page *page, uint32_t *word)
{
	if (page->end - page->at < WORD)
		return false;
	*word = (uint32_t)sv_load_unsigned(page->at, WORD, page->big_endian);
	page->at += WORD;
	return true;
}

static enum sv_ring_step skip_rest(struct sv_ring_page *page, enum sv_ring_step step)
{
	page->at = page->end;
	return step;
}

static enum sv_ring_step take_record(struct sv_ring_page *page, uint32_t size)
{
	const size_t left = (size_t)(page->end - page->at);

	if (size > left)
		return skip_rest(page, SV_RING_DAMAGED);
	page->record = (struct sv_tracefs_record){ page->at, size, page->big_endian };
	page->at += sv_min((size + WORD - 1) / WORD * (int64_t)WORD, (int64_t)left);
	return SV_RING_RECORD;
}

enum sv_ring_step sv_ring_page_next(struct sv_ring_page *page)
{
	while (page->at != page->end) {
		uint32_t head, second;

		if (!take_word(page, &head))
			return skip_rest(page, SV_RING_DAMAGED);

		/* These are bit fields, whose order follows that of the bytes. */
		const uint32_t type =
			page->big_endian ? head >> DELTA_BITS : head & ((1 << TYPE_BITS) - 1);
		const uint32_t delta =
			page->big_endian ? head & ((1 << DELTA_BITS) - 1) : head >> TYPE_BITS;

		if (type != LONG_RECORD && type < PADDING) {
			page->timestamp += delta;
			return take_record(page, type * WORD);
		}
		if (type == PADDING && !delta)
			return skip_rest(page, SV_RING_END);
		if (!take_word(page, &second))
			return skip_rest(page, SV_RING_DAMAGED);

		const uint64_t wide_time = (uint64_t)second << DELTA_BITS | delta;

		if (type == TIME_STAMP) {
			page->timestamp = complete_stamp(wide_time, page->timestamp);
		} else if (type == TIME_EXTEND) {
			page->timestamp += wide_time;
		} else {
			/* The length counts its own word. Padding is a record that was discarded.
			 */
			const enum sv_ring_step step = take_record(page, second - WORD);

			page->timestamp += delta;
			if (type == LONG_RECORD || step == SV_RING_DAMAGED)
				return step;
		}
	}
	return SV_RING_END;
}

static void store(char *at, uint64_t value, size_t size, bool big_endian)
{
	for (size_t i = 0; i < size; i++)
		at[big_endian ? size - 1 - i : i] = (char)(value >> 8 * i);
}

void sv_ring_page_trim(char *bytes, size_t size, const struct sv_ring_layout *layout, uint64_t from,
		       uint64_t to)
{
	char *const data = bytes + layout->data_offset;
	struct sv_ring_page page;

	if (!sv_ring_page_open(&page, layout, bytes, size))
		return;

	const char *start = data, *end = data;
	uint64_t start_time = page.timestamp;

	while (sv_ring_page_next(&page) == SV_RING_RECORD && page.timestamp < to) {
		end = page.at;
		if (page.timestamp < from) {
			start = end;
			start_time = page.timestamp;
		}
	}
	if (start == data && end == page.end)
		return;
	memmove(data, start, (size_t)(end - start));
	memset(data + (end - start), 0, size - layout->data_offset - (size_t)(end - start));
	store(bytes, start_time, sizeof(uint64_t), layout->big_endian);
	store(bytes + sizeof(uint64_t),
	      (uint64_t)(end - start) | (start == data && page.lost_events ? MISSED_EVENTS : 0),
	      layout->long_size, layout->big_endian);
}
