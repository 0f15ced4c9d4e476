#include "input/json.h"

#include "base/decimal.h"
#include "base/unicode.h"
#include "input/simd.h"

#include <string.h>
#include <strings.h>

/* The steps below return the byte after what they took, or NULL through fault(). The padding
 * stops each of their loops, so only the outcome is compared with the end of the text. */

static const char *fault(struct sv_json_scan *scan, const char *at, const char *expected)
{
	scan->stop = at;
	scan->expected = expected;
	scan->past_limit = false;
	return NULL;
}

static const char *past_limit(struct sv_json_scan *scan, const char *at, const char *expected)
{
	fault(scan, at, expected);
	scan->past_limit = true;
	return NULL;
}

static inline bool is_letter(char byte)
{
	return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static inline const char *skip_commas(const char *at)
{
	for (at = sv_json_skip_space(at); *at == ',';)
		at = sv_json_skip_space(at + 1);
	return at;
}

static inline const char *take_string(const char *at, struct sv_json_token *token)
{
	token->text = ++at;
	token->kind = SV_JSON_STRING;
	while (*(at = sv_find_either(at, '"', '\\')) == '\\') {
		token->kind = SV_JSON_ESCAPED_STRING;
		at += 2;
	}
	token->length = (uint32_t)(at - token->text);
	return at + 1;
}

static inline const char *take_digits(struct sv_json_scan *scan, const char *at)
{
	if (!sv_is_digit(*at))
		return fault(scan, at, "a digit");
	while (sv_is_digit(*++at))
		;
	return at;
}

static inline const char *take_number(struct sv_json_scan *scan, const char *at)
{
	at = *at == '0' ? at + 1 : take_digits(scan, at);
	if (at && *at == '.')
		at = take_digits(scan, at + 1);
	if (at && (*at | 0x20) == 'e')
		at = take_digits(scan, at + 1 + (at[1] == '-' || at[1] == '+'));
	return at;
}

static const char *take_word(struct sv_json_scan *scan, const char *start, const char *end,
			     enum sv_json_kind *kind)
{
	static const char *const literals[] = { "true", "false", "null" };
	static const char *const not_finite[] = { "nan", "inf", "infinity" };
	const char *const word = start + (*start == '-');
	const char *at = word;

	while (is_letter(*at))
		at++;

	const size_t length = (size_t)(at - word);
	const bool is_last = sv_json_skip_space(at) == end;
	bool may_go_on = is_last && length == 0;

	for (size_t i = 0; i < SV_COUNT(literals); i++) {
		const bool literal = word == start && strncmp(word, literals[i], length) == 0;
		const bool number = strncasecmp(word, not_finite[i], length) == 0;

		*kind = literal ? SV_JSON_LITERAL : SV_JSON_NOT_FINITE;
		if ((literal && !literals[i][length]) || (number && !not_finite[i][length]))
			return at;
		may_go_on |= is_last && (literal || number);
	}
	return fault(scan, may_go_on ? end : start, "a value");
}

static inline const char *take_scalar(struct sv_json_scan *scan, const char *at, const char *end,
				      struct sv_json_token *token)
{
	if (*at == '"')
		return take_string(at, token);

	const char *const digits = at + (*at == '-');

	token->text = at;
	token->kind = SV_JSON_NUMBER;
	at = sv_is_digit(*digits) ? take_number(scan, digits)
				  : take_word(scan, at, end, &token->kind);
	token->length = at ? (uint32_t)(at - token->text) : 0;
	return at;
}

/* A key and its colon. */
static inline const char *take_key(struct sv_json_scan *scan, const char *at,
				   struct sv_json_token *key)
{
	if (*at != '"')
		return fault(scan, at, "a key in quotes, or '}'");
	at = sv_json_skip_space(take_string(at, key));
	if (*at != ':')
		return fault(scan, at, "':'");
	return sv_json_skip_space(at + 1);
}

/* From the end of a value to the next one, or to the closing bracket. */
static inline const char *take_separator(struct sv_json_scan *scan, const char *at, char close)
{
	at = sv_json_skip_space(at);
	if (*at == ',')
		return skip_commas(at + 1);
	return *at == close ? at : fault(scan, at, close == '}' ? "',' or '}'" : "',' or ']'");
}

static const char *take_container(struct sv_json_scan *scan, const char *at, const char *end,
				  struct sv_json_token *token)
{
	char closers[SV_JSON_DEPTH_LIMIT];
	struct sv_json_token inner;
	size_t depth = 0;

	*token = (struct sv_json_token){ at, 0, *at == '{' ? SV_JSON_OBJECT : SV_JSON_ARRAY };
	while (at) {
		if (*at == '{' || *at == '[') {
			if (depth == SV_JSON_DEPTH_LIMIT)
				return past_limit(scan, at, "at most 1024 levels of nesting");
			closers[depth++] = *at == '{' ? '}' : ']';
			at = skip_commas(at + 1);
		} else if (depth && (at = take_scalar(scan, at, end, &inner))) {
			at = take_separator(scan, at, closers[depth - 1]);
		}
		while (at && depth && *at == closers[depth - 1]) {
			if (--depth == 0) {
				token->length = (uint32_t)(at + 1 - token->text);
				return at + 1;
			}
			at = take_separator(scan, at + 1, closers[depth - 1]);
		}
		if (at && depth && closers[depth - 1] == '}')
			at = take_key(scan, at, &inner);
	}
	return NULL;
}

static inline const char *take_value(struct sv_json_scan *scan, const char *at, const char *end,
				     struct sv_json_token *token)
{
	return *at == '{' || *at == '[' ? take_container(scan, at, end, token)
					: take_scalar(scan, at, end, token);
}

static const char *take_members(struct sv_json_scan *scan, const char *at, const char *end)
{
	scan->value = (struct sv_json_token){ at, 0, SV_JSON_OBJECT };
	for (at = skip_commas(at + 1); at && *at != '}';) {
		if (scan->members.count == SV_JSON_MEMBER_LIMIT)
			return past_limit(scan, at, "at most 65536 fields in a record");
		if (!SV_RESERVE(scan->members, scan->members.count + 1))
			return fault(scan, NULL, NULL);

		struct sv_json_member *member = &scan->members.items[scan->members.count];

		at = take_key(scan, at, &member->key);
		if (!at)
			return NULL;
		scan->members.count++;
		at = take_value(scan, at, end, &member->value);
		if (at)
			at = take_separator(scan, at, '}');
	}
	if (!at)
		return NULL;
	scan->value.length = (uint32_t)(at + 1 - scan->value.text);
	return at + 1;
}

enum sv_json_result sv_json_scan(struct sv_json_scan *scan, const char *at, const char *end)
{
	scan->members.count = 0;
	at = *at == '{' ? take_members(scan, at, end) : take_value(scan, at, end, &scan->value);
	if (!at)
		return !scan->stop         ? SV_JSON_NO_MEMORY
		       : scan->stop >= end ? SV_JSON_UNFINISHED
					   : SV_JSON_BROKEN;
	scan->stop = at;

	/* A bare number or word that touches the end may yet go on. */
	const bool bare = !sv_json_is_string(&scan->value) && scan->value.kind < SV_JSON_ARRAY;

	return at + bare > end ? SV_JSON_UNFINISHED : SV_JSON_WHOLE;
}

const char *sv_json_take_value(const char *at, const char *end, struct sv_json_token *value)
{
	struct sv_json_scan faults;

	at = take_value(&faults, at, end, value);
	return at && at < end ? at : NULL;
}

bool sv_json_has_key(const struct sv_json_scan *scan, const char *key)
{
	for (size_t i = 0; i < scan->members.count; i++)
		if (sv_json_token_is(&scan->members.items[i].key, key))
			return true;
	return false;
}

/* The code unit of a \uXXXX at `at`, or SV_NONE. */
static uint32_t code_unit(const char *at, const char *end)
{
	uint32_t unit = 0;

	if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
		return SV_NONE;
	for (int i = 2; i < 6; i++) {
		const int letter = at[i] | 0x20;

		if (!sv_is_digit(at[i]) && (letter < 'a' || letter > 'f'))
			return SV_NONE;
		unit = unit << 4 | (uint32_t)(sv_is_digit(at[i]) ? at[i] - '0' : letter - 'a' + 10);
	}
	return unit;
}

static const char *add_escape(struct sv_text *text, const char *at, const char *end)
{
	static const char written[] = "\"\\/bfnrt", meant[] = "\"\\/\b\f\n\r\t";
	const char *const simple = at[1] ? strchr(written, at[1]) : NULL;
	const uint32_t unit = code_unit(at, end);

	if (simple) {
		sv_text_add_bytes(text, &meant[simple - written], 1);
		return at + 2;
	}
	if (unit == SV_NONE) {
		sv_text_add(text, "\\");
		return at + 1;
	}

	const uint32_t low = code_unit(at + 6, end);

	if (unit >> 10 == 0x36 && low >> 10 == 0x37) {
		sv_text_add_code(text, 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff)));
		return at + 12;
	}
	sv_text_add_code(text, unit == 0 || unit >> 11 == 0x1b ? SV_REPLACEMENT : unit);
	return at + 6;
}

