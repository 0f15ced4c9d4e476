#include "record/system_file.h"

#include "base/portable.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool sv_read_system_file(struct sv_text *text, const char *format, ...)
{
	char path[PATH_MAX], block[16 << 10];
	va_list arguments;
	ssize_t count;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	sv_text_clear(text);

	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return false;
	while ((count = SV_RETRY(read(fd, block, sizeof(block)))) > 0)
		sv_text_add_bytes(text, block, (size_t)count);

	const int failure = text->failed ? ENOMEM : count ? errno : 0;

	close(fd);
	errno = failure;
	return !failure;
}

const char *sv_next_line(const char *line)
{
	const char *const end = strchrnul(line, '\n');

	return *end ? end + 1 : end;
}

const char *sv_line_after(const struct sv_text *text, const char *key)
{
	for (const char *line = sv_text_string(text); *line; line = sv_next_line(line))
		if (strncmp(line, key, strlen(key)) == 0)
			return line + strlen(key);
	return NULL;
}

int64_t sv_number_after(const struct sv_text *text, const char *key)
{
	const char *const start = sv_line_after(text, key);
	char *end = NULL;
	const int64_t number = start ? strtoll(start, &end, 10) : 0;

	return end == start ? SV_UNKNOWN : number;
}
