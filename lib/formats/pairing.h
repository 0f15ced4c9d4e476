/* Matches ends to begins, in constant time for each. Within one key, a named end closes the
 * latest open span of that name, and a nameless one the latest of any. */
#ifndef SV_FORMATS_PAIRING_H
#define SV_FORMATS_PAIRING_H

#include "base/names.h"

struct sv_open_span;

/* A zeroed pairing has nothing open. Its links are one more than an index, or 0. */
struct sv_pairing {
	SV_ARRAY(struct sv_open_span) open;
	SV_ARRAY(uint32_t) latest_of_key;
	struct sv_idmap latest_of_name; /* of the spans that an end has had to look past */
	uint32_t unused;
};

/* Keys count from 0. Both return false when memory runs out. */
bool sv_pairing_begin(struct sv_pairing *pairing, uint32_t key, uint32_t name, uint32_t span);
/* The name may be SV_NONE; and so is *span, if it closes nothing. */
bool sv_pairing_end(struct sv_pairing *pairing, uint32_t key, uint32_t name, uint32_t *span);

/* The latest open span of the key, or SV_NONE. */
uint32_t sv_pairing_latest(const struct sv_pairing *pairing, uint32_t key);

static inline bool sv_pairing_is_open(const struct sv_pairing *pairing, uint32_t key)
{
	return key < pairing->latest_of_key.count && pairing->latest_of_key.items[key];
}

/* The keys are the indices of `keys`. Drops from both those that have SV_NONE in `renumbered`,
 * which have nothing open, and puts there the new numbers of the others. False when memory runs
 * out. */
bool sv_pairing_prune(struct sv_pairing *pairing, struct sv_names *keys, uint32_t *renumbered);
/* Leaves a zeroed pairing. */
void sv_pairing_free(struct sv_pairing *pairing);

#endif
