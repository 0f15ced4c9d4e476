#include "formats/chrome/pattern.h"

#include "base/text.h"
#include "base/unicode.h"

#include <stdlib.h>
#include <string.h>

enum {
	QUOTED_BYTES = 200
};

/* Past ASCII, all is a letter but the blocks of spaces, punctuation and symbols: the C library's
 * answer would depend on the locale. */
static bool is_name_character(uint32_t code)
{
	static const uint32_t symbols[][2] = {
		{ 0x80, 0xa9 },     { 0xab, 0xb4 },       { 0xb6, 0xb9 },     { 0xbb, 0xbf },
		{ 0xd7, 0xd7 },     { 0xf7, 0xf7 },       { 0x2000, 0x206f }, { 0x20a0, 0x20ff },
		{ 0x2190, 0x2bff }, { 0x3000, 0x3004 },   { 0x3008, 0x3020 }, { 0xff01, 0xff0f },
		{ 0xfff0, 0xffff }, { 0x1f000, 0x1faff },
	};

	if (code < 0x80)
		return code == '_' || code - '0' < 10 || (code | 0x20) - 'a' < 26;
	for (size_t i = 0; i < SV_COUNT(symbols); i++)
		if (code >= symbols[i][0] && code <= symbols[i][1])
			return false;
	return true;
}

static const char *skip_name(const char *at)
{
	for (const char *next = at; *next && is_name_character(sv_utf8_next(&next));)
		at = next;
	return at;
}

static bool fail_at(const char *text, const char *at, const char *why, struct sv_error *error)
{
	const char *after = at;
	size_t position = 1;

	for (const char *next = text; next < at; position++)
		sv_utf8_next(&next);
	if (*after)
		sv_utf8_next(&after);
	return sv_fail(error, SV_ERROR_ARGUMENT,
		       "bad pattern '%.*s%s' at character %zu (%s%.*s%s): %s", QUOTED_BYTES, text,
		       strlen(text) > QUOTED_BYTES ? "..." : "", position, *at ? "'" : "its end",
		       (int)(after - at), at, *at ? "'" : "", why);
}

static bool end_group(struct sv_pattern *pattern, const char *text, const char *at,
		      struct sv_error *error)
{
	const size_t groups = pattern->group_ends.count;

	if (pattern->terms.count == (groups ? pattern->group_ends.items[groups - 1] : 0))
		return fail_at(text, at, "expected a term, such as name+, name- or name!", error);
	if (*at && groups + 1 == SV_PATTERN_GROUP_LIMIT)
		return fail_at(text, at, "more than the limit of 255 wildcards", error);
	return SV_APPEND(pattern->group_ends, pattern->terms.count) || sv_fail_memory(error);
}

bool sv_pattern_parse(struct sv_pattern *pattern, const char *text, struct sv_error *error)
{
	static const char marks[] = "+-!";
	const char *at = text, *taken = text;

	while (*at) {
		const char *const end = skip_name(at);

		if (*at == '*') {
			if (!end_group(pattern, text, at, error))
				return false;
			taken = ++at;
		} else if (end == at) {
			/* trazer passes over stray text between terms. */
			sv_utf8_next(&at);
		} else if (!*end || !strchr(marks, *end)) {
			return fail_at(text, end, "expected +, - or ! after the name", error);
		} else {
			const uint32_t name = sv_names_add(&pattern->names, at, (size_t)(end - at));
			const enum sv_event_mark mark =
				(enum sv_event_mark)(strchr(marks, *end) - marks);

			if (name == SV_NONE || !SV_APPEND(pattern->terms, sv_symbol(name, mark)))
				return sv_fail_memory(error);
			taken = at = end + 1;
		}
	}
	if (!end_group(pattern, text, taken, error))
		return false;
	return taken == at || fail_at(text, taken, "expected nothing after the last term", error);
}

void sv_pattern_free(struct sv_pattern *pattern)
{
	sv_names_free(&pattern->names);
	free(pattern->terms.items);
	free(pattern->group_ends.items);
}
