#include "tables/cursor.h"

#include <stdlib.h>

struct sv_cursor sv_cursor_on(const struct sv_table *table, struct sv_run *run)
{
	static const struct sv_scope everything;

	return (struct sv_cursor){
		.table = table, .run = run, .window = run->scope.window, .filter = &everything
	};
}

static int compare_keys(const void *left, const void *right)
{
	const struct sv_row_key *a = left, *b = right;

	for (size_t i = 0; i < SV_COUNT(a->order); i++)
		if (a->order[i] != b->order[i])
			return sv_compare(a->order[i], b->order[i]);
	return sv_compare(a->owner, b->owner);
}

bool sv_cursor_open(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_table *table = cursor->table;

	if ((table->state_size && !(cursor->state = sv_allocate(table->state_size, error))) ||
	    !table->open(cursor, error))
		return false;
	SV_SORT(cursor->keys, compare_keys);
	if (!cursor->count)
		cursor->count = cursor->keys.count;
	return true;
}

bool sv_cursor_read(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	cursor->row = cursor->table->read(cursor, number, error);
	return cursor->row != NULL;
}

uint64_t sv_cursor_row_id(const struct sv_cursor *cursor, size_t number)
{
	if (cursor->table->identify)
		return cursor->table->identify(cursor, number);
	if (!cursor->keys.count)
		return number;
	return (uint64_t)cursor->keys.items[number].owner << 32 | cursor->keys.items[number].index;
}

void sv_cursor_close(struct sv_cursor *cursor)
{
	if (cursor->state && cursor->table->release)
		cursor->table->release(cursor->state);
	free(cursor->state);
	free(cursor->keys.items);
	*cursor = (struct sv_cursor){ 0 };
}
