#include "formats/tracedat/file.h"

#include "base/array.h"
#include "formats/tracefs/bytes.h"

#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

enum {
	SECTION_IS_COMPRESSED = 1
};

static bool make_room(struct sv_tracedat_file *file, struct sv_tracedat_block *block, size_t size,
		      struct sv_error *error)
{
	if (size <= block->capacity)
		return true;
	sv_tracedat_block_free(file, block);
	if (file->held + (int64_t)size > SV_TRACEDAT_HELD_LIMIT)
		return sv_fail(error, SV_ERROR_INPUT,
			       "its processors' pages need more memory than the limit of %d GiB",
			       SV_TRACEDAT_HELD_LIMIT >> 30);
	block->bytes = malloc(size);
	if (!block->bytes)
		return sv_fail_memory(error);
	block->capacity = size;
	file->held += (int64_t)size;
	return true;
}

enum sv_tracefs_outcome sv_tracedat_copy(struct sv_tracedat_file *file, int64_t *offset,
					 int64_t length, struct sv_tracedat_block *block,
					 struct sv_error *error)
{
	block->size = 0;
	if (length > file->raw.size - *offset)
		return SV_TRACEFS_CUT;
	if (!make_room(file, block, (size_t)length, error))
		return SV_TRACEFS_FAILED;

	const ptrdiff_t count =
		sv_input_read_at(file->raw.input, *offset, block->bytes, (size_t)length, error);

	if (count < length)
		return count < 0 ? SV_TRACEFS_FAILED : SV_TRACEFS_CUT;
	block->size = (size_t)length;
	*offset += length;
	return SV_TRACEFS_OK;
}

/* These two fail only when memory runs out. */
static enum sv_tracefs_outcome from_zlib(char *to, size_t size, const char *from, size_t length)
{
	uLongf made = size;
	const int result = uncompress((Bytef *)to, &made, (const Bytef *)from, length);

	if (result == Z_MEM_ERROR)
		return SV_TRACEFS_FAILED;
	return result == Z_OK && made == size ? SV_TRACEFS_OK : SV_TRACEFS_DAMAGED;
}

static enum sv_tracefs_outcome from_zstd(struct sv_tracedat_file *file, char *to, size_t size,
					 const char *from, size_t length)
{
	if (!file->zstd)
		file->zstd = ZSTD_createDCtx();
	if (!file->zstd)
		return SV_TRACEFS_FAILED;
	return ZSTD_decompressDCtx(file->zstd, to, size, from, length) == size ? SV_TRACEFS_OK
									       : SV_TRACEFS_DAMAGED;
}

static bool count_growth(struct sv_tracedat_file *file, size_t size, struct sv_error *error)
{
	file->decompressed += (int64_t)size;
	return sv_tracefs_may_grow_to(&file->raw, file->decompressed) ||
	       sv_fail(error, SV_ERROR_INPUT,
		       "grows past the limit of 1,000 times its compressed size; to read it all the "
		       "same, use: trace-cmd convert --compression none");
}

enum sv_tracefs_outcome sv_tracedat_decompress(struct sv_tracedat_file *file, int64_t *offset,
					       int64_t end, struct sv_tracedat_block *block,
					       struct sv_error *error)
{
	const size_t word = sizeof(uint32_t);
	const int64_t start = *offset + 2 * (int64_t)word;
	const char *bytes;
	enum sv_tracefs_outcome outcome =
		sv_tracefs_peek(&file->raw, *offset, start - *offset, &bytes, error);

	block->size = 0;
	if (outcome != SV_TRACEFS_OK)
		return outcome;

	const int64_t length = (int64_t)sv_load_unsigned(bytes, word, file->raw.big_endian);
	const size_t size = (size_t)sv_load_unsigned(bytes + word, word, file->raw.big_endian);

	*offset = start + length;
	if (*offset > end || !length || sv_max(length, (int64_t)size) > SV_TRACEFS_BLOCK_LIMIT)
		return SV_TRACEFS_DAMAGED;
	outcome = sv_tracefs_peek(&file->raw, start, length, &bytes, error);
	if (outcome != SV_TRACEFS_OK)
		return outcome;
	if (!count_growth(file, size, error) || !make_room(file, block, size + !size, error))
		return SV_TRACEFS_FAILED;
	outcome = file->compression == SV_TRACEDAT_ZLIB
			  ? from_zlib(block->bytes, size, bytes, (size_t)length)
			  : from_zstd(file, block->bytes, size, bytes, (size_t)length);
	if (outcome == SV_TRACEFS_FAILED)
		sv_fail_memory(error);
	if (outcome == SV_TRACEFS_OK)
		block->size = size;
	return outcome;
}

bool sv_tracedat_take_section_header(struct sv_tracedat_file *file,
				     struct sv_tracefs_cursor *cursor, enum sv_tracedat_id id,
				     int64_t *size)
{
	sv_tracefs_expect(cursor, sv_tracefs_take_number(cursor, sizeof(uint16_t)) == id);

	const bool compressed =
		sv_tracefs_take_number(cursor, sizeof(uint16_t)) & SECTION_IS_COMPRESSED;

	sv_tracefs_take_number(cursor, sizeof(uint32_t)); /* its description */
	*size = sv_tracefs_take_offset(cursor);
	sv_tracefs_expect(cursor, !compressed || file->compression != SV_TRACEDAT_NONE);
	return compressed;
}

struct sv_tracefs_cursor sv_tracedat_take_section(struct sv_tracedat_file *file,
						  struct sv_tracefs_cursor *cursor,
						  enum sv_tracedat_id id,
						  struct sv_tracedat_block *block)
{
	int64_t size;
	const bool compressed = sv_tracedat_take_section_header(file, cursor, id, &size);
	struct sv_tracefs_cursor content = sv_tracefs_take_part(cursor, size);
	int64_t offset = content.at;

	if (compressed && !content.failed &&
	    sv_tracefs_check(&content, sv_tracedat_decompress(file, &offset, content.end, block,
							      cursor->error))) {
		content.memory = block->bytes;
		content.memory_origin = content.at;
		content.at = 0;
		content.end = (int64_t)block->size;
	}
	return content;
}

void sv_tracedat_block_free(struct sv_tracedat_file *file, struct sv_tracedat_block *block)
{
	file->held -= (int64_t)block->capacity;
	free(block->bytes);
	*block = (struct sv_tracedat_block){ 0 };
}

struct sv_tracedat_file sv_tracedat_file_again(const struct sv_tracedat_file *file)
{
	struct sv_tracedat_file again = { file->raw, .compression = file->compression };

	again.raw.window = (struct sv_window){ 0 };
	return again;
}

void sv_tracedat_file_close(struct sv_tracedat_file *file)
{
	free(file->raw.window.bytes);
	ZSTD_freeDCtx(file->zstd);
}
