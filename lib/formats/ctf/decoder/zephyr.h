/* A stream of Zephyr's has no packets, so nothing in it marks its start or its end. */
#ifndef CTF_DECODER_ZEPHYR_H
#define CTF_DECODER_ZEPHYR_H

#include "formats/ctf/decoder/stream.h"

/* What follows the last event of a broken stream. */
struct remainder {
	const char *problem; /* as in struct staged_file; NULL for the zeros of an unused buffer */
	int64_t offset;      /* or SV_UNKNOWN */
};

/* The stream must have a file. */
struct remainder find_remainder(const struct stream *stream);

#endif
