#include "base/text.h"

#include "base/unicode.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(struct sv_text *text, size_t length)
{
	if (!text->failed && !SV_RESERVE(text->bytes, text->bytes.count + length + 1))
		text->failed = true;
	return !text->failed;
}

void sv_text_add_bytes(struct sv_text *text, const char *bytes, size_t length)
{
	if (!make_room(text, length))
		return;
	memcpy(text->bytes.items + text->bytes.count, bytes, length);
	text->bytes.count += length;
	text->bytes.items[text->bytes.count] = '\0';
}

void sv_text_add(struct sv_text *text, const char *string)
{
	sv_text_add_bytes(text, string, strlen(string));
}

void sv_text_add_code(struct sv_text *text, uint32_t code)
{
	char bytes[SV_UTF8_MAX];

	sv_text_add_bytes(text, bytes, sv_utf8_encode(code, bytes));
}

void sv_text_vformat(struct sv_text *text, const char *format, va_list arguments)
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
		const char *const plain = string;
		char printable[SV_PRINTABLE_MAX];

		while (string < end && sv_is_plain(*string))
			string++;
		sv_text_add_bytes(text, plain, (size_t)(string - plain));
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
	while (*string) {
		const char *plain = string;

		while (sv_is_plain(*string) && *string != '"' && *string != '\\')
			string++;
		sv_text_add_bytes(text, plain, (size_t)(string - plain));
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
