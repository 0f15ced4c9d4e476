#include "input/input.h"

#include "base/array.h"
#include "base/unicode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	SEEK_BLOCK = 16 << 10,
	/* By this offset a reader has learnt the usual records, and threads pay for themselves. */
	READ_AHEAD_FROM = 2 * SV_WINDOW_SIZE,
};

static bool prepare(struct sv_input *input, const char *name, struct sv_error *error)
{
	*input = (struct sv_input){ .name = strdup(name) };
	return (input->name || sv_fail_memory(error)) &&
	       sv_window_compact(&input->window, SV_WINDOW_SIZE, error);
}

bool sv_input_open(struct sv_input *input, const char *path, struct sv_error *error)
{
	return prepare(input, strcmp(path, "-") == 0 ? "standard input" : path, error) &&
	       sv_source_open(&input->source, path, error);
}

bool sv_input_open_memory(struct sv_input *input, const char *name, const char *bytes,
			  size_t length, struct sv_error *error)
{
	if (!prepare(input, name, error))
		return false;
	sv_source_open_memory(&input->source, bytes, length);
	return true;
}

bool sv_input_open_pipe(struct sv_input *input, const char *name, int fd, struct sv_error *error)
{
	const bool ok = prepare(input, name, error);

	input->source = (struct sv_source){ .kind = SV_SOURCE_PIPE, .fd = fd, .size = SV_UNKNOWN };
	return ok;
}

static void stop_reading_ahead(struct sv_input *input)
{
	sv_chunks_free(input->chunks);
	input->chunks = NULL;
	input->decoded = (struct sv_decoded_records){ 0 };
}

void sv_input_close(struct sv_input *input)
{
	stop_reading_ahead(input);
	sv_source_close(&input->source);
	sv_spool_close(&input->copy);
	sv_decompressor_free(input->decompressor);
	free(input->compressed.bytes);
	free(input->window.bytes);
	free(input->name);
	*input = (struct sv_input){ 0 };
}

/* Adds the source's next bytes, up to `most` in all, to a compacted window. */
static ptrdiff_t read_source(struct sv_input *input, struct sv_window *window, size_t most,
			     struct sv_error *error)
{
	const size_t held = sv_window_left(window);
	const ptrdiff_t count = sv_source_read(&input->source, input->source_offset,
					       window->bytes + held, most - held, error);

	if (count > 0) {
		input->source_offset += count;
		sv_window_extend(window, (size_t)count);
	}
	return count;
}

/* Reads enough to find the codec, and leaves the bytes in the window that they belong in. */
static ptrdiff_t sniff(struct sv_input *input, struct sv_error *error)
{
	struct sv_window *compressed = &input->compressed;
	ptrdiff_t count;
	size_t start;

	if (!sv_window_compact(compressed, SV_WINDOW_SIZE, error))
		return SV_READ_FAILED;
	do {
		count = read_source(input, compressed, SV_CODEC_HEAD, error);
		if (count < 0)
			return count;
		input->codec = sv_codec_for(compressed->at, sv_window_left(compressed), &start);
	} while (count && !input->codec &&
		 sv_codec_may_follow(compressed->at, sv_window_left(compressed)));

	const size_t length = sv_window_left(compressed);

	input->sniffed = true;
	input->compressed_start = (int64_t)start;
	compressed->at += start;
	if (!input->codec)
		sv_window_append(&input->window, compressed->bytes, length);
	return (ptrdiff_t)length;
}

/* The copy outlives a rewind, so it may hold some or all of these bytes of the window already. */
static void extend_copy(struct sv_input *input, const struct sv_window *window, const char *bytes)
{
	const size_t length = (size_t)(window->end - bytes);
	const int64_t held = input->copy.size - sv_window_offset(window, bytes);

	if (held >= 0 && (size_t)held < length)
		sv_spool_append(&input->copy, bytes + held, length - (size_t)held);
}

