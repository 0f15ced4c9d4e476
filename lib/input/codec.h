/* Streaming gzip, zstd, xz and the zlib of `atrace -z`. The libraries are used directly, so that
 * checksums are checked, members continue one another, and all that precedes a cut is delivered. */
#ifndef SV_INPUT_CODEC_H
#define SV_INPUT_CODEC_H

#include "base/error.h"

enum {
	SV_CODEC_MAGIC_MAX = 6,
	SV_CODEC_HEAD = 4096, /* a compressed stream starts within this many bytes, if at all */
};

struct sv_codec;
struct sv_decompressor;

/* A decoding step moves both pairs on. */
struct sv_codec_buffers {
	const char *in;
	size_t in_left;
	char *out;
	size_t out_left;
};

/* NULL if the bytes begin no compressed stream. Otherwise *start is where to decode from. */
const struct sv_codec *sv_codec_for(const char *head, size_t length, size_t *start);
/* Whether more bytes could turn that NULL into a codec. */
bool sv_codec_may_follow(const char *head, size_t length);
/* For streams within a trace. There is "zlib", and each that a file may have; or else NULL. */
const struct sv_codec *sv_codec_named(const char *name);
const char *sv_codec_name(const struct sv_codec *codec);

struct sv_decompressor *sv_decompressor_new(const struct sv_codec *codec, struct sv_error *error);
/* It may leave a few bytes unused, until it is given more after them. */
bool sv_decompressor_step(struct sv_decompressor *decompressor, struct sv_codec_buffers *buffers,
			  struct sv_error *error);
/* Whether the input could properly end here. */
bool sv_decompressor_between_members(const struct sv_decompressor *decompressor);
/* Whether it has come to bytes that begin no member. It takes no more after that. */
bool sv_decompressor_finished(const struct sv_decompressor *decompressor);
void sv_decompressor_free(struct sv_decompressor *decompressor);

#endif
