#include "formats/tracefs/cursor.h"

#include "formats/tracefs/bytes.h"

#define LARGEST_OFFSET (INT64_MAX / 4)

/* No recording packs this well, and a small file could otherwise take minutes. */
enum {
	UNCHECKED_SIZE = 256 << 20,
	GROWTH_LIMIT = 1000,
};

enum sv_match sv_tracefs_match_magic(const struct sv_window *head, const char *magic, bool enough)
{
	const size_t left = sv_window_left(head), length = strlen(magic);

	if (memcmp(head->at, magic, left < length ? left : length) != 0)
		return SV_MATCH_NO;
	return left >= length ? SV_MATCH_YES : enough ? SV_MATCH_NO : SV_MATCH_UNDECIDED;
}

enum sv_tracefs_outcome sv_tracefs_peek(struct sv_tracefs_file *file, int64_t offset,
					int64_t length, const char **bytes, struct sv_error *error)
{
	if (length > file->size - offset)
		return SV_TRACEFS_CUT;
	if (!sv_input_seek(file->input, &file->window, offset, (size_t)length, error))
		return SV_TRACEFS_FAILED;
	*bytes = file->window.at;
	return sv_window_left(&file->window) < (size_t)length ? SV_TRACEFS_CUT : SV_TRACEFS_OK;
}

bool sv_tracefs_may_grow_to(const struct sv_tracefs_file *file, int64_t size)
{
	return size <= UNCHECKED_SIZE || size / GROWTH_LIMIT <= file->size;
}

bool sv_tracefs_check(struct sv_tracefs_cursor *cursor, enum sv_tracefs_outcome outcome)
{
	if (cursor->failed || outcome == SV_TRACEFS_OK)
		return !cursor->failed;
	cursor->failed = true;
	if (outcome == SV_TRACEFS_CUT) {
		sv_error_set(cursor->error, SV_ERROR_INPUT,
			     "the %s is cut short before the end of its %s", cursor->file->kind,
			     cursor->part);
		cursor->error->offset = cursor->file->size;
	} else if (outcome == SV_TRACEFS_DAMAGED) {
		sv_error_set(cursor->error, SV_ERROR_INPUT, "the %s is damaged in its %s",
			     cursor->file->kind, cursor->part);
		cursor->error->offset = cursor->memory ? cursor->memory_origin
						       : sv_min(cursor->at, cursor->file->size);
	}
	return false;
}

bool sv_tracefs_expect(struct sv_tracefs_cursor *cursor, bool ok)
{
	return sv_tracefs_check(cursor, ok ? SV_TRACEFS_OK : SV_TRACEFS_DAMAGED);
}

bool sv_tracefs_check_memory(struct sv_tracefs_cursor *cursor, bool ok)
{
	if (!ok)
		cursor->failed = !sv_fail_memory(cursor->error);
	return !cursor->failed;
}

static bool has(struct sv_tracefs_cursor *cursor, int64_t length)
{
	if (!sv_tracefs_expect(cursor, length <= cursor->end - cursor->at))
		return false;
	return cursor->memory || length <= cursor->file->size - cursor->at ||
	       sv_tracefs_check(cursor, SV_TRACEFS_CUT);
}

struct sv_substring sv_tracefs_take_bytes(struct sv_tracefs_cursor *cursor, int64_t length)
{
	const char *bytes = "";

	if (length > SV_TRACEFS_BLOCK_LIMIT && has(cursor, length))
		cursor->failed = !sv_fail(cursor->error, SV_ERROR_INPUT,
					  "its %s take more than the limit of %d MiB", cursor->part,
					  SV_TRACEFS_BLOCK_LIMIT >> 20);
	if (!has(cursor, length))
		return (struct sv_substring){ "", 0 };
	if (cursor->memory)
		bytes = cursor->memory + cursor->at;
	else if (!sv_tracefs_check(cursor, sv_tracefs_peek(cursor->file, cursor->at, length, &bytes,
							   cursor->error)))
		return (struct sv_substring){ "", 0 };
	cursor->at += length;
	return (struct sv_substring){ bytes, (size_t)length };
}

uint64_t sv_tracefs_take_number(struct sv_tracefs_cursor *cursor, size_t size)
{
	const struct sv_substring bytes = sv_tracefs_take_bytes(cursor, (int64_t)size);

	return bytes.length ? sv_load_unsigned(bytes.at, size, cursor->file->big_endian) : 0;
}

uint32_t sv_tracefs_take_u32(struct sv_tracefs_cursor *cursor)
{
	return (uint32_t)sv_tracefs_take_number(cursor, sizeof(uint32_t));
}

int64_t sv_tracefs_take_offset(struct sv_tracefs_cursor *cursor)
{
	const uint64_t offset = sv_tracefs_take_number(cursor, sizeof(uint64_t));

	return sv_tracefs_expect(cursor, offset <= LARGEST_OFFSET) ? (int64_t)offset : 0;
}

struct sv_tracefs_string sv_tracefs_take_string(struct sv_tracefs_cursor *cursor)
{
	struct sv_tracefs_string string = { "" };

	for (size_t i = 0; sv_tracefs_expect(cursor, i < sizeof(string.text)); i++) {
		string.text[i] = (char)sv_tracefs_take_number(cursor, 1);
		if (!string.text[i] && !cursor->failed)
			return string;
	}
	return (struct sv_tracefs_string){ "" };
}

struct sv_tracefs_cursor sv_tracefs_take_part(struct sv_tracefs_cursor *cursor, int64_t length)
{
	const int64_t taken = has(cursor, length) ? length : 0;
	struct sv_tracefs_cursor part = *cursor;

	cursor->at += taken;
	part.end = cursor->at;
	return part;
}