/* No real trace packs so well, and a megabyte could otherwise take minutes and fill $TMPDIR. */
static bool check_growth(const struct sv_input *input, int64_t size, struct sv_error *error)
{
	enum {
		UNCHECKED_SIZE = 256 << 20,
		GROWTH_LIMIT = 1000
	};

	return size <= UNCHECKED_SIZE ||
	       size / GROWTH_LIMIT <= sv_window_offset(&input->compressed, input->compressed.at) ||
	       sv_fail(error, SV_ERROR_INPUT,
		       "grows past the limit of 1,000 times its compressed size; to read it all the same, decompress it into a pipe");
}

/* Takes what follows the last member. Anything but text may be a member whose start is damaged. */
static bool take_trailer(struct sv_input *input, struct sv_error *error)
{
	struct sv_window *compressed = &input->compressed;

	if (!input->trailer.offset)
		input->trailer.offset = sv_window_offset(compressed, compressed->at);
	if (!sv_is_text(compressed->at, sv_window_left(compressed))) {
		sv_error_set(error, SV_ERROR_INPUT, "the %s data is damaged (invalid header)",
			     sv_codec_name(input->codec));
		error->offset = input->trailer.offset;
		return false;
	}
	sv_search_keywords(&input->trailer.keywords, compressed->at, sv_window_left(compressed));
	compressed->at = compressed->end;
	return true;
}

/* Bytes that are too few to start a member are a cut one, unless they are a line of text. */
static ptrdiff_t end_decompressing(struct sv_input *input, struct sv_error *error)
{
	const struct sv_window *compressed = &input->compressed;
	const size_t left = sv_window_left(compressed);

	if (left && compressed->end[-1] == '\n')
		return take_trailer(input, error) ? 0 : SV_READ_FAILED;
	input->cut_short = left || !sv_decompressor_between_members(input->decompressor);
	return 0;
}

static ptrdiff_t read_decompressed(struct sv_input *input, struct sv_window *window,
				   struct sv_error *error)
{
	struct sv_window *compressed = &input->compressed;
	char *const out = sv_window_tail(window);

	if (!input->decompressor)
		input->decompressor = sv_decompressor_new(input->codec, error);
	while (input->decompressor) {
		const char *const before = compressed->at;
		struct sv_codec_buffers buffers = { compressed->at, sv_window_left(compressed), out,
						    sv_window_room(window) };
		const bool ok = sv_decompressor_step(input->decompressor, &buffers, error);
		const size_t made = (size_t)(buffers.out - out);

		compressed->at = buffers.in;
		sv_window_extend(window, ok ? made : 0);
		if (!ok) {
			error->offset = sv_window_offset(compressed, compressed->at);
			break;
		}
		if (!check_growth(input, sv_window_offset(window, window->end), error))
			break;
		if (made) {
			if (input->keep_copy)
				extend_copy(input, window, out);
			return (ptrdiff_t)made;
		}
		if (buffers.in_left && buffers.in != before)
			continue;
		if ((sv_decompressor_finished(input->decompressor) &&
		     !take_trailer(input, error)) ||
		    !sv_window_compact(compressed, SV_WINDOW_SIZE, error))
			break;

		const ptrdiff_t count = read_source(input, compressed, compressed->capacity, error);

		if (count <= 0)
			return count ? count : end_decompressing(input, error);
	}
	return SV_READ_FAILED;
}

static ptrdiff_t read_into(void *self, struct sv_window *window, struct sv_error *error)
{
	struct sv_input *input = self;

	return input->codec ? read_decompressed(input, window, error)
			    : read_source(input, window, window->capacity, error);
}

/* A pipe is left to the caller, since a thread that waited for more of it could not be stopped. So
 * is a source that is followed, whose follower would not see what a thread had read. */
static bool may_read_ahead(const struct sv_input *input)
{
	const struct sv_source *source = &input->source;

	return input->chunk_decoder && input->window.offset >= READ_AHEAD_FROM && !source->lent &&
	       source->kind != SV_SOURCE_PIPE;
}

static ptrdiff_t read_more(struct sv_input *input, struct sv_error *error)
{
	struct sv_window *window = &input->window;

	if (!input->sniffed) {
		const ptrdiff_t count = sniff(input, error);

		if (count <= 0 || !input->codec)
			return count;
	}
	if (!input->chunks && may_read_ahead(input))
		input->chunks = sv_chunks_new(input->chunk_decoder, input->chunk_state, read_into,
					      input, sv_window_offset(window, window->end));
	return input->chunks ? sv_chunks_read(input->chunks, window, &input->decoded, error)
			     : read_into(input, window, error);
}

