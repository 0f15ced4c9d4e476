#include "base/text.h"

#include "base/unicode.h"
#include "base/units.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline bool make_room(struct sv_text *text, size_t length)
{
	if (!text->failed && !SV_RESERVE(text->bytes, text->bytes.count + length + 1))
		text->failed = true;
	return !text->failed;
}

/* Lengthens a text that has the room, and returns where the new bytes go. */
static inline char *lengthen(struct sv_text *text, size_t length)
{
	char *const end = text->bytes.items + text->bytes.count;

	text->bytes.count += length;
	end[length] = '\0';
	return end;
}

/* It is apart so that the usual case needs no stack frame. */
__attribute__((noinline)) static void grow_and_add(struct sv_text *text, const char *bytes,
						   size_t length)
{
	if (make_room(text, length))
		memcpy(lengthen(text, length), bytes, length);
}

void sv_text_add_bytes(struct sv_text *text, const char *bytes, size_t length)
{
	if (text->bytes.count + length < text->bytes.capacity && !text->failed)
		memcpy(lengthen(text, length), bytes, length);
	else
		grow_and_add(text, bytes, length);
}

void sv_text_add_spaces(struct sv_text *text, int count)
{
	if (count > 0 && make_room(text, (size_t)count))
		memset(lengthen(text, (size_t)count), ' ', (size_t)count);
}

void sv_text_add_code(struct sv_text *text, uint32_t code)
{
	char bytes[SV_UTF8_MAX];

	sv_text_add_bytes(text, bytes, sv_utf8_encode(code, bytes));
}

SV_PRINTF(2, 0)
static void add_by_printf(struct sv_text *text, const char *format, va_list arguments)
{
	enum {
		USUAL_LENGTH = 100
	};

	/* The first attempt tells how much room a second needs. */
	for (size_t wanted = USUAL_LENGTH; make_room(text, wanted);) {
		char *const end = text->bytes.items + text->bytes.count;
		const size_t room = text->bytes.capacity - text->bytes.count;
		va_list copy;

		va_copy(copy, arguments);

		const int length = vsnprintf(end, room, format, copy);

		va_end(copy);
		wanted = (size_t)sv_max(length, 0);
		if (wanted < room) {
			end[wanted] = '\0';
			text->bytes.count += wanted;
			return;
		}
		*end = '\0';
	}
}

/* Moves the format past a conversion, if it starts with that one. */
static inline bool takes(const char **format, const char *conversion)
{
	size_t length = 0;

	for (; conversion[length]; length++)
		if ((*format)[length] != conversion[length])
			return false;
	*format += length;
	return true;
}

/* A report has millions of sentences, and vsnprintf() takes several times as long over their
 * strings and integers. It is given the rest of the format from any other conversion on. */
void sv_text_vformat(struct sv_text *text, const char *format, va_list arguments)
{
	for (;;) {
		const char *const words = format;

		format = strchrnul(format, '%');
		if (format > words)
			sv_text_add_bytes(text, words, (size_t)(format - words));
		if (takes(&format, "%s"))
			sv_text_add(text, va_arg(arguments, const char *));
		else if (takes(&format, "%" PRIu32))
			sv_text_add(text, sv_plain_integer(va_arg(arguments, uint32_t)).text);
		else if (takes(&format, "%" PRId64))
			sv_text_add(text, sv_plain_integer(va_arg(arguments, int64_t)).text);
		else
			break;
	}
	if (*format)
		add_by_printf(text, format, arguments);
}

void sv_text_format(struct sv_text *text, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	sv_text_vformat(text, format, arguments);
	va_end(arguments);
}

void sv_text_add_printable_until(struct sv_text *text, const char *string, const char *end)
{
	while (string < end) {
		const size_t plain = sv_plain_length(string, (size_t)(end - string));
		char printable[SV_PRINTABLE_MAX];

		sv_text_add_bytes(text, string, plain);
		string += plain;
		if (string < end)
			sv_text_add_bytes(text, printable, sv_next_printable(&string, printable));
	}
}

void sv_text_add_printable(struct sv_text *text, const char *string)
{
	sv_text_add_printable_until(text, string, string + strlen(string));
}

void sv_text_add_json(struct sv_text *text, const char *string)
{
	sv_text_add(text, "\"");
	for (const char *special = string; *string;) {
		if (special <= string)
			special = string + strcspn(string, "\"\\");

		const size_t plain = sv_plain_length(string, (size_t)(special - string));

		sv_text_add_bytes(text, string, plain);
		string += plain;
		if (!*string)
			break;

		const uint32_t code = sv_utf8_next(&string);

		if (code == '"' || code == '\\')
			sv_text_format(text, "\\%c", (int)code);
		else if (sv_is_control(code))
			sv_text_format(text, "\\u%04x", code);
		else
			sv_text_add_code(text, code);
	}
	sv_text_add(text, "\"");
}

const char *sv_text_string(const struct sv_text *text)
{
	return text->bytes.count ? text->bytes.items : "";
}

void sv_text_clear(struct sv_text *text)
{
	text->bytes.count = 0;
	text->failed = false;
}

void sv_text_free(struct sv_text *text)
{
	free(text->bytes.items);
	*text = (struct sv_text){ 0 };
}
