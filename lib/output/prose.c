#include "output/prose.h"

#include "base/unicode.h"
#include "base/units.h"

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

	sv_text_add_spaces(text, width - used);
	sv_text_add_printable(text, string);
	sv_text_add_spaces(text, -width - used);
}

void sv_text_add_wrapped(struct sv_text *text, const char *words, int indent)
{
	while (*words) {
		const char *end = words + sv_line_length(words, PAGE_WIDTH - indent);

		/* A path that is longer than a line can still be copied. */
		while (*end && *end != ' ')
			end++;
		sv_text_add_printable_until(text, words, end);
		for (words = end; *words == ' ';)
			words++;
		if (*words) {
			sv_text_add(text, "\n");
			sv_text_add_spaces(text, indent);
		}
	}
	sv_text_add(text, "\n");
}

void sv_add_counted(struct sv_text *text, const char *before, int64_t count, const char *one,
		    const char *many)
{
	if (count == SV_UNKNOWN)
		sv_text_format(text, "%s%s unknown", before, many);
	else
		sv_text_format(text, "%s%s %s", before, sv_count(count).text,
			       sv_plural(count, one, many));
}

void sv_add_shortened(struct sv_text *text, const char *name, int room)
{
	int width = sv_printable_width(name);
	const bool cut = width > room;

	for (int used = 0; *name;) {
		char printable[SV_PRINTABLE_MAX];

		sv_next_printable(&name, printable);

		const int own = sv_printable_width(printable), head = (room - 3) * 2 / 3;

		if (!cut || used + own <= head || width <= room - 3 - head)
			sv_text_add(text, printable);
		else if (used <= head)
			sv_text_add(text, "...");
		used += own;
		width -= own;
	}
}

void sv_text_move_wrapped(struct sv_text *text, struct sv_text *words, int indent)
{
	sv_text_add_wrapped(text, sv_text_string(words), indent);
	text->failed |= words->failed;
	sv_text_clear(words);
}