void sv_input_set_chunk_decoder(struct sv_input *input, const struct sv_chunk_decoder *decoder,
				const void *state)
{
	input->chunk_decoder = decoder;
	input->chunk_state = state;
	if (input->chunks)
		sv_chunks_set_state(input->chunks, state);
}

enum sv_step sv_input_fill(struct sv_input *input, struct sv_error *error)
{
	struct sv_window *window = &input->window;
	const size_t held = sv_window_left(window);
	/* A long record is scanned anew after each fill, so each must double it. */
	const size_t wanted = held < SV_WINDOW_SIZE / 2
				      ? held + 1
				      : (size_t)sv_min(2 * (int64_t)held, SV_RECORD_LIMIT);
	ptrdiff_t count = input->ended ? 0 : 1;

	if (held >= SV_RECORD_LIMIT) {
		sv_error_set(error, SV_ERROR_INPUT, "a record is longer than the limit of %d MiB",
			     SV_RECORD_LIMIT >> 20);
		error->offset = sv_window_offset(window, window->at);
		return SV_STEP_FAILED;
	}
	if (!sv_window_compact(window, wanted, error))
		return SV_STEP_FAILED;
	/* Their texts may have moved. */
	input->decoded.next = input->decoded.end;
	while (count > 0 && sv_window_left(window) < wanted)
		count = read_more(input, error);
	input->ended = count == 0;
	if (input->ended)
		stop_reading_ahead(input);
	if (count == SV_READ_FAILED)
		return SV_STEP_FAILED;
	if (sv_window_left(window) > held)
		return SV_STEP_MORE;
	return count == SV_READ_WAIT ? SV_STEP_WAIT : SV_STEP_END;
}

void sv_input_rewind(struct sv_input *input)
{
	/* While the start is still in the window, even a pipe with no copy can go back. */
	input->window.at = input->window.bytes;
	if (input->window.offset == 0)
		return;
	stop_reading_ahead(input);
	sv_window_empty(&input->window, 0);
	sv_window_empty(&input->compressed, input->compressed_start);
	sv_decompressor_free(input->decompressor);
	input->decompressor = NULL;
	input->source_offset = input->compressed_start;
	input->ended = input->cut_short = false;
}

bool sv_input_go_to(struct sv_input *input, int64_t offset, struct sv_error *error)
{
	struct sv_window *window = &input->window;
	enum sv_step step = SV_STEP_MORE;

	sv_input_rewind(input);
	if (input->sniffed && !input->codec && offset > sv_window_offset(window, window->end)) {
		sv_window_empty(window, offset);
		input->source_offset = offset;
	}
	while (step == SV_STEP_MORE && sv_window_offset(window, window->end) < offset) {
		window->at = window->end;
		step = sv_input_fill(input, error);
	}
	if (step != SV_STEP_MORE)
		return step != SV_STEP_FAILED && sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	window->at = window->bytes + (offset - window->offset);
	return true;
}

enum sv_step sv_input_make_seekable(struct sv_input *input, int64_t *size, struct sv_error *error)
{
	const struct sv_source *source = &input->source;
	struct sv_window *window = &input->window;
	enum sv_step step;

	do {
		if (input->sniffed && !input->codec && source->kind != SV_SOURCE_PIPE &&
		    !source->growing) {
			*size = source->size;
			return SV_STEP_END;
		}
		if (input->codec)
			extend_copy(input, window, window->at);
		window->at = window->end;
	} while ((step = sv_input_fill(input, error)) == SV_STEP_MORE);
	*size = sv_window_offset(window, window->end);
	return step;
}

