#include "input/codec.h"

#include "base/array.h"
#include "base/unicode.h"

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

enum state {
	BETWEEN_MEMBERS,
	IN_MEMBER,
	FINISHED,
};

struct sv_decompressor {
	const struct sv_codec *codec;
	enum state state;
	const char *damage;
	union {
		z_stream zlib;
		ZSTD_DStream *zstd;
		lzma_stream xz;
	};
};

struct sv_codec {
	const char *name;
	size_t magic_length;
	/* Whether a member starts with these bytes, of which there are magic_length. */
	bool (*is_magic)(const char *bytes);
	/* Called before each member, on a zeroed decompressor the first time. */
	bool (*begin)(struct sv_decompressor *decompressor);
	enum outcome (*step)(struct sv_decompressor *decompressor,
			     struct sv_codec_buffers *buffers);
	void (*end)(struct sv_decompressor *decompressor);
};

static void move_on(struct sv_codec_buffers *buffers, size_t in_left, size_t out_left)
{
	buffers->in += buffers->in_left - in_left;
	buffers->out += buffers->out_left - out_left;
	buffers->in_left = in_left;
	buffers->out_left = out_left;
}

static bool is_gzip(const char *bytes)
{
	return memcmp(bytes, "\x1f\x8b", 2) == 0;
}

/* Deflate with a full window, at any level: the two bytes make a multiple of 31. */
static bool is_zlib(const char *bytes)
{
	return bytes[0] == 'x' && bytes[1] && strchr("\x01\x5e\x9c\xda", bytes[1]);
}

/* The 32 lets zlib take either its own header or gzip's. */
static bool zlib_begin(struct sv_decompressor *decompressor)
{
	z_stream *stream = &decompressor->zlib;

	return (stream->state ? inflateReset(stream) : inflateInit2(stream, 32 + MAX_WBITS)) ==
	       Z_OK;
}

static enum outcome zlib_step(struct sv_decompressor *decompressor,
			      struct sv_codec_buffers *buffers)
{
	z_stream *stream = &decompressor->zlib;

	stream->next_in = (const Bytef *)buffers->in;
	stream->avail_in = (uInt)buffers->in_left;
	stream->next_out = (Bytef *)buffers->out;
	stream->avail_out = (uInt)buffers->out_left;

	const int result = inflate(stream, Z_NO_FLUSH);

	move_on(buffers, stream->avail_in, stream->avail_out);
	decompressor->damage = stream->msg ? stream->msg : "invalid data";
	if (result == Z_OK || result == Z_BUF_ERROR)
		return GOING;
	return result == Z_STREAM_END ? MEMBER_ENDED : result == Z_MEM_ERROR ? NO_MEMORY : DAMAGED;
}

static void zlib_end(struct sv_decompressor *decompressor)
{
	inflateEnd(&decompressor->zlib);
}

/* A frame of data, or any of the 16 skippable ones. */
static bool is_zstd(const char *bytes)
{
	return memcmp(bytes, "\x28\xb5\x2f\xfd", 4) == 0 ||
	       ((bytes[0] & 0xf0) == 0x50 && memcmp(bytes + 1, "\x2a\x4d\x18", 3) == 0);
}

static bool zstd_begin(struct sv_decompressor *decompressor)
{
	if (!decompressor->zstd)
		decompressor->zstd = ZSTD_createDStream();
	return decompressor->zstd &&
	       !ZSTD_isError(ZSTD_DCtx_setParameter(decompressor->zstd, ZSTD_d_windowLogMax,
						    WINDOW_LOG_LIMIT));
}

static enum outcome zstd_step(struct sv_decompressor *decompressor,
			      struct sv_codec_buffers *buffers)
{
	ZSTD_inBuffer in = { buffers->in, buffers->in_left, 0 };
	ZSTD_outBuffer out = { buffers->out, buffers->out_left, 0 };
	const size_t result = ZSTD_decompressStream(decompressor->zstd, &out, &in);

	move_on(buffers, in.size - in.pos, out.size - out.pos);
	if (!ZSTD_isError(result))
		return result == 0 ? MEMBER_ENDED : GOING;
	if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
		return TOO_WIDE;
	decompressor->damage = ZSTD_getErrorName(result);
	return ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation ? NO_MEMORY : DAMAGED;
}

static void zstd_end(struct sv_decompressor *decompressor)
{
	ZSTD_freeDStream(decompressor->zstd);
}

static bool is_xz(const char *bytes)
{
	return memcmp(bytes, "\3757zXZ\0", 6) == 0;
}

static bool xz_begin(struct sv_decompressor *decompressor)
{
	return lzma_stream_decoder(&decompressor->xz, UINT64_C(1) << WINDOW_LOG_LIMIT, 0) ==
	       LZMA_OK;
}

static enum outcome xz_step(struct sv_decompressor *decompressor, struct sv_codec_buffers *buffers)
{
	lzma_stream *stream = &decompressor->xz;

	stream->next_in = (const uint8_t *)buffers->in;
	stream->avail_in = buffers->in_left;
	stream->next_out = (uint8_t *)buffers->out;
	stream->avail_out = buffers->out_left;

	const lzma_ret result = lzma_code(stream, LZMA_RUN);

