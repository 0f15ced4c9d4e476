/* A window that moves over the uncompressed bytes of one source. */
#ifndef SV_INPUT_INPUT_H
#define SV_INPUT_INPUT_H

#include "base/warnings.h"
#include "input/chunks.h"
#include "input/codec.h"
#include "input/keywords.h"
#include "input/source.h"

enum {
	SV_RECORD_LIMIT = 64 << 20,
};

#define SV_CHANGED "has changed since it was read"

/* How a call that reads on came out. */
enum sv_step {
	SV_STEP_MORE,    /* it got somewhere; call again */
	SV_STEP_WAIT,    /* an input that must not block has nothing yet */
	SV_STEP_END,     /* there is nothing more */
	SV_STEP_RESTART, /* readers only: forget all events so far, and call again */
	SV_STEP_FAILED,
};

/* Text after the end of a compressed stream, which is not read. It outlives a rewind. */
struct sv_trailer {
	int64_t offset; /* in the source; 0 if there is none */
	struct sv_keyword_search keywords;
};

struct sv_input {
	char *name; /* for messages */
	struct sv_window window;
	bool ended;
	bool keep_copy; /* set this before reading if sv_input_seek() will be used */

	const struct sv_chunk_decoder *chunk_decoder; /* or NULL */
	const void *chunk_state;
	struct sv_chunks *chunks; /* NULL unless it is being read ahead */
	struct sv_decoded_records decoded;

	/* Until it has ended, the rest may be another thread's. */
	struct sv_source source;
	int64_t source_offset;
	bool sniffed;
	bool cut_short; /* the compressed stream stops midway */
	const struct sv_codec *codec;
	int64_t compressed_start; /* where the compressed stream starts in the source */
	struct sv_decompressor *decompressor;
	struct sv_trailer trailer;
	struct sv_window compressed; /* the source's bytes, on their way to the codec */
	struct sv_spool copy;        /* of the codec's output */
};

/* Close the input even if opening fails. No error from here on names the file. */
bool sv_input_open(struct sv_input *input, const char *path, struct sv_error *error);
bool sv_input_open_memory(struct sv_input *input, const char *name, const char *bytes,
			  size_t length, struct sv_error *error);
/* Takes over the descriptor. */
bool sv_input_open_pipe(struct sv_input *input, const char *name, int fd, struct sv_error *error);
void sv_input_close(struct sv_input *input);

/* Adds bytes after those not yet used, which may move. Fails past SV_RECORD_LIMIT of them. */
enum sv_step sv_input_fill(struct sv_input *input, struct sv_error *error);
void sv_input_rewind(struct sv_input *input);
/* Goes back or on to an offset that has been read before. */
bool sv_input_go_to(struct sv_input *input, int64_t offset, struct sv_error *error);

/* Lets a large input be decoded ahead, from a state that lasts as long as it is read. Call it again
 * whenever the state has learnt something. */
void sv_input_set_chunk_decoder(struct sv_input *input, const struct sv_chunk_decoder *decoder,
				const void *state);

/* For a format that is not read in order: lets sv_input_seek() reach every byte, and then sets
 * *size and returns SV_STEP_END. Call it before any bytes are used, and again after a wait. */
enum sv_step sv_input_make_seekable(struct sv_input *input, int64_t *size, struct sv_error *error);
/* Copies bytes that were read before, and returns how many there are, or SV_READ_FAILED. */
ptrdiff_t sv_input_read_at(struct sv_input *input, int64_t offset, char *bytes, size_t length,
			   struct sv_error *error);
/* Points a second window, zeroed at first, at bytes that were read before, and gives it at least
 * `length` of them if there are that many. Free its `bytes` afterwards. */
bool sv_input_seek(struct sv_input *input, struct sv_window *window, int64_t offset, size_t length,
		   struct sv_error *error);

/* The line that an offset lies on, or SV_UNKNOWN. Counting lines reads the input again, so that
 * undamaged input never pays for it: rewind before reading on. */
int64_t sv_input_line_at(struct sv_input *input, int64_t offset);
/* Gives an error that offset, which may be SV_UNKNOWN, and its line. Returns SV_STEP_FAILED. */
enum sv_step sv_input_fail_at(struct sv_input *input, int64_t offset, struct sv_error *error);

/* Adds what the input, as far as it was read, calls for whatever its format is. */
void sv_input_warn(const struct sv_input *input, struct sv_warning_list *warnings);

/* The share of the source that has been read, or NAN for a pipe. */
double sv_input_progress(const struct sv_input *input);

/* The record that the window is at, which it then moves past; or NULL if the decoder refuses it. If
 * it was not decoded ahead, it is decoded into `room`. It lasts until the next fill. */
static inline void *sv_input_decode(struct sv_input *input, const struct sv_chunk_decoder *decoder,
				    void *state, void *room)
{
	void *const record = sv_take_decoded(&input->decoded, &input->window);

	return record ? record : decoder->decode(state, &input->window, room) ? room : NULL;
}

#endif
