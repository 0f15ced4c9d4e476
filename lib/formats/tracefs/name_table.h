/* The kernel's lists that give numbers their names: saved_cmdlines and kallsyms. */
#ifndef SV_TRACEFS_NAME_TABLE_H
#define SV_TRACEFS_NAME_TABLE_H

#include "base/idmap.h"
#include "linux/event.h"

enum {
	SV_TRACEFS_NAME_LIMIT = 1000000 /* of one table; later lines are ignored */
};

/* A zeroed table is empty. */
struct sv_tracefs_name_table {
	SV_ARRAY(char) names;   /* each is a byte that holds its length, and then its bytes */
	struct sv_idmap starts; /* in `names`, by number */
};

/* These skip lines that are not well formed, and are false when memory runs out. */
bool sv_tracefs_add_cmdlines(struct sv_tracefs_name_table *table, const char *text, size_t length);
/* Takes only the functions. */
bool sv_tracefs_add_kallsyms(struct sv_tracefs_name_table *table, const char *text, size_t length);
void sv_tracefs_name_table_free(struct sv_tracefs_name_table *table);

/* Empty if it is unknown. It lasts until the table changes. */
static inline struct sv_substring sv_tracefs_name_of(const struct sv_tracefs_name_table *table,
						     int64_t number)
{
	const uint32_t start = sv_idmap_find(&table->starts, number);

	return start == SV_NONE ? (struct sv_substring){ "", 0 }
				: (struct sv_substring){ table->names.items + start + 1,
							 (unsigned char)table->names.items[start] };
}

#endif
