/* Holds the byte searches to their contracts. It needs only libc, so that it can be cross-compiled
 * by itself. */
#include "input/simd.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
	LONGEST = 80,
	MOST = 64,
};

/* The first match is `distance` bytes on; every byte before the start or after it matches too. */
struct haystack {
	char bytes[SV_VECTOR + LONGEST + SV_VECTOR];
	const char *start;
	size_t distance;
};

static bool is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

static bool finds_either(const struct haystack *haystack, char needle)
{
	const char *const found = haystack->start + haystack->distance;

	return sv_find_either(haystack->start, needle, '\\') == found &&
	       sv_find_either(haystack->start, '\\', needle) == found;
}

static bool skips_digits(const struct haystack *haystack, char needle)
{
	(void)needle;
	return sv_skip_digits(haystack->start) == haystack->start + haystack->distance;
}

static bool skips_spaces(const struct haystack *haystack, char needle)
{
	(void)needle;
	return sv_skip_spaces(haystack->start) == haystack->start + haystack->distance;
}

static bool finds_digit_or(const struct haystack *haystack, char needle)
{
	if (is_digit(needle))
		needle = '\\';
	return sv_length_to_digit_or(haystack->start, needle, MOST) ==
	       (haystack->distance < MOST ? haystack->distance : MOST);
}

/* The other text is all of the first byte, so it differs first at the match. */
static bool compares_text(const struct haystack *haystack, char needle)
{
	char other[LONGEST + SV_VECTOR];

	memset(other, haystack->distance ? *haystack->start : ~needle, sizeof(other));
	return sv_same_text(haystack->start, other, haystack->distance) &&
	       !sv_same_text(haystack->start, other, haystack->distance + 1);
}

static int count_failures(bool (*holds)(const struct haystack *, char), char filler, char needle)
{
	struct haystack haystack;
	int failures = 0;

	for (size_t alignment = 0; alignment < SV_VECTOR; alignment += 5) {
		memset(haystack.bytes, needle, sizeof(haystack.bytes));
		haystack.start = haystack.bytes + alignment;
		for (haystack.distance = 0; haystack.distance < LONGEST; haystack.distance++) {
			failures += !holds(&haystack, needle);
			haystack.bytes[alignment + haystack.distance] = filler;
		}
	}
	return failures;
}

int main(void)
{
	static const char needles[] = { '"', '\0', '\x80', '\xff', '0', '9' };
	int failures = 0;

	for (int code = 0; code < 256; code++) {
		const char byte = (char)code;

		for (size_t i = 0; i < sizeof(needles) && byte != '\\'; i++) {
			if (byte != needles[i])
				failures += count_failures(finds_either, byte, needles[i]) +
					    count_failures(compares_text, byte, needles[i]);
			if (byte != needles[i] && !is_digit(byte))
				failures += count_failures(finds_digit_or, byte, needles[i]);
		}
		if (byte != ' ')
			failures += count_failures(skips_spaces, ' ', byte);
		if (!is_digit(byte))
			failures += count_failures(skips_digits, (char)('0' + code % 10), byte);
	}
	printf("%d searches went wrong\n", failures);
	return failures != 0;
}
