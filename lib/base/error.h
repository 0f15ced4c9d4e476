/* Filling a struct sv_error. The functions that set one return false, for the caller to pass on. */
#ifndef SV_BASE_ERROR_H
#define SV_BASE_ERROR_H

#include "schedview.h"

#define SV_PRINTF(format_at, first) __attribute__((format(printf, format_at, first)))

void sv_error_set(struct sv_error *error, enum sv_error_code code, const char *format, ...)
	SV_PRINTF(3, 4);

#define sv_fail(error, ...) (sv_error_set((error), __VA_ARGS__), false)

static inline bool sv_fail_memory(struct sv_error *error)
{
	return sv_fail(error, SV_ERROR_MEMORY, "out of memory");
}

/* "WHAT: " and the text of an errno value. */
void sv_error_set_system(struct sv_error *error, const char *what, int number);

#define sv_fail_system(error, what, number) (sv_error_set_system((error), (what), (number)), false)

/* Puts the file, and the line or else the offset if either is known, before the text. The
 * loader does this for every reader. An error that has been given a file keeps it. */
void sv_error_locate(struct sv_error *error, const char *file);

/* calloc of one object, which fills the error when it returns NULL. */
void *sv_allocate(size_t size, struct sv_error *error);

#endif
