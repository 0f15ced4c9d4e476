#include "base/idmap.h"

#include <stdlib.h>
#include <string.h>

static bool grow(struct sv_idmap *map)
{
	const size_t size = map->slots ? 2 * (map->mask + 1) : 64;
	struct sv_idmap grown = { reallocarray(NULL, size, sizeof(*grown.slots)), map->count,
				  size - 1 };

	if (!grown.slots)
		return false;
	memset(grown.slots, 0xff, size * sizeof(*grown.slots));
	for (size_t i = 0; map->slots && i <= map->mask; i++)
		if (map->slots[i].index != SV_NONE)
			*sv_idmap_probe(&grown, map->slots[i].id) = map->slots[i];
	free(map->slots);
	*map = grown;
	return true;
}

bool sv_idmap_put(struct sv_idmap *map, int64_t id, uint32_t index)
{
	if ((!map->slots || 2 * map->count > map->mask) && !grow(map))
		return false;

	struct sv_idmap_slot *slot = sv_idmap_probe(map, id);

	map->count += slot->index == SV_NONE;
	*slot = (struct sv_idmap_slot){ id, index };
	return true;
}

bool sv_idmap_copy(struct sv_idmap *copy, const struct sv_idmap *map)
{
	const size_t size = (map->mask + 1) * sizeof(*map->slots);

	*copy = *map;
	copy->slots = map->slots ? malloc(size) : NULL;
	if (copy->slots)
		memcpy(copy->slots, map->slots, size);
	return copy->slots || !map->slots;
}

void sv_idmap_free(struct sv_idmap *map)
{
	free(map->slots);
	*map = (struct sv_idmap){ 0 };
}
