#include "formats/tracedat/cursor.h"

#include "formats/tracefs/bytes.h"

#define LARGEST_OFFSET (INT64_MAX / 4)

enum {
	SECTION_IS_COMPRESSED = 1
};

static bool check(struct sv_tracedat_cursor *cursor, enum sv_tracedat_outcome outcome)
{
	if (cursor->failed || outcome == SV_TRACEDAT_OK)
		return !cursor->failed;
	cursor->failed = true;
	if (outcome == SV_TRACEDAT_CUT) {
		sv_error_set(cursor->error, SV_ERROR_INPUT,
			     "the trace.dat is cut short before the end of its %s", cursor->part);
		cursor->error->offset = cursor->file->size;
	} else if (outcome == SV_TRACEDAT_DAMAGED) {
		sv_error_set(cursor->error, SV_ERROR_INPUT, "the trace.dat is damaged in its %s",
			     cursor->part);
		cursor->error->offset = cursor->memory ? cursor->memory_origin
						       : sv_min(cursor->at, cursor->file->size);
	}
	return false;
}

bool sv_tracedat_expect(struct sv_tracedat_cursor *cursor, bool ok)
{
	return check(cursor, ok ? SV_TRACEDAT_OK : SV_TRACEDAT_DAMAGED);
}

static bool has(struct sv_tracedat_cursor *cursor, int64_t length)
{
	if (!sv_tracedat_expect(cursor, length <= cursor->end - cursor->at))
		return false;
	return cursor->memory || length <= cursor->file->size - cursor->at ||
	       check(cursor, SV_TRACEDAT_CUT);
}

struct sv_linux_text sv_tracedat_take_bytes(struct sv_tracedat_cursor *cursor, int64_t length)
{
	const char *bytes = "";

	if (length > SV_TRACEDAT_BLOCK_LIMIT && has(cursor, length))
		cursor->failed = !sv_fail(cursor->error, SV_ERROR_INPUT,
					  "its %s take more than the limit of %d MiB", cursor->part,
					  SV_TRACEDAT_BLOCK_LIMIT >> 20);
	if (!has(cursor, length))
		return (struct sv_linux_text){ "", 0 };
	if (cursor->memory)
		bytes = cursor->memory + cursor->at;
	else if (!check(cursor,
			sv_tracedat_peek(cursor->file, cursor->at, length, &bytes, cursor->error)))
		return (struct sv_linux_text){ "", 0 };
	cursor->at += length;
	return (struct sv_linux_text){ bytes, (size_t)length };
}

uint64_t sv_tracedat_take_number(struct sv_tracedat_cursor *cursor, size_t size)
{
	const struct sv_linux_text bytes = sv_tracedat_take_bytes(cursor, (int64_t)size);

	return bytes.length ? sv_load_unsigned(bytes.at, size, cursor->file->big_endian) : 0;
}

int64_t sv_tracedat_take_offset(struct sv_tracedat_cursor *cursor)
{
	const uint64_t offset = sv_tracedat_take_number(cursor, sizeof(uint64_t));

	return sv_tracedat_expect(cursor, offset <= LARGEST_OFFSET) ? (int64_t)offset : 0;
}

struct sv_tracedat_string sv_tracedat_take_string(struct sv_tracedat_cursor *cursor)
{
	struct sv_tracedat_string string = { "" };

	for (size_t i = 0; sv_tracedat_expect(cursor, i < sizeof(string.text)); i++) {
		string.text[i] = (char)sv_tracedat_take_number(cursor, 1);
		if (!string.text[i] && !cursor->failed)
			return string;
	}
	return (struct sv_tracedat_string){ "" };
}

struct sv_tracedat_cursor sv_tracedat_take_part(struct sv_tracedat_cursor *cursor, int64_t length)
{
	const int64_t taken = has(cursor, length) ? length : 0;
	struct sv_tracedat_cursor part = *cursor;

	cursor->at += taken;
	part.end = cursor->at;
	return part;
}

bool sv_tracedat_take_section_header(struct sv_tracedat_cursor *cursor, enum sv_tracedat_id id,
				     int64_t *size)
{
	sv_tracedat_expect(cursor, sv_tracedat_take_number(cursor, sizeof(uint16_t)) == id);

	const bool compressed =
		sv_tracedat_take_number(cursor, sizeof(uint16_t)) & SECTION_IS_COMPRESSED;

	sv_tracedat_take_number(cursor, sizeof(uint32_t)); /* its description */
	*size = sv_tracedat_take_offset(cursor);
	sv_tracedat_expect(cursor, !compressed || cursor->file->compression != SV_TRACEDAT_NONE);
	return compressed;
}

struct sv_tracedat_cursor sv_tracedat_take_section(struct sv_tracedat_cursor *cursor,
						   enum sv_tracedat_id id,
						   struct sv_tracedat_block *block)
{
	int64_t size;
	const bool compressed = sv_tracedat_take_section_header(cursor, id, &size);
	struct sv_tracedat_cursor content = sv_tracedat_take_part(cursor, size);
	int64_t offset = content.at;

	if (compressed && !content.failed &&
	    check(&content, sv_tracedat_decompress(cursor->file, &offset, content.end, block,
						   cursor->error))) {
		content.memory = block->bytes;
		content.memory_origin = content.at;
		content.at = 0;
		content.end = (int64_t)block->size;
	}
	return content;
}
