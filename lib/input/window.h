/* A buffer that holds a stretch of an input's bytes. */
#ifndef SV_INPUT_WINDOW_H
#define SV_INPUT_WINDOW_H

#include "base/error.h"

enum {
	/* This many quote characters follow the end of a window. They stop every loop of the
	 * JSON scanner, and let a vector load reach past the data. */
	SV_PADDING = 64,
	/* The usual capacity is small enough to stay in a core's own cache between the read and the
	 * scan. */
	SV_WINDOW_SIZE = 128 << 10,
};

/* Zero it at first, and free `bytes` at last. */
struct sv_window {
	char *bytes;
	size_t capacity;
	int64_t offset;       /* of bytes[0] in the input */
	const char *at, *end; /* the part not yet used */
};

/* Moves the unused bytes to the front of a buffer of at least that capacity. */
bool sv_window_compact(struct sv_window *window, size_t capacity, struct sv_error *error);
/* Takes in that many bytes, which have been written after the end. */
void sv_window_extend(struct sv_window *window, size_t length);
/* Adds a copy of bytes for which there is room. */
void sv_window_append(struct sv_window *window, const char *bytes, size_t length);
/* Keeps the bytes before `end`. */
void sv_window_cut(struct sv_window *window, const char *end);
void sv_window_empty(struct sv_window *window, int64_t offset);

static inline int64_t sv_window_offset(const struct sv_window *window, const char *at)
{
	return window->offset + (at - window->bytes);
}

static inline size_t sv_window_left(const struct sv_window *window)
{
	return (size_t)(window->end - window->at);
}

/* Where more bytes may be written, and how many. */
static inline char *sv_window_tail(const struct sv_window *window)
{
	return window->bytes + (window->end - window->bytes);
}

static inline size_t sv_window_room(const struct sv_window *window)
{
	return window->capacity - (size_t)(window->end - window->bytes);
}

#endif
