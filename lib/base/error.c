#include "base/error.h"

#include "base/unicode.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* struct sv_error is public and cannot grow, so the last byte of its text, past the terminating
 * zero, tells whether the text starts with a file. */
enum {
	LOCATED = sizeof(((struct sv_error *)NULL)->text) - 1
};

const char *sv_version(void)
{
	return PACKAGE_VERSION;
}

void sv_error_set(struct sv_error *error, enum sv_error_code code, const char *format, ...)
{
	char raw[sizeof(error->text)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(raw, sizeof(raw), format, arguments);
	va_end(arguments);
	error->code = code;
	error->line = error->offset = SV_UNKNOWN;
	sv_copy_printable(error->text, LOCATED, raw);
	error->text[LOCATED] = false;
}

void sv_error_set_system(struct sv_error *error, const char *what, int number)
{
	sv_error_set(error, number == ENOMEM ? SV_ERROR_MEMORY : SV_ERROR_SYSTEM, "%s: %s", what,
		     strerror(number));
}

void sv_error_locate(struct sv_error *error, const char *file)
{
	if (error->text[LOCATED])
		return;

	/* A very long path loses its start, so that it cannot push out the cause. */
	const size_t length = strlen(file), longest = sizeof(error->text) / 2;
	const char *cut = length > longest ? "..." : "";
	const int64_t line = error->line, offset = error->offset;
	char position[48] = "";

	if (line != SV_UNKNOWN)
		snprintf(position, sizeof(position), "line %" PRId64 ": ", line);
	else if (offset != SV_UNKNOWN)
		snprintf(position, sizeof(position), "byte %" PRId64 ": ", offset);
	sv_error_set(error, error->code, "%s%s: %s%s", cut, *cut ? file + length - longest : file,
		     position, error->text);
	error->line = line;
	error->offset = offset;
	error->text[LOCATED] = true;
}

void *sv_allocate(size_t size, struct sv_error *error)
{
	void *object = calloc(1, size);

	if (!object)
		sv_fail_memory(error);
	return object;
}
