/* A writer gives its keys in a few orders, with the same bytes between their values. Those are
 * learnt from events that the scanner has accepted, so that only the values of later events need
 * be looked at. */
#ifndef SV_CHROME_LAYOUTS_H
#define SV_CHROME_LAYOUTS_H

#include "formats/chrome/decode.h"
#include "input/chunks.h"

/* Up to 16 bytes of what stands between two values. Links are indices, or 0. */
struct sv_layout_piece {
	uint64_t words[2], masks[2];
	uint8_t length;
	uint8_t then;        /* the field whose value follows, or a mark of layouts.c */
	uint8_t next, other; /* the first piece that may come after it, and the next in its stead */
};

/* A tree, whose root is piece 0. Zero it and set the tick. */
struct sv_chrome_layouts {
	struct sv_tick tick;
	struct sv_layout_piece pieces[UINT8_MAX + 1];
	uint8_t count;
};

void sv_chrome_learn_layout(struct sv_chrome_layouts *layouts, struct sv_chrome_decoder *decoder,
			    const struct sv_json_scan *scan);
/* From the end of one event, it takes the next as far as sv_chrome_decode_numbers() does, if that
 * is usable and has a known layout. Its state is the layouts. */
extern const struct sv_chunk_decoder sv_chrome_chunk_decoder;

#endif
