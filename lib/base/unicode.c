#include "base/unicode.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

uint32_t sv_utf8_next(const char **text)
{
	static const uint32_t smallest[] = { 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)(*text)++;
	const unsigned extra = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
	uint32_t code = bytes[0] & (0x3fU >> extra);

	if (bytes[0] < 0x80)
		return bytes[0];
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return SV_REPLACEMENT;
	for (unsigned i = 1; i <= extra; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return SV_REPLACEMENT;
		code = code << 6 | (bytes[i] & 0x3fU);
	}
	if (code < smallest[extra] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return SV_REPLACEMENT;
	*text += extra;
	return code;
}

size_t sv_utf8_encode(uint32_t code, char bytes[SV_UTF8_MAX])
{
	static const uint32_t lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	const size_t extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;

	for (size_t i = extra; i > 0; i--, code >>= 6)
		bytes[i] = (char)(0x80 | (code & 0x3f));
	bytes[0] = (char)(lead[extra] | code);
	return extra + 1;
}

bool sv_is_ascii_in_utf16(const char *bytes, size_t length, bool big_endian)
{
	enum {
		ENOUGH = 24
	};

	for (size_t i = 0; i < ENOUGH; i++)
		if (i == length ||
		    (i % 2 == big_endian ? !sv_is_text(bytes + i, 1) : bytes[i] != '\0'))
			return false;
	return true;
}

bool sv_is_utf16(const char *bytes, size_t length)
{
	return (length >= 2 &&
		(memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) ||
	       sv_is_ascii_in_utf16(bytes, length, false) ||
	       sv_is_ascii_in_utf16(bytes, length, true);
}

bool sv_is_text(const char *bytes, size_t length)
{
	for (const char *at = bytes; at < bytes + length; at++)
		if ((unsigned char)*at < ' ' && (*at < '\a' || *at > '\r') && *at != '\033')
			return false;
	return true;
}

/* A byte's top bit is set by adding 1 if it is past '~', or by taking away ' ' if it is below that.
 * A carry comes only from a byte that has its own bit set one way or the other. */
static bool are_plain(const char *eight)
{
	const uint64_t ones = UINT64_MAX / 0xff;
	uint64_t word;

	memcpy(&word, eight, sizeof(word));
	return !(((word + ones) | (word - ' ' * ones)) & 0x80 * ones);
}

size_t sv_plain_length(const char *bytes, size_t length)
{
	size_t plain = 0;

	while (plain + 8 <= length && are_plain(bytes + plain))
		plain += 8;
	if (length >= 8 && plain + 8 > length && are_plain(bytes + length - 8))
		return length;
	while (plain < length && sv_is_plain(bytes[plain]))
		plain++;
	return plain;
}

bool sv_is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

size_t sv_next_printable(const char **text, char printable[SV_PRINTABLE_MAX])
{
	const uint32_t code = sv_utf8_next(text);

	if (sv_is_control(code))
		return (size_t)snprintf(printable, SV_PRINTABLE_MAX,
					code < 0x100 ? "\\x%02x" : "\\u%04x", code & 0xffff);

	const size_t length = sv_utf8_encode(code, printable);

	printable[length] = '\0';
	return length;
}

void sv_copy_printable(char *to, size_t size, const char *text)
{
	size_t used = 0;

	while (*text) {
		char printable[SV_PRINTABLE_MAX];
		const size_t length = sv_next_printable(&text, printable);

		if (used + length >= size)
			break;
		memcpy(to + used, printable, length);
		used += length;
	}
	to[used] = '\0';
}

int sv_code_width(uint32_t code)
{
	const int width = code < 0x80 ? 1 : wcwidth((wchar_t)code);

	return width < 0 ? 1 : width;
}

/* Takes one character, and returns its width once it is made printable. */
static inline int take_width(const char **text)
{
	if (sv_is_plain(**text)) {
		++*text;
		return 1;
	}

	const uint32_t code = sv_utf8_next(text);

	return !sv_is_control(code) ? sv_code_width(code) : code < 0x100 ? 4 : 6;
}

int sv_printable_width(const char *text)
{
	int width = 0;

	while (*text)
		width += take_width(&text);
	return width;
}

/* A number and its unit belong on one line. */
static bool is_before_unit(const char *space)
{
	static const char *const units[] = { "ns", "us", "ms", "s", "MHz" };

	for (size_t i = 0; i < SV_COUNT(units); i++)
		if (space[1] == *units[i] && strncmp(space + 1, units[i], strlen(units[i])) == 0)
			return strchr(" .,;:)", space[1 + strlen(units[i])]) != NULL;
	return false;
}

size_t sv_line_length(const char *text, int width)
{
	const size_t plain = sv_plain_length(text, strnlen(text, width > 0 ? (size_t)width : 0));
	const char *at = text + plain, *over = NULL; /* the first character that does not fit */

	for (int used = (int)plain; *at && !over;) {
		const char *const before = at;

		used += take_width(&at);
		over = used > width && before > text ? before : NULL;
	}
	if (!over)
		return (size_t)(at - text);
	for (at = over; at > text; at--)
		if (*at == ' ' && at[-1] != ' ' && !is_before_unit(at))
			return (size_t)(at - text);
	return (size_t)(over - text);
}
