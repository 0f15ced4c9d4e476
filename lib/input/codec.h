/* Streaming gzip, zstd and xz. The libraries are used directly, so that checksums are checked,
 * members continue one another, and all that precedes a cut is delivered. */
#ifndef SV_INPUT_CODEC_H
#define SV_INPUT_CODEC_H

#include "base/error.h"

enum {
	SV_CODEC_MAGIC_MAX = 6
};

struct sv_codec;
struct sv_decoder;

/* A decoding step moves both pairs on. */
struct sv_codec_buffers {
	const char *in;
	size_t in_left;
	char *out;
	size_t out_left;
};

/* NULL if the bytes begin no compressed stream. */
const struct sv_codec *sv_codec_for(const char *head, size_t length);

struct sv_decoder *sv_decoder_new(const struct sv_codec *codec, struct sv_error *error);
bool sv_decoder_step(struct sv_decoder *decoder, struct sv_codec_buffers *buffers,
		     struct sv_error *error);
/* Whether the input could properly end here. */
bool sv_decoder_between_members(const struct sv_decoder *decoder);
void sv_decoder_free(struct sv_decoder *decoder);

#endif
