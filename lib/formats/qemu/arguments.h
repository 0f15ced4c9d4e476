/* One event of a log, and its arguments as a declaration divides them. */
#ifndef SV_QEMU_ARGUMENTS_H
#define SV_QEMU_ARGUMENTS_H

#include "formats/qemu/declarations.h"
#include "model/record.h"

#include <string.h>

struct sv_qemu_value {
	uint64_t number; /* a string's length */
	const char *string;
};

/* It points into the window that it was read from. */
struct sv_qemu_event {
	int64_t position, time_ns; /* on the recorded clock */
	uint32_t type;             /* an index in the log's types */
	uint32_t pid;
	const char *payload;
	size_t size;
	/* NULL if there is none, or if the payload contradicts it; there are no values then. */
	const struct sv_qemu_declaration *declaration;
	struct sv_qemu_value values[SV_QEMU_MOST_ARGUMENTS];
};

static inline uint64_t sv_qemu_u64(const char *at, bool swapped)
{
	uint64_t value;

	memcpy(&value, at, sizeof(value));
	return swapped ? __builtin_bswap64(value) : value;
}

static inline uint32_t sv_qemu_u32(const char *at, bool swapped)
{
	uint32_t value;

	memcpy(&value, at, sizeof(value));
	return swapped ? __builtin_bswap32(value) : value;
}

/* Sets the values, if the arguments fill the payload exactly and each is one that its type could
 * hold. Nothing else in a log shows that a declaration is from another version. */
bool sv_qemu_split(struct sv_qemu_event *event, const struct sv_qemu_declaration *declaration,
		   bool swapped);

/* Writes two digits for each byte, and returns their end. */
char *sv_qemu_put_hex_bytes(char *to, const char *bytes, size_t length);

/* Adds the pid, then the arguments or else the payload. */
void sv_qemu_add_fields(struct sv_record *record, const struct sv_qemu_event *event);

#endif
