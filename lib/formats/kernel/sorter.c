#include "formats/kernel/sorter.h"

#include <stdlib.h>

bool sv_kernel_sorter_add(struct sv_kernel_sorter *sorter, struct sv_linux_event *event)
{
	const struct sv_kernel_held_event held = { *event, sorter->texts.bytes.count };
	struct sv_linux_text *texts[SV_LINUX_MOST_TEXTS];
	const size_t count = sv_linux_event_texts(event, texts);

	for (size_t i = 0; i < count; i++)
		sv_text_add_bytes(&sorter->texts, texts[i]->at, texts[i]->length);
	return !sorter->texts.failed && SV_APPEND(sorter->events, held);
}

static int compare_events(const void *left, const void *right)
{
	const struct sv_linux_event *a = left, *b = right;

	return a->time_ns != b->time_ns ? sv_compare(a->time_ns, b->time_ns)
					: sv_compare(a->position, b->position);
}

void sv_kernel_sorter_sort(struct sv_kernel_sorter *sorter)
{
	SV_SORT(sorter->events, compare_events);
}

bool sv_kernel_sorter_next(struct sv_kernel_sorter *sorter, struct sv_linux_event *event)
{
	if (sorter->given == sorter->events.count)
		return false;

	const struct sv_kernel_held_event *held = &sorter->events.items[sorter->given++];
	const char *at = sv_text_string(&sorter->texts) + held->texts_at;
	struct sv_linux_text *texts[SV_LINUX_MOST_TEXTS];

	*event = held->event;
	for (size_t i = 0, count = sv_linux_event_texts(event, texts); i < count;
	     at += texts[i++]->length)
		texts[i]->at = at;
	return true;
}

void sv_kernel_sorter_free(struct sv_kernel_sorter *sorter)
{
	sv_text_free(&sorter->texts);
	free(sorter->events.items);
	*sorter = (struct sv_kernel_sorter){ 0 };
}