static ptrdiff_t read_at(struct sv_input *input, int64_t offset, char *bytes, size_t length,
			 struct sv_error *error)
{
	if (input->codec)
		return sv_spool_read(&input->copy, offset, bytes, length, error);
	if (input->source.kind == SV_SOURCE_PIPE)
		return sv_spool_read(&input->source.copy, offset, bytes, length, error);
	if (!sv_source_changed(&input->source))
		return sv_source_read(&input->source, offset, bytes, length, error);
	sv_error_set(error, SV_ERROR_INPUT, SV_CHANGED);
	return SV_READ_FAILED;
}

ptrdiff_t sv_input_read_at(struct sv_input *input, int64_t offset, char *bytes, size_t length,
			   struct sv_error *error)
{
	sv_chunks_pause(input->chunks);

	const ptrdiff_t count = read_at(input, offset, bytes, length, error);

	sv_chunks_resume(input->chunks);
	return count;
}

bool sv_input_seek(struct sv_input *input, struct sv_window *window, int64_t offset, size_t length,
		   struct sv_error *error)
{
	const int64_t start = offset - offset % SEEK_BLOCK;
	const size_t before = (size_t)(offset - start), size = before + length + SEEK_BLOCK;
	ptrdiff_t count;

	if (window->bytes && offset >= window->offset &&
	    offset + (int64_t)length <= sv_window_offset(window, window->end)) {
		window->at = window->bytes + (offset - window->offset);
		return true;
	}
	sv_window_empty(window, start);
	if (!sv_window_compact(window, size, error))
		return false;
	count = sv_input_read_at(input, start, window->bytes, size, error);
	sv_window_extend(window, (size_t)sv_max(count, 0));
	window->at = window->bytes + sv_clamp(count, 0, (int64_t)before);
	return count >= 0;
}

static int64_t line_at(struct sv_input *input, int64_t offset)
{
	struct sv_window *window = &input->window;
	struct sv_error ignored;
	int64_t line = 1;

	sv_input_rewind(input);
	for (;;) {
		const char *const stop = window->bytes + sv_min(offset - window->offset,
								window->end - window->bytes);

		for (const char *at = window->at; (at = memchr(at, '\n', (size_t)(stop - at)));
		     at++)
			line++;
		if (sv_window_offset(window, stop) == offset)
			return line;
		window->at = window->end;
		if (sv_input_fill(input, &ignored) != SV_STEP_MORE)
			return SV_UNKNOWN;
	}
}

int64_t sv_input_line_at(struct sv_input *input, int64_t offset)
{
	/* Some writers put a whole trace on one line, where only the byte is any help. */
	enum {
		LONG_LINE = 500
	};
	const int64_t line = offset == SV_UNKNOWN || input->source.lost_start
				     ? SV_UNKNOWN
				     : line_at(input, offset);

	return line == 1 && offset > LONG_LINE ? SV_UNKNOWN : line;
}

enum sv_step sv_input_fail_at(struct sv_input *input, int64_t offset, struct sv_error *error)
{
	/* A lack of memory is no fault of a place in the file. */
	error->offset = error->code == SV_ERROR_MEMORY ? SV_UNKNOWN : offset;
	error->line = sv_input_line_at(input, error->offset);
	return SV_STEP_FAILED;
}

void sv_input_warn(const struct sv_input *input, struct sv_warning_list *warnings)
{
	sv_chunks_pause(input->chunks);

	const struct sv_trailer trailer = input->trailer;

	sv_chunks_resume(input->chunks);
	if (!trailer.offset)
		return;

	const char *const codec = sv_codec_name(input->codec);
	struct sv_warning *warning =
		trailer.keywords.found == SV_KEYWORD_RECORD
			? sv_warn(warnings, SV_WARN_PARTIAL,
				  "records follow the end of the %s data as plain text, and are not read; compress them too",
				  codec)
			: sv_warn(warnings, SV_WARN_NOTE,
				  "text follows the end of the %s data, and is ignored", codec);

	warning->file = input->name;
	warning->offset = trailer.offset;
}

double sv_input_progress(const struct sv_input *input)
{
	sv_chunks_pause(input->chunks);

	const int64_t offset = input->source_offset;

	sv_chunks_resume(input->chunks);
	return input->source.size > 0 ? fmin(1, (double)offset / (double)input->source.size) : NAN;
}