	move_on(buffers, stream->avail_in, stream->avail_out);
	decompressor->damage = "invalid data or checksum";
	if (result == LZMA_MEMLIMIT_ERROR)
		return TOO_WIDE;
	if (result == LZMA_OK || result == LZMA_BUF_ERROR)
		return GOING;
	return result == LZMA_STREAM_END  ? MEMBER_ENDED
	       : result == LZMA_MEM_ERROR ? NO_MEMORY
					  : DAMAGED;
}

static void xz_end(struct sv_decompressor *decompressor)
{
	lzma_end(&decompressor->xz);
}

static const struct sv_codec codecs[] = {
	{ "gzip", 2, is_gzip, zlib_begin, zlib_step, zlib_end },
	{ "zstd", 4, is_zstd, zstd_begin, zstd_step, zstd_end },
	{ "xz", 6, is_xz, xz_begin, xz_step, xz_end },
};

/* `atrace -z` prints this line and then one stream. adb's messages and its own may come first. */
static const char atrace_line[] = "TRACE:\n";
static const struct sv_codec atrace = { "zlib", 2, is_zlib, zlib_begin, zlib_step, zlib_end };

static bool starts_member(const struct sv_codec *codec, const char *bytes, size_t length)
{
	return length >= codec->magic_length && codec->is_magic(bytes);
}

/* Where atrace's stream would start, or 0. */
static size_t after_atrace_line(const char *head, size_t length)
{
	const char *const line = memmem(head, (size_t)sv_min((int64_t)length, SV_CODEC_HEAD),
					atrace_line, strlen(atrace_line));

	return line && sv_is_text(head, (size_t)(line - head))
		       ? (size_t)(line - head) + strlen(atrace_line)
		       : 0;
}

const struct sv_codec *sv_codec_for(const char *head, size_t length, size_t *start)
{
	*start = 0;
	for (size_t i = 0; i < SV_COUNT(codecs); i++)
		if (starts_member(&codecs[i], head, length))
			return &codecs[i];

	const size_t stream = after_atrace_line(head, length);

	if (!stream || !starts_member(&atrace, head + stream, length - stream))
		return NULL;
	*start = stream;
	return &atrace;
}

/* A trace in a pipe must not be kept waiting. Its first line has a bracket, a brace or a '#'. */
bool sv_codec_may_follow(const char *head, size_t length)
{
	const size_t stream = after_atrace_line(head, length);

	if (length < SV_CODEC_MAGIC_MAX || length >= SV_CODEC_HEAD)
		return length < SV_CODEC_MAGIC_MAX;
	if (stream)
		return length - stream < atrace.magic_length;
	return sv_is_text(head, length) && !memchr(head, '[', length) &&
	       !memchr(head, '{', length) && !memchr(head, '#', length);
}

const struct sv_codec *sv_codec_named(const char *name)
{
	for (size_t i = 0; i < SV_COUNT(codecs); i++)
		if (strcmp(codecs[i].name, name) == 0)
			return &codecs[i];
	return strcmp(atrace.name, name) == 0 ? &atrace : NULL;
}

const char *sv_codec_name(const struct sv_codec *codec)
{
	return codec->name;
}

struct sv_decompressor *sv_decompressor_new(const struct sv_codec *codec, struct sv_error *error)
{
	struct sv_decompressor *decompressor = sv_allocate(sizeof(*decompressor), error);

	if (decompressor)
		decompressor->codec = codec;
	return decompressor;
}

bool sv_decompressor_step(struct sv_decompressor *decompressor, struct sv_codec_buffers *buffers,
			  struct sv_error *error)
{
	if (decompressor->state == BETWEEN_MEMBERS) {
		/* Members may be padded with zeros, and none begins with one. */
		while (buffers->in_left && *buffers->in == '\0')
			move_on(buffers, buffers->in_left - 1, buffers->out_left);
		if (buffers->in_left < decompressor->codec->magic_length)
			return true;
		if (!decompressor->codec->is_magic(buffers->in))
			decompressor->state = FINISHED;
		else if (!decompressor->codec->begin(decompressor))
			return sv_fail_memory(error);
	}
	if (decompressor->state == FINISHED)
		return true;

	const enum outcome outcome = decompressor->codec->step(decompressor, buffers);

	decompressor->state = outcome == MEMBER_ENDED ? BETWEEN_MEMBERS : IN_MEMBER;
	if (outcome == NO_MEMORY)
		return sv_fail_memory(error);
	if (outcome == TOO_WIDE)
		return sv_fail(
			error, SV_ERROR_INPUT,
			"the %s data asks for over 1 GiB of memory; decompress it into a pipe",
			decompressor->codec->name);
	if (outcome == DAMAGED)
		return sv_fail(error, SV_ERROR_INPUT, "the %s data is damaged (%s)",
			       decompressor->codec->name, decompressor->damage);
	return true;
}

bool sv_decompressor_between_members(const struct sv_decompressor *decompressor)
{
	return decompressor->state != IN_MEMBER;
}

bool sv_decompressor_finished(const struct sv_decompressor *decompressor)
{
	return decompressor->state == FINISHED;
}

void sv_decompressor_free(struct sv_decompressor *decompressor)
{
	if (decompressor)
		decompressor->codec->end(decompressor);
	free(decompressor);
}
