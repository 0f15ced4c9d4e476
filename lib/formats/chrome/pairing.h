/* Matches ends to begins, in constant time for each. Within one key, a named end closes the
 * latest open span of that name, and a nameless one the latest of any. */
#ifndef SV_CHROME_PAIRING_H
#define SV_CHROME_PAIRING_H

#include "model/book.h"

struct sv_open_span;

/* A zeroed pairing has nothing open. Its links are one more than an index, or 0. */
struct sv_pairing {
	SV_ARRAY(struct sv_open_span) open;
	SV_ARRAY(uint32_t) latest_of_key;
	struct sv_idmap latest_of_name;
	uint32_t unused;
};

/* Keys count from 0. False when memory runs out. */
bool sv_pairing_begin(struct sv_pairing *pairing, uint32_t key, uint32_t name,
		      struct sv_span_ref span);
/* The name may be SV_NONE. False if it closes nothing. */
bool sv_pairing_end(struct sv_pairing *pairing, uint32_t key, uint32_t name,
		    struct sv_span_ref *span);
/* Leaves a zeroed pairing. */
void sv_pairing_free(struct sv_pairing *pairing);

#endif
