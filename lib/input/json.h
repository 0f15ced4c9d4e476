/* Scans one JSON value without copying or converting any of it.
 *
 * Beyond RFC 8259 it takes what real traces hold: bare NaN and Infinity, stray commas, and raw
 * control bytes, invalid UTF-8 or unknown escapes in strings.
 * The text must be followed by SV_PADDING quote characters, as a struct sv_window's is. */
#ifndef SV_INPUT_JSON_H
#define SV_INPUT_JSON_H

#include "base/substring.h"
#include "base/text.h"

enum {
	SV_JSON_DEPTH_LIMIT = 1024,
	SV_JSON_MEMBER_LIMIT = 65536,
};

enum sv_json_kind {
	SV_JSON_NUMBER,
	SV_JSON_STRING,
	SV_JSON_ESCAPED_STRING, /* has a backslash */
	SV_JSON_LITERAL,        /* true, false or null */
	SV_JSON_NOT_FINITE,
	SV_JSON_ARRAY,
	SV_JSON_OBJECT,
};

/* A string's text leaves out its quotes. */
struct sv_json_token {
	const char *text;
	uint32_t length;
	enum sv_json_kind kind;
};

struct sv_json_member {
	struct sv_json_token key, value;
};

enum sv_json_result {
	SV_JSON_WHOLE,
	SV_JSON_UNFINISHED, /* the text ends first */
	SV_JSON_BROKEN,
	SV_JSON_NO_MEMORY,
};

/* Zero it, scan with it any number of times, then free its members' items. */
struct sv_json_scan {
	struct sv_json_token value;
	/* An object's own members. If it is not whole, the last may have only a key. */
	SV_ARRAY(struct sv_json_member) members;
	const char *stop;     /* just past a whole value, or at the fault in a broken one */
	const char *expected; /* what should have stood at the fault */
	bool past_limit;      /* the fault is only that it is too deep or too wide */
};

/* `at` is the value's first byte. */
enum sv_json_result sv_json_scan(struct sv_json_scan *scan, const char *at, const char *end);

/* Takes a value that is nested in another, and keeps none of its members. Returns the byte after
 * it, or NULL unless it is whole. */
const char *sv_json_take_value(const char *at, const char *end, struct sv_json_token *value);

static inline const char *sv_json_skip_space(const char *at)
{
	while ((unsigned char)*at <= ' ' &&
	       (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
		at++;
	return at;
}

static inline bool sv_json_is_string(const struct sv_json_token *token)
{
	return token->kind == SV_JSON_STRING || token->kind == SV_JSON_ESCAPED_STRING;
}

/* The kind of a record's field that holds the value. */
static inline enum sv_field_kind sv_json_field_kind(const struct sv_json_token *value)
{
	if (sv_json_is_string(value))
		return SV_FIELD_STRING;
	return value->kind == SV_JSON_NUMBER ? SV_FIELD_NUMBER : SV_FIELD_JSON;
}

/* These compare the text as it is written, escapes and all. */
static inline bool sv_json_token_is(const struct sv_json_token *token, const char *string)
{
	return sv_substring_is((struct sv_substring){ token->text, token->length }, string);
}

bool sv_json_has_key(const struct sv_json_scan *scan, const char *key);
/* Adds a string without its escapes; a NUL becomes U+FFFD. */
void sv_json_add_string(struct sv_text *text, const struct sv_json_token *token);
/* Adds any value as strict JSON on one line; what is not finite becomes null. */
void sv_json_add_strict(struct sv_text *text, const struct sv_json_token *token);

#endif
