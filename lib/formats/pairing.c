#include "formats/pairing.h"

#include <stdlib.h>

struct sv_open_span {
	uint32_t span, name;
	uint32_t earlier, later; /* of its key */
	/* The one before it with its key and name; SV_NONE until it is in `latest_of_name`, as all
	 * earlier ones then are. */
	uint32_t namesake;
};

static struct sv_open_span *at(const struct sv_pairing *pairing, uint32_t link)
{
	return &pairing->open.items[link - 1];
}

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

bool sv_pairing_begin(struct sv_pairing *pairing, uint32_t key, uint32_t name, uint32_t span)
{
	const uint32_t link = pairing->unused ? pairing->unused : (uint32_t)pairing->open.count + 1;

	if (!SV_EXTEND(pairing->open, link) || !SV_EXTEND(pairing->latest_of_key, (size_t)key + 1))
		return false;

	uint32_t *latest = &pairing->latest_of_key.items[key];

	pairing->unused = at(pairing, link)->earlier;
	*at(pairing, link) = (struct sv_open_span){ span, name, *latest, 0, SV_NONE };
	if (*latest)
		at(pairing, *latest)->later = link;
	*latest = link;
	return true;
}

uint32_t sv_pairing_latest(const struct sv_pairing *pairing, uint32_t key)
{
	return sv_pairing_is_open(pairing, key)
		       ? at(pairing, pairing->latest_of_key.items[key])->span
		       : SV_NONE;
}

static bool index_names(struct sv_pairing *pairing, uint32_t key)
{
	uint32_t first = 0;

	for (uint32_t link = pairing->latest_of_key.items[key];
	     link && at(pairing, link)->namesake == SV_NONE; link = at(pairing, link)->earlier)
		first = link;
	for (uint32_t link = first; link; link = at(pairing, link)->later) {
		const uint32_t name = at(pairing, link)->name,
			       namesake = latest_named(pairing, key, name);

		if (!sv_idmap_put(&pairing->latest_of_name, both(key, name), link))
			return false;
		at(pairing, link)->namesake = namesake;
	}
	return true;
}

bool sv_pairing_end(struct sv_pairing *pairing, uint32_t key, uint32_t name, uint32_t *span)
{
	*span = SV_NONE;
	if (!sv_pairing_is_open(pairing, key))
		return true;

	uint32_t *latest = &pairing->latest_of_key.items[key], link = *latest;

	if (name != SV_NONE && name != at(pairing, link)->name) {
		if (!index_names(pairing, key))
			return false;
		link = latest_named(pairing, key, name);
		if (!link)
			return true;
	}

	struct sv_open_span *open = at(pairing, link);

	if (open->namesake != SV_NONE &&
	    !sv_idmap_put(&pairing->latest_of_name, both(key, open->name), open->namesake))
		return false;
	*span = open->span;
	*(open->later ? &at(pairing, open->later)->earlier : latest) = open->earlier;
	if (open->earlier)
		at(pairing, open->earlier)->later = open->later;
	open->earlier = pairing->unused;
	pairing->unused = link;
	return true;
}

bool sv_pairing_prune(struct sv_pairing *pairing, struct sv_names *keys, uint32_t *renumbered)
{
	size_t kept = 0;

	if (!sv_names_prune(keys, renumbered))
		return false;
	for (size_t key = 0; key < pairing->latest_of_key.count; key++)
		if (renumbered[key] != SV_NONE)
			pairing->latest_of_key.items[kept++] = pairing->latest_of_key.items[key];
	pairing->latest_of_key.count = kept;
	for (size_t i = 0; i < pairing->open.count; i++)
		pairing->open.items[i].namesake = SV_NONE;
	sv_idmap_free(&pairing->latest_of_name);
	return true;
}

void sv_pairing_free(struct sv_pairing *pairing)
{
	free(pairing->open.items);
	free(pairing->latest_of_key.items);
	sv_idmap_free(&pairing->latest_of_name);
	*pairing = (struct sv_pairing){ 0 };
}
