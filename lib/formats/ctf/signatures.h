/* Tells the files of a CTF trace by their first bytes. */
#ifndef SV_CTF_SIGNATURES_H
#define SV_CTF_SIGNATURES_H

#include "base/array.h"
#include "schedview.h"

enum {
	SV_CTF_HEAD_SIZE = 64 << 10 /* enough to tell */
};

/* A later kind of stream is a surer one. */
enum sv_ctf_file_kind {
	SV_CTF_OTHER_FILE, /* empty, or text */
	SV_CTF_METADATA,
	SV_CTF_METADATA_2, /* of CTF 2 */
	SV_CTF_INDEX,
	SV_CTF_BINARY, /* it may be a stream that has no magic number */
	SV_CTF_ZEPHYR_STREAM,
	SV_CTF_PACKET_STREAM,
};

#define SV_CTF_METADATA_MAGIC UINT32_C(0x75d11d57)

static inline bool sv_ctf_is_metadata(enum sv_ctf_file_kind kind)
{
	return kind == SV_CTF_METADATA || kind == SV_CTF_METADATA_2;
}

enum sv_ctf_file_kind sv_ctf_kind_of(const char *head, size_t length);
/* Where the first of Zephyr's thread_switched_out events starts that a thread_switched_in follows,
 * or SV_UNKNOWN. */
int64_t sv_ctf_find_zephyr_switch(const char *bytes, size_t length);

#endif
