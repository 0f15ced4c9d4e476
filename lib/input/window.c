#include "input/window.h"

#include <stdlib.h>
#include <string.h>

void sv_window_cut(struct sv_window *window, const char *end)
{
	window->end = end;
	memset(sv_window_tail(window), '"', SV_PADDING);
}

void sv_window_extend(struct sv_window *window, size_t length)
{
	sv_window_cut(window, window->end + length);
}

void sv_window_append(struct sv_window *window, const char *bytes, size_t length)
{
	memcpy(sv_window_tail(window), bytes, length);
	sv_window_extend(window, length);
}

bool sv_window_compact(struct sv_window *window, size_t capacity, struct sv_error *error)
{
	const size_t left = window->bytes ? sv_window_left(window) : 0;

	if (window->bytes) {
		window->offset = sv_window_offset(window, window->at);
		memmove(window->bytes, window->at, left);
		window->at = window->bytes;
		sv_window_cut(window, window->bytes + left);
	}
	if (window->bytes && capacity <= window->capacity)
		return true;

	char *bytes = realloc(window->bytes, capacity + SV_PADDING);

	if (!bytes)
		return sv_fail_memory(error);
	window->at = window->bytes = bytes;
	window->capacity = capacity;
	sv_window_cut(window, bytes + left);
	return true;
}

void sv_window_empty(struct sv_window *window, int64_t offset)
{
	window->offset = offset;
	window->at = window->bytes;
	if (window->bytes)
		sv_window_cut(window, window->bytes);
}
