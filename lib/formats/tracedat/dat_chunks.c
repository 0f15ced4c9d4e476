/* At a chunk that will not decompress, libtracecmd ends that processor's records without a word.
 * So the chunks of a version 7 file are tried here too. trace-cmd.dat.v7(5) gives the layout. */
#include "formats/tracedat/dat.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

enum {
	LAST_OPTION = 0,
	BUFFER_OPTION = 3,
	COMPRESSED = 1,
	LARGEST_CHUNK = 256 << 20,
};

/* Once it has failed, every read gives 0. */
struct cursor {
	int file;
	uint64_t at;
	bool big_endian, zstd, failed;
};

static void take_bytes(struct cursor *cursor, void *bytes, size_t count)
{
	cursor->failed = cursor->failed || cursor->at > INT64_MAX ||
			 pread(cursor->file, bytes, count, (off_t)cursor->at) != (ssize_t)count;
	cursor->at += count;
}

static uint64_t take_number(struct cursor *cursor, size_t size)
{
	unsigned char bytes[sizeof(uint64_t)] = { 0 };
	uint64_t value = 0;

	take_bytes(cursor, bytes, size);
	for (size_t i = 0; i < size; i++)
		value = value << 8 | bytes[cursor->big_endian ? i : size - 1 - i];
	return cursor->failed ? 0 : value;
}

/* Takes a string, and says whether it is that one. */
static bool take_string(struct cursor *cursor, const char *expected)
{
	bool same = true;

	for (char c; (c = (char)take_number(cursor, 1));)
		same = same && *expected && c == *expected++;
	return same && !*expected;
}

/* Takes a section's header, and says whether the section is compressed. */
static bool take_section(struct cursor *cursor)
{
	cursor->at += sizeof(uint16_t);

	const uint64_t flags = take_number(cursor, sizeof(uint16_t));

	cursor->at += sizeof(uint32_t) + sizeof(uint64_t);
	return flags & COMPRESSED;
}

static bool take_chunk(struct cursor *cursor)
{
	const size_t packed_size = take_number(cursor, sizeof(uint32_t)),
		     size = take_number(cursor, sizeof(uint32_t));
	unsigned char *packed = packed_size && packed_size <= LARGEST_CHUNK && size <= LARGEST_CHUNK
					? malloc(packed_size + size)
					: NULL;
	uLongf made = size;

	if (!packed)
		return false;
	take_bytes(cursor, packed, packed_size);

	const bool ok =
		!cursor->failed &&
		(cursor->zstd
			 ? ZSTD_decompress(packed + packed_size, size, packed, packed_size) == size
			 : uncompress(packed + packed_size, &made, packed, packed_size) == Z_OK &&
				   made == size);

	free(packed);
	return ok;
}

static bool processor_is_sound(struct cursor data, uint64_t size)
{
	const uint64_t start = data.at;

	for (uint64_t chunks = take_number(&data, sizeof(uint32_t)); chunks > 0; chunks--) {
		alarm(SV_LINUX_DAT_SILENCE_S);
		if (!take_chunk(&data))
			return false;
	}
	/* Writers differ in whether the size includes the count. */
	return !data.failed && data.at - start >= size;
}

static bool buffer_is_sound(struct cursor option)
{
	struct cursor data = option;

	data.at = take_number(&option, sizeof(uint64_t));
	if (!take_string(&option, "") || !take_section(&data))
		return true;
	take_string(&option, ""); /* the clock */
	option.at += sizeof(uint32_t);
	for (uint64_t cpus = take_number(&option, sizeof(uint32_t)); cpus > 0 && !option.failed;
	     cpus--) {
		option.at += sizeof(uint32_t);
		data.at = take_number(&option, sizeof(uint64_t));

		const uint64_t size = take_number(&option, sizeof(uint64_t));

		if (size && !processor_is_sound(data, size))
			return false;
	}
	return !option.failed;
}

bool sv_linux_dat_chunks_sound(int file)
{
	struct cursor cursor = { .file = file, .at = strlen(SV_LINUX_DAT_MAGIC) };

	if (!take_string(&cursor, "7"))
		return true;
	cursor.big_endian = take_number(&cursor, 1);
	cursor.at += 1 + sizeof(uint32_t); /* the sizes of a long and of a page */
	cursor.zstd = take_string(&cursor, "zstd");
	take_string(&cursor, ""); /* its version */
	while ((cursor.at = take_number(&cursor, sizeof(uint64_t))) && !take_section(&cursor)) {
		for (;;) {
			const uint64_t id = take_number(&cursor, sizeof(uint16_t)),
				       size = take_number(&cursor, sizeof(uint32_t));

			if (id == LAST_OPTION)
				break;
			if (id == BUFFER_OPTION && !buffer_is_sound(cursor))
				return false;
			cursor.at += size;
		}
	}
	return !cursor.failed;
}
