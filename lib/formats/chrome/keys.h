/* The keys of async spans and of flows. Ids are seldom used twice, so old keys must be let go. */
#ifndef SV_CHROME_KEYS_H
#define SV_CHROME_KEYS_H

#include "formats/chrome/decode.h"

/* A zeroed table is empty. */
struct sv_chrome_keys {
	struct sv_names names;
	struct sv_text scratch;
};

/* These find or add a key, and return SV_NONE when memory runs out. */
/* Of the event's category and id, and of one more field. `family` keeps kinds of key apart. */
uint32_t sv_chrome_key_of(struct sv_chrome_keys *keys, const struct sv_chrome_event *event,
			  uint32_t process, char family, enum sv_chrome_field field);
uint32_t sv_chrome_binding_key(struct sv_chrome_keys *keys, const struct sv_chrome_event *event);

void sv_chrome_keys_free(struct sv_chrome_keys *keys);

#endif
