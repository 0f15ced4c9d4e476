#include "formats/chrome/pairing.h"

#include <stdlib.h>

struct sv_open_span {
	struct sv_span_ref span;
	uint32_t name;
	uint32_t earlier, later; /* of its key */
	uint32_t namesake;       /* the one before it with its key and name */
};

static int64_t both(uint32_t key, uint32_t name)
{
	/* Multiplying by an odd number loses nothing, and keeps the map from folding them alike. */
	return (int64_t)((uint64_t)(key * 0x9e3779b1U) << 32 | name);
}

static uint32_t latest_named(const struct sv_pairing *pairing, uint32_t key, uint32_t name)
{
	const uint32_t link = sv_idmap_find(&pairing->latest_of_name, both(key, name));

	return link == SV_NONE ? 0 : link;
}

bool sv_pairing_begin(struct sv_pairing *pairing, uint32_t key, uint32_t name,
		      struct sv_span_ref span)
{
	const uint32_t link = pairing->unused ? pairing->unused : (uint32_t)pairing->open.count + 1,
		       namesake = latest_named(pairing, key, name);

	if (!SV_EXTEND(pairing->open, link) ||
	    !SV_EXTEND(pairing->latest_of_key, (size_t)key + 1) ||
	    !sv_idmap_put(&pairing->latest_of_name, both(key, name), link))
		return false;

	struct sv_open_span *open = &pairing->open.items[link - 1];
	uint32_t *latest = &pairing->latest_of_key.items[key];

	pairing->unused = open->earlier;
	*open = (struct sv_open_span){ span, name, *latest, 0, namesake };
	if (*latest)
		pairing->open.items[*latest - 1].later = link;
	*latest = link;
	return true;
}

bool sv_pairing_end(struct sv_pairing *pairing, uint32_t key, uint32_t name,
		    struct sv_span_ref *span)
{
	if (key >= pairing->latest_of_key.count)
		return false;

	uint32_t *latest = &pairing->latest_of_key.items[key];
	const uint32_t link = name == SV_NONE ? *latest : latest_named(pairing, key, name);

	if (!link)
		return false;

	struct sv_open_span *open = &pairing->open.items[link - 1];

	*span = open->span;
	sv_idmap_probe(&pairing->latest_of_name, both(key, open->name))->index = open->namesake;
	*(open->later ? &pairing->open.items[open->later - 1].earlier : latest) = open->earlier;
	if (open->earlier)
		pairing->open.items[open->earlier - 1].later = open->later;
	open->earlier = pairing->unused;
	pairing->unused = link;
	return true;
}

void sv_pairing_free(struct sv_pairing *pairing)
{
	free(pairing->open.items);
	free(pairing->latest_of_key.items);
	sv_idmap_free(&pairing->latest_of_name);
	*pairing = (struct sv_pairing){ 0 };
}
