#include "input/codec.h"

#include "base/array.h"

#include <lzma.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* The largest history that a stream may ask for: what `zstd --long=30` and `xz -9` stay within. */
enum {
	WINDOW_LOG_LIMIT = 30
};

enum outcome {
	GOING,
	MEMBER_ENDED,
	DAMAGED,
	TOO_WIDE,
	NO_MEMORY,
};

struct sv_decoder {
	const struct sv_codec *codec;
	bool between_members;
	const char *damage;
	union {
		z_stream gzip;
		ZSTD_DStream *zstd;
		lzma_stream xz;
	};
};

struct sv_codec {
	const char *name;
	const char *magic;
	size_t magic_length;
	/* Called before each member, on a zeroed decoder the first time. */
	bool (*begin)(struct sv_decoder *decoder);
	enum outcome (*step)(struct sv_decoder *decoder, struct sv_codec_buffers *buffers);
	void (*end)(struct sv_decoder *decoder);
};

static void move_on(struct sv_codec_buffers *buffers, size_t in_left, size_t out_left)
{
	buffers->in += buffers->in_left - in_left;
	buffers->out += buffers->out_left - out_left;
	buffers->in_left = in_left;
	buffers->out_left = out_left;
}

static bool gzip_begin(struct sv_decoder *decoder)
{
	z_stream *stream = &decoder->gzip;

	return (stream->state ? inflateReset(stream) : inflateInit2(stream, 16 + MAX_WBITS)) ==
	       Z_OK;
}

static enum outcome gzip_step(struct sv_decoder *decoder, struct sv_codec_buffers *buffers)
{
	z_stream *stream = &decoder->gzip;

	stream->next_in = (const Bytef *)buffers->in;
	stream->avail_in = (uInt)buffers->in_left;
	stream->next_out = (Bytef *)buffers->out;
	stream->avail_out = (uInt)buffers->out_left;

	const int result = inflate(stream, Z_NO_FLUSH);

	move_on(buffers, stream->avail_in, stream->avail_out);
	decoder->damage = stream->msg ? stream->msg : "invalid data";
	if (result == Z_OK || result == Z_BUF_ERROR)
		return GOING;
	return result == Z_STREAM_END ? MEMBER_ENDED : result == Z_MEM_ERROR ? NO_MEMORY : DAMAGED;
}

static void gzip_end(struct sv_decoder *decoder)
{
	inflateEnd(&decoder->gzip);
}

static bool zstd_begin(struct sv_decoder *decoder)
{
	if (!decoder->zstd)
		decoder->zstd = ZSTD_createDStream();
	return decoder->zstd && !ZSTD_isError(ZSTD_DCtx_setParameter(
					decoder->zstd, ZSTD_d_windowLogMax, WINDOW_LOG_LIMIT));
}

static enum outcome zstd_step(struct sv_decoder *decoder, struct sv_codec_buffers *buffers)
{
	ZSTD_inBuffer in = { buffers->in, buffers->in_left, 0 };
	ZSTD_outBuffer out = { buffers->out, buffers->out_left, 0 };
	const size_t result = ZSTD_decompressStream(decoder->zstd, &out, &in);

	move_on(buffers, in.size - in.pos, out.size - out.pos);
	if (!ZSTD_isError(result))
		return result == 0 ? MEMBER_ENDED : GOING;
	if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
		return TOO_WIDE;
	decoder->damage = ZSTD_getErrorName(result);
	return ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation ? NO_MEMORY : DAMAGED;
}

static void zstd_end(struct sv_decoder *decoder)
{
	ZSTD_freeDStream(decoder->zstd);
}

static bool xz_begin(struct sv_decoder *decoder)
{
	return lzma_stream_decoder(&decoder->xz, UINT64_C(1) << WINDOW_LOG_LIMIT, 0) == LZMA_OK;
}

static enum outcome xz_step(struct sv_decoder *decoder, struct sv_codec_buffers *buffers)
{
	lzma_stream *stream = &decoder->xz;

	stream->next_in = (const uint8_t *)buffers->in;
	stream->avail_in = buffers->in_left;
	stream->next_out = (uint8_t *)buffers->out;
	stream->avail_out = buffers->out_left;

	const lzma_ret result = lzma_code(stream, LZMA_RUN);

	move_on(buffers, stream->avail_in, stream->avail_out);
	decoder->damage = "invalid data or checksum";
	if (result == LZMA_MEMLIMIT_ERROR)
		return TOO_WIDE;
	if (result == LZMA_OK || result == LZMA_BUF_ERROR)
		return GOING;
	return result == LZMA_STREAM_END  ? MEMBER_ENDED
	       : result == LZMA_MEM_ERROR ? NO_MEMORY
					  : DAMAGED;
}

static void xz_end(struct sv_decoder *decoder)
{
	lzma_end(&decoder->xz);
}

static const struct sv_codec codecs[] = {
	{ "gzip", "\x1f\x8b", 2, gzip_begin, gzip_step, gzip_end },
	{ "zstd", "\x28\xb5\x2f\xfd", 4, zstd_begin, zstd_step, zstd_end },
	/* pzstd opens its files with a skippable frame. */
	{ "zstd", "\x50\x2a\x4d\x18", 4, zstd_begin, zstd_step, zstd_end },
	{ "xz", "\3757zXZ\0", 6, xz_begin, xz_step, xz_end },
};

const struct sv_codec *sv_codec_for(const char *head, size_t length)
{
	for (size_t i = 0; i < SV_COUNT(codecs); i++)
		if (length >= codecs[i].magic_length &&
		    memcmp(head, codecs[i].magic, codecs[i].magic_length) == 0)
			return &codecs[i];
	return NULL;
}

struct sv_decoder *sv_decoder_new(const struct sv_codec *codec, struct sv_error *error)
{
	struct sv_decoder *decoder = sv_allocate(sizeof(*decoder), error);

	if (decoder) {
		decoder->codec = codec;
		decoder->between_members = true;
	}
	return decoder;
}

bool sv_decoder_step(struct sv_decoder *decoder, struct sv_codec_buffers *buffers,
		     struct sv_error *error)
{
	if (decoder->between_members) {
		/* Members may be padded with zeros, and none begins with one. */
		while (buffers->in_left && *buffers->in == '\0')
			move_on(buffers, buffers->in_left - 1, buffers->out_left);
		if (!buffers->in_left)
			return true;
		if (!decoder->codec->begin(decoder))
			return sv_fail_memory(error);
	}

	const enum outcome outcome = decoder->codec->step(decoder, buffers);

	decoder->between_members = outcome == MEMBER_ENDED;
	if (outcome == NO_MEMORY)
		return sv_fail_memory(error);
	if (outcome == TOO_WIDE)
		return sv_fail(
			error, SV_ERROR_INPUT,
			"the %s data asks for over 1 GiB of memory; decompress it into a pipe",
			decoder->codec->name);
	if (outcome == DAMAGED)
		return sv_fail(error, SV_ERROR_INPUT, "the %s data is damaged (%s)",
			       decoder->codec->name, decoder->damage);
	return true;
}

bool sv_decoder_between_members(const struct sv_decoder *decoder)
{
	return decoder->between_members;
}

void sv_decoder_free(struct sv_decoder *decoder)
{
	if (decoder)
		decoder->codec->end(decoder);
	free(decoder);
}
