#include "output/prose.h"

#include "base/unicode.h"

#include <string.h>

enum {
	PAGE_WIDTH = 79
};

bool sv_flush_text(struct sv_text *text, FILE *out, struct sv_error *error)
{
	if (text->failed)
		return sv_fail_memory(error);
	fwrite(sv_text_string(text), 1, text->bytes.count, out);
	sv_text_clear(text);
	return true;
}

void sv_text_add_padded(struct sv_text *text, const char *string, int width)
{
	const int used = sv_printable_width(string);

	for (int column = used; column < width; column++)
		sv_text_add(text, " ");
	sv_text_add_printable(text, string);
	for (int column = used; column < -width; column++)
		sv_text_add(text, " ");
}

void sv_text_add_wrapped(struct sv_text *text, const char *words, int indent)
{
	while (*words) {
		const char *end = words + sv_line_length(words, PAGE_WIDTH - indent);

		/* A path that is longer than a line can still be copied. */
		end += strcspn(end, " ");
		while (words < end) {
			char printable[SV_PRINTABLE_MAX];

			sv_text_add_bytes(text, printable, sv_next_printable(&words, printable));
		}
		words += strspn(words, " ");
		if (*words)
			sv_text_format(text, "\n%*s", indent, "");
	}
	sv_text_add(text, "\n");
}
