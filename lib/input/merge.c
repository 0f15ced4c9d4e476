#include "input/merge.h"

#include <stdlib.h>

bool sv_merge_add(struct sv_merge *merge, struct sv_merge_head head)
{
	size_t at = merge->heads.count;

	if (!SV_APPEND(merge->heads, head))
		return false;

	struct sv_merge_head *heap = merge->heads.items;

	for (; at && sv_merge_precedes(&head, &heap[(at - 1) / 2]); at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = head;
	return true;
}

void sv_merge_remove(struct sv_merge *merge)
{
	sv_merge_advance(merge, merge->heads.items[--merge->heads.count]);
}

void sv_merge_free(struct sv_merge *merge)
{
	free(merge->heads.items);
	*merge = (struct sv_merge){ 0 };
}
