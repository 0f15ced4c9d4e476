/* Gives each distinct string an index, counting from 0. A zeroed table is empty. */
#ifndef SV_BASE_NAMES_H
#define SV_BASE_NAMES_H

#include "base/idmap.h"

/* The length and both ends of a string. They tell strings of up to 24 bytes apart, which
 * covers most record types, so the usual look-up compares no bytes one by one. */
struct sv_name_key {
	uint64_t head, middle, tail;
	size_t length;
};

struct sv_name {
	struct sv_name_key key;
	char *text;
};

struct sv_names {
	SV_ARRAY(struct sv_name) list;
	struct sv_idmap by_hash;
};

/* SV_NONE if the string is absent. */
uint32_t sv_names_find(const struct sv_names *names, const char *bytes, size_t length);
/* Finds or adds. SV_NONE when memory runs out. */
uint32_t sv_names_add(struct sv_names *names, const char *bytes, size_t length);
/* Drops the strings that have SV_NONE in `renumbered`, and puts there the new indices of the
 * others. False when memory runs out. */
bool sv_names_prune(struct sv_names *names, uint32_t *renumbered);
void sv_names_free(struct sv_names *names);

static inline const char *sv_names_text(const struct sv_names *names, uint32_t index)
{
	return names->list.items[index].text;
}

#endif
