/* Reads an input ahead of its reader, in chunks, and decodes their records on every core.
 *
 * A chunk is decoded without the bytes before it, so where its records start is a guess. A decoded
 * record is used only if the reader arrives at exactly its first byte. All else is left to the
 * reader, so the result is the same with any number of cores. */
#ifndef SV_INPUT_CHUNKS_H
#define SV_INPUT_CHUNKS_H

#include "input/window.h"

/* What a format provides. Its state is what it has learnt of a trace's writer, as plain data that
 * can be copied. */
struct sv_chunk_decoder {
	size_t state_size, record_size;
	/* The first place after `at` where a record is likely to start, or NULL. */
	const char *(*find_record)(const char *at, const char *end);
	/* Decodes the record that the window is at, and moves past it; or returns false. It may
	 * refuse any record, but whatever its state, it must decode one as the reader itself would.
	 */
	bool (*decode)(void *state, struct sv_window *window, void *record);
};

/* Each decoded record comes after the offsets of its bytes. */
struct sv_decoded_bounds {
	int64_t from, to;
};

/* Those of one chunk's decoded records that the reader has not passed. Zeroed, there are none. */
struct sv_decoded_records {
	char *next, *end;
	size_t stride;
};

/* Appends to a window that has room. Returns how many bytes, 0 at the end, or SV_READ_FAILED. */
typedef ptrdiff_t sv_chunk_reader(void *input, struct sv_window *window, struct sv_error *error);

struct sv_chunks;

/* `read` goes on from that offset, on any thread but one call at a time. NULL if there is no second
 * core, or no thread or memory to be had. */
struct sv_chunks *sv_chunks_new(const struct sv_chunk_decoder *decoder, const void *state,
				sv_chunk_reader *read, void *input, int64_t offset);
/* Gives the chunks that are yet to be decoded a copy of a newer state. */
void sv_chunks_set_state(struct sv_chunks *chunks, const void *state);
/* Stands for `read`, on a window that has just been compacted. It also sets the records, whose
 * texts last until the window is next compacted. */
ptrdiff_t sv_chunks_read(struct sv_chunks *chunks, struct sv_window *window,
			 struct sv_decoded_records *records, struct sv_error *error);
void sv_chunks_free(struct sv_chunks *chunks);

/* Between these two, `read` is not running. They do nothing for NULL. */
void sv_chunks_pause(struct sv_chunks *chunks);
void sv_chunks_resume(struct sv_chunks *chunks);

/* The record that the window is at, which it then moves past; or NULL if that was not decoded. */
static inline void *sv_take_decoded(struct sv_decoded_records *records, struct sv_window *window)
{
	const int64_t offset = sv_window_offset(window, window->at);

	for (; records->next != records->end; records->next += records->stride) {
		struct sv_decoded_bounds *bounds = (void *)records->next;

		if (bounds->from < offset)
			continue;
		if (bounds->from > offset || bounds->to - offset > window->end - window->at)
			break;
		records->next += records->stride;
		window->at += bounds->to - offset;
		return bounds + 1;
	}
	return NULL;
}

#endif
