/* Reads the small files in which a kernel describes itself, such as those under /proc. */
#ifndef SV_RECORD_SYSTEM_FILE_H
#define SV_RECORD_SYSTEM_FILE_H

#include "base/text.h"

/* Replaces the text by the file whose path the format gives. False, with errno, if it cannot. */
bool sv_read_system_file(struct sv_text *text, const char *format, ...) SV_PRINTF(2, 3);
/* What follows the key in the first line that starts with it, or NULL. */
const char *sv_line_after(const struct sv_text *text, const char *key);
/* The number there, or SV_UNKNOWN. An empty key gives the first line's. */
int64_t sv_number_after(const struct sv_text *text, const char *key);

/* The start of the next line, or the end of the string. */
const char *sv_next_line(const char *line);

#endif
