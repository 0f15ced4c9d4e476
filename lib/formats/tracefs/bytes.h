/* Integers in the byte order of the machine that was traced, at any alignment. */
#ifndef SV_TRACEFS_BYTES_H
#define SV_TRACEFS_BYTES_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The size is 1, 2, 4 or 8. */
static inline uint64_t sv_load_unsigned(const char *at, size_t size, bool big_endian)
{
	union {
		uint16_t u16;
		uint32_t u32;
		uint64_t u64;
	} raw;

	switch (size) {
	case sizeof(uint16_t):
		memcpy(&raw.u16, at, size);
		return big_endian ? be16toh(raw.u16) : le16toh(raw.u16);
	case sizeof(uint32_t):
		memcpy(&raw.u32, at, size);
		return big_endian ? be32toh(raw.u32) : le32toh(raw.u32);
	case sizeof(uint64_t):
		memcpy(&raw.u64, at, size);
		return big_endian ? be64toh(raw.u64) : le64toh(raw.u64);
	default:
		return (unsigned char)*at;
	}
}

static inline int64_t sv_load_signed(const char *at, size_t size, bool big_endian)
{
	const uint64_t sign = UINT64_C(1) << (8 * size - 1);

	return (int64_t)((sv_load_unsigned(at, size, big_endian) ^ sign) - sign);
}

#endif
