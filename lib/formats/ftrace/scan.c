#include "formats/ftrace/scan.h"

#include <ctype.h>

enum {
	MOST_HEX_DIGITS = 16
};

const char *sv_ftrace_take_hex(const char *at, int64_t *value)
{
	const char *const first = sv_ftrace_take(at, "0x");
	uint64_t bits = 0;

	if (!first)
		return NULL;
	for (at = first; isxdigit((unsigned char)*at); at++)
		bits = bits << 4 |
		       (uint64_t)(sv_is_digit(*at) ? *at - '0' : (*at | ' ') - 'a' + 10);
	if (at == first || at - first > MOST_HEX_DIGITS)
		return NULL;
	*value = (int64_t)bits;

	/* Only the decimal shows whether a field of 32 bits is negative. */
	const char *const decimal = sv_ftrace_take(at, " (");

	if (!decimal)
		return at;
	if (*decimal == '-' && bits <= UINT32_MAX)
		*value = (int32_t)bits;
	return sv_ftrace_take(sv_skip_digits(decimal + (*decimal == '-')), ")");
}
