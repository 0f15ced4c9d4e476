/* UTF-8, whatever the locale, and the rule for what may reach a terminal. */
#ifndef SV_BASE_UNICODE_H
#define SV_BASE_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
	SV_REPLACEMENT = 0xfffd,
	SV_UTF8_MAX = 4,
	SV_PRINTABLE_MAX = 8,
};

/* Takes one character from a NUL-terminated string. An invalid byte gives SV_REPLACEMENT. */
uint32_t sv_utf8_next(const char **text);
size_t sv_utf8_encode(uint32_t code, char bytes[SV_UTF8_MAX]);

/* Whether the bytes start as ASCII text does in UTF-16 with no byte order mark. */
bool sv_is_ascii_in_utf16(const char *bytes, size_t length, bool big_endian);
/* Whether they start so in either order, or with UTF-16's byte order mark. */
bool sv_is_utf16(const char *bytes, size_t length);

#define SV_UTF16_ADVICE "the text is UTF-16; convert it with: iconv -f UTF-16 -t UTF-8"
#define SV_CR_ADVICE                                                                               \
	"the lines end with a carriage return (CR) alone; convert them with: tr '\\r' '\\n' <FILE"

/* Whether the bytes have no control character that a text file or a terminal's log would lack. */
bool sv_is_text(const char *bytes, size_t length);

/* Whether the byte is a whole character that prints as itself, in one column. */
static inline bool sv_is_plain(char byte)
{
	return byte >= ' ' && byte <= '~';
}

/* How many of the bytes, from the first, are plain. */
size_t sv_plain_length(const char *bytes, size_t length);

/* C0 and C1 controls, and the marks that reorder or break the text around them. */
bool sv_is_control(uint32_t code);

/* Takes one character and writes it, or an escape such as \x1b, with a NUL after it. */
size_t sv_next_printable(const char **text, char printable[SV_PRINTABLE_MAX]);
/* The same for a string, cut at a character to fit. */
void sv_copy_printable(char *to, size_t size, const char *text);

/* The columns that a character takes, and that a string takes once made printable. */
int sv_code_width(uint32_t code);
int sv_printable_width(const char *text);
/* The bytes of the text's first line when it is wrapped at spaces; at least one character. */
size_t sv_line_length(const char *text, int width);

#define SV_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The length of the byte order mark that the bytes start with, or 0. */
static inline size_t sv_byte_order_mark_in(const char *bytes, size_t length)
{
	const size_t mark = sizeof(SV_BYTE_ORDER_MARK) - 1;

	return length >= mark && memcmp(bytes, SV_BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
}

#endif