void sv_json_add_string(struct sv_text *text, const struct sv_json_token *token)
{
	const char *at = token->text, *const end = at + token->length;

	while (at < end) {
		const char *plain = at;

		while (at < end && *at != '\\' && *at != '\0')
			at++;
		sv_text_add_bytes(text, plain, (size_t)(at - plain));
		if (at < end && *at == '\\') {
			at = add_escape(text, at, end);
		} else if (at < end) {
			sv_text_add_code(text, SV_REPLACEMENT);
			at++;
		}
	}
}

static void add_strict_scalar(struct sv_text *text, const struct sv_json_token *token)
{
	if (sv_json_is_string(token)) {
		struct sv_text plain = { 0 };

		sv_json_add_string(&plain, token);
		sv_text_add_json(text, sv_text_string(&plain));
		text->failed |= plain.failed;
		sv_text_free(&plain);
	} else if (token->kind == SV_JSON_NOT_FINITE) {
		sv_text_add(text, "null");
	} else {
		sv_text_add_bytes(text, token->text, token->length);
	}
}

void sv_json_add_strict(struct sv_text *text, const struct sv_json_token *token)
{
	const char *at = token->text, *const end = at + token->length;
	struct sv_json_scan unused;
	bool after_value = false;

	if (token->kind < SV_JSON_ARRAY) {
		add_strict_scalar(text, token);
		return;
	}
	/* The container has been scanned, so its tokens need no checks; only commas are redone. */
	while (at && at < end) {
		struct sv_json_token inner;

		at = skip_commas(at);
		if (after_value && !strchr(":]}", *at))
			sv_text_add(text, ", ");
		after_value = !strchr(":[{", *at);
		if (*at == ':') {
			sv_text_add(text, ": ");
			at++;
		} else if (strchr("[]{}", *at)) {
			sv_text_add_bytes(text, at++, 1);
		} else if ((at = take_scalar(&unused, at, end, &inner))) {
			add_strict_scalar(text, &inner);
		}
	}
}
