/* Maps int64 ids to indices. Memory follows the number of ids, not their size. */
#ifndef SV_BASE_IDMAP_H
#define SV_BASE_IDMAP_H

#include "base/array.h"

struct sv_idmap_slot {
	int64_t id;
	uint32_t index; /* SV_NONE in a free slot */
};

/* A zeroed map is empty. */
struct sv_idmap {
	struct sv_idmap_slot *slots;
	size_t count, mask;
};

static inline struct sv_idmap_slot *sv_idmap_probe(const struct sv_idmap *map, int64_t id)
{
	const uint64_t folded = (uint64_t)id ^ (uint64_t)id >> 32;
	size_t at = (size_t)(folded * UINT64_C(0x9e3779b97f4a7c15) >> 32) & map->mask;

	while (map->slots[at].index != SV_NONE && map->slots[at].id != id)
		at = (at + 1) & map->mask;
	return &map->slots[at];
}

/* SV_NONE if the id is absent. */
static inline uint32_t sv_idmap_find(const struct sv_idmap *map, int64_t id)
{
	return map->slots ? sv_idmap_probe(map, id)->index : SV_NONE;
}

/* Adds or replaces. False when memory runs out. */
bool sv_idmap_put(struct sv_idmap *map, int64_t id, uint32_t index);
/* Into a map that is empty. False when memory runs out. */
bool sv_idmap_copy(struct sv_idmap *copy, const struct sv_idmap *map);
void sv_idmap_free(struct sv_idmap *map);

#endif
