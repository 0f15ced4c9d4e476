/* Scanning a line of kernel text. A newline follows the line, perhaps after spaces and carriage
 * returns, and SV_PADDING readable bytes follow that.
 * Each sv_ftrace_take function returns the position after what it took, or NULL, and passes NULL
 * on, so that calls can be nested. */
#ifndef SV_FTRACE_SCAN_H
#define SV_FTRACE_SCAN_H

#include "base/decimal.h"
#include "input/simd.h"
#include "linux/event.h"

#include <string.h>

/* The position after the string's first occurrence in the text, or NULL. */
static inline const char *sv_ftrace_after(struct sv_substring text, const char *string)
{
	const char *const found =
		text.at ? memmem(text.at, text.length, string, strlen(string)) : NULL;

	return found ? found + strlen(string) : NULL;
}

static inline bool sv_ftrace_is_word(char c)
{
	return (unsigned char)((c | ' ') - 'a') < 26 || c == '_' || sv_is_digit(c);
}

/* The literal, here and below, is shorter than SV_PADDING. */
static inline bool sv_ftrace_starts(const char *at, const char *literal)
{
	return memcmp(at, literal, strlen(literal)) == 0;
}

static inline const char *sv_ftrace_take(const char *at, const char *literal)
{
	return at && sv_ftrace_starts(at, literal) ? at + strlen(literal) : NULL;
}

static inline const char *sv_ftrace_take_optional(const char *at, const char *literal)
{
	const char *const after = sv_ftrace_take(at, literal);

	return after ? after : at;
}

/* None or more. */
static inline const char *sv_ftrace_take_spaces(const char *at)
{
	return at ? sv_skip_spaces(at) : NULL;
}

/* The name of a kernel function, which may be empty. The compiler adds suffixes such as .isra.0. */
static inline const char *sv_ftrace_take_symbol(const char *at)
{
	while (at && (sv_ftrace_is_word(*at) || *at == '.'))
		at++;
	return at;
}

/* At most 18 digits, with or without a minus sign. */
static inline const char *sv_ftrace_take_decimal(const char *at, int64_t *value)
{
	if (!at)
		return NULL;

	const bool negative = *at == '-';
	const char *const first = at + negative;
	uint64_t sum = 0;

	for (at = first; sv_is_digit(*at); at++)
		sum = sum * 10 + (uint64_t)(*at - '0');
	if (at == first || at - first > 18)
		return NULL;
	*value = negative ? -(int64_t)sum : (int64_t)sum;
	return at;
}

/* "0xc8", or "0xc8 (200)" as ftrace's option `fields` prints a number. */
const char *sv_ftrace_take_hex(const char *at, int64_t *value);

/* A field's value, in either base. */
static inline const char *sv_ftrace_take_number(const char *at, int64_t *value)
{
	const char *const after = sv_ftrace_take_decimal(at, value);

	return after && *after == 'x' ? sv_ftrace_take_hex(at, value) : after;
}

#endif
