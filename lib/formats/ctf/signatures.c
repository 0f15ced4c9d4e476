#include "formats/ctf/signatures.h"

#include "base/unicode.h"

#include <string.h>

enum {
	MAJOR_VERSION_AT = 35, /* in a packet of metadata */
	SWITCHED_OUT = 0x10,
	SWITCHED_IN = 0x11,
	THREAD_ID_SIZE = 4,
	NAME_SIZE = 20,
};

static bool has_magic(const char *head, size_t length, uint32_t magic)
{
	uint32_t found = 0;

	if (length >= sizeof(found))
		memcpy(&found, head, sizeof(found));
	return found == magic || found == __builtin_bswap32(magic);
}

static bool is_thread_name(const char *name)
{
	size_t length = 0;

	while (length < NAME_SIZE && name[length] >= ' ' && name[length] <= '~')
		length++;
	return length && length < NAME_SIZE && !name[length];
}

int64_t sv_ctf_find_zephyr_switch(const char *bytes, size_t length)
{
	static const struct {
		size_t stamp, id;
	} headers[] = { { 4, 1 }, { 4, 2 }, { 8, 2 } };
	const char *const end = bytes + length;

	for (const char *id = bytes; (id = memchr(id, SWITCHED_OUT, (size_t)(end - id))); id++) {
		for (size_t i = 0; i < SV_COUNT(headers); i++) {
			const size_t stamp = headers[i].stamp,
				     name_at = headers[i].id + THREAD_ID_SIZE,
				     size = stamp + name_at + NAME_SIZE;

			if ((size_t)(id - bytes) >= stamp &&
			    (size_t)(end - id) >= 2 * size - stamp && id[size] == SWITCHED_IN &&
			    is_thread_name(id + name_at) && is_thread_name(id + size + name_at))
				return id - bytes - (int64_t)stamp;
		}
	}
	return SV_UNKNOWN;
}

enum sv_ctf_file_kind sv_ctf_kind_of(const char *head, size_t length)
{
	static const char text_start[] = "/* CTF 1.";
	const size_t mark = sv_byte_order_mark_in(head, length);

	if (has_magic(head, length, 0xc1fc1fc1))
		return SV_CTF_PACKET_STREAM;
	if (has_magic(head, length, 0xc1f1dcc1))
		return SV_CTF_INDEX;
	if (has_magic(head, length, SV_CTF_METADATA_MAGIC))
		return length > MAJOR_VERSION_AT && head[MAJOR_VERSION_AT] == 2 ? SV_CTF_METADATA_2
										: SV_CTF_METADATA;
	if (length - mark >= strlen(text_start) &&
	    memcmp(head + mark, text_start, strlen(text_start)) == 0)
		return SV_CTF_METADATA;
	if (length && *head == '\x1e' &&
	    memmem(head, length, "\"preamble\"", strlen("\"preamble\"")))
		return SV_CTF_METADATA_2;
	if (sv_ctf_find_zephyr_switch(head, length) != SV_UNKNOWN)
		return SV_CTF_ZEPHYR_STREAM;
	return sv_is_text(head, length) ? SV_CTF_OTHER_FILE : SV_CTF_BINARY;
}
