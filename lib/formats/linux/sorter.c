#include "formats/linux/sorter.h"

#include <stdlib.h>

bool sv_linux_sorter_add(struct sv_linux_sorter *sorter, const struct sv_linux_entry *entry)
{
	const struct sv_linux_held_line line = { entry->line.stamp_ns, entry->position,
						 sorter->bytes.bytes.count,
						 (uint32_t)entry->whole.length, entry->after_loss };

	sv_text_add_bytes(&sorter->bytes, entry->whole.at, entry->whole.length);
	sv_text_add(&sorter->bytes, "\n");
	return !sorter->bytes.failed && SV_APPEND(sorter->lines, line);
}

static int compare_lines(const void *left, const void *right)
{
	const struct sv_linux_held_line *a = left, *b = right;

	return a->stamp_ns != b->stamp_ns ? sv_compare(a->stamp_ns, b->stamp_ns)
					  : sv_compare(a->position, b->position);
}

bool sv_linux_sorter_sort(struct sv_linux_sorter *sorter)
{
	static const char padding[SV_PADDING];

	SV_SORT(sorter->lines, compare_lines);
	sv_text_add_bytes(&sorter->bytes, padding, sizeof(padding));
	return !sorter->bytes.failed;
}

enum sv_step sv_linux_sorter_next(struct sv_linux_sorter *sorter, struct sv_linux_text *text,
				  struct sv_linux_entry *entry, struct sv_error *error)
{
	if (sorter->given == sorter->lines.count)
		return SV_STEP_END;

	const struct sv_linux_held_line *line = &sorter->lines.items[sorter->given++];

	entry->whole =
		(struct sv_linux_words){ sorter->bytes.bytes.items + line->at, line->length };
	entry->position = line->position;
	entry->after_loss = line->after_loss;
	return sv_linux_text_parse(text, entry, error);
}

void sv_linux_sorter_free(struct sv_linux_sorter *sorter)
{
	sv_text_free(&sorter->bytes);
	free(sorter->lines.items);
	*sorter = (struct sv_linux_sorter){ 0 };
}
