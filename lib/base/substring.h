/* Borrowed bytes, with no NUL after them. */
#ifndef SV_BASE_SUBSTRING_H
#define SV_BASE_SUBSTRING_H

#include <stdbool.h>
#include <string.h>

struct sv_substring {
	const char *at;
	size_t length;
};

/* It is empty unless `end` is after `at`. */
static inline struct sv_substring sv_substring_between(const char *at, const char *end)
{
	return (struct sv_substring){ at, end > at ? (size_t)(end - at) : 0 };
}

static inline const char *sv_substring_end(struct sv_substring text)
{
	return text.at + text.length;
}

static inline bool sv_substring_is(struct sv_substring text, const char *string)
{
	return text.length == strlen(string) && memcmp(text.at, string, text.length) == 0;
}

static inline bool sv_substring_starts_with(struct sv_substring text, const char *prefix)
{
	return text.length >= strlen(prefix) && memcmp(text.at, prefix, strlen(prefix)) == 0;
}

/* The text must be that long. */
static inline void sv_substring_skip(struct sv_substring *text, size_t length)
{
	text->at += length;
	text->length -= length;
}

/* Takes the prefix off the text, if it is there. */
static inline bool sv_substring_take(struct sv_substring *text, const char *prefix)
{
	if (!sv_substring_starts_with(*text, prefix))
		return false;
	sv_substring_skip(text, strlen(prefix));
	return true;
}

/* White space within a line, which may have ended in CRLF. */
static inline bool sv_is_line_space(char byte)
{
	return byte == ' ' || byte == '\t' || byte == '\r';
}

static inline struct sv_substring sv_substring_trim(struct sv_substring text)
{
	while (text.length && sv_is_line_space(*text.at))
		sv_substring_skip(&text, 1);
	while (text.length && sv_is_line_space(text.at[text.length - 1]))
		text.length--;
	return text;
}

#endif
