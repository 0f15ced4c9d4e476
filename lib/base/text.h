/* A growing string. Once memory runs out it stays `failed`, so callers check once, at the end. */
#ifndef SV_BASE_TEXT_H
#define SV_BASE_TEXT_H

#include "base/array.h"
#include "base/error.h"

#include <stdarg.h>
#include <string.h>

struct sv_text {
	SV_ARRAY(char) bytes;
	bool failed;
};

void sv_text_add_bytes(struct sv_text *text, const char *bytes, size_t length);

static inline void sv_text_add(struct sv_text *text, const char *string)
{
	sv_text_add_bytes(text, string, strlen(string));
}

void sv_text_add_spaces(struct sv_text *text, int count);
void sv_text_add_code(struct sv_text *text, uint32_t code);
void sv_text_format(struct sv_text *text, const char *format, ...) SV_PRINTF(2, 3);
void sv_text_vformat(struct sv_text *text, const char *format, va_list arguments) SV_PRINTF(2, 0);
/* With control characters as visible escapes. */
void sv_text_add_printable(struct sv_text *text, const char *string);
/* The same for the start of a string, up to a character of it. */
void sv_text_add_printable_until(struct sv_text *text, const char *string, const char *end);
/* As a JSON string in quotes: valid UTF-8, with every control character escaped. */
void sv_text_add_json(struct sv_text *text, const char *string);

/* NUL-terminated, never NULL, and valid until the text changes. */
const char *sv_text_string(const struct sv_text *text);
/* Empties the text and forgets a failure, but keeps the memory. */
void sv_text_clear(struct sv_text *text);
void sv_text_free(struct sv_text *text);

static inline const char *sv_plural(int64_t count, const char *one, const char *many)
{
	return count == 1 ? one : many;
}

/* What goes before an item of a list such as "a, b or c". */
static inline const char *sv_list_gap(size_t index, bool is_last, const char *gap,
				      const char *last_gap)
{
	return index == 0 ? "" : is_last ? last_gap : gap;
}

#endif
