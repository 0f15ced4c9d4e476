#include "formats/tracedat/file.h"

#include "base/array.h"
#include "formats/tracefs/bytes.h"

#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

/* No recording packs this well, and a small file could otherwise take minutes. */
enum {
	UNCHECKED_SIZE = 256 << 20,
	GROWTH_LIMIT = 1000,
};

enum sv_tracedat_outcome sv_tracedat_peek(struct sv_tracedat_file *file, int64_t offset,
					  int64_t length, const char **bytes,
					  struct sv_error *error)
{
	if (length > file->size - offset)
		return SV_TRACEDAT_CUT;
	if (!sv_input_seek(file->input, &file->window, offset, (size_t)length, error))
		return SV_TRACEDAT_FAILED;
	*bytes = file->window.at;
	return sv_window_left(&file->window) < (size_t)length ? SV_TRACEDAT_CUT : SV_TRACEDAT_OK;
}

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

enum sv_tracedat_outcome sv_tracedat_copy(struct sv_tracedat_file *file, int64_t *offset,
					  int64_t length, struct sv_tracedat_block *block,
					  struct sv_error *error)
{
	const char *bytes;
	const enum sv_tracedat_outcome outcome =
		sv_tracedat_peek(file, *offset, length, &bytes, error);

	block->size = 0;
	if (outcome != SV_TRACEDAT_OK)
		return outcome;
	if (!make_room(file, block, (size_t)length, error))
		return SV_TRACEDAT_FAILED;
	block->size = (size_t)length;
	memcpy(block->bytes, bytes, block->size);
	*offset += length;
	return SV_TRACEDAT_OK;
}

/* These two fail only when memory runs out. */
static enum sv_tracedat_outcome from_zlib(char *to, size_t size, const char *from, size_t length)
{
	uLongf made = size;
	const int result = uncompress((Bytef *)to, &made, (const Bytef *)from, length);

	if (result == Z_MEM_ERROR)
		return SV_TRACEDAT_FAILED;
	return result == Z_OK && made == size ? SV_TRACEDAT_OK : SV_TRACEDAT_DAMAGED;
}

static enum sv_tracedat_outcome from_zstd(struct sv_tracedat_file *file, char *to, size_t size,
					  const char *from, size_t length)
{
	if (!file->zstd)
		file->zstd = ZSTD_createDCtx();
	if (!file->zstd)
		return SV_TRACEDAT_FAILED;
	return ZSTD_decompressDCtx(file->zstd, to, size, from, length) == size
		       ? SV_TRACEDAT_OK
		       : SV_TRACEDAT_DAMAGED;
}

static bool count_growth(struct sv_tracedat_file *file, size_t size, struct sv_error *error)
{
	file->decompressed += (int64_t)size;
	return file->decompressed <= UNCHECKED_SIZE ||
	       file->decompressed / GROWTH_LIMIT <= file->size ||
	       sv_fail(error, SV_ERROR_INPUT,
		       "grows past the limit of 1,000 times its compressed size; to read it all the "
		       "same, use: trace-cmd convert --compression none");
}

enum sv_tracedat_outcome sv_tracedat_decompress(struct sv_tracedat_file *file, int64_t *offset,
						int64_t end, struct sv_tracedat_block *block,
						struct sv_error *error)
{
	const size_t word = sizeof(uint32_t);
	const int64_t start = *offset + 2 * (int64_t)word;
	const char *bytes;
	enum sv_tracedat_outcome outcome =
		sv_tracedat_peek(file, *offset, start - *offset, &bytes, error);

	block->size = 0;
	if (outcome != SV_TRACEDAT_OK)
		return outcome;

	const int64_t length = (int64_t)sv_load_unsigned(bytes, word, file->big_endian);
	const size_t size = (size_t)sv_load_unsigned(bytes + word, word, file->big_endian);

	*offset = start + length;
	if (*offset > end || !length || sv_max(length, (int64_t)size) > SV_TRACEDAT_BLOCK_LIMIT)
		return SV_TRACEDAT_DAMAGED;
	outcome = sv_tracedat_peek(file, start, length, &bytes, error);
	if (outcome != SV_TRACEDAT_OK)
		return outcome;
	if (!count_growth(file, size, error) || !make_room(file, block, size + !size, error))
		return SV_TRACEDAT_FAILED;
	outcome = file->compression == SV_TRACEDAT_ZLIB
			  ? from_zlib(block->bytes, size, bytes, (size_t)length)
			  : from_zstd(file, block->bytes, size, bytes, (size_t)length);
	if (outcome == SV_TRACEDAT_FAILED)
		sv_fail_memory(error);
	if (outcome == SV_TRACEDAT_OK)
		block->size = size;
	return outcome;
}

void sv_tracedat_block_free(struct sv_tracedat_file *file, struct sv_tracedat_block *block)
{
	file->held -= (int64_t)block->capacity;
	free(block->bytes);
	*block = (struct sv_tracedat_block){ 0 };
}

void sv_tracedat_file_close(struct sv_tracedat_file *file)
{
	free(file->window.bytes);
	ZSTD_freeDCtx(file->zstd);
}
